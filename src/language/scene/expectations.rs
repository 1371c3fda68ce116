//! The fields of an `[[expect]]` table, which says what must be true for a scene to pass.

use schemars::JsonSchema;
use serde::Deserialize;

use super::MAX_TICKS;

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum ExpectedNumber {
    Near(f64),
    Between {
        /// The lowest value that passes.
        min: Option<f64>,
        /// The highest value that passes.
        max: Option<f64>,
    },
}

impl ExpectedNumber {
    /// The lowest and highest values that pass. `within` is the margin around a single number.
    pub fn range(self, within: f64) -> (Option<f64>, Option<f64>) {
        match self {
            ExpectedNumber::Near(value) => (Some(value - within), Some(value + within)),
            ExpectedNumber::Between { min, max } => (min, max),
        }
    }
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum ExpectedVector {
    All([f64; 3]),
    Some {
        /// Along X.
        x: Option<ExpectedNumber>,
        /// Along Y, which is up.
        y: Option<ExpectedNumber>,
        /// Along Z.
        z: Option<ExpectedNumber>,
    },
}

impl ExpectedVector {
    /// Returns what is expected along X, Y and Z.
    pub fn each(self) -> [Option<ExpectedNumber>; 3] {
        match self {
            ExpectedVector::All(all) => all.map(|value| Some(ExpectedNumber::Near(value))),
            ExpectedVector::Some { x, y, z } => [x, y, z],
        }
    }
}

#[derive(JsonSchema)]
#[serde(rename_all = "lowercase")]
#[expect(dead_code, reason = "only its schema is used")]
enum ModeName {
    /// Walking, jumping or falling.
    Foot,
    /// Swimming.
    Swim,
    /// On a ladder.
    Climb,
    /// Gripping a wall.
    Wall,
    /// Flying.
    Fly,
}

#[derive(JsonSchema)]
#[serde(rename_all = "lowercase")]
#[expect(dead_code, reason = "only its schema is used")]
enum RopeState {
    /// The rope has not been fired, or has let go.
    None,
    /// The hook is on its way.
    Flying,
    /// The hook has caught, and pulls.
    Attached,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Expectation {
    /// The expectation is checked after this tick, before that tick's events. The default is the end of the
    /// scene, or for a query, the query's tick. With `until`, the default is the start.
    #[schemars(range(max = MAX_TICKS))]
    pub tick: Option<u32>,
    /// The expectation must be true after every tick from `tick` to this tick.
    #[schemars(range(max = MAX_TICKS), extend("x-for" = ["body", "box", "shape", "model", "prop"]))]
    pub until: Option<u32>,
    /// The body or prop to check.
    #[schemars(extend("x-role" = "mover"))]
    pub body: Option<String>,
    /// In place of `body`: the solid or prop to check.
    #[schemars(extend("x-role" = "solid"))]
    pub solid: Option<String>,
    /// In place of `body`: the query whose latest answer to check.
    #[schemars(extend("x-role" = "query"))]
    pub query: Option<String>,
    /// The margin of error for each expected number. A range, such as `{ min = 8 }`, gets no margin.
    #[serde(default = "default_tolerance")]
    #[schemars(range(min = 0))]
    pub within: f64,
    /// The expected position, in metres, of a body's feet, a solid's origin, a box's `min` corner or a
    /// query's hit. With a marker's name, anywhere within the marker's `radius` passes, unless you write
    /// `within`.
    #[schemars(extend("x-role" = "marker"))]
    pub at: Option<ExpectedVector>,
    /// The marker that `at` names, and its radius, if that radius counts.
    #[schemars(skip)]
    pub marker: Option<String>,
    #[schemars(skip)]
    pub radius: Option<f64>,
    /// The position must be inside a box, and this is the corner with the lowest X, Y and Z.
    #[schemars(extend("x-role" = "marker"))]
    pub min: Option<[f64; 3]>,
    /// The corner of that box with the highest X, Y and Z.
    #[schemars(extend("x-role" = "marker"))]
    pub max: Option<[f64; 3]>,
    /// The velocity, in m/s. For a body that stands on a lift, the lift's velocity is not included.
    #[schemars(extend("x-for" = ["body", "box", "shape", "model", "prop"]))]
    pub velocity: Option<ExpectedVector>,
    /// The speed in any direction, in m/s.
    #[schemars(extend("x-for" = ["body", "box", "shape", "model", "prop"]))]
    pub speed: Option<ExpectedNumber>,
    /// The horizontal speed, in m/s.
    #[schemars(extend("x-for" = ["body", "box", "shape", "model", "prop"]))]
    pub ground_speed: Option<ExpectedNumber>,
    /// The way that it faces, in degrees: 0 is +Z, and 90 is +X. Whole turns make no difference.
    #[schemars(extend("x-for" = ["body", "box", "shape", "model", "prop"]))]
    pub yaw: Option<ExpectedNumber>,
    /// Whether it stands on something.
    #[schemars(extend("x-for" = ["body"]))]
    pub grounded: Option<bool>,
    /// Whether the prop is asleep. Props sleep only if the scene has `sleep = true`.
    #[schemars(extend("x-for" = ["prop"]))]
    pub asleep: Option<bool>,
    /// The solid or other body that the body stands on.
    #[schemars(extend("x-role" = "target", "x-for" = ["body"]))]
    pub stands_on: Option<String>,
    /// The solid or other body that last blocked the body's way.
    #[schemars(extend("x-role" = "target", "x-for" = ["body"]))]
    pub stopped_by: Option<String>,
    /// How the body is moving. `"foot"` includes jumping and falling.
    #[schemars(with = "Option<ModeName>", extend("x-for" = ["body"]))]
    pub mode: Option<String>,
    /// The stance that it is in.
    #[schemars(extend("x-role" = "stance", "x-for" = ["body"]))]
    pub stance: Option<String>,
    /// The type that it wears, such as `"spider"` or, under an `override`, `"soldier+bloated"`.
    #[schemars(extend("x-role" = "worn", "x-for" = ["body"]))]
    pub wears: Option<String>,
    /// The body must have these statuses and no others. `[]` means no statuses.
    #[schemars(extend("x-role" = "status", "x-list" = "bare", "x-for" = ["body"]))]
    pub statuses: Option<Vec<String>>,
    /// The height of its present shape, in metres.
    #[schemars(extend("x-for" = ["body"]))]
    pub height: Option<ExpectedNumber>,
    /// The height of its eyes above its feet, in metres.
    #[schemars(extend("x-for" = ["body"]))]
    pub eye_height: Option<ExpectedNumber>,
    /// Whether a change of shape is waiting for room.
    #[schemars(extend("x-for" = ["body"]))]
    pub resizing: Option<bool>,
    /// Whether it is alive.
    #[schemars(extend("x-for" = ["body"]))]
    pub alive: Option<bool>,
    /// The health that it has left.
    #[schemars(extend("x-for" = ["body"]))]
    pub health: Option<ExpectedNumber>,
    /// The seconds of breath that it has left.
    #[schemars(extend("x-for" = ["body"]))]
    pub breath: Option<ExpectedNumber>,
    /// The seconds of sprint that it has left.
    #[schemars(extend("x-for" = ["body"]))]
    pub stamina: Option<ExpectedNumber>,
    /// The state of its grapple rope.
    #[schemars(with = "Option<RopeState>", extend("x-for" = ["body"]))]
    pub rope: Option<String>,
    /// Things that the body or prop must have touched by now. It may have touched others too. `[]` means that
    /// it has touched no body, prop or trigger, though it may have touched the ground or a wall.
    #[schemars(extend("x-role" = "thing", "x-list" = "bare", "x-for" = ["body", "prop"]))]
    pub touched: Option<Vec<String>>,
    /// Things that the body or prop must not have touched yet.
    #[serde(default)]
    #[schemars(extend("x-role" = "thing", "x-list" = "bare", "x-for" = ["body", "prop"]))]
    pub untouched: Vec<String>,
    /// Bodies that this body must see. They must be within its `sight.range` and `sight.field_of_view`, with
    /// nothing in the way.
    #[serde(default)]
    #[schemars(extend("x-role" = "body", "x-list" = "bare", "x-for" = ["body"]))]
    pub sees: Vec<String>,
    /// Bodies that this body must not see.
    #[serde(default)]
    #[schemars(extend("x-role" = "body", "x-list" = "bare", "x-for" = ["body"]))]
    pub unseen: Vec<String>,
    /// Whether the query hit anything.
    #[schemars(extend("x-for" = ["ray", "cast"]))]
    pub hit: Option<bool>,
    /// The body or solid that the query hit.
    #[schemars(extend("x-role" = "target", "x-for" = ["ray", "cast"]))]
    pub target: Option<String>,
    /// The part that a query hit, or that a body stands on.
    #[schemars(extend("x-role" = "part", "x-for" = ["body", "ray", "cast"]))]
    pub part: Option<String>,
    /// The glTF material that a query hit, or that a body stands on. The model needs `materials = true`.
    #[schemars(extend("x-for" = ["body", "ray", "cast"]))]
    pub material: Option<String>,
    /// The distance from the query's start to the hit, in metres.
    #[schemars(extend("x-for" = ["ray", "cast"]))]
    pub distance: Option<ExpectedNumber>,
    /// The direction in which the surface faces at the hit.
    #[schemars(extend("x-for" = ["ray", "cast"]))]
    pub normal: Option<ExpectedVector>,
    /// If the query started inside the thing that it hit: how deep inside, in metres.
    #[schemars(extend("x-for" = ["ray", "cast"]))]
    pub depth: Option<ExpectedNumber>,
}

impl Expectation {
    /// The name of the body, solid or prop that the expectation is about.
    pub fn subject(&self) -> Option<&str> {
        self.body.as_deref().or(self.solid.as_deref())
    }

    /// The lowest and highest coordinates that `at`, `min` and `max` together allow along one axis.
    pub fn position_range(&self, axis: usize, within: f64) -> (Option<f64>, Option<f64>) {
        let (low, high) = self.at.and_then(|at| at.each()[axis]).map_or((None, None), |at| at.range(within));
        let low = low.into_iter().chain(self.min.map(|min| min[axis])).reduce(f64::max);
        (low, high.into_iter().chain(self.max.map(|max| max[axis])).reduce(f64::min))
    }
}

/// The default for `within`. A body at rest can be up to this far from the surface that it stands on.
fn default_tolerance() -> f64 {
    0.01
}
