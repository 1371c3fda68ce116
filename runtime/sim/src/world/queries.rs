//! The queries that a world answers: rays, sweeps and overlaps, and their filter.

use bodyc_runtime::Stops;

use super::hit::{Hit, TIE_DISTANCE};
use super::piece::Tag;
use crate::geometry::{Capsule, CastHit, CastParams, Convex, Form, PairMethod, cast, is_within, ray, within};
use crate::math::{Bounds, MAX_COORDINATE, Vec3, max, min};
use crate::thing::Thing;

/// Chooses which things a query can hit.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Filter<'a> {
    /// The query sees only what stops all of these.
    pub stops: Stops,
    /// The query sees only what is in one of these layers.
    pub layers: u32,
    /// The query does not see these things.
    pub ignore: &'a [Thing],
    pub(crate) method: PairMethod,
}

impl<'a> Filter<'a> {
    /// Every solid, prop, body and corpse.
    pub const ALL: Filter<'a> = Filter::stopping(Stops::NONE);
    /// What stops a body, for movement and for lines of travel. It sees only the bodies that block others.
    pub const MOVE: Filter<'a> = Filter::stopping(Stops::BODIES);
    /// What stops a shot, bodies and corpses included.
    pub const SHOT: Filter<'a> = Filter::stopping(Stops::SHOTS);
    /// What cannot be seen through, including the bodies that say so.
    pub const SIGHT: Filter<'a> = Filter::stopping(Stops::SIGHT);
    /// What gives cover from a blast. It sees no bodies.
    pub const BLAST: Filter<'a> = Filter::stopping(Stops::BLASTS);
    /// What stops props and loose pieces.
    pub const DEBRIS: Filter<'a> = Filter::stopping(Stops::DEBRIS);

    /// What stops all of `stops`.
    pub const fn stopping(stops: Stops) -> Filter<'a> {
        Filter { stops, layers: u32::MAX, ignore: &[], method: PairMethod::Fastest }
    }

    /// Replaces the things that the query ignores.
    #[must_use]
    pub const fn ignoring(self, things: &[Thing]) -> Filter<'_> {
        Filter { stops: self.stops, layers: self.layers, ignore: things, method: self.method }
    }

    /// Limits the query to what is in one of these layers.
    #[must_use]
    pub const fn in_layers(self, layers: u32) -> Filter<'a> {
        Filter { layers, ..self }
    }

    /// Hit parts stop only shots and sight, so a query about anything else can skip them.
    #[inline]
    pub(crate) fn may_see_hit_parts(&self) -> bool {
        (Stops::SHOTS | Stops::SIGHT).contains(self.stops)
    }

    #[inline]
    pub(crate) fn sees(&self, tag: &Tag) -> bool {
        tag.stops.contains(self.stops) && tag.layers & self.layers != 0 && !self.ignore.contains(&tag.thing)
    }
}

/// The layers that a body or prop is in, and the layers that it collides with.
#[derive(Clone, Copy)]
pub(crate) struct CollisionLayers {
    pub layers: u32,
    pub mask: u32,
}

impl CollisionLayers {
    /// Whether each side is in a layer that the other side's mask has.
    pub fn collides_with(self, other: CollisionLayers) -> bool {
        self.layers & other.mask != 0 && other.layers & self.mask != 0
    }
}

/// A ray query.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Ray<'a> {
    /// Where it starts.
    pub origin: Vec3,
    /// Its direction, of unit length.
    pub direction: Vec3,
    /// Its length, which is above zero.
    pub length: f64,
    /// What it can hit.
    pub filter: Filter<'a>,
}

/// A sweep query: a shape that moves in a straight line.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Sweep<'a> {
    /// Where it starts.
    pub shape: &'a Convex,
    /// Its direction, of unit length.
    pub direction: Vec3,
    /// Its length, which is above zero.
    pub length: f64,
    /// The gap that counts as contact. A host may grow the shape by this much.
    pub margin: f64,
    /// Whether to ignore a solid that the shape starts in contact with, unless it moves further in.
    pub may_leave: bool,
    /// What it can hit.
    pub filter: Filter<'a>,
}

