//! The glTF reader.

#![no_main]

libfuzzer_sys::fuzz_target!(
    // The reader catches a decoder's panic, so only one that escapes it may stop the run.
    init: drop(std::panic::take_hook()),
    |data: &[u8]| {
        bodyc::internal::read_model(data);
    }
);
