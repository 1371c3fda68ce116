//! The frozen packs and the frozen project.

use bodyc_runtime::fields::{VERSION, record_size};
use bodyc_runtime::layout::Section;
use bodyc_runtime::{Id, Pack};
use serde_json::{Value as Json, json};

use super::{path, read};
use crate::support::pack_bytes::sections;
use crate::support::{Folder, assert_holds, inspect};

fn values(version: u32) -> Json {
    serde_json::from_slice(&read(&format!("pack-{version}.json"))).unwrap()
}

#[test]
fn a_pack_of_every_format_version_opens_with_its_values() {
    // The newest version is frozen last, just before its release.
    let is_frozen = |&version: &u32| version < VERSION || path(&format!("pack-{version}.bodypack")).exists();
    for version in (1..=VERSION).filter(is_frozen) {
        let bytes = read(&format!("pack-{version}.bodypack"));
        assert_eq!(Pack::open(&bytes).unwrap().format_version(), version);
        assert_holds(&inspect(&bytes), values(version));
        for (tag, records) in sections(&bytes) {
            let section = *Section::ALL.iter().find(|section| section.tag() == tag).unwrap();
            let size = record_size(section, version);
            assert_eq!(size, records[0].len(), "{section:?} has gained a field in a released version");
        }
    }
}

/// These are worked out from the type files, where `pack-1.json` is only read against them.
#[test]
fn the_first_pack_holds_what_its_type_files_say() {
    let bytes = read("pack-1.bodypack");
    let standing = |scale: f64| json!({"kind": "capsule", "height": 1.8 * scale, "radius": 0.4 * scale});
    assert_holds(
        &inspect(&bytes)["types"],
        json!({
            "captain": {
                "ancestors": ["human", "soldier"],
                "health": 80 * 2,
                "stances": {"stand": standing(1.2), "crouch": {"height": 1.1 * 1.2, "speed": 0.5}},
                "data": {"armor": 2 + 3, "drops": ["ammo_box", "gate_key"], "faction": "garrison"},
            },
            "frozen_soldier": {
                "health": 80.0 * 1.5,
                "movement": {"speed": 5.0 * 0.8, "ledge_guard": true},
                "stances": {"stand": standing(1.0), "crouch": null},
                "swims_in": ["slush", "water"],
            },
            "brood_mother": {
                "physics": {"mass": 12 * 15},
                "stances": {"stand": {"kind": "box", "depth": 1.2 * 2.5, "turn": "slope"}},
                "data": {"inflicts": "spider_curse"},
            },
            "barrel": {"physics": {"mass": 45, "restitution": 0.2, "immovable": false}},
            "crate": {"parts": [{"name": "Crate_COL", "vertices": 8, "faces": 6, "volume": 1}]},
            "barred_door": {"stops": ["blasts", "bodies", "debris"]},
        }),
    );

    let pack = Pack::open(&bytes).unwrap();
    let fnv = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    let id_of = |name: &str| Id::from_bits(name.bytes().fold(0xcbf2_9ce4_8422_2325, fnv));
    assert!(pack.types().all(|it| it.id() == id_of(it.name())));
    assert_eq!(pack.get(id_of("bowman")).unwrap().name(), "archer");
    assert_eq!(pack.status("spider_curse").unwrap().duration(), Some(30.0));
}

/// These are what format 2 added, worked out from the type files and the layout.
#[test]
fn the_second_pack_holds_what_its_type_files_say() {
    assert_holds(
        &inspect(&read("pack-2.bodypack")),
        json!({
            "types": {
                "archer": {"data": {"weapon": "sniper", "resist": {"fire": 0}}},
                "shield_bearer": {"stops": ["bodies", "shots"]},
                "thief": {"movement": {"coyote_time": 0.1, "crouch_jump": true}},
                "puppet": {"bones": [{"name": "shoulder", "position": [0.2, 1.4, 0]}, {"name": "neck"}]},
            },
            "statuses": {"fortified": {"modify": {"add": {"data": {"armor": 3}}, "multiply": {"health": 2}}}},
            "records": {"weapon": {"sniper": {
                "renamed_from": ["long_rifle"],
                "data": {"range": 30 * 2, "reload": 0.5 * 4.0, "warheads": [{"damage": 60, "versus": {"heavy": 0.25}}]},
            }}},
            "levels": {"crypt": {
                "renamed_from": ["tomb"],
                "solids": {"key": {"model": "gate_key", "at": [4, 0, 4]}},
                "markers": {"cistern": {"at": [4.5, -1.2, 8], "radius": 1}},
            }},
        }),
    );
}

fn assert_builds_and_passes(version: u32, scenes: usize) {
    let (folder, project) = (Folder::new(""), path(&format!("project-{version}")));
    let project = project.to_str().unwrap();
    folder.run(&["build", project, "-o", "game.bodypack", "--cache", "cache"]).ok();
    let Json::Object(mut frozen) = values(version) else { panic!() };
    frozen.retain(|key, _| key != "checksum" && key != "format_version");
    assert_holds(&inspect(&folder.read("game.bodypack")), frozen.into());

    let report = folder.run(&["test", project, "--cache", "cache"]).ok().out;
    assert_eq!(report.lines().filter(|line| line.starts_with("ok ")).count(), scenes, "{report}");
}

#[test]
fn the_first_project_builds_to_the_same_values_and_its_scenes_hold() {
    assert_builds_and_passes(1, 32);
}

#[test]
fn the_second_project_builds_to_the_same_values_and_its_scenes_hold() {
    assert_builds_and_passes(2, 51);
}
