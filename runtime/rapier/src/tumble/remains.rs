//! One body's loose parts: the pieces that have been cut off it, and its ragdoll once it is dead.

use bodyc_runtime::Id;
use bodyc_sim::{BodyView, Error, Pose, Simulation, Thing, Vec3};
use rapier3d::prelude::{RigidBodyBuilder, RigidBodyHandle};

use super::{is_in_range, loose, share_mass, skeleton};
use crate::engine::{Engine, Finish, collider};
use crate::roles::{Label, Role};
use crate::shapes;
use crate::space::{narrow, narrow_pose, widen_pose};

/// A corpse starts to keel over this fast, in radians a second. Its parts could otherwise balance for ever.
const KEEL: f64 = 1.5;
/// Flesh does not roll far.
const ANGULAR_DAMPING: f32 = 2.0;
/// A joint holds badly when one side has under this share of the other's mass.
const LIGHTEST: f64 = 0.05;

pub struct Remains {
    pub limbs: Vec<Limb>,
    /// The pack and the type that the limbs were sized from.
    source: (u64, Id),
    /// The parts that were loose when it was last looked at, triggers too.
    wanted: Vec<u32>,
    /// Its layers and its mask.
    sorting: (u32, u32),
    pub is_limp: bool,
    /// The corpse's position and velocity when the last tick ended. Any difference is the game's doing.
    pub left: (Vec3, Vec3),
}

pub struct Limb {
    pub part: u32,
    pub body: RigidBodyHandle,
    pub is_severed: bool,
    /// Where the simulation had it lying when the last tick ended, if it had it loose.
    reported: Option<Pose>,
    /// Where it was before and after the last step.
    pub poses: [Pose; 2],
}

fn reported(view: &BodyView<'_>, part: u32) -> Option<Pose> {
    view.part_pose(part).filter(|_| view.is_part_loose(part))
}

impl Remains {
    pub fn new(sim: &Simulation, view: &BodyView<'_>) -> Remains {
        let (source, left) = ((sim.pack_hash(), view.wears().id()), (view.position(), view.velocity()));
        Remains { limbs: Vec::new(), source, wanted: Vec::new(), sorting: (0, 0), is_limp: false, left }
    }

    /// Whether the simulation has only added to what this holds. A respawn, reload or restore does more.
    pub fn fits(&self, sim: &Simulation, view: &BodyView<'_>, is_limp: bool) -> bool {
        let is_as_left = |limb: &Limb| match (limb.is_severed, view.is_part_severed(limb.part)) {
            (true, false) => false,
            (false, true) if limb.reported.is_none() => true,
            _ => limb.reported == reported(view, limb.part),
        };
        self.source == (sim.pack_hash(), view.wears().id())
            && (is_limp || !self.is_limp)
            && self.limbs.iter().all(is_as_left)
    }

    pub fn discard(self, engine: &mut Engine) {
        self.limbs.iter().for_each(|limb| engine.discard(limb.body));
    }

    /// Brings Rapier up to date with a body that it [fits](Remains::fits), whose loose parts are `wanted`.
    pub fn follow(
        &mut self,
        engine: &mut Engine,
        sim: &Simulation,
        thing: Thing,
        wanted: &[u32],
        is_limp: bool,
    ) -> Result<(), Error> {
        let view = sim.body(thing)?;
        let (shift, kick) = (view.position() - self.left.0, view.velocity() - self.left.1);
        let sorting = (view.layers(), view.mask());
        for limb in &mut self.limbs {
            if !limb.is_severed && view.is_part_severed(limb.part) {
                (limb.is_severed, limb.reported) = (true, reported(&view, limb.part));
                let joints = Vec::from_iter(engine.physics.impulse_joints_with(limb.body).map(|it| it.2));
                for joint in joints {
                    engine.physics.remove_impulse_joint(joint);
                }
            }
            if !limb.is_severed && (shift, kick) != (Vec3::ZERO, Vec3::ZERO) {
                limb.displace(engine, shift, kick);
            }
            if self.sorting != sorting {
                engine.relabel(limb.body, thing, |it| (it.layers, it.mask) = sorting);
                engine.physics.wake_up(limb.body, true);
            }
        }
        if self.wanted != wanted {
            self.loosen(engine, sim, thing, wanted)?;
            wanted.clone_into(&mut self.wanted);
        }
        if is_limp && !self.is_limp {
            skeleton::join(
                &mut engine.physics,
                self.limbs.iter().filter(|it| !it.is_severed).map(|it| it.body),
            );
        }
        (self.sorting, self.is_limp, self.left) = (sorting, is_limp, (view.position(), view.velocity()));
        Ok(())
    }

