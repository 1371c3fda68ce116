//! Tests that a failed expectation measures what went wrong, and names the value to change and the lines that set it.

use serde_json::Value as Json;

use crate::support::Project;

/// The tests name these lines by number.
const TYPES: &str = "[body.man]
shape = { kind = 'capsule', height = 1.8, radius = 0.4 }
stance.crouch.height = 1.1
step_height = 0.3
movement = { speed = 4, jump_speed = 5, shore_height = 0.5 }
[body.ogre]
extends = 'man'
scale = 1.5
multiply.step_height = 2
[body.cart]
shape = { kind = 'box', width = 1.2, height = 1, depth = 2 }
sight.range = 3
[status.fat]
scale = 2
[status.lame]
modify.step_height = 0.1
[level.yard]
body.hero = { type = 'man', step_height = 0.2 }
";

const FLOOR: &str = "gravity = [0, -10, 0]\nsolid.floor = { min = [-20, -1, -20], max = [20, 0, 20] }";

/// The notes and the help of the one failure of a scene whose first lines are `lines`. A `; ` starts a new line.
fn failure(lines: &str) -> (String, String) {
    let scene = format!("{}\n{FLOOR}", lines.replace("; ", "\n"));
    let project = Project::with_human(&format!("# t.toml\n{TYPES}# a.scene.toml\n{scene}\n"));
    let said = project.run(&["test", "--format", "json"]).json_lines();
    let failures = Vec::from_iter(said.iter().filter(|it| it["severity"] == "error"));
    assert!(failures.len() == 1 && failures[0]["code"] == "failed-expectation", "{scene}\n{said:#?}");
    let notes = Vec::from_iter(failures[0]["notes"].as_array().unwrap().iter().filter_map(Json::as_str));
    (notes.join("\n"), failures[0]["help"].as_str().unwrap_or_default().to_owned())
}

/// The failure of a body that heads along +Z and does not get far. `event` is more keys for its one event.
fn walk(body: &str, event: &str, level: &str) -> (String, String) {
    failure(&format!(
        "{body}; ticks = 90; {level}; event = [{{ body = 'hero', move = [0, 1], {event} }}]; \
         expect = [{{ body = 'hero', at.z.min = 5.5 }}]"
    ))
}

fn hero(keys: &str) -> String {
    format!("body.hero = {{ {keys} }}")
}

fn block(top: f64) -> String {
    format!("solid.block = {{ min = [-9, 0, 2], max = [9, {top}, 9] }}")
}

fn door(width: f64, height: f64) -> String {
    let half = width / 2.0;
    format!(
        "solid.left = {{ min = [-9, 0, 2], max = [-{half}, {height}, 3] }}; \
         solid.right = {{ min = [{half}, 0, 2], max = [9, {height}, 3] }}"
    )
}

#[track_caller]
fn assert_says((notes, help): (String, String), measured: &str, advice: &str) {
    assert!(notes.contains(measured), "{notes}");
    assert_eq!(help, advice, "{notes}");
}

#[test]
fn a_narrow_door_is_measured_whatever_its_jambs_and_however_it_is_met() {
    let radius = "change `shape.radius` of `man`, which is set to 0.4 at t.toml:2";
    for (width, height, x) in
        [(0.7, 9.0, 0.0), (0.79, 9.0, 0.0), (0.3, 9.0, 0.0), (0.7, 1.2, 0.0), (0.7, 9.0, 0.2)]
    {
        let said = walk(&hero(&format!("type = 'man', at = [{x}, 0, 0]")), "", &door(width, height));
        assert_says(said, &format!("an opening {width} m wide, and it is 0.8 m wide"), radius);
    }
    for x in [0.0, 0.3] {
        assert_says(
            walk(&hero(&format!("type = 'cart', at = [{x}, 0, 0]")), "", &door(1.0, 9.0)),
            "an opening 1 m wide, and it is 1.2 m wide",
            "change `shape.width` of `cart`, which is set to 1.2 at t.toml:11",
        );
    }
    let pillar = |name: &str, x: f64| {
        format!(
            "solid.{name} = {{ shape = {{ kind = 'cylinder', height = 3, radius = 0.5 }}, at = [{x}, 0, 3] }}"
        )
    };
    let pillars = format!("{}; {}", pillar("a", -0.85), pillar("b", 0.85));
    assert_says(
        walk(&hero("type = 'man'"), "", &pillars),
        "an opening 0.7 m wide, and it is 0.8 m wide",
        radius,
    );
    let wall = |name: &str, x: f64, yaw: i32| {
        format!(
            "solid.{name} = {{ shape = {{ kind = 'box', width = 6, height = 9, depth = 0.2 }}, at = [{x}, 0, 2], yaw = {yaw} }}"
        )
    };
    let corner = format!("{}; {}", wall("a", -1.5, -45), wall("b", 1.5, 45));
    assert_says(walk(&hero("type = 'man'"), "", &corner), "stopped it: a wall", "");
    // A seam between two walls is no door, and a door that is wide enough is not to blame for a body that misses it.
    assert_says(walk(&hero("type = 'man'"), "", &door(0.02, 9.0)), "stopped it: a wall", "");
    assert_says(
        walk(&hero("type = 'cart', at = [0.5, 0, 0]"), "", &door(1.5, 9.0)),
        "stopped it: a wall",
        "",
    );
}

