//! Describes and stores a placed solid. A prop has the same data, and more.

use std::sync::Arc;

use bodyc_runtime::{Id, Shape, Stops};
use serde::{Deserialize, Serialize};

use super::motion::{Drive, PoseChange};
use super::path::Path;
use crate::content::{Catalogue, Component, Material, Model, SourcePack, Traction};
use crate::error::Error;
use crate::geometry::{Convex, Mesh, Primitive, Triangles};
use crate::math::{Bounds, Pose, Rotation, Vec3, clamp};
use crate::serialization::{digest, id};
use crate::slots::Slotted;
use crate::thing::{Kind, Thing};
use crate::validate;
use crate::world::{Geometry, Piece};

/// A solid that has no type, in its own space. It stops everything, unless its [`Placement`] says otherwise.
#[derive(Clone, Serialize, Deserialize)]
pub struct Solid {
    pub(crate) source: Source,
    pub(crate) triangles: Option<Arc<Triangles>>,
}

/// Where a fixture's geometry comes from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Source {
    Model {
        source_pack: SourcePack,
        #[serde(with = "id")]
        id: Id,
    },
    Primitive {
        primitive: Primitive,
        centre: Vec3,
    },
    /// A mesh, named by its hash so that hashing the state does not read every triangle.
    Triangles(u64),
    /// A piece of a level's own collision.
    Level {
        source_pack: SourcePack,
        #[serde(with = "id")]
        level: Id,
        #[serde(with = "id")]
        placement: Id,
    },
}

impl Source {
    /// The pack that holds the geometry, if a pack does.
    pub fn pack_mut(&mut self) -> Option<&mut SourcePack> {
        match self {
            Source::Model { source_pack, .. } | Source::Level { source_pack, .. } => Some(source_pack),
            Source::Primitive { .. } | Source::Triangles(_) => None,
        }
    }

    /// Finds the geometry in its pack. Also returns the source as it is now, since a type may have been renamed.
    pub fn load(self, catalogue: &mut Catalogue) -> Result<(Source, Arc<Model>), Error> {
        match self {
            Source::Model { source_pack, id } => {
                let (id, model) = catalogue.model(source_pack, id.into())?;
                Ok((Source::Model { source_pack, id }, model))
            }
            Source::Level { source_pack, level, placement } => {
                Ok((self, catalogue.level_collision(source_pack, level, placement)?))
            }
            Source::Primitive { .. } | Source::Triangles(_) => Err(Error::Damaged),
        }
    }
}

impl Solid {
    /// The box between two corners.
    pub fn between(min: impl Into<Vec3>, max: impl Into<Vec3>) -> Solid {
        let bounds = Bounds::new(min, max);
        let source = Source::Primitive {
            primitive: Primitive::cuboid(bounds.max - bounds.min),
            centre: bounds.centre(),
        };
        Solid { source, triangles: None }
    }

    /// A built-in solid that stands on the origin.
    pub fn shape(shape: Shape) -> Solid {
        let primitive = Primitive::of(shape);
        Solid {
            source: Source::Primitive { primitive, centre: Vec3::up(primitive.size.y / 2.0) },
            triangles: None,
        }
    }

    /// Triangles that block from both sides. Clones and placements share them and their index.
    ///
    /// # Errors
    ///
    /// When there are none, an index is out of range or a point is not finite.
    pub fn triangles(points: Vec<[f32; 3]>, triangles: Vec<[u32; 3]>) -> Result<Solid, Error> {
        let rule = "a mesh needs a triangle, indices that are in range and points that are finite";
        let triangles = Triangles::new(points, triangles).ok_or(Error::BadValue(rule))?;
        Ok(Solid { source: Source::Triangles(digest(&triangles)), triangles: Some(Arc::new(triangles)) })
    }

    pub(crate) fn model(&self) -> Result<Arc<Model>, Error> {
        let geometry = match (self.source, &self.triangles) {
            (Source::Primitive { primitive, centre }, _) => {
                Error::unless(primitive.is_valid(), "a solid's sizes must be above zero")?;
                Geometry::Convex(primitive.at(centre, &Rotation::NONE))
            }
            (Source::Triangles(_), Some(triangles)) => {
                Geometry::Mesh(Mesh::new(triangles.clone()), Pose::default())
            }
            _ => return Err(Error::Damaged),
        };
        Ok(Arc::new(Model::plain(geometry)))
    }
}

impl std::fmt::Debug for Solid {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Solid").field(&self.source).finish()
    }
}

/// Where a solid or a model goes. The default is the origin, at rest.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Placement {
    pub(crate) pose: Pose,
    pub(crate) scale: f64,
    pub(crate) velocity: Vec3,
    pub(crate) stops: Option<u8>,
    /// `None` stands for the default, which keeps the snapshot of a still level small.
    #[serde(default)]
    pub(crate) drive: Option<Drive>,
}

