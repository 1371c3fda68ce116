//! The simulation's tests, in one binary so that they link once.

// These run in every world.
mod cases;
mod lifts;
mod questions;
mod resizing;
mod stepping;

mod support;

use bodyc_sim::{Boxes, Simulation};
use support::Answerer;

const WORLDS: &[Answerer] = &[
    Answerer {
        name: "solids",
        holds_only_boxes: false,
        make: |pack, settings| Simulation::new(pack, settings).unwrap(),
    },
    Answerer {
        name: "boxes",
        holds_only_boxes: true,
        make: |pack, settings| Simulation::with_world(pack, settings, Boxes::default()).unwrap(),
    },
];
