//! Levels in type files and in scenes: their keys, markers, inheritance and checks.

use bodyc_runtime::Pack;
use serde_json::json;

use super::{FLOOR, TYPES, assert_reports, clean_level, keep};
use crate::support::markdown::{code_blocks, page};
use crate::support::{Project, assert_holds};

#[test]
fn a_marker_stands_for_a_point_and_turns_what_is_placed_at_it() {
    let level = clean_level(&keep(&format!(
        "{FLOOR}
        marker.a = {{ at = [1, 0, 2], yaw = 90, radius = 2 }}
        marker.b = {{ at = [5, 3, 6] }}
        marker.c = {{ at = [-9, 0, 0], yaw = 45 }}
        body.faces = {{ type = 'soldier', at = 'a' }}
        body.turned = {{ type = 'soldier', at = 'a', yaw = 0 }}
        solid.gate = {{ model = 'wall', at = 'c', path = ['b', [7, 8, 9]], wait = 2 }}
        volume.door = {{ kind = 'portal', min = 'a', max = 'b', to = 'c' }}"
    )));
    assert_holds(
        &level,
        json!({
            "markers": { "a": { "at": [1, 0, 2], "yaw": 90, "radius": 2 }, "b": { "yaw": 0, "radius": 0.5 } },
            "bodies": { "faces": { "type": "soldier", "at": [1, 0, 2], "yaw": 90 }, "turned": { "yaw": 0 } },
            "solids": { "gate": { "at": [-9, 0, 0], "yaw": 45, "path": [[5, 3, 6], [7, 8, 9]], "speed": 1, "wait": 2 } },
            "volumes": { "door": { "min": [1, 0, 2], "max": [5, 3, 6], "to": [-9, 0, 0] } },
        }),
    );
}

#[test]
fn a_level_is_extended_and_patched_as_a_type_is() {
    let project = Project::new(&format!(
        "# bodyc.toml
        layers = ['base', 'mod']
        # base/types.toml
        {TYPES}
        [level.shell]
        abstract = true
        {FLOOR}
        solid.gate = {{ model = 'wall', at = [0, 0, 8] }}
        body.sentry = {{ type = 'soldier', at = 'post' }}
        [level.keep]
        extends = 'shell'
        marker.post.at = [1, 0, 1]
        [model.keep]
        extends = 'wall'
        # mod/patch.toml
        [patch.level.keep]
        unset = ['solid.gate']
        marker.post.at = [2, 0, 2]
        body.sentry.health = 5"
    ));
    let level = clean_level(&project);
    assert_holds(&level, json!({ "bodies": { "sentry": { "at": [2, 0, 2], "health": 5 } } }));
    assert_eq!(Vec::from_iter(level["solids"].as_object().unwrap().keys()), ["floor"]);
    assert_eq!(project.baked()["levels"].as_object().unwrap().len(), 1);
}