impl Default for Placement {
    fn default() -> Placement {
        Placement::at(Vec3::ZERO)
    }
}

impl Placement {
    /// A placement with the origin at `position`.
    pub fn at(position: impl Into<Vec3>) -> Placement {
        Placement { pose: Pose::at(position), scale: 1.0, velocity: Vec3::ZERO, stops: None, drive: None }
    }

    /// Sets the rotation about the origin.
    #[must_use]
    pub fn turned(self, rotation: Rotation) -> Placement {
        Placement { pose: Pose { rotation, ..self.pose }, ..self }
    }

    /// Sets the rotation to a turn about Y, in degrees.
    #[must_use]
    pub fn yaw(self, degrees: f64) -> Placement {
        self.turned(Rotation::from_yaw(degrees))
    }

    /// Sets the scale about the origin.
    #[must_use]
    pub fn scale(self, scale: f64) -> Placement {
        Placement { scale, ..self }
    }

    /// Sets the velocity. A solid that has one is a lift, and a prop starts with it.
    #[must_use]
    pub fn velocity(self, velocity: impl Into<Vec3>) -> Placement {
        Placement { velocity: velocity.into(), ..self }
    }

    /// Sets the spin: an axis in the world, times degrees a second. A solid turns about its
    /// [pivot](Placement::pivot), and a prop about its centre.
    #[must_use]
    #[doc(alias = "angular_velocity")]
    pub fn spin(self, spin: impl Into<Vec3>) -> Placement {
        self.with_drive(Drive { spin: spin.into(), ..self.drive() })
    }

    /// Sets the point that a solid spins about, in its own space and before its scale. The default is its origin.
    #[must_use]
    #[doc(alias = "hinge")]
    pub fn pivot(self, pivot: impl Into<Vec3>) -> Placement {
        self.with_drive(Drive { pivot: pivot.into(), ..self.drive() })
    }

    /// Makes a solid a conveyor, whose surface runs at this velocity on the solid's own axes.
    #[must_use]
    #[doc(alias = "surface_velocity")]
    pub fn conveyor(self, velocity: impl Into<Vec3>) -> Placement {
        self.with_drive(Drive { conveyor: velocity.into(), ..self.drive() })
    }

    #[inline]
    pub(crate) fn drive(&self) -> Drive {
        self.drive.unwrap_or_default()
    }

    fn with_drive(self, drive: Drive) -> Placement {
        Placement { drive: (drive != Drive::default()).then_some(drive), ..self }
    }

    /// Makes all the solid parts stop just these, whatever their type says.
    #[must_use]
    pub fn stops(self, stops: Stops) -> Placement {
        Placement { stops: Some(stops.to_bits()), ..self }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        validate::pose(&self.pose)?;
        validate::scale(self.scale)?;
        validate::velocity(self.velocity)
    }
}

/// How one solid's or prop's `physics` and `surface` differ from its type's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tuning {
    /// The mass in kilograms. A value that is not above zero, or not finite, becomes 1.
    pub mass: Option<f64>,
    /// The friction, which is clamped to between 0 and 1.
    pub friction: Option<f64>,
    /// The restitution, which is clamped to between 0 and 1.
    pub restitution: Option<f64>,
    /// Whether it falls.
    pub gravity: Option<bool>,
    /// The `surface.grip` of all its parts, which is clamped to between 0 and 100.
    #[serde(default)]
    pub surface_grip: Option<f64>,
    /// The `surface.speed` of all its parts, which is clamped to between 0 and 100.
    #[serde(default)]
    pub surface_speed: Option<f64>,
}

impl Tuning {
    pub(crate) fn clamped(self) -> Tuning {
        let share = |value: f64| clamp(value, 0.0, 1.0);
        let multiplier = |value: f64| clamp(value, 0.0, Traction::MAX);
        let mass = self.mass.map(|mass| if (1e-30..=1e30).contains(&mass) { mass } else { 1.0 });
        Tuning {
            mass,
            friction: self.friction.map(share),
            restitution: self.restitution.map(share),
            surface_grip: self.surface_grip.map(multiplier),
            surface_speed: self.surface_speed.map(multiplier),
            ..self
        }
    }
}

/// A model that has been placed in the level. It is all of a solid's state, and part of a prop's.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Fixture {
    pub source: Source,
    pub placement: Placement,
    /// The position before the last tick.
    pub previous: Vec3,
    pub tuning: Tuning,
    pub layers: u32,
    pub is_active: bool,
    #[serde(skip)]
    pub model: Arc<Model>,
    #[serde(default)]
    pub pose_change: Option<PoseChange>,
    /// How far it turned in the last tick, as an axis times degrees.
    #[serde(default)]
    pub last_turn: Vec3,
    /// While a solid has one, it sets the velocity on each tick.
    #[serde(default)]
    pub path: Option<Path>,
    #[serde(default)]
    pub user_data: u64,
    /// Once it has moved, a hash of the pose that it was added with.
    #[serde(default)]
    pub moved_from: Option<u64>,
}

