//! Fits a built-in solid around the vertices that a bone moves.

use std::f64::consts::PI;

use super::math::{Vector, bounds};
use super::model::{Bone, PrimitiveShape};
use super::primitive_shapes::euler_degrees;
use crate::language::solids::ShapeKind;

/// A turned solid is chosen only if it is smaller by this share, so that rounding does not decide.
const MIN_GAIN: f64 = 0.01;

impl Bone {
    /// The axes along which a solid of this kind fits best: those of the model, or those of the bone. A round solid may
    /// lie along any of them.
    pub fn best_axes(&self, kind: ShapeKind) -> [Vector; 3] {
        let mut candidates = Vec::new();
        for [x, y, z] in [Vector::AXES, nearest_to_upright(self.rest.axes())] {
            match kind {
                ShapeKind::Sphere => {}
                ShapeKind::Capsule | ShapeKind::Cylinder => {
                    candidates.extend([[x, y, z], [y * -1.0, x, z], [x, z, y * -1.0]])
                }
                ShapeKind::Box | ShapeKind::Ramp | ShapeKind::Stairs => candidates.push([x, y, z]),
            }
        }
        let measured = candidates.into_iter().map(|axes| (axes, volume(&self.enclosing(kind, axes))));
        let best = measured.reduce(|best, next| if next.1 < best.1 * (1.0 - MIN_GAIN) { next } else { best });
        best.map_or(Vector::AXES, |(axes, _)| axes)
    }

    /// The solid with these axes that just holds the bone's points. With no points, it is at the bone and has no size.
    pub fn enclosing(&self, kind: ShapeKind, axes: [Vector; 3]) -> PrimitiveShape {
        let origin = self.rest.point(Vector::ZERO);
        let along_axes = |&point: &Vector| Vector(axes.map(|axis| axis.dot(point - origin)));
        let points = Vec::from_iter(self.points.iter().map(along_axes));
        let (min, max) = bounds(&points);
        let mut middle = (min + max) * 0.5;
        let offsets = Vec::from_iter(points.iter().map(|&point| point - middle));
        let greatest = |measure: &dyn Fn(Vector) -> f64| {
            offsets.iter().map(|&offset| measure(offset)).reduce(f64::max).unwrap_or(0.0)
        };
        let from_axis = |Vector([x, _, z])| (x * x + z * z).sqrt();
        let radius = greatest(&from_axis);
        let size = match kind {
            ShapeKind::Box | ShapeKind::Ramp | ShapeKind::Stairs => (max - min).0,
            ShapeKind::Sphere => [2.0 * greatest(&Vector::length); 3],
            ShapeKind::Cylinder => [2.0 * radius, (max - min).0[1], 2.0 * radius],
            ShapeKind::Capsule => {
                // A cap holds a point if its centre is within this distance of it, along the axis.
                let reach =
                    |offset| (radius * radius - from_axis(offset) * from_axis(offset)).max(0.0).sqrt();
                let [up, down] =
                    [1.0, -1.0].map(|sign| greatest(&|offset| sign * offset.0[1] - reach(offset)));
                middle.0[1] += (up - down) / 2.0;
                [2.0 * radius, 2.0 * radius + (up + down).max(0.0), 2.0 * radius]
            }
        };
        let centre = (0..3).fold(origin, |centre, axis| centre + axes[axis] * middle.0[axis]);
        PrimitiveShape { kind, size, centre: centre.0, rotation: euler_degrees(axes) }
    }
}

/// The same three lines, in the order and directions nearest to X, Y and Z. A box's `height` then stays its height,
/// whichever way the rig's bones point.
fn nearest_to_upright(axes: [Vector; 3]) -> [Vector; 3] {
    let mut left = axes.to_vec();
    let [y, x] = [1, 0].map(|axis| {
        left.sort_by(|one, other| one.0[axis].abs().total_cmp(&other.0[axis].abs()));
        left.pop().map_or(Vector::AXES[axis], |line| line * line.0[axis].signum())
    });
    [x, y, x.cross(y)]
}

fn volume(solid: &PrimitiveShape) -> f64 {
    let [width, height, depth] = solid.size;
    match solid.kind {
        ShapeKind::Box | ShapeKind::Ramp | ShapeKind::Stairs => width * height * depth,
        ShapeKind::Cylinder => PI / 4.0 * width * depth * height,
        ShapeKind::Sphere | ShapeKind::Capsule => PI / 4.0 * width * depth * (height - width / 3.0),
    }
}
