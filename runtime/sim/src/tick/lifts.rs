//! The phase that moves lifts, which are solids that have a velocity, a path or a spin.

use std::ops::Bound::{Excluded, Unbounded};

use crate::math::Vec3;
use crate::operations::fixtures;
use crate::spatial::{BroadPhase, SolidChange};
use crate::state::State;

/// Moves each lift by its velocity and spin. Whatever rides or blocks a lift reacts in its own step.
pub(crate) fn move_lifts(state: &mut State, broad_phase: &mut BroadPhase) {
    // Moving a lift can remove it from the set, so the loop searches afresh each time.
    let mut last = Unbounded;
    let tick_length = state.settings.tick_length();
    while let Some(&thing) = broad_phase.lifts.range((last, Unbounded)).next() {
        last = Excluded(thing);
        let moved = fixtures::edit(thing, SolidChange::Placement, state, broad_phase, |lift| {
            lift.advance(tick_length)
        });
        // A move fails at the edge of the world, or in a world that cannot hold the new pose. The lift stops
        // there, so that its riders stop too.
        if moved.is_err() {
            let _ = fixtures::edit(thing, SolidChange::Placement, state, broad_phase, |lift| {
                lift.placement = lift.placement.velocity(Vec3::ZERO).spin(Vec3::ZERO);
                lift.path = None;
                lift.clear_last_move();
            });
        }
    }
}
