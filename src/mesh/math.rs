//! Vectors and transforms in f64. They use only operations that round the same way on every system.

use std::array;
use std::cmp::Ordering;
use std::ops::{Add, Mul, Sub};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vector(pub [f64; 3]);

impl Vector {
    pub const ZERO: Self = Self([0.0; 3]);
    pub const AXES: [Self; 3] = [Self([1.0, 0.0, 0.0]), Self([0.0, 1.0, 0.0]), Self([0.0, 0.0, 1.0])];

    pub fn mean(points: &[Self]) -> Self {
        points.iter().fold(Self::ZERO, |sum, &point| sum + point) * (1.0 / points.len() as f64)
    }

    pub fn box_corners(min: Self, max: Self) -> [Self; 8] {
        array::from_fn(|corner| Self(array::from_fn(|axis| [min, max][corner >> axis & 1].0[axis])))
    }

    pub fn dot(self, other: Self) -> f64 {
        self.0[0] * other.0[0] + self.0[1] * other.0[1] + self.0[2] * other.0[2]
    }

    pub fn cross(self, other: Self) -> Self {
        let ([a, b, c], [x, y, z]) = (self.0, other.0);
        Self([b * z - c * y, c * x - a * z, a * y - b * x])
    }

    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    /// The same direction at length one. Zero stays zero.
    pub fn unit(self) -> Self {
        let length = self.length();
        if length > 0.0 { Self(self.0.map(|x| x / length)) } else { Self::ZERO }
    }

    pub fn abs(self) -> Self {
        Self(self.0.map(f64::abs))
    }

    pub fn min(self, other: Self) -> Self {
        Self(array::from_fn(|axis| self.0[axis].min(other.0[axis])))
    }

    pub fn max(self, other: Self) -> Self {
        Self(array::from_fn(|axis| self.0[axis].max(other.0[axis])))
    }

    pub fn largest(self) -> f64 {
        self.0[0].max(self.0[1]).max(self.0[2])
    }

    /// Rounds to the precision that the pack stores.
    pub fn to_f32(self) -> [f32; 3] {
        self.0.map(to_f32)
    }

    /// The nearest point that the pack can store.
    pub fn rounded(self) -> Self {
        self.to_f32().into()
    }

    pub fn order(&self, other: &Self) -> Ordering {
        let along = |axis: usize| self.0[axis].total_cmp(&other.0[axis]);
        along(0).then_with(|| along(1)).then_with(|| along(2))
    }
}

/// Rounds, and writes negative zero as zero.
pub(super) fn to_f32(number: f64) -> f32 {
    number as f32 + 0.0
}

impl From<[f32; 3]> for Vector {
    fn from(point: [f32; 3]) -> Self {
        Self(point.map(f64::from))
    }
}

impl Add for Vector {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self([self.0[0] + other.0[0], self.0[1] + other.0[1], self.0[2] + other.0[2]])
    }
}

impl Sub for Vector {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self([self.0[0] - other.0[0], self.0[1] - other.0[1], self.0[2] - other.0[2]])
    }
}

impl Mul<f64> for Vector {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        Self([self.0[0] * factor, self.0[1] * factor, self.0[2] * factor])
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Plane {
    /// Of unit length.
    pub normal: Vector,
    offset: f64,
}

impl Plane {
    pub fn through(point: Vector, normal: Vector) -> Self {
        Self { normal, offset: normal.dot(point) }
    }

    /// The signed distance to `point`, positive in front of the plane.
    pub fn height(&self, point: Vector) -> f64 {
        self.normal.dot(point) - self.offset
    }
}

/// The lowest and highest corners of the box around `points`.
pub(super) fn bounds(points: &[Vector]) -> (Vector, Vector) {
    let first = points.first().copied().unwrap_or_default();
    points.iter().fold((first, first), |(min, max), &point| (min.min(point), max.max(point)))
}

/// The largest absolute value of each coordinate.
pub(super) fn max_abs(points: &[Vector]) -> Vector {
    points.iter().fold(Vector::ZERO, |max_abs, point| max_abs.max(point.abs()))
}

/// Sorts the points and removes duplicates, so that later steps cannot depend on their original order.
pub(super) fn distinct(mut points: Vec<Vector>) -> Vec<Vector> {
    points.sort_unstable_by(Vector::order);
    points.dedup();
    points
}

pub(super) fn corners(points: &[Vector], [a, b, c]: [u32; 3]) -> [Vector; 3] {
    [points[a as usize], points[b as usize], points[c as usize]]
}

pub(super) fn edges([a, b, c]: [u32; 3]) -> [(u32, u32); 3] {
    [(a, b), (b, c), (c, a)]
}

/// A triangle's normal, scaled so that its length is the triangle's area.
pub fn area_vector([a, b, c]: [Vector; 3]) -> Vector {
    (b - a).cross(c - a) * 0.5
}

/// The signed volume between a triangle and `apex`, positive when the triangle faces away.
pub(super) fn cone_volume(triangle: [Vector; 3], apex: Vector) -> f64 {
    area_vector(triangle).dot(triangle[0] - apex) / 3.0
}

/// Any affine transform, shear and mirrors included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    axes: [Vector; 3],
    origin: Vector,
}

