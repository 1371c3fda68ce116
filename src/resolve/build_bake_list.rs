//! Lists the types that a pack will hold and their old names, and checks their ids and the size limits.

use bodyc_runtime::Id;
use smol_str::{SmolStr, format_smolstr};

use super::assets::Assets;
use super::bake_list::{Alias, BakeList, BakedType};
use super::graph::Graph;
use super::namespace::{Namespace, name_clash};
use super::status::StatusOutcome;
use super::value_limits;
use crate::diagnostic::{Diagnostic, words};
use crate::language::Class;
use crate::parse::short_name;
use crate::source::Span;

const MAX_TYPES: usize = 2_000_000;

pub fn build(graph: &Graph, assets: &Assets, diagnostics: &mut Vec<Diagnostic>) -> BakeList {
    let concrete = graph
        .types
        .indices()
        .filter(|&node| graph.types.node(node).is_sound && !graph.types.node(node).is_abstract);
    let is_record = |&node: &u32| graph.types.node(node).definition.class.is_record();
    let mut records = Vec::from_iter(concrete.clone().filter(is_record));
    let class = |node: u32| graph.types.node(node).definition.class;
    let mut levels = Vec::from_iter(concrete.clone().filter(|&node| class(node) == Class::Level));
    let own = concrete.filter(|&node| !class(node).has_full_names());
    let derived = (0..).zip(&graph.statuses).flat_map(|(index, status)| {
        let targets = status.exceptions.iter().filter(|(_, outcome)| *outcome == StatusOutcome::Overridden);
        targets.map(move |&(target, _)| (target, Some(index)))
    });
    let wanted = own.map(|node| (node, None)).chain(derived);
    let old = [&graph.types, &graph.status_names].map(old_names_by_node);
    let within_limits = check_type_count(wanted.clone(), graph, &old)
        .and_then(|()| value_limits::check(wanted.clone(), graph, assets))
        .and_then(|()| value_limits::check_records(&records, graph));
    if let Err(error) = within_limits {
        diagnostics.push(*error);
        return BakeList::default();
    }

    let baked = |(node, status): (u32, Option<u32>)| {
        let id = status.map_or(graph.types.node(node).definition.id, |_| Id::of(&graph.name(node, status)));
        BakedType { id, node, status }
    };
    let mut bake_list = BakeList { types: wanted.map(baked).collect(), ..BakeList::default() };
    bake_list.types.sort_unstable_by_key(|baked| baked.id);
    bake_list.statuses = graph.status_names.indices().collect();
    bake_list.statuses.sort_unstable_by_key(|&node| graph.status_names.node(node).definition.id);
    records.sort_unstable_by_key(|&node| graph.types.node(node).definition.id);
    bake_list.records = records;
    levels.sort_by_cached_key(|&node| Id::of(short_name(graph.types.node(node).name())));
    bake_list.levels = levels;
    find_aliases(&mut bake_list, graph, &old);
    check_ids(&bake_list, graph, diagnostics);
    bake_list
}

