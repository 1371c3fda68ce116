//! One table of a scene, with the places where it and its keys were written.

use std::ops::Deref;

use serde::Deserialize;
use smol_str::{SmolStr, format_smolstr};

use crate::diagnostic::{Code, CodeSet};
use crate::language::deserialize::Written;
use crate::language::{Entry, Key, Value, key};
use crate::source::Span;

/// A view of one table as it was written, which may still hold errors.
#[derive(Clone, Copy, Debug)]
pub struct Section<'a> {
    /// The table's name. It is empty for an item of a list, such as an `[[event]]`.
    pub name: &'a str,
    /// The span of the table's name, or of its header if it has no name.
    pub span: Span,
    pub value: &'a Value,
}

impl<'a> Section<'a> {
    pub fn of(entry: &'a Entry) -> Section<'a> {
        Section { name: &entry.key, span: entry.key_span, value: &entry.value }
    }

    pub fn get(self, key: Key) -> Option<&'a Entry> {
        self.value.entries().iter().find(|entry| entry.id == key.id)
    }

    /// Returns the table that is the value of `key`.
    pub fn inner(self, key: Key) -> Option<Section<'a>> {
        self.get(key).map(Section::of)
    }

    /// Returns the tables under `key`. Named tables are sorted by name, and a list's keep their written
    /// order.
    pub fn sections(self, key: Key) -> Vec<Section<'a>> {
        let Some(Entry { value, .. }) = self.get(key) else { return Vec::new() };
        let named = value.entries().iter().filter(|entry| entry.id != key::DOUBT.id).map(Section::of);
        let listed =
            value.items().iter().map(|item| Section { name: "", span: item.span, value: &item.value });
        let mut all: Vec<Section<'a>> = named.chain(listed).collect();
        all.sort_by_key(|section| section.name);
        all
    }

    /// Reads each table under `key` into its struct. Returns `None` if one lacks a required key.
    pub fn read_all<T: Deserialize<'a>>(self, key: Key) -> Option<Vec<Located<T>>> {
        self.sections(key).into_iter().map(Located::read).collect()
    }

    /// Whether an earlier error may have dropped one of the table's keys. If so, no key is reported as
    /// missing from it.
    pub fn is_doubtful(self) -> bool {
        self.get(key::DOUBT).is_some() || *self.value == Value::Poison
    }

    pub fn text(self, key: Key) -> Option<&'a str> {
        self.get(key)?.value.text()
    }

    pub fn number(self, key: Key) -> Option<f64> {
        self.get(key)?.value.number()
    }

    pub fn texts(self, key: Key) -> impl Iterator<Item = (&'a str, Span)> {
        self.get(key).into_iter().flat_map(Entry::texts)
    }

    /// Returns the warnings that the table's `allow` list silences.
    pub fn allowed(self) -> CodeSet {
        self.texts(key::ALLOW).filter_map(|(code, _)| Code::named(code)).collect()
    }

    /// Whether `key` is written as `true`.
    pub fn is_on(self, key: Key) -> bool {
        self.get(key).is_some_and(|entry| entry.value == Value::Bool(true))
    }
}

/// A checked table that has been read into its struct, with the spans of its keys for later diagnostics.
#[derive(Debug)]
pub struct Located<T> {
    /// The table's key or, for a query, its `name`.
    pub name: SmolStr,
    pub span: Span,
    fields: T,
    /// The span of each `key = value`. For `at.z = 1` there are two entries: `at`, and then `at.z`.
    lines: Box<[(SmolStr, Span)]>,
}

impl<T> Located<T> {
    pub(super) fn read<'a>(section: Section<'a>) -> Option<Located<T>>
    where
        T: Deserialize<'a>,
    {
        Some(Located {
            name: section.text(key::NAME).unwrap_or(section.name).into(),
            span: section.span,
            fields: T::deserialize(Written(section.value)).ok()?,
            lines: lines_of(section.value.entries()).into(),
        })
    }

    /// Returns each key, with the span that covers the key and its value.
    pub fn lines(&self) -> impl Iterator<Item = (&str, Span)> {
        self.lines.iter().map(|(key, span)| (key.as_str(), *span))
    }

    /// Returns the span of `key`, which may be dotted. If the key is not written, returns the span of the
    /// enclosing key or table.
    pub fn line(&self, key: &str) -> Span {
        match self.lines.iter().find(|(written, _)| written == key) {
            Some(&(_, span)) => span,
            None => key.split_once('.').map_or(self.span, |(outer, _)| self.line(outer)),
        }
    }
}

fn lines_of(entries: &[Entry]) -> Vec<(SmolStr, Span)> {
    let mut lines = Vec::with_capacity(entries.len());
    for entry in entries {
        lines.push((SmolStr::new(&entry.key), entry.whole()));
        let dotted =
            lines_of(entry.value.entries()).into_iter().filter(|(_, span)| span.end > entry.whole().end);
        lines.extend(dotted.map(|(inner, span)| (format_smolstr!("{}.{inner}", entry.key), span)));
    }
    lines
}

impl<T> Deref for Located<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.fields
    }
}
