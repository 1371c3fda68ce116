//! The calls in `run-1.replay`, which are one of each kind in format 1, and the state that they must end in.

use bodyc_runtime::{Generation, Id, Shape, Stops};
use bodyc_sim::{
    Blast, Bounds, Differences, Error, Filter, Kind, Mode, Placement, Pose, Projectile, Simulation, Solid,
    Spawn, Steer, Steering, Tuning, Vec3, Volume,
};

use super::read;

/// Each exhibit has a lane of its own, 10 m from the last.
pub fn lane(number: u8, y: f64, z: f64) -> Vec3 {
    Vec3::new(10.0 * f64::from(number), y, z)
}

fn cube(centre: Vec3, half: f64) -> Bounds {
    Bounds::new(centre - Vec3::from([half; 3]), centre + Vec3::from([half; 3]))
}

pub fn make_calls(sim: &mut Simulation) -> Result<(), Error> {
    sim.add_solid(&Solid::between([-9.0, -1.0, -50.0], [200.0, 0.0, 50.0]), Placement::default())?;
    sim.start_recording();
    let start = sim.snapshot();
    sim.restore(&start)?;
    sim.adopt(&start)?;
    sim.reload(Generation::new(read("pack-1.bodypack")).unwrap());
    add_bodies(sim)?;
    add_level(sim)?;
    add_fight(sim)?;
    sim.tick_filtered(|_, _| true);
    Ok(())
}

fn add_bodies(sim: &mut Simulation) -> Result<(), Error> {
    let soldier = sim.spawn("soldier", Spawn::at(lane(0, 0.0, 0.0)).steer(Steer::Player))?;
    sim.set_steer(soldier, Steer::Direct)?;
    sim.steer(soldier, Steering::toward(Vec3::Z))?;

    let captain = sim.spawn("captain", Spawn::at(Vec3::ZERO))?;
    sim.teleport(captain, lane(1, 0.0, 0.0))?;
    sim.look(captain, 90.0, -10.0)?;
    sim.set_stance(captain, Some(Id::of("crouch")))?;
    sim.damage(captain, 30.0)?;
    sim.heal(captain, 10.0)?;

    let cursed = sim.spawn("player", Spawn::at(lane(2, 0.0, 0.0)))?;
    sim.add_status(cursed, "shrunk")?;
    sim.add_status(cursed, "spider_curse")?;
    sim.remove_status(cursed, "shrunk")?;
    sim.force_resize(cursed)?;

    let swapped = sim.spawn("archer", Spawn::at(lane(3, 0.0, 0.0)))?;
    let mut differences = Differences::default();
    differences.scale = Some(2.0);
    sim.swap(swapped, "dog")?;
    sim.set_differences(swapped, differences)?;
    sim.set_layers(swapped, 5)?;
    sim.set_mask(swapped, 3)?;
    sim.fire_rope(swapped)?;
    sim.drop_rope(swapped)?;

    sim.spawn("swimmer", Spawn::at(lane(4, 2.0, 0.0)))?;
    sim.add_volume(Volume::liquid("water", cube(lane(4, 2.0, 0.0), 3.0)))?;
    Ok(())
}

fn add_level(sim: &mut Simulation) -> Result<(), Error> {
    sim.add_model("torii", Placement::at(lane(5, 0.0, 0.0)).yaw(30.0).scale(2.0))?;
    let roof = Solid::triangles(vec![[-1.0, 3.0, -1.0], [0.0, 3.0, 2.0], [1.0, 3.0, -1.0]], vec![[0, 1, 2]])?;
    sim.add_solid(&roof, Placement::at(lane(6, 0.0, 0.0)).stops(Stops::BODIES))?;
    let lift = sim.add_solid(&Solid::shape(Shape::Sphere { radius: 1.0 }), Placement::default())?;
    sim.set_pose(lift, Pose::at(lane(7, 5.0, 0.0)))?;
    sim.set_velocity(lift, Vec3::Y * 1.5)?;

    let barrel = sim.add_model("barrel", Placement::at(lane(8, 4.0, 0.0)))?;
    let mut tuning = Tuning::default();
    (tuning.mass, tuning.gravity) = (Some(7.0), Some(false));
    sim.tune(barrel, tuning)?;
    sim.push(barrel, Vec3::Z * 2.0)?;
    sim.set_spin(barrel, Vec3::Y * 45.0)?;
    let held = sim.add_model("crate", Placement::at(lane(9, 4.0, 0.0)))?;
    sim.hold(held, true)?;
    let gone = sim.add_model("door", Placement::at(lane(0, 0.0, 3.0)))?;
    sim.remove(gone)?;
    let unused = sim.add_model("door", Placement::at(lane(0, 0.0, 5.0)))?;
    sim.set_active(unused, false)?;

    sim.add_volume(Volume::ladder(cube(lane(10, 1.0, 0.0), 1.0)))?;
    sim.add_volume(Volume::portal(cube(lane(10, 1.0, 5.0), 1.0), lane(10, 0.0, 20.0)))?;
    sim.add_volume(Volume::trigger(cube(lane(10, 1.0, 10.0), 1.0)))?;
    Ok(())
}

