//! The test rig: a simulation with its own frame of reference, so that one test serves every world, place and
//! heading.

// Other crates run part of this suite in their own world.
#![allow(dead_code)]

use std::fmt::Debug;
use std::ops::{Deref, DerefMut};
use std::sync::LazyLock;

use bodyc_runtime::{Generation, Shape};
use bodyc_sim::{
    BodyView, Bounds, Happened, Placement, Pose, Rotation, Settings, Simulation, Solid, Spawn, Steer,
    Steering, Thing, Tuning, Vec3,
};

pub const SHAPES: [&str; 4] = ["capsule", "cylinder", "sphere", "box"];
pub const BLOCKERS: [&str; 3] = ["bouncer", "box_bouncer", "cylinder_bouncer"];
pub const STEERS: [Steer; 2] = [Steer::Direct, Steer::Player];
pub const GRAVITY: f64 = 22.6;

/// One implementation of `World` to run the tests in.
pub struct WorldUnderTest {
    pub name: &'static str,
    pub holds_only_boxes: bool,
    pub make: fn(Generation, Settings) -> Simulation,
}

pub fn build(path: impl Into<std::path::PathBuf>) -> Generation {
    let baked = bodyc::Build::new(path).tell_cargo(false).run().unwrap_or_else(|error| panic!("{error}"));
    Generation::new(baked.pack()).unwrap()
}

/// The pack of `types.toml`.
pub fn pack() -> Generation {
    static PACK: LazyLock<Generation> =
        LazyLock::new(|| build(concat!(env!("CARGO_MANIFEST_DIR"), "/../sim/tests/suite/types.toml")));
    PACK.clone()
}

pub fn bake(types: &str) -> Generation {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("types.toml"), types).unwrap();
    build(folder.path())
}

/// `CASES=100` makes the seeded searches a hundred times as long.
pub fn cases(usual: u64) -> u64 {
    usual * std::env::var("CASES").map_or(1, |factor| factor.parse().unwrap())
}

pub fn v(x: f64, y: f64, z: f64) -> Vec3 {
    Vec3::new(x, y, z)
}

pub trait Near: Copy + Debug {
    fn apart(self, other: Self) -> f64;
}

impl Near for f64 {
    fn apart(self, other: f64) -> f64 {
        (self - other).abs()
    }
}

impl Near for Vec3 {
    fn apart(self, other: Vec3) -> f64 {
        (self - other).length()
    }
}

#[track_caller]
pub fn assert_near<T: Near>(got: T, want: T, within: f64) {
    assert!(got.apart(want) <= within, "{got:?} is not within {within} of {want:?}");
}

/// Prints which case of a loop was running, if the test panics.
pub struct Case(pub String);

impl Drop for Case {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("in the case: {}", self.0);
        }
    }
}

/// The simplest world that can hold a test's level.
#[derive(Clone, Copy, PartialEq)]
pub enum Needs {
    Boxes,
    Solids,
}

/// A simulation and its event log. Every vector that its methods take or return is in `frame`.
pub struct Rig {
    pub sim: Simulation,
    pub frame: Pose,
    pub yaw: f64,
    /// The body type that [`Rig::walker`] spawns.
    pub shape: &'static str,
    pub steer: Steer,
    /// Every event so far.
    pub log: Vec<(Thing, Happened)>,
    _case: Case,
}

/// Runs `test` in each world that can hold the level, at the origin and 5 km from it, at several headings.
pub fn each_frame(needs: Needs, mut test: impl FnMut(&dyn Fn() -> Rig)) {
    for world in crate::WORLDS.iter().filter(|world| needs == Needs::Boxes || !world.holds_only_boxes) {
        let yaws = if world.holds_only_boxes { [0.0, 90.0, 180.0] } else { [0.0, 37.0, 251.0] };
        for (yaw, origin) in
            yaws.into_iter().flat_map(|yaw| [(yaw, Vec3::ZERO), (yaw, v(3000.1, 200.3, -4000.7))])
        {
            test(&|| Rig::new(world, Settings::default(), origin, yaw));
        }
    }
}

/// As [`each_frame`], for each of the four shapes.
pub fn each_shape(needs: Needs, mut test: impl FnMut(&dyn Fn() -> Rig)) {
    for shape in SHAPES {
        let _case = Case(shape.into());
        each_frame(needs, |make| test(&|| make().with(|rig| rig.shape = shape)));
    }
}

/// Runs `test` in each world at the origin, under both kinds of steering.
pub fn each_steer(needs: Needs, mut test: impl FnMut(&dyn Fn() -> Rig)) {
    for steer in STEERS {
        let _case = Case(format!("{steer:?}"));
        each_world(needs, |make| test(&|| make().with(|rig| rig.steer = steer)));
    }
}

