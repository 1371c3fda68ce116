//! Decides which type, status, level or scene a diagnostic belongs to, so that the page can mark it and go to it.

use serde_json::{Value as Json, json};

use crate::compiler::Compiler;
use crate::diagnostic::{Culprit, Diagnostic};
use crate::language::{Class, Language, name};
use crate::source::path::file_name;

/// Returns the scene whose file holds the diagnostic, or else the definition whose table does.
pub fn owner(diagnostic: &Diagnostic, compiler: &Compiler) -> Option<Json> {
    let span = diagnostic.span()?;
    if let Some(scene) = compiler.scenes().iter().find(|scene| scene.file().id == span.file) {
        return Some(json!({ "kind": "scene", "name": scene.file().path }));
    }
    let graph = &compiler.analysis()?.graph;
    let definitions =
        graph.types.nodes.iter().chain(&graph.status_names.nodes).flat_map(|node| node.definitions());
    let before = definitions
        .filter(|definition| definition.span.file == span.file && definition.span.start <= span.start);
    let model = match diagnostic.culprit.as_deref() {
        Some(Culprit::Node { model, .. }) => Some(file_name(model)),
        _ => None,
    };
    // All the models of a kit are defined at one place, so the one that uses the faulty file is preferred.
    let nearest = before.max_by_key(|definition| {
        let mut paths = definition.references.iter().map(|reference| file_name(&reference.text));
        (definition.span.start, paths.any(|path| Some(path) == model))
    });

    // A header that could not be read defines nothing, but it still ends the table above it.
    let file = &compiler.sources()[span.file];
    let first_line = nearest.map_or(0, |definition| file.position(definition.span.start).line) + 1;
    let lines = (first_line..=file.position(span.start).line).rev();
    let header = lines.map(|line| &file.text[file.line(line)]).find_map(header_keys);
    let (class, name) = match header {
        Some(keys) => named_by_header(&keys, &graph.language)?,
        None => nearest.map(|definition| (definition.class, definition.name.to_string()))?,
    };
    let kind = match class {
        Class::Status => "status",
        // The page lists levels with the scenes.
        Class::Level => "scene",
        // The page lists records with the types.
        Class::Body | Class::Model | Class::Record(_) => "type",
    };
    Some(json!({ "kind": kind, "name": name }))
}

/// The keys of a line that is meant as a table's header, even if it has lost a bracket or a dot.
fn header_keys(line: &str) -> Option<Vec<&str>> {
    let line = line.split('#').next()?.trim();
    let has_bracket = line.starts_with('[') || line.ends_with(']');
    // A line of a list that is written over several lines may have brackets too.
    let starts_with_word = line.trim_start_matches(['[', ' ']).starts_with(char::is_alphabetic);
    let keys = line.split(['[', ']', '.', ' ', '"', '\'']).filter(|key| !key.is_empty());
    (has_bracket && starts_with_word && !line.contains(['=', ','])).then(|| keys.collect())
}

/// The class and name that a header was meant to define. An unknown class is taken for a misspelt `body` or `model`.
fn named_by_header(keys: &[&str], language: &Language) -> Option<(Class, String)> {
    let [noun, own, ..] = keys.strip_prefix(&["patch"]).unwrap_or(keys) else { return None };
    let class =
        language.classes().find(|&class| name::alike(language.noun(class), noun)).unwrap_or(Class::Body);
    let own = name::normal(own);
    Some((
        class,
        if class.has_full_names() { format!("{}.{own}", language.noun(class)) } else { own.to_string() },
    ))
}
