//! Takes a pack apart and puts it together as `docs/pack-format.md` describes, without the runtime's reader.

pub const EVERY_SECTION: &str = r##"
# bodyc.toml
field.loot = { type = "type", list = true, default = ["crate"] }
field.weak = { type = "float", tier = "part", default = 0.5 }
field.tint = { type = "color", tier = "status", default = "#102030" }
struct.hit.versus = { type = "float", map = true, default = { hide = 0.5 } }
record.weapon.muzzle = { type = "vector", default = [0, 1, 0] }
record.weapon.hits = { type = "hit", list = true, default = [] }
field.weapon = { type = "weapon", tier = "body", optional = true }
# types.toml
[weapon.bite]
renamed_from = ["nip", "snap"]
hits = [{ versus.fur = 2 }]
[weapon.claw]
[body.base]
abstract = true
[body.dog]
extends = "base"
renamed_from = ["hound"]
shape = { kind = "capsule", height = 1, radius = 0.3 }
stance.crouch.height = 0.7
part.head = { kind = "box", width = 0.2, height = 0.2, depth = 0.2, at = [0, 0.9, 0], rotation = [0, 45, 0], stance.crouch.damage = 3 }
[model.crate]
mesh = "crate.glb"
[status.fat]
renamed_from = ["big"]
override.shape.radius = 0.35
modify = { data.weapon = "claw", multiply.health = 2, append.data.loot = ["crate"] }
"##;

/// What to add to [`EVERY_SECTION`] for the sections of materials.
pub const MATERIAL_SECTIONS: &str = r#"
[model.turf]
mesh = "turf.glb"
collision = "box"
materials = true
"#;

/// What to add to [`EVERY_SECTION`] for the sections of bones.
pub const BONE_SECTIONS: &str = r#"
[body.doll]
mesh = "doll.glb"
shape = { kind = "capsule", height = 2, radius = 0.4 }
part.head = { kind = "sphere", bone = "head" }
"#;

/// What to add to [`EVERY_SECTION`] for the sections of levels.
pub const LEVEL_SECTIONS: &str = r#"
[level.yard]
renamed_from = ['old_level']
layout = "yard.glb"
solid.lift = { shape = { kind = "stairs", width = 1, height = 1, depth = 2, steps = 3 }, path = ["gate"], layers = ["lifts"] }
solid.box = { model = "crate", at = [3, 0, 0] }
body.rex = { type = "dog", at = "gate", stance = "crouch" }
"#;

/// The size that a section's records had in its first version, before any later field.
pub fn first_record_size((tag, records): &Section) -> usize {
    let table = bodyc_runtime::fields::TABLES.into_iter().find(|table| table.section.tag() == *tag);
    table.map_or(records[0].len(), |table| bodyc_runtime::fields::record_size(table.section, 1))
}

pub fn word(pack: &[u8], at: usize) -> usize {
    u32::from_le_bytes(pack[at..at + 4].try_into().unwrap()) as usize
}

pub fn set_word(pack: &mut [u8], at: usize, value: usize) {
    pack[at..at + 4].copy_from_slice(&(value as u32).to_le_bytes());
}

pub fn with_checksum(mut pack: Vec<u8>) -> Vec<u8> {
    let checksum = crc32fast::hash(&pack[12..]);
    set_word(&mut pack, 8, checksum as usize);
    pack
}

/// A tag and its records.
pub type Section = ([u8; 4], Vec<Vec<u8>>);

pub fn sections(pack: &[u8]) -> Vec<Section> {
    let section = |entry: usize| {
        let (offset, count, stride) = (word(pack, entry + 4), word(pack, entry + 8), word(pack, entry + 12));
        (
            pack[entry..entry + 4].try_into().unwrap(),
            pack[offset..][..count * stride].chunks(stride).map(<[u8]>::to_vec).collect(),
        )
    };
    (0..word(pack, 24)).map(|index| section(28 + 16 * index)).collect()
}

pub fn pack_of(sections: &[Section], version: usize, oldest_reader: usize) -> Vec<u8> {
    let mut pack = [b"BODYPACK".as_slice(), &vec![0; 20 + 16 * sections.len()]].concat();
    for (index, (tag, records)) in sections.iter().enumerate() {
        let entry = 28 + 16 * index;
        pack[entry..entry + 4].copy_from_slice(tag);
        for (at, value) in [(4, pack.len()), (8, records.len()), (12, records[0].len())] {
            set_word(&mut pack, entry + at, value);
        }
        pack.extend(records.concat());
    }
    for (at, value) in [(12, pack.len()), (16, version), (20, oldest_reader), (24, sections.len())] {
        set_word(&mut pack, at, value);
    }
    with_checksum(pack)
}

/// The section as a version after this one might write it: with every field that this version knows, at its default if
/// the record lacked it, and then `unknown`.
pub fn from_a_later_version((tag, records): &Section, unknown: &[u8]) -> Section {
    use bodyc_runtime::fields::{TABLES, VERSION, record_size};
    let section = *bodyc_runtime::layout::Section::ALL.iter().find(|section| section.tag() == *tag).unwrap();
    let lengthen = |record: &Vec<u8>| {
        let mut longer = record.clone();
        longer.resize(record_size(section, VERSION), 0);
        let tables = TABLES.iter().filter(|table| table.section == section);
        for (_, field) in tables.flat_map(|table| table.all_fields()) {
            field.spec.write(&mut longer, field.spec.read(record));
        }
        [&longer, unknown].concat()
    };
    (*tag, records.iter().map(lengthen).collect())
}
