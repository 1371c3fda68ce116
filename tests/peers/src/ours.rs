//! The simulation, through its public interface.

use bodyc_runtime::Generation;
use bodyc_sim::{Placement, Settings, Simulation, Solid, Spawn, Steering, Thing, Vec3};

use crate::level::{HEIGHT, Level, MAX_SLOPE, RADIUS, SPEED, STEP_HEIGHT};
use crate::walk::Crowd;

pub fn widen(vector: [f32; 3]) -> Vec3 {
    vector.map(f64::from).into()
}

/// The level with nobody in it.
pub fn stage(pack: &Generation, level: &Level) -> Simulation {
    let mut settings = Settings::default();
    settings.spacing = false;
    let mut sim = Simulation::new(pack.clone(), settings).unwrap();
    let terrain = Solid::triangles(level.points.clone(), level.triangles.clone()).unwrap();
    sim.add_solid(&terrain, Placement::default()).unwrap();
    for block in &level.blocks {
        let (half, place) =
            (widen(block.size) * 0.5, Placement::at(widen(block.centre)).yaw(block.yaw.into()));
        sim.add_solid(&Solid::between(-half, half), place).unwrap();
    }
    sim
}

pub struct Ours {
    sim: Simulation,
    walkers: Vec<Thing>,
}

impl Ours {
    pub fn new(pack: &Generation, level: &Level) -> Ours {
        let walker = pack.pack().body("walker").expect("the pack must hold the level's `walker`");
        let [width, height, _] = walker.stance("stand").shape().size();
        let rules = [height, width / 2.0, walker.movement().speed, walker.step_height(), walker.max_slope()];
        assert_eq!(rules, [HEIGHT, RADIUS, SPEED, STEP_HEIGHT, MAX_SLOPE], "the peers are given other rules");

        let mut sim = stage(pack, level);
        let walkers = level.starts.iter().map(|&feet| sim.spawn("walker", Spawn::at(widen(feet))).unwrap());
        Ours { walkers: walkers.collect(), sim }
    }
}

impl Crowd for Ours {
    fn steer(&mut self, walker: usize, direction: [f32; 3]) {
        self.sim.steer(self.walkers[walker], Steering::toward(widen(direction))).unwrap();
    }

    fn tick(&mut self) {
        self.sim.tick();
    }

    fn feet(&self, walker: usize) -> [f64; 3] {
        self.sim.body(self.walkers[walker]).unwrap().position().to_array()
    }
}
