//! Checked values, each with the place where it was written.

use std::fmt;

use arcstr::ArcStr;
use smol_str::SmolStr;

use super::key::{self, Key};
use super::name::fold_id;
use crate::diagnostic::words;
use crate::source::Span;

/// Two values are equal when they mean the same, wherever they were written.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// A value that was wrong and has been reported. Errors that would follow from it are not reported.
    Poison,
    Bool(bool),
    Number(f64),
    /// In its proper spelling. A path is relative to the project.
    Text(SmolStr),
    List(Box<[Item]>),
    Table(Table),
}

#[derive(Clone, Debug)]
pub struct Item {
    pub span: Span,
    pub value: Value,
}

#[derive(Clone, Debug)]
pub struct Entry {
    /// The key's [`fold_id`](super::name::fold_id).
    pub id: u64,
    /// This is one pointer, so that an entry takes 64 bytes. Entries are most of a large project's memory.
    pub key: ArcStr,
    pub key_span: Span,
    pub span: Span,
    pub value: Value,
}

/// Entries in order of id.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table(pub Box<[Entry]>);

impl PartialEq for Item {
    fn eq(&self, other: &Item) -> bool {
        self.value == other.value
    }
}

impl PartialEq for Entry {
    fn eq(&self, other: &Entry) -> bool {
        self.key == other.key && self.value == other.value
    }
}

impl Value {
    pub fn vector(numbers: [f64; 3], span: Span) -> Value {
        Value::List(numbers.map(|number| Item { span, value: Value::Number(number) }).into())
    }

    pub fn number(&self) -> Option<f64> {
        if let Value::Number(number) = self { Some(*number) } else { None }
    }

    pub fn text(&self) -> Option<&str> {
        if let Value::Text(text) = self { Some(text) } else { None }
    }

    /// A list's items. Anything else has none.
    pub fn items(&self) -> &[Item] {
        if let Value::List(items) = self { items } else { &[] }
    }

    /// A table's entries. Anything else has none.
    pub fn entries(&self) -> &[Entry] {
        if let Value::Table(table) = self { &table.0 } else { &[] }
    }

    /// Each text that it holds, alone or in a list, with its place. `span` is the value's own.
    pub fn texts(&self, span: Span) -> impl Iterator<Item = (&str, Span)> {
        let listed = self.items().iter().filter_map(|item| Some((item.value.text()?, item.span)));
        self.text().map(|text| (text, span)).into_iter().chain(listed)
    }

    /// How many keys and list items it holds, at any depth.
    pub fn size(&self) -> usize {
        match self {
            Value::List(items) => items.iter().map(|item| 1 + item.value.size()).sum(),
            Value::Table(table) => table.size(),
            _ => 0,
        }
    }

    #[inline]
    pub fn is_poisoned(&self) -> bool {
        match self {
            Value::Poison => true,
            Value::Bool(_) | Value::Number(_) | Value::Text(_) => false,
            Value::List(_) | Value::Table(_) => self.holds_poison(),
        }
    }

    /// Whether the two are equal, apart from which numbers they hold.
    pub fn differs_only_in_numbers(&self, other: &Value) -> bool {
        match (self, other) {
            (Value::Number(_), Value::Number(_)) => true,
            (Value::Table(one), Value::Table(other)) => one.differs_only_in_numbers(other),
            (Value::List(one), Value::List(other)) => {
                one.len() == other.len()
                    && one
                        .iter()
                        .zip(other)
                        .all(|(one, other)| one.value.differs_only_in_numbers(&other.value))
            }
            _ => self == other,
        }
    }

    fn holds_poison(&self) -> bool {
        self.items().iter().any(|it| it.value.is_poisoned())
            || self.entries().iter().any(|it| it.value.is_poisoned())
    }
}

impl Entry {
    /// An entry that no file wrote, and that stands for what is written at `span`.
    pub fn new(key: &str, span: Span, value: Value) -> Entry {
        Entry { id: fold_id(key), key: key.into(), key_span: span, span, value }
    }

    pub fn doubt(span: Span) -> Entry {
        let key = arcstr::literal!(key::DOUBT.name);
        Entry { id: key::DOUBT.id, key, key_span: span, span, value: Value::Poison }
    }

    /// `key = value`, or the key alone where it opens a table.
    pub fn whole(&self) -> Span {
        self.key_span.to(self.span)
    }

    pub fn get(&self, key: Key) -> Option<&Entry> {
        find(self.value.entries(), key.id)
    }

    pub fn texts(&self) -> impl Iterator<Item = (&str, Span)> {
        self.value.texts(self.span)
    }
}

/// The entries may come in any order, but no two may have the same id.
impl FromIterator<Entry> for Table {
    fn from_iter<I: IntoIterator<Item = Entry>>(entries: I) -> Table {
        let mut entries = Vec::from_iter(entries);
        entries.sort_by_key(|entry| entry.id);
        Table(entries.into())
    }
}

impl Table {
    pub fn get(&self, key: Key) -> Option<&Entry> {
        find(&self.0, key.id)
    }

    /// How many keys and list items it holds, at any depth.
    pub fn size(&self) -> usize {
        self.0.iter().map(|entry| 1 + entry.value.size()).sum()
    }

    /// Whether the two have the same keys and values, apart from which numbers those are.
    pub fn differs_only_in_numbers(&self, other: &Table) -> bool {
        let is_alike = |(one, other): (&Entry, &Entry)| {
            one.key == other.key && one.value.differs_only_in_numbers(&other.value)
        };
        self.0.len() == other.0.len() && self.0.iter().zip(&other.0).all(is_alike)
    }

    /// The entry at a path of ids.
    pub fn at(&self, path: &[u64]) -> Option<&Entry> {
        let (first, rest) = path.split_first()?;
        rest.iter().try_fold(find(&self.0, *first)?, |entry, &id| find(entry.value.entries(), id))
    }
}

fn find(entries: &[Entry], id: u64) -> Option<&Entry> {
    find_by_id(entries, id, |entry| entry.id)
}

/// The items ascend by id. Nearly every table is so short that a scan beats a binary search.
pub fn find_by_id<T>(items: &[T], id: u64, id_of: impl Fn(&T) -> u64) -> Option<&T> {
    match items.len() {
        ..=16 => items.iter().find(|item| id_of(item) == id),
        _ => items.binary_search_by_key(&id, id_of).ok().map(|index| &items[index]),
    }
}

/// As TOML.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Poison => f.write_str("?"),
            Value::Bool(value) => write!(f, "{value}"),
            Value::Number(value) => f.write_str(&words::number(*value)),
            Value::Text(text) => f.write_str(&words::quoted(text)),
            Value::List(items) => {
                let items: Vec<String> = items.iter().map(|item| item.value.to_string()).collect();
                write!(f, "[{}]", items.join(", "))
            }
            Value::Table(Table(entries)) if entries.is_empty() => f.write_str("{}"),
            Value::Table(Table(entries)) => {
                let mut pairs: Vec<String> = entries
                    .iter()
                    .map(|entry| format!("{} = {}", words::key(&entry.key), entry.value))
                    .collect();
                pairs.sort();
                write!(f, "{{ {} }}", pairs.join(", "))
            }
        }
    }
}
