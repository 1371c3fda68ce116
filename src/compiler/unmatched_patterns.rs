//! Reports the patterns in `collision.nodes` and `collision.except` that match no node.
//!
//! A kit's models share their patterns, and `except = ["*_door"]` is right even though most have no door. So this
//! is checked over the whole project, and not for each type.

use foldhash::{HashMap, HashSet};

use super::resolve_types::Analysis;
use crate::diagnostic::{Code, Diagnostic, words};
use crate::language::key;
use crate::resolve::merge;
use crate::source::Span;

/// A model in which a pattern matched nothing.
struct Miss<'a> {
    path: &'a str,
    node_names: &'a [String],
    is_in_a_kit: bool,
}

pub fn unmatched(Analysis { graph, types, assets, .. }: &Analysis) -> Vec<Diagnostic> {
    let mut models = assets.models_with_options.values();
    if models.all(|model| model.generated.as_ref().is_none_or(|generated| generated.unmatched.is_empty())) {
        return Vec::new();
    }
    let mut misses: HashMap<(Span, String), Vec<Miss<'_>>> = HashMap::default();
    let mut may_match: HashSet<Span> = HashSet::default();
    for (baked, resolved) in graph.bake_list.types.iter().zip(types) {
        let Some(mesh) = resolved.mesh.as_ref().filter(|mesh| mesh.request.options.generation.is_some())
        else {
            continue;
        };
        let definition = &graph.types.node(baked.node).definition;
        let steps = graph.steps(baked.node, baked.status);
        let root = merge(&steps, definition.class, graph, &mut Vec::new());
        let lists =
            [key::NODES, key::EXCEPT].into_iter().filter_map(|list| root.at(&[key::COLLISION.id, list.id]));
        for (pattern, span) in lists.flat_map(|list| list.value().texts(list.entry.span)) {
            if mesh
                .model
                .generated
                .iter()
                .flat_map(|generated| &generated.unmatched)
                .any(|other| other == pattern)
            {
                let is_in_a_kit = steps.iter().any(|step| step.definition.kit.is_some());
                let miss = Miss { path: &mesh.request.path, node_names: &mesh.model.node_names, is_in_a_kit };
                misses.entry((span, pattern.to_owned())).or_default().push(miss);
            } else {
                may_match.insert(span);
            }
        }
    }
    let report = |((span, pattern), mut misses): ((Span, String), Vec<Miss<'_>>)| {
        misses.retain(|miss| !(miss.is_in_a_kit && may_match.contains(&span)));
        misses.sort_by_key(|miss| miss.path);
        misses.dedup_by_key(|miss| miss.path);
        (!misses.is_empty()).then(|| error(&pattern, span, &misses))
    };
    misses.into_iter().filter_map(report).collect()
}

const SEPARATORS: [char; 4] = ['_', '-', '.', ' '];

/// Corrects the spelling of a glob that has one word, so that `*_dor` becomes `*_door`.
fn corrected_glob<'a>(pattern: &str, names: impl Iterator<Item = &'a str>) -> Option<String> {
    let written = pattern.trim_matches(|character| character == '*' || SEPARATORS.contains(&character));
    let word = words::nearest(written, names.flat_map(|name| name.split(SEPARATORS)))?;
    (pattern.contains('*') && word != written).then(|| pattern.replacen(written, word, 1))
}

fn error(pattern: &str, span: Span, misses: &[Miss<'_>]) -> Diagnostic {
    let models = words::abbreviated_list(misses.iter().map(|miss| miss.path));
    let message = format!("`{}` matches no node of {models}", words::clipped(pattern));
    let error = Diagnostic::new(Code::UnknownNode, message).label(span, "");
    let names = || misses.iter().flat_map(|miss| miss.node_names).map(String::as_str).take(10_000);
    // For `door`, `wall_doorway_door` is a better guess than `wall_doorway`, which would select the whole wall.
    let has_word = |name: &&str| name.split(SEPARATORS).any(|word| word.eq_ignore_ascii_case(pattern));
    let containing = || names().find(|name| pattern.len() > 2 && name.contains(pattern));
    let node = words::nearest(pattern, names()).or_else(|| names().find(has_word)).or_else(containing);
    match node.map(str::to_owned).or_else(|| corrected_glob(pattern, names())) {
        Some(near) => error.did_you_mean(&near, span, words::quoted(&near)),
        None if names().next().is_none() => error.help("none of the nodes has a name"),
        None => error.help(format!("the nodes are {}", words::abbreviated_list(names()))),
    }
}
