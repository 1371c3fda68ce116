//! The world that a game holds, and its tick.

use std::fmt;

use bodyc_runtime::Stops;
use bodyc_sim::{
    Blast, Error, Happened, Hit, Overlap, Piece, Pose, Ray, SKIN, Simulation, Sweep, TICK, Thing, Vec3, World,
};
use rapier3d::prelude::{ColliderHandle, PhysicsWorld};

use crate::callbacks::{Callbacks, Referee};
use crate::engine::Engine;
use crate::level::Level;
use crate::roles::{Entry, Role};
use crate::space::narrow;
use crate::tumble::{Bodies, Burst, Props, Tumbling};

const OTHER_WORLD: Error = Error::Unsupported("the simulation must be made `with_world` a `Rapier`");

/// A [`World`] that keeps its solids in Rapier, beside the game's own colliders.
///
/// Give it to [`Simulation::with_world`], reach it again through [`Simulation::world`], and call
/// [`Rapier::tick`] in place of [`Simulation::tick`].
#[derive(Default)]
pub struct Rapier {
    engine: Engine,
    level: Level,
    props: Props,
    bodies: Bodies,
    tumbling: Tumbling,
}

/// # Errors
///
/// Those that take a simulation refuse one whose world is not a `Rapier`.
impl Rapier {
    /// Runs a sixtieth of a second: Rapier's step at the simulation's gravity, then the simulation's tick.
    pub fn tick(sim: &mut Simulation) -> Result<(), Error> {
        Rapier::tick_with(sim, Callbacks::default())
    }

    /// The same, with the game's filter, hooks and event handler.
    pub fn tick_with(sim: &mut Simulation, callbacks: Callbacks<'_>) -> Result<(), Error> {
        apart(sim, |rapier, sim| rapier.step(sim, callbacks))??;
        // A projectile is gone by the time that its strike is reported.
        let armed = Vec::from_iter(sim.things().filter_map(|it| Some((it, sim.projectile(it).ok()?.blast?))));
        match callbacks.filter {
            Some(filter) => sim.tick_filtered(filter),
            None => sim.tick(),
        }
        let bursts = Vec::from_iter(sim.events().iter().filter_map(|event| {
            let Happened::Struck { point, normal, .. } = event.what else { return None };
            let found = armed.binary_search_by_key(&event.thing, |it| it.0).ok()?;
            Some((point + normal * SKIN, armed[found].1))
        }));
        Rapier::scatter(sim, &bursts)?;
        apart(sim, |Rapier { engine, props, bodies, .. }, sim| {
            props.reconcile(engine, sim, &bursts, |it| bodies.is_limp(it));
        })
    }

    /// [`Simulation::blast`], which also throws ragdolls and severed pieces from where they lie.
    pub fn blast(
        sim: &mut Simulation,
        centre: impl Into<Vec3>,
        blast: Blast,
        by: Option<Thing>,
    ) -> Result<(), Error> {
        let centre = centre.into();
        apart(sim, |rapier, sim| rapier.follow_bodies(sim))??;
        sim.blast(centre, blast, by)?;
        Rapier::scatter(sim, &[(centre, blast)])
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
        if !narrow(change).length_squared().is_finite() {
            return Err(Error::BadValue("a velocity must be finite"));
        }
        apart(sim, |rapier, sim| {
            rapier.follow_bodies(sim)?;
            let is_loose = rapier.bodies.kick(&mut rapier.engine, (body, part_index, change));
            is_loose.then_some(()).ok_or(Error::BadValue("only a severed part or a ragdoll's can be pushed"))
        })?
    }

    fn follow_bodies(&mut self, sim: &Simulation) -> Result<(), Error> {
        self.bodies.follow(&mut self.engine, sim, self.tumbling.ragdolls)
    }

    fn step(&mut self, sim: &mut Simulation, callbacks: Callbacks<'_>) -> Result<(), Error> {
        self.level.take_finishes(&mut self.engine, sim);
        self.props.follow(&mut self.engine, sim, self.tumbling.props)?;
        self.follow_bodies(sim)?;

        let Engine { physics, roles, .. } = &mut self.engine;
        let (gravity, count) = (narrow(sim.settings().gravity), physics.colliders.len());
        if std::mem::replace(&mut physics.gravity, gravity) != gravity {
            physics.wake_up_all(true);
        }
        physics.integration_parameters.dt = TICK as f32;
        physics.step_with_events(&Referee { roles, callbacks }, callbacks.events);
        // A soft body that tears makes colliders of its own.
        if physics.colliders.len() != count {
            self.engine.survey();
        }
        self.bodies.read(&mut self.engine, sim, self.tumbling.read_back);
        Ok(())
    }

    fn scatter(sim: &mut Simulation, bursts: &[Burst]) -> Result<(), Error> {
        let rapier = sim.world::<Rapier>().ok_or(OTHER_WORLD)?;
        let kicks = rapier.bodies.kicks(&rapier.engine, sim, bursts);
        apart(sim, |Rapier { engine, bodies, .. }, sim| {
            bodies.catch_up(sim);
            for kick in kicks {
                bodies.kick(engine, kick);
            }
        })
    }
}

