//! Triangles that block from both sides.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;

use serde::{Deserialize, Serialize, Serializer};

use super::convex::Triangle;
use crate::math::{Bounds, Pose, Vec3};
use crate::tree::{Beam, Four, Tree, Window};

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

/// Four neighbouring triangles. Their bounds are quicker to work out than to fetch.
struct Group {
    /// By corner, axis and slot.
    terms: [[[f32; 4]; 3]; 3],
    indices: [u32; 4],
}

impl Group {
    /// Spare slots hold a point of the first triangle, which has no area.
    fn new(indices: &[u32], corners_of: impl Fn(u32) -> [[f32; 3]; 3]) -> Group {
        let spare = (indices[0], [corners_of(indices[0])[0]; 3]);
        let four = [0, 1, 2, 3].map(|slot| indices.get(slot).map_or(spare, |&it| (it, corners_of(it))));
        let terms = [0, 1, 2].map(|corner| [0, 1, 2].map(|axis| four.map(|it| it.1[corner][axis])));
        Group { terms, indices: four.map(|it| it.0) }
    }

    #[inline(always)]
    fn facet(&self, slot: usize) -> Facet {
        let point = |[x, y, z]: &[[f32; 4]; 3]| [x[slot], y[slot], z[slot]];
        let [a, b, c] = &self.terms;
        Facet { corners: [point(a), point(b), point(c)], index: self.indices[slot] }
    }
}

/// One triangle, in its mesh's space.
#[derive(Clone, Copy)]
pub(crate) struct Facet {
    corners: [[f32; 3]; 3],
    pub index: u32,
}

impl Facet {
    pub const NONE: Facet = Facet { corners: [[0.0; 3]; 3], index: 0 };
}

impl Triangles {
    /// `None` when there are no triangles, an index is out of range or a point is not finite.
    pub fn new(points: Vec<[f32; 3]>, corners: Vec<[u32; 3]>) -> Option<Triangles> {
        let is_sound = (1..1 << 30).contains(&corners.len())
            && corners.as_flattened().iter().all(|&corner| (corner as usize) < points.len())
            && points.as_flattened().iter().all(|term| term.is_finite());
        is_sound.then(|| {
            let around = |corners: &[u32; 3]| Bounds::of(corners.map(|it| Vec3::widen(points[it as usize])));
            let (tree, order) = Tree::of_groups(corners.iter().map(around));
            let corners_of = |index: u32| corners[index as usize].map(|it| points[it as usize]);
            let groups = order.chunks(4).map(|indices| Group::new(indices, corners_of)).collect();
            let bounds = Bounds::of(points.iter().copied().map(Vec3::widen));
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

/// More than rounding loses on the way into a mesh's space.
const SLACK: f64 = 1e-7;

impl Mesh {
    pub(crate) fn new(shared: Arc<Triangles>) -> Mesh {
        Mesh { shared, scale: 1.0 }
    }

    /// Its vertices.
    pub fn points(&self) -> impl ExactSizeIterator<Item = Vec3> + '_ {
        self.shared.points.iter().map(|&point| Vec3::widen(point) * self.scale)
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
        let is_plain = (self.scale == 1.0) & (x == Vec3::X) & (y == Vec3::Y);
        PlacedMesh { triangles: &self.shared, scale: self.scale, pose, is_plain }
    }
}

/// A mesh in the world.
#[derive(Clone, Copy)]
pub(crate) struct PlacedMesh<'a> {
    triangles: &'a Triangles,
    scale: f64,
    pose: &'a Pose,
    /// Whether it is neither turned nor scaled, as most of a level is not.
    is_plain: bool,
}

impl PlacedMesh<'_> {
    /// Visits the triangles near `bounds`, with their indices.
    #[inline]
    pub fn search(
        &self,
        bounds: &Bounds,
        mut visit: impl FnMut(Triangle, u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.search_facets(bounds, |facet| {
            self.triangle(facet).map_or(ControlFlow::Continue(()), |triangle| visit(triangle, facet.index))
        })
    }

    #[inline]
    pub fn search_facets(
        &self,
        bounds: &Bounds,
        mut visit: impl FnMut(&Facet) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let Triangles { tree, groups, .. } = self.triangles;
        let window = Window::new(&self.localise(bounds));
        tree.search(&window, |item| {
            let group = &groups[item as usize];
            window.meets(&Four::around(&group.terms)).try_for_each(|slot| visit(&group.facet(slot)))
        })
    }

    /// Visits the triangles in the way of `start`. `visit` returns how far is still of interest.
    #[inline]
    pub fn along(
        &self,
        start: &Bounds,
        direction: Vec3,
        mut length: f64,
        mut visit: impl FnMut(Triangle, u32) -> f64,
    ) {
        let Triangles { tree, groups, .. } = self.triangles;
        let beam = Beam::new(&self.localise(start), self.pose.rotation.undo(direction));
        tree.along(&beam, length / self.scale, |item| {
            let group = &groups[item as usize];
            let (enter, slots) = beam.enter(&Four::around(&group.terms), Beam::limit(length / self.scale));
            for slot in slots {
                let facet = group.facet(slot);
                if enter[slot] <= Beam::limit(length / self.scale)
                    && let Some(triangle) = self.triangle(&facet)
                {
                    length = visit(triangle, facet.index);
                }
            }
            length / self.scale
        });
    }

    #[inline]
    fn localise(&self, bounds: &Bounds) -> Bounds {
        if self.is_plain {
            return bounds.moved(-self.pose.position).grown(SLACK);
        }
        let local = bounds.unposed(self.pose).grown(SLACK);
        Bounds::new(local.min / self.scale, local.max / self.scale)
    }

    /// `None` when it has no area.
    #[inline(always)]
    pub fn triangle(&self, facet: &Facet) -> Option<Triangle> {
        Triangle::new(self.corners(facet))
    }

    #[inline(always)]
    pub fn corners(&self, facet: &Facet) -> [Vec3; 3] {
        let [a, b, c] = facet.corners;
        let place = |corner| {
            if self.is_plain {
                self.pose.position + Vec3::widen(corner)
            } else {
                self.pose.apply(Vec3::widen(corner) * self.scale)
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
