//! Axis-aligned bounding boxes.

use serde::{Deserialize, Serialize};

use super::{Pose, Rotation, Vec3};

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[doc(alias = "Aabb")]
pub struct Bounds {
    /// The least corner.
    pub min: Vec3,
    /// The greatest corner.
    pub max: Vec3,
}

impl Bounds {
    /// Bounds that contain nothing. A union with them changes nothing.
    pub(crate) const EMPTY: Bounds =
        Bounds { min: Vec3::splat(f64::INFINITY), max: Vec3::splat(f64::NEG_INFINITY) };

    /// A box from its two corners.
    pub fn new(min: impl Into<Vec3>, max: impl Into<Vec3>) -> Bounds {
        Bounds { min: min.into(), max: max.into() }
    }

    #[inline]
    pub(crate) fn around(centre: Vec3, half: Vec3) -> Bounds {
        Bounds { min: centre - half, max: centre + half }
    }

    #[inline]
    pub(crate) fn of(points: impl IntoIterator<Item = Vec3>) -> Bounds {
        points.into_iter().fold(Bounds::EMPTY, |bounds, point| bounds.union(&Bounds::new(point, point)))
    }

    /// As [`Bounds::of`], with fewer comparisons.
    #[inline]
    pub(crate) fn of_segment([a, b]: [Vec3; 2]) -> Bounds {
        Bounds { min: a.min(b), max: a.max(b) }
    }

    #[inline]
    pub(crate) fn centre(&self) -> Vec3 {
        (self.min + self.max) * 0.5
    }

    #[inline]
    pub(crate) fn half_extents(&self) -> Vec3 {
        (self.max - self.min) * 0.5
    }

    #[inline]
    pub(crate) fn union(&self, other: &Bounds) -> Bounds {
        Bounds { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline]
    pub(crate) fn grown(&self, margin: f64) -> Bounds {
        Bounds { min: self.min - Vec3::splat(margin), max: self.max + Vec3::splat(margin) }
    }

    #[inline]
    pub(crate) fn moved(&self, offset: Vec3) -> Bounds {
        Bounds { min: self.min + offset, max: self.max + offset }
    }

    /// Bounds around everything that the box passes through during `motion`.
    #[inline]
    pub(crate) fn swept(&self, motion: Vec3) -> Bounds {
        Bounds { min: self.min + motion.min(Vec3::ZERO), max: self.max + motion.max(Vec3::ZERO) }
    }

    /// Bounds around this box after it is transformed from `pose`'s space to the world.
    pub(crate) fn posed(&self, pose: &Pose) -> Bounds {
        Bounds::around(pose.apply(self.centre()), pose.rotation.rotated_half_extents(self.half_extents()))
    }

    /// Bounds around this box after it is transformed from the world to `pose`'s space.
    #[inline]
    pub(crate) fn unposed(&self, pose: &Pose) -> Bounds {
        let spread = Rotation { axes: pose.rotation.axes.map(Vec3::abs) };
        Bounds::around(pose.apply_inverse(self.centre()), spread.apply_inverse(self.half_extents()))
    }

    #[inline]
    pub(crate) fn intersects(&self, other: &Bounds) -> bool {
        all_at_most(self.min, other.max) && all_at_most(other.min, self.max)
    }

    #[inline]
    pub(crate) fn contains_bounds(&self, other: &Bounds) -> bool {
        all_at_most(self.min, other.min) && all_at_most(other.max, self.max)
    }

    /// Bounds that hold these however they are turned about the Y axis.
    pub(crate) fn at_any_yaw(&self) -> Bounds {
        let radius = Vec3::splat(self.min.abs().max(self.max.abs()).horizontal().length());
        Bounds::new((-radius).with_y(self.min.y), radius.with_y(self.max.y))
    }

    /// Whether the box has volume, and corners that are finite and in range.
    pub(crate) fn is_valid(&self) -> bool {
        let Bounds { min, max } = self;
        min.is_valid() && max.is_valid() && min.x < max.x && min.y < max.y && min.z < max.z
    }
}

#[inline]
fn all_at_most(a: Vec3, b: Vec3) -> bool {
    (a.x <= b.x) & (a.y <= b.y) & (a.z <= b.z)
}
