//! The pack's bytes, as `docs/pack-format.md` describes them. The compiler writes these same records.
//!
//! A released record never changes. Members named `fields` are the places of fields from the field table, and the
//! fields that later versions add come after the record, in an [`Extended`] one.

#![allow(missing_docs)]
// Some of this is only for the compiler.
#![cfg_attr(not(feature = "internal-layout"), allow(dead_code))]

use core::ops::{Deref, DerefMut};

pub use zerocopy::little_endian::{F32, F64, U16, U32, U64};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned};

pub const MAGIC: [u8; 8] = *b"BODYPACK";
/// The checksum covers every byte from here on.
pub const CHECKSUM_START: usize = 12;
/// An index that refers to nothing.
pub const NONE: u32 = u32::MAX;
pub const MAX_STANCES: usize = 64;
/// The most bones that one body's parts may ride.
pub const MAX_BONES: usize = 256;
pub const MAX_SECTIONS: usize = 254;
/// The most statuses that a pack may have if any of them has a `modify`.
pub const MAX_STATUSES_WITH_MODIFY: usize = 16_384;
/// How many structs and maps may lie inside each other.
pub const MAX_NESTING: u8 = 16;
/// The most settings that one placement may have. Each point of a path is one.
pub const MAX_SETTINGS: usize = 512;

pub type Vec3 = [F32; 3];

pub trait Record: FromBytes + IntoBytes + Immutable + KnownLayout + Unaligned + Copy + 'static {}

impl<T: FromBytes + IntoBytes + Immutable + KnownLayout + Unaligned + Copy + 'static> Record for T {}

/// A record as its section's first version had it, followed by the fields that later versions added.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
pub struct Extended<R, Later: ?Sized = [u8]> {
    pub first: R,
    pub later: Later,
}

impl<R, Later: ?Sized> Deref for Extended<R, Later> {
    type Target = R;

    fn deref(&self) -> &R {
        &self.first
    }
}

impl<R, Later: ?Sized> DerefMut for Extended<R, Later> {
    fn deref_mut(&mut self) -> &mut R {
        &mut self.first
    }
}

