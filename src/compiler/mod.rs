//! The compiler's driver: it runs the phases in order, and reuses whatever an edit left unchanged.
//!
//! A cold build is the same code with nothing to reuse, so the two cannot drift apart.

mod background_generation;
mod collect_diagnostics;
mod content_layers;
mod discover;
mod hull_cache;
mod ineffective_removes;
mod inputs;
mod invalidation;
mod kits;
mod levels;
mod load;
mod loaded_model;
mod model_cache;
mod model_requests;
#[cfg(feature = "cli")]
mod one_type;
mod pack_builder;
mod path_lookup;
mod progress;
mod project;
mod resolve_types;
mod scenes;
mod text;
mod unmatched_patterns;

use std::sync::{Arc, LazyLock};

use bodyc_runtime::Generation;

pub use self::background_generation::GenerationProgress;
pub use self::discover::{holds_only_types, holds_types, is_scene_file, is_settings, is_type_file};
pub use self::inputs::{DirtyFiles, Inputs};
use self::levels::Levels;
use self::load::Loader;
use self::model_cache::{ModelCache, ModelReader};
#[cfg(feature = "cli")]
pub use self::one_type::Needs;
use self::pack_builder::PackBuilder;
use self::path_lookup::Locator;
pub use self::path_lookup::spelt_on_disk;
pub use self::progress::Progress;
#[cfg(feature = "cli")]
pub use self::progress::READING_TYPE_FILES;
pub use self::project::{Cache, Project, Scenes, settings_above};
pub use self::resolve_types::{Analysis, with_draft};
pub use self::scenes::LoadedScene;
use self::scenes::SceneCache;
use crate::check;
use crate::diagnostic::Diagnostic;
use crate::language::{Declarations, Language};
use crate::parse::TypeFile;
use crate::resolve::{Assets, Graph, LayeredFile};
use crate::source::{FileId, Files, Sources};

/// A project and its latest results. A clone shares every file, definition and resolved type, so cloning is a
/// cheap way to keep one result.
#[derive(Clone)]
pub struct Compiler {
    project: Project,
    sources: Sources,
    loader: Loader,
    models: ModelCache,
    analysis: Option<Analysis>,
    packer: PackBuilder,
    scenes: SceneCache,
    /// The diagnostics of everything that goes into the pack, which leaves out the scenes.
    diagnostics: Vec<Diagnostic>,
    /// `diagnostics` together with the scenes' diagnostics, if the scenes have any.
    with_scenes: Option<Vec<Diagnostic>>,
    inputs: Inputs,
}

/// How much one run had to do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct UpdateStats {
    /// Whether anything that the result depends on differed from the last run.
    pub is_changed: bool,
    /// Type files parsed.
    pub files: usize,
    /// Models read.
    pub models: usize,
    /// Types resolved.
    pub types: usize,
}

impl Compiler {
    pub fn new(project: Project) -> Compiler {
        Compiler {
            project,
            sources: Sources::default(),
            loader: Loader::default(),
            models: ModelCache::default(),
            analysis: None,
            packer: PackBuilder::default(),
            scenes: SceneCache::default(),
            diagnostics: Vec::new(),
            with_scenes: None,
            inputs: Inputs::default(),
        }
    }

    /// Makes [`Compiler::update`] return without waiting for slow collision generation. The background jobs read
    /// the real disk. Each type keeps its earlier collision until a later update collects the results.
    pub fn generating_in_background(mut self) -> Compiler {
        self.models.generate_in_background();
        self
    }

    /// Keeps even the first pack, so that the first edit can be patched into it as later ones are.
    pub fn expecting_edits(mut self) -> Compiler {
        self.packer.expects_edits = true;
        self
    }

    /// The progress of background generation, if there is any whose results have not been collected.
    pub fn generating(&self) -> Option<GenerationProgress> {
        self.models.generating()
    }

