//! A model type, unpacked into its colliders and its material.

use bodyc_runtime::{Id, Part, Solid, Stops, Type};

use super::shared::{self, MeshCache};
use super::surface::{SurfaceMaterials, Traction};
use crate::geometry::{Convex, Mesh};
use crate::math::{Bounds, Pose, Rotation, Vec3, max};
use crate::thing::Thing;
use crate::world::{Geometry, Piece, Tag};

/// What a solid or prop collides as, in its own space.
#[derive(Clone)]
pub(crate) struct Model {
    pub components: Vec<Component>,
    pub material: Material,
    pub is_movable: bool,
    /// Bounds around the solid components, or around the origin if there are none.
    pub bounds: Bounds,
}

/// The placeholder that a decoded fixture has until its real model is loaded.
impl Default for Model {
    fn default() -> Model {
        Model::new(Vec::new(), Material::default(), false)
    }
}

/// One collider of a type: its main shape, or one of its parts.
#[derive(Clone)]
pub(crate) struct Component {
    pub geometry: Geometry,
    /// The part's name and index, or `None` for the main shape.
    pub part: Option<(Id, u32)>,
    pub multiplier: f64,
    pub stops: Stops,
    pub is_trigger: bool,
    /// A part's traction. The main shape has that of its owner's [`Material`].
    pub traction: Option<Traction>,
    pub surface_materials: SurfaceMaterials,
}

/// A type's `physics`, `fall` and `surface`.
#[derive(Clone, Copy)]
pub(crate) struct Material {
    pub mass: f64,
    pub friction: f64,
    pub restitution: f64,
    pub has_gravity: bool,
    pub safe_speed: f64,
    pub fall_damage: f64,
    pub traction: Traction,
}

/// The material of solids that have no type. It equals that of a model which sets nothing.
impl Default for Material {
    fn default() -> Material {
        Material {
            mass: 1.0,
            friction: 0.4,
            restitution: 0.0,
            has_gravity: true,
            safe_speed: 0.0,
            fall_damage: 0.0,
            traction: Traction::default(),
        }
    }
}

impl Material {
    pub fn of(definition: &Type<'_>) -> Material {
        let physics = definition.physics();
        let fall = definition.fall();
        Material {
            mass: physics.mass.into(),
            friction: physics.friction.into(),
            restitution: physics.restitution.into(),
            has_gravity: physics.gravity,
            safe_speed: fall.safe_speed.into(),
            fall_damage: fall.damage.into(),
            traction: Traction::new(definition.surface().grip, definition.surface().speed),
        }
    }

    /// The damage of landing at `speed`. Bodies, corpses and props all use this curve.
    pub fn landing_damage(&self, speed: f64) -> f64 {
        max(speed - self.safe_speed, 0.0) * self.fall_damage
    }
}

impl Model {
    pub fn of(definition: &Type<'_>, meshes: Option<&MeshCache>) -> Model {
        let shape = definition.shape().zip(definition.shape_centre()).map(|(shape, centre)| {
            Component::whole(
                Geometry::Convex(Convex::shape(shape, Vec3::from_f32(centre), Rotation::NONE)),
                definition.stops(),
            )
        });
        let components = shape.into_iter().chain(Component::all(definition.parts(), meshes)).collect();
        Model::new(components, Material::of(definition), !definition.physics().immovable)
    }

    /// The model of a piece of a level's own collision.
    pub fn of_part(part: Part<'_>, meshes: Option<&MeshCache>) -> Model {
        Model::new(Component::all([part].into_iter(), meshes).collect(), Material::default(), false)
    }

    /// The model of a solid that has no type.
    pub fn plain(geometry: Geometry) -> Model {
        Model::new(vec![Component::whole(geometry, Stops::ALL)], Material::default(), false)
    }

    fn new(components: Vec<Component>, material: Material, is_movable: bool) -> Model {
        let solid = components
            .iter()
            .filter(|component| !component.is_trigger)
            .map(|component| component.geometry.bounds());
        let bounds = solid.reduce(|a, b| a.union(&b)).unwrap_or(Bounds::new(Vec3::ZERO, Vec3::ZERO));
        Model { components, material, is_movable, bounds }
    }
}

impl Component {
    pub fn whole(geometry: Geometry, stops: Stops) -> Component {
        Component {
            geometry,
            part: None,
            multiplier: 1.0,
            stops,
            is_trigger: false,
            traction: None,
            surface_materials: SurfaceMaterials::Uniform(None),
        }
    }

    /// Finds a part by its index in a list of components, which are in order of that index.
    #[inline]
    pub fn find(components: &[Component], part_index: u32) -> Option<&Component> {
        let index_of = |component: &Component| component.part.map(|(_, index)| index);
        components.get(components.binary_search_by_key(&Some(part_index), index_of).ok()?)
    }

    pub fn all<'a>(
        parts: impl Iterator<Item = Part<'a>>,
        meshes: Option<&MeshCache>,
    ) -> impl Iterator<Item = Component> {
        parts.zip(0..).filter_map(move |(part, index)| {
            Some(Component {
                geometry: geometry_of(&part, meshes)?,
                part: Some((part.id(), index)),
                multiplier: part.damage().into(),
                stops: part.stops(),
                is_trigger: part.is_trigger(),
                traction: Some(Traction::new(part.surface().grip, part.surface().speed)),
                surface_materials: SurfaceMaterials::of(&part),
            })
        })
    }

    pub fn piece(&self, thing: Thing, layers: u32, velocity: Vec3, scale: f64, pose: &Pose) -> Piece {
        let tag =
            Tag { thing, stops: self.stops, layers, part: self.part, multiplier: self.multiplier, velocity };
        Piece::new(tag, self.geometry.placed(scale, pose))
    }
}

fn geometry_of(part: &Part<'_>, meshes: Option<&MeshCache>) -> Option<Geometry> {
    Some(match part.solid() {
        Solid::Shape(shape) => {
            // Degrees make quarter turns exact, and the pack's single-precision quaternion does not.
            let rotation = Rotation::from_degrees(part.rotation_degrees().map(f64::from));
            Geometry::Convex(Convex::shape(shape, Vec3::from_f32(part.centre()), rotation))
        }
        Solid::Hull(hull) => Geometry::Convex(Convex::hull(&hull)),
        Solid::Walk(walk) => {
            let triangles = meshes.map_or_else(|| shared::build(&walk), |meshes| meshes.get(&walk))?;
            Geometry::Mesh(Mesh::new(triangles), Pose::default())
        }
        _ => return None,
    })
}
