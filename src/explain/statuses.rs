//! Explains a body's values while it has some statuses. Each final value is read through the runtime, as a game reads it.

use std::collections::BTreeMap;

use bodyc_runtime::{Id, Pack, Status, Worn};
use serde_json::Value as Json;

use super::explainer::{is_length, sign};
use super::explanation::{Explanation, Origin, Reason};
use super::{Subject, explain};
use crate::compiler::Compiler;
use crate::describe::flatten_type;
use crate::describe::stacking::{applies, hidden_overrides};
use crate::diagnostic::words;
use crate::language::Operation;
use crate::resolve::{Graph, Modifier};

pub struct UnderStatuses {
    /// What concerns the whole body, such as the type that it wears and each `override` that is hidden.
    pub notes: Vec<String>,
    pub explanations: Vec<Explanation>,
}

/// `pack` is what `compiler` baked, and `worn` is what it gives for a body with `statuses`.
pub fn explain_under_statuses(
    worn: &Worn<'_>,
    statuses: &[Id],
    pack: &Pack<'_>,
    compiler: &Compiler,
) -> Option<UnderStatuses> {
    let graph = &compiler.analysis()?.graph;
    let mut nodes = Vec::from_iter(
        statuses.iter().filter_map(|&id| graph.status_names.index_of(pack.status(id).ok()?.name())),
    );
    graph.sort_by_precedence(&mut nodes);
    nodes.dedup();
    let ranked =
        Vec::from_iter(nodes.iter().filter_map(|&node| {
            Some((node, pack.status(graph.status_names.node(node).name().as_str()).ok()?))
        }));
    let notes = notes(worn, &Vec::from_iter(ranked.iter().map(|&(_, status)| status)));
    let applying = Vec::from_iter(ranked.into_iter().filter(|(_, status)| applies(status, worn)));

    let mut explanations = explain(Subject::named(worn.body().name(), graph)?, compiler);
    let final_values = BTreeMap::from_iter(flatten_type(&worn.modified()));
    for &(node, status) in &applying {
        for fallback in graph.statuses[node as usize].modifiers.iter().filter(|modifier| modifier.is_fallback)
        {
            add_fallback(&mut explanations, fallback, status.name(), &final_values, compiler);
        }
    }
    for (path, modifiers) in modifiers_by_path(&applying, graph) {
        // Arithmetic on a value that the body lacks does nothing.
        let Some(value) = final_values.get(&path) else { continue };
        let position = explanations.iter().position(|known| known.path == path).unwrap_or_else(|| {
            explanations.push(Explanation { path: path.clone(), value: String::new(), reasons: Vec::new() });
            explanations.len() - 1
        });
        let scale = if is_length(&path) { worn.scale().into() } else { 1.0 };
        add_modifiers(
            &mut explanations[position],
            &modifiers,
            value.as_f64().map(|number| number / scale),
            compiler,
        );
        explanations[position].value = as_toml(value);
    }
    if worn.scale() != 1.0 {
        add_scales(&mut explanations, &applying, &final_values, compiler);
    }
    Some(UnderStatuses { notes, explanations })
}

/// Adds the members of a struct or map that the body has only because `status` gives it one.
fn add_fallback(
    explanations: &mut Vec<Explanation>,
    fallback: &Modifier,
    status: &str,
    final_values: &BTreeMap<String, Json>,
    compiler: &Compiler,
) {
    let table = fallback.dotted_path();
    let inside = format!("{table}.");
    for (path, value) in final_values.iter().filter(|(path, _)| path.starts_with(&inside)) {
        if explanations.iter().any(|known| known.path == *path) {
            continue;
        }
        // The members replace the entry which says that the body has no such table.
        explanations.retain(|known| known.path != table);
        let why = format!("in the table that the `modify` of `{status}` gives it");
        let reason =
            Reason::new(Origin::Derived, String::new(), compiler.sources().place(fallback.span), why);
        explanations.push(Explanation { path: path.clone(), value: as_toml(value), reasons: vec![reason] });
    }
}