impl Transform {
    pub const IDENTITY: Self = Self { axes: Vector::AXES, origin: Vector::ZERO };

    pub fn from_columns(matrix: [f64; 16]) -> Self {
        let column = |index: usize| Vector(array::from_fn(|row| matrix[4 * index + row]));
        Self { axes: array::from_fn(column), origin: column(3) }
    }

    /// `None` if `rotation` is too far from unit length for rounding to explain it.
    pub fn from_parts(translation: [f64; 3], rotation: [f64; 4], scale: [f64; 3]) -> Option<Self> {
        let squared: f64 = rotation.iter().map(|part| part * part).sum();
        let [x, y, z, w] = rotation;
        let s = 2.0 / squared;
        let turned = [
            [1.0 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)],
            [s * (x * y - z * w), 1.0 - s * (x * x + z * z), s * (y * z + x * w)],
            [s * (x * z + y * w), s * (y * z - x * w), 1.0 - s * (x * x + y * y)],
        ];
        let axes = array::from_fn(|axis| Vector(turned[axis]) * scale[axis]);
        (0.9..1.1).contains(&squared).then_some(Self { axes, origin: Vector(translation) })
    }

    pub fn point(&self, point: Vector) -> Vector {
        self.direction(point) + self.origin
    }

    fn direction(&self, Vector([x, y, z]): Vector) -> Vector {
        self.axes[0] * x + self.axes[1] * y + self.axes[2] * z
    }

    /// How far each coordinate can move, if each one moved by up to `error` before the transform.
    pub fn spread(&self, error: Vector) -> Vector {
        Self { axes: self.axes.map(Vector::abs), ..*self }.direction(error)
    }

    /// The least and greatest corners of the axis-aligned box around a transformed one.
    pub fn bounds(&self, [min, max]: [Vector; 2]) -> [Vector; 2] {
        let middle = self.point((min + max) * 0.5);
        let half = self.spread((max - min) * 0.5);
        [middle - half, middle + half]
    }

    /// The transformed X, Y and Z axes, without the translation.
    pub fn axes(&self) -> [Vector; 3] {
        self.axes
    }

    /// Returns `None` if the transform is singular.
    pub fn inverse(&self) -> Option<Self> {
        let [x, y, z] = self.axes;
        let rows = [y.cross(z), z.cross(x), x.cross(y)];
        let determinant = x.dot(y.cross(z));
        let axes = array::from_fn(|column| Vector(rows.map(|row| row.0[column] / determinant)));
        let linear = Self { axes, origin: Vector::ZERO };
        determinant.is_normal().then(|| Self { axes, origin: linear.direction(self.origin) * -1.0 })
    }

    /// The same origin and directions, with no scale, shear or mirror. It keeps the X axis, and the plane of X and Y.
    /// If those have been scaled to nothing, it has the axes of `fallback`.
    pub fn rigid(&self, fallback: &Self) -> Self {
        let x = self.axes[0].unit();
        let z = x.cross(self.axes[1].unit());
        let axes = if z.length() > 1e-9 { [x, z.unit().cross(x), z.unit()] } else { fallback.axes };
        Self { axes, origin: self.origin }
    }

    pub fn mirrors(&self) -> bool {
        self.axes[0].cross(self.axes[1]).dot(self.axes[2]) < 0.0
    }
}

impl Mul for Transform {
    type Output = Self;
    fn mul(self, inner: Self) -> Self {
        Self { axes: inner.axes.map(|axis| self.direction(axis)), origin: self.point(inner.origin) }
    }
}
