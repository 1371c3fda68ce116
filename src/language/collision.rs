//! The fields that say what a model file collides as, beyond its `_COL` and `_WALK` nodes.

use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum CollisionKind {
    /// The bounding box.
    Box,
    /// One convex hull.
    Hull,
    /// As few convex hulls as keep within `tolerance` of what is drawn.
    Hulls,
    /// Hulls with a level top, so that pebbles and weeds do not collide and tiles meet with no seam.
    Floor,
    /// Hulls with a ramp over the treads.
    Stairs,
    /// The drawn triangles, as a `_WALK` node gives them.
    Triangles,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(default)]
pub struct CollisionFields<'a> {
    /// What to generate.
    pub kind: Option<CollisionKind>,
    /// How far the collision may stick out from the drawn surface, or fall short of it, in metres before
    /// `scale`.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub tolerance: f64,
    /// The most hulls to make, even if so few hulls miss the `tolerance`.
    #[schemars(range(min = 1, max = 4096))]
    pub max_hulls: u32,
    /// The nodes to make collision from, with their children. `*` matches any text. By default, every drawn
    /// node is used.
    #[serde(borrow)]
    #[schemars(extend("x-role" = "nodepattern"))]
    pub nodes: Option<Vec<&'a str>>,
    /// The nodes to leave out, with their children. `*` matches any text.
    #[serde(borrow)]
    #[schemars(extend("x-role" = "nodepattern"))]
    pub except: Vec<&'a str>,
}

impl Default for CollisionFields<'_> {
    fn default() -> Self {
        CollisionFields { kind: None, tolerance: 0.1, max_hulls: 128, nodes: None, except: Vec::new() }
    }
}

/// The word is short for a table that has only `kind`, and is read as that table.
#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "only its schema is used")]
pub enum WrittenCollision {
    Word(CollisionKind),
    Table(CollisionFields<'static>),
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, serde::Serialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum MarkerStyle {
    /// Godot's suffixes: `-col` and `-colonly` are triangles, and `-convcol` and `-convcolonly` are hulls.
    Godot,
    /// Unreal's prefixes: `UCX_` is a hull, `UBX_` a box, `UCP_` a capsule and `USP_` a sphere.
    Unreal,
    /// The colliders and triggers of `KHR_physics_rigid_bodies` and of `OMI_physics_shape`.
    Physics,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(default)]
pub struct MeshFields {
    /// Multiplies the size of `mesh` and of its collision, but not the sizes that you write. A model in
    /// centimetres takes 0.01.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub mesh_scale: f64,
    /// Other tools' ways of marking collision, to read from `mesh` as well as `_COL` and `_WALK`.
    pub markers: Vec<MarkerStyle>,
    /// Whether to bake the names of the glTF materials in `mesh`, so that a game can tell which material was
    /// stood on or hit.
    pub materials: bool,
    /// Whether each collision node of `mesh` moves with the bone that it is attached to. Any `bone` or `pose`
    /// turns this on.
    #[schemars(extend("x-tier" = "body"))]
    pub skeleton: bool,
}

impl Default for MeshFields {
    fn default() -> MeshFields {
        MeshFields { mesh_scale: 1.0, markers: Vec::new(), materials: false, skeleton: false }
    }
}

/// What a `[kit.NAME]` has beside a model's fields.
#[derive(JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
pub struct KitFields {
    /// The `.glb` and `.gltf` files that each become a model, as a glob relative to this file: `"kit/*.glb"`.
    #[schemars(extend("x-role" = "path", "x-list" = "bare"))]
    meshes: Vec<String>,
    /// Globs for the names of files to leave out, such as `"stairs*"`.
    #[schemars(extend("x-list" = "bare"))]
    exclude: Vec<String>,
    /// Text to put in front of each model's name. The rest of the name is the file's name up to the first
    /// dot.
    #[schemars(extend("x-role" = "name"))]
    prefix: Option<String>,
}
