//! Definitions, references, renaming and symbols.

use lsp_server::ErrorCode;
use serde_json::{Value as Json, json};

use super::meaning::{self, Place, Symbol};
use super::protocol::{self, Answer, Refusal};
use super::scene::{self, Local};
use super::view::{Cursor, View};
use super::words::{self, Word};
use super::workspace::Workspace;
use crate::diagnostic::words::{key as as_key, quoted};
use crate::language::{Class, Kind, Role, key, name};
use crate::parse::Definition;
use crate::resolve::{Node, path_ids};
use crate::source::{Files, Span, path};

const MAX_SYMBOLS: usize = 500;

#[derive(Clone, Copy)]
enum Named {
    InProject(Symbol),
    InScene(Local),
}

fn named(Cursor { view, file, word }: &Cursor<'_>) -> Option<Named> {
    let symbol = meaning::symbol(*view, file, word).map(Named::InProject);
    symbol.or_else(|| scene::local(*view, file, word).map(Named::InScene))
}

fn defined_at(Cursor { view, file, .. }: &Cursor<'_>, named: Named) -> Option<Span> {
    match named {
        Named::InProject(symbol) => Some(node(*view, symbol)?.definition.span),
        Named::InScene(local) => Some(Span::new(file.id, scene::definition(file, local)?.1.range)),
    }
}

pub fn definition(cursor: &Cursor<'_>) -> Answer {
    let span = named(cursor).and_then(|named| defined_at(cursor, named));
    Ok(span.map(|span| cursor.view.location(span)).or_else(|| origin(cursor)).unwrap_or_default())
}

fn node(view: View<'_>, symbol: Symbol) -> Option<&Node> {
    Some(meaning::namespace(view.graph()?, symbol.is_status).node(symbol.node))
}

/// For a path, its file. For an own field, its declaration. For any other key, what it overrides.
fn origin(Cursor { view, file, word }: &Cursor<'_>) -> Option<Json> {
    let keys = word.path.iter().chain(word.is_key.then_some(&word.text)).cloned().collect::<Vec<_>>();
    let (Place::Inside(inside), graph) = (meaning::place(*view, file, &keys)?, view.graph()?) else {
        return None;
    };
    let value_path = match (inside.kind.single(), word.is_key, &inside.value_path[..]) {
        (Kind::Text(Role::Path), false, _) => {
            let target = path::join(path::folder(&file.path), &word.text);
            view.files.stamp(&view.on_disk(&target)).ok()?;
            let start = json!({ "line": 0, "character": 0 });
            return Some(json!({ "uri": view.uri(&target), "range": { "start": start, "end": start } }));
        }
        (_, true, [.., data, own]) if data == key::DATA.name => {
            return Some(view.location(graph.own_fields.iter().find(|it| it.field.name == own)?.span));
        }
        (Kind::Text(Role::Field), false, _) => word.text.clone(),
        (_, true, keys) => keys.join("."),
        _ => return None,
    };
    let (owner, ids) = (inside.owner_symbol(graph).filter(|it| !it.is_status)?, path_ids(&value_path));
    let steps: Vec<_> = graph.steps_of(graph.order(owner.node)).collect();
    let earlier =
        steps.iter().take_while(|step| step.node != Some(owner.node) || step.definition.span.file != file.id);
    earlier.filter_map(|step| step.table.at(&ids)).last().map(|entry| view.location(entry.key_span))
}

/// Every word of the project that stands for `named`, in tables with syntax errors too.
fn mentions(&Cursor { view, file, .. }: &Cursor<'_>, named: Named) -> Vec<(Span, Word)> {
    let symbol = match named {
        Named::InProject(symbol) => symbol,
        Named::InScene(local) => {
            let words = words::all(&file.text).filter(|word| scene::local(view, file, word) == Some(local));
            return words.map(|word| (Span::new(file.id, word.range.clone()), word)).collect();
        }
    };
    let sources = view.compiler.sources();
    let mut ids: Vec<_> = view.compiler.inputs().files.iter().filter_map(|path| sources.find(path)).collect();
    ids.sort_by_key(|&id| &sources[id].path);
    ids.dedup();
    let among = view.graph().map(|graph| meaning::namespace(graph, symbol.is_status));
    let in_file = |id| {
        let file = &sources[id];
        let has_the_name =
            |word: &Word| among.and_then(|it| it.index_of(&name::normal(&word.text))) == Some(symbol.node);
        let words = words::all(&file.text)
            .flat_map(|word| scene::halves(file, word))
            .filter(move |word| has_the_name(word) && meaning::symbol(view, file, word) == Some(symbol));
        words.map(move |word| (Span::new(id, word.range.clone()), word))
    };
    ids.into_iter().flat_map(in_file).collect()
}

pub fn references(cursor: &Cursor<'_>, parameters: &Json) -> Answer {
    let (view, Some(named)) = (cursor.view, named(cursor)) else { return Ok(Json::Null) };
    let is_declaration =
        |word: &Word| (word.is_key && word.path.len() == 1) || scene::defines(word).is_some();
    let wanted = |(_, word): &(Span, Word)| {
        parameters["context"]["includeDeclaration"] == true || !is_declaration(word)
    };
    Ok(mentions(cursor, named)
        .into_iter()
        .filter(wanted)
        .map(|(span, word)| view.location(unquoted(span, &word)))
        .collect())
}