pub fn each_world(needs: Needs, mut test: impl FnMut(&dyn Fn() -> Rig)) {
    for world in crate::WORLDS.iter().filter(|world| needs == Needs::Boxes || !world.holds_only_boxes) {
        test(&|| Rig::new(world, Settings::default(), Vec3::ZERO, 0.0));
    }
}

impl Rig {
    pub fn new(world: &WorldUnderTest, settings: Settings, origin: Vec3, yaw: f64) -> Rig {
        Rig {
            sim: (world.make)(pack(), settings),
            frame: Pose::new(origin, Rotation::from_yaw(yaw)),
            yaw,
            shape: "capsule",
            steer: Steer::Direct,
            log: Vec::new(),
            _case: Case(format!("{} at {origin:?}, yaw {yaw}", world.name)),
        }
    }

    /// A rig in the first world, at the origin.
    pub fn plain() -> Rig {
        Rig::set_up(|_| {})
    }

    pub fn set_up(change: impl FnOnce(&mut Settings)) -> Rig {
        let mut settings = Settings::default();
        change(&mut settings);
        Rig::new(&crate::WORLDS[0], settings, Vec3::ZERO, 0.0)
    }

    pub fn at_rate(tick_rate: u32) -> Rig {
        Rig::set_up(|settings| settings.tick_rate = tick_rate)
    }

    pub fn with(mut self, change: impl FnOnce(&mut Rig)) -> Rig {
        change(&mut self);
        self
    }

    /// Adds a floor whose top is at zero.
    pub fn floored(self) -> Rig {
        self.with(|rig| _ = rig.block([-500.0, -1.0, -500.0], [500.0, 0.0, 500.0]))
    }

    pub fn point(&self, local: impl Into<Vec3>) -> Vec3 {
        self.frame.apply(local.into())
    }

    pub fn vector(&self, local: impl Into<Vec3>) -> Vec3 {
        self.frame.rotation * local.into()
    }

    pub fn local(&self, vector: Vec3) -> Vec3 {
        Rotation::from_yaw(-self.yaw) * vector
    }

    pub fn placement(&self, at: impl Into<Vec3>) -> Placement {
        Placement::at(self.point(at)).yaw(self.yaw)
    }

    pub fn add(&mut self, solid: &Solid, at: impl Into<Vec3>) -> Thing {
        self.sim.add_solid(solid, self.placement(at)).unwrap()
    }

    pub fn block(&mut self, min: [f64; 3], max: [f64; 3]) -> Thing {
        self.add(&Solid::between(min, max), Vec3::ZERO)
    }

    pub fn lift(&mut self, min: [f64; 3], max: [f64; 3], velocity: [f64; 3]) -> Thing {
        self.sim
            .add_solid(&Solid::between(min, max), self.placement(Vec3::ZERO).velocity(self.vector(velocity)))
            .unwrap()
    }

    /// A slope 8 m wide that starts at `z` and rises toward +Z for `run`, as a hull or as two triangles.
    pub fn ramp(&mut self, degrees: f64, z: f64, run: f64, is_hull: bool) -> Thing {
        let height = (run * degrees.to_radians().tan()) as f32;
        let depth = run as f32;
        if is_hull {
            return self
                .add(&Solid::shape(Shape::Ramp { width: 8.0, height, depth }), [0.0, 0.0, z + run / 2.0]);
        }
        let points = vec![[-4.0, 0.0, 0.0], [4.0, 0.0, 0.0], [-4.0, height, depth], [4.0, height, depth]];
        self.add(&Solid::triangles(points, vec![[0, 2, 1], [1, 2, 3]]).unwrap(), [0.0, 0.0, z])
    }

    pub fn model(&mut self, name: &str, at: [f64; 3]) -> Thing {
        self.sim.add_model(name, self.placement(at)).unwrap()
    }

    /// Tunes a solid or prop, starting from its type's values.
    pub fn retune(&mut self, thing: Thing, change: impl FnOnce(&mut Tuning)) {
        let mut tuning = Tuning::default();
        change(&mut tuning);
        self.sim.tune(thing, tuning).unwrap();
    }

    pub fn spawn(&mut self, body_type: &str, at: [f64; 3]) -> Thing {
        self.sim.spawn(body_type, Spawn::at(self.point(at)).yaw(self.yaw).steer(self.steer)).unwrap()
    }

    pub fn walker(&mut self, at: [f64; 3]) -> Thing {
        self.spawn(self.shape, at)
    }

    /// How far the walker reaches along a level direction. A box does not turn with the frame.
    pub fn reach(&self, direction: [f64; 3]) -> f64 {
        let world = self.vector(direction);
        if self.shape == "box" { 0.4 * (world.x.abs() + world.z.abs()) } else { 0.4 }
    }

