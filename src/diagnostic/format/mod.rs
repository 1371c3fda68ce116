//! Renders diagnostics in each `--format`. Every format escapes users' text, so that a terminal or a CI runner
//! cannot take it for a command.

mod excerpt;
mod github;
mod human;
mod json;
mod sarif;

use std::io::{self, Write};

use super::Diagnostic;
use crate::source::{Sources, Span, system_path};

/// How diagnostics are printed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Format {
    /// Source excerpts, on standard error
    #[default]
    Human,
    /// One line each, on standard output
    Short,
    /// One JSON object a line, on standard output
    Json,
    /// A SARIF 2.1.0 log, on standard output
    Sarif,
    /// GitHub Actions annotations, on standard output
    Github,
}

pub struct Renderer<'a> {
    pub sources: &'a Sources,
    /// The project's root relative to the working folder, so that terminals and CI can open the paths that are printed.
    pub root: &'a str,
    /// The absolute path of the working folder, or nothing if that is not known.
    pub working_folder: &'a str,
    pub colour: bool,
}

impl<'a> Renderer<'a> {
    /// A renderer with no colour, which does not know the working folder.
    pub fn plain(sources: &'a Sources, root: &'a str) -> Renderer<'a> {
        Renderer { sources, root, working_folder: "", colour: false }
    }

    pub fn write(&self, format: Format, diagnostics: &[Diagnostic], out: &mut dyn Write) -> io::Result<()> {
        let render = match format {
            Format::Sarif => return writeln!(out, "{:#}", sarif::log(self, diagnostics)),
            Format::Human => human::render,
            Format::Short => short,
            Format::Json => json::render,
            Format::Github => github::render,
        };
        diagnostics.iter().try_for_each(|diagnostic| writeln!(out, "{}", render(self, diagnostic)))
    }

    pub fn text(&self, format: Format, diagnostics: &[Diagnostic]) -> String {
        let mut text = Vec::new();
        // Writing to a vector cannot fail.
        let _ = self.write(format, diagnostics, &mut text);
        String::from_utf8_lossy(&text).into_owned()
    }

    fn display_path(&self, path: &str) -> String {
        let path = system_path::join(self.root, path);
        if path.is_empty() { ".".to_owned() } else { path }
    }

    /// The path for a CI service. GitHub reads a relative path from the top of the repository, where one that
    /// starts with `..` matches no file. So such a path is made absolute, and GitHub then shortens it itself.
    fn path_for_ci(&self, path: &str) -> String {
        let path = self.display_path(path);
        if path.split('/').next() == Some("..") {
            system_path::join(self.working_folder, &path)
        } else {
            path
        }
    }

    /// Where `span` starts, as `path:line:column`.
    fn place(&self, span: Span) -> String {
        let file = &self.sources[span.file];
        let start = file.position(span.start);
        plain_text(&format!("{}:{}:{}", self.display_path(&file.path), start.line, start.column))
    }
}

fn short(renderer: &Renderer<'_>, diagnostic: &Diagnostic) -> String {
    let place = diagnostic.span().map_or_else(String::new, |span| renderer.place(span) + ": ");
    let Diagnostic { severity, code, message, .. } = diagnostic;
    escape_ci_command(&plain_text(&format!("{place}{}[{}]: {message}", severity.name(), code.name())))
}

/// A CI runner treats any line that starts with `::` as a command, even a path, so such a line gets a prefix.
fn escape_ci_command(line: &str) -> String {
    if line.trim_start().starts_with("::") { format!("./{line}") } else { line.to_owned() }
}

/// The message with its notes and help, for formats that have one field for all three.
pub fn whole_message(diagnostic: &Diagnostic) -> String {
    let notes = diagnostic.notes.iter().map(|note| format!("\nnote: {}", plain_text(note)));
    let help = diagnostic.help.iter().map(|help| format!("\nhelp: {}", help_lines(help).join("\n")));
    [plain_text(&diagnostic.message)].into_iter().chain(notes).chain(help).collect()
}

fn help_lines(help: &str) -> Vec<String> {
    help.split('\n').map(|line| escape_ci_command(&plain_text(line))).collect()
}

/// Replaces control characters and invisible characters with visible ones, so that `text` is safe to print.
pub fn plain_text(text: &str) -> String {
    if is_printable_ascii(text) { text.to_owned() } else { text.chars().map(visible).collect() }
}

fn is_printable_ascii(text: &str) -> bool {
    text.bytes().all(|byte| matches!(byte, b' '..=b'~'))
}

fn visible(character: char) -> char {
    match character {
        '\0'..='\u{1f}' => char::from_u32(0x2400 + character as u32).unwrap_or(char::REPLACEMENT_CHARACTER),
        '\u{7f}' => '␡',
        '\u{80}'..='\u{9f}' | '\u{200b}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}' => {
            char::REPLACEMENT_CHARACTER
        }
        _ => character,
    }
}
