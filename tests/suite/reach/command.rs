//! The command's flags and output, and the answers that depend on more than the level's shape.

use fastrand::Rng;
use serde_json::{Value as Json, json};

use super::rooms::{HALF_WIDTH, PASSAGE, Room, WALL, reach};
use crate::support::Project;

const BODY: &str = "shape = { kind = 'capsule', height = 1.8, radius = 0.4 }\nmovement.speed = 4";
const CRATE: &str =
    "[model.crate]\nshape = { kind = 'box', width = 1, height = 1, depth = 1 }\nphysics.immovable = false";

/// A room whose far floor is `rise` higher, after `change`.
fn room(rise: f64, change: impl FnOnce(&mut Room)) -> Room {
    let mut room = Room::new(&mut Rng::with_seed(3));
    room.divide(1.2);
    room.finish(0.0, rise);
    change(&mut room);
    room
}

fn result(project: &Project, flags: &[&str]) -> Json {
    reach(project, flags)["results"][0].take()
}

#[test]
fn a_status_lasts_all_the_way_however_short_it_is() {
    let statuses = "[status.shrunk]\nscale = 0.5\nduration = 0.1\n[status.rooted]\nspeed = 0";
    let project = room(0.0, |room| room.lintel(1.0)).project(&format!("{BODY}\n{statuses}"));
    assert_eq!(result(&project, &[])["blocker"]["reason"], "1 m of headroom, and it is 1.8 m tall");
    assert_eq!(result(&project, &["--status", "shrunk"])["reached"], true);
    assert_eq!(result(&project, &["--status", "shrunk", "--status", "rooted"])["reached"], false);
}

#[test]
fn what_is_not_tried_is_undecided_with_the_reason() {
    let lift = |room: &mut Room| {
        let (at, to) = (room.point([PASSAGE, -0.1, -0.6]), room.point([PASSAGE, 3.8, -0.6]));
        let shape = "{ kind = 'cylinder', radius = 0.5, height = 0.2 }";
        room.line(format!("solid.lift = {{ shape = {shape}, at = {at:?}, path = [{to:?}] }}"));
    };
    let crate_at = |at| {
        move |room: &mut Room| {
            room.line(format!(
                "solid.box = {{ model = 'crate', at = {:?}, yaw = {} }}",
                room.point(at),
                room.yaw
            ))
        }
    };
    let in_the_door = |room: &mut Room| {
        room.lintel(2.0);
        crate_at([PASSAGE, 0.0, 0.15])(room);
    };
    let pushing = "it may depend on pushing the prop `box`, which is not tried";
    let cases: [(Room, &[&str], &str); 5] = [
        (room(4.0, lift), &[], "it may depend on the timing of `lift`, which moves"),
        (room(0.0, in_the_door), &[], pushing),
        (room(2.0, crate_at([1.6, 0.0, -2.0])), &[], pushing),
        (
            room(0.0, |room| room.lintel(0.9)),
            &[],
            "it may get through in its stance `prone`, which is not tried",
        ),
        (room(0.0, |_| {}), &["--budget", "100"], "the search ran out of its budget of 100 body-ticks"),
    ];
    for (room, flags, reason) in cases {
        let found = result(&room.project(&format!("{BODY}\nstance.prone.height = 0.85\n{CRATE}")), flags);
        assert_eq!(
            [&found["reached"], &found["blocker"], &found["undecided"]],
            [&Json::Null, &Json::Null, &json!(reason)]
        );
    }
}

#[test]
fn lifts_props_and_creatures_that_cannot_matter_leave_the_answer_decided() {
    for (headroom, reached) in [(2.0, true), (1.5, false)] {
        let room = room(0.0, |room| {
            room.lintel(headroom);
            let [low, high, above, door] =
                [[1.8, 0.0, -2.3], [1.8, 1.0, -2.3], [-1.7, 0.5, -2.1], [PASSAGE, 0.0, -0.6]]
                    .map(|at| room.point(at));
            room.line(format!("solid.piston = {{ shape = {{ kind = 'sphere', radius = 0.2 }}, at = {low:?}, path = [{high:?}] }}"));
            room.line(format!("solid.box = {{ model = 'crate', scale = 0.5, at = {above:?} }}"));
            room.line(format!("body.traveller = {{ type = 'it', at = {door:?} }}"));
        });
        let found = result(&room.project(&format!("{BODY}\n{CRATE}")), &[]);
        assert_eq!(found["reached"], reached, "{found}");
    }
}

