//! Where a game has put one of a body's bones, in the compact form that is stored and recorded.

use bodyc_runtime::Id;
use serde::{Deserialize, Serialize};

use crate::math::{Pose, Rotation, Vec3};
use crate::serialization::id;

/// A bone's pose in model space. It is rounded as it is given, so that a replay has exactly what the game had.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct BonePose {
    #[serde(with = "id")]
    pub bone: Id,
    position: [f32; 3],
    /// A quaternion whose length is about `i16::MAX`.
    rotation: [i16; 4],
}

impl BonePose {
    /// How many bytes one takes in a recording, which leaves out the bone.
    pub const BYTES: usize = 20;

    pub fn new(bone: Id, pose: &Pose) -> BonePose {
        let round = |term: f64| libm::round(term * f64::from(i16::MAX)) as i16;
        BonePose {
            bone,
            position: pose.position.to_array().map(|length| length as f32 + 0.0),
            rotation: pose.rotation.to_quaternion().map(round),
        }
    }

    /// The pose in the body's own space. `model_scale` is the length of one unit of model space.
    #[inline]
    pub fn pose(&self, model_scale: f64) -> Pose {
        let rotation = Rotation::from_quaternion(self.rotation.map(f64::from));
        Pose::new(Vec3::from_f32(self.position) * model_scale, rotation)
    }

    pub fn is_valid(&self) -> bool {
        self.pose(1.0).is_valid()
    }

    pub fn to_bytes(self) -> impl Iterator<Item = u8> {
        let position = self.position.into_iter().flat_map(f32::to_le_bytes);
        position.chain(self.rotation.into_iter().flat_map(i16::to_le_bytes))
    }

    pub fn from_bytes(bone: Id, bytes: &[u8; BonePose::BYTES]) -> BonePose {
        let (position, rotation) = bytes.split_at(size_of::<[f32; 3]>());
        BonePose {
            bone,
            position: std::array::from_fn(|axis| f32::from_le_bytes(position.as_chunks().0[axis])),
            rotation: std::array::from_fn(|term| i16::from_le_bytes(rotation.as_chunks().0[term])),
        }
    }
}
