//! Answers who can get where in a level, by moving the real body. It does no I/O.
//!
//! Each module below imports only from the groups above it.

mod vectors;

mod abilities;
mod course;
mod traveller;

mod driver;
mod moves;
mod simulations;

mod explorer;
mod graph;
mod landings;
mod openings;

mod expand;
mod search;

mod leaks;
mod moving_parts;
mod obstacles;
mod route;
mod traps;

mod stand_ins;

mod blockers;
mod untried;

mod survey;

mod alike;
mod expectations;
mod witness;

pub use self::alike::survey_all;
pub use self::course::{Course, Goal};
pub use self::expectations::test_scene;
pub use self::graph::CELL;
pub use self::route::Route;
pub use self::survey::{Answer, DEFAULT_BUDGET, Finding, Question, Scope, Survey};
pub use self::traveller::Traveller;
pub use self::witness::write as write_witness;
