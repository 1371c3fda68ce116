//! The benchmark's crowd in bodyc's simulation, driven through its public interface.

use bodyc_sim::Steering;

use crate::level::{HEIGHT, MAX_SLOPE, RADIUS, SPEED, STEP_HEIGHT};
use crate::walk::Crowd;
use crate::walkers::{Walkers, to_vec3};

pub struct Ours(Walkers);

impl Ours {
    pub fn new(walkers: Walkers) -> Ours {
        let walker = walkers.sim.pack().body("walker").expect("the pack must hold the level's `walker`");
        let [width, height, _] = walker.stance("stand").shape().size();
        let rules = [height, width / 2.0, walker.movement().speed, walker.step_height(), walker.max_slope()];
        assert_eq!(rules, [HEIGHT, RADIUS, SPEED, STEP_HEIGHT, MAX_SLOPE], "the peers are given other rules");

        Ours(walkers)
    }
}

impl Crowd for Ours {
    fn steer(&mut self, walker: usize, direction: [f32; 3]) {
        self.0.sim.steer(self.0.bodies[walker], Steering::toward(to_vec3(direction))).unwrap();
    }

    fn tick(&mut self) {
        self.0.sim.tick();
    }

    fn feet(&self, walker: usize) -> [f64; 3] {
        self.0.sim.body(self.0.bodies[walker]).unwrap().position().to_array()
    }
}
