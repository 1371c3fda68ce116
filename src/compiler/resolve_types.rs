//! Resolves the baked types in parallel. Each is merged, finished, checked and cooked into its records.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use bodyc_runtime::Id;
use rayon::prelude::*;

use super::levels::{Levels, ResolvedLevel};
use super::progress::Progress;
use crate::bake::{Cooked, cook};
use crate::check::check;
use crate::diagnostic::{Code, CodeSet, Diagnostic, words};
use crate::language::Value;
use crate::mesh::Model;
use crate::resolve::{
    Assets, BakedType, Draft, Finished, Graph, ModelRequest, OwnFieldValue, Step, check_unsets, finish, merge,
};

/// One type is too little work to hand to another thread, so types go in batches of at least this many.
const BATCH: usize = 16;
const MAX_DIAGNOSTICS_PER_TYPE: usize = 100;
const MAX_TOTAL_DIAGNOSTICS: usize = 300_000;

/// The results of compiling a project whose settings could be read.
#[derive(Clone)]
pub struct Analysis {
    pub graph: Graph,
    pub assets: Assets,
    /// One result for each baked type, in the graph's order.
    pub(super) types: Vec<Arc<Resolved>>,
    pub(super) levels: Levels,
}

/// The result of resolving one type. Only its diagnostics hold spans, so it stays valid when text merely moves.
#[derive(Debug)]
pub struct Resolved {
    pub cooked: Cooked,
    pub mesh: Option<MeshUse>,
    pub allow: CodeSet,
    /// Whether a `remove` named an item that the type lacks. That is a mistake only if other types lack it too.
    pub has_idle_remove: bool,
    pub diagnostics: Box<[Diagnostic]>,
}

#[derive(Debug)]
pub struct MeshUse {
    pub request: Box<ModelRequest>,
    pub model: Arc<Model>,
    /// The positions of the colliders that are its parts, ascending, if the model has warnings.
    pub colliders: Box<[usize]>,
}

impl Resolved {
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// Whether the model that the type was resolved with, if it has one, is still the current one in `assets`.
    pub fn has_model_in(&self, assets: &Assets) -> bool {
        let is_current =
            |mesh: &MeshUse| assets.model(&mesh.request).is_some_and(|model| Arc::ptr_eq(model, &mesh.model));
        self.mesh.as_ref().is_none_or(is_current)
    }

    /// Frees whatever a type that an `override` made has in common with its `base`. That includes the diagnostics
    /// which are reported only for the base, so that they do not count towards the limit once for each override.
    fn drop_what_repeats(&mut self, base: &Resolved) {
        self.cooked.share_with(&base.cooked);
        // With another model, the base could be resolved again and lose its diagnostics while this type is reused.
        let [request, base_request] =
            [&*self, base].map(|resolved| resolved.mesh.as_ref().map(|mesh| &mesh.request));
        if self.diagnostics.is_empty() || request != base_request {
            return;
        }
        if base.has_errors() {
            // One error is kept to mark the type as broken.
            self.diagnostics =
                self.diagnostics.iter().find(|first| first.is_error()).cloned().into_iter().collect();
            return;
        }
        let is_repeated = |warning: &Diagnostic| {
            let [own, of_base] = [&*self, base].map(|resolved| {
                let alike =
                    |other: &&Diagnostic| (other.code, other.span()) == (warning.code, warning.span());
                resolved.diagnostics.iter().filter(alike).map(|other| &other.aspect)
            });
            own.eq(of_base)
        };
        let is_kept = |diagnostic: &&Diagnostic| diagnostic.is_error() || !is_repeated(diagnostic);
        self.diagnostics = self.diagnostics.iter().filter(is_kept).cloned().collect();
    }

    /// Whether the type's collision is still being generated.
    pub fn is_pending(&self) -> bool {
        self.mesh.as_ref().is_some_and(|mesh| mesh.model.is_pending)
    }
}

