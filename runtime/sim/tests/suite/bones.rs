//! Posing a living body's parts by their bones.

use bodyc_runtime::Id;
use bodyc_sim::{
    BodyState, Error, Filter, Placement, Pose, Replay, Rotation, SKIN, Settings, Simulation, Solid, Spawn,
    Thing, Vec3,
};

use crate::puppet::{pack, wave};
use crate::support::{assert_near, v};

const ARM: u32 = 0;
const HEAD: u32 = 1;

fn with(body_type: &str, spawn: Spawn) -> (Simulation, Thing) {
    let mut sim = Simulation::new(pack(), Settings::default()).unwrap();
    let floor = Solid::between([-99.0, -1.0, -99.0], [99.0, -SKIN, 99.0]);
    sim.add_solid(&floor, Placement::default()).unwrap();
    let body = sim.spawn(body_type, spawn).unwrap();
    (sim, body)
}

fn standing() -> (Simulation, Thing) {
    with("puppet", Spawn::at([0.0; 3]))
}

/// Checks that a shot from straight above hits this part at `top`, and returns its multiplier for damage.
#[track_caller]
fn assert_top(sim: &Simulation, part: &str, top: Vec3) -> f64 {
    let hit = sim.ray(top + Vec3::Y * 9.0, v(top.x, 0.1, top.z), Filter::SHOT).expect("a hit");
    assert_eq!(hit.part, Some(Id::of(part)));
    assert_near(hit.point, top, 1e-3);
    hit.multiplier
}

fn is_clear(sim: &Simulation, x: f64, z: f64) -> bool {
    sim.ray([x, 9.0, z], [x, 0.1, z], Filter::SHOT).is_none()
}

#[test]
fn shots_hit_posed_parts_and_miss_where_they_were() {
    let (mut sim, body) = standing();
    let shape = sim.body(body).unwrap().convex().bounds();
    assert_top(&sim, "arm", v(0.7, 1.45, 0.0));
    wave(&mut sim, body, 5.0);
    assert!(is_clear(&sim, 0.7, 0.0));
    assert_top(&sim, "arm", v(5.0, 2.0, 0.0));
    assert_eq!(assert_top(&sim, "head", v(0.0, 1.7, 0.3)), 2.0);
    assert_top(&sim, "trunk", v(0.0, 1.5, 0.0));
    assert_eq!(sim.body(body).unwrap().convex().bounds(), shape);

    sim.pose_bones(body, []).unwrap();
    assert!(is_clear(&sim, 5.0, 0.0));
    assert_top(&sim, "arm", v(0.7, 1.45, 0.0));
}

#[test]
fn the_bones_of_the_pack_leave_the_parts_where_they_are() {
    let (mut sim, body) = standing();
    let generation = pack();
    let poses = generation.pack().body("puppet").unwrap().bones().map(|bone| {
        Pose::new(bone.position().map(f64::from), Rotation::from_quaternion(bone.rotation().map(f64::from)))
    });
    sim.pose_bones(body, poses).unwrap();
    assert_top(&sim, "arm", v(0.79, 1.45, 0.04));
    assert_top(&sim, "head", v(0.0, 2.0, 0.0));
}

#[test]
fn a_pose_is_in_model_space_whatever_the_place_yaw_and_scales() {
    let (mut sim, body) = with("giant", Spawn::at([10.0, 0.0, 20.0]).yaw(90.0));
    wave(&mut sim, body, 5.0);
    assert_top(&sim, "arm", v(10.0, 4.0, 10.0));
    sim.add_status(body, "grown").unwrap();
    sim.look(body, 180.0, 0.0).unwrap();
    assert_top(&sim, "arm", v(-5.0, 6.0, 20.0));
    assert_top(&sim, "head", v(10.0, 5.1, 19.1));
    let shoulder = sim.body(body).unwrap().bone_pose(Id::of("shoulder")).unwrap();
    assert_near(shoulder.position, v(-5.0, 4.2, 20.0), 1e-3);
    assert_near(shoulder.rotation * Vec3::Z, -Vec3::Z, 1e-4);
}

#[test]
fn a_posed_part_has_its_standing_size_and_its_stances_other_values() {
    let (mut sim, body) = standing();
    sim.set_stance(body, Some(Id::of("crouch"))).unwrap();
    sim.tick();
    assert_top(&sim, "arm", v(0.7, 0.725, 0.0));
    let neck = sim.body(body).unwrap().bone_pose(Id::of("neck")).unwrap();
    assert_near(neck.position, v(0.0, 0.9 - 0.3, 0.0), 1e-3);
    wave(&mut sim, body, 5.0);
    assert_top(&sim, "arm", v(5.04, 2.0, 0.04));
    assert_top(&sim, "trunk", v(0.15, 0.75, -0.05));

    sim.set_stance(body, Some(Id::of("tucked"))).unwrap();
    sim.tick();
    assert!(is_clear(&sim, 5.0, 0.0));
    assert_eq!(assert_top(&sim, "head", v(0.0, 1.7, 0.3)), 3.0);
    assert_eq!(sim.body(body).unwrap().bone_pose(Id::of("shoulder")), None);
}

#[test]
fn bones_are_matched_by_name_when_the_type_changes() {
    let (mut sim, body) = with("one_armed", Spawn::at([0.0; 3]));
    wave(&mut sim, body, 5.0);
    sim.swap(body, "puppet").unwrap();
    assert_top(&sim, "head", v(0.0, 1.7, 0.3));
    assert_top(&sim, "arm", v(0.7, 1.45, 0.0));
    sim.reload(pack());
    assert_top(&sim, "head", v(0.0, 1.7, 0.3));
}

