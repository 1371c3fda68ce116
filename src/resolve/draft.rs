//! The working state for one type, between its merge and its final values.

use super::assets::{Assets, ModelRequest};
use super::bind::model_diagnostic;
use super::graph::{Graph, Step};
use super::merged_tree::MergedEntry;
use super::model_options::model_request;
use super::own_fields::FieldOwner;
use crate::diagnostic::{Code, Diagnostic, Severity, words};
use crate::language::collision::MeshFields;
use crate::language::{Class, key};
use crate::mesh::{Collider, Model};
use crate::source::Span;

/// A type that is being finished: its merged values, its model and its diagnostics so far. The files after
/// this one add the methods that work out its solids, parts and stances.
pub struct Draft<'a> {
    pub name: &'a str,
    pub class: Class,
    /// The span of its name, where it is defined.
    pub span: Span,
    pub node: u32,
    pub graph: &'a Graph,
    pub steps: &'a [Step<'a>],
    pub root: &'a MergedEntry<'a>,
    pub request: Option<ModelRequest>,
    /// This is `None` if the type has no model, or if its model has errors or is still being generated.
    pub model: Option<&'a Model>,
    /// This is 1 in a type with no `mesh`.
    pub mesh_scale: f64,
    /// Whether a solid was left out because of an error that has already been reported.
    pub is_partial: bool,
    pub diagnostics: Vec<Diagnostic>,
    /// Each `fit`, with the colliders that it names.
    pub(super) fits: Vec<(&'a MergedEntry<'a>, Vec<usize>)>,
}

impl<'a> Draft<'a> {
    pub fn new(
        name: &'a str,
        node: u32,
        steps: &'a [Step<'a>],
        root: &'a MergedEntry<'a>,
        graph: &'a Graph,
        assets: &'a Assets,
    ) -> Self {
        let definition = &graph.types.node(node).definition;
        let mesh = root.get(key::MESH);
        let request = model_request(root, definition.class, assets);
        let read = request.as_ref().and_then(|request| assets.model(request));
        // An error in the model as read with no options has already poisoned `mesh`. Any error here therefore
        // comes from this type's options.
        let faults = read
            .iter()
            .flat_map(|model| &model.findings)
            .filter(|finding| finding.code.severity() == Severity::Error);
        let report = |fault| {
            let path = &request.as_ref()?.path;
            Some(model_diagnostic(fault, path, mesh?.entry.span).aspect(path.to_string()))
        };
        let diagnostics: Vec<Diagnostic> = faults.filter_map(report).collect();
        let model = read.map(|model| &**model).filter(|model| !model.is_pending && diagnostics.is_empty());
        let is_generated = model
            .and_then(|model| model.generated.as_ref())
            .is_some_and(|generated| generated.outcome.is_ok());
        Draft {
            name,
            class: definition.class,
            span: definition.span,
            node,
            graph,
            steps,
            root,
            request,
            model,
            mesh_scale: mesh.map_or(1.0, |_| root.read::<MeshFields>().mesh_scale),
            is_partial: (mesh.is_some() && model.is_none())
                || (root.get(key::COLLISION).is_some() && !is_generated)
                || root.get(key::MARKERS).is_some_and(MergedEntry::is_poisoned),
            diagnostics,
            fits: Vec::new(),
        }
    }

    pub fn colliders(&self) -> &'a [Collider] {
        self.model.map_or(&[], |model| &model.colliders)
    }

    pub fn owner(&self) -> FieldOwner<'a> {
        FieldOwner {
            class: self.class,
            name: self.name,
            span: self.span,
            part: None,
            order: self.graph.order(self.node),
        }
    }

    /// Reports `error`, and returns `None` for the caller to pass on.
    pub(super) fn refuse<T>(&mut self, error: Diagnostic) -> Option<T> {
        self.diagnostics.push(error);
        None
    }

    /// The type's `mesh`. If there is none, this reports that `written` names something in it, such as a "node".
    pub(super) fn mesh_for(&mut self, written: &MergedEntry<'_>, noun: &str) -> Option<&'a MergedEntry<'a>> {
        let mesh = self.root.get(key::MESH);
        if mesh.is_some() || self.root.is_doubtful() {
            return mesh;
        }
        let error =
            Diagnostic::new(Code::MissingField, format!("`{}` names a {noun}, but has no `mesh`", self.name));
        let help = format!("add `mesh = \"…\"`, the model that holds this {noun}");
        self.refuse(error.label(written.entry.span, "").help(help))
    }

    /// Reports a `stops` that a body or its part may not have. The parser has reported any word that is only
    /// for models, unless the body inherits it from one.
    pub(super) fn refuse_barred_stops(&mut self, table: &MergedEntry<'_>, is_part: bool) {
        let Some(stops) = table.get(key::STOPS).filter(|_| self.class == Class::Body) else { return };
        let names = || stops.value().items().iter().filter_map(|item| item.value.text());
        let barred: Vec<&str> =
            names().filter(|name| !matches!(*name, "bodies" | "shots" | "sight")).collect();
        if !barred.is_empty() {
            let message = format!("the body `{}` cannot stop {}", self.name, words::listed(barred, "or"));
            let error = Diagnostic::new(Code::WrongTier, message)
                .label(stops.entry.whole(), "inherited from here")
                .label(self.span, "a body stops only `bodies`, `shots` and `sight`");
            self.diagnostics.push(error.help("give the body a `stops` of its own"));
        } else if is_part && names().any(|name| name == "bodies") {
            let message = format!("a part of the body `{}` cannot stop `bodies`", self.name);
            let error = Diagnostic::new(Code::WrongTier, message)
                .label(stops.entry.whole(), "")
                .label(self.span, "a body blocks others with its shape");
            self.diagnostics.push(error.help("list `bodies` in the body's own `stops`"));
        }
    }
}
