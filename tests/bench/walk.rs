//! Benchmarks the simulation: the cost of one body's tick, and how cost grows with bodies and props.

use std::process::Command;

use bodyc_runtime::Generation;
use bodyc_sim::{Placement, Settings, Simulation, Solid, Spawn, Steering};

use crate::bake::bake_types;
use crate::level::{self, Level};
use crate::measure::{alternating_in_process, report};
use crate::walkers::Walkers;

/// Tells this program to do nothing but walk, for so many ticks, with spacing on or off: `300 true PACK`.
const WALK_REQUEST: &str = "BODYC_BENCH_WALK";
const WARM_UP_TICKS: usize = 60;
const TICKS: usize = 240;

const CRATE: &str = "[model.crate]
shape = { kind = 'box', width = 1, height = 1, depth = 1 }
physics.immovable = false
";

fn walker_and_crate() -> Vec<u8> {
    bake_types(&[level::TYPES, CRATE].concat())
}

/// If [`instructions`] started this process under callgrind, runs the walk and returns true.
pub fn walk_if_counted() -> bool {
    let Ok(request) = std::env::var(WALK_REQUEST) else { return false };
    let [ticks, spacing, pack] = Vec::from_iter(request.splitn(3, ' '))[..] else { panic!("{request}") };
    let mut walkers = Walkers::new(
        Generation::new(std::fs::read(pack).unwrap()).unwrap(),
        &Level::new(),
        spacing == "true",
    );
    (0..ticks.parse().unwrap()).for_each(|_| walkers.tick());
    true
}

/// Counts instructions under callgrind, since a busy machine does not change that count.
pub fn instructions() {
    let folder = tempfile::tempdir().unwrap();
    let pack = folder.path().join("walk.bodypack");
    std::fs::write(&pack, walker_and_crate()).unwrap();
    let count = |ticks: usize, spacing: bool| {
        let mut valgrind = Command::new("valgrind");
        valgrind
            .args(["--tool=callgrind", "--callgrind-out-file=/dev/null"])
            .arg(std::env::current_exe().unwrap());
        let output =
            valgrind.env(WALK_REQUEST, format!("{ticks} {spacing} {}", pack.display())).output().ok()?;
        let text = String::from_utf8_lossy(&output.stderr);
        text.split("Collected :").nth(1)?.split_whitespace().next()?.parse::<usize>().ok()
    };
    for spacing in [true, false] {
        // Subtracting the shorter run removes the cost of building the level.
        match count(WARM_UP_TICKS + TICKS, spacing).zip(count(WARM_UP_TICKS, spacing)) {
            Some((long, short)) => println!(
                "  spacing {spacing}: {} instructions a body-tick",
                (long - short) / (TICKS * level::BODIES)
            ),
            None => return println!("  not measured: valgrind is needed"),
        }
    }
}

/// As many walkers as crates, on a floor that grows with them. The crates stand in twos, and get shoved.
fn walkers_and_crates(pack: &Generation, count: usize) -> Simulation {
    let mut settings = Settings::default();
    settings.max_bodies = 2 * count;
    settings.max_contacts = 2 * count;
    let mut sim = Simulation::new(pack.clone(), settings).unwrap();
    sim.add_solid(&Solid::between([-9e3, -1.0, -9e3], [9e3, 0.0, 9e3]), Placement::default()).unwrap();
    let side = count.isqrt();
    let place = |index: usize| [(index % side) as f64 * 4.0, (index / side) as f64 * 4.0];
    for index in 0..count {
        let ([x, z], [crate_x, crate_z]) = (place(index), place(index & !1));
        let body = sim.spawn("walker", Spawn::at([x, 0.0, z])).unwrap();
        let heading = f64::from(level::noise(index, 9)) * std::f64::consts::TAU;
        sim.steer(body, Steering::toward([heading.sin(), 0.0, heading.cos()])).unwrap();
        sim.add_model(
            "crate",
            Placement::at([crate_x + 2.0, 0.01 + 1.01 * (index % 2) as f64, crate_z + 2.0]),
        )
        .unwrap();
    }
    sim
}

pub fn growth() {
    let pack = Generation::new(walker_and_crate()).unwrap();
    let [mut large, mut small] = [10_000, 1_000].map(|count| walkers_and_crates(&pack, count));
    let run = |sim: &mut Simulation| (0..10).for_each(|_| sim.tick());
    let (ours, baseline) = alternating_in_process(15, || run(&mut large), || run(&mut small));
    assert_eq!((large.overflow(), small.overflow()), Default::default());
    report(
        ("a tick of 10,000 bodies and 10,000 props, CPU", ours.cpu / 10.0),
        ("of 1,000 of each", baseline.cpu / 10.0),
    );
}
