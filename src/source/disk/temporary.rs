//! The temporary file that is renamed over another, and the removal of those that a killed process left.
//!
//! A process keeps its temporary file locked. The system drops the lock when the process dies, so a file that
//! can be locked has been abandoned.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant, SystemTime};
use std::{fs, io};

use tempfile::NamedTempFile;

const PREFIX: &str = ".bodyc-";
const SUFFIX: &str = ".tmp";
const RANDOM_LENGTH: usize = 6;

/// Windows may refuse to replace a file while a game, an editor or a virus scanner has it open, which is usually briefly.
const RENAME_PATIENCE: Duration = Duration::from_secs(2);
const RENAME_PAUSE: Duration = Duration::from_millis(3);
/// Windows' `ERROR_ACCESS_DENIED` and `ERROR_SHARING_VIOLATION`.
const IN_USE_CODES: [i32; 2] = [5, 32];

/// A file that is removed if it is dropped before it is renamed.
pub struct Temporary(NamedTempFile);

impl Temporary {
    /// Creates one in the folder of `path`, and that folder too if it is missing.
    pub fn beside(path: &Path) -> io::Result<Temporary> {
        let folder = folder_of(path);
        fs::create_dir_all(folder)?;
        remove_abandoned_once(folder);
        let create = |path: &Path| {
            let file = fs::OpenOptions::new().write(true).create_new(true).open(path)?;
            // On a drive with no locks, nothing is ever taken to be abandoned.
            let _ = file.lock();
            // Another process may have removed the file before it was locked. This error asks for a new name.
            if path.exists() { Ok(file) } else { Err(io::ErrorKind::AlreadyExists.into()) }
        };
        let mut names = tempfile::Builder::new();
        names.prefix(PREFIX).rand_bytes(RANDOM_LENGTH).suffix(SUFFIX).make_in(folder, create).map(Temporary)
    }

    pub fn file(&self) -> &fs::File {
        self.0.as_file()
    }

    pub fn rename_to(mut self, path: &Path) -> io::Result<()> {
        // On Windows an exclusive lock stops readers, and a game may read the file as soon as it has its name.
        if cfg!(windows) {
            let _ = self.file().unlock().and_then(|()| self.file().lock_shared());
        }
        rename_when_free(self.0.path(), path)?;
        self.0.disable_cleanup(true);
        let _ = self.file().unlock();
        // Renaming changed the folder's time. If a depfile lists the folder, Make must not find the file older.
        let _ = fs::metadata(folder_of(path))
            .and_then(|folder| date_no_earlier_than(self.file(), folder.modified()?));
        Ok(())
    }
}

/// On Windows, `fs::rename` replaces a file that a game has open, and `tempfile`'s `persist` does not.
fn rename_when_free(from: &Path, to: &Path) -> io::Result<()> {
    let is_in_use = |error: &io::Error| error.raw_os_error().is_some_and(|code| IN_USE_CODES.contains(&code));
    let start = Instant::now();
    loop {
        match fs::rename(from, to) {
            Err(error) if cfg!(windows) && is_in_use(&error) => {
                if start.elapsed() > RENAME_PATIENCE {
                    return Err(io::Error::new(
                        error.kind(),
                        format!("{error}; another program may have it open"),
                    ));
                }
                std::thread::sleep(RENAME_PAUSE);
            }
            result => return result,
        }
    }
}

/// The date only moves forward, because some file systems, such as exFAT, never advance a folder's.
fn date_no_earlier_than(file: &fs::File, time: SystemTime) -> io::Result<()> {
    if file.metadata()?.modified()? < time { file.set_modified(time) } else { Ok(()) }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A process lists each folder only once, since it may write thousands of files there.
fn remove_abandoned_once(folder: &Path) {
    static CLEANED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    let mut cleaned = CLEANED.lock().unwrap_or_else(PoisonError::into_inner);
    if !cleaned.insert(folder.to_owned()) {
        return;
    }
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let random = name.to_str().and_then(|name| name.strip_prefix(PREFIX)?.strip_suffix(SUFFIX));
        if random.is_some_and(|random| random.len() == RANDOM_LENGTH)
            && entry.file_type().is_ok_and(|file_type| file_type.is_file())
            && let Ok(file) = fs::File::open(entry.path())
            && file.try_lock().is_ok()
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_written_file_takes_a_later_date_from_its_folder_and_never_an_earlier_one() {
        let file = tempfile::tempfile().unwrap();
        let day = |number: u64| SystemTime::UNIX_EPOCH + Duration::from_secs(86_400 * number);
        file.set_modified(day(10_000)).unwrap();
        for (of_folder, wanted) in [(9_000, 10_000), (11_000, 11_000)] {
            date_no_earlier_than(&file, day(of_folder)).unwrap();
            assert_eq!(file.metadata().unwrap().modified().unwrap(), day(wanted));
        }
    }
}