#[test]
fn health_and_breath_decide_what_can_be_crossed() {
    // Under the roof, the 2 m of liquid cannot be jumped, and take at least half a second.
    let flooded = |keys: &str| {
        let mut room = Room::new(&mut Rng::with_seed(5));
        room.divide(1.2);
        room.solid("bed", [-HALF_WIDTH, -1.0, WALL], [HALF_WIDTH, 0.0, WALL + 2.0]);
        room.solid("roof", [-HALF_WIDTH, 1.9, WALL], [HALF_WIDTH, 14.0, WALL + 2.0]);
        room.volume(
            "moat",
            &format!("kind = 'liquid', {keys}"),
            [-HALF_WIDTH, 0.0, WALL],
            [HALF_WIDTH, 1.9, WALL + 2.0],
        );
        room.finish(2.0, 0.0);
        room
    };
    for (liquid, weak, reason) in [
        ("harm = 50", "health = 20", "the liquid takes all of its 20 health"),
        ("harm = 0", "breath = 0.1\ndrown_damage = 1000", "it drowns, with 0.1 s of breath"),
    ] {
        let answer =
            reach(&flooded(liquid).project(&format!("{BODY}\n[body.weak]\nextends = 'it'\n{weak}")), &[]);
        let [strong, weak] = [0, 1].map(|index| &answer["results"][index]);
        assert_eq!([&strong["reached"], &weak["reached"]], [true, false]);
        assert_eq!([&weak["blocker"]["solid"], &weak["blocker"]["reason"]], ["moat", reason]);
    }
}

#[test]
fn a_pit_is_a_trap_only_if_no_jump_leads_out() {
    for (depth, traps) in [(1.0, 0), (2.0, 1)] {
        let answer = reach(&room(-depth, |_| {}).project(BODY), &[]);
        assert_eq!(answer["traps"].as_array().unwrap().len(), traps);
    }
}

const YARD: &str = "
# bodyc.toml
# types.toml
[body.cat]
shape = { kind = 'sphere', radius = 0.2 }
[body.ogre]
shape = { kind = 'cylinder', radius = 0.5, height = 2.76 }
[level.yard]
solid.floor = { min = [-1, -1, -1], max = [1, 0, 5] }
solid.left = { min = [-2, 0, -1], max = [-1, 9, 5] }
solid.right = { min = [1, 0, -1], max = [2, 9, 5] }
solid.back = { min = [-1, 0, -2], max = [1, 9, -1] }
solid.lintel = { min = [-1, 2.7, 2], max = [1, 9, 3] }
marker.gate.at = [0, 0, 0]
marker.porch.at = [0, 0, 1]
marker.vault.at = [0, 0, 4]
";

#[test]
fn the_table_says_that_no_way_was_found_and_names_each_leak() {
    let out = Project::new(YARD).run(&["reach", "yard", "--from", "gate"]).ok().out;
    let lines = Vec::from_iter(out.lines());
    assert_eq!(lines[..4], ["      porch  vault", "cat   yes    yes", "ogre  yes    no", ""]);
    assert!(lines[4].starts_with("`cat`: a leak; it can fall out of the level from ["), "{out}");
    assert!(lines[5].starts_with("`ogre` to `vault`: no way was found; `lintel` stops it at ["), "{out}");
    assert!(lines[5].ends_with("]: 2.7 m of headroom, and it is 2.76 m tall") && lines.len() == 6, "{out}");
}

#[test]
fn a_level_with_one_marker_lists_its_leaks_with_no_table() {
    let project =
        Project::new(&YARD.replace("marker.porch.at = [0, 0, 1]\nmarker.vault.at = [0, 0, 4]\n", ""));
    let out = project.run(&["reach", "yard", "--from", "gate", "--types", "cat"]).ok().out;
    assert!(out.starts_with("`cat`: a leak;") && out.lines().count() == 1, "{out}");
}

#[test]
fn a_witness_fails_once_its_way_is_shut_and_replaces_only_a_witness() {
    let project = Project::new(YARD);
    let write = || project.run(&["reach", "yard", "--from", "gate", "--types", "cat", "--witnesses", "out"]);
    write().ok();
    write().ok();
    project.run(&["sim", "out/cat-vault.scene.toml", "--project", "."]).ok();
    project.files.write("types.toml", YARD.split("# types.toml").nth(1).unwrap().replace("2.7,", "0.3,"));
    for shut in ["out/cat-vault.scene.toml", "out/cat-leak-1.scene.toml"] {
        assert!(project.run(&["sim", shut, "--project", "."]).err.contains("failed-expectation"));
    }
    project.files.write("out/cat-porch.scene.toml", "ticks = 1");
    let refused = write();
    assert!(refused.code == 2 && refused.err.contains("it exists, and is not a witness"), "{}", refused.err);
    assert_eq!(project.files.bytes("out/cat-porch.scene.toml").unwrap(), b"ticks = 1");
}

