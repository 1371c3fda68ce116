//! Turns a path through a graph into the input for every tick, and proves it in whole ticks of a new simulation.

use bodyc_sim::{BodyView, Mode};

use super::course::{Course, Goal};
use super::driver::{Driver, Stop};
use super::explorer::Explorer;
use super::graph::Graph;
use super::moves::{Move, MoveReport};
use super::traveller::{Control, Entry, Traveller};

/// A body is at a trap within this many metres.
pub const TRAP_RADIUS: f64 = 0.1;

/// What a route shows.
#[derive(Clone, Copy, Debug)]
pub enum Claim {
    Reaches(Goal),
    /// It ends with the body's feet below this height.
    FallsBelow(f64),
}

#[derive(Clone, Debug)]
pub struct Route {
    pub entry: Box<Entry>,
    /// The input for each tick after the entry's wait.
    pub controls: Vec<Control>,
    pub claim: Claim,
    /// The body's mode at the end.
    pub mode: Mode,
}

impl Driver<'_> {
    /// Runs the moves that lead to `node` again, from the explorer's start.
    pub fn retrace(&mut self, explorer: &Explorer<'_>, graph: &Graph, node: u32) -> Result<(), Stop> {
        self.restore(&explorer.start);
        graph.path(node, 0).iter().try_for_each(|node| self.perform(&node.action, &mut MoveReport::default()))
    }
}

impl Route {
    /// The route to `node`, and on by `last`.
    pub fn trace(
        explorer: &Explorer<'_>,
        graph: &Graph,
        node: u32,
        last: Option<Move>,
        claim: Claim,
    ) -> Route {
        explorer.drive(|driver| {
            driver.log = Some(Vec::new());
            // A leak's last move ends in an error. Whether a route does what it claims is for its proof to say.
            let _ = driver.retrace(explorer, graph, node);
            let _ = last.map(|action| driver.perform(&action, &mut MoveReport::default()));
            let controls = driver.log.iter().flatten().map(|(sample, _)| sample.control).collect();
            Route { entry: Box::new(explorer.entry.clone()), controls, claim, mode: driver.now.mode }
        })
    }

    /// Whether the route does what it claims in whole ticks, with the props and lifts of the course moving.
    pub fn holds(&self, course: &Course, traveller: &Traveller) -> bool {
        let play = || {
            let mut simulation = course.load()?;
            let entry = traveller.enter(course, &mut simulation)?;
            for &control in &self.controls {
                entry.apply(control, simulation.ticks(), &mut simulation)?;
                simulation.tick();
            }
            simulation.body(entry.body).map(|body| self.is_met_by(&body))
        };
        play().unwrap_or(false)
    }

    fn is_met_by(&self, body: &BodyView<'_>) -> bool {
        match self.claim {
            Claim::Reaches(goal) => {
                body.is_alive()
                    && body.mode() == self.mode
                    && (body.is_grounded() || body.mode() != Mode::Foot)
                    && (body.position() - goal.at).length() <= goal.radius
            }
            Claim::FallsBelow(height) => body.position().y <= height,
        }
    }
}