fn unquoted(span: Span, word: &Word) -> Span {
    if word.is_quoted && span.end - span.start > 1 {
        Span { start: span.start + 1, end: span.end - 1, ..span }
    } else {
        span
    }
}

fn refuse(why: String) -> Refusal {
    Refusal(ErrorCode::RequestFailed, why)
}

fn renamable(cursor: &Cursor<'_>) -> Result<Named, Refusal> {
    named(cursor)
        .ok_or_else(|| refuse("only a type, a status or what a scene defines can be renamed".to_owned()))
}

pub fn prepare_rename(cursor: &Cursor<'_>) -> Answer {
    let Cursor { file, word, .. } = cursor;
    let span = unquoted(Span::new(file.id, word.range.clone()), word);
    renamable(cursor)
        .map(|_| json!({ "range": protocol::range(file, span.range()), "placeholder": word.text }))
}

pub fn rename(cursor: &Cursor<'_>, parameters: &Json) -> Answer {
    let (view, named) = (cursor.view, renamable(cursor)?);
    let new = name::normal(parameters["newName"].as_str().ok_or_else(|| Refusal::lacking("newName"))?.trim());
    if !name::is_legal(&new) {
        return Err(refuse(format!("`{new}` cannot be a name: a name holds letters, digits, `_` and `-`")));
    }
    if let Some(other) = other_holder(cursor, named, &new).and_then(|other| defined_at(cursor, other)) {
        return Err(refuse(format!("`{new}` is taken, at {}", view.compiler.sources().place(other))));
    }
    let edit = |(span, word): (Span, Word)| {
        let written = view.file(span.file).slice(span);
        match (
            word.is_quoted,
            written.len() > 1 && written.len() == written.trim_matches(['"', '\'', '+']).len() + 2,
        ) {
            (true, true) => (unquoted(span, &word), new.to_string()),
            (true, false) => (span, quoted(&new)),
            (false, _) => (span, as_key(&new)),
        }
    };
    Ok(view.edit(mentions(cursor, named).into_iter().map(edit)))
}

/// What would clash with `named` if that were called `new`. A change of letter case clashes with nothing.
fn other_holder(cursor: &Cursor<'_>, named: Named, new: &str) -> Option<Named> {
    match named {
        Named::InProject(symbol) => {
            let among = meaning::namespace(cursor.view.graph()?, symbol.is_status);
            let holder = among
                .index_of(new)
                .filter(|&it| it != symbol.node || !name::alike(among.node(it).name(), new))?;
            Some(Named::InProject(Symbol { node: holder, ..symbol }))
        }
        Named::InScene(local) => Some(local.renamed(new)).filter(|&it| it != local).map(Named::InScene),
    }
}

fn writings(view: View<'_>) -> impl Iterator<Item = &Definition> {
    let nodes =
        view.graph().into_iter().flat_map(|graph| graph.types.nodes.iter().chain(&graph.status_names.nodes));
    nodes.flat_map(Node::writings).map(|writing| &**writing)
}

fn symbol_information(view: View<'_>, definition: &Definition) -> Json {
    // The protocol's Struct, Class and Event.
    let kind = match definition.class {
        Class::Model => 23,
        Class::Body => 5,
        Class::Status => 24,
    };
    let container = format!("{}{}", if definition.is_patch { "patch." } else { "" }, definition.class.name());
    json!({ "name": definition.name.as_str(), "kind": kind, "containerName": container, "location": view.location(definition.span) })
}

pub fn document_symbols(workspace: &Workspace<'_>, parameters: &Json) -> Answer {
    let Some((view, file)) = workspace.document(parameters)? else { return Ok(json!([])) };
    let mut here: Vec<&Definition> = writings(view).filter(|it| it.span.file == file.id).collect();
    here.sort_by_key(|it| it.span.start);
    // The protocol's Object.
    let local = scene::definitions(file).map(|(table, word)| {
        let location = view.location(Span::new(file.id, word.range));
        json!({ "name": word.text, "kind": 19, "containerName": table.name, "location": location })
    });
    Ok(here.into_iter().map(|it| symbol_information(view, it)).chain(local).collect())
}

/// Names that hold the query's letters in order, the shortest first.
pub fn workspace_symbols(workspace: &Workspace<'_>, parameters: &Json) -> Json {
    let query = name::folded(parameters["query"].as_str().unwrap_or_default());
    let matches = |definition: &Definition| {
        let name = name::folded(&definition.name);
        let mut letters = name.chars();
        !definition.is_patch && query.chars().all(|wanted| letters.any(|letter| letter == wanted))
    };
    let mut found: Vec<_> = workspace
        .views()
        .flat_map(|view| writings(view).filter(|it| matches(it)).map(move |it| (view, it)))
        .collect();
    found.sort_by_key(|(_, it)| (it.name.len(), &it.name));
    found.into_iter().take(MAX_SYMBOLS).map(|(view, it)| symbol_information(view, it)).collect()
}
