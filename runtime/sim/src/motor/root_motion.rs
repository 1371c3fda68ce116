//! Moves a body by the displacement that the game has asked for, on top of its own motion.

use super::foot::LAUNCH_SPEED;
use crate::body::Mode;
use crate::math::Vec3;
use crate::moving::{Mover, SlideMode};

/// A walk takes only one step up, so a long displacement is made in strides of this many metres.
const STRIDE: f64 = 0.2;

impl Mover<'_> {
    /// Whether an upward displacement holds the body against gravity in this tick.
    #[inline]
    pub(super) fn is_held_up(&self) -> bool {
        let motor = &self.body.motor;
        let up = || motor.ground.map_or(Vec3::Y, |ground| ground.normal);
        motor.displacement.y > 0.0 && motor.momentum.dot(up()) <= LAUNCH_SPEED
    }

    /// The move of a body that [is held up](Mover::is_held_up): it steers as in the air, and does not fall.
    pub(super) fn hover(&mut self, current: Vec3) {
        self.spend_coyote_time();
        self.body.motor.momentum.y = 0.0;
        self.leave_ground();
        let direct_velocity = self.steer_in_air();
        self.move_without_gravity(direct_velocity + current);
        self.body.motor.ground = None;
    }

    #[inline]
    pub(super) fn apply_displacement(&mut self) {
        let displacement = std::mem::take(&mut self.body.motor.displacement);
        if displacement == Vec3::ZERO || self.body.motor.penetration.is_immobilised() {
            return;
        }
        let strides = (displacement.length() / STRIDE) as u32 + 1;
        let stride = displacement / f64::from(strides);
        for _ in 0..strides {
            let motor = &self.body.motor;
            let blocker = if motor.mode != Mode::Foot || stride.y > 0.0 {
                self.slide(stride, SlideMode::Free).blocker
            } else {
                self.displace(if motor.ground.is_some() { stride.horizontal() } else { stride })
            };
            self.record_block(&blocker, displacement / self.timestep.seconds);
        }
    }
}
