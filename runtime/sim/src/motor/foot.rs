//! Walking and jumping.

use super::Senses;
use crate::body::{Block, Surface};
use crate::math::{Vec3, greater, lesser};
use crate::moving::{Mover, Style, Trek, along_slope, lay};
use crate::thing::Kind;
use crate::{TICK, TOP_SPEED};

/// A body that moves off its ground faster than this, in m/s, has been launched.
pub(super) const LAUNCHED: f64 = 1e-6;

impl Mover<'_> {
    #[inline]
    pub(super) fn on_foot(&mut self, senses: &Senses) -> Option<f64> {
        let liquid = senses.liquid.filter(|liquid| liquid.reaches(self.body.waist()));
        let current = liquid.map_or(Vec3::ZERO, |liquid| liquid.current);
        self.jump();

        let is_lifted = |ground: &Surface| (senses.pull + self.weight()).dot(ground.normal) > 0.0;
        let landing = match self.body.memory.ground {
            Some(ground)
                if self.body.memory.momentum.dot(ground.normal) <= LAUNCHED && !is_lifted(&ground) =>
            {
                self.stride(&ground, senses.pull, current);
                (ground.thing.kind() == Kind::Prop).then(|| self.fall_with(&ground)).flatten()
            }
            _ => {
                let drag = if liquid.is_some() { self.drag() } else { Vec3::ZERO };
                let drive = self.steer_in_air();
                self.fall(drive + current, senses.pull + drag)
            }
        };
        if self.look.movement.wall_walk {
            self.try_grip();
        }
        landing
    }

    #[inline]
    fn jump(&mut self) {
        if !self.body.steering.jump {
            return;
        }
        let movement = &self.look.movement;
        let is_fresh = self.is_jump_fresh();
        let memory = &mut self.body.memory;
        if memory.ground.is_some() && (is_fresh || movement.auto_hop) {
            memory.air_jumps_used = 0;
        } else if memory.ground.is_none() && is_fresh && memory.air_jumps_used < movement.air_jumps {
            memory.air_jumps_used += 1;
        } else {
            return;
        }
        memory.is_jump_spent = true;
        // Without the climb that it already has, a body running uphill would jump into the slope.
        let climb = memory.ground.map_or(0.0, |ground| greater(lay(memory.velocity, ground.normal).y, 0.0));
        memory.momentum.y = lesser(f64::from(movement.jump_speed) + climb, TOP_SPEED);
        self.leave_ground();
    }

    #[inline]
    fn stride(&mut self, ground: &Surface, pull: Vec3, current: Vec3) {
        let (movement, floor) = (&self.look.movement, ground.normal);
        self.body.memory.momentum = lay(self.body.memory.momentum + pull.across(floor) * TICK, floor);
        self.brake(movement.friction, movement.stop_speed);
        let limit = self.body.speed_limit(self.look);
        let drive =
            self.pursue(along_slope(self.level_wish(limit) * limit, floor), movement.accelerate, None);
        let velocity = self.body.memory.momentum + drive;

        let mut walked = Trek::default();
        self.walk(ground, (velocity + current).flat() * TICK, &mut walked);

        self.note_block(&walked.blocker, velocity);
        let memory = &mut self.body.memory;
        if walked.is_at_ledge {
            memory.block = Some(Block { surface: *ground, is_ledge: true, velocity });
        }
        let new_floor = memory.ground.as_ref().map_or(floor, |ground| ground.normal);
        memory.momentum = walked.clip(memory.momentum, floor, new_floor);
        memory.velocity = walked.clip(velocity, floor, new_floor);
        if memory.ground.is_none() {
            memory.momentum += ground.throw();
        }
    }

    /// Moves it by a level `motion` that is not its own, and leaves its speed alone.
    pub fn shove(&mut self, motion: Vec3) {
        match self.body.memory.ground {
            Some(ground) if self.body.memory.momentum.dot(ground.normal) <= LAUNCHED => {
                self.walk(&ground, motion, &mut Trek::default());
                let memory = &mut self.body.memory;
                match &memory.ground {
                    Some(new) => memory.momentum = along_slope(memory.momentum, new.normal),
                    None => memory.momentum += ground.throw(),
                }
            }
            _ => _ = self.slide(motion, Style::Falling),
        }
    }
}
