//! The calls that hash, save, restore and record a simulation, and reload its pack.

use bodyc_runtime::Generation;
use serde_bytes::ByteBuf;

use super::Simulation;
use crate::content::Catalogue;
use crate::error::Error;
use crate::event::Overflow;
use crate::saving::snapshot::{self, Snapshot};
use crate::saving::{Input, Recording, Reloaded, reload};
use crate::state::State;

impl Simulation {
    /// A hash of the whole state. Two runs that agree on it agree on everything but their packs.
    ///
    /// The first call reads the whole level. Later ones read only the solids and volumes that have changed lately.
    pub fn hash(&self) -> u64 {
        self.state.hash()
    }

    /// A hash of the latest pack's bytes.
    pub fn pack_hash(&self) -> u64 {
        self.catalogue.hash()
    }

    /// The whole state as bytes, level included. Restoring them needs only the pack.
    #[doc(alias = "save")]
    pub fn snapshot(&self) -> Vec<u8> {
        snapshot::write(&self.state, &self.catalogue)
    }

    /// Replaces everything, settings too, with a snapshot. The run then continues exactly as the original did.
    ///
    /// # Errors
    ///
    /// [`Error::OtherPack`], [`Error::OtherRevision`] or [`Error::OtherTickRate`] if the run would differ;
    /// [`Simulation::adopt`] accepts such a snapshot.
    /// Also when the bytes are damaged, or the world cannot hold a solid.
    pub fn restore(&mut self, snapshot: &[u8]) -> Result<(), Error> {
        let decoded = Snapshot::read(snapshot)?;
        decoded.stamp.check(self.catalogue.hash())?;
        self.state.settings.check_same_rate(decoded.tick_rate())?;
        self.install_snapshot(decoded)?;
        self.record(|| Input::Restore(ByteBuf::from(snapshot)));
        Ok(())
    }

    /// Restores a snapshot that was made with any pack, revision or tick rate, with the solids and volumes that it had.
    ///
    /// Everything takes its type from the present pack, as in a [reload](Simulation::reload), and deleted statuses are dropped.
    /// The simulation keeps its tick rate, and statuses and lifts go on from the time that they had reached. For a player's
    /// saved game use [`Simulation::load_save`], which keeps the present level and reports what it leaves out.
    ///
    /// # Errors
    ///
    /// When the present pack lacks one of its types, the bytes are damaged, or the world cannot hold a solid.
    pub fn adopt(&mut self, snapshot: &[u8]) -> Result<(), Error> {
        let decoded = Snapshot::read(snapshot)?;
        let is_from_other_pack = decoded.stamp.pack_hash != self.catalogue.hash();
        self.install_snapshot(decoded)?;
        if is_from_other_pack {
            self.switch_to(self.catalogue.current.clone());
        }
        self.record(|| Input::Adopt(ByteBuf::from(snapshot)));
        Ok(())
    }

    /// Gives everything its type from a new pack.
    ///
    /// Bodies keep their stance, their statuses and their share of health, and grow when there is room.
    /// Placed models get their new colliders at once. A solid stays a solid and a prop stays a prop.
    ///
    /// In a loaded level, what has been added is added, and a deleted solid, prop or volume is removed. An edited one
    /// starts afresh under the same handle. Bodies that are already there, and whatever was not edited, are left alone.
    pub fn reload(&mut self, pack: Generation) -> Reloaded {
        self.record(|| Input::Reload(ByteBuf::from(pack.pack().as_bytes())));
        self.switch_to(pack)
    }

    /// The work of a reload. A replay repeats all of it from the pack, so none of its steps is recorded.
    pub(super) fn switch_to(&mut self, pack: Generation) -> Reloaded {
        self.unrecorded(|sim| {
            sim.remove_deleted_placements(pack.pack());
            let mut reloaded =
                reload(pack, &mut sim.state, &mut sim.catalogue, &mut sim.broad_phase, &mut sim.buffers.body);
            sim.apply_edited_placements(&mut reloaded);
            reloaded
        })
    }

    /// Starts recording from the present state. Any recording that was being made is dropped.
    pub fn start_recording(&mut self) {
        self.recording = Some(Recording::start(&self.state, &self.catalogue));
    }

    /// Ends the recording, if there is one, and returns the bytes that [`Replay::open`](crate::Replay::open) takes.
    pub fn finish_recording(&mut self) -> Option<Vec<u8>> {
        Some(self.recording.take()?.finish(&self.state))
    }

    fn install_snapshot(&mut self, snapshot: Snapshot) -> Result<(), Error> {
        let mut catalogue = snapshot.catalogue(&self.catalogue)?;
        let state = snapshot.prepare(&self.state, &mut catalogue)?;
        self.install(state, catalogue)
    }

    /// Replaces the state, and the catalogue that goes with it. On an error, nothing has changed.
    pub(super) fn install(&mut self, state: State, catalogue: Catalogue) -> Result<(), Error> {
        if let Err(error) = self.broad_phase.update_all(&self.state, &state, &catalogue) {
            // The world held all of the old state a moment ago, so going back cannot fail.
            let _ = self.broad_phase.update_all(&state, &self.state, &self.catalogue);
            return Err(error);
        }
        self.state = state;
        self.catalogue = catalogue;
        self.forget_last_tick();
        Ok(())
    }

    /// Clears what the last tick reported, now that the state has been replaced.
    pub(super) fn forget_last_tick(&mut self) {
        self.events.clear();
        self.overflow = Overflow::default();
        self.reserve_for_bodies();
    }
}
