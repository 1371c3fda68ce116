use std::collections::BTreeMap;
use std::fmt;
use std::ops::ControlFlow;

use super::{Geometry, Hit, Overlap, Piece, Probe, Ray, Sweep, Tag, World};
use crate::error::Error;
use crate::geometry::Convex;
use crate::math::{Bounds, Pose, Vec3};
use crate::thing::Thing;
use crate::tree::Tree;

/// A level of built-in shapes, hulls and triangles, in a bounding volume hierarchy. It is the usual world.
#[derive(Clone, Default)]
pub struct Solids {
    /// Each solid's pieces, as indices into `pieces`.
    owned: BTreeMap<Thing, Vec<u32>>,
    pieces: Vec<Option<Piece>>,
    spare: Vec<u32>,
    /// For still, moving and large pieces. Moving ones wear a tree out, and a large one swells every node above it.
    trees: [Tree; 3],
    /// Everything that reaches into `focus`. A body asks several questions of the same few solids.
    near: Vec<Near>,
    focus: Option<Bounds>,
}

const STILL: usize = 0;
const MOVING: usize = 1;
const LARGE: usize = 2;
/// A piece that reaches this many metres from its middle is large.
const LARGE_REACH: f64 = 16.0;
/// With more than this in focus, the trees are quicker than a scan.
const MOST_NEAR: usize = 64;

#[derive(Clone)]
struct Near {
    bounds: Bounds,
    convex: Convex,
    tag: Tag,
    triangle: u32,
}

impl Solids {
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.owned.is_empty()
    }

    /// Adds or replaces a solid.
    pub(crate) fn put(&mut self, solid: Thing, pieces: &[Piece], is_moving: bool) {
        self.focus = None;
        if pieces.is_empty() {
            return self.remove(solid);
        }
        if self.owned.get(&solid).is_none_or(|owned| owned.len() != pieces.len()) {
            self.remove(solid);
            let indices = pieces.iter().map(|_| {
                self.spare.pop().unwrap_or_else(|| {
                    self.pieces.push(None);
                    self.pieces.len() as u32 - 1
                })
            });
            self.near.reserve(MOST_NEAR.saturating_sub(self.near.len()));
            self.owned.insert(solid, indices.collect());
        }
        for (&index, piece) in self.owned[&solid].iter().zip(pieces) {
            let home = match (is_moving, piece.bounds.half().largest() > LARGE_REACH) {
                (true, _) => MOVING,
                (false, true) => LARGE,
                (false, false) => STILL,
            };
            (0..self.trees.len())
                .filter(|&tree| tree != home)
                .for_each(|tree| self.trees[tree].remove(index));
            self.trees[home].set(index, &piece.bounds);
            self.pieces[index as usize] = Some(piece.clone());
        }
    }

    /// Visits the pieces whose bounds meet `bounds`.
    #[inline]
    pub(crate) fn search(
        &self,
        bounds: &Bounds,
        mut visit: impl FnMut(&Piece) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut visit =
            |index: u32| self.pieces[index as usize].as_ref().map_or(ControlFlow::Continue(()), &mut visit);
        self.trees.iter().try_for_each(|tree| tree.search(bounds, &mut visit))
    }

    #[inline]
    fn in_focus(&self, bounds: &Bounds) -> Option<impl Iterator<Item = &Near>> {
        self.focus.as_ref()?.holds(bounds).then(|| self.near.iter().filter(|near| near.bounds.meets(bounds)))
    }

    #[inline]
    fn first(&self, probe: &impl Probe) -> Option<Hit> {
        let (start, direction, mut nearest) = (probe.start(), probe.direction(), None);
        if let Some(near) = self.in_focus(&start.swept(direction * probe.length())) {
            for near in near.filter(|near| probe.filter().sees(&near.tag)) {
                probe.consider(&near.convex, &near.tag, near.triangle, &mut nearest);
            }
        } else {
            self.probe_trees(probe, &mut nearest);
        }
        nearest
    }

    #[inline(never)]
    fn probe_trees(&self, probe: &impl Probe, nearest: &mut Option<Hit>) {
        let (start, direction) = (probe.start(), probe.direction());
        for tree in &self.trees {
            tree.along(&start, direction, probe.limit(nearest), |index| {
                if let Some(piece) = &self.pieces[index as usize] {
                    piece.probe(probe, nearest);
                }
                probe.limit(nearest)
            });
        }
    }
}

impl World for Solids {
    fn insert(&mut self, solid: Thing, _: &Pose, pieces: &[Piece]) -> Result<(), Error> {
        self.put(solid, pieces, pieces.iter().any(|piece| piece.velocity() != Vec3::ZERO));
        Ok(())
    }

    fn shift(&mut self, solid: Thing, _: &Pose, pieces: &[Piece]) -> Result<(), Error> {
        self.put(solid, pieces, true);
        Ok(())
    }

    fn remove(&mut self, solid: Thing) {
        for index in self.owned.remove(&solid).unwrap_or_default() {
            self.trees.iter_mut().for_each(|tree| tree.remove(index));
            self.pieces[index as usize] = None;
            self.spare.push(index);
            self.focus = None;
        }
    }

    fn focus(&mut self, bounds: &Bounds) {
        let (mut near, centre) = (std::mem::take(&mut self.near), bounds.centre());
        near.clear();
        let gathered = self.search(bounds, |piece| {
            let mut add = |bounds: Bounds, convex: Convex, triangle: u32, is_first: bool| {
                let last = near.len();
                if last == MOST_NEAR {
                    return ControlFlow::Break(());
                }
                near.push(Near { bounds, convex, tag: piece.tag, triangle });
                if is_first && last > 0 {
                    near.swap(0, last);
                }
                ControlFlow::Continue(())
            };
            match &piece.geometry {
                Geometry::Convex(convex) => add(piece.bounds, convex.clone(), 0, false),
                // Once the floor underfoot has answered, its neighbours are quick to rule out.
                Geometry::Mesh(mesh, pose) => mesh.search(pose, bounds, |it, index| {
                    add(it.bounds(), it.convex(), index, it.is_plumb_with(centre))
                }),
            }
        });
        (self.near, self.focus) = (near, gathered.is_continue().then_some(*bounds));
    }

    fn ray(&self, ray: &Ray<'_>) -> Option<Hit> {
        self.first(ray)
    }

    fn sweep(&self, sweep: &Sweep<'_>) -> Option<Hit> {
        self.first(sweep)
    }

    fn overlaps(&self, overlap: &Overlap<'_>) -> bool {
        let bounds = overlap.bounds();
        if let Some(mut near) = self.in_focus(&bounds) {
            return near.any(|near| overlap.filter.sees(&near.tag) && overlap.meets(&near.convex));
        }
        let stop_if_met = |piece: &Piece| {
            if piece.overlaps(overlap) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        self.search(&bounds, stop_if_met).is_break()
    }

    fn penetrations(&self, overlap: &Overlap<'_>, contacts: &mut Vec<Hit>) {
        let bounds = overlap.bounds();
        if let Some(near) = self.in_focus(&bounds) {
            let seen = near.filter(|near| overlap.filter.sees(&near.tag));
            return contacts
                .extend(seen.filter_map(|near| overlap.contact(&near.convex, &near.tag, near.triangle)));
        }
        let _ = self.search(&bounds, |piece| {
            piece.penetrations(overlap, contacts);
            ControlFlow::Continue(())
        });
    }
}

impl fmt::Debug for Solids {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Solids({})", self.owned.len())
    }
}
