//! Wake-ups from the operating system.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use notify::event::{AccessKind, CreateKind, ModifyKind};
use notify::{Config, Event, EventKind, EventKindMask, RecommendedWatcher, Watcher};

use super::folders::Folders;
use crate::compiler::Suspects;
use crate::source::path;

/// Linux says when a writer closes a file. Elsewhere only silence shows that a save has finished.
const REPORTS_CLOSING: bool = cfg!(target_os = "linux");
const QUIET_AFTER_A_SAVE: Duration = Duration::from_millis(if REPORTS_CLOSING { 1 } else { 15 });
/// Half a model is an error, and does no harm. Half a type file may be valid, with `health = 8` for 80.
const QUIET_WHILE_OPEN: Duration = Duration::from_millis(300);
const QUIET_WHILE_HALF_WRITTEN: Duration = LONGEST_WAIT;
/// More paths than this at once is a checkout, which pauses between files.
const BURST: usize = 8;
const QUIET_AFTER_A_BURST: Duration = Duration::from_millis(60);
/// Endless writing must not keep an edit waiting for ever.
const LONGEST_WAIT: Duration = Duration::from_secs(5);

pub struct Events {
    pub folders: Folders,
    receiver: Receiver<notify::Result<Event>>,
}

/// The events of one wake-up.
#[derive(Default)]
struct Batch {
    suspects: Suspects,
    /// Files that have not yet been closed, each with how long to wait for that.
    open: BTreeMap<PathBuf, Duration>,
    is_awake: bool,
}

impl Events {
    pub fn new(root: &Path, output: Option<&Path>) -> notify::Result<Events> {
        let (sender, receiver) = channel();
        // With events for reading, the compiler's own scan would wake it again.
        let config = Config::default().with_event_kinds(EventKindMask::CORE | EventKindMask::ACCESS_CLOSE);
        Ok(Events { folders: Folders::new(RecommendedWatcher::new(sender, config)?, root, output), receiver })
    }

    pub fn wait(&mut self, patience: Option<Duration>) -> Option<Suspects> {
        let (mut batch, start) = (Batch::default(), Instant::now());
        while !batch.is_awake {
            let event = match patience {
                Some(patience) => {
                    self.receiver.recv_timeout(patience.saturating_sub(start.elapsed())).ok()?
                }
                None => self.receiver.recv().ok()?,
            };
            self.note(event, &mut batch);
        }
        let (woken, mut last_change) = (Instant::now(), Instant::now());
        while woken.elapsed() < LONGEST_WAIT {
            let is_burst = batch.suspects.paths.len() > BURST || self.folders.any_is_stale();
            let least = if is_burst { QUIET_AFTER_A_BURST } else { QUIET_AFTER_A_SAVE };
            let quiet = batch.open.values().copied().fold(least, Duration::max);
            let Ok(event) = self.receiver.recv_timeout(quiet.saturating_sub(last_change.elapsed())) else {
                break;
            };
            if self.note(event, &mut batch) {
                last_change = Instant::now();
            }
        }
        Some(batch.suspects)
    }

    /// Says whether the event could matter.
    fn note(&mut self, event: notify::Result<Event>, batch: &mut Batch) -> bool {
        let event = match event {
            Ok(event) if !event.need_rescan() => event,
            _ => {
                self.folders.distrust_all();
                (batch.suspects.every_type_file, batch.is_awake) = (true, true);
                return true;
            }
        };
        let is_displacing =
            matches!(event.kind, EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)));
        let mut matters = false;
        for changed in &event.paths {
            let is_scratch = !is_displacing && !matches!(event.kind, EventKind::Create(CreateKind::Folder));
            let is_ours = self.folders.is_output(changed) && !event.kind.is_remove();
            if is_ours
                || changed
                    .file_name()
                    .is_some_and(|name| is_draft(name) || (is_scratch && is_temporary(name)))
            {
                continue;
            }
            let names = self.folders.names_of(changed);
            if (is_displacing && self.folders.holds_any(changed)) || names.iter().any(String::is_empty) {
                if is_displacing || event.kind.is_create() {
                    self.folders.distrust(changed);
                }
            } else if names.is_empty() {
                continue;
            }
            let is_content = [".toml", ".glb", ".gltf", ".bin"]
                .iter()
                .any(|it| names.iter().any(|name| path::has_suffix(name, it)));
            match event.kind {
                EventKind::Create(CreateKind::File) | EventKind::Modify(ModifyKind::Data(_))
                    if REPORTS_CLOSING && is_content =>
                {
                    let is_text =
                        event.kind.is_modify() && names.iter().any(|name| path::has_suffix(name, ".toml"));
                    batch.open.insert(
                        changed.clone(),
                        if is_text { QUIET_WHILE_HALF_WRITTEN } else { QUIET_WHILE_OPEN },
                    );
                }
                EventKind::Access(AccessKind::Close(_))
                | EventKind::Remove(_)
                | EventKind::Modify(ModifyKind::Name(_)) => {
                    batch.open.remove(changed);
                }
                _ => {}
            }
            batch.suspects.paths.extend(names);
            matters = true;
        }
        batch.is_awake |= matters;
        matters
    }
}

fn is_draft(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".bodyc-")
}

/// What editors and Blender leave beside a file while they save it.
fn is_temporary(name: &OsStr) -> bool {
    let name = name.to_string_lossy();
    [".#", ".goutputstream"].iter().any(|start| name.starts_with(start))
        || ["~", "#", ".swp", ".swx", ".tmp", "___", "@"].iter().any(|end| name.ends_with(end))
        || name == "4913"
}