    /// Brings the compiler up to date with `files`.
    pub fn update(
        &mut self,
        files: &dyn Files,
        suspects: &DirtyFiles,
        progress: &dyn Progress,
    ) -> UpdateStats {
        let project = self.project.clone();
        let was_generating = self.generating().is_some();
        let locator = Locator::new(&project.root, files);
        let mut inputs = Inputs::default();
        let loaded =
            self.loader.load(&self.project, &locator, suspects, &mut self.sources, &mut inputs, progress);
        let mut diagnostics = self.loader.diagnostics();
        let is_broken = diagnostics.iter().any(Diagnostic::is_error);
        let reader = ModelReader { project: &project, locator: &locator, suspects, progress };
        let assets = self.models.load(self.loader.paths(), &reader);
        let has_new_scenes = self.scenes.load(&loaded.scenes, &locator, suspects, &mut self.sources);

        let same_assets = match &self.analysis {
            Some(old) => old.assets.is_same(&assets),
            None => self.loader.language().is_none(),
        };
        let has_new_types = loaded.is_changed || !same_assets;
        let mut types = 0;
        if has_new_types {
            let edits = loaded.edits.filter(|_| same_assets);
            types = self.analyse(edits.as_deref(), assets, &mut diagnostics, &reader);
            diagnostics.extend(check::liquid_names(self.loader.type_files().map(|layered| layered.file)));
            collect_diagnostics::gather(
                &mut diagnostics,
                self.analysis.as_ref(),
                self.loader.settings(),
                &self.sources,
            );
            self.diagnostics = diagnostics;
            self.check_level_starts();
        }
        inputs.files.extend(self.models.finish(is_broken || self.has_errors()));
        inputs.files.extend(loaded.scenes);
        self.inputs = locator.complete(inputs);

        let is_changed = has_new_types || has_new_scenes || was_generating != self.generating().is_some();
        let work = UpdateStats { is_changed, files: loaded.parsed, models: self.models.reads, types };
        if work.is_changed {
            self.scenes.check(has_new_types, self.analysis.as_ref(), &self.loader, &self.sources);
            self.join_diagnostics();
        }
        work
    }

    /// Links the definitions and resolves the types that cannot be reused. Returns how many those were.
    fn analyse(
        &mut self,
        edits: Option<&[[Arc<TypeFile>; 2]]>,
        mut assets: Assets,
        diagnostics: &mut Vec<Diagnostic>,
        reader: &ModelReader<'_>,
    ) -> usize {
        let previous = self.analysis.take();
        let old_levels = previous.as_ref().map(|analysis| analysis.levels.clone()).unwrap_or_default();
        let Some(language) = self.loader.language() else { return 0 };
        let (graph, mut kept) = invalidation::carry_over(previous, edits, &assets, &mut self.packer, || {
            let files: Vec<LayeredFile<'_>> = self.loader.type_files().collect();
            Graph::new(&files, language.clone(), &self.loader.settings().references, &assets, &self.sources)
        });
        let requests = model_requests::of_types(&kept, &graph, &assets);
        let layouts = levels::layout_requests(&graph);
        let mut wanted = model_requests::distinct(&requests);
        wanted.extend(layouts.iter().flatten().cloned());
        self.models.load_with_options(wanted, &mut assets, reader);
        // Background generation may have finished since the results to reuse were chosen.
        if !requests.is_empty() {
            for slot in &mut kept {
                if slot.take_if(|resolved| !resolved.has_model_in(&assets)).is_some() {
                    self.packer.forget();
                }
            }
        }
        let missing = kept.iter().filter(|slot| slot.is_none()).count();
        reader.progress.begin("resolving types", missing);
        let resolved = model_requests::within_limits(&requests, &assets)
            .and_then(|()| resolve_types::resolve_missing(kept, &graph, &assets, reader.progress));
        let has_lost_names = self
            .loader
            .type_files()
            .any(|layered| layered.file.is_lost || !layered.file.lost_names.is_empty());
        let analysed = resolved.and_then(|types| {
            let levels = Levels { all: Vec::new(), layers: Levels::layers_of(&graph) };
            let mut analysis = Analysis { types, graph, assets, levels };
            analysis.levels.all = Levels::resolve(&analysis, &layouts, has_lost_names, &old_levels)?;
            Ok(analysis)
        });
        match analysed {
            Ok(analysis) => {
                if !analysis.levels.bakes_like(&old_levels) {
                    self.packer.forget();
                }
                self.analysis = Some(analysis);
            }
            Err(error) => diagnostics.push(*error),
        }
        missing
    }

    /// Adds what the simulation finds wrong with the levels. It needs a pack, so it waits until there are no errors.
    fn check_level_starts(&mut self) {
        let Some(levels) =
            self.analysis.as_ref().filter(|_| !self.has_errors()).map(|analysis| analysis.levels.clone())
        else {
            return;
        };
        if levels.needs_pack() {
            let Some(pack) = self.bake().and_then(|bytes| Generation::new(bytes).ok()) else { return };
            levels.check_starts(&pack);
        }
        let mut found = levels.start_diagnostics();
        self.apply_lints(&mut found);
        self.diagnostics.append(&mut found);
        collect_diagnostics::sort_and_dedup(&mut self.diagnostics, &self.sources);
    }

