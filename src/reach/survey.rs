//! Answers every question about one traveller: which goals it reaches, what blocks it, and where it can fall out or be
//! trapped.

use bodyc_sim::{Error, Kind, Mode, Thing, Vec3};

use super::course::{Course, Goal};
use super::driver::Stop;
use super::explorer::Explorer;
use super::graph::{Node, Place};
use super::moves::{Move, MoveReport};
use super::obstacles::{Blocker, BlockerKind};
use super::route::{Claim, Route, TRAP_RADIUS};
use super::search::{Ending, MAX_PLACES, Search, Until};
use super::simulations::Simulations;
use super::stand_ins::StandIns;
use super::traveller::Traveller;
use super::vectors::horizontal;
use super::{blockers, leaks, moving_parts, traps, untried};
use crate::compiler::Progress;
use crate::diagnostic::words;

/// The most body-ticks that one search runs, unless it is given another budget.
pub const DEFAULT_BUDGET: u64 = 200_000_000;

/// The most leaks, and the most traps, that are reported for one type.
const MAX_FINDINGS: usize = 20;

/// Naming the blockers may take twice as many ticks as the search did, and at least this many.
const MIN_BLOCKER_BUDGET: u64 = 3_000_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// The search stops once every goal is reached.
    Goals,
    /// The search covers all the ground, and looks for leaks and traps too.
    Everything,
}

#[derive(Clone, Debug)]
pub enum Answer {
    Reached(Route),
    NoWayFound(Blocker),
    /// With the reason.
    Undecided(String),
}

impl Answer {
    pub fn word(&self) -> &'static str {
        match self {
            Answer::Reached(_) => "yes",
            Answer::NoWayFound(_) => "no",
            Answer::Undecided(_) => "undecided",
        }
    }
}

/// A leak or a trap.
pub struct Finding {
    pub at: Vec3,
    pub route: Route,
}

#[derive(Default)]
pub struct Survey {
    /// One for each goal.
    pub answers: Vec<Answer>,
    pub leaks: Vec<Finding>,
    pub traps: Vec<Finding>,
    /// What the lists of leaks and traps may lack.
    pub notes: Vec<String>,
    /// Every place that the body reached.
    pub places: Vec<Place>,
    pub body_ticks: u64,
    /// Whether the body lost health or breath anywhere. If not, how much it has makes no difference.
    pub was_harmed: bool,
}

pub struct Question<'a> {
    pub course: &'a Course,
    pub goals: &'a [Goal],
    pub scope: Scope,
    pub budget: u64,
}

