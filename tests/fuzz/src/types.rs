//! Type files, settings and a scene, through the whole compiler and every format.

#![no_main]

use bodyc::internal::{Format, MemoryFiles, Session, read_all_of_a_pack, run_on};

const MODEL: &[u8] = include_bytes!("../../fixtures/gltf/exports/crate.glb");

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    // A form feed starts the next file.
    let files = MemoryFiles::default();
    for (name, bytes) in ["base/a.toml", "bodyc.toml", "dlc/b.toml", "a.scene.toml"]
        .iter()
        .zip(data.split(|&byte| byte == 0x0c))
    {
        files.write(name, bytes);
    }
    files.write("base/crate.glb", MODEL);

    let mut session = Session::new(".");
    session.update(&files);
    let said = [Format::Human, Format::Json, Format::Github].map(|format| session.diagnostics(format));
    match session.pack() {
        Some(pack) => assert!(read_all_of_a_pack(&pack), "the runtime refuses what the compiler baked"),
        None => assert!(said[1].contains(r#""severity":"error""#), "there is no pack, and no reason"),
    }
    let command: &[&str] = if data.len().is_multiple_of(2) { &["explain", "a"] } else { &["check", "--fix"] };
    if data.len() % 8 < 2 {
        run_on(&files, command, &mut std::io::sink(), &mut std::io::sink());
    }
});
