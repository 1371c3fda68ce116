//! Steps the traveller alone, one tick at a time, and notices what ends a move.

use bodyc_sim::{
    BodyState, BodyView, Error, Filter, Happened, Hit, Kind, Mode, Simulation, Surface, Thing, Vec3,
};

use super::abilities::{Abilities, CROUCH, SWIM};
use super::course::Course;
use super::traveller::{Control, Entry};
use super::vectors::{grown, horizontal, intersect, nearest_in, up};

/// A body has fallen out of the level once its head is this many metres below everything.
const FALL_MARGIN: f64 = 1.0;

/// Why a move was given up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stop {
    Died,
    /// It fell out of the level, from this place.
    FellOut(Vec3),
    /// It came to a prop or to the path of a moving solid, where a body that steps alone is no longer exact.
    Met(Thing),
    /// It is stuck, or has flown out of the level, or the move took too long.
    Abandoned,
}

impl From<Error> for Stop {
    fn from(_: Error) -> Stop {
        Stop::Abandoned
    }
}

/// Where the body is after a tick, and how it is doing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sample {
    /// The input of that tick.
    pub control: Control,
    pub position: Vec3,
    pub velocity: Vec3,
    pub mode: Mode,
    pub is_grounded: bool,
    pub health: f64,
    pub breath: f64,
    /// Whether a portal took it in that tick.
    pub has_ported: bool,
}

impl Sample {
    /// Whether it stands, swims, climbs, clings or flies, and so is not falling.
    pub fn is_supported(&self) -> bool {
        self.is_grounded || !matches!(self.mode, Mode::Foot)
    }
}

/// A moment that the driver can go back to.
#[derive(Clone)]
pub struct Saved {
    pub state: BodyState,
    tick: u64,
    now: Sample,
    last_supported: Vec3,
}

pub struct Driver<'a> {
    pub simulation: &'a mut Simulation,
    pub course: &'a Course,
    pub entry: &'a Entry,
    pub abilities: &'a Abilities,
    pub now: Sample,
    /// Every tick that led here, if they are being kept.
    pub log: Option<Vec<(Sample, Option<Surface>)>>,
    /// How many ticks have been run, including those that were taken back.
    pub ticks_run: u64,
    /// Whether the body has lost health or breath in any of them.
    pub was_harmed: bool,
    tick: u64,
    last_supported: Vec3,
}

impl<'a> Driver<'a> {
    pub fn new(simulation: &'a mut Simulation, course: &'a Course, entry: &'a Entry) -> Driver<'a> {
        let mut driver = Driver {
            tick: simulation.ticks(),
            simulation,
            course,
            entry,
            abilities: &entry.abilities,
            now: Sample::default(),
            log: None,
            ticks_run: 0,
            was_harmed: false,
            last_supported: Vec3::ZERO,
        };
        driver.observe(Control { yaw: driver.body().yaw(), ..Control::default() });
        driver.last_supported = driver.now.position;
        driver
    }

    pub fn body(&self) -> BodyView<'_> {
        self.simulation.body(self.entry.body).expect("the traveller is never removed")
    }

    pub fn tick_length(&self) -> f64 {
        self.course.settings.tick_length()
    }

    /// The height below which the body's feet are out of the level.
    pub fn abyss(&self) -> f64 {
        (self.course.bounds.min.y - self.abilities.stand.size.y - FALL_MARGIN).floor()
    }

    pub fn save(&self) -> Saved {
        let state = self.simulation.body_state(self.entry.body).expect("the traveller is never removed");
        Saved { state, tick: self.tick, now: self.now, last_supported: self.last_supported }
    }

    pub fn restore(&mut self, saved: &Saved) {
        self.simulation.set_body_state(self.entry.body, &saved.state).expect("the state is the traveller's");
        if let Some(log) = &mut self.log {
            log.truncate(log.len().saturating_sub(self.tick.saturating_sub(saved.tick) as usize));
        }
        self.tick = saved.tick;
        self.now = saved.now;
        self.last_supported = saved.last_supported;
    }

    /// Puts the body down at `position`, crouched so that it fits. What follows is no proof of anything.
    pub fn teleport(&mut self, position: Vec3) -> Result<(), Stop> {
        let control = Control { crouch: true, ..self.idle() };
        self.entry.apply(control, self.tick, self.simulation)?;
        self.simulation.teleport(self.entry.body, position)?;
        self.observe(control);
        self.last_supported = position;
        self.step(self.idle())
    }

    /// The input of a body that does nothing.
    pub fn idle(&self) -> Control {
        Control { yaw: self.now.control.yaw, ..Control::default() }
    }

