//! One tick. Things take their turns in order of handle.

mod bodies;
mod impulses;
mod ledger;
mod overlaps;
mod props;
mod rope;
mod spacing;
mod volumes;

use std::ops::Bound::{Excluded, Unbounded};

use impulses::Touching;
pub(super) use ledger::Ledger;

use super::stage::Change;
use super::{Input, Simulation};
use crate::TICK;
use crate::math::Vec3;
use crate::thing::Thing;
use crate::world::Hit;

/// The game's filter for pairs, if it gave one.
pub(super) type Judge<'a> = Option<&'a mut dyn FnMut(Thing, Thing) -> bool>;

/// Lists that are kept between ticks only so that a tick does not allocate.
#[derive(Default)]
pub(super) struct Scratch {
    /// What the thing that is moving passes through.
    pub ignored: Vec<Thing>,
    pub contacts: Vec<Hit>,
    pub near: Vec<Thing>,
    /// For each body's slot, how far spacing would move it.
    pushes: Vec<Vec3>,
    /// For each prop's slot, where its own move began, and the pace that it was staged with.
    starts: Vec<(Vec3, Vec3)>,
    /// For each prop's slot, the share of the tick that it has yet to move for.
    time_left: Vec<f64>,
    /// For each prop's slot, whether a lift is pushing it, so that it gives way to nothing but the level.
    driven: Vec<bool>,
    touchings: Vec<Touching>,
}

impl Simulation {
    /// Runs a sixtieth of a second.
    ///
    /// Lifts move, with what stands on them. Then each body moves; overlapping ones are eased apart; props
    /// and projectiles move; triggers report; and statuses run out.
    pub fn tick(&mut self) {
        self.advance(&mut None);
        self.note(|| Input::Tick);
        self.note_hash();
    }

    /// The same, with a filter that may veto pairs by returning `false`.
    ///
    /// It is asked at most once about each pair that has a prop, a trigger or two bodies in it, before that
    /// pair has any effect. A vetoed pair passes through each other and reports nothing. The lesser handle
    /// comes first. A recording keeps the vetoes, so its replay needs no filter.
    pub fn tick_filtered(&mut self, mut filter: impl FnMut(Thing, Thing) -> bool) {
        self.advance(&mut Some(&mut filter));
        let vetoes = if self.recording.is_some() { self.ledger.vetoes() } else { Vec::new() };
        self.note(|| Input::FilteredTick(vetoes));
        self.note_hash();
    }

    fn advance(&mut self, judge: &mut Judge<'_>) {
        self.ledger.open(&self.state.settings);
        self.find_bases(judge);
        self.move_lifts();
        self.carry_props(judge);
        for index in self.state.bodies.indices() {
            if let Some((thing, _)) = self.state.bodies.at(index) {
                self.move_body(thing, judge);
            }
        }
        if self.state.settings.spacing {
            self.space_bodies(judge);
        }
        self.move_props(judge);
        for index in self.state.projectiles.indices() {
            if let Some((thing, _)) = self.state.projectiles.at(index) {
                self.fly_projectile(thing);
            }
        }
        self.trip_triggers(judge);
        for index in self.state.bodies.indices() {
            if let Some((thing, body)) = self.state.bodies.at(index)
                && body.is_active
                && !body.wardrobe.statuses.is_empty()
            {
                self.end_statuses(thing);
            }
        }
        self.state.tick = self.state.tick.wrapping_add(1);
        std::mem::swap(&mut self.events, &mut self.state.news);
        self.state.news.clear();
    }

    fn move_lifts(&mut self) {
        let mut last = Unbounded;
        while let Some(&thing) = self.stage.lifts.range((last, Unbounded)).next() {
            last = Excluded(thing);
            let mut moved = self.state.solids[thing].clone();
            moved.previous = moved.placement.pose.position;
            moved.placement.pose.position += moved.placement.velocity * TICK;
            // It fails only at the edge of the world, where it stops, so that its riders do too.
            if self.replace_fixture(thing, moved, Change::Place).is_err() {
                let mut stopped = self.state.solids[thing].clone();
                stopped.placement.velocity = Vec3::ZERO;
                let _ = self.replace_fixture(thing, stopped, Change::Place);
            }
        }
    }

    /// Takes the memory that a usual tick needs, so that none is taken in one.
    pub(super) fn make_room(&mut self) {
        fn at_least<T>(list: &mut Vec<T>, count: usize) {
            list.reserve(count.saturating_sub(list.len()));
        }
        let count = self.state.bodies.len();
        at_least(&mut self.events, 4 * count);
        at_least(&mut self.state.news, 4 * count);
        at_least(&mut self.scratch.pushes, count);
        at_least(&mut self.scratch.contacts, 64);
        at_least(&mut self.scratch.near, 64);
        at_least(&mut self.scratch.ignored, 16);
    }
}
