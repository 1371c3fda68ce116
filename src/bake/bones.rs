//! Cooks the bones that parts ride, and builds the sections that hold them.

use bodyc_runtime::Id;
use bodyc_runtime::layout::{BoneRecord, NONE, Run, Section, U32};

use super::pool::{Names, Pool};
use super::records::number;
use super::writer::Writer;
use crate::mesh::{Vector, euler_degrees};
use crate::resolve::{PartBone, quaternion};

#[derive(Debug, PartialEq)]
pub struct CookedBone {
    id: Id,
    name: String,
    node: u32,
    position: [f32; 3],
    quaternion: [f32; 4],
}

impl CookedBone {
    pub fn new(PartBone { bone, pose, .. }: &PartBone<'_>) -> CookedBone {
        CookedBone {
            id: Id::of(&bone.name),
            name: bone.name.clone(),
            node: bone.node,
            position: pose.point(Vector::ZERO).to_f32(),
            quaternion: quaternion(euler_degrees(pose.axes())).map(|term| number(term).get()),
        }
    }

    /// A type's bones, in order of id.
    pub fn list(bones: &[PartBone<'_>]) -> Box<[CookedBone]> {
        let mut cooked = Vec::from_iter(bones.iter().map(CookedBone::new));
        cooked.sort_by_key(|bone| bone.id);
        cooked.dedup_by_key(|bone| bone.id);
        cooked.into()
    }
}

pub struct Bones {
    records: Pool<BoneRecord>,
    of_types: Vec<Run>,
}

impl Bones {
    pub fn new(types: usize) -> Bones {
        Bones { records: Pool::new(0, 0), of_types: Vec::with_capacity(types) }
    }

    fn add<'b>(&mut self, bones: impl IntoIterator<Item = &'b CookedBone>, names: &mut Names) -> Run {
        for bone in bones {
            self.records.push(BoneRecord {
                name: names.share(bone.id, &bone.name),
                node: bone.node.into(),
                position: bone.position.map(Into::into),
                quaternion: bone.quaternion.map(Into::into),
            });
        }
        self.records.close()
    }

    pub fn add_type(&mut self, bones: &[CookedBone], names: &mut Names) {
        let run = self.add(bones, names);
        self.of_types.push(run);
    }

    /// The index of a part's bone, or `NONE`.
    pub fn index_of(&mut self, bone: Option<&CookedBone>, names: &mut Names) -> U32 {
        bone.map_or(NONE.into(), |bone| self.add([bone], names).first)
    }

    pub fn is_empty(&self) -> bool {
        self.records.records.is_empty()
    }

    /// `of_parts` has what [`Bones::index_of`] gave for each part.
    pub fn write<'w>(&'w self, of_parts: &'w [U32], writer: &mut Writer<'w>) {
        if !self.is_empty() {
            writer.section(Section::Bones, &self.records.records);
            writer.section(Section::TypeBones, &self.of_types);
            writer.section(Section::PartBones, of_parts);
        }
    }
}
