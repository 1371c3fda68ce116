//! `bodyc watch`: rewrites the pack on every save, and prints which values changed.

use std::path::{Path, PathBuf};
use std::time::Instant;

use bodyc_runtime::Pack;

use super::arguments::Watch;
use super::command_context::Console;
use super::failure::{CommandResult, Failure};
use super::output::Output;
use super::overwrite_guard::Inputs;
use super::paths::stable_absolute;
use super::rebuild::Rebuilder;
use super::summary::{baked_line, generating, problem_counts, time_and_warnings};
use crate::compiler::Compiler;
use crate::describe::Diff;
use crate::diagnostic::{plain_text, words};

const MAX_CHANGE_LINES: usize = 12;

pub fn run(arguments: &Watch, console: &mut Console<'_>) -> CommandResult {
    if Output::new(&arguments.output, Inputs::None, console.files)?.is_standard() {
        return Err(Failure::Usage(
            "`watch` prints changes to standard output, so its pack needs a file".to_owned(),
        ));
    }
    let project = console.project(&arguments.content)?;
    let path = stable_absolute(&arguments.output, console.files)?;
    let mut rebuilder = Rebuilder::new(project, Some(&path), arguments.watching.poll, console)?;
    let mut output =
        PackFile { path, shown: &arguments.output, published: Vec::new(), state: PackState::Starting };
    loop {
        let start = Instant::now();
        let is_changed = rebuilder.compile_until_stable(console);
        let is_deleted = output.state == PackState::Current && console.files.stamp(&output.path).is_err();
        if is_changed || is_deleted || output.state == PackState::WriteFailed {
            output.publish(&mut rebuilder.compiler, start, console)?;
        }
        rebuilder.wait(output.state == PackState::Current, console, |_| {});
    }
}

/// The pack on disk.
struct PackFile<'a> {
    path: PathBuf,
    shown: &'a Path,
    /// The bytes that were last written. It is empty before the first write.
    published: Vec<u8>,
    state: PackState,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum PackState {
    Starting,
    Current,
    BuildFailed,
    WriteFailed,
}

impl PackFile<'_> {
    fn publish(
        &mut self,
        compiler: &mut Compiler,
        start: Instant,
        console: &mut Console<'_>,
    ) -> CommandResult {
        let previous_state = self.state;
        let Some(pack) = compiler.bake_shared() else {
            console.show_diagnostics(compiler);
            if let Some(generating) = generating(compiler).filter(|_| !compiler.has_errors()) {
                console.print_status(format_args!("{generating}. The pack will follow."));
                return Ok(());
            }
            self.state = PackState::BuildFailed;
            let stays = if console.files.stamp(&self.path).is_ok() {
                "The last good pack stays."
            } else {
                "There is no pack yet."
            };
            console.print_status(format_args!(
                "Build failed: {}. {stays}",
                problem_counts(compiler.diagnostics())
            ));
            return Ok(());
        };
        let is_same = self.published == *pack;
        let written = Output::named(self.shown, &self.path, Inputs::Project(compiler), console.files)
            .and_then(|output| {
                let is_on_disk = is_same && output.holds(&pack, console.files);
                if is_on_disk { Ok(()) } else { output.write_quickly(&pack, console.files) }
            });
        if let Err(failure) = written {
            match (previous_state, failure) {
                (PackState::Starting, failure) => return Err(failure),
                (PackState::WriteFailed, _) => {}
                (_, failure) => {
                    console.print_status(format_args!("error: {failure}. Trying again every second."))
                }
            }
            self.state = PackState::WriteFailed;
            return Ok(());
        }
        let time = time_and_warnings(compiler, start);
        self.state = PackState::Current;

        console.show_diagnostics(compiler);
        let mut lines = changes(&self.published, &pack);
        lines.push(if self.published.is_empty() {
            baked_line(compiler, self.shown.display(), &time)
        } else if is_same {
            format!("Rebuilt {time}: no value changed.")
        } else {
            format!("Rebuilt {time}.")
        });
        // This reuses the old pack's memory, since fresh pages cost more than the copy does.
        self.published.clone_from(&pack);
        lines.extend(
            generating(compiler)
                .map(|status| format!("{status}. Until then, the pack has the earlier collision.")),
        );
        console.print(|out| lines.iter().try_for_each(|line| writeln!(out, "{}", plain_text(line))))
    }
}

fn changes(old: &[u8], new: &[u8]) -> Vec<String> {
    let [Some(old), Some(new)] = [old, new].map(Pack::open_trusted) else { return Vec::new() };
    let mut lines = Diff::new(&old, &new).lines();
    if lines.len() > MAX_CHANGE_LINES {
        let more = lines.split_off(MAX_CHANGE_LINES - 1).len();
        lines.push(format!("and {}", words::counted(more, "more change")));
    }
    lines
}
