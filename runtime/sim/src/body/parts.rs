//! Places a body's hit parts in the world, including those that a game has posed and those that have come loose.

use bodyc_runtime::Id;
use serde::{Deserialize, Serialize};

use super::Body;
use crate::content::{BodyArchetype, Component, Rider, StanceArchetype};
use crate::math::{Bounds, Pose, Rotation, Vec3, min};
use crate::serialization::id;
use crate::thing::Thing;
use crate::world::{Geometry, Piece};

/// A part that lies where the host says: a piece of a ragdoll, or a part that has been cut off.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct LoosePart {
    pub part: u32,
    /// The part's name. The entry is ignored while the body wears a type that has another name at that index.
    #[serde(with = "id")]
    pub name: Id,
    /// With `scale`, this keeps the part at the size that it had when it came loose.
    #[serde(with = "id")]
    pub stance: Id,
    pub scale: f64,
    /// The pose of the part's centre.
    pub pose: Pose,
    pub is_severed: bool,
    /// Whether the game had posed the part's bone, so that it has its standing geometry.
    #[serde(default)]
    pub was_posed: bool,
}

impl LoosePart {
    fn is(&self, part: &Component) -> bool {
        part.part == Some((self.name, self.part))
    }

    /// The part, and the pose that takes it from the body's own space to where it lies.
    fn placed<'a>(&self, archetype: &'a BodyArchetype) -> Option<(&'a Component, Pose)> {
        let stance = archetype.stance(self.stance);
        let part = match stance.rider(self.part).filter(|_| self.was_posed) {
            Some(rider) => Some(&rider.component),
            None => Component::find(&stance.parts, self.part),
        };
        let part = part.filter(|part| self.is(part))?;
        let origin = self.pose.apply(part.geometry.bounds().centre() * -self.scale);
        Some((part, Pose::new(origin, self.pose.rotation)))
    }
}

impl Body {
    pub fn world_velocity(&self) -> Vec3 {
        self.motor.velocity
            + self.motor.ground.or(self.motor.grip).map_or(Vec3::ZERO, |surface| surface.velocity)
    }

    /// The pose of the body's parts. They always turn as the body faces, even when its shape does not.
    pub fn pose(&self, archetype: &BodyArchetype) -> Pose {
        let is_shape_turned = archetype.stance(self.shape.stance).turns();
        Pose::new(
            self.position,
            Rotation::heading(if is_shape_turned { self.shape.heading } else { self.view.forward }),
        )
    }

    /// The scale of the parts. While the body waits for room to grow, they must not stick out through the
    /// ceiling.
    #[inline]
    fn part_scale(&self, stance: &StanceArchetype) -> f64 {
        min(self.stats.scale, self.shape.height() / stance.primitive.size.y)
    }

    /// The pose that the game has given a rider's bone, in the body's own space and before its scale.
    #[inline]
    fn given_pose(&self, archetype: &BodyArchetype, rider: &Rider) -> Option<Pose> {
        let index = self.bone_poses.binary_search_by_key(&rider.bone, |given| given.bone).ok()?;
        Some(self.bone_poses[index].pose(archetype.model_scale))
    }

