//! Looks up the traction and the material of what was hit. Hits do not carry them through a world's queries,
//! since most of those never need them.

use bodyc_runtime::Id;

use crate::body::{Body, Mode, Surface};
use crate::content::{BodyArchetype, Catalogue, Component, Traction};
use crate::math::{Rotation, Vec3};
use crate::state::State;
use crate::thing::{Kind, Thing};
use crate::world::Hit;

#[derive(Clone, Copy)]
pub(crate) struct Surfaces<'a> {
    pub state: &'a State,
    pub catalogue: &'a Catalogue,
}

impl Surfaces<'_> {
    /// The traction of the ground that a body walks on.
    #[inline]
    pub fn traction_under(self, body: &Body) -> Traction {
        let ground = body.motor.ground.as_ref().filter(|_| body.motor.mode == Mode::Foot);
        ground.and_then(|ground| self.traction(ground)).unwrap_or_default()
    }

    #[inline]
    fn traction(self, ground: &Surface) -> Option<Traction> {
        match ground.thing.kind() {
            Kind::Solid | Kind::Prop => {
                Some(self.state.fixture(ground.thing).ok()?.traction(ground.part_index))
            }
            Kind::Body => {
                let archetype = self.state.bodies.get(ground.thing).ok()?.stats.archetype;
                Some(self.catalogue[archetype].material.traction)
            }
            Kind::Host | Kind::Volume | Kind::Projectile => None,
        }
    }

    /// Fills in a hit's material, unless a host's world has.
    #[inline]
    pub fn fill_hit_material(self, hit: &mut Hit) {
        let found = || self.material(hit.thing, hit.part_index?, hit.triangle, hit.face_normal);
        hit.material = hit.material.or_else(found);
    }

    #[inline]
    pub fn with_hit_material(self, mut hit: Hit) -> Hit {
        self.fill_hit_material(&mut hit);
        hit
    }

    /// The same for a surface that a body touches.
    pub fn with_material(self, surface: Surface) -> Surface {
        let found = || self.material(surface.thing, surface.part_index?, surface.triangle, surface.normal);
        Surface { material: surface.material.or_else(found), ..surface }
    }

    fn material(self, thing: Thing, part_index: u32, triangle: u32, face_normal: Vec3) -> Option<Id> {
        if thing.kind() == Kind::Body {
            let body = self.state.bodies.get(thing).ok()?;
            material_of_body(body, &self.catalogue[body.stats.archetype], part_index, triangle, face_normal)
        } else {
            let fixture = self.state.fixture(thing).ok()?;
            let part = Component::find(&fixture.model.components, part_index)?;
            part.surface_materials.at(triangle, || in_own_space(face_normal, fixture.placement.pose.rotation))
        }
    }
}

pub(super) fn material_of_body(
    body: &Body,
    archetype: &BodyArchetype,
    part_index: u32,
    triangle: u32,
    face_normal: Vec3,
) -> Option<Id> {
    let rotation =
        || body.as_loose_part(archetype, part_index).map_or(Rotation::NONE, |part| part.pose.rotation);
    let part = Component::find(&archetype.stance(body.shape.stance).parts, part_index)?;
    part.surface_materials.at(triangle, || in_own_space(face_normal, rotation()))
}

fn in_own_space(normal: Vec3, rotation: Rotation) -> Vec3 {
    Vec3::from(rotation.axes.map(|axis| axis.dot(normal)))
}
