//! A breadth-first search over the states of one body.
//!
//! Each wave is expanded in parallel against a graph that does not change, and is then merged in order. So the result
//! is the same at any number of threads.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use bodyc_sim::{Thing, Vec3};
use rayon::prelude::*;

use super::course::Goal;
use super::driver::{Driver, Saved};
use super::expand::{Expander, Expansion, Lead, Outcome};
use super::explorer::Explorer;
use super::graph::{Graph, Place};
use super::moves::Move;
use crate::compiler::Progress;
use crate::diagnostic::words;

/// Jumps and squeezes are tried this many waves after the steps from the same place. By then walking has covered the
/// ground nearby, and most of them are not needed.
const LEAD_DELAY: usize = 8;

/// The most places that one search holds, which is about half a gigabyte.
pub const MAX_PLACES: usize = 4_000_000;

/// A thread takes this many places at a time.
const BATCH: usize = 8;

/// At most this many places are expanded between two merges, which bounds the memory that their outcomes take.
const MAX_WAVE: usize = 1024;

/// Leaks are kept one to a cube of this many metres.
const LEAK_CELL: f64 = 2.0;

/// A move from a node.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub node: u32,
    pub action: Move,
}

struct Task {
    node: u32,
    /// `None` if the body is to be put down at the node.
    saved: Option<Arc<Saved>>,
    /// Empty for a node whose neighbours have yet to be tried.
    leads: Vec<Lead>,
}

/// What a search runs until, if it does not run out of places first.
#[derive(Clone, Copy)]
pub enum Until<'a> {
    Exhausted,
    AllGoals,
    /// It comes to a position for which this is true.
    Position(&'a (dyn Fn(Vec3) -> bool + Sync)),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Exhausted,
    Satisfied,
    OverBudget,
}

#[derive(Default)]
pub struct Search {
    pub graph: Graph,
    /// For each goal, the last step of the first way to it.
    pub arrivals: Vec<Option<Step>>,
    /// The first fall out of the level from each small region, with the place that it was from.
    pub leaks: BTreeMap<[i32; 3], (Step, Vec3)>,
    /// The moves from one node to another that were made. They are kept only by a search that runs until exhausted.
    pub edges: Vec<[u32; 2]>,
    /// The props and moving solids that a move came to.
    pub met: BTreeSet<Thing>,
    /// The tasks of each coming wave.
    waves: VecDeque<Vec<Task>>,
}

impl Search {
    /// A search from the driver's present state.
    pub fn from_here(driver: &Driver<'_>) -> Search {
        let mut search = Search::default();
        let node = search.graph.add(Place::of(driver), None, Move::Settle);
        search.schedule(0, Task { node, saved: Some(Arc::new(driver.save())), leads: Vec::new() });
        search
    }

    /// Lends `work` a search that has `graph` behind it, and nothing to do. The nodes that it adds are then taken out.
    pub fn after<T>(graph: &mut Graph, work: impl FnOnce(&mut Search) -> T) -> T {
        let count = graph.nodes.len();
        let mut search = Search { graph: std::mem::take(graph), ..Search::default() };
        let result = work(&mut search);
        *graph = search.graph;
        graph.truncate(count);
        result
    }

    /// Goes on from `node`, where the body is put down.
    pub fn resume(&mut self, node: u32) {
        self.schedule(0, Task { node, saved: None, leads: Vec::new() });
    }

    /// Goes on from a place that no move has led to.
    pub fn assume(&mut self, place: Place) {
        let node = self.graph.add(place, None, Move::Settle);
        self.resume(node);
    }

    fn schedule(&mut self, delay: usize, task: Task) {
        if self.waves.len() <= delay {
            self.waves.resize_with(delay + 1, Vec::new);
        }
        self.waves[delay].push(task);
    }

