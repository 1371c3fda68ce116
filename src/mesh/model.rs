//! The result of reading a model file: its colliders, its problems, and the accuracy of generated collision.

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::math::{Transform, Vector};
use crate::diagnostic::Code;
use crate::language::collision::MarkerStyle;
use crate::language::solids::ShapeKind;

/// The collision of one glTF file, in the file's world space.
#[derive(Debug, Default, PartialEq)]
pub struct Model {
    /// Sorted by name, then by points. One for each collision node, each instance of one, and each generated hull.
    pub colliders: Vec<Collider>,
    /// Ascending indices of the nodes whose own mesh is collision, which a renderer must not draw.
    pub hidden_nodes: Vec<u32>,
    /// Errors and warnings, in a fixed order. With an error among them, `colliders` may be incomplete.
    pub findings: Vec<Finding>,
    /// The nodes' names, sorted, for suggestions and completion. A model with very many has only some of them here.
    pub node_names: Vec<String>,
    /// The result of a type's `collision`, if it has one.
    pub generated: Option<Generated>,
    /// The size of the drawn meshes' bounding box, if that was asked for and could be found.
    pub drawn_size: Option<[f64; 3]>,
    /// Whether this is a placeholder for a model whose collision is still being generated.
    pub is_pending: bool,
    /// What its nodes place, in their order, if it was read as a level's layout.
    pub placed: Vec<PlacedNode>,
    /// What a body asked of its skeleton, if it asked.
    pub skeleton: Option<Skeleton>,
}

/// The bones that one body's parts ride, and the frames that it poses them in.
#[derive(Debug, PartialEq)]
pub struct Skeleton {
    /// Those that were asked for and found, and those of the colliders. Sorted by name.
    pub bones: Vec<Bone>,
    /// One for each stance's `pose` whose clip was found.
    pub frames: Vec<Frame>,
    pub names: RigNames,
}

/// The names that a `bone` or a `pose` may give, for suggestions and completion. A model with very many has only some.
#[derive(Debug, Default, PartialEq)]
pub struct RigNames {
    /// The joints of skins come first, and then the other nodes.
    pub bones: Vec<String>,
    /// It is empty unless animations were read.
    pub clips: Vec<String>,
}

#[derive(Debug, PartialEq)]
pub struct Bone {
    pub name: String,
    pub node: u32,
    /// Where it is with no animation. Like those of a frame, this has no scale.
    pub rest: Transform,
    /// If a part names it, the outermost of the vertices that it moves most.
    pub points: Vec<Vector>,
}

#[derive(Debug, PartialEq)]
pub struct Frame {
    pub stance: SmolStr,
    /// The length of its clip, in seconds.
    pub duration: f64,
    /// Where each of the skeleton's bones is.
    pub bones: Vec<Transform>,
}

/// Something that a node of a layout puts in its level, other than collision.
#[derive(Clone, Debug, PartialEq)]
pub struct PlacedNode {
    /// The node's name without its suffix. It may be empty, illegal or shared with others.
    pub name: String,
    pub role: NodeRole,
    /// Its origin, or a volume's least corner before it is turned.
    pub at: [f64; 3],
    /// In degrees.
    pub rotation: [f64; 3],
}

#[derive(Clone, Debug, PartialEq)]
pub enum NodeRole {
    Type { name: SmolStr, is_body: bool, scale: f64 },
    Marker,
    Volume { kind: &'static str, max: [f64; 3] },
}

#[derive(Debug, PartialEq)]
pub struct Generated {
    pub outcome: Result<Accuracy, Finding>,
    /// The patterns of `nodes` and `except` that match no node.
    pub unmatched: Vec<SmolStr>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Collider {
    /// The node's trimmed name, in NFC.
    pub name: String,
    pub kind: ColliderKind,
    /// Finite, with no negative zero and no point that the triangles leave unused.
    pub points: Vec<[f32; 3]>,
    /// Counter-clockwise seen from outside a hull, or from the front of a walk surface. Never empty.
    pub triangles: Vec<[u32; 3]>,
    /// A hull's faces as `[x, y, z, d]`: the unit outward normal, and `normal · p = d` on the face.
    /// Triangles that share a plane share one. Empty for a walk surface.
    pub planes: Vec<[f32; 4]>,
    pub min: [f32; 3],
    pub max: [f32; 3],
    /// Zero for a walk surface.
    pub volume: f64,
    pub area: f64,
    /// The area-weighted sum of face normals at unit length, or zero if they cancel (as a hull's do).
    pub mean_normal: [f32; 3],
    /// The primitive shape that the collider is baked as, if any. The hull then only approximates that shape.
    #[serde(skip)]
    pub primitive: Option<Box<PrimitiveShape>>,
    /// Whether the file says that it stops nothing.
    pub is_trigger: bool,
    /// Ascending. It is empty unless materials were asked for, and some triangle has one.
    #[serde(skip)]
    pub materials: Vec<MaterialRange>,
    /// The node of the bone that it rides, if a skeleton was asked for.
    #[serde(skip)]
    pub bone: Option<u32>,
}

/// The material of a collider's triangles from `first_triangle` up to the next range's.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct MaterialRange {
    pub first_triangle: u32,
    pub name: Option<SmolStr>,
}

/// A box, sphere, capsule or cylinder, as a type file would write it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PrimitiveShape {
    pub kind: ShapeKind,
    pub size: [f64; 3],
    pub centre: [f64; 3],
    /// In degrees.
    pub rotation: [f64; 3],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ColliderKind {
    Hull,
    Walk,
}

/// Something wrong with a model. The caller names the file and points at the line that uses it.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub code: Code,
    /// The trimmed NFC name of the node that it is about, if it is about one.
    pub node: Option<String>,
    /// The names of that node's `.001` copies which have the same problem, in order.
    pub copies: Vec<String>,
    /// One line in an artist's words, starting in lower case, with names in backticks.
    pub message: String,
    /// What to do about it.
    pub help: String,
    /// The marker style that would make the node collide, if the type listed it in `markers`.
    pub read_by: Option<MarkerStyle>,
}

/// How well generated collision fits what is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Accuracy {
    pub worst: Deviation,
    /// Whether `worst` is over the tolerance.
    pub is_loose: bool,
    /// Whether stairs were asked for, and no flight of treads was found.
    pub lacks_treads: bool,
}

/// A place where collision and the drawn surface are apart. Lengths are in metres, before `scale`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Deviation {
    pub distance: f64,
    pub at: [f64; 3],
    pub kind: DeviationKind,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum DeviationKind {
    /// There is collision where nothing is drawn.
    #[default]
    Excess,
    /// Something is drawn where there is no collision.
    Uncovered,
    /// Something tall stands on a floor, and was pressed flat with the pebbles.
    Flattened,
}
