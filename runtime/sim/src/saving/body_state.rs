//! One body's whole state, apart from the simulation that it came from.

use super::envelope::{BODY, open, seal};
use super::snapshot::validate_body;
use crate::REVISION;
use crate::body::Body;
use crate::error::Error;
use crate::math::Vec3;

/// Everything that a simulation stores about one body: its motion, contacts, timers, steering, type, statuses
/// and health.
///
/// [`Simulation::body_state`](crate::Simulation::body_state) gives one, and
/// [`Simulation::set_body_state`](crate::Simulation::set_body_state) puts it back.
#[derive(Clone, Debug)]
#[doc(alias("correction", "rollback"))]
pub struct BodyState {
    pub(crate) pack_hash: u64,
    pub(crate) tick_rate: u32,
    /// Its `stats` are not used, since they index one simulation's catalogue.
    pub(crate) body: Body,
}

impl BodyState {
    /// The position of the body's feet.
    pub fn position(&self) -> Vec3 {
        self.body.position
    }

    /// The state as bytes, to send or to store. Two states are the same if their bytes are.
    pub fn to_bytes(&self) -> Vec<u8> {
        seal(BODY, self.pack_hash, &(&self.body, self.tick_rate))
    }

    /// Reads what [`BodyState::to_bytes`] wrote.
    ///
    /// # Errors
    ///
    /// When the bytes are damaged, or come from another [`REVISION`].
    pub fn from_bytes(bytes: &[u8]) -> Result<BodyState, Error> {
        let (revision, state) = BodyState::of_any_revision(bytes)?;
        if revision == REVISION { Ok(state) } else { Err(Error::OtherRevision(revision)) }
    }

    /// Reads a state, and the revision that wrote it.
    pub(crate) fn of_any_revision(bytes: &[u8]) -> Result<(u32, BodyState), Error> {
        let (stamp, (body, tick_rate)) = open(bytes, BODY)?;
        validate_body(&body).map_err(|_| Error::Damaged)?;
        Ok((stamp.revision, BodyState { pack_hash: stamp.pack_hash, tick_rate, body }))
    }
}
