//! Asking where things are.

use std::ops::ControlFlow;

use bodyc_runtime::Stops;

use super::Simulation;
use crate::error::Error;
use crate::geometry::Convex;
use crate::math::{Bounds, FARTHEST, Vec3, lesser, sin_cos};
use crate::moving::Surroundings;
use crate::thing::Thing;
use crate::tree::{Beam, Window};
use crate::world::{Filter, Hit, Overlap, Piece, Probe, Ray, Sweep};

/// A direction of any length at length 1.
fn direction_of(vector: Vec3) -> Option<Vec3> {
    vector.unit().or_else(|| (vector / vector.abs().largest()).unit())
}

/// Queries work before the first tick, and allocate nothing. A number that is not finite, a size or
/// distance that is not positive, or a zero direction gives no hit.
impl Simulation {
    /// The first thing on the line from `from` to `to`. A line that starts inside something hits it at once.
    ///
    /// With [`Filter::SHOT`] this is a hitscan shot, and names the part and its multiplier.
    pub fn ray(&self, from: impl Into<Vec3>, to: impl Into<Vec3>, filter: Filter<'_>) -> Option<Hit> {
        let origin = Some(from.into()).filter(|from| from.is_sound())?;
        let (direction, length) = (to.into() - origin).split()?;
        let (around, length) = (self.around(filter), lesser(length, 4.0 * FARTHEST));
        let mut nearest = around.ray(origin, direction, length);
        self.probe_bodies(&Ray { origin, direction, length, filter: around.filter }, &mut nearest);
        nearest
    }

    /// The first thing that `shape` hits as it moves. One that starts in overlap gives distance 0 and the depth.
    pub fn cast(
        &self,
        shape: &Convex,
        direction: impl Into<Vec3>,
        distance: f64,
        filter: Filter<'_>,
    ) -> Option<Hit> {
        let direction = direction_of(direction.into())
            .filter(|_| shape.is_sound() && distance > 0.0 && distance.is_finite())?;
        let (around, length) = (self.around(filter), lesser(distance, 4.0 * FARTHEST));
        let sweep = Sweep { shape, direction, length, margin: 0.0, may_leave: false, filter: around.filter };
        let mut nearest = around.sweep(&sweep);
        self.probe_bodies(&sweep, &mut nearest);
        nearest
    }

    /// Replaces what is in `hits` with all that `shape` overlaps, in order of thing, part and triangle.
    pub fn overlap(&self, shape: &Convex, filter: Filter<'_>, hits: &mut Vec<Hit>) {
        hits.clear();
        if shape.is_sound() {
            let around = self.around(filter);
            around.contacts(shape, 0.0, hits);
            let overlap = Overlap { shape, margin: 0.0, filter: around.filter };
            let _ = self.search_bodies(&overlap, |piece| {
                piece.penetrations(&overlap, hits);
                false
            });
            hits.sort_unstable_by_key(Hit::place);
        }
    }

    /// Whether `shape` overlaps anything. Touching is not overlapping.
    pub fn check(&self, shape: &Convex, filter: Filter<'_>) -> bool {
        let around = self.around(filter);
        let overlap = Overlap { shape, margin: 0.0, filter: around.filter };
        shape.is_sound()
            && (around.overlaps(shape, 0.0)
                || self.search_bodies(&overlap, |piece| piece.overlaps(&overlap)).is_break())
    }

    /// Whether `looker` can see the eyes or the middle of `target`, within its range and field of view.
    ///
    /// A corpse sees nothing, and an inactive body neither sees nor is seen.
    ///
    /// # Errors
    ///
    /// When either is not a body.
    pub fn sees(&self, looker: Thing, target: Thing) -> Result<bool, Error> {
        let (ours, theirs) = (self.state.bodies.get(looker)?, self.state.bodies.get(target)?);
        let (sight, eye, ignored) = (self.catalogue[ours.outfit.look].sight, ours.eye(), [looker, target]);
        let narrowest = sin_cos(f64::from(sight.field_of_view) / 2.0).1;
        let is_seen = |point: Vec3| {
            let (direction, distance) = (point - eye).split().unwrap_or((ours.gaze.view, 0.0));
            distance <= sight.range.into()
                && direction.dot(ours.gaze.view) >= narrowest - 1e-12
                && self.ray(eye, point, Filter::SIGHT.ignoring(&ignored)).is_none()
        };
        Ok(ours.is_about() && theirs.is_active && (is_seen(theirs.eye()) || is_seen(theirs.centre())))
    }

    #[inline]
    pub(super) fn around<'a>(&'a self, filter: Filter<'a>) -> Surroundings<'a> {
        let filter = Filter { path: self.state.settings.path(), ..filter };
        Surroundings { level: &*self.stage.level, props: self.stage.any_props(), filter }
    }

    /// Bodies stop only shots and sight.
    #[inline]
    fn may_see_bodies(&self, filter: &Filter<'_>) -> bool {
        !self.stage.crowd.is_empty() && (Stops::SHOTS | Stops::SIGHT).contains(filter.stops)
    }

    fn each_solid_piece(&self, index: u32, filter: &Filter<'_>, mut visit: impl FnMut(&Piece)) {
        if let Some((thing, body)) = self.state.bodies.at(index)
            && body.layers & filter.layers != 0
            && !filter.ignore.contains(&thing)
        {
            body.each_piece(thing, &self.catalogue[body.outfit.look], |piece, is_trigger| {
                if !is_trigger {
                    visit(&piece);
                }
            });
        }
    }

    #[inline]
    fn probe_bodies(&self, probe: &impl Probe, nearest: &mut Option<Hit>) {
        if self.may_see_bodies(probe.filter()) {
            self.stage.crowd.along(
                &Beam::new(&probe.start(), probe.direction()),
                probe.limit(nearest),
                |index| {
                    self.each_solid_piece(index, probe.filter(), |piece| piece.probe(probe, nearest));
                    probe.limit(nearest)
                },
            );
        }
    }

    /// Stops after the first body for which `is_enough` says so.
    #[inline]
    fn search_bodies(
        &self,
        overlap: &Overlap<'_>,
        mut is_enough: impl FnMut(&Piece) -> bool,
    ) -> ControlFlow<()> {
        if !self.may_see_bodies(&overlap.filter) {
            return ControlFlow::Continue(());
        }
        self.stage.crowd.search(&Window::new(&overlap.bounds()), |index| {
            let mut is_done = false;
            self.each_solid_piece(index, &overlap.filter, |piece| is_done = is_done || is_enough(piece));
            if is_done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })
    }

    /// Replaces `things` with the active props and bodies near `bounds`, in order.
    pub(super) fn list_movables(&self, bounds: &Bounds, things: &mut Vec<Thing>) {
        self.list_props(bounds, things);
        self.stage.crowd.each_in(bounds, |index| things.extend(self.state.bodies.at(index).map(|it| it.0)));
        things.sort_unstable();
    }

    /// The same for props alone.
    pub(super) fn list_props(&self, bounds: &Bounds, things: &mut Vec<Thing>) {
        things.clear();
        let _ = self.stage.props.search(bounds, |piece| {
            things.push(piece.tag.thing);
            ControlFlow::Continue(())
        });
        things.sort_unstable();
        things.dedup();
    }
}