#[test]
fn each_mistake_in_a_level_is_reported_once() {
    let lift = "solid.s = { model = 'wall', at = [9, 0, 9]";
    let long_path = format!("{lift}, path = [{}] }}", "[0, 0, 0], ".repeat(257));
    let many_layers =
        format!("{lift}, layers = {:?} }}", Vec::from_iter((0..32).map(|layer| format!("l{layer}"))));
    for (lines, code, words) in [
        ("body.b = { type = 'solder' }", "unknown-type", "did you mean `soldier`"),
        ("body.b = { type = 'wall' }", "wrong-tier", "needs a body type"),
        ("solid.s = { model = 'soldier' }", "wrong-tier", "needs a model"),
        ("body.b = { at = [0, 0, 0] }", "missing-field", "has no `type`"),
        ("body.b = { type = 'soldier', stance = 'croch' }", "unknown-stance", "did you mean `crouch`"),
        ("solid.s = { at = [0, 0, 0] }", "missing-field", "has no shape"),
        ("solid.s = { min = [0, 1, 0], max = [1, 0, 1] }", "out-of-range", "along Y"),
        ("marker.m = { yaw = 1 }", "missing-field", "has no `at`"),
        ("marker.m = { at = [0, 0, 0], radius = 0 }", "out-of-range", "radius"),
        (
            "marker.door.at = [0, 0, 0]\nbody.b = { type = 'soldier', at = 'dor' }",
            "unknown-name",
            "did you mean `door`",
        ),
        ("marker.door.at = [0, 0, 0]\nbody.b = { type = 'soldier', at = 'Door' }", "spelling", "letter case"),
        ("body.b = { type = 'soldier', at = '0, 0, 0' }", "wrong-type", "a marker's name"),
        ("body.floor = { type = 'soldier' }", "duplicate-type", "`floor` is defined twice"),
        (&format!("{lift}, speed = 2 }}"), "missing-field", "needs a `path`"),
        (
            &format!("{lift}, path = [[0, 1, 0]], velocity = [1, 0, 0] }}"),
            "conflicting-fields",
            "do not go together",
        ),
        (&format!("{lift}, path = [[0, 2e6, 0]] }}"), "out-of-range", "path"),
        ("solid.s = { model = 'barrel', path = [[0, 1, 0]] }", "conflicting-fields", "a prop"),
        (&long_path, "limit", "256 points"),
        (&many_layers, "limit", "32 collision layers"),
        ("body.b = { type = 'soldier', mask = ['ghosts'] }", "unknown-name", "in this level"),
        (&format!("{lift}, scale = 1000, spin = [0, 9000, 0] }}"), "out-of-range", "cannot take `s`"),
        (
            "layout = 'nowhere.glb'\nvolume.moat.harm = 1\nbody.b = { type = 'soldier', at = 'gate' }",
            "missing-file",
            "nowhere",
        ),
        ("marker.m = [1, 2, 3]", "wrong-type", "write `{ at = [1, 2, 3] }`"),
        (&format!("{lift}, path = [0, 3, 8] }}"), "wrong-type", "write `[[0, 3, 8]]`"),
        ("extends = 'wall'", "unknown-type", "must name a level"),
        ("extends = 'keep'", "inheritance-cycle", "itself"),
        ("solids.s = { model = 'wall' }", "unknown-key", "did you mean `solid`"),
    ] {
        assert_reports(&keep(&format!("{FLOOR}\n{lines}")), code, words);
    }
}

#[test]
fn a_body_inside_a_solid_or_over_nothing_is_reported() {
    let types = "[body.bat]\nextends = 'soldier'\nmovement.fly = true\n[body.guard]\nextends = 'soldier'\nstops = ['bodies']\nphysics.immovable = true";
    let with_body = |body: &str, more: &str| {
        keep(&format!(
            "{FLOOR}\nsolid.pillar = {{ model = 'wall', at = [0, 0, 8] }}\nbody.b = {{ {body} }}\n{more}\n{types}"
        ))
    };
    for (body, code, words) in [
        ("type = 'soldier', at = [0, 0, 8]", "buried-body", "`b` starts inside `pillar`"),
        // The wall's face is at 7.75, and the soldier's radius is 0.4 m.
        ("type = 'soldier', at = [0, 0, 7.45]", "buried-body", "0.1 m deep"),
        ("type = 'soldier', at = [0, -0.3, 0]", "buried-body", "inside `floor`"),
        ("type = 'soldier', at = [20.5, 0, 0]", "no-ground", "`b` starts over nothing"),
        ("type = 'soldier', at = [0, -5, 0]", "no-ground", "[0, -5, 0]"),
        // Nothing pushes the guard, but it still falls.
        ("type = 'guard', at = [30, 0, 0]", "no-ground", "`b`"),
    ] {
        assert_reports(&with_body(body, ""), code, words);
    }
    let far = "type = 'soldier', at = [30, 5, 0]";
    for (body, more) in [
        ("type = 'soldier', at = [0, 0, 7.35]", ""),
        ("type = 'soldier', at = [0, 50, 0]", ""),
        ("type = 'bat', at = [30, 0, 0]", ""),
        ("type = 'soldier', at = [0, 0, 8], active = false", ""),
        (
            "type = 'soldier', at = [9, 0, 0], mask = ['default']",
            "solid.s = { model = 'wall', at = [9, 0, 0], layers = ['x'] }",
        ),
        (
            "type = 'soldier', at = [9, 0, 0], stance = 'crouch'",
            "solid.s = { model = 'wall', at = [9, 1.2, 0] }",
        ),
        (
            "type = 'soldier', at = [9, 2, 0]",
            "solid.s = { at = [9, 0, 0], shape = { kind = 'ramp', width = 4, height = 4, depth = 5 } }",
        ),
        (far, "volume.sea = { kind = 'liquid', min = [25, -9, -5], max = [35, 0, 5] }"),
        (far, "allow = ['no-ground']"),
    ] {
        assert_eq!(with_body(body, more).codes(), [""; 0], "{body}");
    }
}

