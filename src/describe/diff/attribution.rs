//! Attributes each changed value to the ancestor that it most likely came from, so that one edit to a parent
//! reads as one change. A pack holds only final values, so a descendant is grouped with its ancestor only when
//! the two changed in the same way.

use std::collections::BTreeMap;

use bodyc_runtime::{Record, Type};
use foldhash::HashMap;

use super::value_changes::ValueChange;
use crate::diagnostic::words;

/// Edits are compared with this many others of the same field, and no more.
const MAX_CLUSTERS: usize = 32;

pub struct ChangeGroup<'a> {
    pub owner: ChangeSource<'a>,
    pub edits: Vec<ValueChange>,
    /// The other types that changed with it, by name.
    pub others: Vec<&'a str>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ChangeSource<'a> {
    Template(&'a str),
    Type(&'a str),
    /// Types that changed in exactly the same way, with no ancestor to explain it.
    Several,
    Override(&'a str),
}

impl ChangeGroup<'_> {
    /// The group in words. `prefix` goes before each name, and `noun` is what the others are.
    pub fn line(&self, prefix: &str, noun: &str, edits: &str) -> String {
        let count = words::counted(self.others.len(), noun);
        let extend = if self.others.len() == 1 { "extends" } else { "extend" };
        match self.owner {
            ChangeSource::Type(name) if self.others.is_empty() => format!("{prefix}{name}: {edits}"),
            ChangeSource::Type(name) => format!("{prefix}{name}: {edits}, and {count} that {extend} it"),
            ChangeSource::Template(name) => format!("{prefix}{name}: {edits}, in {count} that {extend} it"),
            ChangeSource::Override(name) => format!("status {name}: {edits}, in {count} that it makes"),
            ChangeSource::Several => {
                let names = self.others.iter().map(|name| format!("{prefix}{name}"));
                format!("{}: {edits}", words::abbreviated_list(names).replace('`', ""))
            }
        }
    }
}

/// A type or a record, as far as it matters here.
pub struct Heir<'a> {
    name: &'a str,
    ancestors: Vec<&'a str>,
    /// The body that an `override` made it from.
    base: Option<&'a str>,
    is_scaled: bool,
}

impl<'a> Heir<'a> {
    pub fn of_type(baked: Type<'a>) -> Heir<'a> {
        let base = baked.as_body().and_then(|body| body.base()).map(|base| base.name());
        Heir {
            name: baked.name(),
            ancestors: baked.ancestors().collect(),
            base,
            is_scaled: baked.scale() != 1.0,
        }
    }

    pub fn of_record(record: Record<'a>) -> Heir<'a> {
        Heir { name: record.name(), ancestors: record.ancestors().collect(), base: None, is_scaled: false }
    }
}

/// An edit, and every type that it explains, starting with the one that it was seen in.
struct Cause<'a, 'e> {
    edit: &'e ValueChange,
    types: Vec<&'e Heir<'a>>,
}

/// `everything` lists all the declared types of the new pack, or all its records of the kind that `edited` has.
pub fn group_by_cause<'a>(
    mut edited: Vec<(Heir<'a>, Vec<ValueChange>)>,
    everything: impl Iterator<Item = Heir<'a>> + Clone,
) -> Vec<ChangeGroup<'a>> {
    edited.sort_by_key(|(baked, _)| (baked.ancestors.len(), baked.name));

    let mut causes: Vec<Cause<'a, '_>> = Vec::new();
    let mut explained: HashMap<(&str, &str), (usize, &ValueChange)> = HashMap::default();
    for (baked, edit) in edited.iter().flat_map(|(baked, edits)| edits.iter().map(move |edit| (baked, edit)))
    {
        let mut inherited =
            baked.ancestors.iter().filter_map(|&ancestor| explained.get(&(ancestor, &edit.path)));
        let cause = match baked.base {
            // A type made by an override changes with its base body, so it is not counted separately.
            Some(base)
                if explained
                    .get(&(base, &edit.path))
                    .is_some_and(|(_, theirs)| theirs.could_share_cause(edit)) =>
            {
                continue;
            }
            Some(_) => None,
            None => inherited.find(|(_, theirs)| theirs.could_share_cause(edit)).map(|&(cause, _)| cause),
        };
        let cause = cause.unwrap_or_else(|| {
            causes.push(Cause { edit, types: Vec::new() });
            causes.len() - 1
        });
        causes[cause].types.push(baked);
        explained.insert((baked.name, &edit.path), (cause, edit));
    }

    let mut descendants = None;
    let mut groups: BTreeMap<(ChangeSource<'a>, Vec<&'a str>), Vec<ValueChange>> = BTreeMap::new();
    for cluster in clusters(causes) {
        let descendants = if cluster.len() > 1 && status_of(cluster[0].types[0]).is_none() {
            &*descendants.get_or_insert_with(|| template_descendant_counts(everything.clone()))
        } else {
            &HashMap::default()
        };
        for (owner, cause) in attribute(cluster, descendants) {
            let mut others: Vec<&str> = cause
                .types
                .iter()
                .map(|baked| baked.name)
                .filter(|&name| owner != ChangeSource::Type(name))
                .collect();
            others.sort_unstable();
            groups.entry((owner, others)).or_default().push(cause.edit.clone());
        }
    }
    groups.into_iter().map(|((owner, others), edits)| ChangeGroup { owner, edits, others }).collect()
}

fn status_of<'a>(baked: &Heir<'a>) -> Option<&'a str> {
    baked.name.split_once('+').map(|(_, status)| status)
}

