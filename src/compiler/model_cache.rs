//! Locates every path that the content names, and caches the models. A model is read once for each set of options
//! that types ask for, and again when its files change.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use smol_str::SmolStr;

use super::background_generation::{GenerationJobs, GenerationProgress};
use super::hull_cache::CacheFolder;
use super::inputs::DirtyFiles;
use super::loaded_model::LoadedModel;
use super::path_lookup::Locator;
use super::progress::Progress;
use super::project::Project;
use crate::mesh::{Model, ModelOptions};
use crate::parse::{Reference, ReferenceKind};
use crate::resolve::{Assets, ModelRequest, PathStatus};
use crate::source::FileKind;

/// Only this many missing files get a "did you mean" suggestion, since finding one is slow.
const MAX_GUESSES: usize = 100;

#[derive(Clone, Default)]
pub struct ModelCache {
    loaded: HashMap<ModelRequest, Arc<LoadedModel>>,
    /// The requests with options from the last run, each with the model that it was given.
    with_options: HashMap<ModelRequest, Arc<Model>>,
    /// `None` if generation runs in the foreground.
    jobs: Option<GenerationJobs>,
    /// The requests that have already been checked or read in this run.
    current: HashSet<ModelRequest>,
    /// How many times a model was read in this run.
    pub reads: usize,
}

/// The context that one compiler run needs to read models.
pub struct ModelReader<'a> {
    pub project: &'a Project,
    pub locator: &'a Locator<'a>,
    pub suspects: &'a DirtyFiles,
    pub progress: &'a dyn Progress,
}

impl ModelReader<'_> {
    /// Finds what is at each path. The result has no models yet.
    pub fn locate<'r>(&self, references: impl Iterator<Item = &'r Reference>) -> Assets {
        let mut assets = Assets::default();
        let mut guesses = 0..MAX_GUESSES;
        for Reference { text, .. } in references {
            assets.places.entry(text.clone()).or_insert_with(|| {
                match self.locator.locate(text, FileKind::File) {
                    PathStatus::Missing { .. } if guesses.next().is_some() => {
                        self.locator.locate_or_guess(text, FileKind::File)
                    }
                    PathStatus::Found(on_disk) => PathStatus::Found(self.locator.normal_path(&on_disk)),
                    place => place,
                }
            });
        }
        assets
    }
}

impl ModelCache {
    pub fn generate_in_background(&mut self) {
        self.jobs = Some(GenerationJobs::default());
    }

    pub fn generating(&self) -> Option<GenerationProgress> {
        self.jobs.as_ref()?.progress()
    }

