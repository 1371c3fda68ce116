//! Renames a type, a status, a record, a level or something in a level or a scene, everywhere that it occurs.

use gen_lsp_types as lsp;
use lsp_server::ErrorCode;

use super::level_names::loaded_by;
use super::level_symbols;
use super::navigation::{Symbol, defined_at, occurrences, symbol_at, unquoted};
use super::project_view::Cursor;
use super::protocol::{self, RequestError};
use super::scanner::TomlWord;
use super::semantics;
use super::workspace::Workspace;
use crate::diagnostic::words::{key as as_key, quoted};
use crate::language::name;
use crate::mesh::{NodeRole, PlacedNode};
use crate::parse::short_name;
use crate::resolve::Assets;
use crate::source::Span;

fn refuse(message: String) -> RequestError {
    RequestError { code: ErrorCode::RequestFailed, message }
}

fn renamable(cursor: &Cursor<'_>) -> Result<Symbol, RequestError> {
    let named = symbol_at(cursor).ok_or_else(|| {
        refuse(
            "only a type, a status, a record, a level or what a level or a scene defines can be renamed"
                .to_owned(),
        )
    })?;
    if let (Symbol::Project(symbol), Some(graph)) = (named, cursor.view.graph())
        && let Some(kit) = &semantics::namespace(graph, symbol.is_status).node(symbol.node).definition.kit
    {
        return Err(refuse(format!("the kit `{kit}` names this model after its file, so rename the file")));
    }
    if let (Symbol::Project(symbol), Some(analysis)) = (named, cursor.view.compiler.analysis())
        && !symbol.is_status
        && let Some(layout) =
            layout_that_places(analysis.graph.types.node(symbol.node).name(), &analysis.assets)
    {
        return Err(refuse(format!(
            "the layout `{layout}` places this type by name, so rename it by hand and list the old name in `renamed_from`"
        )));
    }
    if let Symbol::Level(symbol) = named
        && let Some(layout) = symbol.layout(cursor.view)
    {
        return Err(refuse(format!("the layout `{layout}` gives this its name, so rename the node there")));
    }
    Ok(named)
}

fn layout_that_places<'a>(wanted: &str, assets: &'a Assets) -> Option<&'a str> {
    let is_wanted = |node: &PlacedNode| matches!(&node.role, NodeRole::Type { name, .. } if name == wanted);
    let layouts = assets.models_with_options.iter().filter(|(_, model)| model.placed.iter().any(is_wanted));
    layouts.map(|(request, _)| request.path.as_str()).min()
}

pub fn prepare(
    workspace: &Workspace<'_>,
    params: &lsp::PrepareRenameParams,
) -> Result<Option<lsp::PrepareRenamePlaceholder>, RequestError> {
    let Some(cursor) = workspace.cursor(&params.text_document_position_params) else { return Ok(None) };
    renamable(&cursor)?;
    let Cursor { file, word, .. } = cursor;
    let span = unquoted(Span::new(file.id, word.range.clone()), &word);
    Ok(Some(lsp::PrepareRenamePlaceholder {
        range: protocol::range(file, span.range()),
        placeholder: word.text,
    }))
}

pub fn rename(
    workspace: &Workspace<'_>,
    params: &lsp::RenameParams,
) -> Result<Option<lsp::WorkspaceEdit>, RequestError> {
    let Some(cursor) = &workspace.cursor(&params.text_document_position_params) else { return Ok(None) };
    let view = cursor.view;
    let named = renamable(cursor)?;
    let new = name::normal(params.new_name.trim());
    if !name::is_legal(&new) {
        return Err(refuse(format!("`{new}` cannot be a name: a name holds letters, digits, `_` and `-`")));
    }
    if let Some(other) = conflict(cursor, named, &new) {
        return Err(refuse(format!("`{new}` is taken, at {}", view.compiler.sources().place(other))));
    }
    let edit = |(span, word): (Span, TomlWord)| {
        let written = view.file(span.file).slice(span);
        let has_single_delimiters =
            written.len() > 1 && written.len() == written.trim_matches(['"', '\'', '+', '.']).len() + 2;
        match (word.is_quoted, has_single_delimiters) {
            (true, true) => (unquoted(span, &word), new.to_string()),
            (true, false) => (span, quoted(&new)),
            (false, _) => (span, as_key(&new)),
        }
    };
    Ok(Some(view.edit(occurrences(cursor, named).into_iter().map(edit))))
}

/// Where something already has the name `new`. A change of letter case alone conflicts with nothing.
fn conflict(cursor: &Cursor<'_>, named: Symbol, new: &str) -> Option<Span> {
    match named {
        Symbol::Project(symbol) => {
            let graph = cursor.view.graph()?;
            let name = short_name(semantics::namespace(graph, symbol.is_status).node(symbol.node).name());
            let holder =
                symbol.sibling(new, graph).filter(|&holder| holder != symbol || !name::alike(name, new));
            defined_at(cursor, Symbol::Project(holder?))
        }
        Symbol::Level(symbol) => symbol.conflict(cursor.view, new),
        Symbol::Scene(local) => {
            let renamed = Some(local.renamed(new)).filter(|&renamed| renamed != local)?;
            let in_level =
                || level_symbols::defined_at(cursor.view, loaded_by(cursor.view, cursor.file)?, renamed);
            defined_at(cursor, Symbol::Scene(renamed)).or_else(in_level)
        }
    }
}
