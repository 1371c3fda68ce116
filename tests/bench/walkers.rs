//! The benchmark's level in our own simulation.

use bodyc_runtime::Generation;
use bodyc_sim::{Placement, Settings, Simulation, Solid, Spawn, Steering, Thing, Vec3};

use super::level::{Level, turn};

pub struct Walkers {
    pub sim: Simulation,
    pub bodies: Vec<Thing>,
}

pub fn widen(vector: [f32; 3]) -> Vec3 {
    vector.map(f64::from).into()
}

/// The level with nobody in it.
pub fn stage(pack: Generation, level: &Level, spacing: bool) -> Simulation {
    let mut settings = Settings::default();
    settings.spacing = spacing;
    let mut sim = Simulation::new(pack, settings).unwrap();
    let terrain = Solid::triangles(level.points.clone(), level.triangles.clone()).unwrap();
    sim.add_solid(&terrain, Placement::default()).unwrap();
    for block in &level.blocks {
        let solid = Solid::between(widen(block.size) * -0.5, widen(block.size) * 0.5);
        sim.add_solid(&solid, Placement::at(widen(block.centre)).yaw(block.yaw.into())).unwrap();
    }
    sim
}

impl Walkers {
    /// `pack` must hold the level's `walker`.
    pub fn new(pack: Generation, level: &Level, spacing: bool) -> Walkers {
        let mut sim = stage(pack, level, spacing);
        let bodies =
            level.starts.iter().map(|&start| sim.spawn("walker", Spawn::at(widen(start))).unwrap()).collect();
        Walkers { sim, bodies }
    }

    pub fn tick(&mut self) {
        let tick = self.sim.ticks() as usize;
        for (index, &body) in self.bodies.iter().enumerate() {
            let feet = self.sim.body(body).unwrap().position().to_array().map(|term| term as f32);
            if let Some(direction) = turn(index, tick, feet) {
                self.sim.steer(body, Steering::toward(widen(direction))).unwrap();
            }
        }
        self.sim.tick();
    }
}
