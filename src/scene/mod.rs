//! Runs a checked scene a tick at a time, and tests its expectations. It does no I/O.
//!
//! Each module below imports only from the groups above it.

mod number_format;

mod advice;
mod conversions;
mod misfit;

mod instance;

mod blockage;

mod events;
mod history;
mod queries;
mod setup;

mod state;

mod remaining_distance;

mod blame;
mod descriptions;

mod expectations;

mod run;

mod trace;

pub use self::advice::Adviser;
pub use self::conversions::{rotation, shape, simulation_error};
pub use self::descriptions::rope;
pub use self::instance::SceneObject;
pub use self::misfit::{Misfit, SLACK, heading_of, jump_apex, narrow_opening};
pub use self::number_format::{rounded, vector};
pub use self::run::{Run, Verdict};
pub use self::setup::WorldKind;
pub use self::state::SceneState;
