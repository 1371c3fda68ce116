//! The ways in which a command can fail, and the exit code of each.

use std::fmt::{self, Display};
use std::io;
use std::path::Path;

use crate::diagnostic::words;
use crate::source::RewriteError;

pub type CommandResult = Result<(), Failure>;

pub enum Failure {
    /// The content or the pack is wrong, and the reason has already been printed. Exit code 1.
    Reported,
    /// The content or the pack is wrong, and this message has yet to be printed. Exit code 1.
    Invalid(String),
    /// Wrong usage, or a file named on the command line cannot be read or written. Exit code 2.
    Usage(String),
}

impl Failure {
    pub fn file(verb: &str, path: &Path, error: &io::Error) -> Failure {
        Failure::Usage(format!("cannot {verb} `{}`: {}", path.display(), words::reason(error)))
    }

    /// The failure for a name that is not among `known`. `subject` opens the message: "there is no level".
    pub fn unknown<'a>(subject: &str, name: &str, known: impl Iterator<Item = &'a str>) -> Failure {
        let mut known = Vec::from_iter(known);
        known.sort_unstable();
        let help = match words::nearest(name, known.iter().copied()) {
            Some(near) => format!("did you mean `{near}`?"),
            None if known.is_empty() => "there are none at all".to_owned(),
            None => format!("try one of {}", words::abbreviated_list(known)),
        };
        Failure::Usage(format!("{subject} `{}`: {help}", words::clipped(name)))
    }

    pub fn standard_output(error: &io::Error) -> Failure {
        Failure::Usage(format!("cannot write to standard output: {}", words::reason(error)))
    }
}

impl From<RewriteError> for Failure {
    fn from(RewriteError { path, error, not_restored }: RewriteError) -> Failure {
        let failure = Failure::file("write", &path, &error);
        if not_restored.is_empty() {
            return failure;
        }
        let paths = words::listed(not_restored.iter().map(|path| path.display()), "and");
        Failure::Usage(format!("{failure}; {paths} could not be put back as before"))
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Failure::Reported => Ok(()),
            Failure::Invalid(message) | Failure::Usage(message) => f.write_str(message),
        }
    }
}
