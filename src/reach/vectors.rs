//! Vector and box arithmetic that the simulation does not make public.

use bodyc_sim::{Bounds, Vec3};

pub use crate::scene::heading_of;

pub fn up(height: f64) -> Vec3 {
    Vec3 { x: 0.0, y: height, z: 0.0 }
}

pub fn horizontal(vector: Vec3) -> Vec3 {
    Vec3 { y: 0.0, ..vector }
}

/// The yaw that faces along `heading`, in degrees. It is rounded so that a witness can write it briefly.
pub fn yaw_of(heading: Vec3) -> f64 {
    (libm::atan2(heading.x, heading.z).to_degrees() * 1e3).round() / 1e3 + 0.0
}

pub fn facing(yaw: f64) -> Vec3 {
    let (x, z) = libm::sincos(yaw.to_radians());
    Vec3::new(x, 0.0, z)
}

fn zip(a: Vec3, b: Vec3, join: fn(f64, f64) -> f64) -> Vec3 {
    Vec3::new(join(a.x, b.x), join(a.y, b.y), join(a.z, b.z))
}

pub fn union(a: Bounds, b: Bounds) -> Bounds {
    Bounds::new(zip(a.min, b.min, f64::min), zip(a.max, b.max, f64::max))
}

pub fn grown(bounds: Bounds, margin: f64) -> Bounds {
    let margin = Vec3::new(margin, margin, margin);
    Bounds::new(bounds.min - margin, bounds.max + margin)
}

pub fn moved(bounds: Bounds, offset: Vec3) -> Bounds {
    Bounds::new(bounds.min + offset, bounds.max + offset)
}

/// The point of `bounds` that is nearest to `point`.
pub fn nearest_in(bounds: &Bounds, point: Vec3) -> Vec3 {
    zip(zip(point, bounds.min, f64::max), bounds.max, f64::min)
}

pub fn intersect(a: &Bounds, b: &Bounds) -> bool {
    let at_most = |low: Vec3, high: Vec3| low.x <= high.x && low.y <= high.y && low.z <= high.z;
    at_most(a.min, b.max) && at_most(b.min, a.max)
}