fn find_aliases(bake_list: &mut BakeList, graph: &Graph, [old_types, old_statuses]: &[OldNames<'_>; 2]) {
    let alias = |name: SmolStr, span, target| Alias { id: Id::of(&name), name, target, span };
    for (target, &node) in (0..).zip(&bake_list.statuses) {
        let old = old_statuses.get(&node).into_iter().flatten();
        bake_list.status_aliases.extend(old.map(|&(name, span)| alias(name.clone(), span, target)));
    }
    for (target, &node) in (0..).zip(&bake_list.records) {
        let old = old_types.get(&node).into_iter().flatten();
        bake_list.record_aliases.extend(old.map(|&(name, span)| alias(name.clone(), span, target)));
    }
    for (target, &node) in (0..).zip(&bake_list.levels) {
        let old = old_types.get(&node).into_iter().flatten();
        bake_list.level_aliases.extend(old.map(|&(name, span)| alias(short_name(name).into(), span, target)));
    }
    for (target, baked) in (0..).zip(&bake_list.types).filter(|_| old_types.len() + old_statuses.len() > 0) {
        let names = every_name(&graph.types, old_types, baked.node);
        match baked.status {
            None => bake_list
                .type_aliases
                .extend(names.skip(1).map(|(name, span)| alias(name.clone(), span, target))),
            Some(status) => {
                let pairs = names.flat_map(|(name, span)| {
                    let statuses = every_name(&graph.status_names, old_statuses, status);
                    statuses.map(move |(status, _)| alias(format_smolstr!("{name}+{status}"), span, target))
                });
                bake_list.type_aliases.extend(pairs.skip(1));
            }
        }
    }
    bake_list.type_aliases.sort_by_key(|alias| alias.id);
    bake_list.status_aliases.sort_by_key(|alias| alias.id);
    bake_list.record_aliases.sort_by_key(|alias| alias.id);
    bake_list.level_aliases.sort_by_key(|alias| alias.id);
}

fn check_ids(bake_list: &BakeList, graph: &Graph, diagnostics: &mut Vec<Diagnostic>) {
    let baked = |at: usize| {
        let BakedType { node, status, .. } = bake_list.types[at];
        (graph.name(node, status), graph.types.node(node).definition.span)
    };
    let ids: Vec<Id> = bake_list.types.iter().map(|baked| baked.id).collect();
    diagnostics.extend(collisions(&ids, baked, &bake_list.type_aliases));
    let level = |at: usize| {
        let definition = &graph.types.node(bake_list.levels[at]).definition;
        (SmolStr::new(short_name(&definition.name)), definition.span)
    };
    let ids: Vec<Id> = (0..bake_list.levels.len()).map(|at| Id::of(&level(at).0)).collect();
    diagnostics.extend(collisions(&ids, level, &bake_list.level_aliases));

    for (among, nodes, aliases) in [
        (&graph.status_names, &bake_list.statuses, &bake_list.status_aliases),
        (&graph.types, &bake_list.records, &bake_list.record_aliases),
    ] {
        let definition = |at: usize| &among.node(nodes[at]).definition;
        let ids: Vec<Id> = (0..nodes.len()).map(|at| definition(at).id).collect();
        diagnostics.extend(collisions(
            &ids,
            |at| (definition(at).name.clone(), definition(at).span),
            aliases,
        ));
    }
}

type OldNames<'a> = foldhash::HashMap<u32, Vec<(&'a SmolStr, Span)>>;

fn old_names_by_node(among: &Namespace) -> OldNames<'_> {
    let mut by_node = OldNames::default();
    for old in &among.old_names {
        by_node.entry(old.node).or_default().push((&old.name, old.span));
    }
    by_node
}

/// A node's present name, then its old ones.
fn every_name<'a>(
    among: &'a Namespace,
    old: &'a OldNames<'a>,
    node: u32,
) -> impl Iterator<Item = (&'a SmolStr, Span)> {
    let definition = &among.node(node).definition;
    std::iter::once((&definition.name, definition.span)).chain(old.get(&node).into_iter().flatten().copied())
}

/// Reports each pair of names, present or old, that share an id. Both `ids` and `aliases` must be sorted.
fn collisions(ids: &[Id], named: impl Fn(usize) -> (SmolStr, Span), aliases: &[Alias]) -> Vec<Diagnostic> {
    let old = |alias: &Alias| (alias.name.clone(), alias.span);
    let present = (1..ids.len()).filter(|&at| ids[at - 1] == ids[at]).map(|at| [named(at - 1), named(at)]);
    let former =
        aliases.windows(2).filter(|pair| pair[0].id == pair[1].id).map(|pair| [old(&pair[0]), old(&pair[1])]);
    let mixed =
        aliases.iter().filter_map(|alias| Some([named(ids.binary_search(&alias.id).ok()?), old(alias)]));
    let report = |mut pair: [(SmolStr, Span); 2]| {
        pair.sort_by(|one, other| one.0.cmp(&other.0));
        name_clash((&pair[1].0, pair[1].1), (&pair[0].0, pair[0].1))
    };
    // Two types whose ids collide do so again under each override, so each span is reported only once.
    let mut seen = foldhash::HashSet::default();
    present.chain(former).chain(mixed).map(report).filter(|error| seen.insert(error.span())).collect()
}

/// Each old name of a type or a status counts as another type, since the pack stores it as one.
fn check_type_count(
    wanted: impl Iterator<Item = (u32, Option<u32>)>,
    graph: &Graph,
    [old_types, old_statuses]: &[OldNames<'_>; 2],
) -> Result<(), Box<Diagnostic>> {
    let names = |old: &OldNames<'_>, node: u32| 1 + old.get(&node).map_or(0, Vec::len);
    let mut types = 0;
    for (node, status) in wanted {
        types += names(old_types, node) * status.map_or(1, |status| names(old_statuses, status));
        if types > MAX_TYPES {
            let message = format!("a pack may hold {} types", words::grouped(MAX_TYPES));
            return Err(value_limits::error(message, node, status, graph));
        }
    }
    Ok(())
}
