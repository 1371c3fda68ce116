//! The phase that reports the triggers which each prop and living body overlaps or has crossed, and those that it enters
//! and exits.

use super::pairs::{Contact, Pairs, keep_deepest_of_each};
use crate::event::{Event, Happened};
use crate::geometry::Convex;
use crate::level::TriggerOverlap;
use crate::math::{Vec3, min};
use crate::spatial::BroadPhase;
use crate::state::State;
use crate::thing::Thing;
use crate::world::{Filter, Hit, Overlap, Solids, Sweep, World};

/// The most triggers that one shape's move is followed through in one tick.
const MAX_CROSSED: usize = 16;

/// The lists that [`report_triggers`] works in. They are kept between ticks only to avoid allocating.
pub(crate) struct TriggerBuffers {
    contacts: Vec<Hit>,
    /// The thing that is being tested, and the triggers that its sweep has already found.
    ignored: Vec<Thing>,
    /// The overlaps of this tick.
    overlaps: Vec<TriggerOverlap>,
}

impl Default for TriggerBuffers {
    fn default() -> TriggerBuffers {
        TriggerBuffers {
            contacts: Vec::with_capacity(64),
            ignored: Vec::with_capacity(MAX_CROSSED + 1),
            overlaps: Vec::new(),
        }
    }
}

impl TriggerBuffers {
    /// Makes room, here and in the state's list, for each of so many bodies to be in a trigger.
    pub fn reserve(&mut self, body_count: usize, stored: &mut Vec<TriggerOverlap>) {
        for overlaps in [&mut self.overlaps, stored] {
            overlaps.reserve((body_count + 16).saturating_sub(overlaps.len()));
        }
    }
}

pub(crate) fn report_triggers(
    state: &mut State,
    broad_phase: &BroadPhase,
    pairs: &mut Pairs<'_>,
    buffers: &mut TriggerBuffers,
) {
    buffers.overlaps.clear();
    if !broad_phase.triggers.is_empty() {
        test_visitors(state, &broad_phase.triggers, pairs, buffers);
    }
    buffers.overlaps.sort_unstable();
    buffers.overlaps.dedup();
    let before = std::mem::replace(&mut state.trigger_overlaps, std::mem::take(&mut buffers.overlaps));
    report_entries_and_exits(&before, state);
    buffers.overlaps = before;
}

/// Reports the contacts of every prop and living body with triggers, and lists them in `buffers.overlaps`.
fn test_visitors(state: &mut State, triggers: &Solids, pairs: &mut Pairs<'_>, buffers: &mut TriggerBuffers) {
    let filter = Filter { method: state.settings.method(), ..Filter::ALL };
    buffers.contacts.clear();
    for index in state.props.indices() {
        if let Some((thing, prop)) = state.props.at(index)
            && prop.fixture.is_active
        {
            let motion = prop.fixture.placement.pose.position - prop.fixture.previous;
            for shape in prop.fixture.convex_shapes(thing).filter(|_| !pairs.overflow.pairs) {
                find_contacts(thing, &shape, motion, filter.in_layers(prop.mask), triggers, buffers);
            }
            report_contacts(thing, buffers, state, pairs);
        }
    }
    for index in state.bodies.indices() {
        if let Some((thing, body)) = state.bodies.at(index)
            && body.is_active_and_alive()
        {
            if !pairs.overflow.pairs {
                let shape = body.shape.at(body.position);
                let motion = body.position - body.previous;
                find_contacts(thing, &shape, motion, filter.in_layers(body.mask), triggers, buffers);
            }
            report_contacts(thing, buffers, state, pairs);
        }
    }
}

/// Reports how the state's overlaps differ from those `before`. Exits come first, so a move between two triggers reads in order.
fn report_entries_and_exits(before: &[TriggerOverlap], state: &mut State) {
    let State { trigger_overlaps: now, pending_events, .. } = state;
    for &TriggerOverlap { visitor, trigger, part } in
        before.iter().filter(|old| now.binary_search(old).is_err())
    {
        pending_events.push(Event::new(visitor, Happened::TriggerExited { trigger, part }));
    }
    for &TriggerOverlap { visitor, trigger, part } in
        now.iter().filter(|new| before.binary_search(new).is_err())
    {
        pending_events.push(Event::new(visitor, Happened::TriggerEntered { trigger, part }));
    }
}

/// Adds to `buffers.contacts` the triggers that `shape` overlaps now, or crossed during `motion`.
fn find_contacts(
    thing: Thing,
    shape: &Convex,
    motion: Vec3,
    filter: Filter<'_>,
    triggers: &Solids,
    buffers: &mut TriggerBuffers,
) {
    let TriggerBuffers { contacts, ignored, .. } = buffers;
    ignored.clear();
    ignored.push(thing);
    triggers.penetrations(&Overlap { shape, margin: 0.0, filter: filter.ignoring(ignored) }, contacts);

    // A fast thing can cross a thin trigger between two ticks.
    let Vec3 { x, y, z } = shape.bounds().half_extents();
    let Some((direction, length)) = motion.direction_and_length() else { return };
    if length > min(min(x, y), z) {
        let shape = &shape.moved(-motion);
        for _ in 0..MAX_CROSSED {
            let filter = filter.ignoring(ignored);
            let sweep = Sweep { shape, direction, length, margin: 0.0, may_leave: false, filter };
            let Some(hit) = triggers.sweep(&sweep) else { break };
            ignored.push(hit.thing);
            if hit.distance > 0.0 {
                contacts.push(hit);
            }
        }
    }
}

/// Reports one contact for each trigger in `buffers.contacts`, lists the overlaps, and empties the contacts.
fn report_contacts(visitor: Thing, buffers: &mut TriggerBuffers, state: &mut State, pairs: &mut Pairs<'_>) {
    let TriggerBuffers { contacts, overlaps, .. } = buffers;
    let first = overlaps.len();
    overlaps.extend(contacts.iter().map(|hit| TriggerOverlap {
        visitor,
        trigger: hit.thing,
        part: hit.part,
    }));
    keep_deepest_of_each(contacts);
    for hit in &contacts[..pairs.take_from_budget(contacts.len())] {
        if pairs.allows(visitor, hit.thing, state) {
            let contact =
                Contact { point: hit.point, normal: hit.normal, depth: hit.depth, is_trigger: true };
            pairs.report_contact(visitor, hit.thing, &contact, &mut state.pending_events);
        } else {
            overlaps.extract_if(first.., |overlap| overlap.trigger == hit.thing).for_each(drop);
        }
    }
    contacts.clear();
    // Past the cap on pairs a visitor is not tested, so it stays in the triggers that it was in.
    if pairs.overflow.pairs {
        let before = &state.trigger_overlaps;
        let start = before.partition_point(|overlap| overlap.visitor < visitor);
        overlaps.truncate(first);
        overlaps.extend(before[start..].iter().take_while(|overlap| overlap.visitor == visitor));
    }
}
