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
    /// Where its feet start.
    #[schemars(extend("x-role" = "marker", "x-most" = MAX_COORDINATE))]
    pub from: [f64; 3],
    /// Where its feet must get: within a marker's `radius`, or within 0.5 m of a point.
    #[schemars(extend("x-role" = "marker", "x-most" = MAX_COORDINATE))]
    pub to: [f64; 3],
    /// `true` passes if a way is found, and `false` if none is. An undecided search fails both.
    #[serde(default = "yes")]
    pub reached: bool,
    /// Statuses that it has all the way.
    #[serde(default)]
    #[schemars(extend("x-role" = "status", "x-list" = "bare"))]
    pub statuses: Vec<String>,
    /// How it is steered.
    #[serde(default)]
    pub steer: SteerMode,
    /// What else the game moves it with. An answer that could depend on one is undecided.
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
