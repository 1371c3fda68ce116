//! Finds breaking changes: ids that a saved game or a program may hold, and that no longer resolve.

use std::collections::{BTreeMap, BTreeSet};

use bodyc_runtime::{Id, Pack, Part, Stance, Type};
use serde_json::{Value as Json, json};

use crate::diagnostic::words;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct BreakingChange<'a> {
    kind: &'static str,
    name: &'a str,
    /// The type that had the stance or part, or the level that had the marker.
    owner: Option<&'a str>,
}

impl BreakingChange<'_> {
    pub fn to_json(&self) -> Json {
        json!({ "kind": self.kind, "name": self.name, "id": Id::of(self.name).to_string(), "type": self.owner })
    }
}

pub fn find<'a>(
    old: &Pack<'a>,
    new: &Pack<'a>,
    removed: &[Id],
    changed: &[[Type<'a>; 2]],
) -> Vec<BreakingChange<'a>> {
    let own =
        removed.iter().filter_map(|&id| Some(old.get(id).ok().filter(|found| found.id() == id)?.name()));
    let old_names = old.renamed_types().map(|(name, _)| name);
    let types = own.chain(old_names.filter(|name| removed.binary_search(&Id::of(name)).is_ok()));
    let statuses =
        old.statuses().map(|status| status.name()).chain(old.renamed_statuses().map(|(name, _)| name));
    let gone = |kind| move |name| BreakingChange { kind, name, owner: None };
    let mut breaks: Vec<BreakingChange<'a>> = types.map(gone("type")).collect();
    breaks.extend(statuses.filter(|name| new.status(name).is_err()).map(gone("status")));
    let records =
        old.records().map(|record| record.full_name()).chain(old.renamed_records().map(|(name, _)| name));
    breaks.extend(records.filter(|name| new.record(name).is_err()).map(gone("record")));

    let old_names = old.renamed_levels().map(|(name, _)| name);
    breaks.extend(old_names.filter(|name| new.level(name).is_err()).map(gone("level")));
    for was in old.levels() {
        let Ok(now) = new.level(was.id()) else {
            breaks.push(gone("level")(was.name()));
            continue;
        };
        let lost = was.markers().filter(|marker| now.marker(marker.name).is_err());
        breaks.extend(lost.map(|marker| BreakingChange {
            kind: "marker",
            name: marker.name,
            owner: Some(now.name()),
        }));
    }

    let stances = |baked: &Type<'a>| baked.as_body().into_iter().flat_map(|body| body.stances());
    let parts = |baked: &Type<'a>| {
        baked.parts().chain(stances(baked).filter(Stance::is_posed).flat_map(|stance| stance.parts()))
    };
    for [was, now] in changed {
        let lost_stances = lost_names(|| [was, now].map(stances), Stance::id, Stance::name);
        let lost_parts = lost_names(|| [was, now].map(parts), Part::id, Part::name);
        for (kind, names) in [("stance", lost_stances), ("part", lost_parts)] {
            breaks.extend(names.into_iter().map(|name| BreakingChange {
                kind,
                name,
                owner: Some(now.name()),
            }));
        }
    }
    breaks.sort_unstable();
    breaks.dedup();
    breaks
}

/// The names of the old stances or parts that the new ones lack. `sides` gives the old ones and the new ones.
fn lost_names<'a, T, Items: Iterator<Item = T>>(
    sides: impl Fn() -> [Items; 2],
    id: impl Fn(&T) -> Id,
    name: impl Fn(&T) -> &'a str,
) -> Vec<&'a str> {
    let [before, after] = sides();
    if before.map(|item| id(&item)).eq(after.map(|item| id(&item))) {
        return Vec::new();
    }
    let [before, after] = sides();
    let after = BTreeSet::from_iter(after.map(|item| name(&item)));
    before.map(|item| name(&item)).filter(|name| !after.contains(name)).collect()
}

pub fn lines(breaks: &[BreakingChange<'_>]) -> Vec<String> {
    let mut grouped: BTreeMap<(&str, Option<&str>), Vec<&str>> = BTreeMap::new();
    for change in breaks {
        grouped
            .entry((change.kind, change.owner.map(|_| change.name)))
            .or_default()
            .push(change.owner.unwrap_or(change.name));
    }
    let line = |((kind, name), names): ((&str, Option<&str>), Vec<&str>)| match name {
        Some(name) => {
            format!("breaking: the {kind} `{name}` no longer resolves in {}", words::abbreviated_list(names))
        }
        None if names.len() == 1 => {
            format!("breaking: the {kind} {} no longer resolves", words::abbreviated_list(names))
        }
        None => format!(
            "breaking: {} no longer resolve: {}",
            words::counted(names.len(), kind),
            words::abbreviated_list(names)
        ),
    };
    grouped.into_iter().map(line).collect()
}
