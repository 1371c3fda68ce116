//! Tests the commands `bodyc sim` and `bodyc test`.

use bodyc::internal::{Disk, run_on};
use fastrand::Rng;
use serde_json::{Value as Json, json};

use crate::support::base_scene::{TYPES, WALK, base_scene_with, project};
use crate::support::{Folder, HUMAN, Project, assert_holds, repository, seeds};

fn trace(project: &Project, more: &[&str]) -> Vec<Json> {
    project.run(&[&["sim", "a.scene.toml", "--trace"], more].concat()).ok().json_lines()
}

#[test]
fn every_shipped_scene_passes() {
    let content = repository().join("content");
    for layers in ["base,frost", "base"] {
        let arguments = ["test", content.to_str().unwrap(), "--deny-warnings", "--layers", layers];
        let mut err = Vec::new();
        assert_eq!(
            run_on(&Disk, &arguments, &mut Vec::new(), &mut err),
            0,
            "{}",
            String::from_utf8_lossy(&err)
        );
    }
}

#[test]
fn a_new_project_passes_its_own_test() {
    let folder = Folder::new("");
    folder.run(&["init"]).ok();
    assert_eq!(
        folder.run(&["test", "--deny-warnings"]).ok().out,
        "ok      scenes/beam.scene.toml: 2 expectations held\n"
    );
}

#[test]
fn a_scene_runs_at_its_tick_rate() {
    let scene = |top: &str| project(&format!("{top}\n[body.hero]\ntype = 'soldier'\n"));
    for (top, tick_rate) in [("", 60), ("tick_rate = 20", 20), ("tick_rate = 240", 240)] {
        let lines = trace(&scene(&format!("{top}\nticks = {tick_rate}")), &[]);
        assert_holds(&lines[0], json!({ "tick_rate": tick_rate }));
        // It has fallen for one second.
        assert_holds(&lines[tick_rate]["bodies"]["hero"], json!({ "at": [0, -11.3, 0] }));
    }
    for (top, message) in [
        ("ticks = 1\ntick_rate = 19", "from 20 to 240"),
        ("ticks = 1\ntick_rate = 241", "from 20 to 240"),
        ("ticks = 1\ntick_rate = 59.94", "whole number"),
        ("ticks = 1\ntickrate = 64", "`tick_rate`?"),
        ("ticks = 0.5s\ntick_rate = 128 # as on the server", "write `ticks = 64`"),
    ] {
        let refusal = scene(top).run(&["sim", "a.scene.toml"]);
        assert!(refusal.code == 1 && refusal.err.contains(message), "{}", refusal.err);
    }
}

#[test]
fn the_trace_has_a_line_for_the_start_and_for_each_tick() {
    let project = base_scene_with(&format!(
        "{WALK}; [[event]]; tick = 30; body = 'hero'; hold = ['crouch']; add_status = 'bloated'; \
         [[query]]; name = 'aim'; tick = 0; ask = 'shot'; from = [0, 1.655, -5]; to = [0, 1.655, 5]; \
         [[query]]; name = 'sky'; ask = 'sight'; from = [0, 9, 0]; to = [0, 99, 0]"
    ));
    let lines = trace(&project, &[]);
    assert!(lines.iter().map(|line| line["tick"].as_u64().unwrap()).eq(0..=60));
    let aim = json!({ "hit": true, "target": "hero", "part": "head", "distance": 4.87, "normal": [0, 0, -1], "depth": 0 });
    assert_holds(
        &lines[0],
        json!({ "bodies": { "hero": { "velocity": [0, 0, 0] } }, "queries": { "aim": aim } }),
    );
    assert_eq!(lines[1]["queries"], json!({}));
    assert_holds(
        &lines[30]["bodies"]["hero"],
        json!({ "stance": "stand", "wears": "soldier", "height": 1.8 }),
    );
    let hero = json!({
        "at": [0, 0.005, 5], "velocity": [0, 0, 5], "grounded": true, "mode": "foot", "stance": "crouch",
        "wears": "soldier+bloated", "height": 1.1, "health": 80, "statuses": ["bloated"],
    });
    assert_holds(&lines[60], json!({ "bodies": { "hero": hero }, "queries": { "sky": { "hit": false } } }));
    let keys = |object: &Json| object.as_object().unwrap().keys().cloned().collect::<Vec<_>>();
    assert_eq!(
        (keys(&lines[60]["bodies"]), keys(&lines[60]["bodies"]["box"])),
        (vec!["box".into(), "hero".into()], vec!["at".into(), "velocity".into()])
    );
    assert!(lines[0]["hash"].as_str().unwrap().len() == 16 && lines[0]["hash"] != lines[1]["hash"]);
    assert_eq!(lines, trace(&project, &["--world", "boxes"]));
}

