//! Ladders.

use crate::math::{Vec3, between};
use crate::moving::Mover;

impl Mover<'_> {
    /// `pushed` is the normal of what it ran into in the last tick.
    pub(super) fn climb(&mut self, pushed: Option<Vec3>) -> Option<f64> {
        let limit = self.body.hindered(self.look.movement.climb_speed.into());
        self.body.forgive_fall();
        self.body.memory.air_jumps_used = 0;
        if self.is_jump_fresh() {
            self.body.memory.shuns_ladders = true;
            let away = pushed.unwrap_or_default().flat() * limit;
            return self.leap(away + Vec3::up(self.look.movement.jump_speed.into()));
        }
        let wish = self.free_wish(limit);
        let rise = between(wish.y + pushed.map_or(0.0, |wall| self.scramble(wall, limit)), -1.0, 1.0);
        let drive = self.set_pace(wish.with_y(rise) * limit);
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
