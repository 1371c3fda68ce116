//! Moves a prop by its own velocity, and takes away the speed of one that has nowhere to go.

use super::lip::climb_lip;
use super::step::{PropProgress, PropStep};
use super::sweep::{MAX_CHAIN, Obstacles};
use crate::math::{Vec3, max};
use crate::moving::{Planes, SKIN};
use crate::thing::{Kind, Thing};

/// A prop that is jammed for this many ticks keeps only the speed at which it really moves. An impact has
/// that long to pass along a row.
const MAX_JAMMED_TICKS: u8 = 8;
/// A resting prop that slides more slowly than this, in m/s, gets no lead, which would only stir up a pile.
const MIN_LEAD_SPEED: f64 = 0.3;

/// Enough for a corner of three planes.
const MAX_SLIDES: usize = 3;

impl PropStep<'_, '_> {
    /// The velocity at which a prop has to move itself, since its base carries it for the rest.
    fn own_velocity(&self, thing: Thing) -> Vec3 {
        let prop = &self.state.props[thing];
        prop.fixture.placement.velocity - prop.base_velocity
            + prop.carry_left / self.timestep.seconds
            + self.missed_carry(thing)
    }

    /// The rest of a prop's move in this tick, if there is any.
    fn motion_left(&mut self, thing: Thing) -> Option<Vec3> {
        let PropProgress { lead, time_left, .. } = *self.progress(thing);
        let velocity = self.own_velocity(thing);
        let motion = lead.map_or(velocity, |lead| velocity + lead) * (self.timestep.seconds * time_left);
        (motion.length_squared() >= 1e-18).then_some(motion)
    }

    /// Finds the contact under a prop that was resting, so that no sweep has to be spent on it.
    pub fn keep_support(&mut self, thing: Thing) {
        if self.progress(thing).was_supported
            && let Some(motion) = self.motion_left(thing)
            && let Some(down) = self.state.settings.gravity.unit()
            && let (fraction, Some(hit)) = self.cast(thing, down * (2.0 * SKIN), Obstacles::EVERYTHING)
            && fraction < 1e-4
            && motion.dot(hit.normal) < 0.0
            // An edge ahead may be a lip, which is left for the sweep to climb.
            && !(hit.is_on_edge() && motion.reject_from(down).dot(hit.normal) < 0.0)
        {
            self.collide(thing, &hit, -motion.dot(hit.normal));
        }
    }

    /// Has a prop that flies or slides freely cover the ground that it would in standard ticks. Its velocity must
    /// by now have been changed by gravity and by its support.
    pub fn find_lead(&mut self, thing: Thing) {
        let PropProgress { start_velocity, contact_count, was_supported, .. } = *self.progress(thing);
        let prop = &self.state.props[thing];
        let velocity = prop.fixture.placement.velocity;
        let change = velocity - start_velocity;
        let is_sliding = was_supported
            && contact_count == 1
            && (start_velocity - prop.base_velocity).length() > MIN_LEAD_SPEED
            && change.length() <= 2.0 * self.state.settings.gravity.length() * self.timestep.seconds;
        if !prop.is_pushed && (contact_count == 0 || is_sliding) {
            let lead = change * self.timestep.lead_factor();
            self.progress(thing).lead = Some(lead);
        }
    }

    /// Moves a prop for the rest of the tick, or until it hits something. It does so once in each pass.
    ///
    /// A prop in its way that is moving off goes first, so a row moves as one whatever the order of its
    /// handles. `chain` counts the props that are waiting for this one.
    pub fn sweep(&mut self, thing: Thing, chain: usize) {
        if std::mem::replace(&mut self.progress(thing).is_swept, true) {
            return;
        }
        let mut may_climb = true;
        while let Some(motion) = self.motion_left(thing) {
            let (fraction, hit) = self.advance(thing, motion, Obstacles::EVERYTHING);
            self.progress(thing).time_left *= 1.0 - fraction;
            let Some(hit) = hit else { return };
            if hit.thing.kind() == Kind::Prop
                && chain < MAX_CHAIN
                && !self.progress(hit.thing).is_swept
                && self.motion_left(hit.thing).is_some_and(|other| other.dot(hit.normal) < 0.0)
            {
                self.sweep(hit.thing, chain + 1);
            } else if may_climb && climb_lip(self, thing, &hit, motion) {
                may_climb = false;
            } else {
                self.state.props[thing].needs_overlap_check |= hit.depth > SKIN;
                return self.collide(thing, &hit, -motion.dot(hit.normal) * (1.0 - fraction));
            }
        }
    }

    /// Slides a prop along whatever is still in its way after the last pass. Such a prop is jammed.
    pub fn slide(&mut self, thing: Thing) {
        let mut planes = Planes::default();
        let mut motion = self.motion_left(thing).unwrap_or_default();
        for _ in 0..MAX_SLIDES {
            if motion == Vec3::ZERO {
                break;
            }
            let (fraction, hit) = self.advance(thing, motion, Obstacles::EVERYTHING);
            let Some(hit) = hit else { break };
            planes.add(hit.normal);
            motion = planes.clip(motion * (1.0 - fraction));
        }
        let prop = &mut self.state.props[thing];
        if planes.normals().is_empty() || prop.is_held {
            prop.jammed_ticks = 0;
        } else {
            prop.jammed_ticks = prop.jammed_ticks.saturating_add(1);
            self.drop_unused_speed(thing);
        }
    }

    /// Slows a jammed prop, at least as fast as gravity speeds it up. The solver alone cannot stop a pile, so
    /// its props would store speed without moving, and fly off when they were freed.
    fn drop_unused_speed(&mut self, thing: Thing) {
        let velocity = self.own_velocity(thing);
        let start = self.progress(thing).sweep_start;
        let prop = &mut self.state.props[thing];
        let real_speed = (prop.fixture.placement.pose.position - start).length() / self.timestep.seconds;
        let limit = if prop.jammed_ticks < MAX_JAMMED_TICKS {
            max(real_speed, velocity.length() - self.state.settings.gravity.length() * self.timestep.seconds)
        } else {
            real_speed
        };
        prop.fixture.placement.velocity += velocity.clamp_length(limit) - velocity;
    }
}
