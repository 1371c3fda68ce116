//! Queries against the bodies as a checkpoint has them, and everything else as it is now.

use std::sync::Arc;

use super::broad_phase::BroadPhase;
use super::surfaces::{Surfaces, material_of_body};
use crate::body::Body;
use crate::content::{BodyArchetype, Catalogue};
use crate::geometry::Convex;
use crate::math::{Bounds, Vec3};
use crate::moving::Surroundings;
use crate::slots::Slots;
use crate::state::State;
use crate::thing::Thing;
use crate::world::{Filter, Hit, Overlap, Piece, Probe, Ray, Sweep};

/// A checkpoint's bodies.
#[derive(Clone, Copy)]
pub(crate) struct PastBodies<'a> {
    pub bodies: &'a Slots<Body>,
    /// One for each body, in order of handle.
    pub archetypes: &'a [Arc<BodyArchetype>],
    /// How far each body has got from where it was before its last tick.
    pub fraction: f64,
}

impl<'a> PastBodies<'a> {
    fn iter(self) -> impl Iterator<Item = (Thing, &'a Body, &'a BodyArchetype)> {
        self.bodies.iter().zip(self.archetypes).map(|((thing, body), archetype)| (thing, body, &**archetype))
    }
}

/// The `Simulation` methods that end in `_at` document each query.
pub(crate) struct PastQueries<'a> {
    pub past: PastBodies<'a>,
    pub state: &'a State,
    pub catalogue: &'a Catalogue,
    pub broad_phase: &'a BroadPhase,
}

impl PastQueries<'_> {
    pub fn ray(&self, from: Vec3, to: Vec3, filter: Filter<'_>) -> Option<Hit> {
        let surroundings = self.surroundings(filter);
        let ray = Ray::new(from, to, surroundings.filter)?;
        self.first(&ray, surroundings.ray(ray.origin, ray.direction, ray.length))
    }

    pub fn cast(&self, shape: &Convex, direction: Vec3, distance: f64, filter: Filter<'_>) -> Option<Hit> {
        let surroundings = self.surroundings(filter);
        let sweep = Sweep::new(shape, direction, distance, surroundings.filter)?;
        self.first(&sweep, surroundings.sweep(&sweep))
    }

    pub fn overlap(&self, shape: &Convex, filter: Filter<'_>, hits: &mut Vec<Hit>) {
        hits.clear();
        let surroundings = self.surroundings(filter);
        let Some(overlap) = Overlap::new(shape, surroundings.filter) else { return };
        surroundings.contacts(shape, 0.0, hits);
        self.for_each_piece(&overlap.bounds(), &filter, |piece| piece.penetrations(&overlap, hits));
        hits.sort_unstable_by_key(Hit::sort_key);
        for hit in hits {
            *hit = self.with_material(*hit);
        }
    }

    fn surroundings<'a>(&'a self, filter: Filter<'a>) -> Surroundings<'a> {
        self.broad_phase.surroundings(filter, &self.state.settings)
    }

    /// The nearer of `nearest` and the first body that the probe hits.
    fn first(&self, probe: &impl Probe, mut nearest: Option<Hit>) -> Option<Hit> {
        let bounds = probe.start().swept(probe.direction() * probe.limit(&nearest));
        self.for_each_piece(&bounds, probe.filter(), |piece| piece.probe(probe, &mut nearest));
        nearest.map(|hit| self.with_material(hit))
    }

    /// Visits the hit parts of the bodies that were near `bounds`. A checkpoint has no index, so every body is tested.
    fn for_each_piece(&self, bounds: &Bounds, filter: &Filter<'_>, mut visit: impl FnMut(&Piece)) {
        if !filter.may_see_hit_parts() {
            return;
        }
        for (thing, body, archetype) in self.past.iter() {
            // A corpse that has respawned has lent its handle to a living body, which this shot must not harm.
            let is_there = self.state.bodies.get(thing).is_ok_and(|now| body.is_alive() || !now.is_alive());
            let offset = (body.previous - body.position) * (1.0 - self.past.fraction);
            if is_there
                && body.is_active
                && body.bounds_with_parts(archetype).moved(offset).intersects(bounds)
            {
                body.for_each_piece(thing, archetype, |piece, is_trigger| {
                    if !is_trigger {
                        visit(&piece.moved(offset));
                    }
                });
            }
        }
    }

    fn with_material(&self, hit: Hit) -> Hit {
        match (self.past.iter().find(|&(thing, ..)| thing == hit.thing), hit.part_index) {
            (Some((_, body, archetype)), Some(part)) => Hit {
                material: material_of_body(body, archetype, part, hit.triangle, hit.face_normal),
                ..hit
            },
            _ => Surfaces { state: self.state, catalogue: self.catalogue }.with_hit_material(hit),
        }
    }
}
