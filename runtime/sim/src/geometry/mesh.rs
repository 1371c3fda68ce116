//! Triangles that block from both sides.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;

use serde::{Deserialize, Serialize, Serializer};

use super::convex::Triangle;
use crate::math::{Bounds, Pose, Vec3};
use crate::tree::Tree;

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
    /// Each triangle's points and index, in the tree's order, so that a query reads one stretch of memory.
    packed: Vec<([[f32; 3]; 3], u32)>,
}

impl Triangles {
    /// `None` when there are no triangles, an index is out of range or a point is not finite.
    pub fn new(points: Vec<[f32; 3]>, corners: Vec<[u32; 3]>) -> Option<Triangles> {
        let is_sound = (1..1 << 30).contains(&corners.len())
            && corners.as_flattened().iter().all(|&corner| (corner as usize) < points.len())
            && points.as_flattened().iter().all(|term| term.is_finite());
        is_sound.then(|| {
            let around = |corners: &[u32; 3]| Bounds::of(corners.map(|it| Vec3::widen(points[it as usize])));
            let (tree, order) = Tree::fixed(corners.iter().map(around));
            let pack = |index: u32| (corners[index as usize].map(|corner| points[corner as usize]), index);
            let packed = order.into_iter().map(pack).collect();
            let bounds = Bounds::of(points.iter().copied().map(Vec3::widen));
            Triangles { points, corners, bounds, tree, packed }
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

    /// Visits the triangles near `bounds`, in the world, with their indices.
    #[inline]
    pub(crate) fn search(
        &self,
        pose: &Pose,
        bounds: &Bounds,
        mut visit: impl FnMut(Triangle, u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let is_plain = self.is_plain(pose);
        self.shared.tree.search(&self.localise(pose, is_plain, bounds), |item| {
            match self.triangle(pose, is_plain, item) {
                Some((triangle, index)) => visit(triangle, index),
                None => ControlFlow::Continue(()),
            }
        })
    }

    /// Visits the triangles in the way of `start`. `visit` returns how far is still of interest.
    #[inline]
    pub(crate) fn along(
        &self,
        pose: &Pose,
        start: &Bounds,
        direction: Vec3,
        mut length: f64,
        mut visit: impl FnMut(Triangle, u32) -> f64,
    ) {
        let is_plain = self.is_plain(pose);
        let (start, direction) = (self.localise(pose, is_plain, start), pose.rotation.undo(direction));
        self.shared.tree.along(&start, direction, length / self.scale, |item| {
            if let Some((triangle, index)) = self.triangle(pose, is_plain, item) {
                length = visit(triangle, index);
            }
            length / self.scale
        });
    }

    #[inline]
    fn localise(&self, pose: &Pose, is_plain: bool, bounds: &Bounds) -> Bounds {
        if is_plain {
            return bounds.moved(-pose.position).grown(SLACK);
        }
        let local = bounds.unposed(pose).grown(SLACK);
        Bounds::new(local.min / self.scale, local.max / self.scale)
    }

    #[inline(always)]
    fn triangle(&self, pose: &Pose, is_plain: bool, item: u32) -> Option<(Triangle, u32)> {
        let ([a, b, c], index) = self.shared.packed[item as usize];
        let place = |corner| {
            if is_plain {
                pose.position + Vec3::widen(corner)
            } else {
                pose.apply(Vec3::widen(corner) * self.scale)
            }
        };
        Some((Triangle::new([place(a), place(b), place(c)])?, index))
    }

    /// Whether it is neither turned nor scaled, as most of a level is not.
    #[inline]
    fn is_plain(&self, pose: &Pose) -> bool {
        let [x, y, _] = pose.rotation.axes;
        (self.scale == 1.0) & (x == Vec3::X) & (y == Vec3::Y)
    }
}

impl fmt::Debug for Mesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Mesh({} triangles in {:?})", self.shared.corners.len(), self.bounds())
    }
}