/// Lends the world and its simulation side by side. Meanwhile the simulation must not be asked about its level.
fn apart<T>(sim: &mut Simulation, work: impl FnOnce(&mut Rapier, &mut Simulation) -> T) -> Result<T, Error> {
    /// Puts the world back, even if one of the game's callbacks panics.
    struct Loan<'a>(Rapier, &'a mut Simulation);

    impl Drop for Loan<'_> {
        fn drop(&mut self) {
            if let Some(place) = self.1.world_mut() {
                std::mem::swap(place, &mut self.0);
            }
        }
    }

    let mut loan = Loan(std::mem::take(sim.world_mut().ok_or(OTHER_WORLD)?), sim);
    Ok(work(&mut loan.0, loan.1))
}

impl Rapier {
    /// Around a Rapier world that the game has already filled.
    pub fn new(physics: PhysicsWorld) -> Rapier {
        let mut rapier = Rapier::default();
        rapier.edit(|place| *place = physics);
        rapier
    }

    /// What it moves, to change. The next tick follows it.
    pub fn tumbling_mut(&mut self) -> &mut Tumbling {
        &mut self.tumbling
    }

    /// Rapier's own world.
    pub fn physics(&self) -> &PhysicsWorld {
        &self.engine.physics
    }

    /// Changes Rapier's own world. The simulation's next query sees the result.
    ///
    /// Leave alone the colliders that stand for the simulation's things, and leave the stepping to
    /// [`Rapier::tick`]. Each call looks at every collider afterwards, so make a frame's changes in one.
    pub fn edit<T>(&mut self, change: impl FnOnce(&mut PhysicsWorld) -> T) -> T {
        let result = change(&mut self.engine.physics);
        self.engine.survey();
        result
    }

    /// What a collider is to the simulation: one of its things, or for the game's own, a [`Thing::host`].
    pub fn thing(&self, collider: ColliderHandle) -> Option<Thing> {
        self.engine.roles.get(collider).map(|entry| entry.label.thing)
    }

    /// The game's collider that a [`Thing::host`] names, unless it has been removed.
    pub fn collider(&self, host: Thing) -> Option<ColliderHandle> {
        self.engine.hosts.get(&host.host_number()?).copied()
    }

    /// Sets what one of the game's colliders stops, and its layers. At first it stops everything, in layer 1.
    ///
    /// # Errors
    ///
    /// When it is gone, or is not the game's.
    pub fn set_stops(&mut self, collider: ColliderHandle, stops: Stops, layers: u32) -> Result<(), Error> {
        let Some(Entry { label, role: Role::Host(_), .. }) = self.engine.roles.get_mut(collider) else {
            return Err(Error::BadValue("the collider must be one that the game put in Rapier"));
        };
        (label.stops, label.layers) = (stops, layers);
        self.engine.physics.wake_up_all(true);
        Ok(())
    }

    /// The game's colliders that are answered as the box around them: those with a custom shape.
    pub fn approximated(&self) -> impl Iterator<Item = ColliderHandle> + '_ {
        let is_rough = |entry: &Entry| matches!(&entry.role, Role::Host(facets) if facets.is_rough);
        self.engine.hosts.values().copied().filter(move |&it| self.engine.roles.get(it).is_some_and(is_rough))
    }

    /// Where to draw a prop, this [fraction](bodyc_sim::Clock::fraction) of the way through the last tick.
    pub fn prop_pose_at(&self, prop: Thing, fraction: f64) -> Option<Pose> {
        self.props.pose_at(prop, fraction)
    }

    /// The same for a severed piece or a ragdoll's part, as [`part_pose`](bodyc_sim::BodyView::part_pose) gives it.
    pub fn part_pose_at(&self, body: Thing, part_index: u32, fraction: f64) -> Option<Pose> {
        self.bodies.pose_at(body, part_index, fraction)
    }
}

impl World for Rapier {
    fn insert(&mut self, solid: Thing, pose: &Pose, pieces: &[Piece]) -> Result<(), Error> {
        self.level.insert(&mut self.engine, solid, pose, pieces)
    }

    fn shift(&mut self, solid: Thing, pose: &Pose, pieces: &[Piece]) -> Result<(), Error> {
        self.level.shift(&mut self.engine, solid, pose, pieces)
    }

    fn remove(&mut self, solid: Thing) {
        self.level.remove(&mut self.engine, solid);
    }

    fn ray(&self, ray: &Ray<'_>) -> Option<Hit> {
        self.engine.ray(ray)
    }

    fn sweep(&self, sweep: &Sweep<'_>) -> Option<Hit> {
        self.engine.sweep(sweep)
    }

    fn overlaps(&self, overlap: &Overlap<'_>) -> bool {
        self.engine.overlaps(overlap)
    }

    fn penetrations(&self, overlap: &Overlap<'_>, contacts: &mut Vec<Hit>) {
        self.engine.penetrations(overlap, contacts);
    }
}

impl fmt::Debug for Rapier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (solids, props, bodies, hosts) =
            (self.level.len(), self.props.len(), self.bodies.len(), self.engine.hosts.len());
        write!(
            f,
            "Rapier({solids} solids, {props} props, {bodies} bodies in pieces, {hosts} of the game's colliders)"
        )
    }
}
