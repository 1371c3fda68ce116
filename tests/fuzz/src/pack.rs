//! The pack reader, with the length and checksum made to match so that changes reach the sections.

#![no_main]

use bodyc_runtime::Pack;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let _ = Pack::open(data);
    let mut bytes = data.to_vec();
    if let Some((header, _)) = bytes.split_first_chunk_mut::<16>() {
        header[12..].copy_from_slice(&(data.len() as u32).to_le_bytes());
        let checksum = crc32fast::hash(&bytes[12..]);
        bytes[8..12].copy_from_slice(&checksum.to_le_bytes());
    }
    bodyc::internal::read_all_of_a_pack(&bytes);
});
