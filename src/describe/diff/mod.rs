//! What changed between two packs, in a designer's terms.

mod attribution;
mod breaking_changes;
mod level_changes;
mod record_changes;
mod rows;
mod value_changes;

use bodyc_runtime::{Changes, Id, Pack, Type};
use rayon::prelude::*;
use serde_json::{Value as Json, json};

use self::attribution::{ChangeGroup, ChangeSource, Heir};
use self::breaking_changes::BreakingChange;
use self::level_changes::LevelChanges;
use self::record_changes::RecordChanges;
use self::rows::Rows;
use self::value_changes::ValueChange;

/// Each batch of types makes the text of its paths again, so a batch has at least this many.
const BATCH: usize = 128;

#[derive(Default)]
pub struct Diff<'a> {
    added: SortedNames<'a>,
    removed: SortedNames<'a>,
    /// The old name, the new name, and whether it names a status.
    renamed: Vec<(&'a str, &'a str, bool)>,
    /// A `renamed_from` name with its old and new targets, and whether it names a status.
    redirected: Vec<([&'a str; 3], bool)>,
    groups: Vec<ChangeGroup<'a>>,
    statuses: Vec<(&'a str, Vec<ValueChange>)>,
    records: RecordChanges<'a>,
    levels: LevelChanges<'a>,
    breaks: Vec<BreakingChange<'a>>,
}

#[derive(Default)]
struct SortedNames<'a> {
    types: Vec<&'a str>,
    statuses: Vec<&'a str>,
}

impl<'a> Diff<'a> {
    pub fn new(old: &Pack<'a>, new: &Pack<'a>) -> Diff<'a> {
        let Changes { types, statuses, records, levels, .. } = Changes::between(old, new);
        let names = |pack: &Pack<'a>, types: &[Id], statuses: &[Id]| {
            let mut names = SortedNames {
                types: types
                    .iter()
                    .filter_map(|&id| Some(pack.get(id).ok().filter(|found| found.id() == id)?.name()))
                    .collect(),
                statuses: statuses
                    .iter()
                    .filter_map(|&id| Some(pack.status(id).ok().filter(|found| found.id() == id)?.name()))
                    .collect(),
            };
            names.types.sort_unstable();
            names.statuses.sort_unstable();
            names
        };
        // The pairs that an id finds, and the positions of those whose id is no old name.
        let mut every_pair: Vec<[Type<'a>; 2]> = Vec::with_capacity(types.changed.len());
        let mut positions = Vec::new();
        for &id in &types.changed {
            let (Ok(was), Ok(now)) = (old.get(id), new.get(id)) else { continue };
            positions.extend((was.id() == id).then_some(every_pair.len()));
            every_pair.push([was, now]);
        }
        let mut pairs = Vec::from_iter(positions.into_iter().map(|position| &every_pair[position]));
        // In order of name, the types that overrides make follow their body, and share much of its row.
        pairs.sort_by_cached_key(|[was, _]| was.name());
        let is_listed =
            |ids: &[Id], name: &str| ids.binary_search(&Id::of(name)).is_ok() && !name.contains('+');
        let old_types = old.renamed_types().filter(|(name, _)| is_listed(&types.changed, name));
        let old_statuses = old.renamed_statuses().filter(|(name, _)| is_listed(&statuses.changed, name));
        let redirected =
            old_types
                .filter_map(|(name, was)| Some(([name, was.name(), new.get(name).ok()?.name()], false)))
                .chain(old_statuses.filter_map(|(name, was)| {
                    Some(([name, was.name(), new.status(name).ok()?.name()], true))
                }));
        let compare = |rows: &mut Rows<'a>, &pair: &&[Type<'a>; 2]| {
            (Heir::of_type(pair[1]), value_changes::of_type(pair, rows))
        };
        let edited = pairs.par_iter().with_min_len(BATCH).map_init(Rows::default, compare).collect();
        let is_declared = |baked: &Type<'a>| baked.as_body().is_none_or(|body| body.base().is_none());
        let mut diff = Diff {
            added: names(new, &types.added, &statuses.added),
            removed: names(old, &types.removed, &statuses.removed),
            renamed: pairs.iter().map(|[was, now]| (was.name(), now.name(), false)).collect(),
            groups: attribution::group_by_cause(edited, new.types().filter(is_declared).map(Heir::of_type)),
            records: RecordChanges::new(old, new, &records),
            levels: LevelChanges::new(old, new, &levels),
            breaks: breaking_changes::find(old, new, &types.removed, &every_pair),
            redirected: redirected.collect(),
            ..Diff::default()
        };
        for [was, now] in statuses.changed.iter().filter_map(|&id| {
            Some([old.status(id).ok().filter(|found| found.id() == id)?, new.status(id).ok()?])
        }) {
            diff.renamed.push((was.name(), now.name(), true));
            let edits = value_changes::of_status([&was, &now], [old, new]);
            if !edits.is_empty() {
                diff.statuses.push((now.name(), edits));
            }
        }
        diff.renamed.retain(|(was, now, _)| was != now && !now.contains('+'));
        diff.renamed.sort_unstable();
        diff.statuses.sort_unstable_by_key(|&(name, _)| name);
        diff
    }

    /// Whether an id that the old pack had no longer resolves.
    pub fn is_breaking(&self) -> bool {
        !self.breaks.is_empty()
    }

    pub fn lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for (verb, names) in [("added", &self.added), ("removed", &self.removed)] {
            // A type made by an override is added and removed with its body or its status, so it is not listed then.
            let is_implied = |name: &&&str| {
                name.split_once('+').is_some_and(|(base, status)| {
                    names.types.binary_search(&base).is_ok() || names.statuses.contains(&status)
                })
            };
            lines.extend(
                names.types.iter().filter(|name| !is_implied(name)).map(|name| format!("{name}: {verb}")),
            );
            lines.extend(names.statuses.iter().map(|name| format!("status {name}: {verb}")));
        }
        let status = |is_status: bool| if is_status { "status " } else { "" };
        lines.extend(
            self.renamed
                .iter()
                .map(|&(was, now, is_status)| format!("{}{now}: renamed from {was}", status(is_status))),
        );
        lines.extend(self.redirected.iter().map(|&([name, was, now], is_status)| {
            format!("{}{name}: meant {was}, and now means {now}", status(is_status))
        }));
        let joined =
            |edits: &[ValueChange]| edits.iter().map(ValueChange::to_string).collect::<Vec<_>>().join(", ");
        lines.extend(self.groups.iter().map(|group| group.line("", "type", &joined(&group.edits))));
        lines.extend(self.statuses.iter().map(|(name, edits)| format!("status {name}: {}", joined(edits))));
        lines.extend(self.records.lines());
        lines.extend(self.levels.lines());
        lines
    }

    pub fn breaking_lines(&self) -> Vec<String> {
        breaking_changes::lines(&self.breaks)
    }

    pub fn to_json(&self) -> Json {
        let names = |names: &SortedNames<'_>, records: &[&str], levels: &[&str]| json!({ "types": names.types, "statuses": names.statuses, "records": records, "levels": levels });
        let kind = |is_status: bool| if is_status { "status" } else { "type" };
        let edits = value_changes::to_json;
        let of_types = self.groups.iter().map(|ChangeGroup { owner, edits: changes, others }| {
            let (kind, name) = match *owner {
                ChangeSource::Type(name) => ("type", Some(name)),
                ChangeSource::Template(name) => ("abstract", Some(name)),
                ChangeSource::Override(name) => ("override", Some(name)),
                ChangeSource::Several => ("several", None),
            };
            json!({ "kind": kind, "name": name, "edits": edits(changes), "reaches": others })
        });
        let of_statuses = self.statuses.iter().map(
            |(name, changes)| json!({ "kind": "status", "name": name, "edits": edits(changes), "reaches": [] }),
        );
        let renamed = self
            .renamed
            .iter()
            .map(|&(old, new, is_status)| json!({ "kind": kind(is_status), "old": old, "new": new }));
        let redirected = self.redirected.iter().map(|&([name, old, new], is_status)| json!({ "kind": kind(is_status), "name": name, "old": old, "new": new }));
        let others = [
            ("record", &self.records.renamed, &self.records.redirected),
            ("level", &self.levels.renamed, &self.levels.redirected),
        ];
        let renamed = renamed.chain(others.iter().flat_map(|&(kind, renamed, _)| {
            renamed.iter().map(move |[old, new]| json!({ "kind": kind, "old": old, "new": new }))
        }));
        let redirected = redirected.chain(others.iter().flat_map(|&(kind, _, redirected)| {
            redirected
                .iter()
                .map(move |[name, old, new]| json!({ "kind": kind, "name": name, "old": old, "new": new }))
        }));
        let changed =
            of_types.chain(of_statuses).chain(self.records.changed_json()).chain(self.levels.changed_json());
        json!({
            "added": names(&self.added, &self.records.added, &self.levels.added),
            "removed": names(&self.removed, &self.records.removed, &self.levels.removed),
            "renamed": Json::from_iter(renamed),
            "redirected": Json::from_iter(redirected),
            "changed": Json::from_iter(changed),
            "breaking": Json::from_iter(self.breaks.iter().map(BreakingChange::to_json)),
        })
    }
}
