//! Resolves each name in a scene. A name that resolves is replaced by its exact spelling, and any other by
//! poison.

use std::collections::BTreeMap;

use foldhash::HashMap;
use smol_str::SmolStr;

use super::symbols::SceneSymbols;
use super::{Catalog, MAX_DIAGNOSTICS};
use crate::diagnostic::{Code, Diagnostic, words};
use crate::language::{Case, Kind, Role, Value, scene};
use crate::parse::{Reference, ReferenceKind};
use crate::resolve::{Binder, StatusOutcome, UseSite, suggest};
use crate::source::Span;

/// Calls `bind` on each string under `value`. The string is replaced by what `bind` returns, or by poison if
/// that is `None`.
fn rewrite(
    value: &mut Value,
    span: Span,
    kind: &Kind,
    bind: &mut dyn FnMut(Role, &str, Span) -> Option<SmolStr>,
) {
    match (&mut *value, kind.single()) {
        (Value::List(items), item) => {
            items.iter_mut().for_each(|element| rewrite(&mut element.value, element.span, item, bind))
        }
        (Value::Table(table), kind) => {
            for entry in &mut table.0 {
                if let Some(child) = kind.child(entry.id) {
                    rewrite(&mut entry.value, entry.span, child, bind);
                }
            }
        }
        (Value::Text(text), Kind::Text(role)) => {
            *value = bind(*role, text, span).map_or(Value::Poison, Value::Text)
        }
        (Value::Text(_) | Value::Poison | Value::Bool(_) | Value::Number(_), _) => {}
    }
}

/// Replaces the string at each span in `right` by its exact spelling.
pub fn respell(top: &mut Value, spellings: &HashMap<Span, SmolStr>) {
    if !spellings.is_empty() {
        rewrite(top, Span::default(), &scene::KIND, &mut |_, text, span| {
            Some(spellings.get(&span).map_or_else(|| text.into(), SmolStr::clone))
        });
    }
}

fn use_at(span: Span) -> UseSite {
    UseSite { span, is_key: false, within: None }
}

/// Resolves the names of the project's types and statuses.
pub fn bind_types(top: &mut Value, catalog: &Catalog<'_>, mut binder: Binder<'_>) -> Vec<Diagnostic> {
    rewrite(top, Span::default(), &scene::KIND, &mut |role, text, span| {
        let need = match role {
            Role::Worn if text.contains('+') => return bind_overridden(text, span, catalog, &mut binder),
            Role::Worn => ReferenceKind::Wearable,
            Role::Spawned => ReferenceKind::Spawned,
            Role::Placed => ReferenceKind::Placed,
            Role::Status => ReferenceKind::Status,
            Role::Level => ReferenceKind::Level,
            // These do not name a type or status in a scene.
            Role::Free
            | Role::Name
            | Role::Stance
            | Role::Liquid
            | Role::Type
            | Role::Baked(_)
            | Role::Node
            | Role::NodePattern
            | Role::Bone
            | Role::Clip
            | Role::Path
            | Role::Color
            | Role::Field
            | Role::Placement
            | Role::Marker
            | Role::Part
            | Role::Layer
            | Role::Body
            | Role::Mover
            | Role::Solid
            | Role::Target
            | Role::Thing
            | Role::Query => return Some(text.into()),
        };
        binder.bind(
            &Reference { need, text: text.into(), span, is_key: false },
            use_at(span),
            catalog.names(),
        )
    });
    let mut diagnostics = binder.finish(catalog.names());
    diagnostics.sort_by_key(|diagnostic| diagnostic.severity);
    diagnostics.truncate(MAX_DIAGNOSTICS);
    diagnostics
}

