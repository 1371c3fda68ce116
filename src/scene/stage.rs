//! A scene's solids, volumes and bodies in a simulation, and which is which.

use std::collections::{BTreeMap, BTreeSet};

use bodyc_runtime::{Generation, Id, Shape};
use bodyc_sim::{
    BodyView, Bounds, Boxes, Error, Kind, Placement, Rotation, Settings, Simulation, Solid, Spawn, Steer,
    Thing, Tuning, Vec3, Volume,
};
use foldhash::HashMap;
use smol_str::SmolStr;

use crate::diagnostic::{Code, Diagnostic, words};
use crate::language::scene::{self, Scene, Stated, USUAL_LAYER, VolumeKind};
use crate::language::solids::{ShapeKind, Sizes};
use crate::language::types::Stop;
use crate::source::Span;

/// Ticks times what moves times the boxes that each is tested against.
const MAX_BOX_TESTS: u64 = 300_000_000;

/// What answers the simulation's questions about the level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum World {
    /// Every shape and model, as a game has them
    #[default]
    Solids,
    /// Axis-aligned boxes only, by the simplest code, to check the other against
    Boxes,
}

pub struct Member {
    pub name: SmolStr,
    pub span: Span,
    /// From the simulation's origin for it to the scene's. Only a box, which goes by its `min`, has one.
    pub offset: Vec3,
}

/// A new thing, and its [`Member::offset`].
type Added = Result<(Thing, Vec3), Error>;

pub struct Stage {
    pub simulation: Simulation,
    things: BTreeMap<SmolStr, Thing>,
    movers: Vec<(SmolStr, Thing)>,
    members: HashMap<Thing, Member>,
    /// In order of their bits.
    layers: Vec<SmolStr>,
    /// Every stance that a body can come to be in. While it waits for room, its type may lack that one.
    stances: HashMap<Id, SmolStr>,
}

impl Stage {
    pub(super) fn new(scene: &Scene, pack: Generation, world: World) -> Result<Stage, Vec<Diagnostic>> {
        let mut settings = Settings::default();
        (settings.gravity, settings.spacing) = (scene.setting.gravity.into(), scene.setting.spacing);
        let simulation = match world {
            World::Solids => Simulation::new(pack, settings),
            World::Boxes => Simulation::with_world(pack, settings, Boxes::default()),
        };
        let filters =
            scene.solids.iter().map(|it| &it.filter).chain(scene.bodies.iter().map(|it| &it.filter));
        let named = filters.flat_map(|it| it.layers.iter().flatten()).filter(|layer| *layer != USUAL_LAYER);
        let layers = [USUAL_LAYER].into_iter().chain(BTreeSet::from_iter(named.map(String::as_str)));
        let asked = scene.events.iter().filter_map(|event| event.stance.as_deref());
        let asked = asked.chain(scene.bodies.iter().filter_map(|body| body.stance.as_deref()));
        let stances = ["stand", "crouch", "swim", "corpse"].into_iter().chain(asked);
        let mut stage = Stage {
            simulation: simulation.map_err(|error| vec![refusal(error, "this scene", scene.setting.span)])?,
            things: BTreeMap::new(),
            movers: Vec::new(),
            members: HashMap::default(),
            layers: layers.map(SmolStr::new).collect(),
            stances: stances.map(|name| (Id::of(name), name.into())).collect(),
        };
        let mut faults = stage.add_all(&scene.solids, Stage::add_solid);
        faults.extend(stage.add_all(&scene.volumes, Stage::add_volume));
        if world == World::Boxes {
            faults.extend(stage.too_much_for_boxes(scene));
        }
        if faults.is_empty() {
            faults = stage.add_all(&scene.bodies, Stage::add_body);
        }
        let movers = stage.things.iter().filter(|(_, thing)| matches!(thing.kind(), Kind::Body | Kind::Prop));
        stage.movers = movers.map(|(name, &thing)| (name.clone(), thing)).collect();
        if faults.is_empty() { Ok(stage) } else { Err(faults) }
    }

    /// A body, solid or volume of the scene. For any other name, a handle that the simulation refuses.
    pub fn thing(&self, name: &str) -> Thing {
        self.things.get(name).copied().unwrap_or(Thing::from_bits(0))
    }

    /// The bodies and props in order of name, with those that have been removed.
    pub fn movers(&self) -> impl Iterator<Item = (&str, Thing)> {
        self.movers.iter().map(|(name, thing)| (name.as_str(), *thing))
    }

