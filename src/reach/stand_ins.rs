//! Goes on with a search by a *stand-in*: a copy of the body that is smaller, steps higher, runs faster, flies or is tougher.

use std::collections::BTreeSet;
use std::sync::Arc;

use bodyc_runtime::{Generation, PlacedKind};
use bodyc_sim::{BodyState, Bounds, Differences, Error, Thing, Vec3, Volume};

use super::course::Goal;
use super::driver::Driver;
use super::explorer::Explorer;
use super::graph::Graph;
use super::moves::MoveReport;
use super::obstacles::Tick;
use super::search::{Ending, Search, Step, Until};
use super::simulations::Simulations;
use super::traveller::{Entry, Traveller};
use super::vectors::up;
use crate::bake::with_flight;
use crate::compiler::Progress;

/// In a large level, the stand-ins start from this many of the places nearest to a goal before they start from all.
const NEAREST_BORDERS: [usize; 2] = [200, 2_000];

/// How a stand-in differs from the real body. Each number is a multiplier.
#[derive(Clone, Copy)]
pub struct Advantage {
    pub size: f64,
    pub climb: f64,
    pub speed: f64,
    pub stands_on_any_slope: bool,
    pub is_tough: bool,
    pub flies: bool,
}

pub const NO_ADVANTAGE: Advantage = Advantage {
    size: 1.0,
    climb: 1.0,
    speed: 1.0,
    stands_on_any_slope: false,
    is_tough: false,
    flies: false,
};

/// Sends stand-ins on from the borders of the ground that the real body reached.
pub struct StandIns<'a> {
    pub explorer: &'a Explorer<'a>,
    pub traveller: &'a Traveller,
    /// The real body's graph, which each stand-in leaves as it found it.
    pub graph: &'a mut Graph,
    pub progress: &'a dyn Progress,
    /// How many ticks all the stand-ins have run.
    pub ticks_run: u64,
}

pub struct Trial<T> {
    /// For each goal, what was made of the first way to it that counted.
    pub verdicts: Vec<Option<T>>,
    pub is_over_budget: bool,
    /// The props and moving solids that a stand-in came to.
    pub met: BTreeSet<Thing>,
}

impl StandIns<'_> {
    /// Tries each of `advantages` in turn, until `judge` has accepted a way to each goal. It is given the stand-in's
    /// driver, the ticks of the way, and the real body's graph.
    pub fn try_each<T>(
        &mut self,
        advantages: &[Advantage],
        goals: &[Goal],
        budget: u64,
        judge: impl Fn(&Driver<'_>, &[Tick], &Graph) -> Option<T>,
    ) -> Trial<T> {
        let verdicts = goals.iter().map(|_| None).collect();
        let mut trial = Trial { verdicts, is_over_budget: false, met: BTreeSet::new() };
        let tick_limit = self.ticks_run.saturating_add(budget);
        let first_new = self.graph.nodes.len() as u32;
        let borders =
            Vec::from_iter((0..first_new).filter(|&node| self.graph.nodes[node as usize].is_border));
        let rounds =
            NEAREST_BORDERS.into_iter().filter(|&count| count < borders.len() / 2).chain([borders.len()]);
        for (count, advantage) in
            rounds.flat_map(|count| advantages.iter().map(move |advantage| (count, advantage)))
        {
            let open = Vec::from_iter((0..goals.len()).filter(|&goal| trial.verdicts[goal].is_none()));
            trial.is_over_budget |= !open.is_empty() && self.ticks_run >= tick_limit;
            if open.is_empty() || trial.is_over_budget {
                break;
            }
            let Ok(stand_in) = stand_in(self.explorer, self.traveller, advantage) else { continue };
            let open_goals = Vec::from_iter(open.iter().map(|&goal| goals[goal]));
            let starts = open_goals.iter().flat_map(|goal| nearest(&borders, count, goal.at, self.graph));
            let starts = BTreeSet::from_iter(starts);
            let ways = Search::after(self.graph, |search| {
                starts.into_iter().for_each(|node| search.resume(node));
                let ticks_left = tick_limit - self.ticks_run;
                let ending = search.run(&stand_in, &open_goals, Until::AllGoals, ticks_left, self.progress);
                trial.is_over_budget = ending == Ending::OverBudget;
                trial.met.append(&mut search.met);
                let replay = |step| {
                    stand_in.drive(|driver| driver.replay_beyond(&stand_in, &search.graph, first_new, step))
                };
                Vec::from_iter(search.arrivals.iter().map(|arrival| arrival.map(replay)))
            });
            for (goal, way) in open.into_iter().zip(ways) {
                trial.verdicts[goal] =
                    way.and_then(|way| stand_in.drive(|driver| judge(driver, &way, self.graph)));
            }
            self.ticks_run += stand_in.ticks_run();
        }
        trial
    }
}

