//! What is so in a scene at one tick.

use std::collections::BTreeMap;
use std::sync::Arc;

use bodyc_sim::{Hit, Simulation, Vec3};
use smol_str::SmolStr;

use super::history::History;
use super::stage::Stage;
use crate::language::scene::{Expectation, Scene};

pub struct Moment {
    pub scene: Arc<Scene>,
    pub stage: Stage,
    pub tick: u32,
    /// By name, the position of the query that was last asked under it, and what that hit.
    pub(super) answers: BTreeMap<SmolStr, (usize, Option<Hit>)>,
    pub(super) history: History,
}

impl Moment {
    /// The place that an expectation is about, as it is now.
    pub fn place_of(&self, wanted: &Expectation) -> Option<Vec3> {
        match &wanted.query {
            Some(name) => self.answers.get(name.as_str())?.1.map(|hit| hit.point),
            None => self.stage.motion(self.stage.thing(wanted.subject()?)).map(|(place, _)| place),
        }
    }

    pub(super) fn simulation(&self) -> &Simulation {
        &self.stage.simulation
    }
}
