//! One collider in world space, and the queries against it.

use std::ops::ControlFlow;

use bodyc_runtime::{Id, Stops};

use super::hit::Hit;
use super::queries::{Overlap, Probe, Ray, Sweep};
use crate::geometry::{CastHit, Convex, Mesh};
use crate::math::{Bounds, Pose, Vec3};
use crate::thing::Thing;

/// What a [`Piece`] collides as.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Geometry {
    /// A convex solid, already in world space.
    Convex(Convex),
    /// Triangles, and the pose that takes them to world space.
    Mesh(Mesh, Pose),
}

/// One collider in world space: a thing's main shape, or one of its parts.
///
/// A host's [`World`](crate::World) may find the pieces near a query with its own index, and then call each
/// piece's methods. Its answers are then those of the built-in worlds, to the bit.
#[derive(Clone, Debug)]
#[doc(alias = "Collider")]
pub struct Piece {
    pub(crate) tag: Tag,
    pub(crate) bounds: Bounds,
    pub(crate) geometry: Geometry,
}

/// The data about a piece that filters test and hits report.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tag {
    pub thing: Thing,
    pub stops: Stops,
    pub layers: u32,
    pub part: Option<(Id, u32)>,
    pub multiplier: f64,
    pub velocity: Vec3,
}

impl Tag {
    /// The tag for the whole of a still thing that every filter sees.
    pub fn whole(thing: Thing) -> Tag {
        Tag { thing, stops: Stops::ALL, layers: u32::MAX, part: None, multiplier: 1.0, velocity: Vec3::ZERO }
    }

    #[inline]
    pub fn hit(&self, cast_hit: &CastHit, face_normal: Vec3, triangle: u32) -> Hit {
        Hit {
            thing: self.thing,
            part: self.part.map(|part| part.0),
            part_index: self.part.map(|part| part.1),
            triangle,
            material: None,
            multiplier: self.multiplier,
            point: cast_hit.point,
            normal: cast_hit.normal,
            face_normal,
            distance: cast_hit.distance,
            depth: cast_hit.depth,
            velocity: self.velocity,
        }
    }
}

impl Geometry {
    pub(crate) fn bounds(&self) -> Bounds {
        match self {
            Geometry::Convex(convex) => convex.bounds(),
            Geometry::Mesh(mesh, pose) => mesh.bounds().posed(pose),
        }
    }

    /// The geometry scaled about the origin, and then transformed by `pose`.
    pub(crate) fn placed(&self, scale: f64, pose: &Pose) -> Geometry {
        match self {
            Geometry::Convex(convex) if scale == 1.0 => Geometry::Convex(convex.posed(pose)),
            Geometry::Convex(convex) => Geometry::Convex(convex.scaled(scale).posed(pose)),
            Geometry::Mesh(mesh, inner) => {
                let inner = Pose { position: inner.position * scale, ..*inner };
                Geometry::Mesh(Mesh { scale: mesh.scale * scale, ..mesh.clone() }, pose.compose(&inner))
            }
        }
    }
}

impl Piece {
    pub(crate) fn new(tag: Tag, geometry: Geometry) -> Piece {
        Piece { tag, bounds: geometry.bounds(), geometry }
    }

    pub(crate) fn moved(self, offset: Vec3) -> Piece {
        let geometry = match self.geometry {
            Geometry::Convex(convex) => Geometry::Convex(convex.moved(offset)),
            Geometry::Mesh(mesh, pose) => {
                Geometry::Mesh(mesh, Pose { position: pose.position + offset, ..pose })
            }
        };
        Piece::new(self.tag, geometry)
    }

    /// A convex piece of a host's own solid. Hits on it name [`Thing::host`] of `number`.
    ///
    /// `None` when a size is not positive, or a number is out of range or not finite.
    pub fn host(number: u32, convex: Convex, stops: Stops, layers: u32) -> Option<Piece> {
        let tag = Tag { stops, layers, ..Tag::whole(Thing::host(number)) };
        convex.is_valid().then(|| Piece::new(tag, Geometry::Convex(convex)))
    }

    /// What it collides as.
    pub fn geometry(&self) -> &Geometry {
        &self.geometry
    }

    /// An axis-aligned box around it.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// The id of its part's name, or `None` if it is its owner's main shape.
    pub fn part(&self) -> Option<Id> {
        self.tag.part.map(|part| part.0)
    }

    /// That part's index in its type's `parts()`.
    pub fn part_index(&self) -> Option<u32> {
        self.tag.part.map(|part| part.1)
    }

    /// What it stops.
    pub fn stops(&self) -> Stops {
        self.tag.stops
    }

    /// The layers that it is in.
    pub fn layers(&self) -> u32 {
        self.tag.layers
    }

    /// Its owner's velocity.
    pub fn velocity(&self) -> Vec3 {
        self.tag.velocity
    }

    /// Replaces `nearest` if the ray sees this piece, and hits it first.
    pub fn ray(&self, ray: &Ray<'_>, nearest: &mut Option<Hit>) {
        self.probe(ray, nearest);
    }

    /// Replaces `nearest` if the sweep sees this piece, and hits it first.
    pub fn sweep(&self, sweep: &Sweep<'_>, nearest: &mut Option<Hit>) {
        self.probe(sweep, nearest);
    }

    /// Whether the query sees this piece, and is within its margin of it.
    pub fn overlaps(&self, overlap: &Overlap<'_>) -> bool {
        let stop_if_met = |target: &Convex, _| {
            if overlap.meets(target) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        overlap.filter.sees(&self.tag) && self.for_each_near(overlap, stop_if_met).is_break()
    }

    /// Adds the query's contacts with this piece.
    pub fn penetrations(&self, overlap: &Overlap<'_>, contacts: &mut Vec<Hit>) {
        if overlap.filter.sees(&self.tag) {
            let _ = self.for_each_near(overlap, |target, triangle| {
                contacts.extend(overlap.contact(target, &self.tag, triangle));
                ControlFlow::Continue(())
            });
        }
    }

    #[inline]
    pub(crate) fn probe(&self, probe: &impl Probe, nearest: &mut Option<Hit>) {
        if !probe.filter().sees(&self.tag) {
            return;
        }
        match &self.geometry {
            Geometry::Convex(convex) => probe.consider(convex, &self.tag, 0, nearest),
            Geometry::Mesh(mesh, pose) => {
                mesh.at(pose).sweep(
                    &probe.start(),
                    probe.capsule(),
                    probe.direction(),
                    probe.limit(nearest),
                    |triangle, index| {
                        probe.consider(&triangle.convex(), &self.tag, index, nearest);
                        probe.limit(nearest)
                    },
                );
            }
        }
    }

    /// Visits the whole piece if it is convex, and otherwise its triangles near the query.
    #[inline]
    fn for_each_near(
        &self,
        overlap: &Overlap<'_>,
        mut visit: impl FnMut(&Convex, u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        match &self.geometry {
            Geometry::Convex(convex) => visit(convex, 0),
            Geometry::Mesh(mesh, pose) => {
                let (core, radius) = overlap.rounded_bounds();
                mesh.at(pose).search(&core, radius, |triangle, index| visit(&triangle.convex(), index))
            }
        }
    }
}
