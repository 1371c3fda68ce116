//! Runs the simulation's own tests with Rapier as the world, and the tests of what only Rapier does.

#[path = "../../../sim/tests/suite/controller_bugs.rs"]
mod controller_bugs;
#[path = "../../../sim/tests/suite/conveyors.rs"]
mod conveyors;
#[path = "../../../sim/tests/suite/lifts.rs"]
mod lifts;
#[path = "../../../sim/tests/suite/minimal_world.rs"]
mod minimal_world;
#[path = "../../../sim/tests/suite/moving_frames.rs"]
mod moving_frames;
#[path = "../../../sim/tests/suite/puppet.rs"]
mod puppet;
#[path = "../../../sim/tests/suite/queries.rs"]
mod queries;
#[path = "../../../sim/tests/suite/resizing.rs"]
mod resizing;
#[path = "../../../sim/tests/suite/stepping.rs"]
mod stepping;
#[path = "../../../sim/tests/suite/support.rs"]
mod support;
#[path = "../../../sim/tests/suite/turning.rs"]
mod turning;

mod custom_shape;
mod fixtures;
mod host_colliders;
mod level;
mod ragdolls;
mod tumbling_props;

use bodyc_rapier::Rapier;
use bodyc_sim::Simulation;
use support::WorldUnderTest;

const WORLDS: &[WorldUnderTest] = &[WorldUnderTest {
    name: "rapier",
    holds_only_boxes: false,
    make: |pack, settings| Simulation::with_world(pack, settings, Rapier::default()).unwrap(),
}];
