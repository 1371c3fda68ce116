//! Props in piles, rows and stacks: they store no speed, never merge, pass small lips, and resist by mass.

use bodyc_sim::{Placement, SKIN, Solid, TICK, Thing, Vec3};
use fastrand::Rng;

use crate::random_games::within;
use crate::support::{Case, GRAVITY, Needs, Rig, assert_near, cases, each_frame, each_steer, v};

/// Four walls, `half` from the origin.
fn add_bin(rig: &mut Rig, half: f64) -> [Thing; 4] {
    let far = half + 0.2;
    [
        rig.block([-far, 0.0, -far], [-half, 50.0, far]),
        rig.block([half, 0.0, -far], [far, 50.0, far]),
        rig.block([-far, 0.0, -far], [far, 50.0, -half]),
        rig.block([-far, 0.0, half], [far, 50.0, far]),
    ]
}

/// Fails if two of these unturned crates of 1 m overlap.
#[track_caller]
fn assert_apart(rig: &Rig, crates: &[Thing]) {
    for (index, &a) in crates.iter().enumerate() {
        for &b in &crates[..index] {
            let apart = (rig.at(a) - rig.at(b)).to_array().map(f64::abs);
            assert!(apart.iter().any(|&gap| gap > 0.999), "{:?} is in {:?}", rig.at(a), rig.at(b));
        }
    }
}

#[test]
fn a_pile_in_a_bin_stores_no_speed_and_only_slumps_when_it_is_freed() {
    for seed in 0..cases(8) {
        let _case = Case(format!("seed {seed}"));
        let random = &mut Rng::with_seed(seed);
        let mut rig = Rig::plain().floored();
        let half = within(random, 0.6, 1.1);
        let walls = add_bin(&mut rig, half);
        let restitution = [0.0, 0.5, 0.8][seed as usize % 3];
        let pile = Vec::from_iter((0..random.u32(5..14)).map(|level| {
            let [x, z] = [(); 2].map(|()| within(random, 0.51 - half, half - 0.51));
            let name = if seed % 2 == 0 { "ball" } else { ["ball", "barrel", "crate"][random.usize(..3)] };
            let prop = rig.model(name, [x, 0.1 + 1.2 * f64::from(level), z]);
            let friction = [0.0, 0.4][random.usize(..2)];
            rig.retune(prop, |tuning| {
                (tuning.restitution, tuning.friction) = (Some(restitution), Some(friction))
            });
            prop
        }));
        rig.run(600);
        // Whatever speed a prop still claims, it must really be moving at.
        for _ in 0..30 {
            let before = Vec::from_iter(pile.iter().map(|&prop| rig.at(prop)));
            rig.run(1);
            for (&prop, before) in pile.iter().zip(before) {
                let real_speed = (rig.at(prop) - before).length() / TICK;
                assert!(rig.velocity(prop).length() < real_speed + 0.5, "{:?}", rig.velocity(prop));
            }
        }
        let top = |rig: &Rig| pile.iter().map(|&prop| rig.at(prop).y).fold(0.0, f64::max);
        let rest = top(&rig);
        walls.into_iter().for_each(|wall| rig.remove(wall).unwrap());
        for _ in 0..90 {
            rig.run(1);
            assert!(top(&rig) < rest + 0.05, "{} is above {rest}", top(&rig));
        }
    }
}

#[test]
fn a_ball_that_is_wedged_between_steep_walls_has_no_speed() {
    for degrees in [65.0, 80.0, 87.0] {
        let mut rig = Rig::plain();
        for side in [-1.0, 1.0] {
            let slab = Solid::between([-30.0, -1.0, -5.0], [30.0, 0.0, 5.0]);
            let rotation = bodyc_sim::Rotation::from_degrees([0.0, 0.0, side * degrees]);
            rig.add_solid(&slab, Placement::default().turned(rotation)).unwrap();
        }
        // The ball's middle rests where it is a radius and a skin from both walls.
        let rest = (0.5 + SKIN) / f64::to_radians(degrees).cos() - 0.5;
        let ball = rig.model("ball", [0.01, rest + 2.0, 0.0]);
        rig.run(120);
        assert_near(rig.at(ball).y, rest, 0.06);
        assert_near(rig.velocity(ball), Vec3::ZERO, 0.01);
    }
}

#[test]
fn a_perfect_bounce_comes_back_to_the_same_height() {
    for height in [0.7, 2.0, 3.3] {
        let mut rig = Rig::plain().floored();
        let ball = rig.model("ball", [0.0, height, 0.0]);
        rig.retune(ball, |tuning| tuning.restitution = Some(1.0));
        assert!(rig.peak(ball, 1200) < height + 0.01);
        assert_near(rig.peak(ball, 70), height, 0.01);
    }
}

