//! What every command shares: where its text goes, and how it ends.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::time::Instant;

use super::arguments::Reporting;
use super::progress::Bar;
use crate::compiler::{Compiler, Project, Suspects, Work};
use crate::diagnostic::{Diagnostic, Format, Renderer, plain_text, words};
use crate::source::{FileKind, Files};

pub type Outcome = Result<(), Failure>;

pub enum Failure {
    /// The content or the pack is wrong, and that has been said. Exit code 1.
    Refused,
    /// The same, but it has yet to be said.
    Wrong(String),
    /// Wrong usage, or a file named on the command line cannot be read or written. Exit code 2.
    Usage(String),
}

impl Failure {
    pub fn file(verb: &str, path: &Path, error: &io::Error) -> Failure {
        Failure::Usage(format!("cannot {verb} `{}`: {}", path.display(), words::reason(error)))
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Failure::Refused => Ok(()),
            Failure::Wrong(message) | Failure::Usage(message) => f.write_str(message),
        }
    }
}

pub struct Console<'a> {
    pub files: &'a dyn Files,
    out: &'a mut dyn Write,
    err: &'a mut dyn Write,
    colour: bool,
    is_terminal: bool,
    /// Whether the process ends with the command, so that freeing memory would only cost time.
    is_last_act: bool,
}

