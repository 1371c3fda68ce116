//! Tests props that Rapier moves.

use std::panic::{AssertUnwindSafe, catch_unwind};

use bodyc_rapier::{Callbacks, Rapier};
use bodyc_runtime::Stops;
use bodyc_sim::{
    Blast, Bounds, Filter, Placement, Pose, Projectile, Rotation, SKIN, Settings, Simulation, Solid, Spawn,
    Thing, Tuning, Vec3, Volume,
};

use crate::fixtures::{TYPES, block, empty, object_counts, pack, rapier, run, with_floor};
use crate::support::{GRAVITY, assert_near, bake, v};

fn place(sim: &mut Simulation, model: &str, at: [f64; 3]) -> Thing {
    sim.add_model(model, Placement::at(at)).unwrap()
}

fn position(sim: &Simulation, prop: Thing) -> Vec3 {
    sim.solid(prop).unwrap().pose().position
}

fn velocity(sim: &Simulation, prop: Thing) -> Vec3 {
    sim.solid(prop).unwrap().velocity()
}

#[test]
fn a_prop_falls_at_the_simulations_gravity_unless_it_has_none() {
    let mut settings = Settings::default();
    settings.gravity = v(3.0, -4.0, 0.0);
    let mut sim = Simulation::with_world(pack(), settings, Rapier::default()).unwrap();
    let [falling, floating] = [0.0, 9.0].map(|z| place(&mut sim, "crate", [0.0, 0.0, z]));
    let mut weightless = Tuning::default();
    weightless.gravity = Some(false);
    sim.tune(floating, weightless).unwrap();
    run(&mut sim, 60);
    assert_near(velocity(&sim, falling), settings.gravity, 1e-3);
    assert_near(position(&sim, falling), settings.gravity / 2.0, 0.02);
    assert_eq!(position(&sim, floating), v(0.0, 0.0, 9.0));
    let halfway = rapier(&mut sim).prop_pose_at(falling, 0.5).unwrap().position;
    assert_near(position(&sim, falling) - halfway, settings.gravity / 120.0, 1e-3);
}

#[test]
fn a_prop_falls_as_far_and_comes_to_rest_at_every_tick_rate() {
    for tick_rate in [20, 30, 64, 240] {
        let mut settings = Settings::default();
        settings.tick_rate = tick_rate;
        let mut sim = Simulation::with_world(pack(), settings, Rapier::default()).unwrap();
        block(&mut sim, [-9.0, -1.0, -9.0], [9.0, 0.0, 9.0]);
        let prop = place(&mut sim, "crate", [0.0, 12.0, 0.0]);
        run(&mut sim, tick_rate as usize);
        assert_near(velocity(&sim, prop).y, -GRAVITY, 0.02 * GRAVITY);
        assert_near(12.0 - position(&sim, prop).y, GRAVITY / 2.0, 0.02 * GRAVITY / 2.0);
        run(&mut sim, 2 * tick_rate as usize);
        assert_near(position(&sim, prop).y, 0.0, 2.0 * SKIN);
        assert_near(velocity(&sim, prop), Vec3::ZERO, 0.01);
    }
}

#[test]
fn a_ball_rolls_down_a_slope_at_five_sevenths_of_a_slide() {
    let mut sim = empty();
    let tilt = Rotation::from_degrees([20.0, 0.0, 0.0]);
    sim.add_solid(&Solid::between([-9.0, -1.0, -50.0], [9.0, 0.0, 50.0]), Placement::default().turned(tilt))
        .unwrap();
    let ball = place(&mut sim, "ball", (tilt * v(0.0, 0.503, 0.0)).into());
    run(&mut sim, 60);
    let speed = 5.0 / 7.0 * GRAVITY * 20_f64.to_radians().sin();
    assert_near(velocity(&sim, ball).dot(tilt * Vec3::Z), speed, 0.05);
    assert_near(sim.solid(ball).unwrap().spin(), Vec3::X * (speed / 0.5).to_degrees(), 15.0);
}

#[test]
fn a_slide_stops_by_the_geometric_mean_of_two_frictions() {
    let mut sim = empty();
    let floor = block(&mut sim, [-50.0, -1.0, -50.0], [50.0, 0.0, 50.0]);
    let mut icy = Tuning::default();
    let prop = place(&mut sim, "crate", [0.0, SKIN, 0.0]);
    run(&mut sim, 60);
    icy.friction = Some(0.05);
    sim.tune(floor, icy).unwrap();
    sim.push(prop, [6.0, 0.0, 0.0]).unwrap();
    run(&mut sim, 120);
    assert_near(position(&sim, prop).x, 6.0 * 6.0 / (2.0 * 0.2 * GRAVITY), 0.1);
}

#[test]
fn a_crate_dropped_on_its_edge_lies_flat_and_then_costs_a_recording_nothing() {
    [0.0, 5000.3].into_iter().for_each(drop_on_edge);
}

