//! Puts each edit down to the ancestor that it most likely came from, so that one edit to a parent reads
//! as one change. A pack holds final values only, so an heir joins its ancestor's edit only when the two
//! changed alike.

use std::collections::BTreeMap;

use bodyc_runtime::{Pack, Type};
use foldhash::HashMap;
use rayon::prelude::*;

use super::edits::{self, Edit};

/// Edits are compared with this many others of the same field, and no more.
const MAX_CLUSTERS: usize = 32;

pub struct Group<'a> {
    pub owner: Owner<'a>,
    pub edits: Vec<Edit>,
    /// The other types that changed with it, by name.
    pub others: Vec<&'a str>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Owner<'a> {
    Template(&'a str),
    Type(&'a str),
    /// Types that changed in the very same way, with no ancestor to answer for it.
    Several,
    Override(&'a str),
}

/// An edit, and every type that it explains, starting with the one that it was seen in.
struct Cause<'a, 'e> {
    edit: &'e Edit,
    types: Vec<Type<'a>>,
}

pub fn by_cause<'a>(changed: &[[Type<'a>; 2]], pack: &Pack<'a>) -> Vec<Group<'a>> {
    let mut edited: Vec<(Type<'a>, Vec<Edit>)> =
        changed.par_iter().map(|pair| (pair[1], edits::of_type(pair))).collect();
    edited.sort_by_cached_key(|(it, _)| (it.ancestors().len(), it.name()));

    let mut causes: Vec<Cause<'a, '_>> = Vec::new();
    let mut explained: HashMap<(&str, &str), (usize, &Edit)> = HashMap::default();
    for (it, edit) in edited.iter().flat_map(|(it, edits)| edits.iter().map(move |edit| (it, edit))) {
        let base = it.as_body().and_then(|body| body.base());
        let mut inherited = it.ancestors().filter_map(|ancestor| explained.get(&(ancestor, &edit.path)));
        let cause = match base {
            // What an override makes follows its victim, and is not worth counting.
            Some(base)
                if explained
                    .get(&(base.name(), &edit.path))
                    .is_some_and(|(_, theirs)| theirs.is_like(edit)) =>
            {
                continue;
            }
            Some(_) => None,
            None => inherited.find(|(_, theirs)| theirs.is_like(edit)).map(|&(cause, _)| cause),
        };
        let cause = cause.unwrap_or_else(|| {
            causes.push(Cause { edit, types: Vec::new() });
            causes.len() - 1
        });
        causes[cause].types.push(*it);
        explained.insert((it.name(), &edit.path), (cause, edit));
    }

    let mut heirs = None;
    let mut groups: BTreeMap<(Owner<'a>, Vec<&'a str>), Vec<Edit>> = BTreeMap::new();
    for cluster in clusters(causes) {
        let heirs = if cluster.len() > 1 {
            &*heirs.get_or_insert_with(|| template_heirs(pack))
        } else {
            &HashMap::default()
        };
        for (owner, cause) in owners(cluster, heirs) {
            let mut others: Vec<&str> =
                cause.types.iter().map(Type::name).filter(|&name| owner != Owner::Type(name)).collect();
            others.sort_unstable();
            groups.entry((owner, others)).or_default().push(cause.edit.clone());
        }
    }
    groups.into_iter().map(|((owner, others), edits)| Group { owner, edits, others }).collect()
}

fn status_of<'a>(it: &Type<'a>) -> Option<&'a str> {
    it.name().split_once('+').map(|(_, status)| status)
}

/// Causes that are alike, and so may share one of their own.
fn clusters<'a, 'e>(causes: Vec<Cause<'a, 'e>>) -> impl Iterator<Item = Vec<Cause<'a, 'e>>> {
    let mut by_field: BTreeMap<(&str, Option<&str>), Vec<Vec<Cause<'a, 'e>>>> = BTreeMap::new();
    for cause in causes {
        let clusters = by_field.entry((&cause.edit.path, status_of(&cause.types[0]))).or_default();
        match clusters.iter_mut().take(MAX_CLUSTERS).find(|cluster| cluster[0].edit.is_like(cause.edit)) {
            Some(cluster) => cluster.push(cause),
            None => clusters.push(vec![cause]),
        }
    }
    by_field.into_values().flatten()
}

/// How many written types descend from each abstract one.
fn template_heirs<'a>(pack: &Pack<'a>) -> HashMap<&'a str, usize> {
    let mut heirs: HashMap<&str, usize> = HashMap::default();
    for ancestor in pack.types().filter(|it| status_of(it).is_none()).flat_map(|it| it.ancestors()) {
        *heirs.entry(ancestor).or_default() += 1;
    }
    for baked in pack.types() {
        heirs.remove(baked.name());
    }
    heirs
}

fn owners<'a, 'e>(
    mut cluster: Vec<Cause<'a, 'e>>,
    heirs: &HashMap<&'a str, usize>,
) -> Vec<(Owner<'a>, Cause<'a, 'e>)> {
    let joined = |causes: Vec<Cause<'a, 'e>>| {
        // The values shown are those of a type that no `scale` has touched, if there is one.
        let plain = causes.iter().find(|cause| cause.types[0].scale() == 1.0).unwrap_or(&causes[0]);
        Cause { edit: plain.edit, types: causes.into_iter().flat_map(|cause| cause.types).collect() }
    };
    if let Some(status) = status_of(&cluster[0].types[0]) {
        return vec![(Owner::Override(status), joined(cluster))];
    }

    // A template answers for an edit that reached at least half of its heirs, by two routes or more.
    let mut reach: BTreeMap<&str, (usize, usize)> = BTreeMap::new();
    for cause in &cluster {
        for template in cause.types[0].ancestors().filter(|ancestor| heirs.contains_key(ancestor)) {
            let (routes, types) = reach.entry(template).or_default();
            (*routes, *types) = (*routes + 1, *types + cause.types.len());
        }
    }
    let likely =
        reach.into_iter().filter(|&(template, (routes, types))| routes > 1 && 2 * types >= heirs[template]);
    let mut owned = Vec::new();
    if let Some((template, _)) =
        likely.max_by_key(|&(template, (_, types))| (types, std::cmp::Reverse(heirs[template])))
    {
        let theirs =
            cluster.extract_if(.., |cause| cause.types[0].ancestors().any(|it| it == template)).collect();
        owned.push((Owner::Template(template), joined(theirs)));
    }

    let mut identical: BTreeMap<[String; 2], Vec<Cause<'a, 'e>>> = BTreeMap::new();
    cluster.into_iter().for_each(|it| {
        identical.entry([&it.edit.old, &it.edit.new].map(ToString::to_string)).or_default().push(it)
    });
    for causes in identical.into_values() {
        match causes.len() {
            ..4 => owned.extend(causes.into_iter().map(|cause| (Owner::Type(cause.types[0].name()), cause))),
            _ => owned.push((Owner::Several, joined(causes))),
        }
    }
    owned
}
