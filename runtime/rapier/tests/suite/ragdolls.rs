//! Tests ragdolls and severed pieces.

use bodyc_rapier::Rapier;
use bodyc_runtime::Id;
use bodyc_sim::{
    Blast, Convex, Error, Filter, Placement, Pose, Projectile, Replay, Rotation, SKIN, Settings, Simulation,
    Solid, Spawn, Thing, Vec3,
};

use crate::fixtures::{block, empty, object_counts, pack, rapier, run, with_floor};
use crate::puppet;
use crate::support::{GRAVITY, assert_near, grid, v};

/// Each joint of the doll: its two parts, and where they meet while it stands at the origin.
const JOINTS: [(&str, &str, [f64; 3]); 7] = [
    ("torso", "head", [0.0, 1.5, 0.0]),
    ("torso", "left_arm", [0.26, 1.48, 0.0]),
    ("torso", "right_arm", [-0.26, 1.48, 0.0]),
    ("torso", "left_thigh", [0.1, 0.9, 0.0]),
    ("torso", "right_thigh", [-0.1, 0.9, 0.0]),
    ("left_thigh", "left_shin", [0.1, 0.45, 0.0]),
    ("right_thigh", "right_shin", [-0.1, 0.45, 0.0]),
];

fn index(name: &str) -> u32 {
    pack().pack().body("doll").unwrap().parts().position(|it| it.name() == name).unwrap() as u32
}

fn part(sim: &Simulation, body: Thing, name: &str) -> Pose {
    sim.body(body).unwrap().part_pose(index(name)).unwrap()
}

fn corpse(sim: &mut Simulation, at: [f64; 3]) -> Thing {
    let body = sim.spawn("doll", Spawn::at(at)).unwrap();
    sim.damage(body, 1000.0).unwrap();
    body
}

/// Returns how far a joint has come apart: the distance between its anchor on one part and its anchor on the
/// other.
fn gap(sim: &Simulation, body: Thing, (a, b, point): (&str, &str, [f64; 3])) -> f64 {
    let [a, b] = [a, b].map(|name| {
        let centre = pack().pack().body("doll").unwrap().part(name).unwrap().centre().map(f64::from);
        part(sim, body, name).apply(Vec3::from(point) - centre.into())
    });
    (a - b).length()
}

fn shot_from_above(sim: &Simulation, target: Vec3) -> Option<(Thing, Option<Id>)> {
    sim.ray(target + Vec3::Y * 5.0, target, Filter::SHOT).map(|hit| (hit.thing, hit.part))
}

#[test]
fn a_corpse_falls_in_one_piece_and_is_shot_where_it_lies() {
    let (points, triangles) = grid(4, |_, _| 0.0);
    for floor in
        [Solid::between([-9.0, -1.0, -9.0], [9.0, 0.0, 9.0]), Solid::triangles(points, triangles).unwrap()]
    {
        let mut sim = empty();
        sim.add_solid(&floor, Placement::default()).unwrap();
        let body = corpse(&mut sim, [0.0, 0.0, 0.0]);
        for _ in 0..48 {
            run(&mut sim, 5);
            for joint in JOINTS {
                assert!(gap(&sim, body, joint) < 0.03, "{joint:?} is {} m apart", gap(&sim, body, joint));
            }
        }
        assert_eq!(object_counts(&mut sim), [9, 9, 7]);
        assert!(rapier(&mut sim).physics().active_bodies().all(|it| !it.1.is_dynamic()), "it is still awake");

        let above_knees = Convex::cuboid([0.0, 1.6, 0.0], [9.0, 2.0, 9.0], Rotation::NONE);
        assert!(!sim.check(&above_knees, Filter::SHOT));
        let head = part(&sim, body, "head").position;
        assert!(head.y > 0.12 && head.z < -0.5, "it did not fall backward onto the floor: {head:?}");
        assert_eq!(shot_from_above(&sim, head), Some((body, Some(Id::of("head")))));
    }
}

