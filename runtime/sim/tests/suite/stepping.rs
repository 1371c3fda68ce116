//! The five conditions for a step up, following the ground, the ledge guard and depenetration.

use bodyc_runtime::Shape;
use bodyc_sim::{Happened, Obstacle, SKIN, Settings, Simulation, Solid, Solids, Steering, TICK, Vec3};

use crate::minimal_world::MinimalWorld;
use crate::support::{Case, Needs, Rig, assert_near, each_shape, each_steer, each_world, pack, v};

#[test]
fn a_step_needs_support_on_the_way_down() {
    each_world(Needs::Boxes, |make| {
        // One tick would carry this small body clean over the kerb, and there is only a pit behind it.
        let mut rig = make();
        rig.block([-5.0, -1.0, -5.0], [5.0, 0.0, 0.0]);
        rig.block([-5.0, 0.0, -0.01], [5.0, 0.03, 0.0]);
        let mut spawn = bodyc_sim::Spawn::at([0.0, 0.0, -0.06]);
        spawn.differences.scale = Some(0.1);
        let body = rig.sim.spawn("box", spawn).unwrap();
        rig.go(body, [0.0, 0.0, 10.0]);
        rig.run(5);
        assert_near(rig.at(body), v(0.0, SKIN, -0.05 - SKIN), 1e-6);
        assert!(rig.of(body).is_grounded());
    });
}

#[test]
fn a_step_needs_that_support_to_be_walkable() {
    each_shape(Needs::Solids, |make| {
        // Each tick's try would land on the slope, lower than a step above the floor.
        let mut rig = make().floored();
        rig.ramp(52.0, 0.0, 5.0, true);
        let body = rig.walker([0.0, 0.0, -1.0]);
        rig.go(body, [0.0, 0.0, 3.0]);
        assert!(rig.peak(body, 120) < 0.02);
    });
}

#[test]
fn a_step_must_get_further_than_the_slide() {
    each_world(Needs::Boxes, |make| {
        // A step up would hit the beam, which the plain slide passes under. The step's landing would
        // otherwise be valid.
        let mut rig = make().floored();
        rig.block([0.0, 0.0, -5.0], [1.0, 3.0, 5.0]);
        rig.block([-5.0, 1.9, 0.0], [0.0, 3.0, 1.0]);
        let body = rig.spawn("box", [-0.41, 0.0, -1.0]);
        rig.go(body, [3.0, 0.0, 3.0]);
        rig.run(60);
        assert_near(rig.at(body).z, 2.0, 1e-6);
    });
}

#[test]
fn a_step_must_rise_no_more_than_the_limit_at_its_contact() {
    each_world(Needs::Boxes, |make| {
        // This foot is so wide that it meets the edge at 36 degrees, and its own rise in a tick is tiny.
        for (riser, is_climbed) in [(0.35, true), (0.38, false)] {
            let mut rig = make().floored();
            rig.block([-9.0, 0.0, 0.0], [9.0, riser, 9.0]);
            let body = rig.spawn("boulder_beast", [0.0, 0.0, -2.0]);
            rig.go(body, [0.0, 0.0, 2.0]);
            assert_near(rig.peak(body, 120), if is_climbed { riser + SKIN } else { SKIN }, 0.004);
        }
    });
}

#[test]
fn a_step_must_end_in_free_space() {
    let mut rig = Rig::plain();
    rig.sim = Simulation::with_world(pack(), Settings::default(), MinimalWorld(Solids::default())).unwrap();
    let mut rig = rig.floored();
    rig.block([-5.0, 0.0, 0.0], [5.0, 0.3, 5.0]);
    let ceiling = rig.block([-5.0, 2.0, -5.0], [5.0, 3.0, 5.0]);
    rig.set_layers(ceiling, 2).unwrap();
    let body = rig.spawn("box", [0.0, 0.0, -1.0]);
    rig.go(body, [0.0, 0.0, 3.0]);
    assert_near(rig.peak(body, 60), SKIN, 1e-6);
}

