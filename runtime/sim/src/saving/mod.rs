//! Snapshots, checkpoints, saves, recorded inputs, and replacing the pack of a running simulation.

mod body_state;
mod checkpoint;
pub(crate) mod envelope;
mod load_report;
pub(crate) mod merge_save;
mod orphans;
mod recorded_call;
mod recording;
mod reload;
mod retime;
pub(crate) mod snapshot;

pub use body_state::BodyState;
pub use checkpoint::Checkpoint;
pub use envelope::Stamp;
pub use load_report::{LeftOut, LoadReport, Omission};
pub(crate) use recorded_call::Input;
pub(crate) use recording::Recording;
pub use reload::Reloaded;
pub(crate) use reload::reload;
