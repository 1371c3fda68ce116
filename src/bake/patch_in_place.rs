//! Speeds up hot reload: writes edited numbers into the last pack, when that gives the same bytes as assembling would.

use bodyc_runtime::layout::{Record, Section, StanceRecord, TypeRecord};
use zerocopy::IntoBytes;

use super::cook::{Cooked, CookedStance};
use super::writer;

/// Each edit may cost a pass over the types, and more passes than this cost as much as assembling.
const MAX_EDITS: usize = 16;

/// A type that has kept its name, its ancestors and its model.
pub struct Edit<'a> {
    pub position: usize,
    pub old: &'a Cooked,
    pub new: &'a Cooked,
}

/// `None` if an edit would move a record, or change which records are shared.
pub fn patch_in_place(mut pack: Vec<u8>, edits: &[Edit<'_>]) -> Option<Vec<u8>> {
    if edits.len() > MAX_EDITS || !edits.iter().all(Edit::keeps_the_layout) {
        return None;
    }
    let (type_range, type_stride) = writer::find_section(&pack, Section::Types);
    let (stance_range, stance_stride) = writer::find_section(&pack, Section::Stances);
    let [types, stances] = pack.get_disjoint_mut([type_range, stance_range]).ok()?;
    let mut types = records_in::<TypeRecord>(types, type_stride)?;
    let mut stances = records_in::<StanceRecord>(stances, stance_stride)?;
    for edit in edits {
        edit.write_stances(&types, &mut stances)?;
        edit.write_type(types[edit.position]);
    }
    writer::write_checksum(&mut pack);
    Some(pack)
}

/// A section's records, without the fields that later versions added.
fn records_in<R: Record>(bytes: &mut [u8], stride: usize) -> Option<Vec<&mut R>> {
    let mut records = Vec::with_capacity(bytes.len() / stride);
    for record in bytes.chunks_mut(stride) {
        records.push(R::mut_from_prefix(record).ok()?.0);
    }
    Some(records)
}

impl Edit<'_> {
    /// Whether it changes nothing but the records of the type and of its stances. What a later format version added
    /// must stay the same too, since it decides the pack's version and so the size of its records.
    fn keeps_the_layout(&self) -> bool {
        let Cooked { record, stances, parts, bones, liquids, data } = self.old;
        let is_alike = |(old, new): (&CookedStance, &CookedStance)| {
            old.name == new.name && old.record.later == new.record.later && old.parts == new.parts
        };
        record.tier == self.new.record.tier
            && writer::is_blocking_body(record) == writer::is_blocking_body(&self.new.record)
            && record.later == self.new.record.later
            && stances.len() == self.new.stances.len()
            && stances.iter().zip(&self.new.stances).all(is_alike)
            && *parts == self.new.parts
            && *bones == self.new.bones
            && *liquids == self.new.liquids
            && *data == self.new.data
    }

    fn write_type(&self, stored: &mut TypeRecord) {
        let old = *stored;
        let TypeRecord { id, name, base, mesh, stances, parts, .. } = old;
        *stored = TypeRecord { id, name, base, mesh, stances, parts, ..self.new.record.first };
        for list in &self.new.liquids {
            list.field.write_run(stored.as_mut_bytes(), list.field.read_run(old.as_bytes()));
        }
    }

    /// Equal lists of stances are stored once, so both the old list and the new one must be this type's alone.
    fn write_stances(&self, types: &[&mut TypeRecord], stances: &mut [&mut StanceRecord]) -> Option<()> {
        let own = types[self.position].stances.range();
        let new: Vec<StanceRecord> = (stances[own.clone()].iter().zip(&self.new.stances))
            .map(|(stored, new)| StanceRecord { name: stored.name, parts: stored.parts, ..new.record.first })
            .collect();
        let equals_new = |list: &[&mut StanceRecord]| {
            list.len() == new.len()
                && list.iter().zip(&new).all(|(stored, new)| stored.as_bytes() == new.as_bytes())
        };
        if equals_new(&stances[own.clone()]) {
            return Some(());
        }
        let lists = types.iter().map(|record| record.stances.range());
        if lists.filter(|list| *list == own || equals_new(&stances[list.clone()])).count() != 1 {
            return None;
        }
        for (stored, new) in stances[own].iter_mut().zip(new) {
            **stored = new;
        }
        Some(())
    }
}
