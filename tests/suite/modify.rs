//! `modify`: statuses that stack.

use std::collections::BTreeMap;

use bodyc::internal::Format;
use bodyc_runtime::{Body, Id, Pack};
use fastrand::Rng;
use serde_json::{Value as Json, json};

use crate::support::{Project, seeds};

const SETTINGS: &str = r#"
# bodyc.toml
struct.aura.radius = { type = "float", min = 0, default = 2 }
[field]
armor = { type = "int", min = 0, max = 50, default = 3 }
tags = { type = "string", list = true, default = ["a", "b", "a"] }
resist = { type = "float", map = true, max = 4, default = { fire = 1 } }
aura = { type = "aura" }
mana = { type = "int", default = 5, applies_to = ["mage"] }
pet = { type = "aura", optional = true }
# types.toml
[body.mage]
extends = "human"
[body.soldier]
extends = "human"
health = 80
"#;

/// Each number's path, its value in the soldier, its range, and whether it is whole.
const NUMBERS: [(&str, f64, [f64; 2], bool); 7] = [
    ("health", 80.0, [f32::MIN_POSITIVE as f64, f32::MAX as f64], false),
    ("physics.friction", 0.4_f32 as f64, [0.0, 1.0], false),
    ("movement.air_jumps", 0.0, [0.0, 1000.0], true),
    ("data.armor", 3.0, [0.0, 50.0], true),
    ("data.resist.fire", 1.0, [f32::MIN as f64, 4.0], false),
    ("data.aura.radius", 2.0, [0.0, f32::MAX as f64], false),
    ("sight.range", 40.0, [0.0, f32::MAX as f64], false),
];
const LISTS: [(&str, &[&str]); 2] = [("data.tags", &["a", "b", "a"]), ("swims_in", &["water"])];

#[derive(Debug)]
struct Buff {
    name: String,
    priority: i32,
    applies: bool,
    /// Keyed by the operation, which is empty for a plain value, and the path.
    entries: BTreeMap<(&'static str, &'static str), Json>,
}

impl Buff {
    fn random(name: String, rng: &mut Rng) -> Buff {
        let mut entries = BTreeMap::new();
        for _ in 0..rng.u8(1..8) {
            let (number, ..) = rng.choice(NUMBERS).unwrap();
            let (list, _) = rng.choice(LISTS).unwrap();
            let items = json!(rng.choose_multiple(["a", "b", "lava", "water"], rng.clone().usize(1..3)));
            let (key, value) = match rng.u8(..8) {
                0 => (("", number), json!(1)),
                1..=3 => (("multiply", number), json!(rng.choice([0.0, 0.1, 0.7, 1.1, 1.5, 30.0]))),
                4 | 5 => (("add", number), json!(rng.choice([-100.0, -0.3, 0.1, 0.5, 7.0]))),
                _ => ((rng.choice(["", "append", "remove"]).unwrap(), list), items),
            };
            entries.insert(key, value);
        }
        Buff { name, priority: rng.i32(-1..2), applies: rng.u8(..6) > 0, entries }
    }

    fn text(&self) -> String {
        let lines = self.entries.iter().map(|((operation, path), value)| {
            format!("modify.{operation}.{path} = {value}\n").replace("..", ".")
        });
        let except = if self.applies { "" } else { "except = ['soldier']\n" };
        format!("[status.{}]\npriority = {}\n{except}{}", self.name, self.priority, String::from_iter(lines))
    }
}

