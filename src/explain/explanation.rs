//! One final value and its reasons, and how they are printed.

use std::fmt;

use crate::diagnostic::plain_text;
use crate::language::name;

/// One final value.
#[derive(Debug)]
pub struct Explanation {
    /// The value's path as a type file would write it, such as `shape.height`.
    pub path: String,
    pub value: String,
    /// The reasons, in the order in which they apply.
    pub reasons: Vec<Reason>,
}

impl Explanation {
    /// Whether it is worked out from a model or from other values, and is not a fixed default or a number as written.
    pub fn is_derived(&self) -> bool {
        self.reasons_in_effect().next().is_some_and(|first| first.origin == Origin::Derived)
    }

    /// The reasons that still affect the final value.
    pub fn reasons_in_effect(&self) -> impl Iterator<Item = &Reason> {
        self.reasons.iter().filter(|reason| reason.is_in_effect)
    }

    /// Whether it is the value at `path`, or one in the table there. Everything is under the empty path.
    pub fn is_at_or_under(&self, path: &str) -> bool {
        let (own, path) = (name::folded(&self.path), name::folded(path));
        path.is_empty()
            || own.strip_prefix(&path).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    }
}

/// One line, default or scale that contributed to a value.
#[derive(Clone, Debug)]
pub struct Reason {
    /// What it did, such as "= 1.8" or "× 1.2".
    pub change: String,
    /// Where it is written, such as "types/humans.toml:3". This is empty for a default.
    pub place: String,
    pub why: String,
    pub origin: Origin,
    /// Whether it still affects the final value.
    pub(super) is_in_effect: bool,
}

/// The kind of thing that a [`Reason`] names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// A line that names the value itself.
    Written,
    /// A line that names another key, whose value this one takes. A stance takes its sizes from `shape`, for example.
    OtherKey,
    /// A built-in field's constant default.
    FixedDefault,
    /// A default that comes from a declaration or a rule, such as an own field's, or a part's `stops`.
    Default,
    /// A value that is worked out from a model or from other values, such as the default `step_height`.
    Derived,
    /// The type's `scale`.
    Scale,
    /// The `scale` of one of the body's statuses.
    StatusScale,
}

impl Reason {
    pub(super) fn new(origin: Origin, change: String, place: String, why: String) -> Reason {
        Reason { change, place, why, origin, is_in_effect: true }
    }

    /// The same reason, marked as having no effect on the final value.
    pub(super) fn without_effect(self) -> Reason {
        Reason { is_in_effect: false, ..self }
    }

    pub(super) fn mark_overridden(&mut self) {
        self.why += " (overridden)";
        self.is_in_effect = false;
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let head = plain_text(&format!("{} = {}", self.path, self.value));
        if let [Reason { place, why, .. }] = &self.reasons[..] {
            return writeln!(f, "{head}  # {}", plain_text(&[place.as_str(), why].join(" ")).trim());
        }
        writeln!(f, "{head}")?;
        let width = |column: fn(&Reason) -> &String| {
            self.reasons.iter().map(|reason| column(reason).chars().count()).max().unwrap_or(0).min(60)
        };
        let (changes, places) = (width(|reason| &reason.change), width(|reason| &reason.place));
        for Reason { change, place, why, .. } in &self.reasons {
            writeln!(f, "{}", plain_text(&format!("    {change:changes$}  {place:places$}  {why}")))?;
        }
        Ok(())
    }
}