#[test]
fn every_line_that_has_a_hand_in_the_value_is_named() {
    let radius = "which is set to 0.4 at t.toml:2, then ×";
    assert_says(
        walk(&hero("type = 'ogre'"), "", &door(1.0, 9.0)),
        "and it is 1.2 m wide",
        &format!("change `shape.radius` of `ogre`, {radius} 1.5 by `scale` at t.toml:8"),
    );
    assert_says(
        walk(&hero("type = 'man'"), "add_status = 'fat'", &door(1.0, 9.0)),
        "and it is 1.6 m wide",
        &format!("change `shape.radius` of `man`, {radius} 2 by the `scale` of `fat` at t.toml:14"),
    );
    assert_says(
        walk(&hero("type = 'man', scale = 2"), "", &door(1.0, 9.0)),
        "and it is 1.6 m wide",
        &format!("change `shape.radius` of `man`, {radius} the `scale` of `hero` at a.scene.toml:1"),
    );
    for (body, event, step, advice) in [
        (
            hero("type = 'ogre'"),
            "",
            0.9,
            "`ogre`, which is set to 0.3 at t.toml:4, then × 2 at t.toml:9, then × 1.5 by `scale` at t.toml:8",
        ),
        (hero("type = 'man'"), "add_status = 'lame'", 0.1, "`man`, which is set to 0.1 at t.toml:16"),
        (
            hero("type = 'man', step_height = 0.5"),
            "",
            0.5,
            "`hero`, which is set at a.scene.toml:1 in place of its type's",
        ),
        ("level = 'yard'".to_owned(), "", 0.2, "`hero`, which is set at t.toml:18 in place of its type's"),
        (
            hero("type = 'cart'"),
            "",
            0.2,
            "`cart`, which is 0.2 (the default: a fifth of the standing height); set it in the type at t.toml:10",
        ),
    ] {
        let measured = format!("a step of 0.95 m, and its `step_height` is {step} m");
        assert_says(
            walk(&body, event, &block(0.95)),
            &measured,
            &format!("change `step_height` of {advice}"),
        );
    }
}

#[test]
fn headroom_names_the_stance_that_the_body_is_in() {
    assert_says(
        walk(
            &hero("type = 'man'"),
            "hold = ['crouch']",
            "solid.beam = { min = [-9, 1, 2], max = [9, 5, 3] }",
        ),
        "1 m of headroom, and it is 1.1 m tall",
        "change `stance.crouch.height` of `man`, which is set to 1.1 at t.toml:3",
    );
}

#[test]
fn a_swimmer_is_judged_by_its_shore_height() {
    let pool = "volume.pool = { kind = 'liquid', min = [-9, 0, -9], max = [9, 4, 2] }";
    for (top, rise) in [(4.6, 0.6), (7.0, 3.0)] {
        assert_says(
            walk(&hero("type = 'man', at = [0, 3, 0]"), "", &format!("{pool}; {}", block(top))),
            &format!("a shore {rise} m above the surface, and its `shore_height` is 0.5 m"),
            "change `movement.shore_height` of `man`, which is set to 0.5 at t.toml:5",
        );
    }
    // Under a roof there is no bank to climb onto.
    let roof = "solid.roof = { min = [-9, 4, -9], max = [9, 4.2, 2] }";
    let said = walk(&hero("type = 'man', at = [0, 1, 0]"), "", &format!("{pool}; {roof}; {}", block(5.0)));
    assert_says(said, "stopped it: a wall", "");
}

#[test]
fn a_climber_is_not_blamed_on_its_step_height() {
    let ladder =
        |top: f64| format!("volume.ladder = {{ kind = 'ladder', min = [-1, 0, 1.7], max = [1, {top}, 2] }}");
    // It climbs for about a second at 3 m/s, so the lower top is then within its own height.
    for top in [4.5, 20.0] {
        assert_says(
            walk(&hero("type = 'man'"), "", &format!("{}; {}", ladder(top), block(top))),
            "it was climbing up `block`, at 3 m/s",
            "change `movement.climb_speed` of `man`, which is 3 by default; set it in the type at t.toml:1",
        );
    }
    let short = walk(&hero("type = 'man'"), "", &format!("{}; {}", ladder(1.0), block(2.5)));
    assert_says(short, "at rest at the top of a ladder", "");
}

