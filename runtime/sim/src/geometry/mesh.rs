//! Triangle meshes, which block from both sides, and their index.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;

use serde::{Deserialize, Serialize, Serializer};

use super::convex::{Capsule, Triangle};
use super::plane_filter::PlaneFilter;
use crate::math::{Bounds, Pose, Vec3};
use crate::tree::{Aabb4, QueryAabb, RoundedAabb, SweptAabb, SweptRoundedAabb, SweptVolume, Tree};

/// A walk surface in its owner's space. Copies at every scale share their triangles and their index.
#[derive(Clone)]
pub struct Mesh {
    pub(crate) shared: Arc<Triangles>,
    pub(crate) scale: f64,
}

#[derive(Deserialize)]
#[serde(try_from = "(Vec<[f32; 3]>, Vec<[u32; 3]>)")]
pub(crate) struct Triangles {
    pub points: Vec<[f32; 3]>,
    pub corners: Vec<[u32; 3]>,
    bounds: Bounds,
    tree: Tree,
    /// The tree's items.
    groups: Vec<Group>,
}

/// Four neighbouring triangles. Working out their bounds is quicker than loading stored ones.
struct Group {
    /// The coordinates, indexed by corner, axis and slot.
    terms: [[[f32; 4]; 3]; 3],
    indices: [u32; 4],
}

impl Group {
    /// Spare slots hold a degenerate triangle, made of one corner of the first.
    fn new(indices: &[u32], corners_of: impl Fn(u32) -> [[f32; 3]; 3]) -> Group {
        let spare = (indices[0], [corners_of(indices[0])[0]; 3]);
        let four =
            [0, 1, 2, 3].map(|slot| indices.get(slot).map_or(spare, |&index| (index, corners_of(index))));
        let terms =
            [0, 1, 2].map(|corner| [0, 1, 2].map(|axis| four.map(|triangle| triangle.1[corner][axis])));
        Group { terms, indices: four.map(|triangle| triangle.0) }
    }

    #[inline(always)]
    fn stored(&self, slot: usize) -> MeshTriangle {
        let point = |[x, y, z]: &[[f32; 4]; 3]| [x[slot], y[slot], z[slot]];
        let [a, b, c] = &self.terms;
        MeshTriangle { corners: [point(a), point(b), point(c)], index: self.indices[slot] }
    }
}

/// One triangle, in its mesh's space.
#[derive(Clone, Copy)]
pub(crate) struct MeshTriangle {
    corners: [[f32; 3]; 3],
    pub index: u32,
}

impl MeshTriangle {
    pub const NONE: MeshTriangle = MeshTriangle { corners: [[0.0; 3]; 3], index: 0 };
}

impl Triangles {
    /// `None` when there are no triangles, an index is out of range or a point is not finite.
    pub fn new(points: Vec<[f32; 3]>, corners: Vec<[u32; 3]>) -> Option<Triangles> {
        let is_valid = (1..1 << 30).contains(&corners.len())
            && corners.as_flattened().iter().all(|&corner| (corner as usize) < points.len())
            && points.as_flattened().iter().all(|term| term.is_finite());
        is_valid.then(|| {
            let around = |corners: &[u32; 3]| {
                Bounds::of(corners.map(|corner| Vec3::from_f32(points[corner as usize])))
            };
            let (tree, order) = Tree::of_groups(corners.iter().map(around));
            let corners_of = |index: u32| corners[index as usize].map(|corner| points[corner as usize]);
            let groups = order.chunks(4).map(|indices| Group::new(indices, corners_of)).collect();
            let bounds = Bounds::of(points.iter().copied().map(Vec3::from_f32));
            Triangles { points, corners, bounds, tree, groups }
        })
    }
}

impl TryFrom<(Vec<[f32; 3]>, Vec<[u32; 3]>)> for Triangles {
    type Error = &'static str;

    fn try_from((points, corners): (Vec<[f32; 3]>, Vec<[u32; 3]>)) -> Result<Triangles, &'static str> {
        Triangles::new(points, corners).ok_or("bad triangles")
    }
}

impl Serialize for Triangles {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (&self.points, &self.corners).serialize(serializer)
    }
}

/// Queries grow by this, which is more than rounding loses on the way into a mesh's space.
const SLACK: f64 = 1e-7;

impl Mesh {
    pub(crate) fn new(shared: Arc<Triangles>) -> Mesh {
        Mesh { shared, scale: 1.0 }
    }

    /// Its vertices.
    pub fn points(&self) -> impl ExactSizeIterator<Item = Vec3> + '_ {
        self.shared.points.iter().map(|&point| Vec3::from_f32(point) * self.scale)
    }

    /// Indices into [`Mesh::points`], counter-clockwise seen from the front.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.shared.corners
    }

    pub(crate) fn bounds(&self) -> Bounds {
        Bounds::new(self.shared.bounds.min * self.scale, self.shared.bounds.max * self.scale)
    }

    #[inline]
    pub(crate) fn at<'a>(&'a self, pose: &'a Pose) -> PlacedMesh<'a> {
        let [x, y, _] = pose.rotation.axes;
        let is_only_translated = (self.scale == 1.0) & (x == Vec3::X) & (y == Vec3::Y);
        PlacedMesh { triangles: &self.shared, scale: self.scale, pose, is_only_translated }
    }
}

