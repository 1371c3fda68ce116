//! Knowing when to look at a project again.
//!
//! An event is only a wake-up and a hint. A watch on one file dies at its first atomic save, new folders
//! fill before they are watched, and an overflow names no paths; so folders are watched, and the compiler
//! scans them all each time.

mod events;
mod polling;

use std::path::Path;
use std::time::Duration;

use self::events::Events;
use self::polling::Polling;
use crate::compiler::{Inputs, Suspects};
use crate::source::Files;

pub enum Watcher {
    Events(Box<Events>),
    Polling(Polling),
}

impl Watcher {
    pub fn polling() -> Watcher {
        Watcher::Polling(Polling::default())
    }

    /// `root` and `output` are absolute. Only its removal makes `output` wake anything.
    pub fn events(root: &Path, output: &Path) -> notify::Result<Watcher> {
        Events::new(root, output).map(|events| Watcher::Events(Box::new(events)))
    }

    /// Follows what the compiler has just read. Says whether it began to watch a folder, which may have
    /// changed unseen since the compiler looked.
    pub fn follow(&mut self, inputs: &Inputs, files: &dyn Files) -> notify::Result<bool> {
        match self {
            Watcher::Events(events) => events.follow(inputs, files),
            Watcher::Polling(_) => Ok(false),
        }
    }

    /// Blocks until something may have changed and whoever changed it seems to have finished, or else for
    /// `patience`. `scan` is how long the compiler takes to find that nothing has.
    pub fn wait(&mut self, patience: Option<Duration>, scan: Duration) -> Option<Suspects> {
        match self {
            Watcher::Events(events) => events.wait(patience),
            Watcher::Polling(polling) => Some(polling.wait(patience, scan)),
        }
    }

    /// Whether the only way to know that a save has finished is to look again.
    pub fn is_blind(&self) -> bool {
        matches!(self, Watcher::Polling(_))
    }
}
