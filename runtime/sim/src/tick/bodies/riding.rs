//! Carries a body along with the solid or prop that it stands on or grips, before it makes its own move.

use crate::body::{Body, ViewAngles};
use crate::math::{Rotation, Vec3};
use crate::moving::{Mover, SlideMode};
use crate::operations::BodyContext;
use crate::slots::Slots;
use crate::state::State;
use crate::thing::{Kind, Thing};

/// The most bodies, one on another's head, that a lift carries without lag.
const MAX_TOWER: usize = 8;

/// What a body's carrier has done since the body's last step.
#[derive(Clone, Copy)]
pub(super) struct Ride {
    carrier: Thing,
    /// How far the carrier has moved the place where the body's feet are.
    pub motion: Vec3,
    /// How far the carrier has turned, as an axis times degrees.
    turn: Vec3,
    /// The velocity of the carrier's belt, if it is a conveyor.
    pub belt: Vec3,
}

/// The lowest of the bodies under one that stands on a head, or else the body itself.
#[inline]
fn foot_of_tower<'a>(mut body: &'a Body, bodies: &'a Slots<Body>) -> &'a Body {
    for _ in 0..MAX_TOWER {
        let Some(under) = body.motor.ground.as_ref().and_then(|ground| bodies.get(ground.thing).ok()) else {
            break;
        };
        body = under;
    }
    body
}

#[inline]
pub(super) fn find_ride(body: &Body, state: &State) -> Option<Ride> {
    let State { bodies, solids, props, .. } = state;
    let motor = &foot_of_tower(body, bodies).motor;
    let surface = motor.grip.as_ref().or(motor.ground.as_ref())?;
    let carrier = surface.thing;
    let tick_length = state.settings.tick_length();
    let mut ride =
        Ride { carrier, motion: surface.velocity * tick_length, turn: Vec3::ZERO, belt: Vec3::ZERO };
    let active_solid = |thing: Thing| solids.get(thing).ok().filter(|solid| solid.is_active);
    match carrier.kind() {
        Kind::Solid => {
            let solid = active_solid(carrier)?;
            ride.motion = solid.motion_from(body.position, tick_length);
            ride.turn = solid.last_turn;
            ride.belt = solid.belt_velocity(surface.normal);
        }
        Kind::Prop => {
            let prop = props.get(carrier).ok().filter(|prop| prop.fixture.is_active)?;
            ride.motion = prop.carrying_velocity(tick_length) * tick_length;
            // A prop on a turntable turns with it, and so takes its rider round its own centre.
            if let Some(base) = prop.base.and_then(active_solid).filter(|base| base.last_turn.y != 0.0) {
                ride.turn = Vec3::up(base.last_turn.y);
                let arm = body.position + prop.base_velocity * tick_length - prop.fixture.pivot();
                ride.motion += Rotation::from_yaw(ride.turn.y) * arm - arm;
            }
        }
        Kind::Host | Kind::Body | Kind::Volume | Kind::Projectile => {}
    }
    let is_moving = [ride.motion, ride.turn, ride.belt, surface.velocity] != [Vec3::ZERO; 4];
    (is_moving && !body.motor.penetration.is_immobilised()).then_some(ride)
}

pub(super) fn move_with_ride(context: &mut BodyContext<'_>, ride: &Ride) {
    if ride.turn != Vec3::ZERO {
        turn_rider(context.body, ride.turn);
    }
    // The carrier has already moved, perhaps into the body, so the slide must ignore it.
    context.move_ignoring(ride.carrier, |mover| {
        mover.surroundings = mover.surroundings_against_lift();
        mover.slide(ride.motion, SlideMode::Free);
    });
    let motor = &mut context.body.motor;
    for surface in [&mut motor.ground, &mut motor.grip].into_iter().flatten() {
        surface.point += ride.motion;
        surface.velocity = ride.motion / context.timestep.seconds + ride.belt;
    }
    context.body.request_overlap_check();
}

/// Turns the way that a body faces, and all that it knows relative to its carrier. The body stays upright.
fn turn_rider(body: &mut Body, turn: Vec3) {
    body.view = ViewAngles::new(body.view.yaw + turn.y, body.view.pitch);
    let rotation = Rotation::NONE.spun(turn);
    let motor = &mut body.motor;
    // Ground that tips too far is left as it was, and the body's own move then finds that it has none.
    if motor.ground.is_some_and(|ground| (rotation * ground.normal).y < body.stats.least_up) {
        return;
    }
    motor.momentum = rotation * motor.momentum;
    motor.velocity = rotation * motor.velocity;
    for surface in [&mut motor.ground, &mut motor.grip].into_iter().flatten() {
        surface.point = body.position + rotation * (surface.point - body.position);
        surface.normal = rotation * surface.normal;
    }
}

/// Moves a body along a conveyor. The conveyor itself stays put, so it can block the body like any solid.
pub(super) fn move_with_belt(mover: &mut Mover<'_>, belt: Vec3) {
    if mover.body.motor.penetration.is_immobilised() {
        return;
    }
    if mover.body.motor.grip.is_some() {
        mover.slide(belt * mover.timestep.seconds, SlideMode::Free);
    } else {
        mover.displace(belt * mover.timestep.seconds);
    }
}
