//! Closed forms for the closest points of a segment and another shape. Each pair has the segment's point
//! first.

use super::convex::Triangle;
use crate::math::{Vec3, clamp, max, min};

#[inline]
pub fn is_upright(axis: Vec3) -> bool {
    (axis.x == 0.0) & (axis.z == 0.0)
}

#[inline]
pub fn on_segment(point: Vec3, [a, b]: [Vec3; 2]) -> Vec3 {
    let span = b - a;
    let along = (point - a).dot(span);
    let square = span.length_squared();
    if along <= 0.0 {
        a
    } else if along >= square {
        b
    } else {
        a + span * (along / square)
    }
}

#[inline]
pub fn segments(first: [Vec3; 2], second: [Vec3; 2]) -> (Vec3, Vec3) {
    let (u, v) = (first[1] - first[0], second[1] - second[0]);
    // The cross product keeps its precision when the segments are nearly parallel, and dot products would
    // not.
    let normal = u.cross(v);
    let share = clamp((second[0] - first[0]).cross(v).dot(normal) / normal.length_squared(), 0.0, 1.0);
    let theirs = on_segment(first[0] + u * share, second);
    (on_segment(theirs, first), theirs)
}

/// As [`segments`], for a first segment that runs up from `low` to the height `top`.
#[inline(always)]
pub fn upright_segment_and_edge(low: Vec3, top: f64, [from, to]: [Vec3; 2]) -> (Vec3, Vec3) {
    let span = to - from;
    let along = (low.x - from.x) * span.x + (low.z - from.z) * span.z;
    let by_axis = from + span * clamp(along / (span.x * span.x + span.z * span.z), 0.0, 1.0);
    let ours = low.with_y(clamp(by_axis.y, low.y, top));
    if ours.y == by_axis.y {
        return (ours, by_axis);
    }
    let theirs = on_segment(ours, [from, to]);
    (low.with_y(clamp(theirs.y, low.y, top)), theirs)
}

/// The closest points of a segment and the box from `-half` to `half`.
#[inline]
pub fn segment_and_box([a, b]: [Vec3; 2], half: Vec3) -> (Vec3, Vec3) {
    let span = b - a;
    let nearest = |point: Vec3| point.max(-half).min(half);
    // The slope of the squared distance along the segment only rises, and bends only at the box's planes.
    let slope = |point: Vec3| span.dot(point - nearest(point));
    let mut low = (0.0, slope(a));
    if low.1 >= 0.0 {
        return (a, nearest(a));
    }
    let mut high = (1.0, slope(b));
    if high.1 <= 0.0 {
        return (b, nearest(b));
    }
    for axis in 0..3 {
        for plane in [-half[axis], half[axis]] {
            let share = (plane - a[axis]) / span[axis];
            if share > low.0 && share < high.0 {
                let here = (share, slope(a + span * share));
                *(if here.1 < 0.0 { &mut low } else { &mut high }) = here;
            }
        }
    }
    let point = a + span * (low.0 + (high.0 - low.0) * low.1 / (low.1 - high.1));
    (point, nearest(point))
}

/// The point of a triangle that is closest to `point`.
#[inline(always)]
fn on_triangle(point: Vec3, triangle: &Triangle) -> Vec3 {
    let Triangle { corners: [a, b, c], normal } = *triangle;
    let is_outside = |from: Vec3, to: Vec3| (point - from).dot(normal.cross(to - from)) < 0.0;
    // Outside two edges, the point is nearest to the one that it lies along, or else to their common corner.
    let beside = |corner: Vec3, one: Vec3, other: Vec3| {
        [corner, if (point - corner).dot(one - corner) > 0.0 { one } else { other }]
    };
    let edge = match (is_outside(a, b), is_outside(b, c), is_outside(c, a)) {
        (false, false, false) => return point - normal * (point - a).dot(normal),
        (true, false, false) => [a, b],
        (false, true, false) => [b, c],
        (false, false, true) => [c, a],
        (true, true, _) => beside(b, a, c),
        (false, true, true) => beside(c, b, a),
        (true, false, true) => beside(a, b, c),
    };
    on_segment(point, edge)
}

#[inline(always)]
pub fn segment_and_triangle([a, b]: [Vec3; 2], triangle: &Triangle) -> (Vec3, Vec3) {
    if a == b {
        return (a, on_triangle(a, triangle));
    }
    let Triangle { corners, normal } = triangle;
    let (above_a, above_b) = ((a - corners[0]).dot(*normal), (b - corners[0]).dot(*normal));
    let edges = [[corners[0], corners[1]], [corners[1], corners[2]], [corners[2], corners[0]]];
    // For each end, a number that is negative when the end lies outside this edge.
    let sides_of = |[from, to]: [Vec3; 2]| {
        let inward = normal.cross(to - from);
        ((a - from).dot(inward), (b - from).dot(inward))
    };
    let sides = [sides_of(edges[0]), sides_of(edges[1]), sides_of(edges[2])];

    // The point of the segment that is nearest to the plane is the answer, if it is over the face.
    let crosses = above_a * above_b < 0.0;
    let (share, near, above) = if crosses {
        let share = above_a / (above_a - above_b);
        (share, a + (b - a) * share, 0.0)
    } else if above_a.abs() <= above_b.abs() {
        (0.0, a, above_a)
    } else {
        (1.0, b, above_b)
    };
    let is_inside = |(of_a, of_b): (f64, f64)| of_a * (1.0 - share) + of_b * share >= 0.0;
    if is_inside(sides[0]) & is_inside(sides[1]) & is_inside(sides[2]) {
        return (near, near - *normal * above);
    }

    // Otherwise it is on an edge that some of the segment lies outside.
    let mut best = (near, corners[0]);
    let mut least = f64::INFINITY;
    for (edge, (of_a, of_b)) in edges.into_iter().zip(sides) {
        if min(of_a, of_b) < 0.0 {
            let pair = if is_upright(b - a) {
                upright_segment_and_edge(a.with_y(min(a.y, b.y)), max(a.y, b.y), edge)
            } else {
                segments([a, b], edge)
            };
            let square = (pair.0 - pair.1).length_squared();
            if square < least {
                best = pair;
                least = square;
            }
        }
    }
    best
}
