//! The fields of a `[[reach]]` table, which says whether a body must be able to get somewhere.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::objects::default_radius;
use super::{MAX_COORDINATE, SteerMode, yes};

#[derive(Debug, Deserialize, JsonSchema)]
pub struct SceneReach {
    /// The body type that is asked about.
    #[schemars(extend("x-role" = "spawned"))]
    pub r#type: String,
    /// Where the body's feet start.
    #[schemars(extend("x-role" = "marker", "x-most" = MAX_COORDINATE))]
    pub from: [f64; 3],
    /// Where the body's feet must get to: within a marker's `radius`, or within 0.5 m of a point.
    #[schemars(extend("x-role" = "marker", "x-most" = MAX_COORDINATE))]
    pub to: [f64; 3],
    /// With `true`, the test passes if a way is found. With `false`, the test passes if no way is found. An
    /// undecided search always fails the test.
    #[serde(default = "yes")]
    pub reached: bool,
    /// Statuses that the body has for the whole way.
    #[serde(default)]
    #[schemars(extend("x-role" = "status", "x-list" = "bare"))]
    pub statuses: Vec<String>,
    /// How the body is steered. A `"direct"` body takes the velocity that it wants at once, and a `"player"`
    /// has to accelerate.
    #[serde(default)]
    pub steer: SteerMode,
    /// Other ways in which the game can move the body. The search does not try these aids, so the answer is
    /// undecided if an aid could change it.
    #[serde(default)]
    #[schemars(extend("x-list" = "bare"))]
    pub aids: Vec<Aid>,

    /// This and the fields below come from the markers that `from` and `to` name. No file can write them.
    #[serde(rename = "#from")]
    #[schemars(skip)]
    pub from_marker: Option<String>,
    #[serde(rename = "#yaw", default)]
    #[schemars(skip)]
    pub yaw: f64,
    #[serde(rename = "#to")]
    #[schemars(skip)]
    pub to_marker: Option<String>,
    #[serde(rename = "#radius", default = "default_radius")]
    #[schemars(skip)]
    pub radius: f64,
}

/// Something that a game can move a body with, and that a search does not try.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum), value(rename_all = "snake_case"))]
#[serde(rename_all = "snake_case")]
pub enum Aid {
    /// The grapple rope.
    Rope,
    /// Blasts, as in a rocket jump.
    Blasts,
    /// Root motion, as in a mantle.
    RootMotion,
}
