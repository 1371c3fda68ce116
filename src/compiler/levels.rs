//! Resolves the levels. Each is merged, joined with its layout, checked and cooked, unless its last result still holds.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use bodyc_runtime::{Generation, Id, Placed};
use bodyc_sim::{Settings, Simulation};
use foldhash::HashMap;
use rayon::prelude::*;
use smol_str::SmolStr;

use super::resolve_types::{Analysis, Resolved, check_last_unsets};
use crate::bake::CookedLevel;
use crate::check;
use crate::diagnostic::{Code, CodeSet, Diagnostic, words};
use crate::language::scene::{DEFAULT_LAYER, Section};
use crate::language::{Class, Entry, Key, Table, Value, key, name};
use crate::mesh::{Finding, Model, ModelOptions, TypeName};
use crate::parse::{Definition, short_name};
use crate::resolve::{Graph, ModelRequest, Step, merge, model_diagnostic, name_clash, with_layout};
use crate::source::Span;

/// The limit on the values in all the levels together. Each level keeps a copy of all that it inherits.
const MAX_VALUES: usize = 12_000_000;
/// About how many values one node of a layout comes to.
const VALUES_IN_A_NODE: usize = 10;
/// This many triangles of a layout take about as long to load as one value takes to resolve.
const TRIANGLES_IN_A_VALUE: usize = 4;

#[derive(Clone, Default)]
pub struct Levels {
    /// One result for each level of the bake list, in its order.
    pub all: Vec<Arc<ResolvedLevel>>,
    /// The collision layers that the levels use, in the order of their bits.
    pub layers: Vec<SmolStr>,
}

pub struct ResolvedLevel {
    /// Its table, with what the layout places. It stays complete even if the level has errors.
    pub top: Value,
    /// `None` if it has errors.
    pub cooked: Option<CookedLevel>,
    pub diagnostics: Vec<Diagnostic>,
    allow: CodeSet,
    /// What it was made from: its definitions, its layout, and the types that it places.
    definitions: Vec<Arc<Definition>>,
    layout: Option<Arc<Model>>,
    types: Vec<(Id, Option<Arc<Resolved>>)>,
    /// What building it in the simulation found. That needs a pack, so it is filled in later.
    start_diagnostics: OnceLock<Vec<Diagnostic>>,
}

/// For each level of the bake list, how it reads its layout.
pub fn layout_requests(graph: &Graph) -> Vec<Option<ModelRequest>> {
    let mut type_names = None;
    let request = |&node: &u32| {
        let steps = graph.steps(node, None);
        let path = final_value(&steps, key::LAYOUT)?.text()?.into();
        let reads_materials = final_value(&steps, key::MATERIALS) == Some(&Value::Bool(true));
        let layout = Some(type_names.get_or_insert_with(|| self::type_names(graph)).clone());
        Some(ModelRequest {
            path,
            options: ModelOptions { reads_materials, layout, ..ModelOptions::default() },
        })
    };
    graph.bake_list.levels.iter().map(request).collect()
}

/// The merged value of one plain key, without the cost of merging the rest.
fn final_value<'a>(steps: &[Step<'a>], key: Key) -> Option<&'a Value> {
    let unsets = |step: &Step<'_>| {
        step.table.get(key::UNSET).into_iter().flat_map(Entry::texts).any(|(path, _)| path == key.name)
    };
    let last = steps.iter().rev().find(|step| step.table.get(key).is_some() || unsets(step))?;
    Some(&last.table.get(key)?.value)
}

fn type_names(graph: &Graph) -> Arc<[TypeName]> {
    let present = graph.types.indices().map(|node| (graph.types.node(node).name(), node));
    let old = graph.types.old_names.iter().map(|old| (&old.name, old.node));
    let of_types = present.chain(old).filter_map(|(name, node)| {
        let node = graph.types.node(node);
        let class = Some(node.definition.class).filter(|class| !class.has_full_names())?;
        let target = node.name().clone();
        Some(TypeName {
            name: name.clone(),
            target,
            is_body: class == Class::Body,
            is_abstract: node.is_abstract,
        })
    });
    let mut names = Vec::from_iter(of_types);
    names.sort_by(|one, other| one.name.cmp(&other.name));
    names.into()
}

