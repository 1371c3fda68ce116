//! Collide-and-slide movement of one body through the level. It uses only the [`World`](crate::World) trait,
//! so it works the same in every world.
//!
//! A body keeps a gap of [`SKIN`] from everything. Its sweeps count contact at half that gap, and then back
//! off to the whole gap. A body that slides along a surface therefore never touches it, or catches on its
//! seams.

mod block_reason;
mod clip_planes;
mod depenetration;
mod ground;
mod ledge_guard;
mod pushing;
mod resize;
mod slide;
mod step_up;
mod surroundings;
mod walk;

pub(crate) use block_reason::block_reason;
pub use block_reason::{Blocked, Obstacle};
pub(crate) use clip_planes::{Planes, along_slope, project_onto_floor};
pub(crate) use pushing::Fixtures;
pub(crate) use resize::SWIM;
pub(crate) use slide::{SlideMode, SlideResult};
pub(crate) use surroundings::Surroundings;
pub(crate) use walk::GroundMove;

use crate::body::Body;
use crate::content::BodyArchetype;
use crate::event::{Event, Happened};
use crate::geometry::Convex;
use crate::math::Vec3;
use crate::thing::Thing;
use crate::timestep::Timestep;
use crate::world::Hit;

/// The gap that bodies and props keep from solids, in metres.
pub const SKIN: f64 = 0.005;
/// The gap at which a sweep counts contact.
pub(crate) const MARGIN: f64 = SKIN / 2.0;
/// An overlap no deeper than this counts as touching.
pub(crate) const TOUCH_TOLERANCE: f64 = 1e-4;
/// Heights are compared with this tolerance, since levels and types are single precision.
pub(crate) const HEIGHT_TOLERANCE: f64 = 1e-4;

/// The character controller: one body, and the read-only surroundings that it moves through.
pub(crate) struct Mover<'a> {
    pub thing: Thing,
    pub body: &'a mut Body,
    pub archetype: &'a BodyArchetype,
    pub surroundings: Surroundings<'a>,
    pub fixtures: Fixtures<'a>,
    /// How far moving solids have already taken the body in this tick, toward where its own velocity leads.
    pub carried: Vec3,
    /// The body's shape, with its feet at the origin.
    pub convex: Convex,
    pub gravity: Vec3,
    pub timestep: Timestep,
    /// How much faster than its new momentum the body is to move in this tick. It is zero at the standard rate.
    pub lead: Vec3,
    /// The normal of the wall that the body ran into in the last tick, if that is part of the level.
    pub pressed_wall: Option<Vec3>,
    /// A buffer for the results of overlap queries.
    pub contacts: &'a mut Vec<Hit>,
    pub events: &'a mut Vec<Event>,
}

impl Mover<'_> {
    /// Sweeps the body from `from`. Returns the fraction of `motion` that is free, and what stops the rest.
    #[inline]
    pub fn advance(&mut self, from: Vec3, motion: Vec3) -> (f64, Option<Hit>) {
        let (fraction, hit) = self.surroundings.advance(&self.convex.moved(from), motion);
        if hit.as_ref().is_some_and(|hit| hit.depth > MARGIN / 4.0) {
            self.body.request_overlap_check();
        }
        (fraction, hit)
    }

    /// The acceleration of gravity on this body.
    #[inline]
    pub fn gravity_acceleration(&self) -> Vec3 {
        let scale = f64::from(self.archetype.movement.gravity_scale);
        if self.archetype.material.has_gravity { self.gravity * scale } else { Vec3::ZERO }
    }

    #[inline]
    pub fn is_walkable(&self, normal: Vec3) -> bool {
        normal.y >= self.body.stats.least_up
    }

    pub fn is_free_at(&self, position: Vec3) -> bool {
        !self.surroundings.overlaps(&self.convex.moved(position), -TOUCH_TOLERANCE)
    }

    pub fn report(&mut self, what: Happened) {
        self.events.push(Event::new(self.thing, what));
    }
}
