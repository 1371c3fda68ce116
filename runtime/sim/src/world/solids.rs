//! The default world, which keeps its pieces in bounding volume hierarchies.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::ControlFlow;

use super::candidate_cache::{Candidate, CandidateCache};
use super::nearby_colliders::FocusSet;
use super::{Geometry, Hit, Overlap, Piece, Probe, Ray, Sweep, World};
use crate::error::Error;
use crate::geometry::MeshTriangle;
use crate::math::{Bounds, Pose, Vec3};
use crate::thing::Thing;
use crate::tree::{QueryAabb, SweptAabb, Tree};

/// A level of built-in shapes, hulls and triangles, in a bounding volume hierarchy. It is the usual world.
#[derive(Clone, Default)]
pub struct Solids {
    /// Each solid's pieces, as indices into `pieces`.
    pieces_by_solid: BTreeMap<Thing, Vec<u32>>,
    pieces: Vec<Option<Piece>>,
    free_indices: Vec<u32>,
    /// The emptied lists of removed solids, kept so that a rollback which brings one back need not allocate.
    spare_lists: Vec<Vec<u32>>,
    /// One tree each for large, static and moving pieces. Moving pieces degrade a tree, and a large piece
    /// swells every node above it.
    trees: [Tree; 3],
    /// Counts the changes to static pieces, so that stale candidate caches can be detected.
    static_version: u64,
    /// One cache for each body's slot.
    candidate_caches: Vec<CandidateCache>,
    focus: FocusSet,
}

/// The large pieces are searched first, since the ground is what a query most often meets.
const LARGE: usize = 0;
const STATIC: usize = 1;
const MOVING: usize = 2;
/// A piece that reaches this many metres from its middle is large.
const LARGE_REACH: f64 = 16.0;
/// Beyond this many bodies, several share one candidate cache.
const MAX_CANDIDATE_CACHES: usize = 1 << 16;