#[test]
fn a_step_rises_only_as_far_as_the_ceiling_or_the_lintel_allows() {
    each_shape(Needs::Boxes, |make| {
        // From a low ceiling all the way, to a lintel right over the sill.
        for (from, clearance) in [(-5.0, 0.05), (0.0, 0.05), (0.1, 0.05), (-5.0, -0.03), (0.0, -0.03)] {
            for speed in [1.0, 9.0] {
                let _case = Case(format!("{from} {clearance} {speed}"));
                let mut rig = make().floored();
                let body = rig.walker([0.0, 0.0, -1.0]);
                rig.block([-5.0, 0.0, 0.0], [5.0, 0.1, 20.0]);
                rig.block([-5.0, 0.1 + rig.height(body) + clearance, from], [5.0, 4.0, 20.0]);
                rig.go(body, [0.0, 0.0, speed]);
                rig.run(120);
                if clearance > 0.0 {
                    assert_near(rig.at(body), v(0.0, 0.1 + SKIN, 2.0 * speed - 1.0), 0.02);
                } else {
                    assert!(rig.at(body).z < 0.1);
                }
            }
        }
    });
}

#[test]
fn a_body_in_the_air_never_steps() {
    each_shape(Needs::Boxes, |make| {
        let mut rig = make();
        rig.block([-5.0, -9.0, 0.0], [5.0, 0.0, 5.0]);
        let body = rig.walker([0.0, -0.2, -rig.reach([0.0, 0.0, 1.0]) - 0.01]);
        rig.go(body, [0.0, 0.0, 5.0]);
        assert!(rig.peak(body, 30) <= -0.2 + 1e-9);
    });
}

#[test]
fn a_body_that_stops_on_an_edge_stays_there() {
    each_shape(Needs::Boxes, |make| {
        let mut rig = make().floored();
        rig.block([-5.0, 0.0, 0.0], [5.0, 0.35, 5.0]);
        let body = rig.walker([0.0, 0.0, -0.7]);
        rig.go(body, [0.0, 0.0, 0.6]);
        rig.until(120, |rig| rig.at(body).y > 0.05);
        rig.go(body, [0.0; 3]);
        let perch = rig.at(body);
        rig.run(120);
        assert_near(rig.at(body), perch, 1e-6);
        assert_near(rig.of(body).ground().unwrap().normal, Vec3::Y, 1e-6);
    });
}

#[test]
fn a_rounded_nosing_and_a_step_at_the_top_of_a_slope_are_climbed() {
    each_shape(Needs::Solids, |make| {
        let mut rig = make().floored();
        rig.block([-4.0, 0.0, 0.03], [4.0, 0.3, 9.0]);
        let nosing = Solid::shape(Shape::Capsule { height: 8.0, radius: 0.03 });
        let turn = rig.frame.rotation * bodyc_sim::Rotation::from_degrees([0.0, 0.0, 90.0]);
        let placement = rig.placement([4.0, 0.27, 0.03]).turned(turn);
        rig.add_solid(&nosing, placement).unwrap();
        let body = rig.walker([0.0, 0.0, -0.7]);
        rig.go(body, [0.0, 0.0, 0.5]);
        rig.run(180);
        assert_near(rig.at(body), v(0.0, 0.3 + SKIN, 0.8), 0.08);

        for (riser, is_climbed) in [(0.34, true), (0.38, false)] {
            let mut rig = make().floored();
            rig.ramp(20.0, 0.0, 4.0, true);
            let top = 4.0 * 20.0_f64.to_radians().tan() + riser;
            rig.block([-4.0, 0.0, 4.0], [4.0, top, 20.0]);
            let body = rig.walker([0.0, 0.0, -1.0]);
            rig.go(body, [0.0, 0.0, 3.0]);
            rig.run(180);
            assert_eq!(rig.at(body).z > 5.0, is_climbed, "{riser}: {:?}", rig.at(body));
        }
    });
}

#[test]
fn the_ground_is_followed_down_slopes_and_steps_but_not_deeper_drops() {
    each_shape(Needs::Boxes, |make| {
        for (drop, speed) in [0.2, 0.35, 0.38, 0.7].into_iter().flat_map(|drop| [(drop, 1.0), (drop, 10.0)]) {
            let _case = Case(format!("{drop} at {speed}"));
            let mut rig = make().floored();
            rig.block([-5.0, 0.0, -5.0], [5.0, drop, 0.0]);
            let body = rig.walker([0.0, drop, -0.5]);
            rig.go(body, [0.0, 0.0, speed]);
            rig.run(100);
            assert_near(rig.at(body).y, SKIN, 1e-6);
            assert_eq!(rig.landings(body).len(), usize::from(drop > 0.36));
        }
    });
    each_shape(Needs::Solids, |make| {
        let mut rig = make().floored();
        rig.ramp(45.0, 0.0, 4.0, false);
        rig.block([-4.0, 0.0, 4.0], [4.0, 4.0, 9.0]);
        let body = rig.walker([0.0, 4.0, 6.0]);
        rig.go(body, [0.0, 0.0, -10.0]);
        rig.run(60);
        assert_near(rig.at(body).y, SKIN, 1e-6);
        assert_eq!(rig.landings(body).len(), 0);
    });
}