/// The rules of `modify`, written the obvious way.
fn naive(buffs: &[&Buff]) -> (Vec<f64>, Vec<Vec<String>>) {
    let mut ranked = Vec::from_iter(buffs.iter().filter(|buff| buff.applies));
    ranked.sort_by_key(|buff| (-buff.priority, &buff.name));
    let all = |operation, path| {
        Vec::from_iter(ranked.iter().filter_map(|buff| buff.entries.get(&(operation, path))))
    };
    let number = |(path, start, [min, max], is_whole): (&'static str, f64, [f64; 2], bool)| {
        let of = |operation| all(operation, path).into_iter().map(|value| value.as_f64().unwrap());
        let product = of("multiply").fold(of("").next().unwrap_or(start), |so_far, factor| so_far * factor);
        let stored = |amount: f64| if is_whole { amount } else { f64::from(amount as f32) };
        let result = of("add").fold(product, |so_far, amount| so_far + stored(amount)).clamp(min, max);
        if is_whole { result.round() } else { f64::from(result as f32) }
    };
    let list = |(path, start): (&'static str, &[&str])| {
        let of = |operation| {
            all(operation, path)
                .into_iter()
                .map(|list| serde_json::from_value::<Vec<String>>(list.clone()).unwrap())
        };
        let mut items = of("").next().unwrap_or_else(|| start.iter().map(ToString::to_string).collect());
        items.extend(of("append").flatten());
        items.retain(|item| !of("remove").any(|unwanted| unwanted.contains(item)));
        if path == "swims_in" {
            items.sort();
            items.dedup();
        }
        items
    };
    (NUMBERS.map(number).into(), LISTS.map(list).into())
}

fn read(body: &Body<'_>) -> (Vec<f64>, Vec<Vec<String>>) {
    let data = body.data();
    let numbers = vec![
        body.health().into(),
        body.physics().friction.into(),
        body.movement().air_jumps.into(),
        data.int("armor").unwrap() as f64,
        data.map("resist").unwrap().float("fire").unwrap().into(),
        data.members("aura").unwrap().float("radius").unwrap().into(),
        body.sight().range.into(),
    ];
    let tags = data.get("tags").unwrap().values().map(|tag| tag.as_string().unwrap().to_owned());
    (numbers, vec![tags.collect(), body.swims_in().map(str::to_owned).collect()])
}

fn every_order(ids: &[Id]) -> Vec<Vec<Id>> {
    let Some((&last, rest)) = ids.split_last() else { return vec![Vec::new()] };
    let insertions =
        |order: Vec<Id>| (0..ids.len()).map(move |at| [&order[..at], &[last], &order[at..]].concat());
    every_order(rest).into_iter().flat_map(insertions).collect()
}

#[test]
fn every_order_of_arrival_gives_the_naive_models_values_to_the_bit() {
    let mut changed = 0;
    for seed in seeds(40) {
        let rng = &mut Rng::with_seed(seed);
        let buffs =
            Vec::from_iter((0..8).map(|index| Buff::random(format!("{}{index}", rng.lowercase()), rng)));
        let bytes =
            Project::with_human(&format!("{SETTINGS}{}", String::from_iter(buffs.iter().map(Buff::text))))
                .pack();
        let pack = Pack::open(&bytes).unwrap();
        assert_eq!(pack.types().len(), 2, "no type is derived");
        for count in 0..=5 {
            let active = rng.choose_multiple(&buffs, count);
            let expected = naive(&active);
            changed += usize::from(expected != naive(&[]));
            for order in every_order(&Vec::from_iter(active.iter().map(|buff| Id::of(&buff.name)))) {
                let worn = pack.wears(Id::of("soldier"), None, order).unwrap();
                assert_eq!(read(&worn.modified()), expected, "seed {seed}: {active:#?}");
                assert_eq!(read(&worn.body()), naive(&[]));
            }
        }
    }
    assert!(changed > 150, "{changed}");
}

fn game(statuses: &str) -> Project {
    Project::with_human(&format!("{SETTINGS}# statuses.toml\n{statuses}"))
}

#[test]
fn a_modify_acts_on_the_type_being_worn() {
    let project = game(
        "[status.cursed]\nwear = 'mage'\nmodify.add.health = 1\n\
         [status.swollen]\noverride = { scale = 2, multiply.health = 3 }\nmodify = { blood = '#f00', movement.fly = true }\n\
         [status.warded]\nmodify = { multiply.health = 2, data.resist.cold = 3, data.pet = {}, append.stops = ['sight'] }",
    );
    assert_eq!(project.codes(), [""; 0]);
    let bytes = project.pack();
    let pack = Pack::open(&bytes).unwrap();
    let worn = pack.wears(Id::of("soldier"), None, ["warded", "swollen", "cursed"].map(Id::of)).unwrap();
    let body = worn.modified();
    assert_eq!((body.name(), body.health()), ("mage+swollen", 100.0 * 3.0 * 2.0 + 1.0));
    assert_eq!((body.blood(), body.movement().fly, body.movement().sprint), ([255, 0, 0], true, false));
    assert_eq!(Vec::from_iter(body.stops().names()), ["shots", "sight"]);
    let resist = body.data().map("resist").unwrap();
    assert_eq!(Vec::from_iter(resist.fields().map(|entry| entry.name())), ["cold", "fire"]);
    assert_eq!(project.baked()["statuses"]["cursed"]["modify"], json!({ "add": { "health": 1 } }));
}

