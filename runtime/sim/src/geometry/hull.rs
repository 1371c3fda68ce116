//! Convex hulls: a model's `_COL` nodes, and ramps.

use std::hint::select_unpredictable;
use std::sync::Arc;

use bodyc_runtime::Geometry;
use wide::f64x4;

use super::convex::{Convex, Core, Triangle};
use super::hull_faces::Faces;
use crate::math::{Bounds, Pose, Rotation, Vec3, is_size, max};

#[derive(Debug)]
pub(crate) struct Hull {
    pub points: Vec<Vec3>,
    /// The same points in fours, by axis, for SIMD. The last point fills any spare places.
    columns: Vec<[f64x4; 3]>,
    pub triangles: Vec<[u32; 3]>,
    /// Each face's outward normal, and its distance from the origin.
    pub planes: Vec<(Vec3, f64)>,
    pub faces: Faces,
    pub bounds: Bounds,
    pub middle: Vec3,
    pub is_valid: bool,
}

/// The greatest dot product of `direction` with any of the points in `columns`.
#[inline]
fn extent(columns: &[[f64x4; 3]], direction: Vec3) -> f64 {
    let [dx, dy, dz] = [f64x4::splat(direction.x), f64x4::splat(direction.y), f64x4::splat(direction.z)];
    let mut most = f64x4::splat(f64::NEG_INFINITY);
    for &[x, y, z] in columns {
        most = most.fast_max(x * dx + y * dy + z * dz);
    }
    let [a, b, c, d] = most.to_array();
    max(max(a, c), max(b, d))
}

impl Hull {
    /// How far it reaches along `direction`. This is quicker than finding the point.
    #[inline]
    pub fn extent(&self, direction: Vec3) -> f64 {
        extent(&self.columns, direction)
    }

    /// A point that is farthest along `direction`.
    #[inline]
    pub fn farthest(&self, direction: Vec3) -> Vec3 {
        let [dx, dy, dz] = [f64x4::splat(direction.x), f64x4::splat(direction.y), f64x4::splat(direction.z)];
        let mut indices = f64x4::from_array([0.0, 1.0, 2.0, 3.0]);
        let mut best = indices;
        let mut most = f64x4::splat(f64::NEG_INFINITY);
        for &[x, y, z] in &self.columns {
            let along = x * dx + y * dy + z * dz;
            best = along.simd_gt(most).select(indices, best);
            most = most.fast_max(along);
            indices += f64x4::splat(4.0);
        }
        // Which lane wins cannot be predicted, so it is chosen with no branch.
        let (most, best) = (most.to_array(), best.to_array());
        let winner =
            |first: usize, second: usize| select_unpredictable(most[second] > most[first], second, first);
        let index = best[winner(winner(0, 1), winner(2, 3))] as u32;
        self.points.get(index as usize).or(self.points.last()).copied().unwrap_or_default()
    }
}

/// A hull is taken for a box when no corner is farther than this from the box's, in metres.
const BOX_TOLERANCE: f64 = 2e-5;

impl Convex {
    /// One triangle, which blocks from both sides. `None` when it has no area.
    pub fn triangle(corners: [Vec3; 3]) -> Option<Convex> {
        Triangle::new(corners).map(Triangle::convex)
    }

    /// A convex polyhedron, from its vertices and its surface, counter-clockwise from outside.
    ///
    /// `None` when an index is out of range, a point is not finite, or it has fewer than four faces.
    pub fn polyhedron(points: Vec<Vec3>, triangles: Vec<[u32; 3]>) -> Option<Convex> {
        let is_valid = points.iter().all(|point| point.is_valid())
            && triangles.as_flattened().iter().all(|&corner| (corner as usize) < points.len());
        let faces = triangles
            .iter()
            .filter(|_| is_valid)
            .filter_map(|corners| Triangle::new(corners.map(|corner| points[corner as usize])));
        // Each plane goes through the farthest point, so that the rounded normal of a thin triangle cuts
        // nothing off.
        let reach = |normal: Vec3| points.iter().map(|point| point.dot(normal)).fold(f64::MIN, max);
        let planes = Vec::from_iter(faces.map(|face| (face.normal, reach(face.normal))));
        (planes.len() >= 4)
            .then(|| as_box(&points, &planes).unwrap_or_else(|| polytope(points, triangles, planes, true)))
    }

