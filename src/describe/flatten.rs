//! A type, status or record as a flat row of paths and values, for comparing and for spreadsheets. A path is spelt as
//! in a type file: `stance.crouch.height`.

use std::collections::BTreeMap;
use std::ops::Range;

use bodyc_runtime::{Data, Part, Record, Solid, Type};
use serde_json::Value as Json;

use super::leaf::{Leaf, number};
use super::paths::{PathId, Paths, ROOT};
use super::walk::{self, Sink};
use crate::mesh::GENERATED;

/// Paths and values, in the order of `inspect --json`.
pub type FlatValues = Vec<(String, Json)>;

/// How much a row tells of what comes from a model's nodes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Nodes {
    All,
    /// Generated hulls have no names or order of their own, so they become one part with their totals.
    GeneratedAsOne,
    /// Only the parts whose damage is tuned, and no poses. Designers do not balance the rest, and a level has thousands.
    Tuned,
}

/// One row, whose memory is used again for the next row of the same pack.
#[derive(Default)]
pub struct Row<'a> {
    /// Each path that has been given a value, in order.
    filled: Vec<PathId>,
    by_path: Vec<Option<Leaf<'a>>>,
    /// The last `data` table at each path. Reading one is slow, and the types that overrides make share their body's.
    last_tables: BTreeMap<PathId, OwnTable<'a>>,
}

struct OwnTable<'a> {
    place: Range<usize>,
    values: Vec<(PathId, Leaf<'a>)>,
}

impl<'a> Row<'a> {
    /// Replaces its values by those that `fill` gives.
    pub fn fill(&mut self, paths: &mut Paths<'a>, nodes: Nodes, fill: impl FnOnce(&mut RowSink<'_, 'a>)) {
        for &path in &self.filled {
            self.by_path[path] = None;
        }
        self.filled.clear();
        fill(&mut RowSink { row: self, paths, table: ROOT, nodes });
    }

    #[inline]
    pub fn get(&self, path: PathId) -> Option<&Leaf<'a>> {
        self.by_path.get(path)?.as_ref()
    }

    pub fn values(&self) -> impl Iterator<Item = (PathId, &Leaf<'a>)> {
        self.filled.iter().filter_map(|&path| Some((path, self.get(path)?)))
    }

    #[inline(always)]
    fn set(&mut self, path: PathId, value: Leaf<'a>) {
        if path >= self.by_path.len() {
            self.by_path.resize(path + 1, None);
        }
        match &mut self.by_path[path] {
            Some(earlier) => *earlier = value,
            slot @ None => {
                *slot = Some(value);
                self.filled.push(path);
            }
        }
    }
}

pub struct RowSink<'r, 'a> {
    row: &'r mut Row<'a>,
    paths: &'r mut Paths<'a>,
    /// The table that is being filled.
    table: PathId,
    nodes: Nodes,
}

impl<'a> Sink<'a> for RowSink<'_, 'a> {
    #[inline(always)]
    fn value(&mut self, key: &'a str, value: Leaf<'a>) {
        self.row.set(self.paths.child(self.table, key), value);
    }

    fn table(&mut self, key: &'a str, fill: impl FnOnce(&mut Self)) {
        let path = self.paths.child(self.table, key);
        self.inside(path, fill);
    }

    fn own_fields(&mut self, table: Data<'a>) {
        let path = self.paths.child(self.table, "data");
        let mut last_tables = std::mem::take(&mut self.row.last_tables);
        if let Some(last) = last_tables.get(&path).filter(|last| last.place == table.place()) {
            for (path, value) in &last.values {
                self.row.set(*path, value.clone());
            }
        } else {
            let first = self.row.filled.len();
            self.inside(path, |sink| walk::data(table, sink));
            let added = self.row.filled[first..].iter();
            let values = added.filter_map(|&path| Some((path, self.row.get(path)?.clone()))).collect();
            last_tables.insert(path, OwnTable { place: table.place(), values });
        }
        self.row.last_tables = last_tables;
    }

    fn stance(&mut self, name: &'a str, fill: impl FnOnce(&mut Self)) {
        match name {
            "stand" => self.table("shape", fill),
            _ => self.table("stance", |sink| sink.table(name, fill)),
        }
    }

