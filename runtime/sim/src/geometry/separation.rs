//! The signed gap between two convex solids.

use serde::{Deserialize, Serialize};

use super::closest_points;
use super::convex::{Capsule, Convex, Core, Triangle};
use super::cylinder::CylinderSearch;
use super::epa::{penetration, penetration_along};
use super::gjk::{Cutoff, MinkowskiDifference, Nearest, TOUCHING};
use super::prism::Prism;
use crate::math::Vec3;

/// Solids that overlap by less than this only touch.
pub const MIN_OVERLAP: f64 = 1e-9;

/// Which algorithm measures a pair of shapes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum PairMethod {
    /// A closed form, where the pair has one.
    Fastest,
    /// Always GJK and EPA.
    General,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Separation {
    /// The distance between the solids. It is negative when they overlap.
    pub gap: f64,
    /// Points out of the target, toward the query.
    pub normal: Vec3,
    /// The closest point on the target.
    pub point: Vec3,
}

/// The separation between `query`, moved by `offset`, and `target`.
#[inline]
pub(crate) fn separation(query: &Convex, offset: Vec3, target: &Convex, method: PairMethod) -> Separation {
    separation_on_path(&MinkowskiDifference { query, offset, target }, &Cutoff::NONE, method)
        .expect("no gap is above an infinite reach")
}

impl Separation {
    /// Builds one from the closest points of a capsule's segment and a sharp solid, unless those points
    /// coincide.
    #[inline]
    pub(super) fn from_segment((ours, theirs): (Vec3, Vec3), radius: f64) -> Option<Separation> {
        let apart = ours - theirs;
        (apart.length_squared() >= TOUCHING * TOUCHING).then(|| Separation::of_apart(apart, theirs, radius))
    }

    /// Builds one from the vector that leads from `point`, on a sharp solid, to the core of a solid with this rounding.
    #[inline]
    pub(super) fn of_apart(apart: Vec3, point: Vec3, rounding: f64) -> Separation {
        let distance = apart.length();
        Separation { gap: distance - rounding, normal: apart / distance, point }
    }
}

/// The separation of a pair. It may be `None` if they are past `cutoff`.
#[inline(never)]
pub(super) fn separation_on_path(
    pair: &MinkowskiDifference<'_>,
    cutoff: &Cutoff,
    method: PairMethod,
) -> Option<Separation> {
    between_prisms(pair, method)
        .or_else(|| separation_of(nearest_of_cores(pair, cutoff, method), pair, method))
}

/// The separation, if the gap is under `margin`. Solids farther apart are dropped before any contact work.
#[inline(always)]
pub(crate) fn within(query: &Convex, target: &Convex, margin: f64, method: PairMethod) -> Option<Separation> {
    let pair = MinkowskiDifference { query, offset: Vec3::ZERO, target };
    let found = match between_prisms(&pair, method) {
        Some(found) => found,
        None => separation_of(nearest_if_close(&pair, margin, method), &pair, method)?,
    };
    (found.gap < margin - MIN_OVERLAP).then_some(found)
}

/// Whether [`within`] would find anything.
#[inline(always)]
pub(crate) fn is_within(query: &Convex, target: &Convex, margin: f64, method: PairMethod) -> bool {
    let pair = MinkowskiDifference { query, offset: Vec3::ZERO, target };
    let is_close = |found: Separation| found.gap < margin - MIN_OVERLAP;
    if let Some(found) = between_prisms(&pair, method) {
        return is_close(found);
    }
    let reach = query.rounding() + target.rounding() + margin - MIN_OVERLAP;
    match nearest_if_close(&pair, margin, method) {
        Nearest::Beyond => false,
        Nearest::Apart { apart, .. } => apart.length_squared() < reach * reach.abs(),
        // When the cores meet, their depth matters only if there is no rounding or margin around them.
        Nearest::Touching => {
            reach > 2.0 * TOUCHING || is_close(with_rounding(overlap_of_cores(&pair, method), &pair))
        }
    }
}

