//! The pack format: its documented layout, how it grows, and the packs that are refused.

use std::collections::BTreeSet;

use bodyc_runtime::fields::VERSION;
use bodyc_runtime::{Id, OpenError, Pack};

use crate::support::markdown::page;
use crate::support::pack_bytes::{
    BONE_SECTIONS, EVERY_SECTION, LEVEL_SECTIONS, MATERIAL_SECTIONS, Section, first_record_size,
    from_a_later_version, pack_of, sections, set_word, with_checksum, word,
};
use crate::support::{Project, bad_packs, inspect};

fn contents(pack: &[u8]) -> [serde_json::Value; 2] {
    let mut shown = inspect(pack);
    [shown["types"].take(), shown["statuses"].take()]
}

#[test]
fn the_documented_layout_is_the_real_one() {
    let pack =
        Project::new(&format!("{EVERY_SECTION}{MATERIAL_SECTIONS}{BONE_SECTIONS}{LEVEL_SECTIONS}")).pack();
    assert!(pack_of(&sections(&pack), 2, 2) == pack);
    let page = page("docs/pack-format.md");
    assert_eq!(sections(&pack).len(), page.lines().filter(|line| line.starts_with("### `")).count());
    for section @ (tag, _) in &sections(&pack) {
        let heading = format!("### `{}`: ", tag.escape_ascii());
        let described =
            page.split_once(&heading).unwrap_or_else(|| panic!("{heading}")).1.lines().next().unwrap();
        let size = first_record_size(section);
        assert!(described.contains(&format!("({size} byte")), "{heading}{described} has {size}");
    }

    let all = sections(&pack);
    let records = |tag: &[u8; 4]| &all.iter().find(|(it, _)| it == tag).unwrap().1;
    let dog = records(b"TYPE").iter().find(|it| it[..8] == Id::of("dog").to_bits().to_le_bytes()).unwrap();
    let crouch = &records(b"STAN")[word(dog, 40) + 1];
    let name = &records(b"NAME")[word(crouch, 0)];
    assert_eq!(records(b"TEXT").concat()[word(name, 8)..][..word(name, 12)], *b"crouch");
    let float = |record: &[u8], at| f32::from_bits(word(record, at) as u32);
    assert_eq!(
        [float(crouch, 8), float(crouch, 12), float(dog, 28), float(dog, 64)],
        [0.6, 0.7, 80.0, 100.0]
    );
}

#[test]
fn every_truncation_and_every_changed_byte_is_refused() {
    let mut pack = Project::new(EVERY_SECTION).pack();
    for length in 0..pack.len() {
        assert!(
            matches!(Pack::open(&pack[..length]), Err(OpenError::Truncated { found, .. }) if found == length),
            "{length}"
        );
    }
    assert_eq!(Pack::open(&[&pack[..], &[0]].concat()).unwrap_err(), OpenError::Corrupt);
    for at in 0..pack.len() {
        for change in 1..=u8::MAX {
            pack[at] ^= change;
            match (at, Pack::open(&pack)) {
                (..8, Err(OpenError::Foreign))
                | (8.., Err(OpenError::Corrupt))
                | (12..16, Err(OpenError::Truncated { .. })) => {}
                (_, other) => panic!("byte {at} ^ {change}: {other:?}"),
            }
            pack[at] ^= change;
        }
    }
}

#[test]
fn a_change_with_a_matching_checksum_is_refused_or_can_be_read_to_the_end() {
    let pack =
        Project::new(&format!("{EVERY_SECTION}{MATERIAL_SECTIONS}{BONE_SECTIONS}{LEVEL_SECTIONS}")).pack();
    let mut refused = 0;
    // The low byte of a word makes a count or an index a little wrong, and the high byte makes a number huge or not finite.
    let values = |at: usize| match at % 4 {
        0 => vec![0, 1, pack[at].wrapping_add(1), 0xff],
        3 => vec![0x7f, 0xff],
        _ => vec![pack[at].wrapping_add(1)],
    };
    let changes = (12..pack.len()).flat_map(|at| values(at).into_iter().map(move |value| (at, value)));
    for (at, value) in BTreeSet::from_iter(changes.filter(|&(at, value)| pack[at] != value)) {
        let mut changed = pack.clone();
        changed[at] = value;
        refused += usize::from(!bodyc::internal::read_all_of_a_pack(&with_checksum(changed)));
    }
    assert!(refused > pack.len() / 2, "{refused}");
}