#[test]
fn a_ragdoll_keeps_the_speed_that_it_died_with_and_takes_pushes() {
    let mut sim = empty();
    let body = sim.spawn("doll", Spawn::at([0.0, 0.0, 0.0])).unwrap();
    sim.set_velocity(body, [4.0, 0.0, 0.0]).unwrap();
    sim.damage(body, 1000.0).unwrap();
    run(&mut sim, 1);
    let momentum = |sim: &mut Simulation| {
        let total =
            rapier(sim).physics().rigid_bodies().map(|it| it.1.linvel() * it.1.mass()).reduce(|a, b| a + b);
        Vec3::from(total.unwrap().to_array().map(f64::from))
    };
    let before = momentum(&mut sim);
    let mass = f64::from(pack().pack().body("doll").unwrap().physics().mass);
    // Toppling adds 1.5 m/s for each metre that the centre of mass is above the feet.
    assert_near(before.x / mass, 4.0 + 1.5 * 1.1, 0.15);
    sim.push(body, [0.0, 0.0, 3.0]).unwrap();
    run(&mut sim, 30);
    assert_near((momentum(&mut sim) - before) / mass, v(0.0, -GRAVITY / 2.0, 3.0), 0.01);

    let torso = part(&sim, body, "torso").position;
    let feet = sim.body(body).unwrap().position();
    sim.teleport(body, feet + v(100.0, 0.0, 0.0)).unwrap();
    run(&mut sim, 1);
    assert_near(part(&sim, body, "torso").position, torso + v(100.0, 0.0, 0.0), 0.3);
}

#[test]
fn a_severed_piece_flies_while_the_body_lives_on() {
    let mut sim = with_floor();
    let body = sim.spawn("doll", Spawn::at([0.0, 0.0, 0.0])).unwrap();
    assert!(matches!(Rapier::push_part(&mut sim, body, index("head"), Vec3::X), Err(Error::BadValue(_))));
    let start = part(&sim, body, "head").position;
    sim.sever(body, index("head")).unwrap();
    assert!(Rapier::push_part(&mut sim, body, index("head"), [f64::NAN, 0.0, 0.0]).is_err());
    Rapier::push_part(&mut sim, body, index("head"), [4.0, 6.0, 0.0]).unwrap();
    run(&mut sim, 30);
    assert_near(part(&sim, body, "head").position, start + v(2.0, 3.0 - GRAVITY / 8.0, 0.0), 0.03);
    run(&mut sim, 240);
    let head = part(&sim, body, "head").position;
    assert_near(head.y, 0.13, 0.01);
    assert_eq!(shot_from_above(&sim, head), Some((body, Some(Id::of("head")))));
    assert_eq!(shot_from_above(&sim, Vec3::ZERO), Some((body, Some(Id::of("torso")))));

    sim.damage(body, 1000.0).unwrap();
    run(&mut sim, 1);
    assert_eq!(object_counts(&mut sim), [9, 9, 6]);
}

#[test]
fn severing_cuts_a_ragdolls_joint() {
    let mut sim = with_floor();
    let body = corpse(&mut sim, [0.0, 0.0, 0.0]);
    run(&mut sim, 120);
    sim.sever(body, index("left_arm")).unwrap();
    Rapier::push_part(&mut sim, body, index("left_arm"), [6.0, 4.0, 0.0]).unwrap();
    run(&mut sim, 60);
    assert_eq!(JOINTS.map(|it| gap(&sim, body, it) > 0.03), JOINTS.map(|it| it.1 == "left_arm"));
}

#[test]
fn a_blast_throws_pieces_where_they_lie_unless_they_have_cover() {
    for is_rocket in [false, true] {
        let mut sim = with_floor();
        block(&mut sim, [21.0, 0.0, -5.0], [21.5, 3.0, 5.0]);
        let [open, covered] = [18.0, 22.0].map(|x| {
            let body = sim.spawn("doll", Spawn::at([0.0, 0.0, x])).unwrap();
            sim.sever(body, index("head")).unwrap();
            sim.report_pose(body, index("head"), Pose::at([x, 0.13, 0.0])).unwrap();
            body
        });
        run(&mut sim, 60);
        let blast = Blast::new(4.0, 0.0, 10.0);
        if is_rocket {
            let mut rocket = Projectile::new([20.0, 0.5, 0.0], [0.0, -60.0, 0.0]);
            rocket.blast = Some(blast);
            sim.launch(rocket).unwrap();
            run(&mut sim, 1);
        } else {
            Rapier::blast(&mut sim, [20.0, 0.005, 0.0], blast, None).unwrap();
        }
        run(&mut sim, 1);
        assert_near((18.0 - part(&sim, open, "head").position.x) * 60.0, 10.0 * (1.0 - 1.874 / 4.0), 0.1);
        assert_near(part(&sim, covered, "head").position.x, 22.0, 1e-3);
    }
}

