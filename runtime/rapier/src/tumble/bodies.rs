//! Which bodies have loose parts.

use std::collections::BTreeMap;

use bodyc_sim::{Error, Filter, Kind, Pose, Simulation, Thing, Vec3};

use super::Burst;
use super::remains::{Limb, Remains};
use crate::engine::Engine;
use crate::space::{blend, narrow, widen};

/// Finding a ragdoll's joints costs the square of this. A corpse with more parts stays stiff.
const MOST_PARTS: u32 = 256;

#[derive(Default)]
pub struct Bodies {
    all: BTreeMap<Thing, Remains>,
    /// Kept between ticks only so that a tick does not allocate.
    wanted: Vec<u32>,
}

/// A change to the velocity of a body's part.
pub type Kick = (Thing, u32, Vec3);

impl Bodies {
    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn is_limp(&self, thing: Thing) -> bool {
        self.all.get(&thing).is_some_and(|it| it.is_limp && !it.limbs.is_empty())
    }

    pub fn pose_at(&self, thing: Thing, part: u32, fraction: f64) -> Option<Pose> {
        let [before, after] = self.all.get(&thing)?.limbs.iter().find(|it| it.part == part)?.poses;
        Some(blend(&before, &after, fraction))
    }

    /// Brings Rapier up to date with the simulation.
    pub fn follow(&mut self, engine: &mut Engine, sim: &Simulation, may_go_limp: bool) -> Result<(), Error> {
        let view = |thing| sim.body(thing).ok().filter(|it| it.is_active());
        let count = |thing| view(thing).map_or(0, |it| it.wears().parts().len() as u32);
        let is_limp =
            |thing| may_go_limp && view(thing).is_some_and(|it| !it.is_alive()) && count(thing) <= MOST_PARTS;
        let fits =
            |remains: &Remains, thing| view(thing).is_some_and(|it| remains.fits(sim, &it, is_limp(thing)));
        let mut strays = Vec::from_iter(self.all.extract_if(.., |&thing, it| !fits(it, thing)));

        let outcome = sim.things().filter(|it| it.kind() == Kind::Body).try_for_each(|thing| {
            let (Some(view), is_limp) = (view(thing), is_limp(thing)) else { return Ok(()) };
            self.wanted.clear();
            self.wanted.extend((0..count(thing)).filter(|&part| is_limp || view.is_part_severed(part)));
            if self.wanted.is_empty() {
                self.all.remove(&thing).into_iter().for_each(|it| it.discard(engine));
                return Ok(());
            }
            let remains = self.all.entry(thing).or_insert_with(|| {
                // A respawn leaves the corpse behind under a new handle, and it must go on falling.
                let is_same = |it: &Remains| it.is_limp && it.left.0 == view.position() && fits(it, thing);
                let Some(found) = strays.iter().position(|it| is_same(&it.1)) else {
                    return Remains::new(sim, &view);
                };
                let (old, remains) = strays.swap_remove(found);
                remains.limbs.iter().for_each(|limb| engine.relabel(limb.body, old, |it| it.thing = thing));
                remains
            });
            remains.follow(engine, sim, thing, &self.wanted, is_limp)
        });
        strays.into_iter().for_each(|it| it.1.discard(engine));
        outcome
    }

    pub fn read(&mut self, engine: &mut Engine, sim: &mut Simulation, should_report: bool) {
        for (&thing, remains) in &mut self.all {
            remains.read(engine, sim, thing, should_report);
        }
    }

    /// Passes over what the simulation has just done to its own, unseen shape for each corpse.
    pub fn catch_up(&mut self, sim: &Simulation) {
        for (&thing, remains) in &mut self.all {
            if let Ok(view) = sim.body(thing) {
                remains.left = (view.position(), view.velocity());
            }
        }
    }

    /// What blasts do to the parts where they lie: as to a prop, less with distance and nothing behind cover.
    pub fn kicks(&self, engine: &Engine, sim: &Simulation, bursts: &[Burst]) -> Vec<Kick> {
        let kick = |(centre, blast): &Burst, limb: &Limb| {
            let body = engine.physics.bodies.get(limb.body)?;
            let collider = engine.physics.colliders.get(*body.colliders().first()?)?;
            let nearest =
                widen(collider.shape().project_point(collider.position(), narrow(*centre), true).point);
            let (strength, middle) =
                (1.0 - (nearest - *centre).length() / blast.radius(), limb.poses[1].position);
            let is_open = |target: Vec3| sim.ray(*centre, target, Filter::BLAST).is_none();
            (strength > 0.0 && (is_open(middle) || is_open(nearest)))
                .then(|| (middle - *centre).unit().unwrap_or(Vec3::Y) * (blast.push() * strength))
        };
        let mut kicks = Vec::new();
        for burst in bursts {
            for (&thing, remains) in &self.all {
                kicks.extend(
                    remains.limbs.iter().filter_map(|limb| Some((thing, limb.part, kick(burst, limb)?))),
                );
            }
        }
        kicks
    }

    /// Returns whether the part is loose.
    pub fn kick(&mut self, engine: &mut Engine, (thing, part, change): Kick) -> bool {
        let limb = self.all.get_mut(&thing).and_then(|it| it.limbs.iter_mut().find(|it| it.part == part));
        limb.map(|limb| limb.displace(engine, Vec3::ZERO, change)).is_some()
    }
}
