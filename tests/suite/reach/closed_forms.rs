//! Rooms whose answers follow from arithmetic.

use fastrand::Rng;

use super::rooms::{HALF_WIDTH, PASSAGE, Room, WALL, reach};
use crate::support::seeds;

const GRAVITY: f64 = 22.6;
const JUMP_SPEED: f64 = 7.6;
const SPEED: f64 = 4.0;
const STEP_HEIGHT: f64 = 0.3;
const APEX: f64 = JUMP_SPEED * JUMP_SPEED / (2.0 * GRAVITY);
const JUMP_LENGTH: f64 = SPEED * 2.0 * JUMP_SPEED / GRAVITY;

/// A passage that every shape here walks through.
const WIDE: f64 = 1.6;

struct Shape {
    keys: &'static str,
    /// Its least width, and its height as it crouches.
    width: f64,
    crouched: f64,
    /// The farthest that it reaches from its feet.
    radius: f64,
    /// Whether it is a box that stays on the world's axes.
    is_fixed: bool,
}

const SHAPES: [Shape; 5] = [
    Shape {
        keys: "shape = { kind = 'capsule', height = 1.8, radius = 0.4 }\nstance.crouch.height = 1.1",
        width: 0.8,
        crouched: 1.1,
        radius: 0.4,
        is_fixed: false,
    },
    Shape {
        keys: "shape = { kind = 'cylinder', height = 1.7, radius = 0.35 }\nstance.crouch.height = 1",
        width: 0.7,
        crouched: 1.0,
        radius: 0.35,
        is_fixed: false,
    },
    Shape {
        keys: "shape = { kind = 'sphere', radius = 0.45 }",
        width: 0.9,
        crouched: 0.9,
        radius: 0.45,
        is_fixed: false,
    },
    Shape {
        keys: "shape = { kind = 'box', width = 0.7, height = 1.6, depth = 0.7 }\nstance.crouch.height = 0.9",
        width: 0.7,
        crouched: 0.9,
        radius: 0.5,
        is_fixed: true,
    },
    Shape {
        keys: "shape = { kind = 'box', width = 0.5, height = 0.8, depth = 1, turn = 'yaw' }",
        width: 0.5,
        crouched: 0.8,
        radius: 0.56,
        is_fixed: false,
    },
];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Obstacle {
    Door,
    Step,
    Vent,
    Ledge,
    Gap,
    Drop,
    Ladder,
    Pool,
    Portal,
}

