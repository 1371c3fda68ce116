//! The two phases that let props ride lifts. A prop's base is the solid under it, perhaps through other props.

use super::solver::ContactConstraint;
use super::sweep::{MAX_CHAIN, Obstacles, advance_prop, cast_prop};
use crate::level::{Fixture, Frame, Prop};
use crate::math::Vec3;
use crate::moving::SKIN;
use crate::operations::fixtures::request_overlap_checks;
use crate::slots::Slots;
use crate::spatial::BroadPhase;
use crate::state::State;
use crate::thing::{Kind, Thing};
use crate::tick::contact_properties::{is_supporting, solid_ground_of};
use crate::tick::pairs::Pairs;
use crate::world::Hit;

/// The most props that a new prop looks down through to find its base.
const MAX_STACK_HEIGHT: usize = 64;
/// A prop that moves over its base more slowly than this, in m/s, follows every change in the base's velocity.
const MAX_GRIP_SLIP: f64 = 0.1;

/// Finds the base of each prop that has just been placed, so that it rides a lift from its first tick.
///
/// `ignored` is only a buffer.
pub(crate) fn find_prop_bases(
    state: &mut State,
    broad_phase: &BroadPhase,
    pairs: &mut Pairs<'_>,
    ignored: &mut Vec<Thing>,
) {
    if broad_phase.lifts.is_empty() {
        return;
    }
    for index in state.props.indices() {
        let Some((thing, prop)) = state.props.at(index) else { continue };
        let is_just_placed = prop.base.is_none() && prop.needs_overlap_check && prop.own_motion == Vec3::ZERO;
        if prop.fixture.is_active && is_just_placed && prop.is_under_gravity() {
            let base = find_base(thing, state, broad_phase, pairs, ignored);
            let prop = &mut state.props[thing];
            prop.base = base;
            // A prop that was given a velocity keeps it, and the lift's is not added.
            if prop.fixture.placement.velocity != Vec3::ZERO
                && let Some(lift) = base.and_then(|base| state.solids.get(base).ok())
            {
                prop.base_velocity = lift.placement.velocity;
            }
        }
    }
}

fn find_base(
    mut prop: Thing,
    state: &State,
    broad_phase: &BroadPhase,
    pairs: &mut Pairs<'_>,
    ignored: &mut Vec<Thing>,
) -> Option<Thing> {
    let gravity = state.settings.gravity;
    let probe = gravity.unit()? * (2.0 * SKIN);
    for _ in 0..MAX_STACK_HEIGHT {
        let (_, hit) = cast_prop(prop, probe, Obstacles::EVERYTHING, state, broad_phase, pairs, ignored);
        let support = hit.filter(|hit| is_supporting(hit.normal, gravity))?.thing;
        match support.kind() {
            Kind::Prop => prop = support,
            Kind::Solid => return Some(support),
            Kind::Body => return solid_ground_of(&state.bodies[support]).map(|ground| ground.thing),
            Kind::Host | Kind::Volume | Kind::Projectile => return None,
        }
    }
    None
}

/// Notes where each prop starts the tick, and moves it along with its base. `ignored` is only a buffer.
pub(crate) fn carry_props(
    state: &mut State,
    broad_phase: &mut BroadPhase,
    pairs: &mut Pairs<'_>,
    ignored: &mut Vec<Thing>,
) {
    let tick_length = state.settings.tick_length();
    for index in state.props.indices() {
        let Some((thing, _)) = state.props.at(index).filter(|(_, prop)| prop.fixture.is_active) else {
            continue;
        };
        let prop = &mut state.props[thing];
        prop.fixture.clear_last_move();
        let Some(base) = prop.base else {
            follow_frame(prop, &state.solids, tick_length);
            continue;
        };
        let lift = state.solids.get(base).ok().filter(|solid| solid.is_active);
        let base_velocity = match lift {
            Some(lift) if lift.last_turn != Vec3::ZERO => {
                lift.motion_from(prop.fixture.pivot(), tick_length) / tick_length
            }
            Some(lift) => lift.placement.velocity,
            None if base.kind() == Kind::Host => prop.base_velocity,
            None => Vec3::ZERO,
        };
        let turn = Vec3::up(lift.map_or(0.0, |lift| lift.last_turn.y));
        if [base_velocity, prop.base_velocity, turn] != [Vec3::ZERO; 3] {
            prop.fixture.turn(turn);
            // A prop that is sliding follows its base up and down, and friction sees to the rest.
            let change = base_velocity - prop.base_velocity;
            let slip = prop.fixture.placement.velocity - prop.base_velocity;
            prop.fixture.placement.velocity += match state.settings.gravity.unit() {
                Some(down) if slip.length() > MAX_GRIP_SLIP => down * change.dot(down),
                _ => change,
            };
            prop.base_velocity = base_velocity;
            prop.needs_overlap_check = true;
            prop.carry_left = base_velocity * tick_length;
            prop.awaits_carry = true;
        }
    }
    for index in state.props.indices() {
        if let Some((thing, _)) = state.props.at(index).filter(|(_, prop)| prop.awaits_carry) {
            carry(thing, 0, state, broad_phase, pairs, ignored);
        }
    }
}

