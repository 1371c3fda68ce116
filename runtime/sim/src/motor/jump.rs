//! The jump button, and jumps on foot: coyote time, the jump buffer, air jumps and variable height.

use crate::body::{JumpState, Mode};
use crate::math::{clamp, max, min};
use crate::moving::{Mover, project_onto_floor};
use crate::{MAX_SPEED, TICK};

impl Mover<'_> {
    #[inline]
    pub(super) fn track_jump_button(&mut self) {
        let is_held = self.body.buttons().jump;
        let motor = &mut self.body.motor;
        motor.was_jump_held = is_held;
        motor.is_jump_spent &= is_held;
        motor.jump.buffer_ticks = match motor.presses.jump {
            // The tick of the press counts too.
            true => self.timestep.ticks_in(self.archetype.movement.jump_buffer.into()) as u32 + 1,
            false => motor.jump.buffer_ticks.saturating_sub(1),
        };
    }

    /// Whether jump is held and has not been used since it went down, by a body that is free to jump.
    pub(super) fn is_jump_fresh(&self) -> bool {
        self.body.buttons().jump && !self.body.motor.is_jump_spent && !self.body.is_rooted()
    }

    /// Starts a jump if one is due, or cuts short the one that is under way.
    #[inline]
    pub(super) fn jump(&mut self) {
        let movement = &self.archetype.movement;
        let is_held = self.body.buttons().jump;
        let is_fresh = self.is_jump_fresh();
        let motor = &mut self.body.motor;
        if !is_held && motor.jump.rising_speed > 0.0 {
            let rising_speed = clamp(motor.momentum.y, 0.0, std::mem::take(&mut motor.jump.rising_speed));
            motor.momentum.y -= rising_speed * f64::from(movement.jump_cut);
        }
        let is_buffered = motor.jump.buffer_ticks > 0;
        if !(is_held || is_buffered) || self.body.is_rooted() {
            return;
        }

        // The jump adds to the upward speed that the body already has, or one running uphill would jump into
        // the slope.
        let motor = &self.body.motor;
        let (climb, air_jumps_used) = match motor.ground {
            Some(ground) if is_fresh || is_buffered || movement.auto_hop => {
                let is_ramp = self.is_ramp(ground.point, ground.normal);
                (if is_ramp { project_onto_floor(motor.velocity, ground.normal).y } else { 0.0 }, 0)
            }
            None if is_fresh && motor.jump.coyote_ticks > 0 => (motor.momentum.y, 0),
            None if is_fresh && motor.air_jumps_used < movement.air_jumps => (0.0, motor.air_jumps_used + 1),
            Some(_) | None => return,
        };
        let is_tap = !self.timestep.is_standard() && movement.jump_cut > 0.0 && !self.body.steering.jump;
        let jump_speed = if is_tap { self.tap_speed() } else { movement.jump_speed.into() };
        let rising_speed = if is_tap { 0.0 } else { jump_speed };
        let motor = &mut self.body.motor;
        motor.air_jumps_used = air_jumps_used;
        motor.is_jump_spent = true;
        motor.jump = JumpState { rising_speed, tuck: motor.jump.tuck, ..JumpState::default() };
        motor.momentum.y = min(jump_speed + max(climb, 0.0), MAX_SPEED);
        self.leave_ground();
    }

    /// A jump whose button is already up is cut after one standard tick. This is the speed that peaks as high uncut.
    fn tap_speed(&self) -> f64 {
        let movement = &self.archetype.movement;
        let jump_speed = f64::from(movement.jump_speed);
        let uncut = max(jump_speed + min(self.gravity_acceleration().y, 0.0) * TICK, 0.0);
        let cut = uncut * (1.0 - f64::from(movement.jump_cut));
        (jump_speed * jump_speed - uncut * uncut + cut * cut).sqrt()
    }

    /// Starts coyote time afresh. Only walking does this, so a jump or a knock into the air gives none.
    #[inline]
    pub(super) fn renew_coyote_time(&mut self) {
        self.body.motor.jump.coyote_ticks =
            self.timestep.ticks_in(self.archetype.movement.coyote_time.into()) as u32;
    }

    /// Uses up a tick of coyote time, or all of it if the body is being thrown off the ground.
    #[inline]
    pub(super) fn spend_coyote_time(&mut self) {
        let motor = &mut self.body.motor;
        let left = motor.jump.coyote_ticks.saturating_sub(1);
        motor.jump.coyote_ticks = if motor.ground.is_some() { 0 } else { left };
    }

    /// Brings the state of the jump up to date after the body's move.
    #[inline]
    pub(super) fn update_jump_state(&mut self) {
        let gravity = self.gravity_acceleration().y;
        let motor = &mut self.body.motor;
        if motor.mode != Mode::Foot || motor.vault.is_some() {
            motor.jump = JumpState::default();
            return;
        }
        let is_airborne = motor.ground.is_none();
        let jump = &mut motor.jump;
        let rising_speed =
            min(jump.rising_speed + min(gravity, 0.0) * self.timestep.seconds, motor.momentum.y);
        jump.rising_speed = if is_airborne { max(rising_speed, 0.0) } else { 0.0 };
        jump.tuck = (is_airborne && self.archetype.movement.crouch_jump).then(|| jump.tuck.unwrap_or(0.0));
    }
}
