//! Keeps the geometry near the moving body in a flat list, since a body makes several queries of the same few
//! solids.

use std::ops::ControlFlow;

use super::{Geometry, Piece, Tag};
use crate::geometry::{Convex, Triangle};
use crate::math::{Bounds, Vec3};

/// With more entries than this, searching the trees is quicker than scanning the list.
const CAPACITY: usize = 64;

#[derive(Clone, Default)]
pub(super) struct FocusSet {
    entries: Vec<FocusEntry>,
    /// The indices of the meshes whose triangles are not among `entries`. Their own trees are searched.
    pub meshes: Vec<u32>,
    /// When this is set, the two lists hold everything that intersects these bounds.
    pub bounds: Option<Bounds>,
}

#[derive(Clone)]
pub(super) struct FocusEntry {
    bounds: Bounds,
    pub convex: Convex,
    pub tag: Tag,
    pub triangle: u32,
}

impl FocusSet {
    pub fn reserve(&mut self) {
        self.entries.reserve(CAPACITY.saturating_sub(self.entries.len()));
        self.meshes.reserve(CAPACITY.saturating_sub(self.meshes.len()));
    }

    #[inline]
    pub fn clear(&mut self) {
        self.entries.clear();
        self.meshes.clear();
        self.bounds = None;
    }

    /// The entries that intersect `bounds`, or `None` if the set does not cover those bounds.
    #[inline]
    pub fn within(&self, bounds: &Bounds) -> Option<impl Iterator<Item = &FocusEntry>> {
        self.bounds
            .as_ref()?
            .contains_bounds(bounds)
            .then(|| self.entries.iter().filter(|entry| entry.bounds.intersects(bounds)))
    }

    /// Adds the whole of the piece that has this index. Breaks once the set is full.
    #[inline]
    pub fn add_piece(&mut self, piece: &Piece, index: u32) -> ControlFlow<()> {
        match &piece.geometry {
            Geometry::Convex(convex) => self.add(FocusEntry {
                bounds: piece.bounds,
                convex: convex.clone(),
                tag: piece.tag,
                triangle: 0,
            }),
            Geometry::Mesh(..) if self.meshes.len() == CAPACITY => ControlFlow::Break(()),
            Geometry::Mesh(..) => {
                self.meshes.push(index);
                ControlFlow::Continue(())
            }
        }
    }

    #[inline(always)]
    pub fn add_triangle(
        &mut self,
        triangle: Triangle,
        index: u32,
        piece: &Piece,
        centre: Vec3,
    ) -> ControlFlow<()> {
        let last = self.entries.len();
        self.add(FocusEntry {
            bounds: triangle.bounds(),
            convex: triangle.convex(),
            tag: piece.tag,
            triangle: index,
        })?;
        // The triangle under the feet goes first. Once it has been hit, its neighbours are quick to rule out.
        if last > 0 && triangle.is_vertically_in_line_with(centre) {
            self.entries.swap(0, last);
        }
        ControlFlow::Continue(())
    }

    #[inline(always)]
    fn add(&mut self, entry: FocusEntry) -> ControlFlow<()> {
        if self.entries.len() == CAPACITY {
            return ControlFlow::Break(());
        }
        self.entries.push(entry);
        ControlFlow::Continue(())
    }
}