impl<'a> Console<'a> {
    pub fn new(files: &'a dyn Files, out: &'a mut dyn Write, err: &'a mut dyn Write) -> Console<'a> {
        Console { files, out, err, colour: false, is_terminal: false, is_last_act: false }
    }

    pub fn for_process(files: &'a dyn Files, out: &'a mut dyn Write, err: &'a mut dyn Write) -> Console<'a> {
        let colour = anstream::AutoStream::choice(&io::stderr()) != anstream::ColorChoice::Never;
        Console {
            colour,
            is_terminal: io::stderr().is_terminal(),
            is_last_act: true,
            ..Console::new(files, out, err)
        }
    }

    /// Runs `command`, says why if it failed, and returns the exit code.
    pub fn finish(mut self, command: impl FnOnce(&mut Self) -> Outcome) -> u8 {
        let Err(failure) = command(&mut self) else { return 0 };
        if !matches!(failure, Failure::Refused) {
            self.say(format_args!("error: {failure}"));
        }
        if matches!(failure, Failure::Usage(_)) { 2 } else { 1 }
    }

    /// Writes a result. A reader that has had enough is no failure.
    pub fn print(&mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Outcome {
        match write(self.out).and_then(|()| self.out.flush()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(Failure::Usage(format!("cannot write to standard output: {}", words::reason(&error))))
            }
            _ => Ok(()),
        }
    }

    /// One line for a person. If it cannot be written, there is nowhere to say so.
    pub fn say(&mut self, line: impl Display) {
        let _ = self.err.write_all((plain_text(&line.to_string()) + "\n").as_bytes());
    }

    pub fn compiler(&self, path: Option<&Path>, layers: Option<&Vec<String>>) -> Result<Compiler, Failure> {
        self.project(path, layers).map(Compiler::new)
    }

    pub fn project(&self, path: Option<&Path>, layers: Option<&Vec<String>>) -> Result<Project, Failure> {
        let located = Project::locate(path, self.files);
        let project =
            located.map_err(|error| Failure::file("read", path.unwrap_or(Path::new(".")), &error))?;
        Ok(Project { layers: layers.cloned(), ..project })
    }

    pub fn update(&self, compiler: &mut Compiler, suspects: &Suspects) -> Work {
        match self.is_terminal {
            true => compiler.update(self.files, suspects, &Bar::new()),
            false => compiler.update(self.files, suspects, &()),
        }
    }

    pub fn discard(&self, compiler: Compiler) {
        if self.is_last_act {
            std::mem::forget(compiler);
        }
    }

    pub fn show_diagnostics(&mut self, compiler: &Compiler, format: Format) -> Outcome {
        self.show(compiler, compiler.diagnostics(), format)
    }

    /// `diagnostics` are about the compiler's files.
    pub fn show(&mut self, compiler: &Compiler, diagnostics: &[Diagnostic], format: Format) -> Outcome {
        let root = compiler.project().shown_root();
        let renderer = Renderer { sources: compiler.sources(), root: &root, colour: self.colour };
        if format == Format::Human {
            let _ = renderer.write(format, diagnostics, &mut io::BufWriter::new(&mut *self.err));
            return Ok(());
        }
        self.print(|out| renderer.write(format, diagnostics, out))
    }

    /// Shows the diagnostics, and fails with a summary if they are too many to go on.
    pub fn judge(&mut self, compiler: &Compiler, reporting: &Reporting, verb: &str) -> Outcome {
        self.show_diagnostics(compiler, reporting.format)?;
        self.verdict(compiler.diagnostics(), reporting.deny_warnings, verb)
    }

    pub fn verdict(&mut self, diagnostics: &[Diagnostic], deny_warnings: bool, verb: &str) -> Outcome {
        let is_denied = deny_warnings && !diagnostics.is_empty();
        let Some(first) =
            diagnostics.iter().find(|it| it.is_error()).or(diagnostics.first().filter(|_| is_denied))
        else {
            return Ok(());
        };
        let flag = if first.is_error() { "" } else { ", with --deny-warnings" };
        self.say(format_args!(
            "{verb} failed: {}{flag}. For more, try `bodyc explain {}`.",
            tally_of(diagnostics),
            first.code.name()
        ));
        Err(Failure::Refused)
    }

    pub fn read_pack(&self, path: &Path) -> Result<Vec<u8>, Failure> {
        let read = self.files.read_all(path, u32::MAX.into());
        read.map_err(|error| match error.kind() {
            io::ErrorKind::FileTooLarge => {
                Failure::Wrong(format!("`{}` is larger than a pack can be", path.display()))
            }
            _ => Failure::file("read", path, &error),
        })
    }

    /// Writes a file that was named on the command line, unless that would destroy a source.
    pub fn write(&self, path: &Path, bytes: &[u8]) -> Outcome {
        self.check_output(path)?;
        self.files.replace(path, bytes).map_err(|error| Failure::file("write", path, &error))
    }

    pub fn check_not_an_input(&self, compiler: &Compiler, path: &Path) -> Outcome {
        let real = |path: &Path| self.files.real_path(path).ok();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let mut namesakes = compiler.inputs().files.iter().filter(|input| input.ends_with(&*name));
        if namesakes.any(|input| real(&compiler.project().root.join(input)) == real(path)) {
            return Err(Failure::Usage(format!("cannot write `{}`: the project reads it", path.display())));
        }
        Ok(())
    }

    pub fn check_output(&self, path: &Path) -> Outcome {
        let is_source = |extension: &std::ffi::OsStr| {
            ["toml", "glb", "gltf"].iter().any(|it| extension.eq_ignore_ascii_case(it))
        };
        let why = match () {
            () if path.extension().is_some_and(is_source) => "that is the name of a type file or a model",
            () if self.files.stamp(path).is_ok_and(|stamp| stamp.kind == FileKind::Folder) => {
                "it is a folder"
            }
            () => return Ok(()),
        };
        Err(Failure::Usage(format!("cannot write `{}`: {why}", path.display())))
    }
}

/// "2 errors and 1 warning".
pub fn tally(compiler: &Compiler) -> String {
    tally_of(compiler.diagnostics())
}

fn tally_of(diagnostics: &[Diagnostic]) -> String {
    let errors = diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count();
    let counts = [(errors, "error"), (diagnostics.len() - errors, "warning")];
    let said: Vec<String> = counts
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|&(count, noun)| words::counted(count, noun))
        .collect();
    if said.is_empty() { "no problems".to_owned() } else { said.join(" and ") }
}

/// "in 12 ms, with 2 warnings".
pub fn took(compiler: &Compiler, start: Instant) -> String {
    let time = words::duration(start.elapsed());
    match compiler.diagnostics() {
        [] => format!("in {time}"),
        _ => format!("in {time}, with {}", tally(compiler)),
    }
}

/// The line that reports a pack, with what it [`took`].
pub fn baked(compiler: &Compiler, output: impl Display, took: &str) -> String {
    format!("Baked {} into {output} {took}.", contents(compiler))
}

/// "17 types and 5 statuses".
pub fn contents(compiler: &Compiler) -> String {
    let (types, statuses) =
        compiler.analysis().map_or((0, 0), |it| (it.graph.roster.types.len(), it.graph.statuses.len()));
    format!("{} and {}", words::counted(types, "type"), words::counted(statuses, "status"))
}
