//! Recording a run, and playing it again.

use std::fmt;

use serde_bytes::ByteBuf;

use super::envelope::{REPLAY, Stamp, open, seal};
use super::input::Input;
use crate::error::Error;
use crate::simulation::Simulation;

/// A recording holds the state's hash once in this many ticks, and at its end.
const CHECK_EVERY: u64 = 60;

pub(in crate::simulation) struct Recording {
    pack_hash: u64,
    start: ByteBuf,
    pub inputs: Vec<Input>,
}

/// A snapshot, and every call and tick that followed it. Reloads are among them, each with its pack.
pub struct Replay {
    stamp: Stamp,
    start: ByteBuf,
    inputs: Vec<Input>,
    /// The next input, once it has started.
    next: Option<usize>,
}

impl Simulation {
    /// Starts recording from the present state. Any recording that was being made is dropped.
    pub fn start_recording(&mut self) {
        self.recording = Some(Recording {
            pack_hash: self.pack_hash(),
            start: self.snapshot().into(),
            inputs: Vec::new(),
        });
    }

    /// Ends the recording, if there is one, and returns the bytes that [`Replay::open`] takes.
    pub fn finish_recording(&mut self) -> Option<Vec<u8>> {
        let Recording { pack_hash, start, mut inputs } = self.recording.take()?;
        inputs.push(Input::Hash(self.hash()));
        Some(seal(REPLAY, pack_hash, &(start, inputs)))
    }

    pub(in crate::simulation) fn note_hash(&mut self) {
        if self.recording.is_some() && self.state.tick.is_multiple_of(CHECK_EVERY) {
            let hash = self.hash();
            self.note(|| Input::Hash(hash));
        }
    }
}

impl Replay {
    /// Opens a replay that was made with any pack, and by this or any earlier version.
    ///
    /// # Errors
    ///
    /// When the bytes are damaged, or in a later format.
    pub fn open(bytes: &[u8]) -> Result<Replay, Error> {
        let (stamp, (start, inputs)) = open(bytes, REPLAY)?;
        Ok(Replay { stamp, start, inputs, next: None })
    }

    /// What it was made with.
    pub fn stamp(&self) -> Stamp {
        self.stamp
    }

    /// How many ticks it holds.
    pub fn ticks(&self) -> usize {
        self.inputs.iter().filter(|input| input.is_tick()).count()
    }

    /// The snapshot that it starts from.
    pub fn start(&self) -> &[u8] {
        &self.start
    }

    /// Plays up to the end of the next tick, and returns whether there was one. The first call restores the start.
    ///
    /// # Errors
    ///
    /// [`Error::OtherPack`] or [`Error::OtherRevision`] before anything is changed, if it would play differently
    /// here. [`Error::Diverged`] if it does so anyway, as it may when a host's world has changed.
    pub fn step(&mut self, simulation: &mut Simulation) -> Result<bool, Error> {
        if self.next.is_none() {
            self.stamp.check(simulation.pack_hash())?;
            simulation.restore(&self.start)?;
        }
        let next = self.next.get_or_insert(0);
        while let Some(input) = self.inputs.get(*next) {
            input.apply(simulation)?;
            *next += 1;
            if input.is_tick() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Plays all that is left.
    ///
    /// # Errors
    ///
    /// As for [`Replay::step`].
    pub fn play(&mut self, simulation: &mut Simulation) -> Result<(), Error> {
        while self.step(simulation)? {}
        Ok(())
    }
}

impl fmt::Debug for Replay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Replay({} ticks, {:?})", self.ticks(), self.stamp)
    }
}
