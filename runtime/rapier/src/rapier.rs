//! [`Rapier`], the world that a game gives to its simulation, and the tick that keeps the two in step.

use std::fmt;

use bodyc_runtime::Stops;
use bodyc_sim::{
    Blast, Error, Happened, Hit, Overlap, Piece, Pose, Ray, SKIN, Simulation, Sweep, Thing, Vec3, World,
};
use rapier3d::prelude::{ColliderHandle, PhysicsWorld};

use crate::callbacks::{Callbacks, ContactFilter};
use crate::collider_table::{ColliderEntry, ColliderRole};
use crate::dynamics::{PlacedBlast, Props, Ragdolls, Tumbling};
use crate::level::Level;
use crate::math::to_rapier;
use crate::physics_state::PhysicsState;

const OTHER_WORLD: Error = Error::Unsupported("the simulation must be made `with_world` a `Rapier`");

/// A [`World`] that keeps its solids in Rapier, beside the game's own colliders.
///
/// Give it to [`Simulation::with_world`], reach it again through [`Simulation::world`], and call
/// [`Rapier::tick`] in place of [`Simulation::tick`].
#[derive(Default)]
pub struct Rapier {
    state: PhysicsState,
    level: Level,
    props: Props,
    bodies: Ragdolls,
    tumbling: Tumbling,
}

/// # Errors
///
/// Each function that takes a simulation fails if that simulation's world is not a `Rapier`.
impl Rapier {
    /// Runs one tick: Rapier's step at the simulation's gravity and tick rate, then the simulation's tick.
    pub fn tick(sim: &mut Simulation) -> Result<(), Error> {
        Rapier::tick_with(sim, Callbacks::default())
    }

    /// Like [`Rapier::tick`], with the game's filter, hooks and event handler.
    pub fn tick_with(sim: &mut Simulation, callbacks: Callbacks<'_>) -> Result<(), Error> {
        with_world_taken(sim, |rapier, sim| rapier.step(sim, callbacks))??;
        // A projectile is gone by the time that its strike is reported, so the explosive ones are listed
        // before the tick.
        let explosive = Vec::from_iter(
            sim.things().filter_map(|thing| Some((thing, sim.projectile(thing).ok()?.blast?))),
        );
        match callbacks.filter {
            Some(filter) => sim.tick_filtered(filter),
            None => sim.tick(),
        }
        let blasts = Vec::from_iter(sim.events().iter().filter_map(|event| {
            let Happened::Struck { point, normal, .. } = event.what else { return None };
            let found = explosive.binary_search_by_key(&event.thing, |&(projectile, _)| projectile).ok()?;
            Some((point + normal * SKIN, explosive[found].1))
        }));
        Rapier::apply_blasts(sim, &blasts)?;
        with_world_taken(sim, |Rapier { state, props, bodies, .. }, sim| {
            props.reconcile(state, sim, &blasts, |thing| bodies.is_limp(thing));
        })
    }

    /// Like [`Simulation::blast`], but also throws ragdolls and severed pieces from where they lie.
    pub fn blast(
        sim: &mut Simulation,
        centre: impl Into<Vec3>,
        blast: Blast,
        by: Option<Thing>,
    ) -> Result<(), Error> {
        let centre = centre.into();
        with_world_taken(sim, |rapier, sim| rapier.sync_bodies(sim))??;
        sim.blast(centre, blast, by)?;
        Rapier::apply_blasts(sim, &[(centre, blast)])
    }

    /// Adds to the velocity of a severed piece, or of one part of a ragdoll. It refuses any other part.
    pub fn push_part(
        sim: &mut Simulation,
        body: Thing,
        part_index: u32,
        change: impl Into<Vec3>,
    ) -> Result<(), Error> {
        let change = change.into();
        sim.body(body)?;
        if !to_rapier(change).length_squared().is_finite() {
            return Err(Error::BadValue("a velocity must be finite"));
        }
        with_world_taken(sim, |rapier, sim| {
            rapier.sync_bodies(sim)?;
            let is_loose = rapier.bodies.push(&mut rapier.state, (body, part_index, change));
            if !is_loose {
                return Err(Error::BadValue("only a severed part or a ragdoll's can be pushed"));
            }
            Ok(())
        })?
    }

