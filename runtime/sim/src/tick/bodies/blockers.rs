//! The parts of the bodies' phase that deal with bodies which block others.

use super::riding::find_ride;
use crate::body::Steer;
use crate::content::Catalogue;
use crate::math::{Vec3, max, min};
use crate::moving::project_onto_floor;
use crate::spatial::BroadPhase;
use crate::state::State;
use crate::thing::Thing;
use crate::tick::pairs::{Contact, Pairs};

/// Shows each blocker where its ride is about to take it, so that riders meet each other in the right places
/// whichever of them steps first.
pub(super) fn carry_blockers(state: &State, catalogue: &Catalogue, broad_phase: &mut BroadPhase) {
    if broad_phase.blockers.shapes().is_some() {
        for (thing, body) in state.bodies.iter() {
            let offset = find_ride(body, state).map_or(Vec3::ZERO, |ride| ride.motion);
            broad_phase.blockers.update(thing, body, &catalogue[body.stats.archetype], offset);
        }
    }
}

/// Reports a body's contacts with the bodies that it ran into or stands on. A body that ran into one which is
/// moving off keeps as much of its speed as it needs to follow.
pub(super) fn follow_and_report_blockers(thing: Thing, state: &mut State, pairs: &mut Pairs<'_>) {
    let motor = &state.bodies[thing].motor;
    let blocker = motor.block.filter(|block| !block.is_ledge).map(|block| (block.surface, block.velocity));
    for (surface, velocity) in blocker.into_iter().chain(motor.ground.map(|ground| (ground, Vec3::ZERO))) {
        let Ok(other) = state.bodies.get(surface.thing) else { continue };
        let ahead = -surface.normal.horizontal().unit().unwrap_or_default();
        let speed = max(velocity.dot(ahead), 0.0);
        let kept_speed = min(speed, max(other.motor.velocity.dot(ahead), 0.0));
        let body = &mut state.bodies[thing];
        let kept = ahead * kept_speed;
        let kept = body.motor.ground.map_or(kept, |ground| project_onto_floor(kept, ground.normal));
        body.motor.velocity += kept;
        if body.steer == Steer::Player {
            body.motor.momentum += kept;
        }
        if pairs.allows(thing, surface.thing, state) {
            let depth = (speed - kept_speed) * state.settings.tick_length();
            let contact = Contact { point: surface.point, normal: surface.normal, depth, is_trigger: false };
            pairs.report_contact(thing, surface.thing, &contact, &mut state.pending_events);
        }
    }
}
