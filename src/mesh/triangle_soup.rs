//! A triangle soup: triangles as a file gives them, with no guarantee about how they connect.

use super::math::{Transform, Vector, max_abs};

/// The error of a stored coordinate relative to its size, after a few f32 operations in an exporter.
pub(super) const F32_NOISE: f64 = 4.0 * f32::EPSILON as f64;

#[derive(Default)]
pub(super) struct TriangleSoup {
    pub points: Vec<Vector>,
    pub triangles: Vec<[u32; 3]>,
    /// The index of each triangle's glTF material. Triangles past the end of this list have none.
    pub materials: Vec<Option<u32>>,
    /// The node of the joint that moves each point most. Points past the end of this list are not skinned.
    pub bones: Vec<Option<u32>>,
    /// How many of the points come from point and line primitives.
    pub loose_points: usize,
    /// How far rounding may have moved a point along each axis.
    pub noise: Vector,
    /// How far compression may have pulled apart the vertices that two primitives shared.
    pub seam: Vector,
}

impl TriangleSoup {
    pub fn new(points: Vec<Vector>, triangles: Vec<[u32; 3]>) -> Self {
        let loose_points = if triangles.is_empty() { points.len() } else { 0 };
        Self { noise: max_abs(&points) * F32_NOISE, points, triangles, loose_points, ..Self::default() }
    }

    /// How much the soup counts towards the triangle limit.
    pub fn size(&self) -> usize {
        self.triangles.len() + self.loose_points
    }

    pub fn append(&mut self, other: &Self, transform: &Transform) {
        let first = self.points.len() as u32;
        if !other.materials.is_empty() {
            self.materials.resize(self.triangles.len(), None);
            self.materials.extend(&other.materials);
        }
        if !other.bones.is_empty() {
            self.bones.resize(self.points.len(), None);
            self.bones.extend(&other.bones);
        }
        let mirrors = transform.mirrors();
        self.points.extend(other.points.iter().map(|&point| transform.point(point)));
        self.triangles.extend(other.triangles.iter().map(|&[a, b, c]| {
            if mirrors { [first + a, first + c, first + b] } else { [first + a, first + b, first + c] }
        }));
        self.loose_points += other.loose_points;
        self.noise = self.noise.max(transform.spread(other.noise));
        self.seam = self.seam.max(transform.spread(other.seam));
    }
}

/// Renumbers `indices` from zero with no gaps, and returns the old index of each new one, ascending.
pub(super) fn compact(indices: &mut [u32]) -> Vec<u32> {
    let mut used = indices.to_vec();
    used.sort_unstable();
    used.dedup();
    if used.last().is_some_and(|&last| last as usize >= used.len()) {
        for index in indices {
            *index = used.partition_point(|old| old < index) as u32;
        }
    }
    used
}

/// Drops unused points, and puts the triangles in an order that depends on their corners alone.
pub(super) fn canonicalize(points: &[Vector], mut triangles: Vec<[u32; 3]>) -> (Vec<Vector>, Vec<[u32; 3]>) {
    let used = compact(triangles.as_flattened_mut());
    for triangle in &mut triangles {
        let [a, b, c] = *triangle;
        *triangle = [a, b, c].min([b, c, a]).min([c, a, b]);
    }
    triangles.sort_unstable();
    (used.iter().map(|&index| points[index as usize]).collect(), triangles)
}
