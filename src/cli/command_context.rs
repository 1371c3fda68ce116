//! The context that every command runs in: a file system, the output streams, and helpers that compile a project.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::path::Path;

use super::arguments::{Content, Destination, Reporting};
use super::failure::{CommandResult, Failure};
use super::huge_pages;
use super::output::Output;
use super::overwrite_guard::Inputs;
use super::progress_bar::DelayedBar;
use super::summary::problem_counts;
use crate::compiler::{Compiler, DirtyFiles, Progress, Project, UpdateStats};
use crate::diagnostic::{Diagnostic, Format, Renderer, plain_text};
use crate::source::{Files, Sources, system_path};

pub struct Console<'a> {
    pub files: &'a dyn Files,
    out: &'a mut dyn Write,
    err: &'a mut dyn Write,
    colour: bool,
    is_terminal: bool,
    /// Whether the process ends with the command, so that freeing memory would only cost time.
    exits_after_command: bool,
}

impl<'a> Console<'a> {
    pub fn new(files: &'a dyn Files, out: &'a mut dyn Write, err: &'a mut dyn Write) -> Console<'a> {
        Console { files, out, err, colour: false, is_terminal: false, exits_after_command: false }
    }

    pub fn for_process(files: &'a dyn Files, out: &'a mut dyn Write, err: &'a mut dyn Write) -> Console<'a> {
        let colour = anstream::AutoStream::choice(&io::stderr()) != anstream::ColorChoice::Never;
        Console {
            colour,
            is_terminal: io::stderr().is_terminal(),
            exits_after_command: true,
            ..Console::new(files, out, err)
        }
    }

    /// Runs `command`, prints the reason if it fails, and returns the exit code.
    pub fn finish(mut self, command: impl FnOnce(&mut Self) -> CommandResult) -> u8 {
        let Err(failure) = command(&mut self) else { return 0 };
        if !matches!(failure, Failure::Reported) {
            self.print_status(format_args!("error: {failure}"));
        }
        match failure {
            Failure::Reported | Failure::Invalid(_) => 1,
            Failure::Usage(_) => 2,
        }
    }

    /// Writes to standard output.
    pub fn print(&mut self, contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> CommandResult {
        self.write(&Output::standard(), contents)
    }

    pub fn write(
        &mut self,
        output: &Output,
        contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> CommandResult {
        output.write(Box::new(contents), self.out, self.files)
    }

    /// The file that `-o` names, or else standard output.
    pub fn output(&self, destination: &Destination, inputs: Inputs<'_>) -> Result<Output, Failure> {
        match &destination.output {
            Some(path) => Output::new(path, inputs, self.files),
            None => Ok(Output::standard()),
        }
    }

    /// Where diagnostics go: to `path` if there is one, and otherwise to standard output if their format is for
    /// machines. `None` stands for standard error.
    pub fn report_output(
        &self,
        path: Option<&Path>,
        format: Format,
        inputs: Inputs<'_>,
    ) -> Result<Option<Output>, Failure> {
        match path {
            Some(path) => Output::new(path, inputs, self.files).map(Some),
            None => Ok((format != Format::Human).then(Output::standard)),
        }
    }

    /// Writes one line to standard error. A failed write is ignored, since there is nowhere to report it.
    pub fn print_status(&mut self, line: impl Display) {
        let _ = self.err.write_all((plain_text(&line.to_string()) + "\n").as_bytes());
    }

    /// Finds the project that `path` refers to, with all of its layers.
    pub fn locate(&self, path: Option<&Path>) -> Result<Project, Failure> {
        Project::locate(path, self.files)
            .map_err(|error| Failure::file("read", path.unwrap_or(Path::new(".")), &error))
    }

    pub fn project(&self, content: &Content) -> Result<Project, Failure> {
        let project = self.locate(content.path.as_deref())?;
        Ok(Project { layers: content.layers.only.clone(), cache: content.caching.cache(), ..project })
    }

    pub fn compile(&self, project: Project) -> Compiler {
        let mut compiler = Compiler::new(project);
        self.update(&mut compiler, &DirtyFiles::default());
        compiler
    }

    /// Like [`Console::compile`], but takes less memory if the process is this command's alone.
    pub fn compile_once(&self, project: Project) -> Compiler {
        if !self.exits_after_command {
            return self.compile(project);
        }
        let progress = huge_pages::WhileReading::new(self.progress());
        let mut compiler = Compiler::new(project);
        compiler.update(self.files, &DirtyFiles::default(), &progress);
        compiler
    }

    pub fn update(&self, compiler: &mut Compiler, suspects: &DirtyFiles) -> UpdateStats {
        compiler.update(self.files, suspects, &*self.progress())
    }

    /// Returns a progress bar if standard error is a terminal, and otherwise a reporter that does nothing.
    pub fn progress(&self) -> Box<dyn Progress> {
        if self.is_terminal { Box::new(DelayedBar::new()) } else { Box::new(()) }
    }

    /// Turns off Linux's huge pages, if the process is this command's alone. They speed up a build, but take a third more
    /// memory in a search, whose threads each grow many small lists.
    pub fn prefer_small_pages(&self) {
        if self.exits_after_command {
            huge_pages::allow(false);
        }
    }

    /// Gives freed memory back to the system, if the process is this command's alone. The allocator would otherwise keep it
    /// for small objects, and take more for large ones.
    pub fn return_free_memory(&self) {
        if self.exits_after_command {
            // By default it gives back only whole huge pages, and few of those are wholly free.
            mimalloc::option_set(mimalloc::sys::mi_option_arena_purge_min_size, 64);
            mimalloc::collect(true);
        }
    }

    /// Drops the compiler, or leaks it if the process is about to exit.
    pub fn discard(&self, compiler: Compiler) {
        if self.exits_after_command {
            std::mem::forget(compiler);
        }
    }

    /// Prints the compiler's diagnostics to standard error.
    pub fn show_diagnostics(&mut self, compiler: &Compiler) {
        self.show(compiler, compiler.diagnostics());
    }

    /// Prints `diagnostics` to standard error. Their spans must refer to this compiler's source files.
    pub fn show(&mut self, compiler: &Compiler, diagnostics: &[Diagnostic]) {
        self.show_with(compiler.sources(), compiler.project(), diagnostics);
    }

    /// Like [`Console::show`], for diagnostics that also point into a file that the compiler does not read.
    pub fn show_with(&mut self, sources: &Sources, project: &Project, diagnostics: &[Diagnostic]) {
        let root = project.shown_root();
        let renderer = Renderer { colour: self.colour, ..Renderer::plain(sources, &root) };
        let _ = renderer.write(Format::Human, diagnostics, &mut io::BufWriter::new(&mut *self.err));
    }

    /// Writes `heading` and then `diagnostics` to `output`, with no colour.
    pub fn write_report(
        &mut self,
        output: &Output,
        heading: &str,
        compiler: &Compiler,
        diagnostics: &[Diagnostic],
        format: Format,
    ) -> CommandResult {
        let root = compiler.project().shown_root();
        let working_folder = &system_path::of(&self.files.real_path(Path::new(".")).unwrap_or_default());
        let renderer = Renderer { working_folder, ..Renderer::plain(compiler.sources(), &root) };
        self.write(output, |out| {
            out.write_all(heading.as_bytes())?;
            renderer.write(format, diagnostics, out)
        })
    }

    /// Writes the compiler's diagnostics to a [`Console::report_output`], and then does what
    /// [`Console::fail_on_errors`] does.
    pub fn report_and_check(
        &mut self,
        compiler: &Compiler,
        reporting: &Reporting,
        output: Option<&Output>,
        verb: &str,
    ) -> CommandResult {
        let diagnostics = compiler.diagnostics();
        match output {
            Some(output) => self.write_report(output, "", compiler, diagnostics, reporting.format)?,
            None => self.show(compiler, diagnostics),
        }
        self.fail_on_errors(diagnostics, reporting.deny_warnings, verb)
    }

    /// Prints a summary and fails if there is an error, or a warning when those are denied. `verb` starts the
    /// summary, as in "Build failed".
    pub fn fail_on_errors(
        &mut self,
        diagnostics: &[Diagnostic],
        deny_warnings: bool,
        verb: &str,
    ) -> CommandResult {
        let is_denied = deny_warnings && !diagnostics.is_empty();
        let first_error = diagnostics.iter().find(|diagnostic| diagnostic.is_error());
        let Some(first) = first_error.or(diagnostics.first().filter(|_| is_denied)) else {
            return Ok(());
        };
        let flag = if first.is_error() { "" } else { ", with --deny-warnings" };
        self.print_status(format_args!(
            "{verb} failed: {}{flag}. For more, try `bodyc explain {}`.",
            problem_counts(diagnostics),
            first.code.name()
        ));
        Err(Failure::Reported)
    }
}