#[test]
fn geometry_and_unset_are_errors_that_point_to_override() {
    for line in [
        "shape.height = 2",
        "stance.crouch.height = 1",
        "part.head.damage = 3",
        "mesh = 'a.glb'",
        "multiply.scale = 2",
        "collision = 'hulls'",
        "materials = true",
        "unset = ['health']",
    ] {
        let diagnostics = game(&format!("[status.s]\nmodify.{line}")).diagnostics();
        assert_eq!(diagnostics.len(), 1, "{line}");
        assert!(
            diagnostics[0]["severity"] == "error" && diagnostics[0].to_string().contains("`override`"),
            "{line}"
        );
    }
}

#[test]
fn every_number_and_switch_that_the_schema_offers_can_be_baked() {
    let schema: Json = serde_json::from_str(include_str!("../../schema/types.schema.json")).unwrap();
    let mut statuses = String::new();
    for (key, property) in schema["definitions"]["status.modify"]["properties"].as_object().unwrap() {
        match property["type"].as_str() {
            Some("boolean") => statuses += &format!("[status.{key}]\nmodify.{key} = true\n"),
            Some("number") => statuses += &format!("[status.{key}]\nmodify.{key} = 1\n"),
            _ => {}
        }
    }
    assert_eq!(game(&statuses).baked()["statuses"]["health"]["modify"], json!({ "health": 1 }));
}

#[test]
fn a_modify_that_cannot_reach_its_field_is_reported() {
    for (lines, codes) in [
        ("modify.add.data.mana = 1", &["idle-modify"][..]),
        ("modify.add.data.mana = 1\napplies_to = ['mage']", &[]),
        ("modify.add.data.mana = 1\nwear = 'mage'", &[]),
        ("modify.add.data.mana = 1\nallow = ['idle-modify']", &[]),
        ("modify.data.mana = 1", &["wrong-tier"]),
        ("modify.multiply.data.resist.cold = 2", &["idle-modify"]),
        ("modify.multiply.data.resist.Fire = 2", &["duplicate-type"]),
        ("modify.data.resist.Ice = 2\n[status.t]\nmodify.data.resist.ice = 1", &["duplicate-type"]),
        ("[body.imp]\nextends = 'mage'\ndata.resist.Fire = 2", &["duplicate-type"]),
        ("modify.multiply.data.pet.radius = 2", &["idle-modify"]),
        ("modify.data.pet.radius = 2", &[]),
        ("modify.remove.swims_in = ['watr']", &["liquid-name"]),
        ("modify.data.armor = 51", &["out-of-range"]),
        ("modify.append.health = [1]", &["bad-arithmetic"]),
    ] {
        assert_eq!(game(&format!("[status.s]\n{lines}")).codes(), codes, "{lines}");
    }
}

#[test]
fn hidden_override_warns_only_where_the_hiding_looks_like_an_accident() {
    let (big, small, tough) = ("override.scale = 2", "override.scale = 0.5", "override.health = 200");
    for (one, other, warns) in [
        (big.to_owned(), small.to_owned(), true),
        (format!("{big}\npriority = 1"), small.to_owned(), false),
        (format!("{big}\npriority = 1"), tough.to_owned(), true),
        (big.to_owned(), format!("{tough}\npriority = 1"), false),
        (format!("{big}\napplies_to = ['mage']"), format!("{small}\nexcept = ['mage']"), false),
        (format!("{big}\nallow = ['hidden-override']"), small.to_owned(), false),
    ] {
        let codes = game(&format!("[status.a]\n{one}\n[status.b]\n{other}")).codes();
        assert_eq!(codes, &["hidden-override"][..usize::from(warns)], "{one}\n{other}");
    }
}

