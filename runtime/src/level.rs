//! Levels, with their markers and the names of their collision layers.

use core::fmt;

use crate::directory::Pack;
use crate::error::{LookupError, LookupFault};
use crate::id::{Id, Key};
use crate::layout::{
    AliasRecord, F64, LevelRecord, MarkerRecord, PlacementRecord, Record, Run, Section, U32,
};
use crate::placed::Placed;
use crate::types::Mesh;

/// A `[level.NAME]`: what is placed in it, and its named places.
#[derive(Clone, Copy)]
#[doc(alias = "map", alias = "scene")]
pub struct Level<'a> {
    pub(crate) pack: Pack<'a>,
    pub(crate) record: &'a LevelRecord,
}

/// A named place in a level.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "spawn_point", alias = "waypoint")]
pub struct Marker<'a> {
    /// Its name.
    pub name: &'a str,
    /// Where it is.
    pub position: [f64; 3],
    /// The way that it faces, in degrees: 0 is +Z, and 90 is +X.
    pub yaw: f64,
    /// How near a body's feet must be for the body to be there.
    pub radius: f64,
}

impl<'a> Pack<'a> {
    /// Every level, in order of id.
    pub fn levels(&self) -> impl ExactSizeIterator<Item = Level<'a>> + Clone + use<'a> {
        let pack = *self;
        self.table(Section::Levels).iter().map(move |record| Level { pack, record })
    }

    /// The level with this name or id. Its old names find it too.
    ///
    /// # Errors
    ///
    /// When the pack has no such level.
    pub fn level<'k>(&self, key: impl Into<Key<'k>>) -> Result<Level<'a>, LookupError> {
        let key = key.into();
        let all = Run { first: 0.into(), count: (self.count(Section::Levels) as u32).into() };
        let record = self
            .find_named(Section::Levels, all, key, |record: &LevelRecord| record.name)
            .or_else(|| self.table(Section::Levels).get(self.alias_target(Section::LevelAliases, key)?));
        Ok(Level {
            pack: *self,
            record: record.ok_or_else(|| LookupError::new(LookupFault::UnknownLevel, key))?,
        })
    }

    /// Each old name that still finds a level, with that level.
    ///
    /// This is for `bodyc inspect` and `bodyc diff`. It is no part of the stable interface.
    #[doc(hidden)]
    pub fn renamed_levels(&self) -> impl Iterator<Item = (&'a str, Level<'a>)> + Clone + use<'a> {
        let pack = *self;
        self.table::<AliasRecord>(Section::LevelAliases).iter().filter_map(move |alias| {
            let record = pack.table(Section::Levels).get(alias.target.get() as usize)?;
            Some((pack.name(alias.name), Level { pack, record }))
        })
    }

    /// The names of the collision layers that the levels use. The first is bit 0 of a mask, and is `default`.
    ///
    /// It is empty if no level names a layer.
    pub fn collision_layers(&self) -> impl ExactSizeIterator<Item = &'a str> + Clone + use<'a> {
        let pack = *self;
        self.table::<U32>(Section::CollisionLayers).iter().map(move |&name| pack.name(name))
    }

    /// Searches a run of records that ascend by the ids of their names.
    fn find_named<R: Record>(
        &self,
        section: Section,
        run: Run,
        key: Key<'_>,
        name: fn(&R) -> U32,
    ) -> Option<&'a R> {
        let table = self.table::<R>(section);
        let record = table.get(table.search(run.range(), key.id, |record| self.name_id(name(record)))?)?;
        key.matches(key.id, || self.name(name(record))).then_some(record)
    }
}

impl<'a> Level<'a> {
    /// The id of its name.
    pub fn id(&self) -> Id {
        Id::from_bits(self.record.id.get())
    }

    /// Its name.
    pub fn name(&self) -> &'a str {
        self.pack.name(self.record.name)
    }

    /// Its `layout`, if it has one. Draw that at the origin, without its hidden nodes. Those include every node
    /// that stands for a placed type.
    pub fn layout(&self) -> Option<Mesh<'a>> {
        Mesh::at(self.pack, self.record.layout)
    }

    /// Its solids, volumes and bodies, in order of id.
    pub fn placements(&self) -> impl ExactSizeIterator<Item = Placed<'a>> + Clone + use<'a> {
        let level = *self;
        let records = self.pack.table(Section::Placements).run(self.record.placements);
        records.map(move |record| Placed { level, record })
    }

    /// The solid, volume or body with this name or id.
    ///
    /// # Errors
    ///
    /// When the level has none.
    pub fn placement<'k>(&self, key: impl Into<Key<'k>>) -> Result<Placed<'a>, LookupError> {
        let key = key.into();
        let name = |record: &PlacementRecord| record.name;
        let record = self.pack.find_named(Section::Placements, self.record.placements, key, name);
        Ok(Placed {
            level: *self,
            record: record.ok_or_else(|| LookupError::new(LookupFault::NotInLevel, key))?,
        })
    }

    /// Its markers, in order of id.
    pub fn markers(&self) -> impl ExactSizeIterator<Item = Marker<'a>> + Clone + use<'a> {
        let pack = self.pack;
        pack.table(Section::Markers).run(self.record.markers).map(move |record| Marker::read(pack, record))
    }

    /// The marker with this name or id.
    ///
    /// # Errors
    ///
    /// When the level has none.
    pub fn marker<'k>(&self, key: impl Into<Key<'k>>) -> Result<Marker<'a>, LookupError> {
        let key = key.into();
        let name = |record: &MarkerRecord| record.name;
        let record = self.pack.find_named(Section::Markers, self.record.markers, key, name);
        Ok(Marker::read(self.pack, record.ok_or_else(|| LookupError::new(LookupFault::NotInLevel, key))?))
    }
}

impl<'a> Marker<'a> {
    fn read(pack: Pack<'a>, record: &MarkerRecord) -> Marker<'a> {
        Marker {
            name: pack.name(record.name),
            position: record.position.map(F64::get),
            yaw: record.yaw.get(),
            radius: record.radius.get(),
        }
    }
}

impl fmt::Debug for Level<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Level({:?})", self.name())
    }
}
