//! Decides which answers could depend on a moving solid or a prop, which the search does not ride or push.
//!
//! It supposes the best: that each one which the body came to takes it to all the ground within a jump of its path. A goal
//! that is out of reach even then is a "no".

use std::collections::BTreeSet;

use bodyc_sim::{Bounds, Filter, Kind, Mode, Thing, Vec3};

use super::course::{Goal, bounds_of};
use super::driver::Driver;
use super::explorer::Explorer;
use super::graph::{CELL, Place};
use super::landings::{MAX_FLOORS, MAX_RANGE};
use super::search::{Ending, Search, Until};
use super::vectors::{grown, nearest_in, up};
use crate::compiler::Progress;

/// The most spots along one side of the ground that is tried around one thing.
const MAX_SPOTS_ACROSS: f64 = 200.0;

/// For each of `goals`, the moving solid or prop that may lead to it.
pub fn suspects(
    explorer: &Explorer<'_>,
    real: &mut Search,
    goals: &[Goal],
    tick_limit: u64,
    progress: &dyn Progress,
) -> Vec<Option<Thing>> {
    if real.met.is_empty() || goals.is_empty() {
        return vec![None; goals.len()];
    }
    Search::after(&mut real.graph, |search| {
        search.met = real.met.clone();
        ride_each(explorer, search, goals, tick_limit, progress)
    })
}

/// Goes on from around each thing that `search` has met, or meets on the way.
fn ride_each(
    explorer: &Explorer<'_>,
    search: &mut Search,
    goals: &[Goal],
    tick_limit: u64,
    progress: &dyn Progress,
) -> Vec<Option<Thing>> {
    let mut suspects = vec![None; goals.len()];
    let mut tried = BTreeSet::new();
    while let Some(&thing) = search.met.difference(&tried).next() {
        tried.insert(thing);
        let swept = explorer.drive(|driver| {
            let swept = match thing.kind() {
                Kind::Prop => bounds_of(driver.simulation, thing),
                _ => explorer.course.movers.iter().find(|mover| mover.0 == thing).map(|mover| mover.1),
            }?;
            driver.assume_ground_around(thing, &swept, search);
            Some(grown(swept, driver.abilities.stand.radius() + CELL))
        });
        let ending = search.run(explorer, goals, Until::AllGoals, tick_limit, progress);
        for ((suspect, arrival), goal) in suspects.iter_mut().zip(&search.arrivals).zip(goals) {
            let is_on_its_path =
                swept.is_some_and(|swept| (nearest_in(&swept, goal.at) - goal.at).length() <= goal.radius);
            if arrival.is_some() || is_on_its_path || ending == Ending::OverBudget {
                suspect.get_or_insert(thing);
            }
        }
        if suspects.iter().all(Option::is_some) {
            break;
        }
    }
    suspects
}

impl Driver<'_> {
    /// Adds to `search` the ground that can be seen from `swept`, and is within a jump of it.
    fn assume_ground_around(&self, thing: Thing, swept: &Bounds, search: &mut Search) {
        let abilities = self.abilities;
        let jump = abilities.top_speed(Mode::Foot, true) * abilities.flight_time(0.0, abilities.max_jumps());
        let jump = if thing.kind() == Kind::Prop || !jump.is_finite() { 0.0 } else { jump.min(MAX_RANGE) };
        let around = grown(*swept, jump + 2.0 * abilities.stand.radius() + 2.0 * CELL);
        let level = &self.course.bounds;
        let [min, max] = [around.min, around.max].map(|corner| nearest_in(level, corner));
        let spacing = CELL.max((max.x - min.x).max(max.z - min.z) / MAX_SPOTS_ACROSS);
        let across = |low: f64, high: f64| {
            (0..=((high - low) / spacing) as u32).map(move |step| low + f64::from(step) * spacing)
        };
        let ignored = [self.entry.body, thing];
        let filter = Filter::MOVE.ignoring(&ignored);
        let half_height = abilities.outline(Mode::Foot, true).size.y / 2.0;
        // The body rides on top of the thing, so that space counts too.
        let ridden = Bounds::new(swept.min, swept.max + up(half_height));
        let highest = (swept.max.y + abilities.jump_height() + abilities.step_height).min(level.max.y) + 0.1;
        for (x, z) in across(min.x, max.x).flat_map(|x| across(min.z, max.z).map(move |z| (x, z))) {
            let mut top = Vec3::new(x, highest, z);
            for _ in 0..MAX_FLOORS {
                let bottom = Vec3 { y: level.min.y.min(top.y - 0.1), ..top };
                let Some(hit) = self.simulation.ray(top, bottom, filter) else { break };
                top.y = hit.point.y - CELL;
                let middle = hit.point + up(half_height);
                let sources =
                    [middle, middle + up(abilities.jump_height())].map(|point| nearest_in(&ridden, point));
                if hit.distance > 0.0
                    && hit.normal.y >= abilities.least_up
                    && search.graph.near(hit.point).is_none()
                    && self.fit_on(&hit, Vec3::Z).is_some()
                    && sources.iter().any(|&source| self.simulation.ray(source, middle, filter).is_none())
                {
                    let mode = if abilities.movement.fly { Mode::Fly } else { Mode::Foot };
                    search.assume(Place { position: hit.point + up(0.01), mode, reserves: [3, 3] });
                }
            }
        }
    }
}