#[test]
fn the_fix_of_hidden_override_renames_the_key_wherever_it_is_written() {
    let text = "[status.a]\noverride.scale = 2\n\n[status.b]\noverride.blood = '#f00'\n\"override\".add.health = 1\n\n\
                [status.b.override.movement]\nspeed = 3 # override\n";
    let project = game(text);
    insta::with_settings!({ omit_expression => true, prepend_module_to_snapshot => false }, {
        insta::assert_snapshot!("hidden_override", project.session().diagnostics(Format::Human));
    });
    let diagnostics = project.diagnostics();
    let edits = diagnostics[0]["fixes"][0]["edits"].as_array().unwrap();
    assert_eq!(Vec::from_iter(edits.iter().map(|edit| edit["text"].as_str())), [Some("modify"); 3]);
}

#[test]
fn explain_shows_each_step_of_the_statuses() {
    let project = game(
        "[status.fortified]\nmodify = { multiply.health = 2, add.data.armor = 60 }\n\
         [status.bleeding]\nmodify.add.health = -10\n[status.holy]\napplies_to = ['mage']\nmodify.health = 1",
    );
    let steps = |field: &str| {
        let out = project.run(&["explain", field, "--status", "bleeding,holy,fortified"]).ok().out;
        Vec::from_iter(out.lines().map(|line| line.trim().split("  ").next().unwrap().to_owned()))
    };
    assert_eq!(
        steps("soldier.health"),
        ["# `holy` does not apply to it", "soldier.health = 150", "= 80", "× 2", "+ -10"]
    );
    assert_eq!(steps("mage.data.armor"), ["mage.data.armor = 50", "= 3", "+ 60", "= 50"]);
    assert!(
        project.run(&["explain", "soldier", "--status", "bleding"]).err.contains("did you mean `bleeding`?")
    );
}

#[test]
fn a_failed_expectation_says_which_override_was_hidden() {
    let project = Project::with_human(
        "[body.guard]\nextends = 'human'\n\
         [status.fat]\npriority = 1\noverride.shape.radius = 0.45\n[status.thin]\noverride.shape.radius = 0.3\n\
         # a.scene.toml\nticks = 1\nbody.it.type = 'guard'\n\
         event = [{ body = 'it', add_status = 'thin' }, { body = 'it', add_status = 'fat' }]\n\
         expect = [{ body = 'it', wears = 'guard+thin' }]",
    );
    let run = project.run(&["test"]);
    assert!(run.code == 1 && run.err.contains("`fat` hides the `override` of `thin`"), "{}", run.err);
}

#[test]
fn a_modify_gives_a_struct_to_a_body_that_lacks_it_and_leaves_no_residue() {
    let project = game(
        "[body.druid]\nextends = 'human'\ndata = { pet.radius = 9, aura.radius = 0.1 }\n\
         [status.lucky]\nmodify.data.pet = {}\nmodify.add.data.aura.radius = -0.1\n\
         [status.wide]\nmodify.multiply.data.pet.radius = 3\nallow = ['idle-modify']",
    );
    let bytes = project.pack();
    let pack = Pack::open(&bytes).unwrap();
    let radius = |body, field| {
        let worn = pack.wears(Id::of(body), None, ["lucky", "wide"].map(Id::of)).unwrap();
        let data = worn.modified().data();
        assert_eq!(data.fields().filter(|field| field.name() == "pet").count(), 1);
        data.members(field).unwrap().float("radius").unwrap()
    };
    assert_eq!(
        [radius("soldier", "pet"), radius("druid", "pet"), radius("druid", "aura")],
        [2.0 * 3.0, 9.0 * 3.0, 0.0]
    );
    let explained = project.run(&["explain", "soldier.data.pet", "--status", "lucky"]).ok().out;
    assert!(explained.contains("soldier.data.pet.radius = 2"), "{explained}");
}

#[test]
fn diff_reports_a_new_limit_on_a_modified_field() {
    let folder = crate::support::Folder::new("");
    for (pack, max) in [("old", 50), ("new", 20)] {
        let settings = SETTINGS.replace("max = 50", &format!("max = {max}"));
        folder.write(
            pack,
            Project::with_human(&format!("{settings}[status.s]\nmodify.add.data.armor = 100")).pack(),
        );
    }
    assert_eq!(
        folder.run(&["diff", "old", "new"]).ok().out,
        "status s: modify_limits.data.armor.max 50 → 20\n"
    );
}
