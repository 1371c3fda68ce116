//! What the plugin tells a game.

use bevy_ecs::prelude::*;
use bodyc_runtime::Changes;
use bodyc_sim::{Error, Happened, Reloaded};

/// Something that happened in a tick. Read it as a message, or observe it on its entity.
#[derive(Message, EntityEvent, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SimEvent {
    /// The entity that it happened to. A projectile's is despawned just afterwards.
    pub entity: Entity,
    /// What happened. [`Sim::entity`](crate::Sim::entity) gives the entity of any handle in it.
    pub what: Happened,
}

/// The simulation has taken up a new pack.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct PackReloaded {
    /// How the packs differ.
    pub changes: Changes,
    /// What could not be carried over.
    pub reloaded: Reloaded,
}

/// The simulation refused something, such as a body of an unknown type. It is logged too.
#[derive(Message, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SimError {
    /// The entity whose component was refused, or `None` for the plugin's settings.
    pub entity: Option<Entity>,
    /// Why.
    pub error: Error,
}

pub(crate) fn report(commands: &mut Commands<'_, '_>, entity: Option<Entity>, error: Error) {
    match entity {
        Some(entity) => log::error!("bodyc refused entity {entity}: {error}"),
        None => log::error!("bodyc cannot start: {error}"),
    }
    commands.write_message(SimError { entity, error });
}
