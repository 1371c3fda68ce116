//! The components that a game adds, and those that the plugin keeps up to date.

use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use bodyc_sim::{Steer, Steering, Thing};

/// Spawns a body where the entity's `Transform` is, facing its +Z. The plugin also puts it on a level's bodies and on corpses.
#[derive(Component, Clone, Debug, PartialEq)]
#[component(immutable)]
#[require(Transform)]
#[non_exhaustive]
pub struct Body {
    /// The type that it was spawned with.
    pub type_name: String,
    /// How it was steered when it was spawned.
    pub steer: Steer,
}

impl Body {
    /// A body that moves at once at the velocity that it is steered to, as a game's creatures do.
    pub fn new(type_name: impl Into<String>) -> Body {
        Body { type_name: type_name.into(), steer: Steer::Direct }
    }

    /// A body that accelerates and brakes, as a player's does.
    pub fn player(type_name: impl Into<String>) -> Body {
        Body { type_name: type_name.into(), steer: Steer::Player }
    }
}

/// Places a model at the entity's `Transform`, as a solid or a prop. The plugin also puts it on a level's models.
#[derive(Component, Clone, Debug, PartialEq)]
#[component(immutable)]
#[require(Transform)]
#[non_exhaustive]
pub struct Model {
    /// The type that it was placed as.
    pub type_name: String,
}

impl Model {
    /// A model of the type with this name.
    pub fn new(type_name: impl Into<String>) -> Model {
        Model { type_name: type_name.into() }
    }
}

/// Steers the entity's body. A button that is down in only one frame still counts in the next tick.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Controls {
    /// Where it wants to go, and the buttons that it holds.
    pub steering: Steering,
    /// Its yaw and pitch, in degrees. With `None` it looks as it did, and a turntable can turn it.
    pub look: Option<(f64, f64)>,
}

/// Loads one of the pack's levels. Despawning the entity unloads the level, and despawns its [`LevelEntities`].
#[derive(Component, Clone, Debug, PartialEq)]
#[component(immutable)]
#[non_exhaustive]
pub struct Level {
    /// The level's name.
    pub name: String,
}

impl Level {
    /// The level with this name.
    pub fn new(name: impl Into<String>) -> Level {
        Level { name: name.into() }
    }
}

/// The [`Level`] that a solid, prop, volume, body or marker belongs to. The entity's `Name` is its name in the level.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[relationship(relationship_target = LevelEntities)]
pub struct InLevel(pub Entity);

/// The entities of a [`Level`].
#[derive(Component, Debug)]
#[relationship_target(relationship = InLevel, linked_spawn)]
pub struct LevelEntities(Vec<Entity>);

/// A named place in a level. Its `Transform` has its position and its yaw.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Marker {
    /// How near a body's feet must come to count as there, in metres.
    pub radius: f64,
}

/// The entity's handle in the [`Sim`](crate::Sim). Despawning the entity removes the thing, and removing the thing despawns the
/// entity.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(immutable)]
pub struct SimThing(pub(crate) Thing);

impl SimThing {
    /// The handle.
    pub fn get(self) -> Thing {
        self.0
    }
}

/// The glTF file to draw for a body, model or level. It changes when a status, a swap or a reload gives it another.
#[derive(Component, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Appearance {
    /// The file's path in the bodyc project.
    pub mesh: String,
    /// The indices of the nodes that are collision, and must not be drawn.
    pub hidden_nodes: Vec<u32>,
}

/// Marks an entity that the simulation refused. It is tried again when the pack changes.
#[derive(Component)]
pub(crate) struct Refused;