    fn join_diagnostics(&mut self) {
        let of_scenes = || self.scenes().iter().flat_map(|scene| &scene.diagnostics);
        self.with_scenes = of_scenes().next().map(|_| {
            let mut all = self.diagnostics.iter().chain(of_scenes()).cloned().collect();
            collect_diagnostics::sort_and_dedup(&mut all, &self.sources);
            all
        });
    }

    /// Reads only as much as [`Compiler::language`] needs.
    pub fn read_settings(&mut self, files: &dyn Files) {
        let locator = Locator::new(&self.project.root, files);
        self.loader = Loader::default();
        self.loader.load_settings(&self.project, &locator, &DirtyFiles::default(), &mut self.sources);
        self.diagnostics = self.loader.diagnostics();
    }

    /// Frees the types' parsed tables, which are the largest part of its memory. Afterwards it can still bake and report,
    /// but must not be updated, or asked to resolve a type.
    #[cfg(feature = "cli")]
    pub fn free_tables(&mut self) {
        self.loader.forget_files();
        for node in self.analysis.iter_mut().flat_map(|analysis| &mut analysis.graph.types.nodes) {
            if let Some(definition) = Arc::get_mut(&mut node.definition) {
                definition.table = Default::default();
            }
        }
    }

    /// Returns the pack, unless there are errors or a model's first collision is still being generated. If the
    /// pack would be too large, this adds an error.
    pub fn bake(&mut self) -> Option<Vec<u8>> {
        self.bake_shared().map(Arc::unwrap_or_clone)
    }

    /// Like [`Compiler::bake`], but does not copy a pack that the compiler keeps for the next edit.
    pub fn bake_shared(&mut self) -> Option<Arc<Vec<u8>>> {
        let analysis = self.analysis.as_ref().filter(|_| !self.has_errors())?;
        if analysis.assets.models_with_options.values().any(|model| model.is_pending) {
            return None;
        }
        match self.packer.bake(analysis) {
            Ok(pack) => Some(pack),
            Err(error) => {
                self.diagnostics.push(*error);
                self.join_diagnostics();
                None
            }
        }
    }

    /// Whether the last pack was made by patching the one before it.
    #[cfg(feature = "internal")]
    pub fn was_patched(&self) -> bool {
        self.packer.was_patched
    }

    /// Every diagnostic, including the scenes', sorted by file and then by position.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        self.with_scenes.as_ref().unwrap_or(&self.diagnostics)
    }

    /// Applies the project's lint levels to diagnostics that came from running a scene.
    pub fn apply_lints(&self, found: &mut Vec<Diagnostic>) {
        collect_diagnostics::apply_levels_and_sort(found, self.loader.settings(), &self.sources);
    }

    /// Returns the compiler's diagnostics merged with `found`, in order.
    pub fn with_diagnostics(&self, mut found: Vec<Diagnostic>) -> Vec<Diagnostic> {
        found.extend_from_slice(self.diagnostics());
        collect_diagnostics::sort_and_dedup(&mut found, &self.sources);
        found
    }

    /// The scenes that the project's [`Scenes`] selects, in order of path.
    pub fn scenes(&self) -> &[LoadedScene] {
        &self.scenes.0
    }

    /// Whether an error prevents a pack from being baked. An error in a scene does not.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// How many definitions and patches have been read. If this falls, a file may be halfway through a save.
    pub fn definition_count(&self) -> usize {
        self.loader.type_files().map(|layered| layered.file.definitions.len()).sum::<usize>()
    }

    pub fn project(&self) -> &Project {
        &self.project
    }

    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    pub fn inputs(&self) -> &Inputs {
        &self.inputs
    }

    pub fn analysis(&self) -> Option<&Analysis> {
        self.analysis.as_ref()
    }

    /// The project's language, with its own fields, unless its settings are broken.
    pub fn language(&self) -> Option<&Language> {
        self.loader.language().map(|language| &**language)
    }

    /// What `bodyc.toml` declares, which is nothing if it is broken.
    pub fn declared(&self) -> &Declarations {
        static NOTHING: LazyLock<Declarations> = LazyLock::new(Declarations::default);
        self.language().map_or(&NOTHING, |language| &language.declared)
    }

    /// The folders of `layers` in the settings, in order.
    pub fn layers(&self) -> impl Iterator<Item = &str> {
        self.loader.settings().layers.iter().map(|layer| layer.text.as_str())
    }

    /// The layer that holds a type file, in a project that has layers.
    pub fn layer_of(&self, file: FileId) -> Option<&str> {
        self.layers().nth(self.loader.layer_of(file)?)
    }
}
