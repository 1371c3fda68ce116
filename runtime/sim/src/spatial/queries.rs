//! Ray, cast, overlap and sight queries against the solids, props and bodies together.

use std::ops::ControlFlow;

use super::broad_phase::BroadPhase;
use crate::body::Body;
use crate::content::Catalogue;
use crate::error::Error;
use crate::geometry::Convex;
use crate::level::Prop;
use crate::math::{Vec3, max, sin_cos};
use crate::moving::SKIN;
use crate::settings::Settings;
use crate::slots::Slots;
use crate::state::State;
use crate::thing::Thing;
use crate::tree::{QueryAabb, SweptAabb};
use crate::world::{Filter, Hit, Overlap, Piece, Probe, Ray, Sweep};

/// A body touches what is within its skin. Sliding along a curve can leave it a little farther off.
const TOUCHING_GAP: f64 = SKIN + 1e-3;

/// The data that a query reads. The `Simulation` methods of the same names document each query.
pub(crate) struct Queries<'a> {
    settings: &'a Settings,
    bodies: &'a Slots<Body>,
    catalogue: &'a Catalogue,
    broad_phase: &'a BroadPhase,
}

impl<'a> Queries<'a> {
    #[inline]
    pub fn new(state: &'a State, catalogue: &'a Catalogue, broad_phase: &'a BroadPhase) -> Queries<'a> {
        Queries { settings: &state.settings, bodies: &state.bodies, catalogue, broad_phase }
    }

    #[inline]
    pub fn ray(&self, origin: Vec3, to: Vec3, filter: Filter<'_>) -> Option<Hit> {
        let surroundings = self.broad_phase.surroundings_with_blockers(filter, self.settings);
        let ray = Ray::new(origin, to, surroundings.filter)?;
        let mut nearest = surroundings.ray(origin, ray.direction, ray.length);
        self.probe_bodies(&ray, &mut nearest);
        nearest
    }

    #[inline]
    pub fn cast(&self, shape: &Convex, direction: Vec3, distance: f64, filter: Filter<'_>) -> Option<Hit> {
        let surroundings = self.broad_phase.surroundings_with_blockers(filter, self.settings);
        let sweep = Sweep::new(shape, direction, distance, surroundings.filter)?;
        let mut nearest = surroundings.sweep(&sweep);
        self.probe_bodies(&sweep, &mut nearest);
        nearest
    }

    #[inline]
    pub fn overlap(&self, shape: &Convex, filter: Filter<'_>, hits: &mut Vec<Hit>) {
        hits.clear();
        if shape.is_valid() {
            let surroundings = self.broad_phase.surroundings_with_blockers(filter, self.settings);
            surroundings.contacts(shape, 0.0, hits);
            let overlap = Overlap { shape, margin: 0.0, filter: surroundings.filter };
            let _ = self.search_bodies(&overlap, |piece| {
                piece.penetrations(&overlap, hits);
                false
            });
            hits.sort_unstable_by_key(Hit::sort_key);
        }
    }

    #[inline]
    pub fn check(&self, shape: &Convex, filter: Filter<'_>) -> bool {
        let surroundings = self.broad_phase.surroundings_with_blockers(filter, self.settings);
        let overlap = Overlap { shape, margin: 0.0, filter: surroundings.filter };
        shape.is_valid()
            && (surroundings.overlaps(shape, 0.0)
                || self.search_bodies(&overlap, |piece| piece.overlaps(&overlap)).is_break())
    }

    pub fn touches(&self, thing: Thing, props: &Slots<Prop>, hits: &mut Vec<Hit>) -> Result<(), Error> {
        let body = self.bodies.get(thing)?;
        hits.clear();
        if body.is_active {
            let itself = [thing];
            let filter = Filter::MOVE.in_layers(body.mask).ignoring(&itself);
            let surroundings = self.broad_phase.surroundings_with_blockers(filter, self.settings);
            surroundings.contacts(&body.shape.at(body.position), TOUCHING_GAP, hits);
            hits.retain(|hit| {
                let of_prop = props.get(hit.thing).map(Prop::collision_layers);
                let layers = of_prop.or(self.bodies.get(hit.thing).map(Body::collision_layers));
                layers.ok().is_none_or(|layers| body.collision_layers().collides_with(layers))
            });
            for hit in hits.iter_mut() {
                hit.depth = max(hit.depth - TOUCHING_GAP, 0.0);
            }
            hits.sort_unstable_by_key(Hit::sort_key);
        }
        Ok(())
    }

    pub fn sees(&self, looker: Thing, target: Thing) -> Result<bool, Error> {
        let ignored = [looker, target];
        let looker = self.bodies.get(looker)?;
        let target = self.bodies.get(target)?;
        let sight = self.catalogue[looker.stats.archetype].sight;
        let eye = looker.eye();
        let (_, min_cosine) = sin_cos(f64::from(sight.field_of_view) / 2.0);
        let is_seen = |point: Vec3| {
            let (direction, distance) =
                (point - eye).direction_and_length().unwrap_or((looker.view.direction, 0.0));
            distance <= sight.range.into()
                && direction.dot(looker.view.direction) >= min_cosine - 1e-12
                && self.ray(eye, point, Filter::SIGHT.ignoring(&ignored)).is_none()
        };
        Ok(looker.is_active_and_alive()
            && target.is_active
            && (is_seen(target.eye()) || is_seen(target.centre())))
    }

    #[inline]
    fn may_see_bodies(&self, filter: &Filter<'_>) -> bool {
        !self.broad_phase.bodies.is_empty() && filter.may_see_hit_parts()
    }

    /// Visits the pieces of the body in slot `index`, without its triggers, unless `filter` leaves it out.
    fn for_each_solid_piece(&self, index: u32, filter: &Filter<'_>, mut visit: impl FnMut(&Piece)) {
        if let Some((thing, body)) = self.bodies.at(index)
            && body.layers & filter.layers != 0
            && !filter.ignore.contains(&thing)
        {
            body.for_each_piece(thing, &self.catalogue[body.stats.archetype], |piece, is_trigger| {
                if !is_trigger {
                    visit(&piece);
                }
            });
        }
    }

    /// Replaces `nearest` if the ray or sweep hits a body first.
    #[inline]
    fn probe_bodies(&self, probe: &impl Probe, nearest: &mut Option<Hit>) {
        if self.may_see_bodies(probe.filter()) {
            let swept_aabb = SweptAabb::new(&probe.start(), probe.direction());
            self.broad_phase.bodies.sweep(&swept_aabb, probe.limit(nearest), |index| {
                self.for_each_solid_piece(index, probe.filter(), |piece| piece.probe(probe, nearest));
                probe.limit(nearest)
            });
        }
    }

    /// Visits the pieces of the bodies near `overlap`, and breaks once `should_stop` returns true.
    #[inline]
    fn search_bodies(
        &self,
        overlap: &Overlap<'_>,
        mut should_stop: impl FnMut(&Piece) -> bool,
    ) -> ControlFlow<()> {
        if !self.may_see_bodies(&overlap.filter) {
            return ControlFlow::Continue(());
        }
        self.broad_phase.bodies.search(&QueryAabb::new(&overlap.bounds()), |index| {
            let mut is_done = false;
            self.for_each_solid_piece(index, &overlap.filter, |piece| {
                is_done = is_done || should_stop(piece)
            });
            if is_done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })
    }
}
