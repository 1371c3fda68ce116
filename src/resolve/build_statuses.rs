//! Merges each status with its patches, and works out which bodies it applies to.

use std::sync::Arc;

use bodyc_runtime::fields;
use bodyc_runtime::layout::MAX_STATUSES_WITH_MODIFY;
use foldhash::{HashMap, HashSet};

use super::graph::{Graph, Step};
use super::merge::merge;
use super::merged_tree::MergedEntry;
use super::modifiers;
use super::namespace::Node;
use super::own_fields::{self, FieldOwner};
use super::status::{Status, StatusAction, StatusOutcome};
use super::unset::check_unsets;
use crate::diagnostic::{Code, Diagnostic, words};
use crate::language::{Class, Key, Value, key};
use crate::parse::Definition;

/// The most pairs of a status and a body that may need an outcome of their own.
const MAX_PAIRS: usize = 20_000_000;

/// The types that a status names, as nodes.
#[derive(Default)]
struct Targets {
    applies_to: Option<HashSet<u32>>,
    except: HashSet<u32>,
    wear_for: HashMap<u32, u32>,
    /// The outcome for a body that the status applies to and that `wear_for` does not name.
    outcome: StatusOutcome,
}

pub fn resolve_all(graph: &Graph, diagnostics: &mut Vec<Diagnostic>) -> Vec<Status> {
    let (mut statuses, all_targets): (Vec<Status>, Vec<Targets>) =
        graph.status_names.nodes.iter().map(|node| resolve(node, graph, diagnostics)).unzip();

    if let Some(extra) = graph.status_names.nodes.get(MAX_STATUSES_WITH_MODIFY)
        && statuses.iter().any(|status| !status.modifiers.is_empty())
    {
        let message = format!(
            "a project that uses `modify` may have {} statuses",
            words::grouped(MAX_STATUSES_WITH_MODIFY)
        );
        diagnostics
            .push(Diagnostic::new(Code::Limit, message).label(extra.definition.span, "this is one too many"));
    }

    let bodies: Vec<u32> =
        graph.types.indices().filter(|&node| graph.types.node(node).is_baked_body()).collect();
    let members = family_members(graph, &bodies, &all_targets);
    let mut pairs = 0;
    for ((status, targets), node) in statuses.iter_mut().zip(&all_targets).zip(&graph.status_names.nodes) {
        let mut listed: Vec<u32> = targets.families().flat_map(|family| &members[&family]).copied().collect();
        match (&targets.applies_to, targets.outcome) {
            (None, StatusOutcome::Overridden) => listed.clone_from(&bodies),
            (None, outcome) => status.usual = outcome,
            (Some(_), _) => {}
        }
        pairs += listed.len();
        if pairs > MAX_PAIRS {
            let message = format!(
                "the statuses single out more than {} bodies between them",
                words::grouped(MAX_PAIRS)
            );
            diagnostics
                .push(Diagnostic::new(Code::Limit, message).label(node.definition.span, "passed here"));
            break;
        }
        listed.sort_unstable();
        listed.dedup();
        let outcomes = listed.into_iter().map(|body| (body, targets.outcome_for(graph.order(body))));
        status.exceptions = outcomes.filter(|&(_, outcome)| outcome != status.usual).collect();
    }
    statuses
}

impl Graph {
    /// Resolves a status again with a `definition` that differs from its own only in numbers, and so applies to the same
    /// bodies. Returns `None` if there is anything to report.
    pub fn retuned_status(&self, index: u32, definition: &Arc<Definition>) -> Option<Status> {
        let node = Node { definition: definition.clone(), ..self.status_names.node(index).clone() };
        let mut diagnostics = Vec::new();
        let (status, _) = resolve(&node, self, &mut diagnostics);
        let Status { usual, exceptions, .. } = &self.statuses[index as usize];
        diagnostics.is_empty().then(|| Status { usual: *usual, exceptions: exceptions.clone(), ..status })
    }
}

