//! Snapshots, recorded inputs, and replacing the pack of a running simulation.

mod body_state;
pub(crate) mod envelope;
mod recorded_call;
mod recording;
mod reload;
mod retime;
pub(crate) mod snapshot;

pub use body_state::BodyState;
pub use envelope::Stamp;
pub(crate) use recorded_call::Input;
pub(crate) use recording::Recording;
pub use reload::Reloaded;
pub(crate) use reload::reload;
