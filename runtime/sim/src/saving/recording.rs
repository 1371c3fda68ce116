//! A recording in progress, which becomes a replay when it is finished.
//!
//! A checkpoint keeps the recording as it stood, and restoring the checkpoint goes back to that. So a replay holds each
//! tick once, as it finally ran, and nothing of the rollbacks.

use std::sync::Arc;

use serde_bytes::ByteBuf;

use super::envelope::{REPLAY, seal};
use super::recorded_call::Input;
use super::snapshot;
use crate::content::Catalogue;
use crate::state::State;

/// A recording holds the state's hash once in this many ticks, and at its end.
const HASH_INTERVAL: u64 = 60;

#[derive(Clone)]
pub(crate) struct Recording {
    /// Its address is the same in every copy that descends from one call of [`Recording::start`].
    identity: Arc<()>,
    pack_hash: u64,
    /// The snapshot that the recording starts from.
    start: Arc<ByteBuf>,
    /// The inputs up to the latest checkpoint.
    shared: Option<Arc<Segment>>,
    /// The inputs since then.
    inputs: Vec<Input>,
}

/// The inputs between two checkpoints. They are freed once no checkpoint or recording leads back through them.
struct Segment {
    earlier: Option<Arc<Segment>>,
    inputs: Box<[Input]>,
}

impl Drop for Segment {
    /// An hour's segments would overflow the stack if each dropped the one before it.
    fn drop(&mut self) {
        while let Some(mut earlier) = self.earlier.take().and_then(Arc::into_inner) {
            self.earlier = earlier.earlier.take();
        }
    }
}

impl Recording {
    pub fn start(state: &State, catalogue: &Catalogue) -> Recording {
        Recording {
            identity: Arc::default(),
            pack_hash: catalogue.hash(),
            start: Arc::new(snapshot::write(state, catalogue).into()),
            shared: None,
            inputs: Vec::new(),
        }
    }

    pub fn add_call(&mut self, call: Input) {
        self.inputs.push(call);
    }

    /// Adds a tick that has just run, and the hash of the resulting `state` if one is due.
    pub fn add_tick(&mut self, tick: Input, state: &State) {
        self.inputs.push(tick);
        if state.tick.is_multiple_of(HASH_INTERVAL) {
            self.inputs.push(Input::Hash(state.hash()));
        }
    }

    /// A copy for a checkpoint, which shares all the inputs so far.
    pub fn share(&mut self) -> Recording {
        if !self.inputs.is_empty() {
            let inputs = self.inputs.drain(..).collect();
            self.shared = Some(Arc::new(Segment { earlier: self.shared.take(), inputs }));
        }
        self.clone()
    }

    /// Goes back to a checkpoint's copy, now that the checkpoint has been restored as `state`.
    ///
    /// No recorded call led to a checkpoint that was saved outside this recording, so the recording starts again from it.
    pub fn rewind(&mut self, saved: Option<&Recording>, state: &State, catalogue: &Catalogue) {
        *self = match saved.filter(|saved| Arc::ptr_eq(&saved.identity, &self.identity)) {
            Some(saved) => saved.clone(),
            None => Recording { identity: self.identity.clone(), ..Recording::start(state, catalogue) },
        };
    }

    /// Returns the replay's bytes.
    pub fn finish(mut self, state: &State) -> Vec<u8> {
        self.inputs.push(Input::Hash(state.hash()));
        let segments = std::iter::successors(self.shared.as_deref(), |segment| segment.earlier.as_deref());
        let shared = Vec::from_iter(segments).into_iter().rev().flat_map(|segment| &segment.inputs);
        seal(REPLAY, self.pack_hash, &(&self.start, Vec::from_iter(shared.chain(&self.inputs))))
    }
}
