//! The fields of a `[level.NAME]`. Its solids, volumes, bodies and markers are those of a scene.

use std::collections::BTreeMap;

use schemars::JsonSchema;

use super::scene::{SceneBody, SceneMarker, SceneSolid, SceneVolume};

#[derive(JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
pub struct LevelFields {
    /// The path of a `.glb` or `.gltf` file whose nodes place types, collision, markers and volumes. The path
    /// starts from this type file.
    #[schemars(extend("x-role" = "path"))]
    layout: Option<String>,
    /// Whether the layout's own collision keeps the names of its glTF materials, for hits and footsteps.
    #[serde(default)]
    materials: bool,
    /// Boxes, built-in shapes and placed models. Use the name of a solid in the layout to change that solid.
    #[serde(default)]
    #[schemars(extend("x-role" = "placement"))]
    solid: BTreeMap<String, SceneSolid>,
    /// Liquids, ladders, portals and triggers. Use the name of a volume in the layout to change that volume
    /// and its copies.
    #[serde(default)]
    #[schemars(extend("x-role" = "placement"))]
    volume: BTreeMap<String, SceneVolume>,
    /// The creatures that the level starts with. Use the name of a body in the layout to change that body.
    #[serde(default)]
    #[schemars(extend("x-role" = "placement"))]
    body: BTreeMap<String, SceneBody>,
    /// Named places. Use the name of a marker in the layout to change that marker.
    #[serde(default)]
    #[schemars(extend("x-role" = "placement"))]
    marker: BTreeMap<String, SceneMarker>,
}
