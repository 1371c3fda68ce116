//! Gives each entity the place to draw it at, between the last two ticks, and the mesh to draw.

use bevy_ecs::prelude::*;
use bevy_math::{DQuat, DVec3, Vec3};
use bevy_time::{Fixed, Time};
use bevy_transform::components::Transform;
use bodyc_runtime::Mesh;
use bodyc_sim::{Kind, Pose, Simulation, Thing};

use crate::components::{Appearance, SimThing};
use crate::sim::Sim;

pub(crate) fn to_sim(vector: Vec3) -> bodyc_sim::Vec3 {
    vector.as_dvec3().to_array().into()
}

/// Where to draw a thing, this `fraction` of the way through the last tick. The scale is that of its mesh.
pub(crate) fn transform_of(thing: Thing, sim: &Simulation, fraction: f64) -> Option<Transform> {
    let (pose, scale) = match thing.kind() {
        Kind::Body => {
            let body = sim.body(thing).ok()?;
            (
                Pose::new(body.position_at(fraction), body.pose().rotation),
                body.scale() * f64::from(body.wears().scale()),
            )
        }
        Kind::Volume => (sim.volume(thing).ok()?.pose(), 1.0),
        Kind::Projectile => {
            let projectile = sim.projectile(thing).ok()?;
            let seconds_early = (1.0 - fraction) * sim.settings().tick_length();
            (Pose::at(projectile.position - projectile.velocity * seconds_early), 1.0)
        }
        _ => {
            let solid = sim.solid(thing).ok()?;
            (solid.pose_at(fraction), solid.scale() * solid.model().map_or(1.0, |model| model.scale().into()))
        }
    };
    Some(Transform {
        translation: DVec3::from(pose.position.to_array()).as_vec3(),
        rotation: DQuat::from_array(pose.rotation.to_quaternion()).as_quat(),
        scale: Vec3::splat(scale as f32),
    })
}

fn mesh_of(thing: Thing, sim: &Simulation) -> Option<Mesh<'_>> {
    match sim.body(thing) {
        Ok(body) => body.wears().mesh(),
        Err(_) => sim.solid(thing).ok()?.model()?.mesh(),
    }
}

/// Changes the component only if the mesh differs, so that a game can react to `Changed<Appearance>`.
pub(crate) fn update_appearance(
    entity: Entity,
    old: Option<&Appearance>,
    mesh: Option<Mesh<'_>>,
    commands: &mut Commands<'_, '_>,
) {
    match (old, mesh) {
        (Some(old), Some(mesh))
            if old.mesh == mesh.path() && mesh.hidden_nodes().eq(old.hidden_nodes.iter().copied()) => {}
        (_, Some(mesh)) => {
            let appearance =
                Appearance { mesh: mesh.path().to_owned(), hidden_nodes: mesh.hidden_nodes().collect() };
            commands.entity(entity).insert(appearance);
        }
        (Some(_), None) => _ = commands.entity(entity).remove::<Appearance>(),
        (None, None) => {}
    }
}

pub(crate) fn update(
    sim: Res<Sim>,
    time: Res<Time<Fixed>>,
    things: Query<(Entity, &SimThing, &mut Transform, Option<&Appearance>)>,
    mut commands: Commands,
) {
    for (entity, &SimThing(thing), mut transform, appearance) in things {
        if let Some(drawn) = transform_of(thing, &sim, time.overstep_fraction_f64()) {
            transform.set_if_neq(drawn);
        }
        update_appearance(entity, appearance, mesh_of(thing, &sim), &mut commands);
    }
}
