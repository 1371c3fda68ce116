//! Shape casts: moves one convex solid until it reaches another.
//!
//! The gap between two convex solids is a convex function of the distance travelled. Newton's method
//! therefore never passes the first contact, and lands on a flat face in one step, however large the face is.
//!
//! This is conservative advancement; see Gino van den Bergen, "Ray Casting against General Convex Objects
//! with Application to Continuous Collision Detection", 2004.

use std::ops::ControlFlow::{self, Break, Continue};

use super::closest_points::{segment_and_box, segment_and_triangle};
use super::convex::{Capsule, Convex, Core, Cuboid, Triangle};
use super::cylinder::CylinderSearch;
use super::gjk::{Cutoff, MinkowskiDifference};
use super::separation::{MIN_OVERLAP, PairMethod, Separation, separation_of, separation_on_path};
use crate::math::{Vec3, max};

/// A motion that closes by less than this for each metre runs along a surface, not into it.
const PARALLEL: f64 = 1e-7;
/// Two sharp cores are measured from this far apart, where there is still a normal between them.
const STANDOFF: f64 = 1e-5;
const ARRIVED: f64 = 1e-9;
/// Only a grazing contact needs more than a few iterations, since it gains just two bits with each.
const MAX_ITERATIONS: usize = 48;

#[derive(Clone, Copy, Debug)]
pub(crate) struct CastParams {
    /// Of unit length.
    pub direction: Vec3,
    pub length: f64,
    /// The gap that counts as contact.
    pub margin: f64,
    /// Whether to ignore a target that the query starts in contact with and does not move into.
    pub may_leave: bool,
    pub method: PairMethod,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct CastHit {
    pub distance: f64,
    pub normal: Vec3,
    pub point: Vec3,
    /// How far inside the margin the query started.
    pub depth: f64,
}

/// Most triangles near a body are ruled out by their plane, so that test is made in the caller's own loop.
#[inline(always)]
pub(crate) fn cast(query: &Convex, params: &CastParams, target: &Convex) -> Option<CastHit> {
    match (params.method, &query.0, &target.0) {
        (PairMethod::Fastest, Core::Capsule(capsule), Core::Triangle(triangle)) => {
            match reach_plane(capsule.facing_plane(triangle), capsule.radius, params, triangle) {
                Break(answer) => answer,
                Continue(start) => cast_at_edges(capsule, params, triangle, start)
                    .unwrap_or_else(|| cast_any(query, params, target, start)),
            }
        }
        _ => cast_at_other(query, params, target),
    }
}

#[inline(never)]
fn cast_at_other(query: &Convex, params: &CastParams, target: &Convex) -> Option<CastHit> {
    match (params.method, &query.0, &target.0) {
        (PairMethod::Fastest, Core::Capsule(capsule), Core::Cuboid(cuboid)) => {
            cast_at_box(capsule, params, cuboid).unwrap_or_else(|| cast_any(query, params, target, 0.0))
        }
        (PairMethod::Fastest, _, Core::Triangle(triangle)) => {
            match reach_plane(query.facing_plane(triangle), 0.0, params, triangle) {
                Break(answer) => answer,
                Continue(start) => cast_any(query, params, target, start),
            }
        }
        _ => cast_any(query, params, target, 0.0),
    }
}

#[inline(never)]
fn cast_at_edges(
    capsule: &Capsule,
    params: &CastParams,
    triangle: &Triangle,
    start: f64,
) -> Option<Option<CastHit>> {
    let [a, b] = capsule.ends;
    let measure = |offset: Vec3| {
        Separation::from_segment(segment_and_triangle([a + offset, b + offset], triangle), capsule.radius)
    };
    advance_to_contact(params, capsule.radius, start, measure)
}

/// Casts against a triangle's plane, which any shape reaches first. Breaks with the answer, or else continues
/// with the distance to resume from.
#[inline(always)]
fn reach_plane(
    (lowest, normal): (Vec3, Vec3),
    rounding: f64,
    params: &CastParams,
    triangle: &Triangle,
) -> ControlFlow<Option<CastHit>, f64> {
    let reach = rounding + params.margin;
    let height = (lowest - triangle.corners[0]).dot(normal) - reach;
    if height <= 0.0 {
        return Continue(0.0);
    }
    let closing = -normal.dot(params.direction);
    if closing <= PARALLEL || height > params.length * closing {
        return Break(None);
    }
    let distance = height / closing;
    let point = lowest + params.direction * distance - normal * reach;
    if triangle.contains_projection_of(point) {
        return Break(Some(CastHit { distance, normal, point, depth: 0.0 }));
    }
    Continue(if reach > STANDOFF { distance } else { 0.0 })
}

/// Casts a capsule at a box, in the box's own space. The outer `None` means that the general cast is needed.
fn cast_at_box(capsule: &Capsule, params: &CastParams, cuboid: &Cuboid) -> Option<Option<CastHit>> {
    let Cuboid { pose, half } = cuboid;
    let ends = capsule.ends.map(|end| pose.apply_inverse(end));
    let params = CastParams { direction: pose.rotation.apply_inverse(params.direction), ..*params };
    let measure = |offset: Vec3| {
        Separation::from_segment(segment_and_box(ends.map(|end| end + offset), *half), capsule.radius)
    };
    let cast_hit = advance_to_contact(&params, capsule.radius, 0.0, measure)?;
    Some(cast_hit.map(|hit| CastHit {
        normal: pose.rotation.apply(hit.normal),
        point: pose.apply(hit.point),
        ..hit
    }))
}

#[inline(never)]
fn cast_any(query: &Convex, params: &CastParams, target: &Convex, start: f64) -> Option<CastHit> {
    let rounding = query.rounding() + target.rounding();
    let margin = max(params.margin, STANDOFF);
    let whole_motion = params.direction * params.length;
    let mut search = CylinderSearch::new(query, target).filter(|_| params.method == PairMethod::Fastest);
    // This gives up only when the rest of the motion is sure to miss.
    let measure = |offset: Vec3| {
        let pair = MinkowskiDifference { query, offset, target };
        let cutoff = Cutoff { reach: rounding + margin, motion: whole_motion - offset };
        match &mut search {
            Some(search) => separation_of(search.nearest(offset, &cutoff), &pair, params.method),
            None => separation_on_path(&pair, &cutoff, params.method),
        }
    };
    advance_to_contact(params, rounding, start, measure).flatten()
}

/// Runs Newton's method from `distance`. Returns the outer `None` if `measure` gives up.
#[inline]
fn advance_to_contact(
    params: &CastParams,
    rounding: f64,
    mut distance: f64,
    mut measure: impl FnMut(Vec3) -> Option<Separation>,
) -> Option<Option<CastHit>> {
    let CastParams { direction, length, margin, .. } = *params;
    let aim = max(margin, STANDOFF - rounding);
    for iteration in 1..=MAX_ITERATIONS {
        let now = measure(direction * distance)?;
        let closing = -now.normal.dot(direction);
        let excess = now.gap - margin;
        if distance == 0.0 && excess < -MIN_OVERLAP {
            let cast_hit = CastHit { distance, normal: now.normal, point: now.point, depth: -excess };
            return Some((closing > PARALLEL || !params.may_leave).then_some(cast_hit));
        }
        if closing <= PARALLEL || excess > (length - distance) * closing {
            break;
        }
        // A motion straight along the normal keeps the same closest points, so its first step is exact.
        if now.gap - aim <= ARRIVED || closing == 1.0 || iteration == MAX_ITERATIONS {
            let distance = max(distance + excess / closing, 0.0);
            return Some(Some(CastHit { distance, normal: now.normal, point: now.point, depth: 0.0 }));
        }
        distance += (now.gap - aim) / closing;
    }
    Some(None)
}