macro_rules! records {
    ($($(#[$doc:meta])* struct $name:ident { $($(#[$field_doc:meta])* $field:ident: $kind:ty,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
        #[repr(C)]
        pub struct $name { $($(#[$field_doc])* pub $field: $kind,)* }
    )*};
}

records! {
    struct Header {
        magic: [u8; 8],
        checksum: U32,
        length: U32,
        version: U32,
        oldest_reader: U32,
        sections: U32,
    }

    struct DirectoryEntry {
        /// A capital first letter means that a reader which does not know the section must refuse the pack.
        tag: [u8; 4],
        offset: U32,
        count: U32,
        stride: U32,
    }

    /// Consecutive records of another section.
    struct Run {
        first: U32,
        count: U32,
    }

    struct NameRecord {
        id: U64,
        text: Run,
    }

    struct TypeRecord {
        id: U64,
        name: U32,
        /// The type that a status's `override` made this one from.
        base: U32,
        tier: u8,
        stops: u8,
        flag_fields: [u8; 2],
        mesh: U32,
        physics_fields: [u8; 16],
        stances: Run,
        parts: Run,
        fields: [u8; 144],
    }

    struct ShapeRecord {
        kind: U16,
        steps: U16,
        /// Full extents along X, Y and Z.
        size: Vec3,
        centre: Vec3,
    }

    struct StanceRecord {
        name: U32,
        shape: ShapeRecord,
        turn: U16,
        /// 1 when `parts` replaces the type's own in this stance.
        posed: U16,
        fields: [u8; 8],
        parts: Run,
    }

    struct PartRecord {
        name: U32,
        shape: ShapeRecord,
        rotation: U32,
        geometry: U32,
        fields: [u8; 4],
        stops: U16,
        solid: U16,
    }

    struct RotationRecord {
        degrees: Vec3,
        quaternion: [F32; 4],
    }

    struct MeshRecord {
        path: U32,
        hidden_nodes: Run,
    }

    struct GeometryRecord {
        points: Run,
        triangles: Run,
        planes: Run,
        min: Vec3,
        max: Vec3,
        volume: F32,
        area: F32,
        mean_normal: Vec3,
    }

    /// The material of a part's triangles from `first_triangle` up to the next range's.
    struct MaterialRangeRecord {
        first_triangle: U32,
        /// `NONE` for triangles that have no material.
        name: U32,
    }

    /// A node that parts ride, and where it is in its model file.
    struct BoneRecord {
        name: U32,
        node: U32,
        position: Vec3,
        quaternion: [F32; 4],
    }

    struct StatusRecord {
        id: U64,
        name: U32,
        action: U32,
        fields: [u8; 16],
        /// The outcome for every body that `effects` does not list.
        outcome: U32,
        effects: Run,
    }

    struct EffectRecord {
        victim: U32,
        outcome: U32,
    }

    /// An old name that still finds a type or status.
    struct AliasRecord {
        id: U64,
        name: U32,
        target: U32,
    }

    struct DatumRecord {
        name: U32,
        /// One of the constants in [`form`].
        form: U32,
        values: Run,
    }

    struct ValueRecord {
        kind: U32,
        bits: U64,
    }

    /// One of a game's own records, such as a weapon.
    struct EntryRecord {
        id: U64,
        name: U32,
        data: Run,
        ancestors: Run,
    }

    struct LevelRecord {
        id: U64,
        name: U32,
        /// The mesh that is its layout.
        layout: U32,
        placements: Run,
        markers: Run,
    }

    /// A solid, volume or body of a level.
    struct PlacementRecord {
        name: U32,
        kind: U32,
        /// The name of its type, or of its liquid.
        subject: U32,
        /// The name of the stance that a body starts in.
        stance: U32,
        /// The part that a piece of the level's own collision is.
        part: U32,
        position: [F64; 3],
        degrees: [F64; 3],
        scale: F64,
        settings: Run,
    }

    /// One of a placement's keys that does not have its default.
    struct SettingRecord {
        key: U32,
        value: [F64; 3],
    }

    struct MarkerRecord {
        name: U32,
        position: [F64; 3],
        yaw: F64,
        radius: F64,
    }

    /// What one status's `modify` does to one field.
    struct ModifierRecord {
        /// The name that is the dotted path of the field's table.
        table: U32,
        key: U32,
        status: U32,
        operation: U16,
        is_list: U16,
        values: Run,
        /// The range of the field, if it holds numbers.
        min: F64,
        max: F64,
    }
}

pub mod tier {
    pub const MODEL: u8 = 0;
    pub const BODY: u8 = 1;
}

pub mod kind {
    pub const CAPSULE: u16 = 0;
    pub const CYLINDER: u16 = 1;
    pub const SPHERE: u16 = 2;
    pub const BOX: u16 = 3;
    pub const RAMP: u16 = 4;
    pub const STAIRS: u16 = 5;
    pub const HULL: u16 = 6;
    pub const WALK: u16 = 7;
}

pub mod turn {
    pub const NONE: u16 = 0;
    pub const YAW: u16 = 1;
    pub const SLOPE: u16 = 2;
}

pub mod action {
    /// The status has only multipliers.
    pub const NONE: u32 = 0;
    pub const WEAR: u32 = 1;
    pub const OVERRIDE: u32 = 2;
    /// This bit is added to one of the above if the status has a `modify`.
    pub const MODIFIES: u32 = 4;
}

/// What a modifier does. The first five apply in this order.
pub mod operation {
    pub const SET: u16 = 0;
    pub const MULTIPLY: u16 = 1;
    pub const ADD: u16 = 2;
    pub const APPEND: u16 = 3;
    pub const REMOVE: u16 = 4;
    /// It gives a struct or a map to a body that has none.
    pub const FALLBACK: u16 = 5;
}

/// What a [`DatumRecord`] holds.
pub mod form {
    pub const SINGLE: u32 = 0;
    pub const LIST: u32 = 1;
    /// The record is no field. It starts a run of fields, and its `values` is another such run, which gives every field
    /// that the first lacks.
    pub const DEFAULTS: u32 = 2;
}

/// The kinds of a game's own values. From `STRING` to `PATH`, the bits are the index of a name.
pub mod value {
    pub const INT: u32 = 0;
    pub const FLOAT: u32 = 1;
    pub const BOOL: u32 = 2;
    pub const COLOR: u32 = 3;
    pub const STRING: u32 = 4;
    pub const ENUM: u32 = 5;
    pub const TYPE: u32 = 6;
    pub const STATUS: u32 = 7;
    pub const PATH: u32 = 8;
    /// The bits are the index of one of the game's records.
    pub const RECORD: u32 = 9;
    /// The bits are a run of three values.
    pub const VECTOR: u32 = 10;
    /// For this and `MAP`, the bits are a run of fields.
    pub const STRUCT: u32 = 11;
    pub const MAP: u32 = 12;
    /// The `f64` that a modifier multiplies by or adds.
    pub const OPERAND: u32 = 13;
}

/// What a status does to one body. Any other value is the index of the type to wear.
pub mod outcome {
    /// The status does not apply.
    pub const IMMUNE: u32 = u32::MAX;
    /// The status applies, and the body keeps the type that it has.
    pub const KEEPS: u32 = u32::MAX - 1;
}

macro_rules! sections {
    ($($name:ident = $tag:literal: $record:ty, since $since:literal;)*) => {
        /// Every section that this version knows, in the order in which they are written.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Section { $($name,)* }

        impl Section {
            pub const ALL: &[Section] = &[$(Section::$name,)*];

            pub const fn tag(self) -> [u8; 4] {
                match self { $(Section::$name => *$tag,)* }
            }

            /// The size of its records in the first version that had it. No pack has shorter ones.
            pub const fn first_record_size(self) -> usize {
                match self { $(Section::$name => size_of::<$record>(),)* }
            }

            /// The first version of the format that had it.
            pub const fn since(self) -> u32 {
                match self { $(Section::$name => $since,)* }
            }
        }
    };
}

sections! {
    Names = b"NAME": NameRecord, since 1;
    Types = b"TYPE": TypeRecord, since 1;
    Stances = b"STAN": StanceRecord, since 1;
    Parts = b"PART": PartRecord, since 1;
    Rotations = b"ROTA": RotationRecord, since 1;
    Liquids = b"LIQU": U32, since 1;
    Meshes = b"MESH": MeshRecord, since 1;
    HiddenNodes = b"HIDE": U32, since 1;
    Geometries = b"GEOM": GeometryRecord, since 1;
    Points = b"PNTS": Vec3, since 1;
    Triangles = b"TRIS": [U32; 3], since 1;
    Planes = b"PLNS": [F32; 4], since 1;
    Materials = b"MATL": U32, since 2;
    PartMaterials = b"PMAT": Run, since 2;
    MaterialRanges = b"MRNG": MaterialRangeRecord, since 2;
    Bones = b"BONE": BoneRecord, since 2;
    TypeBones = b"TBON": Run, since 2;
    PartBones = b"PBON": U32, since 2;
    Statuses = b"STAT": StatusRecord, since 1;
    Effects = b"EFCT": EffectRecord, since 1;
    TypeAliases = b"TOLD": AliasRecord, since 1;
    StatusAliases = b"SOLD": AliasRecord, since 1;
    TypeData = b"TDAT": Run, since 1;
    PartData = b"PDAT": Run, since 1;
    StatusData = b"SDAT": Run, since 1;
    Data = b"DATA": DatumRecord, since 1;
    Values = b"VALS": ValueRecord, since 1;
    Records = b"RECD": EntryRecord, since 2;
    RecordAliases = b"ROLD": AliasRecord, since 2;
    Modifiers = b"MODS": ModifierRecord, since 2;
    Levels = b"LEVL": LevelRecord, since 2;
    LevelAliases = b"LOLD": AliasRecord, since 2;
    Placements = b"PLAC": PlacementRecord, since 2;
    Settings = b"PSET": SettingRecord, since 2;
    Markers = b"MARK": MarkerRecord, since 2;
    CollisionLayers = b"LAYR": U32, since 2;
    Ancestries = b"ance": Run, since 1;
    Ancestors = b"ordr": U32, since 1;
    Text = b"TEXT": u8, since 1;
}

impl Section {
    /// Whether a reader that does not know this section may skip it.
    pub const fn is_optional(self) -> bool {
        self.tag()[0].is_ascii_lowercase()
    }
}

impl Run {
    /// The indices that it covers. The end saturates, so a malformed run is out of range and does not overflow.
    pub fn range(self) -> core::ops::Range<usize> {
        let first = self.first.get() as usize;
        first..first.saturating_add(self.count.get() as usize)
    }
}

impl ValueRecord {
    /// The run in its bits, for the kinds that hold one.
    pub fn run(&self) -> Run {
        zerocopy::transmute!(self.bits)
    }
}

impl StatusRecord {
    /// Its action, without the bit for `modify`.
    pub fn type_action(&self) -> u32 {
        self.action.get() & !action::MODIFIES
    }
}

impl ModifierRecord {
    /// Its key and its values, as a field.
    pub fn as_datum(&self) -> DatumRecord {
        let form = if self.is_list == 0 { form::SINGLE } else { form::LIST };
        DatumRecord { name: self.key, form: form.into(), values: self.values }
    }
}