    pub fn step(&mut self, control: Control) -> Result<(), Stop> {
        self.entry.apply(control, self.tick, self.simulation)?;
        self.simulation.step_body(self.entry.body, self.tick)?;
        self.tick += 1;
        self.ticks_run += 1;
        self.observe(control);
        let mut stop = None;
        for event in self.simulation.events() {
            match event.what {
                Happened::Ported { .. } => self.now.has_ported = true,
                Happened::Stuck => stop = Some(Stop::Abandoned),
                Happened::Contact { other, normal, .. }
                    if other.kind() == Kind::Prop && normal.y < self.abilities.least_up =>
                {
                    stop = Some(Stop::Met(other));
                }
                _ => {}
            }
        }
        let ground = self.log.as_ref().and_then(|_| self.body().ground());
        if let Some(log) = &mut self.log {
            log.push((self.now, ground));
        }
        stop.or_else(|| self.check_place()).map_or(Ok(()), Err)
    }

    fn observe(&mut self, control: Control) {
        let body = self.body();
        self.now = Sample {
            control,
            position: body.position(),
            velocity: body.velocity(),
            mode: body.mode(),
            is_grounded: body.is_grounded(),
            health: body.health(),
            breath: body.breath(),
            has_ported: false,
        };
        self.was_harmed |= self.now.health < self.abilities.health || self.now.breath < self.abilities.breath;
    }

    fn check_place(&mut self) -> Option<Stop> {
        let Sample { position, mode, health, .. } = self.now;
        if health <= 0.0 {
            return Some(Stop::Died);
        }
        if !self.course.movers.is_empty() {
            let bounds = grown(self.abilities.outline(mode, false).bounds(position), 0.02);
            if let Some(&(mover, _)) = self.course.movers.iter().find(|(_, swept)| intersect(swept, &bounds))
            {
                return Some(Stop::Met(mover));
            }
        }
        if matches!(mode, Mode::Fly) {
            let size = self.abilities.stand.size;
            let outside = (position - nearest_in(&self.course.bounds, position)).length();
            return (outside > size.x.max(size.y).max(size.z) + 1.0).then_some(Stop::Abandoned);
        }
        if self.now.is_supported() {
            self.last_supported = position;
        }
        (position.y < self.course.bounds.min.y && position.y < self.abyss())
            .then_some(Stop::FellOut(self.last_supported))
    }

    /// The first thing that stops a body on a line.
    pub fn ray(&self, from: Vec3, motion: Vec3) -> Option<Hit> {
        self.simulation.ray(from, from + motion, Filter::MOVE.ignoring(&[self.entry.body]))
    }

    /// Whether there is no wall between two places for the body's feet.
    pub fn sees(&self, from: Vec3, to: Vec3) -> bool {
        let lift = self.abilities.outline(Mode::Foot, true).size.y.min(self.abilities.swim.size.y) / 2.0;
        (to - from).length() < 0.02 || self.ray(from + up(lift), to - from).is_none()
    }

    /// The speed that a wish of length 1 asks for now.
    pub fn top_speed(&self, sprint: bool) -> f64 {
        let abilities = self.abilities;
        let stance = self.body().stance();
        let outline =
            abilities.outline(if stance == SWIM { Mode::Swim } else { Mode::Foot }, stance == CROUCH);
        abilities.top_speed(self.now.mode, sprint) * outline.speed
    }

    /// The wish that brings the body as near to `velocity` as one tick can. For a player this inverts the motor's
    /// friction and acceleration. It is rounded so that a witness can write it briefly.
    pub fn wish_for(&self, velocity: Vec3, sprint: bool) -> Vec3 {
        let Sample { mode, is_grounded, .. } = self.now;
        let movement = &self.abilities.movement;
        let mut top_speed = self.top_speed(sprint);
        let mut wanted = velocity;
        if self.abilities.is_player && !matches!(mode, Mode::Climb | Mode::Wall) {
            let (friction, stop_speed, accelerate) = match mode {
                Mode::Swim => (movement.swim_friction, 0.0, movement.accelerate),
                Mode::Foot if !is_grounded => (0.0, 0.0, movement.air_accelerate),
                _ => (movement.friction, movement.stop_speed, movement.accelerate),
            };
            if !self.now.is_supported() {
                top_speed = movement.speed.into();
            }
            let present =
                if matches!(mode, Mode::Foot) { horizontal(self.now.velocity) } else { self.now.velocity };
            let speed = present.length();
            let left_by = |stop_speed: f64| {
                (speed - speed.max(stop_speed) * f64::from(friction) * self.tick_length()).max(0.0)
            };
            // The friction on a slow player depends on its wish, so the two are worked out in turn.
            for _ in 0..if speed < stop_speed.into() && speed > 0.0 { 3 } else { 1 } {
                let wish = wanted.length();
                let left = left_by(stop_speed.into()).max(left_by(wish.min(stop_speed.into())).min(wish));
                let kept = if speed > 0.0 { present * (left / speed) } else { present };
                let change = velocity - kept;
                wanted = change.unit().map_or(Vec3::ZERO, |direction| {
                    let to_gain = change.length() / (f64::from(accelerate) * self.tick_length()).max(1e-6);
                    direction * to_gain.max(change.length() + kept.dot(direction))
                });
            }
        }
        let share = wanted / wanted.length().max(top_speed).max(1e-9);
        let round = |term: f64| (term * 1e4).round() / 1e4 + 0.0;
        Vec3 { x: round(share.x), y: round(share.y), z: round(share.z) }
    }
}
