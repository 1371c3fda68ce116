//! The call that poses a living body's parts by their bones.

use bodyc_runtime::Id;
use serde_bytes::ByteBuf;

use super::Simulation;
use crate::body::BonePose;
use crate::error::Error;
use crate::math::Pose;
use crate::saving::Input;
use crate::thing::Thing;
use crate::validate;

impl Simulation {
    /// Moves the parts of a living body with its bones. The shape that it moves as does not change.
    ///
    /// Give one pose for each of the [bones](bodyc_runtime::Body::bones) of the type that it
    /// [wears](crate::BodyView::wears), in that order, or none to put its parts back where its stance has them. Poses are
    /// in the model space of its `mesh`, so they leave out the body's position, its yaw and every scale. Positions are
    /// rounded to 32 bits and rotations to 16.
    ///
    /// The pose lasts until the next call or a respawn, and a corpse keeps the one that it died in. If the body's type
    /// changes, bones are matched by name.
    ///
    /// # Errors
    ///
    /// When the thing is not a living body, the number of poses is wrong, or one is not finite. Nothing has then changed.
    #[doc(alias("animate", "hitbox", "skeleton"))]
    pub fn pose_bones(&mut self, body: Thing, poses: impl IntoIterator<Item = Pose>) -> Result<(), Error> {
        self.set_bone_poses(body, poses.into_iter(), |bone, pose| {
            validate::pose(&pose)?;
            Ok(BonePose::new(bone, &pose))
        })
    }

    /// Makes the call from the bytes that it recorded, since rounding a second time might move a bit.
    pub(crate) fn pose_bones_as_recorded(&mut self, body: Thing, bytes: &[u8]) -> Result<(), Error> {
        let (poses, []) = bytes.as_chunks::<{ BonePose::BYTES }>() else { return Err(Error::Damaged) };
        self.set_bone_poses(body, poses.iter(), |bone, bytes| {
            Some(BonePose::from_bytes(bone, bytes)).filter(BonePose::is_valid).ok_or(Error::Damaged)
        })
    }

    fn set_bone_poses<T>(
        &mut self,
        body: Thing,
        mut poses: impl Iterator<Item = T>,
        convert: impl Fn(Id, T) -> Result<BonePose, Error>,
    ) -> Result<(), Error> {
        let archetype = self.living_body(body)?.stats.archetype;
        let bones = &self.catalogue[archetype].bones;
        let new = &mut self.buffers.bone_poses;
        new.clear();
        for (&bone, pose) in bones.iter().zip(&mut poses) {
            new.push(convert(bone, pose)?);
        }
        Error::unless(
            [0, bones.len()].contains(&new.len()) && poses.next().is_none(),
            "there must be one pose for each bone of the type that the body wears, or none",
        )?;
        let entry = &mut self.state.bodies[body];
        if entry.bone_poses == *new {
            return Ok(());
        }
        entry.bone_poses.clone_from(new);
        self.broad_phase.update_body(body, entry, &self.catalogue);
        let new = std::mem::take(new);
        let bytes = || Vec::from_iter(new.iter().flat_map(|given| given.to_bytes()));
        self.record(|| Input::PoseBones(body, ByteBuf::from(bytes())));
        self.buffers.bone_poses = new;
        Ok(())
    }
}
