//! The phase in which each body takes its step.

mod blockers;
mod environment_damage;
mod prop_contacts;
mod riding;
mod rope;

use blockers::{carry_blockers, follow_and_report_blockers};
use environment_damage::apply_environment_damage;
use prop_contacts::meet_props;
use riding::{find_ride, move_with_belt, move_with_ride};
use rope::update_rope;

use super::pairs::Pairs;
use super::portals::send_body_through_portal;
use crate::body::{Body, PenetrationState, Steer};
use crate::content::{BodyArchetype, Catalogue};
use crate::math::{Bounds, Vec3};
use crate::motor::Environment;
use crate::moving::SKIN;
use crate::operations::fixtures::request_prop_overlap_checks;
use crate::operations::type_changes::try_swap;
use crate::operations::{BodyBuffers, BodyContext};
use crate::spatial::{BroadPhase, Surfaces};
use crate::state::State;
use crate::thing::Thing;
use crate::timestep::Timestep;

/// A body that shows no sign of overlap is still tested for it once in this many standard ticks.
const OVERLAP_CHECK_INTERVAL: u32 = 8;

pub(crate) fn step_bodies(
    state: &mut State,
    catalogue: &mut Catalogue,
    broad_phase: &mut BroadPhase,
    pairs: &mut Pairs<'_>,
    buffers: &mut BodyBuffers,
) {
    carry_blockers(state, catalogue, broad_phase);
    let step = Step { tick: state.tick, timestep: state.settings.timestep(), moves_props: true };
    for index in state.bodies.indices() {
        if let Some(thing) = state.bodies.handle_at(index) {
            step_body(thing, step, state, catalogue, broad_phase, pairs, buffers);
        }
    }
}

/// Gives one body the step that it would take in `tick`, and changes no other thing.
pub(crate) fn step_body_alone(
    thing: Thing,
    tick: u64,
    state: &mut State,
    catalogue: &mut Catalogue,
    broad_phase: &mut BroadPhase,
    pairs: &mut Pairs<'_>,
    buffers: &mut BodyBuffers,
) {
    let step = Step { tick, timestep: state.settings.timestep(), moves_props: false };
    step_body(thing, step, state, catalogue, broad_phase, pairs, buffers);
}

/// How a body's step in a whole tick differs from one that it takes alone.
#[derive(Clone, Copy)]
struct Step {
    tick: u64,
    timestep: Timestep,
    moves_props: bool,
}

/// Runs one tick for one body.
///
/// Most of the work goes through a [`BodyContext`]. Only two parts need more: the rope reads other bodies,
/// and a contact with a prop pushes that prop.
#[inline(always)]
fn step_body(
    thing: Thing,
    step: Step,
    state: &mut State,
    catalogue: &mut Catalogue,
    broad_phase: &mut BroadPhase,
    pairs: &mut Pairs<'_>,
    buffers: &mut BodyBuffers,
) {
    let traction = Surfaces { state, catalogue }.traction_under(&state.bodies[thing]);
    let body = &mut state.bodies[thing];
    body.motor.traction = traction;
    body.previous = body.position;
    if !body.is_active {
        body.clear_pending_input();
        return;
    }
    let ride = find_ride(&state.bodies[thing], state);
    let body = &mut state.bodies[thing];
    let reach = usual_reach(body, &catalogue[body.stats.archetype], step.timestep);
    let reach = ride.map_or(reach, |ride| reach.swept(ride.motion + ride.belt * step.timestep.seconds));
    let swap = body.type_state.resolve_pending_swap(catalogue);
    let check_interval = step.timestep.ticks_for(OVERLAP_CHECK_INTERVAL);
    let is_check_due = step.tick.wrapping_add(thing.index().into()).is_multiple_of(check_interval.into());

    let mut context = BodyContext::new(thing, state, catalogue, broad_phase, buffers);
    context.focus(&reach, |prop| pairs.filter_allows(thing, prop));
    if let Some(ride) = &ride {
        move_with_ride(&mut context, ride);
    }
    if let Some(swap) = &swap {
        try_swap(&mut context, swap, false);
    }

    let pull = update_rope(thing, state, catalogue, broad_phase);

    let mut context = BodyContext::new(thing, state, catalogue, broad_phase, buffers);
    // `buffers` still holds the ignored props that `focus` listed above.
    let may_have_overlapped = context.body.motor.penetration != PenetrationState::None;
    let belt = ride.map_or(Vec3::ZERO, |ride| ride.belt);
    let landing_speed = run_motor(&mut context, pull, belt, is_check_due);
    apply_environment_damage(&mut context, landing_speed);

    if broad_phase.blockers.shapes().is_some() {
        follow_and_report_blockers(thing, state, pairs);
    }
    if !broad_phase.props.is_empty() {
        let ignored = &mut buffers.ignored_by_prop;
        if let Some(shove) = meet_props(thing, state, catalogue, broad_phase, pairs, ignored)
            && step.moves_props
        {
            shove.apply(state, catalogue, broad_phase);
        }
        if may_have_overlapped && step.moves_props {
            let body = &state.bodies[thing];
            request_prop_overlap_checks(&body.shape.bounds(body.position), &mut state.props, broad_phase);
        }
    }

    let mut context = BodyContext::new(thing, state, catalogue, broad_phase, buffers);
    if !send_body_through_portal(&mut context) {
        context.update_broad_phase();
    }
}

/// Frees the body from solids if it needs that, and moves it. Returns its impact speed if it landed.
#[inline]
fn run_motor(context: &mut BodyContext<'_>, pull: Vec3, belt: Vec3, is_check_due: bool) -> Option<f64> {
    let environment =
        Environment { pull, ..context.zones().environment_of(context.body, context.archetype()) };
    let needs_check = match context.body.motor.penetration {
        PenetrationState::None | PenetrationState::Stuck | PenetrationState::Wedged => is_check_due,
        PenetrationState::Suspected | PenetrationState::Shallow | PenetrationState::Pinned => true,
    };
    let mut mover = context.mover();
    if needs_check {
        mover.depenetrate();
    }
    if belt != Vec3::ZERO {
        move_with_belt(&mut mover, belt);
    }
    mover.run(&environment)
}

/// Bounds around everything that a body's queries touch in a usual tick.
#[inline]
fn usual_reach(body: &Body, archetype: &BodyArchetype, timestep: Timestep) -> Bounds {
    let limit = body.speed_limit(archetype);
    let wish = body.steering.wish.share(body.view.forward, limit).clamp_length(1.0) * limit;
    let gain =
        if body.steer == Steer::Player { wish * (0.25 * f64::from(timestep.substeps())) } else { wish };
    let stride = (body.motor.momentum + gain).length() * timestep.seconds
        + body.motor.displacement.length()
        + 4.0 * SKIN;
    let height = body.stats.step_height + 2.0 * stride;
    let Bounds { min, max } = body.shape.bounds(body.position);
    let margin = Vec3::new(stride, height, stride);
    Bounds::new(min - margin, max + margin)
}
