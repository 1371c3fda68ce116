//! The calls that load and unload a pack's levels, and the part of a reload that keeps them up to date.

use bodyc_runtime::{Id, Key, Level, Pack, Placed, PlacedKind};

use super::Simulation;
use crate::error::Error;
use crate::level::{LevelThing, LoadedLevel, fingerprint};
use crate::operations::fixtures;
use crate::saving::{Input, Reloaded};
use crate::spatial::SolidChange;
use crate::thing::{Kind, Thing};

const NOT_LOADED: Error = Error::BadValue("that level is not loaded");

impl Simulation {
    /// Adds all the solids, volumes and bodies of the level with this name or id. Several levels may be loaded at once.
    ///
    /// # Errors
    ///
    /// When the level is unknown or already loaded, the simulation is full, or the world cannot hold one of its
    /// solids. Nothing is then added.
    pub fn load_level<'k>(&mut self, level: impl Into<Key<'k>>) -> Result<(), Error> {
        let generation = self.catalogue.current.clone();
        let level = generation.pack().level(level)?;
        Error::unless(self.loaded_level(level.id()).is_err(), "that level is already loaded")?;

        let before = self.state.clone();
        let added = self.unrecorded(|sim| {
            in_loading_order(level).map(|placed| sim.add_placed(&placed)).collect::<Result<Vec<_>, _>>()
        });
        let mut things = added.inspect_err(|_| {
            // The world held all of the old state a moment ago, so going back cannot fail.
            let _ = self.broad_phase.update_all(&self.state, &before, &self.catalogue);
            self.state = before;
        })?;
        things.sort_unstable_by_key(|entry| entry.id);
        self.state.levels.edit().push(LoadedLevel { id: level.id(), things });
        self.record(|| Input::LoadLevel(level.id().to_bits()));
        Ok(())
    }

    /// Removes everything that loading a level added, its bodies too.
    ///
    /// # Errors
    ///
    /// When the level is not loaded.
    pub fn unload_level<'k>(&mut self, level: impl Into<Key<'k>>) -> Result<(), Error> {
        let position = self.loaded_level(level)?;
        let level = self.state.levels.edit().remove(position);
        // The game may have removed some of them already.
        self.unrecorded(|sim| level.things.iter().for_each(|entry| _ = sim.remove(entry.thing)));
        self.catalogue.forget_level(level.id);
        self.catalogue.forget_level(self.present_id(level.id));
        self.record(|| Input::UnloadLevel(level.id.to_bits()));
        Ok(())
    }

    /// The ids of the loaded levels, in the order in which they were loaded.
    pub fn loaded_levels(&self) -> impl ExactSizeIterator<Item = Id> + '_ {
        self.state.levels.iter().map(|level| self.present_id(level.id))
    }

    /// The handle of the solid, volume or body that a loaded level has under this name or id.
    ///
    /// # Errors
    ///
    /// When the level is not loaded or has no such name, or the thing has been removed.
    pub fn level_thing<'k>(
        &self,
        level: impl Into<Key<'k>>,
        name: impl Into<Key<'k>>,
    ) -> Result<Thing, Error> {
        let level = &self.state.levels[self.loaded_level(level)?];
        let name = name.into();
        let Ok(position) = level.position(name.id()) else {
            self.pack().level(level.id)?.placement(name)?;
            return Err(Error::BadValue("the last reload could not add that to the level"));
        };
        let thing = level.things[position].thing;
        if self.state.has(thing) { Ok(thing) } else { Err(Error::Gone(thing)) }
    }

    /// Each thing of a loaded level that still exists, with the id of its name, in order of that id.
    ///
    /// # Errors
    ///
    /// When the level is not loaded.
    pub fn level_things<'k>(&self, level: impl Into<Key<'k>>) -> Result<Vec<(Id, Thing)>, Error> {
        let things = self.state.levels[self.loaded_level(level)?].things.iter();
        Ok(things.filter(|entry| self.state.has(entry.thing)).map(|entry| (entry.id, entry.thing)).collect())
    }

    /// A level's position among the loaded ones. It may have left the pack since it was loaded.
    fn loaded_level<'k>(&self, level: impl Into<Key<'k>>) -> Result<usize, Error> {
        let key = level.into();
        let wanted = self.present_id(key.id());
        let position = self.loaded_levels().position(|id| id == wanted);
        position.ok_or_else(|| self.pack().level(key).err().map_or(NOT_LOADED, Error::from))
    }

    /// The id that a level has now. It may have been renamed since it was loaded.
    fn present_id(&self, level: Id) -> Id {
        self.pack().level(level).map_or(level, |found| found.id())
    }

    fn add_placed(&mut self, placed: &Placed<'_>) -> Result<LevelThing, Error> {
        let blueprint = placed.blueprint();
        let thing = self.create(&blueprint)?;
        self.configure(thing, &blueprint).inspect_err(|_| _ = self.remove(thing))?;
        Ok(LevelThing { id: placed.id(), thing, fingerprint: fingerprint(&blueprint) })
    }

    /// The first step of a reload. It comes before types are renewed, so that what goes is not taken for an orphan.
    pub(super) fn remove_deleted_placements(&mut self, new: Pack<'_>) {
        let mut levels = std::mem::take(self.state.levels.edit());
        for loaded in &mut levels {
            // A level that has left the pack stays as it is, until it is unloaded.
            let Ok(level) = new.level(loaded.id) else { continue };
            loaded.things.retain(|entry| {
                let is_kept = entry.thing.kind() == Kind::Body || level.placement(entry.id).is_ok();
                if !is_kept {
                    _ = self.remove(entry.thing);
                }
                is_kept
            });
        }
        *self.state.levels.edit() = levels;
    }

    /// The last step of a reload.
    pub(super) fn apply_edited_placements(&mut self, reloaded: &mut Reloaded) {
        let generation = self.catalogue.current.clone();
        let mut levels = std::mem::take(self.state.levels.edit());
        for loaded in &mut levels {
            let Ok(level) = generation.pack().level(loaded.id) else { continue };
            let mut added = Vec::new();
            for placed in in_loading_order(level) {
                let applied = match loaded.position(placed.id()) {
                    Ok(position) => self.update_placed(&mut loaded.things[position], &placed),
                    Err(_) => self.add_placed(&placed).map(|entry| added.push(entry)),
                };
                if applied.is_err() {
                    reloaded.refused_placements.push((level.id(), placed.id()));
                }
            }
            loaded.things.append(&mut added);
            loaded.things.sort_by_key(|entry| entry.id);
        }
        *self.state.levels.edit() = levels;

        // A solid whose type has gone is no orphan if the level now gives it another.
        let state = &self.state;
        reloaded.orphans.retain(|&thing| match state.fixture(thing) {
            Ok(fixture) => { fixture.source }.pack_mut().is_some_and(|pack| pack.is_some()),
            Err(_) => state.has(thing),
        });
    }

    fn update_placed(&mut self, entry: &mut LevelThing, placed: &Placed<'_>) -> Result<(), Error> {
        let was_body = entry.thing.kind() == Kind::Body;
        let is_body = placed.kind() == PlacedKind::Body;
        let is_left_alone = was_body == is_body && (is_body || !self.state.has(entry.thing));
        if is_left_alone || entry.fingerprint == fingerprint(&placed.blueprint()) {
            return Ok(());
        }
        let mut fresh = self.add_placed(placed)?;
        *self.state.user_data_mut(fresh.thing)? = self.state.user_data(entry.thing).unwrap_or(0);
        if fresh.thing.kind() == entry.thing.kind() {
            self.take_place_of(entry.thing, fresh.thing)?;
            fresh.thing = entry.thing;
        } else if !was_body {
            _ = self.remove(entry.thing);
        }
        *entry = fresh;
        Ok(())
    }

    /// Moves the state of `fresh` to the handle `old`, which is of the same kind, and frees its own handle.
    fn take_place_of(&mut self, old: Thing, fresh: Thing) -> Result<(), Error> {
        if old.kind() == Kind::Volume {
            let volume = self.state.volumes[fresh];
            self.remove(fresh)?;
            fixtures::wake_props_on(old, &mut self.state, &self.broad_phase);
            self.state.volumes[old] = volume;
            self.broad_phase.update_volume(old, &volume);
            return Ok(());
        }
        let fixture = self.state.fixture(fresh)?.clone();
        let prop = self.state.props.get(fresh).ok().cloned();
        self.remove(fresh)?;
        self.edit_fixture(old, SolidChange::Pieces, |stale| *stale = fixture)?;
        if let Some(prop) = prop {
            self.broad_phase.update_prop(old, &prop);
            self.state.props[old] = prop;
        }
        Ok(())
    }
}

/// Bodies come last, so that each finds its ground and its liquid as it is spawned.
fn in_loading_order(level: Level<'_>) -> impl Iterator<Item = Placed<'_>> {
    let others = level.placements().filter(|placed| placed.kind() != PlacedKind::Body);
    others.chain(level.placements().filter(|placed| placed.kind() == PlacedKind::Body))
}
