//! The phase that counts down statuses and removes those that have run out.

use crate::body::ActiveStatus;
use crate::content::Catalogue;
use crate::event::{Event, Happened};
use crate::operations::type_changes::{apply_stats, forget_unused_archetypes};
use crate::operations::{BodyBuffers, BodyContext};
use crate::spatial::BroadPhase;
use crate::state::State;
use crate::thing::Thing;

pub(crate) fn expire_statuses(
    state: &mut State,
    catalogue: &mut Catalogue,
    broad_phase: &mut BroadPhase,
    body_buffers: &mut BodyBuffers,
) {
    for index in state.bodies.indices() {
        if let Some(thing) = state.bodies.handle_at(index) {
            expire_statuses_of(thing, state, catalogue, broad_phase, body_buffers);
        }
    }
    forget_unused_archetypes(state, catalogue);
}

#[inline]
pub(crate) fn expire_statuses_of(
    thing: Thing,
    state: &mut State,
    catalogue: &mut Catalogue,
    broad_phase: &mut BroadPhase,
    body_buffers: &mut BodyBuffers,
) {
    let body = &mut state.bodies[thing];
    if !body.is_active || body.type_state.statuses.is_empty() {
        return;
    }
    // The body's own type was found when its stats were last worked out, so `stats` cannot fail.
    if count_down(thing, &mut body.type_state.statuses, &mut state.pending_events)
        && let Ok(stats) = body.type_state.stats(catalogue)
    {
        apply_stats(&mut BodyContext::new(thing, state, catalogue, broad_phase, body_buffers), stats);
    }
}

/// Takes a tick from each timed status, and returns whether any ended.
fn count_down(thing: Thing, statuses: &mut Vec<ActiveStatus>, events: &mut Vec<Event>) -> bool {
    let count_before = statuses.len();
    statuses.retain_mut(|active| {
        active.ticks_left = active.ticks_left.map(|ticks| ticks.saturating_sub(1));
        let has_ended = active.ticks_left == Some(0);
        if has_ended {
            events.push(Event::new(thing, Happened::StatusEnded { status: active.status }));
        }
        !has_ended
    });
    statuses.len() < count_before
}
