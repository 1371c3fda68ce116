//! Checks a pack's header and directory, and finds its sections.

use core::fmt;

use zerocopy::FromBytes;

use crate::error::OpenError;
use crate::fields::VERSION;
use crate::id::Id;
use crate::layout::{
    CHECKSUM_START, DirectoryEntry, Header, MAGIC, MAX_SECTIONS, NameRecord, Record, Run, Section, U32,
};
use crate::table::Table;

/// The directory position of a section that the pack leaves out, which is the same as an empty one.
const ABSENT: u8 = u8::MAX;
const HEADER_TAG: [u8; 4] = *b"head";

/// A checked pack, read in place from borrowed bytes. It is cheap to copy.
#[derive(Clone, Copy)]
pub struct Pack<'a> {
    bytes: &'a [u8],
    positions: Positions,
}

/// Where each known section stands in the directory.
pub(crate) type Positions = [u8; Section::ALL.len()];

impl<'a> Pack<'a> {
    /// Checks the header and the directory, and finds the sections, without looking inside them.
    pub(crate) fn locate(bytes: &'a [u8]) -> Result<Pack<'a>, OpenError> {
        Pack::find_sections(bytes, checked_header(bytes)?)
    }

    /// Opens a pack that the compiler has just baked, without checking its checksum or its records. It is no part of the
    /// stable interface.
    #[cfg(feature = "internal-layout")]
    #[doc(hidden)]
    pub fn open_trusted(bytes: &'a [u8]) -> Option<Pack<'a>> {
        Pack::find_sections(bytes, Header::ref_from_prefix(bytes).ok()?.0).ok()
    }

    /// Whether any own field holds a struct or a map. It is for the compiler, and no part of the stable interface.
    #[cfg(feature = "internal-layout")]
    #[doc(hidden)]
    pub fn has_structs_or_maps(&self) -> bool {
        use crate::layout::{ValueRecord, value};
        let values = self.table::<ValueRecord>(Section::Values);
        values.iter().any(|record| matches!(record.kind.get(), value::STRUCT | value::MAP))
    }

    fn find_sections(bytes: &'a [u8], header: &Header) -> Result<Pack<'a>, OpenError> {
        let too_new = OpenError::TooNew { version: header.version.get() };
        if header.oldest_reader.get() > VERSION {
            return Err(too_new);
        }
        let count = header.sections.get() as usize;
        let has_valid_versions = (1..=header.version.get()).contains(&header.oldest_reader.get());
        let directory = directory(bytes)
            .get(..count)
            .filter(|_| count <= MAX_SECTIONS && has_valid_versions)
            .ok_or(OpenError::Malformed { section: HEADER_TAG })?;

        let mut positions = [ABSENT; Section::ALL.len()];
        for (position, entry) in (0..).zip(directory) {
            let malformed = OpenError::Malformed { section: entry.tag };
            let length = u64::from(entry.count.get()) * u64::from(entry.stride.get());
            if u64::from(entry.offset.get()) + length > bytes.len() as u64 {
                return Err(malformed);
            }
            match Section::ALL.iter().zip(&mut positions).find(|(section, _)| section.tag() == entry.tag) {
                Some((&section, slot)) if *slot == ABSENT && has_valid_stride(entry, section) => {
                    *slot = position
                }
                Some(_) => return Err(malformed),
                None if entry.tag[0].is_ascii_lowercase() => {}
                None => return Err(too_new),
            }
        }
        Ok(Pack { bytes, positions })
    }

    #[cfg(feature = "alloc")]
    pub(crate) fn positions(&self) -> Positions {
        self.positions
    }

    /// Skips the checks, for bytes that have been opened before and gave these positions.
    #[cfg(feature = "alloc")]
    pub(crate) fn reopen(bytes: &'a [u8], positions: Positions) -> Pack<'a> {
        Pack { bytes, positions }
    }

    /// The version of the format that the pack was written in, which is the oldest that can hold its content.
    pub fn format_version(&self) -> u32 {
        Header::ref_from_prefix(self.bytes).map_or(0, |(header, _)| header.version.get())
    }

    /// The pack's CRC-32. Equal content bakes to equal bytes, so peers can compare this.
    pub fn checksum(&self) -> u32 {
        Header::ref_from_prefix(self.bytes).map_or(0, |(header, _)| header.checksum.get())
    }

    /// The bytes that were opened.
    pub fn as_bytes(&self) -> &'a [u8] {
        self.bytes
    }

    #[inline]
    fn entry(&self, section: Section) -> Option<&'a DirectoryEntry> {
        let position = self.positions[section as usize];
        directory(self.bytes).get(usize::from(position)).filter(|_| position != ABSENT)
    }

    pub(crate) fn count(&self, section: Section) -> usize {
        self.entry(section).map_or(0, |entry| entry.count.get() as usize)
    }

    #[inline]
    pub(crate) fn table<R: Record>(&self, section: Section) -> Table<'a, R> {
        debug_assert_eq!(size_of::<R>(), section.first_record_size());
        match self.entry(section) {
            Some(entry) => {
                let from = self.bytes.get(entry.offset.get() as usize..).unwrap_or_default();
                Table::new(from, entry.stride.get() as usize, entry.count.get() as usize)
            }
            None => Table::new(&[], 0, 0),
        }
    }

    /// The whole of one record, with any fields that later versions added.
    #[cfg(feature = "alloc")]
    pub(crate) fn record_bytes(&self, section: Section, index: usize) -> &'a [u8] {
        let Some(entry) = self.entry(section) else { return &[] };
        let stride = entry.stride.get() as usize;
        let start = entry.offset.get() as usize + index * stride;
        self.bytes.get(start..start + stride).unwrap_or_default()
    }

