//! Bakes the packs that the simulation's benchmarks load.

use std::path::Path;

pub fn bake(project: &Path) -> Vec<u8> {
    bodyc::Build::new(project).tell_cargo(false).run().unwrap().pack().to_vec()
}

/// Bakes a project of one type file.
pub fn bake_types(types: &str) -> Vec<u8> {
    let project = tempfile::tempdir().unwrap();
    std::fs::write(project.path().join("types.toml"), types).unwrap();
    bake(project.path())
}
