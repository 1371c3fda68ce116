//! Answers "go to definition" and "find references".

use gen_lsp_types as lsp;
use serde::Deserialize;

use super::level_names;
use super::level_symbols::{self, LevelSymbol};
use super::project_view::{Cursor, ProjectView};
use super::scanner::{self, TomlWord};
use super::scene_symbols::{self, SceneSymbol};
use super::semantics::{self, KeyContext, ProjectSymbol};
use super::workspace::Workspace;
use crate::language::{Kind, Role, name};
use crate::resolve::{Node, path_ids};
use crate::source::{FileKind, Files, Span};

/// Anything that can be referred to by name.
#[derive(Clone, Copy)]
pub enum Symbol {
    Project(ProjectSymbol),
    Level(LevelSymbol),
    Scene(SceneSymbol),
}

pub fn symbol_at(Cursor { view, file, word }: &Cursor<'_>) -> Option<Symbol> {
    let symbol = semantics::project_symbol(*view, file, word).map(Symbol::Project);
    let symbol = symbol.or_else(|| level_symbols::symbol(*view, file, word).map(Symbol::Level));
    symbol.or_else(|| scene_symbols::symbol(*view, file, word).map(Symbol::Scene))
}

pub fn defined_at(cursor: &Cursor<'_>, named: Symbol) -> Option<Span> {
    let Cursor { view, file, word } = cursor;
    match named {
        Symbol::Level(_) => Some(level_names::named(cursor).filter(|_| !word.is_key)?.1.key_span),
        Symbol::Project(symbol) => Some(node(*view, symbol)?.definition.span),
        Symbol::Scene(local) => Some(Span::new(file.id, scene_symbols::definition(file, local)?.1.range)),
    }
}

pub fn definition(workspace: &Workspace<'_>, params: &lsp::DefinitionParams) -> Option<lsp::Location> {
    let cursor = &workspace.cursor(&params.text_document_position_params)?;
    let span = symbol_at(cursor).and_then(|named| defined_at(cursor, named));
    span.map(|span| cursor.view.location(span)).or_else(|| origin(cursor))
}

fn node(view: ProjectView<'_>, symbol: ProjectSymbol) -> Option<&Node> {
    Some(semantics::namespace(view.graph()?, symbol.is_status).node(symbol.node))
}

/// The definition of a word that is not a symbol. A path leads to its file, an own field, a struct or a kind
/// of record to its declaration, and any other key to the value that it overrides.
fn origin(Cursor { view, file, word }: &Cursor<'_>) -> Option<lsp::Location> {
    let keys = word.path.iter().chain(word.is_key.then_some(&word.text)).cloned().collect::<Vec<_>>();
    let graph = view.graph()?;
    let context = match semantics::key_context(*view, file, &keys)? {
        KeyContext::Field(context) => context,
        KeyContext::Names { class, .. } => {
            return Some(view.location(graph.declared.record_kind(class.record_kind()?).span));
        }
        KeyContext::Top { .. } | KeyContext::KitNames => return None,
    };
    if let Some(own) = context.declaration(&graph.declared).filter(|_| word.is_key) {
        return Some(view.location(own.span));
    }
    if !word.is_key && context.field.is_some_and(|field| field.takes_declared_names) {
        return Some(view.location(graph.declared.table_named(&name::normal(&word.text))?.span));
    }
    let value_path = match (context.kind.single(), word.is_key, &context.value_path[..]) {
        (Kind::Text(Role::Path), false, _) => {
            let target = view.written_path(file, &word.text, FileKind::File);
            view.files.stamp(&view.on_disk(&target)).ok()?;
            return Some(lsp::Location { uri: view.uri(&target), range: lsp::Range::default() });
        }
        (Kind::Text(Role::Field), false, _) => word.text.clone(),
        (_, true, keys) => keys.join("."),
        _ => return None,
    };
    let owner = context.owner_symbol(graph).filter(|owner| !owner.is_status)?;
    let ids = path_ids(&value_path);
    let steps: Vec<_> = graph.steps_of(graph.order(owner.node)).collect();
    let earlier =
        steps.iter().take_while(|step| step.node != Some(owner.node) || step.definition.span.file != file.id);
    earlier.filter_map(|step| step.table.at(&ids)).last().map(|entry| view.location(entry.key_span))
}

/// Every word in the project that refers to `named`, even in tables with syntax errors.
pub fn occurrences(&Cursor { view, file, .. }: &Cursor<'_>, named: Symbol) -> Vec<(Span, TomlWord)> {
    let symbol = match named {
        Symbol::Project(symbol) => symbol,
        Symbol::Level(symbol) => return symbol.occurrences(view),
        Symbol::Scene(local) => {
            let words = scanner::words(&file.text)
                .filter(|word| scene_symbols::symbol(view, file, word) == Some(local));
            return words.map(|word| (Span::new(file.id, word.range.clone()), word)).collect();
        }
    };
    let mut found = Vec::new();
    for file in view.inputs() {
        let has_the_name = |word: &TomlWord| {
            view.graph().and_then(|graph| symbol.sibling(&word.text, graph)) == Some(symbol)
        };
        let words =
            scanner::words(&file.text).flat_map(|word| scene_symbols::split_worn_name(file, word)).filter(
                move |word| has_the_name(word) && semantics::project_symbol(view, file, word) == Some(symbol),
            );
        found.extend(words.map(|word| (Span::new(file.id, word.range.clone()), word)));
    }
    found
}

/// Like [`lsp::ReferenceParams`], but a client may leave out the `context`.
#[derive(Deserialize)]
pub struct ReferenceParams {
    #[serde(flatten)]
    text_document_position_params: lsp::TextDocumentPositionParams,
    #[serde(default)]
    context: lsp::ReferenceContext,
}

pub fn references(workspace: &Workspace<'_>, params: &ReferenceParams) -> Option<Vec<lsp::Location>> {
    let cursor = &workspace.cursor(&params.text_document_position_params)?;
    let named = symbol_at(cursor)?;
    let is_declaration = |word: &TomlWord| match named {
        Symbol::Level(_) => word.is_key,
        _ => (word.is_key && word.path.len() == 1) || scene_symbols::defines(word).is_some(),
    };
    let wanted = occurrences(cursor, named)
        .into_iter()
        .filter(|(_, word)| params.context.include_declaration || !is_declaration(word));
    Some(wanted.map(|(span, word)| cursor.view.location(unquoted(span, &word))).collect())
}

pub fn unquoted(span: Span, word: &TomlWord) -> Span {
    if word.is_quoted && span.end - span.start > 1 {
        Span { start: span.start + 1, end: span.end - 1, ..span }
    } else {
        span
    }
}