impl Levels {
    /// `has_lost_names` says whether an error may have dropped the definition of a type. It fails if the levels are
    /// too large between them.
    pub fn resolve(
        analysis: &Analysis,
        requests: &[Option<ModelRequest>],
        has_lost_names: bool,
        old: &Levels,
    ) -> Result<Vec<Arc<ResolvedLevel>>, Box<Diagnostic>> {
        let graph = &analysis.graph;
        let layouts = Vec::from_iter(requests.iter().map(|request| {
            let request = request.as_ref()?;
            Some((request.path.clone(), analysis.assets.model(request)?.clone()))
        }));
        check_size(graph, &layouts)?;
        let reusable = old.all.iter().filter(|_| old.layers == analysis.levels.layers);
        let reusable: HashMap<&str, &Arc<ResolvedLevel>> =
            reusable.filter_map(|level| Some((level.cooked.as_ref()?.name.as_str(), level))).collect();
        let resolve = |(&node, layout): (&u32, Option<(SmolStr, Arc<Model>)>)| {
            let known = reusable.get(short_name(graph.types.node(node).name()));
            match known
                .filter(|known| known.is_current(node, layout.as_ref().map(|(_, model)| model), analysis))
            {
                Some(&known) => known.clone(),
                None => Arc::new(ResolvedLevel::new(node, layout, has_lost_names, analysis)),
            }
        };
        Ok(graph.bake_list.levels.par_iter().zip(layouts).map(resolve).collect())
    }

    /// The default layer, and then those that the levels write, sorted.
    pub fn layers_of(graph: &Graph) -> Vec<SmolStr> {
        let ancestors: BTreeSet<u32> =
            graph.bake_list.levels.iter().flat_map(|&node| graph.order(node)).copied().collect();
        let definitions = ancestors.into_iter().flat_map(|node| graph.types.node(node).definitions());
        let tables = definitions
            .flat_map(|definition| [key::SOLID, key::BODY].map(|table| definition.table.get(table)));
        let lists = tables
            .flatten()
            .flat_map(|table| table.value.entries())
            .filter_map(|thing| thing.get(key::LAYERS));
        let named: BTreeSet<&str> = lists.flat_map(Entry::texts).map(|(layer, _)| layer).collect();
        let others = named.into_iter().filter(|&layer| layer != DEFAULT_LAYER);
        [DEFAULT_LAYER].into_iter().chain(others).map(SmolStr::new).collect()
    }

    /// Whether the two would bake to the same records.
    pub fn bakes_like(&self, other: &Levels) -> bool {
        let is_same =
            |(one, other): (&Arc<ResolvedLevel>, _)| Arc::ptr_eq(one, other) || one.cooked == other.cooked;
        self.layers == other.layers
            && self.all.len() == other.all.len()
            && self.all.iter().zip(&other.all).all(is_same)
    }

    pub fn needs_pack(&self) -> bool {
        self.all.iter().any(|level| level.start_diagnostics.get().is_none())
    }

    /// Builds each level that is new in a simulation of `pack`, which must hold them all.
    pub fn check_starts(&self, pack: &Generation) {
        let Ok(mut simulation) = Simulation::new(pack.clone(), Settings::default()) else { return };
        for (level, baked) in self.all.iter().zip(pack.pack().levels()) {
            level.start_diagnostics.get_or_init(|| {
                let mut found =
                    check::level_start::check(baked, &mut simulation, |placed| level.span_of(placed));
                found.retain(|diagnostic| !level.allow.contains(diagnostic.code));
                found
            });
        }
    }

    pub fn start_diagnostics(&self) -> Vec<Diagnostic> {
        self.all.iter().filter_map(|level| level.start_diagnostics.get()).flatten().cloned().collect()
    }
}

fn check_size(graph: &Graph, layouts: &[Option<(SmolStr, Arc<Model>)>]) -> Result<(), Box<Diagnostic>> {
    let mut total = 0;
    for (&node, layout) in graph.bake_list.levels.iter().zip(layouts) {
        total += graph.steps_of(graph.order(node)).map(|step| step.definition.size.values).sum::<usize>();
        if let Some((_, model)) = layout {
            let triangles: usize = model.colliders.iter().map(|collider| collider.triangles.len()).sum();
            total += VALUES_IN_A_NODE * (model.placed.len() + model.colliders.len())
                + triangles / TRIANGLES_IN_A_VALUE;
        }
        if total > MAX_VALUES {
            let message =
                format!("the levels hold more than {} values between them", words::grouped(MAX_VALUES));
            let error = Diagnostic::new(Code::Limit, message)
                .label(graph.types.node(node).definition.span, "this level passes the limit");
            return Err(error.help("bake the levels in several packs, with `layers`").into());
        }
    }
    Ok(())
}

fn definitions_of(node: u32, graph: &Graph) -> impl Iterator<Item = &Arc<Definition>> {
    graph.order(node).iter().flat_map(|&ancestor| graph.types.node(ancestor).definitions())
}

