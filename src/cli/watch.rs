//! `bodyc watch`.

use std::path::{Component, Path, PathBuf};
use std::time::{Duration, Instant};

use bodyc_runtime::Pack;

use super::arguments::Watch;
use super::console::{Console, Failure, Outcome, contents, tally};
use crate::compiler::{Compiler, Project, Suspects};
use crate::describe::Diff;
use crate::diagnostic::{Format, plain_text, words};
use crate::source::Files;
use crate::watch::Watcher;

/// Halfway through a save, a file may be gone or empty. So before anything is called broken or taken
/// from a running game, the editor gets this long to finish.
const GRACE: Duration = Duration::from_millis(150);
/// While polling, a change is believed once it has stood for this long.
const SECOND_LOOK: Duration = Duration::from_millis(150);
/// However busy the project is, a result is published within about this long.
const LONGEST_DELAY: Duration = Duration::from_secs(3);
const RETRY: Duration = Duration::from_secs(1);
const MAX_LINES: usize = 12;

pub fn run(arguments: &Watch, console: &mut Console<'_>) -> Outcome {
    console.check_output(&arguments.output)?;
    let project = console
        .compiler(arguments.content.path.as_deref(), arguments.content.layers.as_ref())?
        .project()
        .clone();
    let [root, output] = [&project.root, &arguments.output].map(|path| anchored(path, console.files));
    let (root, output) = (root?, output?);
    let watcher = match arguments.poll {
        true => Watcher::polling(),
        false => Watcher::events(&root, &output).unwrap_or_else(|error| fall_back(&error, console)),
    };
    console.say(format_args!("Watching {}. Press Ctrl-C to stop.", project.root.display()));
    let compiler = Compiler::new(Project { root, shown_as: Some(project.root.clone()), ..project });
    Session {
        console,
        compiler,
        watcher,
        output,
        shown_output: &arguments.output,
        published: None,
        state: State::Starting,
        scan: Duration::ZERO,
    }
    .run()
}

/// A path that stays good even if the working folder is deleted and made again.
fn anchored(path: &Path, files: &dyn Files) -> Result<PathBuf, Failure> {
    let absolute = std::path::absolute(path).map_err(|error| Failure::file("find", path, &error))?;
    let is_plain = |below: &&Path| matches!(below.components().next_back(), Some(Component::Normal(_)));
    let real_above = absolute.ancestors().take_while(is_plain).find_map(|below| {
        let above = below.parent()?;
        Some(files.real_path(above).ok()?.join(absolute.strip_prefix(above).ok()?))
    });
    Ok(real_above.or_else(|| files.real_path(&absolute).ok()).unwrap_or(absolute))
}

fn fall_back(error: &notify::Error, console: &mut Console<'_>) -> Watcher {
    console.say(format_args!("warning: cannot watch for changes ({error}), so polling instead"));
    Watcher::polling()
}

struct Session<'s, 'c> {
    console: &'s mut Console<'c>,
    compiler: Compiler,
    watcher: Watcher,
    output: PathBuf,
    shown_output: &'s Path,
    published: Option<Vec<u8>>,
    state: State,
    /// How long it takes to find that nothing has changed.
    scan: Duration,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Starting,
    Current,
    Broken,
    Unwritten,
}

impl Session<'_, '_> {
    fn run(&mut self) -> Outcome {
        let mut suspects = Suspects::default();
        loop {
            let start = Instant::now();
            let is_changed = self.settle(suspects, start);
            let is_lost = self.state == State::Current && self.console.files.stamp(&self.output).is_err();
            if is_changed || is_lost || self.state == State::Unwritten {
                self.publish(start)?;
                // Writing the pack may have made its folder.
                self.watcher.follow(self.compiler.inputs(), self.console.files).ok();
            }
            // What is missing cannot be watched, such as the target of a link. So a broken project is polled too.
            let patience = (self.state != State::Current && !self.watcher.is_blind()).then_some(RETRY);
            suspects = self.watcher.wait(patience, self.scan).unwrap_or_default();
        }
    }

