//! Tests one box, still or moving, against four others at once with SIMD.

use std::ops::BitAnd;

use wide::f32x4;

use super::Aabb;
use crate::math::{Bounds, Vec3};

/// Four boxes, indexed by axis and then by slot. An empty slot's box is inside out, so nothing intersects it.
#[derive(Clone, Copy)]
pub(crate) struct Aabb4 {
    pub min: [[f32; 4]; 3],
    pub max: [[f32; 4]; 3],
}

impl Aabb4 {
    /// The boxes around four triangles, which are indexed by corner, axis and slot.
    #[inline]
    pub fn around([a, b, c]: &[[[f32; 4]; 3]; 3]) -> Aabb4 {
        let terms = |axis: usize| [a[axis], b[axis], c[axis]].map(f32x4::from_array);
        let [x, y, z] = [terms(0), terms(1), terms(2)];
        let least = |[a, b, c]: [f32x4; 3]| a.fast_min(b).fast_min(c).to_array();
        let most = |[a, b, c]: [f32x4; 3]| a.fast_max(b).fast_max(c).to_array();
        Aabb4 { min: [least(x), least(y), least(z)], max: [most(x), most(y), most(z)] }
    }
}

/// A set of a node's four slots, with one bit for each.
pub(crate) struct SlotMask(u32);

impl SlotMask {
    /// The slots in which a comparison held.
    #[inline]
    pub fn of(comparison: f32x4) -> SlotMask {
        SlotMask(comparison.to_bitmask())
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0 == 0
    }
}

impl Iterator for SlotMask {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        let slot = (self.0 != 0).then(|| self.0.trailing_zeros() as usize % 4)?;
        self.0 &= self.0 - 1;
        Some(slot)
    }
}

impl BitAnd for SlotMask {
    type Output = SlotMask;

    #[inline]
    fn bitand(self, other: SlotMask) -> SlotMask {
        SlotMask(self.0 & other.0)
    }
}

/// Everything within a radius of a box. It fits a capsule far more closely than a plain box does.
pub(crate) struct RoundedAabb {
    core: QueryAabb,
    radius: f32x4,
}

impl RoundedAabb {
    #[inline(always)]
    pub fn new(core: &Bounds, radius: f64) -> RoundedAabb {
        let slack = (core.max.max(-core.min).max_element() + radius + 1.0) * 1e-6;
        let radius = (radius + slack) as f32;
        RoundedAabb { core: QueryAabb::new(core), radius: f32x4::splat(radius) }
    }

    /// The plain box around it.
    #[inline(always)]
    pub fn outer(&self) -> QueryAabb {
        let QueryAabb { min, max } = self.core;
        QueryAabb { min: min.map(|term| term - self.radius), max: max.map(|term| term + self.radius) }
    }

    #[inline]
    pub fn intersects(&self, boxes: &Aabb4) -> SlotMask {
        self.intersects_around(|axis| (self.core.min[axis], self.core.max[axis]), boxes)
    }

    /// The same test for another core, whose least and greatest coordinates `span` gives.
    #[inline(always)]
    fn intersects_around(&self, span: impl Fn(usize) -> (f32x4, f32x4), boxes: &Aabb4) -> SlotMask {
        let gap_squared = |axis: usize| {
            let (min, max) = span(axis);
            let below = min - f32x4::from_array(boxes.max[axis]);
            let above = f32x4::from_array(boxes.min[axis]) - max;
            let gap = below.fast_max(above).fast_max(f32x4::ZERO);
            gap * gap
        };
        SlotMask(
            (gap_squared(0) + gap_squared(1) + gap_squared(2))
                .simd_le(self.radius * self.radius)
                .to_bitmask(),
        )
    }
}

/// A moving shape that lies inside both a box and a rounded box.
pub(crate) struct SweptRoundedAabb {
    plain: SweptAabb,
    rounded: RoundedAabb,
    /// The parts of the direction that are below and above zero, by axis.
    backward: [f32x4; 3],
    forward: [f32x4; 3],
}

impl SweptRoundedAabb {
    #[inline]
    pub fn new(start: &Bounds, rounded: RoundedAabb, direction: Vec3) -> SweptRoundedAabb {
        SweptRoundedAabb {
            plain: SweptAabb::new(start, direction),
            rounded,
            backward: direction.min(Vec3::ZERO).splat_f32(),
            forward: direction.max(Vec3::ZERO).splat_f32(),
        }
    }
}

