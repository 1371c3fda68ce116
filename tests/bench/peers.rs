//! Benchmarks the simulation against other engines, which are built in a workspace of their own, `tests/peers`.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::bake::bake_types;
use crate::{level, room, shapes};

pub const ROWS: [&str; 5] = ["jolt", "room", "box3d", "rapier", "parry"];

pub fn run(rows: &[&str]) {
    let (top, scratch) = (Path::new(env!("CARGO_MANIFEST_DIR")), Path::new(env!("CARGO_TARGET_TMPDIR")));
    for collision in room::COLLISIONS.into_iter().filter(|_| rows.contains(&"room")) {
        fs::write(scratch.join(format!("{collision}.bodypack")), shapes::room_pack(collision)).unwrap();
    }
    fs::write(scratch.join("walker.bodypack"), bake_types(level::TYPES)).unwrap();

    fs::copy(top.join("Cargo.lock"), top.join("tests/peers/Cargo.lock")).unwrap();
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(top.join("tests/peers")).env("CARGO_TARGET_DIR", scratch.with_file_name("peers"));
    let status = cargo.args(["run", "--release", "--"]).arg(scratch).args(rows).status().unwrap();
    assert!(status.success(), "the peers did not run; they need gcc and g++");
}
