//! The options that a type can read its model with, beyond the `_COL` and `_WALK` nodes.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use smol_str::SmolStr;

use crate::language::collision::{CollisionKind, MarkerStyle};

/// The default reads only the `_COL` and `_WALK` nodes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ModelOptions {
    /// Sorted, with no repeats.
    pub markers: Vec<MarkerStyle>,
    pub generation: Option<GenerationSettings>,
    /// Whether to find the size of what the model draws.
    pub measures_drawn: bool,
    /// Whether to find the materials of each collider.
    pub reads_materials: bool,
    /// For a body whose parts ride bones.
    pub skeleton: Option<SkeletonRequest>,
    /// For a level's layout: every name that a type of the project has or had, sorted.
    pub layout: Option<Arc<[TypeName]>>,
}

/// What a body asks of its model's skeleton, beside the bones of its collision nodes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct SkeletonRequest {
    /// The names of the bones that its parts ride. Sorted, with no repeats.
    pub bones: Vec<SmolStr>,
    /// Each stance that has a `pose` of its own, by name. Animations are read only if there is one.
    pub poses: Vec<(SmolStr, ClipTime)>,
}

/// One moment of an animation clip.
#[derive(Clone, Debug, PartialEq, serde::Deserialize, serde::Serialize)]
pub struct ClipTime {
    pub clip: String,
    /// In seconds.
    pub time: f64,
}

/// Its time is finite, so it is equal to itself.
impl Eq for ClipTime {}

impl Hash for ClipTime {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.clip, (self.time + 0.0).to_bits()).hash(state);
    }
}

/// A name by which a node of a layout may stand for a type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TypeName {
    pub name: SmolStr,
    /// The type's present name.
    pub target: SmolStr,
    pub is_body: bool,
    pub is_abstract: bool,
}

/// How to generate collision from what a model draws.
#[derive(Clone, Debug, PartialEq)]
pub struct GenerationSettings {
    pub kind: CollisionKind,
    /// In metres.
    pub tolerance: f64,
    pub max_hulls: u32,
    /// The length of one of the file's units, in metres.
    pub mesh_scale: f64,
    /// Patterns for the nodes to use, or `None` for all that are drawn.
    pub nodes: Option<Vec<SmolStr>>,
    pub except: Vec<SmolStr>,
}

/// Its numbers are finite and above zero, so they are equal just when their bits are.
impl Eq for GenerationSettings {}

impl Hash for GenerationSettings {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let Self { kind, tolerance, max_hulls, mesh_scale, nodes, except } = self;
        (kind, tolerance.to_bits(), max_hulls, mesh_scale.to_bits(), nodes, except).hash(state);
    }
}