/// Groups causes that are alike, since one edit to a common ancestor may explain them all.
fn clusters<'a, 'e>(causes: Vec<Cause<'a, 'e>>) -> impl Iterator<Item = Vec<Cause<'a, 'e>>> {
    let mut by_field: BTreeMap<(&str, Option<&str>), Vec<Vec<Cause<'a, 'e>>>> = BTreeMap::new();
    for cause in causes {
        let clusters = by_field.entry((&cause.edit.path, status_of(cause.types[0]))).or_default();
        match clusters
            .iter_mut()
            .take(MAX_CLUSTERS)
            .find(|cluster| cluster[0].edit.could_share_cause(cause.edit))
        {
            Some(cluster) => cluster.push(cause),
            None => clusters.push(vec![cause]),
        }
    }
    by_field.into_values().flatten()
}

/// Counts the declared types that descend from each abstract type.
fn template_descendant_counts<'a>(
    everything: impl Iterator<Item = Heir<'a>> + Clone,
) -> HashMap<&'a str, usize> {
    let mut descendants: HashMap<&str, usize> = HashMap::default();
    for ancestor in everything.clone().flat_map(|baked| baked.ancestors) {
        *descendants.entry(ancestor).or_default() += 1;
    }
    for baked in everything {
        descendants.remove(baked.name);
    }
    descendants
}

fn attribute<'a, 'e>(
    mut cluster: Vec<Cause<'a, 'e>>,
    descendants: &HashMap<&'a str, usize>,
) -> Vec<(ChangeSource<'a>, Cause<'a, 'e>)> {
    let joined = |causes: Vec<Cause<'a, 'e>>| {
        // The values shown are those of a type that no `scale` has touched, if there is one.
        let plain = causes.iter().find(|cause| !cause.types[0].is_scaled).unwrap_or(&causes[0]);
        Cause { edit: plain.edit, types: causes.into_iter().flat_map(|cause| cause.types).collect() }
    };
    if let Some(status) = status_of(cluster[0].types[0]) {
        return vec![(ChangeSource::Override(status), joined(cluster))];
    }

    // A change is attributed to an abstract type if it reached at least half of that type's descendants, by two
    // routes or more.
    let mut reach: BTreeMap<&str, (usize, usize)> = BTreeMap::new();
    for cause in &cluster {
        for &template in
            cause.types[0].ancestors.iter().filter(|&ancestor| descendants.contains_key(ancestor))
        {
            let (routes, types) = reach.entry(template).or_default();
            *routes += 1;
            *types += cause.types.len();
        }
    }
    let likely = reach
        .into_iter()
        .filter(|&(template, (routes, types))| routes > 1 && 2 * types >= descendants[template]);
    let mut attributed = Vec::new();
    if let Some((template, _)) =
        likely.max_by_key(|&(template, (_, types))| (types, std::cmp::Reverse(descendants[template])))
    {
        let theirs = cluster.extract_if(.., |cause| cause.types[0].ancestors.contains(&template)).collect();
        attributed.push((ChangeSource::Template(template), joined(theirs)));
    }

    let mut identical: BTreeMap<[String; 2], Vec<Cause<'a, 'e>>> = BTreeMap::new();
    for cause in cluster {
        identical.entry([&cause.edit.old, &cause.edit.new].map(ToString::to_string)).or_default().push(cause);
    }
    for causes in identical.into_values() {
        match causes.len() {
            ..4 => attributed
                .extend(causes.into_iter().map(|cause| (ChangeSource::Type(cause.types[0].name), cause))),
            _ => attributed.push((ChangeSource::Several, joined(causes))),
        }
    }
    attributed
}
