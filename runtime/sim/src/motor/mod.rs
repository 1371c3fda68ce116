//! One tick of a body: which mode it is in, what velocity its wish comes to, and the move that follows.

mod air;
mod climb;
mod foot;
mod pace;
mod swim;
mod wall;

use bodyc_runtime::Id;

use crate::TICK;
use crate::body::{Block, Mode, Surface};
use crate::math::{FARTHEST, Vec3, between, greater};
use crate::moving::Mover;
use crate::world::Hit;

/// What a body is in, and what pulls at it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Senses {
    pub liquid: Option<Immersion>,
    /// The top of the ladder that it touches.
    pub ladder: Option<f64>,
    /// The rope's acceleration.
    pub pull: Vec3,
}

#[derive(Clone, Copy)]
pub(crate) struct Immersion {
    pub liquid: Id,
    pub surface: f64,
    pub bottom: f64,
    pub harm: f64,
    pub current: Vec3,
}

impl Immersion {
    pub fn reaches(&self, height: f64) -> bool {
        (self.bottom..=self.surface).contains(&height)
    }
}

impl Mover<'_> {
    /// Returns the impact speed, if it landed.
    pub fn run(&mut self, senses: &Senses) -> Option<f64> {
        self.choose_mode(senses);
        self.refit(false);
        self.spend_stamina();
        self.body.memory.was_jump_held = self.body.steering.jump;
        self.body.memory.is_jump_spent &= self.body.steering.jump;
        let pushed = self.body.memory.block.take().map(|block| block.surface.normal);
        let landing = match self.body.memory.mode {
            _ if self.body.memory.trouble.holds() => {
                (self.body.memory.momentum, self.body.memory.velocity) = Default::default();
                None
            }
            _ if self.body.memory.vault.is_some() => self.vault(),
            Mode::Foot => self.on_foot(senses),
            Mode::Swim => self.swim(senses),
            Mode::Climb => self.climb(pushed, senses.ladder.unwrap_or(f64::MAX)),
            Mode::Wall => self.cling(),
            Mode::Fly => self.fly(senses),
        };
        self.body.position = self.body.position.map(|term| between(term, -FARTHEST, FARTHEST));
        self.raise_eyes();
        landing
    }

    #[inline]
    pub fn choose_mode(&mut self, senses: &Senses) {
        let (movement, is_alive) = (&self.look.movement, self.body.is_alive());
        let is_swimming = is_alive && senses.liquid.is_some_and(|liquid| self.is_swimming(&liquid));
        // A body that floats at the surface can reach the rungs above it.
        let is_immersed = senses.liquid.is_some_and(|liquid| liquid.reaches(self.body.waist()));
        let memory = &mut self.body.memory;
        memory.shuns_ladders &= senses.ladder.is_some() && memory.ground.is_none() && memory.momentum.y > 0.0;
        let can_hold_on = is_alive && senses.pull == Vec3::ZERO;
        let is_climbing = can_hold_on && senses.ladder.is_some() && !memory.shuns_ladders;
        memory.mode = if is_swimming && !(is_climbing && (movement.prefer_ladders || !is_immersed)) {
            Mode::Swim
        } else if is_climbing {
            Mode::Climb
        } else if can_hold_on && movement.wall_walk && memory.grip.is_some() {
            Mode::Wall
        } else if is_alive && movement.fly {
            Mode::Fly
        } else {
            Mode::Foot
        };
        if memory.mode != Mode::Wall {
            memory.grip = None;
        }
        if !matches!(memory.mode, Mode::Swim | Mode::Foot) {
            memory.vault = None;
        }
    }

    #[inline]
    fn spend_stamina(&mut self) {
        let (movement, body) = (&self.look.movement, &mut *self.body);
        let is_moving = || body.steering.wish.share(body.gaze.ahead, 1.0).square() > 0.0;
        let wants_to = body.steering.sprint
            && movement.sprint
            && matches!(body.memory.mode, Mode::Foot | Mode::Fly)
            && is_moving();
        let (memory, stamina) = (&mut body.memory, f64::from(movement.stamina));
        let is_spent = stamina > 0.0 && memory.stamina_spent + TICK / 2.0 > stamina;
        // Running on what one tick's rest gives back would be a stutter, so the button must come up first.
        memory.is_winded = body.steering.sprint && (memory.is_winded || is_spent);
        memory.is_sprinting = wants_to && !memory.is_winded;
        let change = if memory.is_sprinting { TICK } else { -TICK * f64::from(movement.stamina_recovery) };
        memory.stamina_spent = between(memory.stamina_spent + change, 0.0, stamina);
    }

    #[inline]
    fn raise_eyes(&mut self) {
        let (rate, limit) = (f64::from(self.look.movement.eye_catch_up), self.body.outfit.standing_height);
        let lag = between(self.body.memory.eye_lag, -limit, limit) * greater(1.0 - rate * TICK, 0.0);
        self.body.memory.eye_lag = if rate > 0.0 && lag.abs() > 1e-5 { lag } else { 0.0 };
    }

    #[inline]
    fn note_block(&mut self, blocker: &Option<Hit>, velocity: Vec3) {
        if let Some(hit) = blocker {
            self.body.memory.block = Some(Block { surface: Surface::of(hit), is_ledge: false, velocity });
        }
    }

    /// Whether jump is held, and has not been used since it went down.
    fn is_jump_fresh(&self) -> bool {
        self.body.steering.jump && !self.body.memory.is_jump_spent
    }
}