    pub(crate) fn hull(geometry: &Geometry<'_>) -> Convex {
        let points = Vec::from_iter(geometry.points().map(Vec3::from_f32));
        let planes = geometry
            .planes()
            .filter_map(|plane| Some((Vec3::from_f32(plane.normal).unit()?, plane.distance.into())));
        let planes = Vec::from_iter(planes);
        // Most colliders are boxes, which have closed forms.
        as_box(&points, &planes)
            .unwrap_or_else(|| polytope(points, geometry.triangles().collect(), planes, true))
    }

    /// A wedge that rises toward +Z, with the middle of its bounding box at the origin.
    pub(crate) fn ramp(size: Vec3) -> Convex {
        let Vec3 { x, y, z } = size * 0.5;
        let points = [-x, x].into_iter().flat_map(|x| [[x, -y, -z], [x, -y, z], [x, y, z]]).map(Vec3::from);
        let triangles =
            vec![[0, 1, 2], [3, 5, 4], [0, 3, 4], [0, 4, 1], [1, 4, 5], [1, 5, 2], [0, 2, 5], [0, 5, 3]];
        let slope = Vec3::new(0.0, z, -y).unit().unwrap_or(Vec3::Y);
        let planes = vec![(slope, 0.0), (-Vec3::Y, y), (Vec3::Z, z), (Vec3::X, x), (-Vec3::X, x)];
        polytope(points.collect(), triangles, planes, size.to_array().into_iter().all(is_size))
    }
}

fn polytope(points: Vec<Vec3>, triangles: Vec<[u32; 3]>, planes: Vec<(Vec3, f64)>, is_valid: bool) -> Convex {
    let bounds = Bounds::of(points.iter().copied());
    let middle = points.iter().fold(Vec3::ZERO, |sum, &point| sum + point) / points.len() as f64;
    let column = |four: &[Vec3], axis: usize| {
        f64x4::from_array([0, 1, 2, 3].map(|place| four[place.min(four.len() - 1)][axis]))
    };
    let columns = Vec::from_iter(points.chunks(4).map(|four| [0, 1, 2].map(|axis| column(four, axis))));
    let faces = Faces::new(&points, &triangles, |direction| extent(&columns, direction));
    let hull = Hull { points, columns, triangles, planes, faces, bounds, middle, is_valid };
    Convex(Core::Hull { hull: Arc::new(hull), pose: Pose::default(), scale: 1.0 })
}

/// Returns the hull as a box, if it is one within [`BOX_TOLERANCE`].
fn as_box(points: &[Vec3], planes: &[(Vec3, f64)]) -> Option<Convex> {
    if points.len() != 8 {
        return None;
    }
    let most = |axis: Vec3, beside: Vec3| {
        let candidates = planes.iter().map(|plane| plane.0).filter(|normal| normal.dot(beside).abs() < 0.1);
        candidates.max_by(|a, b| a.dot(axis).total_cmp(&b.dot(axis)))?.reject_from(beside).unit()
    };
    let y = most(Vec3::Y, Vec3::ZERO)?;
    let x = most(Vec3::X, y)?;
    let rotation = Rotation { axes: [x, y, x.cross(y)] };
    let local = Bounds::of(points.iter().map(|&point| rotation.apply_inverse(point)));
    let mut corners_seen = 0_u8;
    for &point in points {
        let offset = rotation.apply_inverse(point) - local.centre();
        if (offset.abs() - local.half_extents()).abs().max_element() > BOX_TOLERANCE {
            return None;
        }
        corners_seen |= 1 << (0..3).fold(0, |corner, axis| corner * 2 + u8::from(offset[axis] > 0.0));
    }
    (corners_seen == u8::MAX)
        .then(|| Convex::cuboid(rotation.apply(local.centre()), local.half_extents() * 2.0, rotation))
}