    fn sync_bodies(&mut self, sim: &Simulation) -> Result<(), Error> {
        self.bodies.sync(&mut self.state, sim, self.tumbling.ragdolls)
    }

    fn step(&mut self, sim: &mut Simulation, callbacks: Callbacks<'_>) -> Result<(), Error> {
        self.level.sync(&mut self.state, sim);
        self.props.sync(&mut self.state, sim, self.tumbling.props)?;
        self.sync_bodies(sim)?;

        let PhysicsState { physics, collider_table, .. } = &mut self.state;
        let count = physics.colliders.len();
        let gravity = to_rapier(sim.settings().gravity);
        let previous_gravity = std::mem::replace(&mut physics.gravity, gravity);
        if previous_gravity != gravity {
            physics.wake_up_all(true);
        }
        physics.integration_parameters.dt = sim.settings().tick_length() as f32;
        physics.step_with_events(
            &ContactFilter { collider_table, level: &self.level, callbacks },
            callbacks.events,
        );
        // A soft body that tears makes colliders of its own.
        if physics.colliders.len() != count {
            self.state.sync_host_colliders();
        }
        self.bodies.read(&mut self.state, sim, self.tumbling.read_back);
        Ok(())
    }

    /// Pushes severed pieces and ragdolls away from each blast.
    fn apply_blasts(sim: &mut Simulation, blasts: &[PlacedBlast]) -> Result<(), Error> {
        let rapier = sim.world::<Rapier>().ok_or(OTHER_WORLD)?;
        let blast_pushes = rapier.bodies.blast_pushes(&rapier.state, sim, blasts);
        with_world_taken(sim, |Rapier { state, bodies, .. }, sim| {
            bodies.record_corpse_motion(sim);
            for push in blast_pushes {
                bodies.push(state, push);
            }
        })
    }
}

/// Takes the world out of the simulation, so that `work` can borrow both mutably. `work` must not query the
/// simulation's level, which is empty meanwhile.
fn with_world_taken<T>(
    sim: &mut Simulation,
    work: impl FnOnce(&mut Rapier, &mut Simulation) -> T,
) -> Result<T, Error> {
    /// Puts the world back, even if one of the game's callbacks panics.
    struct RestoreWorld<'a> {
        world: Rapier,
        sim: &'a mut Simulation,
    }

    impl Drop for RestoreWorld<'_> {
        fn drop(&mut self) {
            if let Some(place) = self.sim.world_mut() {
                std::mem::swap(place, &mut self.world);
            }
        }
    }

    let mut guard = RestoreWorld { world: std::mem::take(sim.world_mut().ok_or(OTHER_WORLD)?), sim };
    Ok(work(&mut guard.world, guard.sim))
}

impl Rapier {
    /// Wraps a Rapier world that the game has already filled.
    pub fn new(physics: PhysicsWorld) -> Rapier {
        let mut rapier = Rapier::default();
        rapier.edit(|place| *place = physics);
        rapier
    }

    /// Gives access to the settings for what Rapier moves. A change takes effect at the next tick.
    pub fn tumbling_mut(&mut self) -> &mut Tumbling {
        &mut self.tumbling
    }

    /// Rapier's own world.
    pub fn physics(&self) -> &PhysicsWorld {
        &self.state.physics
    }

    /// Changes Rapier's own world. The simulation's next query sees the result.
    ///
    /// Leave alone the colliders that stand for the simulation's things, and leave the stepping to
    /// [`Rapier::tick`]. Each call looks at every collider afterwards, so make a frame's changes in one.
    pub fn edit<T>(&mut self, change: impl FnOnce(&mut PhysicsWorld) -> T) -> T {
        let result = change(&mut self.state.physics);
        self.state.sync_host_colliders();
        result
    }

