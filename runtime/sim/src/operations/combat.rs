//! Applies damage, death, pushes and blasts, and releases ropes.

use bodyc_runtime::Id;

use crate::MAX_SPEED;
use crate::body::{Body, PenetrationState, Steering};
use crate::content::Catalogue;
use crate::event::{Cause, Event, Happened, Release};
use crate::geometry::{Convex, separation};
use crate::level::Blast;
use crate::math::{Vec3, max};
use crate::spatial::{BroadPhase, Queries};
use crate::state::State;
use crate::thing::{Kind, Thing};
use crate::world::Filter;

/// The contents of a [`Happened::Damaged`] event.
#[derive(Clone, Copy)]
pub(crate) struct Damage {
    pub amount: f64,
    pub cause: Cause,
    pub by: Option<Thing>,
    pub part: Option<Id>,
}

impl Damage {
    /// Damage that has no attacker.
    pub fn new(amount: f64, cause: Cause) -> Damage {
        Damage { amount, cause, by: None, part: None }
    }
}

/// Damages a body, corpse or prop.
pub(crate) fn damage(thing: Thing, damage: Damage, state: &mut State, broad_phase: &mut BroadPhase) {
    apply_damage(thing, state.bodies.get_mut(thing).ok(), damage, &mut state.pending_events);
    if state.bodies.get(thing).is_ok_and(|body| !body.is_alive()) {
        broad_phase.blockers.remove(thing);
    }
}

/// Reports damage, and takes it from the health of `body`, which is `None` for a prop. All damage comes here.
pub(crate) fn apply_damage(thing: Thing, body: Option<&mut Body>, damage: Damage, events: &mut Vec<Event>) {
    let Damage { amount, cause, by, part } = damage;
    if amount <= 0.0 {
        return;
    }
    events.push(Event::new(thing, Happened::Damaged { amount, cause, by, part }));
    let Some(body) = body.filter(|body| body.is_alive()) else { return };
    // A rounding error's worth of health counts as none, so that sixty hits of a sixtieth each kill.
    body.health = if body.health - amount > 1e-9 * body.stats.health { body.health - amount } else { 0.0 };
    if !body.is_alive() {
        body.steering = Steering::default();
        body.clear_pending_input();
        body.type_state.pending_type = None;
        body.motor.grip = None;
        body.motor.vault = None;
        release_rope(thing, body, Release::Death, events);
        events.push(Event::new(thing, Happened::Died));
        events.push(Event::new(thing, Happened::Killed { cause, by, part }));
    }
}

/// Removes a body's rope and reports why, if the rope is out.
pub(crate) fn release_rope(thing: Thing, body: &mut Body, why: Release, events: &mut Vec<Event>) {
    if body.motor.hook.take().is_some() {
        events.push(Event::new(thing, Happened::RopeReleased { why }));
    }
}

/// Adds `change` to the velocity of a body or prop, unless it is held, immovable or pinned.
pub(crate) fn push(
    thing: Thing,
    change: Vec3,
    state: &mut State,
    catalogue: &Catalogue,
    broad_phase: &mut BroadPhase,
) {
    if let Ok(prop) = state.props.get_mut(thing) {
        if !prop.is_held {
            let velocity = &mut prop.fixture.placement.velocity;
            *velocity = (*velocity + change).clamp_length(MAX_SPEED);
        }
    } else if let Ok(body) = state.bodies.get_mut(thing)
        && !catalogue[body.stats.archetype].is_immovable
        && body.motor.penetration != PenetrationState::Pinned
    {
        body.motor.momentum = (body.motor.momentum + change).clamp_length(MAX_SPEED);
        body.motor.velocity = (body.motor.velocity + change).clamp_length(MAX_SPEED);
        broad_phase.update_body(thing, body, catalogue);
    }
}

/// Pushes and damages the bodies and props that a blast reaches. `targets` is only a buffer.
pub(crate) fn explode(
    centre: Vec3,
    blast: &Blast,
    by: Option<Thing>,
    state: &mut State,
    catalogue: &Catalogue,
    broad_phase: &mut BroadPhase,
    targets: &mut Vec<Thing>,
) {
    broad_phase.list_movables(&Convex::sphere(centre, blast.radius).bounds(), &state.bodies, targets);
    for &thing in targets.iter() {
        let queries = Queries::new(state, catalogue, broad_phase);
        let Some((strength, middle)) = exposure(thing, centre, blast.radius, state, &queries) else {
            continue;
        };
        let direction = (middle - centre).unit().unwrap_or(Vec3::Y);
        push(thing, direction * (blast.push * strength), state, catalogue, broad_phase);
        damage(
            thing,
            Damage { amount: blast.damage * strength, cause: Cause::Blast, by, part: None },
            state,
            broad_phase,
        );
    }
}

/// Returns the fraction of a blast's strength that reaches a thing's nearest point, and the thing's middle.
///
/// It returns `None` if the thing is out of range, or if cover hides its middle, its top and its nearest point.
fn exposure(
    thing: Thing,
    centre: Vec3,
    radius: f64,
    state: &State,
    queries: &Queries<'_>,
) -> Option<(f64, Vec3)> {
    let point = Convex::sphere(centre, 0.0);
    let measure = |shape: Convex| separation(&point, Vec3::ZERO, &shape, state.settings.method());
    let (nearest, middle, top) = if thing.kind() == Kind::Body {
        let body = &state.bodies[thing];
        (measure(body.shape.at(body.position)), body.centre(), body.eye())
    } else {
        let prop = &state.props[thing].fixture;
        let nearest = prop.convex_shapes(thing).map(measure).min_by(|a, b| a.gap.total_cmp(&b.gap))?;
        let middle = prop.placement.pose.apply(prop.centre());
        (nearest, middle, middle.with_y(prop.bounds().max.y))
    };
    let ignored = [thing];
    let is_exposed = |target: &Vec3| queries.ray(centre, *target, Filter::BLAST.ignoring(&ignored)).is_none();
    let strength = 1.0 - max(nearest.gap, 0.0) / radius;
    (strength > 0.0 && [middle, top, nearest.point].iter().any(is_exposed)).then_some((strength, middle))
}