#[test]
fn foreign_too_new_malformed_and_shapeless_packs_each_have_their_own_error() {
    let pack = Project::new(EVERY_SECTION).pack();
    let all = sections(&pack);
    let error = |bytes: &[u8]| Pack::open(bytes).unwrap_err();
    assert_eq!(error(b"glTF\x02"), OpenError::Foreign);
    assert!(matches!(error(&pack_of(&all, 99, VERSION as usize + 1)), OpenError::TooNew { version: 99, .. }));
    let with = |tag: &[u8; 4]| pack_of(&[all.clone(), vec![(*tag, vec![vec![1, 2]])]].concat(), 2, 1);
    assert!(matches!(error(&with(b"NEWS")), OpenError::TooNew { version: 2, .. }));
    assert!(matches!(error(&with(b"TYPE")), OpenError::Malformed { section, .. } if &section == b"TYPE"));

    let changed = |tag: &[u8; 4], at: usize, value: usize| {
        let mut all = all.clone();
        all.iter_mut()
            .find(|(it, _)| it == tag)
            .unwrap()
            .1
            .iter_mut()
            .for_each(|record| set_word(record, at, value));
        error(&pack_of(&all, 1, 1))
    };
    assert!(matches!(changed(b"TYPE", 44, 0), OpenError::Shapeless { .. }));
    for (tag, at, value) in [
        (b"STAN", 12, f32::NAN.to_bits() as usize),
        (b"STAN", 12, 0),
        (b"PART", 0, 9999),
        (b"PART", 36, 0),
        (b"TYPE", 52, 9999),
    ] {
        assert!(matches!(changed(tag, at, value), OpenError::Malformed { section, .. } if &section == tag));
    }
    assert!(matches!(changed(b"TRIS", 0, 8), OpenError::Malformed { .. }));
}

#[test]
fn a_later_version_with_longer_records_and_new_optional_sections_reads_the_same() {
    let pack = Project::new(EVERY_SECTION).pack();
    let lengthen = |section: &Section| {
        from_a_later_version(section, if section.0 == *b"TEXT" { &[] } else { &[0xee; 5] })
    };
    let mut later: Vec<Section> = sections(&pack).iter().map(lengthen).collect();
    later.push((*b"news", vec![vec![1, 2, 3]]));
    later.reverse();
    assert_eq!(contents(&pack_of(&later, 7, 1)), contents(&pack));
}

#[test]
fn a_pack_opens_at_any_alignment_and_without_its_ancestry() {
    let pack = Project::new(EVERY_SECTION).pack();
    for shift in 0..8 {
        let moved = [&vec![0; shift], &pack[..]].concat();
        assert_eq!(
            Pack::open(&moved[shift..]).unwrap().body("dog").unwrap().stance("crouch").shape().height(),
            0.7
        );
    }
    let required: Vec<Section> =
        sections(&pack).into_iter().filter(|(tag, _)| tag[0].is_ascii_uppercase()).collect();
    let stripped = pack_of(&required, 1, 1);
    let dog = Pack::open(&stripped).unwrap().wears(Id::of("hound"), None, [Id::of("big")]).unwrap().body();
    assert_eq!((dog.name(), dog.ancestors().len()), ("dog+fat", 0));
}

#[test]
fn what_is_equal_is_stored_once_and_fields_cost_nothing_until_declared() {
    let pack = Project::with_human(
        "[body.a]\nextends = 'human'\n[body.b]\nextends = 'a'\n[status.s]\noverride.health = 1",
    )
    .pack();
    let count = |tag: &[u8; 4]| {
        sections(&pack).iter().find(|(it, _)| it == tag).map_or(0, |(_, records)| records.len())
    };
    assert_eq!([b"TYPE", b"STAN", b"PART"].map(count), [4, 3, 2]);
    assert_eq!([b"TDAT", b"PDAT", b"SDAT", b"DATA", b"VALS", b"TOLD", b"SOLD"].map(count), [0; 7]);
}

#[test]
fn a_models_unused_runs_are_checked_too() {
    // Comparing two packs walks them, so four billion liquids would hang a reload.
    let mut all = sections(&Project::new("[model.a]\nmesh = 'crate.glb'").pack());
    set_word(&mut all.iter_mut().find(|(tag, _)| tag == b"TYPE").unwrap().1[0], 80, u32::MAX as usize);
    assert!(matches!(Pack::open(&pack_of(&all, 1, 1)), Err(OpenError::Malformed { .. })));
}

#[test]
fn the_runtime_judges_the_shared_corpus() {
    for case in bad_packs::corpus() {
        assert_eq!(Pack::open(&case.bytes).is_ok(), case.opens, "{}", case.name);
    }
}
