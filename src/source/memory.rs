//! A file system in memory, whose faults can be chosen.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Cursor, ErrorKind};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::{FileKind, Files, Listed, Stamp, Stream};

/// A file system in memory, for tests and fuzzing. A folder exists while something is in it.
#[derive(Debug, Default)]
pub struct MemoryFiles(Mutex<State>);

#[derive(Debug, Default)]
struct State {
    files: BTreeMap<PathBuf, (Arc<[u8]>, u64)>,
    faults: BTreeMap<PathBuf, ErrorKind>,
    writes: u64,
    opened: Vec<PathBuf>,
}

impl MemoryFiles {
    /// Creates or overwrites a file.
    pub fn write(&self, path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
        let mut state = self.state();
        state.writes += 1;
        let file = (bytes.as_ref().into(), state.writes);
        state.files.insert(tidy(path.as_ref()), file);
    }

    /// Deletes a file.
    pub fn remove(&self, path: impl AsRef<Path>) {
        self.state().files.remove(&tidy(path.as_ref()));
    }

    /// A file's bytes, whatever fault it has been given.
    pub fn bytes(&self, path: impl AsRef<Path>) -> Option<Vec<u8>> {
        self.state().files.get(&tidy(path.as_ref())).map(|(bytes, _)| bytes.to_vec())
    }

    /// Makes listing, opening and replacing `path` fail in this way.
    pub fn fail(&self, path: impl AsRef<Path>, fault: ErrorKind) {
        self.state().faults.insert(tidy(path.as_ref()), fault);
    }

    /// The files opened since the last call, sorted.
    pub fn take_opened(&self) -> Vec<PathBuf> {
        let mut opened = std::mem::take(&mut self.state().opened);
        opened.sort();
        opened
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn working(&self, path: &Path) -> io::Result<PathBuf> {
        let path = tidy(path);
        self.faults.get(&path).map_or(Ok(path), |&fault| Err(fault.into()))
    }

    fn below<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = &'a Path> {
        self.files.range(folder.to_owned()..).map_while(move |(path, _)| path.strip_prefix(folder).ok())
    }
}

impl Files for MemoryFiles {
    fn list(&self, folder: &Path) -> io::Result<Vec<Listed>> {
        let state = self.state();
        let folder = state.working(folder)?;
        let children: BTreeSet<_> = state
            .below(&folder)
            .filter_map(|rest| Some((rest.iter().next()?, rest.iter().count() == 1)))
            .collect();
        let listed = children.into_iter().map(|(name, is_file)| Listed {
            name: name.to_owned(),
            kind: if is_file { FileKind::File } else { FileKind::Folder },
        });
        Some(listed.collect::<Vec<_>>()).filter(|all| !all.is_empty()).ok_or(ErrorKind::NotFound.into())
    }

    fn stamp(&self, path: &Path) -> io::Result<Stamp> {
        let (state, path) = (self.state(), tidy(path));
        let (kind, length, inode) = match state.files.get(&path) {
            Some((bytes, write)) => (FileKind::File, bytes.len() as u64, *write),
            None if state.below(&path).next().is_some() => (FileKind::Folder, 0, 0),
            None => return Err(ErrorKind::NotFound.into()),
        };
        Ok(Stamp { kind, length, modified: None, changed: None, inode })
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        self.stamp(path).map(|_| tidy(path))
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Stream>> {
        let mut state = self.state();
        let path = state.working(path)?;
        let bytes = state.files.get(&path).ok_or(ErrorKind::NotFound)?.0.clone();
        state.opened.push(path);
        Ok(Box::new(Cursor::new(bytes)))
    }

    fn replace(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        let path = self.state().working(path)?;
        self.write(path, bytes);
        Ok(())
    }
}

/// The working folder is the root, and there are no links.
fn tidy(path: &Path) -> PathBuf {
    let mut tidied = PathBuf::from("/");
    for component in path.components() {
        match component {
            Component::Normal(name) => tidied.push(name),
            Component::ParentDir => drop(tidied.pop()),
            Component::RootDir | Component::CurDir | Component::Prefix(_) => {}
        }
    }
    tidied
}
