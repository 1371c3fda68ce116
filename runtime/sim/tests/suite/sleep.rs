//! Props at rest sleep, and wake in time to do what they would have done awake.

use bodyc_sim::{Blast, Happened, Placement, SKIN, Thing, Vec3, Volume};

use crate::prop_piles::{SLUMP_TICKS, fill_bin};
use crate::support::{Case, Rig, assert_near, bounds};

fn floored(sleep: bool) -> Rig {
    Rig::set_up(|settings| settings.sleep = sleep).floored()
}

fn is_asleep(rig: &Rig, prop: Thing) -> bool {
    rig.solid(prop).unwrap().is_asleep()
}

#[test]
fn two_hundred_resting_crates_send_no_events_once_they_sleep() {
    for (sleep, events) in [(false, 400), (true, 0)] {
        let mut rig = floored(sleep);
        let crates = Vec::from_iter((0..200).map(|number| {
            let [x, y, z] = [number % 10, number / 50, number / 10 % 5].map(f64::from);
            rig.model("crate", [2.0 * x, 1.01 * y, 2.0 * z])
        }));
        rig.run(60);
        assert!(crates.iter().all(|&prop| is_asleep(&rig, prop) == sleep));
        assert_eq!(rig.events().len(), events);
        assert_eq!(allocation_counter::measure(|| (0..9).for_each(|_| rig.tick())).count_total, 0);
    }
}

/// Does something to a shelf, or to the stack of three on it.
type Disturbance = fn(&mut Rig, Thing, [Thing; 3]);

const DISTURBANCES: [(&str, Disturbance); 14] = [
    ("the shelf goes", |rig, shelf, _| rig.remove(shelf).unwrap()),
    ("the shelf is switched off", |rig, shelf, _| rig.set_active(shelf, false).unwrap()),
    ("the shelf is teleported", |rig, shelf, _| rig.teleport(shelf, [50.0, 0.0, 0.0]).unwrap()),
    ("the shelf sets off", |rig, shelf, _| rig.set_velocity(shelf, [1.0, 1.0, 0.0]).unwrap()),
    ("the bottom goes", |rig, _, stack| rig.remove(stack[0]).unwrap()),
    ("the bottom is masked", |rig, _, stack| rig.set_mask(stack[0], 0).unwrap()),
    ("the bottom is knocked out", |rig, _, stack| rig.push(stack[0], [30.0, 0.0, 0.0]).unwrap()),
    ("the top spins", |rig, _, stack| rig.set_spin(stack[2], [30.0, 0.0, 0.0]).unwrap()),
    ("a blast", |rig, _, _| rig.blast([2.0, 2.5, 0.0], Blast::new(2.0, 0.0, 30.0), None).unwrap()),
    ("a crate is thrown", |rig, _, _| {
        rig.sim.add_model("crate", Placement::at([-6.0, 3.2, 0.0]).velocity([40.0, 0.0, 0.0])).unwrap();
    }),
    ("a crate is dropped", |rig, _, _| _ = rig.model("crate", [0.0, 9.0, 0.0])),
    ("a wall comes", |rig, _, _| _ = rig.lift([-3.0, 2.1, -5.0], [-2.0, 9.0, 5.0], [2.0, 0.0, 0.0])),
    ("a body pushes", |rig, _, _| {
        let body = rig.spawn("dog", [-2.0, 2.0, 0.0]);
        rig.go(body, [3.0, 0.0, 0.0]);
    }),
    ("a portal opens", |rig, _, _| {
        rig.add_volume(Volume::portal(bounds([-1.0, 4.5, -1.0], [1.0, 4.6, 1.0]), [9.0, 0.0, 0.0])).unwrap();
    }),
];

#[test]
fn a_sleeping_stack_answers_every_disturbance_as_a_waking_one_does() {
    for (name, disturb) in DISTURBANCES {
        let _case = Case(name.into());
        let [awake, slept] = [false, true].map(|sleep| {
            let mut rig = floored(sleep);
            let shelf = rig.block([-3.0, 1.9, -3.0], [3.0, 2.0, 3.0]);
            let [top, bottom, middle] = [4.02, 2.0, 3.01].map(|y| rig.model("crate", [0.0, y, 0.0]));
            rig.run(60);
            assert_eq!(is_asleep(&rig, top), sleep);
            disturb(&mut rig, shelf, [bottom, middle, top]);
            [1, 9, 50].map(|ticks| {
                rig.run(ticks);
                [middle, top].map(|prop| rig.at(prop))
            })
        });
        for (awake, slept) in awake.into_iter().flatten().zip(slept.into_iter().flatten()) {
            assert_near(slept, awake, 1e-3);
        }
    }
}

#[test]
fn a_prop_stays_awake_on_a_body_or_a_moving_lift_and_while_it_drifts() {
    let mut rig = floored(true);
    let porter = rig.spawn("box", [0.0; 3]);
    rig.lift([4.0, 1.0, -1.0], [6.0, 2.0, 1.0], [0.0, 0.1, 0.0]);
    let props = [[0.0, 1.81, 0.0], [5.0, 2.0, 0.0], [9.0, 5.0, 0.0]].map(|at| rig.model("crate", at));
    rig.retune(props[2], |tuning| tuning.gravity = Some(false));
    rig.push(props[2], [0.01, 0.0, 0.0]).unwrap();
    rig.run(90);
    assert_eq!(props.map(|prop| is_asleep(&rig, prop)), [false; 3]);
    rig.remove(porter).unwrap();
    rig.run(90);
    assert!(is_asleep(&rig, props[0]));
    assert_near(rig.at(props[0]).y, SKIN, 1e-6);
}

#[test]
fn a_sleeping_prop_trips_triggers_bears_a_body_and_is_saved_asleep() {
    let mut rig = floored(true);
    let plate = rig.add_volume(Volume::trigger(bounds([-1.0; 3], [1.0, 0.1, 1.0]))).unwrap();
    let prop = rig.model("crate", [0.0; 3]);
    let body = rig.spawn("human", [0.0, 1.1, 0.0]);
    rig.run(60);
    assert!(is_asleep(&rig, prop) && rig.of(body).ground().unwrap().thing == prop);
    let is_tripped = |what| matches!(what, Happened::Contact { other, .. } if other == prop);
    assert_eq!(rig.count(plate, is_tripped), 60);

    let mut copy = Rig::plain();
    copy.restore(&rig.snapshot()).unwrap();
    assert!(copy.settings().sleep && is_asleep(&copy, prop));
    for rig in [&mut rig, &mut copy] {
        rig.push(prop, Vec3::X * 3.0).unwrap();
        rig.run(90);
    }
    assert_eq!(copy.hash(), rig.hash());
}

#[test]
fn a_jumbled_pile_sleeps_and_a_prop_on_a_slow_conveyor_does_not() {
    for seed in 0..6 {
        let _case = Case(format!("seed {seed}"));
        let mut rig = Rig::set_up(|settings| settings.sleep = true);
        let (_, pile) = fill_bin(&mut rig, [0.0; 3], seed);
        let belt = rig.block([20.0, -1.0, -9.0], [30.0, 0.0, 9.0]);
        rig.set_conveyor(belt, [0.0, 0.0, 0.02]).unwrap();
        let parcel = rig.model("crate", [25.0, SKIN, 0.0]);
        rig.run(600);
        assert_near(rig.at(parcel).z, 0.2, 1e-3);
        rig.until(SLUMP_TICKS, |rig| pile.iter().all(|&prop| rig.solid(prop).unwrap().is_asleep()));
    }
}
