//! The parts of a prop's own move in one tick: integrating, colliding and finishing.

use super::riding::{add_surface_motion, frame_velocity};
use super::solver::{ContactConstraint, ContactSolver, MIN_BOUNCE_SPEED};
use super::sweep::{Obstacles, advance_prop, cast_prop};
use crate::MAX_SPEED;
use crate::content::Catalogue;
use crate::event::{Cause, Happened};
use crate::level::Frame;
use crate::math::{Bounds, Vec3, clamp, max};
use crate::operations::combat::{Damage, damage, push};
use crate::spatial::BroadPhase;
use crate::state::State;
use crate::thing::{Kind, Thing};
use crate::tick::contact_properties::{SUPPORT_COSINE, inverse_masses, is_supporting, material_of};
use crate::tick::pairs::{Contact, Pairs};
use crate::tick::portals::send_prop_through_portal;
use crate::timestep::Timestep;
use crate::world::Hit;

/// How far one prop has got with its move in this tick.
#[derive(Clone, Copy, Default)]
pub(super) struct PropProgress {
    /// Where the prop's own move began, after any lift had carried it.
    start: Vec3,
    /// The carrying velocity that the broad phase held for the prop then.
    start_carrying_velocity: Vec3,
    /// Where the prop's sweeps began, after it had been pushed out of overlaps.
    pub sweep_start: Vec3,
    /// The solid that carried the prop in this tick.
    carrier: Option<Thing>,
    /// The velocity at which that solid carried it.
    carried_velocity: Vec3,
    /// The prop's velocity before this tick's gravity.
    pub start_velocity: Vec3,
    /// How much faster than its velocity the prop moves, until it hits something. There is none at the standard rate.
    pub lead: Option<Vec3>,
    /// How many times the prop has run into something in this tick.
    pub contact_count: u32,
    /// The fraction of the tick that the prop has yet to move for.
    pub time_left: f64,
    /// Whether a lift is pushing the prop, in which case bodies cannot stop it.
    pub is_driven: bool,
    /// Whether the prop rested on something when the tick began.
    pub was_supported: bool,
    /// Whether the prop has had its sweep in this pass.
    pub is_swept: bool,
    /// Whether the prop is waiting for one that it shoves, which must not shove it back.
    pub is_being_shoved: bool,
    /// Whether the prop takes part in this tick.
    pub is_awake: bool,
    /// Whether the prop has touched a conveyor, or something that could go away without waking it.
    pub has_unsteady_contact: bool,
}

/// The lists that a [`PropStep`] works in. They are kept between ticks only to avoid allocating.
pub(crate) struct PropBuffers {
    /// One entry for each prop's slot.
    progress: Vec<PropProgress>,
    /// The props that take part in this tick.
    pub(super) awake: Vec<Thing>,
    pub(super) sleepers: Vec<Thing>,
    pub(super) solver: ContactSolver,
    neighbours: Vec<Thing>,
    ignored: Vec<Thing>,
    pub(super) overlaps: Vec<Hit>,
}

impl Default for PropBuffers {
    fn default() -> PropBuffers {
        PropBuffers {
            progress: Vec::new(),
            awake: Vec::new(),
            sleepers: Vec::with_capacity(64),
            solver: ContactSolver::default(),
            neighbours: Vec::with_capacity(64),
            ignored: Vec::with_capacity(16),
            overlaps: Vec::with_capacity(64),
        }
    }
}

/// What the phase that moves props borrows.
pub(super) struct PropStep<'a, 'p> {
    pub state: &'a mut State,
    pub catalogue: &'a Catalogue,
    pub broad_phase: &'a mut BroadPhase,
    pub pairs: &'a mut Pairs<'p>,
    pub buffers: &'a mut PropBuffers,
    pub timestep: Timestep,
}

impl<'a, 'p> PropStep<'a, 'p> {
    pub fn new(
        state: &'a mut State,
        catalogue: &'a Catalogue,
        broad_phase: &'a mut BroadPhase,
        pairs: &'a mut Pairs<'p>,
        buffers: &'a mut PropBuffers,
    ) -> PropStep<'a, 'p> {
        buffers.progress.clear();
        buffers.progress.resize(state.props.indices().len(), PropProgress::default());
        buffers.awake.clear();
        buffers.awake.reserve(state.props.len());
        buffers.solver.clear();
        PropStep { timestep: state.settings.timestep(), state, catalogue, broad_phase, pairs, buffers }
    }

