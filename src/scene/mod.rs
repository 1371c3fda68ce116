//! Runs a checked scene a tick at a time, and judges its expectations. It does no I/O.

mod account;
mod events;
mod history;
mod judge;
mod queries;
mod stage;
mod trace;

use std::collections::BTreeMap;
use std::sync::Arc;

use bodyc_runtime::Generation;
use bodyc_sim::{Happened, Hit, Simulation, Thing, Vec3};
use smol_str::SmolStr;

use self::history::History;
pub use self::stage::{Stage, World, rotation, shape};
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::language::scene::{Expectation, Scene};

/// A scene at some tick, whose queries have been answered and expectations judged. Its events are to come.
pub struct Run {
    pub scene: Arc<Scene>,
    pub stage: Stage,
    pub tick: u32,
    events: Agenda,
    queries: Agenda,
    expectations: Agenda,
    /// The expectations whose first tick has come and whose last has not gone, with that last tick.
    open: Vec<(usize, u32)>,
    /// By name, the position of the query that was last asked under it, and what that hit.
    answers: BTreeMap<SmolStr, (usize, Option<Hit>)>,
    history: History,
    verdicts: Vec<Verdict>,
    diagnostics: Vec<Diagnostic>,
    has_overflowed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Pending,
    Held,
    Failed,
}

/// Positions in one of the scene's lists, by tick and then as they were written.
struct Agenda(BTreeMap<u32, Vec<usize>>);

impl Agenda {
    fn new(ticks: impl Iterator<Item = u32>) -> Agenda {
        let mut agenda = Agenda(BTreeMap::new());
        ticks.enumerate().for_each(|(position, tick)| agenda.0.entry(tick).or_default().push(position));
        agenda
    }

    fn due(&self, tick: u32) -> Vec<usize> {
        self.0.get(&tick).cloned().unwrap_or_default()
    }
}

impl Run {
    /// The scene at tick 0. `pack` is of the types that it was checked against.
    pub fn new(scene: Arc<Scene>, pack: Generation, world: World) -> Result<Run, Vec<Diagnostic>> {
        let (stage, end) = (Stage::new(&scene, pack, world)?, scene.setting.ticks);
        let asked: BTreeMap<&str, u32> =
            scene.queries.iter().map(|it| (it.name.as_str(), it.tick.unwrap_or(end))).collect();
        let first_tick = |it: &Expectation| {
            let answered = it.query.as_deref().and_then(|name| asked.get(name).copied());
            it.tick.or(answered).unwrap_or(if it.until.is_some() { 0 } else { end })
        };
        let mut run = Run {
            tick: 0,
            events: Agenda::new(scene.events.iter().map(|it| it.tick)),
            queries: Agenda::new(scene.queries.iter().map(|it| it.tick.unwrap_or(end))),
            expectations: Agenda::new(scene.expectations.iter().map(|it| first_tick(it))),
            open: Vec::new(),
            answers: BTreeMap::new(),
            history: History::new(&scene, &stage),
            verdicts: vec![Verdict::Pending; scene.expectations.len()],
            diagnostics: Vec::new(),
            has_overflowed: false,
            stage,
            scene,
        };
        run.take_stock();
        Ok(run)
    }

    /// Applies this tick's events, and runs the next. Past the scene's end, the world just goes on.
    pub fn step(&mut self) {
        for position in self.events.due(self.tick) {
            let fault = self.stage.apply(&self.scene.events[position]);
            self.diagnostics.extend(fault.filter(|it| !self.scene.allow.contains(it.code)));
        }
        self.stage.simulation.tick();
        self.tick = self.tick.saturating_add(1);
        self.take_stock();
    }

    /// Hands a body to a person, who steers it through the simulation. Its events no longer apply, and
    /// nothing more is judged.
    pub fn take_over(&mut self, body: &str) -> Thing {
        let events = &self.scene.events;
        self.events.0.values_mut().for_each(|due| due.retain(|&it| events[it].body.as_deref() != Some(body)));
        self.expectations.0.clear();
        self.open.clear();
        self.stage.thing(body)
    }

