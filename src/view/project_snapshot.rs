//! The compiler's results as the server holds them. Each response is made from one snapshot, even if a file
//! is saved meanwhile.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use bodyc_runtime::blueprint::Setting;
use bodyc_runtime::{Generation, Level};
use bodyc_sim::Spawn;
use serde::Serialize;
use serde_json::{Value as Json, json};

use super::model_surfaces::ModelSurfaces;
use super::reach_cache::ReachCache;
use crate::compiler::{Compiler, GenerationProgress};
use crate::diagnostic::words;
use crate::language::scene::{DEFAULT_TICK_RATE, Scene, SteerMode};
use crate::parse::short_name;
use crate::resolve::Graph;
use crate::scene::{Run, WorldKind};

#[derive(Clone)]
pub struct ProjectSnapshot {
    /// The number of results that the compiler has given. It is 0 until the first.
    pub revision: u64,
    pub latest: Arc<Compiler>,
    /// The last result that had no errors.
    pub good: Option<GoodBuild>,
    pub models: Arc<ModelSurfaces>,
    /// Counts the changes to models that a page has drawn.
    pub models_revision: u64,
    pub generating: Option<GenerationProgress>,
}

/// A result of the compiler that had no errors, with its pack.
#[derive(Clone)]
pub struct GoodBuild {
    pub revision: u64,
    pub compiler: Arc<Compiler>,
    pub pack: Generation,
    /// Each scene that is valid now or was valid in an earlier build, by path; and each level, by its full name.
    scenes: Arc<BTreeMap<String, RunnableScene>>,
}

/// A scene, with the build that it was checked against.
#[derive(Clone)]
pub struct RunnableScene {
    scene: Arc<Scene>,
    pub compiler: Arc<Compiler>,
    pub pack: Generation,
    pub reach: Arc<ReachCache>,
    /// What came of running it. Later builds share this until the scene or the pack changes.
    pub result: Arc<OnceLock<Option<SceneResult>>>,
    /// Whether the scene's file now has errors, so that this is its last good version.
    pub is_stale: bool,
    /// Whether it has no file, and only shows a level.
    pub is_level: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum SceneResult {
    Passes,
    Fails,
    HasErrors,
    ExpectsNothing,
    /// It was too long to run to its end, and nothing had failed by then.
    CutShort,
}

impl ProjectSnapshot {
    pub fn new(compiler: &Compiler) -> ProjectSnapshot {
        let latest = Arc::new(compiler.clone());
        ProjectSnapshot {
            revision: 0,
            latest,
            good: None,
            models: Arc::default(),
            models_revision: 0,
            generating: None,
        }
    }

    /// Returns the message that `/news` pushes to each page, from which the page works out what to request.
    pub fn news(&self) -> Json {
        let project = self.latest.project();
        let folder = project.root.file_name().unwrap_or(project.root.as_os_str()).to_string_lossy();
        json!({
            "project": project.only.as_deref().unwrap_or(&folder),
            "revision": self.revision,
            "good": self.good.as_ref().map_or(0, |build| build.revision),
            "models": self.models_revision,
            "generating": self.generating,
        })
    }

