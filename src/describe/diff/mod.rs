//! What changed between two packs, in a designer's terms.

mod breaks;
mod edits;
mod group;

use bodyc_runtime::{Changes, Id, Pack, Type};
use serde_json::{Value as Json, json};

use self::breaks::Break;
use self::edits::Edit;
use self::group::{Group, Owner};
use crate::diagnostic::words;

#[derive(Default)]
pub struct Diff<'a> {
    added: Names<'a>,
    removed: Names<'a>,
    /// The old name, the new one, and whether it is a status's.
    renamed: Vec<(&'a str, &'a str, bool)>,
    /// An old name, what it meant and what it now means, and whether it is a status's.
    redirected: Vec<([&'a str; 3], bool)>,
    groups: Vec<Group<'a>>,
    statuses: Vec<(&'a str, Vec<Edit>)>,
    breaks: Vec<Break<'a>>,
}

#[derive(Default)]
struct Names<'a> {
    types: Vec<&'a str>,
    statuses: Vec<&'a str>,
}

impl<'a> Diff<'a> {
    pub fn new(old: &Pack<'a>, new: &Pack<'a>) -> Diff<'a> {
        let Changes { types, statuses, .. } = Changes::between(old, new);
        let names = |pack: &Pack<'a>, types: &[Id], statuses: &[Id]| {
            let mut names = Names {
                types: types
                    .iter()
                    .filter_map(|&id| Some(pack.get(id).ok().filter(|it| it.id() == id)?.name()))
                    .collect(),
                statuses: statuses
                    .iter()
                    .filter_map(|&id| Some(pack.status(id).ok().filter(|it| it.id() == id)?.name()))
                    .collect(),
            };
            names.types.sort_unstable();
            names.statuses.sort_unstable();
            names
        };
        let both = |id: Id| Some([old.get(id).ok()?, new.get(id).ok()?]);
        let every_pair: Vec<[Type<'a>; 2]> = types.changed.iter().filter_map(|&id| both(id)).collect();
        let pairs: Vec<[Type<'a>; 2]> =
            types.changed.iter().filter_map(|&id| both(id).filter(|[was, _]| was.id() == id)).collect();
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
        let mut diff = Diff {
            added: names(new, &types.added, &statuses.added),
            removed: names(old, &types.removed, &statuses.removed),
            renamed: pairs.iter().map(|[was, now]| (was.name(), now.name(), false)).collect(),
            groups: group::by_cause(&pairs, new),
            breaks: breaks::find(old, new, &types.removed, &every_pair),
            redirected: redirected.collect(),
            ..Diff::default()
        };
        for [was, now] in statuses
            .changed
            .iter()
            .filter_map(|&id| Some([old.status(id).ok().filter(|it| it.id() == id)?, new.status(id).ok()?]))
        {
            diff.renamed.push((was.name(), now.name(), true));
            diff.statuses.extend(
                Some((now.name(), edits::of_status([&was, &now], [old, new])))
                    .filter(|(_, edits)| !edits.is_empty()),
            );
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
            // The types that an override makes come and go with their body or their status.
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
        let said = |edits: &[Edit]| edits.iter().map(Edit::to_string).collect::<Vec<_>>().join(", ");
        lines.extend(self.groups.iter().map(|Group { owner, edits, others }| {
            let (edits, count) = (said(edits), words::counted(others.len(), "type"));
            let extend = if others.len() == 1 { "extends" } else { "extend" };
            match *owner {
                Owner::Type(name) if others.is_empty() => format!("{name}: {edits}"),
                Owner::Type(name) => format!("{name}: {edits}, and {count} that {extend} it"),
                Owner::Template(name) => format!("{name}: {edits}, in {count} that {extend} it"),
                Owner::Override(name) => format!("status {name}: {edits}, in {count} that it makes"),
                Owner::Several => format!("{}: {edits}", words::a_few(others).replace('`', "")),
            }
        }));
        lines.extend(self.statuses.iter().map(|(name, edits)| format!("status {name}: {}", said(edits))));
        lines
    }

    pub fn breaking_lines(&self) -> Vec<String> {
        breaks::lines(&self.breaks)
    }

    pub fn to_json(&self) -> Json {
        let names = |names: &Names<'_>| json!({ "types": names.types, "statuses": names.statuses });
        let kind = |is_status: bool| if is_status { "status" } else { "type" };
        let edits = |edits: &[Edit]| {
            Json::from_iter(edits.iter().map(|it| json!({ "field": it.path, "old": it.old, "new": it.new })))
        };
        let of_types = self.groups.iter().map(|Group { owner, edits: made, others }| {
            let (kind, name) = match *owner {
                Owner::Type(name) => ("type", Some(name)),
                Owner::Template(name) => ("abstract", Some(name)),
                Owner::Override(name) => ("override", Some(name)),
                Owner::Several => ("several", None),
            };
            json!({ "kind": kind, "name": name, "edits": edits(made), "reaches": others })
        });
        let of_statuses = self.statuses.iter().map(
            |(name, made)| json!({ "kind": "status", "name": name, "edits": edits(made), "reaches": [] }),
        );
        let renamed = self
            .renamed
            .iter()
            .map(|&(old, new, is_status)| json!({ "kind": kind(is_status), "old": old, "new": new }));
        let redirected = self.redirected.iter().map(|&([name, old, new], is_status)| json!({ "kind": kind(is_status), "name": name, "old": old, "new": new }));
        json!({
            "added": names(&self.added),
            "removed": names(&self.removed),
            "renamed": Json::from_iter(renamed),
            "redirected": Json::from_iter(redirected),
            "changed": Json::from_iter(of_types.chain(of_statuses)),
            "breaking": Json::from_iter(self.breaks.iter().map(Break::to_json)),
        })
    }
}
