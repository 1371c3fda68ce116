//! The parts of a body type that ride bones, in the form that posing needs.

use std::collections::BTreeMap;

use bodyc_runtime::{Body, Bone, Id, Part, Stance};

use super::model::Component;
use crate::math::{Pose, Rotation, Vec3};

/// One part of a stance that rides a bone. Its lengths include the type's `scale`.
pub(crate) struct Rider {
    pub part: u32,
    pub bone: Id,
    /// The part as a game's pose moves it. It has its standing geometry, since a lower stance may squash its own.
    pub component: Component,
    /// The pose of the bone that `component` is in place for.
    pub bind_pose: Pose,
    /// The pose of the bone that the stance's own part is in place for.
    pub stance_pose: Pose,
}

impl Rider {
    /// The riders of one of a body's stances, in order of part. `components` are that stance's parts.
    pub fn all(body: &Body<'_>, stance: &Stance<'_>, components: &[Component]) -> Vec<Rider> {
        if body.bones().len() == 0 {
            return Vec::new();
        }
        // A stance may leave parts out, so they are matched by name. Those that share one keep their order.
        let mut standing: BTreeMap<Id, Vec<Part<'_>>> = BTreeMap::new();
        for part in body.parts() {
            standing.entry(part.id()).or_default().push(part);
        }
        standing.values_mut().for_each(|namesakes| namesakes.reverse());
        let pose_of = |bone: Bone<'_>| {
            let position = Vec3::from_f32(bone.position()) * f64::from(body.scale());
            Pose::new(position, Rotation::from_quaternion(bone.rotation().map(f64::from)))
        };
        let rider = |(part, index): (Part<'_>, u32)| {
            let rigid = standing.get_mut(&part.id()).and_then(Vec::pop).unwrap_or(part);
            let bone = part.bone()?;
            let bind_pose = pose_of(rigid.bone()?);
            let mut stance_pose = pose_of(bone);
            if stance_pose == bind_pose {
                // No clip has moved the bone, so it follows the part wherever the stance has put that.
                stance_pose.position += Vec3::from_f32(part.centre()) - Vec3::from_f32(rigid.centre());
            }
            let geometry = Component::all([rigid].into_iter(), None).next()?.geometry;
            let component = Component { geometry, ..Component::find(components, index)?.clone() };
            Some(Rider { part: index, bone: bone.id(), component, bind_pose, stance_pose })
        };
        stance.parts().zip(0..).filter_map(rider).collect()
    }

    /// The pose that moves `component` along with its bone, in the body's own space.
    #[inline]
    pub fn motion(&self, bone_pose: &Pose) -> Pose {
        let rotation = bone_pose.rotation * self.bind_pose.rotation.inverse();
        Pose::new(bone_pose.position - rotation * self.bind_pose.position, rotation)
    }
}
