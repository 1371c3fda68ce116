//! A body type, unpacked into the form that the motor reads.

use std::sync::Arc;

use bodyc_runtime::{Body, Id, Movement, Rope, Sight, Stops, Turn};

use super::model::{Component, Material};
use super::rider::Rider;
use crate::geometry::Primitive;
use crate::math::{Bounds, Vec3};

/// A body type after its statuses' `modify`, and before any scale from statuses or overrides. All the bodies that wear the
/// type with the same modifiers share it.
pub(crate) struct BodyArchetype {
    pub id: Id,
    /// The statuses whose `modify` it includes.
    pub modifying: Box<[u64]>,
    /// `stand` is first.
    pub stances: Arc<[StanceArchetype]>,
    pub stops: Stops,
    pub material: Material,
    pub is_immovable: bool,
    pub movement: Movement,
    pub rope: Rope,
    pub sight: Sight,
    pub step_height: f64,
    pub max_slope: f64,
    pub health: f64,
    pub breath: f64,
    pub drown_damage: f64,
    pub fall_window: f64,
    pub swims_in: Vec<Id>,
    pub breathes_in: Vec<Id>,
    /// The bones that its parts ride, in order of id.
    pub bones: Vec<Id>,
    /// The length of one unit of its model file, in metres.
    pub model_scale: f64,
}

/// One stance of a [`BodyArchetype`].
pub(crate) struct StanceArchetype {
    pub id: Id,
    pub primitive: Primitive,
    pub turn: Turn,
    pub eye_height: f64,
    pub speed: f64,
    pub parts: Vec<Component>,
    /// Bounds around every part, at any yaw.
    pub part_bounds: Bounds,
    pub has_triggers: bool,
    pub riders: Vec<Rider>,
}

impl StanceArchetype {
    /// The rider for the part with this index, if that part has a bone.
    #[inline]
    pub fn rider(&self, part: u32) -> Option<&Rider> {
        self.riders.get(self.riders.binary_search_by_key(&part, |rider| rider.part).ok()?)
    }

    /// Whether the space that the shape fills depends on the way that the body faces.
    #[inline]
    pub fn turns(&self) -> bool {
        self.turn == Turn::Slope || (self.turn == Turn::Yaw && !self.primitive.is_round())
    }
}

impl BodyArchetype {
    /// `sibling` is an archetype of the same type, whose stances are shared unless its parts stop other things.
    pub fn of(body: Body<'_>, modifying: &[u64], sibling: Option<&BodyArchetype>) -> BodyArchetype {
        let body = &body.modified_by(modifying);
        let shared =
            sibling.filter(|sibling| sibling.stops == body.stops()).map(|sibling| sibling.stances.clone());
        let stances = body.stances().map(|stance| {
            let primitive = Primitive::of(stance.shape());
            let parts = Vec::from_iter(Component::all(stance.parts(), None));
            let part_bounds = parts.iter().fold(Bounds::new(Vec3::ZERO, Vec3::ZERO), |part_bounds, part| {
                part_bounds.union(&part.geometry.bounds().at_any_yaw())
            });
            let has_triggers = parts.iter().any(|part| part.is_trigger);
            let eye_height = stance.eye_height().into();
            let speed = stance.speed().into();
            StanceArchetype {
                id: stance.id(),
                primitive,
                turn: stance.turn(),
                eye_height,
                speed,
                riders: Rider::all(body, &stance, &parts),
                parts,
                part_bounds,
                has_triggers,
            }
        });
        BodyArchetype {
            id: body.id(),
            modifying: modifying.into(),
            stances: shared.unwrap_or_else(|| stances.collect()),
            stops: body.stops(),
            material: Material::of(body),
            is_immovable: body.physics().immovable,
            movement: body.movement(),
            rope: body.rope(),
            sight: body.sight(),
            step_height: body.step_height().into(),
            max_slope: body.max_slope().into(),
            health: body.health().into(),
            breath: body.breath().into(),
            drown_damage: body.drown_damage().into(),
            fall_window: body.fall().window.into(),
            swims_in: body.swims_in().map(Id::of).collect(),
            breathes_in: body.breathes_in().map(Id::of).collect(),
            bones: body.bones().map(|bone| bone.id()).collect(),
            model_scale: body.scale().into(),
        }
    }

    /// Zero if the body is immovable.
    pub fn inverse_mass(&self) -> f64 {
        if self.is_immovable { 0.0 } else { 1.0 / self.material.mass }
    }

    pub fn find(&self, stance: Id) -> Option<&StanceArchetype> {
        self.stances.iter().find(|candidate| candidate.id == stance)
    }

    /// The stance with this id, or `stand` if the type lacks it.
    #[inline]
    pub fn stance(&self, stance: Id) -> &StanceArchetype {
        self.find(stance).unwrap_or(&self.stances[0])
    }
}
