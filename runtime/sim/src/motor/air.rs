//! Falling, flying and landing.

use super::Senses;
use super::foot::LAUNCHED;
use crate::body::{Mode, Surface};
use crate::math::{Vec3, greater, lesser};
use crate::moving::{Mover, SKIN, Slid, Style, along_slope, lay};
use crate::{TICK, TOP_SPEED};

impl Mover<'_> {
    /// The acceleration of gravity on this body.
    #[inline]
    pub(super) fn weight(&self) -> Vec3 {
        if self.look.material.has_gravity { self.gravity } else { Vec3::ZERO }
    }

    pub(super) fn steer_in_air(&mut self) -> Vec3 {
        let movement = &self.look.movement;
        // No stance, status or sprint changes a player's control in the air.
        let speed = if self.is_player() { movement.speed.into() } else { self.body.speed_limit(self.look) };
        self.pursue(self.level_wish(speed) * speed, movement.air_accelerate, movement.air_speed_cap)
    }

    pub(super) fn fly(&mut self, senses: &Senses) -> Option<f64> {
        let (movement, limit) = (&self.look.movement, self.body.speed_limit(self.look));
        self.body.memory.momentum += senses.pull * TICK;
        self.brake(movement.friction, movement.stop_speed);
        let drive = self.pursue_steadily(self.floating_wish(limit) * limit);
        self.drift(drive);
        self.body.forgive_fall();
        None
    }

    /// Takes the ground's velocity along.
    pub(super) fn leave_ground(&mut self) {
        if let Some(ground) = self.body.memory.ground.take() {
            self.body.memory.momentum += ground.throw();
        }
    }

    /// One tick with no gravity. Returns what it met, and its impact speed if it came down on the ground.
    pub(super) fn drift(&mut self, drive: Vec3) -> (Slid, Option<f64>) {
        let was_grounded = self.body.memory.ground.is_some();
        let velocity = self.body.memory.momentum + drive;
        let slid = self.slide(velocity * TICK, Style::Free);
        self.record_fall(-self.body.memory.momentum.y);
        self.feel(&slid, velocity);
        self.body.memory.ground = self.probe_ground(0.0).map(|(_, ground)| ground);
        let landing = self.body.memory.ground.filter(|_| !was_grounded).map(|ground| self.impact(&ground));
        (slid, landing)
    }

    /// One tick under gravity and `pull`. Returns its impact speed if it landed.
    pub(super) fn fall(&mut self, drive: Vec3, pull: Vec3) -> Option<f64> {
        self.leave_ground();
        let (acceleration, start) = (self.weight() + pull, self.body.position);
        let before = self.body.memory.momentum;
        let after = (before + acceleration * TICK).at_most(TOP_SPEED);
        // The mean of the two follows the true parabola, whatever the tick.
        let slid = self.slide(((before + after) * 0.5 + drive) * TICK, Style::Falling);
        self.body.memory.momentum = after;
        self.feel(&slid, after + drive);

        // What was left of the move after landing may have run on over a crest.
        let run_on = if slid.has_landed { (self.body.position - start).flat().length() * 2.0 } else { 0.0 };
        let found = self.probe_ground(lesser(run_on, self.body.outfit.step_height));
        let is_rising =
            |ground: &Surface| (self.body.memory.momentum - ground.throw()).dot(ground.normal) > LAUNCHED;
        let rest = found.filter(|(_, ground)| slid.has_landed || !is_rising(ground));
        if let Some((position, _)) = rest {
            self.body.position = position;
        }
        // Part of a tick's fall gains only part of a tick's speed.
        let gained = 2.0 * greater(-acceleration.y, 0.0) * greater(start.y - self.body.position.y, 0.0);
        self.record_fall(if before.y < 0.0 { (before.y * before.y + gained).sqrt() } else { -after.y });

        if let Some((_, ground)) = found {
            self.touch_down(&ground, rest.is_some(), drive);
        }
        // A ledge that it only skipped across still broke its fall.
        let floor =
            rest.map(|rest| rest.1).or(slid.floor.filter(|_| slid.has_landed).map(|hit| Surface::of(&hit)));
        floor.map(|floor| self.impact(&floor))
    }

    fn touch_down(&mut self, ground: &Surface, is_resting: bool, drive: Vec3) {
        // Sliding on after a fall is no part of what a direct body was told.
        let pace = self.body.speed_limit(self.look);
        let keeps_speed = self.is_player() || self.body.memory.mode == Mode::Swim;
        let memory = &mut self.body.memory;
        memory.ground = Some(*ground);
        memory.momentum -= ground.throw();
        if is_resting {
            memory.air_jumps_used = 0;
            // Coming down on a rise must not add the climb to its speed.
            let onto_ground = |velocity: Vec3| match lay(velocity, ground.normal) {
                laid if laid.y > 0.0 => {
                    laid.at_most(greater(velocity.flat().length(), lesser(pace, laid.length())))
                }
                laid => laid,
            };
            memory.momentum = if keeps_speed { onto_ground(memory.momentum) } else { Vec3::ZERO };
            let is_stopped = memory.block.is_some();
            memory.velocity = if is_stopped {
                lay(memory.velocity, ground.normal)
            } else {
                memory.momentum + along_slope(drive.flat(), ground.normal)
            };
        }
    }

    /// Takes what the body ran into off its velocity.
    fn feel(&mut self, slid: &Slid, velocity: Vec3) {
        self.note_block(&slid.blocker, velocity);
        let memory = &mut self.body.memory;
        (memory.momentum, memory.velocity) = (slid.clip(memory.momentum), slid.clip(velocity));
    }

    /// A falling crate is no lift: whoever stands on it lands when it does.
    pub(super) fn fall_with(&mut self, prop: &Surface) -> Option<f64> {
        let was_falling = self.body.memory.falls[0] > 1.0;
        self.record_fall(-prop.velocity.y);
        (was_falling && prop.velocity.y >= -1.0).then(|| self.impact(prop))
    }

    fn record_fall(&mut self, speed: f64) {
        let falls = &mut self.body.memory.falls;
        falls.rotate_right(1);
        falls[0] = speed as f32;
    }

    /// The fastest that it fell within its window, which is then cleared so that each leg counts alone.
    fn impact(&mut self, ground: &Surface) -> f64 {
        let ticks = ((self.look.fall_window / TICK + 0.5) as usize).max(1);
        let peak =
            self.body.memory.falls.iter().take(ticks).fold(0.0, |peak, &speed| greater(peak, speed.into()));
        self.body.forgive_fall();
        greater(peak + lesser(ground.velocity.y, 0.0), 0.0)
    }

    /// Tests for overlap, and finds new ground if mending that took it far.
    #[inline]
    pub fn mend(&mut self) {
        let start = self.body.position;
        self.check_overlap();
        if (self.body.position - start).square() > 4.0 * SKIN * SKIN && self.body.memory.ground.is_some() {
            self.settle();
        }
    }

    /// Finds the ground under a body that has been put somewhere, or moved out of a solid.
    pub fn settle(&mut self) {
        let found = self.probe_ground(0.0);
        self.body.memory.ground = found.map(|(position, ground)| {
            self.body.position = position;
            ground
        });
    }
}
