//! Converts the simulation's pieces to Rapier's shapes.

use std::collections::BTreeMap;
use std::sync::Arc;

use bodyc_runtime::parry::convert::{self, OffsetShape};
use bodyc_sim::{Convex, Error, Form, Geometry, Mesh, Pose, Vec3};
use rapier3d::geometry::SharedShape;
use rapier3d::math::Vector;

use crate::math::{compose, from_rapier, max_abs, rotation_from_y, to_rapier};

const UNKNOWN: Error = Error::Unsupported("this version of bodyc-rapier does not know that kind of shape");

/// A shape, and where its origin is in the world.
pub type PlacedShape = (SharedShape, Pose);

/// Caches triangle meshes, so that every placement of a mesh at one scale shares one shape and its BVH.
#[derive(Default)]
pub struct MeshCache {
    /// Keyed by the address of the triangles and by the mesh's extent. The stored `Mesh` keeps that address
    /// from being reused.
    built: BTreeMap<(usize, u64), (Mesh, SharedShape)>,
    /// The number of entries that were left when unused ones were last dropped.
    kept: usize,
}

impl MeshCache {
    /// Converts a piece of the level, which may stay a triangle mesh because it never falls.
    pub fn shape(&mut self, geometry: &Geometry) -> Result<PlacedShape, Error> {
        let Geometry::Mesh(mesh, pose) = geometry else { return dynamic_shape(geometry) };
        let key =
            (mesh.triangles().as_ptr().addr(), mesh.points().map(max_abs).fold(0.0, f64::max).to_bits());
        if let Some((_, shape)) = self.built.get(&key) {
            return Ok((shape.clone(), *pose));
        }
        if self.built.len() > 2 * self.kept {
            self.built.retain(|_, (_, shape)| Arc::strong_count(&shape.0) > 1);
            self.kept = self.built.len();
        }
        let points = mesh.points().map(to_rapier).collect();
        let triangles = mesh.triangles().to_vec();
        let shape = convert::triangle_mesh(points, triangles)
            .ok_or(Error::Unsupported("Rapier cannot hold these triangles"))?;
        self.built.insert(key, (mesh.clone(), shape.clone()));
        Ok((shape, *pose))
    }
}

/// Converts a piece that may fall. A triangle mesh becomes its bounding box, as it does for the simulation's
/// own props.
#[deny(clippy::wildcard_enum_match_arm, reason = "new geometry needs a Rapier shape")]
pub fn dynamic_shape(geometry: &Geometry) -> Result<PlacedShape, Error> {
    match geometry {
        Geometry::Convex(shape) => convex(shape),
        Geometry::Mesh(mesh, pose) => Ok(placed(convert::box_around(mesh.points().map(to_rapier)), pose)),
        _ => Err(UNKNOWN),
    }
}

#[deny(clippy::wildcard_enum_match_arm, reason = "a new form needs a Rapier shape")]
fn convex(convex: &Convex) -> Result<PlacedShape, Error> {
    let along =
        |[a, b]: [Vec3; 2]| ((b - a).length() as f32 / 2.0, Pose::new((a + b) * 0.5, rotation_from_y(b - a)));
    Ok(match convex.form() {
        Form::Capsule { ends: [a, b], radius } if a == b => (SharedShape::ball(radius as f32), Pose::at(a)),
        Form::Capsule { ends, radius } => {
            let (half_height, pose) = along(ends);
            (SharedShape::capsule_y(half_height, radius as f32), pose)
        }
        Form::Cylinder { ends, radius } => {
            let (half_height, pose) = along(ends);
            (convert::cylinder(half_height, radius as f32), pose)
        }
        Form::Box { pose, size } => (convert::cuboid(to_rapier(size * 0.5)), pose),
        Form::Triangle([a, b, c]) => {
            (SharedShape::triangle(Vector::ZERO, to_rapier(b - a), to_rapier(c - a)), Pose::at(a))
        }
        Form::Hull { points, triangles, pose, scale } => {
            placed(convert::hull(points.iter().map(|&point| to_rapier(point * scale)), triangles), &pose)
        }
        _ => return Err(UNKNOWN),
    })
}

fn placed((shape, offset): OffsetShape, pose: &Pose) -> PlacedShape {
    (shape, if offset == Vector::ZERO { *pose } else { compose(pose, &Pose::at(from_rapier(offset))) })
}
