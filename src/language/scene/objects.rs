//! The fields of the solids, volumes, bodies and markers that a scene or a level starts with.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{MAX_COORDINATE, MAX_SPEED, one, yes};
use crate::language::solids::Sizes;
use crate::language::types::Stop;

#[derive(Debug, Deserialize, JsonSchema)]
pub struct SceneSolid {
    /// The corner of the box with the lowest X, Y and Z, in metres. The box lines up with the world's axes.
    #[schemars(extend("x-role" = "marker", "x-most" = MAX_COORDINATE, "x-for" = ["box"], "x-required" = true))]
    pub min: Option<[f64; 3]>,
    /// The corner of the box with the highest X, Y and Z.
    #[schemars(extend("x-role" = "marker", "x-most" = MAX_COORDINATE, "x-for" = ["box"], "x-required" = true))]
    pub max: Option<[f64; 3]>,
    /// In place of a box: a built-in solid, which stands on `at`.
    #[schemars(extend("x-for" = ["shape"]))]
    pub shape: Option<Sizes>,
    /// In place of a box: a model type of the project.
    #[schemars(extend("x-role" = "placed"))]
    pub model: Option<String>,
    /// What the solid blocks. By default, a box or a shape stops all five, and a model stops whatever its
    /// type stops.
    pub stops: Option<Vec<Stop>>,
    /// Where its origin is, in metres.
    #[serde(default)]
    #[schemars(extend("x-role" = "marker", "x-most" = MAX_COORDINATE, "x-for" = ["shape", "model", "prop"]))]
    pub at: [f64; 3],
    /// How far the solid is turned about Y, in degrees. At 90, the solid's own +Z points along +X.
    #[schemars(extend("x-for" = ["shape", "model", "prop"]))]
    pub yaw: Option<f64>,
    /// In place of `yaw`: a rotation in degrees about the fixed X, Y and Z axes. Z applies first, then X,
    /// then Y.
    #[schemars(extend("x-for" = ["shape", "model", "prop"]))]
    pub rotation: Option<[f64; 3]>,
    /// A multiplier for its size.
    #[serde(default = "one")]
    #[schemars(range(min = 0.001, max = 1000), extend("x-for" = ["shape", "model", "prop"]))]
    pub scale: f64,
    /// The solid's velocity, in m/s. A prop only starts at this velocity. Any other solid keeps moving, as a
    /// lift.
    #[serde(default)]
    #[schemars(extend("x-most" = MAX_SPEED))]
    pub velocity: [f64; 3],
    /// In place of `velocity`: the points that the solid travels through and back again, for ever. Each point
    /// is a position in the world for the solid's origin, or for a box's `min` corner.
    #[serde(default)]
    #[schemars(extend("x-role" = "marker", "x-list" = "ordered", "x-for" = ["box", "shape", "model"]))]
    pub path: Vec<Point>,
    /// How fast it follows its `path`, in m/s.
    #[serde(default = "one")]
    #[schemars(range(min = 0.001, max = MAX_SPEED), extend("x-for" = ["box", "shape", "model"]))]
    pub speed: f64,
    /// The seconds that the solid waits on reaching either end of its `path`. There is no wait at the start.
    #[serde(default)]
    #[schemars(range(min = 0, max = 1_000_000), extend("x-for" = ["box", "shape", "model"]))]
    pub wait: f64,
    /// `false` starts it switched off, so that it neither moves nor collides.
    #[serde(default = "yes")]
    pub active: bool,
    /// How the solid affects a body that walks on it. These values replace those of the solid's type and
    /// parts.
    pub surface: Option<SolidSurface>,
    /// How fast the solid spins, in degrees a second about X, Y and Z. A prop turns about its centre, and any
    /// other solid turns about its `pivot`.
    #[serde(default)]
    #[schemars(extend("x-most" = MAX_SPEED))]
    pub spin: [f64; 3],
    /// The point that the solid spins about, such as a door's hinge, in the solid's own coordinates. The
    /// default is the solid's origin, or the middle of a box.
    #[schemars(extend("x-most" = MAX_COORDINATE, "x-for" = ["box", "shape", "model"]))]
    pub pivot: Option<[f64; 3]>,
    /// The velocity of the solid's surface, in m/s along the solid's own axes. The solid stays where it is,
    /// and carries whatever stands on it.
    #[serde(default)]
    #[schemars(extend("x-most" = MAX_SPEED, "x-for" = ["box", "shape", "model"]))]
    pub conveyor: [f64; 3],
    /// Replaces the type's `physics.mass`, in kilograms.
    #[schemars(extend("exclusiveMinimum" = 0, "maximum" = 1e9, "x-for" = ["prop"]))]
    pub mass: Option<f64>,
    /// Replaces the type's `physics.friction`.
    #[schemars(range(min = 0, max = 1), extend("x-for" = ["prop"]))]
    pub friction: Option<f64>,
    /// Replaces the type's `physics.restitution`, which is how much the prop bounces.
    #[schemars(range(min = 0, max = 1), extend("x-for" = ["prop"]))]
    pub restitution: Option<f64>,
    /// Replaces the type's `physics.gravity`, which is whether the prop falls.
    #[schemars(extend("x-for" = ["prop"]))]
    pub gravity: Option<bool>,
    /// Whether the prop is held. A held prop does not fall, and cannot be pushed.
    #[serde(default)]
    #[schemars(extend("x-for" = ["prop"]))]
    pub held: bool,
    #[serde(flatten)]
    pub filter: LayerFilter,
    /// For a level's own collision: its position among the layout's colliders. `min` and `max` are then its bounds.
    #[serde(rename = "#collider")]
    #[schemars(skip)]
    pub collider: Option<u32>,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(transparent)]