    /// Searches until the explorer has run `tick_limit` ticks in all, or the search ends sooner.
    pub fn run(
        &mut self,
        explorer: &Explorer<'_>,
        goals: &[Goal],
        until: Until<'_>,
        tick_limit: u64,
        progress: &dyn Progress,
    ) -> Ending {
        self.arrivals.resize(goals.len(), None);
        while let Some(wave) = self.waves.pop_front() {
            for tasks in wave.chunks(MAX_WAVE) {
                if explorer.ticks_run() >= tick_limit || self.graph.nodes.len() >= MAX_PLACES {
                    return Ending::OverBudget;
                }
                let first_new = self.graph.nodes.len();
                self.advance(tasks, explorer, goals, matches!(until, Until::Exhausted));
                let is_satisfied = match until {
                    Until::Exhausted => false,
                    Until::AllGoals => self.arrivals.iter().all(Option::is_some),
                    Until::Position(is_it) => {
                        self.graph.nodes[first_new..].iter().any(|node| is_it(node.place.position))
                    }
                };
                if is_satisfied {
                    return Ending::Satisfied;
                }
                progress.note(&|| words::counted(self.graph.nodes.len(), "place"));
            }
        }
        Ending::Exhausted
    }

    fn advance(&mut self, tasks: &[Task], explorer: &Explorer<'_>, goals: &[Goal], keeps_edges: bool) {
        let open_goals =
            goals.iter().copied().enumerate().filter(|&(index, _)| self.arrivals[index].is_none());
        let open_goals = Vec::from_iter(open_goals);
        let graph = &self.graph;
        let expand_batch = |batch: &[Task]| {
            explorer.drive(|driver| {
                Vec::from_iter(batch.iter().map(|task| expand(task, explorer, driver, graph, &open_goals)))
            })
        };
        let batches: Vec<_> = tasks.par_chunks(BATCH).with_max_len(1).map(expand_batch).collect();
        let first_new = self.graph.nodes.len() as u32;
        explorer.drive(|driver| {
            for (task, expanded) in tasks.iter().zip(batches.into_iter().flatten()) {
                let Some((start, Expansion { outcomes, leads, is_border })) = expanded else { continue };
                let node = task.node;
                self.graph.nodes[node as usize].is_border |= is_border;
                for outcome in outcomes {
                    let reached = self.merge(node, outcome, first_new, driver);
                    self.edges.extend(reached.filter(|&to| keeps_edges && to != node).map(|to| [node, to]));
                }
                if !leads.is_empty() {
                    self.schedule(LEAD_DELAY, Task { node, saved: Some(start), leads });
                }
            }
        });
    }

    /// Records where a move from `node` ended, and returns the node that it came to.
    fn merge(&mut self, node: u32, outcome: Outcome, first_new: u32, driver: &Driver<'_>) -> Option<u32> {
        match outcome {
            Outcome::Known(known) => return Some(known),
            Outcome::New { action, place, saved } => {
                return self.graph.find(&place, first_new, driver).or_else(|| {
                    let new = self.graph.add(place, Some(node), action);
                    self.schedule(0, Task { node: new, saved: Some(saved), leads: Vec::new() });
                    Some(new)
                });
            }
            Outcome::Goal { action, goal } => _ = self.arrivals[goal].get_or_insert(Step { node, action }),
            Outcome::Leak { action, from } => {
                let cell = from.to_array().map(|term| (term / LEAK_CELL).round() as i32);
                self.leaks.entry(cell).or_insert((Step { node, action }, from));
            }
            Outcome::Met(thing) => _ = self.met.insert(thing),
        }
        None
    }
}

/// Runs one task. Returns the state that it started from and what came of it, unless the body could not be put there.
fn expand(
    task: &Task,
    explorer: &Explorer<'_>,
    driver: &mut Driver<'_>,
    graph: &Graph,
    goals: &[(usize, Goal)],
) -> Option<(Arc<Saved>, Expansion)> {
    let place = graph.nodes[task.node as usize].place;
    let start = match &task.saved {
        Some(saved) => saved.clone(),
        None => {
            driver.restore(&explorer.start);
            driver.teleport(place.position).ok()?;
            Arc::new(driver.save())
        }
    };
    let mut expander = Expander { driver, graph, start: &start, place, result: Expansion::default() };
    if task.leads.is_empty() {
        expander.step_around(goals);
    } else {
        expander.follow(&task.leads);
    }
    let result = expander.result;
    Some((start, result))
}