impl Analysis {
    /// The node and the own fields of each body that a designer wrote and that has no errors.
    pub fn bodies_with_data(&self) -> impl Iterator<Item = (u32, &[OwnFieldValue])> + Clone {
        let is_wanted = |(baked, resolved): &(&BakedType, &Arc<Resolved>)| {
            baked.status.is_none()
                && self.graph.types.node(baked.node).is_baked_body()
                && !resolved.has_errors()
        };
        let all = self.graph.bake_list.types.iter().zip(&self.types);
        all.filter(is_wanted).map(|(baked, resolved)| (baked.node, &*resolved.cooked.data))
    }

    pub(super) fn resolved(&self, id: Id) -> Option<&Arc<Resolved>> {
        Some(&self.types[self.graph.bake_list.position(id)?])
    }

    /// The tables of the level at a node, with what its layout places, and whether it is free of errors.
    pub fn level(&self, node: u32) -> Option<(&Value, bool)> {
        let level = self.resolved_level(node)?;
        Some((&level.top, level.cooked.is_some()))
    }

    /// The path of the layout of the level at a node, and the tables that the layout alone would give.
    #[cfg(feature = "cli")]
    pub fn laid_out(&self, node: u32) -> Option<(&str, crate::language::Table)> {
        self.resolved_level(node)?.laid_out()
    }

    fn resolved_level(&self, node: u32) -> Option<&ResolvedLevel> {
        Some(self.levels.all.get(self.graph.bake_list.levels.iter().position(|&baked| baked == node)?)?)
    }

    /// The model of the baked type with this id, and how the type asked for it.
    pub fn mesh_of(&self, id: Id) -> Option<&MeshUse> {
        self.types[self.graph.bake_list.position(id)?].mesh.as_ref()
    }
}

/// Resolves the types that have no result in `known`, which has a slot for each baked type. It fails if there are
/// more diagnostics than memory should hold.
pub fn resolve_missing(
    known: Vec<Option<Arc<Resolved>>>,
    graph: &Graph,
    assets: &Assets,
    progress: &dyn Progress,
) -> Result<Vec<Arc<Resolved>>, Box<Diagnostic>> {
    // Types are resolved in the order in which they were written, since each is then near its parents in memory.
    let mut missing: Vec<(&BakedType, usize)> =
        graph.bake_list.types.iter().zip(0..).filter(|&(_, at)| known[at].is_none()).collect();
    missing.sort_unstable_by_key(|(baked, _)| (baked.status, baked.node));
    let problems = AtomicUsize::new(0);
    let has_room = |resolved: &Resolved| match resolved.diagnostics.len() {
        0 => true,
        count => problems.fetch_add(count, Ordering::Relaxed) + count <= MAX_TOTAL_DIAGNOSTICS,
    };
    let mut all = known;
    // The types that overrides make come second, since they share what they can with their bases.
    let (written, derived) = missing.split_at(missing.partition_point(|(baked, _)| baked.status.is_none()));
    for batch in [written, derived] {
        let resolve = |&(baked, _): &(&BakedType, usize)| {
            progress.advance();
            let mut resolved = resolve(baked, graph, assets);
            if let Some(base) = base_position(baked, graph).and_then(|position| all[position].as_deref()) {
                resolved.drop_what_repeats(base);
            }
            has_room(&resolved).then(|| Arc::new(resolved))
        };
        let fresh: Option<Vec<_>> = batch.par_iter().with_min_len(BATCH).map(resolve).collect();
        for (&(_, position), resolved) in batch.iter().zip(fresh.ok_or_else(too_many_problems)?) {
            all[position] = Some(resolved);
        }
    }
    // The reused results were within the limit before, so they are counted only if there are new diagnostics.
    let total = || all.iter().flatten().map(|resolved| resolved.diagnostics.len()).sum::<usize>();
    if problems.load(Ordering::Relaxed) > 0 && total() > MAX_TOTAL_DIAGNOSTICS {
        return Err(too_many_problems());
    }
    Ok(all.into_iter().flatten().collect())
}

