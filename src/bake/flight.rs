//! Lets one type of a finished pack fly, for the stand-in that tells `bodyc reach` where a body could get with help.

use bodyc_runtime::layout::Section;
use bodyc_runtime::{Id, Pack, fields};

use super::stored::find_section;
use super::writer;

/// The bytes of `pack`, with `movement.fly` set in the body type `id`.
pub fn with_flight(pack: Pack<'_>, id: Id) -> Vec<u8> {
    let mut bytes = pack.as_bytes().to_vec();
    let (range, stride) = find_section(&bytes, Section::Types);
    let mut records = bytes[range].chunks_mut(stride).zip(pack.types());
    if let Some((record, _)) = records.find(|(_, found)| found.id() == id) {
        const { fields::bodies::TABLE.spec("movement", "fly") }.write(record, 1);
    }
    writer::write_checksum(&mut bytes);
    bytes
}
