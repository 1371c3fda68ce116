//! How a command ends.

use std::fmt::{self, Display};
use std::io;
use std::path::Path;

use crate::diagnostic::words;

pub type Outcome = Result<(), Failure>;

pub enum Failure {
    /// The content or the pack is wrong, and that has been said. Exit code 1.
    Refused,
    /// The same, but it has yet to be said.
    Wrong(String),
    /// Wrong usage, or a file named on the command line cannot be read or written. Exit code 2.
    Usage(String),
}

impl Failure {
    pub fn file(verb: &str, path: &Path, error: &io::Error) -> Failure {
        Failure::Usage(format!("cannot {verb} `{}`: {}", path.display(), words::reason(error)))
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Failure::Refused => Ok(()),
            Failure::Wrong(message) | Failure::Usage(message) => f.write_str(message),
        }
    }
}
