//! Inheritance: merges the steps of a type into one tree. It treats every field in the same way.

use std::sync::LazyLock;

use super::arithmetic;
use super::graph::{Graph, Step};
use super::merge_state::Merger;
use super::merged_tree::MergedEntry;
use super::unset::path_ids;
use crate::diagnostic::Diagnostic;
use crate::language::{Class, Entry, Language, Table, Value, key};
use crate::source::Span;

static ROOT: LazyLock<Entry> =
    LazyLock::new(|| Entry { value: Value::Table(Table::default()), ..Entry::doubt(Span::default()) });

/// Applies each step in turn: first its `unset`, then its values, and then its arithmetic.
pub fn merge<'a>(
    steps: &[Step<'a>],
    class: Class,
    graph: &'a Graph,
    diagnostics: &mut Vec<Diagnostic>,
) -> MergedEntry<'a> {
    let mut root = MergedEntry { entry: &ROOT, step: 0, children: Vec::with_capacity(12), history: None };
    let mut merger = Merger { steps, step: 0, class, graph, diagnostics };
    let mut has_arithmetic = false;
    for (position, step) in (0..).zip(steps) {
        merger.step = position;
        for (path, _) in step.table.get(key::UNSET).into_iter().flat_map(Entry::texts) {
            root.remove(&path_ids(path));
        }
        overlay(
            &mut merger,
            &mut root,
            step.table.0.iter().filter(|entry| !Language::is_directive(entry.id)),
        );
        has_arithmetic |= arithmetic::apply(&mut merger, &mut root);
    }
    if has_arithmetic {
        arithmetic::finalise(&mut merger, &mut root);
    }
    root
}

/// Writes `entries` over `table`. Tables merge key by key, and any other value is replaced.
fn overlay<'a>(
    merger: &mut Merger<'_, 'a>,
    table: &mut MergedEntry<'a>,
    entries: impl Iterator<Item = &'a Entry>,
) {
    let old_count = table.children.len();
    let mut index = 0;
    for entry in entries {
        // Both lists are sorted by id, so the search goes on from where it last stopped.
        index +=
            table.children[index..old_count].iter().take_while(|child| child.entry.id < entry.id).count();
        let Some(merged) =
            table.children[..old_count].get_mut(index).filter(|child| child.entry.id == entry.id)
        else {
            table.children.push(MergedEntry::copy_of(entry, merger.step));
            continue;
        };
        merger.check_spelling(merged, entry);
        match &entry.value {
            Value::Table(inner) if merged.is_table() => overlay(merger, merged, inner.0.iter()),
            // Most writes replace one plain value with another.
            value
                if merged.history.is_none()
                    && merged.children.is_empty()
                    && !matches!(value, Value::Table(_)) =>
            {
                merged.entry = entry;
                merged.step = merger.step;
            }
            _ => {
                let history = merged
                    .history
                    .take()
                    .and_then(|history| arithmetic::history_after_overwrite(*history, entry, merger));
                *merged = MergedEntry { history, ..MergedEntry::copy_of(entry, merger.step) };
            }
        }
    }
    // Inserting each new key in its place would be quadratic for thousands of parts.
    if old_count > 0 && table.children.len() > old_count {
        table.children.sort_by_key(|child| child.entry.id);
    }
}
