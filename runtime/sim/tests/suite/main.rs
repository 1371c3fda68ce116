//! The simulation's tests, in one binary so that they link once.

// These run in every world.
mod controller_bugs;
mod conveyors;
mod lifts;
mod moving_frames;
mod puppet;
mod queries;
mod resizing;
mod stacking;
mod stepping;
mod turning;

// These need only one.
mod accuracy;
mod blocking;
mod body_states;
mod bones;
mod bookkeeping;
mod checkpoints;
mod combat;
mod crowds;
mod determinism;
mod falls;
mod flicker;
mod focus;
mod free_height;
mod jump_feel;
mod ladders;
mod lag_compensation;
mod ledge_guard;
mod liquids;
mod modes;
mod motor;
mod presses;
mod prop_piles;
mod props;
mod reloading;
mod root_motion;
mod rope;
mod saves;
mod sleep;
mod soak;
mod soak_props;
mod speeds;
mod surfaces;
mod tick_rate_saves;
mod tick_rates;
mod turned_volumes;
mod unstuck;

mod height_watch;
#[path = "../../../../tests/bench/level.rs"]
#[expect(dead_code, reason = "some of it is for other engines")]
mod level;
mod minimal_world;
mod random_games;
mod reference_geometry;
mod support;
#[path = "../../../../tests/bench/walkers.rs"]
mod walkers;

use bodyc_sim::{Boxes, Simulation};
use support::WorldUnderTest;

const WORLDS: &[WorldUnderTest] = &[
    WorldUnderTest {
        name: "solids",
        holds_only_boxes: false,
        make: |pack, settings| Simulation::new(pack, settings).unwrap(),
    },
    WorldUnderTest {
        name: "boxes",
        holds_only_boxes: true,
        make: |pack, settings| Simulation::with_world(pack, settings, Boxes::default()).unwrap(),
    },
];
