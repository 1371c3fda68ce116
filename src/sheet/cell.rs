//! The text of a cell. Each value has exactly one, so two values are equal when their texts are.

use crate::describe::{guarded_text, needs_guard};
use crate::diagnostic::words;
use crate::language::{Kind, Role, Value};

/// A spreadsheet saves a number as it shows it, and by default shows no more characters than this.
const MAX_NUMBER_LENGTH: usize = 11;

/// A number as the pack holds it.
pub fn number_text(number: f64, is_whole: bool) -> String {
    let rounded = number as f32 + 0.0;
    match () {
        () if is_whole => (number + 0.0).to_string(),
        () if rounded == 0.0 || (1e-6..1e11).contains(&rounded.abs()) => rounded.to_string(),
        () => format!("{rounded:e}"),
    }
}

/// The text for a value of this kind, before any [`guarded`] mark. A value that had an error has an empty one.
pub fn text_of(value: &Value, kind: &Kind) -> String {
    match (value, kind) {
        (Value::Number(number), _) => {
            number_text(*number, matches!(kind, Kind::Number(bounds) if bounds.is_whole))
        }
        (Value::Bool(switch), _) => switch.to_string(),
        (Value::Text(text), _) => text.replace("\r\n", "\n"),
        (Value::List(items), _) => list_text(items.iter().map(|item| &item.value).collect(), kind),
        (Value::Table(_) | Value::Poison, _) => String::new(),
    }
}

/// Joins the items with `; `. A list that would not read back from that form is written as a TOML array.
fn list_text(mut items: Vec<&Value>, kind: &Kind) -> String {
    if matches!(kind, Kind::List { is_set: true, .. }) {
        items.sort_by_key(|item| item.text());
        items.dedup();
    }
    let item_kind = kind.single();
    let texts = Vec::from_iter(items.iter().map(|item| text_of(item, item_kind)));
    let is_plain = |text: &String| {
        !text.is_empty() && text.trim() == text && !text.starts_with('[') && !text.contains(';')
    };
    if !texts.is_empty() && texts.iter().all(is_plain) {
        return texts.join("; ");
    }
    let written = items.iter().zip(texts).map(|(item, text)| match item {
        Value::Text(_) => words::quoted(&text),
        Value::List(_) => format!("[{}]", text.replace(';', ",")),
        _ => text,
    });
    format!("[{}]", Vec::from_iter(written).join(", "))
}

/// Whether the letter case of this kind's text matters. Names and paths are found in any case.
pub fn is_exact_text(kind: &Kind) -> bool {
    matches!(kind.single(), Kind::Text(Role::Free))
}

/// Puts an apostrophe in front of a value that a spreadsheet would run as a formula, or would change.
pub fn guarded(text: &str, kind: &Kind) -> String {
    match kind {
        Kind::Number(_) if text.trim_start_matches('-').len() > MAX_NUMBER_LENGTH => format!("'{text}"),
        Kind::Number(_) | Kind::Bool => text.to_owned(),
        _ => guarded_text(text),
    }
}

/// The reverse of [`guarded`], which also drops the spaces around a cell. Google Sheets takes one apostrophe off as it
/// opens a file and Excel does not, so an apostrophe that guards nothing is part of the text.
pub fn unguarded(cell: &str) -> String {
    let text = match cell.trim_start().strip_prefix('\'') {
        Some(text) if needs_guard(text) => text,
        _ => cell.trim(),
    };
    text.replace("\r\n", "\n")
}
