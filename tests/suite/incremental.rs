//! After any edit, an incremental build gives the same pack and diagnostics as a cold build.

use std::collections::BTreeMap;
use std::path::PathBuf;

use bodyc::internal::{Format, Session};
use bodyc_runtime::{Changes, Pack};
use fastrand::Rng;
use serde_json::json;

use crate::support::project_model::{ProjectModel, Writes};
use crate::support::random::{FILES, some_of};
use crate::support::{Project, art, fixture, seeds};

const SCENERY: &str =
    "[model.steps]\nmesh = \"../stairs.gltf\"\n\n[model.wide_steps]\nextends = \"steps\"\nscale = 2\n";

/// A random project, with the edits that have been made to its files since it was generated.
struct EditedProject {
    world: ProjectModel,
    settings_line: &'static str,
    /// Text put at the top of a file, which moves or breaks what follows.
    prefixes: BTreeMap<String, &'static str>,
    buffer: Option<(&'static str, Vec<u8>)>,
    on_disk: BTreeMap<String, Vec<u8>>,
}

impl EditedProject {
    fn edit(&mut self, rng: &mut Rng) {
        let count = self.world.types.len();
        let index = rng.usize(..count);
        let has_broken_names = self.has_broken_names();
        let world = &mut self.world;
        match rng.u8(..26) {
            0..=2 if !has_broken_names => {
                world.try_to(rng, |world, rng| world.types[index].writes = Writes::random(rng))
            }
            3 if !has_broken_names => {
                world.try_to(rng, |world, rng| world.types[index].extends = world.some_names(rng, index))
            }
            4 if !has_broken_names => world.try_to(rng, |world, rng| world.patch(rng)),
            0..=4 => *world = ProjectModel::random(rng),
            21.. => edit_a_weapon(world, index, rng),
            // Changing only a number leaves the type graph as it is, and the compiler has a fast path for that.
            16..21 => {
                let numbers = world.types[index].writes.values.values_mut().filter(|value| value.is_f64());
                numbers
                    .take(1)
                    .for_each(|number| *number = json!(number.as_f64().unwrap() * (0.7 + rng.f64() * 0.6)));
            }
            5 => world.types[index].extends = world.some_names(rng, count),
            6 if count > 1 => drop(world.types.remove(index)),
            7 => {
                let renamed = &mut world.types[index];
                let old = std::mem::replace(&mut renamed.name, format!("r{}", rng.u8(..4)));
                renamed.renamed_from = if rng.u8(..4) > 0 { vec![old] } else { Vec::new() };
            }
            8 => world.types[index].file = rng.usize(..FILES + 1),
            9 => world.types[index].is_abstract ^= true,
            10 => {
                let ally = json!(world.types[rng.usize(..count)].name);
                world.types[index].writes.values.insert("data.ally".to_owned(), ally);
            }
            11 => match world.statuses.first_mut() {
                Some(status) => drop(status.overrides.values.insert("health".to_owned(), json!(rng.u8(1..)))),
                None => world.default_armor = rng.u8(..5),
            },
            12 => {
                let lines = [
                    "",
                    "",
                    "# a comment\n",
                    "lints.buried-part = \"allow\"\n",
                    "exclude = [\"1\"]\n",
                    "oops\n",
                ];
                self.settings_line = lines[rng.usize(..lines.len())];
            }
            13 => {
                let mut bytes = fixture("stairs.bin").unwrap();
                let factor = f32::from(rng.u8(1..4));
                let stretch = |word: &mut [u8; 4]| {
                    let number = f32::from_le_bytes(*word);
                    *word = if (0.01..10.0).contains(&number.abs()) { number * factor } else { number }
                        .to_le_bytes();
                };
                bytes.as_chunks_mut().0.iter_mut().for_each(stretch);
                bytes.truncate(if rng.u8(..6) == 0 { 100 } else { usize::MAX });
                self.buffer = (rng.u8(..6) > 0)
                    .then(|| (if rng.u8(..4) == 0 { "Stairs.bin" } else { "stairs.bin" }, bytes));
            }
            _ => {
                let path = self
                    .on_disk
                    .keys()
                    .filter(|path| path.starts_with("base"))
                    .nth(rng.usize(..3))
                    .unwrap()
                    .clone();
                let prefixes = ["", "\n\n", "# moved\n", "[body.x]\nhealth = 1,5\n", "[body.t0\n"];
                self.prefixes = [(path, prefixes[rng.usize(..prefixes.len())])].into();
            }
        }
    }

