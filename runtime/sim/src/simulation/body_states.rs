//! The calls that save, restore and step one body, and leave everything else alone.

use serde_bytes::ByteBuf;

use super::Simulation;
use crate::error::Error;
use crate::operations::type_changes::forget_unused_archetypes;
use crate::saving::{BodyState, Input};
use crate::thing::Thing;
use crate::tick::{self, Pairs};

impl Simulation {
    /// The whole state of a body or corpse.
    ///
    /// # Errors
    ///
    /// When the thing is gone, or is of another kind.
    pub fn body_state(&self, body: Thing) -> Result<BodyState, Error> {
        Ok(BodyState {
            pack_hash: self.catalogue.hash(),
            tick_rate: self.state.settings.tick_rate,
            body: self.state.bodies.get(body)?.clone(),
        })
    }

    /// As [`Simulation::body_state`], into a state whose memory is used again.
    ///
    /// # Errors
    ///
    /// When the thing is gone, or is of another kind.
    pub fn copy_body_state(&self, body: Thing, state: &mut BodyState) -> Result<(), Error> {
        state.body.copy_from(self.state.bodies.get(body)?);
        state.pack_hash = self.catalogue.hash();
        state.tick_rate = self.state.settings.tick_rate;
        Ok(())
    }

    /// Replaces a body's whole state. It then moves exactly as the original did from there.
    ///
    /// A state names the ground and a rope's anchor by handle. So one from another simulation is exact only if
    /// both gave out the same handles, as they do when they add the same things in the same order.
    ///
    /// # Errors
    ///
    /// When the thing is not a body, or the state was made with another pack or at another tick rate. Nothing has
    /// then changed.
    pub fn set_body_state(&mut self, body: Thing, state: &BodyState) -> Result<(), Error> {
        let entry = self.state.bodies.get_mut(body)?;
        if state.pack_hash != self.catalogue.hash() {
            return Err(Error::OtherPack);
        }
        self.state.settings.check_same_rate(state.tick_rate)?;
        let type_state = &state.body.type_state;
        let keeps_stats = entry.type_state.has_stats_of(type_state);
        let stats = if keeps_stats { entry.stats } else { type_state.stats(&mut self.catalogue)? };
        entry.copy_from(&state.body);
        entry.stats = stats;
        self.broad_phase.update_body(body, entry, &self.catalogue);
        forget_unused_archetypes(&mut self.state, &mut self.catalogue);
        self.record(|| Input::SetBodyState(body, ByteBuf::from(state.to_bytes())));
        Ok(())
    }

    /// Runs one tick for one body. Nothing else moves or changes, and [`Simulation::ticks`] stays as it is.
    ///
    /// `tick` says which tick this stands for: it is what `ticks` was before that one ran. The body gets the same
    /// bits as it would in that whole tick, unless it meets another body, a prop or a moving solid. Its statuses
    /// count down. It trips no triggers, and its other events replace those of [`Simulation::events`].
    ///
    /// # Errors
    ///
    /// When the thing is gone, or is of another kind.
    #[doc(alias("predict", "resimulate"))]
    pub fn step_body(&mut self, body: Thing, tick: u64) -> Result<(), Error> {
        self.state.bodies.get(body)?;
        let Simulation { state, catalogue, broad_phase, buffers, events, .. } = self;
        // The events that wait for the next whole tick are set aside, so that they stay as they are.
        events.clear();
        std::mem::swap(events, &mut state.pending_events);
        let pairs = &mut Pairs::new(&state.settings, &mut buffers.pair_cache, None);
        tick::step_body_alone(body, tick, state, catalogue, broad_phase, pairs, &mut buffers.body);
        tick::expire_statuses_of(body, state, catalogue, broad_phase, &mut buffers.body);
        std::mem::swap(events, &mut state.pending_events);
        state.add_user_data(events);
        self.record(|| Input::StepBody(body, tick));
        Ok(())
    }
}