    pub fn finish(&mut self) {
        while !self.is_over() {
            self.step();
        }
    }

    pub fn is_over(&self) -> bool {
        self.tick >= self.scene.setting.ticks
    }

    /// One for each of the scene's expectations.
    pub fn verdicts(&self) -> &[Verdict] {
        &self.verdicts
    }

    /// What has gone wrong so far, in order of time.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// The position of each expectation, with the tick at which it is first judged.
    pub fn first_ticks(&self) -> impl Iterator<Item = (usize, u32)> {
        self.expectations.0.iter().flat_map(|(&tick, due)| due.iter().map(move |&position| (position, tick)))
    }

    /// The position of each query of this tick, with what it hit.
    pub fn answered(&self) -> impl Iterator<Item = (usize, Option<&Hit>)> {
        let due = self.queries.due(self.tick).into_iter();
        due.filter_map(|it| self.answers.get(self.scene.queries[it].name.as_str()))
            .map(|(it, hit)| (*it, hit.as_ref()))
    }

    /// The place that an expectation is about, as it is now.
    pub fn place_of(&self, wanted: &Expectation) -> Option<Vec3> {
        match &wanted.query {
            Some(name) => self.answers.get(name.as_str())?.1.map(|hit| hit.point),
            None => self.stage.motion(self.stage.thing(wanted.subject()?)).map(|(place, _)| place),
        }
    }

    fn simulation(&self) -> &Simulation {
        &self.stage.simulation
    }

    fn take_stock(&mut self) {
        self.history.record(&self.stage, self.tick);
        self.warn_of_trouble();
        for position in self.queries.due(self.tick) {
            let query = &self.scene.queries[position];
            self.answers.insert(query.name.as_str().into(), (position, self.stage.ask(query)));
        }
        let mut open = std::mem::take(&mut self.open);
        let due = self.expectations.due(self.tick).into_iter();
        open.extend(
            due.map(|position| (position, self.scene.expectations[position].until.unwrap_or(self.tick))),
        );
        open.retain(|&(position, last)| {
            let failure = self.judge(&self.scene.expectations[position]);
            self.verdicts[position] = match failure {
                Some(_) => Verdict::Failed,
                None if self.tick == last => Verdict::Held,
                None => Verdict::Pending,
            };
            self.diagnostics.extend(failure);
            self.verdicts[position] == Verdict::Pending
        });
        self.open = open;
    }

    fn warn_of_trouble(&mut self) {
        let (simulation, tick) = (&self.stage.simulation, self.tick);
        for event in simulation.events().iter().filter(|event| event.what == Happened::Stuck) {
            let (Some(member), Ok(body)) = (self.stage.member(event.thing), simulation.body(event.thing))
            else {
                continue;
            };
            if self.history.is_first_time_stuck(event.thing) && !self.scene.allow.contains(Code::StuckBody) {
                let warning = Diagnostic::new(
                    Code::StuckBody,
                    format!("`{}` is stuck inside a solid at tick {tick}", member.name),
                )
                .label(member.span, "")
                .note(format!(
                    "it is at {}, with no free space within twice its height",
                    account::vector(body.position())
                ));
                self.diagnostics
                    .push(warning.help("`at`, `teleport` and a portal's `to` say where its feet go"));
            }
        }
        let overflow = simulation.overflow();
        if (overflow.pairs || overflow.contacts) && !std::mem::replace(&mut self.has_overflowed, true) {
            let lost = if overflow.pairs { "some were not kept apart" } else { "`touched` may miss some" };
            let message = format!("too many things touch at tick {tick}, so {lost}");
            let warning = Diagnostic { severity: Severity::Warning, ..Diagnostic::new(Code::Limit, message) };
            self.diagnostics.push(warning.label(self.scene.setting.span, "").help("spread them out"));
        }
    }
}
