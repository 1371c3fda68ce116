//! A pack's types, in the form that the simulation works with. Each is prepared once, on first use.

mod archetype;
mod model;
mod rider;
mod shared;
mod surface;

use std::collections::BTreeMap;
use std::ops::Index;
use std::sync::Arc;

pub(crate) use archetype::{BodyArchetype, StanceArchetype};
use bodyc_runtime::{Generation, Id, Key, Pack};
pub(crate) use model::{Component, Material, Model};
pub(crate) use rider::Rider;
use shared::{hash_of, meshes_of};
pub(crate) use surface::Traction;

use crate::error::Error;

/// Which pack a thing's type is in: `None` for the current one, or else the hash of an older one.
pub(crate) type SourcePack = Option<u64>;

/// Older packs by their hash. Each is cut down to the types that a reload deleted from under some thing.
pub(crate) type OlderPacks = Arc<BTreeMap<u64, Generation>>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ArchetypeIndex(usize);

/// The archetypes of one type: one for each set of statuses that has modified it.
type ArchetypesByStatuses = BTreeMap<Box<[u64]>, ArchetypeIndex>;

/// Archetypes that no body uses are kept until there are this many, or twice as many as were in use at the last count.
const MIN_KEPT_ARCHETYPES: usize = 1024;

/// The packs, and a cache of the types that have been prepared from them.
#[derive(Clone)]
pub(crate) struct Catalogue {
    pub current: Generation,
    pub older: OlderPacks,
    archetypes: Vec<Arc<BodyArchetype>>,
    archetype_indices: BTreeMap<(SourcePack, Id), ArchetypesByStatuses>,
    archetype_limit: usize,
    models: BTreeMap<(SourcePack, Id), Arc<Model>>,
    /// The levels' own collision, by level and then by placement.
    level_collision: BTreeMap<(SourcePack, Id, Id), Arc<Model>>,
}

impl Catalogue {
    pub fn new(current: Generation) -> Catalogue {
        Catalogue {
            current,
            older: OlderPacks::default(),
            archetypes: Vec::new(),
            archetype_indices: BTreeMap::new(),
            archetype_limit: MIN_KEPT_ARCHETYPES,
            models: BTreeMap::new(),
            level_collision: BTreeMap::new(),
        }
    }

    /// The catalogue that follows this one in a reload. It has the same old packs, and reuses unchanged walk surfaces.
    pub fn successor(&self, pack: Generation) -> Catalogue {
        if let Some((new, old)) = meshes_of(&pack).zip(meshes_of(&self.current)) {
            new.inherit(old);
        }
        Catalogue { older: self.older.clone(), ..Catalogue::new(pack) }
    }

    /// The hash of the current pack.
    pub fn hash(&self) -> u64 {
        hash_of(&self.current)
    }

    /// Adds an old pack that an orphan needs, and returns its hash.
    pub fn keep_older(&mut self, pack: &Generation) -> u64 {
        let hash = hash_of(pack);
        Arc::make_mut(&mut self.older).insert(hash, pack.clone());
        hash
    }

    /// A copy that has the same current pack and its prepared types, but other old packs.
    pub fn with_older(&self, older: OlderPacks) -> Catalogue {
        let mut catalogue = Catalogue { older, ..self.clone() };
        catalogue.archetype_indices.retain(|(source_pack, _), _| source_pack.is_none());
        catalogue.models.retain(|(source_pack, _), _| source_pack.is_none());
        catalogue.level_collision.retain(|(source_pack, ..), _| source_pack.is_none());
        catalogue
    }

    pub fn shared(&self, index: ArchetypeIndex) -> &Arc<BodyArchetype> {
        &self.archetypes[index.0]
    }

    /// Whether `index`, which may be out of date or from another catalogue, stands for this very archetype.
    pub fn has_at(&self, index: ArchetypeIndex, archetype: &Arc<BodyArchetype>) -> bool {
        self.archetypes.get(index.0).is_some_and(|own| Arc::ptr_eq(own, archetype))
    }

