//! Keeps one entity for each of the simulation's things, whichever side made it or removed it.

use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use bodyc_sim::{Error, Kind, Placement, Rotation, Spawn, Thing};

use crate::components::{Body, Model, Refused, SimThing};
use crate::messages::report;
use crate::sim::Sim;
use crate::transforms::{to_sim, transform_of};

type NotYetAdded = (Without<SimThing>, Without<Refused>);

pub(crate) fn add_bodies(
    mut sim: ResMut<Sim>,
    bodies: Query<(Entity, &Body, &Transform), NotYetAdded>,
    mut commands: Commands,
) {
    for (entity, body, transform) in bodies {
        let facing = transform.back();
        let yaw = f64::from(facing.x).atan2(facing.z.into()).to_degrees();
        let mut spawn = Spawn::at(to_sim(transform.translation)).yaw(yaw).steer(body.steer);
        let added = uniform_scale(transform).and_then(|scale| {
            spawn.differences.scale = (scale != 1.0).then_some(scale);
            sim.spawn(body.type_name.as_str(), spawn)
        });
        link(entity, added, &mut sim, &mut commands);
    }
}

pub(crate) fn add_models(
    mut sim: ResMut<Sim>,
    models: Query<(Entity, &Model, &Transform), NotYetAdded>,
    mut commands: Commands,
) {
    for (entity, model, transform) in models {
        let rotation = Rotation::from_quaternion(transform.rotation.as_dquat().normalize().to_array());
        let placement = Placement::at(to_sim(transform.translation)).turned(rotation);
        let added = uniform_scale(transform)
            .and_then(|scale| sim.add_model(model.type_name.as_str(), placement.scale(scale)));
        link(entity, added, &mut sim, &mut commands);
    }
}

fn uniform_scale(transform: &Transform) -> Result<f64, Error> {
    let is_uniform = transform.scale.min_element() == transform.scale.max_element();
    if is_uniform {
        Ok(transform.scale.x.into())
    } else {
        Err(Error::BadValue("a scale must be the same on all three axes"))
    }
}

fn link(entity: Entity, added: Result<Thing, Error>, sim: &mut Sim, commands: &mut Commands<'_, '_>) {
    match added {
        Ok(thing) => {
            // After a rollback, the handle may still be that of an entity whose thing has gone.
            if let Some(stale) = sim.entities.insert(thing, entity) {
                commands.entity(stale).try_despawn();
            }
            commands.entity(entity).insert(SimThing(thing));
        }
        Err(error) => {
            report(commands, Some(entity), error);
            commands.entity(entity).insert(Refused);
        }
    }
}

/// Despawns the entities whose things have gone, and spawns one for each thing that has none.
pub(crate) fn mirror(mut sim: ResMut<Sim>, mut commands: Commands) {
    let Sim { simulation, entities, needs_labels } = &mut *sim;
    for (_, entity) in entities.extract_if(.., |&thing, _| simulation.user_data(thing).is_err()) {
        commands.entity(entity).try_despawn();
    }
    if entities.len() == simulation.things().count() {
        return;
    }
    for thing in simulation.things() {
        entities.entry(thing).or_insert_with(|| {
            let mut entity =
                commands.spawn((SimThing(thing), transform_of(thing, simulation, 1.0).unwrap_or_default()));
            if let Ok(body) = simulation.body(thing) {
                let own =
                    simulation.pack().get(body.own_type()).map_or(body.wears().name(), |own| own.name());
                entity.insert(Body { type_name: own.to_owned(), steer: body.steer() });
            } else if let Some(model) = simulation.solid(thing).ok().and_then(|solid| solid.model()) {
                entity.insert(Model::new(model.name()));
            }
            *needs_labels |= thing.kind() != Kind::Projectile;
            entity.id()
        });
    }
}

pub(crate) fn remove_despawned(
    removed: On<Remove, SimThing>,
    things: Query<&SimThing>,
    sim: Option<ResMut<Sim>>,
) {
    if let (Ok(&SimThing(thing)), Some(mut sim)) = (things.get(removed.entity), sim)
        && sim.entity(thing) == Some(removed.entity)
    {
        sim.entities.remove(&thing);
        // The game may have removed the thing too, in the same frame.
        let _ = sim.remove(thing);
    }
}
