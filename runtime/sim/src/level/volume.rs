//! Describes liquids, ladders, portals and triggers.

use bodyc_runtime::Id;
use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::geometry::Convex;
use crate::math::{Bounds, Pose, Rotation, Vec3, max, min};
use crate::serialization::{digest, id};
use crate::slots::Slotted;
use crate::thing::Kind;
use crate::validate;

/// A box that stops nothing, and acts on what is in it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Volume {
    /// The box before it is turned.
    unturned: Bounds,
    pub(crate) zone: Zone,
    pub(crate) harm: f64,
    pub(crate) current: Vec3,
    pub(crate) is_active: bool,
    /// How the box is turned about its middle, if it is.
    #[serde(default)]
    rotation: Option<Rotation>,
    #[serde(default)]
    pub(crate) user_data: u64,
    /// Once it has moved, its [`Volume::origin`].
    #[serde(default)]
    moved_from: Option<u64>,
}

/// What a volume does. A portal holds its destination.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Zone {
    Liquid(#[serde(with = "id")] Id),
    Ladder,
    Portal(Vec3),
    Trigger,
}

impl Slotted for Volume {
    const KIND: Kind = Kind::Volume;
}

impl Volume {
    /// A liquid, by the name that `swims_in` and `breathes_in` know it by. Its top is its surface.
    pub fn liquid(name: &str, bounds: Bounds) -> Volume {
        // The compiler bakes the names of liquids in lower case.
        Volume::new(Zone::Liquid(Id::of(&name.to_lowercase())), bounds)
    }

    /// A ladder. A body that touches it climbs.
    pub fn ladder(bounds: Bounds) -> Volume {
        Volume::new(Zone::Ladder, bounds)
    }

    /// A portal. A body or prop that touches it is moved to `to`, and keeps its velocity.
    pub fn portal(bounds: Bounds, to: impl Into<Vec3>) -> Volume {
        Volume::new(Zone::Portal(to.into()), bounds)
    }

    /// A trigger. It reports a contact with each body and prop that overlaps it, on every tick, and when each enters and exits.
    pub fn trigger(bounds: Bounds) -> Volume {
        Volume::new(Zone::Trigger, bounds)
    }

    /// For a liquid: the damage that it does each second to a body that touches it.
    #[must_use]
    pub fn harm(self, harm: f64) -> Volume {
        Volume { harm, ..self }
    }

    /// For a liquid: the velocity at which it carries bodies along.
    #[must_use]
    pub fn current(self, current: impl Into<Vec3>) -> Volume {
        Volume { current: current.into(), ..self }
    }

    /// Turns the box about its middle. A current and a portal's destination stay as they were given, and the
    /// surface of a tilted liquid slopes.
    #[must_use]
    pub fn turned(self, rotation: Rotation) -> Volume {
        Volume { rotation: (rotation != Rotation::NONE).then_some(rotation), ..self }
    }

    fn new(zone: Zone, bounds: Bounds) -> Volume {
        Volume {
            unturned: bounds,
            zone,
            harm: 0.0,
            current: Vec3::ZERO,
            is_active: true,
            rotation: None,
            user_data: 0,
            moved_from: None,
        }
    }

    /// The volume with its middle at `pose`.
    pub(crate) fn posed(self, pose: Pose) -> Volume {
        let unturned = self.unturned.moved(pose.position - self.unturned.centre());
        Volume { unturned, moved_from: Some(self.origin()), ..self }.turned(pose.rotation)
    }

    /// The pose of the volume's middle.
    pub(crate) fn middle(&self) -> Pose {
        self.pose().unwrap_or(Pose::at(self.unturned.centre()))
    }

    /// A hash of what the volume is and where it was added. A save's volume is recognised by it, wherever it has moved to.
    pub(crate) fn origin(&self) -> u64 {
        self.moved_from.unwrap_or_else(|| digest(&(self.zone, self.unturned, self.rotation)))
    }

