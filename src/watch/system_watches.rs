//! Asks the operating system for as few watches as will report on the wanted folders.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use notify::{RecommendedWatcher, RecursiveMode, Watcher};

/// Windows cannot rename a folder while another inside it is watched, and macOS runs out of watches at about 20. Both
/// watch a whole tree at no extra cost. Linux cannot, so there a recursive watch would also walk every ignored folder.
const WATCHES_TREES: bool = cfg!(any(windows, target_os = "macos"));

pub struct SystemWatches {
    watcher: RecommendedWatcher,
    active: BTreeMap<PathBuf, RecursiveMode>,
}

/// A folder to report on, and whether the compiler lists it. Any other folder only leads to the project or the pack.
pub type Wanted<'a> = (&'a Path, bool);

impl SystemWatches {
    pub fn new(watcher: RecommendedWatcher) -> SystemWatches {
        SystemWatches { watcher, active: BTreeMap::new() }
    }

    /// Changes the watches to cover `wanted`, which must be sorted, and renews each that `is_stale`. Returns the folders
    /// that turned out to be gone.
    pub fn cover(
        &mut self,
        wanted: &[Wanted<'_>],
        is_stale: impl Fn(&Path) -> bool,
    ) -> notify::Result<Vec<PathBuf>> {
        let needed = watches_for(wanted, WATCHES_TREES);
        let is_obsolete =
            |folder: &PathBuf, mode: &mut _| is_stale(folder) || needed.get(&**folder) != Some(mode);
        for (folder, _) in self.active.extract_if(.., is_obsolete) {
            // A folder that was deleted has taken its watch with it.
            let _ = self.watcher.unwatch(&folder);
        }
        let mut vanished = Vec::new();
        for &(folder, is_listed) in wanted {
            let Some(&mode) = needed.get(folder).filter(|_| !self.active.contains_key(folder)) else {
                continue;
            };
            match self.watcher.watch(folder, mode) {
                Err(error) if has_vanished(&error) => vanished.push(folder.to_owned()),
                Err(error) if is_listed => return Err(error),
                // The folder above the project may not be readable, which is not an error.
                Ok(()) | Err(_) => _ = self.active.insert(folder.to_owned(), mode),
            }
        }
        Ok(vanished)
    }
}

fn watches_for<'a>(wanted: &[Wanted<'a>], watches_trees: bool) -> BTreeMap<&'a Path, RecursiveMode> {
    let mut watches = BTreeMap::new();
    // In sorted order, a tree's folders directly follow its top one.
    let mut tree: Option<&Path> = None;
    for &(folder, is_listed) in wanted {
        if tree.is_some_and(|top| folder.starts_with(top)) {
            continue;
        }
        tree = (watches_trees && is_listed).then_some(folder);
        watches.insert(
            folder,
            if tree.is_some() { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive },
        );
    }
    watches
}

fn has_vanished(error: &notify::Error) -> bool {
    match &error.kind {
        notify::ErrorKind::PathNotFound => true,
        notify::ErrorKind::Io(error) => error.kind() == io::ErrorKind::NotFound,
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use RecursiveMode::{NonRecursive, Recursive};

    use super::*;

    #[test]
    fn where_trees_can_be_watched_a_project_takes_one_watch() {
        let wanted = [
            ("/a", false),
            ("/a/game", true),
            ("/a/game/art", true),
            ("/a/game/out", false),
            ("/a/game2", true),
        ];
        let wanted = wanted.map(|(folder, is_listed)| (Path::new(folder), is_listed));
        let in_trees = [("/a", NonRecursive), ("/a/game", Recursive), ("/a/game2", Recursive)];
        assert_eq!(
            watches_for(&wanted, true),
            in_trees.map(|(folder, mode)| (Path::new(folder), mode)).into()
        );
        assert_eq!(watches_for(&wanted, false), wanted.map(|(folder, _)| (folder, NonRecursive)).into());
    }
}