#[test]
fn house_stairs_are_walked_up_and_down_without_leaving_them() {
    each_shape(Needs::Boxes, |make| {
        for speed in [1.0, 4.0, 9.0] {
            let mut rig = make().floored();
            (0..12)
                .map(f64::from)
                .for_each(|step| _ = rig.block([-3.0, 0.0, 0.25 * step], [3.0, 0.2 * (step + 1.0), 20.0]));
            let body = rig.walker([0.0, 0.0, -1.0]);
            for (way, end) in [(speed, v(0.0, 2.4 + SKIN, 5.0)), (-speed, v(0.0, SKIN, -1.0))] {
                let _case = Case(format!("{way} m/s"));
                rig.go(body, [0.0, 0.0, way]);
                rig.run((6.0 / (speed * TICK)).round() as usize);
                assert_near(rig.at(body), end, 0.02);
            }
            assert_eq!(rig.landings(body).len(), 0);
        }
    });
}

#[test]
fn the_ledge_guard_takes_steps_slopes_and_cracks_and_skirts_a_drop() {
    each_shape(Needs::Boxes, |make| {
        for (drop, speed) in [(0.35, 5.0), (0.38, 5.0), (0.38, 0.5), (9.0, 10.0)] {
            let _case = Case(format!("{drop} at {speed}"));
            let mut rig = make().floored();
            rig.block([-50.0, 0.0, -5.0], [50.0, drop, -0.7]);
            rig.block([-50.0, 0.0, -0.6], [50.0, drop, 0.0]);
            let body = rig.spawn(&format!("{}_guard", rig.shape), [0.0, drop, -1.0]);
            rig.go(body, [0.6 * speed, 0.0, 0.8 * speed]);
            rig.run(200);
            assert_eq!(rig.landings(body).len(), 0);
            assert_near(rig.at(body).x, 2.0 * speed, 0.02);
            if drop < 0.36 {
                assert_near(rig.at(body).y, SKIN, 1e-6);
            } else {
                assert_near(rig.at(body).y, drop + SKIN, 1e-6);
                assert!((-speed * TICK..=1e-6).contains(&rig.at(body).z), "{:?}", rig.at(body));
                assert_eq!(rig.of(body).blocked().unwrap().obstacle, Obstacle::Ledge);
            }
        }
    });
    each_shape(Needs::Solids, |make| {
        let mut rig = make().floored();
        rig.ramp(45.0, 0.0, 4.0, true);
        rig.block([-4.0, 0.0, 4.0], [4.0, 4.0, 9.0]);
        let body = rig.spawn(&format!("{}_guard", rig.shape), [0.0, 4.0, 6.0]);
        rig.go(body, [0.0, 0.0, -5.0]);
        rig.run(120);
        assert_near(rig.at(body).y, SKIN, 1e-6);
    });
}

#[test]
fn what_stopped_a_body_is_named_with_the_reason() {
    each_steer(Needs::Boxes, |make| {
        for (bottom, top, obstacle) in [
            (0.0, 9.0, Obstacle::Wall),
            (0.0, 0.5, Obstacle::Step(0.5)),
            (1.25, 9.0, Obstacle::Headroom(1.25)),
            (1.5, 9.0, Obstacle::Headroom(1.5)),
        ] {
            let mut rig = make().floored();
            let block = rig.block([-5.0, bottom, 0.0], [5.0, top, 5.0]);
            let body = rig.spawn("human", [0.0, 0.0, -1.0]);
            rig.press(body, Steering::toward(Vec3::Z));
            rig.run(30);
            let blocked = rig.of(body).blocked().unwrap();
            assert_eq!(
                (blocked.surface.thing, format!("{:.4?}", blocked.obstacle)),
                (block, format!("{obstacle:.4?}"))
            );
        }
    });
}

