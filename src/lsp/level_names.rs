//! Finds the things and markers of a level, for the level's own tables and for the scenes that load it.

use super::project_view::{Cursor, ProjectView};
use super::scanner::{self, TomlWord};
use super::semantics::{self, KeyContext};
use crate::compiler::is_scene_file;
use crate::language::{Case, Entry, Key, Kind, Role, Value, key, name};
use crate::source::SourceFile;

/// The node of the level that `word` is written in, or that its scene loads.
pub fn level_at(view: ProjectView<'_>, file: &SourceFile, word: &TomlWord) -> Option<u32> {
    if is_scene_file(&file.path) {
        return loaded_by(view, file);
    }
    let KeyContext::Field(context) = semantics::key_context(view, file, &word.path)? else { return None };
    Some(context.owner_symbol(view.graph()?).filter(|_| context.is_in_level())?.node)
}

/// The node of the level that a scene loads.
pub fn loaded_by(view: ProjectView<'_>, scene: &SourceFile) -> Option<u32> {
    let named = scanner::words(&scene.text).find(|word| !word.is_key && word.path == [key::LEVEL.name])?;
    view.graph()?.find_level(&name::normal(&named.text))
}

/// The final tables of that level.
fn level_around<'a>(view: ProjectView<'a>, file: &SourceFile, word: &TomlWord) -> Option<&'a Value> {
    Some(view.compiler.analysis()?.level(level_at(view, file, word)?)?.0)
}

/// The tables of a level whose names may be written at `word`.
pub fn tables_for(view: ProjectView<'_>, file: &SourceFile, word: &TomlWord) -> Vec<Key> {
    let Some(KeyContext::Field(context)) = semantics::key_context(view, file, &word.path) else {
        return Vec::new();
    };
    let all = [(key::BODY, Case::Body), (key::SOLID, Case::Prop), (key::VOLUME, Case::Trigger)];
    match (context.kind.single(), word.is_key) {
        (kind, false) if kind.takes_marker() || *kind == Kind::Text(Role::Marker) => vec![key::MARKER],
        (Kind::Text(role), false) => {
            all.iter().filter(|(_, case)| role.cases().contains(case)).map(|&(table, _)| table).collect()
        }
        (Kind::Named { keys: Role::Placement, .. }, true) => {
            let tables = [key::BODY, key::SOLID, key::VOLUME, key::MARKER].into_iter();
            tables.filter(|table| context.field.is_some_and(|field| field.id == table.id)).collect()
        }
        _ => Vec::new(),
    }
}

/// Each thing or marker of the level that could be written at `word`, with the table that it is in.
pub fn candidates<'a>(view: ProjectView<'a>, file: &SourceFile, word: &TomlWord) -> Vec<(Key, &'a Entry)> {
    let tables = tables_for(view, file, word);
    let Some(Value::Table(top)) = (!tables.is_empty()).then(|| level_around(view, file, word)).flatten()
    else {
        return Vec::new();
    };
    let things = |table: Key| {
        top.get(table)
            .into_iter()
            .flat_map(move |things| things.value.entries().iter().map(move |thing| (table, thing)))
    };
    tables.into_iter().flat_map(things).filter(|(_, thing)| thing.id != key::DOUBT.id).collect()
}

/// The thing or marker of a level that the word under the cursor names.
pub fn named<'a>(Cursor { view, file, word }: &Cursor<'a>) -> Option<(Key, &'a Entry)> {
    let id = name::fold_id(&word.text);
    candidates(*view, file, word).into_iter().find(|(_, thing)| thing.id == id)
}
