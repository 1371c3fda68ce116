//! A tick's account of pairs: the caps, the filter's verdicts, and which have been reported.

use std::collections::HashMap;

use super::Judge;
use crate::event::{Happened, Overflow};
use crate::math::Vec3;
use crate::settings::Settings;
use crate::simulation::Simulation;
use crate::thing::{Kind, Thing};

#[derive(Default)]
pub(in crate::simulation) struct Ledger {
    pub overflow: Overflow,
    pairs_left: usize,
    contacts_left: usize,
    /// Only ever looked up, or sorted, so its order reaches nothing.
    pairs: HashMap<(Thing, Thing), Standing>,
}

#[derive(Clone, Copy, PartialEq)]
enum Standing {
    Vetoed,
    Allowed,
    Reported,
}

fn ordered(a: Thing, b: Thing) -> (Thing, Thing) {
    (a.min(b), a.max(b))
}

impl Ledger {
    pub(super) fn open(&mut self, settings: &Settings) {
        (self.pairs_left, self.contacts_left) = (settings.max_pairs, settings.max_contacts);
        self.overflow = Overflow::default();
        self.pairs.clear();
    }

    /// How many of `wanted` more pairs may be looked at.
    pub(super) fn grant(&mut self, wanted: usize) -> usize {
        let granted = wanted.min(self.pairs_left);
        self.pairs_left -= granted;
        self.overflow.pairs |= granted < wanted;
        granted
    }

    pub(super) fn vetoes(&self) -> Vec<(Thing, Thing)> {
        let mut vetoes =
            Vec::from_iter(self.pairs.iter().filter(|it| *it.1 == Standing::Vetoed).map(|it| *it.0));
        vetoes.sort_unstable();
        vetoes
    }
}

/// Where two things met. The normal points out of the second.
pub(super) struct Meeting {
    pub point: Vec3,
    pub normal: Vec3,
    pub depth: f64,
    pub is_trigger: bool,
}

impl Simulation {
    /// Whether both masks and the game's filter let these two meet.
    pub(super) fn allows(&mut self, a: Thing, b: Thing, judge: &mut Judge<'_>) -> bool {
        let layers = |thing: Thing| match thing.kind() {
            Kind::Body => self.state.bodies.get(thing).map(|it| (it.layers, it.mask)).ok(),
            Kind::Prop => self.state.props.get(thing).map(|it| (it.fixture.layers, it.mask)).ok(),
            _ => None,
        };
        if layers(a).zip(layers(b)).is_some_and(|(a, b)| a.0 & b.1 == 0 || b.0 & a.1 == 0) {
            return false;
        }
        let Some(judge) = judge else { return true };
        let (a, b) = ordered(a, b);
        let standing = self
            .ledger
            .pairs
            .entry((a, b))
            .or_insert_with(|| if judge(a, b) { Standing::Allowed } else { Standing::Vetoed });
        *standing != Standing::Vetoed
    }

    /// Reports a contact to both sides, unless this tick already has.
    pub(super) fn report_contact(&mut self, a: Thing, b: Thing, meeting: &Meeting) {
        // Two bodies meet only in the spacing pass, which sees each pair once.
        let is_unique = !meeting.is_trigger
            && a.kind() == Kind::Body
            && b.kind() == Kind::Body
            && self.stage.triggers.is_empty();
        if !is_unique
            && self.ledger.pairs.insert(ordered(a, b), Standing::Reported) == Some(Standing::Reported)
        {
            return;
        }
        let Some(left) = self.ledger.contacts_left.checked_sub(1) else {
            self.ledger.overflow.contacts = true;
            return;
        };
        self.ledger.contacts_left = left;
        let Meeting { point, normal, depth, is_trigger } = *meeting;
        for (thing, other, normal) in [(a, b, normal), (b, a, -normal)] {
            self.state.report(
                thing,
                Happened::Contact { other, point, normal, penetration: normal * depth, is_trigger },
            );
        }
    }
}
