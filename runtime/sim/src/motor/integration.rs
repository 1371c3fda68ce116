//! Applies friction and acceleration for one tick, so that a body follows the same curve at every tick rate.
//!
//! Quake's formulas depend on the length of a tick, so they are taken as exact at 60 Hz. A longer tick is split into
//! substeps. A shorter one applies each force for as long as makes it add up to the same.

use crate::TICK;
use crate::math::{Vec3, clamp, max, min};
use crate::moving::Mover;
use crate::timestep::Timestep;

/// A body is setting off along its wish if the cosine between that and its momentum is above this.
const STRAIGHT_AHEAD: f64 = 0.99;

/// What acts on a body's momentum throughout a tick.
#[derive(Clone, Copy)]
pub(super) struct Forces {
    /// The velocity that the body wants.
    pub wanted: Vec3,
    pub accelerate: f64,
    pub friction: f64,
    pub stop_speed: f64,
}

/// For how many seconds each force acts in one substep.
#[derive(Clone, Copy)]
pub(super) struct Substep {
    pub pull_time: f64,
    pub friction_time: f64,
    pub acceleration_time: f64,
    /// Set while the body presses on a wall. It is the speed that a standard tick's friction would take beyond this
    /// substep's.
    pub missed_friction: Option<f64>,
}

impl Substep {
    const STANDARD: Substep =
        Substep { pull_time: TICK, friction_time: TICK, acceleration_time: TICK, missed_friction: None };
}

impl Mover<'_> {
    /// Runs `step` for each substep of the tick, and sets [`Mover::lead`]. Returns what the last one returned.
    #[inline]
    pub(super) fn integrate(&mut self, forces: &Forces, step: impl Fn(&mut Self, &Substep) -> Vec3) -> Vec3 {
        if self.timestep.is_standard() {
            step(self, &Substep::STANDARD)
        } else {
            self.integrate_in_substeps(forces, &step)
        }
    }

    fn integrate_in_substeps(&mut self, forces: &Forces, step: &dyn Fn(&mut Self, &Substep) -> Vec3) -> Vec3 {
        let count = self.timestep.substeps();
        let timestep = Timestep::new(self.timestep.rate * count);
        let wall = self.pressed_wall.filter(|wall| wall.dot(forces.wanted) < 0.0);
        let start = self.body.motor.momentum;
        let mut direct_velocity = Vec3::ZERO;
        let mut travel = Vec3::ZERO;
        for index in 0..count {
            if let Some(wall) = wall.filter(|_| index > 0) {
                // The wall would have taken this speed between two standard ticks.
                let momentum = &mut self.body.motor.momentum;
                *momentum -= wall * min(momentum.dot(wall) - min(start.dot(wall), 0.0), 0.0);
            }
            let before = self.body.motor.momentum;
            direct_velocity = step(self, &self.substep(forces, timestep, wall.is_some()));
            let after = self.body.motor.momentum;
            // A lead must neither turn a stopping body back, nor take one past its top speed.
            let led = after + (after - before) * timestep.lead_factor();
            if led.dot(after) > 0.0 {
                travel += led.clamp_length(max(after.length(), forces.wanted.length()));
            }
        }
        let lead = travel / f64::from(count) - self.body.motor.momentum;
        self.lead = if lead.length_squared() > 1e-18 { lead } else { Vec3::ZERO };
        direct_velocity
    }

    fn substep(&self, forces: &Forces, timestep: Timestep, is_at_wall: bool) -> Substep {
        let momentum = self.body.motor.momentum;
        let speed = momentum.length();
        let mut substep = Substep {
            pull_time: timestep.seconds,
            friction_time: timestep.seconds,
            acceleration_time: timestep.seconds,
            missed_friction: None,
        };
        if speed < forces.stop_speed {
            substep.friction_time *= self.share_of_friction(forces, timestep);
        } else if forces.friction > 1e-6 {
            // Friction is now in proportion to speed, so each force adds up as a geometric series.
            let kept = timestep.decay(forces.friction);
            let standard_kept = max(1.0 - forces.friction * TICK, 0.0);
            let time = TICK * (1.0 - kept) / (1.0 - standard_kept);
            substep.friction_time = time;
            substep.acceleration_time = time;
            substep.pull_time = if kept > 0.0 { time * standard_kept / kept } else { 0.0 };
        }
        if is_at_wall {
            let loss = max(speed, forces.stop_speed) * forces.friction * (TICK - substep.friction_time);
            substep.missed_friction = Some(min(loss, speed));
        }
        substep
    }

    /// A player that sets off from rest feels no friction in its first standard tick. This is the fraction of the
    /// substep that comes after that.
    fn share_of_friction(&self, forces: &Forces, timestep: Timestep) -> f64 {
        let momentum = self.body.motor.momentum;
        let Some((direction, wanted_speed)) = forces.wanted.direction_and_length() else { return 1.0 };
        let first_gain = min(forces.accelerate * TICK, 1.0) * wanted_speed;
        let speed = momentum.dot(direction);
        if !self.is_player() || speed >= first_gain || speed < STRAIGHT_AHEAD * momentum.length() {
            return 1.0;
        }
        clamp(1.0 - (1.0 - speed / first_gain) / timestep.relative_length(), 0.0, 1.0)
    }

    /// The motion of one tick at `velocity`, which uses up [`Mover::lead`].
    #[inline]
    pub(super) fn motion_at(&mut self, velocity: Vec3) -> Vec3 {
        if self.timestep.is_standard() {
            velocity * TICK
        } else {
            (velocity + std::mem::take(&mut self.lead)) * self.timestep.seconds
        }
    }
}
