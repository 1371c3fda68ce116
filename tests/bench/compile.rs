//! A cold build, and opening its pack.

use std::fs;
use std::hint::black_box;

use bodyc_runtime::Pack;

use crate::content::Desk;
use crate::measure::{TYPES, by_turns, cost, report, report_in, side_by_side};
use crate::process::{self, build, peak_megabytes};
use crate::target::Target;

pub fn against_parsing() {
    let desk = Desk::new(TYPES);
    let parse = || {
        for file in &desk.files {
            black_box(toml::de::DeTable::parse(&fs::read_to_string(file).unwrap()).unwrap());
        }
    };
    let (ours, floor) = by_turns(21, || desk.build(), || cost(parse));
    Target { must: 2.0, aim: 1.0 }.judge(report(
        ("check and bake 10,000 types, CPU", ours.cpu),
        ("read and parse them with `toml`, CPU", floor.cpu),
    ));
    report(("check and bake, wall time", ours.wall), ("CPU", ours.cpu));
}

pub fn scaling() {
    let (large, small) = (Desk::new(10 * TYPES), Desk::new(TYPES));
    let target = Target { must: 12.0, aim: 10.0 };
    let (more, fewer) = by_turns(9, || large.build(), || small.build());
    target.judge(report(("100,000 types, CPU", more.cpu), ("10,000", fewer.cpu)));
    let [more, fewer] = [large, small].map(|desk| peak_megabytes(&build(desk.path())));
    target.judge(report_in("MB", ("100,000 types, peak memory", more), ("10,000", fewer)));
}

pub fn opening() {
    let desk = Desk::new(TYPES);
    desk.build();
    let pack = fs::read(desk.path().join(process::COLD_PACK)).unwrap();
    let open = || assert!(Pack::open(black_box(&pack)).is_ok());
    let (ours, floor) = side_by_side(500, open, || _ = black_box(crc32fast::hash(black_box(&pack))));
    Target { must: 5.0, aim: 2.0 }
        .judge(report(("open and validate 10,000 types", ours.wall), ("one CRC-32 pass", floor.wall)));
    println!("  allocation is not measured: `tests/no_std` opens a pack in a program with no allocator");
}