    fn parts(&mut self, parts: impl Iterator<Item = Part<'a>> + Clone, are_posed: bool) {
        let is_tuned = |part: &Part<'a>| matches!(part.solid(), Solid::Shape(_)) || part.damage() != 1.0;
        let is_generated =
            |part: &Part<'a>| part.name() == GENERATED && matches!(part.solid(), Solid::Hull(_));
        self.table("part", |sink| match (sink.nodes, are_posed) {
            (Nodes::All, _) | (Nodes::GeneratedAsOne, true) => sink.each_part(parts),
            (Nodes::GeneratedAsOne, false) => {
                let hulls = Vec::from_iter(parts.clone().filter(is_generated));
                let others = parts.filter(|part| !is_generated(part));
                sink.each_part(others.clone());
                if !hulls.is_empty() {
                    let copy = 1 + others.filter(|part| part.name() == GENERATED).count();
                    sink.part_table(GENERATED, copy, |sink| sink.joined_hulls(&hulls));
                }
            }
            (Nodes::Tuned, false) => sink.each_part(parts.filter(is_tuned)),
            (Nodes::Tuned, true) => {}
        });
    }

    fn nodes(&mut self, key: &'a str, list: impl FnOnce() -> Leaf<'a>) {
        if self.nodes != Nodes::Tuned {
            self.value(key, list());
        }
    }
}

impl<'a> RowSink<'_, 'a> {
    /// Adds the members of a JSON object, and of each object inside it.
    pub fn members(&mut self, object: Json) {
        let Json::Object(members) = object else { return };
        for (key, member) in members {
            let path = self.paths.find_or_add(self.table, &key);
            match member {
                Json::Object(_) => self.inside(path, |sink| sink.members(member)),
                _ => self.row.set(path, Leaf::Json(member.into())),
            }
        }
    }

    fn inside(&mut self, table: PathId, fill: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.table, table);
        fill(self);
        self.table = outer;
    }

    fn each_part(&mut self, parts: impl Iterator<Item = Part<'a>>) {
        let mut last_name = None;
        let mut copy = 0;
        for part in parts {
            let name = part.name();
            copy = if last_name.replace(name) == Some(name) { copy + 1 } else { 1 };
            self.part_table(name, copy, |sink| walk::part(&part, sink));
        }
    }

    /// Nodes may share a name. The second is `Post_COL#2`.
    fn part_table(&mut self, name: &'a str, copy: usize, fill: impl FnOnce(&mut Self)) {
        let path = match copy {
            1 => self.paths.child(self.table, name),
            _ => self.paths.find_or_add(self.table, &format!("{name}#{copy}")),
        };
        self.inside(path, fill);
    }

    fn joined_hulls(&mut self, hulls: &[Part<'a>]) {
        walk::part(&hulls[0], self);
        for key in ["aabb_min", "aabb_max", "vertices", "faces"] {
            self.row.by_path[self.paths.child(self.table, key)] = None;
        }
        let volumes = hulls.iter().filter_map(|hull| match hull.solid() {
            Solid::Hull(geometry) => number(geometry.volume()).as_f64(),
            _ => None,
        });
        self.value("volume", Leaf::Float(volumes.sum::<f64>() as f32));
        self.value("hulls", Leaf::count(hulls.len()));
    }
}

fn flat_values<'a>(fill: impl FnOnce(&mut RowSink<'_, 'a>)) -> FlatValues {
    let mut paths = Paths::default();
    let mut row = Row::default();
    row.fill(&mut paths, Nodes::All, fill);
    row.values().map(|(path, value)| (paths[path].to_owned(), value.to_json())).collect()
}

pub fn flatten(object: Json) -> FlatValues {
    flat_values(|sink| sink.members(object))
}

pub fn flatten_type(baked: &Type<'_>) -> FlatValues {
    flat_values(|sink| walk::baked_type(baked, sink))
}

/// A record's fields, whose paths have no `data.` in a type file.
pub fn flatten_record(record: &Record<'_>) -> FlatValues {
    flat_values(|sink| walk::data(record.data(), sink))
}

/// Whether a path of a type or status leads into the game's own fields.
pub fn is_own_field(path: &str) -> bool {
    path.starts_with("data.") || path.contains(".data.")
}
