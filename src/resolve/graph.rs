//! The graph of a whole project: its types, their inheritance orders and its statuses.
//!
//! `build_graph.rs` makes it.

use std::cmp::Reverse;
use std::sync::Arc;

use smol_str::{SmolStr, format_smolstr};

use super::bake_list::BakeList;
use super::namespace::Namespace;
use super::own_fields::OwnFieldValue;
use super::status::Status;
use crate::diagnostic::Diagnostic;
use crate::language::{Class, Declarations, Key, Language, Operation, OwnTable, Table};
use crate::parse::{Definition, TypeFile};

#[derive(Clone, Debug)]
pub struct Graph {
    pub language: Arc<Language>,
    /// The language's declarations, with the names and paths in them bound.
    pub declared: Declarations,
    /// The types, the records and the levels.
    pub types: Namespace,
    pub status_names: Namespace,
    /// One for each node of `status_names`.
    pub statuses: Vec<Status>,
    pub bake_list: BakeList,
    /// The values of each record in the bake list.
    pub records: Vec<Vec<OwnFieldValue>>,
    pub diagnostics: Vec<Diagnostic>,
    /// Every type's parents and order, which its node refers to by range.
    pub(super) links: Vec<u32>,
}

impl Graph {
    /// Whether building the graph again after these edits would give the same graph, apart from the numbers in its
    /// statuses. Each edit is a file before and after. Most saves only change a value, and linking ten thousand types
    /// again would cost more than all the rest of such a rebuild.
    pub fn is_unchanged_by(&self, edits: &[[Arc<TypeFile>; 2]]) -> bool {
        let was_fully_read = |file: &TypeFile| file.lost_names.is_empty() && !file.is_lost;
        let can_replace = |(old, new): (&Arc<Definition>, &Arc<Definition>)| {
            let is_status = old.class == Class::Status;
            let among = if is_status { &self.status_names } else { &self.types };
            let node = among.with_fold_id(old.fold_id).map(|index| among.node(index));
            // The graph holds the final values of records, so an edit to a record rebuilds it.
            node.is_some_and(|node| Arc::ptr_eq(&node.definition, old))
                && old.has_same_links(new)
                && !old.class.is_record()
                && (!is_status || old.table.differs_only_in_numbers(&new.table))
        };
        self.diagnostics.is_empty()
            && edits.iter().all(|[old, new]| {
                was_fully_read(old)
                    && was_fully_read(new)
                    && old.definitions.len() == new.definitions.len()
                    && old.definitions.iter().zip(&new.definitions).all(can_replace)
            })
    }

    /// The own fields that a type, status or record of this class has values for.
    pub fn own_fields(&self, class: Class) -> &OwnTable {
        if let Class::Record(kind) = class { self.declared.record_kind(kind) } else { &self.declared.fields }
    }

    /// The node of the record of this kind, or with no kind of the type, that a field calls `name`.
    pub fn find(&self, record_kind: Option<u16>, name: &str) -> Option<u32> {
        match record_kind {
            Some(kind) => self.types.index_of(&format!("{}.{name}", self.declared.record_kind(kind).name)),
            None => self.types.index_of(name).filter(|_| !name.contains('.')),
        }
    }

    pub fn find_level(&self, name: &str) -> Option<u32> {
        self.types.index_of(&format!("{}.{name}", Class::Level.name()))
    }

    /// Sorts statuses as the runtime ranks them: the highest priority first, and then by name.
    pub fn sort_by_precedence(&self, statuses: &mut [u32]) {
        statuses.sort_by_key(|&status| {
            (Reverse(self.statuses[status as usize].priority()), self.status_names.node(status).name())
        });
    }

    /// The types that `node` inherits from, in the order in which they apply, and then itself.
    pub fn order(&self, node: u32) -> &[u32] {
        &self.links[self.types.node(node).order.clone()]
    }

    pub fn ancestors(&self, node: u32) -> &[u32] {
        self.order(node).split_last().map_or(&[], |(_, ancestors)| ancestors)
    }

    pub fn parents(&self, node: u32) -> &[u32] {
        &self.links[self.types.node(node).parents.clone()]
    }

    /// The steps for an order: the definition of each type in it, followed by its patches.
    pub fn steps_of<'a>(&'a self, order: &'a [u32]) -> impl Iterator<Item = Step<'a>> {
        order.iter().flat_map(|&index| {
            self.types.node(index).definitions().map(move |definition| Step::of(definition, Some(index)))
        })
    }

    /// Every step that applies to a type. For a derived type, the status's `override` comes last.
    pub fn steps(&self, node: u32, status: Option<u32>) -> Vec<Step<'_>> {
        let mut steps = Vec::with_capacity(self.order(node).len() + 1);
        steps.extend(self.steps_of(self.order(node)));
        steps.extend(status.and_then(|status| {
            let table = self.statuses[status as usize].overrides.as_ref()?;
            Some(Step { table, definition: &self.status_names.node(status).definition, node: None })
        }));
        steps
    }

    /// A baked type's name, such as `soldier` or `soldier+bloated`.
    pub fn name(&self, node: u32, status: Option<u32>) -> SmolStr {
        let name = self.types.node(node).name();
        match status {
            None => name.clone(),
            Some(status) => format_smolstr!("{name}+{}", self.status_names.node(status).name()),
        }
    }
}

/// One table that a merge applies: a definition, a patch or a status's `override`.
#[derive(Clone, Copy, Debug)]
pub struct Step<'a> {
    pub table: &'a Table,
    pub definition: &'a Definition,
    /// The type that the step belongs to. A status belongs to none, and counts as a descendant of every type.
    pub node: Option<u32>,
}

impl<'a> Step<'a> {
    pub fn of(definition: &'a Definition, node: Option<u32>) -> Step<'a> {
        Step { table: &definition.table, definition, node }
    }

    /// Whether it writes or changes this field of the type.
    pub fn mentions(&self, field: Key) -> bool {
        let changes = |operation: &Operation| {
            self.table.get(operation.key()).is_some_and(|operands| operands.get(field).is_some())
        };
        self.table.get(field).is_some() || Operation::ALL.iter().any(changes)
    }

    pub fn descends_from(&self, other: &Step<'_>, graph: &Graph) -> bool {
        self.node
            .zip(other.node)
            .is_none_or(|(descendant, ancestor)| graph.order(descendant).contains(&ancestor))
    }
}
