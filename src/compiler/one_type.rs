//! Compiles only what one type, status or record needs, so that asking about it does not read every model.

use super::levels::Levels;
use super::load::Loader;
use super::model_cache::ModelReader;
use super::path_lookup::Locator;
use super::resolve_types::{Analysis, resolve_missing};
use super::{Compiler, DirtyFiles, Inputs, Progress, model_requests};
use crate::diagnostic::{Diagnostic, Severity};
use crate::language::key;
use crate::resolve::{Graph, Step};
use crate::source::Files;

/// What is to be compiled, beyond the graph with its statuses and records.
pub enum Needs {
    Nothing,
    /// A type's node, and the status whose `override` applies to it, if any.
    Type(u32, Option<u32>),
}

impl Compiler {
    /// Reads and links every type file of a new compiler, and then does only what `needs` asks for. Its analysis lists
    /// no other type, so it must not be baked or updated.
    ///
    /// Returns false if `needs` gives `None`, or if there is an error in what was read. [`Compiler::update`] then does
    /// the rest, and reports every error.
    pub fn compile_only(
        &mut self,
        files: &dyn Files,
        progress: &dyn Progress,
        needs: impl FnOnce(&Graph) -> Option<Needs>,
    ) -> bool {
        let project = self.project.clone();
        let locator = Locator::new(&project.root, files);
        let reader =
            ModelReader { project: &project, locator: &locator, suspects: &DirtyFiles::default(), progress };
        self.loader.load(
            &project,
            &locator,
            reader.suspects,
            &mut self.sources,
            &mut Inputs::default(),
            progress,
        );
        if self.loader.language().is_none() {
            // An update reports broken settings only if it is the one to read them.
            self.loader = Loader::default();
        }
        self.analysis = self.analyse_only(needs, &reader);
        self.analysis.is_some()
    }

    fn analyse_only(
        &mut self,
        needs: impl FnOnce(&Graph) -> Option<Needs>,
        reader: &ModelReader<'_>,
    ) -> Option<Analysis> {
        let language = self.loader.language()?.clone();
        let mut assets = reader.locate(self.loader.paths());
        let files = Vec::from_iter(self.loader.type_files());
        let mut graph =
            Graph::new(&files, language, &self.loader.settings().references, &assets, &self.sources);
        let wanted = match needs(&graph)? {
            Needs::Nothing => None,
            Needs::Type(node, status) => Some((node, status)),
        };
        graph.bake_list.types.retain(|baked| Some((baked.node, baked.status)) == wanted);
        graph.bake_list.levels.clear();

        let steps: Vec<Step<'_>> = wanted.map_or_else(Vec::new, |(node, status)| graph.steps(node, status));
        let meshes = steps.iter().filter_map(|step| step.table.get(key::MESH)?.value.text());
        self.models.load_plain(meshes.map(Into::into).collect(), &mut assets, reader);
        let unresolved = vec![None; graph.bake_list.types.len()];
        let requests = model_requests::of_types(&unresolved, &graph, &assets);
        self.models.load_with_options(model_requests::distinct(&requests), &mut assets, reader);
        let types = resolve_missing(unresolved, &graph, &assets, reader.progress).ok()?;

        let mut found = self.loader.diagnostics();
        found.extend_from_slice(&graph.diagnostics);
        found.extend(types.iter().flat_map(|resolved| &resolved.diagnostics).cloned());
        self.apply_lints(&mut found);
        let mut findings = assets.models.values().flat_map(|model| &model.findings);
        let has_errors = found.iter().any(Diagnostic::is_error)
            || findings.any(|finding| finding.code.severity() == Severity::Error);
        (!has_errors).then(|| Analysis { graph, assets, types, levels: Levels::default() })
    }
}
