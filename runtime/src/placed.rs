//! `Placed`: one solid, volume or body of a level.

use core::fmt;

#[cfg(feature = "alloc")]
use crate::blueprint::Blueprint;
use crate::blueprint::{Setting, shape_from};
use crate::id::Id;
use crate::layout::{F64, NONE, PlacementRecord, Run, Section, SettingRecord};
use crate::level::Level;
use crate::part::{Part, PartScaling};
use crate::shape::Shape;
use crate::stops::Stops;
use crate::types::Type;

/// A solid, volume or body of a level, as it is when the level is loaded.
#[derive(Clone, Copy)]
#[doc(alias = "instance", alias = "entity")]
pub struct Placed<'a> {
    pub(crate) level: Level<'a>,
    pub(crate) record: &'a PlacementRecord,
}

/// What a [`Placed`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PlacedKind {
    /// A solid that fills its bounds.
    Box,
    /// A built-in solid.
    Shape,
    /// A model type, which may be a prop.
    Model,
    /// A `_COL` or `_WALK` node of the layout.
    Collision,
    /// A volume that bodies swim in.
    Liquid,
    /// A volume that bodies climb in.
    Ladder,
    /// A volume that sends bodies and props elsewhere.
    Portal,
    /// A volume that only notices what touches it.
    Trigger,
    /// A body type.
    Body,
}

impl PlacedKind {
    /// Every kind, in the order of the numbers that a pack stores.
    pub(crate) const ALL: [PlacedKind; 9] = {
        use PlacedKind::*;
        [Box, Shape, Model, Collision, Liquid, Ladder, Portal, Trigger, Body]
    };

    /// The table that a type file writes it under: `solid`, `volume` or `body`. It is no part of the stable interface.
    #[doc(hidden)]
    pub fn table(self) -> &'static str {
        match self {
            PlacedKind::Box | PlacedKind::Shape | PlacedKind::Model | PlacedKind::Collision => "solid",
            PlacedKind::Liquid | PlacedKind::Ladder | PlacedKind::Portal | PlacedKind::Trigger => "volume",
            PlacedKind::Body => "body",
        }
    }
}

impl<'a> Placed<'a> {
    /// The id of its name.
    pub fn id(&self) -> Id {
        self.level.pack.name_id(self.record.name)
    }

    /// Its name, which nothing else in the level has. One from the layout may end in a copy number: `wall.003`.
    pub fn name(&self) -> &'a str {
        self.level.pack.name(self.record.name)
    }

    /// What it is.
    pub fn kind(&self) -> PlacedKind {
        PlacedKind::ALL.get(self.record.kind.get() as usize).copied().unwrap_or(PlacedKind::Box)
    }

    /// The type of a model or a body.
    pub fn placed_type(&self) -> Option<Type<'a>> {
        let pack = self.level.pack;
        let has_type = matches!(self.kind(), PlacedKind::Model | PlacedKind::Body);
        has_type.then(|| pack.get(pack.name_id(self.record.subject)).ok())?
    }

    /// The name of a liquid, as `swims_in` knows it.
    pub fn liquid(&self) -> Option<&'a str> {
        (self.kind() == PlacedKind::Liquid).then(|| self.level.pack.name(self.record.subject))
    }

    /// The built-in solid of a [`PlacedKind::Shape`], which stands on its position.
    pub fn shape(&self) -> Option<Shape> {
        shape_from(|key| self.setting(key))
    }

    /// The hull or the triangles of a [`PlacedKind::Collision`], in the level's space.
    pub fn collision(&self) -> Option<Part<'a>> {
        let scaling = PartScaling {
            scale: 1.0,
            geometry_scale: 1.0,
            squash: 1.0,
            posed: false,
            owner_stops: [Stops::ALL; 2],
        };
        let run = Run { first: self.record.part, count: 1.into() };
        (self.record.part != NONE).then(|| Part::all(self.level.pack, run, scaling).next())?
    }

    /// Its origin, which for a body is its feet. For what has bounds, it is their least corner.
    pub fn position(&self) -> [f64; 3] {
        self.record.position.map(F64::get)
    }

    /// Degrees about the fixed X, Y and Z axes, applied Z, then X, then Y. A volume turns about its middle.
    pub fn rotation_degrees(&self) -> [f64; 3] {
        self.record.degrees.map(F64::get)
    }

    /// A multiplier for its size, on top of its type's.
    pub fn scale(&self) -> f64 {
        self.record.scale.get()
    }

    /// The least and greatest corners of a box, of a volume before it is turned, or of the level's own collision.
    pub fn bounds(&self) -> Option<([f64; 3], [f64; 3])> {
        Some((self.position(), self.setting(Setting::Max)?))
    }

    /// Whether it is there at the start.
    pub fn is_active(&self) -> bool {
        self.setting(Setting::Active).is_none_or(|[value, ..]| value != 0.0)
    }

    /// All that there is to know of it. It is for the simulation and the compiler, and no part of the stable interface.
    #[cfg(feature = "alloc")]
    #[doc(hidden)]
    pub fn blueprint(&self) -> Blueprint {
        let name = |index| (index != NONE).then(|| self.level.pack.name(index).into());
        Blueprint {
            kind: self.kind(),
            subject: name(self.record.subject),
            stance: name(self.record.stance),
            collision: (self.record.part != NONE).then(|| [self.level.id(), self.id()]),
            position: self.position(),
            degrees: self.rotation_degrees(),
            scale: self.scale(),
            settings: self.settings().collect(),
        }
    }

    fn settings(&self) -> impl Iterator<Item = (Setting, [f64; 3])> + use<'a> {
        let records = self.level.pack.table::<SettingRecord>(Section::Settings).run(self.record.settings);
        records.filter_map(|record| {
            Some((*Setting::ALL.get(record.key.get() as usize)?, record.value.map(F64::get)))
        })
    }

    pub(crate) fn setting(&self, wanted: Setting) -> Option<[f64; 3]> {
        self.settings().find(|(key, _)| *key == wanted).map(|(_, value)| value)
    }
}

impl fmt::Debug for Placed<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Placed({:?})", self.name())
    }
}
