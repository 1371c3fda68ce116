//! A type with nothing to collide as. There is no silent default, so the error has to say everything:
//! where we looked, why each place gave nothing, and what to paste.

use crate::diagnostic::{Code, Diagnostic, Fix, words};
use crate::language::{Class, Entry, Value, key};
use crate::mesh::Finding;
use crate::resolve::{Draft, Finished, Slot, Step};

const MAX_LABELLED: usize = 8;

/// Whether this error repeats `finding`, which then needs no warning of its own.
pub fn explains(finding: &Finding) -> bool {
    matches!(finding.code, Code::ColliderName | Code::EmptyCollider)
}

pub fn check(draft: &mut Draft<'_>, finished: &Finished<'_>) {
    let (root, is_body) = (draft.root, draft.class == Class::Body);
    let has_doubt = |key| root.get(key).is_some_and(Slot::is_doubtful);
    let may_have_parts = !is_body && (draft.is_partial || has_doubt(key::PART) || !finished.parts.is_empty());
    if root.get(key::SHAPE).is_some() || root.is_doubtful() || has_doubt(key::STANCE) || may_have_parts {
        return;
    }

    let wanted = if is_body { "a `shape`" } else { "a `shape`, a part or a collision node" };
    let message = format!("the {} `{}` has no shape", draft.class.name(), draft.name);
    let mut error = Diagnostic::new(Code::ShapelessType, message);
    // An override is to blame when its victim was fine without it.
    let last = draft.steps.last().expect("a type has at least its own step");
    if let Some(unset) = last.table.get(key::UNSET).filter(|_| last.node.is_none()) {
        error = error.label(unset.whole(), "this leaves it with none");
    }
    error = error.label(draft.span, format!("nothing gives this {} {wanted}", draft.class.name()));

    for step in draft.steps.iter().rev().take(MAX_LABELLED) {
        error = searched(error, step, draft);
    }
    let ancestors =
        draft.graph.ancestors(draft.node).iter().rev().map(|&it| draft.graph.types.node(it).name());
    error = error.note(match ancestors.len() {
        0 => "it extends nothing, so it inherits nothing".to_owned(),
        1..=MAX_LABELLED => format!("searched {}", words::listed(ancestors, "and")),
        _ => format!("searched {}", words::a_few(ancestors)),
    });
    error = about_parts(about_mesh(error, draft), draft, finished);
    let error = offer(error, last, draft);
    draft.diagnostics.push(error);
}

/// What one ancestor, patch or the type itself did about a shape.
fn searched(mut error: Diagnostic, step: &Step<'_>, draft: &Draft<'_>) -> Diagnostic {
    let name = &step.definition.name;
    let labels_before = error.labels.len();
    let is_solid =
        |key: &str| key == "shape" || (draft.class == Class::Model && matches!(key, "part" | "mesh"));
    for (path, span) in step.table.get(key::UNSET).into_iter().flat_map(Entry::texts).take(64) {
        if is_solid(path) || (path.matches('.').count() == 1 && path.starts_with("part.") && is_solid("part"))
        {
            error = error.label(span, format!("`{name}` removes `{path}` here"));
        }
    }
    let is_lost = |entry: &&Entry| {
        is_solid(&entry.key)
            && draft.root.child(entry.id).is_none_or(|it| it.is_table() && it.children().is_empty())
    };
    match step.table.0.iter().find(is_lost) {
        Some(lost) => {
            error.label(lost.key_span, format!("`{name}` writes `{}`, but it is unset later", lost.key))
        }
        None if step.node.is_none() || error.labels.len() > labels_before => error,
        None if step.table.get(key::STANCE).is_some() => error
            .label(step.definition.span, format!("`{name}` has stances, but no `shape` for them to change")),
        None => error.label(step.definition.span, format!("`{name}` writes no `shape`")),
    }
}

fn about_mesh(mut error: Diagnostic, draft: &Draft<'_>) -> Diagnostic {
    let (Some(mesh), Some(model)) = (draft.root.get(key::MESH), draft.model) else { return error };
    let why = match (model.colliders.is_empty(), draft.class) {
        (true, _) => "no node with a mesh in this model is named `…_COL` or `…_WALK`",
        (false, Class::Body) => "this model's collision nodes are parts, which only stop shots",
        (false, _) => "every collision node of this model is switched off",
    };
    error = error.label(mesh.entry.span, why);
    for finding in model.findings.iter().filter(|it| explains(it)) {
        error = error.note(format!("{}: {}", finding.message, finding.help));
    }
    if model.colliders.is_empty() && !model.findings.iter().any(explains) {
        error = error.note(
            "the drawn mesh never collides; if the model has such nodes, an optimiser may have merged them",
        );
    }
    error
}

fn about_parts(error: Diagnostic, draft: &Draft<'_>, finished: &Finished<'_>) -> Diagnostic {
    if finished.parts.iter().any(|part| part.is_written()) {
        return error.note("its parts are what shots hit; a body moves as its `shape` alone");
    }
    let switches = draft.root.named(key::PART).filter_map(|part| part.get(key::ENABLED));
    let off = switches.filter(|it| *it.value() == Value::Bool(false) && draft.class == Class::Model);
    off.take(MAX_LABELLED)
        .fold(error, |error, switch| error.label(switch.entry.whole(), "this part is switched off"))
}

fn offer(error: Diagnostic, last: &Step<'_>, draft: &Draft<'_>) -> Diagnostic {
    let largest = draft
        .colliders()
        .iter()
        .filter(|it| it.volume > 0.0)
        .max_by(|one, other| one.volume.total_cmp(&other.volume));
    let shape = match (draft.class, largest) {
        (Class::Body, Some(node)) => format!("{{ kind = \"box\", fit = {} }}", words::quoted(&node.name)),
        (Class::Body, None) => "{ kind = \"capsule\", height = 1.8, radius = 0.4 }".to_owned(),
        _ => "{ kind = \"box\", width = 1, height = 1, depth = 1 }".to_owned(),
    };
    let line = format!("{}shape = {shape}", if last.node.is_none() { "override." } else { "" });
    let or = if last.node.is_none() { "" } else { " (or `abstract = true`, if it is only a template)" };
    let can_rename =
        draft.class == Class::Model && draft.model.is_some_and(|model| model.findings.iter().any(explains));
    let first = if can_rename { "mend the nodes above and export again, or " } else { "" };
    let error = error.help(format!("{first}add this line to `{}`{or}:\n{line}", last.definition.title()));
    match last.definition.body_start {
        Some(start) => error.fix(Fix::guess(start, format!("\n{line}"))),
        None => error,
    }
}
