//! Answers the `type_values` and `status_values` requests: each final value and where it came from, as `bodyc
//! explain` gives them.

use std::collections::BTreeMap;

use bodyc_runtime::{Id, Status};
use foldhash::HashSet;
use serde_json::{Value as Json, json};

use super::project_snapshot::GoodBuild;
use crate::describe::stacking::hidden_overrides;
use crate::diagnostic::{plain_text, words};
use crate::explain::{Explanation, Reason, Subject, explain, explain_under_statuses};
use crate::resolve::Node;

/// A model can have half a million parts, which is more than a page can list.
const MAX_VALUES: usize = 1_000;

/// `name` may also be an abstract type, a type that an `override` made, or a record's full name. If it is a body, its values
/// are those under `statuses`. `beside` names the type that it is compared with, under the same statuses.
pub fn of_type(
    name: &str,
    statuses: &[String],
    beside: Option<&str>,
    build: &GoodBuild,
) -> Result<Json, String> {
    let TypeValues { node, mut values, notes } = TypeValues::of(name, statuses, build)?;
    let count = values.len();
    let mut differences_left_out = 0;
    if let Some(other) = beside {
        let other = TypeValues::of(other, statuses, build)?.values;
        let listed;
        (listed, differences_left_out) = paths_to_compare(&values, &other);
        values.retain(|value| listed.contains(&value.path));
    }
    let left_out = count - values.len();
    let mut answer = of(values, left_out, build.graph().types.node(node), build);
    answer["notes"] = json!(notes);
    answer["differences_left_out"] = json!(differences_left_out);
    Ok(answer)
}

struct TypeValues {
    node: u32,
    values: Vec<Explanation>,
    notes: Vec<String>,
}

impl TypeValues {
    fn of(name: &str, statuses: &[String], build: &GoodBuild) -> Result<TypeValues, String> {
        let Some(subject @ (Subject::Type(node, _) | Subject::Record(node))) =
            Subject::named(name, build.graph())
        else {
            return Err(format!("there is no type `{}`", words::clipped(name)));
        };
        let pack = build.pack.pack();
        let statuses = Vec::from_iter(statuses.iter().filter_map(|name| pack.status(name.as_str()).ok()));
        let ids = Vec::from_iter(statuses.iter().map(Status::id));
        let worn = pack.wears(Id::of(name), None, ids.iter().copied()).ok().filter(|_| !ids.is_empty());
        let modified = worn.and_then(|worn| explain_under_statuses(&worn, &ids, &pack, &build.compiler));
        let values =
            modified.map_or_else(|| explain(subject, &build.compiler), |modified| modified.explanations);
        let notes = worn.map_or(Vec::new(), |worn| hidden_overrides(&worn, statuses.into_iter()));
        Ok(TypeValues { node, values, notes })
    }
}

/// Chooses the paths to list for two types, with those that differ first, and counts the differences that do not fit.
/// The choice is the same whichever type comes first, so a path that one column lacks is one that its type lacks.
fn paths_to_compare(one: &[Explanation], other: &[Explanation]) -> (HashSet<String>, usize) {
    let mut pairs: BTreeMap<&str, [Option<&str>; 2]> = BTreeMap::new();
    for (column, values) in [one, other].into_iter().enumerate() {
        for Explanation { path, value, .. } in values {
            pairs.entry(path).or_default()[column] = Some(value);
        }
    }
    let (different, same): (Vec<_>, Vec<_>) = pairs.into_iter().partition(|(_, [one, other])| one != other);
    let left_out = different.len().saturating_sub(MAX_VALUES);
    (different.into_iter().chain(same).take(MAX_VALUES).map(|(path, _)| path.to_owned()).collect(), left_out)
}

pub fn of_status(name: &str, build: &GoodBuild) -> Result<Json, String> {
    let statuses = &build.graph().status_names;
    let index =
        statuses.index_of(name).ok_or_else(|| format!("there is no status `{}`", words::clipped(name)))?;
    Ok(of(explain(Subject::Status(index), &build.compiler), 0, statuses.node(index), build))
}

/// `left_out` counts the values that have been dropped already.
fn of(mut values: Vec<Explanation>, left_out: usize, node: &Node, build: &GoodBuild) -> Json {
    let reason = |Reason { change, place, why, .. }: &Reason| {
        json!({
            "change": plain_text(change),
            "place": plain_text(place),
            "why": plain_text(why),
        })
    };
    let value = |explanation: Explanation| {
        json!({
            "path": explanation.path,
            "value": plain_text(&explanation.value),
            "is_derived": explanation.is_derived(),
            "reasons": Json::from_iter(explanation.reasons.iter().map(reason)),
        })
    };
    let left_out = left_out + values.len().saturating_sub(MAX_VALUES);
    if values.len() > MAX_VALUES {
        values.sort_by_key(|value| {
            (value.reasons.iter().all(|reason| reason.place.is_empty()), !value.is_derived())
        });
        values.truncate(MAX_VALUES);
    }
    json!({
        "left_out": left_out,
        "place": plain_text(&build.compiler.sources().place(node.definition.span)),
        "values": Json::from_iter(values.into_iter().map(value)),
    })
}
