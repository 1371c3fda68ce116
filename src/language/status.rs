//! The fields of statuses.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

/// These name types, so they are read from the tree, which knows where each name was written.
#[derive(JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
pub struct Reach {
    /// The body type worn while it lasts.
    #[schemars(extend("x-role" = "type"))]
    wear: Option<String>,
    /// What each family wears instead of `wear`. The key latest in the victim's order wins.
    #[schemars(extend("x-role" = "type"))]
    wear_for: BTreeMap<String, String>,
    /// The types that it applies to, with their descendants. By default, every body.
    #[schemars(extend("x-role" = "type"))]
    applies_to: Vec<String>,
    /// The types that it does not apply to, with their descendants.
    #[schemars(extend("x-role" = "type"))]
    except: Vec<String>,
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(default)]
pub struct StatusFields {
    /// One `wear` counts, and one `override` on top of it. The highest priority wins, then the first name.
    #[schemars(range(min = i32::MIN, max = i32::MAX))]
    pub priority: i32,
    /// A multiplier for the victim's size. Those of all its statuses multiply.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub scale: f64,
    /// A multiplier for the victim's speed. Those of all its statuses multiply.
    #[schemars(range(min = 0))]
    pub speed: f64,
    /// The seconds that it lasts. By default it lasts until it is removed.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub duration: Option<f64>,
}

impl Default for StatusFields {
    fn default() -> StatusFields {
        StatusFields { priority: 0, scale: 1.0, speed: 1.0, duration: None }
    }
}
