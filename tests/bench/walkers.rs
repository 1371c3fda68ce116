//! The benchmark's level in our own simulation.

use bodyc_runtime::Generation;
use bodyc_sim::{Placement, Settings, Simulation, Solid, Spawn, Steering, Thing, Vec3};

use super::level::{Level, turn};

pub struct Walkers {
    pub sim: Simulation,
    pub bodies: Vec<Thing>,
}

pub fn to_vec3(vector: [f32; 3]) -> Vec3 {
    vector.map(f64::from).into()
}

/// Builds the level, with no bodies in it.
pub fn empty_level(pack: Generation, level: &Level, spacing: bool) -> Simulation {
    let mut settings = Settings::default();
    settings.spacing = spacing;
    let mut sim = Simulation::new(pack, settings).unwrap();
    let terrain = Solid::triangles(level.points.clone(), level.triangles.clone()).unwrap();
    sim.add_solid(&terrain, Placement::default()).unwrap();
    for block in &level.blocks {
        let solid = Solid::between(to_vec3(block.size) * -0.5, to_vec3(block.size) * 0.5);
        sim.add_solid(&solid, Placement::at(to_vec3(block.centre)).yaw(block.yaw.into())).unwrap();
    }
    sim
}

impl Walkers {
    /// `pack` must hold the level's `walker`.
    pub fn new(pack: Generation, level: &Level, spacing: bool) -> Walkers {
        Walkers::spawn(empty_level(pack, level, spacing), "walker", &level.starts)
    }

    pub fn spawn(mut sim: Simulation, body: &str, starts: &[[f32; 3]]) -> Walkers {
        let bodies =
            starts.iter().map(|&start| sim.spawn(body, Spawn::at(to_vec3(start))).unwrap()).collect();
        Walkers { sim, bodies }
    }

    pub fn tick(&mut self) {
        let tick = self.sim.ticks() as usize;
        for (index, &body) in self.bodies.iter().enumerate() {
            let feet = self.sim.body(body).unwrap().position().to_array().map(|term| term as f32);
            if let Some(direction) = turn(index, tick, feet) {
                self.sim.steer(body, Steering::toward(to_vec3(direction))).unwrap();
            }
        }
        self.sim.tick();
    }
}