    /// Takes the place, switch and user data of the same volume in a save.
    pub(crate) fn resume_from(&mut self, saved: &Volume) {
        *self = Volume { zone: self.zone, harm: self.harm, current: self.current, ..*saved };
    }

    fn pose(&self) -> Option<Pose> {
        self.rotation.map(|rotation| Pose::new(self.unturned.centre(), rotation))
    }

    pub(crate) fn convex(&self) -> Convex {
        let Bounds { min, max } = self.unturned;
        Convex::cuboid(self.unturned.centre(), max - min, self.rotation.unwrap_or(Rotation::NONE))
    }

    /// An axis-aligned box around the volume.
    #[inline]
    pub(crate) fn bounds(&self) -> Bounds {
        if self.rotation.is_some() { self.convex().bounds() } else { self.unturned }
    }

    /// Whether a shape touched the volume on its way to where it is by `motion`.
    ///
    /// The shape counts as a box around it, which is `reach` wider and is turned as the volume is. So a turned
    /// volume acts on a body just as an unturned one does.
    pub(crate) fn is_touched_by(&self, shape: &Convex, motion: Vec3, reach: f64) -> bool {
        let (shape, motion, own) = match self.pose() {
            Some(pose) => {
                let inverse = Pose::new(Vec3::ZERO, pose.rotation.inverse());
                let own = Bounds::around(Vec3::ZERO, self.unturned.half_extents());
                (shape.moved(-pose.position).posed(&inverse).bounds(), inverse.rotation * motion, own)
            }
            None => (shape.bounds(), motion, self.unturned),
        };
        let margin = shape.half_extents() + Vec3::splat(reach).horizontal();
        let grown = Bounds::new(own.min - margin, own.max + margin);
        line_through(&grown, shape.centre(), -motion)
            .is_some_and(|(enter, leave)| enter <= 1.0 && leave >= 0.0)
    }

    /// The heights at which the vertical line through `place` enters and leaves the volume, once that has been
    /// widened by `reach`.
    #[inline]
    pub(crate) fn heights_at(&self, place: Vec3, reach: f64) -> Option<(f64, f64)> {
        let margin = Vec3::splat(reach).horizontal();
        let Some(pose) = self.pose() else {
            let widened = Bounds::new(self.unturned.min - margin, self.unturned.max + margin);
            return line_through(&widened, place.horizontal(), Vec3::Y);
        };
        let own = Bounds::around(Vec3::ZERO, self.unturned.half_extents() + margin);
        let level = pose.position.y;
        let up = pose.rotation.apply_inverse(Vec3::Y);
        let (bottom, top) = line_through(&own, pose.apply_inverse(place.with_y(level)), up)?;
        Some((level + bottom, level + top))
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        Error::unless(
            self.unturned.is_valid(),
            "a volume's corners must be finite, with `min` below `max` on every axis",
        )?;
        if let Some(pose) = self.pose() {
            validate::pose(&pose)?;
        }
        let is_plain = self.harm == 0.0 && self.current == Vec3::ZERO;
        Error::unless(
            is_plain || matches!(self.zone, Zone::Liquid(_)),
            "only a liquid can have harm or a current",
        )?;
        if let Zone::Portal(to) = self.zone {
            validate::position(to)?;
        }
        validate::damage(self.harm)?;
        validate::velocity(self.current)
    }
}

/// The least and greatest `t` for which `origin + direction * t` is in `bounds`.
#[inline]
fn line_through(bounds: &Bounds, origin: Vec3, direction: Vec3) -> Option<(f64, f64)> {
    let mut enter = f64::MIN;
    let mut leave = f64::MAX;
    for axis in 0..3 {
        let [low, high] = [bounds.min, bounds.max].map(|corner| corner[axis] - origin[axis]);
        if direction[axis] != 0.0 {
            enter = max(enter, min(low / direction[axis], high / direction[axis]));
            leave = min(leave, max(low / direction[axis], high / direction[axis]));
        } else if low > 0.0 || high < 0.0 {
            return None;
        }
    }
    (enter <= leave).then_some((enter, leave))
}