#[test]
fn two_props_that_bounce_off_each_other_in_the_air_gain_no_energy() {
    for (rate, is_upper_first) in [20, 60, 240].into_iter().flat_map(|rate| [(rate, true), (rate, false)]) {
        // The gaps make them meet at different moments of a tick.
        for gap in [1.0, 1.1, 1.2, 1.3, 1.4, 1.5, 1.6] {
            let _case = Case(format!("{rate} Hz, {is_upper_first}, {gap} m"));
            let mut rig = Rig::at_rate(rate);
            let mut starts = [(0.0, 12.0), (1.0 + gap, 0.0)];
            starts.rotate_left(usize::from(is_upper_first));
            let balls = starts.map(|(y, speed)| {
                let placement = Placement::at(v(0.0, y, 0.0)).velocity(v(0.0, speed, 0.0));
                let ball = rig.sim.add_model("ball", placement).unwrap();
                rig.retune(ball, |tuning| tuning.restitution = Some(1.0));
                ball
            });
            // This is for each kilogram. A prop's velocity is the one that it had half a standard tick ago.
            let energy = |rig: &Rig| -> f64 {
                let speed = |ball| rig.velocity(ball).y - GRAVITY * TICK / 2.0;
                balls.iter().map(|&ball| speed(ball).powi(2) / 2.0 + GRAVITY * rig.at(ball).y).sum()
            };
            let before = energy(&rig);
            rig.wait(0.5);
            let [lower, upper] = if is_upper_first { [balls[1], balls[0]] } else { balls };
            assert!(rig.velocity(upper).y - rig.velocity(lower).y > 9.0, "they did not bounce");
            assert!(energy(&rig) < before + 0.05, "{} is above {before}", energy(&rig));
        }
    }
}

#[test]
fn a_stack_stays_a_stack_however_it_comes_to_be_on_a_lift() {
    each_steer(Needs::Boxes, |make| {
        for velocity in [v(0.0, 2.0, 0.0), v(0.0, 9.0, 0.0), v(0.0, -4.0, 0.0), v(3.0, 3.0, 0.0)] {
            // The crates are put on it at its velocity or at none, or are dropped onto it.
            for (own, drop, is_reversed) in
                [(velocity, 0.0, false), (Vec3::ZERO, 0.0, true), (velocity, 0.4, true)]
            {
                let _case = Case(format!("{velocity:?}, {own:?}, {drop}"));
                let mut rig = make();
                let lift = rig.lift([-9.0, -1.0, -9.0], [9.0, 0.0, 9.0], velocity.into());
                let levels =
                    [0, 1, 2, 3, 4, 5].map(|level| f64::from(if is_reversed { 5 - level } else { level }));
                let crates = levels.map(|level| {
                    let at = v(0.0, SKIN + drop + level * (1.0 + SKIN + drop), 0.0);
                    rig.sim.add_model("crate", Placement::at(at).velocity(own)).unwrap()
                });
                let rider = rig.spawn("human", [0.0, 6.0 * (1.0 + SKIN + drop) + SKIN + drop, 0.0]);
                if drop > 0.0 {
                    rig.set_velocity(rider, velocity).unwrap();
                }
                for _ in 0..150 {
                    rig.run(1);
                    assert_apart(&rig, &crates);
                }
                for (prop, level) in crates.into_iter().zip(levels) {
                    assert_near(rig.at(prop) - rig.at(lift), Vec3::Y * level, 7.0 * SKIN);
                    assert_near(rig.velocity(prop), velocity, 1e-6);
                }
                assert_near(rig.at(rider).y - rig.at(lift).y, 6.0, 8.0 * SKIN);
            }
        }
    });
}

#[test]
fn a_lift_that_picks_up_or_crushes_a_stack_does_not_merge_it() {
    for speed in [1.0, 6.0, 15.0] {
        let mut rig = Rig::plain().floored();
        rig.block([-9.0, 9.0, -9.0], [9.0, 10.0, 9.0]);
        let crates = [3.0, 0.0, 4.0, 1.0, 2.0, 5.0].map(|level| rig.model("crate", [0.0, 1.01 * level, 0.0]));
        rig.run(30);
        let lift = rig.lift([-9.0, -9.0, -9.0], [9.0, -0.5, 9.0], [0.0, speed, 0.0]);
        // It stops 0.3 m after the stack has met the ceiling.
        while rig.at(lift).y < 3.8 {
            rig.run(1);
            assert_apart(&rig, &crates);
        }
        assert_near(rig.at(crates[5]).y, 8.0, 2.0 * SKIN);
    }
}

