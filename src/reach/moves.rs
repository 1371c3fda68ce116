//! The short bursts of steering that the search is made of. Each steers by what the body does, and depends on
//! nothing else, so running it again from the same state gives the same input.

use bodyc_sim::{Blocked, Mode, TICK, Vec3};

use super::course::Goal;
use super::driver::{Driver, Stop};
use super::traveller::Control;
use super::vectors::{heading_of, horizontal};

/// The longest that one move may take. This and the other counts of ticks here are for 60 Hz.
const MAX_TICKS: u32 = 3_600;

/// A walk has arrived within this many metres of its target.
const ARRIVAL: f64 = 0.06;

/// A player has stopped once it is slower than this, in m/s, or has braked for this many ticks.
const REST_SPEED: f64 = 0.5;
const MAX_BRAKING_TICKS: u32 = 120;

/// A body is lined up with an opening within this many metres.
const ALIGNMENT: f64 = 0.0015;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Move {
    /// Waits until the body has landed.
    Settle,
    /// Goes straight to a point. With `is_level`, the point's height does not count.
    Go { to: Vec3, is_level: bool, crouch: bool },
    /// Lines up at `mouth`, and then goes along `heading` for `length` metres.
    Squeeze { mouth: Vec3, heading: Vec3, length: f64, crouch: bool },
    /// Jumps so as to come down on a point.
    Jump { to: Vec3, takeoff: Takeoff, crouch: bool },
    /// Goes straight to a goal, and stops as soon as it is reached.
    Seek(Goal),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Takeoff {
    /// From where the body is.
    Here,
    /// From the last ground on the way, after a run-up.
    Edge,
    /// As `Edge`, at the end of the body's `coyote_time`.
    Late,
}

/// How a move went.
#[derive(Clone, Copy, Default)]
pub struct MoveReport {
    /// Whether something kept the body from its target.
    pub was_blocked: bool,
    /// Where its feet then were, and what the simulation said had stopped it.
    pub refusal: Option<(Vec3, Blocked)>,
    /// Whether the body left its ground, or was hurt or carried off on the way.
    pub met_edge: bool,
}

#[derive(Clone, Copy)]
struct Gait {
    is_level: bool,
    crouch: bool,
    yaw: f64,
    within: f64,
}

impl Driver<'_> {
    /// Runs a move, and then lets the body land. `report` is filled in even if the move is given up.
    pub fn perform(&mut self, action: &Move, report: &mut MoveReport) -> Result<(), Stop> {
        let mut crouches = false;
        match *action {
            Move::Settle => self.step(self.idle())?,
            Move::Go { to, is_level, crouch } => {
                crouches = crouch;
                self.go(to, self.gait(to - self.now.position, is_level, crouch), report)?;
            }
            Move::Squeeze { mouth, heading, length, crouch } => {
                crouches = crouch;
                self.squeeze(mouth, heading, length, crouch, report)?;
            }
            Move::Jump { to, takeoff, crouch } => self.jump(to, takeoff, crouch)?,
            Move::Seek(goal) => self.seek(goal, report)?,
        }
        self.land(crouches, report.was_blocked)
    }

    pub fn has_reached(&self, goal: Goal) -> bool {
        self.now.is_supported() && (self.now.position - goal.at).length() <= goal.radius
    }

    fn gait(&self, direction: Vec3, is_level: bool, crouch: bool) -> Gait {
        let outline = self.abilities.outline(self.now.mode, crouch);
        let yaw = heading_of(direction).map_or(self.now.control.yaw, |heading| outline.yaw_for(heading));
        Gait { is_level, crouch, yaw, within: ARRIVAL }
    }

    fn go(&mut self, to: Vec3, gait: Gait, report: &mut MoveReport) -> Result<(), Stop> {
        let offset_from =
            |position: Vec3| if gait.is_level { horizontal(to - position) } else { to - position };
        let tick_length = self.tick_length();
        let start = self.now;
        let is_player = self.abilities.is_player;
        let accelerate = f64::from(self.abilities.movement.accelerate);
        let mut offset = offset_from(start.position);
        let mut stalled_ticks = 0;
        for _ in 0..self.course.patience(MAX_TICKS) {
            let before = self.now;
            let distance = offset.length();
            let drift = if is_player {
                offset_from(to - before.velocity).length() * tick_length.max(TICK)
            } else {
                0.0
            };
            if distance <= gait.within && drift <= gait.within {
                return Ok(());
            }
            let top_speed = self.top_speed(false);
            let mut speed = top_speed.min(distance / tick_length);
            let mut least_gain = speed * tick_length;
            if is_player {
                // A player plans to brake with half of its acceleration.
                speed = speed.min((accelerate * top_speed * distance).sqrt());
                least_gain = least_gain.min(0.5 * accelerate * top_speed * tick_length * tick_length);
            }
            let wish = self.wish_for(offset * (speed / distance.max(1e-12)), false);
            let is_afloat = matches!(before.mode, Mode::Swim | Mode::Fly);
            // In a liquid or in flight the crouch button also sinks, which the jump button cancels.
            let control = Control {
                wish,
                yaw: gait.yaw,
                jump: gait.crouch && is_afloat,
                crouch: gait.crouch,
                sprint: false,
            };
            let stepped = self.step(control);
            let now = self.now;
            report.met_edge |= now.has_ported
                || now.health < before.health
                || (before.is_grounded && !now.is_grounded && !matches!(now.mode, Mode::Fly));
            stepped?;
            // Pushing at a wall climbs it, and each half metre of that is a place of its own.
            let is_on_wall = matches!(now.mode, Mode::Climb | Mode::Wall);
            if now.has_ported || (is_on_wall && gait.is_level && now.position.y > start.position.y + 0.5) {
                return Ok(());
            }
            offset = offset_from(now.position);
            let is_rising = gait.is_level && !now.is_grounded && now.position.y > before.position.y + 1e-4;
            let has_gained = distance - offset.length() > 0.1 * least_gain;
            stalled_ticks = if has_gained || is_rising { 0 } else { stalled_ticks + 1 };
            let patience = match now.mode {
                _ if is_player && gait.within < ARRIVAL => 10,
                Mode::Swim | Mode::Fly if is_player => 10,
                Mode::Swim => 4,
                _ if is_player => 5,
                _ => 2,
            };
            if stalled_ticks >= self.course.patience(patience) {
                report.was_blocked = true;
                report.refusal = self.body().blocked().map(|blocked| (now.position, blocked));
                return Ok(());
            }
        }
        Err(Stop::Abandoned)
    }

    /// Waits for a falling body to land, and for a player to stop. A state from which the body cannot help falling
    /// would hide better ones in its cell.
    fn land(&mut self, crouch: bool, was_blocked: bool) -> Result<(), Stop> {
        let is_player = self.abilities.is_player;
        // A swimmer that pushed at a shore may be leaping at it, and cannot be steered until that is over.
        let enough_calm = self.course.patience(2);
        let mut calm_ticks = if was_blocked && matches!(self.now.mode, Mode::Swim) { 0 } else { enough_calm };
        let mut still_ticks = 0;
        for tick in 0..self.course.patience(MAX_TICKS) {
            let before = self.now;
            let is_running =
                is_player && before.is_grounded && horizontal(before.velocity).length() > REST_SPEED;
            if before.is_supported()
                && (tick >= self.course.patience(MAX_BRAKING_TICKS)
                    || (!is_running && calm_ticks >= enough_calm))
            {
                return Ok(());
            }
            let wish = if is_player { self.wish_for(Vec3::ZERO, false) } else { Vec3::ZERO };
            self.step(Control { wish, crouch, ..self.idle() })?;
            calm_ticks += u32::from(self.now.velocity.y.abs() < 0.1);
            still_ticks += u32::from((self.now.position - before.position).length() < 1e-5);
            if still_ticks > self.course.patience(20) {
                break;
            }
        }
        Err(Stop::Abandoned)
    }

    fn seek(&mut self, goal: Goal, report: &mut MoveReport) -> Result<(), Stop> {
        for crouch in [false, true] {
            if !self.has_reached(goal) && (!crouch || self.abilities.crouch.is_some()) {
                let gait =
                    self.gait(goal.at - self.now.position, matches!(self.now.mode, Mode::Foot), crouch);
                self.go(goal.at, Gait { within: ARRIVAL.min(goal.radius / 4.0), ..gait }, report)?;
            }
        }
        Ok(())
    }

    fn squeeze(
        &mut self,
        mouth: Vec3,
        heading: Vec3,
        length: f64,
        crouch: bool,
        report: &mut MoveReport,
    ) -> Result<(), Stop> {
        let gait = self.gait(heading, matches!(self.now.mode, Mode::Foot), crouch);
        // The body backs straight out first, so that it has room to turn.
        let position = self.now.position;
        let back = position + heading * (mouth - position).dot(heading).min(0.0);
        self.go(back, Gait { within: 0.02, ..gait }, &mut MoveReport::default())?;
        self.go(mouth, Gait { within: ALIGNMENT, ..gait }, &mut MoveReport::default())?;
        self.go(mouth + heading * length, gait, report)
    }

    fn jump(&mut self, to: Vec3, takeoff: Takeoff, crouch: bool) -> Result<(), Stop> {
        let tick_length = self.tick_length();
        let abilities = self.abilities;
        let offset = to - self.now.position;
        let distance = horizontal(offset).length();
        let run_speed = abilities.top_speed(Mode::Foot, false);
        let is_enough = |&jumps: &u32| {
            offset.y <= 0.85 * abilities.apex() * f64::from(jumps)
                && distance <= 0.85 * run_speed * abilities.flight_time(offset.y, jumps)
        };
        let jumps = (1..abilities.max_jumps()).find(is_enough).unwrap_or(abilities.max_jumps());
        let speed = 1.05 * distance / abilities.flight_time(offset.y, jumps).max(tick_length);
        let sprint = abilities.movement.sprint && speed > 0.9 * run_speed;
        let mut control = Control { yaw: self.gait(offset, true, crouch).yaw, sprint, ..Control::default() };
        if let Some(heading) = heading_of(offset).filter(|_| takeoff != Takeoff::Here) {
            let speed = speed.min(abilities.top_speed(Mode::Foot, sprint));
            self.run_up(heading, speed, control)?;
            if takeoff == Takeoff::Late {
                for _ in 0..(f64::from(abilities.movement.coyote_time) / tick_length) as u32 {
                    self.step(Control { wish: self.wish_for(heading * speed, sprint), ..control })?;
                }
            }
        }

        let start = self.now.position;
        let rise = to.y - start.y;
        let is_tucked = abilities.tuck() > 0.0 && rise > 0.85 * abilities.apex() * f64::from(jumps);
        let duration = abilities.flight_time(rise - if is_tucked { abilities.tuck() } else { 0.0 }, jumps);
        // A ledge that is higher than the body's head may also be above it.
        let waits_to_rise = takeoff == Takeoff::Here && rise > 0.9 * abilities.stand.size.y;
        let mut jumps_used = 1;
        for tick in 0..self.course.patience(MAX_TICKS) {
            let now = self.now;
            if now.has_ported
                || (now.is_supported() && (tick > self.course.patience(2) || (tick > 0 && now.is_grounded)))
            {
                return Ok(());
            }
            let is_falling = tick > 0 && now.velocity.y <= 0.0;
            let share = f64::from(jumps_used) / f64::from(jumps);
            let is_due =
                is_falling && now.position.y + now.velocity.y * tick_length <= start.y + rise * share;
            let jumps_again = jumps_used < jumps && is_due && !control.jump;
            jumps_used += u32::from(jumps_again);
            // The button stays down on the way up, or `jump_cut` would shorten the jump.
            control.jump = tick == 0 || jumps_again || (control.jump && !is_falling);
            control.crouch = tick > 0 && (is_tucked || (crouch && now.position.y > to.y - 0.3));

            let time_left = (duration - f64::from(tick) * tick_length - 2.0 * TICK).max(tick_length);
            let mut velocity = horizontal(to - now.position) * (1.1 / time_left).min(1.0 / tick_length);
            if waits_to_rise && now.position.y < to.y && (!is_falling || jumps_used < jumps) && distance < 1.5
            {
                velocity = Vec3::ZERO;
            }
            let limit = self.top_speed(sprint);
            control.wish = self.wish_for(velocity * (limit / velocity.length().max(limit).max(1e-9)), sprint);
            self.step(control)?;
        }
        Err(Stop::Abandoned)
    }

    /// Runs along `heading` as far as the last tick on safe ground. A player backs away first, to gain speed.
    fn run_up(&mut self, heading: Vec3, speed: f64, control: Control) -> Result<(), Stop> {
        let start = self.save();
        let origin = self.now;
        if self.abilities.is_player {
            let movement = &self.abilities.movement;
            let acceleration =
                f64::from(movement.accelerate) * self.abilities.top_speed(Mode::Foot, control.sprint);
            let length = (1.6 * speed * speed / acceleration.max(1e-6)).min(12.0);
            for share in [1.0, 0.5, 0.25] {
                let gait = Gait { is_level: true, crouch: false, yaw: control.yaw, within: ARRIVAL };
                let mut report = MoveReport::default();
                if self.go(origin.position - heading * (length * share), gait, &mut report).is_ok()
                    && !report.met_edge
                {
                    break;
                }
                self.restore(&start);
            }
        }
        let tick_length = self.tick_length();
        let farthest = 1.0 + 2.0 * self.abilities.stand.radius();
        let mut stalled_ticks = 0;
        for _ in 0..self.course.patience(MAX_TICKS) {
            let (saved, before) = (self.save(), self.now);
            let stepped =
                self.step(Control { wish: self.wish_for(heading * speed, control.sprint), ..control });
            let now = self.now;
            if stepped.is_err() || !now.is_grounded || now.has_ported || now.health < before.health {
                self.restore(&saved);
                return Ok(());
            }
            stalled_ticks +=
                u32::from((now.position - before.position).dot(heading) < 0.02 * speed * tick_length);
            if stalled_ticks > if self.abilities.is_player { self.course.patience(8) } else { 0 }
                || (now.position - origin.position).dot(heading) > farthest
            {
                return Ok(());
            }
        }
        Err(Stop::Abandoned)
    }
}
