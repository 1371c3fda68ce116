//! A mode must not undo its own cause, so a body under steady input does not change back and forth.

use bodyc_sim::{BodyView, Mode, SKIN, Steering, Thing, Vec3, Volume};

use crate::support::{Case, Needs, Rig, SHAPES, assert_near, bounds, each_steer, player, tower};

const SWIMMERS: [&str; 6] = ["long_swimmer", "otter", "wide_swimmer", "human", "box", "sphere"];

/// Watches one body for flicker: six changes of mode within 0.4 s of the same input.
#[derive(Clone, Default)]
pub struct FlickerWatch {
    input: (Steering, f64, f64),
    modes: Vec<Mode>,
}

impl FlickerWatch {
    /// Call this after every tick.
    pub fn is_flickering(&mut self, body: &BodyView<'_>, tick_rate: u32) -> bool {
        let input = (body.steering(), body.yaw(), body.pitch());
        // A rope may rightly pull a body back out of water that it keeps walking into.
        if std::mem::replace(&mut self.input, input) != input || body.hook().is_some() {
            self.modes.clear();
        }
        self.modes.push(body.mode());
        self.modes.windows(2).rev().take(tick_rate as usize * 2 / 5).filter(|pair| pair[0] != pair[1]).count()
            >= 6
    }
}

/// The modes that a body goes through, starting with its present one.
pub fn modes(rig: &mut Rig, body: Thing, ticks: usize) -> Vec<Mode> {
    let mut modes = vec![rig.of(body).mode()];
    for _ in 0..ticks {
        rig.run(1);
        modes.push(rig.of(body).mode());
    }
    modes.dedup();
    modes
}

/// Water 3 m deep, and a beach that rises from z = 0.
fn beach(make: &dyn Fn() -> Rig, degrees: f64) -> Rig {
    let mut rig = make().floored();
    rig.add_volume(Volume::liquid("water", bounds([-9.0, 0.0, -99.0], [9.0, 3.0, 99.0]))).unwrap();
    rig.ramp(degrees, 0.0, 60.0, true);
    rig
}

#[test]
fn a_body_at_rest_on_a_beach_swims_if_it_would_stand_waist_deep() {
    each_steer(Needs::Solids, |make| {
        for (body_type, waist, radius) in [("long_swimmer", 0.9, 0.4), ("wide_swimmer", 0.9, 0.4)] {
            for degrees in [5.0_f64, 10.0, 25.0, 40.0] {
                for depth in [-0.1, -0.04, 0.02, 0.08, 0.2] {
                    let _case = Case(format!("{body_type} on {degrees} degrees, {depth} over its waist"));
                    let mut rig = beach(make, degrees);
                    // A capsule's lowest point is above the slope that it rests on.
                    let hover = (radius + SKIN) / degrees.to_radians().cos() - radius;
                    let feet = 3.0 - waist - depth;
                    let body = rig.spawn(body_type, [0.0, feet, (feet - hover) / degrees.to_radians().tan()]);
                    assert_eq!(
                        modes(&mut rig, body, 40),
                        [if depth > 0.0 { Mode::Swim } else { Mode::Foot }]
                    );
                }
            }
        }
    });
}

#[test]
fn every_swimmer_changes_mode_once_on_its_way_into_the_sea_and_once_on_its_way_out() {
    each_steer(Needs::Solids, |make| {
        for body_type in SWIMMERS {
            for degrees in [10.0_f64, 25.0, 40.0] {
                for (speed, is_rising) in [(0.6, false), (4.0, false), (2.0, true)] {
                    let _case = Case(format!("{body_type} on {degrees} degrees at {speed}, {is_rising}"));
                    let mut rig = beach(make, degrees);
                    let gradient = degrees.to_radians().tan();
                    let body = rig.spawn(body_type, [0.0, 3.6, 3.0 / gradient]);
                    rig.until(60, |rig| rig.of(body).is_grounded());
                    let ticks = (60.0 * (1.5 / gradient + 1.5) / speed) as usize;
                    rig.go(body, [0.0, 0.0, -speed]);
                    assert_eq!(modes(&mut rig, body, ticks), [Mode::Foot, Mode::Swim]);
                    rig.press(body, Steering::default().jump(is_rising));
                    rig.run(30);
                    rig.press(body, Steering::velocity([0.0, 0.0, speed]).jump(is_rising));
                    assert_eq!(modes(&mut rig, body, 2 * ticks), [Mode::Swim, Mode::Foot]);
                }
            }
        }
    });
}

