//! The closest points of an upright cylinder and a solid with flat faces.
//!
//! GJK closes in on a cylinder's curve by only two bits with each iteration. This search keeps its simplex on the other solid
//! alone, and measures each edge and face of that simplex against the whole cylinder. So it ends after a few steps.

use super::convex::{Convex, Cylinder, Triangle};
use super::gjk::{Cutoff, Nearest, TOLERANCE, TOUCHING};
use crate::math::{Vec3, clamp};

const MAX_STEPS: usize = 24;
/// Newton's method needs about four iterations at the rim, unless the edge is nearly a tangent to it.
const MAX_RIM_ITERATIONS: usize = 80;

/// A point of the other solid, and the vector from there to the cylinder. Both are relative to the cylinder's centre.
#[derive(Clone, Copy)]
struct Closest {
    point: Vec3,
    apart: Vec3,
}

impl Cylinder {
    /// `None` if rounding stalls the search, or the cylinder may be inside the target. GJK must then decide.
    pub(super) fn nearest(&self, offset: Vec3, target: &Convex, cutoff: &Cutoff) -> Option<Nearest> {
        let centre = self.centre + offset;
        let corner_toward = |direction: Vec3| target.support(direction) - centre;
        let mut simplex = [corner_toward(target.direction_to(centre, self.half_height)); 3];
        let mut count = 1;
        let mut best = self.closest_to(simplex[0]);
        for _ in 0..MAX_STEPS {
            let square = best.apart.length_squared();
            if square < TOUCHING * TOUCHING {
                return Some(Nearest::Touching);
            }
            let next = corner_toward(best.apart);
            let gain = (next - best.point).dot(best.apart);
            if gain * gain.abs() <= TOLERANCE * TOLERANCE * square {
                return Some(Nearest::Apart { apart: best.apart, point: best.point + centre });
            }
            if cutoff.is_cleared(best.apart, square - gain) {
                return Some(Nearest::Beyond);
            }

            // The new corner takes part in any better answer, so only the edges and faces that have it are tried.
            let (kept, kept_count) = (simplex, count);
            let mut least = square;
            let mut offer = |found: Closest, corners: [Vec3; 3], used: usize| {
                if found.apart.length_squared() < least {
                    least = found.apart.length_squared();
                    best = found;
                    simplex = corners;
                    count = used;
                }
            };
            for (index, &corner) in kept[..kept_count].iter().enumerate() {
                offer(self.closest_on_edge(corner, next), [corner, next, next], 2);
                for &other in &kept[..index] {
                    if let Some(found) = self.closest_inside_face([other, corner, next]) {
                        offer(found, [other, corner, next], 3);
                    }
                }
            }
            if least == square {
                return None;
            }
        }
        None
    }

    #[inline]
    fn closest_to(&self, point: Vec3) -> Closest {
        let from_axis = point.horizontal().length_squared();
        let inward =
            if from_axis > self.radius * self.radius { self.radius / from_axis.sqrt() - 1.0 } else { 0.0 };
        let rise = clamp(point.y, -self.half_height, self.half_height) - point.y;
        Closest { point, apart: (point * inward).with_y(rise) }
    }

    /// The closest point lies between the one that is nearest to the axis and the one that is level with a cap.
    #[inline]
    fn closest_on_edge(&self, from: Vec3, to: Vec3) -> Closest {
        let span = to - from;
        let run = span.horizontal();
        let by_axis = from + span * clamp(-from.dot(run) / run.length_squared(), 0.0, 1.0);
        if by_axis.y.abs() <= self.half_height || span.y == 0.0 {
            return self.closest_to(by_axis);
        }
        let cap = self.half_height.copysign(by_axis.y);
        let mut point = from + span * clamp((cap - from.y) / span.y, 0.0, 1.0);
        if point.horizontal().length_squared() <= self.radius * self.radius {
            return self.closest_to(point);
        }
        // The slope of the squared distance to the rim is convex, so Newton's method comes to its zero from one side.
        let Some((heading, mut left)) = (point - by_axis).direction_and_length() else {
            return self.closest_to(point);
        };
        for _ in 0..MAX_RIM_ITERATIONS {
            let from_axis = point.horizontal().length();
            let outward = point.dot(heading.horizontal()) / from_axis;
            let outside = from_axis - self.radius;
            let slope = outside * outward + (point.y - cap) * heading.y;
            let bend = outside / from_axis * (heading.horizontal().length_squared() - outward * outward);
            let step = clamp(slope / (outward * outward + bend + heading.y * heading.y), 0.0, left);
            point -= heading * step;
            left -= step;
            if step < 1e-12 {
                break;
            }
        }
        self.closest_to(point)
    }

    /// `None` if one of the face's edges is as close as any point inside it.
    #[inline]
    fn closest_inside_face(&self, corners: [Vec3; 3]) -> Option<Closest> {
        let face = Triangle::new(corners)?;
        let centre_height = -corners[0].dot(face.normal);
        let normal = face.normal * 1_f64.copysign(centre_height);
        let rim = normal.horizontal().unit().map_or(Vec3::ZERO, |outward| outward * -self.radius);
        let lowest = rim.with_y(if normal.y == 0.0 { 0.0 } else { -self.half_height.copysign(normal.y) });
        let height = centre_height.abs() + lowest.dot(normal);
        let found = if height > 0.0 {
            Closest { point: lowest - normal * height, apart: normal * height }
        } else {
            // The face's plane cuts the cylinder, and this point is in both.
            Closest { point: lowest * (centre_height.abs() / -lowest.dot(normal)), apart: Vec3::ZERO }
        };
        face.contains_projection_of(found.point).then_some(found)
    }
}
