//! Moving one convex solid until it reaches another.
//!
//! The gap between two convex solids is a convex function of the distance travelled. So Newton's method
//! never passes the first contact, and lands on a flat face in one step, however large that is.

use super::convex::{Convex, Core};
use super::separation::{GRAZE, Path, separation};
use crate::math::{Vec3, greater};

/// A motion that closes by less than this for each metre runs along a surface, not into it.
const PARALLEL: f64 = 1e-7;
/// Two sharp cores are measured from this far apart, where there is still a normal between them.
const STANDOFF: f64 = 1e-5;
const ARRIVED: f64 = 1e-9;
/// Only a graze needs more than a few, since it gains just two bits with each.
const ROUNDS: usize = 48;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Course {
    /// Of unit length.
    pub direction: Vec3,
    pub length: f64,
    /// The gap that counts as contact.
    pub margin: f64,
    /// Whether a solid that it starts in contact with, and does not move into, lets it go.
    pub may_leave: bool,
    pub path: Path,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Touch {
    pub distance: f64,
    pub normal: Vec3,
    pub point: Vec3,
    /// How far inside the margin it started.
    pub depth: f64,
}

#[inline]
pub(crate) fn cast(query: &Convex, course: &Course, target: &Convex) -> Option<Touch> {
    let Course { direction, length, margin, .. } = *course;
    let mut start = 0.0;
    if let (Path::Fastest, Core::Triangle(triangle)) = (course.path, &target.0) {
        // Nothing reaches a triangle before it reaches the triangle's plane.
        let (lowest, normal) = query.facing_plane(triangle);
        let reach = query.rounding() + margin;
        let height = (lowest - triangle.corners[0]).dot(normal) - reach;
        if height > 0.0 {
            let closing = -normal.dot(direction);
            if closing <= PARALLEL || height > length * closing {
                return None;
            }
            let distance = height / closing;
            let point = lowest + direction * distance - normal * reach;
            if triangle.is_under(point) {
                return Some(Touch { distance, normal, point, depth: 0.0 });
            }
            start = if reach > STANDOFF { distance } else { 0.0 };
        }
    }
    advance(query, course, target, start)
}

fn advance(query: &Convex, course: &Course, target: &Convex, mut distance: f64) -> Option<Touch> {
    let Course { direction, length, margin, .. } = *course;
    let aim = greater(margin, STANDOFF - query.rounding() - target.rounding());
    for round in 1..=ROUNDS {
        let now = separation(query, direction * distance, target, course.path);
        let (closing, excess) = (-now.normal.dot(direction), now.gap - margin);
        if distance == 0.0 && excess < -GRAZE {
            let touch = Touch { distance, normal: now.normal, point: now.point, depth: -excess };
            return (closing > PARALLEL || !course.may_leave).then_some(touch);
        }
        if closing <= PARALLEL || excess > (length - distance) * closing {
            return None;
        }
        if now.gap - aim <= ARRIVED || round == ROUNDS {
            let distance = greater(distance + excess / closing, 0.0);
            return Some(Touch { distance, normal: now.normal, point: now.point, depth: 0.0 });
        }
        distance += (now.gap - aim) / closing;
    }
    None
}
