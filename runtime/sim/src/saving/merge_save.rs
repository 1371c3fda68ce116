//! Merges a save with the present level: the save gives the bodies, props and projectiles, and the simulation gives the solids
//! and volumes.
//!
//! A solid or volume that both have keeps its present handle, and takes its saved state. Those of a pack's level are matched
//! by name. Those that the game added are matched by their shape, and by the place where they were added.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use bodyc_runtime::{Id, Pack};

use crate::content::Catalogue;
use crate::error::Error;
use crate::level::{Fixture, LevelThing, LoadedLevel, Source, Volume};
use crate::serialization::digest;
use crate::slots::{Slotted, TrackedSlots};
use crate::state::State;
use crate::thing::{Kind, Thing};

/// The present handle of each of the save's solids and volumes that has been carried over.
#[derive(Default)]
pub(crate) struct HandleMap(BTreeMap<Thing, Thing>);

fn is_scenery(thing: Thing) -> bool {
    matches!(thing.kind(), Kind::Solid | Kind::Volume)
}

impl HandleMap {
    /// A solid or volume that was not carried over gets a handle that names nothing.
    pub fn get(&self, saved: Thing) -> Thing {
        if is_scenery(saved) { self.0.get(&saved).copied().unwrap_or(saved.gone()) } else { saved }
    }
}

/// Removes from a save the things whose types the catalogue lacks, and returns their handles.
///
/// A level forgets them too, so that it will add whatever it now has under their names.
pub(crate) fn remove_deleted_types(save: &mut State, catalogue: &mut Catalogue) -> BTreeSet<Thing> {
    let is_deleted =
        |&thing: &Thing| match (save.bodies.get(thing), save.fixture(thing).map(|fixture| fixture.source)) {
            (Ok(body), _) => body.type_state.stats(catalogue).is_err(),
            (_, Ok(source @ (Source::Model { .. } | Source::Level { .. }))) => {
                source.load(catalogue).is_err()
            }
            _ => false,
        };
    let deleted = BTreeSet::from_iter(save.things().filter(is_deleted));
    for &thing in &deleted {
        let _ = save.remove(thing);
    }
    for level in save.levels.edit() {
        level.things.retain(|entry| !deleted.contains(&entry.thing));
    }
    deleted
}

/// Gives `save` the solids, volumes and settings of `present`. The edits to a pack's levels are left for a reload to apply.
pub(crate) fn merge(save: &mut State, present: &State, pack: Pack<'_>) -> Result<HandleMap, Error> {
    let mut merged = Scenery { solids: present.solids.clone(), volumes: present.volumes.clone() };
    let mut handles = HandleMap::default();
    match_unnamed(save, present, pack, &mut merged, &mut handles);

    // A level may have been renamed, and its old id still finds it.
    let present_id = |id: Id| pack.level(id).map_or(id, |level| level.id());
    let mut levels = Vec::from_iter(save.levels.iter().filter(|level| pack.level(level.id).is_ok()).cloned());
    for level in &mut levels {
        let loaded = present.levels.iter().find(|loaded| present_id(loaded.id) == present_id(level.id));
        merge_level(level, loaded, save, &mut merged, &mut handles)?;
    }
    for loaded in present.levels.iter() {
        if levels.iter().all(|level| present_id(level.id) != present_id(loaded.id)) {
            let things = loaded.things.iter().copied().filter(|entry| merged.has(entry.thing)).collect();
            levels.push(LoadedLevel { id: loaded.id, things });
        }
    }

    *save.levels.edit() = levels;
    save.solids = merged.solids;
    save.volumes = merged.volumes;
    save.settings = present.settings;
    rename_references(save, &handles);
    Ok(handles)
}

/// The solids and volumes that the simulation will have.
struct Scenery {
    solids: TrackedSlots<Fixture>,
    volumes: TrackedSlots<Volume>,
}

impl Scenery {
    fn has(&self, thing: Thing) -> bool {
        self.solids.get(thing).is_ok() || self.volumes.get(thing).is_ok()
    }

    fn remove(&mut self, thing: Thing) {
        let _ = self.solids.remove(thing).or_else(|_| self.volumes.remove(thing));
    }

    /// Copies a solid or volume of the save to the handle `place`, or else to a new one. Returns that handle.
    fn copy(&mut self, saved: Thing, save: &State, place: Option<Thing>) -> Result<Thing, Error> {
        fn put<T: Slotted>(
            slots: &mut TrackedSlots<T>,
            value: T,
            place: Option<Thing>,
        ) -> Result<Thing, Error> {
            let Some(place) = place else { return slots.insert(value) };
            *slots.get_mut(place)? = value;
            Ok(place)
        }
        match save.volumes.get(saved) {
            Ok(volume) => put(&mut self.volumes, *volume, place),
            Err(_) => put(&mut self.solids, save.solids.get(saved)?.clone(), place),
        }
    }
}