/// A mesh in the world.
#[derive(Clone, Copy)]
pub(crate) struct PlacedMesh<'a> {
    triangles: &'a Triangles,
    scale: f64,
    pose: &'a Pose,
    /// Whether the mesh is neither turned nor scaled, which is true of most of a level.
    is_only_translated: bool,
}

impl PlacedMesh<'_> {
    /// Visits the triangles that may be within `radius` of the box `core`, with their indices.
    #[inline]
    pub fn search(
        &self,
        core: &Bounds,
        radius: f64,
        mut visit: impl FnMut(Triangle, u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let Triangles { tree, groups, .. } = self.triangles;
        let radius = if self.is_only_translated { radius } else { radius / self.scale };
        let rounded = RoundedAabb::new(&self.local_bounds(core), radius);
        tree.search(&rounded.outer(), |item| {
            let group = &groups[item as usize];
            rounded.intersects(&Aabb4::around(&group.terms)).try_for_each(|slot| {
                let stored = group.stored(slot);
                self.triangle(&stored)
                    .map_or(ControlFlow::Continue(()), |triangle| visit(triangle, stored.index))
            })
        })
    }

    #[inline]
    pub fn search_stored_triangles(
        &self,
        bounds: &Bounds,
        mut visit: impl FnMut(&MeshTriangle) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let Triangles { tree, groups, .. } = self.triangles;
        let query = QueryAabb::new(&self.local_bounds(bounds));
        tree.search(&query, |item| {
            let group = &groups[item as usize];
            query.intersects(&Aabb4::around(&group.terms)).try_for_each(|slot| visit(&group.stored(slot)))
        })
    }

    /// Visits the triangles that a shape inside both `start` and `capsule` may hit as it moves. `visit` returns the
    /// distance beyond which triangles no longer matter.
    #[inline]
    pub fn sweep(
        &self,
        start: &Bounds,
        capsule: Option<Capsule>,
        direction: Vec3,
        length: f64,
        mut visit: impl FnMut(Triangle, u32) -> f64,
    ) {
        let Triangles { tree, groups, .. } = self.triangles;
        let direction = self.pose.rotation.apply_inverse(direction);
        let capsule = self.local_capsule(capsule);
        let rounded = RoundedAabb::new(&Bounds::of_segment(capsule.ends), capsule.radius);
        let volume = SweptRoundedAabb::new(&self.local_bounds(start), rounded, direction);
        let planes = PlaneFilter::new(capsule, direction);
        let mut length = length / self.scale;
        tree.sweep(&volume, length, |item| {
            let group = &groups[item as usize];
            let (enter, slots) = volume.enter(&Aabb4::around(&group.terms), SweptAabb::limit(length));
            if slots.is_empty() {
                return length;
            }
            for slot in slots & planes.may_reach(&group.terms, SweptAabb::limit(length)) {
                let stored = group.stored(slot);
                if enter[slot] <= SweptAabb::limit(length)
                    && let Some(triangle) = self.triangle(&stored)
                {
                    length = visit(triangle, stored.index) / self.scale;
                }
            }
            length
        });
    }

    /// A capsule in the mesh's space. With no capsule, it takes in everything.
    #[inline]
    fn local_capsule(&self, capsule: Option<Capsule>) -> Capsule {
        let Some(Capsule { ends: [a, b], radius }) = capsule else {
            return Capsule { ends: [Vec3::ZERO; 2], radius: f64::INFINITY };
        };
        if self.is_only_translated {
            return Capsule { ends: [a - self.pose.position, b - self.pose.position], radius };
        }
        let local = |end: Vec3| self.pose.apply_inverse(end) * (1.0 / self.scale);
        Capsule { ends: [local(a), local(b)], radius: radius / self.scale }
    }

    #[inline(always)]
    fn local_bounds(&self, bounds: &Bounds) -> Bounds {
        if self.is_only_translated {
            return bounds.moved(-self.pose.position).grown(SLACK);
        }
        let local = bounds.unposed(self.pose).grown(SLACK);
        Bounds::new(local.min / self.scale, local.max / self.scale)
    }

    /// The triangle in world space, or `None` when it has no area.
    #[inline(always)]
    pub fn triangle(&self, stored: &MeshTriangle) -> Option<Triangle> {
        Triangle::new(self.corners(stored))
    }

    #[inline(always)]
    pub fn corners(&self, stored: &MeshTriangle) -> [Vec3; 3] {
        let [a, b, c] = stored.corners;
        let place = |corner| {
            if self.is_only_translated {
                self.pose.position + Vec3::from_f32(corner)
            } else {
                self.pose.apply(Vec3::from_f32(corner) * self.scale)
            }
        };
        [place(a), place(b), place(c)]
    }
}

impl fmt::Debug for Mesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Mesh({} triangles in {:?})", self.shared.corners.len(), self.bounds())
    }
}
