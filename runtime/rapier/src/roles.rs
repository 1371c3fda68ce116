//! What each collider is to the simulation. It is kept here so that `user_data` stays the game's.

use std::collections::BTreeMap;

use bodyc_runtime::Stops;
use bodyc_sim::{Convex, Piece, Thing};
use rapier3d::geometry::{ColliderHandle, SharedShape};

/// How a collider is sorted.
#[derive(Clone, Copy)]
pub struct Label {
    pub thing: Thing,
    pub stops: Stops,
    pub layers: u32,
    /// The layers that it collides with.
    pub mask: u32,
}

pub enum Role {
    /// A piece of one of the simulation's solids.
    Level(Piece),
    /// A piece of a prop, or a body's part. The simulation answers for those itself.
    Loose,
    /// The game's own.
    Host(Facets),
}

/// The convex parts of a game's shape that are too costly to convert for every question.
#[derive(Default)]
pub struct Facets {
    /// In the space of the shape, or of the part of it that has this index.
    pub parts: BTreeMap<u32, Convex>,
    /// What they were made from, if there are any.
    pub source: Option<SharedShape>,
    /// Whether one of them is only the box around what it stands for.
    pub is_rough: bool,
}

pub struct Entry {
    pub handle: ColliderHandle,
    pub label: Label,
    pub role: Role,
}

/// By the index in a collider's handle, which is also its leaf in the broad phase.
#[derive(Default)]
pub struct Roles(Vec<Option<Entry>>);

fn index(handle: ColliderHandle) -> usize {
    handle.into_raw_parts().0 as usize
}

impl Roles {
    pub fn at(&self, leaf: u32) -> Option<&Entry> {
        self.0.get(leaf as usize)?.as_ref()
    }

    pub fn get(&self, handle: ColliderHandle) -> Option<&Entry> {
        self.0.get(index(handle))?.as_ref().filter(|entry| entry.handle == handle)
    }

    pub fn get_mut(&mut self, handle: ColliderHandle) -> Option<&mut Entry> {
        self.0.get_mut(index(handle))?.as_mut().filter(|entry| entry.handle == handle)
    }

    pub fn set(&mut self, handle: ColliderHandle, label: Label, role: Role) {
        if self.0.len() <= index(handle) {
            self.0.resize_with(index(handle) + 1, || None);
        }
        self.0[index(handle)] = Some(Entry { handle, label, role });
    }

    pub fn forget(&mut self, handle: ColliderHandle) {
        if self.get(handle).is_some() {
            self.0[index(handle)] = None;
        }
    }
}
