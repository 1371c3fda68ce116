//! Tracks the pairs of things in one tick: the caps, the pair filter's answers, and which contacts were reported.

use std::collections::HashMap;

use crate::event::{Event, Happened, Overflow};
use crate::math::Vec3;
use crate::settings::Settings;
use crate::state::State;
use crate::thing::{Kind, Thing};
use crate::world::Hit;

/// The game's callback, which vetoes a pair by returning `false`.
pub(crate) type PairFilter<'a> = &'a mut dyn FnMut(Thing, Thing) -> bool;

/// What is known of each pair in the current or latest tick.
///
/// Entries are only looked up or sorted, so the hash map's order cannot affect a run.
#[derive(Default)]
pub(crate) struct PairCache(HashMap<(Thing, Thing), PairStatus>);

#[derive(Clone, Copy, PartialEq)]
enum PairStatus {
    Vetoed,
    Allowed,
    Reported,
}

impl PairCache {
    /// The pairs that the filter vetoed, sorted.
    pub fn vetoes(&self) -> Vec<(Thing, Thing)> {
        let vetoed = self.0.iter().filter(|(_, status)| **status == PairStatus::Vetoed);
        let mut vetoes = Vec::from_iter(vetoed.map(|(pair, _)| *pair));
        vetoes.sort_unstable();
        vetoes
    }
}

/// Where two things met. The normal points out of the second.
pub(super) struct Contact {
    pub point: Vec3,
    pub normal: Vec3,
    pub depth: f64,
    pub is_trigger: bool,
}

/// Decides which pairs collide in one tick, and reports their contacts.
pub(crate) struct Pairs<'a> {
    /// The caps that this tick has run into so far.
    pub overflow: Overflow,
    pairs_left: usize,
    contacts_left: usize,
    cache: &'a mut PairCache,
    filter: Option<PairFilter<'a>>,
}

fn ordered(a: Thing, b: Thing) -> (Thing, Thing) {
    (a.min(b), a.max(b))
}

impl<'a> Pairs<'a> {
    /// Starts a tick, which empties `cache`.
    pub fn new(settings: &Settings, cache: &'a mut PairCache, filter: Option<PairFilter<'a>>) -> Pairs<'a> {
        cache.0.clear();
        Pairs {
            overflow: Overflow::default(),
            pairs_left: settings.max_pairs,
            contacts_left: settings.max_contacts,
            cache,
            filter,
        }
    }

    /// Counts `wanted` more pairs against `max_pairs`, and returns how many of them may be tested.
    pub(super) fn take_from_budget(&mut self, wanted: usize) -> usize {
        let granted = wanted.min(self.pairs_left);
        self.pairs_left -= granted;
        self.overflow.pairs |= granted < wanted;
        granted
    }

    /// Whether both masks and the game's filter let two things collide.
    pub(super) fn allows(&mut self, a: Thing, b: Thing, state: &State) -> bool {
        let layers_of = |thing: Thing| match thing.kind() {
            Kind::Body => state.bodies.get(thing).ok().map(|body| body.collision_layers()),
            Kind::Prop => state.props.get(thing).ok().map(|prop| prop.collision_layers()),
            Kind::Host | Kind::Solid | Kind::Volume | Kind::Projectile => None,
        };
        layers_of(a).zip(layers_of(b)).is_none_or(|(a, b)| a.collides_with(b)) && self.filter_allows(a, b)
    }

    /// Whether the game's filter lets two things collide. The filter is asked once about each pair.
    pub(super) fn filter_allows(&mut self, a: Thing, b: Thing) -> bool {
        let Some(filter) = &mut self.filter else { return true };
        let (a, b) = ordered(a, b);
        let ask = || if filter(a, b) { PairStatus::Allowed } else { PairStatus::Vetoed };
        *self.cache.0.entry((a, b)).or_insert_with(ask) != PairStatus::Vetoed
    }

    /// Reports a contact to both sides, unless this tick has already reported one for the pair.
    pub(super) fn report_contact(&mut self, a: Thing, b: Thing, contact: &Contact, events: &mut Vec<Event>) {
        if self.cache.0.insert(ordered(a, b), PairStatus::Reported) != Some(PairStatus::Reported) {
            self.report_unique_contact(a, b, contact, events);
        }
    }

    /// Reports a contact without using the cache, for a pair that cannot meet again in this tick.
    pub(super) fn report_unique_contact(
        &mut self,
        a: Thing,
        b: Thing,
        contact: &Contact,
        events: &mut Vec<Event>,
    ) {
        if self.contacts_left == 0 {
            self.overflow.contacts = true;
            return;
        }
        self.contacts_left -= 1;
        let Contact { point, normal, depth, is_trigger } = *contact;
        for (thing, other, normal) in [(a, b, normal), (b, a, -normal)] {
            let what = Happened::Contact { other, point, normal, penetration: normal * depth, is_trigger };
            events.push(Event::new(thing, what));
        }
    }
}

/// Keeps only the deepest contact with each thing, and sorts them by handle.
pub(super) fn keep_deepest_of_each(contacts: &mut Vec<Hit>) {
    // Two pieces of one prop can tie in every other respect.
    let point_bits = |hit: &Hit| hit.point.to_array().map(f64::to_bits);
    contacts.sort_unstable_by(|a, b| {
        a.thing.cmp(&b.thing).then(Hit::by_depth(&a, &b)).then_with(|| point_bits(a).cmp(&point_bits(b)))
    });
    contacts.dedup_by_key(|hit| hit.thing);
}
