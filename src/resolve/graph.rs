//! Everything about a project that no single type can settle.

use std::sync::Arc;

use smol_str::{SmolStr, format_smolstr};

use super::assets::Assets;
use super::bind::{Binder, Names, Use};
use super::merge::Step;
use super::namespace::Namespace;
use super::order;
use super::roster::Roster;
use super::status::{self, Status};
use crate::diagnostic::Diagnostic;
use crate::language::{Class, Language, OwnField};
use crate::parse::{Definition, Reference, TypeFile};
use crate::source::Sources;

/// A type file and its layer's position. They come in order of layer, then of path.
#[derive(Clone, Copy)]
pub struct LayeredFile<'a> {
    pub layer: usize,
    pub file: &'a TypeFile,
}

#[derive(Clone, Debug)]
pub struct Graph {
    pub language: Arc<Language>,
    /// The language's, with their names and paths bound.
    pub own_fields: Vec<OwnField>,
    pub types: Namespace,
    pub status_names: Namespace,
    /// One for each node of `status_names`.
    pub statuses: Vec<Status>,
    pub roster: Roster,
    pub diagnostics: Vec<Diagnostic>,
    links: Vec<u32>,
}

impl Graph {
    /// `references` are those in the declarations of the language's own fields.
    pub fn new(
        files: &[LayeredFile<'_>],
        language: Arc<Language>,
        references: &[Reference],
        assets: &Assets,
        sources: &Sources,
    ) -> Graph {
        let mut binder = Binder::new(files, assets, sources);
        let [mut types, mut status_names] = declare(files, &mut binder);
        let names = Names { types: &types, statuses: &status_names };
        let own_fields = binder.own_fields(&language.own_fields, references, names);
        let corrected = [&types, &status_names].map(|among| corrected_writings(among, names, &mut binder));
        for (among, corrected) in [&mut types, &mut status_names].into_iter().zip(corrected) {
            for (index, position, writing) in corrected {
                let node = &mut among.nodes[index];
                *(if position == 0 { &mut node.definition } else { &mut node.patches[position - 1] }) =
                    writing;
            }
        }
        let links = order::link(&mut types, &mut binder);
        let diagnostics = binder.finish(Names { types: &types, statuses: &status_names });

        let (statuses, roster) = (Vec::new(), Roster::default());
        let mut graph =
            Graph { language, own_fields, types, status_names, statuses, roster, diagnostics, links };
        let mut diagnostics = Vec::new();
        graph.statuses = status::resolve_all(&graph, &mut diagnostics);
        graph.roster = Roster::new(&graph, assets, &mut diagnostics);
        graph.diagnostics.append(&mut diagnostics);
        graph
    }

    /// Whether these edits, each a file before and after, would leave this very graph. Most saves only
    /// tune a value, and linking ten thousand types again would cost more than all else that they need.
    pub fn can_take(&self, edits: &[[Arc<TypeFile>; 2]]) -> bool {
        let is_whole = |file: &TypeFile| file.lost_names.is_empty() && !file.is_lost;
        let can_replace = |(old, new): (&Arc<Definition>, &Arc<Definition>)| {
            let node = self.types.with_fold_id(old.fold_id).map(|index| self.types.node(index));
            node.is_some_and(|node| Arc::ptr_eq(&node.definition, old)) && old.links_like(new)
        };
        self.diagnostics.is_empty()
            && edits.iter().all(|[old, new]| {
                is_whole(old)
                    && is_whole(new)
                    && old.definitions.len() == new.definitions.len()
                    && old.definitions.iter().zip(&new.definitions).all(can_replace)
            })
    }

    /// The types that `node` inherits from, in the order in which they apply, and then itself.
    pub fn order(&self, node: u32) -> &[u32] {
        &self.links[self.types.node(node).order.clone()]
    }

    pub fn ancestors(&self, node: u32) -> &[u32] {
        self.order(node).split_last().map_or(&[], |(_, ancestors)| ancestors)
    }

    pub fn parents(&self, node: u32) -> &[u32] {
        &self.links[self.types.node(node).parents.clone()]
    }

    /// What each type in an order wrote, each followed by its patches.
    pub fn steps_of<'a>(&'a self, order: &'a [u32]) -> impl Iterator<Item = Step<'a>> {
        order
            .iter()
            .flat_map(|&index| self.types.node(index).writings().map(move |it| Step::of(it, Some(index))))
    }

    /// Everything that applies to a type, with a status's `override` last if one made it.
    pub fn steps(&self, node: u32, status: Option<u32>) -> Vec<Step<'_>> {
        let mut steps = Vec::with_capacity(self.order(node).len() + 1);
        steps.extend(self.steps_of(self.order(node)));
        steps.extend(status.and_then(|status| {
            let table = self.statuses[status as usize].overrides.as_ref()?;
            Some(Step { table, definition: &self.status_names.node(status).definition, node: None })
        }));
        steps
    }

    /// `soldier`, or `soldier+bloated`.
    pub fn name(&self, node: u32, status: Option<u32>) -> SmolStr {
        let name = self.types.node(node).name();
        match status {
            None => name.clone(),
            Some(status) => format_smolstr!("{name}+{}", self.status_names.node(status).name()),
        }
    }
}

/// The types, then the statuses, with their patches and old names.
fn declare(files: &[LayeredFile<'_>], binder: &mut Binder<'_>) -> [Namespace; 2] {
    let count = files.iter().map(|it| it.file.definitions.len()).sum();
    let mut spaces = [Namespace::with_capacity(count), Namespace::default()];
    let space_of = |definition: &Definition| usize::from(definition.class == Class::Status);
    let mut patches = Vec::new();
    for &LayeredFile { layer, file } in files {
        for definition in &file.definitions {
            if definition.is_patch {
                patches.push((definition, layer));
            } else if let Err(error) = spaces[space_of(definition)].define(definition, layer) {
                binder.diagnostics.push(*error);
            }
        }
    }
    for among in &mut spaces {
        for index in among.indices() {
            if among.node(index).definition.is_renamed {
                among.rename(index, &among.node(index).definition.clone(), &mut binder.diagnostics);
            }
        }
        for lost in binder.lost_names() {
            among
                .with_fold_id(lost)
                .into_iter()
                .for_each(|index| among.nodes[index as usize].is_sound = false);
        }
    }
    for (patch, layer) in patches {
        let among = &mut spaces[space_of(patch)];
        let at = Use { span: patch.span, is_key: true, within: Some(patch.span) };
        if let Some(index) = binder.find(among, patch.class, &patch.name, at) {
            match among.patch(index, patch, layer) {
                Ok(()) => among.rename(index, patch, &mut binder.diagnostics),
                Err(error) => binder.diagnostics.push(*error),
            }
        }
    }
    spaces
}

/// Each writing that needed correcting, by its node and its position among that node's writings.
fn corrected_writings(
    among: &Namespace,
    names: Names<'_>,
    binder: &mut Binder<'_>,
) -> Vec<(usize, usize, Arc<Definition>)> {
    let writings = among.nodes.iter().enumerate().flat_map(|(index, node)| {
        node.writings().enumerate().map(move |(position, writing)| (index, position, writing))
    });
    writings
        .filter(|(.., writing)| !writing.references.is_empty())
        .filter_map(|(index, position, writing)| Some((index, position, binder.definition(writing, names)?)))
        .collect()
}
