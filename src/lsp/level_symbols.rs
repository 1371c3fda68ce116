//! Finds each mention of a level's solid, volume, body or marker: in the level, in the levels that share it through
//! `extends`, and in the scenes that load any of those.

use std::collections::BTreeSet;

use super::level_names::{level_at, loaded_by, tables_for};
use super::project_view::ProjectView;
use super::scanner::{self, TomlWord};
use super::scene_symbols::{self, SceneSymbol};
use crate::compiler::is_scene_file;
use crate::language::{Class, Key, key, name};
use crate::mesh::base_name;
use crate::source::{SourceFile, Span};

const TABLES: [Key; 4] = [key::SOLID, key::VOLUME, key::BODY, key::MARKER];

#[derive(Clone, Copy)]
pub struct LevelSymbol {
    /// The node of the level that it was found in.
    pub level: u32,
    pub name: SceneSymbol,
}

/// A word that names a symbol, and the node of the level that the word is in or that its scene loads.
struct Mention<'a> {
    file: &'a SourceFile,
    word: TomlWord,
    level: u32,
}

/// What `word` would name in a level, whether or not the level has it.
fn named_by(view: ProjectView<'_>, file: &SourceFile, word: &TomlWord) -> Option<SceneSymbol> {
    let table = tables_for(view, file, word).first().copied().filter(|_| word.is_key || word.is_quoted)?;
    Some(SceneSymbol::new(table, &word.text))
}

/// The symbol of a level that `word` defines or names.
pub fn symbol(view: ProjectView<'_>, file: &SourceFile, word: &TomlWord) -> Option<LevelSymbol> {
    let name = named_by(view, file, word)?;
    let is_the_scenes = scene_symbols::definition(file, name).is_some();
    Some(LevelSymbol { level: level_at(view, file, word).filter(|_| !is_the_scenes)?, name })
}

/// Where the level at this node gets `wanted` from, if it has it.
pub fn defined_at(view: ProjectView<'_>, level: u32, wanted: SceneSymbol) -> Option<Span> {
    let tables = view.compiler.analysis()?.level(level)?.0.entries();
    TABLES.into_iter().find_map(|table| {
        let things = tables.iter().find(|entry| entry.id == table.id)?.value.entries();
        Some(things.iter().find(|thing| SceneSymbol::new(table, &thing.key) == wanted)?.key_span)
    })
}

/// The name within an `unset` path such as `"solid.gate.path"`. The characters on each side of it count as its quotes.
fn within_unset(file: &SourceFile, word: &TomlWord) -> Option<(SceneSymbol, TomlWord)> {
    let is_path = !word.is_key && word.path.last().is_some_and(|last| name::fold_id(last) == key::UNSET.id);
    let (table, rest) = word.text.split_once('.').filter(|_| is_path)?;
    let text = rest.split('.').next()?;
    let dot = word.range.start + file.text[word.range.clone()].find(&format!(".{text}"))?;
    let table = TABLES.into_iter().find(|known| known.id == name::fold_id(table))?;
    let inner = TomlWord { range: dot..dot + text.len() + 2, text: text.to_owned(), ..word.clone() };
    Some((SceneSymbol::new(table, text), inner))
}

/// Each mention of `wanted` in any level, or in any scene that does not define it.
fn mentions(view: ProjectView<'_>, wanted: SceneSymbol) -> Vec<Mention<'_>> {
    let mut mentions = Vec::new();
    for file in view.inputs().filter(|file| scene_symbols::definition(file, wanted).is_none()) {
        for word in scanner::words(&file.text) {
            let is_spelt_so = wanted.renamed(&word.text) == wanted;
            let found = match is_spelt_so {
                true => named_by(view, file, &word).map(|name| (name, word.clone())),
                false => within_unset(file, &word),
            };
            if let Some((_, found)) = found.filter(|(name, _)| *name == wanted) {
                mentions.extend(level_at(view, file, &word).map(|level| Mention {
                    file,
                    word: found,
                    level,
                }));
            }
        }
    }
    mentions
}

impl LevelSymbol {
    /// The nodes of the levels in which the name means this same thing. Two levels share it if both inherit a mention of it.
    pub fn levels(self, view: ProjectView<'_>) -> BTreeSet<u32> {
        let mut levels = BTreeSet::from([self.level]);
        let Some(graph) = view.graph() else { return levels };
        let in_levels =
            mentions(view, self.name).into_iter().filter(|found| !is_scene_file(&found.file.path));
        let writers = BTreeSet::from_iter(in_levels.map(|found| found.level));
        let is_level = |&node: &u32| graph.types.node(node).definition.class == Class::Level;
        let all = Vec::from_iter(graph.types.indices().filter(is_level));
        let mut seen = BTreeSet::new();
        let mut unvisited = vec![self.level];
        while let Some(level) = unvisited.pop() {
            for writer in
                graph.order(level).iter().filter(|&node| writers.contains(node) && seen.insert(*node))
            {
                let heirs = all.iter().copied().filter(|&heir| graph.order(heir).contains(writer));
                unvisited.extend(heirs.filter(|&heir| levels.insert(heir)));
            }
        }
        levels
    }

    pub fn occurrences(self, view: ProjectView<'_>) -> Vec<(Span, TomlWord)> {
        let levels = self.levels(view);
        let shared = mentions(view, self.name).into_iter().filter(|found| levels.contains(&found.level));
        shared.map(|Mention { file, word, .. }| (Span::new(file.id, word.range.clone()), word)).collect()
    }

    /// The path of a layout that gives it its name, if one does. A volume's table also tunes the layout's copies of it.
    pub fn layout<'a>(self, view: ProjectView<'a>) -> Option<&'a str> {
        let analysis = view.compiler.analysis()?;
        self.levels(view).into_iter().find_map(|level| {
            let (path, placed) = analysis.laid_out(level)?;
            let gives_the_name = |table: Key| {
                placed.get(table).into_iter().flat_map(|things| things.value.entries()).any(|thing| {
                    let stem = if table == key::VOLUME { base_name(&thing.key) } else { &thing.key };
                    [stem, &thing.key].iter().any(|text| SceneSymbol::new(table, text) == self.name)
                })
            };
            TABLES.into_iter().any(gives_the_name).then_some(path)
        })
    }

    /// Where something else already has the name `new`, in one of its levels or in a scene that loads one.
    pub fn conflict(self, view: ProjectView<'_>, new: &str) -> Option<Span> {
        let wanted = Some(self.name.renamed(new)).filter(|&renamed| renamed != self.name)?;
        let levels = self.levels(view);
        let in_level = |&level: &u32| defined_at(view, level, wanted);
        let in_scene = |file: &SourceFile| {
            let (_, word) = scene_symbols::definition(file, wanted)?;
            levels.contains(&loaded_by(view, file)?).then(|| Span::new(file.id, word.range))
        };
        levels.iter().find_map(in_level).or_else(|| view.inputs().find_map(in_scene))
    }
}
