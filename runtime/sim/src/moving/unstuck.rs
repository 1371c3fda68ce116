//! Getting a body out of solids.

use super::{MARGIN, Mover, SKIN, Surroundings, TOUCH};
use crate::TICK;
use crate::body::Trouble;
use crate::event::Happened;
use crate::geometry::{Convex, is_within};
use crate::math::{Vec3, greater};
use crate::thing::Kind;
use crate::world::{Hit, Overlap, World};

/// A gap under this is too small for sweeps to pass seams, and is quietly widened.
const CRAMPED: f64 = 0.7 * MARGIN;
/// An overlap shallower than this counts only once it has lasted.
const SHALLOW: f64 = 0.02;
const ROUNDS: usize = 8;
/// Trial positions lie at these shares of the farthest that a body may be moved.
const TRIAL_SHARES: [f64; 9] = [0.02, 0.04, 0.08, 0.14, 0.22, 0.33, 0.5, 0.75, 1.0];

impl<'a> Mover<'a> {
    /// What can hold a body against a lift. Props give way afterwards, unless one has already failed to.
    pub fn against_a_lift(&self) -> Surroundings<'a> {
        let shape = self.shape.moved(self.body.position);
        let overlap = Overlap { shape: &shape, margin: -SKIN, filter: self.around.filter };
        Surroundings { props: self.around.props.filter(|props| props.overlaps(&overlap)), ..self.around }
    }

    /// Tests for overlap, and mends what it finds.
    pub fn check_overlap(&mut self) {
        let (start, trouble) = (self.body.position, self.body.memory.trouble);
        self.around.contacts(&self.shape.moved(start), CRAMPED, self.contacts);
        let depth = self.contacts.iter().fold(-SKIN, |depth, hit| greater(depth, hit.depth - CRAMPED));
        let lift =
            self.contacts.iter().filter(|hit| hit.velocity != Vec3::ZERO).min_by(Hit::by_depth).copied();
        self.body.memory.trouble = if self.contacts.is_empty() {
            Trouble::None
        } else if depth <= TOUCH {
            let way = self.way_out(2.0 * SKIN);
            self.body.position += way.unwrap_or_default();
            Trouble::None
        } else if let Some(trouble) = lift.and_then(|lift| self.yield_to(&lift)) {
            trouble
        } else if depth < SHALLOW && matches!(trouble, Trouble::None | Trouble::Suspected) {
            Trouble::Shallow
        } else {
            self.unstick()
        };
    }

    /// Gets out of a moving solid's way. `None` if that solid's motion is not what put the body inside it.
    fn yield_to(&mut self, lift: &Hit) -> Option<Trouble> {
        let (depth, stride) = (lift.depth - CRAMPED, lift.velocity.length() * TICK + SKIN);
        let was_pinned = self.was_pinned();
        // Pushing a trapped body again and again would carry it through the platform.
        if was_pinned && depth > TOUCH && (depth > stride || lift.velocity.dot(lift.normal) < -1e-9) {
            return Some(Trouble::Pinned);
        }
        if depth <= TOUCH || depth > 2.0 * stride {
            return None;
        }
        let (shape, ignored) = (self.shape.moved(self.body.position), [lift.thing]);
        let around = if lift.thing.kind() == Kind::Prop { self.around } else { self.against_a_lift() };
        let others = Surroundings { filter: around.filter.ignoring(&ignored), ..around };
        // A fast lift must not squeeze it through a thin wall.
        let is_short = |way: &Vec3| {
            way.length() < self.body.figure.primitive.size.x.min(self.body.figure.height()) / 4.0
        };
        let way = least_move(&around, &shape, 4.0 * stride, self.contacts);
        if let Some(way) = way.filter(|way| is_short(way) || others.advance(&shape, *way).1.is_none()) {
            self.body.position += way;
            return Some(Trouble::None);
        }
        if !was_pinned {
            self.report(Happened::Pinned { by: lift.thing });
        }
        Some(Trouble::Pinned)
    }

    fn unstick(&mut self) -> Trouble {
        let limit = 2.0 * self.body.figure.height();
        match self
            .way_out(limit)
            .filter(|&way| self.stays_this_side(way))
            .or_else(|| self.trial_way_out(limit))
        {
            Some(by) => {
                self.body.position += by;
                self.report(Happened::Unstuck { by });
                Trouble::None
            }
            None => {
                if !self.body.memory.trouble.is_stuck() {
                    self.report(Happened::Stuck);
                }
                if self.was_pinned() { Trouble::Wedged } else { Trouble::Stuck }
            }
        }
    }

    fn was_pinned(&self) -> bool {
        self.body.memory.trouble.is_pinned()
    }

    fn way_out(&mut self, limit: f64) -> Option<Vec3> {
        least_move(&self.around, &self.shape.moved(self.body.position), limit, self.contacts)
    }

    /// The nearest free place among 26 directions. At each distance, up is tried first and down last.
    fn trial_way_out(&self, limit: f64) -> Option<Vec3> {
        const AROUND: [[f64; 2]; 9] =
            [[0., 0.], [0., 1.], [0., -1.], [1., 0.], [-1., 0.], [1., 1.], [-1., 1.], [1., -1.], [-1., -1.]];
        let directions = [1.0, 0.0, -1.0]
            .into_iter()
            .flat_map(|y| AROUND.map(|[x, z]| Vec3::new(x, y, z).unit()))
            .flatten();
        let mut trials = TRIAL_SHARES
            .into_iter()
            .flat_map(|share| directions.clone().map(move |way| way * (share * limit)));
        let is_free = |way: Vec3| !self.around.overlaps(&self.shape.moved(self.body.position + way), MARGIN);
        trials.find(|&way| is_free(way) && self.stays_this_side(way))
    }

    /// Whether `way` takes its middle through nothing but what it is already in, and not down through a floor.
    fn stays_this_side(&self, way: Vec3) -> bool {
        let (Some((direction, length)), centre) = (way.split(), self.body.centre()) else { return true };
        let Some(first) = self.around.ray(centre, direction, length) else { return true };
        if self.was_pinned() {
            return false;
        }
        let last = self.around.ray(centre + way, -direction, length).unwrap_or(first);
        if first.distance == 0.0 {
            return last.thing == first.thing || way.y > 0.0;
        }
        let shape = self.shape.moved(self.body.position);
        let is_straddled =
            |hit: &Hit| is_within(&Convex::sphere(hit.point, TOUCH), &shape, 0.0, self.around.filter.path);
        is_straddled(&first) && is_straddled(&last) && !self.is_walkable(first.normal)
    }
}

