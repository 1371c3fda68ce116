//! Snapshots and replays.

mod envelope;
mod input;
mod replay;
mod snapshot;

pub use envelope::Stamp;
pub(super) use input::Input;
pub(super) use replay::Recording;
pub use replay::Replay;