    pub fn member(&self, thing: Thing) -> Option<&Member> {
        self.members.get(&thing)
    }

    pub fn name(&self, thing: Thing) -> &str {
        self.member(thing).map_or("", |member| &member.name)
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
                .find(|it| it.id() == part)
                .or(body.wears().part(part)),
            Err(_) => self.simulation.solid(thing).ok()?.model()?.part(part),
        };
        found.map(|part| part.name())
    }

    /// In order of name.
    pub fn status_names(&self, body: &BodyView<'_>) -> Vec<&str> {
        let pack = self.simulation.pack();
        let mut names: Vec<&str> =
            body.statuses().filter_map(|(id, _)| Some(pack.status(id).ok()?.name())).collect();
        names.sort_unstable();
        names
    }

    /// The place and velocity of a body, solid or prop that is still there.
    pub fn motion(&self, thing: Thing) -> Option<(Vec3, Vec3)> {
        match self.simulation.body(thing) {
            Ok(body) => Some((body.position(), body.velocity())),
            Err(_) => {
                let solid = self.simulation.solid(thing).ok()?;
                Some((solid.pose().position + self.member(thing)?.offset, solid.velocity()))
            }
        }
    }

    pub(super) fn bits(&self, layers: &[String]) -> u32 {
        let bit = |layer: &String| 1_u32.checked_shl(self.layers.iter().position(|it| it == layer)? as u32);
        layers.iter().filter_map(bit).fold(0, |bits, bit| bits | bit)
    }

    pub(super) fn add_corpse(&mut self, corpse: Thing, of: Thing) {
        if let Some(body) = self.member(of) {
            let member = Member { name: format!("{}+corpse", body.name).into(), ..*body };
            self.members.insert(corpse, member);
        }
    }

    fn add_all<T>(&mut self, all: &[Stated<T>], add: fn(&mut Stage, &T) -> Added) -> Vec<Diagnostic> {
        let mut faults = Vec::new();
        for it in all {
            match add(self, it) {
                Ok((thing, offset)) => {
                    self.things.insert(it.name.clone(), thing);
                    self.members.insert(thing, Member { name: it.name.clone(), span: it.span, offset });
                }
                Err(error) => faults.push(refusal(error, &format!("`{}`", it.name), it.span)),
            }
        }
        faults
    }

    fn add_solid(&mut self, it: &scene::Solid) -> Added {
        let placement =
            Placement::at(it.at).turned(rotation(it.yaw, it.rotation)).scale(it.scale).velocity(it.velocity);
        let placement = it.stops.as_deref().map_or(placement, |stops| placement.stops(Stop::set(stops)));
        let (min, max) = (it.min.unwrap_or_default(), it.max.unwrap_or_default());
        let simulation = &mut self.simulation;
        let thing = match (&it.model, &it.shape) {
            (Some(model), _) => simulation.add_model(model.as_str(), placement),
            (None, Some(sizes)) => simulation.add_solid(&Solid::shape(shape(sizes)), placement),
            (None, None) => simulation.add_solid(&Solid::between(min, max), placement),
        }?;
        let mut tuning = Tuning::default();
        (tuning.mass, tuning.friction, tuning.restitution, tuning.gravity) =
            (it.mass, it.friction, it.restitution, it.gravity);
        simulation.tune(thing, tuning)?;
        if it.spin != [0.0; 3] {
            simulation.set_spin(thing, it.spin)?;
        }
        if it.held {
            simulation.hold(thing, true)?;
            simulation.set_velocity(thing, it.velocity)?;
        }
        self.set_apart(thing, &it.filter, it.active)?;
        Ok((thing, min.into()))
    }

    fn add_volume(&mut self, it: &scene::Volume) -> Added {
        let bounds = Bounds::new(it.min, it.max);
        let volume = match it.kind {
            VolumeKind::Liquid => Volume::liquid(&it.liquid, bounds).harm(it.harm).current(it.current),
            VolumeKind::Ladder => Volume::ladder(bounds),
            VolumeKind::Portal => Volume::portal(bounds, it.to.unwrap_or_default()),
            VolumeKind::Trigger => Volume::trigger(bounds),
        };
        Ok((self.simulation.add_volume(volume)?, Vec3::ZERO))
    }

    fn add_body(&mut self, it: &scene::Body) -> Added {
        let steer = if it.steer == scene::Steer::Player { Steer::Player } else { Steer::Direct };
        let mut spawn = Spawn::at(it.at).steer(steer).yaw(it.yaw).velocity(it.velocity);
        (spawn.pitch, spawn.stance) = (it.pitch, it.stance.as_deref().map(Id::of));
        let own = &mut spawn.differences;
        (own.scale, own.speed) = (Some(it.scale), Some(it.speed));
        (own.step_height, own.max_slope, own.health) = (it.step_height, it.max_slope, it.health);
        let thing = self.simulation.spawn(it.r#type.as_str(), spawn)?;
        if self.set_apart(thing, &it.filter, it.active)? {
            // Spawning may have moved it out of something that it does not collide with after all.
            self.simulation.teleport(thing, it.at)?;
        }
        Ok((thing, Vec3::ZERO))
    }

    /// Says whether it now collides with other things than usual.
    fn set_apart(&mut self, thing: Thing, filter: &scene::Filter, is_active: bool) -> Result<bool, Error> {
        if let Some(layers) = &filter.layers {
            self.simulation.set_layers(thing, self.bits(layers))?;
        }
        if let Some(mask) = &filter.mask {
            self.simulation.set_mask(thing, self.bits(mask))?;
        }
        if !is_active {
            self.simulation.set_active(thing, false)?;
        }
        Ok(filter.layers.is_some() || filter.mask.is_some() || !is_active)
    }

    fn too_much_for_boxes(&self, scene: &Scene) -> Option<Diagnostic> {
        let of_kind = |kind| self.things.values().filter(move |thing| thing.kind() == kind);
        let pieces = of_kind(Kind::Solid).filter_map(|&solid| self.simulation.pieces(solid).ok());
        let boxes: usize = pieces.map(|pieces| pieces.len()).sum();
        let shots = scene.events.iter().filter(|event| event.projectile.is_some()).count();
        let looks = scene
            .expectations
            .iter()
            .filter(|it| it.until.is_some())
            .map(|it| it.sees.len() + it.unseen.len());
        let each_tick = scene.bodies.len() + of_kind(Kind::Prop).count() + shots + looks.sum::<usize>();
        let questions = u64::from(scene.setting.ticks + 1) * each_tick as u64 + scene.queries.len() as u64;
        (questions.saturating_mul(boxes as u64) > MAX_BOX_TESTS).then(|| {
            Diagnostic::new(Code::Limit, "this scene is too large for the world of boxes")
                .label(scene.setting.line("ticks"), "")
                .note(format!(
                    "on every tick, all that moves would be tested against each of {}",
                    words::counted(boxes, "box")
                ))
                .help("shorten it, or leave out `--world boxes`")
        })
    }
}