    pub fn build(&self) -> Result<&GoodBuild, String> {
        self.good.as_ref().ok_or_else(|| "the project has not yet compiled without errors".to_owned())
    }
}

impl GoodBuild {
    pub fn new(
        revision: u64,
        compiler: Arc<Compiler>,
        pack: Generation,
        before: Option<&GoodBuild>,
    ) -> GoodBuild {
        let with_same_pack = before.filter(|before| before.pack.pack().as_bytes() == pack.pack().as_bytes());
        // The compiler makes a new `Scene` whenever its file, a type or a setting is edited.
        let known_result = |path: &str, scene: &Arc<Scene>| {
            let earlier = with_same_pack?.scenes.get(path)?;
            Arc::ptr_eq(&earlier.scene, scene).then(|| earlier.result.clone())
        };
        let runnable_scene = |path: &str, scene: Option<Arc<Scene>>| match scene {
            Some(scene) => Some(RunnableScene {
                result: known_result(path, &scene).unwrap_or_default(),
                scene,
                compiler: compiler.clone(),
                pack: pack.clone(),
                reach: Arc::default(),
                is_stale: false,
                is_level: false,
            }),
            None => Some(RunnableScene { is_stale: true, ..before?.scenes.get(path)?.clone() }),
        };
        let scenes = compiler.scenes().iter().filter_map(|loaded| {
            Some((loaded.file().path.clone(), runnable_scene(&loaded.file().path, loaded.scene.clone())?))
        });
        let levels = compiler.analysis().into_iter().flat_map(|analysis| {
            let nodes = analysis
                .graph
                .bake_list
                .levels
                .iter()
                .map(|&node| &analysis.graph.types.node(node).definition);
            nodes.filter_map(|definition| {
                let name = short_name(&definition.name);
                let scene = Scene::of_level(
                    name,
                    definition.span,
                    ticks_to_show(pack.pack().level(name).ok()?),
                    DEFAULT_TICK_RATE,
                )?;
                let runnable =
                    RunnableScene { is_level: true, ..runnable_scene(&definition.name, Some(scene.into()))? };
                Some((definition.name.to_string(), runnable))
            })
        });
        GoodBuild { scenes: Arc::new(scenes.chain(levels).collect()), revision, compiler, pack }
    }

    pub fn runnable(&self, path: &str) -> Result<&RunnableScene, String> {
        self.scenes.get(path).ok_or_else(|| match self.has_scene_file(path) {
            true => "it has errors".to_owned(),
            false => format!("there is no scene `{}`", words::clipped(path)),
        })
    }

    pub fn has_scene_file(&self, path: &str) -> bool {
        self.compiler.scenes().iter().any(|loaded| loaded.file().path == path)
    }

    pub fn graph(&self) -> &Graph {
        &self.compiler.analysis().expect("what was baked was analysed").graph
    }
}

impl RunnableScene {
    pub fn start(&self) -> Result<Run, String> {
        Run::new(self.scene.clone(), self.pack.clone(), WorldKind::Solids)
            .map_err(|faults| faults.into_iter().next().map(|error| error.message).unwrap_or_default())
    }

    pub fn text(&self) -> &str {
        if self.is_level { "" } else { &self.compiler.sources()[self.scene.settings.span.file].text }
    }

    /// Returns the bodies that a user can take over: those steered as players first, and otherwise in written
    /// order. Of the level's bodies, only players count.
    pub fn drivable_bodies(&self) -> Vec<&str> {
        let mut bodies = Vec::from_iter(&self.scene.bodies);
        bodies.sort_by_key(|body| (body.steer != SteerMode::Player, body.span.start));
        let placed = self.level().into_iter().flat_map(|level| level.placements());
        let players = placed.filter(|placed| placed.blueprint().flag(Setting::Steer) == Some(true));
        bodies.into_iter().map(|body| body.name.as_str()).chain(players.map(|placed| placed.name())).collect()
    }

    /// Where a body starts if the scene has none to take over: at the level's likeliest marker, or else at the origin.
    pub fn spawn_point(&self) -> Spawn {
        let markers = self.level().into_iter().flat_map(|level| level.markers());
        let entrances = ["start", "entrance", "spawn"];
        let rank = |name: &str| entrances.iter().position(|&it| it == name).unwrap_or(entrances.len());
        let first = markers.min_by_key(|marker| (rank(marker.name), marker.name));
        first.map_or_else(Spawn::default, |marker| Spawn::at(marker.position).yaw(marker.yaw))
    }

    pub fn level(&self) -> Option<Level<'_>> {
        self.pack.pack().level(self.scene.level.as_deref()?).ok()
    }
}

/// A level with moving solids is shown for ten seconds, and any other as it starts.
fn ticks_to_show(level: Level<'_>) -> u32 {
    let is_motion =
        |(key, _): &(Setting, _)| matches!(key, Setting::Path | Setting::Velocity | Setting::Spin);
    let moves = level.placements().any(|placed| placed.blueprint().settings.iter().any(is_motion));
    if moves { 10 * DEFAULT_TICK_RATE } else { 0 }
}