/// The `count` of `nodes` that are nearest to `point`, in no order.
fn nearest(nodes: &[u32], count: usize, point: Vec3, graph: &Graph) -> Vec<u32> {
    let distance = |node: u32| (graph.nodes[node as usize].place.position - point).length();
    let mut nodes = nodes.to_vec();
    if count < nodes.len() {
        nodes.select_nth_unstable_by(count, |&a, &b| distance(a).total_cmp(&distance(b)).then(a.cmp(&b)));
        nodes.truncate(count);
    }
    nodes
}

fn stand_in<'a>(
    explorer: &Explorer<'a>,
    traveller: &Traveller,
    advantage: &Advantage,
) -> Result<Explorer<'a>, Error> {
    let Entry { body, abilities: real, .. } = &explorer.entry;
    let course = explorer.course;
    let (simulations, start) = surroundings(explorer, advantage)?;
    let (abilities, state) = simulations.lend(|simulation| {
        simulation.set_body_state(*body, &start)?;
        let climb = advantage.climb * real.step_height.max(real.jump_height()).max(0.1);
        let step_height = if advantage.climb > 1.0 { climb } else { real.step_height };
        let mut differences = Differences::default();
        differences.scale = Some(advantage.size);
        differences.step_height = Some(step_height / (simulation.body(*body)?.scale() * advantage.size));
        differences.speed = Some(advantage.speed);
        differences.max_slope = advantage.stands_on_any_slope.then_some(real.max_slope.max(80.0));
        differences.health = advantage.is_tough.then_some(real.health * 1e3);
        simulation.set_differences(*body, differences)?;
        Ok::<_, Error>((
            traveller.abilities(*body, simulation, simulation.pack())?,
            simulation.body_state(*body)?,
        ))
    })?;
    Explorer::new(course, Entry { abilities, ..explorer.entry.clone() }, &state, simulations)
}

/// The simulations for a stand-in, and the state that the real body starts in there. They are the real body's own, unless
/// the stand-in needs another pack or more ladders.
fn surroundings(
    explorer: &Explorer<'_>,
    advantage: &Advantage,
) -> Result<(Arc<Simulations>, BodyState), Error> {
    let Entry { body, abilities: real, .. } = &explorer.entry;
    let course = explorer.course;
    // A swimmer takes no steps, so a higher shore needs a ladder.
    let liquids = course.zones.iter().filter(|zone| zone.kind == PlacedKind::Liquid && advantage.climb > 1.0);
    let ladders = Vec::from_iter(liquids.map(|liquid| {
        let Bounds { min, max } = liquid.bounds;
        let top = max + up(advantage.climb * f64::from(real.movement.shore_height).max(0.1));
        Volume::ladder(Bounds::new(Vec3 { y: max.y - 0.1, ..min }, top))
    }));
    if ladders.is_empty() && !advantage.flies {
        return Ok((explorer.simulations.clone(), explorer.start.state.clone()));
    }
    explorer.simulations.free();
    let mut simulation = explorer.simulations.load()?;
    let mut pack = course.pack.clone();
    if advantage.flies {
        let bytes = with_flight(pack.pack(), simulation.body(*body)?.wears().id());
        pack = Generation::new(bytes).expect("any body may fly");
        simulation.reload(pack.clone());
    }
    ladders.into_iter().try_for_each(|ladder| simulation.add_volume(ladder).map(drop))?;
    let start = simulation.body_state(*body)?;
    Ok((Simulations::new(simulation, pack).into(), start))
}

impl Driver<'_> {
    /// Every tick of a stand-in's way, from the last of the real body's nodes, which are those before `first`.
    fn replay_beyond(&mut self, stand_in: &Explorer<'_>, graph: &Graph, first: u32, last: Step) -> Vec<Tick> {
        let path = graph.path(last.node, first);
        self.restore(&stand_in.start);
        self.log = Some(Vec::new());
        let _ = self.teleport(path[0].place.position);
        for action in path[1..].iter().map(|node| &node.action).chain([&last.action]) {
            let _ = self.perform(action, &mut MoveReport::default());
        }
        self.log.take().unwrap_or_default()
    }
}
