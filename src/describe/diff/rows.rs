//! The old and new values of one type, status or record, and those of them that differ.

use serde_json::Value as Json;

use crate::describe::flatten::{Nodes, Row, RowSink};
use crate::describe::leaf::Leaf;
use crate::describe::paths::Paths;

pub const OLD: usize = 0;
pub const NEW: usize = 1;

/// Using one for many types saves making their paths again.
#[derive(Default)]
pub struct Rows<'a> {
    paths: Paths<'a>,
    sides: [Row<'a>; 2],
}

impl<'a> Rows<'a> {
    /// Takes the values that `walk` gives for the old thing and for the new one.
    pub fn fill<T>(&mut self, pair: &[T; 2], walk: impl Fn(&T, &mut RowSink<'_, 'a>)) {
        for (row, side) in self.sides.iter_mut().zip(pair) {
            row.fill(&mut self.paths, Nodes::GeneratedAsOne, |sink| walk(side, sink));
        }
    }

    pub fn get(&self, side: usize, path: &str) -> Option<&Leaf<'a>> {
        self.sides[side].get(self.paths.find(path)?)
    }

    /// Each path whose values differ, with those values. The paths that the old side has come first, in alphabetical
    /// order, and then those that it lacks.
    pub fn differences(&self) -> impl Iterator<Item = (&str, [Json; 2])> {
        let [old, new] = &self.sides;
        let changed = old.values().filter(|&(path, value)| new.get(path) != Some(value));
        let added = new.values().filter(|&(path, _)| old.get(path).is_none());
        let mut paths = Vec::from_iter(changed.chain(added).map(|(path, _)| path));
        paths.sort_unstable_by_key(|&path| (old.get(path).is_none(), &self.paths[path]));
        paths.into_iter().filter_map(move |path| {
            let [was, now] = [old, new].map(|row| row.get(path).map(Leaf::to_json));
            (was != now).then(|| (&self.paths[path], [was.unwrap_or_default(), now.unwrap_or_default()]))
        })
    }
}
