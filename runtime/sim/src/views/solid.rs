//! The read-only view of a solid or prop.

use bodyc_runtime::Type;

use crate::content::Catalogue;
use crate::level::{Fixture, Prop, Source};
use crate::math::{Pose, Vec3};
use crate::timestep::Timestep;

/// A solid or a prop, as it is now.
#[derive(Clone, Copy)]
pub struct SolidView<'a> {
    pub(crate) catalogue: &'a Catalogue,
    pub(crate) fixture: &'a Fixture,
    pub(crate) prop: Option<&'a Prop>,
    pub(crate) timestep: Timestep,
}

impl<'a> SolidView<'a> {
    /// Its position and rotation.
    pub fn pose(&self) -> Pose {
        self.fixture.placement.pose
    }

    /// Where to draw it, this [fraction](crate::Clock::fraction) of the way from the last tick's start.
    pub fn position_at(&self, fraction: f64) -> Vec3 {
        self.pose_at(fraction).position
    }

    /// As [`SolidView::position_at`], with the rotation to draw it at.
    pub fn pose_at(&self, fraction: f64) -> Pose {
        self.fixture.pose_at(fraction)
    }

    /// The scale that it was placed at.
    pub fn scale(&self) -> f64 {
        self.fixture.placement.scale
    }

    /// Its velocity in world space. A prop's includes that of a lift which carries it.
    pub fn velocity(&self) -> Vec3 {
        self.fixture.placement.velocity
    }

    /// Its spin: an axis in the world, times degrees a second.
    pub fn spin(&self) -> Vec3 {
        self.prop.map_or(self.fixture.placement.drive().spin, |prop| prop.spin)
    }

    /// The point in the world that it spins about.
    pub fn pivot(&self) -> Vec3 {
        self.fixture.pivot()
    }

    /// The velocity of a conveyor's surface, on its own axes.
    pub fn conveyor(&self) -> Vec3 {
        self.fixture.placement.drive().conveyor
    }

    /// Its type, unless it was added as a plain [`Solid`](crate::Solid).
    pub fn model(&self) -> Option<Type<'a>> {
        let Source::Model { source_pack, id } = self.fixture.source else { return None };
        self.catalogue.pack(source_pack).ok()?.get(id).ok()
    }

    /// Its mass, in kilograms.
    pub fn mass(&self) -> f64 {
        self.fixture.material().mass
    }

    /// Its friction, from 0 to 1.
    pub fn friction(&self) -> f64 {
        self.fixture.material().friction
    }

    /// Its restitution, from 0 to 1.
    pub fn restitution(&self) -> f64 {
        self.fixture.material().restitution
    }

    /// Whether it is a prop that falls when it is not held.
    pub fn has_gravity(&self) -> bool {
        self.prop.is_some() && self.fixture.material().has_gravity
    }

    /// Whether it is a prop that rests on the level, or on props that do.
    pub fn is_grounded(&self) -> bool {
        self.prop.is_some_and(|prop| prop.base.is_some())
    }

    /// The layers that it is in.
    pub fn layers(&self) -> u32 {
        self.fixture.layers
    }

    /// The layers that it collides with. For a solid, that is all of them.
    pub fn mask(&self) -> u32 {
        self.prop.map_or(u32::MAX, |prop| prop.mask)
    }

    /// Whether it is a prop that is being held.
    pub fn is_held(&self) -> bool {
        self.prop.is_some_and(|prop| prop.is_held)
    }

    /// Whether it is a prop that is [asleep](crate::Settings::sleep).
    pub fn is_asleep(&self) -> bool {
        self.prop.is_some_and(|prop| prop.is_asleep(self.timestep))
    }

    /// Whether it is following a path. It may be waiting at one end.
    pub fn has_path(&self) -> bool {
        self.fixture.path.is_some()
    }

    /// Whether it moves and collides.
    pub fn is_active(&self) -> bool {
        self.fixture.is_active
    }
}

impl std::fmt::Debug for SolidView<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("SolidView").field(&self.fixture.source).field(&self.fixture.placement).finish()
    }
}
