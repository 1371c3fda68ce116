//! Slots that know which of them have changed, so that a checkpoint or a hash need not read the rest.
//!
//! Most of a level never changes. It is copied once into a *baseline*, which every checkpoint shares. A checkpoint then
//! stores only the slots that differ from the baseline, and a hash reads only those.

use std::ops::{Deref, Index, IndexMut};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Entry, Slot, Slots, Slotted};
use crate::error::Error;
use crate::serialization::digest;
use crate::thing::Thing;

/// A changed slot is idle once this many checkpoints and hashes have been taken since its last change.
const IDLE_ROUNDS: u64 = 32;
/// A new baseline is made once there are more idle slots than this, or more new ones.
const MAX_IDLE_SLOTS: usize = 32;

pub(crate) struct TrackedSlots<T> {
    slots: Slots<T>,
    /// It has a lock because hashing borrows the simulation immutably, and may make a new baseline.
    tracker: Mutex<Tracker<T>>,
}

/// Every slot that is not in `changed` is as the baseline has it, or is past the end of both.
#[derive(Clone)]
struct Tracker<T> {
    baseline: Arc<Baseline<T>>,
    changed: Vec<u32>,
    /// For each slot in `changed`, the round in which it last changed.
    changed_in: Vec<Option<u64>>,
    /// How many checkpoints and hashes have been taken.
    round: u64,
}

struct Baseline<T> {
    slots: Vec<Slot<T>>,
    hashes: Vec<u64>,
    hash_sum: u64,
}

/// What a checkpoint stores of some [`TrackedSlots`].
pub(crate) struct SavedSlots<T> {
    baseline: Arc<Baseline<T>>,
    /// In order of index.
    changed: Vec<(u32, Slot<T>)>,
    length: usize,
    free: Vec<u32>,
}

