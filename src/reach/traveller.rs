//! The body that a search moves: how it is put into a course, and how its input is applied.

use bodyc_runtime::{Id, Pack};
use bodyc_sim::{Error, Simulation, Spawn, Steer, Steering, Thing, Vec3};
use smol_str::SmolStr;

use super::abilities::Abilities;
use super::course::Course;
use crate::language::scene::Aid;

/// The longest that the body waits for props to come to rest, in ticks at 60 Hz.
const MAX_WAIT: u32 = 600;

/// Who is asked about, and where it starts.
#[derive(Clone, Debug, PartialEq)]
pub struct Traveller {
    pub body_type: SmolStr,
    pub statuses: Vec<SmolStr>,
    pub steer: Steer,
    pub aids: Vec<Aid>,
    pub at: Vec3,
    pub yaw: f64,
}

/// One tick's input. A scene's event can hold it exactly.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Control {
    pub wish: Vec3,
    pub yaw: f64,
    pub jump: bool,
    pub crouch: bool,
    pub sprint: bool,
}

/// A traveller that has been put into a course.
#[derive(Clone, Debug)]
pub struct Entry {
    pub body: Thing,
    pub abilities: Abilities,
    /// The whole ticks that ran while props came to rest.
    pub wait: u32,
    /// Each status that would run out, with the number of ticks after which it is put on again.
    pub renewals: Vec<(Id, u64)>,
}

impl Traveller {
    /// Spawns the body and takes the other bodies out, in the order in which a witness does.
    pub fn enter(&self, course: &Course, simulation: &mut Simulation) -> Result<Entry, Error> {
        let body = self.spawn(simulation)?;
        course.creatures.iter().try_for_each(|&creature| simulation.remove(creature))?;
        self.add_statuses(body, simulation)?;
        let pack = course.pack.pack();
        let mut renewals = Vec::new();
        for name in &self.statuses {
            let status = pack.status(name.as_str())?;
            let ticks =
                status.duration().map(|seconds| (f64::from(seconds) / course.settings.tick_length()) as u64);
            renewals.extend(ticks.map(|ticks| (status.id(), ticks.saturating_sub(1).max(1))));
        }
        let mut entry = Entry { body, abilities: self.abilities(body, simulation, pack)?, wait: 0, renewals };
        let is_moving = |simulation: &Simulation, prop| {
            simulation.solid(prop).is_ok_and(|prop| prop.velocity().length() > 1e-3)
        };
        while entry.wait < course.patience(MAX_WAIT)
            && course.props.iter().any(|&prop| entry.wait < 2 || is_moving(simulation, prop))
        {
            entry.apply(Control { yaw: self.yaw, ..Control::default() }, simulation.ticks(), simulation)?;
            simulation.tick();
            entry.wait += 1;
        }
        Ok(entry)
    }

    pub fn spawn(&self, simulation: &mut Simulation) -> Result<Thing, Error> {
        simulation.spawn(self.body_type.as_str(), Spawn::at(self.at).steer(self.steer).yaw(self.yaw))
    }

    pub fn add_statuses(&self, body: Thing, simulation: &mut Simulation) -> Result<(), Error> {
        self.statuses.iter().try_for_each(|status| simulation.add_status(body, status.as_str()))
    }

    /// What `body`, which must be this traveller, can now do.
    pub fn abilities(
        &self,
        body: Thing,
        simulation: &Simulation,
        pack: Pack<'_>,
    ) -> Result<Abilities, Error> {
        let body = simulation.body(body)?;
        let statuses = Vec::from_iter(body.statuses().map(|(status, _)| status));
        let speed = pack.wears(body.own_type(), None, statuses)?.speed();
        Ok(Abilities::of(&body, speed.into(), simulation.settings().gravity))
    }
}

impl Entry {
    /// The statuses that are put on again before the tick that follows `tick`.
    pub fn renewed_at(&self, tick: u64) -> impl Iterator<Item = Id> {
        let is_due = move |(_, interval): &&(Id, u64)| tick > 0 && tick.is_multiple_of(*interval);
        self.renewals.iter().filter(is_due).map(|&(status, _)| status)
    }

    /// Gives the body its input for the tick that follows `tick`.
    pub fn apply(&self, control: Control, tick: u64, simulation: &mut Simulation) -> Result<(), Error> {
        let Control { wish, yaw, jump, crouch, sprint } = control;
        if !self.renewals.is_empty() {
            self.renewed_at(tick).try_for_each(|status| simulation.add_status(self.body, status))?;
        }
        simulation.look(self.body, yaw, 0.0)?;
        simulation.steer(self.body, Steering::toward(wish).jump(jump).crouch(crouch).sprint(sprint))
    }
}