#[test]
fn a_respawn_leaves_the_ragdoll_falling_and_removal_leaves_nothing() {
    let [undisturbed, respawned] = [false, true].map(|respawns| {
        let mut sim = with_floor();
        let mut body = corpse(&mut sim, [0.0, 0.0, 0.0]);
        run(&mut sim, 15);
        if respawns {
            body = sim.respawn(body, [9.0, 0.0, 0.0]).unwrap().unwrap();
        }
        run(&mut sim, 30);
        let head = part(&sim, body, "head");
        sim.remove(body).unwrap();
        run(&mut sim, 1);
        assert_eq!(object_counts(&mut sim), [1, 1, 0]);
        head
    });
    assert_eq!(undisturbed, respawned);
}

#[test]
fn a_restored_ragdoll_lies_where_it_was_saved() {
    let mut sim = with_floor();
    let body = corpse(&mut sim, [0.0, 0.0, 0.0]);
    sim.sever(body, index("head")).unwrap();
    run(&mut sim, 300);
    let snapshot = sim.snapshot();
    let saved = part(&sim, body, "torso").position;
    sim.push(body, [9.0, 9.0, 0.0]).unwrap();
    run(&mut sim, 30);
    for mut sim in [sim, empty()] {
        sim.restore(&snapshot).unwrap();
        run(&mut sim, 60);
        assert_near(part(&sim, body, "torso").position, saved, 0.02);
        assert_eq!(object_counts(&mut sim), [9, 9, 6]);
    }
}

#[test]
fn without_reading_back_the_simulation_is_untouched() {
    let mut sim = empty();
    let mut plain = Simulation::new(pack(), Settings::default()).unwrap();
    rapier(&mut sim).tumbling_mut().read_back = false;
    let [body, _] = [&mut sim, &mut plain].map(|sim| {
        block(sim, [-9.0, -1.0, -9.0], [9.0, 0.0, 9.0]);
        corpse(sim, [0.0, 0.0, 0.0])
    });
    run(&mut sim, 120);
    (0..120).for_each(|_| plain.tick());
    assert_eq!(sim.hash(), plain.hash());
    assert!(rapier(&mut sim).part_pose_at(body, index("head"), 1.0).unwrap().position.y < 0.4);
}

#[test]
fn a_corpse_stays_stiff_if_it_has_no_parts_or_ragdolls_are_off() {
    for (name, ragdolls) in [("blob", true), ("doll", false)] {
        let mut sim = with_floor();
        rapier(&mut sim).tumbling_mut().ragdolls = ragdolls;
        let body = sim.spawn(name, Spawn::at([0.0, 0.0, 0.0])).unwrap();
        sim.damage(body, 1000.0).unwrap();
        run(&mut sim, 30);
        assert_eq!(object_counts(&mut sim), [1, 1, 0]);
        assert_eq!(shot_from_above(&sim, Vec3::Y * 0.1).map(|it| it.0), Some(body));
    }
}

#[test]
fn a_brawl_runs_the_same_twice_and_replays_without_rapier() {
    let [first, second] = [(); 2].map(|()| {
        let mut sim = with_floor();
        sim.start_recording();
        let dolls = [-1.0, 0.0, 1.0].map(|x| sim.spawn("doll", Spawn::at([x, 0.0, 0.0])).unwrap());
        for y in [2.5, 4.0] {
            sim.add_model("crate", Placement::at([y / 10.0, y, -0.8]).yaw(y * 10.0)).unwrap();
        }
        sim.sever(dolls[0], index("right_arm")).unwrap();
        run(&mut sim, 30);
        Rapier::blast(&mut sim, [0.3, 0.2, 1.0], Blast::new(6.0, 900.0, 6.0), None).unwrap();
        run(&mut sim, 90);
        let head = part(&sim, dolls[2], "head").position;
        assert!(head.y < 1.0);
        sim.launch(Projectile::new(head + Vec3::Y * 3.0, [0.0, -50.0, 0.0])).unwrap();
        sim.respawn(dolls[1], [5.0, 0.0, 5.0]).unwrap();
        run(&mut sim, 60);
        (sim.hash(), sim.finish_recording().unwrap())
    });
    assert!(first == second);
    let mut plain = Simulation::new(pack(), Settings::default()).unwrap();
    Replay::open(&first.1).unwrap().play(&mut plain).unwrap();
    assert_eq!((plain.ticks(), plain.hash()), (180, first.0));
}

