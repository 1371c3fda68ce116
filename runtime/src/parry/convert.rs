//! Makes parry's shapes from sizes and points. `bodyc-rapier` shares these, and they are no part of the stable interface.

use alloc::vec::Vec;

use parry3d::bounding_volume::Aabb;
use parry3d::math::Vector;
use parry3d::shape::{ConvexPolyhedron, SharedShape, TriMeshFlags};

use crate::shape::Shape;

/// A shape, and where its origin is among the points that it was made from.
pub type OffsetShape = (SharedShape, Vector);

/// A built-in solid times `scale`, with the middle of its bounding box at the origin.
pub(super) fn built_in(shape: Shape, scale: f32) -> SharedShape {
    /// A ramp's corners, as signs, and its faces.
    const RAMP: ([[f32; 3]; 6], [[u32; 3]; 8]) = (
        [[-1., -1., -1.], [1., -1., -1.], [-1., -1., 1.], [1., -1., 1.], [-1., 1., 1.], [1., 1., 1.]],
        [[0, 1, 3], [0, 3, 2], [2, 3, 5], [2, 5, 4], [0, 4, 5], [0, 5, 1], [0, 2, 4], [1, 5, 3]],
    );
    let half = Vector::from(shape.size()) * (scale / 2.0);
    match shape {
        Shape::Capsule { .. } | Shape::Sphere { .. } if half.y <= half.x => SharedShape::ball(half.x),
        Shape::Capsule { .. } | Shape::Sphere { .. } => SharedShape::capsule_y(half.y - half.x, half.x),
        Shape::Cylinder { .. } => cylinder(half.y, half.x),
        Shape::Box { .. } => cuboid(half),
        Shape::Ramp { .. } | Shape::Stairs { .. } => {
            hull(RAMP.0.into_iter().map(|signs| Vector::from(signs) * half), &RAMP.1).0
        }
    }
}

/// A box with these half extents.
pub fn cuboid(half: Vector) -> SharedShape {
    SharedShape::cuboid(half.x, half.y, half.z)
}

/// A cylinder along Y.
pub fn cylinder(half_height: f32, radius: f32) -> SharedShape {
    // Parry asserts that these are above zero, which rounding could undo.
    SharedShape::cylinder(half_height.max(f32::MIN_POSITIVE), radius.max(f32::MIN_POSITIVE))
}

/// This uses the pack's own faces, since parry's hull can flatten a thin slab. A tiny hull can lose all its faces, and
/// then becomes a box.
pub fn hull(points: impl Iterator<Item = Vector> + Clone, triangles: &[[u32; 3]]) -> OffsetShape {
    let hull = ConvexPolyhedron::from_convex_mesh(points.clone().collect(), triangles);
    match hull.filter(|hull| !hull.faces().is_empty()) {
        Some(hull) => (SharedShape::new(hull), Vector::ZERO),
        None => box_around(points),
    }
}

/// The bounding box of some points.
pub fn box_around(points: impl Iterator<Item = Vector>) -> OffsetShape {
    /// Half a millimetre gives a flat mesh some volume to carry its mass.
    const THINNEST: Vector = Vector::splat(5e-4);
    let aabb = Aabb::from_points(points);
    (cuboid(aabb.half_extents().max(THINNEST)), aabb.center())
}

/// Triangles that block from both sides, and whose inner edges catch nothing that slides over them.
pub fn triangle_mesh(points: Vec<Vector>, triangles: Vec<[u32; 3]>) -> Option<SharedShape> {
    SharedShape::trimesh_with_flags(points, triangles, TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED).ok()
}
