//! A pack's colliders as [parry](parry3d)'s shapes, placed and scaled, for a game that has physics of its own and needs no
//! simulation. Needs the `parry` feature.
//!
//! ```no_run
//! use bodyc_runtime::Pack;
//! use bodyc_runtime::parry::Shapes;
//!
//! let bytes = std::fs::read("game.bodypack")?;
//! let pack = Pack::open(&bytes)?;
//! for collider in Shapes::new().level(pack.level("crypt")?) {
//!     println!("{:?} at {}", collider.shape.shape_type(), collider.pose.translation);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[doc(hidden)]
pub mod convert;

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use convert::OffsetShape;
pub use parry3d;
use parry3d::math::{Pose, Rotation, Vector};
use parry3d::shape::SharedShape;

use crate::blueprint::Setting;
use crate::body::{Stance, Turn};
use crate::geometry::Geometry;
use crate::level::Level;
use crate::part::{Part, Solid};
use crate::placed::{Placed, PlacedKind};
use crate::shape::Shape;
use crate::stops::Stops;
use crate::types::Type;

/// Nothing reaches farther from its origin than this many metres, so that parry's squares of lengths stay finite.
const MAX_LENGTH: f32 = 1e9;

/// The address of a geometry's record, whether it is a hull, and the bits of its scale and squash.
type GeometryKey = (usize, bool, [u32; 2]);

/// One shape, and where it is.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Collider<'a> {
    /// The shape, with every scale applied.
    pub shape: SharedShape,
    /// Where the shape is: in its owner's space, or in the level's if it is `placed`.
    pub pose: Pose,
    /// What it stops. A trigger stops nothing.
    pub stops: Stops,
    /// Whether it is a part with `solid = false`, or a level's volume.
    pub is_trigger: bool,
    /// The part that it is. A `shape`, a box and a volume are no part.
    pub part: Option<Part<'a>>,
    /// The solid, volume or body of a level that it belongs to.
    pub placed: Option<Placed<'a>>,
}

/// Makes [`Collider`]s. Those that have the same hull or triangles at the same scale share one shape, so keep one of these
/// for as long as its pack.
///
/// A `scale` multiplies the type's own. A collider is left out if that is not above zero, or makes it over a million
/// kilometres across.
#[derive(Clone, Debug, Default)]
pub struct Shapes<'a> {
    /// The stored geometry keeps its pack borrowed, so that its address is not used again.
    built: BTreeMap<GeometryKey, (Geometry<'a>, Option<OffsetShape>)>,
}