    #[cfg(feature = "alloc")]
    pub(crate) fn section_bytes(&self, section: Section) -> &'a [u8] {
        let Some(entry) = self.entry(section) else { return &[] };
        let start = entry.offset.get() as usize;
        self.bytes.get(start..start + self.count(section) * entry.stride.get() as usize).unwrap_or_default()
    }

    pub(crate) fn text(&self) -> &'a [u8] {
        self.table::<u8>(Section::Text).bytes
    }

    #[inline]
    pub(crate) fn name_id(&self, name: U32) -> Id {
        Id::from_bits(self.table::<NameRecord>(Section::Names).at(name).id.get())
    }

    pub(crate) fn name_bytes(&self, name: U32) -> &'a [u8] {
        let run = self.table::<NameRecord>(Section::Names).at(name).text;
        self.text().get(run.range()).unwrap_or_default()
    }

    pub(crate) fn name(&self, name: U32) -> &'a str {
        str::from_utf8(self.name_bytes(name)).unwrap_or_default()
    }

    /// The names whose indices a run of `section` lists.
    pub(crate) fn names(
        self,
        section: Section,
        run: Run,
    ) -> impl ExactSizeIterator<Item = &'a str> + Clone + use<'a> {
        self.table::<U32>(section).run(run).map(move |&name| self.name(name))
    }
}

impl fmt::Debug for Pack<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Pack({} bytes, checksum {:08x})", self.bytes.len(), self.checksum())
    }
}

/// The checksum comes before the version, so that one damaged byte is not reported as a newer pack.
fn checked_header(bytes: &[u8]) -> Result<&Header, OpenError> {
    if bytes.iter().zip(&MAGIC).any(|(byte, magic)| byte != magic) {
        return Err(OpenError::Foreign);
    }
    let truncated = |expected| OpenError::Truncated { expected, found: bytes.len() };
    let (header, _) = Header::ref_from_prefix(bytes).map_err(|_| truncated(size_of::<Header>()))?;
    let length = header.length.get() as usize;
    if bytes.len() < length {
        return Err(truncated(length));
    }
    let checked = bytes.get(CHECKSUM_START..).unwrap_or_default();
    if bytes.len() > length || crc32fast::hash(checked) != header.checksum.get() {
        return Err(OpenError::Corrupt);
    }
    Ok(header)
}

/// Everything after the header, read as directory entries. The header says how many of them are real.
#[inline]
fn directory(bytes: &[u8]) -> &[DirectoryEntry] {
    let after_header = bytes.get(size_of::<Header>()..).unwrap_or_default();
    <[DirectoryEntry]>::ref_from_prefix(after_header).map_or(&[], |(entries, _)| entries)
}

/// Records from any version are accepted: those that lack later fields, and those with fields unknown here.
fn has_valid_stride(entry: &DirectoryEntry, section: Section) -> bool {
    match section {
        Section::Text => entry.stride == 1,
        _ => entry.stride.get() as usize >= section.first_record_size(),
    }
}
