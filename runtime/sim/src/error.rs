//! The errors that the simulation's calls return.

use std::fmt;

use bodyc_runtime::{Id, LookupError};

use crate::thing::Thing;

/// Why a call was refused. A refused call changes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// A type or status is unknown, abstract or of the wrong tier.
    Lookup(LookupError),
    /// A body type was given where a model is needed.
    NotAModel(Id),
    /// The thing has been removed, or never existed.
    Gone(Thing),
    /// The call does not apply to this kind of thing.
    WrongKind(Thing),
    /// The call needs a living body, and this is a corpse.
    Dead(Thing),
    /// An argument is out of range or not finite. The text says what it must be.
    BadValue(&'static str),
    /// [`Settings::max_bodies`](crate::Settings::max_bodies) has been reached.
    Full,
    /// The [`World`](crate::World) cannot hold this solid. The text says what it can hold.
    Unsupported(&'static str),
    /// The bytes are not a whole snapshot, replay or body state.
    Damaged,
    /// The snapshot or replay is in this format, which only a later version can read.
    NewerFormat(u32),
    /// The snapshot, replay or body state was made with another pack.
    OtherPack,
    /// The snapshot or replay was made by this revision of the simulation, which moves things differently.
    OtherRevision(u32),
    /// By this tick a replay no longer matched its recording.
    Diverged(u64),
    /// The snapshot, replay or body state was made at this tick rate, which is not the simulation's.
    OtherTickRate(u32),
}

impl Error {
    /// Fails with [`Error::BadValue`] and the text `rule`, unless `is_fine`.
    pub(crate) fn unless(is_fine: bool, rule: &'static str) -> Result<(), Error> {
        if is_fine { Ok(()) } else { Err(Error::BadValue(rule)) }
    }
}

impl From<LookupError> for Error {
    fn from(error: LookupError) -> Error {
        Error::Lookup(error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Error::Lookup(error) => error.fmt(f),
            Error::NotAModel(id) => {
                write!(f, "the type with id {id} is a body, so it is spawned and not placed")
            }
            Error::Gone(thing) => write!(f, "{thing} does not exist, or has been removed"),
            Error::WrongKind(thing) => {
                write!(f, "that cannot be done to {thing}: it is the wrong kind of thing")
            }
            Error::Dead(thing) => write!(f, "{thing} is dead"),
            Error::BadValue(rule) | Error::Unsupported(rule) => f.write_str(rule),
            Error::Full => f.write_str("the simulation is full: raise `max_bodies`, or remove something"),
            Error::Damaged => {
                f.write_str("this is not a whole snapshot or replay: it is damaged, or something else")
            }
            Error::NewerFormat(version) => {
                write!(f, "this is in format {version}, which needs a later bodyc-sim")
            }
            Error::OtherPack => f.write_str("this was recorded with another pack"),
            Error::OtherRevision(revision) => {
                write!(
                    f,
                    "this was recorded by revision {revision} of the simulation, which moves things differently"
                )
            }
            Error::Diverged(tick) => write!(f, "by tick {tick} the replay no longer matched its recording"),
            Error::OtherTickRate(rate) => {
                write!(f, "this was recorded at {rate} ticks a second, so it needs that `tick_rate`")
            }
        }
    }
}

impl std::error::Error for Error {}
