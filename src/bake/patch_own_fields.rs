//! Speeds up hot reload: replaces only those sections of the last pack that hold own fields, or point to them.
//!
//! Equal values are stored once, so a new number can move every value after it. All of them are therefore stored again,
//! in the order in which assembling meets them.

use bodyc_runtime::layout::{EntryRecord, NONE, PlacementRecord, Run, Section, StanceRecord, TypeRecord};

use super::cook::{Cooked, CookedPart};
use super::modifiers;
use super::own_data::{OwnData, needs_version_2};
use super::pool::{Names, run};
use super::stored::{Stored, replace_sections};
use super::writer::Writer;
use crate::language::settings::OwnTier;
use crate::resolve::Graph;

/// `names` are those of the pack, and `types` may differ from its types only in the numbers of their own fields. It
/// returns `None` if the pack would need another format version. It does not update the checksum.
pub fn patch_own_fields<'c>(
    pack: &mut Vec<u8>,
    names: &mut Names,
    graph: &Graph,
    types: impl Iterator<Item = &'c Cooked> + Clone,
) -> Option<()> {
    if names.has_id_collision {
        return None;
    }
    let stored = |section| Stored::find(pack, section);
    let [stored_types, stances] = [Section::Types, Section::Stances].map(stored);
    let mut data = OwnData::new(graph, types.clone());
    let mut type_data = Vec::with_capacity(stored_types.count());
    let mut part_data = vec![run(0, 0); stored(Section::Parts).count()];

    for (position, cooked) in types.enumerate() {
        if data.has_part_fields {
            let mut add_parts = |place: Run, parts: &[CookedPart]| {
                for (slot, part) in part_data[place.range()].iter_mut().zip(parts) {
                    *slot = data.add_shared(OwnTier::Part, &part.data, names);
                }
            };
            let record: &TypeRecord = stored_types.records(run(position, 1)).next()?;
            add_parts(record.parts, &cooked.parts);
            for (record, stance) in stances.records::<StanceRecord>(record.stances).zip(&cooked.stances) {
                add_parts(record.parts, &stance.parts);
            }
        }
        type_data.push(data.add_type(cooked, names));
    }
    let statuses = graph.bake_list.statuses.iter();
    let status_data = Vec::from_iter(statuses.map(|&status| data.add_status(status, names)));
    let mut records = Vec::from_iter(stored(Section::Records).all::<EntryRecord>().copied());
    for (position, record) in records.iter_mut().enumerate() {
        record.data = data.add_record(position, names);
    }
    for placed in stored(Section::Placements).all::<PlacementRecord>().filter(|placed| placed.part != NONE) {
        part_data[placed.part.get() as usize] = data.add_shared(OwnTier::Part, &Default::default(), names);
    }
    let modifiers = modifiers::records(graph, &mut data, names);

    if data.needs_version_2() != needs_version_2(stored(Section::Data).all(), stored(Section::Values).all()) {
        return None;
    }
    let mut writer = Writer::default();
    writer.section(Section::Records, &records);
    writer.section(Section::Modifiers, &modifiers);
    data.write(&type_data, &part_data, &status_data, &mut writer);
    replace_sections(pack, writer.sections())
}
