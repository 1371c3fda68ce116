//! The calls that only read: looking things up by handle, and spatial queries.

use super::Simulation;
use crate::error::Error;
use crate::geometry::Convex;
use crate::level::{Projectile, TriggerOverlap};
use crate::math::Vec3;
use crate::spatial::{Queries, Surfaces};
use crate::thing::{Kind, Thing};
use crate::views::{BodyView, SolidView, VolumeView};
use crate::world::{Filter, Hit, Piece};

/// Queries work before the first tick, and the spatial ones allocate nothing. A number that is not finite, a
/// size or distance that is not positive, or a zero direction gives no hit.
impl Simulation {
    /// Every thing, in order: solids, props, bodies, volumes, projectiles.
    #[doc(alias = "entities")]
    pub fn things(&self) -> impl Iterator<Item = Thing> + '_ {
        self.state.things()
    }

    /// A view of a body or a corpse.
    ///
    /// # Errors
    ///
    /// When the thing is gone, or is of another kind.
    #[inline]
    pub fn body(&self, body: Thing) -> Result<BodyView<'_>, Error> {
        Ok(BodyView {
            body: self.state.bodies.get(body)?,
            catalogue: &self.catalogue,
            broad_phase: &self.broad_phase,
            state: &self.state,
        })
    }

    /// A view of a solid or a prop.
    ///
    /// # Errors
    ///
    /// When the thing is gone, or is of another kind.
    pub fn solid(&self, solid: Thing) -> Result<SolidView<'_>, Error> {
        Ok(SolidView {
            timestep: self.state.settings.timestep(),
            fixture: self.state.fixture(solid)?,
            prop: self.state.props.get(solid).ok(),
            catalogue: &self.catalogue,
        })
    }

    /// A view of a liquid, ladder, portal or trigger volume.
    ///
    /// # Errors
    ///
    /// When the thing is gone, or is of another kind.
    pub fn volume(&self, volume: Thing) -> Result<VolumeView<'_>, Error> {
        self.state.volumes.get(volume).map(VolumeView)
    }

    /// Every body and prop that has entered a trigger and not yet exited, in order of visitor, trigger and part.
    pub fn trigger_overlaps(&self) -> &[TriggerOverlap] {
        &self.state.trigger_overlaps
    }

    /// A projectile in flight.
    ///
    /// # Errors
    ///
    /// When the thing is gone, or is of another kind.
    pub fn projectile(&self, projectile: Thing) -> Result<&Projectile, Error> {
        self.state.projectiles.get(projectile)
    }

    /// The colliders of a solid or prop, or the hitboxes of a body, in world space. Triggers are left out.
    ///
    /// # Errors
    ///
    /// When the thing is gone, or is of another kind.
    #[doc(alias("colliders", "hitboxes"))]
    pub fn pieces(&self, thing: Thing) -> Result<Vec<Piece>, Error> {
        self.collect_pieces(thing, false)
    }

    /// The parts with `solid = false` of a solid, prop or body, in world space.
    ///
    /// # Errors
    ///
    /// When the thing is gone, or is of another kind.
    #[doc(alias = "sensors")]
    pub fn trigger_pieces(&self, thing: Thing) -> Result<Vec<Piece>, Error> {
        self.collect_pieces(thing, true)
    }

    fn collect_pieces(&self, thing: Thing, are_triggers: bool) -> Result<Vec<Piece>, Error> {
        if thing.kind() != Kind::Body {
            let fixture = self.state.fixture(thing)?;
            return Ok(fixture.pieces(thing, fixture.placement.velocity, are_triggers).collect());
        }
        let body = self.state.bodies.get(thing)?;
        let mut pieces = Vec::new();
        body.for_each_piece(thing, &self.catalogue[body.stats.archetype], |piece, is_trigger| {
            if is_trigger == are_triggers {
                pieces.push(piece);
            }
        });
        Ok(pieces)
    }

    /// The first thing on the line from `from` to `to`. A line that starts inside something hits it at once.
    ///
    /// With [`Filter::SHOT`] this is a hitscan shot, and names the part and its multiplier.
    #[doc(alias = "raycast")]
    pub fn ray(&self, from: impl Into<Vec3>, to: impl Into<Vec3>, filter: Filter<'_>) -> Option<Hit> {
        self.queries().ray(from.into(), to.into(), filter).map(|hit| self.with_material(hit))
    }

    /// The first thing that `shape` hits as it moves. A shape that starts in overlap gives distance 0 and the
    /// depth.
    #[doc(alias("shapecast", "sweep"))]
    pub fn cast(
        &self,
        shape: &Convex,
        direction: impl Into<Vec3>,
        distance: f64,
        filter: Filter<'_>,
    ) -> Option<Hit> {
        self.queries().cast(shape, direction.into(), distance, filter).map(|hit| self.with_material(hit))
    }

    /// Replaces the contents of `hits` with all that `shape` overlaps, in order of thing, part and triangle.
    pub fn overlap(&self, shape: &Convex, filter: Filter<'_>, hits: &mut Vec<Hit>) {
        self.queries().overlap(shape, filter, hits);
        self.fill_materials(hits);
    }

    /// Whether `shape` overlaps anything. Touching does not count as overlapping.
    pub fn check(&self, shape: &Convex, filter: Filter<'_>) -> bool {
        self.queries().check(shape, filter)
    }

    /// Replaces the contents of `hits` with every solid, prop and blocking body that a body stands on or is up
    /// against, in order of thing, part and triangle. [`BodyView::blocked`] names only the first that stopped it.
    ///
    /// # Errors
    ///
    /// When `body` is not a body.
    #[doc(alias("contacts", "collisions"))]
    pub fn touches(&self, body: Thing, hits: &mut Vec<Hit>) -> Result<(), Error> {
        self.queries().touches(body, &self.state.props, hits)?;
        self.fill_materials(hits);
        Ok(())
    }

    /// Whether `looker` can see the eyes or the middle of `target`, within its range and field of view.
    ///
    /// A corpse sees nothing, and an inactive body neither sees nor is seen.
    ///
    /// # Errors
    ///
    /// When either is not a body.
    #[doc(alias = "line_of_sight")]
    pub fn sees(&self, looker: Thing, target: Thing) -> Result<bool, Error> {
        self.queries().sees(looker, target)
    }

    #[inline]
    fn with_material(&self, hit: Hit) -> Hit {
        Surfaces { state: &self.state, catalogue: &self.catalogue }.with_hit_material(hit)
    }

    #[inline]
    fn fill_materials(&self, hits: &mut [Hit]) {
        let surfaces = Surfaces { state: &self.state, catalogue: &self.catalogue };
        hits.iter_mut().for_each(|hit| surfaces.fill_hit_material(hit));
    }

    #[inline]
    fn queries(&self) -> Queries<'_> {
        Queries::new(&self.state, &self.catalogue, &self.broad_phase)
    }
}
