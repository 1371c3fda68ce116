//! The file format that snapshots, replays and body states share: a header, a body of MessagePack, and a hash of both.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::REVISION;
use crate::error::Error;
use crate::serialization::{digest_of_bytes, write};

pub(crate) const SNAPSHOT: &[u8; 8] = b"BODYSNAP";
pub(crate) const REPLAY: &[u8; 8] = b"BODYPLAY";
pub(crate) const BODY: &[u8; 8] = b"BODYSTAT";
const FORMAT_VERSION: u32 = 2;

/// The header of a snapshot or replay, which says how it was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(alias = "Header")]
pub struct Stamp {
    /// The version of the file's layout.
    pub format_version: u32,
    /// The [`REVISION`] of the simulation.
    pub revision: u32,
    /// The [hash](crate::Simulation::pack_hash) of the pack that the file starts with.
    pub pack_hash: u64,
}

impl Stamp {
    /// Reads the header of a snapshot or replay of any version.
    ///
    /// # Errors
    ///
    /// [`Error::Damaged`] if the bytes are not a whole snapshot or replay.
    pub fn of(bytes: &[u8]) -> Result<Stamp, Error> {
        split(bytes, SNAPSHOT).or_else(|| split(bytes, REPLAY)).map(|parts| parts.0).ok_or(Error::Damaged)
    }

    /// Fails unless this revision and this pack would continue the run exactly as the original ones did.
    pub(crate) fn check(&self, pack_hash: u64) -> Result<(), Error> {
        if self.revision != REVISION {
            Err(Error::OtherRevision(self.revision))
        } else if self.pack_hash != pack_hash {
            Err(Error::OtherPack)
        } else {
            Ok(())
        }
    }
}

/// Checks the magic and the hash, and returns the header and the body.
fn split<'a>(bytes: &'a [u8], magic: &[u8; 8]) -> Option<(Stamp, &'a [u8])> {
    let (whole, hash) = bytes.split_last_chunk()?;
    let (version, rest) = whole.strip_prefix(magic)?.split_first_chunk()?;
    let (revision, rest) = rest.split_first_chunk()?;
    let (pack_hash, body) = rest.split_first_chunk()?;
    let stamp = Stamp {
        format_version: u32::from_le_bytes(*version),
        revision: u32::from_le_bytes(*revision),
        pack_hash: u64::from_le_bytes(*pack_hash),
    };
    (digest_of_bytes(whole) == u64::from_le_bytes(*hash)).then_some((stamp, body))
}

/// Encodes `body`, with the header before it and the hash after it.
pub(crate) fn seal(magic: &[u8; 8], pack_hash: u64, body: &impl Serialize) -> Vec<u8> {
    let mut bytes =
        [&magic[..], &FORMAT_VERSION.to_le_bytes(), &REVISION.to_le_bytes(), &pack_hash.to_le_bytes()]
            .concat();
    write(&mut bytes, body);
    bytes.extend(digest_of_bytes(&bytes).to_le_bytes());
    bytes
}

pub(crate) fn open<T: DeserializeOwned>(bytes: &[u8], magic: &[u8; 8]) -> Result<(Stamp, T), Error> {
    let (stamp, body) = split(bytes, magic).ok_or(Error::Damaged)?;
    if stamp.format_version > FORMAT_VERSION {
        return Err(Error::NewerFormat(stamp.format_version));
    }
    let mut reader = rmp_serde::Deserializer::from_read_ref(body);
    // No valid body nests deeper than this, and skipping a very deep value would overflow the stack.
    reader.set_max_depth(32);
    Ok((stamp, T::deserialize(&mut reader).map_err(|_| Error::Damaged)?))
}
