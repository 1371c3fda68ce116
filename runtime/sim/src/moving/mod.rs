//! Moving one body through the level. All of it is written once, above the [`World`](crate::World) trait.
//!
//! A body keeps a gap of [`SKIN`] from everything. Its sweeps count contact at half that, and then back off
//! to the whole. So a body that slides along a surface does not touch it, and seams in it do not exist.

mod blame;
mod ground;
mod ledge;
mod planes;
mod resize;
mod slide;
mod step;
mod surroundings;
mod unstuck;
mod walk;

pub(crate) use blame::blame;
pub use blame::{Blocked, Obstacle};
pub(crate) use planes::{along_slope, lay};
pub(crate) use slide::{Slid, Style};
pub(crate) use surroundings::Surroundings;
pub(crate) use walk::Trek;

use crate::body::Body;
use crate::content::Look;
use crate::event::{Event, Happened};
use crate::geometry::Convex;
use crate::math::Vec3;
use crate::thing::Thing;
use crate::world::Hit;

/// The gap that bodies and props keep from solids, in metres.
pub const SKIN: f64 = 0.005;
/// The gap at which a sweep counts contact.
pub(crate) const MARGIN: f64 = SKIN / 2.0;
/// An overlap no deeper than this is a touch.
pub(crate) const TOUCH: f64 = 1e-4;
/// Heights are compared with this much grace, since levels and types are single precision.
pub(crate) const GRACE: f64 = 1e-4;

/// A body, with all that it needs to move.
pub(crate) struct Mover<'a> {
    pub thing: Thing,
    pub body: &'a mut Body,
    pub look: &'a Look,
    pub around: Surroundings<'a>,
    /// The body's figure, with its feet at the origin.
    pub shape: Convex,
    pub gravity: Vec3,
    pub contacts: &'a mut Vec<Hit>,
    pub events: &'a mut Vec<Event>,
}

impl Mover<'_> {
    /// Sweeps the body from `from`. Returns the share of `motion` that it can make, and what stops the rest.
    #[inline]
    pub fn advance(&mut self, from: Vec3, motion: Vec3) -> (f64, Option<Hit>) {
        let (share, hit) = self.around.advance(&self.shape.moved(from), motion);
        if hit.as_ref().is_some_and(|hit| hit.depth > MARGIN / 4.0) {
            self.body.suspect();
        }
        (share, hit)
    }

    #[inline]
    pub fn is_walkable(&self, normal: Vec3) -> bool {
        normal.y >= self.body.outfit.least_up
    }

    pub fn is_free_at(&self, position: Vec3) -> bool {
        !self.around.overlaps(&self.shape.moved(position), -TOUCH)
    }

    pub fn report(&mut self, what: Happened) {
        self.events.push(Event { thing: self.thing, what });
    }
}
