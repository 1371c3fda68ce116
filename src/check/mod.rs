//! The rules that check finished types, one to a file. The rules that check scenes and the tables of levels are in `scene`.

mod bounds_index;
mod buried_part;
mod costly_prop;
mod crouch_taller;
mod generated_collision;
pub mod hidden_override;
mod id_collision;
mod implausible_multiplier;
mod implausible_size;
mod ineffective_fit;
pub mod ineffective_modify;
mod ineffective_pose;
mod ineffective_target;
pub mod level_start;
mod liquid_name;
pub mod map_key_case;
mod mesh_height;
mod overflow;
mod part_outside_shape;
mod part_volume;
mod replaced_scale;
mod resized_shape;
pub mod scene;
mod shapeless;
mod stance_name;
mod unknown_stance;
mod unplaced_part;

pub use liquid_name::liquid_names;
pub use shapeless::{NEEDS_COLLISION, join as join_shapeless, shapeless_error_covers};

use crate::diagnostic::Diagnostic;
use crate::language::Class;
use crate::resolve::{Draft, Finished, Graph, Step, merge};

/// Runs the rules for statuses and own fields.
pub fn check_graph(graph: &Graph, diagnostics: &mut Vec<Diagnostic>) {
    let mut targets = ineffective_target::Targets::new(graph);
    targets.check_own_fields(diagnostics);
    for status in graph.status_names.nodes.iter().filter(|status| status.is_sound) {
        let steps = Vec::from_iter(status.definitions().map(|definition| Step::of(definition, None)));
        let root = merge(&steps, Class::Status, graph, &mut Vec::new());
        let mut found = Vec::new();
        targets.check_status(&root, &mut found);
        implausible_multiplier::check_status(&root, &mut found);
        diagnostics.extend(found.into_iter().map(|warning| warning.within(status.definition.span)));
    }
}

/// Runs every rule on one type, and adds what they find to `draft.diagnostics`.
pub fn check<'a>(draft: &mut Draft<'a>, finished: &Finished<'a>) {
    shapeless::check(draft, finished);
    generated_collision::check(draft);
    id_collision::check(draft, finished);
    ineffective_fit::check(draft, finished);
    ineffective_pose::check(draft, finished);
    unknown_stance::check(draft);
    stance_name::check(draft);
    implausible_multiplier::check(draft, finished);
    replaced_scale::check(draft, finished);
    costly_prop::check(draft, finished);
    // If a type's size is wrong, the rules that compare its shape and parts would only repeat that fault.
    if overflow::check(draft, finished) && implausible_size::check(draft, finished) {
        mesh_height::check(draft, finished);
        crouch_taller::check(draft, finished);
        part_outside_shape::check(draft, finished);
        resized_shape::check(draft, finished);
        unplaced_part::check(draft, finished);
        buried_part::check(draft, finished);
    }
}
