//! Diagnostics: the errors and warnings that the compiler reports about content, and their output formats.

mod code;
mod fix;
mod format;
pub mod words;

pub use code::{Code, CodeSet};
pub use fix::{Edit, Fix, apply_edits, apply_safe_fixes};
pub use format::{Format, Renderer, plain_text, whole_message};

use crate::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Error,
    Warning,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Severity::Error => "error",
            Severity::Warning => "warning",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub code: Code,
    pub message: String,
    /// The first label is the primary one, and marks where the cause was written.
    pub labels: Vec<Label>,
    pub notes: Vec<String>,
    /// Lines after the first are text to paste.
    pub help: Option<String>,
    pub fixes: Vec<Fix>,
    /// The span of the name of the definition whose text holds the fault. That definition's `allow` applies to
    /// the diagnostic, and the types that inherit the fault from it are counted in a note.
    pub within: Option<Span>,
    /// Distinguishes diagnostics that have the same code and place, so that they are not merged as duplicates.
    /// For example, it says which size is missing.
    pub aspect: String,
    pub culprit: Option<Box<Culprit>>,
}

/// The geometry at fault, which the preview highlights, or the value that made a scene fail.
#[derive(Clone, Debug, PartialEq)]
pub enum Culprit {
    /// A node of the model at this path in the project.
    Node {
        model: String,
        node: String,
        /// The names of its `.001` copies that have the same fault.
        copies: Vec<String>,
    },
    Part {
        owner: String,
        part: String,
    },
    Value(TypeValue),
}

/// One value of the type that a body in a scene wears.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TypeValue {
    /// The body's name in the scene or its level. It is empty if the body has none.
    pub body: String,
    pub own_type: bodyc_runtime::Id,
    pub statuses: Vec<bodyc_runtime::Id>,
    /// The value's path as a type file writes it, such as `shape.radius`.
    pub path: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    pub span: Span,
    pub message: String,
}

impl Diagnostic {
    pub fn new(code: Code, message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            severity: code.severity(),
            code,
            message: message.into(),
            labels: Vec::new(),
            notes: Vec::new(),
            help: None,
            fixes: Vec::new(),
            within: None,
            aspect: String::new(),
            culprit: None,
        }
    }

    /// The warning for text that was understood, but should be written as `right`.
    pub fn respelling(span: Span, message: impl Into<String>, right: impl Into<String>) -> Diagnostic {
        let right = right.into();
        Diagnostic::new(Code::Spelling, message)
            .label(span, format!("read as `{right}`"))
            .help(format!("write `{right}`"))
            .fix(Fix::safe(span, right))
    }

    /// Adds a label, unless that place has one already.
    pub fn label(mut self, span: Span, message: impl Into<String>) -> Diagnostic {
        if self.labels.iter().all(|label| label.span != span) {
            self.labels.push(Label { span, message: message.into() });
        }
        self
    }

    pub fn note(mut self, note: impl Into<String>) -> Diagnostic {
        self.notes.push(note.into());
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Diagnostic {
        self.help = Some(help.into());
        self
    }

    pub fn fix(mut self, fix: Fix) -> Diagnostic {
        self.fixes.push(fix);
        self
    }

    /// Offers `right` in place of what is at `span`, where it is written as `replacement`.
    pub fn did_you_mean(self, right: &str, span: Span, replacement: impl Into<String>) -> Diagnostic {
        self.help(format!("did you mean `{right}`?")).fix(Fix::guess(span, replacement))
    }

    pub fn aspect(self, aspect: String) -> Diagnostic {
        Diagnostic { aspect, ..self }
    }

    pub fn culprit(self, culprit: impl Into<Option<Culprit>>) -> Diagnostic {
        Diagnostic { culprit: culprit.into().map(Box::new), ..self }
    }

    pub fn within(mut self, name: Span) -> Diagnostic {
        self.within = Some(name);
        self
    }

    pub fn span(&self) -> Option<Span> {
        self.labels.first().map(|label| label.span)
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}
