//! What the rest of the compiler knows of a model file.

use crate::diagnostic::Code;

/// The collision of one glTF file, in the file's world space.
#[derive(Debug, Default, PartialEq)]
pub struct Model {
    /// Sorted by name, then by points. One for each collision node, or each GPU instance of one.
    pub colliders: Vec<Collider>,
    /// Ascending indices of the nodes whose own mesh is collision, which a renderer must not draw.
    pub hidden_nodes: Vec<u32>,
    /// Errors and warnings, in a fixed order. With an error among them, `colliders` may be incomplete.
    pub findings: Vec<Finding>,
}

#[derive(Debug, PartialEq)]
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
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    /// One line in an artist's words, starting in lower case, with names in backticks.
    pub message: String,
    /// What to do about it.
    pub help: String,
}
