//! The names of the glTF materials that parts are made of. A type has them only if it sets `materials = true`.

use crate::directory::Pack;
use crate::id::Id;
use crate::layout::{MaterialRangeRecord, NONE, Run, Section, U32};
use crate::part::Part;

impl<'a> Pack<'a> {
    /// The name of every material that some part has, in order of id.
    pub fn materials(&self) -> impl ExactSizeIterator<Item = &'a str> + Clone + use<'a> {
        let pack = *self;
        self.table::<U32>(Section::Materials).iter().map(move |&name| pack.name(name))
    }

    /// The name of the material with this id, such as one that a hit reports.
    pub fn material_name(&self, material: Id) -> Option<&'a str> {
        let materials = self.table::<U32>(Section::Materials);
        let index =
            materials.search(0..self.count(Section::Materials), material, |&name| self.name_id(name))?;
        Some(self.name(*materials.get(index)?))
    }

    /// The material ranges of the part record at this index.
    pub(crate) fn material_run(&self, part: usize) -> Run {
        *self.table::<Run>(Section::PartMaterials).checked(part)
    }
}

impl<'a> Part<'a> {
    /// The materials of its triangles, as ranges. Each item is a first triangle, and the material from there up
    /// to the next item's. A built-in solid has at most one item, and a part with no materials has none.
    /// It is no part of the stable interface.
    #[doc(hidden)]
    pub fn material_ranges(&self) -> impl ExactSizeIterator<Item = (u32, Option<&'a str>)> + Clone + use<'a> {
        let pack = self.pack;
        let ranges =
            pack.table::<MaterialRangeRecord>(Section::MaterialRanges).run(pack.material_run(self.index));
        ranges.map(move |range| {
            (range.first_triangle.get(), (range.name != NONE).then(|| pack.name(range.name)))
        })
    }
}
