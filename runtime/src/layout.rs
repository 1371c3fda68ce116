//! The pack's bytes, as `docs/pack-format.md` describes them. The compiler writes these same records.
//!
//! A released record may grow at its end and change in no other way.

#![allow(missing_docs)]

pub use zerocopy::little_endian::{F32, U16, U32, U64};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned};

pub const MAGIC: [u8; 8] = *b"BODYPACK";
pub const VERSION: u32 = 1;
/// The checksum covers every byte from here on.
pub const CHECKED_FROM: usize = 12;
/// An index that refers to nothing.
pub const NONE: u32 = u32::MAX;
pub const MAX_STANCES: usize = 64;

pub type Vec3 = [F32; 3];

pub trait Record: FromBytes + IntoBytes + Immutable + KnownLayout + Unaligned + Copy + 'static {}

impl<T: FromBytes + IntoBytes + Immutable + KnownLayout + Unaligned + Copy + 'static> Record for T {}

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
        flags: U16,
        mesh: U32,
        /// Already in every length but those of shared geometry.
        scale: F32,
        mass: F32,
        friction: F32,
        restitution: F32,
        stances: Run,
        parts: Run,
        body: BodyRecord,
        fall_safe_speed: F32,
        fall_damage: F32,
        fall_window: F32,
    }

    /// All zero in a model.
    struct BodyRecord {
        step_height: F32,
        max_slope: F32,
        health: F32,
        blood: [u8; 4],
        breath: F32,
        swims_in: Run,
        breathes_in: Run,
        sight_range: F32,
        field_of_view: F32,
        speed: F32,
        jump_speed: F32,
        accelerate: F32,
        air_accelerate: F32,
        ground_friction: F32,
        stop_speed: F32,
        swim_speed: F32,
        air_speed_cap: F32,
        air_jumps: U32,
        sprint_speed: F32,
        stamina: F32,
        stamina_recovery: F32,
        climb_speed: F32,
        swim_friction: F32,
        sink_speed: F32,
        shore_height: F32,
        eye_catch_up: F32,
        drown_damage: F32,
        rope_speed: F32,
        rope_timeout: F32,
        rope_pull: F32,
        rope_slack: F32,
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
        eye_height: F32,
        speed: F32,
        parts: Run,
    }

    struct PartRecord {
        name: U32,
        shape: ShapeRecord,
        rotation: U32,
        geometry: U32,
        damage: F32,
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

    struct StatusRecord {
        id: U64,
        name: U32,
        action: U32,
        priority: zerocopy::little_endian::I32,
        scale: F32,
        speed: F32,
        /// Zero means until removed.
        duration: F32,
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
        is_list: U32,
        values: Run,
    }

    struct ValueRecord {
        kind: U32,
        bits: U64,
    }
}

pub mod tier {
    pub const MODEL: u8 = 0;
    pub const BODY: u8 = 1;
}

pub mod flag {
    pub const IMMOVABLE: u16 = 1;
    pub const GRAVITY: u16 = 1 << 1;
    pub const FLY: u16 = 1 << 2;
    pub const SPRINT: u16 = 1 << 3;
    pub const AUTO_HOP: u16 = 1 << 4;
    pub const WALL_WALK: u16 = 1 << 5;
    pub const PREFER_LADDERS: u16 = 1 << 6;
    pub const LEDGE_GUARD: u16 = 1 << 7;
    pub const GRABS_BODIES: u16 = 1 << 8;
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
    /// It has only multipliers.
    pub const NONE: u32 = 0;
    pub const WEAR: u32 = 1;
    pub const OVERRIDE: u32 = 2;
}

/// The kinds of a game's own values. From `STRING` on, the bits are the index of a name.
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
}

/// What a status does to one body. Any other value is the index of the type to wear.
pub mod outcome {
    /// The status does not apply.
    pub const IMMUNE: u32 = u32::MAX;
    /// It applies, and the body keeps what it wears.
    pub const KEEPS: u32 = u32::MAX - 1;
}

macro_rules! sections {
    ($($name:ident = $tag:literal: $record:ty,)*) => {
        /// Every section that this version knows, in the order in which they are written.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Section { $($name,)* }

        impl Section {
            pub const ALL: &[Section] = &[$(Section::$name,)*];

            pub const fn tag(self) -> [u8; 4] {
                match self { $(Section::$name => *$tag,)* }
            }

            pub const fn record_size(self) -> usize {
                match self { $(Section::$name => size_of::<$record>(),)* }
            }
        }
    };
}

sections! {
    Names = b"NAME": NameRecord,
    Types = b"TYPE": TypeRecord,
    Stances = b"STAN": StanceRecord,
    Parts = b"PART": PartRecord,
    Rotations = b"ROTA": RotationRecord,
    Liquids = b"LIQU": U32,
    Meshes = b"MESH": MeshRecord,
    HiddenNodes = b"HIDE": U32,
    Geometries = b"GEOM": GeometryRecord,
    Points = b"PNTS": Vec3,
    Triangles = b"TRIS": [U32; 3],
    Planes = b"PLNS": [F32; 4],
    Statuses = b"STAT": StatusRecord,
    Effects = b"EFCT": EffectRecord,
    TypeAliases = b"TOLD": AliasRecord,
    StatusAliases = b"SOLD": AliasRecord,
    TypeData = b"TDAT": Run,
    PartData = b"PDAT": Run,
    StatusData = b"SDAT": Run,
    Data = b"DATA": DatumRecord,
    Values = b"VALS": ValueRecord,
    Ancestries = b"ance": Run,
    Ancestors = b"ordr": U32,
    Text = b"TEXT": u8,
}

impl Run {
    /// The indices that it covers. The end saturates, so a hostile run is out of range and no more.
    pub fn range(self) -> core::ops::Range<usize> {
        let first = self.first.get() as usize;
        first..first.saturating_add(self.count.get() as usize)
    }
}
