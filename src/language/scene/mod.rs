//! The fields of scene files, as structs whose doc comments become the schema and the manual's reference.

mod events_and_queries;
mod expectations;
mod objects;
mod reach;
mod section;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use schemars::JsonSchema;
use serde::Deserialize;
use smol_str::SmolStr;

pub use self::events_and_queries::{
    Button, Explosion, ProjectileLaunch, QueryKind, RopeAction, SceneEvent, SceneQuery,
};
pub use self::expectations::{Expectation, ExpectedNumber, ExpectedVector};
pub use self::objects::{
    LayerFilter, SceneBody, SceneMarker, SceneSolid, SceneVolume, SteerMode, VolumeKind,
};
pub use self::reach::{Aid, SceneReach};
pub use self::section::{Located, Section};
use super::field::Kind;
use super::tables::{Class, allow};
use super::value::{Entry, Value};
use super::{from_schema, key};
use crate::diagnostic::CodeSet;
use crate::source::Span;

pub const SUFFIX: &str = ".scene.toml";
pub const DEFAULT_TICK_RATE: u32 = 60;
pub const MIN_TICK_RATE: u32 = 20;
pub const MAX_TICK_RATE: u32 = 240;
/// The collision layer of anything that names no layer.
pub const DEFAULT_LAYER: &str = "default";

const MAX_TICKS: u32 = 1_000_000;
/// The largest coordinate that a scene may write, in metres.
pub const MAX_COORDINATE: f64 = 1e6;
/// The largest speed or acceleration that a scene may write along one axis.
const MAX_SPEED: f64 = 1e4;

/// The field model of a scene file: which keys it may hold, and their types.
pub static KIND: LazyLock<Kind> = LazyLock::new(|| {
    let mut fields = from_schema::fields::<SceneFields>(Class::Model.name());
    fields.push(allow());
    Kind::Table(fields)
});

#[derive(JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
struct SceneFields {
    #[serde(flatten)]
    settings: SceneSettings,
    /// A level of the project to load first. The scene adds to the level, and can name the level's things and
    /// markers.
    #[schemars(extend("x-role" = "level"))]
    level: Option<String>,
    /// Boxes, built-in shapes and placed models. A model that is not immovable is a prop.
    #[serde(default)]
    solid: BTreeMap<String, SceneSolid>,
    /// Boxes that bodies move through: liquids, ladders, portals and triggers.
    #[serde(default)]
    volume: BTreeMap<String, SceneVolume>,
    /// The creatures.
    #[serde(default)]
    body: BTreeMap<String, SceneBody>,
    /// Named places. You can write a marker's name in place of a point's coordinates.
    #[serde(default)]
    marker: BTreeMap<String, SceneMarker>,
    /// What happens during the scene. Events of the same tick apply in the order in which they are written.
    #[serde(default)]
    #[schemars(extend("x-list" = "ordered"))]
    event: Vec<SceneEvent>,
    /// Questions put to the world, such as what a shot would hit.
    #[serde(default)]
    #[schemars(extend("x-list" = "ordered"))]
    query: Vec<SceneQuery>,
    /// What must be true for the scene to pass.
    #[serde(default)]
    #[schemars(extend("x-list" = "ordered"))]
    expect: Vec<Expectation>,
    /// Tests of whether a body type can get from one place to another. Each search starts from the end of the
    /// scene.
    #[serde(default)]
    #[schemars(extend("x-list" = "ordered"))]
    reach: Vec<SceneReach>,
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
pub struct SceneSettings {
    /// How long the scene runs, in ticks. This key is required unless the scene has a `[[reach]]`.
    #[serde(default)]
    #[schemars(range(max = MAX_TICKS))]
    pub ticks: u32,
    /// How many ticks make a second. Use the rate that the game runs at.
    #[serde(default = "default_tick_rate")]
    #[schemars(range(min = MIN_TICK_RATE, max = MAX_TICK_RATE))]
    pub tick_rate: u32,
    /// The acceleration of gravity, in m/s². Bodies stay upright along +Y, whichever way gravity points.
    #[serde(default = "default_gravity")]
    #[schemars(extend("x-most" = MAX_SPEED))]
    pub gravity: [f64; 3],
    /// Whether bodies that overlap are eased apart.
    #[serde(default = "yes")]
    pub spacing: bool,
    /// Whether a prop that has rested for half a second sleeps until something disturbs it.
    #[serde(default)]
    pub sleep: bool,
}

fn default_tick_rate() -> u32 {
    DEFAULT_TICK_RATE
}

fn default_gravity() -> [f64; 3] {
    [0.0, -22.6, 0.0]
}

fn yes() -> bool {
    true
}

fn one() -> f64 {
    1.0
}

/// A scene that has passed every check. Each name in it refers to something that exists, and has that thing's
/// own spelling.
#[derive(Debug)]
pub struct Scene {
    pub settings: Located<SceneSettings>,
    pub allow: CodeSet,
    pub level: Option<SmolStr>,
    /// Solids, volumes, bodies and markers are sorted by name. The level's are not among them.
    pub solids: Vec<Located<SceneSolid>>,
    pub volumes: Vec<Located<SceneVolume>>,
    pub bodies: Vec<Located<SceneBody>>,
    pub markers: Vec<Located<SceneMarker>>,
    /// Events, queries and expectations are in the order in which they were written.
    pub events: Vec<Located<SceneEvent>>,
    pub queries: Vec<Located<SceneQuery>>,
    pub expectations: Vec<Located<Expectation>>,
    pub reaches: Vec<Located<SceneReach>>,
}

impl Scene {
    /// A scene that only loads a level, which is defined at `span`.
    pub fn of_level(name: &str, span: Span, ticks: u32, tick_rate: u32) -> Option<Scene> {
        let values = [
            (key::LEVEL, Value::Text(name.into())),
            (key::TICKS, Value::Number(ticks.into())),
            (key::TICK_RATE, Value::Number(tick_rate.into())),
        ];
        let top = values.into_iter().map(|(key, value)| Entry::new(key.name, span, value)).collect();
        Scene::read(Section { name: "", span, value: &Value::Table(top) })
    }

    /// Reads a scene from its top-level table. Returns `None` if a required key is missing.
    pub fn read(top: Section<'_>) -> Option<Scene> {
        // Only the top-level values are passed to the settings, or the whole scene would be held twice.
        let plain = top.value.entries().iter().filter(|entry| !matches!(entry.value, Value::Table(_)));
        let plain = plain.filter(|entry| {
            ![key::EVENT.id, key::QUERY.id, key::EXPECT.id, key::REACH.id].contains(&entry.id)
        });
        let plain = Value::Table(super::Table(plain.cloned().collect()));
        Some(Scene {
            settings: Located::read(Section { value: &plain, ..top })?,
            allow: top.allowed(),
            level: top.text(key::LEVEL).map(SmolStr::new),
            solids: top.read_all(key::SOLID)?,
            volumes: top.read_all(key::VOLUME)?,
            bodies: top.read_all(key::BODY)?,
            markers: top.read_all(key::MARKER)?,
            events: top.read_all(key::EVENT)?,
            queries: top.read_all(key::QUERY)?,
            expectations: top.read_all(key::EXPECT)?,
            reaches: top.read_all(key::REACH)?,
        })
    }
}