    /// Visits the props that are awake, and those that wake meanwhile. Unless props sleep, that is in order of
    /// handle.
    pub fn for_each_prop(&mut self, mut visit: impl FnMut(&mut Self, Thing)) {
        let mut next = 0;
        while let Some(&thing) = self.buffers.awake.get(next) {
            visit(self, thing);
            next += 1;
        }
    }

    pub fn progress(&mut self, prop: Thing) -> &mut PropProgress {
        &mut self.buffers.progress[prop.index() as usize]
    }

    pub fn position(&self, prop: Thing) -> Vec3 {
        self.state.props[prop].fixture.placement.pose.position
    }

    /// The level velocity of a base that a prop has landed on in this tick, and that has therefore not carried it.
    pub fn missed_carry(&self, thing: Thing) -> Vec3 {
        let carried_velocity = self.buffers.progress[thing.index() as usize].carried_velocity;
        let missed = self.state.props[thing].base_velocity - carried_velocity;
        if missed == Vec3::ZERO {
            missed
        } else {
            missed.reject_from(self.state.settings.gravity.unit().unwrap_or_default())
        }
    }

    /// Returns what [`PropStep::advance`] would, without moving the prop.
    pub fn cast(&mut self, thing: Thing, motion: Vec3, obstacles: Obstacles) -> (f64, Option<Hit>) {
        cast_prop(
            thing,
            motion,
            obstacles,
            self.state,
            self.broad_phase,
            self.pairs,
            &mut self.buffers.ignored,
        )
    }

    /// Casts a prop against everything, as if it had first been moved by `offset`.
    pub fn cast_from(&mut self, thing: Thing, offset: Vec3, motion: Vec3) -> (f64, Option<Hit>) {
        let position = self.position(thing);
        self.state.props[thing].fixture.placement.pose.position = position + offset;
        let found = self.cast(thing, motion, Obstacles::EVERYTHING);
        self.state.props[thing].fixture.placement.pose.position = position;
        found
    }

    /// Moves a prop by `motion` until something stops it. Returns the fraction that it moved, and what it hit.
    pub fn advance(&mut self, thing: Thing, motion: Vec3, obstacles: Obstacles) -> (f64, Option<Hit>) {
        advance_prop(
            thing,
            motion,
            obstacles,
            self.state,
            self.broad_phase,
            self.pairs,
            &mut self.buffers.ignored,
        )
    }

    /// Applies gravity and spin to a prop. A prop that would exceed `max_pairs` stays still for this tick.
    pub fn integrate(&mut self, thing: Thing) {
        let prop = &self.state.props[thing];
        let gain = if prop.is_under_gravity() {
            self.state.settings.gravity * self.timestep.seconds
        } else {
            Vec3::ZERO
        };
        let velocity = (prop.fixture.placement.velocity + gain).clamp_length(MAX_SPEED);
        let progress = &mut self.buffers.progress[thing.index() as usize];
        progress.start = prop.fixture.placement.pose.position;
        progress.sweep_start = progress.start;
        progress.start_carrying_velocity = prop.carrying_velocity(self.timestep.seconds);
        progress.start_velocity = prop.fixture.placement.velocity;
        progress.carrier = prop.base;
        progress.carried_velocity = prop.base_velocity;
        if !self.take_pairs_from_budget(
            thing,
            &prop.fixture.bounds().swept((velocity - prop.base_velocity) * self.timestep.seconds),
        ) {
            return;
        }
        self.progress(thing).time_left = 1.0;
        let prop = &mut self.state.props[thing];
        prop.fixture.placement.velocity = velocity;
        self.buffers.progress[thing.index() as usize].was_supported = prop.base.take().is_some();
        if prop.spin != Vec3::ZERO {
            prop.fixture.turn(prop.spin * self.timestep.seconds);
            prop.needs_overlap_check = true;
            self.broad_phase.update_prop(thing, prop);
        }
    }

    /// Counts the props and bodies in `bounds` against `max_pairs`, and returns whether they all fit.
    fn take_pairs_from_budget(&mut self, thing: Thing, bounds: &Bounds) -> bool {
        if self.pairs.overflow.pairs {
            return false;
        }
        let neighbours = &mut self.buffers.neighbours;
        self.broad_phase.list_movables(bounds, &self.state.bodies, neighbours);
        let count = neighbours.iter().filter(|&&other| other > thing).count();
        self.pairs.take_from_budget(count) == count
    }

