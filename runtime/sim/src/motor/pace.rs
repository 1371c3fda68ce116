//! Turning a wish into a velocity. This is the one place where the two kinds of steering differ.

use crate::body::Steer;
use crate::math::{Vec3, greater, lesser};
use crate::moving::Mover;
use crate::{TICK, TOP_SPEED};

/// A player who looks further down than this, in degrees, goes down what it pushes against.
const LOOKING_DOWN: f64 = -30.0;

impl Mover<'_> {
    #[inline]
    pub(super) fn is_player(&self) -> bool {
        self.body.steer == Steer::Player
    }

    /// The level wish, as a share of `top_speed`.
    #[inline]
    pub(super) fn level_wish(&self, top_speed: f64) -> Vec3 {
        self.body.steering.wish.share(self.body.gaze.ahead, top_speed).flat().at_most(1.0)
    }

    /// The wish in three dimensions, as a share of `top_speed`.
    pub(super) fn free_wish(&self, top_speed: f64) -> Vec3 {
        let gaze = &self.body.gaze;
        let wish = self.body.steering.wish.share(gaze.ahead, top_speed).at_most(1.0);
        if self.is_player() && wish.y == 0.0 {
            wish + (gaze.view - gaze.ahead) * wish.dot(gaze.ahead)
        } else {
            wish
        }
    }

    /// The same, with jump to rise and crouch to sink.
    pub(super) fn floating_wish(&self, top_speed: f64) -> Vec3 {
        let rise = f64::from(i8::from(self.body.steering.jump) - i8::from(self.body.steering.crouch));
        (self.free_wish(top_speed) + Vec3::up(rise)).at_most(1.0)
    }

    /// How much of a level wish goes up a wall with this normal, because it pushes against it.
    pub(super) fn scramble(&self, wall: Vec3, top_speed: f64) -> f64 {
        let wish = self.body.steering.wish.share(self.body.gaze.ahead, top_speed).at_most(1.0);
        let push =
            if wish.y == 0.0 { greater(-wish.dot(wall.flat().unit().unwrap_or_default()), 0.0) } else { 0.0 };
        if self.is_looking_down() { -push } else { push }
    }

    pub(super) fn is_looking_down(&self) -> bool {
        self.is_player() && self.body.gaze.pitch < LOOKING_DOWN
    }

    #[inline]
    pub(super) fn brake(&mut self, friction: f32, stop_speed: f32) {
        let momentum = &mut self.body.memory.momentum;
        if let Some((direction, speed)) = momentum.split() {
            let left = speed - greater(speed, stop_speed.into()) * f64::from(friction) * TICK;
            *momentum = if left > 1e-6 { direction * left } else { Vec3::ZERO };
        }
    }

    /// A player gains speed along `wanted`, up to `cap`. Returns the velocity that a direct body adds instead.
    #[inline]
    pub(super) fn pursue(&mut self, wanted: Vec3, accelerate: f32, cap: Option<f32>) -> Vec3 {
        if !self.is_player() {
            return wanted;
        }
        if let Some((direction, speed)) = wanted.split() {
            let momentum = &mut self.body.memory.momentum;
            // Only the speed along the wish is limited, which is where strafe-jumping comes from.
            let room = cap.map_or(speed, |cap| lesser(speed, cap.into())) - momentum.dot(direction);
            let gain = lesser(room, f64::from(accelerate) * speed * TICK);
            *momentum = (*momentum + direction * greater(gain, 0.0)).at_most(TOP_SPEED);
        }
        Vec3::ZERO
    }

    /// The same, never past the wanted speed. A wish that is partly into a surface would go on adding to the rest.
    pub(super) fn pursue_steadily(&mut self, wanted: Vec3) -> Vec3 {
        let most = greater(self.body.memory.momentum.length(), wanted.length());
        let drive = self.pursue(wanted, self.look.movement.accelerate, None);
        self.body.memory.momentum = self.body.memory.momentum.at_most(most);
        drive
    }

    /// Gives it `velocity` at once. Returns the part that is a direct body's own, and will not last.
    pub(super) fn set_pace(&mut self, velocity: Vec3) -> Vec3 {
        let drive = if self.is_player() { Vec3::ZERO } else { velocity.flat() };
        self.body.memory.momentum = velocity - drive;
        drive
    }
}
