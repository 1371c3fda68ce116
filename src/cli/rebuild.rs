//! The loop that recompiles a project on every save, for `watch` and `view`.

use std::path::Path;
use std::time::{Duration, Instant};

use super::command_context::Console;
use super::failure::Failure;
use super::paths::stable_absolute;
use crate::compiler::{Compiler, DirtyFiles, GenerationProgress, Project};
use crate::watch::{ScanResult, Watcher};

/// However busy the project is, a result comes within about this long.
const LONGEST_DELAY: Duration = Duration::from_secs(3);
/// How often the progress of background collision generation is polled.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

/// Call [`Rebuilder::compile_until_stable`], use the result, call [`Rebuilder::wait`], and begin again.
pub struct Rebuilder {
    pub compiler: Compiler,
    watcher: Watcher,
    suspects: DirtyFiles,
    /// How long it takes to find that nothing has changed.
    scan_time: Duration,
    /// Whether a result has been produced yet. If so, a half-written save must not replace it.
    has_result: bool,
}

impl Rebuilder {
    /// `output` is the [`stable_absolute`] path of what the caller writes, if it writes anything.
    pub fn new(
        project: Project,
        output: Option<&Path>,
        poll: bool,
        console: &mut Console<'_>,
    ) -> Result<Rebuilder, Failure> {
        let root = stable_absolute(&project.root, console.files)?;
        let watcher = match poll {
            true => Watcher::polling(),
            false => {
                Watcher::events(&root, output).unwrap_or_else(|error| fall_back_to_polling(&error, console))
            }
        };
        console.print_status(format_args!("Watching `{}`. Press Ctrl-C to stop.", project.root.display()));
        let compiler = Compiler::new(Project { root, shown_as: Some(project.root.clone()), ..project });
        Ok(Rebuilder {
            compiler: compiler.generating_in_background().expecting_edits(),
            watcher,
            suspects: DirtyFiles::default(),
            scan_time: Duration::ZERO,
            has_result: false,
        })
    }

    /// Compiles repeatedly until the files stop changing, and returns whether anything changed.
    pub fn compile_until_stable(&mut self, console: &mut Console<'_>) -> bool {
        let start = Instant::now();
        let before = self.compiler.definition_count();
        let mut is_changed = false;
        let mut next = Some(std::mem::take(&mut self.suspects));
        while let Some(suspects) = next {
            let scan_start = Instant::now();
            let work = console.update(&mut self.compiler, &suspects);
            is_changed |= work.is_changed;
            if !work.is_changed && !suspects.every_type_file {
                self.scan_time = scan_start.elapsed();
            }
            let is_worse = self.compiler.has_errors() || self.compiler.definition_count() < before;
            let scan = ScanResult {
                is_changed: work.is_changed,
                may_be_partial_save: is_changed && is_worse && self.has_result,
            };
            next = match self.update_watches(console) {
                true => Some(DirtyFiles::default()),
                false if start.elapsed() > LONGEST_DELAY => None,
                false => self.watcher.wait_for_rest_of_save(scan),
            };
        }
        self.has_result = true;
        is_changed
    }

    /// Blocks until the project may have changed. If `is_healthy` is false, it returns within a second or two
    /// regardless. While collision is being generated, `on_progress` is called with the progress.
    pub fn wait(
        &mut self,
        is_healthy: bool,
        console: &mut Console<'_>,
        on_progress: impl Fn(GenerationProgress),
    ) {
        // Writing the output may have made its folder.
        if self.update_watches(console) {
            return;
        }
        self.suspects = match self.compiler.generating() {
            Some(progress) => self.wait_while_generating(progress.total, console, on_progress),
            None => self.watcher.wait_for_a_save(is_healthy, self.scan_time),
        };
    }

    fn wait_while_generating(
        &mut self,
        total: usize,
        console: &Console<'_>,
        on_progress: impl Fn(GenerationProgress),
    ) -> DirtyFiles {
        let bar = console.progress();
        let mut shown = 0;
        bar.begin_slow("generating collision", total);
        while let Some(progress) =
            self.compiler.generating().filter(|progress| progress.done < progress.total)
        {
            (shown..progress.done).for_each(|_| bar.advance());
            shown = progress.done;
            on_progress(progress);
            if let Some(suspects) = self.watcher.wait_with_timeout(PROGRESS_INTERVAL, self.scan_time) {
                return suspects;
            }
        }
        DirtyFiles::default()
    }

    /// Watches the folders that the compiler last read. Returns true if a change may have been missed, so that
    /// the project has to be scanned again.
    fn update_watches(&mut self, console: &mut Console<'_>) -> bool {
        self.watcher.update_watches(self.compiler.inputs(), console.files).unwrap_or_else(|error| {
            self.watcher = fall_back_to_polling(&error, console);
            true
        })
    }
}

fn fall_back_to_polling(error: &notify::Error, console: &mut Console<'_>) -> Watcher {
    console.print_status(format_args!("warning: cannot watch for changes ({error}), so polling instead"));
    Watcher::polling()
}