    /// Notes where a prop is once it has been pushed out of overlaps. Such a push may have made up for a carry
    /// that fell short.
    pub fn start_sweeps(&mut self, thing: Thing) {
        let prop = &mut self.state.props[thing];
        let progress = &mut self.buffers.progress[thing.index() as usize];
        progress.sweep_start = prop.fixture.placement.pose.position;
        if let Some((direction, length)) = prop.carry_left.direction_and_length() {
            let made_up =
                direction * clamp((progress.sweep_start - progress.start).dot(direction), 0.0, length);
            prop.carry_left -= made_up;
            progress.start += made_up;
        }
    }

    /// Handles a new contact: bounces the prop, gives the contact to the solver, and reports it.
    ///
    /// `depth` is how far the prop would have gone into what it hit.
    pub fn collide(&mut self, prop: Thing, hit: &Hit, depth: f64) {
        let Hit { thing: other, normal, point, .. } = *hit;
        let gravity = self.state.settings.gravity;
        let progress = self.progress(prop);
        progress.contact_count += 1;
        progress.lead = None;
        match other.kind() {
            Kind::Prop => self.wake(other),
            Kind::Body => self.progress(prop).has_unsteady_contact = true,
            Kind::Host => self.progress(prop).has_unsteady_contact |= !is_supporting(normal, gravity),
            Kind::Solid | Kind::Volume | Kind::Projectile => {}
        }
        if !self.broad_phase.lifts.is_empty() {
            self.share_frame(prop, other);
        }
        let material = material_of(prop, self.state, self.catalogue);
        let other_material = material_of(other, self.state, self.catalogue);
        let [inverse_mass, mut other_inverse_mass] = inverse_masses(prop, other, self.state, self.catalogue);
        let is_grounded_body = self.state.bodies.get(other).is_ok_and(|body| body.motor.ground.is_some());
        if is_grounded_body && normal.y > SUPPORT_COSINE {
            // The ground under a body takes the impact of a prop that falls on its head.
            other_inverse_mass = 0.0;
        }
        let total_inverse_mass = inverse_mass + other_inverse_mass;
        let friction = (material.friction * other_material.friction).sqrt();
        let mut constraint = ContactConstraint::new(prop, hit, friction, [inverse_mass, other_inverse_mass]);
        let carrier = if other.kind() == Kind::Prop { self.progress(other).carrier } else { Some(other) };
        if let Some(carrier) = carrier.filter(|_| self.broad_phase.level.has_surface_motion()) {
            add_surface_motion(&mut constraint, prop, hit, carrier, self.state);
            self.progress(prop).has_unsteady_contact |= constraint.surface_velocity != Vec3::ZERO;
        }

        let relative = constraint.relative_velocity(&self.state.props);
        let closing_speed = -relative.dot(normal);
        // The speed that one tick of strong gravity adds must not keep a resting prop bouncing.
        let is_hard = closing_speed > max(MIN_BOUNCE_SPEED, 1.5 * gravity.length() * self.timestep.seconds);
        let restitution = if is_hard { max(material.restitution, other_material.restitution) } else { 0.0 };
        if closing_speed > 0.0
            && total_inverse_mass > 0.0
            && (restitution > 0.0 || other.kind() == Kind::Body)
        {
            let rebound = self.rebound_speed(prop, hit, closing_speed, restitution);
            let normal_impulse = (closing_speed + rebound) / total_inverse_mass;
            let friction_impulse =
                (relative.reject_from(normal) / total_inverse_mass).clamp_length(friction * normal_impulse);
            let impulse = normal * normal_impulse - friction_impulse;
            constraint.apply_impulse(impulse, &mut self.state.props);
            if other.kind() == Kind::Body {
                push(other, impulse * -other_inverse_mass, self.state, self.catalogue, self.broad_phase);
                constraint.other_velocity -= impulse * other_inverse_mass;
            }
        }
        // The solver moves only props. A body has had its one push above.
        if other.kind() != Kind::Prop {
            constraint.inverse_masses[1] = 0.0;
        }
        let height = -self.state.props[prop].fixture.placement.pose.position.dot(gravity);
        self.buffers.solver.add(constraint, height);

        let contact = Contact { point, normal, depth, is_trigger: false };
        self.pairs.report_contact(prop, other, &contact, &mut self.state.pending_events);
        if is_hard && is_supporting(normal, gravity) {
            // The standard rate reports the speed of the whole tick, which on average is that of the impact.
            let is_as_stored = self.timestep.is_standard() || !self.state.props[prop].is_under_gravity();
            let speed = if is_as_stored { closing_speed } else { closing_speed - self.early_gain(prop, hit) };
            self.state.report(prop, Happened::Landed { speed });
            let amount = material.landing_damage(speed);
            damage(prop, Damage::new(amount, Cause::Fall), self.state, self.broad_phase);
        }
    }

