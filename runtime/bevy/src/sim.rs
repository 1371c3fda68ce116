//! The resource that holds the simulation.

use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut};

use bevy_ecs::prelude::*;
use bodyc_sim::{Simulation, Thing};

/// The simulation, with all its calls. The resource exists once the pack has loaded.
#[derive(Resource, Debug)]
pub struct Sim {
    pub(crate) simulation: Simulation,
    pub(crate) entities: BTreeMap<Thing, Entity>,
    /// Whether the pack or the set of entities has changed since the levels' entities were last named.
    pub(crate) needs_labels: bool,
}

impl Sim {
    pub(crate) fn new(simulation: Simulation) -> Sim {
        Sim { simulation, entities: BTreeMap::new(), needs_labels: false }
    }

    /// A thing's entity. One that a call has just made gets its entity before the next tick or frame.
    pub fn entity(&self, thing: Thing) -> Option<Entity> {
        self.entities.get(&thing).copied()
    }
}

impl Deref for Sim {
    type Target = Simulation;

    fn deref(&self) -> &Simulation {
        &self.simulation
    }
}

impl DerefMut for Sim {
    fn deref_mut(&mut self) -> &mut Simulation {
        &mut self.simulation
    }
}
