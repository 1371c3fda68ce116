//! Inheritance: one generic merge that knows no field by name.

use std::sync::LazyLock;

use super::arithmetic;
use super::graph::Graph;
use super::namespace::clash;
use super::slot::Slot;
use super::unset::path_ids;
use crate::diagnostic::{Diagnostic, words};
use crate::language::{Class, Entry, Key, Language, Operation, Table, Value, key, name};
use crate::parse::Definition;
use crate::source::Span;

/// What one type, patch or `override` wrote.
#[derive(Clone, Copy, Debug)]
pub struct Step<'a> {
    pub table: &'a Table,
    pub definition: &'a Definition,
    /// The type that it belongs to. A status belongs to none, and comes after all.
    pub node: Option<u32>,
}

impl<'a> Step<'a> {
    pub fn of(definition: &'a Definition, node: Option<u32>) -> Step<'a> {
        Step { table: &definition.table, definition, node }
    }

    /// Whether it writes or changes this field of the type.
    pub fn mentions(&self, field: Key) -> bool {
        let changes =
            |operation: &Operation| self.table.get(operation.key()).is_some_and(|it| it.get(field).is_some());
        self.table.get(field).is_some() || Operation::ALL.iter().any(changes)
    }

    pub fn descends_from(&self, other: &Step<'_>, graph: &Graph) -> bool {
        self.node.zip(other.node).is_none_or(|(heir, ancestor)| graph.order(heir).contains(&ancestor))
    }
}

static ROOT: LazyLock<Entry> =
    LazyLock::new(|| Entry { value: Value::Table(Table::default()), ..Entry::doubt(Span::default()) });

pub(super) static DOUBT: LazyLock<Entry> = LazyLock::new(|| Entry::doubt(Span::default()));

pub fn merge<'a>(
    steps: &[Step<'a>],
    class: Class,
    graph: &'a Graph,
    diagnostics: &mut Vec<Diagnostic>,
) -> Slot<'a> {
    let mut root = Slot { entry: &ROOT, step: 0, children: Vec::with_capacity(12), history: None };
    let mut merger = Merger { steps, step: 0, class, graph, diagnostics };
    let mut has_arithmetic = false;
    for (position, step) in (0..).zip(steps) {
        merger.step = position;
        for (path, _) in step.table.get(key::UNSET).into_iter().flat_map(Entry::texts) {
            root.remove(&path_ids(path));
        }
        merger.lay(&mut root, step.table.0.iter().filter(|entry| !Language::is_directive(entry.id)));
        has_arithmetic |= arithmetic::apply(&mut merger, &mut root);
    }
    if has_arithmetic {
        arithmetic::settle(&mut merger, &mut root);
    }
    root
}

pub(super) struct Merger<'m, 'a> {
    pub steps: &'m [Step<'a>],
    /// The one being applied.
    pub step: u32,
    pub class: Class,
    pub graph: &'a Graph,
    pub diagnostics: &'m mut Vec<Diagnostic>,
}

impl<'a> Merger<'_, 'a> {
    /// Tables merge key by key, and anything else is replaced.
    fn lay(&mut self, table: &mut Slot<'a>, entries: impl Iterator<Item = &'a Entry>) {
        let (known, mut index) = (table.children.len(), 0);
        for entry in entries {
            // Both ascend by id.
            index += table.children[index..known].iter().take_while(|it| it.entry.id < entry.id).count();
            let Some(slot) = table.children[..known].get_mut(index).filter(|it| it.entry.id == entry.id)
            else {
                table.children.push(Slot::copy_of(entry, self.step));
                continue;
            };
            self.check_spelling(slot, entry);
            match &entry.value {
                Value::Table(inner) if slot.is_table() => self.lay(slot, inner.0.iter()),
                _ => {
                    let history = slot.history.take().and_then(|history| history.overwritten(entry, self));
                    *slot = Slot { history, ..Slot::copy_of(entry, self.step) };
                }
            }
        }
        // Inserting each new key in its place would be quadratic for thousands of parts.
        if known > 0 && table.children.len() > known {
            table.children.sort_by_key(|child| child.entry.id);
        }
    }

    /// Two parts or stances meet by id, even when one is spelt another way.
    #[inline]
    pub fn check_spelling(&mut self, slot: &Slot<'a>, entry: &Entry) {
        if slot.entry.key != entry.key {
            self.diagnostics.push(misspelt(entry, slot.entry));
        }
    }
}

#[cold]
fn misspelt(entry: &Entry, first: &Entry) -> Diagnostic {
    if !name::alike(&first.key, &entry.key) {
        return clash((&entry.key, entry.key_span), (&first.key, first.key_span));
    }
    let message = format!("`{}` is in the wrong letter case", entry.key);
    Diagnostic::respelling(entry.key_span, message, words::key(&first.key))
        .label(first.key_span, "first spelt here")
}