#[test]
fn a_band_on_a_door_is_neither_a_ceiling_nor_a_step() {
    each_steer(Needs::Boxes, |make| {
        for (depth, is_wall) in [(0.03, true), (0.1, true), (0.3, false)] {
            let mut rig = make().floored();
            rig.block([-5.0, 0.0, depth], [5.0, 9.0, 5.0]);
            let band = rig.block([-5.0, 0.5, 0.0], [5.0, 0.7, depth]);
            let body = rig.spawn("human", [0.0, 0.0, -1.0]);
            rig.press(body, Steering::toward(Vec3::Z));
            rig.run(30);
            let blocked = rig.of(body).blocked().unwrap();
            assert_eq!(
                (blocked.surface.thing, blocked.obstacle == Obstacle::Wall),
                (band, is_wall),
                "{blocked:?}"
            );
        }
    });
}

#[test]
fn a_touch_is_no_overlap_and_a_shallow_one_counts_once_it_lasts() {
    each_shape(Needs::Boxes, |make| {
        let is_unstuck = |what| matches!(what, Happened::Unstuck { .. });
        let mut rig = make().floored();
        let (touching, shallow) = (rig.walker([0.0; 3]), rig.walker([5.0, -0.01, 0.0]));
        assert!(rig.of(touching).is_grounded());
        assert_near(rig.at(shallow).y, -0.01, 1e-9);
        rig.run(20);
        assert_eq!((rig.count(touching, is_unstuck), rig.count(shallow, is_unstuck)), (0, 1));
        assert_near(rig.at(shallow), v(5.0, SKIN, 0.0), 1e-5);
    });
}

#[test]
fn unstuck_tries_translation_then_places_above_and_then_gives_up() {
    each_world(Needs::Boxes, |make| {
        let mut rig = make().floored();
        rig.block([0.0, 0.0, -5.0], [5.0, 9.0, 5.0]);
        rig.block([-5.0, 0.0, 0.0], [5.0, 9.0, 5.0]);
        let cornered = rig.spawn("human", [-0.3, -0.05, -0.1]);
        assert_near(rig.at(cornered), v(-0.4 - SKIN, SKIN, -0.4 - SKIN), 1e-5);

        // In a slot that is too narrow, each wall pushes the body into the other.
        rig.block([20.0, 0.0, -9.0], [29.7, 2.0, 9.0]);
        rig.block([30.3, 0.0, -9.0], [40.0, 2.0, 9.0]);
        let wedged = rig.spawn("human", [30.0, 0.0, 0.0]);
        let found = rig.at(wedged);
        assert!(found.x == 30.0 && found.z == 0.0 && (1.85..=3.6).contains(&found.y), "{found:?}");

        let tomb = rig.block([-60.0, 0.0, -10.0], [-40.0, 20.0, 10.0]);
        let buried = rig.spawn("human", [-50.0, 9.0, 0.0]);
        rig.run(60);
        assert!(rig.of(buried).is_stuck() && rig.at(buried) == v(-50.0, 9.0, 0.0));
        assert_eq!(rig.count(buried, |what| what == Happened::Stuck), 1);
        rig.remove(tomb).unwrap();
        rig.run(90);
        assert!(!rig.of(buried).is_stuck() && rig.of(buried).is_grounded());
    });
}

#[test]
fn a_solid_put_over_a_body_pushes_it_out() {
    each_shape(Needs::Boxes, |make| {
        let mut rig = make().floored();
        let body = rig.walker([0.0; 3]);
        rig.block([0.3, 0.0, -5.0], [5.0, 5.0, 5.0]);
        rig.run(1);
        assert_near(rig.at(body), v(0.3 - rig.reach([1.0, 0.0, 0.0]) - SKIN, SKIN, 0.0), 1e-4);
    });
}

#[test]
fn a_pitched_body_takes_stairs() {
    each_steer(Needs::Boxes, |make| {
        for (riser, tread, speed) in [(0.2, 0.3, 5.0), (0.18, 0.28, 2.0), (0.15, 0.3, 9.0)] {
            for start in [-2.0, -2.03, -2.07, -2.11] {
                let _case = Case(format!("{riser} by {tread} from {start}"));
                let mut rig = make().floored();
                (0..12).map(f64::from).for_each(|step| {
                    _ = rig.block([-3.0, 0.0, tread * step], [3.0, riser * (step + 1.0), 20.0])
                });
                let body = rig.spawn("hound", [0.0, 0.0, start]);
                rig.go(body, [0.0, 0.0, speed]);
                rig.until((12.0 / (speed * TICK)) as usize, |rig| rig.at(body).z > 6.0);
                assert_near(rig.at(body).y, 12.0 * riser + SKIN, 1e-6);
            }
        }
    });
}
