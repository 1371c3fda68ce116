//! The fields of shapes, stances and parts.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::key::{self, Key};
use super::table_fields::{PartFields, PoseFields, StanceFields};
use super::types::Stop;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ShapeKind {
    /// An upright capsule: `height` and `radius`.
    Capsule,
    /// An upright cylinder: `height` and `radius`.
    Cylinder,
    /// A sphere: `radius`.
    Sphere,
    /// A box: `width`, `height` and `depth`.
    Box,
    /// A wedge that rises toward +Z: `width`, `height` and `depth`.
    #[schemars(extend("x-tier" = "model"))]
    Ramp,
    /// Steps that rise toward +Z and collide as a ramp: `width`, `height`, `depth` and `steps`.
    #[schemars(extend("x-tier" = "model"))]
    Stairs,
}

pub const SIZES: [Key; 5] = [key::WIDTH, key::HEIGHT, key::DEPTH, key::RADIUS, key::STEPS];

impl ShapeKind {
    pub fn sizes(self) -> &'static [Key] {
        match self {
            ShapeKind::Capsule | ShapeKind::Cylinder => &[key::HEIGHT, key::RADIUS],
            ShapeKind::Sphere => &[key::RADIUS],
            ShapeKind::Box | ShapeKind::Ramp => &[key::WIDTH, key::HEIGHT, key::DEPTH],
            ShapeKind::Stairs => &[key::WIDTH, key::HEIGHT, key::DEPTH, key::STEPS],
        }
    }

    pub fn is_for_models(self) -> bool {
        matches!(self, ShapeKind::Ramp | ShapeKind::Stairs)
    }
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
pub struct Sizes {
    /// Which built-in solid it is.
    pub kind: Option<ShapeKind>,
    /// The full extent along X, in metres.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub width: Option<f64>,
    /// The full extent along Y, in metres. A capsule is measured from tip to tip, so its height is at least
    /// twice its radius.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub height: Option<f64>,
    /// The full extent along Z, in metres.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub depth: Option<f64>,
    /// The radius of a capsule, cylinder or sphere, in metres.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub radius: Option<f64>,
    /// How many steps stairs have.
    #[schemars(range(min = 1, max = 10_000), extend("x-tier" = "model"))]
    pub steps: Option<u32>,
}

/// Which of these keys count depends on which ancestor wrote each, so they are read from the merged tree and not by serde.
#[derive(JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
struct SolidFields {
    #[serde(flatten)]
    sizes: Sizes,
    /// A collision node of `mesh` to measure. The node's bounds fill in the sizes that you leave out, and the
    /// node does not become a part.
    #[schemars(extend("x-role" = "node"))]
    fit: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Turn {
    /// The shape stays axis-aligned, whichever way the body faces.
    #[default]
    None,
    /// The shape turns with the body.
    Yaw,
    /// The shape turns with the body, and pitches to the ground under it.
    Slope,
}

pub const DEFAULT_EYE_SHARE: f64 = 0.9;

#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
pub struct ShapePlacement {
    /// Where a model's shape is centred, in metres. By default it stands on the origin.
    #[schemars(extend("x-tier" = "model"))]
    pub at: Option<[f64; 3]>,
    /// Whether the shape turns with the body. With `"yaw"` the shape faces the way that the body faces, and
    /// with `"slope"` it also tilts to match the ground.
    #[schemars(extend("x-tier" = "body", "x-defaults" = { "body": Turn::None }))]
    pub turn: Option<Turn>,
}

/// A stance's `pose` may take either key from that of `shape`, so they are read from the merged tree and not by serde.
#[derive(JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
struct ClipPose {
    /// The name of an animation in `mesh`.
    #[schemars(extend("x-role" = "clip"))]
    clip: Option<String>,
    /// The seconds from the clip's start.
    #[schemars(range(min = 0), extend("default" = 0))]
    time: Option<f64>,
}

/// The name is short for a table that has only `clip`, and is read as that table.
#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "only its schema is used")]
enum WrittenPose {
    Clip(String),
    Table(ClipPose),
}

#[derive(JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
pub struct Shape {
    #[serde(flatten)]
    solid: SolidFields,
    #[serde(flatten)]
    placement: ShapePlacement,
    /// The animation frame that positions the parts which are attached to bones. A clip's name is short for a
    /// table with only `clip`.
    #[schemars(extend("x-tier" = "body", "x-role" = "clip"))]
    pose: Option<WrittenPose>,
    #[serde(flatten)]
    fields: StanceFields,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(default)]
pub struct PartTraits {
    /// The part's centre, in metres from the type's origin.
    pub at: [f64; 3],
    /// The part's rotation, in degrees about the fixed X, Y and Z axes. Z applies first, then X, then Y.
    pub rotation: [f64; 3],
    #[serde(skip)]
    #[schemars(!skip, flatten)]
    _fields: PartFields,
    /// What the part blocks. By default, the part stops whatever its type stops.
    pub stops: Option<Vec<Stop>>,
    /// `false` makes the part a trigger, which reports touches and stops nothing.
    pub solid: bool,
    /// `false` leaves the part out.
    pub enabled: bool,
}

impl Default for PartTraits {
    fn default() -> PartTraits {
        PartTraits {
            at: [0.0; 3],
            rotation: [0.0; 3],
            _fields: PartFields,
            stops: None,
            solid: true,
            enabled: true,
        }
    }
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
pub struct PoseTraits {
    /// The part's centre in this stance, in metres. By default, the centre moves up or down with the stance's
    /// height. For a part made from a node, `at` places the middle of the node's bounding box, and the node
    /// keeps its standing size.
    pub at: Option<[f64; 3]>,
    /// The part's rotation in this stance, in degrees. For a part made from a node, this is added to the
    /// rotation that the node has in the mesh.
    pub rotation: Option<[f64; 3]>,
    #[serde(skip)]
    #[schemars(!skip, flatten)]
    _fields: PoseFields,
    /// Whether the part exists in this stance.
    pub enabled: Option<bool>,
}

#[derive(JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
struct Pose {
    #[serde(flatten)]
    solid: SolidFields,
    #[serde(flatten)]
    traits: PoseTraits,
}

#[derive(JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
pub struct Part {
    #[serde(flatten)]
    solid: SolidFields,
    /// In place of `kind`: the collision node of `mesh` that this part renames and changes, along with copies
    /// such as `.001`. A part that has the same name as its node needs neither `node` nor `kind`.
    #[schemars(extend("x-role" = "node"))]
    node: Option<String>,
    /// The bone, or other node of `mesh`, that the part moves with. If you leave out a size or `at`, the part
    /// is fitted around that bone's vertices.
    #[schemars(extend("x-tier" = "body", "x-role" = "bone"))]
    bone: Option<String>,
    #[serde(flatten)]
    traits: PartTraits,
    /// How the part differs in each of the body's stances.
    #[schemars(extend("x-tier" = "body", "x-role" = "stance"))]
    stance: BTreeMap<String, Pose>,
}
