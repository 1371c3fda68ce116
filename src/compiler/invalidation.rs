//! Decides which resolved types an edit invalidates, and which can be reused.

use std::sync::Arc;

use super::pack_builder::PackBuilder;
use super::resolve_types::{Analysis, Resolved};
use crate::language::{Class, Entry, OwnField, key};
use crate::parse::{Definition, TypeFile};
use crate::resolve::{Assets, BakedType, Graph, Namespace, Node, Status};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Change {
    None,
    /// The definition means the same, but its text may have moved, which affects only the spans of diagnostics.
    Moved,
    Meaning,
}

impl Change {
    fn allows_reuse(self, resolved: &Resolved) -> bool {
        self == Change::None || (self == Change::Moved && resolved.diagnostics.is_empty())
    }
}

/// Returns the new graph, and each baked type's old result if that is still valid. `edits` is `Some` if only
/// those files have changed. `link` builds a graph from scratch.
pub fn carry_over(
    previous: Option<Analysis>,
    edits: Option<&[[Arc<TypeFile>; 2]]>,
    assets: &Assets,
    packer: &mut PackBuilder,
    link: impl FnOnce() -> Graph,
) -> (Graph, Vec<Option<Arc<Resolved>>>) {
    match (previous, edits) {
        (Some(previous), Some(edits))
            if previous.graph.is_unchanged_by(edits)
                && let Some(statuses) = retuned_statuses(&previous.graph, edits) =>
        {
            update_graph_in_place(previous, edits, statuses, packer)
        }
        (previous, _) => {
            packer.forget();
            let graph = link();
            let kept = reusable_results(previous, &graph, assets);
            (graph, kept)
        }
    }
}

/// A status of an edited file: its node, its new definition, and what that resolves to.
type RetunedStatus<'e> = (usize, &'e Arc<Definition>, Status);

/// Returns `None` if one of the statuses has something to report, which only building the graph does.
fn retuned_statuses<'e>(graph: &Graph, edits: &'e [[Arc<TypeFile>; 2]]) -> Option<Vec<RetunedStatus<'e>>> {
    let retune = |new: &'e Arc<Definition>| {
        let index = graph.status_names.with_fold_id(new.fold_id)?;
        Some((index as usize, new, graph.retuned_status(index, new)?))
    };
    edits
        .iter()
        .flat_map(|[_, new]| &new.definitions)
        .filter(|new| new.class == Class::Status)
        .map(retune)
        .collect()
}

/// Swaps the statuses into the graph, and returns how the `override` of each status has changed.
fn swap_statuses(
    graph: &mut Graph,
    statuses: Vec<RetunedStatus<'_>>,
    packer: &mut PackBuilder,
) -> Vec<Change> {
    fn own_values(definition: &Definition) -> impl Iterator<Item = &Entry> {
        definition.table.0.iter().filter(|entry| entry.id != key::OVERRIDE.id)
    }
    let mut changes = vec![Change::None; graph.statuses.len()];
    for (index, new, status) in statuses {
        let old = std::mem::replace(&mut graph.status_names.nodes[index].definition, new.clone());
        // Only types are patched into the last pack.
        if own_values(&old).ne(own_values(new)) {
            packer.forget();
        }
        changes[index] =
            if graph.statuses[index].overrides == status.overrides { Change::Moved } else { Change::Meaning };
        graph.statuses[index] = status;
    }
    changes
}

/// Swaps the edited definitions into the old graph, for edits that [leave it unchanged](Graph::is_unchanged_by). Returns
/// that graph, and each type's old result if that is still valid.
fn update_graph_in_place(
    Analysis { mut graph, types, .. }: Analysis,
    edits: &[[Arc<TypeFile>; 2]],
    statuses: Vec<RetunedStatus<'_>>,
    packer: &mut PackBuilder,
) -> (Graph, Vec<Option<Arc<Resolved>>>) {
    let status_changes = swap_statuses(&mut graph, statuses, packer);
    let mut changes = vec![Change::None; graph.types.nodes.len()];
    for new in edits.iter().flat_map(|[_, new]| &new.definitions).filter(|new| new.class != Class::Status) {
        if let Some(index) = graph.types.with_fold_id(new.fold_id) {
            let old = std::mem::replace(&mut graph.types.nodes[index as usize].definition, new.clone());
            changes[index as usize] = if old.means_same_as(new) { Change::Moved } else { Change::Meaning };
        }
    }
    let inherited = |node: u32| {
        graph.order(node).iter().map(|&ancestor| changes[ancestor as usize]).max().unwrap_or(Change::Meaning)
    };
    let changes: Vec<Change> = graph.types.indices().map(inherited).collect();
    let keep = |(position, (baked, resolved)): (usize, (&BakedType, Arc<Resolved>))| {
        let of_status = baked.status.map_or(Change::None, |status| status_changes[status as usize]);
        if changes[baked.node as usize].max(of_status).allows_reuse(&resolved) {
            return Some(resolved);
        }
        packer.note_replaced(position, resolved);
        None
    };
    let kept = graph.bake_list.types.iter().zip(types).enumerate().map(keep).collect();
    (graph, kept)
}