/// The least translation, within `limit`, that gives `shape` its skin, or failing that frees it.
fn least_move(
    around: &Surroundings<'_>,
    shape: &Convex,
    limit: f64,
    contacts: &mut Vec<Hit>,
) -> Option<Vec3> {
    [(SKIN, CRAMPED), (TOUCH / 10.0, -TOUCH)].into_iter().find_map(|(wanted, enough)| {
        // Each says that `normal · way` must be at least so much.
        let mut demands = [(Vec3::ZERO, 0.0); ROUNDS];
        let mut way = Vec3::ZERO;
        for round in 0..=ROUNDS {
            around.contacts(&shape.moved(way), enough, contacts);
            // Only the deepest: the others may be seams in a floor, which would push sideways.
            let Some(deepest) = contacts.iter().min_by(Hit::by_depth) else { return Some(way) };
            *demands.get_mut(round)? =
                (deepest.normal, deepest.normal.dot(way) + deepest.depth - enough + wanted);
            way = Some(satisfy(&demands[..=round])).filter(|way| way.length() <= limit)?;
        }
        None
    })
}

/// The shortest vector that meets every demand, or a near miss if they conflict.
fn satisfy(demands: &[(Vec3, f64)]) -> Vec3 {
    let (mut way, mut pushes) = (Vec3::ZERO, [0.0; ROUNDS]);
    // The walls of a sharp corner undo most of each other's push, so this takes many passes.
    for _ in 0..200 {
        let mut change = 0.0;
        for (&(normal, least), push) in demands.iter().zip(&mut pushes) {
            let more = greater(least - normal.dot(way), -*push);
            (*push, way, change) = (*push + more, way + normal * more, greater(change, more.abs()));
        }
        if change < 1e-7 {
            break;
        }
    }
    way
}