impl Question<'_> {
    pub fn survey(&self, traveller: &Traveller, progress: &dyn Progress) -> Result<Survey, Error> {
        let Question { course, goals, scope, budget } = *self;
        let mut simulation = course.load()?;
        let entry = traveller.enter(course, &mut simulation)?;
        let body = simulation.body_state(entry.body)?;
        let simulations = Simulations::new(simulation, course.pack.clone());
        let explorer = &Explorer::new(course, entry, &body, simulations.into())?;
        let mut search = match start(explorer, traveller) {
            Ok(search) => search,
            Err(answer) => {
                return Ok(Survey {
                    answers: vec![answer; goals.len()],
                    was_harmed: true,
                    ..Survey::default()
                });
            }
        };
        let until = if scope == Scope::Goals { Until::AllGoals } else { Until::Exhausted };
        let ending = search.run(explorer, goals, until, budget, progress);

        let mut survey = Survey::default();
        let missed = goals.iter().zip(&search.arrivals).filter(|(_, arrival)| arrival.is_none());
        let missed = Vec::from_iter(missed.map(|(goal, _)| *goal));
        let mut failures = match ending {
            Ending::OverBudget => vec![Answer::Undecided(self.out_of_budget(&search)); missed.len()],
            _ => self.explain(explorer, traveller, &mut search, &missed, &mut survey.body_ticks, progress),
        }
        .into_iter();
        for (&goal, arrival) in goals.iter().zip(&search.arrivals) {
            let route = arrival.map(|step| {
                Route::trace(explorer, &search.graph, step.node, Some(step.action), Claim::Reaches(goal))
            });
            survey.answers.extend(match route {
                Some(route) if route.holds(course, traveller) => Some(Answer::Reached(route)),
                Some(_) => Some(Answer::Undecided(
                    "the way that was found fails once props and lifts move".to_owned(),
                )),
                None => failures.next(),
            });
        }
        if scope == Scope::Everything {
            self.find_hazards(explorer, traveller, &mut search, ending, &mut survey, progress);
        }
        survey.places = search.graph.nodes.iter().map(|node| node.place).collect();
        survey.body_ticks += explorer.ticks_run();
        survey.was_harmed = explorer.was_harmed();
        Ok(survey)
    }

    fn out_of_budget(&self, search: &Search) -> String {
        if search.graph.nodes.len() >= MAX_PLACES {
            format!("the search reached its limit of {}", words::counted(MAX_PLACES, "place"))
        } else {
            format!(
                "the search ran out of its budget of {}",
                words::counted(self.budget as usize, "body-tick")
            )
        }
    }

    /// The answer for each goal that a whole search missed. It adds the stand-ins' ticks to `body_ticks`.
    fn explain(
        &self,
        explorer: &Explorer<'_>,
        traveller: &Traveller,
        search: &mut Search,
        missed: &[Goal],
        body_ticks: &mut u64,
        progress: &dyn Progress,
    ) -> Vec<Answer> {
        let course = self.course;
        let blocker_budget = (2 * explorer.ticks_run()).max(MIN_BLOCKER_BUDGET).min(self.budget);
        let depends_on = |thing: Thing| {
            let name = course.name(thing);
            Answer::Undecided(match thing.kind() {
                Kind::Prop => untried::depends_on(&format!("pushing the prop `{name}`")),
                _ => format!("it may depend on the timing of `{name}`, which moves"),
            })
        };
        let tick_limit = explorer.ticks_run().saturating_add(self.budget);
        let suspects = moving_parts::suspects(explorer, search, missed, tick_limit, progress);
        let mut answers = Vec::from_iter(suspects.into_iter().map(|suspect| suspect.map(depends_on)));

        let real = &explorer.entry.abilities;
        let is_on_foot = |node: &Node| matches!(node.place.mode, Mode::Foot | Mode::Fly);
        if real.top_speed(Mode::Foot, true) <= 0.0 && search.graph.nodes.iter().all(is_on_foot) {
            let answer = match untried::aids(traveller, real) {
                Some(aids) => Answer::Undecided(untried::depends_on(&aids)),
                None => Answer::NoWayFound(Blocker::at(traveller.at, "its speed is 0".to_owned())),
            };
            return answers.into_iter().map(|known| known.unwrap_or_else(|| answer.clone())).collect();
        }

        let Search { graph, met, .. } = search;
        let mut stand_ins = StandIns { explorer, traveller, graph, progress, ticks_run: 0 };
        fill_in(&mut answers, missed, |goals| {
            let doubts = untried::doubts(&mut stand_ins, goals, met, self.budget);
            doubts.into_iter().map(|reason| reason.map(Answer::Undecided)).collect()
        });
        let prop = met.iter().copied().find(|thing| thing.kind() == Kind::Prop);
        fill_in(&mut answers, missed, |goals| {
            let blockers = blockers::find(&mut stand_ins, goals, blocker_budget);
            let judge = |blocker: Blocker| match (blocker.kind, prop) {
                (BlockerKind::Climb, Some(prop)) => depends_on(prop),
                _ => untried::way_past(&blocker, explorer, stand_ins.graph)
                    .map_or(Answer::NoWayFound(blocker), Answer::Undecided),
            };
            blockers.into_iter().map(judge).map(Some).collect()
        });
        *body_ticks += stand_ins.ticks_run;
        answers.into_iter().flatten().collect()
    }

    fn find_hazards(
        &self,
        explorer: &Explorer<'_>,
        traveller: &Traveller,
        search: &mut Search,
        ending: Ending,
        survey: &mut Survey,
        progress: &dyn Progress,
    ) {
        let mut traps = traps::Traps::default();
        if ending == Ending::OverBudget {
            survey
                .notes
                .push(format!("{}, so there may be other leaks, and traps", self.out_of_budget(search)));
        } else {
            let edges = std::mem::take(&mut search.edges);
            traps = traps::find(
                explorer,
                &search.graph,
                edges,
                explorer.ticks_run().saturating_add(self.budget),
                progress,
            );
        }
        if traps.undecided > 0 {
            let places = words::counted(traps.undecided, "place");
            survey.notes.push(format!("for {places}, it is undecided whether there is a way back"));
        }
        let falls = leaks::group(search);
        for (count, noun) in [(falls.len(), "leaks"), (traps.entrances.len(), "traps")] {
            if count > MAX_FINDINGS {
                survey.notes.push(format!(
                    "only the nearest {MAX_FINDINGS} of {} {noun} are listed",
                    words::grouped(count)
                ));
            }
        }
        let graph = &search.graph;
        let abyss = Claim::FallsBelow(explorer.drive(|driver| driver.abyss()));
        let leaks = falls.iter().map(|&(step, at)| Finding {
            at,
            route: Route::trace(explorer, graph, step.node, Some(step.action), abyss),
        });
        let traps = traps.entrances.iter().map(|&node| {
            let at = graph.nodes[node as usize].place.position;
            let claim = Claim::Reaches(Goal { at, radius: TRAP_RADIUS });
            Finding { at, route: Route::trace(explorer, graph, node, None, claim) }
        });
        let is_proved = |finding: &Finding| finding.route.holds(self.course, traveller);
        survey.leaks = leaks.take(MAX_FINDINGS).filter(is_proved).collect();
        survey.traps = traps.take(MAX_FINDINGS).filter(is_proved).collect();
    }
}

