//! Falling, flying and landing.

use super::Environment;
use super::foot::LAUNCH_SPEED;
use super::integration::Forces;
use crate::MAX_SPEED;
use crate::body::{Mode, Surface};
use crate::math::{Vec3, max, min};
use crate::moving::{Mover, SKIN, SlideMode, SlideResult, along_slope, project_onto_floor};
use crate::timestep::STANDARD_RATE;

impl Mover<'_> {
    pub(super) fn steer_in_air(&mut self) -> Vec3 {
        let movement = &self.archetype.movement;
        // No stance, status or sprint changes a player's control in the air, unless it roots the player.
        let has_bare_speed = self.is_player() && !self.body.is_rooted();
        let speed =
            if has_bare_speed { movement.speed.into() } else { self.body.speed_limit(self.archetype) };
        let frame = self.body.motor.air_frame;
        self.body.motor.momentum -= frame;
        let forces = Forces {
            wanted: self.horizontal_wish(speed) * speed,
            accelerate: movement.air_accelerate.into(),
            friction: 0.0,
            stop_speed: 0.0,
        };
        let direct_velocity = self
            .integrate(&forces, |mover, substep| mover.accelerate(&forces, substep, movement.air_speed_cap));
        self.lead.y = 0.0;
        self.body.motor.momentum += frame;
        direct_velocity
    }

    pub(super) fn fly(&mut self, environment: &Environment) -> Option<f64> {
        let movement = &self.archetype.movement;
        let limit = self.body.speed_limit(self.archetype);
        let forces = Forces {
            wanted: self.floating_wish(limit) * limit,
            accelerate: movement.accelerate.into(),
            friction: movement.friction.into(),
            stop_speed: movement.stop_speed.into(),
        };
        let direct_velocity = self.float(&forces, environment.pull);
        self.move_without_gravity(direct_velocity);
        self.body.clear_fall_speeds();
        None
    }

    /// Steers a body that swims or flies. Returns the velocity that a directly steered one has for this tick only.
    pub(super) fn float(&mut self, forces: &Forces, pull: Vec3) -> Vec3 {
        self.integrate(forces, |mover, substep| {
            mover.body.motor.momentum += pull * substep.pull_time;
            mover.apply_friction(forces, substep);
            mover.accelerate_without_overshoot(forces, substep)
        })
    }

    /// Leaves the ground, keeping the ground's velocity.
    pub(super) fn leave_ground(&mut self) {
        if let Some(ground) = self.body.motor.ground.take() {
            self.inherit_velocity(&ground);
        }
    }

    /// Gives the body the velocity of a surface that it leaves, and that has already carried it in this tick.
    pub(super) fn inherit_velocity(&mut self, surface: &Surface) {
        let velocity = surface.inherited_velocity();
        self.body.motor.momentum += velocity;
        self.body.motor.velocity += velocity;
        self.body.motor.air_frame = velocity;
        self.carried += velocity * self.timestep.seconds;
    }

    /// Moves for one tick. Returns what the body hit, and its impact speed if it landed.
    pub(super) fn move_without_gravity(&mut self, direct_velocity: Vec3) -> (SlideResult, Option<f64>) {
        let was_grounded = self.body.motor.ground.is_some();
        let velocity = self.body.motor.momentum + direct_velocity;
        let motion = self.motion_at(velocity);
        let motion = self.without_carried(motion);
        let result = self.slide(motion, SlideMode::Free);
        self.record_fall(-self.body.motor.momentum.y);
        self.clip_velocity(&result, velocity);
        self.body.motor.ground = self.probe_ground(0.0).map(|(_, ground)| ground);
        let landing = self.body.motor.ground.filter(|_| !was_grounded).map(|ground| self.impact(&ground));
        (result, landing)
    }

    /// Moves for one tick under gravity and `pull`. Returns the impact speed if the body landed.
    pub(super) fn fall(&mut self, direct_velocity: Vec3, pull: Vec3) -> Option<f64> {
        self.leave_ground();
        let acceleration = self.gravity_acceleration() + pull;
        let start = self.body.position;
        let before = self.body.motor.momentum;
        let after = (before + acceleration * self.timestep.seconds).clamp_length(MAX_SPEED);
        // The mean of the two velocities follows the true parabola, whatever the length of a tick.
        let motion =
            self.motion_at((before + after) * 0.5 + direct_velocity) - std::mem::take(&mut self.carried);
        let result = self.slide(motion, SlideMode::Falling);
        self.body.motor.momentum = after;
        self.body.motor.air_frame = result.clip(self.body.motor.air_frame);
        self.clip_velocity(&result, after + direct_velocity);

        // The rest of the move after landing may have carried the body over a crest.
        let overshoot =
            if result.has_landed { (self.body.position - start).horizontal().length() * 2.0 } else { 0.0 };
        let found = self.probe_ground(min(overshoot, self.body.stats.step_height));
        let is_rising = |ground: &Surface| {
            (self.body.motor.momentum - ground.inherited_velocity()).dot(ground.normal) > LAUNCH_SPEED
        };
        let rest = found.filter(|(_, ground)| result.has_landed || !is_rising(ground));
        if let Some((position, _)) = rest {
            self.body.position = position;
        }
        // A fall that ends partway through a tick gains only part of that tick's speed.
        let gained = 2.0 * max(-acceleration.y, 0.0) * max(start.y - self.body.position.y, 0.0);
        self.record_fall(if before.y < 0.0 { (before.y * before.y + gained).sqrt() } else { -after.y });

        if let Some((_, ground)) = found {
            self.touch_down(&ground, rest.is_some(), direct_velocity);
        }
        // A ledge that the body only skipped across still broke its fall.
        let floor = rest
            .map(|(_, ground)| ground)
            .or(result.floor.filter(|_| result.has_landed).map(|hit| Surface::of(&hit)));
        floor.map(|floor| self.impact(&floor))
    }

    fn touch_down(&mut self, ground: &Surface, is_resting: bool, direct_velocity: Vec3) {
        let speed_limit = self.body.speed_limit(self.archetype);
        // A directly steered body was not told to slide on after a fall, so it loses its momentum.
        let keeps_speed = self.is_player() || self.body.motor.mode == Mode::Swim;
        let motor = &mut self.body.motor;
        motor.ground = Some(*ground);
        motor.momentum -= ground.inherited_velocity();
        motor.velocity -= ground.inherited_velocity();
        motor.air_frame = Vec3::ZERO;
        if is_resting {
            motor.air_jumps_used = 0;
            // Landing on an upward slope must not add the climb to the body's speed.
            let onto_ground = |velocity: Vec3| match project_onto_floor(velocity, ground.normal) {
                projected if projected.y > 0.0 => projected
                    .clamp_length(max(velocity.horizontal().length(), min(speed_limit, projected.length()))),
                projected => projected,
            };
            motor.momentum = if keeps_speed { onto_ground(motor.momentum) } else { Vec3::ZERO };
            let is_stopped = motor.block.is_some();
            motor.velocity = if is_stopped {
                project_onto_floor(motor.velocity, ground.normal)
            } else {
                motor.momentum + along_slope(direct_velocity.horizontal(), ground.normal)
            };
        }
    }

    /// Removes the part of the body's velocity that points into what it hit, and records the blocker.
    fn clip_velocity(&mut self, result: &SlideResult, velocity: Vec3) {
        self.record_block(&result.blocker, velocity);
        let motor = &mut self.body.motor;
        motor.momentum = result.clip(motor.momentum);
        motor.velocity = result.clip(velocity);
    }

    /// Tracks the fall of a prop that the body stands on. Unlike on a lift, the body lands when the prop
    /// does.
    pub(super) fn fall_with(&mut self, prop: &Surface) -> Option<f64> {
        let was_falling = self.body.motor.fall_speeds[0] > 1.0;
        self.record_fall(-prop.velocity.y);
        (was_falling && prop.velocity.y >= -1.0).then(|| self.impact(prop))
    }

    /// How many ticks share each of the body's `fall_speeds`, so that those cover the longest window at any rate.
    fn ticks_per_fall_speed(&self) -> u8 {
        self.timestep.rate.div_ceil(STANDARD_RATE) as u8
    }

    fn record_fall(&mut self, speed: f64) {
        let ticks_each = self.ticks_per_fall_speed();
        let motor = &mut self.body.motor;
        if motor.fall_ticks_left > 0 {
            motor.fall_speeds[0] = motor.fall_speeds[0].max(speed as f32);
            motor.fall_ticks_left -= 1;
        } else {
            motor.fall_speeds.rotate_right(1);
            motor.fall_speeds[0] = speed as f32;
            motor.fall_ticks_left = ticks_each - 1;
        }
    }

    /// Returns the impact speed: the fastest fall within `fall.window`, relative to the ground. The window is
    /// then cleared, so that each drop of a broken fall counts alone.
    fn impact(&mut self, ground: &Surface) -> f64 {
        let ticks_each = u64::from(self.ticks_per_fall_speed());
        let ticks =
            self.timestep.ticks_in(self.archetype.fall_window) + u64::from(self.body.motor.fall_ticks_left);
        let count = ((ticks + ticks_each / 2) / ticks_each).max(1) as usize;
        let peak =
            self.body.motor.fall_speeds.iter().take(count).fold(0.0, |peak, &speed| max(peak, speed.into()));
        self.body.clear_fall_speeds();
        max(peak + min(ground.velocity.y, 0.0), 0.0)
    }

    /// Moves the body out of any solid that it overlaps, and finds new ground if that moved it far.
    #[inline]
    pub fn depenetrate(&mut self) {
        let start = self.body.position;
        self.check_overlap();
        if (self.body.position - start).length_squared() > 4.0 * SKIN * SKIN
            && self.body.motor.ground.is_some()
        {
            self.snap_to_ground();
        }
    }

    /// Finds the ground under a body that has been put somewhere, or moved out of a solid.
    pub fn snap_to_ground(&mut self) {
        let found = self.probe_ground(0.0);
        if let Some((position, _)) = found {
            self.body.position = position;
            self.body.motor.air_frame = Vec3::ZERO;
        }
        self.body.motor.ground = found.map(|(_, ground)| ground);
    }
}
