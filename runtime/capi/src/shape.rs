//! The built-in solids, before they have a place.

use bodyc_runtime as runtime;
use zerocopy::{Immutable, IntoBytes, TryFromBytes};

use crate::boundary::{Choice, Code, Fault, Result, ensure, fixed};

/// The kinds of shape.
#[derive(Clone, Copy, TryFromBytes, IntoBytes, Immutable)]
#[repr(u32)]
pub enum ShapeKind {
    /// There is no shape.
    None = 0,
    /// Upright, with a `height` from tip to tip and a `radius`.
    Capsule = 1,
    /// Upright, with a `height` and a `radius`.
    Cylinder = 2,
    /// With a `radius`.
    Sphere = 3,
    /// With a `width`, `height` and `depth`.
    Box = 4,
    /// A wedge of those sizes that rises toward +Z.
    Ramp = 5,
    /// The same, drawn as `steps`.
    Stairs = 6,
    /// A part that is a convex hull.
    Hull = 7,
    /// A part that is triangles, which block from both sides.
    Walk = 8,
}

/// A built-in solid. One that the library gives has all three extents, whatever its kind.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Shape {
    pub kind: Choice<ShapeKind>,
    /// How many steps are drawn.
    pub steps: u32,
    /// The full extent along X.
    pub width: f32,
    /// The full extent along Y.
    pub height: f32,
    /// The full extent along Z.
    pub depth: f32,
    /// Of a round one.
    pub radius: f32,
}

fixed!(Shape);

impl Shape {
    pub fn sized(kind: ShapeKind, [width, height, depth]: [f32; 3]) -> Shape {
        Shape { kind: kind.into(), steps: 0, width, height, depth, radius: 0.0 }
    }

    pub fn get(self) -> Result<runtime::Shape> {
        let Shape { steps, width, height, depth, radius, .. } = self;
        Ok(match self.kind.get()? {
            ShapeKind::Capsule => {
                ensure(height >= 2.0 * radius, "a capsule's height must be at least twice its radius")?;
                runtime::Shape::Capsule { height, radius }
            }
            ShapeKind::Cylinder => runtime::Shape::Cylinder { height, radius },
            ShapeKind::Sphere => runtime::Shape::Sphere { radius },
            ShapeKind::Box => runtime::Shape::Box { width, height, depth },
            ShapeKind::Ramp => runtime::Shape::Ramp { width, height, depth },
            ShapeKind::Stairs => runtime::Shape::Stairs { width, height, depth, steps },
            ShapeKind::None | ShapeKind::Hull | ShapeKind::Walk => {
                return Err(Fault::new(Code::BadValue, "the shape's `kind` must be a built-in solid"));
            }
        })
    }
}

impl From<runtime::Shape> for Shape {
    fn from(shape: runtime::Shape) -> Shape {
        let (kind, radius, steps) = match shape {
            runtime::Shape::Capsule { radius, .. } => (ShapeKind::Capsule, radius, 0),
            runtime::Shape::Cylinder { radius, .. } => (ShapeKind::Cylinder, radius, 0),
            runtime::Shape::Sphere { radius } => (ShapeKind::Sphere, radius, 0),
            runtime::Shape::Box { .. } => (ShapeKind::Box, 0.0, 0),
            runtime::Shape::Ramp { .. } => (ShapeKind::Ramp, 0.0, 0),
            runtime::Shape::Stairs { steps, .. } => (ShapeKind::Stairs, 0.0, steps),
            _ => (ShapeKind::None, 0.0, 0),
        };
        Shape { radius, steps, ..Shape::sized(kind, shape.size()) }
    }
}