    pub fn generation(&self, source_pack: SourcePack) -> Result<&Generation, Error> {
        source_pack.map_or(Ok(&self.current), |hash| self.older.get(&hash).ok_or(Error::Damaged))
    }

    pub fn pack(&self, source_pack: SourcePack) -> Result<Pack<'_>, Error> {
        Ok(self.generation(source_pack)?.pack())
    }

    /// The archetype of a type under the `modify` of the statuses in `modifying`, as `Worn::modifying` gives them.
    pub fn archetype(
        &mut self,
        source_pack: SourcePack,
        body: Id,
        modifying: &[u64],
    ) -> Result<ArchetypeIndex, Error> {
        let known = self.archetype_indices.get(&(source_pack, body));
        if let Some(&index) = known.and_then(|by_statuses| by_statuses.get(modifying)) {
            return Ok(index);
        }
        let sibling = known.and_then(|by_statuses| by_statuses.values().next()).map(|&index| &self[index]);
        let archetype = BodyArchetype::of(self.pack(source_pack)?.body(body)?, modifying, sibling);
        let index = ArchetypeIndex(self.archetypes.len());
        self.archetypes.push(Arc::new(archetype));
        self.archetype_indices.entry((source_pack, body)).or_default().insert(modifying.into(), index);
        Ok(index)
    }

    /// Statuses combine in too many ways to keep an archetype for each. Once there are many, this forgets those that are
    /// not among `in_use`, and renumbers those that are.
    #[inline]
    pub fn forget_unused<'i>(&mut self, in_use: impl Iterator<Item = &'i mut ArchetypeIndex>) {
        if self.archetypes.len() <= self.archetype_limit {
            return;
        }
        let old = std::mem::take(&mut self.archetypes);
        let mut renumbered = vec![None; old.len()];
        for index in in_use {
            *index = *renumbered[index.0].get_or_insert_with(|| {
                self.archetypes.push(old[index.0].clone());
                ArchetypeIndex(self.archetypes.len() - 1)
            });
        }
        for by_statuses in self.archetype_indices.values_mut() {
            *by_statuses = std::mem::take(by_statuses)
                .into_iter()
                .filter_map(|(statuses, index)| Some((statuses, renumbered[index.0]?)))
                .collect();
        }
        self.archetype_limit = MIN_KEPT_ARCHETYPES.max(2 * self.archetypes.len());
    }

    /// Returns a model and its present id, which differs from `key` if the type has been renamed.
    pub fn model(&mut self, source_pack: SourcePack, key: Key<'_>) -> Result<(Id, Arc<Model>), Error> {
        let generation = self.generation(source_pack)?.clone();
        let found = generation.pack().get(key)?;
        if found.is_body() {
            return Err(Error::NotAModel(found.id()));
        }
        let model = self
            .models
            .entry((source_pack, found.id()))
            .or_insert_with(|| Arc::new(Model::of(&found, meshes_of(&generation))));
        Ok((found.id(), model.clone()))
    }

    pub fn level_collision(
        &mut self,
        source_pack: SourcePack,
        level: Id,
        placement: Id,
    ) -> Result<Arc<Model>, Error> {
        let generation = self.generation(source_pack)?.clone();
        let part = generation
            .pack()
            .level(level)?
            .placement(placement)?
            .collision()
            .ok_or(Error::NotAModel(placement))?;
        let cached = self.level_collision.entry((source_pack, level, placement));
        Ok(cached.or_insert_with(|| Arc::new(Model::of_part(part, meshes_of(&generation)))).clone())
    }

    /// Frees the collision of a level that has been unloaded.
    pub fn forget_level(&mut self, level: Id) {
        self.level_collision.retain(|&(_, owner, _), _| owner != level);
        if let Some(meshes) = meshes_of(&self.current) {
            meshes.release_unused();
        }
    }
}

impl Index<ArchetypeIndex> for Catalogue {
    type Output = BodyArchetype;

    #[inline]
    fn index(&self, index: ArchetypeIndex) -> &BodyArchetype {
        &self.archetypes[index.0]
    }
}
