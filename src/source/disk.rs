//! The real file system.

#![allow(clippy::disallowed_methods, reason = "this is the one door to the disk")]

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::{FileKind, Files, Listed, Stamp, Stream};

/// The real file system.
#[derive(Clone, Copy, Debug)]
pub struct Disk;

impl Files for Disk {
    fn list(&self, folder: &Path) -> io::Result<Vec<Listed>> {
        fs::read_dir(folder)?
            .map(|entry| {
                let entry = entry?;
                Ok(Listed { name: entry.file_name(), kind: kind(entry.file_type()?) })
            })
            .collect()
    }

    fn stamp(&self, path: &Path) -> io::Result<Stamp> {
        let metadata = fs::metadata(path)?;
        let (changed, inode) = identity(&metadata);
        let modified = metadata.modified().ok();
        Ok(Stamp { kind: kind(metadata.file_type()), length: metadata.len(), modified, changed, inode })
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        fs::canonicalize(path)
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Stream>> {
        Ok(Box::new(fs::File::open(path)?))
    }

    fn replace(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        replace(path, bytes, fs::File::sync_data)
    }

    fn replace_quickly(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        replace(path, bytes, |_| Ok(()))
    }
}

fn replace(path: &Path, bytes: &[u8], settle: fn(&fs::File) -> io::Result<()>) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    // Renaming over `/dev/null` or a pipe would put a plain file in its place.
    if old.as_ref().is_some_and(|old| kind(old.file_type()) == FileKind::Other) {
        return fs::write(path, bytes);
    }
    // A link stays a link: it is its target that is replaced.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;

    let create = |path: &Path| fs::OpenOptions::new().write(true).create_new(true).open(path);
    let mut draft = tempfile::Builder::new().prefix(".bodyc-").make_in(folder, create)?;
    draft.as_file_mut().write_all(bytes)?;
    if let Some(old) = old {
        draft.as_file().set_permissions(old.permissions())?;
    }
    settle(draft.as_file())?;
    let file = draft.persist(&path).map_err(|failure| failure.error)?;
    // Renaming touched the folder. If that is in a depfile, Make must not find the file older than it.
    let _ = fs::metadata(folder).and_then(|folder| file.set_modified(folder.modified()?));
    Ok(())
}

fn kind(of: fs::FileType) -> FileKind {
    match of {
        _ if of.is_file() => FileKind::File,
        _ if of.is_dir() => FileKind::Folder,
        _ if of.is_symlink() => FileKind::Link,
        _ => FileKind::Other,
    }
}

#[cfg(unix)]
fn identity(metadata: &fs::Metadata) -> (Option<SystemTime>, u64) {
    use std::os::unix::fs::MetadataExt;
    let since = std::time::Duration::new(metadata.ctime().max(0) as u64, metadata.ctime_nsec() as u32);
    (SystemTime::UNIX_EPOCH.checked_add(since), metadata.ino())
}

#[cfg(not(unix))]
fn identity(_: &fs::Metadata) -> (Option<SystemTime>, u64) {
    (None, 0)
}
