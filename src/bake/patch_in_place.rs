//! Speeds up hot reload: writes edited numbers into the last pack, when that gives the same bytes as assembling would.

use std::sync::Arc;

use bodyc_runtime::layout::{
    NONE, PartRecord, PlacementRecord, Record, Run, Section, StanceRecord, TypeRecord,
};
use foldhash::{HashMap, HashSet};
use zerocopy::IntoBytes;

use super::assemble::Assembled;
use super::cook::{Cooked, CookedPart, CookedStance};
use super::patch_own_fields::patch_own_fields;
use super::pool::run;
use super::stored::{Stored, find_section};
use super::writer;
use crate::resolve::Graph;

/// A type that has kept its name, its ancestors and its model.
pub struct Edit<'a> {
    pub position: usize,
    pub old: &'a Cooked,
    pub new: &'a Cooked,
}

/// `types` are all those of the graph, after the edits. It returns `None` if an edit would move a type, stance or part,
/// or change which of them are shared.
pub fn patch_in_place<'c>(
    mut pack: Assembled,
    edits: &[Edit<'_>],
    graph: &Graph,
    types: impl Iterator<Item = &'c Cooked> + Clone,
) -> Option<Assembled> {
    if !edits.iter().all(Edit::keeps_the_layout) {
        return None;
    }
    let bytes = Arc::make_mut(&mut pack.bytes);
    patch_records(bytes, edits)?;
    if edits.iter().any(|edit| edit.old.data != edit.new.data) {
        patch_own_fields(bytes, Arc::make_mut(&mut pack.names), graph, types)?;
    }
    writer::write_checksum(bytes);
    Some(pack)
}

fn patch_records(pack: &mut [u8], edits: &[Edit<'_>]) -> Option<()> {
    let sections = [Section::Types, Section::Stances, Section::Parts, Section::Placements];
    let places = sections.map(|section| find_section(pack, section));
    let mut strides = places.iter().map(|&(_, stride)| stride);
    let bytes = pack.get_disjoint_mut(places.clone().map(|(range, _)| range)).ok()?;
    let [mut types, mut stances, mut parts, placements] =
        bytes.map(|bytes| Stored { bytes, stride: strides.next().unwrap_or_default() });

    let mut new_stances = Vec::new();
    let mut new_parts = Vec::new();
    for edit in edits {
        let stored: &mut TypeRecord = types.record_mut(edit.position)?;
        edit.write_type(stored);
        new_stances.push(stances.list_with(stored.stances, &edit.new.stances, write_stance));
        new_parts.push(parts.list_with(stored.parts, &edit.new.parts, write_part));
        for (stored, new) in stances.records::<StanceRecord>(stored.stances).zip(&edit.new.stances) {
            new_parts.push(parts.list_with(stored.parts, &new.parts, write_part));
        }
    }
    stances.replace_lists(&new_stances, types.all::<TypeRecord>().map(|record| record.stances))?;

    let of_types = types.all::<TypeRecord>().flat_map(|record| {
        stances.records::<StanceRecord>(record.stances).map(|stance| stance.parts).chain([record.parts])
    });
    let placed = placements.all::<PlacementRecord>().filter(|placed| placed.part != NONE);
    parts.replace_lists(&new_parts, of_types.chain(placed.map(|placed| run(placed.part.get() as usize, 1))))
}

impl Edit<'_> {
    /// Whether it changes nothing but the records of the type, its stances and its parts, and the numbers in the type's
    /// own fields. What a later format version added must stay the same too, since it decides the pack's version and so
    /// the size of its records.
    fn keeps_the_layout(&self) -> bool {
        let Cooked { record, stances, parts, bones, liquids, data } = self.old;
        let is_alike = |(old, new): (&CookedStance, &CookedStance)| {
            old.name == new.name && old.record.later == new.record.later && are_alike(&old.parts, &new.parts)
        };
        record.tier == self.new.record.tier
            && writer::is_blocking_body(record) == writer::is_blocking_body(&self.new.record)
            && record.later == self.new.record.later
            && stances.len() == self.new.stances.len()
            && stances.iter().zip(&self.new.stances).all(is_alike)
            && are_alike(parts, &self.new.parts)
            && *bones == self.new.bones
            && *liquids == self.new.liquids
            && data.len() == self.new.data.len()
            && data.iter().zip(&self.new.data).all(|(old, new)| old.differs_only_in_numbers(new))
    }

    fn write_type(&self, stored: &mut TypeRecord) {
        let old = *stored;
        let TypeRecord { id, name, base, mesh, stances, parts, .. } = old;
        *stored = TypeRecord { id, name, base, mesh, stances, parts, ..self.new.record.first };
        for list in self.new.liquids.iter() {
            list.field.write_run(stored.as_mut_bytes(), list.field.read_run(old.as_bytes()));
        }
    }
}

