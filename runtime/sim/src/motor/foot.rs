//! Walking, and the choice between that and falling.

use super::Environment;
use super::integration::Forces;
use crate::body::{Block, Surface};
use crate::math::{Vec3, max, min};
use crate::moving::{GroundMove, HEIGHT_TOLERANCE, Mover, SlideMode, along_slope, project_onto_floor};
use crate::thing::Kind;
use crate::timestep::Timestep;
use crate::world::Hit;

/// A body that moves off its ground faster than this, in m/s, has been launched.
pub(super) const LAUNCH_SPEED: f64 = 1e-6;

impl Mover<'_> {
    #[inline]
    pub(super) fn on_foot(&mut self, environment: &Environment) -> Option<f64> {
        let liquid = environment.liquid.filter(|liquid| liquid.reaches(self.body.waist()));
        let current = liquid.map_or(Vec3::ZERO, |liquid| liquid.current);
        self.jump();

        let is_lifted =
            |ground: &Surface| (environment.pull + self.gravity_acceleration()).dot(ground.normal) > 0.0;
        let landing = match self.body.motor.ground {
            _ if self.is_held_up() => {
                self.hover(current);
                None
            }
            Some(ground)
                if self.body.motor.momentum.dot(ground.normal) <= LAUNCH_SPEED && !is_lifted(&ground) =>
            {
                self.renew_coyote_time();
                self.move_on_ground(&ground, environment.pull, current);
                if ground.thing.kind() == Kind::Prop { self.fall_with(&ground) } else { None }
            }
            _ => {
                self.spend_coyote_time();
                let drag = if liquid.is_some() { self.drag() } else { Vec3::ZERO };
                let direct_velocity = self.steer_in_air();
                self.fall(direct_velocity + current, environment.pull + drag)
            }
        };
        if self.archetype.movement.wall_walk && self.body.motor.hold_delay == 0 {
            self.try_grip();
        }
        landing
    }

    #[inline]
    fn move_on_ground(&mut self, ground: &Surface, pull: Vec3, current: Vec3) {
        let movement = &self.archetype.movement;
        let floor = ground.normal;
        let limit = self.body.speed_limit(self.archetype);
        let grip = self.body.motor.traction.grip;
        let forces = Forces {
            wanted: along_slope(self.horizontal_wish(limit) * limit, floor),
            accelerate: f64::from(movement.accelerate) * grip,
            friction: f64::from(movement.friction) * grip,
            stop_speed: movement.stop_speed.into(),
        };
        let direct_velocity = self.integrate(&forces, |mover, substep| {
            let momentum = &mut mover.body.motor.momentum;
            *momentum = project_onto_floor(*momentum + pull.reject_from(floor) * substep.pull_time, floor);
            mover.apply_friction(&forces, substep);
            mover.accelerate(&forces, substep, None)
        });
        let velocity = self.body.motor.momentum + direct_velocity;
        let motion = self.motion_at(velocity + current).horizontal();
        if self.timestep.substeps() == 1 {
            self.stride(ground, motion, velocity);
        } else {
            self.long_stride(ground, motion, velocity);
        }
    }

    /// Walks for a tick that is longer than a standard one. A walk takes only one step up and follows only one slope, so
    /// over uneven ground it is made in the strides that standard ticks would take.
    fn long_stride(&mut self, ground: &Surface, motion: Vec3, mut velocity: Vec3) {
        let motion = self.without_carried(motion).horizontal();
        let (position, motor) = (self.body.position, self.body.motor.clone());
        self.stride(ground, motion, velocity);
        let is_level_with = |new: Surface| {
            new.normal == ground.normal
                && (new.point.y - ground.height_at(new.point)).abs() < HEIGHT_TOLERANCE
        };
        if self.body.motor.block.is_none() && self.body.motor.ground.is_some_and(is_level_with) {
            return;
        }
        self.body.position = position;
        self.body.motor = motor;
        self.carried = Vec3::ZERO;
        let count = self.timestep.substeps();
        let motion = motion / f64::from(count);
        // The run of a stride shortens as the ground gets steeper, since the speed along the ground stays the same.
        let length = project_onto_floor(motion, ground.normal).length();
        for _ in 0..count {
            match self.body.motor.ground {
                Some(ground) => {
                    let along = project_onto_floor(motion, ground.normal).unit().unwrap_or_default();
                    // Only the first block knows the velocity that the body had before it was stopped.
                    let first_block = self.body.motor.block;
                    self.stride(&ground, (along * length).horizontal(), velocity);
                    self.body.motor.block = first_block.or(self.body.motor.block);
                }
                None => self.fall_for(Timestep::new(self.timestep.rate * count)),
            }
            velocity = self.body.motor.velocity;
        }
    }

    /// Lets a body that has just walked off its ground fall for part of a tick.
    fn fall_for(&mut self, substep: Timestep) {
        let whole = std::mem::replace(&mut self.timestep, substep);
        let motor = &self.body.motor;
        // The ground has already carried the body for the whole tick.
        self.carried = motor.air_frame * substep.seconds;
        self.fall((motor.velocity - motor.momentum).horizontal(), Vec3::ZERO);
        self.timestep = whole;
    }

    /// Walks by the horizontal `motion`, and gives the body what is left of its momentum and of `velocity`.
    #[inline]
    fn stride(&mut self, ground: &Surface, motion: Vec3, velocity: Vec3) {
        let floor = ground.normal;
        let mut walked = GroundMove::default();
        self.walk(ground, motion, &mut walked);
        self.record_block(&walked.blocker, velocity);
        let motor = &mut self.body.motor;
        if walked.is_at_ledge {
            motor.block = Some(Block { surface: *ground, is_ledge: true, velocity });
        }
        let new_floor = motor.ground.as_ref().map_or(floor, |ground| ground.normal);
        motor.momentum = walked.clip(motor.momentum, floor, new_floor);
        motor.velocity = walked.clip(velocity, floor, new_floor);
        if motor.ground.is_none() {
            self.walk_off(ground);
        }
    }

    /// Starts the flight of a body that has walked off `ground`. A ramp launches it, and a bevel does not.
    fn walk_off(&mut self, ground: &Surface) {
        if self.body.motor.velocity.y > 0.0 && !self.is_ramp(ground.point, ground.normal) {
            let motor = &mut self.body.motor;
            motor.momentum.y = min(motor.momentum.y, 0.0);
            motor.velocity.y = 0.0;
        }
        self.inherit_velocity(ground);
    }

    /// Moves the body by a `motion` that comes from outside, and gives it no speed. On the ground, the
    /// motion must be horizontal. Returns what blocked it.
    pub fn displace(&mut self, motion: Vec3) -> Option<Hit> {
        match self.body.motor.ground {
            Some(ground) if self.body.motor.momentum.dot(ground.normal) <= LAUNCH_SPEED => {
                let mut walked = GroundMove::default();
                self.walk(&ground, motion, &mut walked);
                let motor = &mut self.body.motor;
                match &motor.ground {
                    Some(new) => motor.momentum = along_slope(motor.momentum, new.normal),
                    None => self.walk_off(&ground),
                }
                walked.blocker
            }
            _ => {
                let unhindered_height = self.body.position.y + max(motion.y, 0.0);
                let blocker = self.slide(motion, SlideMode::Falling).blocker;
                // An edge or a steep face that raises a jumping body must not add to its jump.
                self.pay_for_height(self.body.position.y - unhindered_height);
                blocker
            }
        }
    }
}