/// Lets the body land, and starts a search there. If it cannot start, the error is the answer for every goal.
fn start(explorer: &Explorer<'_>, traveller: &Traveller) -> Result<Search, Answer> {
    explorer.drive(|driver| {
        let refuse = |reason: &str| Err(Answer::NoWayFound(Blocker::at(traveller.at, reason.to_owned())));
        // A body that is spawned in too small a space is moved out of it, perhaps through a wall or a roof.
        let displacement = driver.now.position - traveller.at;
        let is_displaced = displacement.y > driver.abilities.stand.size.y / 2.0
            || horizontal(displacement).length() > 2.0 * driver.abilities.stand.radius();
        if driver.body().is_stuck() || is_displaced {
            return refuse("it does not fit at the start");
        }
        match driver.perform(&Move::Settle, &mut MoveReport::default()) {
            Ok(()) => Ok(Search::from_here(driver)),
            Err(Stop::Died) => refuse("it dies at the start"),
            Err(Stop::FellOut(_)) => refuse("it falls out of the level from the start"),
            Err(Stop::Met(thing)) => Err(Answer::Undecided(format!(
                "it starts in the way of `{}`, which moves",
                explorer.course.name(thing)
            ))),
            Err(Stop::Abandoned) => Err(Answer::Undecided("it never comes to rest at the start".to_owned())),
        }
    })
}

/// Gives `answer` the goals that have no answer yet, and stores what it returns for each.
fn fill_in(
    answers: &mut [Option<Answer>],
    goals: &[Goal],
    answer: impl FnOnce(&[Goal]) -> Vec<Option<Answer>>,
) {
    let (slots, open): (Vec<_>, Vec<Goal>) =
        answers.iter_mut().zip(goals.iter().copied()).filter(|(slot, _)| slot.is_none()).unzip();
    for (slot, found) in slots.into_iter().zip(answer(&open)) {
        *slot = found;
    }
}
