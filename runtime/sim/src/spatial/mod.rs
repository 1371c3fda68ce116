//! The spatial indices over the state, and the read-only queries that use them.

mod blockers;
mod broad_phase;
mod past_queries;
mod queries;
mod surfaces;
mod zones;

pub(crate) use broad_phase::{BroadPhase, SolidChange};
pub(crate) use past_queries::{PastBodies, PastQueries};
pub(crate) use queries::Queries;
pub(crate) use surfaces::Surfaces;
pub(crate) use zones::Zones;
