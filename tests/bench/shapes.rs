//! Benchmarks cylinders and boxes beside capsules: in a room of a kit, and in a crowd.

use std::path::Path;

use bodyc_runtime::Generation;
use bodyc_sim::{Placement, Settings, Simulation, Solid, Spawn, Steering, Vec3};

use crate::bake::{bake, bake_types};
use crate::measure::{Cost, alternating, cost, report_in};
use crate::room;
use crate::target::Target;
use crate::walkers::Walkers;

const TARGET: Target = Target { must: 3.0, aim: 1.5 };
const TICKS: usize = 240;
const CROWD: usize = 200;

const CROWD_TYPES: &str = "
body.capsule.shape = { kind = 'capsule', height = 1.8, radius = 0.4 }
body.cylinder.shape = { kind = 'cylinder', height = 1.8, radius = 0.4 }
body.box.shape = { kind = 'box', width = 0.8, height = 1.8, depth = 0.8 }
";

pub fn room_pack(collision: &str) -> Vec<u8> {
    let project = tempfile::tempdir().unwrap();
    room::write_project(&room::kit_folder(Path::new(env!("CARGO_MANIFEST_DIR"))), collision, project.path());
    bake(project.path())
}

fn print_ratio(label: &str, bodies: usize, (ours, capsules): (Cost, Cost)) {
    let each = |cost: Cost| cost.cpu * 1e3 / (TICKS * bodies) as f64;
    TARGET.print_verdict(report_in("µs", (label, each(ours)), ("a capsule's", each(capsules))));
}

pub fn in_a_room() {
    for collision in room::COLLISIONS {
        let pack = Generation::new(room_pack(collision)).unwrap();
        let walk = |body: &str| {
            let mut walkers = Walkers::spawn(room::empty_room(pack.clone()), body, &room::starts());
            cost(|| (0..TICKS).for_each(|_| walkers.tick()))
        };
        let label = format!("a tick of a cylinder 3 m tall and 2 m wide, on {collision}");
        print_ratio(&label, room::WALKERS, alternating(5, || walk("ogre"), || walk("walker")));
    }
}

/// Every body heads for one spot, so most of them overlap several others in every tick.
fn crowd(pack: &Generation, body: &str) -> Cost {
    let mut sim = Simulation::new(pack.clone(), Settings::default()).unwrap();
    sim.add_solid(&Solid::between([-99.0, -1.0, -99.0], [99.0, 0.0, 99.0]), Placement::default()).unwrap();
    let bodies = Vec::from_iter((0..CROWD).map(|index| {
        let place = [(index % 14) as f64 - 6.5, 0.0, (index / 14) as f64 - 6.75];
        sim.spawn(body, Spawn::at(place).yaw(37.0 * index as f64)).unwrap()
    }));
    let crowded = cost(|| {
        for _ in 0..TICKS {
            for &body in &bodies {
                let Vec3 { x, z, .. } = sim.body(body).unwrap().position();
                sim.steer(body, Steering::velocity([-x / 8.0, 0.0, -z / 8.0])).unwrap();
            }
            sim.tick();
        }
    });
    assert_eq!(sim.overflow(), Default::default());
    crowded
}

pub fn in_a_crowd() {
    let pack = Generation::new(bake_types(CROWD_TYPES)).unwrap();
    for body in ["cylinder", "box"] {
        let costs = alternating(7, || crowd(&pack, body), || crowd(&pack, "capsule"));
        print_ratio(&format!("a tick of a {body} in a crowd of {CROWD}"), CROWD, costs);
    }
}
