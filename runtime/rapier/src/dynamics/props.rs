//! Keeps props in step. Rapier and the simulation each move a prop through the same tick, and then one of the
//! two results is kept.

use std::collections::BTreeMap;

use bodyc_runtime::{Id, Stops};
use bodyc_sim::{Error, Happened, Kind, Pose, SKIN, Simulation, SolidView, Thing, Vec3};
use rapier3d::prelude::{RigidBody, RigidBodyBuilder, RigidBodyHandle, RigidBodyType};

use super::{PlacedBlast, dynamic_collider, is_in_range, share_mass};
use crate::collider_table::{ColliderRole, FilterData};
use crate::math::{from_rapier, interpolate, max_abs, pose_from_rapier, pose_to_rapier, to_rapier};
use crate::physics_state::{Material, PhysicsState, collider};
use crate::shapes;

const DEGREE: f64 = std::f64::consts::PI / 180.0;
/// The fraction of its spin that a prop keeps in each sixtieth of a second in which it rubs against a body.
const SPIN_KEPT_ON_CONTACT: f64 = 0.8;

#[derive(Default)]
pub struct Props {
    all: BTreeMap<Thing, Prop>,
}

struct Prop {
    body: RigidBodyHandle,
    config: PropConfig,
    /// The prop's motion in the simulation when the last tick ended. Any difference since was made by the
    /// game.
    last_motion: Motion,
    /// The prop's pose at the start of the last tick, for interpolation.
    previous_pose: Pose,
    authority: Authority,
}

/// Everything that a prop's rigid body is built from. If any of it changes, the body is rebuilt.
#[derive(Clone, Copy, PartialEq)]
struct PropConfig {
    model: (u64, Option<Id>),
    scale: f64,
    mass: f64,
    material: Material,
    has_gravity: bool,
    layers: u32,
    mask: u32,
    tumbles: bool,
}

#[derive(Clone, Copy, PartialEq)]
struct Motion {
    pose: Pose,
    velocity: Vec3,
    /// The rotation axis, scaled by degrees a second.
    spin: Vec3,
}

/// Decides whose result is kept for this tick. Rapier knows nothing of living bodies, portals or blasts, so
/// the simulation's result wins when one of those acted on the prop. Later variants take priority.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Authority {
    Rapier,
    HitByBlast,
    TouchedBody,
    Teleported,
}

impl Motion {
    fn of(view: &SolidView<'_>) -> Motion {
        Motion { pose: view.pose(), velocity: view.velocity(), spin: view.spin() }
    }

    fn of_rigid(body: &RigidBody) -> Motion {
        let velocity = from_rapier(body.linvel());
        let spin = from_rapier(body.angvel()) / DEGREE;
        Motion { pose: pose_from_rapier(body.position()), velocity, spin }
    }

    fn apply_to(&self, body: &mut RigidBody) {
        body.set_position(pose_to_rapier(&self.pose), true);
        body.set_linvel(to_rapier(self.velocity), true);
        body.set_angvel(to_rapier(self.spin * DEGREE), true);
    }

    /// Whether two motions are so close that correcting one is not worth an input in every tick of a
    /// recording.
    fn is_near(&self, other: &Motion) -> bool {
        let gap = |point: Vec3| max_abs(self.pose.apply(point) - other.pose.apply(point));
        [Vec3::ZERO, Vec3::X, Vec3::Y].map(gap).into_iter().all(|distance| distance < 1e-3)
            && max_abs(self.velocity - other.velocity) < 1e-3
            && self.spin == other.spin
    }
}

impl Props {
    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn pose_at(&self, thing: Thing, fraction: f64) -> Option<Pose> {
        self.all.get(&thing).map(|prop| interpolate(&prop.previous_pose, &prop.last_motion.pose, fraction))
    }

    /// Brings Rapier up to date with the simulation.
    pub fn sync(
        &mut self,
        state: &mut PhysicsState,
        sim: &mut Simulation,
        may_tumble: bool,
    ) -> Result<(), Error> {
        self.all.retain(|&thing, prop| {
            // Only Rapier slows a spin, so a prop that Rapier stops moving must lose the spin that Rapier
            // gave it.
            let is_taken =
                |view: SolidView<'_>| (view.is_held() || !may_tumble) && view.spin() == prop.last_motion.spin;
            if prop.config.tumbles && sim.solid(thing).is_ok_and(is_taken) {
                let _ = sim.set_spin(thing, Vec3::ZERO);
            }
            let is_there = sim.solid(thing).is_ok_and(|view| view.is_active());
            if !is_there {
                state.destroy(prop.body);
            }
            is_there
        });
        for thing in sim.things().filter(|thing| thing.kind() == Kind::Prop) {
            let Some(view) = sim.solid(thing).ok().filter(SolidView::is_active) else { continue };
            let now = Motion::of(&view);
            let config = PropConfig {
                model: (sim.pack_hash(), view.model().map(|model| model.id())),
                scale: view.scale(),
                mass: view.mass(),
                material: Material {
                    friction: view.friction() as f32,
                    restitution: view.restitution() as f32,
                },
                has_gravity: view.has_gravity(),
                layers: view.layers(),
                mask: view.mask(),
                tumbles: may_tumble && !view.is_held() && is_in_range(now.pose.position),
            };
            // A prop whose pose has jumped is rebuilt, since a restored snapshot may have put another prop
            // under the same handle.
            let known = self
                .all
                .get_mut(&thing)
                .filter(|prop| prop.config == config && prop.last_motion.pose == now.pose);
            match known.and_then(|prop| Some((state.physics.bodies.get_mut(prop.body)?, prop))) {
                Some((body, prop)) => {
                    if prop.last_motion != now {
                        now.apply_to(body);
                    }
                    prop.last_motion = now;
                    prop.previous_pose = now.pose;
                }
                None => {
                    let prop = Prop::new(state, sim, thing, config, now)?;
                    if let Some(old) = self.all.insert(thing, prop) {
                        state.destroy(old.body);
                    }
                }
            }
        }
        Ok(())
    }