    /// Gives a rigid body to each wanted part that has none.
    fn loosen(
        &mut self,
        engine: &mut Engine,
        sim: &Simulation,
        thing: Thing,
        wanted: &[u32],
    ) -> Result<(), Error> {
        let (view, pieces) = (sim.body(thing)?, sim.pieces(thing)?);
        let shapes = pieces.iter().map(|it| shapes::solid(it.geometry())).collect::<Result<Vec<_>, _>>()?;
        let physics = view.wears().physics();
        let finish = Finish { friction: physics.friction, restitution: physics.restitution };
        let masses = share_mass(physics.mass.into(), shapes.iter(), LIGHTEST);

        let velocity = view.velocity() + view.ground().map_or(Vec3::ZERO, |it| it.velocity);
        let backward = view.pose().rotation * -Vec3::Z;
        let keel = Vec3::Y.cross(view.velocity()).unit().unwrap_or(Vec3::Y.cross(backward)) * KEEL;
        for ((piece, shape), mass) in pieces.iter().zip(shapes).zip(masses) {
            let is_new =
                |part: &u32| wanted.binary_search(part).is_ok() && self.wanted.binary_search(part).is_err();
            let Some(part) = piece.part_index().filter(is_new) else { continue };
            let Some(pose) = view.part_pose(part) else { continue };
            let (is_severed, reported) = (view.is_part_severed(part), reported(&view, part));
            let spin = if reported.is_some() { Vec3::ZERO } else { keel };
            let rigid = RigidBodyBuilder::dynamic()
                .pose(narrow_pose(&pose))
                .linvel(narrow(velocity + spin.cross(pose.position - view.position())))
                .angvel(narrow(spin))
                .angular_damping(ANGULAR_DAMPING)
                .enabled(is_in_range(pose.position));
            let body = engine.physics.insert_body(rigid);
            let label = Label { thing, stops: piece.stops(), layers: view.layers(), mask: view.mask() };
            engine.attach(loose(collider(shape, &pose, label.stops), mass, finish), body, label, Role::Loose);
            self.limbs.push(Limb { part, body, is_severed, reported, poses: [pose; 2] });
        }
        Ok(())
    }

    /// Takes each limb's pose from the step that has just run, and reports it if it is new.
    pub fn read(&mut self, engine: &mut Engine, sim: &mut Simulation, thing: Thing, should_report: bool) {
        for limb in &mut self.limbs {
            limb.poses[0] = limb.poses[1];
            let Some(body) = engine.physics.bodies.get(limb.body).filter(|it| it.is_enabled()) else {
                continue;
            };
            let pose = widen_pose(body.position());
            if !is_in_range(pose.position) {
                engine.physics.bodies[limb.body].set_enabled(false);
                continue;
            }
            limb.poses[1] = pose;
            if should_report && limb.reported != Some(pose) && sim.report_pose(thing, limb.part, pose).is_ok()
            {
                limb.reported = Some(pose);
            }
        }
    }
}

impl Limb {
    /// Moves it, and adds to its velocity.
    pub fn displace(&mut self, engine: &mut Engine, shift: Vec3, kick: Vec3) {
        let Some(body) = engine.physics.bodies.get_mut(self.body) else { return };
        self.poses[1].position += shift;
        if shift != Vec3::ZERO {
            body.set_translation(narrow(self.poses[1].position), true);
            body.set_enabled(is_in_range(self.poses[1].position));
        }
        body.set_linvel(body.linvel() + narrow(kick), true);
    }
}