fn drop_on_edge(far: f64) {
    let mut sim = empty();
    block(&mut sim, [far - 9.0, -1.0, -9.0], [far + 9.0, 0.0, 9.0]);
    let tilted = Placement::at([far, 1.0, 0.0]).turned(Rotation::from_degrees([0.0, 0.0, 30.0]));
    let prop = sim.add_model("crate", tilted).unwrap();
    run(&mut sim, 240);
    assert_near(sim.solid(prop).unwrap().pose().rotation * Vec3::Y, Vec3::Y, 5e-3);
    assert_near(position(&sim, prop).y, SKIN / 2.0, SKIN / 2.0);

    let snapshot = sim.snapshot();
    sim.start_recording();
    run(&mut sim, 60);
    let mut plain = Simulation::new(pack(), Settings::default()).unwrap();
    plain.restore(&snapshot).unwrap();
    plain.start_recording();
    (0..60).for_each(|_| plain.tick());
    assert!(sim.finish_recording() == plain.finish_recording(), "a prop at rest is still being posed");
}

#[test]
fn a_stack_holds_still_under_a_body_and_falls_when_its_floor_goes() {
    let mut sim = empty();
    let floor = block(&mut sim, [-5.0, -1.0, -5.0], [5.0, 0.0, 5.0]);
    let top = [0.005, 1.01, 2.015].map(|y| place(&mut sim, "crate", [0.0, y, 0.0]))[2];
    let body = sim.spawn("doll", Spawn::at([0.0, 3.1, 0.0])).unwrap();
    run(&mut sim, 120);
    let settled = sim.body(body).unwrap().position();
    assert_near(settled, v(0.0, 3.01, 0.0), 0.015);
    for _ in 0..120 {
        run(&mut sim, 1);
        assert_near(sim.body(body).unwrap().position(), settled, 1e-3);
    }
    sim.remove(floor).unwrap();
    run(&mut sim, 60);
    assert_near(velocity(&sim, top).y, -GRAVITY, 1.0);
}

#[test]
fn a_lift_carries_a_prop_that_was_asleep() {
    let mut sim = empty();
    let lift = block(&mut sim, [-2.0, -1.0, -2.0], [2.0, 0.0, 2.0]);
    let prop = place(&mut sim, "crate", [0.0, SKIN, 0.0]);
    run(&mut sim, 120);
    sim.set_velocity(lift, [0.5, 2.0, 0.0]).unwrap();
    run(&mut sim, 120);
    assert_near(position(&sim, prop), v(1.0, 4.0, 0.0), 0.02);
}

#[test]
fn the_games_calls_reach_a_prop() {
    let mut sim = with_floor();
    let prop = place(&mut sim, "crate", [0.0, SKIN, 0.0]);
    run(&mut sim, 120);
    sim.push(prop, [9.0, 0.0, 0.0]).unwrap();
    sim.set_spin(prop, [0.0, 0.0, -200.0]).unwrap();
    run(&mut sim, 5);
    let raised = Pose::at([5.0, 9.0, 0.0]);
    sim.set_pose(prop, raised).unwrap();
    sim.hold(prop, true).unwrap();
    run(&mut sim, 30);
    assert_eq!(sim.solid(prop).unwrap().pose(), raised);

    sim.hold(prop, false).unwrap();
    sim.set_spin(prop, [0.0, 180.0, 0.0]).unwrap();
    run(&mut sim, 30);
    assert_near(sim.solid(prop).unwrap().pose().rotation * Vec3::Z, Vec3::X, 1e-2);
    assert_near(velocity(&sim, prop).y, -GRAVITY / 2.0, 1e-3);

    sim.reload(bake(&TYPES.replace("width = 1, height = 1,", "width = 1, height = 0.25,")));
    run(&mut sim, 180);
    assert_near(sim.ray([5.0, 9.0, 0.0], [5.0, 0.0, 0.0], Filter::SHOT).unwrap().point.y, 0.25, 0.01);
    sim.set_active(prop, false).unwrap();
    run(&mut sim, 1);
    assert_eq!(object_counts(&mut sim), [1, 1, 0]);
}

#[test]
fn stops_masks_and_the_filter_let_a_prop_through() {
    let mut sim = with_floor();
    let shelf = block(&mut sim, [-9.0, 2.0, -1.0], [9.0, 2.2, 1.0]);
    sim.set_layers(shelf, 0b10).unwrap();
    let clip = Placement::default().stops(Stops::BODIES);
    sim.add_solid(&Solid::between([-9.0, 3.0, -1.0], [9.0, 3.2, 1.0]), clip).unwrap();
    let props = [-3.0, 0.0, 3.0].map(|x| place(&mut sim, "crate", [x, 4.0, 0.0]));
    sim.set_mask(props[1], 0b01).unwrap();
    let filter = |a, b| (a, b) != (shelf, props[2]);
    (0..120).for_each(|_| Rapier::tick_with(&mut sim, Callbacks::default().filter(&filter)).unwrap());
    assert_near(Vec3::from(props.map(|prop| position(&sim, prop).y)), v(2.2, 0.0, 0.0), 0.015);
}

