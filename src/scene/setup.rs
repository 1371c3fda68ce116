//! Creates a simulation, loads a scene's level, and adds the scene's own solids, volumes and bodies to it.

use std::collections::{BTreeMap, BTreeSet};

use bodyc_runtime::blueprint::Blueprint;
use bodyc_runtime::{Generation, Id};
use bodyc_sim::{Boxes, Error, Kind, Settings, Simulation, Thing};
use foldhash::HashMap;
use smol_str::SmolStr;

use super::conversions::simulation_error;
use super::instance::{SceneInstance, SceneObject};
use crate::bake::blueprints;
use crate::diagnostic::{Code, Diagnostic, words};
use crate::language::key;
use crate::language::scene::{DEFAULT_LAYER, Located, Scene};
use crate::source::Span;

/// The limit, in the world of boxes, on ticks times moving things times the boxes that each is tested
/// against.
const MAX_BOX_TESTS: u64 = 300_000_000;

/// Which implementation of the simulation's `World` holds the level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum WorldKind {
    /// Every shape and model, as a game has them
    #[default]
    Solids,
    /// Axis-aligned boxes only, by the simplest code, to check the other against
    Boxes,
}

impl SceneInstance {
    pub(super) fn new(
        scene: &Scene,
        pack: Generation,
        world: WorldKind,
    ) -> Result<SceneInstance, Vec<Diagnostic>> {
        let mut settings = Settings::default();
        settings.gravity = scene.settings.gravity.into();
        settings.spacing = scene.settings.spacing;
        settings.sleep = scene.settings.sleep;
        settings.tick_rate = scene.settings.tick_rate;
        let layers = collision_layers(scene, &pack);
        let simulation = match world {
            WorldKind::Solids => Simulation::new(pack, settings),
            WorldKind::Boxes => Simulation::with_world(pack, settings, Boxes::default()),
        };
        let named_stances = scene.events.iter().filter_map(|event| event.stance.as_deref());
        let stances = ["stand", "crouch", "swim", "corpse"].into_iter().chain(named_stances);
        let mut instance = SceneInstance {
            simulation: simulation
                .map_err(|error| vec![simulation_error(error, "this scene", scene.settings.span)])?,
            things: BTreeMap::new(),
            movers: Vec::new(),
            objects: HashMap::default(),
            layers: layers.clone(),
            stances: stances.map(|name| (Id::of(name), name.into())).collect(),
        };
        instance.load_level(scene)?;
        let mut faults = instance.add_all(&scene.solids, |solid| blueprints::of_solid(solid, &layers));
        faults.extend(instance.add_all(&scene.volumes, blueprints::of_volume));
        if world == WorldKind::Boxes {
            faults.extend(instance.check_box_limit(scene));
        }
        if faults.is_empty() {
            faults = instance.add_all(&scene.bodies, |body| blueprints::of_body(body, &layers));
        }
        instance.list_movers();
        if faults.is_empty() { Ok(instance) } else { Err(faults) }
    }

    /// Loads the level with the call that a game makes.
    fn load_level(&mut self, scene: &Scene) -> Result<(), Vec<Diagnostic>> {
        let Some(name) = &scene.level else { return Ok(()) };
        let span = scene.settings.line(key::LEVEL.name);
        let loaded = self.simulation.load_level(name.as_str());
        loaded.map_err(|error| vec![simulation_error(error, &format!("the level `{name}`"), span)])?;
        self.name_level_things(scene);
        Ok(())
    }

    /// Learns the names of the level's things. Call it again after a reload, which may have changed them.
    pub fn name_level_things(&mut self, scene: &Scene) {
        let Some(name) = scene.level.as_deref() else { return };
        let simulation = &self.simulation;
        let placements = simulation.pack().level(name).into_iter().flat_map(|level| level.placements());
        let named = Vec::from_iter(placements.filter_map(|placed| {
            Some((
                SmolStr::new(placed.name()),
                simulation.level_thing(name, placed.id()).ok()?,
                placed.blueprint(),
            ))
        }));
        for (name, thing, blueprint) in named {
            self.name_thing(thing, name, scene.settings.line(key::LEVEL.name), blueprint);
        }
        self.list_movers();
    }

