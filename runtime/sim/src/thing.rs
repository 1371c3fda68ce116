//! Handles to what a simulation holds.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A handle to a body, solid, prop, volume or projectile.
///
/// A handle means the same after a snapshot is restored, and in a replay. Once its thing is removed the
/// handle is refused, even if another thing takes the same slot. Wherever two things tie, the lesser handle
/// wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[doc(alias("Entity", "Handle"))]
pub struct Thing(u64);

/// What a [`Thing`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// A solid that only a host's [`World`](crate::World) knows.
    Host,
    /// A piece of the level, or a lift.
    Solid,
    /// A model that falls and can be pushed.
    Prop,
    /// A creature, or its corpse.
    Body,
    /// A liquid, ladder, portal or trigger.
    Volume,
    /// A projectile in flight.
    Projectile,
}

/// Every kind, in the order of the numbers that handles store.
const KINDS: [Kind; 6] = [Kind::Host, Kind::Solid, Kind::Prop, Kind::Body, Kind::Volume, Kind::Projectile];

impl Thing {
    /// How many things of one kind there can be.
    pub(crate) const MAX_PER_KIND: usize = 1 << 24;

    /// Names a solid that only a host's [`World`](crate::World) holds, by a number that the host chooses.
    pub const fn host(number: u32) -> Thing {
        Thing::new(Kind::Host, 0, number)
    }

    /// The number that [`Thing::host`] was given.
    pub fn host_number(self) -> Option<u32> {
        (self.kind() == Kind::Host).then_some(self.generation())
    }

    /// The kind of thing that the handle names.
    pub fn kind(self) -> Kind {
        KINDS.get(((self.0 >> 56) as usize).wrapping_sub(1)).copied().unwrap_or(Kind::Host)
    }

    /// The handle as a number, for storing. It is never zero.
    pub const fn to_bits(self) -> u64 {
        self.0
    }

    /// The handle that [`Thing::to_bits`] stored.
    pub const fn from_bits(bits: u64) -> Thing {
        Thing(bits)
    }

    pub(crate) const fn new(kind: Kind, index: u32, generation: u32) -> Thing {
        Thing((kind as u64 + 1) << 56 | (index as u64) << 32 | generation as u64)
    }

    /// A handle of the same kind that names nothing.
    pub(crate) fn gone(self) -> Thing {
        Thing::new(self.kind(), Thing::MAX_PER_KIND as u32 - 1, u32::MAX)
    }

    #[inline]
    pub(crate) fn index(self) -> u32 {
        (self.0 >> 32) as u32 % Thing::MAX_PER_KIND as u32
    }

    pub(crate) fn generation(self) -> u32 {
        self.0 as u32
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["host solid", "solid", "prop", "body", "volume", "projectile"][*self as usize])
    }
}

impl fmt::Display for Thing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.kind(), self.generation()) {
            (Kind::Host, number) => write!(f, "host solid {number}"),
            (kind, 0) => write!(f, "{kind} {}", self.index()),
            (kind, generation) => write!(f, "{kind} {}.{generation}", self.index()),
        }
    }
}

impl fmt::Debug for Thing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Thing({self})")
    }
}