#[test]
fn a_jumper_is_judged_by_its_jump() {
    // A jump at 5 m/s rises 5² / (2 × 10) m.
    assert_says(
        walk(&hero("type = 'man', at = [0, 0, 1.5]"), "hold = ['jump']", &block(1.6)),
        "a ledge 1.6 m up, and it jumps 1.25 m",
        "change `movement.jump_speed` of `man`, which is set to 5 at t.toml:5",
    );
}

#[test]
fn a_ceiling_says_whether_a_crouch_would_fit_at_the_scale_that_the_body_has() {
    // A crouching man is 1.1 m tall, and twice that if he is fat. A cart cannot crouch.
    for (keys, event, room, fits) in [
        ("type = 'man'", "", 1.2, true),
        ("type = 'man'", "", 1.0, false),
        ("type = 'man'", "add_status = 'fat'", 2.3, true),
        ("type = 'man'", "add_status = 'fat'", 2.1, false),
        ("type = 'man', scale = 2", "", 2.1, false),
        ("type = 'cart'", "", 0.9, false),
    ] {
        let beam = format!("solid.beam = {{ min = [-9, {room}, 2], max = [9, 5, 3] }}");
        let (notes, _) = walk(&hero(keys), event, &beam);
        assert!(notes.contains("of headroom"), "{notes}");
        assert_eq!(notes.contains("; it would fit if it crouched"), fits, "{notes}");
    }
}

#[test]
fn a_body_that_is_still_on_its_way_is_too_slow_unless_it_goes_the_wrong_way() {
    // In one second he walks 4 m along +Z.
    let after_a_second = |expected: &str| {
        failure(&format!(
            "body.hero.type = 'man'; ticks = 60; marker.flag = {{ at = [0, 0, 9], radius = 1 }}; \
             volume.goal = {{ kind = 'trigger', min = [-1, 0, 7], max = [1, 2, 8] }}; \
             solid.mat = {{ min = [-1, 0, 10], max = [1, 0.1, 11] }}; \
             event = [{{ body = 'hero', move = [0, 1] }}]; expect = [{{ body = 'hero', {expected} }}]"
        ))
    };
    for (expected, left) in [
        ("at.z.min = 5.5", 1.5),
        ("min = [-1, 0, 6]", 2.0),
        ("touched = ['goal']", 3.0),
        ("at = 'flag'", 4.0),
        ("stands_on = 'mat'", 6.0),
    ] {
        assert_says(
            after_a_second(expected),
            &format!("it is on its way, with {left} m to go"),
            "change `movement.speed` of `man`, which is set to 4 at t.toml:5",
        );
    }
    for expected in ["at.z.max = -2", "at = [9, 0, 5]", "at.y = 3", "health = 1"] {
        let (notes, help) = after_a_second(expected);
        assert!(!notes.contains("on its way") && help.is_empty(), "{notes}\n{help}");
    }
}

#[test]
fn other_failures_name_their_own_values_and_not_an_obstacle() {
    let at_a_step = format!(
        "{}; ticks = 60; {}; event = [{{ body = 'hero', move = [0, 1] }}]",
        hero("type = 'man'"),
        block(1.0)
    );
    let help = |lines: &str| failure(lines).1;
    assert_eq!(help(&format!("{at_a_step}; expect = [{{ body = 'hero', health = 1 }}]")), "");
    assert!(
        help(&format!("{at_a_step}; expect = [{{ body = 'hero', height = 1 }}]")).contains("`shape.height`")
    );
    for (lines, expected, path) in [
        ("body.hero = { type = 'man', at = [0, 15, 0] }", "health = 100", "`fall.safe_speed`"),
        (
            "body.hero.type = 'man'; event = [{ body = 'hero', move = [0, 1] }]",
            "speed = 5",
            "`movement.speed`",
        ),
        ("body.hero.type = 'cart'; body.b = { type = 'man', at = [0, 0, 9] }", "sees = 'b'", "`sight.range`"),
    ] {
        let help = help(&format!("{lines}; ticks = 120; expect = [{{ body = 'hero', {expected} }}]"));
        assert!(help.starts_with(&format!("change {path}")), "{help}");
    }
}

#[test]
fn a_failed_reach_has_the_same_words_and_advice() {
    let walls = "solid.a = { min = [-2, 0, -2], max = [-1, 9, 6] }; solid.b = { min = [1, 0, -2], max = [2, 9, 6] }; \
                 solid.c = { min = [-2, 0, -2], max = [2, 9, -1] }; solid.d = { min = [-2, 0, 5], max = [2, 9, 6] }";
    assert_says(
        failure(&format!(
            "ticks = 0; {walls}; {}; reach = [{{ type = 'man', from = [0, 0, 0], to = [0, 0, 4] }}]",
            door(0.7, 9.0)
        )),
        "an opening 0.7 m wide, and it is 0.8 m wide",
        "change `shape.radius` of `man`, which is set to 0.4 at t.toml:2",
    );
}
