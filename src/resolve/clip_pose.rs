//! Moves the parts that ride bones to where one frame of a clip has those bones.

use super::bones::PartBone;
use super::parts::{NodeMove, Part, PartGeometry};
use super::rotation::rigid;
use crate::mesh::{Frame, Transform, Vector, euler_degrees};

impl PartBone<'_> {
    /// How the bone has moved from its rest pose, in the model's units.
    pub(super) fn motion(&self) -> Transform {
        self.pose * self.bone.rest.inverse().unwrap_or(Transform::IDENTITY)
    }
}

impl Part<'_> {
    /// Puts the part where `frame` has its bone, if it has one. It keeps its size, in a stance that is `squash` times
    /// as tall as standing.
    pub(super) fn follow_bone(&mut self, frame: &Frame, squash: f64, mesh_scale: f64) {
        let Some(bone) = &mut self.bone else { return };
        bone.pose = frame.bones[bone.index];
        let motion = bone.motion();
        match self.form {
            PartGeometry::Solid(_) => {
                self.at = (motion.point(Vector(bone.rest_at) * (1.0 / mesh_scale)) * mesh_scale).0;
                self.rotation = euler_degrees((motion * rigid(Vector::ZERO, bone.rest_rotation)).axes());
            }
            PartGeometry::Node(_) => self.moved = Some(Box::new(NodeMove { transform: motion, squash })),
        }
    }
}