#[test]
fn an_unknown_name_is_wrong_usage() {
    for (arguments, message) in [
        (["yrad", "--from", "gate", "--types", "cat"], "there is no level `yrad`: did you mean `yard`?"),
        (
            ["yard", "--from", "gaet", "--types", "cat"],
            "the level `yard` has no marker `gaet`: did you mean `gate`?",
        ),
        (
            ["yard", "--from", "gate", "--types", "cat,orge"],
            "there is no body type `orge`: did you mean `ogre`?",
        ),
        (["yard", "--from", "gate", "--status", "wet"], "there is no status `wet`: there are none at all"),
    ] {
        let run = Project::new(YARD).run(&[&["reach"], &arguments[..]].concat());
        assert_eq!((run.code, run.err), (2, format!("error: {message}\n")));
    }
}

#[test]
fn reach_and_explain_read_a_status_alike() {
    let project = Project::new(&format!("{YARD}[status.shrunk]\nscale = 0.5\nrenamed_from = ['small']"));
    for command in [&["reach", "yard", "--from", "gate", "--types", "cat"][..], &["explain", "cat"]] {
        let with = |status| project.run(&[command, &["--status", status]].concat());
        let unknown = with("shrink");
        let message = "error: there is no status `shrink`: did you mean `shrunk`?\n";
        assert_eq!((unknown.code, unknown.err.as_str()), (2, message));
        assert_eq!(with(" Small").ok().out, with("shrunk").ok().out);
    }
}

#[test]
fn a_status_that_spares_a_type_is_noted() {
    let project = Project::new(&format!(
        "{YARD}[status.shrunk]\nscale = 0.5\n[status.wet]\nspeed = 0.5\nexcept = ['cat']"
    ));
    let flags = ["--from", "gate", "--types", "cat", "--status", "shrunk", "--status", "wet"];
    let run = project.run(&[&["reach", "yard"], &flags[..]].concat()).ok();
    let notes = Vec::from_iter(run.err.lines().filter(|line| line.starts_with("note: the status")));
    assert_eq!(notes, ["note: the status `wet` does not apply to `cat`"]);
}

#[test]
fn a_body_that_is_fixed_in_place_is_asked_about_only_by_name() {
    let types = "[body.boss]\nextends = 'cat'\nphysics.immovable = true\n[body.post]\nextends = 'boss'\nmovement.speed = 0";
    let project = Project::new(&format!("{YARD}{types}"));
    let out = project.run(&["reach", "yard", "--from", "gate"]).ok().out;
    assert!(out.contains("boss  yes    yes") && !out.contains("post"), "{out}");
    let out = project.run(&["reach", "yard", "--from", "gate", "--types", "post"]).ok().out;
    assert!(out.contains("`post` to `porch`: no way was found; at [0, 0, 0], its speed is 0"), "{out}");
}

#[test]
fn extreme_bodies_and_levels_end_with_an_answer() {
    let bodies = [
        "movement = { speed = 0, jump_speed = 0 }",
        "movement = { speed = 1e-6, accelerate = 0 }",
        "movement = { speed = 1e6, jump_speed = 1e6, air_jumps = 1000 }",
        "movement = { gravity_scale = 0, coyote_time = 10 }",
        "movement = { gravity_scale = 1e-4, friction = 0, stop_speed = 0 }",
        "physics.gravity = false",
        "scale = 0.01",
        "scale = 100",
    ];
    for body in bodies {
        let types = format!(
            "[body.odd]\nallow = ['implausible-size']\nextends = 'cat'\n{body}\n[level.void]\nmarker.gate.at = [0, 0, 0]\nmarker.far.at = [9e5, 0, 0]"
        );
        let project = Project::new(&format!("{YARD}{types}"));
        for flags in [&["yard"][..], &["yard", "--player", "--aids", "rope"], &["void"]] {
            let command = ["reach", "--from", "gate", "--types", "odd", "--json", "--budget", "20000"];
            let answer: Json =
                serde_json::from_str(&project.run(&[&command, flags].concat()).ok().out).unwrap();
            let first = &answer["results"][0];
            assert!(
                first["reached"] == true || first["blocker"].is_object() || first["undecided"].is_string(),
                "{body}"
            );
        }
    }
}