impl Solids {
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.pieces_by_solid.is_empty()
    }

    /// Adds or replaces a solid.
    pub(crate) fn put(&mut self, solid: Thing, pieces: &[Piece], is_moving: bool) {
        self.focus.clear();
        if pieces.is_empty() {
            return self.remove(solid);
        }
        if self
            .pieces_by_solid
            .get(&solid)
            .is_none_or(|pieces_by_solid| pieces_by_solid.len() != pieces.len())
        {
            self.remove(solid);
            let indices = pieces.iter().map(|_| {
                self.free_indices.pop().unwrap_or_else(|| {
                    self.pieces.push(None);
                    self.pieces.len() as u32 - 1
                })
            });
            self.focus.reserve();
            let mut list = self.spare_lists.pop().unwrap_or_default();
            list.extend(indices);
            self.pieces_by_solid.insert(solid, list);
        }
        for (&index, piece) in self.pieces_by_solid[&solid].iter().zip(pieces) {
            let target_tree = match (is_moving, piece.bounds.half_extents().max_element() > LARGE_REACH) {
                (true, _) => MOVING,
                (false, true) => LARGE,
                (false, false) => STATIC,
            };
            self.static_version += u64::from(target_tree != MOVING || self.is_static(index));
            (0..self.trees.len())
                .filter(|&tree| tree != target_tree)
                .for_each(|tree| self.trees[tree].remove(index));
            self.trees[target_tree].set(index, &piece.bounds);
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
        let query = QueryAabb::new(bounds);
        self.trees.iter().try_for_each(|tree| tree.search(&query, &mut visit))
    }

    #[inline]
    fn is_static(&self, index: u32) -> bool {
        self.trees[STATIC].has(index) || self.trees[LARGE].has(index)
    }

    /// Refills the candidate cache in slot `body` so that it covers `bounds`.
    #[inline(never)]
    fn refill_candidate_cache(&mut self, body: usize, bounds: &Bounds) {
        if self.candidate_caches.len() <= body {
            self.candidate_caches.resize(body + 1, CandidateCache::EMPTY);
        }
        let list = &mut self.candidate_caches[body];
        let covered = list.restart(bounds, self.static_version);
        let mut add = |index: u32| match &self.pieces[index as usize] {
            Some(Piece { geometry: Geometry::Mesh(mesh, pose), .. }) => {
                let mesh = mesh.at(pose);
                mesh.search_stored_triangles(&covered, |&stored| {
                    list.add(&Bounds::of(mesh.corners(&stored)), Candidate { piece: index, stored })
                })
            }
            Some(piece) => list.add(&piece.bounds, Candidate { piece: index, stored: MeshTriangle::NONE }),
            None => ControlFlow::Continue(()),
        };
        let query = QueryAabb::new(&covered);
        let _ = [STATIC, LARGE].into_iter().try_for_each(|tree| self.trees[tree].search(&query, &mut add));
    }

    /// Fills the focus set with everything that intersects `bounds`. Breaks if that does not fit.
    #[inline]
    fn gather(&mut self, body: usize, bounds: &Bounds) -> ControlFlow<()> {
        let has_static_pieces = !(self.trees[STATIC].is_empty() && self.trees[LARGE].is_empty());
        if has_static_pieces
            && !self.candidate_caches.get(body).is_some_and(|cache| cache.covers(bounds, self.static_version))
        {
            self.refill_candidate_cache(body, bounds);
        }
        let Solids { pieces, trees, candidate_caches, focus, .. } = self;
        let mut unlisted = &trees[..];
        if has_static_pieces && let Some(candidates) = candidate_caches[body].within(bounds) {
            unlisted = &trees[MOVING..=MOVING];
            for candidate in candidates {
                match &pieces[candidate.piece as usize] {
                    Some(piece @ Piece { geometry: Geometry::Mesh(mesh, pose), .. }) => {
                        if let Some(triangle) = mesh.at(pose).triangle(&candidate.stored) {
                            focus.add_triangle(triangle, candidate.stored.index, piece, bounds.centre())?;
                        }
                    }
                    Some(piece) => focus.add_piece(piece, candidate.piece)?,
                    None => {}
                }
            }
        }
        let mut add = |index: u32| {
            pieces[index as usize]
                .as_ref()
                .map_or(ControlFlow::Continue(()), |piece| focus.add_piece(piece, index))
        };
        unlisted.iter().try_for_each(|tree| tree.search(&QueryAabb::new(bounds), &mut add))
    }

    #[inline]
    fn first(&self, probe: &impl Probe) -> Option<Hit> {
        let start = probe.start();
        let direction = probe.direction();
        let mut nearest = None;
        let bounds = start.swept(direction * probe.length());
        if let Some(entries) = self.focus.within(&bounds) {
            for entry in entries.filter(|entry| probe.filter().sees(&entry.tag)) {
                probe.consider(&entry.convex, &entry.tag, entry.triangle, &mut nearest);
            }
            if !self.focus.meshes.is_empty() {
                self.probe_focused_meshes(probe, &start, &mut nearest);
            }
        } else {
            self.probe_trees(probe, &mut nearest);
        }
        nearest
    }

    fn focused_meshes(&self) -> impl Iterator<Item = &Piece> {
        self.focus.meshes.iter().filter_map(|&index| self.pieces[index as usize].as_ref())
    }

    #[inline(never)]
    fn probe_focused_meshes(&self, probe: &impl Probe, start: &Bounds, nearest: &mut Option<Hit>) {
        for piece in self.focused_meshes() {
            if piece.bounds.intersects(&start.swept(probe.direction() * probe.limit(nearest))) {
                piece.probe(probe, nearest);
            }
        }
    }

    #[inline(never)]
    fn probe_trees(&self, probe: &impl Probe, nearest: &mut Option<Hit>) {
        let swept_aabb = SweptAabb::new(&probe.start(), probe.direction());
        for tree in &self.trees {
            tree.sweep(&swept_aabb, probe.limit(nearest), |index| {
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
        let Some(mut list) = self.pieces_by_solid.remove(&solid) else { return };
        for index in list.drain(..) {
            self.static_version += u64::from(self.is_static(index));
            self.trees.iter_mut().for_each(|tree| tree.remove(index));
            self.pieces[index as usize] = None;
            self.free_indices.push(index);
        }
        self.focus.clear();
        self.spare_lists.push(list);
    }

    fn focus(&mut self, body: Thing, bounds: &Bounds) {
        self.focus.clear();
        self.focus.bounds = self
            .gather(body.index() as usize % MAX_CANDIDATE_CACHES, bounds)
            .is_continue()
            .then_some(*bounds);
    }

    fn ray(&self, ray: &Ray<'_>) -> Option<Hit> {
        self.first(ray)
    }

    fn sweep(&self, sweep: &Sweep<'_>) -> Option<Hit> {
        self.first(sweep)
    }

    fn overlaps(&self, overlap: &Overlap<'_>) -> bool {
        let bounds = overlap.bounds();
        if let Some(mut entries) = self.focus.within(&bounds) {
            return entries.any(|entry| overlap.filter.sees(&entry.tag) && overlap.meets(&entry.convex))
                || self
                    .focused_meshes()
                    .any(|piece| piece.bounds.intersects(&bounds) && piece.overlaps(overlap));
        }
        let stop_if_met = |piece: &Piece| {
            if piece.overlaps(overlap) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        self.search(&bounds, stop_if_met).is_break()
    }

    fn penetrations(&self, overlap: &Overlap<'_>, contacts: &mut Vec<Hit>) {
        let bounds = overlap.bounds();
        if let Some(entries) = self.focus.within(&bounds) {
            let seen = entries.filter(|entry| overlap.filter.sees(&entry.tag));
            contacts
                .extend(seen.filter_map(|entry| overlap.contact(&entry.convex, &entry.tag, entry.triangle)));
            for piece in self.focused_meshes().filter(|piece| piece.bounds.intersects(&bounds)) {
                piece.penetrations(overlap, contacts);
            }
            return;
        }
        let _ = self.search(&bounds, |piece| {
            piece.penetrations(overlap, contacts);
            ControlFlow::Continue(())
        });
    }
}

impl fmt::Debug for Solids {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Solids({})", self.pieces_by_solid.len())
    }
}
