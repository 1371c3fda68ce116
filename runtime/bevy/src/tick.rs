//! Passes the game's controls to the simulation, runs its ticks, and sends their events.

use bevy_ecs::prelude::*;

use crate::components::{Controls, SimThing};
use crate::messages::{SimEvent, report};
use crate::sim::Sim;

pub(crate) fn apply_controls(
    mut sim: ResMut<Sim>,
    bodies: Query<(Entity, &SimThing, Ref<Controls>)>,
    mut commands: Commands,
) {
    for (entity, &SimThing(body), controls) in bodies {
        let looked = controls.look.map_or(Ok(()), |(yaw, pitch)| sim.look(body, yaw, pitch));
        // Controls that stay bad are not reported again in every frame.
        if let Err(error) = looked.and(sim.steer(body, controls.steering))
            && controls.is_changed()
        {
            report(&mut commands, Some(entity), error);
        }
    }
}

pub(crate) fn run(mut sim: ResMut<Sim>, mut messages: MessageWriter<SimEvent>, mut commands: Commands) {
    sim.tick();
    for event in sim.events() {
        if let Some(entity) = sim.entity(event.thing) {
            let event = SimEvent { entity, what: event.what };
            messages.write(event);
            commands.trigger(event);
        }
    }
}
