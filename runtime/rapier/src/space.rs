//! Between the simulation's double-precision maths and Rapier's single.

use bodyc_sim::{Bounds, Pose, Rotation, Vec3};
use rapier3d::geometry::Aabb;
use rapier3d::math;

pub fn narrow(vector: Vec3) -> math::Vector {
    vector.to_array().map(|term| term as f32).into()
}

pub fn widen(vector: math::Vector) -> Vec3 {
    vector.to_array().map(f64::from).into()
}

pub fn narrow_pose(pose: &Pose) -> math::Pose {
    let rotation = math::Rotation::from_array(pose.rotation.to_quaternion().map(|term| term as f32));
    math::Pose::from_parts(narrow(pose.position), rotation)
}

pub fn widen_pose(pose: &math::Pose) -> Pose {
    Pose::new(widen(pose.translation), Rotation::from_quaternion(pose.rotation.to_array().map(f64::from)))
}

pub fn narrow_bounds(bounds: &Bounds) -> Aabb {
    Aabb::new(narrow(bounds.min), narrow(bounds.max))
}

/// The pose that takes the world to `pose`'s space.
pub fn inverse(pose: &Pose) -> Pose {
    let [x, y, z, w] = pose.rotation.to_quaternion();
    let rotation = Rotation::from_quaternion([-x, -y, -z, w]);
    Pose::new(-(rotation * pose.position), rotation)
}

/// Takes `inner` from `outer`'s space to the world.
pub fn carry(outer: &Pose, inner: &Pose) -> Pose {
    Pose::new(outer.apply(inner.position), outer.rotation * inner.rotation)
}

/// The shortest turn that takes +Y to `axis`.
pub fn upending(axis: Vec3) -> Rotation {
    match axis.unit() {
        Some(axis) if axis.y > -1.0 + 1e-9 => Rotation::from_quaternion([axis.z, 0.0, -axis.x, 1.0 + axis.y]),
        _ => Rotation::from_quaternion([1.0, 0.0, 0.0, 0.0]),
    }
}

/// The pose that is `fraction` of the way from one to the other.
pub fn blend(from: &Pose, to: &Pose, fraction: f64) -> Pose {
    let (a, b) = (from.rotation.to_quaternion(), to.rotation.to_quaternion());
    // A quaternion and its negative are the same turn, and only one of them is the short way round.
    let side = (0..4).map(|term| a[term] * b[term]).sum::<f64>().signum();
    let turn = std::array::from_fn(|term| a[term] + (b[term] * side - a[term]) * fraction);
    Pose::new(from.position + (to.position - from.position) * fraction, Rotation::from_quaternion(turn))
}

/// The greatest size of any of its terms.
pub fn largest(vector: Vec3) -> f64 {
    vector.x.abs().max(vector.y.abs()).max(vector.z.abs())
}
