//! Everything near the body that is moving, ready to be tested. A body asks several questions of the same few solids.

use std::ops::ControlFlow;

use super::{Geometry, Piece, Tag};
use crate::geometry::{Convex, Triangle};
use crate::math::{Bounds, Vec3};

/// With more than this in focus, the trees are quicker than a scan.
const MOST: usize = 64;

#[derive(Clone, Default)]
pub(super) struct Focus {
    near: Vec<Near>,
    /// `near` holds all that reaches into these.
    pub bounds: Option<Bounds>,
}

#[derive(Clone)]
pub(super) struct Near {
    bounds: Bounds,
    pub convex: Convex,
    pub tag: Tag,
    pub triangle: u32,
}

impl Focus {
    pub fn make_room(&mut self) {
        self.near.reserve(MOST.saturating_sub(self.near.len()));
    }

    #[inline]
    pub fn clear(&mut self) {
        self.near.clear();
        self.bounds = None;
    }

    /// What reaches into `bounds`, if it knows.
    #[inline]
    pub fn within(&self, bounds: &Bounds) -> Option<impl Iterator<Item = &Near>> {
        self.bounds.as_ref()?.holds(bounds).then(|| self.near.iter().filter(|near| near.bounds.meets(bounds)))
    }

    /// Adds what of `piece` reaches into `bounds`. Breaks once it is full.
    #[inline]
    pub fn add_piece(&mut self, piece: &Piece, bounds: &Bounds) -> ControlFlow<()> {
        match &piece.geometry {
            Geometry::Convex(convex) => {
                self.add(Near { bounds: piece.bounds, convex: convex.clone(), tag: piece.tag, triangle: 0 })
            }
            Geometry::Mesh(mesh, pose) => {
                mesh.at(pose).search(bounds, |it, index| self.add_triangle(it, index, piece, bounds.centre()))
            }
        }
    }

    #[inline(always)]
    pub fn add_triangle(&mut self, it: Triangle, index: u32, of: &Piece, middle: Vec3) -> ControlFlow<()> {
        let last = self.near.len();
        self.add(Near { bounds: it.bounds(), convex: it.convex(), tag: of.tag, triangle: index })?;
        // Once the floor underfoot has answered, its neighbours are quick to rule out.
        if last > 0 && it.is_plumb_with(middle) {
            self.near.swap(0, last);
        }
        ControlFlow::Continue(())
    }

    #[inline(always)]
    fn add(&mut self, near: Near) -> ControlFlow<()> {
        if self.near.len() == MOST {
            return ControlFlow::Break(());
        }
        self.near.push(near);
        ControlFlow::Continue(())
    }
}
