//! The phase that eases overlapping bodies apart. Bodies pass through those that do not block, and nothing else parts them.

use super::pairs::{Contact, Pairs};
use crate::content::Catalogue;
use crate::geometry::within;
use crate::math::{Vec3, facing};
use crate::moving::SKIN;
use crate::operations::{BodyBuffers, BodyContext};
use crate::spatial::BroadPhase;
use crate::state::State;
use crate::thing::Thing;

/// The fastest that a body is eased aside, in m/s.
const MAX_EASING_SPEED: f64 = 3.0;
/// In degrees. Multiples of it spread out bodies that stand on one spot, however many there are.
const GOLDEN_ANGLE: f64 = 137.507_764;

/// The lists that [`space_bodies`] works in. They are kept between ticks only to avoid allocating.
#[derive(Default)]
pub(crate) struct SpacingBuffers {
    neighbours: Vec<Thing>,
    /// For each body's slot, the sum of the pushes that would separate it from its neighbours.
    pushes: Vec<Vec3>,
}

impl SpacingBuffers {
    pub fn reserve(&mut self, body_count: usize) {
        self.neighbours.reserve(64_usize.saturating_sub(self.neighbours.len()));
        self.pushes.reserve(body_count.saturating_sub(self.pushes.len()));
    }
}

pub(crate) fn space_bodies(
    state: &mut State,
    catalogue: &Catalogue,
    broad_phase: &mut BroadPhase,
    pairs: &mut Pairs<'_>,
    buffers: &mut SpacingBuffers,
    body_buffers: &mut BodyBuffers,
) {
    find_pushes(state, catalogue, broad_phase, pairs, buffers);
    for (index, &push) in (0..).zip(&buffers.pushes) {
        if push != Vec3::ZERO
            && let Some(thing) = state.bodies.handle_at(index)
        {
            ease(&mut BodyContext::new(thing, state, catalogue, broad_phase, body_buffers), push, pairs);
        }
    }
}

/// Fills `buffers.pushes`, and reports a contact for each pair of bodies that overlap.
fn find_pushes(
    state: &mut State,
    catalogue: &Catalogue,
    broad_phase: &BroadPhase,
    pairs: &mut Pairs<'_>,
    buffers: &mut SpacingBuffers,
) {
    let SpacingBuffers { neighbours, pushes } = buffers;
    pushes.clear();
    pushes.resize(state.bodies.indices().len(), Vec3::ZERO);
    for index in state.bodies.indices() {
        let living_at = |index| state.bodies.at(index).filter(|(_, body)| body.is_active_and_alive());
        let Some((thing, body)) = living_at(index) else { continue };
        neighbours.clear();
        broad_phase.bodies.for_each_in(&body.shape.bounds(body.position), |other| {
            if other > index {
                neighbours.extend(living_at(other).map(|(other, _)| other));
            }
        });
        neighbours.sort_unstable();
        for &other in &neighbours[..pairs.take_from_budget(neighbours.len())] {
            let Some(contact) = add_pushes(thing, other, state, catalogue, pairs, pushes) else { continue };
            // This loop sees each pair once, so two bodies can meet again only through a trigger part or
            // by blocking.
            if broad_phase.triggers.is_empty() && broad_phase.blockers.shapes().is_none() {
                pairs.report_unique_contact(thing, other, &contact, &mut state.pending_events);
            } else {
                pairs.report_contact(thing, other, &contact, &mut state.pending_events);
            }
        }
        if pairs.overflow.pairs {
            break;
        }
    }
}

/// If two bodies collide, adds the horizontal pushes that would separate them, shared by mass, and returns
/// their contact.
fn add_pushes(
    a: Thing,
    b: Thing,
    state: &State,
    catalogue: &Catalogue,
    pairs: &mut Pairs<'_>,
    pushes: &mut [Vec3],
) -> Option<Contact> {
    let (body_a, body_b) = (&state.bodies[a], &state.bodies[b]);
    let found = within(
        &body_a.shape.at(body_a.position),
        &body_b.shape.at(body_b.position),
        0.0,
        state.settings.method(),
    )?;
    if !pairs.allows(a, b, state) {
        return None;
    }
    let apart = (body_a.position - body_b.position).horizontal();
    let normal = found.normal.horizontal();
    let direction = if apart.length_squared() < 1e-12 {
        facing(GOLDEN_ANGLE * f64::from(a.index() + 2 * b.index()), 0.0)
    } else if normal.length_squared() > 0.01 {
        normal / normal.length()
    } else {
        apart / apart.length()
    };
    let inverse_mass_a = catalogue[body_a.stats.archetype].inverse_mass();
    let inverse_mass_b = catalogue[body_b.stats.archetype].inverse_mass();
    if inverse_mass_a + inverse_mass_b > 0.0 {
        let push = direction * (-found.gap / (inverse_mass_a + inverse_mass_b));
        pushes[a.index() as usize] += push * inverse_mass_a;
        pushes[b.index() as usize] -= push * inverse_mass_b;
    }
    Some(Contact { point: found.point, normal: found.normal, depth: -found.gap, is_trigger: false })
}

/// Moves a body by as much of `push` as one tick allows, without changing its velocity.
fn ease(context: &mut BodyContext<'_>, push: Vec3, pairs: &mut Pairs<'_>) {
    let thing = context.thing;
    let body = &*context.body;
    if body.motor.penetration.is_immobilised() {
        return;
    }
    let tick_length = context.timestep.seconds;
    let mut push = push.clamp_length(MAX_EASING_SPEED * tick_length);
    // A crowd takes at most half of a body's speed, so that any body can force its way through.
    if let Some((heading, speed)) = body.motor.velocity.horizontal().direction_and_length() {
        let excess = -push.dot(heading) - speed * tick_length / 2.0;
        push += heading * if excess > 0.0 { excess } else { 0.0 };
    }
    let reach = body.shape.bounds(body.position).grown(MAX_EASING_SPEED * tick_length + 4.0 * SKIN);
    let reach = reach.swept(Vec3::up(-body.stats.step_height - 2.0 * MAX_EASING_SPEED * tick_length));
    context.focus(&reach, |prop| pairs.filter_allows(thing, prop));
    context.ignore_overlapped_blockers();
    context.mover().displace(push);
    context.update_broad_phase();
}
