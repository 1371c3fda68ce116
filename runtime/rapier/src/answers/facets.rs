//! A game's convex shapes as the simulation's, so that its casts can answer for them.

use std::sync::Arc;

use bodyc_sim::{Convex, Rotation, Vec3};
use rapier3d::geometry::{
    Cone, ConvexPolyhedron, Cuboid, Cylinder, Shape, SharedShape, Triangle, TypedShape,
};

use crate::roles::Facets;
use crate::space::widen;

/// A segment has no thickness, and a capsule must have some.
const HAIR: f64 = 1e-7;
/// A cone's facets stray this far from it, in metres, unless that would take more than `MOST_SIDES`.
const CONE_ERROR: f64 = 1e-4;
const MOST_SIDES: usize = 2048;

/// How far a shape's surface lies outside its core.
pub fn rounding(shape: &dyn Shape) -> f64 {
    f64::from(match shape.as_typed_shape() {
        TypedShape::RoundCuboid(it) => it.border_radius,
        TypedShape::RoundTriangle(it) => it.border_radius,
        TypedShape::RoundCylinder(it) => it.border_radius,
        TypedShape::RoundCone(it) => it.border_radius,
        TypedShape::RoundConvexPolyhedron(it) => it.border_radius,
        _ => 0.0,
    })
}

/// The core of a shape that takes no memory to convert.
pub fn plain(shape: &dyn Shape) -> Option<Convex> {
    // A rounded shape's core may be flat.
    let size = |half: f32| f64::from(if half == 0.0 { HAIR as f32 } else { half });
    let cuboid = |it: &Cuboid| {
        Convex::cuboid(Vec3::ZERO, it.half_extents.to_array().map(|half| 2.0 * size(half)), Rotation::NONE)
    };
    let cylinder = |it: &Cylinder| {
        Convex::cylinder(Vec3::ZERO, 2.0 * size(it.half_height), size(it.radius), Rotation::NONE)
    };
    let triangle = |it: &Triangle| Convex::triangle([it.a, it.b, it.c].map(widen));
    Some(match shape.as_typed_shape() {
        TypedShape::Ball(it) => Convex::sphere(Vec3::ZERO, it.radius.into()),
        TypedShape::Capsule(it) => {
            Convex::capsule(widen(it.segment.a), widen(it.segment.b), it.radius.into())
        }
        TypedShape::Segment(it) => Convex::capsule(widen(it.a), widen(it.b), HAIR),
        TypedShape::Cuboid(it) => cuboid(it),
        TypedShape::RoundCuboid(it) => cuboid(&it.inner_shape),
        TypedShape::Cylinder(it) => cylinder(it),
        TypedShape::RoundCylinder(it) => cylinder(&it.inner_shape),
        TypedShape::Triangle(it) => triangle(it)?,
        TypedShape::RoundTriangle(it) => triangle(&it.inner_shape)?,
        _ => return None,
    })
}

impl Facets {
    /// Converts `shape`, unless that is what they already stand for.
    pub fn update(&mut self, shape: &SharedShape) {
        if self.source.as_ref().is_some_and(|source| Arc::ptr_eq(&source.0, &shape.0)) {
            return;
        }
        *self = Facets::default();
        match shape.as_compound() {
            Some(compound) => (0..).zip(compound.shapes()).for_each(|(index, it)| self.add(index, &*it.1.0)),
            None => self.add(0, &*shape.0),
        }
        // Holding a shape makes Rapier copy it before any change, which would cost a mesh too much.
        self.source = (!self.parts.is_empty()).then(|| shape.clone());
    }

    fn add(&mut self, index: u32, shape: &dyn Shape) {
        let exact = match shape.as_typed_shape() {
            TypedShape::ConvexPolyhedron(it) => polyhedron(it),
            TypedShape::RoundConvexPolyhedron(it) => polyhedron(&it.inner_shape),
            TypedShape::Cone(it) => cone(it),
            TypedShape::RoundCone(it) => cone(&it.inner_shape),
            TypedShape::Custom(_) => None,
            _ => return,
        };
        self.is_rough |= exact.is_none();
        let rough = || {
            let around = shape.compute_local_aabb();
            let size = widen(around.extents()).to_array().map(|it| (it - 2.0 * rounding(shape)).max(HAIR));
            Convex::cuboid(widen(around.center()), size, Rotation::NONE)
        };
        self.parts.insert(index, exact.unwrap_or_else(rough));
    }
}

fn polyhedron(hull: &ConvexPolyhedron) -> Option<Convex> {
    let (points, triangles) = hull.to_trimesh();
    Convex::polyhedron(points.into_iter().map(widen).collect(), triangles)
}

fn cone(cone: &Cone) -> Option<Convex> {
    let (radius, half_height) = (f64::from(cone.radius), f64::from(cone.half_height));
    // Halving each side needs only square roots, which every machine rounds alike.
    let mut rim = vec![Vec3::X, Vec3::Z, -Vec3::X, -Vec3::Z];
    while rim.len() < MOST_SIDES && radius * (1.0 - ((rim[0] + rim[1]) * 0.5).length()) > CONE_ERROR {
        let sides = rim.iter().zip(rim.iter().cycle().skip(1));
        rim = sides.flat_map(|(&from, &to)| [from, (from + to) / (from + to).length()]).collect();
    }
    let apex = rim.len() as u32;
    let sides = (0..apex).map(|corner| [apex, (corner + 1) % apex, corner]);
    let base = (1..apex - 1).map(|corner| [0, corner, corner + 1]);
    let points = rim.into_iter().map(|it| it * radius - Vec3::Y * half_height).chain([Vec3::Y * half_height]);
    Convex::polyhedron(points.collect(), sides.chain(base).collect())
}