/// Builds an obstacle that `shape` can pass, or just cannot. Returns more keys for the body, and the solids that may be
/// blamed.
fn build(
    room: &mut Room,
    obstacle: Obstacle,
    shape: &Shape,
    is_open: bool,
) -> (&'static str, &'static [&'static str]) {
    let pick = |open: f64, shut: f64| if is_open { open } else { shut };
    if obstacle == Obstacle::Door {
        let (sine, cosine) = room.yaw.to_radians().sin_cos();
        let across = shape.width * if shape.is_fixed { sine.abs() + cosine.abs() } else { 1.0 };
        room.divide(pick(across + 0.02, shape.width - 0.02));
    } else {
        room.divide(WIDE);
    }
    match obstacle {
        Obstacle::Door => room.finish(0.0, 0.0),
        Obstacle::Step => room.finish(0.0, STEP_HEIGHT + pick(-0.02, 0.02)),
        Obstacle::Vent => {
            room.lintel(shape.crouched + pick(0.02, -0.02));
            room.finish(0.0, 0.0);
        }
        // A round foot can catch an edge that is up to its radius above it.
        Obstacle::Ledge => room.finish(0.0, pick(APEX - 0.1, APEX + shape.radius)),
        // A body can overhang both edges, and a round foot can catch the far one on its way down.
        Obstacle::Gap => room.finish(pick(JUMP_LENGTH, JUMP_LENGTH + 2.0 * shape.radius + 0.4), 0.0),
        // With 20 health, a landing at 18 m/s kills.
        Obstacle::Drop => room.finish(0.0, -(18.0 * 18.0 / (2.0 * GRAVITY) + pick(-0.2, 0.2 + shape.radius))),
        Obstacle::Ladder => {
            let top = pick(4.0, 4.0 - APEX - shape.radius - 0.7);
            room.volume(
                "rungs",
                "kind = 'ladder'",
                [PASSAGE - 0.3, 0.0, WALL - 0.15],
                [PASSAGE + 0.3, top, WALL],
            );
            room.finish(0.0, 4.0);
        }
        // The pool is too long to jump, and the default `shore_height` is 1.2 m.
        Obstacle::Pool => {
            room.solid("bed", [-HALF_WIDTH, -3.0, WALL], [HALF_WIDTH, -2.0, WALL + 3.8]);
            room.volume("pool", "kind = 'liquid'", [-HALF_WIDTH, -2.0, WALL], [HALF_WIDTH, -0.3, WALL + 3.8]);
            room.finish(3.8, -0.3 + pick(1.15, 1.25));
        }
        // The passage leads only to a closet, whose portal is the way to the goal.
        Obstacle::Portal => {
            room.lintel(shape.crouched + pick(0.02, -0.02));
            room.solid("closet", [-HALF_WIDTH, -1.0, WALL], [HALF_WIDTH, 0.0, 2.0]);
            room.solid("seal", [-HALF_WIDTH, 0.0, 2.0], [HALF_WIDTH, 14.0, 2.0 + WALL]);
            let keys = format!("kind = 'portal', to = {:?}", room.point([-1.0, 0.5, 3.3]));
            room.volume("gate", &keys, [-HALF_WIDTH, 0.0, 1.7], [0.0, 2.0, 2.0]);
            room.finish(2.0, 0.0);
        }
    }
    match obstacle {
        Obstacle::Door => ("", &["jamb_left", "jamb_right"]),
        Obstacle::Step => ("movement.jump_speed = 0", &["far"]),
        Obstacle::Vent | Obstacle::Portal => ("", &["lintel"]),
        Obstacle::Drop => ("health = 20", &["floor"]),
        Obstacle::Ledge | Obstacle::Gap | Obstacle::Ladder | Obstacle::Pool => ("", &["far"]),
    }
}

fn body(shape: &Shape, more: &str) -> String {
    format!("{}\nstep_height = {STEP_HEIGHT}\nmovement.speed = {SPEED}\n{more}", shape.keys)
}

/// Each seed asks about every shape at 60 Hz, and about one at a low rate and one at a high rate. Four seeds in a row
/// give each both kinds of steering, and both answers.
fn check(obstacle: Obstacle) {
    let (mut wrong, mut misnamed, mut refusals) = (Vec::new(), Vec::new(), 0);
    for seed in seeds(1) {
        let turn = seed as usize + obstacle as usize;
        let low = (turn % SHAPES.len(), ["20", "20", "30"][turn % 3]);
        let high = ((turn + 2) % SHAPES.len(), ["240", "128", "240"][turn % 3]);
        for (index, tick_rate) in (0..SHAPES.len()).map(|index| (index, "60")).chain([low, high]) {
            let shape = &SHAPES[index];
            let variant = if tick_rate == "60" { turn + index } else { turn + turn / 4 };
            let (is_open, is_player) = (variant.is_multiple_of(2), variant % 4 >= 2);
            let mut room = Room::new(&mut Rng::with_seed(seed * 1000 + obstacle as u64 * 20 + index as u64));
            let (keys, blamed) = build(&mut room, obstacle, shape, is_open);
            let flags = ["--tick-rate", tick_rate, "--player"];
            let answer = reach(&room.project(&body(shape, keys)), &flags[..2 + usize::from(is_player)]);
            let result = &answer["results"][0];
            let has = |list: &str| !answer[list].as_array().unwrap().is_empty();
            let case = format!(
                "seed {seed}, {tick_rate} Hz, shape {index}, player {is_player}, open {is_open}: {answer}"
            );
            // A portal and a drop lead one way, and only a gap has no bottom.
            let has_trap = is_open && matches!(obstacle, Obstacle::Drop | Obstacle::Portal);
            // Strafe-jumping always clears the wider gap, and for some shapes the pool.
            let may_strafe = is_player && !is_open && matches!(obstacle, Obstacle::Gap | Obstacle::Pool);
            let names_strafing = result["undecided"].as_str().is_some_and(|reason| reason.contains("strafe"));
            let is_decided = !(may_strafe && (obstacle == Obstacle::Gap || names_strafing));
            if result["reached"].as_bool() != is_decided.then_some(is_open)
                || has("leaks") != (obstacle == Obstacle::Gap)
                || has("traps") != has_trap
            {
                wrong.push(case);
            } else if !is_open && is_decided {
                refusals += 1;
                let solid = result["blocker"]["solid"].as_str().unwrap_or_default();
                misnamed.extend((!blamed.contains(&solid)).then_some(case));
            }
        }
    }
    assert!(wrong.is_empty(), "{} wrong answers:\n{}", wrong.len(), wrong.join("\n"));
    println!("{obstacle:?}: {} of {refusals} blockers are misnamed", misnamed.len());
    assert!(10 * misnamed.len() <= refusals, "wrong blockers:\n{}", misnamed.join("\n"));
}

macro_rules! obstacles {
    ($($name:ident: $obstacle:ident,)*) => {
        $(#[test]
        fn $name() {
            check(Obstacle::$obstacle);
        })*
    };
}

obstacles! {
    a_door_with_two_centimetres_to_spare: Door,
    a_step: Step,
    a_vent: Vent,
    a_ledge: Ledge,
    a_gap: Gap,
    a_one_way_drop: Drop,
    a_ladder: Ladder,
    a_pool: Pool,
    a_portal: Portal,
}

#[test]
fn each_power_passes_what_stops_a_body_without_it() {
    let powers = [
        ("movement.fly = true", 0.0, 4.0),
        ("movement.wall_walk = true", 0.0, 4.0),
        ("movement.sprint = true", 1.5 * JUMP_LENGTH, 0.0),
        ("movement.air_jumps = 1", 0.0, 2.0 * APEX - 0.2),
        ("movement.air_jumps = 1", 1.9 * JUMP_LENGTH, 0.0),
        ("movement.crouch_jump = true", 0.0, APEX + 0.55),
        ("movement.coyote_time = 0.2", JUMP_LENGTH + 0.95, 0.0),
    ];
    for seed in seeds(1) {
        for (index, (power, gap, rise)) in (0..).zip(powers) {
            let mut room = Room::new(&mut Rng::with_seed(seed * 100 + index));
            room.divide(WIDE);
            room.finish(gap, rise);
            let is_player = (seed + index) % 2 == 1;
            let flags: &[&str] = if is_player { &["--player"] } else { &[] };
            let answers = [power, ""]
                .map(|keys| reach(&room.project(&body(&SHAPES[1], keys)), flags)["results"][0].take());
            // Without the power, a player could still clear a gap by strafe-jumping.
            let without = (!is_player || gap == 0.0).then_some(false);
            assert_eq!(
                answers.each_ref().map(|answer| answer["reached"].as_bool()),
                [Some(true), without],
                "seed {seed}, {power} {flags:?}: {answers:?}"
            );
        }
    }
}

#[test]
fn a_blocker_has_the_numbers_of_the_room() {
    for (obstacle, reason) in [
        (Obstacle::Door, "an opening 0.68 m wide, and it is 0.7 m wide"),
        (Obstacle::Step, "a step of 0.32 m, and its `step_height` is 0.3 m"),
        (Obstacle::Vent, "0.98 m of headroom, and it is 1 m tall when it crouches"),
        (Obstacle::Ledge, "a ledge 1.63 m up, and it jumps 1.28 m"),
        (Obstacle::Pool, "a shore 1.25 m above the surface, and its `shore_height` is 1.2 m"),
    ] {
        let mut room = Room::new(&mut Rng::with_seed(7));
        let (keys, _) = build(&mut room, obstacle, &SHAPES[1], false);
        assert_eq!(
            reach(&room.project(&body(&SHAPES[1], keys)), &[])["results"][0]["blocker"]["reason"],
            reason
        );
    }
}