impl ResolvedLevel {
    fn new(
        node: u32,
        layout: Option<(SmolStr, Arc<Model>)>,
        has_lost_names: bool,
        analysis: &Analysis,
    ) -> ResolvedLevel {
        let graph = &analysis.graph;
        let definition = &graph.types.node(node).definition;
        let steps = graph.steps(node, None);
        let mut diagnostics = Vec::new();
        check_last_unsets(&steps, graph.types.node(node).definitions().count(), &mut diagnostics);
        let root = merge(&steps, Class::Level, graph, &mut diagnostics);
        let allow = root.allowed();

        let mut table = root.to_table();
        if let Some(span) = table.get(key::LAYOUT).map(|entry| entry.span) {
            table = join_layout(table, layout.as_ref(), span, has_lost_names, &mut diagnostics);
        }
        let mut top = Value::Table(table);
        diagnostics.extend(check::scene::check_level(&mut top, definition.span, &analysis.catalog()));
        diagnostics.retain(|diagnostic| !allow.contains(diagnostic.code));

        let section = Section { name: "", span: definition.span, value: &top };
        let is_valid = !top.is_poisoned() && !diagnostics.iter().any(Diagnostic::is_error);
        let cook = || {
            CookedLevel::new(short_name(&definition.name), section, layout.clone(), &analysis.levels.layers)
        };
        let mut cooked = is_valid.then(cook).flatten();
        if let Some([one, other]) = cooked.as_ref().and_then(CookedLevel::colliding_names) {
            diagnostics.push(name_clash((one, definition.span), (other, definition.span)));
            cooked = None;
        }
        let subjects = cooked
            .iter()
            .flat_map(|cooked| &cooked.placements)
            .filter_map(|placed| placed.blueprint.subject.as_deref());
        let types = BTreeSet::from_iter(subjects.map(Id::of))
            .into_iter()
            .map(|id| (id, analysis.resolved(id).cloned()));
        ResolvedLevel {
            types: types.collect(),
            top,
            cooked,
            diagnostics,
            allow,
            definitions: definitions_of(node, graph).cloned().collect(),
            layout: layout.map(|(_, model)| model),
            start_diagnostics: OnceLock::new(),
        }
    }

    /// The path of its layout, and the tables that the layout alone would give.
    #[cfg(feature = "cli")]
    pub fn laid_out(&self) -> Option<(&str, Table)> {
        let written = self.top.entries().iter().find(|entry| entry.id == key::LAYOUT.id)?;
        Some((written.value.text()?, with_layout(Table::default(), self.layout.as_ref()?, written.span)))
    }

    fn is_current(&self, node: u32, layout: Option<&Arc<Model>>, analysis: &Analysis) -> bool {
        let has_same_type = |(id, known): &(Id, Option<Arc<Resolved>>)| {
            known.as_ref().map(Arc::as_ptr) == analysis.resolved(*id).map(Arc::as_ptr)
        };
        self.definitions.iter().map(Arc::as_ptr).eq(definitions_of(node, &analysis.graph).map(Arc::as_ptr))
            && self.layout.as_ref().map(Arc::as_ptr) == layout.map(Arc::as_ptr)
            && self.types.iter().all(has_same_type)
    }

    /// Where a placement is written, which for one from the layout is the `layout` line.
    fn span_of(&self, placed: &Placed<'_>) -> Span {
        let Value::Table(top) = &self.top else { return Span::default() };
        top.at(&[placed.kind().table(), placed.name()].map(name::fold_id))
            .map_or_else(Span::default, |entry| entry.key_span)
    }
}

/// Adds what the layout places. If some of that is not known, the table is marked as doubtful.
fn join_layout(
    written: Table,
    layout: Option<&(SmolStr, Arc<Model>)>,
    span: Span,
    has_lost_names: bool,
    diagnostics: &mut Vec<Diagnostic>,
) -> Table {
    let doubtful = |table: Table| {
        table.0.into_iter().filter(|entry| entry.id != key::DOUBT.id).chain([Entry::doubt(span)]).collect()
    };
    let Some((path, model)) = layout else { return doubtful(written) };
    let is_about_a_name = |finding: &&Finding| matches!(finding.code, Code::UnknownType | Code::LayoutName);
    let shown = model.findings.iter().filter(|finding| !(has_lost_names && is_about_a_name(finding)));
    let found = Vec::from_iter(shown.map(|finding| layout_diagnostic(finding, path, span)));
    let is_partial = has_lost_names || found.iter().any(Diagnostic::is_error);
    diagnostics.extend(found);
    let joined = with_layout(written, model, span);
    if is_partial { doubtful(joined) } else { joined }
}

fn layout_diagnostic(finding: &Finding, path: &str, span: Span) -> Diagnostic {
    let mut diagnostic = model_diagnostic(finding, path, span);
    diagnostic.labels[0].message = "in this layout".to_owned();
    match finding.read_by {
        Some(_) => {
            diagnostic.help("a layout's own collision is the nodes whose names end in `_COL` or `_WALK`")
        }
        None => diagnostic,
    }
}
