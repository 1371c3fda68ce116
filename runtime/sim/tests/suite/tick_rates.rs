//! Speeds, heights and durations are the same at every tick rate. Each is measured at each rate, and compared with a
//! formula or with 60 Hz. `--nocapture` prints the table.

use bodyc_sim::{Happened, Mode, Projectile, SKIN, Steer, Steering, Thing, Vec3, Volume};

use crate::support::{Case, GRAVITY, Rig, SHAPES, STEERS, bounds, v};

const RATES: [u32; 9] = [60, 20, 24, 30, 50, 64, 128, 144, 240];
const JUMP_SPEED: f64 = 7.6;

/// One measurement at one rate.
struct Reading {
    name: &'static str,
    value: f64,
    /// What it should be. Without this, it should be what it is at 60 Hz.
    formula: Option<f64>,
    /// The speed at which it changes, if it can be out by a tick. For a duration that is 1.
    change_rate: f64,
}

/// A value that must be within 2%.
fn amount(name: &'static str, value: f64) -> Reading {
    Reading { name, value, formula: None, change_rate: 0.0 }
}

/// A time that must be within 2%, or else within one tick of the lower rate.
fn duration(name: &'static str, seconds: f64) -> Reading {
    amount(name, seconds).or_a_tick_at(1.0)
}

impl Reading {
    fn of(self, formula: f64) -> Reading {
        Reading { formula: Some(formula), ..self }
    }

    fn or_a_tick_at(self, change_rate: f64) -> Reading {
        Reading { change_rate, ..self }
    }
}

