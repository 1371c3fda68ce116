//! Closed forms for the closest points of a segment and another shape. Each pair has the segment's point
//! first.

use super::convex::Triangle;
use crate::math::{Vec3, clamp};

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

#[inline(always)]
pub fn segments(first: [Vec3; 2], second: [Vec3; 2]) -> (Vec3, Vec3) {
    let (u, v) = (first[1] - first[0], second[1] - second[0]);
    // The cross product keeps its precision when the segments are nearly parallel, and dot products would
    // not.
    let normal = u.cross(v);
    let share = clamp((second[0] - first[0]).cross(v).dot(normal) / normal.length_squared(), 0.0, 1.0);
    let theirs = on_segment(first[0] + u * share, second);
    (on_segment(theirs, first), theirs)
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

#[inline]
pub fn segment_and_triangle([a, b]: [Vec3; 2], triangle: &Triangle) -> (Vec3, Vec3) {
    let Triangle { corners, normal } = triangle;
    let edge = |index: usize| [corners[index], corners[(index + 1) % 3]];
    let (above_a, above_b) = ((a - corners[0]).dot(*normal), (b - corners[0]).dot(*normal));
    if above_a * above_b < 0.0 {
        let crossing = a + (b - a) * (above_a / (above_a - above_b));
        if triangle.contains_projection_of(crossing) {
            return (crossing, crossing);
        }
    } else {
        let (near, far, above) =
            if above_a.abs() <= above_b.abs() { (a, b, above_a) } else { (b, a, above_b) };
        let mut best = (near - *normal * above, f64::INFINITY);
        for (index, side) in triangle.sides(near).into_iter().enumerate() {
            if side < 0.0 {
                let point = on_segment(near, edge(index));
                let square = (near - point).length_squared();
                if square < best.1 {
                    best = (point, square);
                }
            }
        }
        // The rest of the segment leads away, as a standing capsule's does from the floor.
        if best.1 == f64::INFINITY || (far - near).dot(near - best.0) >= 0.0 {
            return (near, best.0);
        }
    }
    let square = |pair: &(Vec3, Vec3)| (pair.0 - pair.1).length_squared();
    let nearer = |best, pair| if square(&pair) < square(&best) { pair } else { best };
    nearer(nearer(segments([a, b], edge(0)), segments([a, b], edge(1))), segments([a, b], edge(2)))
}
