//! The names that the page lists.

use serde_json::{Value as Json, json};

use super::snapshot::Build;
use crate::language::Class;

/// Each type's `parents` are positions in `types`. Templates are there too, though no pack holds them.
pub fn of(build: &Build) -> Json {
    let graph = build.graph();
    let types = (0..).zip(&graph.types.nodes).map(|(index, node)| {
        let tier = if node.definition.class == Class::Body { "body" } else { "model" };
        json!([node.name().as_str(), tier, node.is_abstract, graph.parents(index)])
    });
    json!({
        "types": Json::from_iter(types),
        "statuses": Json::from_iter(graph.status_names.nodes.iter().map(|node| node.name().as_str())),
        "scenes": Json::from_iter(build.compiler.scenes().iter().map(|scene| scene.file().path.as_str())),
    })
}
