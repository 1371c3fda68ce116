//! Walking on walls and ceilings. The body stays upright.

use crate::body::Surface;
use crate::math::Vec3;
use crate::moving::{Mover, SKIN, SlideMode};
use crate::thing::Kind;

/// A blocking body's walk carries nobody, so a grip on one would be lost at once.
fn can_be_gripped(surface: &Surface) -> bool {
    surface.thing.kind() != Kind::Body
}

impl Mover<'_> {
    /// Grips the surface that the body has just pushed against.
    pub(super) fn try_grip(&mut self) {
        let limit = self.body.speed_limit(self.archetype);
        let wish = self.free_wish(limit);
        let is_pushed = |wall: &Surface| wall.normal.dot(wish) < -0.1 * wish.length();
        let motor = &self.body.motor;
        // A grip that would lead down into the ground would be lost again at once.
        let leads_off_ground = |wall: &Surface| {
            motor.ground.is_none_or(|ground| self.wall_velocity(wall.normal, limit).dot(ground.normal) > 0.0)
        };
        let blocker = motor.block.filter(|block| !block.is_ledge).map(|block| block.surface);
        self.body.motor.grip = blocker.filter(can_be_gripped).filter(is_pushed).filter(leads_off_ground);
        if self.body.motor.grip.is_some() {
            self.body.clear_fall_speeds();
        }
    }

    /// The velocity that the body wants along a surface with this normal.
    fn wall_velocity(&self, normal: Vec3, limit: f64) -> Vec3 {
        let wish = self.free_wish(limit);
        let up_the_wall = Vec3::Y.reject_from(normal).unit().unwrap_or_default();
        let along = if wish.y == 0.0 {
            wish.horizontal().reject_from(normal.horizontal().unit().unwrap_or_default())
        } else {
            wish
        };
        (along.reject_from(normal) + up_the_wall * self.wall_climb_input(normal, limit)).clamp_length(1.0)
            * limit
    }

    pub(super) fn cling(&mut self) -> Option<f64> {
        let grip = self.body.motor.grip.take()?;
        let limit = self.body.speed_limit(self.archetype);
        let wish = self.free_wish(limit);
        self.body.motor.ground = None;
        self.body.motor.air_jumps_used = 0;
        if self.is_jump_fresh() {
            let away = (grip.normal + Vec3::Y).unit().unwrap_or(grip.normal);
            self.body.motor.momentum = away * f64::from(self.archetype.movement.jump_speed);
            self.inherit_velocity(&grip);
            return self.leap(self.body.motor.momentum);
        }
        if wish.dot(grip.normal) > 0.7 * wish.length() {
            let direct_velocity = self.set_velocity(wish.horizontal() * limit);
            return self.fall(direct_velocity, Vec3::ZERO);
        }

        let velocity = self.wall_velocity(grip.normal, limit);
        let result = self.slide(velocity * self.timestep.seconds, SlideMode::Free);
        self.record_block(&result.blocker, velocity);
        self.body.motor.momentum = Vec3::ZERO;
        self.body.motor.velocity = result.clip(velocity);

        // In a corner the body changes to the surface that it pushes against harder.
        let harder = result
            .blocker
            .filter(|hit| can_be_gripped(&Surface::of(hit)))
            .map(|hit| hit.normal)
            .filter(|normal| wish.dot(*normal) < wish.dot(grip.normal));
        let found = if result.floor.is_some() {
            None
        } else {
            self.regrip(harder.unwrap_or(grip.normal), velocity * self.timestep.seconds)
        };
        self.body.motor.grip =
            found.filter(can_be_gripped).filter(|surface| !self.is_walkable(surface.normal));
        if self.body.motor.grip.is_none() {
            self.snap_to_ground();
        }
        None
    }

    /// Finds the gripped surface again after `motion`. If that surface has ended, it looks round the corner.
    fn regrip(&mut self, normal: Vec3, motion: Vec3) -> Option<Surface> {
        let reach = motion.length() + 2.0 * SKIN;
        [Some(normal), motion.unit()].into_iter().flatten().find_map(|outward| {
            let (share, hit) = self.advance(self.body.position, outward * -reach);
            self.body.position -= outward * (reach * share);
            hit.map(|hit| Surface::of(&hit))
        })
    }
}
