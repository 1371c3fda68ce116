//! Tests the diagnostics that `bodyc check` gives for scene files.

use bodyc::internal::{Files, Format};
use fastrand::Rng;

use crate::support::base_scene::{BASE_SCENE, TYPES, base_scene_with, project};
use crate::support::{Project, seeds};

#[test]
fn each_fault_is_one_diagnostic_that_names_it() {
    let faults = [
        // Keys and values.
        ("[[event]]; body = 'hero'; mvoe = [0, 1]", "unknown-key", "did you mean `move`?"),
        ("[[event]]; body = 'hero'; crouch = true", "unknown-key", "did you mean `hold`?"),
        ("[[event]]; bdy = 'hero'; move = [0, 1]", "unknown-key", "did you mean `body`?"),
        ("[[events]]; body = 'hero'", "unknown-key", "did you mean `event`?"),
        ("[bodies.b]; type = 'soldier'; [[expect]]; body = 'b'; alive = true", "unknown-key", "`body`?"),
        ("[[queries]]; name = 'q'; [[expect]]; query = 'q'; hit = true", "unknown-key", "`query`?"),
        ("[model.m]; mesh = 'a'", "unknown-key", "define them in a type file"),
        ("spacing = false", "unknown-key", "belongs to the whole scene"),
        ("[event]; body = 'hero'", "wrong-type", "write `[[event]]`"),
        ("[[event]]; body = 'hero'; move = [1]", "wrong-type", "`[x, z]` or `[x, y, z]`"),
        ("[[event]]; body = 'hero'; hold = ['duck']", "wrong-type", "`jump`, `crouch` or `sprint`"),
        ("[[event]]; tick = 1.5; body = 'hero'; yaw = 1", "wrong-type", "whole number"),
        ("[[event]]; tick = 0.5s; body = 'hero'; yaw = 1", "syntax", "write `tick = 30`"),
        ("[[event]]; tick = -1; body = 'hero'; yaw = 1", "out-of-range", "from 0"),
        ("[[event]]; body = 'hero'; pitch = 91", "out-of-range", "from -90 to 90"),
        ("[[event]]; body = 'hero'; teleport = [0, 1e9, 0]", "out-of-range", "to 1000000"),
        ("[[event]]; body = 'hero'; push = [nan, 0, 0]", "out-of-range", "finite"),
        ("[[expect]]; body = 'hero'; health = [1, 2]", "wrong-type", "{ min = 1, max = 2 }"),
        ("[body.b; type = 'soldier'; [[expect]]; body = 'b'; alive = true", "syntax", "never closed"),
        ("[volume.v]; kind = trigger; min = [0, 0, 0]", "syntax", "text needs quotes"),
        ("```", "syntax", "Markdown code fence"),
        // The project's names.
        ("[body.b]; type = 'ｓｐｉｄｅｒ'", "unknown-type", "`spider`?"),
        ("[body.b]; type = 'soldeir'; [[event]]; body = 'b'; stance = 'x'", "unknown-type", "`soldier`?"),
        ("[body.b]; type = 'human'", "abstract-type", "abstract"),
        ("[body.b]; type = 'crate'", "wrong-tier", "[solid.NAME]"),
        ("[body.b]; type = 'grunt'", "old-name", "renamed to `soldier`"),
        ("[solid.s]; model = 'soldier'; mass = 1", "wrong-tier", "[body.NAME]"),
        ("[[event]]; body = 'hero'; add_status = 'cursd'", "unknown-type", "`cursed`?"),
        ("[[event]]; body = 'hero'; swap = 'cursed'", "unknown-type", "this is a status"),
        ("[[expect]]; body = 'hero'; wears = 'soldier+blaoted'", "unknown-type", "`soldier+bloated`?"),
        ("[[expect]]; body = 'hero'; wears = 'soldier+cursed'", "unknown-type", "no `override`"),
        ("[[event]]; body = 'hero'; stance = 'croch'", "unknown-stance", "`crouch`?"),
        ("[[event]]; body = 'hero'; stance = 'flat'", "unknown-stance", "its stances are"),
        ("[[expect]]; query = 'aim'; target = 'hero'; part = 'haed'", "unknown-name", "`head`?"),
        ("[[expect]]; query = 'aim'; target = 'floor'; part = 'head'", "unknown-name", "as a whole"),
        // The scene's own names.
        (
            "[[event]]; body = 'hreo'; yaw = 1; [[expect]]; body = 'hreo'; alive = true",
            "unknown-name",
            "`hero`?",
        ),
        ("[[event]]; solid = 'lift'; velocity = [0, 1, 0]", "unknown-name", "it has `box` and `floor`"),
        ("[[expect]]; query = 'aimm'; hit = true", "unknown-name", "`aim`?"),
        ("[[expect]]; body = 'floor'; speed = 0", "wrong-tier", "name it with `solid`"),
        ("[[expect]]; query = 'aim'; target = 'goal'", "wrong-tier", "is a trigger"),
        ("[body.b]; type = 'soldier'; mask = ['defualt']", "unknown-name", "`default`?"),
        (
            "[body.floor]; type = 'soldier'; [[event]]; body = 'floor'; yaw = 1",
            "duplicate-type",
            "share their names",
        ),
        ("[body.Hero]; type = 'soldier'", "duplicate-type", "letter case"),
        ("[solid.floor]", "duplicate-type", "defined twice"),
        (
            "[[query]]; name = 'aim'; tick = 30; ask = 'line'; from = [0, 0, 0]; to = [1, 0, 0]",
            "duplicate-type",
            "twice at tick 30",
        ),
        // Keys that are missing or that conflict.
        ("[body.b]", "missing-field", "has no `type`"),
        ("[solid.s]", "missing-field", "has no shape"),
        ("[solid.s]; min = [0, 0, 0]", "missing-field", "has no `max`"),
        ("[solid.s]; min = [0, 0, 0]; max = [1, 1, 1]; yaw = 1", "conflicting-fields", "give it a `shape`"),
        (
            "[solid.s]; min = [0, 0, 0]; max = [1, 1, 1]; model = 'torii'",
            "conflicting-fields",
            "only for a box",
        ),
        ("[solid.s]; model = 'torii'; mass = 2", "conflicting-fields", "physics.immovable = false"),
        (
            "[solid.s]; model = 'torii'; yaw = 1; rotation = [0, 1, 0]",
            "conflicting-fields",
            "do not go together",
        ),
        ("[volume.v]; kind = 'portal'; min = [0, 0, 0]; max = [1, 1, 1]", "missing-field", "has no `to`"),
        (
            "[volume.v]; kind = 'ladder'; harm = 1; min = [0, 0, 0]; max = [1, 1, 1]",
            "conflicting-fields",
            "only for a liquid",
        ),
        ("[[event]]; move = [0, 1]", "missing-field", "whom it happens to"),
        ("[[event]]; body = 'hero'; remove = false", "missing-field", "does nothing"),
        ("[[event]]; body = 'box'; hold = []", "conflicting-fields", "only for a body"),
        (
            "[[event]]; body = 'hero'; solid = 'floor'; remove = true",
            "conflicting-fields",
            "do not go together",
        ),
        (
            "[[event]]; body = 'hero'; swap = 'spider'; swap_back = true",
            "conflicting-fields",
            "do not go together",
        ),
        (
            "[[event]]; body = 'hero'; blast = { at = [0, 0, 0], radius = 1 }",
            "conflicting-fields",
            "of its own",
        ),
        ("[[event]]; blast = { at = [0, 0, 0] }", "missing-field", "this blast has no `radius`"),
        (
            "[[event]]; body = 'hero'; add_status = 'cursed'; remove_status = ['cursed']",
            "conflicting-fields",
            "in both",
        ),
        ("[[expect]]; grounded = true", "missing-field", "what it is about"),
        ("[[expect]]; body = 'hero'; within = 1", "missing-field", "checks nothing"),
        ("[[expect]]; body = 'hero'; sees = []", "missing-field", "checks nothing"),
        ("[[expect]]; body = 'hero'; at.y = {}", "missing-field", "`y` checks nothing"),
        ("[[expect]]; body = 'hero'; hit = true", "conflicting-fields", "only for a query"),
        ("[[expect]]; query = 'aim'; hit = false; distance = 1", "conflicting-fields", "hits nothing"),
        // Geometry.
        ("[solid.s]; min = [0, 2, 0]; max = [1, 1, 1]", "out-of-range", "above `max` along Y"),
        ("[solid.s]; min = [0, 1, 0]; max = [1, 1, 1]", "bad-shape", "no thickness along Y"),
        ("[[expect]]; body = 'hero'; at.z = { min = 2, max = 1 }", "out-of-range", "`min` is above `max`"),
        ("[solid.s]; shape = { kind = 'sphere', height = 1 }", "bad-shape", "has no `height`"),
        ("[solid.s]; shape = { kind = 'ramp', height = 1 }", "bad-shape", "no `width` or `depth`"),
        (
            "[solid.s]; shape = { kind = 'capsule', height = 1, radius = 1 }",
            "bad-shape",
            "shorter than it is wide",
        ),
        ("[solid.s]; shape = { kind = 'sphere', radius = 1e20 }", "out-of-range", "at most"),
        (
            "[[query]]; name = 'q'; ask = 'cast'; from = [0, 0, 0]; to = [1, 0, 0]",
            "missing-field",
            "no `shape`",
        ),
        (
            "[[query]]; name = 'q'; ask = 'line'; from = [0, 0, 0]; to = [0, 0, 0]",
            "idle-query",
            "where it starts",
        ),
        // Time.
        (
            "[[event]]; tick = 61; body = 'hero'; yaw = 1; [[expect]]; tick = 90; body = 'hero'; alive = true",
            "out-of-range",
            "`ticks = 90`",
        ),
        ("[[expect]]; tick = 9; until = 8; body = 'hero'; alive = true", "out-of-range", "before `tick`"),
        ("[[expect]]; tick = 29; query = 'aim'; hit = true", "out-of-range", "no answer yet"),
        (
            "[[event]]; body = 'hero'; remove = true; [[expect]]; body = 'hero'; alive = true",
            "conflicting-fields",
            "removed by then",
        ),
    ];
    let wrong = faults.iter().filter_map(|&(text, code, words)| {
        let project = base_scene_with(text);
        let said = project.session().diagnostics(Format::Human);
        (project.codes() != [code] || !said.contains(words)).then(|| format!("{text}\n{said}\n"))
    });
    let wrong: String = wrong.collect();
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn what_a_body_comes_to_wear_counts_as_its_own() {
    for text in [
        "[[event]]; body = 'hero'; add_status = 'cursed'; stance = 'flat'",
        "[[event]]; body = 'hero'; swap = 'spider'; [[expect]]; body = 'hero'; stance = 'flat'",
        "[[expect]]; body = 'hero'; wears = 'soldier+bloated'; statuses = []; touched = []",
    ] {
        assert_eq!(base_scene_with(text).codes(), [""; 0], "{text}");
    }
    assert_eq!(project("ticks = 1\nallow = ['old-name']\nbody.b.type = 'grunt'").codes(), [""; 0]);
}

#[test]
fn every_fault_of_a_scene_comes_in_one_run() {
    let scene = r#"
ticks = 120

[solid.floor]
min = [-50, 0, -50]
max = [50, -1, 50]

[solid.gate]
model = "tori"
at = [0, 0, 5]

[body.hero]
type = "soldier"
postion = [0, 0, 0]

[[event]]
tick = 200
body = "heor"
move = [0, 1]

[[expect]]
body = "hero"
distance = 4
"#;
    let project = project(scene);
    insta::with_settings!({ omit_expression => true, prepend_module_to_snapshot => false }, {
        insta::assert_snapshot!("scene_faults", project.session().diagnostics(Format::Human));
    });
    for format in ["short", "json", "sarif", "github"] {
        let run = project.run(&["check", "--format", format]);
        assert_eq!(run.code, 1);
        assert!(
            project.codes().iter().all(|code| run.out.contains(code)) && run.out.contains("a.scene.toml")
        );
    }
}

#[test]
fn a_scene_without_ticks_is_told_so_once() {
    assert_eq!(project("body.b.type = 'soldier'").codes(), ["missing-field"]);
    assert_eq!(project("[body.b]\ntype = 'soldier'\nticks = 5").codes(), ["unknown-key"]);
    assert_eq!(project("ticks = 1,5").codes(), ["syntax"]);
    assert_eq!(project("body.ticks.type = 'soldier'").codes(), ["missing-field"]);
    assert_eq!(project("tick = 5").codes(), ["unknown-key"]);
}

#[test]
fn a_broken_type_is_not_blamed_on_the_scenes_that_use_it() {
    let scene = "ticks = 1\nbody.b.type = 'it'\nevent = [{ body = 'b', stance = 'low' }]";
    for broken in ["stance.low.height = -1", "stance.low = {", "stanse.low.height = 1"] {
        let project =
            Project::with_human(&format!("[body.it]\nextends = 'human'\n{broken}\n# a.scene.toml\n{scene}"));
        let files: Vec<_> = project.diagnostics().iter().map(|it| it["labels"][0]["file"].clone()).collect();
        assert_eq!(files, ["types.toml"], "{broken}");
    }
}

#[test]
fn a_broken_scene_fails_check_and_leaves_the_pack_alone() {
    let broken = project("this is not TOML");
    let sound = project("ticks = 1");
    assert_eq!(broken.run(&["check"]).code, 1);
    assert!(sound.run(&["check"]).ok().err.contains("and 1 scene"));
    let run = broken.run(&["build", "-o", "out", "--deny-warnings", "--depfile", "out.d"]).ok();
    let read = |name: &str| broken.files.read_all(name.as_ref(), 1 << 20).unwrap();
    assert_eq!(read("out"), sound.pack());
    assert_eq!(broken.pack(), sound.pack());
    assert!(!(run.err + &String::from_utf8(read("out.d")).unwrap()).contains("scene"));
}

#[test]
fn a_scene_goes_with_its_layer_and_needs_none() {
    let project = Project::new(
        "# bodyc.toml\nlayers = ['base', 'dlc']\n# base/a.toml\nbody.a.shape = { kind = 'sphere', radius = 1 }\n\
         # dlc/b.toml\nbody.b.extends = 'a'\n# dlc/b.scene.toml\nticks = 1\nbody.x.type = 'b'\n\
         # scenes/a.scene.toml\nticks = 1\nbody.x.type = 'a'\n",
    );
    assert!(project.run(&["check"]).ok().err.contains("2 scenes"));
    assert!(project.run(&["check", "--layers", "base"]).ok().err.contains("1 scene"));
}

#[test]
fn fix_mends_what_was_plainly_meant() {
    let sloppy = "Ticks = \"60\"\n[Body.hero]\ntype = \"Grunt\"\n[[Event]]\nbody = \"Hero\"\nstance = \"Crouch\"\n\
                  hold = [\" jump\"]\nyaw = 1,5\n[[expect]]\nbody = “hero”\nwears = \"Soldier+Bloated\"\nalive = True\n";
    let project = project(sloppy);
    project.run(&["check", "--fix", "--deny-warnings"]).ok();
    assert_eq!(
        String::from_utf8(project.files.read_all("a.scene.toml".as_ref(), 1000).unwrap()).unwrap().trim(),
        "ticks = 60\n[body.hero]\ntype = \"soldier\"\n[[event]]\nbody = \"hero\"\nstance = \"crouch\"\n\
         hold = [\"jump\"]\nyaw = 1.5\n[[expect]]\nbody = \"hero\"\nwears = \"soldier+bloated\"\nalive = true"
    );
}

#[test]
fn a_scene_that_would_run_for_hours_is_refused() {
    let bodies =
        |count: u32| (0..count).map(|it| format!("body.b{it}.type = 'soldier'\n")).collect::<String>();
    let layers: String = (0..32).map(|it| format!("'l{it}',")).collect();
    for (scene, code) in [
        ("ticks = 1e12".to_owned(), "out-of-range"),
        (format!("ticks = 1000000\n{}", bodies(31)), "limit"),
        (format!("ticks = 1\n{}", bodies(16_385)), "limit"),
        (format!("ticks = 1\nevent = [{}]", "{ body = 'x' },".repeat(100_001)), "limit"),
        (format!("ticks = 1\nbody.b = {{ type = 'soldier', layers = [{layers}] }}"), "limit"),
    ] {
        assert_eq!(project(&scene).codes(), [code]);
    }
}

#[test]
fn checking_again_after_edits_equals_checking_afresh() {
    let scene = format!("{BASE_SCENE}[[event]]\nbody = 'hero'\nadd_status = 'cursed'\nstance = 'flat'\n");
    for seed in seeds(4) {
        let rng = &mut Rng::with_seed(seed);
        let project = project(&scene);
        let mut session = project.session();
        for _ in 0..12 {
            let (path, text) = rng
                .choice([("types.toml", TYPES), ("a.scene.toml", &scene), ("b.scene.toml", &scene)])
                .unwrap();
            let mut lines: Vec<&str> = text.lines().collect();
            lines.remove(rng.usize(..lines.len()));
            project.files.write(path, lines.join("\n"));
            session.update(&project.files);
            assert_eq!(session.diagnostics(Format::Json), project.session().diagnostics(Format::Json));
        }
    }
}
