//! The bones that a body's parts ride.

use bodyc_runtime::Bone;

use super::Pack;
use super::parts::part_at;
use crate::boundary::{Code, Fault, Handle, List, Out, growing};
use crate::values::{Id, Place, Text};

/// A node of a body's mesh that one or more of its parts ride.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct BoneInfo {
    pub size: u64,
    pub id: Id,
    /// Its node's name. Where that is empty or taken, `#` and the node's index follow it.
    pub name: Text,
    /// In model space: that of the glTF file's scene, in the file's own units.
    pub place: Place,
    /// The index of its node in the glTF file.
    pub node: u32,
    pub reserved: u32,
}

growing!(BoneInfo.reserved);

impl From<Bone<'_>> for BoneInfo {
    fn from(bone: Bone<'_>) -> BoneInfo {
        BoneInfo {
            size: 0,
            id: bone.id().into(),
            name: bone.name().into(),
            place: Place {
                position: bone.position().into(),
                rotation: bone.rotation().map(f64::from).into(),
            },
            node: bone.node(),
            reserved: 0,
        }
    }
}

/// Every bone that a body type's parts ride, as it stands, in the order that `bodyc_sim_pose_bones` takes them.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_pack_bones(
    pack: Handle<Pack>,
    type_id: Id,
    bones: List<BoneInfo>,
    capacity: usize,
    count: Out<usize>,
) -> Code {
    pack.read_pack(|pack| bones.fill(capacity, count, pack.body(type_id.get())?.bones().map(BoneInfo::from)))
}

/// The bone that a part rides, where the stance's `pose` has it. It is not found if the part's `bone` is 0.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_pack_part_bone(
    pack: Handle<Pack>,
    type_id: Id,
    stance: Id,
    part_index: u32,
    info: Out<BoneInfo>,
) -> Code {
    pack.read_pack(|pack| {
        let part = part_at(pack, type_id, stance, part_index)?;
        let missing = || Fault::new(Code::NotFound, format!("the part `{}` rides no bone", part.name()));
        info.put(part.bone().ok_or_else(missing)?)
    })
}
