//! Picks the triangle of a hull that a shape is farthest above. The closest point is nearly always on that triangle or beside it,
//! so a search that starts there seldom needs a second step.

use wide::f32x4;

use super::convex::Triangle;
use crate::math::Vec3;

/// A face's index is kept in these low bits of its height, so that one `max` finds both. Only a hull's first 256 triangles fit.
/// A search can still reach the others, in more steps.
const INDEX_BITS: u32 = 0xff;

#[derive(Debug)]
pub(crate) struct Face {
    pub corners: [u32; 3],
    /// A plane that has the whole hull behind it.
    pub normal: Vec3,
    pub distance: f64,
}

#[derive(Debug)]
pub(crate) struct Faces {
    faces: Vec<Face>,
    /// The faces in fours: the normal's three terms, the distance, and the index as bits. The last face fills any spare places.
    columns: Vec<[f32x4; 5]>,
}

impl Faces {
    /// `extent` says how far the hull reaches along a direction.
    pub fn new(points: &[Vec3], triangles: &[[u32; 3]], extent: impl Fn(Vec3) -> f64) -> Faces {
        let face = |&corners: &[u32; 3]| {
            let [a, b, c] = corners.map(|corner| points.get(corner as usize).copied());
            let normal = Triangle::new([a?, b?, c?])?.normal;
            Some(Face { corners, normal, distance: extent(normal) })
        };
        let faces = Vec::from_iter(triangles.iter().filter_map(face).take(INDEX_BITS as usize + 1));
        let terms = |index: usize| {
            let index = index.min(faces.len() - 1);
            let Face { normal, distance, .. } = faces[index];
            [normal.x as f32, normal.y as f32, normal.z as f32, distance as f32, f32::from_bits(index as u32)]
        };
        let column = |first: usize| {
            let four = [0, 1, 2, 3].map(|place| terms(first + place));
            [0, 1, 2, 3, 4].map(|term| f32x4::from_array(four.map(|terms| terms[term])))
        };
        let columns = (0..faces.len()).step_by(4).map(column).collect();
        Faces { faces, columns }
    }

    /// The face whose plane is farthest below the segment from `middle - half` to `middle + half`, as nearly as single precision can tell.
    #[inline]
    pub fn farthest_below(&self, middle: Vec3, half: Vec3) -> Option<&Face> {
        let (middle, half) = (middle.splat_f32(), half.splat_f32());
        let height_bits = f32x4::splat(f32::from_bits(!INDEX_BITS));
        let mut most = f32x4::splat(f32::NEG_INFINITY);
        for &[x, y, z, distance, index] in &self.columns {
            let along = |[vx, vy, vz]: [f32x4; 3]| x * vx + y * vy + z * vz;
            let height = along(middle) - distance - along(half).abs();
            most = most.fast_max(height & height_bits | index);
        }
        let [a, b, c, d] = most.to_array();
        let greater = |a: f32, b: f32| if a > b { a } else { b };
        self.faces.get((greater(greater(a, b), greater(c, d)).to_bits() & INDEX_BITS) as usize)
    }
}