/// The closed form for two upright solids. A capsule has a quicker one against anything but a cylinder.
#[inline(always)]
fn between_prisms(pair: &MinkowskiDifference<'_>, method: PairMethod) -> Option<Separation> {
    match (method, &pair.query.0, &pair.target.0) {
        (PairMethod::General, _, _) | (_, _, Core::Triangle(_) | Core::Hull { .. }) => None,
        (_, Core::Cylinder(_), _) | (_, _, Core::Cylinder(_)) | (_, Core::Cuboid(_), Core::Cuboid(_)) => {
            measure_prisms(pair)
        }
        _ => None,
    }
}

#[inline(never)]
fn measure_prisms(pair: &MinkowskiDifference<'_>) -> Option<Separation> {
    let cores = Prism::of(pair.query, pair.offset)?.separation(&Prism::of(pair.target, Vec3::ZERO)?)?;
    Some(with_rounding(cores, pair))
}

/// As [`nearest_of_cores`], but it gives [`Nearest::Beyond`] whenever the gap is at least `margin`.
#[inline(always)]
fn nearest_if_close(pair: &MinkowskiDifference<'_>, margin: f64, method: PairMethod) -> Nearest {
    let reach = pair.query.rounding() + pair.target.rounding() + margin;
    if let (PairMethod::Fastest, Core::Triangle(triangle)) = (method, &pair.target.0) {
        let (lowest, normal) = pair.query.facing_plane(triangle);
        if (lowest - triangle.corners[0]).dot(normal) >= reach {
            return Nearest::Beyond;
        }
    }
    match nearest_of_cores(pair, &Cutoff { reach, motion: Vec3::ZERO }, method) {
        Nearest::Apart { apart, .. } if apart.length_squared() >= reach * reach => Nearest::Beyond,
        nearest => nearest,
    }
}

#[inline(always)]
fn nearest_of_cores(pair: &MinkowskiDifference<'_>, cutoff: &Cutoff, method: PairMethod) -> Nearest {
    // The commonest pair is measured in the caller's own loop.
    match (method, &pair.query.0, &pair.target.0) {
        (PairMethod::Fastest, Core::Capsule(Capsule { ends: [a, b], .. }), Core::Triangle(triangle)) => {
            let (ours, theirs) =
                closest_points::segment_and_triangle([*a + pair.offset, *b + pair.offset], triangle);
            Nearest::new(ours - theirs, theirs)
        }
        _ => nearest_of_other_cores(pair, cutoff, method),
    }
}

#[inline(never)]
fn nearest_of_other_cores(pair: &MinkowskiDifference<'_>, cutoff: &Cutoff, method: PairMethod) -> Nearest {
    let MinkowskiDifference { query, offset, target } = *pair;
    let moved = |capsule: &Capsule, offset: Vec3| capsule.ends.map(|end| end + offset);
    let (apart, point) = match (method, &query.0, &target.0) {
        (PairMethod::Fastest, Core::Capsule(capsule), Core::Cuboid(cuboid)) => {
            let (ours, theirs) = closest_points::segment_and_box(
                moved(capsule, offset).map(|end| cuboid.pose.apply_inverse(end)),
                cuboid.half,
            );
            (cuboid.pose.rotation.apply(ours - theirs), cuboid.pose.apply(theirs))
        }
        (PairMethod::Fastest, Core::Cuboid(cuboid), Core::Capsule(capsule)) => {
            let (theirs, ours) = closest_points::segment_and_box(
                moved(capsule, -offset).map(|end| cuboid.pose.apply_inverse(end)),
                cuboid.half,
            );
            (cuboid.pose.rotation.apply(ours - theirs), cuboid.pose.apply(theirs) + offset)
        }
        (PairMethod::Fastest, Core::Capsule(capsule), Core::Capsule(other)) => {
            let (ours, theirs) = closest_points::segments(moved(capsule, offset), other.ends);
            (ours - theirs, theirs)
        }
        (PairMethod::Fastest, _, _) if let Some(mut search) = CylinderSearch::new(query, target) => {
            return search.nearest(offset, cutoff);
        }
        _ => return pair.nearest(cutoff),
    };
    Nearest::new(apart, point)
}