#[test]
fn a_moving_wall_pushes_a_long_row_without_merging_it() {
    for speed in [1.0, 8.0] {
        let mut rig = Rig::plain().floored();
        let wall = rig.lift([-5.0, 0.0, -2.0], [5.0, 3.0, -1.0], [0.0, 0.0, speed]);
        let row = Vec::from_iter(
            (0..12).map(|place| rig.model("crate", [0.0, 0.0, 1.05 * f64::from(place * 5 % 12)])),
        );
        for _ in 0..120 {
            rig.run(1);
            assert_apart(&rig, &row);
            assert!(row.iter().all(|&prop| rig.at(prop).z > rig.at(wall).z - 0.501 && rig.at(prop).y < 0.02));
        }
    }
}

#[test]
fn crates_that_a_platform_carries_into_a_wall_queue_there_with_no_speed() {
    let mut rig = Rig::plain();
    let platform = rig.lift([-5.0, -1.0, -90.0], [5.0, 0.0, 9.0], [0.0, 0.0, 3.0]);
    rig.block([-5.0, 0.1, 8.0], [5.0, 3.0, 9.0]);
    let row = [0.0, 3.0, 1.5, 6.0, 4.5].map(|z| rig.model("crate", [0.0, SKIN, z]));
    for _ in 0..150 {
        rig.run(1);
        assert_apart(&rig, &row);
    }
    for is_stopped in [false, true] {
        if is_stopped {
            rig.set_velocity(platform, Vec3::ZERO).unwrap();
            rig.run(30);
        }
        for (prop, place) in row.into_iter().zip([4.0, 2.0, 3.0, 0.0, 1.0]) {
            assert_near(rig.at(prop).z, 7.5 - place, 0.04);
            assert_near(rig.velocity(prop), Vec3::ZERO, 0.2);
        }
    }
}

#[test]
fn a_pushed_prop_passes_a_lip_of_a_centimetre_and_not_a_kerb() {
    each_frame(Needs::Boxes, |make| {
        for (name, mass) in [("crate", 20.0), ("crate", 1500.0), ("barrel", 45.0)] {
            for lip in [0.003, 0.006, 0.01, 0.03] {
                let _case = Case(format!("{name} of {mass} kg at {lip}"));
                let mut rig = make().floored();
                rig.block([-5.0, 0.0, 1.7], [5.0, lip, 90.0]);
                let prop = rig.model(name, [0.0, 0.0, 1.0]);
                rig.retune(prop, |tuning| tuning.mass = Some(mass));
                let body = rig.spawn("human", [0.0; 3]);
                rig.go(body, [0.0, 0.0, if mass > 99.0 { 9.0 } else { 1.0 }]);
                assert!(rig.peak(prop, 120) < lip + SKIN + 1e-3);
                assert_eq!(rig.at(prop).z > 1.45, lip <= 0.01, "{:?}", rig.at(prop));
            }
        }
    });
}

#[test]
fn a_loaded_crate_slides_as_far_over_uneven_tiles_as_over_a_flat_floor() {
    for is_mesh in [false, true] {
        let mut rig = Rig::plain().floored();
        for (z, top) in [(1.0, 0.01), (3.0, 0.004), (5.0, 0.01)] {
            let (near, far, top) = (z as f32, z as f32 + 0.7, top as f32);
            let points = [[0.0, near], [top, near], [top, far]].map(|[y, z]| [[-5.0, y, z], [5.0, y, z]]);
            let triangles = vec![[0, 1, 2], [1, 3, 2], [2, 3, 4], [3, 5, 4]];
            let tile = if is_mesh {
                Solid::triangles(points.concat(), triangles).unwrap()
            } else {
                Solid::between([-5.0, 0.0, z], [5.0, top.into(), far.into()])
            };
            rig.add(&tile, Vec3::ZERO);
        }
        let stack = [SKIN, 1.0 + 2.0 * SKIN].map(|y| {
            rig.sim.add_model("crate", Placement::at([0.0, y, 0.0]).velocity([0.0, 0.0, 12.0])).unwrap()
        });
        rig.run(120);
        for prop in stack {
            assert_near(rig.at(prop).z, 12.0 * 12.0 / (2.0 * 0.4 * GRAVITY), 0.3);
        }
    }
}

