//! The bones that a body's parts ride.

use core::fmt;

use crate::body::Body;
use crate::directory::Pack;
use crate::id::Id;
use crate::layout::{BoneRecord, F32, NONE, Run, Section, U32};
use crate::part::Part;

/// A node of a body's `mesh` that one or more of its parts ride.
///
/// Its position and rotation are in **model space**: that of the glTF file's scene, in the file's own units. Multiply
/// a position by [`Type::scale`](crate::Type::scale) for metres from the body's feet.
#[derive(Clone, Copy)]
#[doc(alias = "joint")]
pub struct Bone<'a> {
    pack: Pack<'a>,
    record: &'a BoneRecord,
}

impl<'a> Pack<'a> {
    /// The bones of the type at this index.
    pub(crate) fn bone_run(&self, type_index: usize) -> Run {
        *self.table::<Run>(Section::TypeBones).checked(type_index)
    }

    /// The index of the bone that the part at this index rides, or `NONE`.
    pub(crate) fn bone_index(&self, part_index: usize) -> U32 {
        self.table::<U32>(Section::PartBones).get(part_index).copied().unwrap_or(NONE.into())
    }
}

impl<'a> Body<'a> {
    /// Every bone that one of its parts rides in any stance, in order of id. Each is where it is while the body stands.
    pub fn bones(&self) -> impl ExactSizeIterator<Item = Bone<'a>> + Clone + use<'a> {
        let pack = self.pack;
        pack.table(Section::Bones).run(pack.bone_run(self.index)).map(move |record| Bone { pack, record })
    }
}

impl<'a> Part<'a> {
    /// The bone that it rides, if any. The bone is where the stance's `pose` has it, or else where it is while the
    /// body stands.
    pub fn bone(&self) -> Option<Bone<'a>> {
        let record = self.pack.table(Section::Bones).get(self.pack.bone_index(self.index).get() as usize)?;
        Some(Bone { pack: self.pack, record })
    }
}

impl<'a> Bone<'a> {
    /// The id of its name.
    pub fn id(&self) -> Id {
        self.pack.name_id(self.record.name)
    }

    /// Its node's name. Where that is empty or taken, `#` and the node's index follow it.
    pub fn name(&self) -> &'a str {
        self.pack.name(self.record.name)
    }

    /// The index of its node in the glTF file.
    pub fn node(&self) -> u32 {
        self.record.node.get()
    }

    /// Its origin, in model space.
    pub fn position(&self) -> [f32; 3] {
        self.record.position.map(F32::get)
    }

    /// Its rotation in model space, as a unit quaternion `[x, y, z, w]`.
    pub fn rotation(&self) -> [f32; 4] {
        self.record.quaternion.map(F32::get)
    }
}

impl fmt::Debug for Bone<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Bone({:?} at {:?})", self.name(), self.position())
    }
}