/// Gives each length its final value, and a reason for each status that scales it.
fn add_scales(
    explanations: &mut [Explanation],
    statuses: &[(u32, Status<'_>)],
    final_values: &BTreeMap<String, Json>,
    compiler: &Compiler,
) {
    let scaling = statuses.iter().filter(|(_, status)| status.scale() != 1.0);
    let scales = Vec::from_iter(scaling.map(|&(node, status)| {
        let scale = explain(Subject::Status(node), compiler).into_iter().find(|value| value.path == "scale");
        let place =
            scale.and_then(|mut scale| scale.reasons.pop()).map(|last| last.place).unwrap_or_default();
        let why = format!("the `scale` of `{}`", status.name());
        Reason::new(Origin::StatusScale, format!("× {}", status.scale()), place, why)
    }));
    for explanation in explanations.iter_mut().filter(|explanation| is_length(&explanation.path)) {
        let Some(value) = final_values.get(&explanation.path) else { continue };
        explanation.value = as_toml(value);
        explanation.reasons.extend(scales.iter().cloned());
    }
}

/// `statuses` are in order of precedence.
fn notes(worn: &Worn<'_>, statuses: &[Status<'_>]) -> Vec<String> {
    let own = worn.own().name();
    let mut notes = Vec::from_iter(
        (worn.body().name() != own).then(|| format!("`{own}` wears `{}`", worn.body().name())),
    );
    let immune = statuses.iter().filter(|status| !applies(status, worn));
    notes.extend(immune.map(|status| format!("`{}` does not apply to it", status.name())));
    notes.extend(hidden_overrides(worn, statuses.iter().copied()));
    notes.extend(
        (worn.speed() != 1.0)
            .then(|| format!("the statuses' `speed` multiplies its speeds by {}", worn.speed())),
    );
    notes
}

/// The modifiers of each field, with their statuses' names, in the order in which they apply.
fn modifiers_by_path<'g>(
    statuses: &[(u32, Status<'_>)],
    graph: &'g Graph,
) -> BTreeMap<String, Vec<(&'g str, &'g Modifier)>> {
    let mut by_path: BTreeMap<String, Vec<(&str, &Modifier)>> = BTreeMap::new();
    for &(node, _) in statuses {
        for modifier in
            graph.statuses[node as usize].modifiers.iter().filter(|modifier| !modifier.is_fallback)
        {
            by_path
                .entry(modifier.dotted_path())
                .or_default()
                .push((graph.status_names.node(node).name(), modifier));
        }
    }
    for modifiers in by_path.values_mut() {
        modifiers.sort_by_key(|(_, modifier)| modifier.operation.map(|operation| operation as u8));
    }
    by_path
}

/// `result` is the final value, if that is a number, before any status's `scale`.
fn add_modifiers(
    explanation: &mut Explanation,
    modifiers: &[(&str, &Modifier)],
    result: Option<f64>,
    compiler: &Compiler,
) {
    let mut number = explanation.value.parse::<f64>().ok();
    for (position, &(status, modifier)) in modifiers.iter().enumerate() {
        let change = format!("{} {}", sign(modifier.operation), modifier.value);
        let why = format!("by the `modify` of `{status}`");
        let mut reason = Reason::new(Origin::Written, change, compiler.sources().place(modifier.span), why);
        let operand = modifier.value.number();
        match modifier.operation {
            None if position > 0 => {
                reason.why += &format!(" (`{}` wins)", modifiers[0].0);
                reason = reason.without_effect();
            }
            None => {
                number = operand;
                let in_effect = explanation.reasons.iter_mut().filter(|earlier| earlier.is_in_effect);
                in_effect.for_each(Reason::mark_overridden);
            }
            Some(Operation::Multiply) => number = number.zip(operand).map(|(number, factor)| number * factor),
            Some(Operation::Add) => number = number.zip(operand).map(|(number, amount)| number + amount),
            Some(Operation::Append | Operation::Remove) => {}
        }
        explanation.reasons.push(reason);
    }
    // Values are stored in 32 bits, so a sum may be off by a small share of its largest term.
    let terms = modifiers.iter().filter(|(_, modifier)| modifier.operation == Some(Operation::Add));
    let largest_term = terms
        .filter_map(|(_, modifier)| modifier.value.number())
        .fold(0.0, |largest, term| term.abs().max(largest));
    let differs =
        |&(number, result): &(f64, f64)| (number - result).abs() > 1e-5 * number.abs().max(largest_term);
    if let Some((number, result)) = number.zip(result).filter(differs) {
        let how = if number.round() == result { "rounded" } else { "clamped to its range" };
        // A product just short of a half is shown in full, since it rounds down.
        let shown = words::number(number);
        let shown = if shown.ends_with(".5") { number.to_string() } else { shown };
        let change = format!("= {}", words::number(result));
        explanation.reasons.push(Reason::new(
            Origin::Derived,
            change,
            String::new(),
            format!("{how}, from {shown}"),
        ));
    }
}

fn as_toml(value: &Json) -> String {
    match value {
        Json::String(text) => words::quoted(text),
        Json::Array(items) => format!("[{}]", Vec::from_iter(items.iter().map(as_toml)).join(", ")),
        Json::Object(members) if !members.is_empty() => {
            let members =
                members.iter().map(|(key, value)| format!("{} = {}", words::key(key), as_toml(value)));
            format!("{{ {} }}", Vec::from_iter(members).join(", "))
        }
        other => other.to_string(),
    }
}