/// An overlap query: a shape that stays where it is.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Overlap<'a> {
    /// The shape, in world space.
    pub shape: &'a Convex,
    /// The gap that counts as contact. It may be a little below zero.
    pub margin: f64,
    /// What it can hit.
    pub filter: Filter<'a>,
}

/// What rays and sweeps have in common.
pub(crate) trait Probe {
    fn start(&self) -> Bounds;
    /// A capsule around its start, if that fits more closely than its bounds.
    fn capsule(&self) -> Option<Capsule>;
    fn direction(&self) -> Vec3;
    fn length(&self) -> f64;
    fn filter(&self) -> &Filter<'_>;
    fn touch(&self, target: &Convex, length: f64) -> Option<CastHit>;

    fn face(&self, target: &Convex, cast_hit: &CastHit) -> Vec3;

    /// The greatest distance at which a hit could still tie with `nearest`.
    #[inline]
    fn limit(&self, nearest: &Option<Hit>) -> f64 {
        nearest.as_ref().map_or(self.length(), |hit| min(hit.distance + 2.0 * TIE_DISTANCE, self.length()))
    }

    /// Keeps the hit on `target` if it comes before `nearest`.
    #[inline(always)]
    fn consider(&self, target: &Convex, tag: &Tag, triangle: u32, nearest: &mut Option<Hit>) {
        if let Some(cast_hit) = self.touch(target, self.limit(nearest)) {
            self.keep(&cast_hit, target, tag, triangle, nearest);
        }
    }

    #[inline(never)]
    fn keep(&self, cast_hit: &CastHit, target: &Convex, tag: &Tag, triangle: u32, nearest: &mut Option<Hit>) {
        let hit = tag.hit(cast_hit, self.face(target, cast_hit), triangle);
        if nearest.as_ref().is_none_or(|nearest| hit.precedes(nearest, self.direction())) {
            *nearest = Some(hit);
        }
    }
}

/// Bounds are a little generous, so that rounding never hides a solid that the exact test would find.
const SLACK: f64 = 1e-6;

/// A query of this length crosses all the space that things can be in.
const MAX_LENGTH: f64 = 4.0 * MAX_COORDINATE;

impl<'a> Ray<'a> {
    /// The ray from one point to another, or `None` if they are the same, or a number is out of range or not finite.
    #[inline]
    pub fn new(from: impl Into<Vec3>, to: impl Into<Vec3>, filter: Filter<'a>) -> Option<Ray<'a>> {
        let origin = from.into();
        let (direction, length) = (to.into() - origin).direction_and_length()?;
        origin.is_valid().then_some(Ray { origin, direction, length: min(length, MAX_LENGTH), filter })
    }

    /// A sweep with this ray's direction, length and filter. It starts wherever `shape` is.
    pub fn widened(&self, shape: &'a Convex) -> Sweep<'a> {
        Sweep {
            shape,
            direction: self.direction,
            length: self.length,
            margin: 0.0,
            may_leave: false,
            filter: self.filter,
        }
    }

    /// Bounds around everything that the query can reach.
    pub fn bounds(&self) -> Bounds {
        self.start().swept(self.direction * self.length)
    }
}

impl Probe for Ray<'_> {
    #[inline]
    fn start(&self) -> Bounds {
        Bounds::around(self.origin, Vec3::splat(SLACK))
    }

    fn capsule(&self) -> Option<Capsule> {
        None
    }

    fn direction(&self) -> Vec3 {
        self.direction
    }

    fn length(&self) -> f64 {
        self.length
    }

    fn filter(&self) -> &Filter<'_> {
        &self.filter
    }

