//! Diagnostics and their quick fixes.

use std::collections::BTreeMap;

use foldhash::HashSet;
use serde_json::{Value as Json, json};

use super::protocol::{self, Answer, Refusal};
use super::view::View;
use super::workspace::Workspace;
use crate::diagnostic::{Diagnostic, plain_text, whole_message};
use crate::source::{SourceFile, Span};

/// What the editor is showing, by URI, with the version of the buffer that it was for.
#[derive(Default)]
pub struct Published(BTreeMap<String, Json>);

impl Published {
    /// The parameters of a `publishDiagnostics` for each file that the editor is now wrong about.
    pub fn changes(&mut self, workspace: &Workspace<'_>) -> Vec<Json> {
        let mut now: BTreeMap<String, Json> = BTreeMap::new();
        let none = |uri: &str| json!({ "uri": uri, "diagnostics": [] });
        // An open file hears after each edit, even when there is nothing to say.
        for buffer in workspace.files.buffers.values() {
            now.entry(buffer.uri.clone()).or_insert_with(|| none(&buffer.uri))["version"] =
                buffer.version.clone();
        }
        let mut seen = HashSet::default();
        for view in workspace.views() {
            // What is wrong with the project as a whole is shown on its first file.
            let first =
                view.compiler.inputs().files.first().and_then(|path| view.compiler.sources().find(path));
            let placed = view
                .compiler
                .diagnostics()
                .iter()
                .filter_map(|it| Some((it, it.span().or(first.map(Span::start_of))?)));
            for (diagnostic, span) in placed {
                let (uri, said) = (view.uri(&view.file(span.file).path), converted(view, diagnostic));
                // Two projects can share a file, and find the same fault in it.
                if seen.insert((uri.clone(), said.to_string())) {
                    let file = now.entry(uri).or_insert_with_key(|uri| none(uri));
                    file["diagnostics"].as_array_mut().into_iter().for_each(|list| list.push(said.clone()));
                }
            }
        }
        let cleared = self.0.keys().filter(|uri| !now.contains_key(*uri)).map(|uri| none(uri));
        let changed = now
            .iter()
            .filter(|(uri, parameters)| self.0.get(*uri) != Some(parameters))
            .map(|(_, it)| it.clone());
        let changes = cleared.chain(changed).collect();
        self.0 = now;
        changes
    }
}

fn converted(view: View<'_>, diagnostic: &Diagnostic) -> Json {
    let related = diagnostic
        .labels
        .iter()
        .skip(1)
        .map(|it| json!({ "location": view.location(it.span), "message": it.message }));
    json!({
        "range": diagnostic.span().map_or_else(|| protocol::range(&SourceFile::default(), 0..0), |span| view.range(span)),
        "severity": if diagnostic.is_error() { 1 } else { 2 },
        "code": diagnostic.code.name(),
        "source": "bodyc",
        "message": whole_message(diagnostic),
        "relatedInformation": Json::from_iter(related),
    })
}

/// The fixes of every diagnostic on the lines that the request covers.
pub fn quick_fixes(workspace: &Workspace<'_>, parameters: &Json) -> Answer {
    let Some((view, file)) = workspace.document(parameters)? else { return Ok(json!([])) };
    let line = |end: &str| {
        protocol::offset(file, &parameters["range"][end]).map(|offset| file.position(offset as u32).line)
    };
    let (first, last) = line("start").zip(line("end")).ok_or_else(|| Refusal::lacking("range"))?;
    let is_here = |diagnostic: &&Diagnostic| {
        let spans = diagnostic
            .span()
            .into_iter()
            .chain(diagnostic.fixes.iter().flat_map(|fix| &fix.edits).map(|edit| edit.span));
        spans
            .filter(|it| it.file == file.id)
            .any(|it| file.position(it.start).line <= last && first <= file.position(it.end).line)
    };
    let actions = view.compiler.diagnostics().iter().filter(is_here).flat_map(|diagnostic| {
        diagnostic.fixes.iter().map(move |fix| {
            let edits = fix.edits.iter().map(|edit| (edit.span, edit.text_for(view.compiler.sources())));
            json!({
                "title": plain_text(&fix.message),
                "kind": "quickfix",
                "isPreferred": fix.safe,
                "diagnostics": [converted(view, diagnostic)],
                "edit": view.edit(edits),
            })
        })
    });
    Ok(actions.collect())
}