/// Carries over the solids and volumes of one saved level. `loaded` is the same level in the simulation, if it is there.
fn merge_level(
    level: &mut LoadedLevel,
    loaded: Option<&LoadedLevel>,
    save: &State,
    merged: &mut Scenery,
    handles: &mut HandleMap,
) -> Result<(), Error> {
    let loaded = loaded.into_iter().flat_map(|loaded| &loaded.things);
    let mut unmatched: BTreeMap<_, LevelThing> =
        loaded.filter(|entry| merged.has(entry.thing)).map(|entry| (entry.id, *entry)).collect();
    for entry in &mut level.things {
        let saved = entry.thing;
        let is_copied = is_scenery(saved) && save.has(saved);
        let namesake = unmatched.remove(&entry.id).map(|namesake| namesake.thing);
        let place = namesake.filter(|namesake| is_copied && namesake.kind() == saved.kind());
        if let (Some(namesake), None) = (namesake, place) {
            merged.remove(namesake);
        }
        if is_copied {
            handles.0.insert(saved, merged.copy(saved, save, place)?);
        }
        entry.thing = handles.get(saved);
    }
    level.things.extend(unmatched.into_values());
    level.things.sort_unstable_by_key(|entry| entry.id);
    Ok(())
}

/// Matches the solids and volumes that no level owns. Each match takes its saved place, motion, switch and user data.
fn match_unnamed(
    save: &State,
    present: &State,
    pack: Pack<'_>,
    merged: &mut Scenery,
    handles: &mut HandleMap,
) {
    let mut candidates: BTreeMap<u64, VecDeque<Thing>> = BTreeMap::new();
    for (thing, key) in unnamed_with_keys(present, pack) {
        candidates.entry(key).or_default().push_back(thing);
    }
    for (saved, key) in unnamed_with_keys(save, pack) {
        let Some(thing) = candidates.get_mut(&key).and_then(VecDeque::pop_front) else { continue };
        match (save.solids.get(saved), save.volumes.get(saved)) {
            (Ok(solid), _) if thing.kind() == Kind::Solid => merged.solids[thing].resume_from(solid),
            (_, Ok(volume)) if thing.kind() == Kind::Volume => merged.volumes[thing].resume_from(volume),
            _ => continue,
        }
        handles.0.insert(saved, thing);
    }
}

/// Each solid and volume that no level owns, with a hash of its shape and of where it was added.
fn unnamed_with_keys(state: &State, pack: Pack<'_>) -> Vec<(Thing, u64)> {
    let named =
        BTreeSet::from_iter(state.levels.iter().flat_map(|level| &level.things).map(|entry| entry.thing));
    let solids = state.solids.iter().map(|(thing, solid)| {
        let source = match solid.source {
            // Looking up a renamed type by its old id gives its new id.
            Source::Model { id, .. } => {
                Source::Model { source_pack: None, id: pack.get(id).map_or(id, |found| found.id()) }
            }
            source => source,
        };
        (thing, digest(&(source, solid.placement.scale, solid.origin())))
    });
    let volumes = state.volumes.iter().map(|(thing, volume)| (thing, volume.origin()));
    solids.chain(volumes).filter(|(thing, _)| !named.contains(thing)).collect()
}

/// Points every handle of a solid or volume that the save holds at the present one.
fn rename_references(save: &mut State, handles: &HandleMap) {
    let rename = |thing: &mut Thing| *thing = handles.get(*thing);
    for (_, body) in save.bodies.iter_mut() {
        let motor = &mut body.motor;
        let blocker = motor.block.as_mut().map(|block| &mut block.surface);
        for surface in [motor.ground.as_mut(), motor.grip.as_mut(), blocker].into_iter().flatten() {
            rename(&mut surface.thing);
        }
        motor.hook.iter_mut().flat_map(|hook| &mut hook.anchor).for_each(rename);
    }
    for (_, prop) in save.props.iter_mut() {
        prop.base.iter_mut().chain(prop.frame.as_mut().map(|frame| &mut frame.lift)).for_each(rename);
    }
    for (_, projectile) in save.projectiles.iter_mut() {
        projectile.owner.iter_mut().for_each(rename);
    }
    for event in &mut save.pending_events {
        event.what.other_mut().into_iter().for_each(rename);
    }
    for overlap in &mut save.trigger_overlaps {
        rename(&mut overlap.trigger);
    }
    save.trigger_overlaps.sort_unstable();
    save.trigger_overlaps.dedup();
}
