//! The files that a test's project is made of.

use std::path::{Path, PathBuf};

pub const HUMAN: &str = r#"
[body.human]
abstract = true
shape = { kind = "capsule", height = 1.8, radius = 0.4 }
stance.crouch = { height = 1.1 }
stance.swim = { kind = "sphere", radius = 0.45 }
part.torso = { kind = "capsule", height = 1.5, radius = 0.25, at = [0, 0.75, 0] }
part.head = { kind = "sphere", radius = 0.13, at = [0, 1.65, 0], damage = 2.0 }
"#;

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Every file in `root` or a folder under it, with its path from there.
pub fn files_under(root: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let mut files = Vec::new();
    let mut folders = vec![root.to_owned()];
    while let Some(folder) = folders.pop() {
        for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                folders.push(path);
            } else {
                files.push((path.strip_prefix(root).unwrap().to_owned(), std::fs::read(&path).unwrap()));
            }
        }
    }
    files
}

pub fn fixture(name: &str) -> Option<Vec<u8>> {
    let folders = ["exports", "edge"].map(|folder| repository().join("tests/fixtures/gltf").join(folder));
    folders
        .iter()
        .find_map(|folder| std::fs::read(folder.join(name)).ok())
        .or_else(|| super::art::named(name))
        .or_else(|| (name == "doll.glb").then(|| super::doll::Doll::new().glb()))
}

/// Splits `text` into files at each `# NAME.toml` line. What comes before the first is `types.toml`.
pub fn split_files(text: &str) -> Vec<(String, String)> {
    let mut files = vec![("types.toml".to_owned(), String::new())];
    for line in text.trim_start_matches('\n').split_inclusive('\n') {
        match line.trim().strip_prefix("# ").filter(|name| name.trim_end_matches(".txt").ends_with(".toml")) {
            Some(name) => files.push((name.to_owned(), String::new())),
            None => files.last_mut().unwrap().1 += line,
        }
    }
    files.retain(|(_, text)| !text.is_empty());
    files
}

/// Each fixture model that `text` names, and its buffer.
pub fn models_named(text: &str) -> Vec<(String, Vec<u8>)> {
    let words =
        text.split(['"', '\'', '/', '\\']).filter(|word| word.ends_with(".glb") || word.ends_with(".gltf"));
    let names = words.flat_map(|name| [name.to_owned(), name.replace(".gltf", ".bin")]);
    names.filter_map(|name| Some((name.clone(), fixture(&name)?))).collect()
}