#[test]
fn how_a_scene_is_saved_or_ordered_does_not_change_its_run() {
    let tables = [
        "[solid.floor]\nmin = [-9, -1, -9]\nmax = [9, 0, 9]",
        "[body.a]\ntype = 'soldier'",
        "[body.b]\ntype = 'soldier'",
    ];
    let plain = format!("ticks = 20\n{}", tables.join("\n"));
    let reversed = format!("ticks = 20\n{}\n{}\n{}", tables[2], tables[1], tables[0]);
    let utf_16: Vec<u8> = format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let sloppy = plain.replace("'soldier'", "' Grunt'").replace("20", "'20'").replace("min", "MIN");
    let project = project(&plain);
    let expected = trace(&project, &[]);
    for bytes in
        [reversed.into(), utf_16, format!("\u{feff}{}", plain.replace('\n', "\r\n")).into(), sloppy.into()]
    {
        project.files.write("a.scene.toml", bytes);
        assert_eq!(trace(&project, &[]), expected);
    }
}

#[test]
fn gravity_and_spacing_are_the_scenes() {
    let bodies = "body.a.type = 'soldier'\nbody.b = { type = 'soldier', at = [0.2, 0, 0] }";
    let last =
        |settings: &str| trace(&project(&format!("ticks = 60\n{settings}\n{bodies}")), &[]).pop().unwrap();
    assert_holds(
        &last("gravity = [0, -9.8, 0]\nspacing = false")["bodies"]["b"],
        json!({ "at": [0.2, -4.9, 0] }),
    );
    assert!(last("gravity = [0, 0, 0]")["bodies"]["b"]["at"][0].as_f64() > Some(0.45));
}

#[test]
fn sixty_ticks_of_ideal_strafing_reach_the_speed_that_the_formula_gives() {
    // Each tick adds 0.15 m/s along the input direction, which is chosen so that the velocity along it is
    // exactly 0.15 below the cap of 9.
    let mut velocity = [0.0, 9.0_f64];
    let mut events = String::new();
    for tick in 0..60 {
        let heading = velocity[0].atan2(velocity[1]) + (8.85 / velocity[0].hypot(velocity[1])).acos();
        velocity = [velocity[0] + 0.15 * heading.sin(), velocity[1] + 0.15 * heading.cos()];
        events += &format!("{{ tick = {tick}, body = 'a', move = [{}, {}] }},", heading.sin(), heading.cos());
    }
    let scene = format!(
        "ticks = 60\nevent = [{events}]\nexpect = [{{ body = 'a', ground_speed = 15.55 }}]\n\
         body.a = {{ type = 'spider', steer = 'player', velocity = [0, 0, 9] }}"
    );
    project(&scene).run(&["test"]).ok();
}

#[test]
fn one_broken_or_failing_scene_does_not_stop_the_rest() {
    let project = base_scene_with("[[expect]]; body = 'hero'; health = 1");
    project.files.write("b.scene.toml", "ticks = 1\nbody.a.type = 'nobody'");
    project.files.write(
        "c/c.scene.toml",
        "ticks = 0\nbody.a.type = 'spider'\nexpect = [{ body = 'a', alive = true }]",
    );
    project.files.write("d.scene.toml", "ticks = 0");
    let run = project.run(&["test"]);
    let lines = "FAILED  a.scene.toml: 1 of 1 expectation did not hold\nFAILED  b.scene.toml: it cannot be run\n\
                 ok      c/c.scene.toml: 1 expectation held\nok      d.scene.toml: it expects nothing\n";
    assert_eq!((run.code, run.out.as_str()), (1, lines));
    let said = project.run(&["test", "--format", "json"]).json_lines();
    let failure = json!({ "code": "failed-expectation", "labels": [{ "file": "a.scene.toml", "line": 22, "primary": true }] });
    assert_holds(&json!(said), json!([failure, { "code": "unknown-type" }]));
    assert!(
        project.run(&["test", "--format", "github"]).out.starts_with("::error file=a.scene.toml,line=22,")
    );
    let log: Json = serde_json::from_str(&project.run(&["test", "--format", "sarif"]).out).unwrap();
    assert_eq!(log["runs"][0]["results"][0]["ruleId"], "failed-expectation");

    let run = project.run(&["sim", "a.scene.toml", "--trace"]);
    assert_eq!((run.code, run.json_lines().len()), (1, 61));
    assert_eq!(project.run(&["sim", "b.scene.toml"]).code, 1);
    project.run(&["sim", "d.scene.toml"]).ok();
    assert!(project.run(&["test", "d.scene.toml"]).err.contains("no scene here expects anything"));
}

