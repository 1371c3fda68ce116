//! The header, the directory and the checksum.

use std::ops::Range;

use bodyc_runtime::layout::{CHECKED_FROM, DirectoryEntry, Header, MAGIC, Record, Section, VERSION};
use zerocopy::{FromBytes, IntoBytes};

#[derive(Default)]
pub struct Writer<'a> {
    sections: Vec<(Section, &'a [u8])>,
}

impl<'a> Writer<'a> {
    /// A section with no records is left out.
    pub fn section<R: Record>(&mut self, section: Section, records: &'a [R]) {
        assert_eq!(size_of::<R>(), section.record_size(), "{section:?} holds another record");
        self.sections.extend((!records.is_empty()).then_some((section, records.as_bytes())));
    }

    /// `None` if the pack would be too large for its 32-bit offsets.
    pub fn finish(mut self) -> Option<Vec<u8>> {
        self.sections.sort_by_key(|&(section, _)| section as usize);
        let mut offset = size_of::<Header>() + self.sections.len() * size_of::<DirectoryEntry>();
        let length = offset + self.sections.iter().map(|(_, bytes)| bytes.len()).sum::<usize>();
        let word = |number: usize| (number as u32).into();
        let header = Header {
            magic: MAGIC,
            checksum: 0.into(),
            length: u32::try_from(length).ok()?.into(),
            version: VERSION.into(),
            oldest_reader: 1.into(),
            sections: word(self.sections.len()),
        };

        let mut pack = Vec::with_capacity(length);
        pack.extend_from_slice(header.as_bytes());
        for &(section, bytes) in &self.sections {
            let (count, stride) = (bytes.len() / section.record_size(), section.record_size());
            let entry = DirectoryEntry {
                tag: section.tag(),
                offset: word(offset),
                count: word(count),
                stride: word(stride),
            };
            pack.extend_from_slice(entry.as_bytes());
            offset += bytes.len();
        }
        for (_, bytes) in &self.sections {
            pack.extend_from_slice(bytes);
        }
        seal(&mut pack);
        Some(pack)
    }
}

pub fn seal(pack: &mut [u8]) {
    let checksum = crc32fast::hash(&pack[CHECKED_FROM..]);
    pack[MAGIC.len()..CHECKED_FROM].copy_from_slice(&checksum.to_le_bytes());
}

/// The bytes that a section takes up in a pack that a [`Writer`] made.
pub fn find(pack: &[u8], section: Section) -> Range<usize> {
    let entry = Header::ref_from_prefix(pack).ok().and_then(|(header, rest)| {
        let (entries, _) = <[DirectoryEntry]>::ref_from_prefix(rest).ok()?;
        entries.iter().take(header.sections.get() as usize).find(|entry| entry.tag == section.tag())
    });
    entry.map_or(0..0, |entry| {
        let start = entry.offset.get() as usize;
        start..start + entry.count.get() as usize * section.record_size()
    })
}
