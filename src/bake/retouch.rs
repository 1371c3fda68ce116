//! Writes new numbers into the last pack, when that gives the very bytes that assembling would.

use bodyc_runtime::layout::{Section, StanceRecord, TypeRecord};
use zerocopy::{FromBytes, IntoBytes};

use super::cook::{Cooked, CookedPart, CookedStance};
use super::writer;

/// Each may cost a pass over the types, and more passes than this cost as much as assembling.
const MAX_EDITS: usize = 16;

/// A type that has kept its name, its ancestors and its model.
pub struct Edit<'a> {
    pub position: usize,
    pub old: &'a Cooked,
    pub new: &'a Cooked,
}

/// `None` if an edit would move a record, or change which are shared.
pub fn retouch(mut pack: Vec<u8>, edits: &[Edit<'_>]) -> Option<Vec<u8>> {
    if edits.len() > MAX_EDITS || !edits.iter().all(Edit::keeps_the_outline) {
        return None;
    }
    let ranges = [Section::Types, Section::Stances].map(|section| writer::find(&pack, section));
    let [types, stances] = pack.get_disjoint_mut(ranges).ok()?;
    let types = <[TypeRecord]>::mut_from_bytes(types).ok()?;
    let stances = <[StanceRecord]>::mut_from_bytes(stances).ok()?;
    for edit in edits {
        edit.write_stances(types, stances)?;
        edit.write_type(&mut types[edit.position]);
    }
    writer::seal(&mut pack);
    Some(pack)
}

impl Edit<'_> {
    /// Whether it changes nothing but the records of the type and of its stances.
    fn keeps_the_outline(&self) -> bool {
        let Cooked { record, stances, parts, liquids, data } = self.old;
        let is_alike = |(old, new): (&CookedStance, &CookedStance)| {
            old.name == new.name && are_same(&old.parts, &new.parts)
        };
        (record.tier, stances.len()) == (self.new.record.tier, self.new.stances.len())
            && stances.iter().zip(&self.new.stances).all(is_alike)
            && are_same(parts, &self.new.parts)
            && (liquids, data) == (&self.new.liquids, &self.new.data)
    }

    fn write_type(&self, stored: &mut TypeRecord) {
        let TypeRecord { id, name, base, mesh, stances, parts, body, .. } = *stored;
        *stored = TypeRecord { id, name, base, mesh, stances, parts, ..self.new.record };
        (stored.body.swims_in, stored.body.breathes_in) = (body.swims_in, body.breathes_in);
    }

    /// Equal lists are stored once, so the old list and the new must both be this type's alone.
    fn write_stances(&self, types: &[TypeRecord], stances: &mut [StanceRecord]) -> Option<()> {
        let own = types[self.position].stances.range();
        let new: Vec<StanceRecord> = (stances[own.clone()].iter().zip(&self.new.stances))
            .map(|(stored, new)| StanceRecord { name: stored.name, parts: stored.parts, ..new.record })
            .collect();
        if stances[own.clone()].as_bytes() == new.as_bytes() {
            return Some(());
        }
        let lists = types.iter().map(|it| it.stances.range());
        let users = lists.filter(|list| *list == own || stances[list.clone()].as_bytes() == new.as_bytes());
        (users.count() == 1).then(|| stances[own].copy_from_slice(&new))
    }
}

fn are_same(old: &[CookedPart], new: &[CookedPart]) -> bool {
    fn contents(part: &CookedPart) -> impl PartialEq {
        let CookedPart { name, record, rotation, data } = part;
        (name, record.as_bytes(), rotation.as_deref().map(IntoBytes::as_bytes), data)
    }
    old.iter().map(contents).eq(new.iter().map(contents))
}