    pub fn go(&mut self, body: Thing, velocity: [f64; 3]) {
        self.sim.steer(body, Steering::velocity(self.vector(velocity))).unwrap();
    }

    pub fn press(&mut self, body: Thing, steering: Steering) {
        self.sim.steer(body, steering).unwrap();
    }

    pub fn run(&mut self, ticks: usize) {
        for _ in 0..ticks {
            self.sim.tick();
            self.log.extend(self.sim.events().iter().map(|event| (event.thing, event.what)));
        }
    }

    /// The nearest number of ticks to this many seconds.
    pub fn ticks_in(&self, seconds: f64) -> usize {
        (seconds * f64::from(self.sim.settings().tick_rate)).round() as usize
    }

    pub fn wait(&mut self, seconds: f64) {
        self.run(self.ticks_in(seconds));
    }

    /// Runs until `is_done`, and returns how many ticks that took.
    #[track_caller]
    pub fn until(&mut self, most: usize, is_done: impl Fn(&Rig) -> bool) -> usize {
        for ticks in 1..=most {
            self.run(1);
            if is_done(self) {
                return ticks;
            }
        }
        panic!("it had not happened after {most} ticks")
    }

    /// The greatest height that a body or prop reaches in so many ticks.
    pub fn peak(&mut self, thing: Thing, ticks: usize) -> f64 {
        (0..ticks).fold(self.at(thing).y, |peak, _| {
            self.run(1);
            peak.max(self.at(thing).y)
        })
    }

    pub fn of(&self, body: Thing) -> BodyView<'_> {
        self.sim.body(body).unwrap()
    }

    pub fn at(&self, thing: Thing) -> Vec3 {
        let position =
            self.sim.solid(thing).map_or_else(|_| self.of(thing).position(), |solid| solid.pose().position);
        self.local(position - self.frame.position)
    }

    pub fn velocity(&self, thing: Thing) -> Vec3 {
        self.local(self.sim.solid(thing).map_or_else(|_| self.of(thing).velocity(), |solid| solid.velocity()))
    }

    pub fn height(&self, body: Thing) -> f64 {
        self.of(body).shape().height().into()
    }

    /// The values that `pick` returns for the events of `thing`.
    pub fn seen<T>(&self, thing: Thing, pick: impl Fn(Happened) -> Option<T>) -> Vec<T> {
        self.log.iter().filter(|(subject, _)| *subject == thing).filter_map(|&(_, what)| pick(what)).collect()
    }

    pub fn count(&self, thing: Thing, is_it: impl Fn(Happened) -> bool) -> usize {
        self.seen(thing, |what| is_it(what).then_some(())).len()
    }

    pub fn landings(&self, thing: Thing) -> Vec<f64> {
        self.seen(thing, |what| if let Happened::Landed { speed, .. } = what { Some(speed) } else { None })
    }

    pub fn damage_to(&self, thing: Thing) -> f64 {
        self.seen(thing, |what| if let Happened::Damaged { amount, .. } = what { Some(amount) } else { None })
            .iter()
            .sum()
    }
}

/// A player on a floor.
pub fn player(body_type: &str, at: [f64; 3]) -> (Rig, Thing) {
    let mut rig = Rig::plain().floored().with(|rig| rig.steer = Steer::Player);
    let body = rig.spawn(body_type, at);
    (rig, body)
}

/// A floor, and a block 6 m high from z = 0 on.
pub fn tower(make: &dyn Fn() -> Rig) -> Rig {
    make().floored().with(|rig| _ = rig.block([-5.0, 0.0, 0.0], [5.0, 6.0, 9.0]))
}

pub fn bounds(min: [f64; 3], max: [f64; 3]) -> Bounds {
    Bounds::new(min, max)
}

/// A flat grid of two triangles a metre, from `-half` to `half`.
pub fn grid(half: u32, height: impl Fn(f32, f32) -> f32) -> (Vec<[f32; 3]>, Vec<[u32; 3]>) {
    let side = 2 * half + 1;
    let place = |index: u32| index as f32 - half as f32;
    let points = (0..side * side)
        .map(|at| [place(at % side), height(place(at % side), place(at / side)), place(at / side)]);
    let cells = (0..side * (side - 1)).filter(|at| at % side < side - 1);
    (
        points.collect(),
        cells.flat_map(|at| [[at, at + side, at + 1], [at + 1, at + side, at + side + 1]]).collect(),
    )
}

impl Deref for Rig {
    type Target = Simulation;

    fn deref(&self) -> &Simulation {
        &self.sim
    }
}

impl DerefMut for Rig {
    fn deref_mut(&mut self) -> &mut Simulation {
        &mut self.sim
    }
}
