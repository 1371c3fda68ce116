//! The closest points of an upright cylinder and a solid with flat faces. An upright capsule's core is a cylinder of no radius.
//!
//! GJK closes in on a cylinder's curve by only two bits with each iteration. This search keeps its simplex on the other solid
//! alone, and measures each edge and face of that simplex against the whole cylinder. So it ends after a few steps.

use super::closest_points::{is_upright, upright_segment_and_edge};
use super::convex::{Capsule, Convex, Core, Cylinder};
use super::gjk::{Cutoff, Nearest, TOLERANCE, TOUCHING};
use crate::math::{Vec3, clamp, max};

const MAX_STEPS: usize = 24;
/// Newton's method needs about four iterations at the rim, unless the edge is nearly a tangent to it.
const MAX_RIM_ITERATIONS: usize = 80;

/// A point of the other solid, and the vector from there to the cylinder. Both are relative to the cylinder's centre.
#[derive(Clone, Copy)]
struct Closest {
    point: Vec3,
    apart: Vec3,
}

impl Closest {
    #[inline]
    fn square(&self) -> f64 {
        self.apart.length_squared()
    }
}

/// A search between one cylinder and one target. After the cylinder moves, it goes on from the face or edge that it had found.
pub(super) struct CylinderSearch<'a> {
    cylinder: Cylinder,
    target: &'a Convex,
    /// The target's corners that span the closest point, relative to the cylinder's centre before any offset.
    simplex: [Vec3; 3],
    count: usize,
}

impl<'a> CylinderSearch<'a> {
    /// `None` unless the query is upright and round, and the pair has no quicker closed form.
    #[inline]
    pub fn new(query: &Convex, target: &'a Convex) -> Option<CylinderSearch<'a>> {
        let cylinder = match (&query.0, &target.0) {
            (&Core::Cylinder(cylinder), Core::Triangle(_) | Core::Hull { .. }) => cylinder,
            (&Core::Cylinder(cylinder), Core::Cuboid(cuboid))
                if !is_upright(cuboid.pose.rotation.axes[1]) =>
            {
                cylinder
            }
            (&Core::Capsule(Capsule { ends: [a, b], .. }), Core::Hull { .. }) => Cylinder {
                centre: (a + b) * 0.5,
                axis: b - a,
                half_height: (b.y - a.y).abs() / 2.0,
                radius: 0.0,
            },
            _ => return None,
        };
        is_upright(cylinder.axis).then_some(CylinderSearch {
            cylinder,
            target,
            simplex: [Vec3::ZERO; 3],
            count: 0,
        })
    }

    /// `None` if rounding stalls the search, or the cylinder may be inside the target. GJK must then decide.
    pub fn nearest(&mut self, offset: Vec3, cutoff: &Cutoff) -> Option<Nearest> {
        let CylinderSearch { cylinder, target, .. } = *self;
        let centre = cylinder.centre + offset;
        let corner_toward = |direction: Vec3| target.support(direction) - centre;
        let mut simplex = [self.simplex[0] - offset, self.simplex[1] - offset, self.simplex[2] - offset];
        let mut count = self.count;
        let resumed = match count {
            2 => Some(cylinder.closest_on_edge(simplex[0], simplex[1])),
            3 => cylinder.closest_inside_face(simplex),
            _ => None,
        };
        let mut best = resumed.unwrap_or_else(|| {
            simplex[0] = corner_toward(target.direction_to(centre, cylinder.half_height));
            count = 1;
            cylinder.closest_to(simplex[0])
        });
        for _ in 0..MAX_STEPS {
            let square = best.square();
            if square < TOUCHING * TOUCHING {
                return Some(Nearest::Touching);
            }
            let next = corner_toward(best.apart);
            let gain = (next - best.point).dot(best.apart);
            if gain * gain.abs() <= TOLERANCE * TOLERANCE * square {
                self.simplex = [simplex[0] + offset, simplex[1] + offset, simplex[2] + offset];
                self.count = count;
                return Some(Nearest::Apart { apart: best.apart, point: best.point + centre });
            }
            if cutoff.is_cleared(best.apart, square - gain) {
                return Some(Nearest::Beyond);
            }

            // The new corner takes part in any better answer, so only the edges and faces that have it are tried.
            let [a, b, c] = simplex;
            let faces = [[a, b], [b, c], [c, a]];
            let mut found = None;
            for &[first, second] in &faces[..[0, 1, 3][count - 1]] {
                if let Some(closest) = cylinder.closest_inside_face([first, second, next])
                    && found.is_none_or(|(other, _): (Closest, _)| closest.square() < other.square())
                {
                    found = Some((closest, [first, second, next]));
                }
            }
            // The inside of a lone triangle is nearer than its edges, if it is near at all.
            let corners = if count == 2 && found.is_some() { &[][..] } else { &[a, b, c][..count] };
            count = 3;
            for &corner in corners {
                let closest = cylinder.closest_on_edge(corner, next);
                if found.is_none_or(|(other, _)| closest.square() < other.square()) {
                    found = Some((closest, [corner, next, next]));
                    count = 2;
                }
            }
            (best, simplex) = found.filter(|(closest, _)| closest.square() < square)?;
        }
        None
    }
}

impl Cylinder {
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
        if self.radius == 0.0 {
            let (ours, point) =
                upright_segment_and_edge(Vec3::up(-self.half_height), self.half_height, [from, to]);
            return Closest { point, apart: ours - point };
        }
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
    fn closest_inside_face(&self, [a, b, c]: [Vec3; 3]) -> Option<Closest> {
        // The normal keeps its length, which is twice the face's area, and heights are scaled by that.
        let area = (b - a).cross(c - a);
        let normal = if a.dot(area) > 0.0 { -area } else { area };
        let centre_height = -a.dot(normal);
        let outward = if self.radius == 0.0 { None } else { normal.horizontal().unit() };
        let rim = outward.map_or(Vec3::ZERO, |outward| outward * -self.radius);
        let lowest = rim.with_y(if normal.y == 0.0 { 0.0 } else { -self.half_height.copysign(normal.y) });
        let height = centre_height + lowest.dot(normal);
        // If the face's plane cuts the cylinder, this point is in both.
        let over_face = if height > 0.0 { lowest } else { lowest * (centre_height / -lowest.dot(normal)) };
        let is_inside = |from: Vec3, to: Vec3| (to - from).cross(over_face - from).dot(area) > 0.0;
        (is_inside(a, b) && is_inside(b, c) && is_inside(c, a)).then(|| {
            let apart = normal * (max(height, 0.0) / normal.length_squared());
            Closest { point: over_face - apart, apart }
        })
    }
}