/// `what` is the thing or the event that the simulation would not take.
pub fn refusal(error: Error, what: &str, at: Span) -> Diagnostic {
    let code = match error {
        Error::Unsupported(_) => {
            return Diagnostic::new(Code::NotABox, format!("{what} is not made of axis-aligned boxes"))
                .label(at, "the world of boxes cannot hold this")
                .help("leave out `--world boxes`, or build it from solids with `min` and `max`");
        }
        Error::Full => Code::Limit,
        Error::Lookup(_) => Code::UnknownType,
        _ => Code::OutOfRange,
    };
    Diagnostic::new(code, format!("the simulation cannot take {what}: {error}")).label(at, "")
}

pub fn rotation(yaw: Option<f64>, degrees: Option<[f64; 3]>) -> Rotation {
    degrees.map_or_else(|| Rotation::from_yaw(yaw.unwrap_or(0.0)), Rotation::from_degrees)
}

pub fn shape(sizes: &Sizes) -> Shape {
    let [width, height, depth, radius] =
        [sizes.width, sizes.height, sizes.depth, sizes.radius].map(|size| size.unwrap_or_default() as f32);
    match sizes.kind {
        Some(ShapeKind::Capsule) => Shape::Capsule { height, radius },
        Some(ShapeKind::Cylinder) => Shape::Cylinder { height, radius },
        Some(ShapeKind::Sphere) => Shape::Sphere { radius },
        Some(ShapeKind::Ramp) => Shape::Ramp { width, height, depth },
        Some(ShapeKind::Stairs) => Shape::Stairs { width, height, depth, steps: sizes.steps.unwrap_or(1) },
        Some(ShapeKind::Box) | None => Shape::Box { width, height, depth },
    }
}