fn are_alike(old: &[CookedPart], new: &[CookedPart]) -> bool {
    let is_alike = |(old, new): (&CookedPart, &CookedPart)| {
        old.has_same_links(new)
            && old.record.geometry == new.record.geometry
            && old.record.later == new.record.later
    };
    old.len() == new.len() && old.iter().zip(new).all(is_alike)
}

fn write_stance(stored: &mut StanceRecord, new: &CookedStance) {
    *stored = StanceRecord { name: stored.name, parts: stored.parts, ..new.record.first };
}

fn write_part(stored: &mut PartRecord, new: &CookedPart) {
    let PartRecord { name, rotation, geometry, .. } = *stored;
    *stored = PartRecord { name, rotation, geometry, ..new.record.first };
}

/// A stored list of records, and the bytes that one of its users now wants there.
type NewList = (Run, Vec<u8>);

impl Stored<&mut [u8]> {
    fn record_mut<R: Record>(&mut self, index: usize) -> Option<&mut R> {
        Some(R::mut_from_prefix(&mut self.bytes[index * self.stride..]).ok()?.0)
    }

    /// A copy of a list, in which `write` has changed each record to match its item of `cooked`.
    fn list_with<R: Record, C>(&self, run: Run, cooked: &[C], write: fn(&mut R, &C)) -> NewList {
        let mut list = self.list(run).to_vec();
        let records =
            list.chunks_mut(self.stride).filter_map(|bytes| Some(R::mut_from_prefix(bytes).ok()?.0));
        for (record, cooked) in records.zip(cooked) {
            write(record, cooked);
        }
        (run, list)
    }

    /// Equal lists are stored once. So this fails unless all the users of a list want the same new one, and no two
    /// lists become equal. `uses` gives every list of the section, once for each of its users.
    fn replace_lists(&mut self, wanted: &[NewList], uses: impl Iterator<Item = Run>) -> Option<()> {
        // The new bytes of each list that changes, and how many users want them, by the index of its first record.
        let mut changed: HashMap<usize, (&[u8], usize)> = HashMap::default();
        for (run, list) in wanted.iter().filter(|(run, list)| self.list(*run) != list) {
            let (agreed, users) = changed.entry(run.range().start).or_insert((list, 0));
            if agreed != list {
                return None;
            }
            *users += 1;
        }
        if changed.is_empty() {
            return Some(());
        }
        let new_lists = HashSet::from_iter(changed.values().map(|&(list, _)| list));
        if new_lists.len() < changed.len() {
            return None;
        }
        let mut is_checked = vec![false; self.count()];
        for run in uses.filter(|run| run.count != 0) {
            let first = run.range().start;
            if let Some((_, users)) = changed.get_mut(&first) {
                *users = users.checked_sub(1)?;
            } else if !std::mem::replace(&mut is_checked[first], true) && new_lists.contains(self.list(run)) {
                return None;
            }
        }
        for (first, (list, _)) in changed {
            self.bytes[first * self.stride..][..list.len()].copy_from_slice(list);
        }
        Some(())
    }
}
