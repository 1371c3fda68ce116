//! Puts sections together as a pack, with its header, directory and checksum.
//!
//! A pack is written in the oldest format version that can hold its content. So an older runtime still opens a pack
//! that uses nothing new, and refuses as too new any pack in which it would miss a value.

use bodyc_runtime::Stops;
use bodyc_runtime::fields::{BLOCKING_BODIES_SINCE, FieldSpec, TABLES, VERSION, record_size};
use bodyc_runtime::layout::{
    CHECKSUM_START, DirectoryEntry, Header, MAGIC, Record, Section, TypeRecord, tier,
};
use zerocopy::{FromBytes, IntoBytes};

#[derive(Default)]
pub struct Writer<'a> {
    sections: Vec<Records<'a>>,
    required_version: u32,
}

/// One section's records, at their size in the newest format.
struct Records<'a> {
    section: Section,
    bytes: &'a [u8],
    size: usize,
}

impl Records<'_> {
    fn count(&self) -> usize {
        self.bytes.len() / self.size
    }

    fn oldest_version(&self) -> u32 {
        let tables = TABLES.iter().filter(|table| table.section == self.section);
        let fields = tables.flat_map(|table| table.all_fields()).map(|(_, field)| &field.spec);
        let of_section = if self.section.is_optional() { 1 } else { self.section.since() };
        let blocks =
            |record| TypeRecord::ref_from_prefix(record).is_ok_and(|(record, _)| is_blocking_body(record));
        let has_blocker = self.section == Section::Types && self.bytes.chunks(self.size).any(blocks);
        let of_stops = if has_blocker { BLOCKING_BODIES_SINCE } else { 1 };
        of_section.max(of_stops).max(oldest_version(self.bytes, self.size, fields))
    }
}

pub fn is_blocking_body(record: &TypeRecord) -> bool {
    record.tier == tier::BODY && Stops::from_bits(record.stops).contains(Stops::BODIES)
}

/// The oldest version that has every field for which some record holds other than the default.
fn oldest_version<'f>(records: &[u8], size: usize, fields: impl Iterator<Item = &'f FieldSpec>) -> u32 {
    let is_used = |field: &FieldSpec| {
        let default = field.encode(field.default);
        records.chunks(size).any(|record| field.read(record) != default)
    };
    fields.filter(|field| field.since > 1 && is_used(field)).map(|field| field.since).max().unwrap_or(1)
}

impl<'a> Writer<'a> {
    /// A section with no records is left out.
    pub fn section<R: Record>(&mut self, section: Section, records: &'a [R]) {
        assert_eq!(size_of::<R>(), record_size(section, VERSION), "{section:?} holds another record");
        if !records.is_empty() {
            self.sections.push(Records { section, bytes: records.as_bytes(), size: size_of::<R>() });
        }
    }

    /// Says that the pack holds something in an old section that a runtime before `version` would misread.
    pub fn require_version(&mut self, version: u32) {
        self.required_version = self.required_version.max(version);
    }

    /// The bytes of each section so far, with its records at their size in the newest format.
    pub fn sections(&self) -> impl Iterator<Item = (Section, &'a [u8])> {
        self.sections.iter().map(|records| (records.section, records.bytes))
    }

    /// `None` if the pack would be too large for its 32-bit offsets.
    pub fn finish(mut self) -> Option<Vec<u8>> {
        self.sections.sort_by_key(|records| records.section as usize);
        let version =
            self.sections.iter().map(Records::oldest_version).fold(self.required_version.max(1), u32::max);
        let stride = |records: &Records<'_>| record_size(records.section, version);
        let mut offset = size_of::<Header>() + self.sections.len() * size_of::<DirectoryEntry>();
        let length =
            offset + self.sections.iter().map(|records| records.count() * stride(records)).sum::<usize>();
        let word = |number: usize| (number as u32).into();
        let header = Header {
            magic: MAGIC,
            checksum: 0.into(),
            length: u32::try_from(length).ok()?.into(),
            version: version.into(),
            oldest_reader: version.into(),
            sections: word(self.sections.len()),
        };

        let mut pack = Vec::with_capacity(length);
        pack.extend_from_slice(header.as_bytes());
        for records in &self.sections {
            let entry = DirectoryEntry {
                tag: records.section.tag(),
                offset: word(offset),
                count: word(records.count()),
                stride: word(stride(records)),
            };
            pack.extend_from_slice(entry.as_bytes());
            offset += records.count() * stride(records);
        }
        for records in &self.sections {
            append_cut_short(&mut pack, records, stride(records));
        }
        write_checksum(&mut pack);
        Some(pack)
    }
}

/// Appends the first `stride` bytes of each record.
fn append_cut_short(pack: &mut Vec<u8>, records: &Records<'_>, stride: usize) {
    if stride == records.size {
        return pack.extend_from_slice(records.bytes);
    }
    for record in records.bytes.chunks(records.size) {
        pack.extend_from_slice(&record[..stride]);
    }
}

pub fn write_checksum(pack: &mut [u8]) {
    let checksum = crc32fast::hash(&pack[CHECKSUM_START..]);
    pack[MAGIC.len()..CHECKSUM_START].copy_from_slice(&checksum.to_le_bytes());
}

#[cfg(test)]
mod tests {
    use bodyc_runtime::fields::{FieldKind, Literal};

    use super::*;

    #[test]
    fn a_later_field_raises_the_version_only_where_some_record_leaves_its_default() {
        let count = |offset, since| FieldSpec {
            kind: FieldKind::Count,
            default: Some(Literal::Number(7.0)),
            offset,
            since,
            ..FieldSpec::BLANK
        };
        let fields = [count(0, 1), count(4, 2), count(8, 3)];
        let version = |second: [u32; 3]| {
            let records = [[7, 7, 7], second].map(|record| record.map(u32::to_le_bytes));
            oldest_version(records.as_bytes(), 12, fields.iter())
        };
        assert_eq!([[7, 7, 7], [0, 7, 7], [7, 0, 7], [7, 7, 0], [7, 0, 0]].map(version), [1, 1, 2, 3, 3]);
    }
}