/// The velocity of a solid, if it is one that travels without turning.
pub(super) fn frame_velocity(lift: Thing, solids: &Slots<Fixture>) -> Option<Vec3> {
    let lift = solids.get(lift).ok().filter(|lift| lift.is_active && lift.last_turn == Vec3::ZERO)?;
    Some(lift.placement.velocity).filter(|&velocity| velocity != Vec3::ZERO)
}

/// Has a prop with no base make the part of its move that it shares with its frame along with that lift's riders.
fn follow_frame(prop: &mut Prop, solids: &Slots<Fixture>, tick_length: f64) {
    let Some(frame) = prop.frame else { return };
    let velocity = frame_velocity(frame.lift, solids).filter(|_| frame.ticks_left > 0 && !prop.is_held);
    prop.frame = velocity.map(|_| Frame { ticks_left: frame.ticks_left - 1, ..frame });
    let velocity = velocity.unwrap_or_default();
    prop.own_motion += (prop.base_velocity - velocity) * tick_length;
    prop.base_velocity = velocity;
    prop.carry_left = velocity * tick_length;
    prop.awaits_carry = prop.frame.is_some();
    prop.needs_overlap_check = true;
}

/// Moves a prop by its `carry_left`, after any prop in its way that is also to be carried. Bodies do not stop
/// it, since they are carried later. `chain` counts the props that are waiting for this one.
fn carry(
    thing: Thing,
    chain: usize,
    state: &mut State,
    broad_phase: &mut BroadPhase,
    pairs: &mut Pairs<'_>,
    ignored: &mut Vec<Thing>,
) {
    let prop = &mut state.props[thing];
    prop.awaits_carry = false;
    let obstacles = Obstacles {
        props: chain < MAX_CHAIN,
        bodies: false,
        except: prop.base.or(prop.frame.map(|frame| frame.lift)),
    };
    let mut motion = prop.carry_left;
    let mut may_slide = true;
    loop {
        let (fraction, hit) = advance_prop(thing, motion, obstacles, state, broad_phase, pairs, ignored);
        state.props[thing].carry_left -= motion * fraction;
        motion = motion * (1.0 - fraction);
        let Some(hit) = hit else { break };
        if state.props.get(hit.thing).is_ok_and(|other| other.awaits_carry) {
            carry(hit.thing, chain + 1, state, broad_phase, pairs, ignored);
        } else if std::mem::take(&mut may_slide) {
            motion = motion.reject_from(hit.normal);
        } else {
            break;
        }
    }
    let prop = &mut state.props[thing];
    if prop.carry_left.length_squared() < 1e-18 {
        prop.carry_left = Vec3::ZERO;
    }
    broad_phase.update_prop(thing, prop);
    request_overlap_checks(&prop.fixture.bounds(), state, broad_phase);
}

/// Corrects a new contact for conveyors and turntables. `carrier` is the solid that `hit` is on, or the one that
/// carried the prop which it is on.
///
/// Contacts do not turn a prop, so it follows a turntable as its centre does, wherever the two touch.
pub(super) fn add_surface_motion(
    constraint: &mut ContactConstraint,
    prop: Thing,
    hit: &Hit,
    carrier: Thing,
    state: &State,
) {
    let Ok(solid) = state.solids.get(carrier) else { return };
    if carrier == hit.thing {
        constraint.surface_velocity = solid.belt_velocity(hit.face_normal);
        constraint.other_velocity -= constraint.surface_velocity;
    }
    if solid.last_turn != Vec3::ZERO && is_supporting(hit.normal, state.settings.gravity) {
        let tick_length = state.settings.tick_length();
        let velocity_at =
            |prop: Thing| solid.motion_to(state.props[prop].fixture.pivot(), tick_length) / tick_length;
        if carrier == hit.thing {
            constraint.other_velocity = velocity_at(prop);
        } else {
            constraint.surface_velocity = velocity_at(prop) - velocity_at(hit.thing);
        }
    }
}
