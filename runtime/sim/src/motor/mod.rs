//! The character motor. For one tick it chooses a body's mode, turns its wish into a velocity, and moves it.
//!
//! Each mode has a file, and its function returns the body's impact speed if the body landed.

mod acceleration;
mod air;
mod climb;
mod foot;
mod integration;
mod jump;
mod ladder_hold;
mod root_motion;
mod set_velocity;
mod swim;
mod wall;

use bodyc_runtime::Id;

use crate::body::{Block, Buttons, Mode, Surface};
use crate::math::{MAX_COORDINATE, Vec3, clamp};
use crate::moving::{Mover, SKIN};
use crate::thing::Kind;
use crate::world::Hit;

/// A body that loses a wall or a ladder within this many standard ticks of taking hold waits as long before it tries
/// again. In a cramped corner or on a rope, it would otherwise take hold and let go in every other tick.
const SHORTEST_HOLD: u32 = 12;

/// The liquid, ladder and rope that act on a body in this tick.
#[derive(Clone, Copy, Default)]
pub(crate) struct Environment {
    pub liquid: Option<Immersion>,
    pub ladder: Option<Ladder>,
    /// The rope's acceleration.
    pub pull: Vec3,
}

/// The ladder that a body touches. `bottom` and `top` are heights.
#[derive(Clone, Copy)]
pub(crate) struct Ladder {
    pub bottom: f64,
    pub top: f64,
    /// Whether the body's wish leads its middle into the ladder, and not past it.
    pub is_ahead: bool,
}

/// The liquid that a body is in. `surface` and `bottom` are heights.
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
    /// Runs the motor for one tick. Returns the impact speed if the body landed.
    pub fn run(&mut self, environment: &Environment) -> Option<f64> {
        self.choose_mode(environment);
        self.track_hold();
        self.refit(false);
        self.spend_stamina();
        self.track_jump_button();
        if !self.timestep.is_standard() {
            self.pressed_wall = self.find_pressed_wall();
        }
        let wall_normal = self.body.motor.block.take().map(|block| block.surface.normal);
        let landing = match self.body.motor.mode {
            _ if self.body.motor.penetration.is_immobilised() => {
                self.body.motor.momentum = Vec3::ZERO;
                self.body.motor.velocity = Vec3::ZERO;
                None
            }
            _ if self.body.motor.vault.is_some() => self.vault(),
            Mode::Foot => self.on_foot(environment),
            Mode::Swim => self.swim(environment),
            Mode::Climb => environment.ladder.and_then(|ladder| self.climb(&ladder, wall_normal)),
            Mode::Wall => self.cling(),
            Mode::Fly => self.fly(environment),
        };
        self.apply_displacement();
        self.update_jump_state();
        self.body.position = self.body.position.map(|term| clamp(term, -MAX_COORDINATE, MAX_COORDINATE));
        self.smooth_eye_height();
        self.body.motor.presses = Buttons::default();
        landing
    }

    #[inline]
    pub fn choose_mode(&mut self, environment: &Environment) {
        let movement = &self.archetype.movement;
        let is_alive = self.body.is_alive();
        let is_swimming = is_alive && environment.liquid.is_some_and(|liquid| self.is_swimming(&liquid));
        // A body that floats at the surface can reach the rungs above it.
        let is_immersed = environment.liquid.is_some_and(|liquid| liquid.reaches(self.body.waist() + SKIN));
        let motor = &mut self.body.motor;
        motor.ignores_ladders &=
            environment.ladder.is_some() && motor.ground.is_none() && motor.momentum.y > 0.0;
        let can_hold_on = is_alive && environment.pull == Vec3::ZERO;
        let is_climbing = can_hold_on
            && !(is_swimming && is_immersed && !movement.prefer_ladders)
            && environment.ladder.is_some_and(|ladder| self.holds_ladder(&ladder));
        let ladder_reach = if is_climbing { self.ladder_reach(environment.liquid.is_some()) } else { 0.0 };
        let motor = &mut self.body.motor;
        motor.ladder_reach = ladder_reach;
        motor.is_jumping_past_ladder = environment.ladder.is_some()
            && !(is_climbing || motor.ignores_ladders || motor.ground.is_some())
            && (motor.is_jumping_past_ladder || motor.momentum.y > 0.0);
        motor.mode = if is_climbing {
            Mode::Climb
        } else if is_swimming {
            Mode::Swim
        } else if can_hold_on && movement.wall_walk && motor.grip.is_some() {
            Mode::Wall
        } else if is_alive && movement.fly {
            Mode::Fly
        } else {
            Mode::Foot
        };
        if motor.mode != Mode::Foot {
            motor.air_frame = Vec3::ZERO;
        }
        if motor.mode != Mode::Wall {
            motor.grip = None;
        }
        if !matches!(motor.mode, Mode::Swim | Mode::Foot) {
            motor.vault = None;
        }
    }

    fn find_pressed_wall(&self) -> Option<Vec3> {
        let motor = &self.body.motor;
        let wall = motor.block.filter(|block| !block.is_ledge)?.surface;
        let normal = if motor.mode == Mode::Foot { wall.normal.horizontal().unit()? } else { wall.normal };
        matches!(wall.thing.kind(), Kind::Solid | Kind::Host).then_some(normal)
    }

    #[inline]
    fn track_hold(&mut self) {
        let shortest_hold = self.timestep.ticks_for(SHORTEST_HOLD) as u8;
        let motor = &mut self.body.motor;
        if matches!(motor.mode, Mode::Wall | Mode::Climb) {
            motor.held_ticks = motor.held_ticks.saturating_add(1);
            motor.hold_delay = 0;
        } else if (1..shortest_hold).contains(&std::mem::take(&mut motor.held_ticks)) {
            motor.hold_delay = shortest_hold;
        } else {
            motor.hold_delay = motor.hold_delay.saturating_sub(1);
        }
    }

    #[inline]
    fn spend_stamina(&mut self) {
        let movement = &self.archetype.movement;
        let body = &mut *self.body;
        let is_held = body.buttons().sprint;
        let is_moving = || body.steering.wish.share(body.view.forward, 1.0).length_squared() > 0.0;
        let wants_to =
            is_held && movement.sprint && matches!(body.motor.mode, Mode::Foot | Mode::Fly) && is_moving();
        let motor = &mut body.motor;
        let stamina = f64::from(movement.stamina);
        let is_spent = stamina > 0.0 && motor.stamina_spent + self.timestep.seconds / 2.0 > stamina;
        // Sprinting on one tick's recovery would stutter, so an exhausted body must release the button first.
        motor.is_exhausted = is_held && (motor.is_exhausted || is_spent);
        motor.is_sprinting = wants_to && !motor.is_exhausted;
        let change = if motor.is_sprinting {
            self.timestep.seconds
        } else {
            -self.timestep.seconds * f64::from(movement.stamina_recovery)
        };
        motor.stamina_spent = clamp(motor.stamina_spent + change, 0.0, stamina);
    }

    #[inline]
    fn smooth_eye_height(&mut self) {
        let rate = f64::from(self.archetype.movement.eye_catch_up);
        let limit = self.body.stats.standing_height;
        let lag = clamp(self.body.motor.eye_lag, -limit, limit) * self.timestep.decay(rate);
        self.body.motor.eye_lag = if rate > 0.0 && lag.abs() > 1e-5 { lag } else { 0.0 };
    }

    #[inline]
    fn record_block(&mut self, blocker: &Option<Hit>, velocity: Vec3) {
        if let Some(hit) = blocker {
            self.body.motor.block = Some(Block { surface: Surface::of(hit), is_ledge: false, velocity });
        }
    }
}