/// Resolves a name such as `soldier+bloated`. A fix replaces the whole string, so each suggestion includes
/// both halves.
fn bind_overridden(
    text: &str,
    span: Span,
    catalog: &Catalog<'_>,
    binder: &mut Binder<'_>,
) -> Option<SmolStr> {
    let graph = catalog.graph;
    let (body, status) = text.split_once('+')?;
    let halves = [(body.trim(), &graph.types), (status.trim(), &graph.status_names)];
    let [Some(body), Some(status)] = halves.map(|(half, namespace)| namespace.index_of(half)) else {
        if halves
            .iter()
            .any(|(half, namespace)| namespace.index_of(half).is_none() && binder.may_be_lost(half))
        {
            return None;
        }
        let [body, status] = halves.map(|(half, namespace)| match namespace.index_of(half) {
            Some(index) => Some(namespace.node(index).name().as_str()),
            None => words::nearest(half, namespace.nodes.iter().take(1000).map(|node| node.name().as_str())),
        });
        let error =
            Diagnostic::new(Code::UnknownType, format!("there is no type `{}`", words::clipped(text)));
        let error = error.label(span, "");
        let error = match body.zip(status).map(|(body, status)| format!("{body}+{status}")) {
            Some(near) => error.did_you_mean(&near, span, words::quoted(&near)),
            None => error.help("name a body type, then `+`, then a status with an `override`"),
        };
        binder.report(error, use_at(span));
        return None;
    };
    let name = graph.name(body, Some(status));
    let nodes = [graph.types.node(body), graph.status_names.node(status)];
    if graph.statuses[status as usize].outcome(body) != StatusOutcome::Overridden {
        let error = Diagnostic::new(Code::UnknownType, format!("there is no type `{name}`"))
            .label(span, "")
            .label(
                nodes[1].definition.span,
                format!("this has no `override` that applies to `{}`", nodes[0].name()),
            )
            .help("expect the status in `statuses` instead");
        if nodes.iter().all(|node| node.is_sound) {
            binder.report(error, use_at(span));
        }
        return None;
    }
    if name != text {
        let message = format!("`{}` is now spelt `{name}`", words::clipped(text));
        binder.report(Diagnostic::respelling(span, message, words::quoted(&name)), use_at(span));
    }
    Some(name)
}

/// Resolves the names of the scene's own bodies, solids, volumes and queries. A name that is missing in many
/// places gives one error.
pub fn bind_local_names(top: &mut Value, symbols: &SceneSymbols, diagnostics: &mut Vec<Diagnostic>) {
    let mut missing: BTreeMap<(SmolStr, bool), Vec<(Span, Role)>> = BTreeMap::new();
    let mut found = Vec::new();
    rewrite(top, Span::default(), &scene::KIND, &mut |role, text, span| {
        if role.cases().is_empty() {
            return Some(text.into());
        }
        let is_query = role == Role::Query;
        let Some(symbol) = symbols.find(text, is_query) else {
            if !symbols.may_hide(text, is_query) {
                missing.entry((text.into(), is_query)).or_default().push((span, role));
            }
            return None;
        };
        if symbol.cases.is_empty() {
            return None;
        }
        if !symbol.cases.iter().any(|case| role.cases().contains(case)) {
            let actual = Case::describe(symbol.cases);
            let wanted = Case::describe(role.cases());
            let error = Diagnostic::new(
                Code::WrongTier,
                format!("`{}` is {actual}, and this needs {wanted}", symbol.name),
            );
            let error = error.label(span, "").label(symbol.span, "defined here");
            found.push(match (role, Case::SOLIDS.contains(&symbol.cases[0])) {
                (Role::Mover, true) => error.help("name it with `solid`, in place of `body`"),
                (Role::Solid, _) if symbol.cases == [Case::Body] => error.help("a body is named with `body`"),
                _ => error,
            });
            return None;
        }
        if symbol.name != text {
            let message = format!("`{text}` is in the wrong letter case");
            found.push(Diagnostic::respelling(span, message, words::quoted(&symbol.name)));
        }
        Some(symbol.name.clone())
    });
    found.sort_by_key(|diagnostic| diagnostic.severity);
    let errors = missing
        .into_iter()
        .take(MAX_DIAGNOSTICS / 10)
        .map(|((name, _), uses)| unknown_name(&name, uses, symbols));
    diagnostics.extend(errors.chain(found).take(MAX_DIAGNOSTICS));
}

fn unknown_name(name: &str, mut uses: Vec<(Span, Role)>, symbols: &SceneSymbols) -> Diagnostic {
    uses.sort_by_key(|(span, _)| span.start);
    let (first, role) = uses[0];
    let noun = match role {
        Role::Body | Role::Mover => "body",
        Role::Solid => "solid",
        Role::Target => "body or solid",
        Role::Query => "query",
        _ => "body, solid or volume",
    };
    let message = format!("this scene has no {noun} `{}`", words::clipped(name));
    let error = Diagnostic::new(Code::UnknownName, message).label(first, "not defined in this file");
    let error = uses.iter().skip(1).take(2).fold(error, |error, &(span, _)| error.label(span, "and here"));
    let fitting = symbols
        .in_namespace(role == Role::Query)
        .filter(|symbol| symbol.cases.iter().any(|case| role.cases().contains(case)));
    let mut names: Vec<&str> = fitting.map(|symbol| symbol.name.as_str()).collect();
    names.sort_unstable();
    match words::nearest(name, names.iter().copied().take(10_000)) {
        Some(near) => {
            let uses: Vec<UseSite> = uses.iter().map(|&(span, _)| use_at(span)).collect();
            suggest(error, near, &uses, |_| words::quoted(near))
        }
        None if names.is_empty() => error.help("it has none at all"),
        None => error.help(format!("it has {}", words::abbreviated_list(names))),
    }
}
