//! A pack's types, in the form that the simulation works with. Each is prepared once, on first use.

mod look;
mod model;

use std::collections::BTreeMap;
use std::ops::Index;
use std::sync::Arc;

use bodyc_runtime::{Generation, Id, Key, Pack};
pub(crate) use look::{Look, StanceLook};
pub(crate) use model::{Component, Material, Model};

use crate::error::Error;
use crate::stored::digest_of_bytes;

/// Which pack a thing's type is in: the current one, or else an older one by its hash.
pub(crate) type Edition = Option<u64>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct LookIndex(usize);

#[derive(Clone)]
pub(crate) struct Catalogue {
    pub current: Generation,
    pub hash: u64,
    /// Kept for the things whose type a reload deleted.
    pub older: BTreeMap<u64, Generation>,
    looks: Vec<Arc<Look>>,
    look_indices: BTreeMap<(Edition, Id), LookIndex>,
    models: BTreeMap<(Edition, Id), Arc<Model>>,
}

impl Catalogue {
    pub fn new(current: Generation) -> Catalogue {
        Catalogue {
            hash: digest_of_bytes(current.pack().as_bytes()),
            current,
            older: BTreeMap::new(),
            looks: Vec::new(),
            look_indices: BTreeMap::new(),
            models: BTreeMap::new(),
        }
    }

    /// The same current pack, with what has been prepared of it, beside other old ones.
    pub fn with_older(&self, older: BTreeMap<u64, Generation>) -> Catalogue {
        let mut catalogue = Catalogue { older, ..self.clone() };
        catalogue.look_indices.retain(|key, _| key.0.is_none());
        catalogue.models.retain(|key, _| key.0.is_none());
        catalogue
    }

    pub fn generation(&self, edition: Edition) -> Result<&Generation, Error> {
        edition.map_or(Ok(&self.current), |hash| self.older.get(&hash).ok_or(Error::Damaged))
    }

    pub fn pack(&self, edition: Edition) -> Result<Pack<'_>, Error> {
        Ok(self.generation(edition)?.pack())
    }

    pub fn look(&mut self, edition: Edition, body: Id) -> Result<LookIndex, Error> {
        if let Some(&index) = self.look_indices.get(&(edition, body)) {
            return Ok(index);
        }
        let look = Look::of(&self.pack(edition)?.body(body)?);
        let index = LookIndex(self.looks.len());
        self.looks.push(Arc::new(look));
        self.look_indices.insert((edition, body), index);
        Ok(index)
    }

    /// For use while the catalogue is borrowed.
    pub fn shared(&self, index: LookIndex) -> Arc<Look> {
        self.looks[index.0].clone()
    }

    /// The model, with the id that it goes by now.
    pub fn model(&mut self, edition: Edition, key: Key<'_>) -> Result<(Id, Arc<Model>), Error> {
        let generation = self.generation(edition)?.clone();
        let found = generation.pack().get(key)?;
        if found.is_body() {
            return Err(Error::NotAModel(found.id()));
        }
        let model = self.models.entry((edition, found.id())).or_insert_with(|| Arc::new(Model::of(&found)));
        Ok((found.id(), model.clone()))
    }
}

impl Index<LookIndex> for Catalogue {
    type Output = Look;

    #[inline]
    fn index(&self, index: LookIndex) -> &Look {
        &self.looks[index.0]
    }
}
