//! A body whose head and arm ride bones, and a pose for it. The C and C# tests use the same type.

use bodyc_runtime::Generation;
use bodyc_sim::{Pose, Rotation, Simulation, Thing};

use crate::support::build;

pub fn pack() -> Generation {
    build(concat!(env!("CARGO_MANIFEST_DIR"), "/../sim/tests/suite/puppet"))
}

/// Nods the head forward by a quarter turn, to (0, 1.5, 0.3), and raises the arm straight up from (`reach`, 1.4, 0).
pub fn wave(sim: &mut Simulation, body: Thing, reach: f64) {
    let mut poses = [Pose::default(); 2];
    let bones = sim.body(body).unwrap().wears().bones();
    let count = bones.len();
    for (pose, bone) in poses.iter_mut().zip(bones) {
        *pose = match bone.name() {
            "neck" => Pose::new([0.0, 1.5, 0.0], Rotation::from_degrees([90.0, 0.0, 0.0])),
            _ => Pose::at([reach, 1.4, 0.0]),
        };
    }
    sim.pose_bones(body, poses.into_iter().take(count)).unwrap();
}
