//! The calls in `run-2.replay`, which are those that format 2 added, and the state that they must end in.

use bodyc_runtime::Id;
use bodyc_sim::{Error, Filter, Kind, Placement, Pose, Simulation, Solid, Spawn, Vec3};

use super::first_run::{assert_at, lane};

pub fn make_calls(sim: &mut Simulation) -> Result<(), Error> {
    sim.add_solid(&Solid::between([15.0, -1.0, -50.0], [200.0, 0.0, 50.0]), Placement::default())?;
    sim.start_recording();
    sim.load_level("crypt")?;
    sim.unload_level("crypt")?;
    sim.load_level("crypt")?;
    sim.load_save(&sim.snapshot())?;

    let slab = Solid::between([-1.0, -0.2, -9.0], [1.0, 0.0, 9.0]);
    let lift = sim.add_solid(&slab, Placement::at(lane(2, 1.0, 0.0)))?;
    sim.set_path(lift, &[lane(2, 4.0, 0.0)], 2.0, 0.25)?;
    let belt = sim.add_solid(&slab, Placement::at(lane(3, 1.0, 0.0)))?;
    sim.set_conveyor(belt, Vec3::Z * 3.0)?;

    let soldier = sim.spawn("soldier", Spawn::at(lane(4, 0.0, 0.0)))?;
    sim.set_user_data(soldier, u64::MAX - 1)?;
    let state = sim.body_state(soldier)?;
    sim.teleport(soldier, lane(4, 0.0, 20.0))?;
    sim.set_body_state(soldier, &state)?;
    sim.move_by(soldier, Vec3::Z * 0.5)?;
    sim.step_body(soldier, 0)?;
    sim.move_by(soldier, Vec3::Z * 0.25)?;
    sim.add_status(soldier, "fortified")?;

    let puppet = sim.spawn("puppet", Spawn::at(lane(5, 0.0, 0.0)))?;
    sim.pose_bones(puppet, [Pose::at([2.0, 1.4, 0.0]), Pose::at([0.0, 1.5, 1.0])])?;
    sim.damage_by(puppet, 30.0, Some(soldier), Some(Id::of("head")))?;
    sim.tick();
    Ok(())
}

/// What two seconds must make of those calls, by the type files and the speeds.
pub fn assert_ends_right(sim: &Simulation) {
    assert_eq!(Vec::from_iter(sim.loaded_levels()), [Id::of("crypt")]);
    let lintel = sim.ray([2.0, 0.5, 4.0], [2.0, 3.0, 4.0], Filter::MOVE).unwrap();
    assert_eq!(Ok(lintel.thing), sim.level_thing("crypt", "lintel_COL"));
    assert_at(lintel.point, Vec3::new(2.0, 1.42, 4.0));

    let below =
        |number: u8, z: f64| sim.ray(lane(number, 9.0, z), lane(number, 0.5, z), Filter::ALL).unwrap();
    // The lift rises for 1.5 s, waits for 0.25 s, and comes down for 0.25 s.
    assert_at(below(2, 0.0).point, lane(2, 4.0 - 2.0 * 0.25, 0.0));
    assert_at(below(3, 0.0).velocity, Vec3::Z * 3.0);

    let bodies = Vec::from_iter(sim.things().filter(|thing| thing.kind() == Kind::Body));
    let [sentry, soldier, puppet] = bodies[..] else { panic!("{bodies:?}") };
    assert_eq!((sim.level_thing("crypt", "sentry"), sim.user_data(soldier)), (Ok(sentry), Ok(u64::MAX - 1)));
    let [soldier, puppet] = [soldier, puppet].map(|body| sim.body(body).unwrap());
    assert_at(soldier.position(), lane(4, 0.0, 0.5 + 0.25));
    assert_eq!((soldier.health(), puppet.health()), (80.0 * 2.0, 100.0 - 30.0));
    // The head has gone a metre forward with the neck, and its top is 2 m up.
    assert_eq!(below(5, 1.0).part, Some(Id::of("head")));
    assert_at(below(5, 1.0).point, lane(5, 2.0, 1.0));
}