#[test]
fn a_severed_piece_takes_no_part_off_another_type_that_the_body_wears() {
    let mut sim = with_floor();
    let body = sim.spawn("doll", Spawn::at([0.0, 0.0, 0.0])).unwrap();
    sim.sever(body, 0).unwrap();
    run(&mut sim, 10);
    sim.swap(body, "snowman").unwrap();
    run(&mut sim, 10);
    assert_eq!(object_counts(&mut sim), [1, 1, 0]);
    assert_near(sim.body(body).unwrap().part_pose(0).unwrap().position.y, 0.405, 1e-3);
    sim.unswap(body).unwrap();
    run(&mut sim, 1);
    assert_eq!(object_counts(&mut sim), [2, 2, 0]);
}

#[test]
fn a_piece_rests_on_props_and_ragdolls_unless_its_mask_says_not() {
    for (mask, is_held_up) in [(0b11, true), (0b01, false)] {
        for is_prop in [true, false] {
            let mut sim = with_floor();
            let under = match is_prop {
                true => sim.add_model("crate", Placement::at([0.0, SKIN, 0.0])).unwrap(),
                false => corpse(&mut sim, [0.0, 0.0, 0.0]),
            };
            sim.set_layers(under, 0b10).unwrap();
            run(&mut sim, 90);
            let target = if is_prop { Vec3::ZERO } else { part(&sim, under, "torso").position };
            let body = sim.spawn("doll", Spawn::at([5.0, 0.0, 0.0])).unwrap();
            sim.set_mask(body, mask).unwrap();
            sim.sever(body, index("torso")).unwrap();
            let flat = Pose::new(target + Vec3::Y * 1.2, Rotation::from_degrees([90.0, 0.0, 0.0]));
            sim.report_pose(body, index("torso"), flat).unwrap();
            run(&mut sim, 60);
            let floor = if !is_held_up {
                0.0
            } else if is_prop {
                1.0
            } else {
                0.24
            };
            assert_near(part(&sim, body, "torso").position.y, floor + 0.12, 0.02);
        }
    }
}

#[test]
fn a_ragdoll_at_rest_falls_once_its_mask_leaves_out_the_floor() {
    let mut sim = with_floor();
    let body = corpse(&mut sim, [0.0, 0.0, 0.0]);
    run(&mut sim, 240);
    sim.set_mask(body, 0b10).unwrap();
    run(&mut sim, 60);
    assert_near(part(&sim, body, "torso").position.y, 0.12 - GRAVITY / 2.0, 0.2);
}

#[test]
fn a_posed_body_falls_from_its_pose_and_is_jointed_there() {
    let mut sim = Simulation::with_world(puppet::pack(), Settings::default(), Rapier::default()).unwrap();
    block(&mut sim, [-50.0, -1.0, -50.0], [50.0, 0.0, 50.0]);
    let body = sim.spawn("puppet", Spawn::at([0.0; 3])).unwrap();
    puppet::wave(&mut sim, body, 0.2);
    sim.damage(body, 1000.0).unwrap();
    run(&mut sim, 1);
    let view = sim.body(body).unwrap();
    assert!(view.is_part_loose(0));
    // It topples at 1.5 radians a second, which moves the raised arm by 4 cm in a tick. Unposed, it is 40 cm from there.
    assert_near(view.part_pose(0).unwrap().position, v(0.2, 1.7, 0.0), 0.07);
    assert_near(view.part_pose(1).unwrap().position, v(0.0, 1.5, 0.3), 0.07);

    run(&mut sim, 300);
    let view = sim.body(body).unwrap();
    let shoulder = view.bone_pose(Id::of("shoulder")).unwrap().position;
    assert!(shoulder.y < 0.5, "{shoulder:?}");
    assert_near(shoulder, view.part_pose(2).unwrap().apply(v(0.2, 0.65, 0.0)), 0.03);
}