    /// Compiles until the project stands still, and says whether it changed.
    fn settle(&mut self, mut suspects: Suspects, start: Instant) -> bool {
        let (before, mut is_changed) = (self.compiler.extent(), false);
        loop {
            let looked = Instant::now();
            let work = self.console.update(&mut self.compiler, &suspects);
            is_changed |= work.is_changed;
            if !work.is_changed && !suspects.every_type_file {
                self.scan = looked.elapsed();
            }
            let has_new_watches =
                self.watcher.follow(self.compiler.inputs(), self.console.files).unwrap_or_else(|error| {
                    self.watcher = fall_back(&error, self.console);
                    true
                });
            let is_doubtful = self.compiler.has_errors() || self.compiler.extent() < before;
            let patience = match () {
                () if has_new_watches => None,
                () if start.elapsed() > LONGEST_DELAY => return is_changed,
                () if is_changed
                    && is_doubtful
                    && self.state != State::Starting
                    && (work.is_changed || !self.watcher.is_blind()) =>
                {
                    Some(GRACE)
                }
                () if self.watcher.is_blind() && work.is_changed => Some(SECOND_LOOK),
                () if self.watcher.is_blind() => return is_changed,
                () => Some(Duration::ZERO),
            };
            suspects = match patience.map(|patience| self.watcher.wait(Some(patience), self.scan)) {
                Some(None) => return is_changed,
                more => more.flatten().unwrap_or_default(),
            };
        }
    }

    fn publish(&mut self, start: Instant) -> Outcome {
        let was = self.state;
        let Some(pack) = self.compiler.bake() else {
            self.state = State::Broken;
            self.console.show_diagnostics(&self.compiler, Format::Human)?;
            let stays = if self.console.files.stamp(&self.output).is_ok() {
                "The last good pack stays."
            } else {
                "There is no pack yet."
            };
            self.console.say(format_args!("Build failed: {}. {stays}", tally(&self.compiler)));
            return Ok(());
        };
        let is_same = self.published.as_ref() == Some(&pack);
        let is_there = is_same
            && self.console.files.read_all(&self.output, pack.len() as u64).is_ok_and(|it| it == pack);
        self.console.check_not_an_input(&self.compiler, &self.output)?;
        if !is_there && let Err(error) = self.console.files.replace_quickly(&self.output, &pack) {
            let failure = Failure::file("write", self.shown_output, &error);
            match (was, failure) {
                (State::Starting, failure) => return Err(failure),
                (State::Unwritten, _) => {}
                (_, failure) => {
                    self.console.say(format_args!("error: {failure}. Trying again every second."))
                }
            }
            self.state = State::Unwritten;
            return Ok(());
        }
        let (time, old) = (words::duration(start.elapsed()), self.published.take());
        self.state = State::Current;

        self.console.show_diagnostics(&self.compiler, Format::Human)?;
        let mut lines = old.as_deref().map_or_else(Vec::new, |old| changes(old, &pack));
        let warnings = if self.compiler.diagnostics().is_empty() {
            String::new()
        } else {
            format!(", with {}", tally(&self.compiler))
        };
        lines.push(match old {
            None => format!(
                "Baked {} into {} in {time}{warnings}.",
                contents(&self.compiler),
                self.shown_output.display()
            ),
            Some(_) if is_same => format!("Rebuilt in {time}{warnings}: no value changed."),
            Some(_) => format!("Rebuilt in {time}{warnings}."),
        });
        self.published = Some(pack);
        self.console.print(|out| lines.iter().try_for_each(|line| writeln!(out, "{}", plain_text(line))))
    }
}

fn changes(old: &[u8], new: &[u8]) -> Vec<String> {
    let [Ok(old), Ok(new)] = [old, new].map(Pack::open) else { return Vec::new() };
    let mut lines = Diff::new(&old, &new).lines();
    if lines.len() > MAX_LINES {
        let more = lines.split_off(MAX_LINES - 1).len();
        lines.push(format!("and {}", words::counted(more, "more change")));
    }
    lines
}
