//! Wake-ups from the operating system.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use notify::event::{AccessKind, CreateKind, ModifyKind};
use notify::{Config, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use crate::compiler::{Inputs, Suspects};
use crate::source::{Files, path};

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
    watcher: RecommendedWatcher,
    receiver: Receiver<notify::Result<Event>>,
    root: PathBuf,
    output: Option<PathBuf>,
    /// By real path.
    folders: BTreeMap<PathBuf, Interest>,
    /// Folders that were removed or moved, so that their watches are dead or misplaced.
    stale: BTreeSet<PathBuf>,
    /// What `folders` was worked out from.
    followed: (Vec<String>, Vec<String>),
}

/// Why a folder is watched.
#[derive(Default)]
struct Interest {
    /// Its paths in the project, if the compiler lists it.
    listed_as: Vec<String>,
    /// Or else the only entries that matter, each with its path in the project.
    entries: Vec<(PathBuf, String)>,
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
        Ok(Events {
            watcher: RecommendedWatcher::new(sender, config)?,
            receiver,
            root: root.to_owned(),
            output: output.map(Path::to_owned),
            folders: BTreeMap::new(),
            stale: BTreeSet::from([root.to_owned()]),
            followed: Default::default(),
        })
    }

    pub fn follow(&mut self, inputs: &Inputs, files: &dyn Files) -> notify::Result<bool> {
        if self.stale.is_empty()
            && inputs.links.is_empty()
            && (&self.followed.0, &self.followed.1) == (&inputs.folders, &inputs.links)
        {
            return Ok(false);
        }
        let mut wanted = self.interests(inputs, files);
        let stale = std::mem::take(&mut self.stale);
        let is_live = |folder: &PathBuf| !stale.iter().any(|gone| folder.starts_with(gone));
        for folder in self.folders.keys().filter(|folder| !is_live(folder) || !wanted.contains_key(*folder)) {
            // A folder that was deleted has taken its watch with it.
            let _ = self.watcher.unwatch(folder);
        }
        let fresh: Vec<PathBuf> =
            wanted.keys().filter(|it| !is_live(it) || !self.folders.contains_key(*it)).cloned().collect();
        for folder in &fresh {
            match self.watcher.watch(folder, RecursiveMode::NonRecursive) {
                Err(error) if has_vanished(&error) => {
                    wanted.remove(folder);
                    self.stale.insert(folder.clone());
                }
                // The folder above the project need not be ours to read.
                Err(_) if wanted[folder].listed_as.is_empty() => {}
                other => other?,
            }
        }
        (self.folders, self.followed) = (wanted, (inputs.folders.clone(), inputs.links.clone()));
        Ok(!fresh.is_empty())
    }

    fn interests(&self, inputs: &Inputs, files: &dyn Files) -> BTreeMap<PathBuf, Interest> {
        let mut wanted: BTreeMap<PathBuf, Interest> = BTreeMap::new();
        for folder in &inputs.folders {
            if let Ok(real) = files.real_path(&self.root.join(folder)) {
                wanted.entry(real).or_default().listed_as.push(folder.clone());
            }
        }
        // The root, the pack, and whatever a link leads to, can be replaced or brought back only from above.
        let targets = inputs
            .links
            .iter()
            .filter_map(|link| Some((files.real_path(&self.root.join(link)).ok()?, link.as_str())));
        let own = [&self.root].into_iter().chain(&self.output).map(|path| (path.clone(), ""));
        for (target, name) in targets.chain(own) {
            let above = target
                .ancestors()
                .find_map(|below| Some((files.real_path(below.parent()?).ok()?, below.file_name()?)));
            if let Some((folder, entry)) = above {
                wanted.entry(folder).or_default().entries.push((entry.into(), name.to_owned()));
            }
        }
        wanted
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
            let is_burst = batch.suspects.paths.len() > BURST || !self.stale.is_empty();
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
                self.stale.extend(self.folders.keys().cloned());
                (batch.suspects.every_type_file, batch.is_awake) = (true, true);
                return true;
            }
        };
        let is_displacing =
            matches!(event.kind, EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)));
        let mut matters = false;
        for changed in &event.paths {
            let is_scratch = !is_displacing && !matches!(event.kind, EventKind::Create(CreateKind::Folder));
            let is_ours = Some(changed) == self.output.as_ref() && !event.kind.is_remove();
            if is_ours
                || changed
                    .file_name()
                    .is_some_and(|name| is_draft(name) || (is_scratch && is_temporary(name)))
            {
                continue;
            }
            let names = self.names_of(changed);
            let is_folder =
                self.folders.range(changed.clone()..).next().is_some_and(|(it, _)| it.starts_with(changed));
            if (is_folder && is_displacing) || names.iter().any(String::is_empty) {
                self.stale.extend(
                    (is_displacing || matches!(event.kind, EventKind::Create(_))).then(|| changed.clone()),
                );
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

    /// The paths in the project that an event's path stands for.
    fn names_of(&self, changed: &Path) -> Vec<String> {
        let Some((interest, entry)) =
            changed.parent().and_then(|folder| self.folders.get(folder)).zip(changed.file_name())
        else {
            return Vec::new();
        };
        let listed = interest.listed_as.iter().map(|folder| path::join(folder, &entry.to_string_lossy()));
        listed
            .chain(interest.entries.iter().filter(|(it, _)| it == entry).map(|(_, name)| name.clone()))
            .collect()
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

fn has_vanished(error: &notify::Error) -> bool {
    match &error.kind {
        notify::ErrorKind::PathNotFound => true,
        notify::ErrorKind::Io(error) => error.kind() == io::ErrorKind::NotFound,
        _ => false,
    }
}
