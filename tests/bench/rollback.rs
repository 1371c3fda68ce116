//! Benchmarks a frame of rollback in a 16-player shooter, beside the ticks that it runs.

use bodyc_runtime::Generation;
use bodyc_sim::{Checkpoint, Placement, Settings, Simulation, Solid, Spawn, Steer, Steering, Thing, Vec3};

use crate::bake::bake_types;
use crate::level::{ground, noise};
use crate::measure::{alternating_in_process, report_in};

const TYPES: &str = "[body.player]
shape = { kind = 'capsule', height = 1.8, radius = 0.4 }
part.torso = { kind = 'capsule', height = 1.5, radius = 0.25, at = [0, 0.75, 0] }
part.head = { kind = 'sphere', radius = 0.13, at = [0, 1.65, 0], damage = 2 }
[model.rock]
shape = { kind = 'box', width = 2, height = 2, depth = 2 }
";

const PLAYERS: usize = 16;
const LIFTS: usize = 4;
/// A frame goes back by one tick fewer than this, and then runs this many.
const DEPTH: usize = 8;
/// So many frames are timed at once.
const FRAMES: usize = 200;

struct Shooter {
    sim: Simulation,
    players: Vec<Thing>,
    ring: [Checkpoint; DEPTH],
}

/// A square of rolling ground, with two triangles to the square metre.
fn terrain(side: u32) -> Solid {
    let place = |index: u32| index as f32 - side as f32 / 2.0;
    let corners = (0..=side).flat_map(|row| (0..=side).map(move |column| (place(column), place(row))));
    let cells = (0..side).flat_map(|row| (0..side).map(move |column| row * (side + 1) + column));
    let triangles =
        cells.flat_map(|at| [[at, at + side + 1, at + 1], [at + 1, at + side + 1, at + side + 2]]);
    Solid::triangles(corners.map(|(x, z)| [x, ground(x, z), z]).collect(), triangles.collect()).unwrap()
}

impl Shooter {
    /// At a `size` of 1, the level has 131,072 triangles and 2,000 models. A larger one has the same middle.
    fn new(pack: &Generation, size: usize) -> Shooter {
        let mut sim = Simulation::new(pack.clone(), Settings::default()).unwrap();
        sim.add_solid(&terrain(256 * size as u32), Placement::default()).unwrap();
        let spot = |index: usize, stream: u64, width: f32| {
            let [x, z] = [0, 1].map(|axis| (noise(index, stream + axis) - 0.5) * width);
            Vec3::from([x, ground(x, z), z].map(f64::from))
        };
        let outer = (0..)
            .map(|index| spot(index, 5, 250.0 * size as f32))
            .filter(|at| at.x.abs().max(at.z.abs()) > 125.0);
        let rocks = (0..2000).map(|index| spot(index, 1, 250.0)).chain(outer).take(2000 * size * size);
        for (index, at) in rocks.enumerate() {
            let rock = sim.add_model("rock", Placement::at(at - Vec3::Y * 0.5)).unwrap();
            if index < LIFTS {
                sim.set_path(rock, &[at + Vec3::Y * 4.0], 1.0, 1.0).unwrap();
            }
        }
        let spawn = |index| Spawn::at(spot(index, 3, 60.0) + Vec3::Y * 2.0).steer(Steer::Player);
        let players = (0..PLAYERS).map(|index| sim.spawn("player", spawn(index)).unwrap()).collect();
        let mut shooter = Shooter { sim, players, ring: Default::default() };
        (0..60).for_each(|_| shooter.save_and_tick());
        shooter
    }

    /// Each player runs in a circle, and jumps now and then.
    fn tick(&mut self) {
        let tick = self.sim.ticks() as usize;
        for (index, &player) in self.players.iter().enumerate() {
            let phase = tick + 23 * index;
            self.sim.look(player, (phase % 360) as f64, 0.0).unwrap();
            self.sim.steer(player, Steering::keys(1.0, 0.0).jump(phase.is_multiple_of(180))).unwrap();
        }
        self.sim.tick();
    }

    fn save_and_tick(&mut self) {
        self.sim.save_checkpoint(&mut self.ring[self.sim.ticks() as usize % DEPTH]);
        self.tick();
    }

    /// One restore, eight ticks with a checkpoint each, and one hash.
    fn frame(&mut self) {
        let oldest = (self.sim.ticks() as usize + 1) % DEPTH;
        self.sim.restore_checkpoint(&self.ring[oldest]).unwrap();
        (0..DEPTH).for_each(|_| self.save_and_tick());
        std::hint::black_box(self.sim.hash());
    }
}

pub fn beside_its_ticks() {
    let pack = Generation::new(bake_types(TYPES)).unwrap();
    let [mut usual, mut plain, mut large] = [1, 1, 3].map(|size| Shooter::new(&pack, size));
    let frames = |shooter: &mut Shooter| (0..FRAMES).for_each(|_| shooter.frame());
    let micros = |millis: f64| 1e3 * millis / FRAMES as f64;

    let ticks = || (0..FRAMES * DEPTH).for_each(|_| plain.tick());
    let (ours, baseline) = alternating_in_process(21, || frames(&mut usual), ticks);
    report_in(
        "µs",
        ("a frame of rollback, CPU", micros(ours.cpu)),
        ("eight ticks alone", micros(baseline.cpu)),
    );

    usual = Shooter::new(&pack, 1);
    let (ours, baseline) = alternating_in_process(21, || frames(&mut large), || frames(&mut usual));
    report_in(
        "µs",
        ("a frame on nine times the level", micros(ours.cpu)),
        ("on the usual one", micros(baseline.cpu)),
    );

    let [rolled_back, straight] = [Shooter::frame, Shooter::tick].map(|step| {
        let mut shooter = Shooter::new(&pack, 1);
        let start = shooter.sim.snapshot().len();
        shooter.sim.start_recording();
        (0..600).for_each(|_| step(&mut shooter));
        (shooter.sim.finish_recording().unwrap().len() - start) as f64 / 10.0 / 1e3
    });
    report_in("kB", ("a second of a replay with rollback", rolled_back), ("without", straight));
}
