//! Loads and unloads levels, names their entities, and keeps an entity for each marker.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use bevy_math::{DVec3, Quat};
use bevy_transform::components::Transform;

use crate::components::{Appearance, InLevel, Level, LevelEntities, Marker, Refused};
use crate::messages::report;
use crate::sim::Sim;
use crate::transforms::update_appearance;

/// Marks a [`Level`] that the simulation has loaded.
#[derive(Component)]
pub(crate) struct Loaded;

type NotYetLoaded = (Without<Loaded>, Without<Refused>);

pub(crate) fn load(
    mut sim: ResMut<Sim>,
    levels: Query<(Entity, &Level), NotYetLoaded>,
    mut commands: Commands,
) {
    for (entity, level) in levels {
        match sim.load_level(level.name.as_str()) {
            Ok(()) => {
                sim.needs_labels = true;
                commands.entity(entity).insert(Loaded);
            }
            Err(error) => {
                report(&mut commands, Some(entity), error);
                commands.entity(entity).insert(Refused);
            }
        }
    }
}

pub(crate) fn unload_despawned(
    removed: On<Remove, Level>,
    levels: Query<&Level, With<Loaded>>,
    sim: Option<ResMut<Sim>>,
) {
    if let (Ok(level), Some(mut sim)) = (levels.get(removed.entity), sim) {
        // The game may have unloaded it already.
        let _ = sim.unload_level(level.name.as_str());
    }
}

type LevelData<'a> = (Entity, &'a Level, Option<&'a LevelEntities>, Option<&'a Appearance>);

pub(crate) fn label(
    mut sim: ResMut<Sim>,
    levels: Query<LevelData<'_>, With<Loaded>>,
    labelled: Query<(), With<InLevel>>,
    markers: Query<&Name, With<Marker>>,
    mut commands: Commands,
) {
    if !std::mem::take(&mut sim.needs_labels) {
        return;
    }
    for (owner, Level { name }, members, appearance) in levels {
        // A level that has left the pack stays as it is.
        let Ok(level) = sim.pack().level(name.as_str()) else { continue };
        update_appearance(owner, appearance, level.layout(), &mut commands);
        for (id, thing) in sim.level_things(level.id()).unwrap_or_default() {
            if let (Some(entity), Ok(placed)) = (sim.entity(thing), level.placement(id))
                && !labelled.contains(entity)
            {
                commands.entity(entity).insert((Name::new(placed.name().to_owned()), InLevel(owner)));
            }
        }

        let members = members.into_iter().flat_map(|members| members.iter());
        let mut old = BTreeMap::from_iter(
            members.filter_map(|entity| Some((markers.get(entity).ok()?.as_str(), entity))),
        );
        for marker in level.markers() {
            let transform = Transform::from_translation(DVec3::from(marker.position).as_vec3())
                .with_rotation(Quat::from_rotation_y(marker.yaw.to_radians() as f32));
            let place = (Marker { radius: marker.radius }, transform);
            match old.remove(marker.name) {
                Some(entity) => _ = commands.entity(entity).insert(place),
                None => _ = commands.spawn((place, Name::new(marker.name.to_owned()), InLevel(owner))),
            }
        }
        for entity in old.into_values() {
            commands.entity(entity).despawn();
        }
    }
}