pub struct Point(#[schemars(extend("x-most" = MAX_COORDINATE))] pub [f64; 3]);

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
pub struct SceneMarker {
    /// Where it is, in metres.
    #[schemars(extend("x-most" = MAX_COORDINATE))]
    pub at: [f64; 3],
    /// The way that the marker faces, in degrees. A body or solid that is placed `at` the marker faces the
    /// same way, unless it has its own `yaw` or `rotation`.
    #[serde(default)]
    pub yaw: f64,
    /// A body is at the marker when its feet are within this many metres.
    #[serde(default = "default_radius")]
    #[schemars(extend("exclusiveMinimum" = 0, "maximum" = MAX_COORDINATE))]
    pub radius: f64,
}

pub(super) fn default_radius() -> f64 {
    0.5
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
pub struct SolidSurface {
    /// A multiplier for the friction and acceleration of a body that stands on it.
    #[schemars(range(min = 0, max = 100))]
    pub grip: Option<f64>,
    /// A multiplier for the top speed of a body that stands on it.
    #[schemars(range(min = 0, max = 100))]
    pub speed: Option<f64>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct LayerFilter {
    /// The collision layers that it belongs to. You can make up any names. The default is the layer called
    /// `default`.
    #[schemars(extend("x-role" = "layer"))]
    pub layers: Option<Vec<String>>,
    /// The collision layers that it collides with. The default is every layer. Leave out the layer `default`,
    /// and the body or prop falls through the level.
    #[schemars(extend("x-role" = "layer", "x-for" = ["body", "prop"]))]
    pub mask: Option<Vec<String>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum VolumeKind {
    /// Bodies swim in it, or sink.
    Liquid,
    /// Bodies climb in it.
    Ladder,
    /// Teleports any body or prop that touches it. `to` is the destination.
    Portal,
    /// Reports what touches it, and does nothing else.
    Trigger,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct SceneVolume {
    /// The kind of volume.
    pub kind: VolumeKind,
    /// The corner of the box with the lowest X, Y and Z, in metres, before the box is turned.
    #[schemars(extend("x-role" = "marker", "x-most" = MAX_COORDINATE))]
    pub min: [f64; 3],
    /// The corner of the box with the highest X, Y and Z. The top of a liquid is its surface.
    #[schemars(extend("x-role" = "marker", "x-most" = MAX_COORDINATE))]
    pub max: [f64; 3],
    /// How far the box is turned about its middle, in degrees about Y. At 90, the box's own +Z points along
    /// +X.
    pub yaw: Option<f64>,
    /// In place of `yaw`: a rotation in degrees about the fixed X, Y and Z axes. Z applies first, then X,
    /// then Y.
    pub rotation: Option<[f64; 3]>,
    /// The liquid's name, as types write it in `swims_in` and `breathes_in`.
    #[serde(default = "water")]
    #[schemars(extend("x-role" = "liquid", "x-for" = ["liquid"]))]
    pub liquid: String,
    /// The health that a body loses for each second in the liquid.
    #[serde(default)]
    #[schemars(range(min = 0), extend("x-for" = ["liquid"]))]
    pub harm: f64,
    /// The velocity of the liquid's flow, in m/s.
    #[serde(default)]
    #[schemars(extend("x-most" = MAX_SPEED, "x-for" = ["liquid"]))]
    pub current: [f64; 3],
    /// Where the portal puts a body's feet.
    #[schemars(extend("x-role" = "marker", "x-most" = MAX_COORDINATE, "x-for" = ["portal"], "x-required" = true))]
    pub to: Option<[f64; 3]>,
}

fn water() -> String {
    "water".to_owned()
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum SteerMode {
    /// The body takes the velocity that it wants at once, which suits an enemy or a script.
    #[default]
    Direct,
    /// The body speeds up and slows down as a player does, with acceleration, friction and air control.
    Player,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct SceneBody {
    /// The type that the body starts with.
    #[schemars(extend("x-role" = "spawned"))]
    pub r#type: String,
    /// Where its feet are, in metres.
    #[serde(default)]
    #[schemars(extend("x-role" = "marker", "x-most" = MAX_COORDINATE))]
    pub at: [f64; 3],
    /// How the body follows an event's `move`. A `"direct"` body takes that velocity at once, and a
    /// `"player"` has to accelerate.
    #[serde(default)]
    pub steer: SteerMode,
    /// The way that it faces, in degrees: 0 is +Z, and 90 is +X.
    #[serde(default)]
    pub yaw: f64,
    /// How far up it looks, in degrees.
    #[serde(default)]
    #[schemars(range(min = -90, max = 90))]
    pub pitch: f64,
    /// The stance that the body starts in. The body keeps this stance until an event has `clear_stance`.
    #[schemars(extend("x-role" = "stance"))]
    pub stance: Option<String>,
    /// Its velocity at the start, in m/s.
    #[serde(default)]
    #[schemars(extend("x-most" = MAX_SPEED))]
    pub velocity: [f64; 3],
    /// `false` starts it switched off, so that it neither moves nor collides.
    #[serde(default = "yes")]
    pub active: bool,
    /// A multiplier for the size of this one body.
    #[serde(default = "one")]
    #[schemars(range(min = 0.001, max = 1000))]
    pub scale: f64,
    /// A multiplier for the speed of this one body.
    #[serde(default = "one")]
    #[schemars(range(min = 0, max = 1000))]
    pub speed: f64,
    /// Replaces the type's `step_height` for this one body, in metres.
    #[schemars(range(min = 0, max = 1000))]
    pub step_height: Option<f64>,
    /// Replaces the type's `max_slope` for this one body, in degrees.
    #[schemars(range(min = 0, max = 90))]
    pub max_slope: Option<f64>,
    /// Replaces the type's `health` for this one body.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub health: Option<f64>,
    #[serde(flatten)]
    pub filter: LayerFilter,
}
