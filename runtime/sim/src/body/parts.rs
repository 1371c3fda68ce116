//! Where a body's hit parts are.

use bodyc_runtime::Id;
use serde::{Deserialize, Serialize};

use super::Body;
use crate::content::{Component, Look, StanceLook};
use crate::math::{Bounds, Pose, Rotation, Vec3, lesser};
use crate::stored::id;
use crate::thing::Thing;
use crate::world::{Geometry, Piece};

/// A part that lies where the host says: a piece of a ragdoll, or one that has been cut off.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Loose {
    pub part: u32,
    /// The index means nothing while the body wears a type that has another name there.
    #[serde(with = "id")]
    pub name: Id,
    /// It keeps the size that it had when it came loose.
    #[serde(with = "id")]
    pub stance: Id,
    pub scale: f64,
    /// Of its centre.
    pub pose: Pose,
    pub is_severed: bool,
}

fn find(stance: &StanceLook, part: u32) -> Option<&Component> {
    stance.parts.iter().find(|it| it.part.is_some_and(|(_, index)| index == part))
}

impl Loose {
    fn is(&self, part: &Component) -> bool {
        part.part == Some((self.name, self.part))
    }

    /// The part, and the pose that takes it from the body's own space to where it lies.
    fn placed<'a>(&self, look: &'a Look) -> Option<(&'a Component, Pose)> {
        let part = find(look.stance(self.stance), self.part).filter(|part| self.is(part))?;
        let origin = self.pose.apply(part.geometry.bounds().centre() * -self.scale);
        Some((part, Pose::new(origin, self.pose.rotation)))
    }
}

impl Body {
    pub fn world_velocity(&self) -> Vec3 {
        self.memory.velocity + self.memory.ground.or(self.memory.grip).map_or(Vec3::ZERO, |it| it.velocity)
    }

    /// Parts always follow the way that it faces, even when its shape does not.
    pub fn pose(&self, look: &Look) -> Pose {
        let is_figure_turned = look.stance(self.figure.stance).turns();
        Pose::new(
            self.position,
            Rotation::heading(if is_figure_turned { self.figure.heading } else { self.gaze.ahead }),
        )
    }

    /// While it waits for room to grow, its parts must not stick out through the ceiling.
    #[inline]
    fn part_scale(&self, stance: &StanceLook) -> f64 {
        lesser(self.outfit.scale, self.figure.height() / stance.primitive.size.y)
    }

    /// Visits its parts, triggers too, or its shape if it has no solid part.
    pub fn each_piece(&self, thing: Thing, look: &Look, mut visit: impl FnMut(Piece, bool)) {
        let (stance, velocity) = (look.stance(self.figure.stance), self.world_velocity());
        if stance.parts.iter().all(|part| part.is_trigger) {
            let whole = Component::whole(Geometry::Convex(self.figure.convex()), look.stops);
            visit(whole.piece(thing, self.layers, velocity, 1.0, &Pose::at(self.position)), false);
        }
        let (pose, scale) = (self.pose(look), self.part_scale(stance));
        for part in &stance.parts {
            if !self.loose.iter().any(|loose| loose.is(part)) {
                visit(part.piece(thing, self.layers, velocity, scale, &pose), part.is_trigger);
            }
        }
        for loose in &self.loose {
            if let Some((part, pose)) = loose.placed(look) {
                visit(part.piece(thing, self.layers, Vec3::ZERO, loose.scale, &pose), part.is_trigger);
            }
        }
    }

    /// Around its shape and all its parts.
    #[inline]
    pub fn cover(&self, look: &Look) -> Bounds {
        let stance = look.stance(self.figure.stance);
        let scale = self.part_scale(stance);
        let parts = Bounds::new(stance.cover.min * scale, stance.cover.max * scale);
        let parts = if self.figure.heading.y == 0.0 {
            parts.moved(self.position)
        } else {
            parts.posed(&self.pose(look))
        };
        let loose = self.loose.iter().filter_map(|loose| {
            let (part, pose) = loose.placed(look)?;
            Some(part.geometry.placed(loose.scale, &pose).bounds())
        });
        loose.fold(parts.join(&self.figure.bounds(self.position)), |cover, it| cover.join(&it))
    }

    /// That part of what it wears now, if it has come loose.
    pub fn loose_part(&self, look: &Look, part: u32) -> Option<&Loose> {
        let component = find(look.stance(self.figure.stance), part)?;
        self.loose.iter().find(|it| it.is(component))
    }

    /// The part as it would be if it came loose now, or as it is if it has.
    pub fn loosened(&self, look: &Look, part: u32) -> Option<Loose> {
        let stance = look.stance(self.figure.stance);
        let (component, pose, scale) = (find(stance, part)?, self.pose(look), self.part_scale(stance));
        let pose = Pose::new(pose.apply(component.geometry.bounds().centre() * scale), pose.rotation);
        let fresh =
            Loose { part, name: component.part?.0, stance: stance.id, scale, pose, is_severed: false };
        Some(self.loose_part(look, part).copied().unwrap_or(fresh))
    }
}
