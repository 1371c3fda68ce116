//! The closest points of an upright cylinder and a solid with flat faces. An upright capsule's core is a cylinder of no radius.
//!
//! GJK closes in on a cylinder's curve by only two bits with each iteration. This search keeps its simplex on the other solid
//! alone, and measures each edge and face of that simplex against the whole cylinder. So it ends after a few steps.

use std::ops::ControlFlow;

use super::closest_points::{is_upright, upright_segment_and_edge};
use super::convex::{Capsule, Convex, Core, Cylinder};
use super::gjk::{Cutoff, MinkowskiDifference, Nearest, TOLERANCE, TOUCHING};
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
    query: &'a Convex,
    cylinder: Cylinder,
    target: &'a Convex,
    /// The offset of the last search.
    offset: Vec3,
    /// The target's corners that span the closest point, relative to the cylinder's centre at that offset.
    simplex: [Vec3; 3],
    count: usize,
}

impl<'a> CylinderSearch<'a> {
    /// `None` unless the query is upright and round, and the pair has no quicker closed form.
    #[inline]
    pub fn new(query: &'a Convex, target: &'a Convex) -> Option<CylinderSearch<'a>> {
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
        let simplex = [Vec3::ZERO; 3];
        is_upright(cylinder.axis).then_some(CylinderSearch {
            query,
            cylinder,
            target,
            offset: Vec3::ZERO,
            simplex,
            count: 0,
        })
    }

    /// Searches with the cylinder moved by `offset`.
    pub fn nearest(&mut self, offset: Vec3, cutoff: &Cutoff) -> Nearest {
        let centre = self.cylinder.centre + offset;
        if self.count > 0 {
            self.simplex.iter_mut().for_each(|corner| *corner += self.offset - offset);
        } else if self.start(centre, cutoff).is_break() {
            return Nearest::Beyond;
        }
        self.offset = offset;
        let mut best = self.measure_simplex();
        for _ in 0..MAX_STEPS {
            let square = best.square();
            if square < TOUCHING * TOUCHING {
                return Nearest::Touching;
            }
            let gain = self.target.extent(centre, best.apart) - best.point.dot(best.apart);
            if gain * gain.abs() <= TOLERANCE * TOLERANCE * square {
                return Nearest::Apart { apart: best.apart, point: best.point + centre };
            }
            if cutoff.is_cleared(best.apart, square - gain) {
                return Nearest::Beyond;
            }
            self.add_corner(self.target.support(best.apart) - centre, &mut best);
            if best.square() >= square {
                break;
            }
        }
        // Rounding has stalled the search, or the cylinder may be inside the target.
        MinkowskiDifference { query: self.query, offset, target: self.target }.nearest(cutoff)
    }

    /// Fills the simplex with a first guess. Breaks if one of a hull's planes already puts the cylinder past `cutoff`.
    #[inline]
    fn start(&mut self, centre: Vec3, cutoff: &Cutoff) -> ControlFlow<()> {
        let Cylinder { half_height, radius, .. } = self.cylinder;
        if let Core::Hull { hull, pose, scale } = &self.target.0
            && let local_centre = pose.apply_inverse(centre)
            && let local_half = pose.rotation.apply_inverse(Vec3::up(half_height))
            && let Some(face) =
                hull.faces.farthest_below(local_centre * scale.recip(), local_half * scale.recip())
        {
            let normal = pose.rotation.apply(face.normal);
            let reach = normal.y.abs() * half_height + normal.horizontal().length() * radius;
            if cutoff.is_cleared(normal, face.normal.dot(local_centre) - face.distance * scale - reach) {
                return ControlFlow::Break(());
            }
            for (corner, index) in self.simplex.iter_mut().zip(face.corners) {
                *corner =
                    pose.rotation.apply(hull.points[index as usize] * *scale) + (pose.position - centre);
            }
            self.count = 3;
        } else {
            self.simplex[0] = self.target.support(self.target.direction_to(centre, half_height)) - centre;
            self.count = 1;
        }
        ControlFlow::Continue(())
    }

    /// The closest point of the simplex. A face that the cylinder is not over is first cut down to an edge that it is beyond.
    #[inline]
    fn measure_simplex(&mut self) -> Closest {
        if self.count == 3 {
            match self.cylinder.closest_inside_face(self.simplex) {
                Ok(closest) => return closest,
                Err([from, to]) => self.simplex = [from, to, to],
            }
            self.count = 2;
        }
        match self.count {
            2 => self.cylinder.closest_on_edge(self.simplex[0], self.simplex[1]),
            _ => self.cylinder.closest_to(self.simplex[0]),
        }
    }

    /// Replaces `best` and the simplex, if the corner `next` gives a closer point.
    ///
    /// The new corner takes part in any better answer, so only the edges and faces that have it are tried.
    #[inline(never)]
    fn add_corner(&mut self, next: Vec3, best: &mut Closest) {
        let CylinderSearch { cylinder, simplex: old, count: old_count, .. } = *self;
        let mut keep_if_closer = |closest: Closest, simplex: [Vec3; 3], count: usize| {
            if closest.square() < best.square() {
                *best = closest;
                self.simplex = simplex;
                self.count = count;
            }
        };
        let old_edge_count = if old_count == 3 { 3 } else { old_count - 1 };
        for first in 0..old_edge_count {
            let face = [old[first], old[(first + 1) % 3], next];
            if let Ok(closest) = cylinder.closest_inside_face(face) {
                keep_if_closer(closest, face, 3);
                // The inside of a lone triangle is nearer than its edges, if it is near at all.
                if old_edge_count == 1 {
                    return;
                }
            }
        }
        for &corner in &old[..old_count] {
            keep_if_closer(cylinder.closest_on_edge(corner, next), [corner, next, next], 2);
        }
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

    /// Fails if one of the face's edges is as close as any point inside it. The error is an edge that the cylinder is beyond.
    #[inline(always)]
    fn closest_inside_face(&self, [a, b, c]: [Vec3; 3]) -> Result<Closest, [Vec3; 2]> {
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
        let check_side = |from: Vec3, to: Vec3| {
            if (to - from).cross(over_face - from).dot(area) > 0.0 { Ok(()) } else { Err([from, to]) }
        };
        check_side(a, b)?;
        check_side(b, c)?;
        check_side(c, a)?;
        let apart = normal * (max(height, 0.0) / normal.length_squared());
        Ok(Closest { point: over_face - apart, apart })
    }
}