#[test]
fn a_corpse_keeps_its_pose_and_a_respawn_drops_it() {
    let (mut sim, body) = standing();
    wave(&mut sim, body, 5.0);
    sim.damage(body, 1e4).unwrap();
    assert_eq!(sim.pose_bones(body, []), Err(Error::Dead(body)));
    sim.respawn(body, [0.0, 0.0, 30.0]).unwrap();
    assert_top(&sim, "arm", v(5.0, 2.0, 0.0));
    assert_top(&sim, "arm", v(0.7, 1.45, 30.0));
}

#[test]
fn a_part_comes_loose_where_it_was_posed_and_its_bone_follows_it() {
    let (mut sim, body) = standing();
    sim.set_stance(body, Some(Id::of("crouch"))).unwrap();
    sim.tick();
    wave(&mut sim, body, 5.0);
    sim.sever(body, ARM).unwrap();
    wave(&mut sim, body, -5.0);
    assert_top(&sim, "arm", v(5.04, 2.0, 0.04));
    assert_near(sim.body(body).unwrap().part_pose(HEAD).unwrap().position, v(0.0, 1.5, 0.3), 1e-3);

    sim.report_pose(body, ARM, Pose::at([8.0, 1.0, 0.0])).unwrap();
    sim.restore(&sim.snapshot()).unwrap();
    assert_top(&sim, "arm", v(8.29, 1.05, 0.0));
    assert_near(
        sim.body(body).unwrap().bone_pose(Id::of("shoulder")).unwrap().position,
        v(7.7, 1.0, 0.0),
        1e-3,
    );
}

#[test]
fn bad_poses_are_refused_and_change_nothing() {
    let (mut sim, body) = standing();
    wave(&mut sim, body, 5.0);
    let before = sim.hash();
    let good = Pose::default();
    let unturnable = Pose::new([0.0; 3], Rotation::from_quaternion([0.0; 4]));
    for poses in [vec![good], vec![good; 3], vec![good, Pose::at([f64::NAN; 3])], vec![good, unturnable]] {
        assert!(matches!(sim.pose_bones(body, poses), Err(Error::BadValue(_))));
    }
    assert!(sim.pose_bones(body, std::iter::repeat(good)).is_err());
    assert_eq!(sim.hash(), before);
}

#[test]
fn a_pose_is_in_snapshots_and_body_states_and_costs_nothing_once_cleared() {
    let (mut sim, body) = standing();
    let unposed = sim.snapshot();
    wave(&mut sim, body, 5.0);
    let (posed, hash) = (sim.snapshot(), sim.hash());
    let state = BodyState::from_bytes(&sim.body_state(body).unwrap().to_bytes()).unwrap();
    sim.pose_bones(body, []).unwrap();
    assert_eq!(sim.snapshot(), unposed);
    assert_ne!(sim.hash(), hash);

    sim.restore(&posed).unwrap();
    assert_top(&sim, "arm", v(5.0, 2.0, 0.0));
    sim.restore(&unposed).unwrap();
    assert!(is_clear(&sim, 5.0, 0.0));
    sim.set_body_state(body, &state).unwrap();
    assert_top(&sim, "arm", v(5.0, 2.0, 0.0));
    assert_eq!(sim.hash(), hash);
}

fn sixteen() -> (Simulation, Vec<Thing>) {
    let (mut sim, first) = standing();
    let others =
        (1..16).map(|index| sim.spawn("puppet", Spawn::at([0.0, 0.0, 3.0 * f64::from(index)])).unwrap());
    let bodies = others.chain([first]).collect();
    (sim, bodies)
}

fn animate(sim: &mut Simulation, bodies: &[Thing], ticks: u32) {
    for _ in 0..ticks {
        let reach = 0.2 + (sim.ticks() % 30) as f64 / 70.0;
        bodies.iter().for_each(|&body| wave(sim, body, reach));
        sim.tick();
    }
}

#[test]
fn posing_allocates_nothing_once_warm() {
    let (mut sim, bodies) = sixteen();
    animate(&mut sim, &bodies, 30);
    assert_eq!(allocation_counter::measure(|| animate(&mut sim, &bodies, 60)).count_total, 0);
}

#[test]
fn poses_replay_exactly_from_twenty_bytes_a_bone() {
    let (mut sim, bodies) = sixteen();
    let mut record = |play: &dyn Fn(&mut Simulation)| {
        sim.start_recording();
        play(&mut sim);
        (sim.finish_recording().unwrap(), sim.hash())
    };
    let (still, _) = record(&|sim| (0..100).for_each(|_| sim.tick()));
    let (moving, hash) = record(&|sim| animate(sim, &bodies, 100));
    // A call's name and its body take up to 25 bytes.
    assert!(moving.len() - still.len() <= 16 * 100 * (2 * 20 + 25), "{}", moving.len() - still.len());
    let (once, _) = record(&|sim| wave(sim, bodies[0], 3.0));
    let (held, _) = record(&|sim| (0..100).for_each(|_| wave(sim, bodies[0], 4.0)));
    assert!(held.len() < once.len() + 20);

    let mut other = Simulation::new(pack(), Settings::default()).unwrap();
    Replay::open(&moving).unwrap().play(&mut other).unwrap();
    assert_eq!(other.hash(), hash);
}