#[test]
fn debris_pushes_nothing_however_heavy() {
    let mut sim = with_floor();
    let prop = place(&mut sim, "crate", [0.0, SKIN, 0.0]);
    let shard = sim.add_model("shard", Placement::at([-1.0, 0.6, 0.0]).velocity([8.0, 0.0, 0.0])).unwrap();
    run(&mut sim, 90);
    assert_near(position(&sim, prop), Vec3::ZERO, 0.01);
    assert!(position(&sim, shard).x < -0.5);
}

#[test]
fn a_thrown_prop_shares_its_momentum_with_a_living_body() {
    let speeds = [true, false].map(|tumbles| {
        let mut sim = with_floor();
        rapier(&mut sim).tumbling_mut().props = tumbles;
        let body = sim.spawn("doll", Spawn::at([0.0, 0.0, 0.0])).unwrap();
        let prop =
            sim.add_model("crate", Placement::at([-1.5, 0.6, 0.0]).velocity([10.0, 0.0, 0.0])).unwrap();
        run(&mut sim, 4);
        v(velocity(&sim, prop).x, sim.body(body).unwrap().velocity().x, 0.0)
    });
    assert!(speeds[0].x < 5.0 && speeds[0].y > 1.0, "{speeds:?}");
    assert_near(speeds[0], speeds[1], 0.01);
}

#[test]
fn a_rockets_blast_throws_a_sleeping_prop() {
    let mut sim = with_floor();
    let prop = place(&mut sim, "crate", [0.0, SKIN, 0.0]);
    block(&mut sim, [-3.0, 0.0, -1.0], [-2.5, 2.0, 1.0]);
    run(&mut sim, 120);
    let mut rocket = Projectile::new([-2.0, 0.5, 0.0], [-60.0, 0.0, 0.0]);
    rocket.blast = Some(Blast::new(4.0, 0.0, 10.0));
    sim.launch(rocket).unwrap();
    run(&mut sim, 2);
    // Half strength, less a tick of friction.
    assert_near(velocity(&sim, prop).x, 5.0 - (0.8_f64 * 0.4).sqrt() * GRAVITY / 60.0, 0.1);
}

#[test]
fn a_prop_goes_through_a_portal_and_tumbles_on() {
    let mut sim = empty();
    sim.add_volume(Volume::portal(Bounds::new([-2.0, -4.0, -2.0], [2.0, -2.0, 2.0]), [30.0, 0.0, 0.0]))
        .unwrap();
    let prop = place(&mut sim, "crate", [0.0, 0.0, 0.0]);
    run(&mut sim, 60);
    assert_near(position(&sim, prop).x, 30.0, 1e-3);
    assert_near(velocity(&sim, prop).y, -GRAVITY, 1e-2);
}

#[test]
fn a_callback_that_panics_does_not_lose_the_level() {
    let mut sim = with_floor();
    place(&mut sim, "crate", [0.0, 0.0, 0.0]);
    let tick =
        AssertUnwindSafe(|| Rapier::tick_with(&mut sim, Callbacks::default().filter(&|_, _| panic!())));
    assert!(catch_unwind(tick).is_err());
    assert_eq!(object_counts(&mut sim), [2, 2, 0]);
}

#[test]
fn a_turntable_takes_a_tumbling_prop_round_its_pivot() {
    let mut sim = empty();
    let deck = Solid::between([-9.0, -1.0, -9.0], [9.0, 0.0, 9.0]);
    let table = sim.add_solid(&deck, Placement::default().pivot([3.0, 0.0, 0.0])).unwrap();
    let prop = place(&mut sim, "crate", [3.0, 0.01, 2.0]);
    run(&mut sim, 200);
    sim.set_spin(table, [0.0, 30.0, 0.0]).unwrap();
    run(&mut sim, 180);
    assert_near(position(&sim, prop), v(5.0, 0.0, 0.0), 0.1);
    assert_near(sim.solid(prop).unwrap().spin(), Vec3::Y * 30.0, 1.0);
    sim.set_spin(table, Vec3::ZERO).unwrap();
    run(&mut sim, 60);
    assert_near(velocity(&sim, prop), Vec3::ZERO, 1e-3);
}

#[test]
fn a_conveyor_wakes_and_drags_a_tumbling_prop_however_slowly_it_runs() {
    for (speed, is_belt_first) in [(2.0, true), (2.0, false), (0.02, true)] {
        let mut sim = empty();
        let early = (!is_belt_first).then(|| place(&mut sim, "crate", [0.0, 0.2, 0.0]));
        run(&mut sim, 1);
        let deck = Solid::between([-50.0, -1.0, -50.0], [50.0, 0.0, 50.0]);
        let belt = sim.add_solid(&deck, Placement::default().yaw(90.0)).unwrap();
        let prop = early.unwrap_or_else(|| place(&mut sim, "crate", [0.0, 0.01, 0.0]));
        run(&mut sim, 200);
        sim.set_conveyor(belt, [0.0, 0.0, speed]).unwrap();
        run(&mut sim, 300);
        assert_near(velocity(&sim, prop), Vec3::X * speed, 0.05 * speed);
        sim.set_conveyor(belt, Vec3::ZERO).unwrap();
        run(&mut sim, 60);
        assert_near(velocity(&sim, prop), Vec3::ZERO, 1e-3);
    }
}