    /// Whether a name may be missing or in a cycle, which the naive model cannot take.
    fn has_broken_names(&self) -> bool {
        let types = &self.world.types;
        types.iter().enumerate().any(|(index, definition)| {
            let patched = definition
                .patch
                .iter()
                .flat_map(|patch| patch.extends.iter().flatten().chain(&patch.more_parents));
            let is_earlier = |name: &String| types[..index].iter().any(|earlier| earlier.name == *name);
            is_earlier(&definition.name) || !definition.extends.iter().chain(patched).all(is_earlier)
        })
    }

    /// Writes only the files that differ.
    fn save(&mut self, project: &Project) {
        let mut texts = self.world.files();
        texts.insert("base/scenery.toml".to_owned(), SCENERY.to_owned());
        let prefix = |path: &str| {
            if path == "bodyc.toml" { self.settings_line } else { self.prefixes.get(path).unwrap_or(&"") }
        };
        let mut files: BTreeMap<String, Vec<u8>> = texts
            .into_iter()
            .map(|(path, text)| (path.clone(), [prefix(&path), &text].concat().into()))
            .collect();
        files.insert("stairs.gltf".to_owned(), fixture("stairs.gltf").unwrap());
        files.extend(self.buffer.clone().map(|(name, bytes)| (name.to_owned(), bytes)));
        self.on_disk
            .keys()
            .filter(|path| !files.contains_key(*path))
            .for_each(|path| project.files.remove(path));
        files
            .iter()
            .filter(|(path, bytes)| self.on_disk.get(*path) != Some(bytes))
            .for_each(|(path, bytes)| project.files.write(path, bytes));
        self.on_disk = files;
    }
}

/// Changes a record, or has the type at `holder` name one.
fn edit_a_weapon(world: &mut ProjectModel, holder: usize, rng: &mut Rng) {
    let Some(index) = rng.choice(0..world.weapons.len()) else { return };
    let name = json!(world.weapons[index].name);
    let other = rng.usize(..world.weapons.len());
    match rng.u8(..7) {
        0 => drop(world.types[holder].writes.values.insert("data.weapon".to_owned(), name)),
        1 => drop(world.weapons[other].writes.values.insert("spare".to_owned(), name)),
        2 => world.weapons[index].is_abstract ^= true,
        3 => world.weapons[index].extends = some_of(&world.weapons, rng, index),
        4 => world.weapons[index].renamed_from = vec![format!("was{}", rng.u8(..3))],
        _ => drop(world.weapons[index].writes.values.insert("range".to_owned(), json!(rng.u8(1..)))),
    }
}

#[test]
fn any_sequence_of_edits_gives_the_cold_builds_pack_and_diagnostics() {
    let (mut packs, mut refusals, mut partial_runs) = (0, 0, 0);
    for seed in seeds(25) {
        let rng = &mut Rng::with_seed(seed);
        let project = Project::default();
        let mut warm = Session::new(".");
        let buffer = Some(("stairs.bin", fixture("stairs.bin").unwrap()));
        let mut edited = EditedProject {
            world: ProjectModel::random(rng),
            settings_line: "",
            prefixes: BTreeMap::new(),
            buffer,
            on_disk: BTreeMap::new(),
        };
        let mut last_good = None;
        for edit in 0..20 {
            edited.save(&project);
            let work = warm.update(&project.files);
            let mut cold = Session::new(".");
            let cold_work = cold.update(&project.files);
            assert_eq!(
                warm.diagnostics(Format::Json),
                cold.diagnostics(Format::Json),
                "seed {seed}, edit {edit}"
            );
            let pack = cold.pack();
            assert!(warm.pack() == pack, "seed {seed}, edit {edit}");
            partial_runs += usize::from(0 < work.types && work.types < cold_work.types);

            *(if pack.is_some() { &mut packs } else { &mut refusals }) += 1;
            if pack.is_some() {
                last_good = Some((
                    edited.world.clone(),
                    edited.settings_line,
                    edited.prefixes.clone(),
                    edited.buffer.clone(),
                ));
            }
            match last_good.clone().filter(|_| pack.is_none() && rng.u8(..3) > 0) {
                Some(last_valid) => {
                    (edited.world, edited.settings_line, edited.prefixes, edited.buffer) = last_valid
                }
                None => edited.edit(rng),
            }
        }
    }
    assert!(
        packs > 150 && refusals > 80 && partial_runs > 100,
        "{packs} packs, {refusals} refusals, {partial_runs} partial runs"
    );
}

#[test]
fn an_edit_reads_and_resolves_only_what_it_can_reach() {
    let soldiers = |health: u32, comment: &str| {
        format!(
            "{comment}[body.soldier]\nextends = 'human'\nhealth = {health}\n[body.medic]\nextends = 'human'\n"
        )
    };
    let project = Project::with_human(&format!(
        "# captain.toml\n[body.captain]\nextends = 'soldier'\n# base/scenery.toml\n{SCENERY}"
    ));
    project.files.write("soldiers.toml", soldiers(80, ""));
    let mut session = project.session();
    project.files.take_opened();
    let mut after = |path: &str, bytes: &[u8]| {
        project.files.write(path, bytes);
        let work = session.update(&project.files);
        assert!(session.pack() == Some(project.pack()));
        let opened = project.files.take_opened();
        // The cold build opened every file once, so the files that appear twice were read by the incremental one.
        let twice: Vec<PathBuf> =
            opened.windows(2).filter(|pair| pair[0] == pair[1]).map(|pair| pair[0].clone()).collect();
        ((work.files, work.models, work.types), twice)
    };

    assert_eq!(
        after("soldiers.toml", soldiers(90, "").as_bytes()),
        ((1, 0, 2), vec!["/soldiers.toml".into()])
    );
    assert_eq!(after("soldiers.toml", soldiers(90, "# A comment.\n").as_bytes()).0, (1, 0, 0));
    assert_eq!(after("soldiers.toml", soldiers(90, "# A comment.\n").as_bytes()).0, (0, 0, 0));
    assert_eq!(after("notes.txt", b"not content"), ((0, 0, 0), vec![]));
    assert_eq!(after("base/scenery.toml", SCENERY.replace('2', "3").as_bytes()).0, (1, 0, 1));
    // The same collision again: the model is read, and no type is resolved.
    assert_eq!(after("stairs.bin", &fixture("stairs.bin").unwrap()).0, (0, 1, 0));
    assert_eq!(after("stairs.gltf", &fixture("crate.glb").unwrap()).0, (0, 1, 2));
}

/// Each number has so few values that types keep coming to share their records, and ceasing to.
#[test]
fn tuning_numbers_gives_the_cold_builds_pack() {
    const CURSE: &str = "[status.weak]\napplies_to = ['t0']\noverride.breath = 5\n";
    let body = |(index, [health, duck, head, pose, liquid]): (usize, &[u8; 5])| {
        format!(
            "[body.t{index}]\nextends = 'human'\nhealth = 1{health}\nstance.duck.height = 1.{duck}\n\
             part.hat = {{ kind = 'box', width = 0.9, height = 0.1, depth = 0.1, at = [0, 1.{head}, 0], \
             stance.crouch.damage = {pose} }}\nswims_in = ['slime{liquid}']\n"
        )
    };
    for seed in seeds(4) {
        let rng = &mut Rng::with_seed(seed);
        let mut numbers = [[0; 5]; 4];
        let project = Project::with_human(&format!("# curse.toml\n{CURSE}"));
        let mut warm = Session::new(".");
        for edit in 0..60 {
            numbers[rng.usize(..4)][rng.choice([0, 0, 1, 1, 1, 1, 2, 3, 4]).unwrap()] = rng.u8(..3);
            project.files.write("tuned.toml", String::from_iter(numbers.iter().enumerate().map(body)));
            warm.update(&project.files);
            // Several edits may come between two packs.
            if rng.u8(..4) > 0 {
                assert!(warm.pack() == Some(project.pack()), "seed {seed}, edit {edit}");
            }
        }
    }
}

/// Bodies and statuses in one file. `numbers` has each one's choices among very few values.
fn bodies_and_overrides(numbers: &[[u8; 4]; 6]) -> String {
    let body = |(index, [health, scale, damage, width]): (usize, &[u8; 4])| {
        format!(
            "[body.t{index}]\nextends = 'human'\nhealth = 1{health}\nscale = 1.{scale}\npart.head.damage = 2.{damage}\n\
             part.hat = {{ kind = 'box', width = 0.{width}5, height = 0.1, depth = 0.1, at = [0, 1.9, 0], \
             stance.crouch.damage = 2 }}\n"
        )
    };
    // A radius of 0.95 is too wide for a capsule, and a speed of 20 and a tie in priority are warnings.
    let status = |(index, [priority, radius, damage, speed]): (usize, &[u8; 4])| {
        format!(
            "[status.s{index}]\napplies_to = ['t0', 't{index}']\npriority = {priority}\nspeed = {}\n\
             override.shape.radius = {}\noverride.part.head.damage = 2.{damage}\n",
            ["1", "0.5", "20"][usize::from(*speed)],
            [0.4, 0.45, if index == 0 { 0.95 } else { 0.3 }][usize::from(*radius)],
        )
    };
    let (bodies, statuses) = numbers.split_at(3);
    String::from_iter(bodies.iter().enumerate().map(body).chain(statuses.iter().enumerate().map(status)))
}

#[test]
fn tuning_parts_and_overrides_gives_the_cold_builds_pack_and_diagnostics() {
    let (mut packs, mut refusals) = (0, 0);
    for seed in seeds(4) {
        let rng = &mut Rng::with_seed(seed);
        let mut numbers = [[0; 4]; 6];
        let project = Project::with_human("");
        let mut warm = Session::new(".");
        for edit in 0..80 {
            numbers[rng.usize(..6)][rng.usize(..4)] = rng.u8(..3);
            project.files.write("tuned.toml", "\n".repeat(rng.usize(..2)) + &bodies_and_overrides(&numbers));
            warm.update(&project.files);
            let mut cold = project.session();
            assert_eq!(
                warm.diagnostics(Format::Json),
                cold.diagnostics(Format::Json),
                "seed {seed}, edit {edit}"
            );
            if rng.u8(..4) > 0 {
                let pack = cold.pack();
                assert!(warm.pack() == pack, "seed {seed}, edit {edit}");
                *(if pack.is_some() { &mut packs } else { &mut refusals }) += 1;
            }
        }
    }
    assert!(packs > 100 && refusals > 5, "{packs} packs, {refusals} refusals");
}

/// Own fields of each kind that holds numbers, and of each kind of owner.
const OWN_FIELDS: &str = r#"
# bodyc.toml
struct.warhead.damage = { type = "int", default = 1 }
record.weapon.range = { type = "int" }
[field]
armor = { type = "int", default = 1 }
drops = { type = "int", list = true, default = [1] }
versus = { type = "int", map = true, default = { light = 1 } }
bite = { type = "warhead", tier = "body", optional = true }
motto = { type = "string", default = "none" }
rank = { type = "int", tier = "status", default = 2 }
"#;
const OTHER_OWNERS: &str = r#"
# others.toml
[weapon.rifle]
range = 2
[status.braced]
data.rank = 3
modify.data.armor = 4
[level.keep]
layout = 'keep.glb'
"#;

fn project_with_own_fields(has_part_field: bool) -> Project {
    let part_field =
        if has_part_field { "plating = { type = 'int', tier = 'part', default = 5 }" } else { "" };
    let project = Project::with_human(&[OWN_FIELDS, part_field, OTHER_OWNERS].concat());
    project.files.write("keep.glb", art::layout(json!([{ "name": "rock_COL", "mesh": 0 }])));
    project
}

/// Four bodies and an `override`, whose own fields hold these numbers.
fn bodies_with_own_fields(numbers: &[[u8; 4]; 5], has_part_field: bool) -> String {
    let body = |(index, [armor, drop, versus, damage]): (usize, &[u8; 4])| {
        let parts = format!(
            "part.head.data.plating = {index}\npart.torso.data.plating = {}\npart.head.stance.crouch.damage = 3\n",
            numbers[4][3]
        );
        format!(
            "[body.t{index}]\nextends = 'human'\nhealth = 1{versus}\ndata.armor = {armor}\ndata.drops = [{drop}, 2]\n\
             data.versus.heavy = {versus}\ndata.bite.damage = {damage}\ndata.motto = 'm{index}'\n{}",
            if has_part_field { &parts } else { "" }
        )
    };
    let status =
        format!("[status.weak]\napplies_to = ['t0', 't1']\noverride.add.data.armor = {}\n", numbers[4][0]);
    String::from_iter(numbers[..4].iter().enumerate().map(body)) + &status
}

/// The numbers have so few values that they keep coming to equal each other and the defaults, and ceasing to.
#[test]
fn tuning_own_fields_patches_the_last_pack_into_the_cold_builds() {
    let mut resized_packs = 0;
    for seed in seeds(4) {
        let rng = &mut Rng::with_seed(seed);
        let has_part_field = seed % 2 == 0;
        let project = project_with_own_fields(has_part_field);
        let mut numbers = [[0; 4]; 5];
        let mut warm = Session::new(".");
        let mut last = Vec::new();
        for edit in 0..40 {
            let old_plating = numbers[4][3];
            numbers[rng.usize(..5)][rng.usize(..4)] = rng.u8(..8);
            project.files.write("tuned.toml", bodies_with_own_fields(&numbers, has_part_field));
            warm.update(&project.files);
            let pack = project.pack();
            assert!(warm.pack().as_ref() == Some(&pack), "seed {seed}, edit {edit}");
            if edit > 1 && !(has_part_field && numbers[4][3] != old_plating) {
                assert!(warm.was_patched(), "seed {seed}, edit {edit}");
                resized_packs += usize::from(pack.len() != last.len());
            }
            last = pack;
        }
    }
    assert!(resized_packs > 30, "{resized_packs}");
}

/// With this many defaults they are shared, and only a type that differs from them needs the second format version.
#[test]
fn an_own_field_that_changes_the_format_version_is_not_patched() {
    let fields = String::from_iter(
        (0..100).map(|index| format!("field.f{index} = {{ type = 'int', default = 1 }}\n")),
    );
    let bodies = String::from_iter((0..50).map(|index| format!("[body.t{index}]\nextends = 'human'\n")));
    let project = Project::with_human(&format!("# bodyc.toml\n{fields}# bodies.toml\n{bodies}"));
    let mut warm = Session::new(".");
    for (number, version, is_patched) in
        [(1, 1, false), (1, 1, false), (2, 2, false), (3, 2, true), (1, 1, false)]
    {
        project.files.write("guard.toml", format!("[body.guard]\nextends = 'human'\ndata.f7 = {number}"));
        warm.update(&project.files);
        let pack = project.pack();
        assert!(warm.pack().as_ref() == Some(&pack));
        assert_eq!((Pack::open(&pack).unwrap().format_version(), warm.was_patched()), (version, is_patched));
    }
}

#[test]
fn own_fields_whose_texts_have_the_same_id_give_the_cold_builds_pack() {
    let project = Project::with_human(
        "# bodyc.toml\nfield.armor = { type = 'int', default = 1 }\nfield.mottos = { type = 'string', list = true }",
    );
    let mottos = "['gMPflVXtwGDXbIhP73TX', 'LtHf1prlU1bCeYZEdqWf', 'gMPflVXtwGDXbIhP73TX']";
    let mut warm = Session::new(".");
    for armor in 0..4 {
        let guard = format!("[body.guard]\nextends = 'human'\ndata.armor = {armor}\ndata.mottos = {mottos}");
        project.files.write("guard.toml", guard);
        warm.update(&project.files);
        assert!(warm.pack() == Some(project.pack()), "{armor}");
    }
}

/// Packs that differ only in numbers are compared by their bytes. One more type moves the rest, and rules that out.
#[test]
fn comparing_bytes_finds_the_changes_that_comparing_values_does() {
    let bake = |numbers: &[[u8; 4]; 6], more: &str| {
        Project::with_human(&(bodies_and_overrides(numbers) + more)).pack()
    };
    let mut changed_types = 0;
    for seed in seeds(40) {
        let rng = &mut Rng::with_seed(seed);
        let mut numbers = [(); 6].map(|()| [(); 4].map(|()| rng.u8(..2)));
        let old = bake(&numbers, "");
        numbers[rng.usize(..6)][rng.usize(..4)] ^= 1;
        let [by_bytes, by_values] = ["", "[body.extra]\nextends = 'human'"].map(|more| {
            Changes::between(&Pack::open(&old).unwrap(), &Pack::open(&bake(&numbers, more)).unwrap())
        });
        assert_eq!(by_bytes.types.changed, by_values.types.changed, "seed {seed}");
        assert_eq!(by_bytes.statuses, by_values.statuses, "seed {seed}");
        changed_types += by_bytes.types.changed.len();
    }
    assert!(changed_types > 40, "{changed_types}");
}

#[test]
fn comparing_bytes_finds_the_changes_to_own_fields_that_comparing_values_does() {
    let project = project_with_own_fields(true);
    let bake = |numbers: &[[u8; 4]; 5], more: &str| {
        project.files.write("tuned.toml", bodies_with_own_fields(numbers, true) + more);
        project.pack()
    };
    let mut changed_types = 0;
    for index in 0..20 {
        let mut numbers = [[2; 4]; 5];
        let old = bake(&numbers, "");
        numbers.as_flattened_mut()[index] = 7;
        let [by_bytes, by_values] = ["", "[body.extra]\nextends = 'human'"].map(|more| {
            Changes::between(&Pack::open(&old).unwrap(), &Pack::open(&bake(&numbers, more)).unwrap())
        });
        assert_eq!(by_bytes.types.changed, by_values.types.changed, "number {index}");
        changed_types += by_bytes.types.changed.len();
    }
    assert!(changed_types > 20, "{changed_types}");
}

#[test]
fn only_a_pack_with_a_blocking_body_needs_format_version_2() {
    let project = Project::with_human("");
    let mut warm = Session::new(".");
    for (stops, version) in [("'shots'", 1), ("'shots', 'bodies'", 2), ("'sight'", 1)] {
        project.files.write(
            "guard.toml",
            format!("[body.guard]\nshape = {{ kind = 'sphere', radius = 1 }}\nstops = [{stops}]"),
        );
        warm.update(&project.files);
        let pack = project.pack();
        assert!(warm.pack().as_ref() == Some(&pack));
        assert_eq!(Pack::open(&pack).unwrap().format_version(), version);
    }
}
