//! Records what happens to the subjects of a scene's expectations, both to test them and to explain a
//! failure.

use std::collections::BTreeMap;

use bodyc_runtime::PlacedKind;
use bodyc_sim::{Bounds, Cause, Convex, Geometry, Happened, Kind, Piece, Pose, Rotation, Thing, Vec3};
use foldhash::{HashMap, HashSet};

use super::blockage::Blockage;
use super::instance::{SceneInstance, SceneObject};
use crate::language::scene::Scene;

pub struct History {
    by_thing: HashMap<Thing, ThingHistory>,
    stuck: HashSet<Thing>,
}

/// What has happened to one body or prop.
#[derive(Default)]
pub struct ThingHistory {
    pub touches: BTreeMap<Thing, Touch>,
    /// The latest obstacle that blocked it.
    pub blockage: Option<Blockage>,
    pub damage: Option<DamageRun>,
    /// The tick at which the body was last pushed out of a solid, and the offset by which it moved.
    pub depenetration: Option<(u32, Vec3)>,
    /// The liquids and ladders that an expectation asks about and that have not been touched yet. The
    /// simulation reports no contacts with these, so their bounds are tested on each tick.
    zones: BTreeMap<Thing, Zone>,
}

#[derive(Clone, Copy)]
struct Zone {
    bounds: Bounds,
    /// Undoes the volume's turn, which takes the world to the space of `bounds`.
    unturn: Pose,
}

impl Zone {
    fn of(volume: &SceneObject) -> Option<Zone> {
        let is_zone = matches!(volume.blueprint.kind, PlacedKind::Liquid | PlacedKind::Ladder);
        let bounds = volume.bounds().filter(|_| is_zone)?;
        let turn = volume.turn();
        let [x, y, z, w] = turn.rotation.to_quaternion();
        let back = Rotation::from_quaternion([-x, -y, -z, w]);
        Some(Zone { bounds, unturn: Pose::new(back * -turn.position, back) })
    }

    fn is_touched_by(&self, shape: &Convex) -> bool {
        let extent = shape.posed(&self.unturn).bounds();
        let gaps = [(extent.min - self.bounds.max).to_array(), (self.bounds.min - extent.max).to_array()];
        gaps.as_flattened().iter().all(|&gap| gap <= 0.0)
    }
}

/// A convex piece, or the box around a mesh.
fn convex_of(piece: &Piece) -> Convex {
    if let Geometry::Convex(convex) = piece.geometry() {
        return convex.clone();
    }
    let Bounds { min, max } = piece.bounds();
    Convex::cuboid((min + max) / 2.0, max - min, Rotation::NONE)
}

#[derive(Clone, Copy)]
pub struct Touch {
    pub first_tick: u32,
    /// Whether the touched thing is a body, a prop or a trigger, and not just part of the level.
    pub is_contact: bool,
}

/// The latest unbroken run of ticks in which one cause damaged a body.
pub struct DamageRun {
    pub cause: Cause,
    pub amount: f64,
    pub ticks: [u32; 2],
}

impl History {
    pub fn new(scene: &Scene, instance: &SceneInstance) -> History {
        let mut by_thing: HashMap<Thing, ThingHistory> = HashMap::default();
        for expectation in &scene.expectations {
            let subject = expectation.subject().map(|name| instance.thing(name));
            let Some(subject) = subject.filter(|thing| thing.kind() != Kind::Solid) else { continue };
            let named = expectation.touched.iter().flatten().chain(&expectation.untouched);
            let asked = named
                .map(|name| instance.thing(name))
                .filter_map(|zone| Some((zone, Zone::of(instance.object(zone)?)?)));
            by_thing.entry(subject).or_default().zones.extend(asked);
        }
        History { by_thing, stuck: HashSet::default() }
    }

    pub fn of(&self, thing: Thing) -> Option<&ThingHistory> {
        self.by_thing.get(&thing)
    }

    pub fn is_first_time_stuck(&mut self, body: Thing) -> bool {
        self.stuck.insert(body)
    }

    pub fn record(&mut self, instance: &SceneInstance, tick: u32) {
        for event in instance.simulation.events() {
            let Some(thing_history) = self.by_thing.get_mut(&event.thing) else { continue };
            match event.what {
                Happened::Contact { other, is_trigger, .. } => thing_history.touch(other, tick, is_trigger),
                Happened::Ported { portal, .. } => thing_history.touch(portal, tick, false),
                Happened::Unstuck { by, .. } => thing_history.depenetration = Some((tick, by)),
                Happened::Damaged { amount, cause, .. } => {
                    let earlier = thing_history
                        .damage
                        .take()
                        .filter(|run| run.cause == cause && run.ticks[1] + 1 >= tick);
                    let (so_far, first) = earlier.map_or((0.0, tick), |run| (run.amount, run.ticks[0]));
                    thing_history.damage =
                        Some(DamageRun { cause, amount: so_far + amount, ticks: [first, tick] });
                }
                _ => {}
            }
        }
        for (&thing, thing_history) in &mut self.by_thing {
            thing_history.record_surfaces(thing, instance, tick);
            thing_history.record_zones(thing, instance, tick);
        }
    }
}

impl ThingHistory {
    fn touch(&mut self, other: Thing, tick: u32, is_trigger: bool) {
        let touch = self.touches.entry(other).or_insert(Touch { first_tick: tick, is_contact: false });
        touch.is_contact |= is_trigger || matches!(other.kind(), Kind::Body | Kind::Prop);
    }

    /// Records the surfaces that a body stands on, grips, is blocked by or is up against.
    fn record_surfaces(&mut self, thing: Thing, instance: &SceneInstance, tick: u32) {
        let Some(body) = instance.simulation.body(thing).ok().filter(|body| body.is_active()) else { return };
        let blockage = Blockage::now(thing, instance, tick, self.blockage.as_ref());
        let blocked = blockage.as_ref().map(|blockage| blockage.blocked);
        for surface in
            [body.ground(), body.grip(), blocked.map(|blocked| blocked.surface)].into_iter().flatten()
        {
            self.touch(surface.thing, tick, false);
        }
        let mut hits = Vec::new();
        if instance.simulation.touches(thing, &mut hits).is_ok() {
            for hit in hits {
                self.touch(hit.thing, tick, false);
            }
        }
        if blockage.is_some() {
            self.blockage = blockage;
        }
    }

    /// Records the liquids and ladders that a body or prop has reached.
    fn record_zones(&mut self, thing: Thing, instance: &SceneInstance, tick: u32) {
        if self.zones.is_empty() {
            return;
        }
        let simulation = &instance.simulation;
        let shapes: Vec<Convex> = match (simulation.body(thing), simulation.solid(thing)) {
            (Ok(body), _) if body.is_active() => vec![body.convex()],
            (_, Ok(prop)) if prop.is_active() => {
                simulation.pieces(thing).iter().flatten().map(convex_of).collect()
            }
            _ => return,
        };
        let reached =
            self.zones.extract_if(.., |_, zone| shapes.iter().any(|shape| zone.is_touched_by(shape)));
        for (zone, _) in reached.collect::<Vec<_>>() {
            self.touch(zone, tick, false);
        }
    }
}
