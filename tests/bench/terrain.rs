//! Benchmarks what is shared between the simulations of one large terrain: scenes, a reload, and a second simulation.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use bodyc_runtime::Generation;
use bodyc_sim::{Placement, Settings, Simulation};
use tempfile::TempDir;

use crate::bake::bake;
use crate::level::{self, ground};
use crate::measure::{alternating, cost, report};
use crate::target::Target;
use crate::{art, process};

/// Each cell is two triangles, which makes 131,072.
const CELLS: u16 = 256;

const SCENE: &str = "ticks = 30
solid.ground.model = 'terrain'
body.hero = { type = 'walker', at = [0, 0.1, 0] }
expect = [{ body = 'hero', stands_on = 'ground' }]
";

fn project(health: u32, scenes: usize) -> TempDir {
    let point = |column: u16, row: u16| {
        let [x, z] = [column, row].map(|index| f32::from(index) - f32::from(CELLS / 2));
        [x, ground(x, z), z]
    };
    let cells = (0..CELLS).flat_map(|row| (0..CELLS).map(move |column| (column, row)));
    let triangles = cells.flat_map(|(x, z)| {
        [
            [point(x, z), point(x, z + 1), point(x + 1, z)],
            [point(x + 1, z), point(x, z + 1), point(x + 1, z + 1)],
        ]
    });
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, bytes: &[u8]| fs::write(folder.path().join(name), bytes).unwrap();
    write("terrain.glb", &art::glb(&[("terrain_WALK", triangles.collect())]));
    let types = format!("{}health = {health}\n[model.terrain]\nmesh = 'terrain.glb'\n", level::TYPES);
    write("types.toml", types.as_bytes());
    (0..scenes).for_each(|scene| write(&format!("s{scene}.scene.toml"), SCENE.as_bytes()));
    folder
}

pub fn twenty_scenes() {
    let test = |project: &Path| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_bodyc"));
        process::cost(command.arg("test").arg(project).stdout(Stdio::null()).stderr(Stdio::null()))
    };
    let [many, few] = [20, 1].map(|scenes| project(100, scenes));
    let (twenty, one) = alternating(9, || test(many.path()), || test(few.path()));
    Target { must: 1.5, aim: 1.1 }
        .print_verdict(report(("`bodyc test` of twenty scenes, CPU", twenty.cpu), ("of one", one.cpu)));
}

pub fn reload_and_second_simulation() {
    let [before, after] = [100, 101].map(|health| bake(project(health, 0).path()));
    let open = |bytes: &[u8]| Generation::new(bytes).unwrap();
    let load = |pack: &Generation| {
        let mut sim = Simulation::new(pack.clone(), Settings::default()).unwrap();
        sim.add_model("terrain", Placement::default()).unwrap();
        sim
    };
    let first_load = || cost(|| drop(load(&open(&before))));
    let target = Target { must: 0.1, aim: 0.01 };

    let reload = || {
        let mut sim = load(&open(&before));
        cost(|| drop(sim.reload(open(&after))))
    };
    let (again, first) = alternating(9, reload, first_load);
    target.print_verdict(report(
        ("opening and reloading a pack with one new number", again.cpu),
        ("the first load", first.cpu),
    ));

    let pack = open(&before);
    let _running = load(&pack);
    let (second, first) = alternating(9, || cost(|| drop(load(&pack))), first_load);
    target.print_verdict(report(("a second simulation", second.cpu), ("the first load", first.cpu)));
}
