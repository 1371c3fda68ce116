//! A scene loaded into a simulation, with the maps between the scene's names and the simulation's handles.

use std::collections::BTreeMap;

use bodyc_runtime::blueprint::{Blueprint, Setting};
use bodyc_runtime::{Id, PlacedKind};
use bodyc_sim::{BodyView, Bounds, Convex, Pose, Rotation, Simulation, Thing, Vec3};
use foldhash::HashMap;
use smol_str::SmolStr;

use crate::bake::blueprints;
use crate::diagnostic::TypeValue;
use crate::source::Span;

/// A solid, volume or body that the scene or its level defines.
pub struct SceneObject {
    pub name: SmolStr,
    pub span: Span,
    pub blueprint: Blueprint,
}

impl SceneObject {
    /// The offset from the object's origin in the simulation to its position in the scene. It is zero except
    /// for a box, whose position is its `min` corner.
    pub fn offset(&self) -> Vec3 {
        self.bounds().map_or(Vec3::ZERO, |bounds| bounds.min)
    }

    /// The corners of a box, or of a volume before it is turned.
    pub fn bounds(&self) -> Option<Bounds> {
        Some(Bounds::new(self.blueprint.position, self.blueprint.vector(Setting::Max)?))
    }

    /// The bounds around a volume after it is turned.
    pub fn world_bounds(&self) -> Option<Bounds> {
        let Bounds { min, max } = self.bounds()?;
        Some(Convex::cuboid((min + max) / 2.0, max - min, self.turn().rotation).bounds())
    }

    /// The pose that turns a volume's box about its middle.
    pub fn turn(&self) -> Pose {
        let middle = self.bounds().map_or(Vec3::ZERO, |bounds| (bounds.min + bounds.max) / 2.0);
        let rotation = Rotation::from_degrees(self.blueprint.degrees);
        Pose::new(middle - rotation * middle, rotation)
    }
}

pub struct SceneInstance {
    pub simulation: Simulation,
    pub(super) things: BTreeMap<SmolStr, Thing>,
    pub(super) movers: Vec<(SmolStr, Thing)>,
    pub(super) objects: HashMap<Thing, SceneObject>,
    /// The names of the collision layers. A layer's index is its bit.
    pub(super) layers: Vec<SmolStr>,
    /// The name of every stance that a body can be in. It cannot be read from the body's type, because a body
    /// that is waiting for room may be in a stance that its new type lacks.
    pub(super) stances: HashMap<Id, SmolStr>,
}

impl SceneInstance {
    /// Returns the handle of a body, solid or volume. An unknown name gives a handle that the simulation
    /// refuses.
    pub fn thing(&self, name: &str) -> Thing {
        self.things.get(name).copied().unwrap_or(Thing::from_bits(0))
    }

    /// Returns the bodies and props sorted by name, including those that have been removed.
    pub fn movers(&self) -> impl Iterator<Item = (&str, Thing)> {
        self.movers.iter().map(|(name, thing)| (name.as_str(), *thing))
    }

    pub fn object(&self, thing: Thing) -> Option<&SceneObject> {
        self.objects.get(&thing)
    }

    pub fn name(&self, thing: Thing) -> &str {
        self.object(thing).map_or("", |object| &object.name)
    }

    pub fn stance_name(&self, body: &BodyView<'_>) -> &str {
        self.stances.get(&body.stance()).map_or("", SmolStr::as_str)
    }

    pub fn part_name(&self, thing: Thing, part: Option<Id>) -> Option<&str> {
        let part = part?;
        let found = match self.simulation.body(thing) {
            Ok(body) => body
                .wears()
                .stance(body.stance())
                .parts()
                .find(|candidate| candidate.id() == part)
                .or(body.wears().part(part)),
            Err(_) => self.simulation.solid(thing).ok()?.model()?.part(part),
        };
        found.map(|part| part.name())
    }

    pub fn material_name(&self, material: Option<Id>) -> Option<&str> {
        self.simulation.pack().material_name(material?)
    }

    /// Returns the names of a body's statuses, sorted.
    pub fn status_names(&self, body: &BodyView<'_>) -> Vec<&str> {
        let pack = self.simulation.pack();
        let mut names: Vec<&str> =
            body.statuses().filter_map(|(id, _)| Some(pack.status(id).ok()?.name())).collect();
        names.sort_unstable();
        names
    }

    /// The bounds of each volume of one kind that a body is in, or within a few centimetres of.
    pub(super) fn volumes_around(
        &self,
        body: &BodyView<'_>,
        kind: PlacedKind,
    ) -> impl Iterator<Item = Bounds> {
        let body = body.convex().bounds();
        let volumes = self.objects.values().filter(move |object| object.blueprint.kind == kind);
        volumes.filter_map(SceneObject::world_bounds).filter(move |volume| {
            let gaps = [(body.min - volume.max).to_array(), (volume.min - body.max).to_array()];
            gaps.as_flattened().iter().all(|&gap| gap <= 0.02)
        })
    }

    /// Identifies the value at `path` of the type that a body wears now.
    pub(super) fn type_value(&self, thing: Thing, path: String) -> Option<TypeValue> {
        let body = self.simulation.body(thing).ok()?;
        let statuses = body.statuses().map(|(status, _)| status).collect();
        Some(TypeValue { body: self.name(thing).to_owned(), own_type: body.own_type(), statuses, path })
    }

    /// Returns the position and velocity of a body, solid or prop, unless it has been removed.
    pub fn motion(&self, thing: Thing) -> Option<(Vec3, Vec3)> {
        match self.simulation.body(thing) {
            Ok(body) => Some((body.position(), body.velocity())),
            Err(_) => {
                let solid = self.simulation.solid(thing).ok()?;
                Some((solid.pose().apply(self.object(thing)?.offset()), solid.velocity()))
            }
        }
    }

    /// Returns the way that a body, solid or prop faces, in degrees about Y.
    pub(super) fn yaw(&self, thing: Thing) -> Option<f64> {
        if let Ok(body) = self.simulation.body(thing) {
            return Some(body.yaw());
        }
        let ahead = self.simulation.solid(thing).ok()?.pose().rotation * Vec3::Z;
        Some(libm::atan2(ahead.x, ahead.z).to_degrees())
    }

    pub(super) fn layer_bits(&self, layers: &[String]) -> u32 {
        blueprints::layer_bits(layers, &self.layers)
    }

    /// Names the corpse that a respawn of `owner` left behind.
    pub(super) fn add_corpse(&mut self, corpse: Thing, owner: Thing) {
        if let Some(body) = self.object(owner) {
            let object = SceneObject {
                name: format!("{}+corpse", body.name).into(),
                span: body.span,
                blueprint: body.blueprint.clone(),
            };
            self.objects.insert(corpse, object);
        }
    }
}
