//! Answers the `problems` request: the diagnostics, each with its source lines and with the type, part or
//! node to show for it.

use serde_json::{Value as Json, json};

use super::problem_owner::owner;
use crate::compiler::Compiler;
use crate::diagnostic::{Culprit, Diagnostic, Label, plain_text};
use crate::mesh::base_name;
use crate::source::Sources;

/// Diagnostics past this many are only counted.
const MAX_SHOWN: usize = 200;
/// The most faulty copies of one node that are drawn.
const MAX_COPIES: usize = 1_000;
/// How many bytes of a line are shown before, within and after a label.
const CONTEXT: usize = 120;

/// Lists the compiler's diagnostics, with errors before warnings.
pub fn of(compiler: &Compiler) -> Json {
    let all = compiler.diagnostics();
    let errors = all.iter().filter(|diagnostic| diagnostic.is_error());
    let shown = errors.clone().chain(all.iter().filter(|diagnostic| !diagnostic.is_error())).take(MAX_SHOWN);
    json!({
        "errors": errors.clone().count(),
        "warnings": all.len() - errors.count(),
        "problems": Json::from_iter(shown.map(|diagnostic| problem(diagnostic, compiler))),
    })
}

fn problem(diagnostic: &Diagnostic, compiler: &Compiler) -> Json {
    let help = diagnostic.help.as_ref().map(|help| Json::from_iter(help.split('\n').map(plain_text)));
    let mut problem = json!({
        "severity": diagnostic.severity.name(),
        "code": diagnostic.code.name(),
        "message": plain_text(&diagnostic.message),
        "excerpts": Json::from_iter(diagnostic.labels.iter().map(|label| excerpt(label, compiler.sources()))),
        "notes": Json::from_iter(diagnostic.notes.iter().map(|note| plain_text(note))),
        "help": help.unwrap_or(json!([])),
        "owner": owner(diagnostic, compiler),
    });
    match diagnostic.culprit.as_deref() {
        Some(Culprit::Node { model, node, copies }) => {
            let copies = &copies[..copies.len().min(MAX_COPIES)];
            problem["node"] = json!({ "model": model, "name": node, "copies": copies });
        }
        Some(Culprit::Part { owner, part }) => {
            // To show a part of `soldier+bloated`, the page selects `soldier` and gives it that status.
            let (name, status) =
                owner.split_once('+').map_or((&**owner, None), |(name, status)| (name, Some(status)));
            problem["owner"] = json!({ "kind": "type", "name": name });
            problem["part"] = json!({ "name": base_name(part), "part": part, "status": status });
        }
        Some(Culprit::Value(_)) | None => {}
    }
    problem
}

/// Returns the label's first line in three parts: before, within and after the label.
fn excerpt(label: &Label, sources: &Sources) -> Json {
    let file = &sources[label.span.file];
    let position = file.position(label.span.start);
    let line = file.line(position.line);
    let [start, end] = [label.span.start, label.span.end].map(|at| (at as usize).clamp(line.start, line.end));
    let end = end.min(start + CONTEXT);
    let (first, last) = (start.saturating_sub(CONTEXT).max(line.start), (end + CONTEXT).min(line.end));
    let text = |from: usize, to: usize| {
        plain_text(
            &file.text[file.text.floor_char_boundary(from)..file.text.floor_char_boundary(to)]
                .replace('\t', "  "),
        )
    };
    let cut = |is_cut: bool| if is_cut { "…" } else { "" };
    json!({
        "file": plain_text(&file.path),
        "line": position.line,
        "before": cut(first > line.start).to_owned() + &text(first, start),
        "marked": text(start, end),
        "after": text(end, last) + cut(last < line.end),
        "message": plain_text(&label.message),
    })
}