#[test]
fn only_a_pack_with_a_level_needs_the_second_version() {
    let version = |project: Project| Pack::open(&project.pack()).unwrap().format_version();
    assert_eq!(
        [version(Project::new(TYPES)), version(keep("abstract = true")), version(keep(""))],
        [1, 1, 2]
    );
}

const YARD: &str = "
    marker.start = { at = [0, 0, 0], yaw = 180 }
    marker.goal = { at = [0, 0, 5], radius = 0.3 }
    solid.gate = { model = 'wall', at = [0, 0, 8], layers = ['gates'] }
    volume.pond = { kind = 'liquid', min = [-1, 0, 2], max = [1, 0.1, 3] }
    body.sentry = { type = 'soldier', at = [5, 0, 0] }";

fn scene(lines: &str) -> Project {
    keep(&format!("{FLOOR}{YARD}\n# a.scene.toml\nticks = 60\n{lines}"))
}

#[test]
fn a_scene_adds_to_its_level_and_names_its_things_and_markers() {
    let run = scene(
        "level = 'keep'
        marker.far.at = [0, 1, 20]
        marker.eye.at = [0, 1, 0]
        body.hero = { type = 'soldier', at = 'start' }
        body.ghost = { type = 'soldier', at = [1, 0, 7], mask = ['default', 'own'], layers = ['own'] }
        event = [
            { body = 'hero', move = [0, 1] },
            { body = 'ghost', move = [0, 1] },
            { tick = 30, body = 'sentry', teleport = 'start' },
            { tick = 50, solid = 'gate', active = false },
        ]
        query = [{ name = 'q', tick = 1, ask = 'line', from = 'eye', to = 'far', mask = ['gates'] }]
        expect = [
            { body = 'hero', at = 'goal', yaw = 180, stands_on = 'floor', touched = 'pond' },
            { tick = 57, body = 'hero', at = 'goal' },
            { body = 'sentry', at = 'start', within = 0.01 },
            { tick = 48, body = 'ghost', at.z = 11 },
            { query = 'q', target = 'gate', distance = 7.75 },
        ]",
    )
    .run(&["test"])
    .ok();
    assert!(run.out.contains("5 expectations"), "{}", run.out);

    // At 5 m/s, the hero is a third of a metre short after 56 ticks.
    let short = "level = 'keep'\nbody.hero.type = 'soldier'\nevent = [{ body = 'hero', move = [0, 1] }]
        expect = [{ tick = 56, body = 'hero', at = 'goal' }]";
    let run = scene(short).run(&["test"]);
    assert!(
        run.code == 1 && run.err.contains("within 0.3 m of `goal` at tick 56, but it is 0.333 m from it"),
        "{}",
        run.err
    );
}

#[test]
fn each_mistake_in_a_scene_with_a_level_is_reported_once() {
    let uses =
        "body.b = { type = 'soldier', at = 'start' }\nexpect = [{ body = 'sentry', stands_on = 'floor' }]";
    for (lines, code, words) in [
        (&*format!("level = 'kep'\n{uses}"), "unknown-type", "did you mean `keep`"),
        (&format!("levle = 'keep'\n{uses}"), "unknown-key", "did you mean `level`"),
        ("level = 'keep'\nbody.gate.type = 'soldier'", "duplicate-type", "`gate` is defined twice"),
        ("level = 'keep'\nmarker.goal.at = [0, 0, 0]", "duplicate-type", "`goal` is defined twice"),
        (
            "level = 'keep'\nexpect = [{ body = 'sentry', stands_on = 'flor' }]",
            "unknown-name",
            "did you mean `floor`",
        ),
        ("level = 'keep'\nexpect = [{ body = 'gate', alive = true }]", "wrong-tier", "an immovable model"),
        ("body.b = { type = 'soldier', at = 'start' }", "unknown-name", "no marker `start`"),
    ] {
        assert_reports(&scene(lines), code, words);
    }
    let broken = keep(&format!("solid.s.at = [0, 0, 0]\n# a.scene.toml\nticks = 1\nlevel = 'keep'\n{uses}"));
    assert_reports(&broken, "missing-field", "has no shape");
}

#[test]
fn the_examples_in_the_manual_pass() {
    let types = "[model.portcullis]\nextends = 'wall'\n";
    let examples: String = code_blocks(&page("docs/levels.md"), "toml").collect();
    let project = Project::new(&format!("{TYPES}{types}{}", examples.replace("keep.glb", "yard.glb")));
    project.clean();
    project.run(&["test"]).ok();
}
