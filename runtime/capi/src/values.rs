//! The small values that every part of the interface shares. Their layouts never change.

use std::ffi::c_char;

use bodyc_runtime as runtime;
use bodyc_sim::{self as sim, Rotation};

use crate::boundary::{Choice, Plain, Result, ensure, fixed, plain};

/// 0 is false, and anything else is true.
pub type Bool = u32;

/// The lasting identity of a type, status, stance, part or field: the hash of its name. 0 is none.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct Id(u64);

/// A body, solid, prop, volume or projectile. It is refused once that is removed. 0 is none.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct Thing(u64);

/// What a thing is.
#[repr(u32)]
pub enum Kind {
    /// Nothing.
    None = 0,
    /// A solid that the host answers for.
    Host = 1,
    /// A piece of the level, or a lift.
    Solid = 2,
    /// A model that falls and can be pushed.
    Prop = 3,
    /// A creature, or its corpse.
    Body = 4,
    /// A liquid, ladder, portal or trigger.
    Volume = 5,
    /// Something in flight.
    Projectile = 6,
}

/// What a solid stops, as bits.
#[derive(Clone, Copy)]
#[repr(u32)]
#[expect(dead_code, reason = "only the header names the bits")]
pub enum Stops {
    /// Nothing.
    None = 0,
    /// Bodies that move against it.
    Bodies = 1,
    /// Hitscan shots and projectiles.
    Shots = 2,
    /// One body looking for another.
    Sight = 4,
    /// Explosions.
    Blasts = 8,
    /// Props and loose pieces.
    Debris = 16,
    /// All five.
    All = 31,
}

/// A point or a direction.
#[derive(Clone, Copy, Default, PartialEq)]
#[repr(C)]
pub struct Vec3 {
    /// To the left of a body at yaw 0.
    pub x: f64,
    /// Up.
    pub y: f64,
    /// Ahead of a body at yaw 0.
    pub z: f64,
}

/// A turn, as a quaternion of any length. All zeros is no turn.
#[derive(Clone, Copy, Default, PartialEq)]
#[repr(C)]
pub struct Quat {
    pub x: f64,
    pub y: f64,
    pub z: f64,
    pub w: f64,
}

/// Where something is and how it is turned.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Place {
    /// Of its origin.
    pub position: Vec3,
    /// About its origin.
    pub rotation: Quat,
}

/// An axis-aligned box.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Aabb {
    /// The least corner.
    pub min: Vec3,
    /// The greatest corner.
    pub max: Vec3,
}

/// Three indices into a list of points, counter-clockwise from the front.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Corners {
    pub a: u32,
    pub b: u32,
    pub c: u32,
}

/// A number, or none.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Maybe {
    /// It must be 0 unless it is set.
    pub value: f64,
    /// 0 for none.
    pub is_set: u64,
}

/// UTF-8 inside a pack, with no zero after it. It lasts until that handle to the pack is freed.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Text {
    /// It is never null.
    pub start: *const c_char,
    /// In bytes.
    pub length: usize,
}

fixed!(Id, Thing, Vec3, Quat, Place, Aabb, Corners, Maybe, Text);
plain!(Vec3 { x, y, z });
plain!(Quat { x, y, z, w });
plain!(Place { position, rotation });
plain!(Corners { a, b, c });
plain!(Maybe { value, is_set });
// SAFETY: it is a `u64`.
unsafe impl Plain for Id {}
// SAFETY: it is a `u64`.
unsafe impl Plain for Thing {}

/// The conversions of a number for which 0 is none.
macro_rules! bits {
    ($c_type:ident, $rust_type:ty) => {
        impl $c_type {
            pub fn get(self) -> $rust_type {
                <$rust_type>::from_bits(self.0)
            }

            pub fn optional(self) -> Option<$rust_type> {
                (self.0 != 0).then(|| self.get())
            }
        }

        impl From<$rust_type> for $c_type {
            fn from(it: $rust_type) -> $c_type {
                $c_type(it.to_bits())
            }
        }

        impl From<Option<$rust_type>> for $c_type {
            fn from(it: Option<$rust_type>) -> $c_type {
                it.map_or($c_type(0), $c_type::from)
            }
        }
    };
}

