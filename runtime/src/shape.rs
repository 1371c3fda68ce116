//! The built-in solids.

use core::fmt;

use crate::layout::{ShapeRecord, Vec3, kind};

/// A built-in solid, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// An upright capsule.
    Capsule {
        /// From tip to tip, and never less than twice the radius.
        height: f32,
        /// Of the shaft and both caps.
        radius: f32,
    },
    /// An upright cylinder.
    Cylinder {
        /// From base to top.
        height: f32,
        /// Of the base.
        radius: f32,
    },
    /// A sphere.
    Sphere {
        /// From centre to surface.
        radius: f32,
    },
    /// A box.
    Box {
        /// The full extent along X.
        width: f32,
        /// The full extent along Y.
        height: f32,
        /// The full extent along Z.
        depth: f32,
    },
    /// A wedge that rises toward +Z.
    Ramp {
        /// The full extent along X.
        width: f32,
        /// The rise.
        height: f32,
        /// The run, along Z.
        depth: f32,
    },
    /// Steps that rise toward +Z, and collide as the ramp of the same size.
    Stairs {
        /// The full extent along X.
        width: f32,
        /// The rise.
        height: f32,
        /// The run, along Z.
        depth: f32,
        /// How many steps are drawn.
        steps: u32,
    },
}

impl Shape {
    /// The record's shape times `scale`, with its height times `squash` as well where its kind allows.
    pub(crate) fn read(record: &ShapeRecord, scale: f32, squash: f32) -> Shape {
        let [width, height, depth] = scaled(record.size, scale, squash);
        let radius = width / 2.0;
        match record.kind.get() {
            kind::CAPSULE => Shape::Capsule { height: height.max(width), radius },
            kind::CYLINDER => Shape::Cylinder { height, radius },
            kind::SPHERE => Shape::Sphere { radius },
            kind::RAMP => Shape::Ramp { width, height, depth },
            kind::STAIRS => Shape::Stairs { width, height, depth, steps: record.steps.get().into() },
            _ => Shape::Box { width, height, depth },
        }
    }

    /// The `kind`, as type files spell it.
    pub fn kind(&self) -> &'static str {
        match self {
            Shape::Capsule { .. } => "capsule",
            Shape::Cylinder { .. } => "cylinder",
            Shape::Sphere { .. } => "sphere",
            Shape::Box { .. } => "box",
            Shape::Ramp { .. } => "ramp",
            Shape::Stairs { .. } => "stairs",
        }
    }

    /// The full extents along X, Y and Z.
    pub fn size(&self) -> [f32; 3] {
        match *self {
            Shape::Capsule { height, radius } | Shape::Cylinder { height, radius } => {
                [2.0 * radius, height, 2.0 * radius]
            }
            Shape::Sphere { radius } => [2.0 * radius; 3],
            Shape::Box { width, height, depth }
            | Shape::Ramp { width, height, depth }
            | Shape::Stairs { width, height, depth, .. } => [width, height, depth],
        }
    }

    /// The full extent along Y.
    pub fn height(&self) -> f32 {
        self.size()[1]
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ", self.kind())?;
        match *self {
            Shape::Capsule { height, radius } | Shape::Cylinder { height, radius } => {
                write!(f, "{height} m tall, radius {radius} m")
            }
            Shape::Sphere { radius } => write!(f, "of radius {radius} m"),
            _ => {
                let [width, height, depth] = self.size();
                write!(f, "{width} m wide, {height} m tall, {depth} m deep")
            }
        }
    }
}

pub(crate) fn scaled([x, y, z]: Vec3, scale: f32, squash: f32) -> [f32; 3] {
    [x.get() * scale, y.get() * scale * squash, z.get() * scale]
}