/// For each baked type of a rebuilt graph, returns its old result if that is still valid.
fn reusable_results(
    previous: Option<Analysis>,
    graph: &Graph,
    assets: &Assets,
) -> Vec<Option<Arc<Resolved>>> {
    let Some(Analysis { graph: old, types: results, .. }) =
        previous.filter(|analysis| has_same_fields(&analysis.graph, graph))
    else {
        return vec![None; graph.bake_list.types.len()];
    };
    let old_indices = old_indices_of(&old.types, &graph.types);
    let own_changes: Vec<Change> = (graph.types.indices().zip(&old_indices))
        .map(|(node, old_index)| {
            let parents = graph.parents(node).iter().map(|&parent| old_indices[parent as usize]);
            match *old_index {
                Some(old_index) if parents.eq(old.parents(old_index).iter().copied().map(Some)) => {
                    change(old.types.node(old_index), graph.types.node(node))
                }
                _ => Change::Meaning,
            }
        })
        .collect();
    let status_changes: Vec<Change> =
        (graph.status_names.nodes.iter().zip(old_indices_of(&old.status_names, &graph.status_names)))
            .map(|(node, old_index)| {
                old_index.map_or(Change::Meaning, |old_index| change(old.status_names.node(old_index), node))
            })
            .collect();

    // Both lists of baked types are sorted by id.
    let mut results = old.bake_list.types.iter().zip(results).peekable();
    let keep = |baked: &BakedType| {
        while results.next_if(|(old, _)| old.id < baked.id).is_some() {}
        let (was, resolved) = results.next_if(|(old, _)| old.id == baked.id)?;
        let inherited = graph.order(baked.node).iter().map(|&node| own_changes[node as usize]);
        let change = inherited.chain(baked.status.map(|status| status_changes[status as usize])).max()?;
        let is_same_type = old_indices[baked.node as usize] == Some(was.node)
            && was.status.is_some() == baked.status.is_some();
        (change.allows_reuse(&resolved) && is_same_type && resolved.has_model_in(assets)).then_some(resolved)
    };
    graph.bake_list.types.iter().map(keep).collect()
}

/// A default that names a type or a file can change with no edit to the settings.
fn has_same_fields(old: &Graph, new: &Graph) -> bool {
    let same =
        |(old, new): (&OwnField, &OwnField)| old.field == new.field && old.applies_to == new.applies_to;
    Arc::ptr_eq(&old.language, &new.language)
        && old.declared.all_fields().zip(new.declared.all_fields()).all(same)
}

/// For each new node, the old one of that name.
fn old_indices_of(old: &Namespace, new: &Namespace) -> Vec<Option<u32>> {
    let old_index_of = |(index, node): (u32, &Node)| match old.nodes.get(index as usize) {
        Some(same_place) if Arc::ptr_eq(&same_place.definition, &node.definition) => Some(index),
        _ => old.with_fold_id(node.definition.fold_id),
    };
    (0..).zip(&new.nodes).map(old_index_of).collect()
}

fn change(old: &Node, new: &Node) -> Change {
    let each = old.definitions().zip(new.definitions()).map(|(old, new)| {
        if Arc::ptr_eq(old, new) {
            Change::None
        } else if old.means_same_as(new) {
            Change::Moved
        } else {
            Change::Meaning
        }
    });
    each.max().filter(|_| old.patches.len() == new.patches.len()).unwrap_or(Change::Meaning)
}
