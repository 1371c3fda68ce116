//! The simulation's solids, as Rapier's rigid bodies.

use std::collections::BTreeMap;

use bodyc_runtime::Stops;
use bodyc_sim::{Error, Piece, Pose, Simulation, Thing, Vec3};
use rapier3d::prelude::{
    ColliderHandle, InteractionGroups, RigidBodyBuilder, RigidBodyHandle, RigidBodyType,
};

use crate::engine::{Engine, Finish, collider};
use crate::roles::{Label, Role};
use crate::shapes::Meshes;
use crate::space::{largest, narrow, narrow_bounds, narrow_pose};

#[derive(Default)]
pub struct Level {
    solids: BTreeMap<Thing, Solid>,
    meshes: Meshes,
}

struct Solid {
    body: RigidBodyHandle,
    /// One for each piece, in order.
    colliders: Vec<ColliderHandle>,
    finish: Option<Finish>,
}

impl Level {
    pub fn len(&self) -> usize {
        self.solids.len()
    }

    pub fn insert(
        &mut self,
        engine: &mut Engine,
        thing: Thing,
        pose: &Pose,
        pieces: &[Piece],
    ) -> Result<(), Error> {
        let shapes: Result<Vec<_>, _> = pieces.iter().map(|it| self.meshes.shape(it.geometry())).collect();
        let shapes = shapes?;
        self.remove(engine, thing);
        let body = engine.physics.insert_body(RigidBodyBuilder::fixed().pose(narrow_pose(pose)));
        let colliders = pieces.iter().zip(shapes).map(|(piece, shape)| {
            let (stops, layers) = (piece.stops(), piece.layers());
            // To the level, the game's own rigid bodies are debris.
            let solved = if stops.contains(Stops::DEBRIS) {
                InteractionGroups::all()
            } else {
                InteractionGroups::none()
            };
            let collider = collider(shape, pose, stops).solver_groups(solved).density(0.0);
            let label = Label { thing, stops, layers, mask: u32::MAX };
            engine.attach(collider, body, label, Role::Level(piece.clone()))
        });
        let solid = Solid { body, colliders: colliders.collect(), finish: None };
        solid.place(engine, pose, pieces);
        self.solids.insert(thing, solid);
        Ok(())
    }

    pub fn shift(
        &mut self,
        engine: &mut Engine,
        thing: Thing,
        pose: &Pose,
        pieces: &[Piece],
    ) -> Result<(), Error> {
        match self.solids.get(&thing).filter(|solid| solid.colliders.len() == pieces.len()) {
            Some(solid) => solid.place(engine, pose, pieces),
            None => self.insert(engine, thing, pose, pieces)?,
        }
        Ok(())
    }

    pub fn remove(&mut self, engine: &mut Engine, thing: Thing) {
        if let Some(solid) = self.solids.remove(&thing) {
            engine.discard(solid.body);
        }
    }

    /// Takes each solid's friction and restitution, of which a world is not told.
    pub fn take_finishes(&mut self, engine: &mut Engine, sim: &Simulation) {
        for (&thing, solid) in &mut self.solids {
            let Ok(view) = sim.solid(thing) else { continue };
            let finish = Finish { friction: view.friction() as f32, restitution: view.restitution() as f32 };
            if solid.finish.replace(finish) == Some(finish) {
                continue;
            }
            for &handle in &solid.colliders {
                if let Some(collider) = engine.physics.colliders.get_mut(handle) {
                    collider.set_friction(finish.friction);
                    collider.set_restitution(finish.restitution);
                }
            }
        }
    }
}

impl Solid {
    /// Rapier would move the colliders and their leaves only in its next step, and the next query must see them.
    fn place(&self, engine: &mut Engine, pose: &Pose, pieces: &[Piece]) {
        let (physics, place) = (&mut engine.physics, narrow_pose(pose));
        let Some(body) = physics.bodies.get_mut(self.body) else { return };
        let velocity = pieces.first().map_or(Vec3::ZERO, Piece::velocity);
        let is_lift = velocity != Vec3::ZERO;
        body.set_body_type(
            if is_lift { RigidBodyType::KinematicVelocityBased } else { RigidBodyType::Fixed },
            true,
        );
        body.set_position(place, true);
        body.set_linvel(narrow(velocity), true);

        for (&handle, piece) in self.colliders.iter().zip(pieces) {
            let (Some(collider), Some(entry)) =
                (physics.colliders.get_mut(handle), engine.roles.get_mut(handle))
            else {
                continue;
            };
            collider.set_position(collider.position_wrt_parent().map_or(place, |local| place * *local));
            entry.role = Role::Level(piece.clone());
            let bounds = piece.bounds();
            physics.broad_phase.set_aabb(&physics.integration_parameters, handle, narrow_bounds(&bounds));
            engine.extent = [bounds.min, bounds.max, pose.position]
                .map(largest)
                .into_iter()
                .fold(engine.extent, f64::max);
        }
    }
}