    /// Gives a prop the frame of the lift or prop that it has touched, or else gives that prop its own.
    fn share_frame(&mut self, prop: Thing, other: Thing) {
        let State { props, solids, .. } = self.state;
        let of_prop = |prop: Thing| Some(props.get(prop).ok()?.frame?.lift);
        let lift = frame_velocity(other, solids).map(|_| other).or(of_prop(other));
        let Some(lift) = lift.or(of_prop(prop).filter(|_| other.kind() == Kind::Prop)) else { return };
        for side in [prop, other] {
            if let Ok(side) = props.get_mut(side) {
                side.frame = Some(Frame::new(lift, self.timestep));
            }
        }
    }

    /// The speed at which a prop leaves what it has hit.
    ///
    /// A prop moves for a whole tick at its mean velocity, which is not its velocity at the moment of impact. And two props
    /// move one after the other, so they meet with different shares of the tick left. Without allowing for these, a bounce
    /// could gain energy.
    fn rebound_speed(&mut self, prop: Thing, hit: &Hit, closing_speed: f64, restitution: f64) -> f64 {
        if restitution == 0.0 || !self.state.props[prop].is_under_gravity() {
            return restitution * closing_speed;
        }
        let early = match hit.thing.kind() {
            Kind::Solid | Kind::Host => self.early_gain(prop, hit),
            // Height that the pair loses is not made up, since something else may stop them before they lose it.
            Kind::Prop if self.is_in_free_fall(hit.thing) => {
                max(self.early_gain(prop, hit) - self.early_gain(hit.thing, hit), 0.0)
            }
            _ => 0.0,
        };
        max(restitution * (closing_speed - early) - early, 0.0)
    }

    fn is_in_free_fall(&mut self, prop: Thing) -> bool {
        self.state.props[prop].is_under_gravity() && !self.progress(prop).was_supported
    }

    /// The speed toward what it has hit that gravity has given a prop ahead of time. A prop's velocity is the one that
    /// it has half a standard tick before the tick ends.
    fn early_gain(&mut self, prop: Thing, hit: &Hit) -> f64 {
        let gain = -self.state.settings.gravity.dot(hit.normal) * self.timestep.seconds;
        gain * (self.progress(prop).time_left - 0.5 / self.timestep.relative_length())
    }

    pub fn solve_contacts(&mut self) {
        self.buffers.solver.solve(&mut self.state.props, &self.state.bodies, self.state.settings.gravity);
    }

    /// Stores how far a prop moved, and sends it through any portal that it touched.
    pub fn finish(&mut self, thing: Thing) {
        let PropProgress { start, start_carrying_velocity, .. } = *self.progress(thing);
        let start = start + self.missed_carry(thing) * self.timestep.seconds;
        let State { props, volumes, pending_events, .. } = self.state;
        let prop = &mut props[thing];
        prop.own_motion = prop.fixture.placement.pose.position - start - std::mem::take(&mut prop.carry_left);
        prop.is_pushed = false;
        prop.frame = prop.frame.filter(|frame| prop.base.is_none_or(|base| base == frame.lift));
        if prop.base.is_none() && prop.frame.is_none() {
            prop.base_velocity = Vec3::ZERO;
        }
        prop.fixture.placement.velocity = prop.fixture.placement.velocity.clamp_length(MAX_SPEED);
        // The prop may have run over debris, which does not stop it.
        prop.needs_overlap_check |= prop.own_motion != Vec3::ZERO;
        if start_carrying_velocity != Vec3::ZERO
            || prop.carrying_velocity(self.timestep.seconds) != Vec3::ZERO
        {
            self.broad_phase.update_prop(thing, prop);
        }
        send_prop_through_portal(thing, prop, volumes, self.broad_phase, pending_events);
    }
}
