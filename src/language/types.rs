//! The fields of models and bodies.

use std::collections::BTreeMap;

use bodyc_runtime::Stops;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::collision::{MeshFields, WrittenCollision};
use super::solids::{Part, Shape};
use super::table_fields::{TypeFields, TypeGroups};

/// A type's place in the family tree. None of this is inherited.
#[derive(JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
pub struct InheritanceFields {
    /// The types that this one inherits from. Where they disagree, a later parent wins.
    #[schemars(extend("x-role" = "type", "x-list" = "bare"))]
    extends: Vec<String>,
    /// `true` makes a template for others to extend. A template may be incomplete, is not baked and cannot be
    /// worn.
    #[serde(default)]
    r#abstract: bool,
}

#[derive(JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
pub struct RenameFields {
    /// Earlier names. Each old name and its id still work in the pack, so saved games still load.
    #[schemars(extend("x-role" = "name"))]
    renamed_from: Vec<String>,
}

#[derive(JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
pub struct UnsetFields {
    /// Inherited values to remove, such as `"stance.swim"`. They are removed before the values written here
    /// apply.
    #[schemars(extend("x-role" = "field", "x-list" = "ordered"))]
    unset: Vec<String>,
}

#[derive(JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
pub struct Collision {
    /// The path of a `.glb` or `.gltf` file, starting from this type file. The `_COL` and `_WALK` nodes in
    /// the mesh become parts.
    #[schemars(extend("x-role" = "path"))]
    mesh: Option<String>,
    /// Generates parts from what `mesh` draws. A word such as `"hulls"` is short for a table with only that `kind`.
    collision: Option<WrittenCollision>,
    #[serde(flatten)]
    mesh_fields: MeshFields,
    /// A built-in solid that stands on the type's origin. A moving body collides with this shape, and never
    /// with its parts.
    shape: Option<Shape>,
    /// Other shapes for a body, called `crouch`, `swim` or any name that you choose. Each stance says only
    /// how it differs from `shape`.
    #[schemars(extend("x-tier" = "body", "x-role" = "stance"))]
    stance: BTreeMap<String, Shape>,
    /// Named solids inside the type. A model collides with its shape and its parts. A body's parts are its
    /// hit boxes, which shots hit in place of the shape.
    part: BTreeMap<String, Part>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Stop {
    /// Moving bodies. A living body blocks other bodies with its shape, and never with its parts.
    Bodies,
    /// Hitscan shots and projectiles.
    Shots,
    /// A body's line of sight.
    Sight,
    /// Explosions.
    #[schemars(extend("x-tier" = "model"))]
    Blasts,
    /// Props and other loose pieces.
    #[schemars(extend("x-tier" = "model"))]
    Debris,
}

impl Stop {
    pub fn set(stops: &[Stop]) -> Stops {
        let member = |stop: &Stop| match stop {
            Stop::Bodies => Stops::BODIES,
            Stop::Shots => Stops::SHOTS,
            Stop::Sight => Stops::SIGHT,
            Stop::Blasts => Stops::BLASTS,
            Stop::Debris => Stops::DEBRIS,
        };
        stops.iter().map(member).fold(Stops::NONE, |set, member| set | member)
    }

    /// What a type stops when it does not say.
    pub fn usual(is_body: bool, is_immovable: bool) -> Stops {
        match (is_body, is_immovable) {
            (true, _) => Stops::SHOTS,
            (false, true) => Stops::ALL,
            (false, false) => Stops::BODIES | Stops::SHOTS | Stops::DEBRIS,
        }
    }
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
pub struct StopsField {
    /// What the type blocks. By default, an immovable model stops all five, a prop stops `bodies`, `shots`
    /// and `debris`, and a body stops only `shots`.
    pub stops: Option<Vec<Stop>>,
}

#[derive(JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
pub struct ModelFields {
    #[serde(flatten)]
    fields: TypeFields,
    #[serde(flatten)]
    stopping: StopsField,
    #[serde(flatten)]
    groups: TypeGroups,
}

/// The default `step_height` is the standing height over this.
pub const STEPS_IN_A_HEIGHT: f64 = 5.0;