/// Turns what a search found for two cores into the separation of their solids.
#[inline(always)]
pub(super) fn separation_of(
    nearest: Nearest,
    pair: &MinkowskiDifference<'_>,
    method: PairMethod,
) -> Option<Separation> {
    let cores = match nearest {
        Nearest::Apart { apart, point } => Separation::of_apart(apart, point, 0.0),
        Nearest::Touching => overlap_of_cores(pair, method),
        Nearest::Beyond => return None,
    };
    Some(with_rounding(cores, pair))
}

/// Turns the separation of two cores into that of their solids.
#[inline]
fn with_rounding(
    Separation { gap, normal, point }: Separation,
    pair: &MinkowskiDifference<'_>,
) -> Separation {
    let rounding = pair.target.rounding();
    Separation { gap: gap - rounding - pair.query.rounding(), normal, point: point + normal * rounding }
}

#[cold]
fn overlap_of_cores(pair: &MinkowskiDifference<'_>, method: PairMethod) -> Separation {
    // A segment leaves a flat-sided solid through a face, or across an edge.
    let across = |&Capsule { ends: [a, b], .. }: &Capsule, edges: [Vec3; 3]| {
        edges.into_iter().filter_map(move |edge| edge.cross(b - a).unit())
    };
    let found = match (method, &pair.query.0, &pair.target.0) {
        (PairMethod::Fastest, Core::Capsule(capsule), Core::Cuboid(cuboid)) => {
            let axes = cuboid.pose.rotation.axes;
            penetration_along(pair, axes.into_iter().chain(across(capsule, axes)))
        }
        (
            PairMethod::Fastest,
            Core::Capsule(capsule),
            &Core::Triangle(Triangle { corners: [a, b, c], normal }),
        ) => penetration_along(pair, [normal].into_iter().chain(across(capsule, [b - a, c - b, a - c]))),
        _ => penetration(pair),
    };
    // Once the cores are just separated, their closest points are where they last touched.
    let parted =
        MinkowskiDifference { offset: pair.offset + found.direction * (found.depth + 1e-4), ..*pair };
    let point = match nearest_of_cores(&parted, &Cutoff::NONE, method) {
        Nearest::Apart { point, .. } => point,
        Nearest::Touching | Nearest::Beyond => pair.target.support(found.direction),
    };
    Separation { gap: -found.depth, normal: found.direction, point }
}

impl Capsule {
    /// As [`Convex::facing_plane`].
    #[inline(always)]
    pub(super) fn facing_plane(&self, triangle: &Triangle) -> (Vec3, Vec3) {
        let [a, b] = self.ends;
        let above = |end: Vec3| (end - triangle.corners[0]).dot(triangle.normal);
        let (above_a, above_b) = (above(a), above(b));
        let is_behind = above_a + above_b < 0.0;
        (
            if (above_a <= above_b) != is_behind { a } else { b },
            if is_behind { -triangle.normal } else { triangle.normal },
        )
    }
}

impl Convex {
    /// Returns the point of this core that is lowest along a triangle's normal, and that normal, flipped to
    /// face this solid.
    #[inline(always)]
    pub(super) fn facing_plane(&self, triangle: &Triangle) -> (Vec3, Vec3) {
        if let Core::Capsule(capsule) = &self.0 {
            return capsule.facing_plane(triangle);
        }
        let is_behind = (self.middle() - triangle.corners[0]).dot(triangle.normal) < 0.0;
        let normal = if is_behind { -triangle.normal } else { triangle.normal };
        (self.support(-normal), normal)
    }
}
