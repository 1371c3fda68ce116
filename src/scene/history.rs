//! What has happened to the things that expectations are about, for judging them and for saying why one failed.

use std::collections::BTreeMap;

use bodyc_sim::{Blocked, BodyView, Bounds, Cause, Happened, Kind, Thing, Vec3};
use foldhash::{HashMap, HashSet};

use super::stage::Stage;
use crate::language::scene::{Scene, VolumeKind};

pub struct History {
    lives: HashMap<Thing, Life>,
    stuck: HashSet<Thing>,
}

#[derive(Default)]
pub struct Life {
    pub touches: BTreeMap<Thing, Touch>,
    pub stop: Option<Stop>,
    pub harm: Option<Harm>,
    /// When it was last moved out of a solid, and by how much.
    pub freed: Option<(u32, Vec3)>,
    /// The liquids and ladders that it is asked about and has yet to touch. They report no contacts.
    zones: BTreeMap<Thing, Bounds>,
}

#[derive(Clone, Copy)]
pub struct Touch {
    pub first_tick: u32,
    /// Whether it was a body, a prop or a trigger, and not just the level.
    pub is_contact: bool,
}

/// The latest run of ticks in which one thing was in its way.
pub struct Stop {
    pub blocked: Blocked,
    pub ticks: [u32; 2],
    /// As they were then.
    pub step_height: f64,
    pub max_slope: f64,
    pub height: f64,
}

/// The latest run of ticks in which one cause hurt it.
pub struct Harm {
    pub cause: Cause,
    pub amount: f64,
    pub ticks: [u32; 2],
}

impl History {
    pub fn new(scene: &Scene, stage: &Stage) -> History {
        let zones =
            scene.volumes.iter().filter(|it| matches!(it.kind, VolumeKind::Liquid | VolumeKind::Ladder));
        let zones: HashMap<&str, Bounds> =
            zones.map(|it| (it.name.as_str(), Bounds::new(it.min, it.max))).collect();
        let mut lives: HashMap<Thing, Life> = HashMap::default();
        for expectation in &scene.expectations {
            let subject = expectation.subject().map(|name| stage.thing(name));
            let Some(subject) = subject.filter(|it| it.kind() != Kind::Solid) else { continue };
            let named = expectation.touched.iter().flatten().chain(&expectation.untouched);
            let asked = named.filter_map(|name| Some((stage.thing(name), *zones.get(name.as_str())?)));
            lives.entry(subject).or_default().zones.extend(asked);
        }
        History { lives, stuck: HashSet::default() }
    }

    pub fn of(&self, thing: Thing) -> Option<&Life> {
        self.lives.get(&thing)
    }

    pub fn is_first_time_stuck(&mut self, body: Thing) -> bool {
        self.stuck.insert(body)
    }

    pub fn record(&mut self, stage: &Stage, tick: u32) {
        for event in stage.simulation.events() {
            let Some(life) = self.lives.get_mut(&event.thing) else { continue };
            match event.what {
                Happened::Contact { other, is_trigger, .. } => life.touch(other, tick, is_trigger),
                Happened::Ported { portal, .. } => life.touch(portal, tick, false),
                Happened::Unstuck { by, .. } => life.freed = Some((tick, by)),
                Happened::Damaged { amount, cause, .. } => {
                    let earlier = life.harm.take().filter(|it| it.cause == cause && it.ticks[1] + 1 >= tick);
                    let (so_far, first) = earlier.map_or((0.0, tick), |it| (it.amount, it.ticks[0]));
                    life.harm = Some(Harm { cause, amount: so_far + amount, ticks: [first, tick] });
                }
                _ => {}
            }
        }
        for (&thing, life) in &mut self.lives {
            life.feel(thing, stage, tick);
            life.wade(thing, stage, tick);
        }
    }
}

impl Stop {
    pub fn new(body: &BodyView<'_>, blocked: Blocked, ticks: [u32; 2]) -> Stop {
        Stop {
            blocked,
            ticks,
            step_height: body.step_height(),
            max_slope: body.differences().max_slope.unwrap_or(body.wears().max_slope().into()),
            height: body.shape().height().into(),
        }
    }
}

impl Life {
    fn touch(&mut self, other: Thing, tick: u32, is_trigger: bool) {
        let touch = self.touches.entry(other).or_insert(Touch { first_tick: tick, is_contact: false });
        touch.is_contact |= is_trigger || matches!(other.kind(), Kind::Body | Kind::Prop);
    }

    fn feel(&mut self, thing: Thing, stage: &Stage, tick: u32) {
        let Some(body) = stage.simulation.body(thing).ok().filter(|body| body.is_active()) else { return };
        let blocked = body.blocked();
        for surface in [body.ground(), body.grip(), blocked.map(|it| it.surface)].into_iter().flatten() {
            self.touch(surface.thing, tick, false);
        }
        if let Some(blocked) = blocked {
            let is_the_same =
                |it: &&Stop| it.blocked.surface.thing == blocked.surface.thing && it.ticks[1] + 1 == tick;
            let first = self.stop.as_ref().filter(is_the_same).map_or(tick, |it| it.ticks[0]);
            self.stop = Some(Stop::new(&body, blocked, [first, tick]));
        }
    }

    fn wade(&mut self, thing: Thing, stage: &Stage, tick: u32) {
        if self.zones.is_empty() {
            return;
        }
        let simulation = &stage.simulation;
        let extents: Vec<Bounds> = match (simulation.body(thing), simulation.solid(thing)) {
            (Ok(body), _) if body.is_active() => vec![body.convex().bounds()],
            (_, Ok(prop)) if prop.is_active() => {
                simulation.pieces(thing).iter().flatten().map(|it| it.bounds()).collect()
            }
            _ => return,
        };
        let meets = |one: &Bounds, other: &Bounds| {
            let gaps = [(one.min - other.max).to_array(), (other.min - one.max).to_array()];
            gaps.as_flattened().iter().all(|&gap| gap <= 0.0)
        };
        let reached = self.zones.extract_if(.., |_, zone| extents.iter().any(|extent| meets(extent, zone)));
        for (zone, _) in reached.collect::<Vec<_>>() {
            self.touch(zone, tick, false);
        }
    }
}
