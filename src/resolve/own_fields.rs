//! Works out the final values of a game's own fields, which a type writes under `data` and a record in its own table.

use super::merged_tree::MergedEntry;
use super::namespace::{Namespace, Node};
use crate::diagnostic::{Code, Diagnostic, words};
use crate::language::settings::OwnTier;
use crate::language::{Class, Declarations, OwnField, Value};
use crate::source::Span;

/// How one owner differs from a field's default. Fields that it leaves at their defaults have none of these.
#[derive(Clone, Debug, PartialEq)]
pub struct OwnFieldValue {
    /// The field's position in its [`OwnTable`](crate::language::OwnTable).
    pub field: usize,
    /// This is `None` if the field's `applies_to` leaves the owner out. A struct holds only the members that were written.
    pub value: Option<Value>,
}

impl OwnFieldValue {
    pub fn differs_only_in_numbers(&self, other: &OwnFieldValue) -> bool {
        self.field == other.field
            && match (&self.value, &other.value) {
                (Some(one), Some(other)) => one.differs_only_in_numbers(other),
                (one, other) => one == other,
            }
    }
}

/// Something that can have own fields: a type, a status, a record, or one part of a type.
pub struct FieldOwner<'a> {
    pub class: Class,
    pub name: &'a str,
    pub span: Span,
    pub part: Option<&'a str>,
    /// The type's inheritance order. It is empty for a status or a record.
    pub order: &'a [u32],
}

impl FieldOwner<'_> {
    /// A status or a record.
    pub fn of(node: &Node) -> FieldOwner<'_> {
        FieldOwner {
            class: node.definition.class,
            name: node.name(),
            span: node.definition.span,
            part: None,
            order: &[],
        }
    }

    pub(super) fn is_in_tier(&self, tier: OwnTier) -> bool {
        match tier {
            _ if self.class.is_record() => true,
            OwnTier::Part => self.part.is_some(),
            _ if self.part.is_some() => false,
            OwnTier::Model => self.class != Class::Status,
            OwnTier::Body => self.class == Class::Body,
            OwnTier::Status => self.class == Class::Status,
        }
    }

    /// Whether the field `own` applies to it.
    pub fn carries(&self, own: &OwnField, types: &Namespace) -> bool {
        let is_ancestor = |(family, _)| types.index_of(family).is_some_and(|node| self.order.contains(&node));
        self.is_in_tier(own.tier)
            && own.applies_to.as_ref().is_none_or(|families| families.texts().any(is_ancestor))
    }
}

/// Returns the values in order of name, and reports the missing ones. `written` is the merged `data` table, or
/// the merged record.
pub fn values(
    written: Option<&MergedEntry<'_>>,
    is_doubtful: bool,
    owner: &FieldOwner<'_>,
    declared: &Declarations,
    types: &Namespace,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<OwnFieldValue> {
    let mut data = Vec::new();
    let mut missing = Vec::new();
    let (table, in_data) = match owner.class {
        Class::Record(kind) => (declared.record_kind(kind), ""),
        _ => (&declared.fields, "data."),
    };
    for (field, own) in table.fields.iter().enumerate().filter(|(_, own)| owner.is_in_tier(own.tier)) {
        let merged = written.and_then(|table| table.child(own.field.id));
        let families = own.applies_to.as_ref();
        if !owner.carries(own, types) {
            if let (Some(merged), Some(families)) =
                (merged, families.filter(|families| !families.value.is_poisoned()))
            {
                let message = format!("`data.{}` does not apply to `{}`", own.field.name, owner.name);
                let error = Diagnostic::new(Code::WrongTier, message)
                    .label(merged.entry.whole(), "")
                    .label(families.whole(), "it applies to these and their descendants")
                    .help("remove the value, or widen `applies_to`");
                diagnostics.push(error);
            }
            data.extend(own.field.default.as_ref().map(|_| OwnFieldValue { field, value: None }));
        } else if let Some(merged) = merged {
            let mut value = merged.to_value();
            let mut incomplete = Vec::new();
            declared.complete(own, &mut value, merged.entry.key_span, &mut incomplete);
            diagnostics.extend(
                incomplete.into_iter().map(|error| error.label(owner.span, format!("in `{}`", owner.name))),
            );
            data.push(OwnFieldValue { field, value: Some(value) });
        } else if own.is_required() && !is_doubtful && !written.is_some_and(MergedEntry::is_doubtful) {
            missing.push(own);
        }
    }
    if let [first, ..] = missing[..] {
        let fields =
            words::abbreviated_list(missing.iter().map(|own| format!("{in_data}{}", own.field.name)));
        let (subject, prefix) = match owner.part {
            Some(part) => {
                (format!("the part `{part}` of `{}`", owner.name), format!("part.{}.", words::key(part)))
            }
            None => (format!("`{}`", owner.name), String::new()),
        };
        let error = Diagnostic::new(Code::MissingField, format!("{subject} has no {fields}"))
            .aspect(fields)
            .label(owner.span, "");
        let error = missing
            .iter()
            .take(3)
            .fold(error, |error, own| error.label(own.span, "declared with no default"));
        let line = format!("{prefix}{in_data}{} = …", words::key(&first.field.name));
        diagnostics
            .push(error.help(format!("write `{line}`, or give the field a `default` or `optional = true`")));
    }
    data
}
