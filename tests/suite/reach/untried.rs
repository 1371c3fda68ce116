//! Ways of moving that the search does not try. Each makes an answer undecided only where it could change it.

use fastrand::Rng;
use serde_json::{Value as Json, json};

use super::rooms::{Room, reach};

const BODY: &str = "shape = { kind = 'capsule', height = 1.8, radius = 0.4 }\nmovement.speed = 4";

/// A room with a door of this width, and then a gap and a rise.
fn room(width: f64, gap: f64, rise: f64) -> Room {
    let mut room = Room::new(&mut Rng::with_seed(3));
    room.divide(width);
    room.finish(gap, rise);
    room
}

/// The room, with a roof that nothing gets through.
fn roofed(mut room: Room) -> Room {
    room.solid("roof", [-3.0, 4.5, -3.0], [3.0, 5.0, 3.0]);
    room
}

/// The first result's `reached`, or the reason why it is undecided.
fn answer(room: &Room, keys: &str, flags: &[&str]) -> Json {
    let mut found = reach(&room.project(&format!("{BODY}\n{keys}")), flags)["results"][0].take();
    if found["reached"].is_null() { found["undecided"].take() } else { found["reached"].take() }
}

fn depends_on(subject: &str) -> Json {
    json!(format!("it may depend on {subject}, which is not tried"))
}

#[test]
fn an_aid_puts_a_high_ledge_in_doubt_if_the_body_has_it_and_can_use_it() {
    let ledge = roofed(room(1.2, 0.0, 2.2));
    let cases: [(&str, &[&str], Json); 7] = [
        ("", &[], json!(false)),
        ("rope.pull = 50", &[], depends_on("the rope")),
        ("", &["--aids", "rope,root_motion"], depends_on("the rope or root motion")),
        ("rope.pull = 0", &["--aids", "rope"], json!(false)),
        ("", &["--aids", "blasts"], depends_on("a blast")),
        ("physics.immovable = true", &["--aids", "blasts"], json!(false)),
        ("[status.armed]\noverride.rope.speed = 30", &["--status", "armed"], depends_on("the rope")),
    ];
    for (keys, flags, expected) in cases {
        assert_eq!(answer(&ledge, keys, flags), expected, "{keys} {flags:?}");
    }
}

#[test]
fn no_aid_takes_a_body_through_a_door_that_is_too_narrow() {
    let flags = ["--aids", "rope,blasts", "--player"];
    assert_eq!(answer(&roofed(room(0.78, 0.0, 0.0)), "", &flags), false);
    assert_eq!(answer(&roofed(room(0.82, 0.0, 0.0)), "", &flags), true);
}

#[test]
fn a_type_with_a_rope_does_not_share_the_answers_of_one_without() {
    let project =
        room(1.2, 0.0, 2.2).project(&format!("{BODY}\n[body.roped]\nextends = 'it'\nrope.pull = 50"));
    let results = reach(&project, &[])["results"].take();
    assert_eq!([&results[0]["reached"], &results[1]["undecided"]], [&json!(false), &depends_on("the rope")]);
}

/// A jump lasts 0.67 s, and so carries the body 2.7 m. Strafing adds at most 32 m²/s² each second to the square of its
/// speed, which over 10 m comes to 8.2 m/s, and a jump of 5.5 m.
#[test]
fn strafe_jumping_puts_a_gap_in_doubt_only_for_a_player_that_could_gain_enough() {
    let cases: [(f64, &str, &[&str], Json); 5] = [
        (4.2, "", &["--player"], depends_on("strafe-jumping")),
        (4.2, "", &[], json!(false)),
        (4.2, "movement.air_accelerate = 0", &["--player"], json!(false)),
        (8.0, "", &["--player"], json!(false)),
        (4.2, "stance.dash.speed = 2", &[], depends_on("its stance `dash`")),
    ];
    for (gap, keys, flags, expected) in cases {
        assert_eq!(answer(&room(1.6, gap, 0.0), keys, flags), expected, "{gap} {keys} {flags:?}");
    }
}

#[test]
fn a_narrower_stance_puts_a_door_in_doubt_if_it_fits() {
    let door = room(0.7, 0.0, 0.0);
    let reason = "it may get through in its stance `sidle`, which is not tried";
    assert_eq!(answer(&door, "stance.sidle.radius = 0.3", &[]), reason);
    assert_eq!(answer(&door, "stance.sidle.radius = 0.38", &[]), false);
}

#[test]
fn a_creature_puts_a_ledge_in_doubt_only_if_it_can_be_stood_on() {
    let mut ledge = room(1.2, 0.0, 2.2);
    ledge.line(format!("body.guard = {{ type = 'it', at = {:?} }}", ledge.point([-1.2, 0.0, -0.8])));
    assert_eq!(answer(&ledge, "append.stops = ['bodies']", &[]), depends_on("standing on `guard`"));
    assert_eq!(answer(&ledge, "", &[]), false);
}
