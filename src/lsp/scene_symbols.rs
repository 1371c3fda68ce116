//! Finds the names in a scene: those that it defines itself, and those that it can take from the project.
//!
//! It uses the scanner's words, so it also works while the scene has errors.

use std::collections::BTreeSet;

use super::project_view::ProjectView;
use super::scanner::{self, TomlWord};
use super::semantics::{self, KeyContext};
use crate::compiler::is_scene_file;
use crate::language::scene::DEFAULT_LAYER;
use crate::language::{Case, Class, Key, Kind, Role, key, name};
use crate::parse::short_name;
use crate::source::SourceFile;

/// A body, solid, volume, marker or query.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct SceneSymbol {
    /// The key of its table, or `body` for the three tables that share their names.
    namespace: Key,
    id: u64,
}

impl SceneSymbol {
    pub fn new(table: Key, name: &str) -> SceneSymbol {
        let namespace = if [key::QUERY, key::MARKER].contains(&table) { table } else { key::BODY };
        SceneSymbol { namespace, id: name::fold_id(name) }
    }

    /// The symbol that this would be under another name.
    pub fn renamed(self, name: &str) -> SceneSymbol {
        SceneSymbol { id: name::fold_id(name), ..self }
    }
}

fn is_at(word: &TomlWord, path: &[Key]) -> bool {
    word.path.iter().map(|key| name::fold_id(key)).eq(path.iter().map(|key| key.id))
}

/// The table under which `word` defines a name, if it does.
pub fn defines(word: &TomlWord) -> Option<Key> {
    match word.is_key {
        true => {
            [key::BODY, key::SOLID, key::VOLUME, key::MARKER].into_iter().find(|&table| is_at(word, &[table]))
        }
        false => (word.is_quoted && is_at(word, &[key::QUERY, key::NAME])).then_some(key::QUERY),
    }
}

/// Each name that the scene defines, with its table, at its first definition.
pub fn definitions(file: &SourceFile) -> impl Iterator<Item = (Key, TomlWord)> {
    let mut seen = BTreeSet::new();
    let text = if is_scene_file(&file.path) { file.text.as_str() } else { "" };
    let all = scanner::words(text).filter_map(|word| Some((defines(&word)?, word)));
    all.filter(move |(table, word)| seen.insert((table.id, name::fold_id(&word.text))))
}

pub fn definition(file: &SourceFile, wanted: SceneSymbol) -> Option<(Key, TomlWord)> {
    definitions(file).find(|(table, word)| wanted == SceneSymbol::new(*table, &word.text))
}

/// The scene symbol that `word` defines or refers to.
pub fn symbol(view: ProjectView<'_>, file: &SourceFile, word: &TomlWord) -> Option<SceneSymbol> {
    if !is_scene_file(&file.path) {
        return None;
    }
    let table = defines(word).or_else(|| match role(view, file, word)? {
        Role::Query => Some(key::QUERY),
        Role::Marker => Some(key::MARKER),
        role => (!role.cases().is_empty()).then_some(key::BODY),
    });
    Some(SceneSymbol::new(table?, &word.text))
}

fn role(view: ProjectView<'_>, file: &SourceFile, word: &TomlWord) -> Option<Role> {
    match semantics::key_context(view, file, &word.path).filter(|_| word.is_quoted && !word.is_key)? {
        KeyContext::Field(context) => match context.kind.single() {
            Kind::Text(role) => Some(*role),
            kind if kind.takes_marker() => Some(Role::Marker),
            _ => None,
        },
        _ => None,
    }
}

/// Splits `wears = "soldier+bloated"` into two words, and counts the `+` as a quote of each. Any other word
/// is returned whole.
pub fn split_worn_name(file: &SourceFile, word: TomlWord) -> Vec<TomlWord> {
    let range = word.range.clone();
    let written = &file.text[range.clone()];
    let is_worn = word.is_quoted && !word.is_key && is_at(&word, &[key::EXPECT, key::WEARS]);
    match (is_worn, written.find('+'), word.text.split_once('+')) {
        (true, Some(plus), Some((body, status))) => vec![
            TomlWord {
                range: range.start..range.start + plus + 1,
                text: body.trim().to_owned(),
                ..word.clone()
            },
            TomlWord { range: range.start + plus..range.end, text: status.trim().to_owned(), ..word.clone() },
        ],
        _ => vec![word],
    }
}

/// The names that could be written for `role`, each with a word that says what it is.
pub fn names(role: Role, view: ProjectView<'_>, file: &SourceFile) -> Vec<(String, &'static str)> {
    if role == Role::Marker {
        let markers = definitions(file).filter(|&(table, _)| table == key::MARKER);
        return markers.map(|(table, word)| (word.text, table.name)).collect();
    }
    if !role.cases().is_empty() {
        let case = |table: Key| match table {
            key::BODY => Case::Body,
            key::SOLID => Case::Prop,
            key::VOLUME => Case::Trigger,
            _ => Case::Ray,
        };
        let fitting = definitions(file)
            .filter(|&(table, _)| table != key::MARKER && role.cases().contains(&case(table)));
        return fitting.map(|(table, word)| (word.text, table.name)).collect();
    }
    let Some(analysis) = view.compiler.analysis() else { return Vec::new() };
    let graph = &analysis.graph;
    let catalog = analysis.catalog();
    let written = |roles: &[Role]| -> BTreeSet<String> {
        let is_wanted =
            |word: &TomlWord| self::role(view, file, word).is_some_and(|role| roles.contains(&role));
        scanner::words(&file.text)
            .filter(is_wanted)
            .map(|word| word.text)
            .filter(|text| !text.is_empty())
            .collect()
    };
    let types_in_scene = || {
        let named = written(&[Role::Spawned, Role::Placed, Role::Worn]).into_iter();
        named.filter_map(|name| catalog.get(&name))
    };
    let baked = |class: Class| {
        let types = graph
            .bake_list
            .types
            .iter()
            .filter(|baked| graph.types.node(baked.node).definition.class == class);
        let types = types.filter(|baked| baked.status.is_none() || role == Role::Worn);
        (types.map(|baked| graph.name(baked.node, baked.status).to_string()).collect(), class.name())
    };
    let (found, detail): (Vec<String>, _) = match role {
        Role::Spawned | Role::Worn => baked(Class::Body),
        Role::Level => {
            let names = graph.bake_list.levels.iter().map(|&node| short_name(graph.types.node(node).name()));
            (names.map(str::to_owned).collect(), Class::Level.name())
        }
        Role::Placed => baked(Class::Model),
        Role::Status => {
            (graph.status_names.nodes.iter().map(|node| node.name().to_string()).collect(), "status")
        }
        Role::Stance => (
            types_in_scene()
                .flat_map(|used| &used.stances)
                .map(|stance| stance.name.text.to_string())
                .collect(),
            "stance",
        ),
        Role::Part => (
            types_in_scene().flat_map(|used| &used.parts).map(|part| part.name.text.to_string()).collect(),
            "part",
        ),
        Role::Liquid => {
            let theirs =
                types_in_scene().flat_map(|used| used.swims_in()).map(|liquid| liquid.text.to_string());
            (theirs.chain(["water".to_owned()]).collect(), "liquid")
        }
        Role::Layer => {
            (written(&[Role::Layer]).into_iter().chain([DEFAULT_LAYER.to_owned()]).collect(), "layer")
        }
        _ => (Vec::new(), ""),
    };
    found.into_iter().map(|name| (name, detail)).collect()
}