impl Slotted for Fixture {
    const KIND: Kind = Kind::Solid;
}

impl Fixture {
    pub fn new(source: Source, model: Arc<Model>, placement: Placement) -> Fixture {
        Fixture {
            source,
            placement,
            previous: placement.pose.position,
            tuning: Tuning::default(),
            layers: 1,
            is_active: true,
            model,
            pose_change: None,
            last_turn: Vec3::ZERO,
            path: None,
            user_data: 0,
            moved_from: None,
        }
    }

    pub fn check(&self) -> Result<(), Error> {
        self.placement.check()?;
        Error::unless(self.traction(None).is_valid(), "a surface's grip and speed must be from 0 to 100")?;
        self.check_motion()?;
        let Bounds { min, max } = self.bounds();
        Error::unless(
            min.is_valid() && max.is_valid(),
            "all of a solid must lie within 10,000 km of the origin",
        )
    }

    pub fn material(&self) -> Material {
        let usual = self.model.material;
        let tuning = &self.tuning;
        Material {
            mass: tuning.mass.unwrap_or(usual.mass),
            friction: tuning.friction.unwrap_or(usual.friction),
            restitution: tuning.restitution.unwrap_or(usual.restitution),
            has_gravity: tuning.gravity.unwrap_or(usual.has_gravity),
            ..usual
        }
    }

    /// The traction of one part, or with `None` of the main shape.
    #[inline]
    pub fn traction(&self, part_index: Option<u32>) -> Traction {
        let of_part = part_index.and_then(|index| Component::find(&self.model.components, index)?.traction);
        let usual = of_part.unwrap_or(self.model.material.traction);
        Traction {
            grip: self.tuning.surface_grip.unwrap_or(usual.grip),
            speed: self.tuning.surface_speed.unwrap_or(usual.speed),
        }
    }

    /// The solid pieces, or else the triggers, in world space.
    pub fn pieces(&self, thing: Thing, velocity: Vec3, are_triggers: bool) -> impl Iterator<Item = Piece> {
        let Placement { pose, scale, stops, .. } = &self.placement;
        self.model.components.iter().filter(move |component| component.is_trigger == are_triggers).map(
            move |component| {
                let mut piece = component.piece(thing, self.layers, velocity, *scale, pose);
                piece.tag.stops = stops.filter(|_| !are_triggers).map_or(component.stops, Stops::from_bits);
                piece
            },
        )
    }

    /// The convex shapes that a prop moves as, in world space. A walk surface moves as the box around it.
    pub fn convex_shapes(&self, thing: Thing) -> impl Iterator<Item = Convex> {
        self.pieces(thing, Vec3::ZERO, false).map(|piece| match piece.geometry {
            Geometry::Convex(convex) => convex,
            Geometry::Mesh(mesh, pose) => Convex::filling(&mesh.bounds()).posed(&pose),
        })
    }

    /// Whether any solid piece stops all of `stops`.
    pub fn stops(&self, stops: Stops) -> bool {
        let mut solid = self.model.components.iter().filter(|component| !component.is_trigger);
        solid.any(|component| self.placement.stops.map_or(component.stops, Stops::from_bits).contains(stops))
    }

    /// The centre of the solid pieces' bounds, in the fixture's own space.
    pub fn centre(&self) -> Vec3 {
        self.model.bounds.centre() * self.placement.scale
    }

    pub fn bounds(&self) -> Bounds {
        let Placement { pose, scale, .. } = &self.placement;
        Bounds::new(self.model.bounds.min * *scale, self.model.bounds.max * *scale).posed(pose)
    }

    /// A box around the solid pieces, which turns with them.
    pub fn bounding_box(&self) -> Convex {
        Convex::filling(&self.model.bounds).scaled(self.placement.scale).posed(&self.placement.pose)
    }

    /// Whether both fixtures have the same pieces, perhaps in different places.
    pub fn has_pieces_of(&self, other: &Fixture) -> bool {
        let key = |fixture: &Fixture| {
            let Placement { scale, stops, .. } = fixture.placement;
            (scale, stops, fixture.layers, fixture.is_active, Arc::as_ptr(&fixture.model))
        };
        key(self) == key(other)
    }

    /// Whether the broad phase would hold the same data for both fixtures.
    pub fn is_indexed_like(&self, other: &Fixture) -> bool {
        let key = |fixture: &Fixture| {
            (fixture.placement, fixture.previous, fixture.last_turn, fixture.path.is_some())
        };
        self.has_pieces_of(other) && key(self) == key(other)
    }
}