impl<'a> Shapes<'a> {
    /// One that has made nothing yet.
    pub fn new() -> Shapes<'a> {
        Shapes::default()
    }

    /// What a model collides as: its `shape`, if it has one, and then its parts.
    pub fn model(&mut self, model: &Type<'a>, scale: f32) -> Vec<Collider<'a>> {
        let whole = model.shape().zip(model.shape_centre());
        let whole = whole.and_then(|(shape, centre)| built_in(shape, centre.into(), scale, model.stops()));
        whole.into_iter().chain(self.parts(model.parts(), scale)).collect()
    }

    /// The shape that a body moves as in a stance, standing on the origin.
    pub fn stance(&mut self, stance: &Stance<'a>, scale: f32) -> Option<Collider<'a>> {
        standing(stance.shape(), scale, stance.owner.stops())
    }

    /// Any parts, such as the hit parts that [`Stance::parts`] gives.
    pub fn parts(&mut self, parts: impl IntoIterator<Item = Part<'a>>, scale: f32) -> Vec<Collider<'a>> {
        parts.into_iter().filter_map(|part| self.part(part, scale)).collect()
    }

    /// The solids and props that are there when a level starts. Its volumes and bodies are left out.
    pub fn level(&mut self, level: Level<'a>) -> Vec<Collider<'a>> {
        let solids =
            level.placements().filter(|placed| placed.is_active() && placed.kind().table() == "solid");
        solids.flat_map(|placed| self.placed(placed)).collect()
    }

    /// One thing of a level, where it starts. A volume is a box that is a trigger, and a body is its stance's shape.
    pub fn placed(&mut self, placed: Placed<'a>) -> Vec<Collider<'a>> {
        let vector = |point: [f64; 3]| Vector::from(point.map(|length| length as f32));
        let scale = placed.scale() as f32;
        let mut pose = Pose::from_parts(vector(placed.position()), rotation(placed.rotation_degrees()));
        let filling = |centre: Vector, scale: f32, stops: Stops| {
            let (min, max) = placed.bounds()?;
            let [width, height, depth] = [0, 1, 2].map(|axis| (max[axis] - min[axis]) as f32);
            built_in(Shape::Box { width, height, depth }, centre, scale, stops)
        };
        let middle = placed.bounds().map_or(Vector::ZERO, |(min, max)| vector(min).midpoint(vector(max)));
        if placed.bounds().is_some() {
            // What has corners is given in the level's space.
            pose.translation = Vector::ZERO;
        }
        let mut colliders = match (placed.kind(), placed.placed_type()) {
            (PlacedKind::Box, _) => Vec::from_iter(filling(middle, scale, Stops::ALL)),
            (PlacedKind::Shape, _) => {
                Vec::from_iter(placed.shape().and_then(|it| standing(it, scale, Stops::ALL)))
            }
            (PlacedKind::Collision, _) => self.parts(placed.collision(), scale),
            (PlacedKind::Model, model) => model.map_or_else(Vec::new, |model| self.model(&model, scale)),
            (PlacedKind::Body, body) => {
                let name = placed.level.pack.name_id(placed.record.stance);
                let stance = body.and_then(|body| body.as_body()).map(|body| body.stance(name));
                if stance.is_some_and(|stance| stance.turn() == Turn::None) {
                    pose.rotation = Rotation::IDENTITY;
                }
                Vec::from_iter(stance.and_then(|stance| self.stance(&stance, scale)))
            }
            (PlacedKind::Liquid | PlacedKind::Ladder | PlacedKind::Portal | PlacedKind::Trigger, _) => {
                pose.translation = middle;
                Vec::from_iter(
                    filling(Vector::ZERO, 1.0, Stops::NONE).map(|it| Collider { is_trigger: true, ..it }),
                )
            }
        };
        let stops = placed.setting(Setting::Stops).map(|[bits, ..]| Stops::from_bits(bits as u8));
        for collider in &mut colliders {
            collider.pose = pose * collider.pose;
            collider.stops = stops.filter(|_| !collider.is_trigger).unwrap_or(collider.stops);
            collider.placed = Some(placed);
        }
        colliders
    }

    fn part(&mut self, part: Part<'a>, scale: f32) -> Option<Collider<'a>> {
        let (shape, pose) = match part.solid() {
            Solid::Shape(shape) => {
                let Collider { shape, pose, .. } =
                    built_in(shape, part.centre().into(), scale, part.stops())?;
                (shape, Pose::from_parts(pose.translation, Rotation::from_array(part.rotation()).normalize()))
            }
            solid @ (Solid::Hull(geometry) | Solid::Walk(geometry)) => {
                let geometry = Geometry { scale: geometry.scale * scale, ..geometry };
                let (shape, offset) = self.geometry(geometry, matches!(solid, Solid::Hull(_)))?;
                (shape, Pose::from_translation(offset))
            }
        };
        Some(Collider {
            shape,
            pose,
            stops: part.stops(),
            is_trigger: part.is_trigger(),
            part: Some(part),
            placed: None,
        })
    }

    fn geometry(&mut self, geometry: Geometry<'a>, is_hull: bool) -> Option<OffsetShape> {
        let address = core::ptr::from_ref(geometry.record).addr();
        let key = (address, is_hull, [geometry.scale, geometry.squash].map(f32::to_bits));
        let build = || {
            let points = geometry.points().map(Vector::from);
            if geometry.scale <= 0.0 || !points.clone().all(is_in_range) {
                return None;
            }
            let triangles = Vec::from_iter(geometry.triangles());
            match is_hull {
                true => Some(convert::hull(points, &triangles)),
                false => Some((convert::triangle_mesh(points.collect(), triangles)?, Vector::ZERO)),
            }
        };
        self.built.entry(key).or_insert_with(|| (geometry, build())).1.clone()
    }
}

fn built_in<'a>(shape: Shape, centre: Vector, scale: f32, stops: Stops) -> Option<Collider<'a>> {
    (scale > 0.0 && is_in_range(Vector::from(shape.size()) * scale)).then(|| Collider {
        shape: convert::built_in(shape, scale),
        pose: Pose::from_translation(centre * scale),
        stops,
        is_trigger: false,
        part: None,
        placed: None,
    })
}

fn standing<'a>(shape: Shape, scale: f32, stops: Stops) -> Option<Collider<'a>> {
    built_in(shape, Vector::Y * (shape.height() / 2.0), scale, stops)
}

fn is_in_range(lengths: Vector) -> bool {
    lengths.abs().cmple(Vector::splat(MAX_LENGTH)).all()
}

/// Degrees about the fixed X, Y and Z axes, applied Z, then X, then Y.
fn rotation(degrees: [f64; 3]) -> Rotation {
    let [x, y, z] = degrees.map(|angle| (angle % 360.0).to_radians() as f32);
    Rotation::from_rotation_y(y) * Rotation::from_rotation_x(x) * Rotation::from_rotation_z(z)
}