#[test]
fn a_scene_finds_its_project() {
    let scene = "ticks = 1\nbody.a.type = 'spider'\nexpect = [{ body = 'a', height = 0.5 }]\n";
    let folder = Folder::new(&format!(
        "# game/bodyc.toml\nexclude = []\n# game/t.toml{TYPES}{HUMAN}# game/tests/a.scene.toml\n{scene}# game/broken.scene.toml\n?\n\
         # loose/t.toml{TYPES}{HUMAN}# loose/a.scene.toml\n{scene}# far/any name.toml\n{scene}"
    ));
    for project in ["game", "loose"] {
        for model in ["torii.glb", "turf.glb"] {
            folder.write(&format!("{project}/{model}"), folder.read(model));
        }
    }
    for arguments in [
        &["sim", "game/tests/a.scene.toml"][..],
        &["sim", "loose/a.scene.toml"],
        &["sim", "far/any name.toml", "--project", "game"],
        &["sim", "far/any name.toml", "--project", "loose/t.toml"],
        &["test", "game/tests"],
        &["test", "game/tests/a.scene.toml"],
        &["test", "loose"],
        &["test", "loose/a.scene.toml"],
    ] {
        assert!(folder.run(arguments).ok().err.contains("1 expectation held"), "{arguments:?}");
    }
    assert!(folder.run(&["sim", "far/any name.toml"]).err.contains("there is no type `spider`"));
    for (arguments, code) in [
        (&["test", "game"][..], 1),
        (&["test", "nowhere"], 2),
        (&["sim", "game"], 2),
        (&["sim", "nowhere.scene.toml"], 2),
        (&["sim", "loose/a.scene.toml", "--project", "nowhere"], 2),
    ] {
        assert_eq!(folder.run(arguments).code, code, "{arguments:?}");
    }
}

#[test]
fn boxes_refuse_every_solid_that_they_cannot_hold() {
    let turned = "shape = { kind = 'box', width = 1, height = 1, depth = 2 }; at = [0, 9, 0]; yaw";
    let project = base_scene_with(&format!(
        "[solid.a]; {turned} = 30; [solid.b]; {turned} = 90; [solid.c]; model = 'torii'; yaw = 1"
    ));
    let run = project.run(&["sim", "a.scene.toml", "--world", "boxes", "--trace"]);
    let refused: Vec<&str> =
        run.err.lines().filter_map(|line| line.strip_prefix("error[not-a-box]: `")?.get(..1)).collect();
    assert_eq!((run.code, run.out.as_str(), refused), (1, "", vec!["a", "c"]));
}

#[test]
fn any_values_give_a_run_or_a_reason() {
    let template = "ticks = 5; gravity = V; solid.a = { min = [-9, -1, -9], max = V, velocity = V }; \
        solid.b = { shape = { kind = 'ramp', width = N, height = N, depth = N }, rotation = V, scale = N }; \
        solid.c = { model = 'crate', at = V, spin = V, mass = N, scale = N }; \
        body.d = { type = 'soldier', at = V, velocity = V, scale = N, speed = N, health = N, yaw = N }; \
        event = [{ body = 'd', move = V, push = V, rope = 'fire', damage = N }, { blast = { at = V, radius = N, push = N } }]; \
        query = [{ name = 'q', ask = 'cast', shape = { kind = 'sphere', radius = N }, from = V, to = [1, 2, 3] }]";
    let mut ran = 0;
    for seed in seeds(150) {
        let rng = &mut Rng::with_seed(seed);
        let mut number = || {
            if rng.u8(..12) == 0 {
                rng.choice(["1e-30", "0.001", "999", "1e4", "1e6"])
            } else {
                rng.choice(["0.5", "1", "2"])
            }
        };
        let scene = template.replace("; ", "\n").replace('V', "[N, N, N]");
        let scene: String = scene
            .chars()
            .map(|it| if it == 'N' { number().unwrap().to_owned() } else { it.to_string() })
            .collect();
        let run = project(&scene).run(&["sim", "a.scene.toml", "--trace"]);
        assert!(
            if run.code == 0 { run.json_lines().len() == 6 } else { run.err.contains("error[") },
            "{scene}"
        );
        ran += u32::from(run.code == 0);
    }
    assert!(ran > 50, "{ran}");
}