#[test]
fn every_floating_swimmer_takes_a_ladder_once() {
    each_steer(Needs::Boxes, |make| {
        for body_type in SWIMMERS {
            let _case = Case(body_type.into());
            let mut rig = tower(make);
            rig.add_volume(Volume::liquid("water", bounds([-9.0, 0.0, -9.0], [9.0, 3.0, 0.0]))).unwrap();
            rig.add_volume(Volume::ladder(bounds([-0.5, 0.0, -0.1], [0.5, 6.0, 0.0]))).unwrap();
            let body = rig.spawn(body_type, [0.0, 1.9, -5.0]);
            rig.press(body, Steering::toward(Vec3::Z).jump(true));
            assert_eq!(modes(&mut rig, body, 190), [Mode::Swim, Mode::Climb, Mode::Foot]);
            assert!(rig.at(body).z > 1.0, "it did not get onto the tower");
        }
    });
}

#[test]
fn a_climber_stays_at_the_top_of_a_ladder_that_leads_nowhere() {
    each_steer(Needs::Boxes, |make| {
        for body_type in SHAPES {
            let mut rig = tower(make);
            rig.add_volume(Volume::ladder(bounds([-0.5, 0.0, -0.2], [0.5, 3.0, 0.0]))).unwrap();
            let body = rig.spawn(body_type, [0.0, 0.0, -1.0]);
            rig.press(body, Steering::toward(Vec3::Z));
            assert_eq!(modes(&mut rig, body, 150), [Mode::Foot, Mode::Climb]);
            assert_near(rig.at(body).y, 3.0 + SKIN, 1e-9);
        }
    });
}

#[test]
fn a_player_who_looks_down_at_the_foot_of_a_wall_or_ladder_stays_on_foot() {
    for body_type in ["gecko", "spider", "human"] {
        let (mut rig, body) = player(body_type, [0.0, 0.0, -1.0]);
        rig.block([-5.0, 0.0, 0.0], [5.0, 6.0, 9.0]);
        rig.add_volume(Volume::ladder(bounds([-0.5, 0.0, -0.2], [0.5, 6.0, 0.0]))).unwrap();
        rig.look(body, 0.0, -50.0).unwrap();
        rig.press(body, Steering::keys(1.0, 0.0));
        assert_eq!(modes(&mut rig, body, 60), [Mode::Foot]);
    }
}

#[test]
fn walking_into_the_side_of_a_current_that_is_too_strong_is_no_flicker() {
    each_steer(Needs::Boxes, |make| {
        for body_type in SWIMMERS {
            let _case = Case(body_type.into());
            let mut rig = make().floored();
            let torrent = Volume::liquid("water", bounds([-9.0, 0.0, 0.0], [9.0, 3.0, 9.0]));
            rig.add_volume(torrent.current([0.0, 0.0, -3.0])).unwrap();
            let body = rig.spawn(body_type, [0.0, 0.0, -0.5]);
            rig.go(body, [0.0, 0.0, 1.5]);
            let mut watch = FlickerWatch::default();
            let mut has_swum = false;
            for _ in 0..200 {
                rig.run(1);
                has_swum |= rig.of(body).mode() == Mode::Swim;
                assert!(!watch.is_flickering(&rig.of(body), 60));
            }
            assert!(has_swum);
        }
    });
}

#[test]
fn the_watch_sees_a_liquid_that_is_switched_on_and_off() {
    for (period, flickers) in [(1, true), (4, true), (5, false)] {
        let mut rig = Rig::plain();
        let sea = rig.add_volume(Volume::liquid("water", bounds([-9.0; 3], [9.0; 3]))).unwrap();
        let body = rig.spawn("human", [0.0; 3]);
        let mut watch = FlickerWatch::default();
        let is_seen = (0..40).any(|tick| {
            rig.set_active(sea, tick / period % 2 == 0).unwrap();
            rig.run(1);
            watch.is_flickering(&rig.of(body), 60)
        });
        assert_eq!(is_seen, flickers, "every {period} ticks");
    }
}
