//! Keeps the set of watched folders up to date, and maps an event's path to paths in the project.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use notify::RecommendedWatcher;

use super::symlink_chain::Route;
use super::system_watches::SystemWatches;
use crate::compiler::Inputs;
use crate::language::name;
use crate::source::{Files, path};

pub struct WatchedFolders {
    system: SystemWatches,
    root: PathBuf,
    output: Option<PathBuf>,
    /// The output's path as events give it, with the links in its folder resolved.
    real_output: Option<PathBuf>,
    /// Keyed by real path, with links resolved.
    watched: BTreeMap<PathBuf, WatchReason>,
    /// Folders that were removed or moved, so that their watches are dead or misplaced.
    stale: BTreeSet<PathBuf>,
    /// Whether a path may lead somewhere else than when `watched` was last computed.
    may_be_rerouted: bool,
    /// The compiler's input folders and links, as they were when `watched` was last computed.
    last_inputs: (Vec<String>, Vec<String>),
}

/// Why a folder is watched.
#[derive(Default, PartialEq)]
struct WatchReason {
    /// The folder's paths in the project, if the compiler lists it.
    listed_as: Vec<String>,
    /// The entries on the way to a link's target, the root or the output. Each has the project's paths of the links
    /// that lead through it, and an empty path for the other two.
    entries: BTreeMap<OsString, BTreeSet<String>>,
}

impl WatchedFolders {
    pub fn new(watcher: RecommendedWatcher, root: &Path, output: Option<&Path>) -> WatchedFolders {
        WatchedFolders {
            system: SystemWatches::new(watcher),
            root: root.to_owned(),
            output: output.map(Path::to_owned),
            real_output: None,
            watched: BTreeMap::new(),
            stale: BTreeSet::from([root.to_owned()]),
            may_be_rerouted: false,
            last_inputs: Default::default(),
        }
    }

    pub fn update_watches(&mut self, inputs: &Inputs, files: &dyn Files) -> notify::Result<bool> {
        if self.stale.is_empty()
            && !self.may_be_rerouted
            && (&self.last_inputs.0, &self.last_inputs.1) == (&inputs.folders, &inputs.links)
        {
            return Ok(false);
        }
        let mut wanted = self.wanted_watches(inputs, files);
        let stale = std::mem::take(&mut self.stale);
        let is_stale = |folder: &Path| stale.iter().any(|gone| folder.starts_with(gone));
        let has_renewed = wanted.keys().any(|folder| is_stale(folder) || !self.watched.contains_key(folder));
        let folders =
            Vec::from_iter(wanted.iter().map(|(folder, reason)| (&**folder, !reason.listed_as.is_empty())));
        for vanished in self.system.cover(&folders, is_stale)? {
            wanted.remove(&vanished);
            self.stale.insert(vanished);
        }
        // If a link's target has just been removed, it is no longer watched, and the event for its removal would
        // be ignored. So any change to the set calls for another scan.
        let may_have_missed = has_renewed || wanted != self.watched;
        // A link may also have been swapped just before its folder was watched.
        self.may_be_rerouted = may_have_missed;
        self.watched = wanted;
        self.real_output = self.output.as_deref().and_then(|output| {
            let (folder, name) = real_folder_and_name(output, files)?;
            Some(folder.join(name))
        });
        self.last_inputs = (inputs.folders.clone(), inputs.links.clone());
        Ok(may_have_missed)
    }

    fn wanted_watches(&self, inputs: &Inputs, files: &dyn Files) -> BTreeMap<PathBuf, WatchReason> {
        let mut wanted: BTreeMap<PathBuf, WatchReason> = BTreeMap::new();
        for folder in &inputs.folders {
            if let Ok(real) = files.real_path(&self.root.join(folder)) {
                wanted.entry(real).or_default().listed_as.push(folder.clone());
            }
        }
        // When a link is swapped, or the root, the pack or a link's target is replaced, only its parent folder gets
        // the event. The folders that hold the root are left out, since those higher up are busy with other work.
        let root = Route::of(&self.root, files).end;
        let holds_root =
            |entry: &PathBuf| root != *entry && root.starts_with(entry) && files.stamp(entry).is_ok();
        let links = inputs.links.iter().map(|link| (self.root.join(link), link.as_str()));
        let own = [&self.root].into_iter().chain(&self.output).map(|path| (path.clone(), ""));
        let mut entries: BTreeMap<PathBuf, BTreeSet<String>> = BTreeMap::new();
        for (path, name) in links.chain(own) {
            let route = Route::of(&path, files);
            let passed =
                route.links.into_iter().chain(route.others.into_iter().filter(|entry| !holds_root(entry)));
            // The entries at the top of the file system, such as macOS's link `/tmp`, belong to the system.
            let is_wanted = |entry: &PathBuf| *entry == route.end || entry.ancestors().nth(2).is_some();
            for entry in passed.filter(is_wanted) {
                entries.entry(entry).or_default().insert(name.to_owned());
            }
        }
        for (entry, names) in entries {
            if let Some((folder, entry)) = real_folder_and_name(&entry, files) {
                wanted.entry(folder).or_default().entries.entry(entry.to_owned()).or_default().extend(names);
            }
        }
        wanted
    }

    /// The paths in the project that an event's path stands for, in NFC.
    pub fn project_paths_of(&self, changed: &Path) -> Vec<String> {
        let Some((reason, entry)) = self.reason_and_name(changed) else { return Vec::new() };
        let listed = reason.listed_as.iter().map(|folder| path::join(folder, &entry.to_string_lossy()));
        let linked = reason.entries.get(entry).into_iter().flatten().cloned();
        listed.chain(linked).map(|path| name::normal(&path).into()).collect()
    }

    /// Notes that `changed` was created, removed or renamed, which may have made a link lead elsewhere.
    pub fn note_replaced(&mut self, changed: &Path) {
        self.may_be_rerouted |=
            self.reason_and_name(changed).is_some_and(|(reason, entry)| reason.entries.contains_key(entry));
    }

    fn reason_and_name<'p>(&self, changed: &'p Path) -> Option<(&WatchReason, &'p OsStr)> {
        self.watched.get(changed.parent()?).zip(changed.file_name())
    }

    pub fn is_output(&self, path: &Path) -> bool {
        self.real_output.as_deref() == Some(path)
    }

    /// Whether `path` is a watched folder, or above one.
    pub fn is_or_contains_watched(&self, path: &Path) -> bool {
        self.watched.range(path.to_owned()..).next().is_some_and(|(folder, _)| folder.starts_with(path))
    }

    /// Makes the next [`WatchedFolders::update_watches`] renew the watches at and below `folder`.
    pub fn mark_stale(&mut self, folder: &Path) {
        self.stale.insert(folder.to_owned());
    }

    pub fn mark_all_stale(&mut self) {
        self.stale.extend(self.watched.keys().cloned());
    }

    pub fn any_is_stale(&self) -> bool {
        !self.stale.is_empty()
    }
}

fn real_folder_and_name<'p>(path: &'p Path, files: &dyn Files) -> Option<(PathBuf, &'p OsStr)> {
    files.real_path(path.parent()?).ok().zip(path.file_name())
}
