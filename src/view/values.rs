//! Each final value and where it came from, as `bodyc explain` gives them.

use serde_json::{Value as Json, json};

use super::snapshot::Build;
use crate::diagnostic::{plain_text, words};
use crate::explain::{Explanation, Reason, Subject, explain};
use crate::resolve::Node;

/// `name` may be a template, or a type that an `override` made.
pub fn of_type(name: &str, build: &Build) -> Result<Json, String> {
    match Subject::named(name, build.graph()) {
        Some(subject @ Subject::Type(node, _)) => Ok(of(subject, build.graph().types.node(node), build)),
        _ => Err(format!("there is no type `{}`", words::clipped(name))),
    }
}

pub fn of_status(name: &str, build: &Build) -> Result<Json, String> {
    let statuses = &build.graph().status_names;
    let index =
        statuses.index_of(name).ok_or_else(|| format!("there is no status `{}`", words::clipped(name)))?;
    Ok(of(Subject::Status(index), statuses.node(index), build))
}

fn of(subject: Subject, node: &Node, build: &Build) -> Json {
    let reason = |Reason { change, place, why }: &Reason| json!({ "change": plain_text(change), "place": plain_text(place), "why": plain_text(why) });
    let value = |Explanation { path, value, reasons }| json!({ "path": path, "value": plain_text(&value), "reasons": Json::from_iter(reasons.iter().map(reason)) });
    json!({
        "place": plain_text(&build.compiler.sources().place(node.definition.span)),
        "values": Json::from_iter(explain(subject, &build.compiler).into_iter().map(value)),
    })
}
