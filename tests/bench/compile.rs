//! A cold build, and opening its pack.

use std::hint::black_box;
use std::path::Path;

use bodyc::internal::{Disk, Session};
use bodyc_runtime::Pack;

use crate::content;
use crate::measure::{TYPES, report, side_by_side};

/// The whole command, as its process would run it: it frees nothing, so each round gets fresh memory.
pub fn build(project: &Path, pack: &Path) {
    let arguments =
        ["bodyc".as_ref(), "build".as_ref(), project.as_os_str(), "-o".as_ref(), pack.as_os_str()];
    assert_eq!(bodyc::internal::run_quietly(arguments), 0);
}

pub fn against_parsing() {
    let folder = tempfile::tempdir().unwrap();
    let (project, pack) = (folder.path().join("project"), folder.path().join("game.bodypack"));
    let files = content::write(&project, TYPES);
    let parse = || {
        for file in &files {
            black_box(toml::de::DeTable::parse(&std::fs::read_to_string(file).unwrap()).unwrap());
        }
    };
    let (ours, floor) = side_by_side(15, || build(&project, &pack), parse);
    report(
        ("check and bake 10,000 types, CPU", ours.cpu),
        ("read and parse them with `toml`, CPU", floor.cpu),
    );
    report(("the same, wall time", ours.wall), ("our CPU time", ours.cpu));
}

pub fn opening() {
    let folder = tempfile::tempdir().unwrap();
    content::write(folder.path(), TYPES);
    let mut session = Session::new(folder.path());
    session.update(&Disk);
    let pack = session.pack().unwrap();
    let open = || assert!(Pack::open(black_box(&pack)).is_ok());
    let (ours, floor) = side_by_side(200, open, || _ = black_box(crc32fast::hash(black_box(&pack))));
    report(("open and validate 10,000 types", ours.wall), ("one CRC-32 pass", floor.wall));
}
