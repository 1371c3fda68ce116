//! Steps a scene, and does at each tick what its script has for that tick.

use std::collections::BTreeMap;
use std::sync::Arc;

use bodyc_runtime::Generation;
use bodyc_sim::{Happened, Hit, Thing};

use super::history::History;
use super::moment::Moment;
use super::numbers::vector;
use super::setup::World;
use super::stage::Stage;
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::language::scene::{Expectation, Scene};

/// A scene at some tick, whose queries have been answered and expectations judged. Its events are to come.
pub struct Run {
    pub now: Moment,
    events: Agenda,
    queries: Agenda,
    expectations: Agenda,
    /// The expectations whose first tick has come and whose last has not gone, with that last tick.
    open: Vec<(usize, u32)>,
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
            events: Agenda::new(scene.events.iter().map(|it| it.tick)),
            queries: Agenda::new(scene.queries.iter().map(|it| it.tick.unwrap_or(end))),
            expectations: Agenda::new(scene.expectations.iter().map(|it| first_tick(it))),
            open: Vec::new(),
            verdicts: vec![Verdict::Pending; scene.expectations.len()],
            diagnostics: Vec::new(),
            has_overflowed: false,
            now: Moment {
                tick: 0,
                answers: BTreeMap::new(),
                history: History::new(&scene, &stage),
                stage,
                scene,
            },
        };
        run.take_stock();
        Ok(run)
    }

    /// Applies this tick's events, and runs the next. Past the scene's end, the world just goes on.
    pub fn step(&mut self) {
        for position in self.events.due(self.now.tick) {
            let fault = self.now.stage.apply(&self.now.scene.events[position]);
            self.diagnostics.extend(fault.filter(|it| !self.now.scene.allow.contains(it.code)));
        }
        self.now.stage.simulation.tick();
        self.now.tick = self.now.tick.saturating_add(1);
        self.take_stock();
    }

    /// Hands a body to a person, who steers it through the simulation. Its events no longer apply, and
    /// nothing more is judged.
    pub fn take_over(&mut self, body: &str) -> Thing {
        let events = &self.now.scene.events;
        self.events.0.values_mut().for_each(|due| due.retain(|&it| events[it].body.as_deref() != Some(body)));
        self.expectations.0.clear();
        self.open.clear();
        self.now.stage.thing(body)
    }

    pub fn finish(&mut self) {
        while !self.is_over() {
            self.step();
        }
    }

    pub fn is_over(&self) -> bool {
        self.now.tick >= self.now.scene.setting.ticks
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
        let due = self.queries.due(self.now.tick).into_iter();
        due.filter_map(|it| self.now.answers.get(self.now.scene.queries[it].name.as_str()))
            .map(|(it, hit)| (*it, hit.as_ref()))
    }

    fn take_stock(&mut self) {
        self.now.history.record(&self.now.stage, self.now.tick);
        self.warn_of_trouble();
        for position in self.queries.due(self.now.tick) {
            let query = &self.now.scene.queries[position];
            self.now.answers.insert(query.name.as_str().into(), (position, self.now.stage.ask(query)));
        }
        let mut open = std::mem::take(&mut self.open);
        let due = self.expectations.due(self.now.tick).into_iter();
        open.extend(due.map(|position| {
            (position, self.now.scene.expectations[position].until.unwrap_or(self.now.tick))
        }));
        open.retain(|&(position, last)| {
            let failure = self.now.judge(&self.now.scene.expectations[position]);
            self.verdicts[position] = match failure {
                Some(_) => Verdict::Failed,
                None if self.now.tick == last => Verdict::Held,
                None => Verdict::Pending,
            };
            self.diagnostics.extend(failure);
            self.verdicts[position] == Verdict::Pending
        });
        self.open = open;
    }

    fn warn_of_trouble(&mut self) {
        let (simulation, tick) = (&self.now.stage.simulation, self.now.tick);
        for event in simulation.events().iter().filter(|event| event.what == Happened::Stuck) {
            let (Some(member), Ok(body)) = (self.now.stage.member(event.thing), simulation.body(event.thing))
            else {
                continue;
            };
            if self.now.history.is_first_time_stuck(event.thing)
                && !self.now.scene.allow.contains(Code::StuckBody)
            {
                let warning = Diagnostic::new(
                    Code::StuckBody,
                    format!("`{}` is stuck inside a solid at tick {tick}", member.name),
                )
                .label(member.span, "")
                .note(format!(
                    "it is at {}, with no free space within twice its height",
                    vector(body.position())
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
            self.diagnostics.push(warning.label(self.now.scene.setting.span, "").help("spread them out"));
        }
    }
}