/// For a type that an `override` makes, the position of the body that it is made from.
fn base_position(baked: &BakedType, graph: &Graph) -> Option<usize> {
    baked.status?;
    let position = graph.bake_list.position(graph.types.node(baked.node).definition.id)?;
    let base = graph.bake_list.types[position];
    (base.node == baked.node && base.status.is_none()).then_some(position)
}

fn too_many_problems() -> Box<Diagnostic> {
    let message =
        format!("the types have more than {} problems between them", words::grouped(MAX_TOTAL_DIAGNOSTICS));
    Diagnostic::new(Code::Limit, message).help("`exclude` most of the files for a moment, to see them").into()
}

/// Merges and finishes a type, which may be abstract, and calls `then` with the result.
pub fn with_draft<T>(
    node: u32,
    status: Option<u32>,
    graph: &Graph,
    assets: &Assets,
    then: impl for<'a> FnOnce(&mut Draft<'a>, Finished<'a>) -> T,
) -> T {
    let name = graph.name(node, status);
    let steps = graph.steps(node, status);
    let mut diagnostics = Vec::new();
    let root = merge(&steps, graph.types.node(node).definition.class, graph, &mut diagnostics);
    let mut draft = Draft::new(&name, node, &steps, &root, graph, assets);
    draft.diagnostics.append(&mut diagnostics);
    let finished = finish(&mut draft);
    then(&mut draft, finished)
}

/// Checks the `unset`s of the last `count` steps against those before them.
pub fn check_last_unsets(steps: &[Step<'_>], count: usize, diagnostics: &mut Vec<Diagnostic>) {
    for position in steps.len() - count..steps.len() {
        check_unsets(&steps[position], &steps[..position], diagnostics);
    }
}

fn resolve(baked: &BakedType, graph: &Graph, assets: &Assets) -> Resolved {
    with_draft(baked.node, baked.status, graph, assets, |draft, finished| {
        let own_steps =
            if baked.status.is_some() { 1 } else { graph.types.node(baked.node).definitions().count() };
        check_last_unsets(draft.steps, own_steps, &mut draft.diagnostics);
        check(draft, &finished);

        let mut allow = draft.root.allowed();
        let mut diagnostics = std::mem::take(&mut draft.diagnostics);
        let has_idle_remove = diagnostics.iter().any(|diagnostic| diagnostic.code == Code::IdleRemove);
        diagnostics.retain(|diagnostic| diagnostic.code != Code::IdleRemove);
        if let Some(status) = baked.status {
            allow = allow.with(graph.statuses[status as usize].allow);
            diagnostics = diagnostics
                .into_iter()
                .map(|diagnostic| label_status_and_body(diagnostic, baked.node, status, graph))
                .collect();
        }
        diagnostics.retain(|diagnostic| !allow.contains(diagnostic.code));
        diagnostics.sort_by_key(|diagnostic| diagnostic.severity);
        diagnostics.truncate(MAX_DIAGNOSTICS_PER_TYPE);

        let mesh = draft.request.take().and_then(|request| {
            let model = assets.model(&request)?.clone();
            let parts = finished.parts.iter().filter(|_| !model.findings.is_empty());
            let mut colliders: Box<[usize]> = parts.filter_map(|part| part.node).collect();
            colliders.sort_unstable();
            Some(MeshUse { request: Box::new(request), model, colliders })
        });
        Resolved { cooked: cook(finished), mesh, allow, has_idle_remove, diagnostics: diagnostics.into() }
    })
}

/// An error in a type such as `soldier+bloated` comes from a status and a body together, so both are labelled.
fn label_status_and_body(diagnostic: Diagnostic, body: u32, status: u32, graph: &Graph) -> Diagnostic {
    let body = &graph.types.node(body).definition;
    let status = &graph.status_names.node(status).definition;
    diagnostic
        .label(status.span, format!("this status overrides `{}`", body.name))
        .label(body.span, format!("`{}` applies to this body", status.name))
}
