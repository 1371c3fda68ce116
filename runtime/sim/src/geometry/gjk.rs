//! The GJK algorithm, which finds the distance between any two convex cores.
//!
//! See Elmer Gilbert, Daniel Johnson and Sathiya Keerthi, "A Fast Procedure for Computing the Distance
//! Between Complex Objects in Three-Dimensional Space", 1988.

use super::convex::Convex;
use crate::math::{Vec3, clamp, max, min};

/// Cores closer than this have no direction between them that can be trusted.
pub const TOUCHING: f64 = 1e-7;
pub const TOLERANCE: f64 = 1e-11;
/// Flat faces need only a few iterations. A cylinder's rim gains two bits of precision with each.
const MAX_ITERATIONS: usize = 64;

/// Every point of the query's core minus every point of the target's. The cores overlap when it contains the
/// origin.
#[derive(Clone, Copy)]
pub struct MinkowskiDifference<'a> {
    pub query: &'a Convex,
    pub offset: Vec3,
    pub target: &'a Convex,
}

#[derive(Clone, Copy, Default)]
pub struct Vertex {
    pub point: Vec3,
    pub on_target: Vec3,
}

/// What a search for the closest points of two cores found.
#[derive(Clone, Copy)]
pub enum Nearest {
    /// `apart` is the vector from `point`, which is on the target's core, to the query's core.
    Apart { apart: Vec3, point: Vec3 },
    /// The cores touch or overlap.
    Touching,
    /// The search stopped early, because the cores are past its [`Cutoff`].
    Beyond,
}

impl Nearest {
    /// The result for two closest points, which may coincide.
    #[inline]
    pub fn new(apart: Vec3, point: Vec3) -> Nearest {
        if apart.length_squared() >= TOUCHING * TOUCHING {
            Nearest::Apart { apart, point }
        } else {
            Nearest::Touching
        }
    }
}

/// A caller has no use for cores that stay farther apart than `reach` while the query makes `motion`.
#[derive(Clone, Copy)]
pub struct Cutoff {
    pub reach: f64,
    pub motion: Vec3,
}

impl Cutoff {
    pub const NONE: Cutoff = Cutoff { reach: f64::INFINITY, motion: Vec3::ZERO };
    /// This is well above any rounding, so stopping early never changes an answer.
    const SLACK: f64 = 1e-6;

    /// Whether `axis` separates the cores by enough, given the least dot product of `axis` with any vector between them.
    #[inline]
    pub fn is_cleared(&self, axis: Vec3, least: f64) -> bool {
        let least = least + min(axis.dot(self.motion), 0.0);
        let reach = max(self.reach, 0.0) + Cutoff::SLACK;
        least > 0.0 && least * least > reach * reach * axis.length_squared()
    }
}

impl MinkowskiDifference<'_> {
    #[inline]
    pub fn support(&self, direction: Vec3) -> Vertex {
        let on_target = self.target.support(-direction);
        Vertex { point: self.query.support(direction) - on_target + self.offset, on_target }
    }

    /// Finds the difference's point nearest the origin.
    pub fn nearest(&self, cutoff: &Cutoff) -> Nearest {
        let found = |vertex: Vertex| Nearest::Apart { apart: vertex.point, point: vertex.on_target };
        let guess =
            self.target.direction_to(self.query.middle() + self.offset, self.query.half_segment_height());
        let first = self.support(-guess);
        if cutoff.is_cleared(guess, guess.dot(first.point)) {
            return Nearest::Beyond;
        }
        let mut simplex = Simplex::of(first, &[first]);
        let mut best = first;
        let mut is_apart = false;
        let mut stalls = 0;
        for _ in 0..MAX_ITERATIONS {
            let toward = simplex.nearest.point;
            let square = toward.length_squared();
            if square < TOUCHING * TOUCHING {
                return Nearest::Touching;
            }
            let next = self.support(-toward);
            let floor = toward.dot(next.point);
            is_apart |= floor > 0.0;
            if square - floor <= TOLERANCE * square.sqrt() {
                return found(simplex.nearest);
            }
            if cutoff.is_cleared(toward, floor) {
                return Nearest::Beyond;
            }
            let [a, b, c] = simplex.vertices;
            simplex = match simplex.count {
                1 => segment(a, next),
                2 => triangle(a, b, next),
                _ if !is_apart && holds_origin([a, b, c, next].map(|vertex| vertex.point)) => {
                    return Nearest::Touching;
                }
                _ => triangle(a, b, next).nearer(triangle(b, c, next)).nearer(triangle(c, a, next)),
            };
            // Beside a box a kilometre long, rounding can hide the gain of an iteration that still leads to a
            // better answer.
            if simplex.nearest.point.length_squared() < best.point.length_squared() {
                best = simplex.nearest;
            } else if stalls == 2 {
                break;
            } else {
                stalls += 1;
            }
        }
        Nearest::new(best.point, best.on_target)
    }
}

/// The fewest vertices that span the nearest point so far.
#[derive(Clone, Copy)]
struct Simplex {
    vertices: [Vertex; 3],
    count: usize,
    nearest: Vertex,
}

impl Simplex {
    #[inline]
    fn of(nearest: Vertex, used: &[Vertex]) -> Simplex {
        let mut vertices = [nearest; 3];
        vertices[..used.len()].copy_from_slice(used);
        Simplex { vertices, count: used.len(), nearest }
    }

    #[inline]
    fn nearer(self, other: Simplex) -> Simplex {
        if other.nearest.point.length_squared() < self.nearest.point.length_squared() { other } else { self }
    }
}

#[inline]
fn segment(a: Vertex, b: Vertex) -> Simplex {
    // Measuring from the nearer end keeps the precision of a point near the origin.
    let (a, b) = if a.point.length_squared() <= b.point.length_squared() { (a, b) } else { (b, a) };
    let span = b.point - a.point;
    let share = clamp(-a.point.dot(span) / span.length_squared(), 0.0, 1.0);
    if share == 0.0 {
        return Simplex::of(a, &[a]);
    }
    let on_target = a.on_target + (b.on_target - a.on_target) * share;
    Simplex::of(Vertex { point: a.point + span * share, on_target }, &[a, b])
}

/// `newest` is known to take part in the answer, so the edge without it is not tried.
fn triangle(a: Vertex, b: Vertex, newest: Vertex) -> Simplex {
    let (p, q, r) = (a.point, b.point, newest.point);
    let normal = (q - p).cross(r - p);
    let weights = [q.cross(r), r.cross(p), p.cross(q)].map(|area| area.dot(normal));
    if weights.iter().all(|&weight| weight > 0.0) {
        let total = weights[0] + weights[1] + weights[2];
        let spread = (b.on_target - a.on_target) * weights[1] + (newest.on_target - a.on_target) * weights[2];
        let point = normal * (p.dot(normal) / normal.length_squared());
        return Simplex::of(Vertex { point, on_target: a.on_target + spread / total }, &[a, b, newest]);
    }
    segment(a, newest).nearer(segment(b, newest))
}

fn holds_origin([a, b, c, d]: [Vec3; 4]) -> bool {
    let volumes = [b.dot(c.cross(d)), a.dot(d.cross(c)), a.dot(b.cross(d)), a.dot(c.cross(b))];
    volumes.iter().all(|&volume| volume >= 0.0) || volumes.iter().all(|&volume| volume <= 0.0)
}
