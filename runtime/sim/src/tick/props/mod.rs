//! The phases that move props.
//!
//! A prop is swept, as a body is, so it neither sinks into things nor passes through them, and a resting prop
//! does not move at all. Only a spawn, a spin, a lift or debris makes an overlap that has to be pushed apart.

mod lip;
mod motion;
mod overlaps;
mod riding;
mod row;
mod shove;
mod sleep;
mod solver;
mod step;
mod sweep;

use overlaps::push_apart;
pub(crate) use riding::{carry_props, find_prop_bases};
pub(super) use row::Row;
pub(crate) use step::PropBuffers;
use step::PropStep;

use super::pairs::Pairs;
use crate::content::Catalogue;
use crate::operations::BodyBuffers;
use crate::spatial::BroadPhase;
use crate::state::State;

/// How many times each prop is pushed out of overlaps in one tick, and how many times it is swept.
const PASSES: usize = 4;

/// Moves each prop by its own velocity, and resolves its contacts.
pub(crate) fn move_props(
    state: &mut State,
    catalogue: &Catalogue,
    broad_phase: &mut BroadPhase,
    pairs: &mut Pairs<'_>,
    buffers: &mut PropBuffers,
    body_buffers: &mut BodyBuffers,
) {
    let mut step = PropStep::new(state, catalogue, broad_phase, pairs, buffers);
    step.start_awake_props();
    for _ in 0..PASSES {
        step.for_each_prop(|step, prop| push_apart(step, prop, body_buffers));
    }
    step.for_each_prop(PropStep::start_sweeps);
    step.for_each_prop(PropStep::keep_support);
    if !step.timestep.is_standard() {
        step.solve_contacts();
        step.for_each_prop(PropStep::find_lead);
    }
    for _ in 0..PASSES {
        step.solve_contacts();
        step.for_each_prop(|step, prop| step.progress(prop).is_swept = false);
        step.for_each_prop(|step, prop| step.sweep(prop, 0));
    }
    step.solve_contacts();
    step.for_each_prop(PropStep::slide);
    step.for_each_prop(PropStep::finish);
    if step.state.settings.sleep {
        step.put_to_sleep();
    }
}