    fn name_thing(&mut self, thing: Thing, name: SmolStr, span: Span, blueprint: Blueprint) {
        self.stances.extend(blueprint.stance.as_deref().map(|stance| (Id::of(stance), stance.into())));
        self.things.insert(name.clone(), thing);
        self.objects.insert(thing, SceneObject { name, span, blueprint });
    }

    fn list_movers(&mut self) {
        let movers = self.things.iter().filter(|(_, thing)| matches!(thing.kind(), Kind::Body | Kind::Prop));
        self.movers = movers.map(|(name, &thing)| (name.clone(), thing)).collect();
    }

    fn add_all<T>(&mut self, all: &[Located<T>], blueprint_of: impl Fn(&T) -> Blueprint) -> Vec<Diagnostic> {
        let mut faults = Vec::new();
        for located in all {
            let blueprint = blueprint_of(located);
            match self.simulation.add_blueprint(&blueprint) {
                Ok(thing) => self.name_thing(thing, located.name.clone(), located.span, blueprint),
                Err(error) => {
                    faults.push(simulation_error(error, &format!("`{}`", located.name), located.span))
                }
            }
        }
        faults
    }

    /// Sets a spin, unless the world would only stop it again at the next tick.
    pub(super) fn set_spin(&mut self, thing: Thing, spin: [f64; 3]) -> Result<(), Error> {
        if spin != [0.0; 3] && thing.kind() == Kind::Solid && self.simulation.world::<Boxes>().is_some() {
            return Err(Error::Unsupported("the world of boxes holds no solid that turns"));
        }
        self.simulation.set_spin(thing, spin)
    }

    fn check_box_limit(&self, scene: &Scene) -> Option<Diagnostic> {
        let of_kind = |kind| self.things.values().filter(move |thing| thing.kind() == kind);
        let pieces = of_kind(Kind::Solid).filter_map(|&solid| self.simulation.pieces(solid).ok());
        let boxes: usize = pieces.map(|pieces| pieces.len()).sum();
        let shots = scene.events.iter().filter(|event| event.projectile.is_some()).count();
        let sight_checks = scene
            .expectations
            .iter()
            .filter(|expectation| expectation.until.is_some())
            .map(|expectation| expectation.sees.len() + expectation.unseen.len());
        let each_tick = scene.bodies.len()
            + of_kind(Kind::Body).count()
            + of_kind(Kind::Prop).count()
            + shots
            + sight_checks.sum::<usize>();
        let casts = u64::from(scene.settings.ticks + 1) * each_tick as u64 + scene.queries.len() as u64;
        (casts.saturating_mul(boxes as u64) > MAX_BOX_TESTS).then(|| {
            Diagnostic::new(Code::Limit, "this scene is too large for the world of boxes")
                .label(scene.settings.line("ticks"), "")
                .note(format!(
                    "on every tick, all that moves would be tested against each of {}",
                    words::counted(boxes, "box")
                ))
                .help("shorten it, or leave out `--world boxes`")
        })
    }
}

/// The names of the collision layers, in the order of their bits. A level's come first, since its bits are baked.
fn collision_layers(scene: &Scene, pack: &Generation) -> Vec<SmolStr> {
    let mut layers = vec![SmolStr::new(DEFAULT_LAYER)];
    layers.extend(pack.pack().collision_layers().skip(1).filter(|_| scene.level.is_some()).map(SmolStr::new));
    let filters =
        scene.solids.iter().map(|solid| &solid.filter).chain(scene.bodies.iter().map(|body| &body.filter));
    let own: BTreeSet<SmolStr> =
        filters.flat_map(|filter| filter.layers.iter().flatten()).map(SmolStr::new).collect();
    let new = Vec::from_iter(own.into_iter().filter(|layer| !layers.contains(layer)));
    [layers, new].concat()
}