/// Takes the readings at every rate, in a rig that `measure` is given, and checks them.
fn compare(label: &str, measure: impl Fn(Rig) -> Vec<Reading>) {
    let columns = RATES.map(|rate| {
        let _case = Case(format!("{label} at {rate} Hz"));
        measure(Rig::at_rate(rate))
    });
    let mut faults = Vec::new();
    for (row, standard) in columns[0].iter().enumerate() {
        let wanted = standard.formula.unwrap_or(standard.value);
        assert!(wanted != 0.0, "{label}: the {} measures nothing", standard.name);
        let mut line = format!("{label}: {} = {wanted:.3}:", standard.name);
        let mut is_right = true;
        for (rate, column) in RATES.into_iter().zip(&columns) {
            let error = column[row].value - wanted;
            let one_tick = standard.change_rate / f64::from(rate.min(60));
            is_right &= error.abs() <= (0.02 * wanted.abs()).max(one_tick) + 1e-9;
            line += &format!("  {rate}: {:+.1}%", 100.0 * error / wanted);
        }
        println!("{line}");
        faults.extend((!is_right).then_some(line));
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

/// As [`compare`], under both kinds of steering.
fn compare_steers(label: &str, measure: impl Fn(Rig) -> Vec<Reading>) {
    for steer in STEERS {
        compare(&format!("{label}, {steer:?}"), |rig| measure(rig.with(|rig| rig.steer = steer)));
    }
}

impl Rig {
    /// The seconds until `is_done`, in whole ticks.
    fn time_until(&mut self, is_done: impl Fn(&Rig) -> bool) -> f64 {
        self.until(self.ticks_in(60.0), is_done) as f64 * self.settings().tick_length()
    }

    /// The seconds until `value` rises to `target`, interpolated within the last tick.
    fn time_to(&mut self, target: f64, value: impl Fn(&Rig) -> f64) -> f64 {
        for tick in 0..self.ticks_in(60.0) {
            let before = value(self);
            self.run(1);
            let after = value(self);
            if after >= target {
                return (tick as f64 + (target - before) / (after - before)) * self.settings().tick_length();
            }
        }
        panic!("it never rose to {target}")
    }

    /// How far a thing moves in the next `seconds`.
    fn travel(&mut self, thing: Thing, seconds: f64) -> Vec3 {
        let start = self.at(thing);
        self.wait(seconds);
        self.at(thing) - start
    }

    fn rise(&mut self, thing: Thing, seconds: f64) -> f64 {
        let start = self.at(thing).y;
        self.peak(thing, self.ticks_in(seconds)) - start
    }

    /// Adds a pool 60 m deep, with its surface at zero.
    fn flooded(mut self, change: impl FnOnce(Volume) -> Volume) -> Rig {
        let pool = Volume::liquid("water", bounds([-99.0, -60.0, -99.0], [99.0, 0.0, 99.0]));
        self.add_volume(change(pool)).unwrap();
        self
    }
}

/// Has a body set off along Z, reach `top_speed`, turn round and stop.
fn start_and_stop(rig: &mut Rig, body: Thing, top_speed: f64) -> Vec<Reading> {
    let start = rig.snapshot();
    rig.press(body, Steering::toward(Vec3::Z));
    let mut readings = vec![amount("distance in the first second", rig.travel(body, 1.0).z)];
    rig.wait(2.0);
    readings.push(amount("top speed", rig.travel(body, 1.0).z).of(top_speed));
    let at_speed = rig.snapshot();
    rig.press(body, Steering::toward(Vec3::X));
    readings.push(amount("distance in a second's turn", rig.travel(body, 1.0).length()));
    if rig.steer == Steer::Player {
        rig.restore(&at_speed).unwrap();
        rig.press(body, Steering::default());
        readings.push(amount("time to lose 80%", rig.time_to(-0.2 * top_speed, |rig| -rig.velocity(body).z)));
        rig.restore(&at_speed).unwrap();
        rig.press(body, Steering::default());
        readings.push(amount("stopping distance", rig.travel(body, 4.0).z));
        rig.restore(&start).unwrap();
        rig.press(body, Steering::toward(Vec3::Z));
        readings.push(amount("time to 70%", rig.time_to(0.7 * top_speed, |rig| rig.velocity(body).z)));
    }
    rig.restore(&start).unwrap();
    rig.push(body, [0.0, 0.0, 12.0]).unwrap();
    readings.push(amount("length of a knock", rig.travel(body, 4.0).z));
    readings
}

#[test]
fn walkers_swimmers_and_fliers_start_and_stop_alike() {
    for (body_type, status, top_speed) in
        [("human", None, 9.0), ("human", Some("slowed"), 4.5), ("gecko", None, 3.0)]
    {
        compare_steers(&format!("walking at {top_speed}"), |rig| {
            let mut rig = rig.floored();
            let body = rig.spawn(body_type, [0.0; 3]);
            status.into_iter().for_each(|status| rig.add_status(body, status).unwrap());
            start_and_stop(&mut rig, body, top_speed)
        });
    }
    compare_steers("on ice", |mut rig| {
        rig.model("ice", [0.0; 3]);
        let body = rig.spawn("human", [0.0; 3]);
        start_and_stop(&mut rig, body, 9.0)
    });
    compare_steers("swimming", |rig| {
        let mut rig = rig.flooded(|pool| pool);
        let body = rig.spawn("human", [0.0, -9.0, 0.0]);
        let top_speed = rig.of(body).wears().movement().swim_speed.into();
        start_and_stop(&mut rig, body, top_speed)
    });
    compare_steers("flying", |mut rig| {
        let body = rig.spawn("wisp", [0.0; 3]);
        start_and_stop(&mut rig, body, 4.0)
    });
}

#[test]
fn a_body_slides_along_a_wall_equally_fast() {
    for degrees in [15.0_f64, 30.0, 40.0, 60.0] {
        for body_type in ["human", "wisp"] {
            compare_steers(&format!("{body_type} at {degrees} degrees to a wall"), |rig| {
                let mut rig = rig.floored();
                rig.block([0.41, 0.0, -9.0], [2.0, 9.0, 99.0]);
                let body = rig.spawn(body_type, [0.0; 3]);
                let (sin, cos) = degrees.to_radians().sin_cos();
                rig.press(body, Steering::toward([sin, 0.0, cos]));
                rig.wait(2.0);
                vec![amount("speed", rig.travel(body, 1.0).z)]
            });
        }
    }
}

#[test]
fn stairs_and_slopes_take_as_long_up_and_down() {
    for shape in SHAPES {
        compare_steers(&format!("a {shape} on stairs"), |rig| {
            let mut rig = rig.floored();
            for step in (0..40).map(f64::from) {
                rig.block([-4.0, 0.0, 0.25 * step], [4.0, 0.2 * (step + 1.0), 60.0]);
            }
            let body = rig.spawn(shape, [0.0, 0.0, -3.0]);
            rig.press(body, Steering::toward(Vec3::Z));
            let up = rig.time_to(12.0, |rig| rig.at(body).z);
            rig.teleport(body, [0.0, 8.0, 13.0]).and_then(|()| rig.set_velocity(body, Vec3::ZERO)).unwrap();
            rig.press(body, Steering::toward(-Vec3::Z));
            let down = rig.time_to(3.0, |rig| -rig.at(body).z);
            assert!(rig.landings(body).is_empty(), "it left the stairs");
            vec![amount("time up", up), amount("time down", down)]
        });
    }
    compare_steers("on a ramp", |rig| {
        let mut rig = rig.floored();
        rig.ramp(35.0, 0.0, 40.0, true);
        let body = rig.spawn("human", [0.0, 0.0, -3.0]);
        rig.press(body, Steering::toward(Vec3::Z));
        let up = rig.travel(body, 2.0).y;
        rig.press(body, Steering::toward(-Vec3::Z));
        vec![amount("climb", up), amount("way back", rig.travel(body, 3.0).z)]
    });
}

#[test]
fn a_step_is_climbed_from_rest_and_at_a_crawl_and_a_higher_one_never() {
    for shape in SHAPES {
        compare_steers(&format!("a {shape} at a step"), |rig| {
            let mut rig = rig.floored();
            rig.block([-4.0, 0.0, 0.0], [4.0, 0.35, 9.0]);
            rig.block([-4.0, 0.0, 2.0], [4.0, 0.35 + 0.37, 9.0]);
            let body = rig.spawn(shape, [0.0, 0.0, -0.4 - SKIN]);
            rig.go(body, [0.0, 0.0, 0.3]);
            rig.wait(3.0);
            let crawled = rig.at(body).y;
            rig.go(body, [0.0, 0.0, 10.0]);
            rig.wait(1.0);
            vec![
                amount("height after a crawl", crawled).of(0.355),
                amount("after a run", rig.at(body).y).of(0.355),
            ]
        });
    }
}

#[test]
fn jumps_are_as_high_as_long_and_as_far() {
    for (body_type, gravity) in [("human", GRAVITY), ("moon_walker", GRAVITY / 4.0)] {
        compare_steers(&format!("{body_type} jumping"), |rig| {
            let mut rig = rig.floored();
            let body = rig.spawn(body_type, [0.0; 3]);
            let start = rig.snapshot();
            rig.press(body, Steering::default().jump(true));
            let height = rig.rise(body, 2.0);
            rig.restore(&start).unwrap();
            rig.press(body, Steering::toward(Vec3::Z).jump(true));
            let steered = rig.travel(body, 0.5).z;
            let air_time = 0.5 + rig.time_until(|rig| rig.of(body).is_grounded());
            vec![
                amount("height", height).of(JUMP_SPEED * JUMP_SPEED / (2.0 * gravity)),
                duration("air time", air_time).of(2.0 * JUMP_SPEED / gravity),
                amount("distance steered in the air", steered),
            ]
        });
    }
    compare_steers("a cut jump", |rig| {
        let mut rig = rig.floored();
        let body = rig.spawn("platformer", [0.0; 3]);
        rig.press(body, Steering::default().jump(true));
        // The formula needs the time for which the button was really down.
        rig.wait(0.1);
        let held = rig.ticks() as f64 * rig.settings().tick_length();
        rig.press(body, Steering::default());
        let left = JUMP_SPEED - GRAVITY * held;
        let height = rig.at(body).y - SKIN + rig.rise(body, 1.0);
        let formula = (JUMP_SPEED * JUMP_SPEED - 0.75 * left * left) / (2.0 * GRAVITY);
        // A press that is over before the tick, as a buffered one is, counts as a sixtieth of a second long.
        rig.press(body, Steering::default().jump(true));
        rig.press(body, Steering::default());
        vec![
            amount("share of its height", height / formula).of(1.0),
            amount("a tap's height", rig.rise(body, 1.0)),
        ]
    });
}

#[test]
fn coyote_time_and_the_jump_buffer_last_as_long() {
    compare_steers("a platformer", |mut rig| {
        rig.block([-9.0, -1.0, -9.0], [9.0, 0.0, 0.0]);
        let body = rig.spawn("platformer", [0.0, 0.0, -2.0]);
        let tick_length = rig.settings().tick_length();
        let count_chances = |rig: &mut Rig, most: usize, ticks_to_jump: &dyn Fn(usize) -> usize| {
            let chances = (0..most).filter(|&tick| {
                let before = rig.snapshot();
                rig.press(body, Steering::default().jump(true));
                rig.run(1);
                rig.press(body, Steering::default());
                rig.run(ticks_to_jump(tick));
                let has_jumped = rig.velocity(body).y > 0.0;
                rig.restore(&before).unwrap();
                rig.run(1);
                has_jumped
            });
            chances.count() as f64 * tick_length
        };
        rig.press(body, Steering::toward(Vec3::Z));
        rig.time_until(|rig| !rig.of(body).is_grounded());
        let most = rig.ticks_in(0.3);
        let coyote_time = count_chances(&mut rig, most, &|_| 0);
        rig.teleport(body, [0.0, 1.0, -5.0]).and_then(|()| rig.set_velocity(body, Vec3::ZERO)).unwrap();
        rig.press(body, Steering::default());
        let dropped = rig.snapshot();
        let fall = rig.until(999, |rig| rig.of(body).is_grounded());
        rig.restore(&dropped).unwrap();
        let buffer = count_chances(&mut rig, fall, &|tick| fall - tick);
        vec![duration("coyote time", coyote_time).of(0.1), duration("buffer", buffer).of(0.1)]
    });
}

#[test]
fn falls_take_as_long_and_hurt_as_much() {
    for height in [6.0, 20.0] {
        compare_steers(&format!("a fall of {height} m"), |rig| {
            let mut rig = rig.floored();
            let body = rig.spawn("human", [0.0, height + SKIN, 0.0]);
            let time = rig.time_until(|rig| rig.of(body).is_grounded());
            let speed = (2.0 * GRAVITY * height).sqrt();
            let fall = rig.of(body).wears().fall();
            vec![
                duration("time", time).of(speed / GRAVITY),
                amount("impact", rig.landings(body)[0]).of(speed),
                amount("damage", rig.damage_to(body))
                    .of((speed - f64::from(fall.safe_speed)) * f64::from(fall.damage)),
            ]
        });
    }
    compare("a fall that is stopped short", |rig| {
        let mut rig = rig.floored();
        let tick_length = rig.settings().tick_length();
        let remembered = (0..rig.ticks_in(0.25)).filter(|&ticks| {
            let body = rig.spawn("human", [0.0, 50.0, 0.0]);
            rig.wait(1.0);
            rig.set_velocity(body, Vec3::ZERO).unwrap();
            rig.run(ticks);
            // A floor appears under its feet, so it lands in the next tick.
            let top = rig.at(body).y - SKIN;
            let floor = rig.block([-1.0, top - 1.0, -1.0], [1.0, top, 1.0]);
            rig.run(1);
            let is_remembered = rig.landings(body)[0] > 20.0;
            rig.remove(floor).and_then(|()| rig.remove(body)).unwrap();
            is_remembered
        });
        // The window also holds the last tick of the fall.
        vec![duration("window", (remembered.count() + 1) as f64 * tick_length).of(0.1)]
    });
}

#[test]
fn liquids_carry_sink_harm_and_drown_alike() {
    compare_steers("in a river", |rig| {
        let mut rig = rig.flooded(|pool| pool.current([2.0, 0.0, 0.0]).harm(1.0));
        let [swimmer, knight, diver] = [("human", 0.0), ("knight", 9.0), ("human", 18.0)]
            .map(|(name, z)| rig.spawn(name, [0.0, -4.0, z]));
        rig.press(swimmer, Steering::default().jump(true));
        rig.set_velocity(knight, [0.0, -15.0, 0.0]).unwrap();
        let plunge = rig.travel(knight, 1.0).y;
        let harm = rig.damage_to(diver);
        let drift = rig.travel(diver, 2.0).x;
        let sinking = -rig.travel(knight, 1.0).y;
        let breath = 4.0 + rig.time_until(|rig| rig.of(diver).breath() == 0.0);
        let health = rig.of(diver).health();
        rig.wait(1.0);
        let human = rig.of(diver).wears();
        vec![
            amount("plunge", plunge),
            amount("sinking speed", sinking).of(human.movement().sink_speed.into()),
            amount("harm", harm).of(1.0),
            amount("drift", drift).of(4.0),
            amount("breath", breath).of(human.breath().into()),
            amount("drowning", health - rig.of(diver).health()).of(1.0 + f64::from(human.drown_damage())),
            amount("depth afloat", rig.at(swimmer).y).of(-0.45),
        ]
    });
    compare_steers("at a shore", |rig| {
        let mut rig = rig.flooded(|pool| pool);
        rig.block([-9.0, -9.0, 4.0], [9.0, 0.3, 99.0]);
        let body = rig.spawn("human", [0.0, -0.45, 0.0]);
        rig.press(body, Steering::toward(Vec3::Z));
        // The leap starts in a whole tick, and ends in one.
        vec![amount("time to get out", rig.time_to(8.0, |rig| rig.at(body).z)).or_a_tick_at(2.0)]
    });
}

#[test]
fn ladders_walls_and_ropes_are_climbed_equally_fast() {
    for (body_type, mode) in [("human", Mode::Climb), ("gecko", Mode::Wall)] {
        compare_steers(&format!("{mode:?}"), |rig| {
            let mut rig = rig.floored();
            rig.block([-9.0, 0.0, 0.0], [9.0, 12.0, 99.0]);
            if mode == Mode::Climb {
                rig.add_volume(Volume::ladder(bounds([-0.5, 0.0, -0.3], [0.5, 12.0, 0.0]))).unwrap();
            }
            let body = rig.spawn(body_type, [0.0, 0.0, -1.0]);
            rig.press(body, Steering::toward(Vec3::Z));
            rig.wait(1.0);
            assert_eq!(rig.of(body).mode(), mode);
            let movement = rig.of(body).wears().movement();
            let speed = if mode == Mode::Climb { movement.climb_speed } else { movement.speed };
            let climbed = rig.travel(body, 1.0).y;
            let rest = rig.time_to(3.0, |rig| rig.at(body).z);
            vec![
                amount("speed", climbed).of(speed.into()),
                // Taking hold, reaching the top and letting go each wait for a tick.
                amount("time to the top", 2.0 + rest).or_a_tick_at(3.0),
            ]
        });
    }
    for (body_type, pitch) in [("human", 90.0), ("human", 0.0), ("wisp", 30.0)] {
        compare_steers(&format!("{body_type} on a rope at {pitch} degrees"), |rig| {
            let mut rig = rig.floored();
            rig.block([-99.0, 50.0, -99.0], [99.0, 51.0, 99.0]);
            rig.block([-99.0, 0.0, 40.0], [99.0, 51.0, 41.0]);
            let body = rig.spawn(body_type, [0.0; 3]);
            rig.look(body, 0.0, pitch).and_then(|()| rig.fire_rope(body)).unwrap();
            let flight = rig.time_until(|rig| rig.of(body).hook().unwrap().anchor.is_some());
            // The rope has already pulled for one tick.
            rig.run(rig.ticks_in(1.0) - 1);
            vec![
                duration("the hook's flight", flight),
                amount("distance", rig.at(body).length()),
                amount("speed", rig.velocity(body).length()),
            ]
        });
    }
}

#[test]
fn statuses_stamina_eyes_and_sleep_keep_their_times() {
    compare_steers("an athlete", |rig| {
        let mut rig = rig.floored();
        let body = rig.spawn("athlete", [0.0; 3]);
        rig.add_status(body, "shrunk").unwrap();
        rig.wait(0.5);
        let left = rig.of(body).statuses().next().unwrap().1.unwrap();
        let status = 0.5 + rig.time_until(|rig| rig.of(body).statuses().len() == 0);
        rig.press(body, Steering::toward(Vec3::Z).sprint(true));
        rig.wait(1.0);
        let sprint_speed = rig.velocity(body).z;
        let sprint = 1.0 + rig.time_until(|rig| rig.of(body).stamina() < 1e-6);
        rig.press(body, Steering::default());
        let recovery = rig.time_to(1.0, |rig| rig.of(body).stamina());
        let standing = rig.of(body).eye_height();
        rig.press(body, Steering::default().crouch(true));
        let eyes = rig.time_to(0.55, |rig| standing - rig.of(body).eye_height());
        vec![
            amount("status left", left).of(0.5),
            amount("status", status).of(1.0),
            amount("sprint speed", sprint_speed),
            amount("sprint", sprint).of(2.0),
            amount("recovery", recovery),
            amount("eyes", eyes),
        ]
    });
    compare("a crate", |rig| {
        let mut settings = *rig.settings();
        settings.sleep = true;
        let mut rig = Rig::set_up(|usual| *usual = settings).floored();
        let prop = rig.model("crate", [0.0, SKIN, 0.0]);
        vec![duration("time to sleep", rig.time_until(|rig| rig.solid(prop).unwrap().is_asleep())).of(0.5)]
    });
    compare("two bodies in one place", |rig| {
        let mut rig = rig.floored();
        let [left, right] = [-0.01, 0.01].map(|x| rig.spawn("giant", [x, 0.0, 0.0]));
        vec![amount("time to part", rig.time_to(1.2, |rig| rig.at(right).x - rig.at(left).x)).of(1.18 / 6.0)]
    });
}

#[test]
fn projectiles_fly_the_same_arc_and_last_as_long() {
    compare("a grenade", |rig| {
        let mut rig = rig.floored();
        let mut grenade = Projectile::new([0.0, 1e-3, 0.0], [0.0, 15.0, 20.0]);
        grenade.gravity = true;
        let grenade = rig.launch(grenade).unwrap();
        let mut spark = Projectile::new([0.0, 1.0, 0.0], Vec3::X);
        spark.lifetime = 1.7;
        let spark = rig.launch(spark).unwrap();
        let lifetime = rig.time_until(|rig| rig.count(spark, |what| what == Happened::Expired) == 1);
        let hits =
            rig.seen(
                grenade,
                |what| if let Happened::Struck { point, .. } = what { Some(point.z) } else { None },
            );
        vec![amount("range", hits[0]).of(2.0 * 15.0 * 20.0 / GRAVITY), duration("lifetime", lifetime).of(1.7)]
    });
}

#[test]
fn lifts_turntables_and_conveyors_carry_equally_fast() {
    compare_steers("riders", |mut rig| {
        let [lift, table, belt] = [0.0, 20.0, 40.0]
            .map(|x| rig.add(&bodyc_sim::Solid::between([-5.0, -1.0, -5.0], [5.0, 0.0, 5.0]), [x, 0.0, 0.0]));
        rig.set_path(lift, &[v(0.0, 3.0, 4.0)], 2.5, 0.5).unwrap();
        rig.set_spin(table, [0.0, 45.0, 0.0]).and_then(|()| rig.set_conveyor(belt, [0.0, 0.0, 2.0])).unwrap();
        let [lifted, turned, conveyed] = [0.0, 23.0, 40.0].map(|x| rig.spawn("human", [x, 0.0, 0.0]));
        let cargo = rig.model("crate", [3.0, SKIN, 0.0]);
        rig.wait(2.0);
        let mut readings = vec![
            amount("turn", rig.of(turned).yaw()).of(90.0),
            amount("orbit", rig.at(turned).z).of(-3.0),
            amount("belt", rig.at(conveyed).z).of(4.0),
        ];
        // The lift has gone up for 2 s, waited, and come half of the way back.
        rig.wait(1.5);
        readings
            .extend([amount("rider", rig.at(lifted).y).of(1.5), amount("cargo", rig.at(cargo).z).of(2.0)]);
        readings
    });
}

#[test]
fn props_fly_bounce_slide_and_are_pushed_alike() {
    compare("a crate", |rig| {
        let mut rig = rig.floored();
        let [thrown, slid] = [0.0, 5.0].map(|x| rig.model("crate", [x, SKIN, 0.0]));
        rig.wait(0.5);
        rig.push(thrown, [0.0, 8.0, 0.0]).unwrap();
        let height = rig.rise(thrown, 1.0);
        rig.push(slid, [0.0, 0.0, 6.0]).unwrap();
        let slide = rig.travel(slid, 2.0).z;
        rig.push(slid, [0.0, 0.0, 6.0]).unwrap();
        let slide_time = rig.time_to(-1.0, |rig| -rig.velocity(slid).z);
        let ball = rig.model("ball", [10.0, 10.0, 0.0]);
        rig.retune(ball, |tuning| tuning.restitution = Some(0.7));
        let fall = rig.travel(ball, 0.5).y;
        rig.time_until(|rig| rig.velocity(ball).y > 0.0);
        vec![
            amount("throw", height),
            amount("slide", slide),
            amount("time to slow", slide_time),
            amount("fall", fall),
            amount("impact", rig.landings(ball)[0]).of((2.0 * GRAVITY * 10.0).sqrt()),
            amount("bounce", rig.peak(ball, rig.ticks_in(1.0))),
        ]
    });
    compare("a crate on a slope", |mut rig| {
        rig.ramp(40.0, 0.0, 60.0, true);
        let prop = rig.model("ball", [0.0, 50.0 * 40.0_f64.to_radians().tan() + 0.16, 50.0]);
        vec![amount("slide", rig.travel(prop, 2.0).length())]
    });
    for mass in [5.0, 80.0, 400.0] {
        compare_steers(&format!("pushing {mass} kg"), |rig| {
            let mut rig = rig.floored();
            let prop = rig.model("crate", [0.0, SKIN, 1.0]);
            rig.retune(prop, |tuning| tuning.mass = Some(mass));
            let body = rig.spawn("cylinder", [0.0; 3]);
            rig.press(body, Steering::toward(Vec3::Z));
            rig.wait(3.0);
            vec![amount("speed", rig.travel(prop, 2.0).z / 2.0)]
        });
    }
}
