//! Moves the hook of a body's grapple rope, and works out the rope's pull.

use bodyc_runtime::Rope;

use crate::body::Hook;
use crate::content::Catalogue;
use crate::event::{Happened, Release};
use crate::math::{Pose, Vec3};
use crate::operations::combat::release_rope;
use crate::spatial::{BroadPhase, Queries};
use crate::state::State;
use crate::thing::{Kind, Thing};
use crate::world::Filter;

/// Moves a body's hook, if it is out, and returns the acceleration that the rope gives the body.
#[inline]
pub(super) fn update_rope(
    thing: Thing,
    state: &mut State,
    catalogue: &Catalogue,
    broad_phase: &BroadPhase,
) -> Vec3 {
    let body = &state.bodies[thing];
    let Some(hook) = body.motor.hook else { return Vec3::ZERO };
    let rope = &catalogue[body.stats.archetype].rope;
    let next = match hook.anchor {
        _ if body.buttons().jump && !body.motor.was_jump_held => Err(Release::Jump),
        None => fly_hook(thing, hook, rope, state, &Queries::new(state, catalogue, broad_phase)),
        Some(anchor) => follow_anchor(anchor, hook, state),
    };
    let body = &mut state.bodies[thing];
    match next {
        Ok(next) => body.motor.hook = Some(next),
        Err(why) => release_rope(thing, body, why, &mut state.pending_events),
    }
    let Ok(Hook { anchor: Some(to), position, .. }) = next else { return Vec3::ZERO };
    let offset = position - body.centre();
    if hook.anchor.is_none() {
        body.clear_fall_speeds();
        state.report(thing, Happened::RopeAttached { to });
    }
    let taut = offset.direction_and_length().filter(|(_, length)| *length > rope.slack.into());
    taut.map_or(Vec3::ZERO, |(direction, _)| direction * f64::from(rope.pull))
}

/// Moves a hook that has not yet attached, and attaches it to the first thing that it hits.
fn fly_hook(
    owner: Thing,
    hook: Hook,
    rope: &Rope,
    state: &State,
    queries: &Queries<'_>,
) -> Result<Hook, Release> {
    if (f64::from(hook.ticks_flown) + 0.5) * state.settings.tick_length() > rope.timeout.into() {
        return Err(Release::Missed);
    }
    let position = hook.position + hook.aim * (f64::from(rope.speed) * state.settings.tick_length());
    let Some(hit) = queries.ray(hook.position, position, Filter::SHOT.ignoring(&[owner])) else {
        return Ok(Hook { position, ticks_flown: hook.ticks_flown.saturating_add(1), ..hook });
    };
    let hook = Hook { position: hit.point, anchor: Some(hit.thing), ..hook };
    match hit.thing.kind() {
        Kind::Body if !rope.grabs_bodies => Err(Release::Missed),
        // The pose of a host's solid is unknown, so the hook moves on at the velocity that the solid had when hit.
        Kind::Host => Ok(Hook { aim: hit.velocity, ..hook }),
        _ => {
            let (pose, trips) = locate_anchor(hit.thing, state).map_err(|_| Release::Missed)?;
            Ok(Hook { aim: pose.apply_inverse(hit.point), trips, ..hook })
        }
    }
}

/// Moves an attached hook with its anchor.
fn follow_anchor(anchor: Thing, hook: Hook, state: &State) -> Result<Hook, Release> {
    if anchor.kind() == Kind::Host {
        return Ok(Hook { position: hook.position + hook.aim * state.settings.tick_length(), ..hook });
    }
    let (pose, teleport_count) = locate_anchor(anchor, state)?;
    if teleport_count == hook.trips {
        Ok(Hook { position: pose.apply(hook.aim), ..hook })
    } else {
        Err(Release::Portal)
    }
}

/// Returns an anchor's pose and how often it has been teleported, or why a rope cannot hold it.
fn locate_anchor(anchor: Thing, state: &State) -> Result<(Pose, u32), Release> {
    if let Ok(body) = state.bodies.get(anchor) {
        return match (body.is_active, body.is_alive()) {
            (false, _) => Err(Release::Gone),
            (_, false) => Err(Release::Death),
            _ => Ok((Pose::at(body.position), body.teleport_count)),
        };
    }
    let fixture = state.fixture(anchor).ok().filter(|fixture| fixture.is_active).ok_or(Release::Gone)?;
    Ok((fixture.placement.pose, state.props.get(anchor).map_or(0, |prop| prop.teleport_count)))
}
