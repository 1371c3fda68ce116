//! Ladders.

use crate::TICK;
use crate::math::{Vec3, between, greater, lesser};
use crate::moving::{Mover, SKIN};

impl Mover<'_> {
    /// `pushed` is the normal of what it ran into in the last tick.
    pub(super) fn climb(&mut self, pushed: Option<Vec3>, top: f64) -> Option<f64> {
        let limit = self.body.hindered(self.look.movement.climb_speed.into());
        self.body.forgive_fall();
        self.body.memory.air_jumps_used = 0;
        if self.is_jump_fresh() {
            self.body.memory.shuns_ladders = true;
            let away = pushed.unwrap_or(-self.body.gaze.ahead).flat() * limit;
            return self.leap(away + Vec3::up(self.look.movement.jump_speed.into()));
        }
        let (wish, level) = (self.free_wish(limit), self.level_wish(limit));
        // Whichever way it steers, so that it can back onto the ladder.
        let wish =
            if self.is_looking_down() && level != Vec3::ZERO { level.with_y(-level.length()) } else { wish };
        let rise = between(wish.y + pushed.map_or(0.0, |wall| self.scramble(wall, limit)), -1.0, 1.0);
        // On the way down it keeps to the rungs, so that walking off the top of a ladder does not lose it.
        let is_descending = rise < -0.3 && self.body.memory.ground.is_none();
        let mut velocity = if is_descending {
            Vec3::up(-lesser(if self.is_looking_down() { -rise } else { wish.length() }, 1.0))
        } else {
            wish.with_y(rise)
        } * limit;
        // With nothing to climb onto, it stops at the top.
        if pushed.is_none() {
            velocity.y = lesser(velocity.y, greater(top + SKIN - self.body.position.y, 0.0) / TICK);
        }
        let drive = self.set_pace(velocity);
        self.drift(drive);
        self.body.forgive_fall();
        None
    }

    /// Jumps off a ladder or a wall.
    pub(super) fn leap(&mut self, velocity: Vec3) -> Option<f64> {
        (self.body.memory.momentum, self.body.memory.is_jump_spent) = (velocity, true);
        self.fall(Vec3::ZERO, Vec3::ZERO)
    }
}
