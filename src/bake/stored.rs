//! Finds, reads and replaces the sections of a pack that the compiler has written, so that the pack can be patched.

use std::ops::Range;

use bodyc_runtime::layout::{DirectoryEntry, Header, Record, Run, Section};
use zerocopy::FromBytes;

use super::pool::run;

/// One section of the pack. Its records are read without the fields that later versions added.
pub struct Stored<Bytes> {
    pub bytes: Bytes,
    pub stride: usize,
}

impl<'p> Stored<&'p [u8]> {
    pub fn find(pack: &'p [u8], section: Section) -> Stored<&'p [u8]> {
        let (range, stride) = find_section(pack, section);
        Stored { bytes: &pack[range], stride }
    }
}

impl<Bytes: AsRef<[u8]>> Stored<Bytes> {
    pub fn count(&self) -> usize {
        self.bytes.as_ref().len() / self.stride
    }

    pub fn list(&self, run: Run) -> &[u8] {
        &self.bytes.as_ref()[run.range().start * self.stride..run.range().end * self.stride]
    }

    pub fn records<R: Record>(&self, run: Run) -> impl Iterator<Item = &R> {
        self.list(run).chunks(self.stride).filter_map(|bytes| Some(R::ref_from_prefix(bytes).ok()?.0))
    }

    pub fn all<R: Record>(&self) -> impl Iterator<Item = &R> {
        self.records(run(0, self.count()))
    }
}

/// The bytes that a section takes up in the pack, and its stride.
pub fn find_section(pack: &[u8], section: Section) -> (Range<usize>, usize) {
    let entry = Header::ref_from_prefix(pack).ok().and_then(|(header, rest)| {
        let (entries, _) = <[DirectoryEntry]>::ref_from_prefix(rest).ok()?;
        entries.iter().take(header.sections.get() as usize).find(|entry| entry.tag == section.tag())
    });
    let Some(entry) = entry else { return (0..0, section.first_record_size()) };
    let start = entry.offset.get() as usize;
    let stride = entry.stride.get() as usize;
    (start..start + entry.count.get() as usize * stride, stride)
}

/// Gives each of `sections` new records of the same stride, and moves the sections that follow it. Returns `None` if the
/// pack lacks one of them, or would be too large for its 32-bit offsets.
pub fn replace_sections<'s>(
    pack: &mut Vec<u8>,
    sections: impl Iterator<Item = (Section, &'s [u8])>,
) -> Option<()> {
    for (section, bytes) in sections {
        let (old, stride) = find_section(pack, section);
        let old_length = pack.len();
        let length = u32::try_from(old_length - old.len() + bytes.len()).ok()?;
        let (header, rest) = Header::mut_from_prefix(pack).ok()?;
        header.length = length.into();
        let (entries, _) =
            <[DirectoryEntry]>::mut_from_prefix_with_elems(rest, header.sections.get() as usize).ok()?;
        let position = entries.iter().position(|entry| entry.tag == section.tag())?;
        entries[position].count = ((bytes.len() / stride) as u32).into();
        for later in &mut entries[position + 1..] {
            later.offset = (later.offset.get() - old.len() as u32 + bytes.len() as u32).into();
        }

        let end = old.start + bytes.len();
        pack.resize(old_length.max(length as usize), 0);
        pack.copy_within(old.end..old_length, end);
        pack.truncate(length as usize);
        pack[old.start..end].copy_from_slice(bytes);
    }
    Some(())
}
