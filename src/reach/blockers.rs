//! Names what keeps a body from a goal.
//!
//! The refusal nearest the goal is seldom the cause. So the search goes on with a *stand-in* that is smaller, steps
//! higher, runs faster or is tougher, least change first. Where a stand-in's way to the goal leaves the ground that the real
//! body reached, `obstacles` measures what the real one would have met.

use bodyc_sim::{Mode, Vec3};

use super::abilities::Abilities;
use super::course::Goal;
use super::driver::Driver;
use super::explorer::Explorer;
use super::graph::{CELL, Graph};
use super::moves::{Move, MoveReport};
use super::obstacles::{Blocker, Inspector, Tick};
use super::stand_ins::{Advantage, NO_ADVANTAGE, StandIns};
use super::vectors::up;

/// The inspection starts this many metres before a stand-in's way leaves the real body's ground.
const LEAD_IN: f64 = 1.5;

const ADVANTAGES: [Advantage; 11] = [
    Advantage { size: 0.85, ..NO_ADVANTAGE },
    Advantage { climb: 1.3, ..NO_ADVANTAGE },
    Advantage { speed: 1.3, ..NO_ADVANTAGE },
    Advantage { is_tough: true, ..NO_ADVANTAGE },
    Advantage { size: 0.6, ..NO_ADVANTAGE },
    Advantage { stands_on_any_slope: true, ..NO_ADVANTAGE },
    Advantage { climb: 2.0, ..NO_ADVANTAGE },
    Advantage { speed: 2.0, ..NO_ADVANTAGE },
    Advantage { size: 0.3, ..NO_ADVANTAGE },
    Advantage { climb: 4.0, ..NO_ADVANTAGE },
    Advantage { size: 0.3, climb: 8.0, speed: 3.0, stands_on_any_slope: true, is_tough: true, flies: false },
];

/// The blocker of each of `goals`, which the real body does not reach.
pub fn find(stand_ins: &mut StandIns<'_>, goals: &[Goal], budget: u64) -> Vec<Blocker> {
    let explorer = stand_ins.explorer;
    let real = &explorer.entry.abilities;
    let is_useful = |advantage: &Advantage| {
        advantage.size < 1.0 || if advantage.is_tough { explorer.was_harmed() } else { !real.movement.fly }
    };
    let advantages = Vec::from_iter(ADVANTAGES.into_iter().filter(is_useful));
    let trial = stand_ins
        .try_each(&advantages, goals, budget, |driver, way, graph| driver.inspect_beyond(way, graph, real));
    let or_nearest = |(blocker, goal): (Option<Blocker>, &Goal)| {
        blocker.unwrap_or_else(|| {
            explorer.drive(|driver| driver.nearest_refusal(explorer, stand_ins.graph, *goal))
        })
    };
    trial.verdicts.into_iter().zip(goals).map(or_nearest).collect()
}

impl Driver<'_> {
    fn inspect_beyond(&self, way: &[Tick], graph: &Graph, real: &Abilities) -> Option<Blocker> {
        let is_on_known_ground = |(sample, _): &Tick| {
            let offsets =
                (0..9).map(|index| Vec3::new(f64::from(index % 3 - 1), 0.0, f64::from(index / 3 - 1)) * CELL);
            let mut nodes = offsets.filter_map(|offset| graph.near(sample.position + offset));
            sample.is_supported()
                && nodes.any(|node| self.sees(sample.position, graph.nodes[node as usize].place.position))
        };
        let last_known = way.iter().rposition(is_on_known_ground).unwrap_or(0);
        let is_far_back = |(sample, _): &Tick| {
            sample.is_supported() && (sample.position - way[last_known].0.position).length() >= LEAD_IN
        };
        let start = way[..last_known].iter().rposition(is_far_back).unwrap_or(0);
        let inspector = Inspector { driver: self, real };
        inspector.first_obstacle(&way[start..]).or_else(|| inspector.first_obstacle(way))
    }

    /// What stops the body when it makes straight for `goal` from the nearest place that it reached.
    fn nearest_refusal(&mut self, explorer: &Explorer<'_>, graph: &Graph, goal: Goal) -> Blocker {
        let distance = |position: Vec3| (position - goal.at).length();
        let positions = graph.nodes.iter().map(|node| node.place.position);
        let nearest = positions.min_by(|&a, &b| distance(a).total_cmp(&distance(b))).unwrap_or(goal.at);
        self.restore(&explorer.start);
        let mut report = MoveReport::default();
        let _ = self.teleport(nearest).and_then(|()| {
            self.perform(
                &Move::Go { to: goal.at, is_level: self.now.mode == Mode::Foot, crouch: false },
                &mut report,
            )
        });
        let inspector = Inspector { driver: self, real: self.abilities };
        let has_ground = self.ray(goal.at + up(goal.radius), up(-2.0 * goal.radius - 0.01)).is_some();
        match report.refusal {
            Some((_, blocked)) => inspector.describe(&blocked),
            None => Blocker::out_of_range(nearest, distance(nearest), has_ground),
        }
    }
}
