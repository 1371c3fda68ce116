//! The fields that say which bodies a status affects, and which type it gives them.

use std::collections::BTreeMap;

use schemars::JsonSchema;

/// These name types, so they are read from the tree, which knows where each name was written.
#[derive(JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
pub struct StatusTargetFields {
    /// The type that a body turns into while it has this status.
    #[schemars(extend("x-role" = "type"))]
    wear: Option<String>,
    /// Exceptions to `wear`: `{ boss = "big_spider" }` makes `boss` and its descendants wear `big_spider`. If
    /// several keys match, the most specific type wins: the last one in the body's inheritance order.
    #[schemars(extend("x-role" = "type"))]
    wear_for: BTreeMap<String, String>,
    /// The types that the status affects, with their descendants. By default, the status affects every body.
    #[schemars(extend("x-role" = "type"))]
    applies_to: Vec<String>,
    /// The types that the status does not affect, with their descendants.
    #[schemars(extend("x-role" = "type"))]
    except: Vec<String>,
}
