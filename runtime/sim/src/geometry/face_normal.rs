//! Finds the normal of the face that a contact lies on.

use super::convex::{Convex, Core};
use super::hull::Hull;
use crate::math::{Pose, Vec3};

/// A normal whose dot product with a face's normal is above this is taken to be that face's.
const SAME: f64 = 1.0 - 1e-8;
/// A face takes part in a contact when this much of the contact's normal is along its own.
const INVOLVED: f64 = 1e-4;

impl Convex {
    /// The normal of the face at a contact. On an edge it is the face that most opposes `heading`.
    #[inline(always)]
    pub(crate) fn face(&self, point: Vec3, normal: Vec3, heading: Vec3) -> Vec3 {
        let face = match &self.0 {
            Core::Capsule(_) => None,
            Core::Triangle(triangle) => Some(facing(triangle.normal, normal)),
            Core::Cuboid(cuboid) => of_axes(cuboid.pose.rotation.axes, normal, heading),
            Core::Cylinder(cylinder) => {
                let side = normal.reject_from(cylinder.axis).unit();
                of_axes([cylinder.axis, side.unwrap_or_default()], normal, heading)
            }
            Core::Hull { hull, pose, scale } => of_hull(hull, pose, *scale, point, normal, heading),
        };
        face.unwrap_or(normal)
    }
}

#[inline]
fn facing(axis: Vec3, normal: Vec3) -> Vec3 {
    if axis.dot(normal) < 0.0 { -axis } else { axis }
}

/// Chooses among faces that come in opposite pairs.
fn of_axes<const COUNT: usize>(axes: [Vec3; COUNT], normal: Vec3, heading: Vec3) -> Option<Vec3> {
    let involved =
        axes.into_iter().map(|axis| facing(axis, normal)).filter(|face| face.dot(normal) > INVOLVED);
    involved.reduce(|best, face| more_opposed(best, face, heading))
}

fn of_hull(hull: &Hull, pose: &Pose, scale: f64, point: Vec3, normal: Vec3, heading: Vec3) -> Option<Vec3> {
    let point = pose.apply_inverse(point) / scale;
    let (normal, heading) = (pose.rotation.apply_inverse(normal), pose.rotation.apply_inverse(heading));
    // The pack's planes are single precision.
    let slack = 1e-6 + 1e-6 * hull.bounds.min.abs().max(hull.bounds.max.abs()).max_element();
    let mut best = None;
    for &(face, _) in hull.planes.iter().filter(|(face, distance)| face.dot(point) - distance > -slack) {
        if face.dot(normal) > SAME {
            return Some(pose.rotation.apply(face));
        }
        best = Some(best.map_or(face, |best| more_opposed(best, face, heading)));
    }
    best.map(|face| pose.rotation.apply(face))
}

#[inline]
fn more_opposed(first: Vec3, second: Vec3, heading: Vec3) -> Vec3 {
    if second.dot(heading) < first.dot(heading) { second } else { first }
}