    /// Starts a run, and reads every model with no options. Which options the types want is not known yet, so
    /// those of the last run are assumed.
    pub fn load<'r>(
        &mut self,
        references: impl Iterator<Item = &'r Reference> + Clone,
        reader: &ModelReader<'_>,
    ) -> Assets {
        let mut assets = reader.locate(references.clone());
        let found = |wanted: ReferenceKind| -> BTreeSet<SmolStr> {
            let written = references.clone().filter(|reference| reference.need == wanted);
            written.filter_map(|reference| assets.places[&reference.text].found().cloned()).collect()
        };
        let paths = found(ReferenceKind::Model);
        // A layout is read only with options, since what is inside a placed type must not be read at all.
        let layouts = found(ReferenceKind::Layout);
        self.current.clear();
        self.reads = 0;
        self.take_finished_jobs(reader);
        self.load_plain(paths, &mut assets, reader);

        let still_named = self.with_options.keys().filter(|request| match request.options.layout {
            Some(_) => layouts.contains(&request.path),
            None => assets.models.contains_key(&request.path),
        });
        self.load_with_options(still_named.cloned().collect(), &mut assets, reader);
        assets
    }

    /// Replaces the models with no options in `assets` by those at `paths`, reading them as needed.
    pub fn load_plain(&mut self, paths: BTreeSet<SmolStr>, assets: &mut Assets, reader: &ModelReader<'_>) {
        let plain = |path| ModelRequest { path, options: ModelOptions::default() };
        let plain: Vec<ModelRequest> = paths.into_iter().map(plain).collect();
        self.read_changed(&Vec::from_iter(&plain), reader);
        assets.models =
            plain.iter().map(|request| (request.path.clone(), self.loaded[request].model.clone())).collect();
    }

    /// Replaces the models with options in `assets` by those in `wanted`, reading them as needed.
    pub fn load_with_options(
        &mut self,
        wanted: HashSet<ModelRequest>,
        assets: &mut Assets,
        reader: &ModelReader<'_>,
    ) {
        let (generated, others): (Vec<_>, Vec<_>) =
            wanted.iter().partition(|request| request.options.generation.is_some());
        self.read_changed(&others, reader);
        match self.jobs.take() {
            None => self.read_changed(&generated, reader),
            Some(mut jobs) => {
                jobs.retain(|request| wanted.contains(request));
                let idle = Vec::from_iter(generated.into_iter().filter(|request| !jobs.contains(request)));
                jobs.start(self.changed_among(&idle, reader).into_iter(), reader.project);
                self.jobs = Some(jobs);
                self.take_finished_jobs(reader);
            }
        }

        // While a model is being generated, a type keeps whatever was last generated from its file.
        let was_generated =
            self.with_options.iter().filter(|(request, _)| request.options.generation.is_some());
        let earlier: HashMap<_, _> = was_generated.map(|(request, model)| (&request.path, model)).collect();
        let model_for = |request: ModelRequest| {
            let loaded = self.loaded.get(&request).map(|loaded| &loaded.model);
            let known = loaded.or(self.with_options.get(&request)).or(earlier.get(&request.path).copied());
            let model =
                known.cloned().unwrap_or_else(|| Arc::new(Model { is_pending: true, ..Model::default() }));
            (request, model)
        };
        self.with_options = wanted.into_iter().map(model_for).collect();
        assets.models_with_options = self.with_options.clone();
    }

    /// Ends a run, and returns the files that its models came from. With `keep_unused` no model is evicted, so a
    /// save that briefly breaks a `mesh` line does not discard that model's hulls.
    pub fn finish(&mut self, keep_unused: bool) -> BTreeSet<String> {
        let is_used = |request: &ModelRequest| match request.options == ModelOptions::default() {
            true => self.current.contains(request),
            false => self.with_options.contains_key(request),
        };
        self.loaded.retain(|request, _| keep_unused || is_used(request));
        self.loaded
            .iter()
            .filter(|(request, _)| is_used(request))
            .flat_map(|(_, loaded)| loaded.inputs())
            .collect()
    }

    fn read_changed(&mut self, requests: &[&ModelRequest], reader: &ModelReader<'_>) {
        let changed = self.changed_among(requests, reader);
        if changed.is_empty() {
            return;
        }
        match changed[0].options.generation {
            Some(_) => reader.progress.begin_slow("generating collision", changed.len()),
            None => reader.progress.begin("reading models", changed.len()),
        }
        let cache = CacheFolder::new(reader.project, reader.locator.files);
        let read = |&request: &&ModelRequest| {
            let loaded = LoadedModel::read(request, reader.locator, &cache);
            reader.progress.advance();
            (request.clone(), loaded)
        };
        // One model can take a hundred times as long as the next, so each is a task of its own.
        let read: Vec<_> = changed.par_iter().with_max_len(1).map(read).collect();
        read.into_iter().for_each(|(request, loaded)| self.store(request, loaded));
    }

    /// Returns the requests that have to be read, and marks the rest as current.
    fn changed_among<'r>(
        &mut self,
        requests: &[&'r ModelRequest],
        reader: &ModelReader<'_>,
    ) -> Vec<&'r ModelRequest> {
        let unchecked = requests.par_iter().copied().filter(|&request| !self.current.contains(request));
        let (same, changed): (Vec<_>, Vec<_>) = unchecked.partition(|&request| {
            self.loaded.get(request).is_some_and(|loaded| loaded.is_current(reader.locator, reader.suspects))
        });
        self.current.extend(same.into_iter().cloned());
        changed
    }

    /// Collects the background results. A job whose file has been saved since it began is started again.
    fn take_finished_jobs(&mut self, reader: &ModelReader<'_>) {
        for (request, loaded) in self.jobs.as_mut().map_or_else(Vec::new, GenerationJobs::take_if_finished) {
            if loaded.is_unchanged(reader.locator) {
                self.store(request, loaded);
            } else if let Some(jobs) = &mut self.jobs {
                jobs.start(std::iter::once(&request), reader.project);
            }
        }
    }

    fn store(&mut self, request: ModelRequest, loaded: LoadedModel) {
        let loaded = loaded.sharing_model_with(self.loaded.get(&request).map(|old| &**old));
        self.reads += 1;
        self.current.insert(request.clone());
        self.loaded.insert(request, Arc::new(loaded));
    }
}
