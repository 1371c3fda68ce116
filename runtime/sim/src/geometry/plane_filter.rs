//! Rules out four triangles at once, when a capsule stays clear of their planes.
//!
//! It works in single precision, and errs toward keeping a triangle, so it changes no answer.

use wide::f32x4;

use super::convex::Capsule;
use crate::math::Vec3;
use crate::tree::SlotMask;

type Vec3x4 = [f32x4; 3];

/// Single precision loses less than this share of the numbers that a test works with.
const ROUNDING: f32 = 2e-6;

/// A capsule in a mesh's space, and the direction that it moves in.
pub(super) struct PlaneFilter {
    end: Vec3x4,
    shaft: Vec3x4,
    direction: Vec3x4,
    radius: f32x4,
    /// The size of the capsule itself.
    extent: f32,
}

#[inline(always)]
fn minus(a: Vec3x4, b: Vec3x4) -> Vec3x4 {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

#[inline(always)]
fn dot(a: Vec3x4, b: Vec3x4) -> f32x4 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

impl PlaneFilter {
    #[inline]
    pub fn new(Capsule { ends: [a, b], radius }: Capsule, direction: Vec3) -> PlaneFilter {
        PlaneFilter {
            end: a.splat_f32(),
            shaft: (b - a).splat_f32(),
            direction: direction.splat_f32(),
            radius: f32x4::splat((radius + a.abs().max_element() * f64::from(ROUNDING)) as f32),
            extent: ((b - a).abs().max_element() + radius) as f32,
        }
    }

    /// The triangles whose planes the capsule may reach while it moves by `limit`. They are indexed by corner, axis and slot.
    #[inline(always)]
    pub fn may_reach(&self, corners: &[[[f32; 4]; 3]; 3], limit: f32) -> SlotMask {
        let corner =
            |[x, y, z]: [[f32; 4]; 3]| [f32x4::from_array(x), f32x4::from_array(y), f32x4::from_array(z)];
        let origin = corner(corners[0]);
        let (u, v) = (minus(corner(corners[1]), origin), minus(corner(corners[2]), origin));
        let normal = [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]];
        let from_origin = minus(self.end, origin);
        let height = dot(from_origin, normal);
        let along_shaft = dot(self.shaft, normal);
        let along_motion = dot(self.direction, normal) * limit;
        let lowest = height + along_shaft.fast_min(f32x4::ZERO) + along_motion.fast_min(f32x4::ZERO);
        let highest = height + along_shaft.fast_max(f32x4::ZERO) + along_motion.fast_max(f32x4::ZERO);
        // The normal of a thin triangle is mostly rounding, so the allowance follows the lengths of the edges and not the area.
        let distance =
            from_origin[0].abs() + from_origin[1].abs() + from_origin[2].abs() + (self.extent + limit);
        let allowance = (dot(u, u) + dot(v, v)) * distance * ROUNDING;
        let clearance = lowest.fast_max(-highest) - allowance - f32::MIN_POSITIVE.sqrt();
        SlotMask::of(!clearance.simd_gt(self.radius * dot(normal, normal).sqrt()))
    }
}
