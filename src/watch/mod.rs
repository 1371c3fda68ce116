//! Tells `watch`, `view` and `lsp` when to scan a project again.
//!
//! File-system events only wake the compiler and hint at what changed, since they cannot be relied on. A watch on
//! one file ends at its first atomic save, a new folder can gain files before it is watched, and a queue overflow
//! names no paths. So folders are watched, and the compiler scans them all each time.

mod events;
mod folders;
mod polling;
mod symlink_chain;
mod system_watches;

use std::path::Path;
use std::time::Duration;

use self::events::EventWatcher;
use self::polling::Polling;
use crate::compiler::{DirtyFiles, Inputs};
use crate::source::Files;

/// Halfway through a save, a file may be missing or empty. So the editor gets this long to finish before an error
/// is reported, or a type is removed from a running game.
const PARTIAL_SAVE_GRACE: Duration = Duration::from_millis(150);
const RETRY_INTERVAL: Duration = Duration::from_secs(1);

pub enum Watcher {
    Events(Box<EventWatcher>),
    Polling(Polling),
}

/// What the compiler found in its last scan.
#[derive(Clone, Copy)]
pub struct ScanResult {
    pub is_changed: bool,
    /// Whether the result so far has errors or has shrunk, as it would if a file were only half saved.
    pub may_be_partial_save: bool,
}

impl Watcher {
    pub fn polling() -> Watcher {
        Watcher::Polling(Polling::default())
    }

    /// Watches through the operating system's events. `root` and `output` must be absolute. Events for `output`
    /// are ignored, except for its removal.
    pub fn events(root: &Path, output: Option<&Path>) -> notify::Result<Watcher> {
        EventWatcher::new(root, output).map(|events| Watcher::Events(Box::new(events)))
    }

    /// Watches the folders that the compiler has just read. Returns true if a folder was newly watched, since
    /// that may have changed unnoticed after the compiler scanned it.
    pub fn update_watches(&mut self, inputs: &Inputs, files: &dyn Files) -> notify::Result<bool> {
        match self {
            Watcher::Events(events) => events.folders.update_watches(inputs, files),
            Watcher::Polling(_) => Ok(false),
        }
    }

    /// Blocks until something may have changed and the writer seems to have finished. `scan_time` is how long the
    /// compiler takes to scan a project in which nothing has changed.
    ///
    /// A missing path, such as the target of a link, cannot be watched. So if `is_healthy` is false, this also
    /// returns every second.
    pub fn wait_for_a_save(&mut self, is_healthy: bool, scan_time: Duration) -> DirtyFiles {
        match self {
            Watcher::Events(events) => {
                events.wait((!is_healthy).then_some(RETRY_INTERVAL)).unwrap_or_default()
            }
            Watcher::Polling(polling) => polling.wait(scan_time),
        }
    }

    /// Like [`Watcher::wait_for_a_save`], but returns `None` if `timeout` passes with no sign of a save.
    pub fn wait_with_timeout(&mut self, timeout: Duration, scan_time: Duration) -> Option<DirtyFiles> {
        match self {
            Watcher::Events(events) => events.wait(Some(timeout)),
            Watcher::Polling(polling) => Some(polling.wait(scan_time)),
        }
    }

    /// Returns at once, with what may have changed since the last call, or `None` if there is no need to scan. It
    /// does not wait for a writer to finish, so the rest of a save comes with a later call.
    pub fn take_changes(&mut self, scan_time: Duration) -> Option<DirtyFiles> {
        match self {
            Watcher::Events(events) => events.take_changes(),
            Watcher::Polling(polling) => polling.take_if_due(scan_time),
        }
    }

    /// Waits for more of the save that led to `scan`. Returns what to scan again, or `None` if the save is over.
    pub fn wait_for_rest_of_save(&mut self, scan: ScanResult) -> Option<DirtyFiles> {
        match self {
            Watcher::Events(events) => {
                events.wait(Some(if scan.may_be_partial_save { PARTIAL_SAVE_GRACE } else { Duration::ZERO }))
            }
            // When polling, a change is accepted only once a later scan finds that nothing more has changed.
            Watcher::Polling(_) => scan.is_changed.then(|| {
                std::thread::sleep(PARTIAL_SAVE_GRACE);
                DirtyFiles { every_type_file: true, ..DirtyFiles::default() }
            }),
        }
    }
}
