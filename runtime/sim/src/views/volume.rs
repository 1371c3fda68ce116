//! The read-only view of a volume.

use bodyc_runtime::Id;

use crate::geometry::Convex;
use crate::level::{Volume, Zone};
use crate::math::{Bounds, Pose, Vec3};

/// What a volume is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum VolumeKind {
    /// A liquid, with the id of its name in lower case.
    Liquid(Id),
    /// A ladder.
    Ladder,
    /// A portal, with the place that it leads to.
    Portal(Vec3),
    /// A trigger.
    Trigger,
}

/// A liquid, ladder, portal or trigger, as it is now.
#[derive(Clone, Copy, Debug)]
pub struct VolumeView<'a>(pub(crate) &'a Volume);

impl VolumeView<'_> {
    /// What it is.
    pub fn kind(&self) -> VolumeKind {
        match self.0.zone {
            Zone::Liquid(liquid) => VolumeKind::Liquid(liquid),
            Zone::Ladder => VolumeKind::Ladder,
            Zone::Portal(to) => VolumeKind::Portal(to),
            Zone::Trigger => VolumeKind::Trigger,
        }
    }

    /// The position of its middle, and its rotation.
    pub fn pose(&self) -> Pose {
        self.0.middle()
    }

    /// Its box, in world space.
    pub fn convex(&self) -> Convex {
        self.0.convex()
    }

    /// An axis-aligned box around it. Unless the volume is turned, this is its own box.
    pub fn bounds(&self) -> Bounds {
        self.0.bounds()
    }

    /// The damage that a liquid does each second.
    pub fn harm(&self) -> f64 {
        self.0.harm
    }

    /// The velocity at which a liquid carries bodies along.
    pub fn current(&self) -> Vec3 {
        self.0.current
    }

    /// Whether it acts on what is in it.
    pub fn is_active(&self) -> bool {
        self.0.is_active
    }
}