/// A moving shape, as a tree tests it.
pub(crate) trait SweptVolume {
    /// Returns how far the shape moves, at least, before it enters each of `boxes`, and those that it may enter within `limit`.
    fn enter(&self, boxes: &Aabb4, limit: f32) -> ([f32; 4], SlotMask);
}

impl SweptVolume for SweptRoundedAabb {
    #[inline(always)]
    fn enter(&self, boxes: &Aabb4, limit: f32) -> ([f32; 4], SlotMask) {
        let (enter, slots) = self.plain.enter(boxes, limit);
        let QueryAabb { min, max } = &self.rounded.core;
        let limit = f32x4::splat(limit);
        let span =
            |axis: usize| (min[axis] + self.backward[axis] * limit, max[axis] + self.forward[axis] * limit);
        (enter, slots & self.rounded.intersects_around(span, boxes))
    }
}

/// A still box, copied into all four SIMD lanes.
pub(crate) struct QueryAabb {
    min: [f32x4; 3],
    max: [f32x4; 3],
}

impl QueryAabb {
    #[inline]
    pub fn new(bounds: &Bounds) -> QueryAabb {
        let Aabb { min, max } = Aabb::of(bounds);
        QueryAabb { min: min.map(f32x4::splat), max: max.map(f32x4::splat) }
    }

    #[inline]
    pub fn intersects(&self, boxes: &Aabb4) -> SlotMask {
        let intersects = |axis: usize| {
            f32x4::from_array(boxes.min[axis]).simd_le(self.max[axis])
                & self.min[axis].simd_le(f32x4::from_array(boxes.max[axis]))
        };
        SlotMask((intersects(0) & intersects(1) & intersects(2)).to_bitmask())
    }
}

/// Distances are stretched by more than single precision loses.
const DISTANCE_SLACK: f32 = 1.0 + 2e-6;

/// A box that moves in a straight line. It is tested by the slab method (Timothy Kay and James Kajiya, "Ray
/// Tracing Complex Scenes", 1986).
pub(crate) struct SweptAabb {
    is_backward: [bool; 3],
    /// Its leading and trailing faces, by axis.
    front: [f32x4; 3],
    back: [f32x4; 3],
    /// The distance that it travels for each metre along the axis.
    inverse_direction: [f32x4; 3],
}

impl SweptAabb {
    /// `direction` is of unit length.
    #[inline]
    pub fn new(start: &Bounds, direction: Vec3) -> SweptAabb {
        let slack = (start.min.abs().max(start.max.abs()).max_element() + 1.0) * 4e-7;
        let Aabb { min, max } = Aabb::of(&start.grown(slack));
        let mut swept = SweptAabb {
            is_backward: [false; 3],
            front: [f32x4::ZERO; 3],
            back: [f32x4::ZERO; 3],
            inverse_direction: [f32x4::ZERO; 3],
        };
        for (axis, term) in direction.to_array().into_iter().enumerate() {
            let inverse_direction = 1.0 / (term.abs() as f32 + 1e-20);
            let terms = if term < 0.0 {
                [min[axis], max[axis], -inverse_direction]
            } else {
                [max[axis], min[axis], inverse_direction]
            };
            [swept.front[axis], swept.back[axis], swept.inverse_direction[axis]] = terms.map(f32x4::splat);
            swept.is_backward[axis] = term < 0.0;
        }
        swept
    }

    /// A length, as [`SweptVolume::enter`] measures it.
    #[inline]
    pub fn limit(length: f64) -> f32 {
        length as f32 * DISTANCE_SLACK
    }
}

impl SweptVolume for SweptAabb {
    #[inline(always)]
    fn enter(&self, boxes: &Aabb4, limit: f32) -> ([f32; 4], SlotMask) {
        let span = |axis: usize| {
            let (near, far) =
                if self.is_backward[axis] { (&boxes.max, &boxes.min) } else { (&boxes.min, &boxes.max) };
            (
                (f32x4::from_array(near[axis]) - self.front[axis]) * self.inverse_direction[axis],
                (f32x4::from_array(far[axis]) - self.back[axis])
                    * (self.inverse_direction[axis] * DISTANCE_SLACK),
            )
        };
        let (x, y, z) = (span(0), span(1), span(2));
        let enter = x.0.fast_max(y.0).fast_max(z.0.fast_max(f32x4::ZERO));
        let leave = x.1.fast_min(y.1).fast_min(z.1.fast_min(f32x4::splat(limit * DISTANCE_SLACK)));
        (enter.to_array(), SlotMask(enter.simd_le(leave).to_bitmask()))
    }
}
