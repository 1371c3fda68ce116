//! A generational arena, which stores all the things of one kind.

mod tracked;

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};
pub(crate) use tracked::{SavedSlots, TrackedSlots};

use crate::error::Error;
use crate::thing::{Kind, Thing};

/// A type that is stored in [`Slots`], and the kind of handle that it gets.
pub(crate) trait Slotted {
    const KIND: Kind;
}

/// A slot's generation, and what is in it.
type Slot<T> = (u32, Option<T>);

/// What is in a slot, with its handle.
pub(crate) type Entry<'a, T> = Option<(Thing, &'a T)>;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Slots<T> {
    slots: Vec<Slot<T>>,
    free: Vec<u32>,
}

impl<T> Default for Slots<T> {
    fn default() -> Slots<T> {
        Slots { slots: Vec::new(), free: Vec::new() }
    }
}

impl<T: Slotted> Slots<T> {
    pub fn len(&self) -> usize {
        self.slots.len() - self.free.len()
    }

    /// Every slot's index, for a loop that must change other things as it goes.
    pub fn indices(&self) -> std::ops::Range<u32> {
        0..self.slots.len() as u32
    }

    /// The handle that [`Slots::insert`] will give.
    pub fn next(&self) -> Result<Thing, Error> {
        match self.free.last() {
            Some(&index) => Ok(Thing::new(T::KIND, index, self.slots[index as usize].0)),
            None if self.slots.len() < Thing::MAX_PER_KIND => {
                Ok(Thing::new(T::KIND, self.slots.len() as u32, 0))
            }
            None => Err(Error::Full),
        }
    }

    pub fn insert(&mut self, value: T) -> Result<Thing, Error> {
        let thing = self.next()?;
        match self.free.pop() {
            Some(index) => self.slots[index as usize].1 = Some(value),
            None => self.slots.push((0, Some(value))),
        }
        Ok(thing)
    }

    pub fn remove(&mut self, thing: Thing) -> Result<(), Error> {
        self.get(thing)?;
        self.slots[thing.index() as usize] = (thing.generation().wrapping_add(1), None);
        self.free.push(thing.index());
        Ok(())
    }

    #[inline]
    pub fn at(&self, index: u32) -> Entry<'_, T> {
        let (generation, value) = self.slots.get(index as usize)?;
        Some((Thing::new(T::KIND, index, *generation), value.as_ref()?))
    }

    #[inline]
    pub fn handle_at(&self, index: u32) -> Option<Thing> {
        self.at(index).map(|(thing, _)| thing)
    }

    #[inline]
    pub fn get(&self, thing: Thing) -> Result<&T, Error> {
        match self.at(thing.index()) {
            Some((found, value)) if found == thing => Ok(value),
            _ => Err(Self::lookup_error(thing)),
        }
    }

    #[inline]
    pub fn get_mut(&mut self, thing: Thing) -> Result<&mut T, Error> {
        match self.slots.get_mut(thing.index() as usize) {
            Some((generation, Some(value))) if Thing::new(T::KIND, thing.index(), *generation) == thing => {
                Ok(value)
            }
            _ => Err(Self::lookup_error(thing)),
        }
    }

    #[cold]
    fn lookup_error(thing: Thing) -> Error {
        if thing.kind() == T::KIND { Error::Gone(thing) } else { Error::WrongKind(thing) }
    }

    pub fn iter(&self) -> impl Iterator<Item = (Thing, &T)> + Clone {
        self.indices().filter_map(|index| self.at(index))
    }

    pub fn handles(&self) -> impl Iterator<Item = Thing> {
        self.iter().map(|(thing, _)| thing)
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (Thing, &mut T)> {
        let slots = self.slots.iter_mut().zip(0..);
        slots.filter_map(|((generation, value), index)| {
            Some((Thing::new(T::KIND, index, *generation), value.as_mut()?))
        })
    }

    /// Becomes a copy of `other`, in the memory that it already has. `copy` does the same for one thing.
    pub fn copy_from(&mut self, other: &Slots<T>, copy: impl Fn(&mut T, &T))
    where
        T: Clone,
    {
        self.slots.resize(other.slots.len(), (0, None));
        for (slot, (generation, original)) in self.slots.iter_mut().zip(&other.slots) {
            slot.0 = *generation;
            match (&mut slot.1, original) {
                (Some(value), Some(original)) => copy(value, original),
                (value, original) => *value = original.clone(),
            }
        }
        self.free.clone_from(&other.free);
    }

    /// Whether the free list names exactly the empty slots. One from a snapshot may not.
    pub fn is_valid(&self) -> bool {
        let mut free = self.free.clone();
        free.sort_unstable();
        self.slots.len() <= Thing::MAX_PER_KIND
            && self.indices().filter(|&index| self.at(index).is_none()).eq(free)
    }
}

/// Panics unless the handle is live, so use it only with handles that have just been checked or listed.
impl<T: Slotted> Index<Thing> for Slots<T> {
    type Output = T;

    #[inline]
    fn index(&self, thing: Thing) -> &T {
        self.get(thing).expect("the handle is live")
    }
}

impl<T: Slotted> IndexMut<Thing> for Slots<T> {
    #[inline]
    fn index_mut(&mut self, thing: Thing) -> &mut T {
        self.get_mut(thing).expect("the handle is live")
    }
}
