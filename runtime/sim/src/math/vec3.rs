//! Three-dimensional vectors in double precision.

use std::ops::{Add, AddAssign, Div, Index, Mul, Neg, Sub, SubAssign};

use serde::{Deserialize, Serialize};
use wide::f32x4;

use super::{MAX_COORDINATE, max, min};

/// A point or a direction, in metres. Y is up.
///
/// Methods take `impl Into<Vec3>`, so `[0.0, 1.0, 0.0]` will do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Vec3 {
    /// To the left of a body at yaw 0.
    pub x: f64,
    /// Up.
    pub y: f64,
    /// Ahead of a body at yaw 0.
    pub z: f64,
}

impl Vec3 {
    /// The origin.
    pub const ZERO: Vec3 = Vec3::new(0.0, 0.0, 0.0);
    /// One metre along X.
    pub const X: Vec3 = Vec3::new(1.0, 0.0, 0.0);
    /// One metre up.
    pub const Y: Vec3 = Vec3::new(0.0, 1.0, 0.0);
    /// One metre along Z.
    pub const Z: Vec3 = Vec3::new(0.0, 0.0, 1.0);

    /// A vector from its three components.
    #[inline]
    pub const fn new(x: f64, y: f64, z: f64) -> Vec3 {
        Vec3 { x, y, z }
    }

    /// As `[x, y, z]`.
    #[inline]
    pub const fn to_array(self) -> [f64; 3] {
        [self.x, self.y, self.z]
    }

    /// The dot product.
    #[inline]
    pub fn dot(self, other: Vec3) -> f64 {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    /// The cross product.
    #[inline]
    pub fn cross(self, other: Vec3) -> Vec3 {
        Vec3::new(
            self.y * other.z - self.z * other.y,
            self.z * other.x - self.x * other.z,
            self.x * other.y - self.y * other.x,
        )
    }

    /// Its length.
    #[inline]
    pub fn length(self) -> f64 {
        self.length_squared().sqrt()
    }

    /// The vector scaled to length 1, unless it is too short to have a direction or is not finite.
    #[inline]
    #[doc(alias = "normalize")]
    pub fn unit(self) -> Option<Vec3> {
        self.direction_and_length().map(|(direction, _)| direction)
    }

    /// The unit direction and the length, unless the vector is too short or is not finite.
    #[inline]
    pub(crate) fn direction_and_length(self) -> Option<(Vec3, f64)> {
        let length = self.length();
        (length > 1e-150 && length < f64::INFINITY).then(|| (self / length, length))
    }

    #[inline]
    pub(crate) const fn splat(term: f64) -> Vec3 {
        Vec3::new(term, term, term)
    }

    #[inline]
    pub(crate) const fn up(height: f64) -> Vec3 {
        Vec3::new(0.0, height, 0.0)
    }

    #[inline]
    pub(crate) fn length_squared(self) -> f64 {
        self.dot(self)
    }

    /// The vector without its vertical part.
    #[inline]
    pub(crate) fn horizontal(self) -> Vec3 {
        self.with_y(0.0)
    }

    #[inline]
    pub(crate) fn with_y(self, y: f64) -> Vec3 {
        Vec3 { y, ..self }
    }

    /// The vector without its part along a unit `normal`.
    #[inline]
    pub(crate) fn reject_from(self, normal: Vec3) -> Vec3 {
        self - normal * self.dot(normal)
    }

    /// The vector shortened to `limit`, if it is longer.
    #[inline]
    pub(crate) fn clamp_length(self, limit: f64) -> Vec3 {
        if self.length_squared() > limit * limit { self * (limit / self.length()) } else { self }
    }

    #[inline]
    pub(crate) fn map(self, change: impl Fn(f64) -> f64) -> Vec3 {
        Vec3::new(change(self.x), change(self.y), change(self.z))
    }

    #[inline]
    pub(crate) fn zip(self, other: Vec3, join: impl Fn(f64, f64) -> f64) -> Vec3 {
        Vec3::new(join(self.x, other.x), join(self.y, other.y), join(self.z, other.z))
    }

    #[inline]
    pub(crate) fn abs(self) -> Vec3 {
        self.map(f64::abs)
    }

    #[inline]
    pub(crate) fn min(self, other: Vec3) -> Vec3 {
        self.zip(other, min)
    }

    #[inline]
    pub(crate) fn max(self, other: Vec3) -> Vec3 {
        self.zip(other, max)
    }

    #[inline]
    pub(crate) fn max_element(self) -> f64 {
        max(max(self.x, self.y), self.z)
    }

    /// A unit vector at right angles to this one, as nearly up as possible.
    pub(crate) fn perpendicular(self) -> Vec3 {
        let axis = self.unit().unwrap_or(Vec3::X);
        let seed = if axis.y.abs() < 0.9 { Vec3::Y } else { Vec3::X };
        seed.reject_from(axis).unit().unwrap_or(seed)
    }

    /// Whether every component is finite and in range.
    #[inline]
    pub(crate) fn is_valid(self) -> bool {
        (self.x.abs() <= MAX_COORDINATE) & (self.y.abs() <= MAX_COORDINATE) & (self.z.abs() <= MAX_COORDINATE)
    }
}

impl From<[f64; 3]> for Vec3 {
    #[inline]
    fn from([x, y, z]: [f64; 3]) -> Vec3 {
        Vec3::new(x, y, z)
    }
}

impl From<Vec3> for [f64; 3] {
    #[inline]
    fn from(vector: Vec3) -> [f64; 3] {
        vector.to_array()
    }
}

impl Vec3 {
    /// Converts the pack's numbers. A `From` impl would make the type of `[0.0, 1.0, 0.0]` ambiguous.
    #[inline]
    pub(crate) fn from_f32([x, y, z]: [f32; 3]) -> Vec3 {
        Vec3::new(x.into(), y.into(), z.into())
    }

    /// Each term in single precision, copied into all four SIMD lanes.
    #[inline(always)]
    pub(crate) fn splat_f32(self) -> [f32x4; 3] {
        [f32x4::splat(self.x as f32), f32x4::splat(self.y as f32), f32x4::splat(self.z as f32)]
    }
}

impl Index<usize> for Vec3 {
    type Output = f64;

    #[inline]
    fn index(&self, axis: usize) -> &f64 {
        [&self.x, &self.y, &self.z][axis]
    }
}

impl Add for Vec3 {
    type Output = Vec3;

    #[inline]
    fn add(self, other: Vec3) -> Vec3 {
        self.zip(other, f64::add)
    }
}

impl Sub for Vec3 {
    type Output = Vec3;

    #[inline]
    fn sub(self, other: Vec3) -> Vec3 {
        self.zip(other, f64::sub)
    }
}

impl Neg for Vec3 {
    type Output = Vec3;

    #[inline]
    fn neg(self) -> Vec3 {
        self.map(f64::neg)
    }
}

impl Mul<f64> for Vec3 {
    type Output = Vec3;

    #[inline]
    fn mul(self, factor: f64) -> Vec3 {
        self.map(|term| term * factor)
    }
}

impl Div<f64> for Vec3 {
    type Output = Vec3;

    #[inline]
    fn div(self, divisor: f64) -> Vec3 {
        self.map(|term| term / divisor)
    }
}

impl AddAssign for Vec3 {
    #[inline]
    fn add_assign(&mut self, other: Vec3) {
        *self = *self + other;
    }
}

impl SubAssign for Vec3 {
    #[inline]
    fn sub_assign(&mut self, other: Vec3) {
        *self = *self - other;
    }
}