bits!(Id, runtime::Id);
bits!(Thing, sim::Thing);

impl Choice<Stops> {
    pub fn set(self) -> Result<runtime::Stops> {
        ensure(self.0 <= Stops::All as u32, "`stops` has a bit that is not a `BodycStops`")?;
        Ok(runtime::Stops::from_bits(self.0 as u8))
    }
}

impl From<runtime::Stops> for Choice<Stops> {
    fn from(stops: runtime::Stops) -> Choice<Stops> {
        Choice::of(stops.to_bits().into())
    }
}

impl Vec3 {
    /// As far from the origin as the simulation goes.
    pub const FARTHEST: f64 = 1e7;

    pub fn is_valid(self) -> bool {
        [self.x, self.y, self.z].iter().all(|term| term.abs() <= Vec3::FARTHEST)
    }

    /// Refuses what a query would only fail to hit.
    pub fn position(self) -> Result<sim::Vec3> {
        ensure(self.is_valid(), "a position must be finite, and within 10,000 km of the origin")?;
        Ok(self.into())
    }
}

impl From<Vec3> for sim::Vec3 {
    fn from(Vec3 { x, y, z }: Vec3) -> sim::Vec3 {
        sim::Vec3::new(x, y, z)
    }
}

impl From<sim::Vec3> for Vec3 {
    fn from(it: sim::Vec3) -> Vec3 {
        Vec3 { x: it.x, y: it.y, z: it.z }
    }
}

impl From<[f32; 3]> for Vec3 {
    fn from([x, y, z]: [f32; 3]) -> Vec3 {
        Vec3 { x: x.into(), y: y.into(), z: z.into() }
    }
}

impl Quat {
    pub fn rotation(self) -> Result<Rotation> {
        if self == Quat::default() {
            return Ok(Rotation::NONE);
        }
        let terms = [self.x, self.y, self.z, self.w];
        let square: f64 = terms.iter().map(|term| term * term).sum();
        ensure((1e-200..1e200).contains(&square), "a rotation must be made from finite numbers")?;
        Ok(Rotation::from_quaternion(terms))
    }
}

impl From<[f64; 4]> for Quat {
    fn from([x, y, z, w]: [f64; 4]) -> Quat {
        Quat { x, y, z, w }
    }
}

impl From<Rotation> for Quat {
    fn from(rotation: Rotation) -> Quat {
        rotation.to_quaternion().into()
    }
}

impl Place {
    pub fn pose(self) -> Result<sim::Pose> {
        Ok(sim::Pose::new(self.position, self.rotation.rotation()?))
    }
}

impl From<sim::Pose> for Place {
    fn from(pose: sim::Pose) -> Place {
        Place { position: pose.position.into(), rotation: pose.rotation.into() }
    }
}

impl From<Aabb> for sim::Bounds {
    fn from(Aabb { min, max }: Aabb) -> sim::Bounds {
        sim::Bounds::new(min, max)
    }
}

impl From<sim::Bounds> for Aabb {
    fn from(bounds: sim::Bounds) -> Aabb {
        Aabb { min: bounds.min.into(), max: bounds.max.into() }
    }
}

impl From<[u32; 3]> for Corners {
    fn from([a, b, c]: [u32; 3]) -> Corners {
        Corners { a, b, c }
    }
}

impl Maybe {
    pub fn get(self) -> Result<Option<f64>> {
        ensure(self.is_set != 0 || self.value == 0.0, "a `BodycMaybe` has a value, and `is_set` is 0")?;
        Ok((self.is_set != 0).then_some(self.value))
    }
}

impl<T: Into<f64>> From<Option<T>> for Maybe {
    fn from(it: Option<T>) -> Maybe {
        Maybe { is_set: it.is_some().into(), value: it.map_or(0.0, T::into) }
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Text {
        Text { start: if text.is_empty() { c"".as_ptr() } else { text.as_ptr().cast() }, length: text.len() }
    }
}
