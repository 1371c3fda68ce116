//! Runs a checked scene a tick at a time, and judges its expectations. It does no I/O.
//!
//! Each file uses only those before it.

mod numbers;

mod conversions;

mod stage;

mod events;
mod history;
mod queries;
mod setup;

mod moment;

mod account;

mod judge;

mod run;

mod trace;

pub use self::conversions::{rotation, shape};
pub use self::run::{Run, Verdict};
pub use self::setup::World;
