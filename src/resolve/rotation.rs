//! Converts the `rotation` that a type file writes.

use crate::mesh::{Transform, Vector};

/// Converts Euler angles to `[x, y, z, w]`. The angles are degrees about the fixed axes, applied Z, then X,
/// then Y.
pub fn quaternion(degrees: [f64; 3]) -> [f64; 4] {
    if degrees == [0.0; 3] {
        return [0.0, 0.0, 0.0, 1.0];
    }
    let [(sx, cx), (sy, cy), (sz, cz)] =
        degrees.map(|angle| libm::sincos((angle % 720.0).to_radians() / 2.0));
    [
        cy * sx * cz + sy * cx * sz,
        sy * cx * cz - cy * sx * sz,
        cy * cx * sz - sy * sx * cz,
        cy * cx * cz + sy * sx * sz,
    ]
}

/// The transform that rotates about the origin and then translates.
pub(super) fn rigid(translation: Vector, degrees: [f64; 3]) -> Transform {
    Transform::from_parts(translation.0, quaternion(degrees), [1.0; 3]).unwrap_or(Transform::IDENTITY)
}
