//! Handles a body's contacts with props after its move.

use crate::TICK;
use crate::body::{Block, Steer};
use crate::content::Catalogue;
use crate::math::{Vec3, max, min};
use crate::moving::project_onto_floor;
use crate::operations::combat::push;
use crate::spatial::BroadPhase;
use crate::state::State;
use crate::thing::Thing;
use crate::tick::contact_properties::{SUPPORT_COSINE, inverse_masses, material_of};
use crate::tick::pairs::{Contact, Pairs};
use crate::tick::props::Row;

/// The speed that a body gives to the prop that blocked it, and to the row of props behind that.
pub(super) struct Shove {
    row: Row,
    /// Points from the first prop to the body.
    normal: Vec3,
    /// The speed along `-normal` that each prop is to have, over the body's ground.
    speed: f64,
    ground_velocity: Vec3,
}

impl Shove {
    pub fn apply(&self, state: &mut State, catalogue: &Catalogue, broad_phase: &mut BroadPhase) {
        for &prop in self.row.props() {
            let speed =
                (self.ground_velocity - state.props[prop].fixture.placement.velocity).dot(self.normal);
            push(prop, self.normal * -max(self.speed - speed, 0.0), state, catalogue, broad_phase);
            state.props[prop].is_pushed = true;
        }
    }
}

/// Reports a body's contacts with the prop that blocked it and the prop that it stands on. Returns the push that
/// it gives the first. `ignored` is only a buffer.
pub(super) fn meet_props(
    thing: Thing,
    state: &mut State,
    catalogue: &Catalogue,
    broad_phase: &mut BroadPhase,
    pairs: &mut Pairs<'_>,
    ignored: &mut Vec<Thing>,
) -> Option<Shove> {
    let mut shove = None;
    let motor = &state.bodies[thing].motor;
    let blocker = motor.block.filter(|block| !block.is_ledge).map(|block| (block.surface, Some(block)));
    let ground = motor.ground.map(|ground| (ground, None));
    for (surface, block) in blocker.into_iter().chain(ground) {
        let is_prop = state.props.get(surface.thing).is_ok();
        if is_prop && pairs.allows(thing, surface.thing, state) {
            let closing_speed = match block {
                Some(block) => {
                    let (closing_speed, given) =
                        share_velocity(thing, &block, state, catalogue, broad_phase, pairs, ignored);
                    shove = given;
                    closing_speed
                }
                None => 0.0,
            };
            let depth = closing_speed * state.settings.tick_length();
            let contact = Contact { point: surface.point, normal: surface.normal, depth, is_trigger: false };
            pairs.report_contact(thing, surface.thing, &contact, &mut state.pending_events);
        }
    }
    shove
}

/// Shares a body's velocity by mass with the prop that blocked it, and with the row of props behind that.
/// Returns their closing speed, and the props' share.
fn share_velocity(
    thing: Thing,
    &Block { ref surface, velocity, .. }: &Block,
    state: &mut State,
    catalogue: &Catalogue,
    broad_phase: &mut BroadPhase,
    pairs: &mut Pairs<'_>,
    ignored: &mut Vec<Thing>,
) -> (f64, Option<Shove>) {
    let mut shove = None;
    let prop = surface.thing;
    let ground = state.bodies[thing].motor.ground;
    let is_walking = ground.is_some() && surface.normal.y > -SUPPORT_COSINE;
    let normal =
        if is_walking { surface.normal.horizontal().unit().unwrap_or_default() } else { surface.normal };
    let ground_velocity = ground.map_or(Vec3::ZERO, |ground| ground.velocity);
    let prop_velocity = state.props[prop].fixture.placement.velocity;
    let closing_speed = max((prop_velocity - velocity - ground_velocity).dot(normal), 0.0);
    let [prop_inverse_mass, body_inverse_mass] = inverse_masses(prop, thing, state, catalogue);
    if prop_inverse_mass > 0.0 {
        let row = Row::behind(prop, -normal, state, broad_phase, pairs, ignored);
        let share = 1.0 / (1.0 + row.mass * body_inverse_mass);
        let speed_of = |velocity: Vec3| (ground_velocity - velocity).dot(normal);
        let prop_speed = speed_of(prop_velocity);
        let mut speed = prop_speed + closing_speed * share;
        // A body that presses on gets its speed back in every tick, and would in the end move anything as fast
        // as it runs. So it gives a load no more than the share of its speed that one impact would.
        let body = &state.bodies[thing];
        let limit = body.speed_limit(&catalogue[body.stats.archetype]);
        let wanted =
            -body.steering.wish.share(body.view.forward, limit).clamp_length(1.0).dot(normal) * limit;
        let mut given_speed = speed;
        if wanted > 0.0 {
            let limit = max(wanted, -velocity.dot(normal)) * share;
            let allowance = extra_friction(prop, state, catalogue);
            // A player that is still gaining speed pushes with a force, which needs no allowance.
            let is_at_full_speed = -velocity.dot(normal) >= 0.99 * wanted;
            let unlimited = if is_at_full_speed { speed + allowance } else { speed };
            given_speed = max(min(unlimited, limit + allowance), prop_speed);
            speed = min(speed, max(limit, prop_speed));
        }
        // The move removed all of the body's speed toward the prop, but the body should keep up with it.
        let kept_speed = if row.is_blocked { 0.0 } else { max(min(speed, -velocity.dot(normal)), 0.0) };
        let kept = normal * -kept_speed;
        // A body that runs into the underside of a prop has lost no upward speed, and must be given none.
        let kept = kept.with_y(min(kept.y, max(velocity.y, 0.0)));
        let kept =
            ground.filter(|_| is_walking).map_or(kept, |ground| project_onto_floor(kept, ground.normal));
        let body = &mut state.bodies[thing];
        body.motor.velocity += kept;
        // A directly steered body gets its horizontal velocity from its wish again in the next tick.
        body.motor.momentum += match body.steer {
            Steer::Player => kept,
            Steer::Direct => Vec3::up(if is_walking { 0.0 } else { kept.y }),
        };
        shove =
            (given_speed > prop_speed).then_some(Shove { row, normal, speed: given_speed, ground_velocity });
    }
    (closing_speed, shove)
}

/// How much more speed its base takes from a sliding prop in one tick than in a standard one. A steady push makes up
/// for that, so that it moves the prop equally fast at every rate.
fn extra_friction(prop: Thing, state: &State, catalogue: &Catalogue) -> f64 {
    let Some(base) = state.props[prop].base else { return 0.0 };
    let [ours, theirs] = [prop, base].map(|thing| material_of(thing, state, catalogue).friction);
    (ours * theirs).sqrt() * state.settings.gravity.length() * (state.settings.tick_length() - TICK)
}
