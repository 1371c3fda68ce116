//! Why a call failed.

use bodyc_runtime::{LookupError, LookupFault, OpenError, ReloadError};
use bodyc_sim::Error;

/// How a call ended. After any code but the first, `bodyc_last_error` says more.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Code {
    /// It worked.
    Ok = 0,
    /// A pointer that is needed is null, or an array is not aligned.
    BadPointer = 1,
    /// The handle has been freed, is of another kind, or never was one.
    StaleHandle = 2,
    /// A struct's `size` is not set, or it uses a field that this library is too old to know.
    BadSize = 3,
    /// An argument is out of range or not finite.
    BadValue = 4,
    /// The list has more items than fit. Those that fit were written, and so was the count.
    TooSmall = 5,
    /// Another call is using the handle: on another thread, or the one that is running this callback.
    Busy = 6,
    /// A host's callback failed or gave an impossible answer. The call went on without that answer.
    BadAnswer = 7,
    /// The pack has no such type, status or field, or the type is abstract.
    NotFound = 8,
    /// The type, field or thing is not of a kind that the call applies to.
    WrongKind = 9,
    /// The thing has been removed, or never was.
    Gone = 10,
    /// The call needs a living body.
    Dead = 11,
    /// A cap has been reached.
    Full = 12,
    /// The world cannot hold the solid.
    Unsupported = 13,
    /// The file cannot be read.
    Unreadable = 14,
    /// The bytes are not a whole pack, snapshot or replay.
    Damaged = 15,
    /// The bytes need a later version of this library.
    TooNew = 16,
    /// The snapshot or replay was made with another pack.
    OtherPack = 17,
    /// The snapshot or replay was made by a version that moves things differently.
    OtherRevision = 18,
    /// The replay no longer matches its recording.
    Diverged = 19,
    /// The library has a bug. A handle that the call was changing can now only be freed.
    Internal = 20,
    /// The snapshot, replay or body state was made at another tick rate than the simulation's.
    OtherTickRate = 21,
}

#[derive(Debug, PartialEq)]
pub struct Fault {
    pub code: Code,
    pub message: String,
}

pub type Result<T = ()> = std::result::Result<T, Fault>;

impl Fault {
    #[cold]
    pub fn new(code: Code, message: impl ToString) -> Fault {
        Fault { code, message: message.to_string() }
    }
}

/// Refuses a value that breaks `rule`.
pub fn ensure(is_fine: bool, rule: &str) -> Result {
    if is_fine { Ok(()) } else { Err(Fault::new(Code::BadValue, rule)) }
}

impl From<LookupError> for Fault {
    fn from(error: LookupError) -> Fault {
        let code = match error.fault() {
            LookupFault::NotABody | LookupFault::Derived | LookupFault::WrongKind => Code::WrongKind,
            LookupFault::UnknownType
            | LookupFault::UnknownStatus
            | LookupFault::UnknownRecord
            | LookupFault::UnknownLevel
            | LookupFault::NotInLevel
            | LookupFault::UnknownField
            | LookupFault::Abstract
            | LookupFault::StaleHandle => Code::NotFound,
            _ => Code::Internal,
        };
        Fault::new(code, error)
    }
}

impl From<OpenError> for Fault {
    fn from(error: OpenError) -> Fault {
        let code = match error {
            OpenError::TooNew { .. } => Code::TooNew,
            OpenError::Foreign
            | OpenError::Truncated { .. }
            | OpenError::Corrupt
            | OpenError::Malformed { .. }
            | OpenError::Shapeless { .. } => Code::Damaged,
            _ => Code::Internal,
        };
        Fault::new(code, error)
    }
}

impl From<ReloadError> for Fault {
    fn from(error: ReloadError) -> Fault {
        match error {
            ReloadError::Open(error) => error.into(),
            ReloadError::Read(_) => Fault::new(Code::Unreadable, error),
            _ => Fault::new(Code::Internal, error),
        }
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Fault {
        let code = match error {
            Error::Lookup(error) => return error.into(),
            Error::NotAModel(_) | Error::WrongKind(_) => Code::WrongKind,
            Error::Gone(_) => Code::Gone,
            Error::Dead(_) => Code::Dead,
            Error::Full => Code::Full,
            Error::Unsupported(_) => Code::Unsupported,
            Error::Damaged => Code::Damaged,
            Error::NewerFormat(_) => Code::TooNew,
            Error::OtherPack => Code::OtherPack,
            Error::OtherRevision(_) => Code::OtherRevision,
            Error::OtherTickRate(_) => Code::OtherTickRate,
            Error::Diverged(_) => Code::Diverged,
            Error::BadValue { .. } => Code::BadValue,
            _ => Code::Internal,
        };
        Fault::new(code, error)
    }
}
