//! The still pieces and triangles around one body. A list lasts for many ticks, and spares each a walk of the trees.

use std::ops::ControlFlow;

use crate::geometry::Facet;
use crate::math::{Bounds, Vec3};
use crate::tree::Extent;

/// With more than this around, the trees are used.
const MOST: usize = 16;
/// A list covers this many metres more than was asked for, and up to `AHEAD` more the way that its body went.
const AROUND: f64 = 0.25;
const AHEAD: f64 = 1.0;

/// A piece, and for a mesh a copy of one triangle, since the mesh's own is seldom in the processor's cache.
#[derive(Clone, Copy)]
pub(super) struct Lead {
    pub piece: u32,
    pub facet: Facet,
}

#[derive(Clone)]
#[repr(C)] // The head is read at every tick, and the end of the list seldom.
pub(super) struct Shortlist {
    covered: Bounds,
    /// Of the level's still pieces, when the list was made.
    edition: u64,
    /// It is past `MOST` if they did not all fit.
    count: usize,
    /// Where the body was then.
    origin: Vec3,
    extents: [Extent; MOST],
    leads: [Lead; MOST],
}

impl Shortlist {
    pub const EMPTY: Shortlist = Shortlist {
        covered: Bounds::EMPTY,
        edition: 0,
        count: 0,
        origin: Vec3::ZERO,
        extents: [Extent::EMPTY; MOST],
        leads: [Lead { piece: 0, facet: Facet::NONE }; MOST],
    };

    #[inline]
    pub fn covers(&self, bounds: &Bounds, edition: u64) -> bool {
        self.covered.holds(bounds) && self.edition == edition
    }

    /// Empties it, and returns the bounds that it must be filled from.
    pub fn restart(&mut self, bounds: &Bounds, edition: u64) -> Bounds {
        let drift = (bounds.centre() - self.origin).at_most(AHEAD);
        (self.origin, self.edition, self.count) = (bounds.centre(), edition, 0);
        self.covered = bounds.grown(AROUND).swept(drift);
        self.covered
    }

    /// Breaks once it is overfull.
    #[inline]
    pub fn add(&mut self, bounds: &Bounds, lead: Lead) -> ControlFlow<()> {
        let place = self.count;
        self.count += 1;
        if place == MOST {
            return ControlFlow::Break(());
        }
        (self.extents[place], self.leads[place]) = (Extent::of(bounds), lead);
        ControlFlow::Continue(())
    }

    /// Those that reach into `bounds`, unless it is overfull.
    #[inline]
    pub fn within(&self, bounds: &Bounds) -> Option<impl Iterator<Item = &Lead>> {
        let (extents, extent) = (self.extents.get(..self.count)?, Extent::of(bounds));
        let mut met = extents.iter().rev().fold(0_u32, |met, it| met << 1 | u32::from(it.meets(&extent)));
        Some(std::iter::from_fn(move || {
            let lead = self.leads.get(met.trailing_zeros() as usize)?;
            met &= met - 1;
            Some(lead)
        }))
    }
}
