//! A level as the search sees it: a saved simulation, and what in it needs special care.

use bodyc_runtime::blueprint::Setting;
use bodyc_runtime::{Generation, Id, PlacedKind, Stops};
use bodyc_sim::{Bounds, Error, Kind, Settings, Simulation, Thing, Vec3};
use foldhash::HashMap;
use smol_str::SmolStr;

use super::vectors::{grown, moved, union};
use crate::language::scene::DEFAULT_TICK_RATE;
use crate::scene::SceneState;

/// A solid with a velocity is taken to sweep as far as it goes in this many seconds.
const LIFT_SECONDS: f64 = 600.0;

pub struct Course {
    pub pack: Generation,
    pub settings: Settings,
    snapshot: Vec<u8>,
    /// Bounds around every solid and volume.
    pub bounds: Bounds,
    /// The solids that move, each with bounds around all the space that it sweeps.
    pub movers: Vec<(Thing, Bounds)>,
    pub props: Vec<Thing>,
    /// The bodies that the level starts with, which are taken out before a search.
    pub creatures: Vec<Thing>,
    /// Those of them that stop other bodies, each with its position.
    pub solid_creatures: Vec<(Thing, Vec3)>,
    /// The liquids, ladders and portals.
    pub zones: Vec<Zone>,
    names: HashMap<Thing, SmolStr>,
    part_names: HashMap<Id, SmolStr>,
}

pub struct Zone {
    pub thing: Thing,
    pub kind: PlacedKind,
    pub bounds: Bounds,
}

/// A place to get to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Goal {
    pub at: Vec3,
    pub radius: f64,
}

/// Bounds around the colliders of a solid or prop.
pub fn bounds_of(simulation: &Simulation, thing: Thing) -> Option<Bounds> {
    simulation.pieces(thing).ok()?.iter().map(|piece| piece.bounds()).reduce(union)
}

/// A new simulation, in the state that `snapshot` holds.
pub fn restore(pack: &Generation, settings: Settings, snapshot: &[u8]) -> Result<Simulation, Error> {
    let mut simulation = Simulation::new(pack.clone(), settings)?;
    simulation.restore(snapshot)?;
    Ok(simulation)
}

impl Course {
    /// The course that a running scene now is. `pack` must be the one that it runs on.
    pub fn new(scene: &SceneState, pack: Generation) -> Course {
        let instance = &scene.instance;
        let simulation = &instance.simulation;
        let of_kind = |kind| simulation.things().filter(move |thing| thing.kind() == kind);
        let is_active = |&thing: &Thing| simulation.solid(thing).is_ok_and(|solid| solid.is_active());
        let solids = of_kind(Kind::Solid).filter(is_active);
        let solids = Vec::from_iter(solids.filter_map(|thing| Some((thing, bounds_of(simulation, thing)?))));

        let zones = Vec::from_iter(of_kind(Kind::Volume).filter_map(|thing| {
            let object =
                instance.object(thing).filter(|object| object.blueprint.kind != PlacedKind::Trigger)?;
            Some(Zone { thing, kind: object.blueprint.kind, bounds: object.world_bounds()? })
        }));
        let all_bounds = solids.iter().map(|solid| solid.1).chain(zones.iter().map(|zone| zone.bounds));

        let models = simulation.things().filter_map(|thing| simulation.solid(thing).ok()?.model());
        let parts = models.flat_map(|model| model.parts());
        Course {
            pack,
            settings: *simulation.settings(),
            snapshot: simulation.snapshot(),
            bounds: all_bounds.reduce(union).unwrap_or(Bounds::new(Vec3::ZERO, Vec3::ZERO)),
            movers: solids
                .iter()
                .filter_map(|&(thing, bounds)| Some((thing, sweep(scene, thing, bounds)?)))
                .collect(),
            props: of_kind(Kind::Prop).filter(is_active).collect(),
            creatures: of_kind(Kind::Body).collect(),
            solid_creatures: of_kind(Kind::Body)
                .filter_map(|thing| Some((thing, simulation.body(thing).ok()?)))
                .filter(|(_, body)| body.wears().stops().contains(Stops::BODIES))
                .map(|(thing, body)| (thing, body.position()))
                .collect(),
            zones,
            names: simulation.things().map(|thing| (thing, instance.name(thing).into())).collect(),
            part_names: parts.map(|part| (part.id(), part.name().into())).collect(),
        }
    }

    /// How many ticks to wait for what would take this many at 60 Hz. Some things take whole ticks however long those
    /// are, so it is never fewer.
    pub fn patience(&self, ticks: u32) -> u32 {
        (ticks * self.settings.tick_rate).div_ceil(DEFAULT_TICK_RATE).max(ticks)
    }

    /// A new simulation of the course.
    pub fn load(&self) -> Result<Simulation, Error> {
        restore(&self.pack, self.settings, &self.snapshot)
    }

    pub fn name(&self, thing: Thing) -> &str {
        self.names.get(&thing).map_or("", SmolStr::as_str)
    }

    /// `wanted`, with a number after it if something in the course has that name.
    pub fn unused_name(&self, wanted: &str) -> String {
        let is_used = |name: &String| self.names.values().any(|other| other.eq_ignore_ascii_case(name));
        let numbered = (2..).map(|number| format!("{wanted}_{number}"));
        [wanted.to_owned()].into_iter().chain(numbered).find(|name| !is_used(name)).unwrap_or_default()
    }

    pub fn part_name(&self, part: Id) -> Option<&str> {
        self.part_names.get(&part).map(SmolStr::as_str)
    }
}

/// Bounds around the space that a solid sweeps, unless it stays still.
fn sweep(scene: &SceneState, thing: Thing, bounds: Bounds) -> Option<Bounds> {
    let solid = scene.instance.simulation.solid(thing).ok()?;
    let mut swept = bounds;
    if let Some(axis) = solid.spin().unit() {
        let pivot = solid.pivot();
        let farthest = |low: f64, high: f64, middle: f64| (middle - low).max(high - middle);
        let [x, y, z] = [0, 1, 2].map(|axis| farthest(bounds.min[axis], bounds.max[axis], pivot[axis]));
        let is_turntable = axis.x == 0.0 && axis.z == 0.0;
        swept =
            grown(Bounds::new(pivot, pivot), Vec3::new(x, if is_turntable { 0.0 } else { y }, z).length());
        if is_turntable {
            swept.min.y = bounds.min.y;
            swept.max.y = bounds.max.y;
        }
    }
    let object = scene.instance.object(thing)?;
    let path = Vec::from_iter(object.blueprint.all(Setting::Path));
    let offsets = if path.is_empty() {
        vec![solid.velocity() * LIFT_SECONDS]
    } else {
        let (position, _) = scene.instance.motion(thing)?;
        path.into_iter()
            .chain([object.blueprint.position])
            .map(|point| Vec3::from(point) - position)
            .collect()
    };
    let moves = solid.spin() != Vec3::ZERO || offsets.iter().any(|&offset| offset != Vec3::ZERO);
    moves.then(|| offsets.iter().fold(swept, |all, &offset| union(all, moved(swept, offset))))
}
