//! Following a pack file while the game runs.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::vec::Vec;
use std::{error, fmt};

use crate::changes::Changes;
use crate::error::OpenError;
use crate::generation::Generation;
use crate::layout::Header;

/// The coarsest clock of a common file system. A file younger than this may change and look the same.
const CLOCK_TICK: Duration = Duration::from_secs(2);

/// Holds the newest good pack at a path. Needs the `reload` feature.
///
/// It starts no thread: the pack changes only inside [`Reloader::poll`].
///
/// ```no_run
/// let mut content = bodyc_runtime::Reloader::open("game.bodypack")?;
/// loop {
///     match content.poll() {
///         Ok(Some(changes)) => println!("{} types changed", changes.types.changed.len()),
///         Ok(None) => {}
///         Err(error) => eprintln!("keeping the old pack: {error}"),
///     }
///     let pack = content.current().pack();
///     // One frame of the game.
/// }
/// # Ok::<(), bodyc_runtime::ReloadError>(())
/// ```
#[derive(Debug)]
pub struct Reloader {
    path: PathBuf,
    current: Generation,
    last_look: Look,
    /// Whether the file was refused while so young that it may still be being written.
    is_unsettled: bool,
}

/// Why a pack file was not taken.
#[derive(Debug)]
#[non_exhaustive]
pub enum ReloadError {
    /// It could not be read.
    Read(io::Error),
    /// It is not a sound pack.
    Open(OpenError),
}

/// What one small read tells of the file. The header holds the checksum, so no clock has to be trusted.
#[derive(Debug, PartialEq)]
enum Look {
    File { header: Vec<u8>, length: u64, modified: Option<SystemTime> },
    Failed(io::ErrorKind),
}

impl Reloader {
    /// Loads the pack at `path`.
    ///
    /// # Errors
    ///
    /// When it cannot be read or is not a sound pack.
    pub fn open(path: impl Into<PathBuf>) -> Result<Reloader, ReloadError> {
        let path = path.into();
        let (file, last_look) = look(&path).map_err(ReloadError::Read)?;
        Ok(Reloader { current: load(file, &last_look)?, path, last_look, is_unsettled: false })
    }

    /// The pack in use. Clone it to keep it past the next reload.
    pub fn current(&self) -> &Generation {
        &self.current
    }

    /// Takes up the file if it holds a new pack, and says what changed. While it does not, this costs one
    /// small read, so it can be called every frame.
    ///
    /// # Errors
    ///
    /// When the file is missing, half-written or otherwise bad. The old pack stays in use, and the error
    /// is given once, not on every call.
    pub fn poll(&mut self) -> Result<Option<Changes>, ReloadError> {
        let (file, now) = match look(&self.path) {
            Ok((file, now)) => (Ok(file), now),
            Err(error) => {
                let now = Look::Failed(error.kind());
                (Err(ReloadError::Read(error)), now)
            }
        };
        let is_news = now != self.last_look;
        if !is_news && !self.is_unsettled {
            return Ok(None);
        }
        let is_young = matches!(now, Look::File { modified: Some(time), .. } if time.elapsed().is_ok_and(|age| age < CLOCK_TICK));
        let loaded = file.and_then(|file| load(file, &now));
        self.is_unsettled = is_young && loaded.is_err();
        self.last_look = now;
        match loaded {
            Ok(new) if new.pack().as_bytes() == self.current.pack().as_bytes() => Ok(None),
            Ok(new) => {
                let old = std::mem::replace(&mut self.current, new);
                Ok(Some(Changes::between(&old.pack(), &self.current.pack())))
            }
            Err(error) if is_news => Err(error),
            Err(_) => Ok(None),
        }
    }
}

/// The file is left just after its header.
fn look(path: &Path) -> io::Result<(File, Look)> {
    let (file, mut header) = (File::open(path)?, Vec::with_capacity(size_of::<Header>()));
    let metadata = file.metadata()?;
    (&file).take(size_of::<Header>() as u64).read_to_end(&mut header)?;
    Ok((file, Look::File { header, length: metadata.len(), modified: metadata.modified().ok() }))
}

fn load(file: File, look: &Look) -> Result<Generation, ReloadError> {
    let mut bytes = Vec::new();
    if let Look::File { header, length, .. } = look {
        // Only what the header claims is read, and one byte more to notice anything after it.
        let claimed = match crate::Pack::open(header) {
            Err(OpenError::Truncated { expected, .. }) => expected as u64,
            _ => 0,
        };
        bytes
            .try_reserve_exact(claimed.min(*length) as usize)
            .map_err(|error| ReloadError::Read(error.into()))?;
        bytes.extend_from_slice(header);
        file.take((claimed + 1).saturating_sub(header.len() as u64))
            .read_to_end(&mut bytes)
            .map_err(ReloadError::Read)?;
    }
    Generation::new(bytes).map_err(ReloadError::Open)
}

impl fmt::Display for ReloadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            ReloadError::Read(error) => write!(f, "the pack cannot be read: {error}"),
            ReloadError::Open(error) => error.fmt(f),
        }
    }
}

impl error::Error for ReloadError {}