    /// Returns the thing that a collider belongs to. For one of the game's own colliders, that is a
    /// [`Thing::host`].
    pub fn thing(&self, collider: ColliderHandle) -> Option<Thing> {
        self.state.collider_table.get(collider).map(|entry| entry.filter_data.thing)
    }

    /// The game's collider that a [`Thing::host`] names, unless it has been removed.
    pub fn collider(&self, host: Thing) -> Option<ColliderHandle> {
        self.state.hosts.get(&host.host_number()?).copied()
    }

    /// Sets what one of the game's colliders stops, and its layers. At first it stops everything, in layer 1.
    ///
    /// # Errors
    ///
    /// Fails if the collider has been removed, or is not one of the game's.
    pub fn set_stops(&mut self, collider: ColliderHandle, stops: Stops, layers: u32) -> Result<(), Error> {
        let Some(ColliderEntry { filter_data, role: ColliderRole::Host(_), .. }) =
            self.state.collider_table.get_mut(collider)
        else {
            return Err(Error::BadValue("the collider must be one that the game put in Rapier"));
        };
        filter_data.stops = stops;
        filter_data.layers = layers;
        self.state.physics.wake_up_all(true);
        Ok(())
    }

    /// Returns the game's colliders that queries treat as their bounding box, which are those with a custom
    /// shape.
    pub fn approximated(&self) -> impl Iterator<Item = ColliderHandle> + '_ {
        let is_approximate = |entry: &ColliderEntry| match &entry.role {
            ColliderRole::Host(convex_cache) => convex_cache.is_approximate,
            ColliderRole::Level(_) | ColliderRole::Loose => false,
        };
        self.state
            .hosts
            .values()
            .copied()
            .filter(move |&handle| self.state.collider_table.get(handle).is_some_and(is_approximate))
    }

    /// Where to draw a prop, this [fraction](bodyc_sim::Clock::fraction) of the way through the last tick.
    pub fn prop_pose_at(&self, prop: Thing, fraction: f64) -> Option<Pose> {
        self.props.pose_at(prop, fraction)
    }

    /// Like [`Rapier::prop_pose_at`], for a severed piece or a ragdoll's part. The pose has the same meaning
    /// as [`part_pose`](bodyc_sim::BodyView::part_pose)'s.
    pub fn part_pose_at(&self, body: Thing, part_index: u32, fraction: f64) -> Option<Pose> {
        self.bodies.pose_at(body, part_index, fraction)
    }
}

impl World for Rapier {
    fn insert(&mut self, solid: Thing, pose: &Pose, pieces: &[Piece]) -> Result<(), Error> {
        self.level.insert(&mut self.state, solid, pose, pieces)
    }

    fn shift(&mut self, solid: Thing, pose: &Pose, pieces: &[Piece]) -> Result<(), Error> {
        self.level.shift(&mut self.state, solid, pose, pieces)
    }

    fn remove(&mut self, solid: Thing) {
        self.level.remove(&mut self.state, solid);
    }

    fn ray(&self, ray: &Ray<'_>) -> Option<Hit> {
        self.state.ray(ray)
    }

    fn sweep(&self, sweep: &Sweep<'_>) -> Option<Hit> {
        self.state.sweep(sweep)
    }

    fn overlaps(&self, overlap: &Overlap<'_>) -> bool {
        self.state.overlaps(overlap)
    }

    fn penetrations(&self, overlap: &Overlap<'_>, contacts: &mut Vec<Hit>) {
        self.state.penetrations(overlap, contacts);
    }
}

impl fmt::Debug for Rapier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let solids = self.level.len();
        let props = self.props.len();
        let bodies = self.bodies.len();
        let hosts = self.state.hosts.len();
        write!(
            f,
            "Rapier({solids} solids, {props} props, {bodies} bodies in pieces, {hosts} of the game's colliders)"
        )
    }
}
