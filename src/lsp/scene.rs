//! The names in a scene: those that it defines for itself, and those that it can take from the project.
//!
//! This goes by the file's words, so it has an answer while the scene is broken.

use std::collections::BTreeSet;

use super::meaning::{self, Place};
use super::view::View;
use super::words::{self, Word};
use crate::compiler::is_scene_file;
use crate::language::scene::USUAL_LAYER;
use crate::language::{Case, Class, Key, Kind, Role, key, name};
use crate::source::SourceFile;

/// A body, solid, volume or query.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Local {
    is_query: bool,
    id: u64,
}

impl Local {
    /// The one of the same sort that has another name.
    pub fn renamed(self, name: &str) -> Local {
        Local { id: name::fold_id(name), ..self }
    }
}

fn is_at(word: &Word, path: &[Key]) -> bool {
    word.path.iter().map(|it| name::fold_id(it)).eq(path.iter().map(|key| key.id))
}

/// The table under which `word` defines a name, if it does.
pub fn defines(word: &Word) -> Option<Key> {
    match word.is_key {
        true => [key::BODY, key::SOLID, key::VOLUME].into_iter().find(|&table| is_at(word, &[table])),
        false => (word.is_quoted && is_at(word, &[key::QUERY, key::NAME])).then_some(key::QUERY),
    }
}

/// Each name that the scene defines, where it first does so.
pub fn definitions(file: &SourceFile) -> impl Iterator<Item = (Key, Word)> {
    let mut seen = BTreeSet::new();
    let text = if is_scene_file(&file.path) { file.text.as_str() } else { "" };
    let all = words::all(text).filter_map(|word| Some((defines(&word)?, word)));
    all.filter(move |(table, word)| seen.insert((table.id, name::fold_id(&word.text))))
}

pub fn definition(file: &SourceFile, wanted: Local) -> Option<(Key, Word)> {
    definitions(file).find(|(table, word)| {
        wanted == Local { is_query: *table == key::QUERY, id: name::fold_id(&word.text) }
    })
}

/// What `word` defines or names.
pub fn local(view: View<'_>, file: &SourceFile, word: &Word) -> Option<Local> {
    if !is_scene_file(&file.path) {
        return None;
    }
    let is_query = match defines(word) {
        Some(table) => table == key::QUERY,
        None => role(view, file, word).filter(|role| !role.cases().is_empty())? == Role::Query,
    };
    Some(Local { is_query, id: name::fold_id(&word.text) })
}

fn role(view: View<'_>, file: &SourceFile, word: &Word) -> Option<Role> {
    match meaning::place(view, file, &word.path).filter(|_| word.is_quoted && !word.is_key)? {
        Place::Inside(inside) => match inside.kind.single() {
            Kind::Text(role) => Some(*role),
            _ => None,
        },
        _ => None,
    }
}

/// `"soldier+bloated"` is two names, each with the `+` for one of its quotes. Any other word is one.
pub fn halves(file: &SourceFile, word: Word) -> Vec<Word> {
    let (range, written) = (word.range.clone(), &file.text[word.range.clone()]);
    let is_worn = word.is_quoted && !word.is_key && is_at(&word, &[key::EXPECT, key::WEARS]);
    match (is_worn, written.find('+'), word.text.split_once('+')) {
        (true, Some(plus), Some((body, status))) => vec![
            Word { range: range.start..range.start + plus + 1, text: body.trim().to_owned(), ..word.clone() },
            Word { range: range.start + plus..range.end, text: status.trim().to_owned(), ..word.clone() },
        ],
        _ => vec![word],
    }
}

/// What could be written for `role`, each with a word for what it is.
pub fn names(role: Role, view: View<'_>, file: &SourceFile) -> Vec<(String, &'static str)> {
    if !role.cases().is_empty() {
        let case = |table: Key| match table {
            key::BODY => Case::Body,
            key::SOLID => Case::Prop,
            key::VOLUME => Case::Trigger,
            _ => Case::Ray,
        };
        let fitting = definitions(file).filter(|&(table, _)| role.cases().contains(&case(table)));
        return fitting.map(|(table, word)| (word.text, table.name)).collect();
    }
    let Some(analysis) = view.compiler.analysis() else { return Vec::new() };
    let (graph, catalog) = (&analysis.graph, analysis.catalog());
    let written = |roles: &[Role]| -> BTreeSet<String> {
        let is_wanted = |word: &Word| self::role(view, file, word).is_some_and(|it| roles.contains(&it));
        words::all(&file.text).filter(is_wanted).map(|word| word.text).filter(|it| !it.is_empty()).collect()
    };
    let in_play = || {
        let named = written(&[Role::Spawned, Role::Placed, Role::Worn]).into_iter();
        named.filter_map(|name| catalog.get(&name))
    };
    let baked = |class: Class| {
        let types =
            graph.roster.types.iter().filter(|it| graph.types.node(it.node).definition.class == class);
        let types = types.filter(|it| it.status.is_none() || role == Role::Worn);
        (types.map(|it| graph.name(it.node, it.status).to_string()).collect(), class.name())
    };
    let (found, detail): (Vec<String>, _) = match role {
        Role::Spawned | Role::Worn => baked(Class::Body),
        Role::Placed => baked(Class::Model),
        Role::Status => (graph.status_names.nodes.iter().map(|it| it.name().to_string()).collect(), "status"),
        Role::Stance => {
            (in_play().flat_map(|it| &it.stances).map(|it| it.name.text.to_string()).collect(), "stance")
        }
        Role::Part => {
            (in_play().flat_map(|it| &it.parts).map(|it| it.name.text.to_string()).collect(), "part")
        }
        Role::Liquid => {
            let theirs = in_play().flat_map(|it| &it.liquids[0]).map(|it| it.text.to_string());
            (theirs.chain(["water".to_owned()]).collect(), "liquid")
        }
        Role::Layer => {
            (written(&[Role::Layer]).into_iter().chain([USUAL_LAYER.to_owned()]).collect(), "layer")
        }
        _ => (Vec::new(), ""),
    };
    found.into_iter().map(|name| (name, detail)).collect()
}