    /// Makes Rapier and the simulation agree, once both have run the tick. `is_limp` says which bodies Rapier
    /// has as ragdolls.
    pub fn reconcile(
        &mut self,
        state: &mut PhysicsState,
        sim: &mut Simulation,
        blasts: &[PlacedBlast],
        is_limp: impl Fn(Thing) -> bool,
    ) {
        for event in sim.events() {
            let authority = match event.what {
                Happened::Ported { .. } => Authority::Teleported,
                Happened::Contact { other, is_trigger: false, .. }
                    if other.kind() == Kind::Body && !is_limp(other) =>
                {
                    Authority::TouchedBody
                }
                _ => continue,
            };
            if let Some(prop) = self.all.get_mut(&event.thing) {
                prop.authority = prop.authority.max(authority);
            }
        }
        for (&thing, prop) in &mut self.all {
            if blasts.iter().any(|placed_blast| prop.is_reached_by(state, placed_blast)) {
                prop.authority = prop.authority.max(Authority::HitByBlast);
            }
            if let Some(body) = state.physics.bodies.get(prop.body)
                && let Some(kept) = prop.choose_motion(sim, thing, body)
                && let Some(body) = state.physics.bodies.get_mut(prop.body)
            {
                kept.apply_to(body);
            }
        }
    }
}

impl Prop {
    fn new(
        state: &mut PhysicsState,
        sim: &Simulation,
        thing: Thing,
        config: PropConfig,
        now: Motion,
    ) -> Result<Prop, Error> {
        let pieces = sim.pieces(thing)?;
        let shapes = pieces
            .iter()
            .map(|piece| shapes::dynamic_shape(piece.geometry()))
            .collect::<Result<Vec<_>, _>>()?;
        let is_dynamic = config.tumbles && !pieces.is_empty();
        let kind = if is_dynamic { RigidBodyType::Dynamic } else { RigidBodyType::KinematicVelocityBased };
        let mut rigid = RigidBodyBuilder::new(kind)
            .gravity_scale(f32::from(config.has_gravity))
            // A prop that does not stop debris gives way to everything, and pushes nothing.
            .dominance_group(-i8::from(!pieces.iter().any(|piece| piece.stops().contains(Stops::DEBRIS))))
            .build();
        now.apply_to(&mut rigid);
        let body = state.physics.insert_body(rigid);

        let masses = share_mass(config.mass, shapes.iter(), 0.0);
        for ((piece, shape), mass) in pieces.iter().zip(shapes).zip(masses) {
            let filter_data =
                FilterData { thing, stops: piece.stops(), layers: config.layers, mask: config.mask };
            // At rest the prop must keep enough of a gap that the simulation does not push it out of the
            // floor.
            let collider = collider(shape, &now.pose, filter_data.stops).contact_skin(SKIN as f32 / 2.0);
            state.attach(
                dynamic_collider(collider, mass, config.material),
                body,
                filter_data,
                ColliderRole::Loose,
            );
        }
        Ok(Prop { body, config, last_motion: now, previous_pose: now.pose, authority: Authority::Rapier })
    }

    fn is_reached_by(&self, state: &PhysicsState, (centre, blast): &PlacedBlast) -> bool {
        let colliders = state.physics.bodies.get(self.body).map_or(&[][..], |rigid| rigid.colliders());
        colliders.iter().filter_map(|&handle| state.physics.colliders.get(handle)).any(|collider| {
            f64::from(collider.shape().distance_to_point(collider.position(), to_rapier(*centre), true))
                < blast.radius()
        })
    }

    /// Chooses between the two results and writes the choice to the simulation. Returns the chosen motion if
    /// Rapier must be given it too.
    fn choose_motion(&mut self, sim: &mut Simulation, thing: Thing, body: &RigidBody) -> Option<Motion> {
        let authority = std::mem::replace(&mut self.authority, Authority::Rapier);
        let in_simulation = Motion::of(&sim.solid(thing).ok()?);
        let in_rapier = Motion::of_rigid(body);
        // Rapier disables a body whose state is no longer finite, and the simulation then carries on alone.
        let rapier_wins = authority == Authority::Rapier && body.is_dynamic() && body.is_enabled();
        let kept = match authority {
            _ if rapier_wins => in_rapier,
            Authority::TouchedBody if body.is_dynamic() => {
                let kept = libm::pow(SPIN_KEPT_ON_CONTACT, 60.0 / f64::from(sim.settings().tick_rate));
                Motion { spin: in_simulation.spin * kept, ..in_simulation }
            }
            Authority::Rapier | Authority::HitByBlast | Authority::TouchedBody | Authority::Teleported => {
                in_simulation
            }
        };
        let is_at_rest = body.is_sleeping() && kept.is_near(&in_simulation) && kept.is_near(&in_rapier);
        if !is_at_rest {
            // The simulation refuses what is out of range, and keeps its own result.
            if kept.pose != in_simulation.pose {
                let _ = sim.set_pose(thing, kept.pose);
            }
            if kept.velocity != in_simulation.velocity {
                let _ = sim.set_velocity(thing, kept.velocity);
            }
            if kept.spin != in_simulation.spin {
                let _ = sim.set_spin(thing, kept.spin);
            }
        }
        self.last_motion = Motion::of(&sim.solid(thing).ok()?);
        if authority == Authority::Teleported {
            self.previous_pose = self.last_motion.pose;
        }
        (!rapier_wins && !is_at_rest && !kept.is_near(&in_rapier)).then_some(kept)
    }
}
