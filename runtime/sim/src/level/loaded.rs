//! The record of a level that has been loaded: which thing each of its names stands for.

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use bodyc_runtime::Id;
use bodyc_runtime::blueprint::Blueprint;
use serde::{Deserialize, Serialize};

use crate::serialization::{digest, id};
use crate::thing::Thing;

/// The loaded levels, in the order in which they were loaded. They seldom change, so copies share them and their hash.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct LoadedLevels(Arc<LevelList>);

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(transparent)]
struct LevelList {
    levels: Vec<LoadedLevel>,
    #[serde(skip)]
    hash: OnceLock<u64>,
}

impl LoadedLevels {
    pub fn edit(&mut self) -> &mut Vec<LoadedLevel> {
        let list = Arc::make_mut(&mut self.0);
        list.hash.take();
        &mut list.levels
    }

    pub fn hash(&self) -> u64 {
        *self.0.hash.get_or_init(|| digest(&self.0.levels))
    }
}

impl Deref for LoadedLevels {
    type Target = [LoadedLevel];

    fn deref(&self) -> &[LoadedLevel] {
        &self.0.levels
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct LoadedLevel {
    #[serde(with = "id")]
    pub id: Id,
    /// In order of id. A thing that the game has removed stays here, so that a reload does not bring it back.
    pub things: Vec<LevelThing>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct LevelThing {
    #[serde(with = "id")]
    pub id: Id,
    pub thing: Thing,
    /// The [`fingerprint`] of the blueprint that it was made from.
    pub fingerprint: u64,
}

impl LoadedLevel {
    pub fn position(&self, name: Id) -> Result<usize, usize> {
        self.things.binary_search_by_key(&name, |entry| entry.id)
    }

    pub fn is_valid(&self) -> bool {
        self.things.is_sorted_by(|one, next| one.id < next.id)
    }
}

/// A hash by which a reload tells whether a placement has been edited.
pub(crate) fn fingerprint(blueprint: &Blueprint) -> u64 {
    let Blueprint { kind, subject, stance, collision: _, position, degrees, scale, settings } = blueprint;
    let settings = Vec::from_iter(settings.iter().map(|&(key, value)| (key as u32, value)));
    digest(&(*kind as u32, subject, stance, position, degrees, scale, settings))
}
