//! Inheritance: one generic merge that knows no field by name.
//!
//! The merged tree borrows every value from the definition that wrote it, and so remembers where each
//! came from.

use std::sync::LazyLock;

use serde::Deserialize;

use super::arithmetic::{self, History};
use super::graph::Graph;
use super::namespace::clash;
use super::unset::path_ids;
use crate::diagnostic::{Code, CodeSet, Diagnostic, words};
use crate::language::read::{Tree, Written};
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

/// One key of a merged tree.
#[derive(Debug)]
pub struct Slot<'a> {
    /// What last wrote or changed it. For a table, what first did.
    pub entry: &'a Entry,
    /// The position of that writer among the steps.
    pub step: u32,
    /// In order of id.
    pub(super) children: Vec<Slot<'a>>,
    pub(super) history: Option<Box<History<'a>>>,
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
        let known = table.children.len();
        for entry in entries {
            let Ok(index) = table.children[..known].binary_search_by_key(&entry.id, |child| child.entry.id)
            else {
                table.children.push(Slot::copy_of(entry, self.step));
                continue;
            };
            let slot = &mut table.children[index];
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
    pub fn check_spelling(&mut self, slot: &Slot<'a>, entry: &Entry) {
        let (first, span) = (slot.entry, entry.key_span);
        if first.key != entry.key {
            self.diagnostics.push(if name::alike(&first.key, &entry.key) {
                Diagnostic::respelling(
                    span,
                    format!("`{}` is in the wrong letter case", entry.key),
                    words::key(&first.key),
                )
                .label(first.key_span, "first spelt here")
            } else {
                clash((&entry.key, span), (&first.key, first.key_span))
            });
        }
    }
}

impl<'a> Slot<'a> {
    pub(super) fn empty(entry: &'a Entry, step: u32) -> Slot<'a> {
        Slot { entry, step, children: Vec::new(), history: None }
    }

    fn copy_of(entry: &'a Entry, step: u32) -> Slot<'a> {
        let children = entry.value.entries().iter().map(|child| Slot::copy_of(child, step)).collect();
        Slot { entry, step, children, history: None }
    }

    pub(super) fn search(&self, id: u64) -> Result<usize, usize> {
        self.children.binary_search_by_key(&id, |child| child.entry.id)
    }

    fn remove(&mut self, path: &[u64]) {
        match path.split_first().map(|(&first, rest)| (self.search(first), rest)) {
            Some((Ok(index), [])) => drop(self.children.remove(index)),
            Some((Ok(index), rest)) => self.children[index].remove(rest),
            _ => {}
        }
    }

    pub fn key(&self) -> &'a str {
        &self.entry.key
    }

    pub fn is_table(&self) -> bool {
        matches!(self.entry.value, Value::Table(_))
    }

    /// What it holds, unless it is a table.
    pub fn value(&self) -> &Value {
        self.history.as_ref().and_then(|history| history.value.as_ref()).unwrap_or(&self.entry.value)
    }

    pub fn children(&self) -> &[Slot<'a>] {
        &self.children
    }

    pub fn get(&self, key: Key) -> Option<&Slot<'a>> {
        self.child(key.id)
    }

    pub fn child(&self, id: u64) -> Option<&Slot<'a>> {
        self.search(id).ok().map(|index| &self.children[index])
    }

    pub fn at(&self, path: &[u64]) -> Option<&Slot<'a>> {
        path.iter().try_fold(self, |slot, &id| slot.child(id))
    }

    /// The tables inside the table at `key`, such as the parts.
    pub fn named(&self, key: Key) -> impl Iterator<Item = &Slot<'a>> + Clone {
        self.get(key).map_or(&[][..], Slot::children).iter().filter(|slot| slot.is_table())
    }

    /// Whether a key in this table could not be understood.
    pub fn is_doubtful(&self) -> bool {
        self.get(key::DOUBT).is_some()
    }

    pub fn is_poisoned(&self) -> bool {
        if self.is_table() { self.children.iter().any(Slot::is_poisoned) } else { self.value().is_poisoned() }
    }

    /// Of two places that clash, the one written later is the one to blame.
    pub fn latest<'s>(&'s self, other: &'s Slot<'a>) -> &'s Slot<'a> {
        if other.step > self.step { other } else { self }
    }

    /// This table as one of the language's structs.
    pub fn read<'s, T: Deserialize<'s> + Default>(&'s self) -> T {
        let read = T::deserialize(Written(self));
        debug_assert!(read.is_ok(), "a checked tree fits the struct that its fields came from");
        read.unwrap_or_default()
    }

    /// The warnings that its `allow` names.
    pub fn allowed(&self) -> CodeSet {
        let names = self.get(key::ALLOW).map_or(&[][..], |allow| allow.value().items());
        names.iter().filter_map(|item| Code::named(item.value.text()?)).collect()
    }

    /// This table as if one writer had written all of it.
    pub fn to_table(&self) -> Table {
        let entry = |slot: &Slot<'a>| Entry {
            value: if slot.is_table() { Value::Table(slot.to_table()) } else { slot.value().clone() },
            key: slot.entry.key.clone(),
            ..*slot.entry
        };
        Table(self.children.iter().map(entry).collect())
    }
}

impl<'s> Tree<'s> for &'s Slot<'_> {
    fn leaf(self) -> Option<&'s Value> {
        (!self.is_table()).then(|| self.value())
    }

    fn children(self) -> impl Iterator<Item = (&'s str, Self)> {
        self.children.iter().map(|child| (child.key(), child))
    }
}