    #[inline]
    fn touch(&self, target: &Convex, length: f64) -> Option<CastHit> {
        ray(self.origin, self.direction, length, target)
    }

    fn face(&self, _: &Convex, cast_hit: &CastHit) -> Vec3 {
        cast_hit.normal
    }
}

impl<'a> Sweep<'a> {
    /// A sweep with no margin. It is `None` if the shape has no size, the direction is zero, the distance is not positive, or a
    /// number is not finite.
    #[inline]
    pub fn new(
        shape: &'a Convex,
        direction: impl Into<Vec3>,
        distance: f64,
        filter: Filter<'a>,
    ) -> Option<Sweep<'a>> {
        let vector = direction.into();
        // The second try is for a vector whose squared length would overflow or underflow.
        let direction = vector.unit().or_else(|| (vector / vector.abs().max_element()).unit())?;
        let length = min(distance, MAX_LENGTH);
        (shape.is_valid() && distance > 0.0 && distance.is_finite()).then_some(Sweep {
            shape,
            direction,
            length,
            margin: 0.0,
            may_leave: false,
            filter,
        })
    }

    /// Bounds around everything that the query can reach.
    pub fn bounds(&self) -> Bounds {
        self.start().swept(self.direction * self.length)
    }
}

impl Probe for Sweep<'_> {
    #[inline]
    fn start(&self) -> Bounds {
        // Casts measure sharp shapes from a hundredth of a millimetre away, so the bounds must include that.
        self.shape.bounds().grown(self.margin + 20.0 * SLACK)
    }

    #[inline]
    fn capsule(&self) -> Option<Capsule> {
        self.shape.enclosing_capsule(self.margin + 20.0 * SLACK)
    }

    fn direction(&self) -> Vec3 {
        self.direction
    }

    fn length(&self) -> f64 {
        self.length
    }

    fn filter(&self) -> &Filter<'_> {
        &self.filter
    }

    #[inline(always)]
    fn touch(&self, target: &Convex, length: f64) -> Option<CastHit> {
        let Sweep { shape, direction, margin, may_leave, filter, .. } = *self;
        cast(shape, &CastParams { direction, length, margin, may_leave, method: filter.method }, target)
    }

    #[inline]
    fn face(&self, target: &Convex, cast_hit: &CastHit) -> Vec3 {
        target.face(cast_hit.point, cast_hit.normal, self.direction)
    }
}

impl<'a> Overlap<'a> {
    /// An overlap query with no margin. It is `None` if the shape has no size, or a number is not finite.
    pub fn new(shape: &'a Convex, filter: Filter<'a>) -> Option<Overlap<'a>> {
        shape.is_valid().then_some(Overlap { shape, margin: 0.0, filter })
    }

    /// Bounds around everything that the query can reach.
    #[inline]
    pub fn bounds(&self) -> Bounds {
        self.shape.bounds().grown(self.margin + SLACK)
    }

    /// A box and a radius around it, which together hold everything that the query can reach.
    #[inline(always)]
    pub(crate) fn rounded_bounds(&self) -> (Bounds, f64) {
        let margin = max(self.margin, 0.0) + SLACK;
        match self.shape.form() {
            Form::Capsule { ends, radius } => (Bounds::of_segment(ends), radius + margin),
            _ => (self.shape.bounds(), margin),
        }
    }

    #[inline(always)]
    pub(crate) fn meets(&self, target: &Convex) -> bool {
        is_within(self.shape, target, self.margin, self.filter.method)
    }

    #[inline(always)]
    pub(crate) fn contact(&self, target: &Convex, tag: &Tag, triangle: u32) -> Option<Hit> {
        let found = within(self.shape, target, self.margin, self.filter.method)?;
        let cast_hit = CastHit {
            distance: 0.0,
            normal: found.normal,
            point: found.point,
            depth: self.margin - found.gap,
        };
        Some(tag.hit(&cast_hit, target.face(found.point, found.normal, -found.normal), triangle))
    }
}