#[test]
fn a_body_pushes_a_load_at_its_share_of_the_two_masses() {
    each_steer(Needs::Boxes, |make| {
        for (name, body_mass) in [("human", 80.0), ("knight", 240.0)] {
            for masses in [&[20.0][..], &[80.0], &[300.0], &[20.0, 280.0], &[20.0; 5], &[3000.0]] {
                let _case = Case(format!("{name} against {masses:?}"));
                let mut rig = make().floored();
                let row = Vec::from_iter(masses.iter().zip(1..).map(|(&mass, place)| {
                    let prop = rig.model("crate", [0.0, SKIN, (1.0 + SKIN) * f64::from(place)]);
                    rig.retune(prop, |tuning| tuning.mass = Some(mass));
                    prop
                }));
                let body = rig.spawn(name, [0.0; 3]);
                rig.go(body, [0.0, 0.0, 9.0]);
                rig.run(120);
                let start = rig.at(row[0]).z;
                rig.run(60);
                let speed = rig.at(row[0]).z - start;
                let load: f64 = masses.iter().sum();
                let share = 9.0 * body_mass / (body_mass + load);
                // The floor takes a tick's friction, and a player's legs may not be up to the heaviest load.
                let least = if load > 999.0 { 0.0 } else { share - 0.4 * GRAVITY * TICK - 0.1 };
                assert!((least..=share).contains(&speed), "{speed} is not just under {share}");
            }
        }
    });
}

#[test]
fn a_body_that_presses_a_crate_against_a_wall_has_no_speed() {
    each_steer(Needs::Boxes, |make| {
        let mut rig = make().floored();
        rig.block([-5.0, 0.0, 3.0], [5.0, 3.0, 4.0]);
        let (prop, body) = (rig.model("crate", [0.0, 0.0, 1.0]), rig.spawn("human", [0.0; 3]));
        rig.go(body, [0.0, 0.0, 9.0]);
        rig.run(60);
        assert_near(rig.at(prop).z, 2.5, SKIN + 1e-6);
        for thing in [prop, body] {
            assert_near(rig.velocity(thing), Vec3::ZERO, 1e-6);
        }
    });
}

#[test]
fn a_barrel_that_is_eased_over_a_slanting_lip_is_not_held_by_it() {
    for lip in [0.001, 0.003, 0.01] {
        let mut rig = Rig::plain().floored();
        let tile = bodyc_sim::Solid::between([-50.0, 0.0, 0.0], [50.0, lip, 90.0]);
        rig.add_solid(&tile, Placement::at([0.0, 0.0, 3.0]).yaw(20.0)).unwrap();
        let barrel = rig.model("barrel", [0.0, SKIN, 1.5]);
        let body = rig.spawn("box", [0.0; 3]);
        rig.go(body, [0.0, 0.0, 1.0]);
        rig.run(600);
        assert!(rig.at(barrel).z > 4.5, "{lip}: {:?}", rig.at(barrel));
    }
}

/// About one pile in seven from [`fill_bin`] is still slumping after ten seconds, and nearly all of those stop within this many
/// more ticks.
pub const SLUMP_TICKS: usize = 1200;

/// Drops fourteen balls and crates into a narrow bin that moves at `velocity`. Returns its floor, and them.
pub fn fill_bin(rig: &mut Rig, velocity: [f64; 3], seed: u64) -> (Thing, Vec<Thing>) {
    let mut random = fastrand::Rng::with_seed(seed);
    let floor = rig.lift([-9.0, -1.0, -9.0], [9.0, 0.0, 9.0], velocity);
    for side in [-0.75, 0.55] {
        rig.lift([side, 0.0, -2.0], [side + 0.2, 50.0, 2.0], velocity);
        rig.lift([-2.0, 0.0, side], [2.0, 50.0, side + 0.2], velocity);
    }
    let pile = (0..14).map(|level| {
        let at = v(0.4 * random.f64() - 0.2, 0.1 + 0.7 * f64::from(level), 0.4 * random.f64() - 0.2);
        let name = if level % 5 == 4 { "crate" } else { "ball" };
        let prop = rig.add_model(name, Placement::at(at).scale(0.6).velocity(velocity)).unwrap();
        rig.retune(prop, |tuning| {
            tuning.friction = Some(0.4);
            tuning.restitution = Some(0.6);
        });
        prop
    });
    (floor, pile.collect())
}

#[test]
fn a_pile_in_a_moving_bin_comes_to_rest_and_nothing_sinks_into_the_bin() {
    for (seed, velocity) in (0..).zip([[0.0, 3.0, 0.0], [4.0, -2.0, 0.0], [-9.0, 8.0, 3.0]]) {
        let _case = Case(format!("{velocity:?}"));
        let mut rig = Rig::plain();
        let (floor, pile) = fill_bin(&mut rig, velocity, seed);
        for _ in 0..420 {
            rig.run(1);
            for place in pile.iter().map(|&prop| rig.at(prop) - rig.at(floor)) {
                assert!(place.y > -0.01 && place.x.abs().max(place.z.abs()) < 0.55 - 0.3 + 0.01, "{place:?}");
            }
        }
        let is_at_rest = |rig: &Rig, prop| (rig.velocity(prop) - Vec3::from(velocity)).length() < 0.1;
        rig.until(SLUMP_TICKS, |rig| pile.iter().all(|&prop| is_at_rest(rig, prop)));
    }
}
