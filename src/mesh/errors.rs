//! Constructors for the errors that stop a model file from being read.

use std::fmt::Display;
use std::io;

use super::model::Finding;
use crate::diagnostic::Code;

pub(super) type Result<T> = std::result::Result<T, Finding>;

pub(super) fn error(code: Code, message: impl Into<String>, help: impl Into<String>) -> Finding {
    Finding {
        code,
        node: None,
        copies: Vec::new(),
        message: message.into(),
        help: help.into(),
        read_by: None,
    }
}

pub(super) fn bad_model(message: impl Into<String>, help: impl Into<String>) -> Finding {
    error(Code::BadModel, message, help)
}

/// An error in the file's data, which an artist cannot have caused and can fix only by exporting again.
pub(super) fn damaged(message: impl Into<String>) -> Finding {
    bad_model(message, "the file is damaged or its exporter has a bug; export the model again")
}

pub(super) fn unreadable(cause: io::Error) -> Finding {
    bad_model(format!("the model could not be read to its end: {cause}"), "finish saving it, and try again")
}

impl Finding {
    /// Adds the name of the animation clip that was being read.
    pub(super) fn in_clip(self, name: &str) -> Self {
        if self.code == Code::MissingFile {
            return self;
        }
        Self { message: format!("the clip {} cannot be used: {}", quoted(name), self.message), ..self }
    }

    /// Adds the name of the collision node that was being read. A missing file is not attributed to any one node.
    pub(super) fn in_node(self, name: &str) -> Self {
        if self.code == Code::MissingFile {
            return self;
        }
        let message = format!("{} cannot be used: {}", quoted(name), self.message);
        Self { node: Some(name.to_owned()), message, ..self }
    }
}

/// Puts text from the file in backticks, escaped and shortened to fit on one line.
pub(super) fn quoted(text: impl Display) -> String {
    format!("`{}`", one_line(text))
}

pub(super) fn one_line(text: impl Display) -> String {
    const LONGEST: usize = 300;
    let mut line = String::new();
    for (count, letter) in text.to_string().chars().enumerate() {
        match letter {
            _ if count == LONGEST => return line + "…",
            _ if letter.is_control() => line.extend(letter.escape_default()),
            _ => line.push(letter),
        }
    }
    line
}
