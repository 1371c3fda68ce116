//! Turns a wish into a velocity. This is the one place where the two kinds of steering differ.
//!
//! A player's friction and acceleration use the formulas of Quake (id Software, 1996).

use super::integration::{Forces, Substep};
use crate::body::Steer;
use crate::math::{Vec3, max, min};
use crate::moving::Mover;
use crate::{MAX_SPEED, TICK};

/// A player whose pitch is below this, in degrees, climbs down the wall that it pushes against instead of up.
const LOOKING_DOWN: f64 = -30.0;

impl Mover<'_> {
    #[inline]
    pub(super) fn is_player(&self) -> bool {
        self.body.steer == Steer::Player
    }

    /// The horizontal wish, as a fraction of `top_speed`.
    #[inline]
    pub(super) fn horizontal_wish(&self, top_speed: f64) -> Vec3 {
        self.body.steering.wish.share(self.body.view.forward, top_speed).horizontal().clamp_length(1.0)
    }

    /// The wish with its vertical part, as a fraction of `top_speed`. A player's horizontal wish follows its
    /// pitch.
    pub(super) fn free_wish(&self, top_speed: f64) -> Vec3 {
        let view = &self.body.view;
        let wish = self.body.steering.wish.share(view.forward, top_speed).clamp_length(1.0);
        if self.is_player() && wish.y == 0.0 {
            wish + (view.direction - view.forward) * wish.dot(view.forward)
        } else {
            wish
        }
    }

    /// As [`Mover::free_wish`], and the jump button rises and the crouch button sinks.
    pub(super) fn floating_wish(&self, top_speed: f64) -> Vec3 {
        let buttons = self.body.buttons();
        let rise = f64::from(i8::from(buttons.jump) - i8::from(buttons.crouch));
        (self.free_wish(top_speed) + Vec3::up(rise)).clamp_length(1.0)
    }

    /// How much of a horizontal wish becomes climbing, because it pushes against a wall with this normal.
    pub(super) fn wall_climb_input(&self, wall: Vec3, top_speed: f64) -> f64 {
        let wish = self.body.steering.wish.share(self.body.view.forward, top_speed).clamp_length(1.0);
        let push = if wish.y == 0.0 {
            max(-wish.dot(wall.horizontal().unit().unwrap_or_default()), 0.0)
        } else {
            0.0
        };
        if self.is_looking_down() { -push } else { push }
    }

    pub(super) fn is_looking_down(&self) -> bool {
        self.is_player() && self.body.view.pitch < LOOKING_DOWN
    }

    /// Slows the body. `stop_speed` brings it to rest sooner, but takes a player no lower than it wants to go,
    /// since a slow one would then lose each tick's gain.
    #[inline]
    pub(super) fn apply_friction(&mut self, forces: &Forces, substep: &Substep) {
        let Forces { wanted, friction, stop_speed, .. } = *forces;
        let wanted_speed = if self.is_player() { wanted.length() } else { 0.0 };
        let momentum = &mut self.body.motor.momentum;
        if let Some((direction, speed)) = momentum.direction_and_length() {
            let left_by = |stop_speed: f64| speed - max(speed, stop_speed) * friction * substep.friction_time;
            let left = max(left_by(stop_speed), min(left_by(min(stop_speed, wanted_speed)), wanted_speed));
            *momentum = if left > 1e-6 { direction * left } else { Vec3::ZERO };
        }
    }

    /// Accelerates a player along the velocity that it wants, up to `cap`, and returns zero.
    ///
    /// For a directly steered body it returns that velocity, which is to be added for this tick only.
    #[inline]
    pub(super) fn accelerate(&mut self, forces: &Forces, substep: &Substep, cap: Option<f32>) -> Vec3 {
        let Forces { wanted, accelerate, .. } = *forces;
        if !self.is_player() {
            return wanted;
        }
        if let Some((direction, speed)) = wanted.direction_and_length() {
            let momentum = &mut self.body.motor.momentum;
            // Only the speed along the wish is limited, which is where strafe-jumping comes from.
            let mut room = cap.map_or(speed, |cap| min(speed, cap.into())) - momentum.dot(direction);
            if let Some(missed_friction) = substep.missed_friction {
                // A wall makes new room in every tick, so a short tick may fill only its share of that.
                let heading = momentum.unit().unwrap_or_default();
                room = (room + missed_friction * heading.dot(direction)) * substep.acceleration_time / TICK;
            }
            let gain = min(room, accelerate * speed * substep.acceleration_time);
            *momentum = (*momentum + direction * max(gain, 0.0)).clamp_length(MAX_SPEED);
        }
        Vec3::ZERO
    }

    /// As [`Mover::accelerate`], but the total speed never rises past the wanted speed. Otherwise a wish that
    /// points partly into a surface would keep adding speed along that surface.
    pub(super) fn accelerate_without_overshoot(&mut self, forces: &Forces, substep: &Substep) -> Vec3 {
        let most = max(self.body.motor.momentum.length(), forces.wanted.length());
        let direct_velocity = self.accelerate(forces, substep, None);
        self.body.motor.momentum = self.body.motor.momentum.clamp_length(most);
        direct_velocity
    }

    /// Gives the body `velocity` at once. Returns the part that a directly steered body has for this tick
    /// only.
    pub(super) fn set_velocity(&mut self, velocity: Vec3) -> Vec3 {
        let direct_velocity = if self.is_player() { Vec3::ZERO } else { velocity.horizontal() };
        self.body.motor.momentum = velocity - direct_velocity;
        direct_velocity
    }
}