    /// If the game has posed the bone of one of the stance's parts, the geometry that the part then has, and the pose
    /// that takes it to the world. `pose` is the body's.
    #[inline]
    fn posed_part<'a>(
        &self,
        archetype: &BodyArchetype,
        stance: &'a StanceArchetype,
        part: &Component,
        pose: &Pose,
    ) -> Option<(&'a Component, Pose)> {
        if self.bone_poses.is_empty() {
            return None;
        }
        let rider = stance.rider(part.part?.1)?;
        let motion = rider.motion(&self.given_pose(archetype, rider)?);
        Some((&rider.component, pose.compose(&scaled(motion, self.part_scale(stance)))))
    }

    /// Where a bone is in the world, going by the first part that rides it and has not been cut off, if there is one.
    pub fn bone_pose(&self, archetype: &BodyArchetype, bone: Id) -> Option<Pose> {
        let stance = archetype.stance(self.shape.stance);
        let is_severed =
            |rider: &&Rider| self.loose_part(archetype, rider.part).is_some_and(|it| it.is_severed);
        let rider = stance.riders.iter().filter(|rider| rider.bone == bone).min_by_key(is_severed)?;
        let of_loose_part = self.loose_part(archetype, rider.part).and_then(|loose| {
            let rider = archetype.stance(loose.stance).rider(loose.part)?;
            let own = if loose.was_posed { rider.bind_pose } else { rider.stance_pose };
            Some(loose.placed(archetype)?.1.compose(&scaled(own, loose.scale)))
        });
        of_loose_part.or_else(|| {
            let own = self.given_pose(archetype, rider).unwrap_or(rider.stance_pose);
            Some(self.pose(archetype).compose(&scaled(own, self.part_scale(stance))))
        })
    }

    /// Visits the body's parts, and also its shape if no part is solid. The `bool` is true for a trigger.
    pub fn for_each_piece(
        &self,
        thing: Thing,
        archetype: &BodyArchetype,
        mut visit: impl FnMut(Piece, bool),
    ) {
        let stance = archetype.stance(self.shape.stance);
        let velocity = self.world_velocity();
        if stance.parts.iter().all(|part| part.is_trigger) {
            let whole = Component::whole(Geometry::Convex(self.shape.convex()), archetype.stops);
            visit(whole.piece(thing, self.layers, velocity, 1.0, &Pose::at(self.position)), false);
        }
        let pose = self.pose(archetype);
        let scale = self.part_scale(stance);
        for part in &stance.parts {
            if !self.loose_parts.iter().any(|loose| loose.is(part)) {
                let (part, pose) = self.posed_part(archetype, stance, part, &pose).unwrap_or((part, pose));
                visit(part.piece(thing, self.layers, velocity, scale, &pose), part.is_trigger);
            }
        }
        for loose in &self.loose_parts {
            if let Some((part, pose)) = loose.placed(archetype) {
                visit(part.piece(thing, self.layers, Vec3::ZERO, loose.scale, &pose), part.is_trigger);
            }
        }
    }

    /// Bounds around the body's shape and all its parts.
    #[inline]
    pub fn bounds_with_parts(&self, archetype: &BodyArchetype) -> Bounds {
        let stance = archetype.stance(self.shape.stance);
        let scale = self.part_scale(stance);
        let parts = if self.bone_poses.is_empty() {
            stance.part_bounds
        } else {
            self.posed_bounds(archetype, stance)
        };
        let parts = Bounds::new(parts.min * scale, parts.max * scale);
        let parts = if self.shape.heading.y == 0.0 {
            parts.moved(self.position)
        } else {
            parts.posed(&self.pose(archetype))
        };
        let loose = self.loose_parts.iter().filter_map(|loose| {
            let (part, pose) = loose.placed(archetype)?;
            Some(part.geometry.placed(loose.scale, &pose).bounds())
        });
        loose.fold(parts.union(&self.shape.bounds(self.position)), |whole, part| whole.union(&part))
    }

    /// The stance's `part_bounds`, grown to hold the parts that the game has posed.
    fn posed_bounds(&self, archetype: &BodyArchetype, stance: &StanceArchetype) -> Bounds {
        let posed = stance.riders.iter().filter_map(|rider| {
            let motion = rider.motion(&self.given_pose(archetype, rider)?);
            Some(rider.component.geometry.bounds().posed(&motion).at_any_yaw())
        });
        posed.fold(stance.part_bounds, |whole, part| whole.union(&part))
    }

    /// The part with this index in the body's present type, if it has come loose.
    pub fn loose_part(&self, archetype: &BodyArchetype, part: u32) -> Option<&LoosePart> {
        let component = Component::find(&archetype.stance(self.shape.stance).parts, part)?;
        self.loose_parts.iter().find(|loose| loose.is(component))
    }

    /// Returns the loose part if there is one, and otherwise builds one from the present pose.
    pub fn as_loose_part(&self, archetype: &BodyArchetype, part: u32) -> Option<LoosePart> {
        let stance = archetype.stance(self.shape.stance);
        let component = Component::find(&stance.parts, part)?;
        let pose = self.pose(archetype);
        let scale = self.part_scale(stance);
        let posed = self.posed_part(archetype, stance, component, &pose);
        let was_posed = posed.is_some();
        let (component, pose) = posed.unwrap_or((component, pose));
        let pose = Pose::new(pose.apply(component.geometry.bounds().centre() * scale), pose.rotation);
        let fresh = LoosePart {
            part,
            name: component.part?.0,
            stance: stance.id,
            scale,
            pose,
            is_severed: false,
            was_posed,
        };
        Some(self.loose_part(archetype, part).copied().unwrap_or(fresh))
    }
}

fn scaled(pose: Pose, scale: f64) -> Pose {
    Pose { position: pose.position * scale, ..pose }
}
