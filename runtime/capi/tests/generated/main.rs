//! The header is made from the source, and most of the C# package from the header. `UPDATE=1` rewrites them.

mod csharp;
mod declarations;
mod header;
mod methods;

use std::fs;
use std::path::{Path, PathBuf};

use bodyc_runtime::Id;

fn at(path: impl AsRef<Path>) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Everything below a folder, in order.
fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths =
        Vec::from_iter(fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path()));
    paths.sort();
    paths.into_iter().flat_map(|path| [vec![path.clone()], entries(&path)].concat()).collect()
}

fn text_of(paths: impl IntoIterator<Item = PathBuf>) -> String {
    paths.into_iter().filter(|path| path.is_file()).map(|path| fs::read_to_string(path).unwrap()).collect()
}

#[track_caller]
fn check(path: impl AsRef<Path>, text: &str) {
    let path = at(path);
    if std::env::var_os("UPDATE").is_some() {
        fs::write(&path, text).unwrap();
    }
    let stored = fs::read_to_string(&path).unwrap_or_default();
    assert!(stored == text, "{} is stale: run `UPDATE=1 cargo test -p bodyc-capi`", path.display());
}

#[test]
fn generated_files_are_current() {
    let header = header::generate();
    check("include/bodyc.h", &header);

    let interface = declarations::parse(&header);
    let exports = text_of(entries(&at("src"))).matches("\npub extern \"C\" fn ").count();
    assert_eq!(interface.functions.len(), exports, "a source file is missing from `header::SOURCES`");

    let is_written = |path: &PathBuf| {
        path.extension().is_some_and(|it| it == "cs") && !path.to_string_lossy().ends_with(".g.cs")
    };
    let written = text_of(entries(&at("unity")).into_iter().filter(is_written));
    check("unity/Runtime/Types.g.cs", &csharp::types(&interface));
    check("unity/Runtime/Native.g.cs", &csharp::imports(&interface));
    check("unity/Runtime/Handles.g.cs", &methods::classes(&interface, &written));

    // Unity passes over anything in an installed package that has no `.meta` file.
    for path in
        entries(&at("unity")).into_iter().filter(|path| path.extension().is_none_or(|it| it != "meta"))
    {
        let name = path.file_name().unwrap().to_string_lossy();
        let guid = format!("{}{}", Id::of(&format!("{name} in bodyc")), Id::of(&name));
        let folder = if path.is_dir() { "folderAsset: yes\n" } else { "" };
        check(path.with_added_extension("meta"), &format!("fileFormatVersion: 2\nguid: {guid}\n{folder}"));
    }
    let version = concat!("\"version\": \"", env!("CARGO_PKG_VERSION"), "\"");
    assert!(text_of([at("unity/package.json")]).contains(version), "`package.json` should have {version}");
}
