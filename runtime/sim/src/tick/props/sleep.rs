//! Decides which props take part in a tick. With [`Settings::sleep`](crate::Settings), those at rest do not.
//!
//! Props that touch fall asleep together and wake together, so that none is left resting on one that has moved.

use super::step::PropStep;
use super::sweep::Obstacles;
use crate::math::Vec3;
use crate::moving::SKIN;
use crate::thing::{Kind, Thing};

/// A prop that is slower than this, in m/s, is at rest. The solver leaves a jumbled pile nearly as much.
const REST_SPEED: f64 = 0.04;
/// The same for a prop that does not fall, which may be meant to drift.
const WEIGHTLESS_REST_SPEED: f64 = 1e-3;
/// A host does not say when its solids change, so a prop that sleeps on one looks once in this many standard ticks.
const HOST_CHECK_INTERVAL: u32 = 8;

impl PropStep<'_, '_> {
    /// Starts the move of each active prop that is awake, or has a reason to wake.
    pub fn start_awake_props(&mut self) {
        for index in self.state.props.indices() {
            if let Some((thing, prop)) = self.state.props.at(index)
                && prop.fixture.is_active
                && (!prop.is_asleep(self.timestep) || self.has_lost_host_support(thing))
            {
                self.wake(thing);
            }
        }
    }

    /// Starts a prop's move, unless it has started. A prop that is moving, or was asleep, wakes those around it.
    pub fn wake(&mut self, thing: Thing) {
        let mut next = self.buffers.awake.len();
        self.start(thing);
        while let Some(&thing) = self.buffers.awake.get(next).filter(|_| self.state.settings.sleep) {
            next += 1;
            let prop = &self.state.props[thing];
            if prop.rest_ticks > 0 {
                continue;
            }
            let tick_length = self.timestep.seconds;
            let stride = prop.fixture.placement.velocity * tick_length;
            let reach =
                prop.fixture.bounds().swept(stride).swept(-prop.carrying_velocity(tick_length) * tick_length);
            self.broad_phase.list_props(&reach.grown(2.0 * SKIN), &mut self.buffers.sleepers);
            self.buffers.sleepers.retain(|&other| self.state.props[other].has_rested(self.timestep));
            while let Some(sleeper) = self.buffers.sleepers.pop() {
                self.start(sleeper);
            }
        }
    }

    fn start(&mut self, thing: Thing) {
        if !std::mem::replace(&mut self.progress(thing).is_awake, true) {
            let prop = &mut self.state.props[thing];
            if prop.has_rested(self.timestep) {
                prop.rest_ticks = 0;
            }
            self.buffers.awake.push(thing);
            self.integrate(thing);
        }
    }

    fn has_lost_host_support(&mut self, thing: Thing) -> bool {
        let interval = self.timestep.ticks_for(HOST_CHECK_INTERVAL);
        let is_due = self.state.tick.wrapping_add(thing.index().into()).is_multiple_of(interval.into());
        if !is_due || self.state.props[thing].base.is_none_or(|base| base.kind() != Kind::Host) {
            return false;
        }
        let probe = self.state.settings.gravity.unit().unwrap_or_default() * (2.0 * SKIN);
        self.cast(thing, probe, Obstacles::ALL_BUT_BODIES).1.is_none_or(|hit| hit.velocity != Vec3::ZERO)
    }

    /// Counts how long each prop has been at rest, and puts to sleep those that have rested long enough.
    pub fn put_to_sleep(&mut self) {
        self.for_each_prop(|step, thing| {
            let may_rest = !step.progress(thing).has_unsteady_contact && !step.pairs.overflow.pairs;
            let prop = &mut step.state.props[thing];
            let has_weight = prop.is_under_gravity() && step.state.settings.gravity != Vec3::ZERO;
            let rest_speed = if has_weight { REST_SPEED } else { WEIGHTLESS_REST_SPEED };
            let is_still = prop.fixture.placement.velocity.length() < rest_speed
                && prop.own_motion.length() < rest_speed * step.timestep.seconds
                && prop.base_velocity == Vec3::ZERO
                && prop.spin == Vec3::ZERO;
            prop.rest_ticks = if may_rest && is_still && !prop.is_held { prop.rest_ticks + 1 } else { 0 };
        });
        // The contacts are in order of height, so two passes reach both ends of a stack.
        let props = &mut self.state.props;
        for (a, b) in self.buffers.solver.prop_pairs().chain(self.buffers.solver.prop_pairs().rev()) {
            let least = props[a].rest_ticks.min(props[b].rest_ticks);
            props[a].rest_ticks = least;
            props[b].rest_ticks = least;
        }
        self.for_each_prop(|step, thing| {
            let prop = &mut step.state.props[thing];
            if prop.has_rested(step.timestep) {
                prop.fixture.placement.velocity = Vec3::ZERO;
                prop.own_motion = Vec3::ZERO;
                prop.needs_overlap_check = false;
                step.broad_phase.update_prop(thing, prop);
            }
        });
    }
}
