//! What changed among the levels of two packs.

use bodyc_runtime::{Delta, Id, Level, Pack};
use serde_json::{Value as Json, json};

use super::value_changes::{self, ValueChange, within_structs};
use crate::describe::levels::{TABLES, of_level};
use crate::describe::values::Points;
use crate::diagnostic::words;

/// The text shows this many of one level's changes. The JSON has them all.
const MAX_LINES: usize = 20;

#[derive(Default)]
pub struct LevelChanges<'a> {
    pub added: Vec<&'a str>,
    pub removed: Vec<&'a str>,
    /// The old name and the new one.
    pub renamed: Vec<[&'a str; 2]>,
    /// A `renamed_from` name with its old and new targets.
    pub redirected: Vec<[&'a str; 3]>,
    edited: Vec<(&'a str, Vec<ValueChange>)>,
}

impl<'a> LevelChanges<'a> {
    pub fn new(old: &Pack<'a>, new: &Pack<'a>, delta: &Delta) -> LevelChanges<'a> {
        // An old name finds a level too, and is left out here.
        let names = |pack: &Pack<'a>, ids: &[Id]| {
            let levels = pack.levels().filter(|level| ids.binary_search(&level.id()).is_ok());
            let mut names = Vec::from_iter(levels.map(|level| level.name()));
            names.sort_unstable();
            names
        };
        let mut changes = LevelChanges {
            added: names(new, &delta.added),
            removed: names(old, &delta.removed),
            ..LevelChanges::default()
        };
        for name in names(old, &delta.changed) {
            let (Ok(was), Ok(now)) = (old.level(name), new.level(name)) else { continue };
            let edits = edits([(was, old), (now, new)]);
            let is_renamed = name != now.name();
            changes.renamed.extend(is_renamed.then(|| [name, now.name()]));
            if !is_renamed || !edits.is_empty() {
                changes.edited.push((now.name(), edits));
            }
        }
        for (name, was) in
            old.renamed_levels().filter(|(name, _)| delta.changed.binary_search(&Id::of(name)).is_ok())
        {
            changes.redirected.extend(new.level(name).map(|now| [name, was.name(), now.name()]));
        }
        changes
    }

    pub fn lines(&self) -> Vec<String> {
        let mut lines = Vec::from_iter(self.added.iter().map(|name| format!("level {name}: added")));
        lines.extend(self.removed.iter().map(|name| format!("level {name}: removed")));
        lines.extend(self.renamed.iter().map(|[was, now]| format!("level {now}: renamed from {was}")));
        lines.extend(
            self.redirected
                .iter()
                .map(|[name, was, now]| format!("level {name}: meant {was}, and now means {now}")),
        );
        for (name, edits) in &self.edited {
            lines.extend(edits.iter().take(MAX_LINES).map(|edit| match (&edit.old, &edit.new) {
                (Json::Null, Json::Object(_)) => format!("level {name}: {} added", edit.path),
                (Json::Object(_), Json::Null) => format!("level {name}: {} removed", edit.path),
                _ if edit.path.ends_with(".points") || edit.path == "hidden_nodes" => {
                    format!("level {name}: {} changed", edit.path)
                }
                _ => format!("level {name}: {}", edit.to_plain_string()),
            }));
            if edits.len() > MAX_LINES {
                let more = words::counted(edits.len() - MAX_LINES, "more change");
                lines.push(format!("level {name}: and {more}, which `--json` lists"));
            }
        }
        lines
    }

    /// Its entries for the `changed` list of `diff --json`.
    pub fn changed_json(&self) -> impl Iterator<Item = Json> {
        let entry = |(name, edits): &(&str, Vec<ValueChange>)| json!({ "kind": "level", "name": name, "edits": value_changes::to_json(edits), "reaches": [] });
        self.edited.iter().map(entry)
    }
}

/// Paths are spelt as in a type file: `solid.gate.at`.
fn edits(sides: [(Level<'_>, &Pack<'_>); 2]) -> Vec<ValueChange> {
    let compare = |keys: &[(&str, &str)], points| {
        let [mut old, mut new] = sides.map(|(level, pack)| of_level(&level, pack, points));
        let change = |&(path, key): &(&str, &str)| ValueChange {
            path: path.to_owned(),
            old: old[key].take(),
            new: new[key].take(),
        };
        Vec::from_iter(
            keys.iter().map(change).filter(|change| change.old != change.new).flat_map(within_structs),
        )
    };
    let edits = compare(&[&[("layout", "layout")][..], &TABLES].concat(), Points::Counted);
    // These change along with much else, so they are told only when they are all that there is to tell.
    if edits.is_empty() {
        compare(&[("hidden_nodes", "hidden_nodes"), TABLES[0]], Points::Listed)
    } else {
        edits
    }
}
