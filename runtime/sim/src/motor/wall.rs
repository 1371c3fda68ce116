//! Walking on walls and ceilings. The body stays upright.

use crate::TICK;
use crate::body::Surface;
use crate::math::Vec3;
use crate::moving::{Mover, SKIN, Style};

impl Mover<'_> {
    /// Takes hold of what it has just pushed against.
    pub(super) fn try_grip(&mut self) {
        let wish = self.free_wish(self.body.speed_limit(self.look));
        let is_pushed = |wall: &Surface| wall.normal.dot(wish) < -0.1 * wish.length();
        let memory = &mut self.body.memory;
        memory.grip =
            memory.block.filter(|block| !block.is_ledge).map(|block| block.surface).filter(is_pushed);
        if memory.grip.is_some() {
            self.body.forgive_fall();
        }
    }

    pub(super) fn cling(&mut self) -> Option<f64> {
        let grip = self.body.memory.grip.take()?;
        let limit = self.body.speed_limit(self.look);
        let wish = self.free_wish(limit);
        self.body.memory.ground = None;
        self.body.memory.air_jumps_used = 0;
        if self.is_jump_fresh() {
            let away = (grip.normal + Vec3::Y).unit().unwrap_or(grip.normal);
            return self.leap(away * f64::from(self.look.movement.jump_speed) + grip.throw());
        }
        if wish.dot(grip.normal) > 0.7 * wish.length() {
            let drive = self.set_pace(wish.flat() * limit);
            return self.fall(drive, Vec3::ZERO);
        }

        let up_the_wall = Vec3::Y.across(grip.normal).unit().unwrap_or_default();
        let along = if wish.y == 0.0 {
            wish.flat().across(grip.normal.flat().unit().unwrap_or_default())
        } else {
            wish.across(grip.normal)
        };
        let velocity = (along.across(grip.normal) + up_the_wall * self.scramble(grip.normal, limit))
            .at_most(1.0)
            * limit;
        let slid = self.slide(velocity * TICK, Style::Free);
        self.note_block(&slid.blocker, velocity);
        (self.body.memory.momentum, self.body.memory.velocity) = (Vec3::ZERO, slid.clip(velocity));

        // In a corner it changes to the surface that it pushes at harder.
        let harder =
            slid.blocker.map(|hit| hit.normal).filter(|normal| wish.dot(*normal) < wish.dot(grip.normal));
        let found = if slid.floor.is_some() {
            None
        } else {
            self.regrip(harder.unwrap_or(grip.normal), velocity * TICK)
        };
        self.body.memory.grip = found.filter(|surface| !self.is_walkable(surface.normal));
        if self.body.memory.grip.is_none() {
            self.settle();
        }
        None
    }

    /// Feels for the surface after `motion`, and round the corner if that has ended.
    fn regrip(&mut self, normal: Vec3, motion: Vec3) -> Option<Surface> {
        let reach = motion.length() + 2.0 * SKIN;
        [Some(normal), motion.unit()].into_iter().flatten().find_map(|outward| {
            let (share, hit) = self.advance(self.body.position, outward * -reach);
            self.body.position -= outward * (reach * share);
            hit.map(|hit| Surface::of(&hit))
        })
    }
}
