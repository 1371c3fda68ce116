//! parry's general queries, over its own hierarchies: one of the terrain's triangles and one of the blocks.

use rapier3d::parry::query::{self, Contact, ShapeCastOptions};
use rapier3d::parry::shape::CompositeShapeRef;
use rapier3d::prelude::{Compound, Pose, Shape, SharedShape, TriMesh, Vector};

use crate::level::Level;

pub fn terrain(level: &Level) -> TriMesh {
    TriMesh::new(level.points.iter().map(|&it| it.into()).collect(), level.triangles.clone()).unwrap()
}

pub fn blocks(level: &Level) -> impl Iterator<Item = (Pose, SharedShape)> {
    level.blocks.iter().map(|block| {
        let [x, y, z] = block.size.map(|size| size / 2.0);
        (Pose::new(block.centre.into(), Vector::Y * block.yaw.to_radians()), SharedShape::cuboid(x, y, z))
    })
}

pub struct Parry {
    terrain: TriMesh,
    blocks: Compound,
}

impl Parry {
    pub fn new(level: &Level) -> Parry {
        Parry { terrain: terrain(level), blocks: Compound::new(blocks(level).collect()) }
    }

    /// The distance to the first hit.
    pub fn cast(&self, shape: &dyn Shape, pose: &Pose, direction: Vector, length: f32) -> Option<f32> {
        let (dispatcher, within) =
            (&query::DefaultQueryDispatcher, ShapeCastOptions::with_max_time_of_impact);
        let block =
            CompositeShapeRef(&self.blocks).cast_shape(dispatcher, pose, direction, shape, within(length));
        let block = block.map(|(_, hit)| hit.time_of_impact);
        let options = within(block.unwrap_or(length));
        let ground = CompositeShapeRef(&self.terrain).cast_shape(dispatcher, pose, direction, shape, options);
        ground.map(|(_, hit)| hit.time_of_impact).or(block)
    }

    /// A contact for each block and triangle that it overlaps, as the simulation gives.
    pub fn overlap(&self, shape: &dyn Shape, pose: &Pose, contacts: &mut Vec<Contact>) {
        contacts.clear();
        self.any_near(shape, pose, |place, target| {
            contacts.extend(query::contact(place, target, pose, shape, 0.0).unwrap());
            false
        });
    }

    pub fn check(&self, shape: &dyn Shape, pose: &Pose) -> bool {
        self.any_near(shape, pose, |place, target| {
            query::intersection_test(place, target, pose, shape).unwrap().intersecting
        })
    }

    pub fn any_near(
        &self,
        shape: &dyn Shape,
        pose: &Pose,
        mut test: impl FnMut(&Pose, &dyn Shape) -> bool,
    ) -> bool {
        let around = shape.compute_aabb(pose);
        let mut blocks =
            self.blocks.bvh().intersect_aabb(&around).map(|it| &self.blocks.shapes()[it as usize]);
        blocks.any(|(place, block)| test(place, &*block.0))
            || self
                .terrain
                .bvh()
                .intersect_aabb(&around)
                .any(|it| test(&Pose::IDENTITY, &self.terrain.triangle(it)))
    }
}
