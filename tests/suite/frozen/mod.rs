//! What users stored with a release still opens whole. `tests/frozen/README.md` lists the files.

mod first_run;
mod packs;
mod runs;
mod second_run;
mod sheets;

use std::path::PathBuf;

use crate::support::repository;

fn path(name: &str) -> PathBuf {
    repository().join("tests/frozen").join(name)
}

#[track_caller]
fn read(name: &str) -> Vec<u8> {
    std::fs::read(path(name)).unwrap_or_else(|_| panic!("{name} is missing: see tests/frozen/README.md"))
}