fn add_fight(sim: &mut Simulation) -> Result<(), Error> {
    let victim = sim.spawn("frozen_soldier", Spawn::at(lane(11, 0.0, 0.0)))?;
    sim.blast(lane(11, 1.0, 0.0), Blast::new(3.0, 1000.0, 0.0), None)?;
    sim.sever(victim, 0)?;
    sim.report_pose(victim, 0, Pose::at(lane(11, 0.2, 2.0)))?;
    sim.respawn(victim, lane(12, 0.0, 0.0))?;
    let mut rocket = Projectile::new(lane(13, 9.0, 0.0), Vec3::Z * 10.0);
    (rocket.gravity, rocket.blast) = (false, Some(Blast::new(4.0, 50.0, 5.0)));
    sim.launch(rocket).map(drop)
}

#[track_caller]
pub fn assert_at(got: Vec3, want: Vec3) {
    assert!((got - want).length() < 0.01, "{got:?} is not {want:?}");
}

/// What two seconds must make of those calls, by the type files and the speeds.
pub fn assert_ends_right(sim: &Simulation) {
    let all = |kind: Kind| Vec::from_iter(sim.things().filter(|thing| thing.kind() == kind));
    let counts =
        [Kind::Body, Kind::Solid, Kind::Prop, Kind::Volume, Kind::Projectile].map(|it| all(it).len());
    assert_eq!(counts, [7, 5, 2, 4, 1]);

    let bodies = Vec::from_iter(all(Kind::Body).into_iter().map(|it| sim.body(it).unwrap()));
    let [soldier, captain, cursed, swapped, swimmer, risen, corpse] = &bodies[..] else { panic!() };
    assert_at(soldier.position(), lane(0, 0.0, 5.0 * 2.0));
    assert_at(captain.position(), lane(1, 0.0, 0.0));
    assert_eq!((captain.health(), captain.stance()), (160.0 - 30.0 + 10.0, Id::of("crouch")));
    assert_eq!((captain.yaw(), captain.pitch()), (90.0, -10.0));
    let [(status, Some(left))] = Vec::from_iter(cursed.statuses())[..] else { panic!() };
    assert_eq!((cursed.wears().name(), status), ("spider", Id::of("spider_curse")));
    assert!((left - (30.0 - 2.0)).abs() < 1e-6, "{left}");
    assert_eq!((swapped.wears().name(), swapped.layers(), swapped.mask()), ("dog", 5, 3));
    assert!((swapped.shape().height() - 0.7 * 2.0).abs() < 1e-6);
    assert_eq!(swimmer.mode(), Mode::Swim);
    assert_at(risen.position(), lane(12, 0.0, 0.0));
    assert_eq!((risen.health(), corpse.is_alive(), corpse.is_part_severed(0)), (80.0 * 1.5, false, true));

    let solid = |kind: Kind, place: usize| sim.solid(all(kind)[place]).unwrap();
    let (torii, lift, door) = (solid(Kind::Solid, 1), solid(Kind::Solid, 3), solid(Kind::Solid, 4));
    assert_eq!((torii.model().unwrap().name(), torii.scale(), door.is_active()), ("torii", 2.0, false));
    assert_at(lift.pose().position, lane(7, 5.0 + 1.5 * 2.0, 0.0));
    assert_at(sim.ray(lane(6, 9.0, 0.0), lane(6, 1.0, 0.0), Filter::MOVE).unwrap().point, lane(6, 3.0, 0.0));
    let (barrel, held) = (solid(Kind::Prop, 0), solid(Kind::Prop, 1));
    assert_at(barrel.pose().position, lane(8, 4.0, 2.0 * 2.0));
    assert_at(held.pose().position, lane(9, 4.0, 0.0));
    assert_eq!((barrel.mass(), barrel.spin()), (7.0, Vec3::Y * 45.0));
    assert_at(sim.projectile(all(Kind::Projectile)[0]).unwrap().position, lane(13, 9.0, 10.0 * 2.0));
}