/// These are added up, and FNV alone does not mix its last bytes well enough for that. The constants are SplitMix64's.
fn hash_of_slot<T: Serialize>(index: u32, slot: &Slot<T>) -> u64 {
    let hash = digest(&(index, slot));
    let hash = (hash ^ hash >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let hash = (hash ^ hash >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    hash ^ hash >> 31
}

impl<T> Default for Baseline<T> {
    fn default() -> Baseline<T> {
        Baseline { slots: Vec::new(), hashes: Vec::new(), hash_sum: 0 }
    }
}

impl<T> Tracker<T> {
    /// Returns where the round of a slot's last change is kept.
    fn entry(&mut self, index: u32) -> &mut Option<u64> {
        if self.changed_in.len() <= index as usize {
            self.changed_in.resize(index as usize + 1, None);
            // Memory is reserved as slots are added, so that changing one in a tick never allocates.
            self.changed.reserve(self.changed_in.len() - self.changed.len());
        }
        &mut self.changed_in[index as usize]
    }

    fn mark(&mut self, index: u32) {
        let round = self.round;
        if self.entry(index).replace(round).is_none() {
            self.changed.push(index);
        }
    }

    /// As [`Tracker::mark`], but a slot that is already marked goes on toward being idle.
    fn include(&mut self, index: u32) {
        if self.entry(index).is_none() {
            self.mark(index);
        }
    }
}

impl<T: Clone + Serialize> Tracker<T> {
    /// Counts a checkpoint or a hash, and makes a new baseline if one is due.
    fn start_round(&mut self, slots: &[Slot<T>]) {
        self.round += 1;
        let is_idle = |index: &&u32| {
            self.changed_in[**index as usize].is_some_and(|round| self.round - round > IDLE_ROUNDS)
        };
        if slots.len() > self.baseline.slots.len() + MAX_IDLE_SLOTS
            || self.changed.iter().filter(is_idle).count() > MAX_IDLE_SLOTS
        {
            let hashes = Vec::from_iter(slots.iter().zip(0..).map(|(slot, index)| hash_of_slot(index, slot)));
            let hash_sum = hashes.iter().fold(0_u64, |sum, &hash| sum.wrapping_add(hash));
            self.baseline = Arc::new(Baseline { slots: slots.to_vec(), hashes, hash_sum });
            self.changed.clear();
            self.changed_in.fill(None);
        }
    }
}

impl<T> TrackedSlots<T> {
    fn new(slots: Slots<T>) -> TrackedSlots<T> {
        let mut tracker =
            Tracker { baseline: Arc::default(), changed: Vec::new(), changed_in: Vec::new(), round: 0 };
        (0..slots.slots.len() as u32).for_each(|index| tracker.mark(index));
        TrackedSlots { slots, tracker: Mutex::new(tracker) }
    }

    fn lock(&self) -> MutexGuard<'_, Tracker<T>> {
        self.tracker.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn parts(&mut self) -> (&mut Slots<T>, &mut Tracker<T>) {
        (&mut self.slots, self.tracker.get_mut().unwrap_or_else(PoisonError::into_inner))
    }
}

impl<T: Slotted> TrackedSlots<T> {
    pub fn insert(&mut self, value: T) -> Result<Thing, Error> {
        let (slots, tracker) = self.parts();
        slots.insert(value).inspect(|thing| tracker.mark(thing.index()))
    }

    pub fn remove(&mut self, thing: Thing) -> Result<(), Error> {
        let (slots, tracker) = self.parts();
        slots.remove(thing).inspect(|()| tracker.mark(thing.index()))
    }

    pub fn get_mut(&mut self, thing: Thing) -> Result<&mut T, Error> {
        let (slots, tracker) = self.parts();
        slots.get_mut(thing).inspect(|_| tracker.mark(thing.index()))
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (Thing, &mut T)> {
        let (slots, tracker) = self.parts();
        slots.iter_mut().inspect(|(thing, _)| tracker.mark(thing.index()))
    }
}

impl<T: Slotted + Clone + Serialize> TrackedSlots<T> {
    /// A hash of the slots' contents. It does not depend on which of them the baseline holds.
    pub fn hash(&self) -> u64 {
        let Slots { slots, free } = &self.slots;
        let mut tracker = self.lock();
        tracker.start_round(slots);
        let sum = tracker.changed.iter().fold(tracker.baseline.hash_sum, |sum, &index| {
            let old = tracker.baseline.hashes.get(index as usize).copied().unwrap_or(0);
            let new = slots.get(index as usize).map_or(0, |slot| hash_of_slot(index, slot));
            sum.wrapping_sub(old).wrapping_add(new)
        });
        digest(&(sum, free))
    }

    pub fn save(&mut self, saved: &mut SavedSlots<T>) {
        let (Slots { slots, free }, tracker) = self.parts();
        tracker.start_round(slots);
        tracker.changed.sort_unstable();
        let copy = |&index: &u32| Some((index, slots.get(index as usize)?.clone()));
        saved.changed.clear();
        saved.changed.extend(tracker.changed.iter().filter_map(copy));
        saved.baseline.clone_from(&tracker.baseline);
        saved.length = slots.len();
        saved.free.clone_from(free);
    }

    /// Puts back what was saved. It first tells `replace` the present and the saved content of each slot that may differ.
    ///
    /// If `replace` fails, it is told to undo its work, and the slots stay as they are.
    pub fn restore(
        &mut self,
        saved: &SavedSlots<T>,
        mut replace: impl FnMut(Entry<'_, T>, Entry<'_, T>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (slots, tracker) = self.parts();
        saved.changed.iter().for_each(|&(index, _)| tracker.include(index));
        (saved.length..slots.slots.len()).for_each(|index| tracker.include(index as u32));
        if !Arc::ptr_eq(&saved.baseline, &tracker.baseline) {
            for index in 0..saved.length {
                if saved.baseline.hashes.get(index) != tracker.baseline.hashes.get(index) {
                    tracker.include(index as u32);
                }
            }
        }

        for (position, &index) in tracker.changed.iter().enumerate() {
            if let Err(error) = replace(slots.at(index), saved.at(index)) {
                for &index in &tracker.changed[..=position] {
                    let _ = replace(saved.at(index), slots.at(index));
                }
                return Err(error);
            }
        }

        slots.slots.resize(saved.length, (0, None));
        slots.free.clone_from(&saved.free);
        for &index in &tracker.changed {
            if let Some(slot) = saved.slot(index) {
                slots.slots[index as usize].clone_from(slot);
            }
        }
        Ok(())
    }
}

impl<T: Slotted> SavedSlots<T> {
    fn slot(&self, index: u32) -> Option<&Slot<T>> {
        match self.changed.binary_search_by_key(&index, |&(index, _)| index) {
            Ok(position) => Some(&self.changed[position].1),
            Err(_) => self.baseline.slots.get(index as usize).filter(|_| (index as usize) < self.length),
        }
    }

    fn at(&self, index: u32) -> Entry<'_, T> {
        let (generation, value) = self.slot(index)?;
        Some((Thing::new(T::KIND, index, *generation), value.as_ref()?))
    }
}

impl<T> Default for SavedSlots<T> {
    fn default() -> SavedSlots<T> {
        SavedSlots { baseline: Arc::default(), changed: Vec::new(), length: 0, free: Vec::new() }
    }
}

impl<T> Default for TrackedSlots<T> {
    fn default() -> TrackedSlots<T> {
        TrackedSlots::new(Slots::default())
    }
}

impl<T: Clone> Clone for TrackedSlots<T> {
    fn clone(&self) -> TrackedSlots<T> {
        let mut tracker = self.lock().clone();
        tracker.changed.reserve(tracker.changed_in.len());
        TrackedSlots { slots: self.slots.clone(), tracker: Mutex::new(tracker) }
    }
}

impl<T> Deref for TrackedSlots<T> {
    type Target = Slots<T>;

    #[inline]
    fn deref(&self) -> &Slots<T> {
        &self.slots
    }
}

impl<T: Slotted> Index<Thing> for TrackedSlots<T> {
    type Output = T;

    #[inline]
    fn index(&self, thing: Thing) -> &T {
        &self.slots[thing]
    }
}

impl<T: Slotted> IndexMut<Thing> for TrackedSlots<T> {
    fn index_mut(&mut self, thing: Thing) -> &mut T {
        self.get_mut(thing).expect("the handle is live")
    }
}

impl<T: Serialize> Serialize for TrackedSlots<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.slots.serialize(serializer)
    }
}

impl<'a, T: Deserialize<'a>> Deserialize<'a> for TrackedSlots<T> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<TrackedSlots<T>, D::Error> {
        Slots::deserialize(deserializer).map(TrackedSlots::new)
    }
}