fn resolve(node: &Node, graph: &Graph, diagnostics: &mut Vec<Diagnostic>) -> (Status, Targets) {
    if !node.is_sound {
        return Default::default();
    }
    let steps: Vec<Step<'_>> = node.definitions().map(|definition| Step::of(definition, None)).collect();
    let mut found = Vec::new();
    for (position, step) in steps.iter().enumerate() {
        check_unsets(step, &steps[..position], &mut found);
    }
    let root = merge(&steps, Class::Status, graph, &mut found);
    let wear = [key::WEAR, key::WEAR_FOR].into_iter().find_map(|key| root.get(key));
    let overrides = root.get(key::OVERRIDE);
    let owner = FieldOwner::of(node);
    let mut status = Status {
        data: own_fields::values(
            root.get(key::DATA),
            root.is_doubtful(),
            &owner,
            &graph.declared,
            &graph.types,
            &mut found,
        ),
        allow: root.allowed(),
        ..Status::default()
    };
    status.values.read(&fields::statuses::TABLE, &root);
    if let Some(modify) = root.get(key::MODIFY) {
        status.modifiers = modifiers::flatten(&modify.to_table(), &graph.declared, &mut found);
    }

    let index = |value: &Value| graph.types.index_of(value.text()?);
    let set = |key: Key| {
        root.get(key).map(|list| list.value().items().iter().filter_map(|item| index(&item.value)).collect())
    };
    let families = root.get(key::WEAR_FOR).map_or(&[][..], MergedEntry::children).iter();
    let mut targets = Targets {
        applies_to: set(key::APPLIES_TO),
        except: set(key::EXCEPT).unwrap_or_default(),
        wear_for: families
            .filter_map(|family| Some((graph.types.index_of(family.key())?, index(family.value())?)))
            .collect(),
        outcome: root
            .get(key::WEAR)
            .and_then(|wear| index(wear.value()))
            .map_or(StatusOutcome::Keeps, StatusOutcome::Wears),
    };
    match (wear, overrides) {
        (Some(wear), Some(overrides)) => found.push(
            Diagnostic::new(
                Code::ConflictingFields,
                format!("`{}` has both `{}` and `override`", node.name(), wear.key()),
            )
            .label(overrides.entry.key_span, "this changes the type being worn")
            .label(wear.entry.key_span, "this replaces it")
            .help("make two statuses, or wear a type that has these values already"),
        ),
        (Some(_), None) => status.action = StatusAction::Wear,
        (None, Some(overrides)) => {
            status.action = StatusAction::Override;
            status.overrides = Some(overrides.to_table());
            // If `applies_to` or `except` is wrong, no types are derived: the override could otherwise get
            // errors for a body that it was not meant for.
            let is_sure = [key::APPLIES_TO, key::EXCEPT]
                .iter()
                .all(|&key| root.get(key).is_none_or(|list| !list.is_poisoned()));
            targets.outcome = if is_sure { StatusOutcome::Overridden } else { StatusOutcome::Keeps };
        }
        (None, None) => {}
    }
    diagnostics.extend(found.into_iter().map(|diagnostic| diagnostic.within(node.definition.span)));
    (status, targets)
}

impl Targets {
    fn families(&self) -> impl Iterator<Item = u32> {
        self.applies_to.iter().flatten().chain(&self.except).chain(self.wear_for.keys()).copied()
    }

    /// The outcome for a body with this inheritance order. If several keys of `wear_for` match, the most
    /// specific type wins: the last one in the order.
    fn outcome_for(&self, order: &[u32]) -> StatusOutcome {
        let is_in = |families: &HashSet<u32>| order.iter().any(|node| families.contains(node));
        if is_in(&self.except) || !self.applies_to.as_ref().is_none_or(is_in) {
            return StatusOutcome::Immune;
        }
        order
            .iter()
            .rev()
            .find_map(|node| self.wear_for.get(node))
            .map_or(self.outcome, |&worn| StatusOutcome::Wears(worn))
    }
}

/// The baked bodies that descend from each type that some status names.
fn family_members(graph: &Graph, bodies: &[u32], all_targets: &[Targets]) -> HashMap<u32, Vec<u32>> {
    let mut members: HashMap<u32, Vec<u32>> =
        all_targets.iter().flat_map(Targets::families).map(|family| (family, Vec::new())).collect();
    for &body in bodies {
        for family in graph.order(body) {
            if let Some(list) = members.get_mut(family) {
                list.push(body);
            }
        }
    }
    members
}
