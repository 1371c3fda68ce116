//! Reads the settings and the type files, and parses those that have changed.

use std::sync::Arc;

use foldhash::HashMap;
use rayon::prelude::*;

use super::content_layers::{Layers, OutsideLayers};
use super::discover::{self, Found};
use super::inputs::{DirtyFiles, Inputs};
use super::kits::KitFiles;
use super::path_lookup::Locator;
use super::progress::{Progress, READING_TYPE_FILES};
use super::project::{Project, Scenes};
use super::text::LoadedText;
use crate::diagnostic::Diagnostic;
use crate::language::{Language, name};
use crate::parse::{Reference, Settings, TypeFile, read_settings, read_type_file};
use crate::resolve::LayeredFile;
use crate::source::{FileId, FileKind, Sources, Span, path};

#[derive(Clone, Default)]
pub struct Loader {
    settings_text: Option<LoadedText>,
    settings: Settings,
    /// `None` until the first run, and while the settings are broken.
    language: Option<Arc<Language>>,
    /// In order of layer, then of path.
    files: Vec<LoadedFile>,
    /// What is wrong with the folders and the layers.
    folder_diagnostics: Vec<Diagnostic>,
    /// An empty, lost file that stands for whatever could not be found, so that the types in it are not reported
    /// as unknown.
    lost_placeholder: Option<TypeFile>,
    has_run: bool,
}

pub struct Loaded {
    pub is_changed: bool,
    pub parsed: usize,
    /// The scenes that were asked for, in order of path.
    pub scenes: Vec<String>,
    /// Each edited file before and after, if nothing else has changed.
    pub edits: Option<Vec<[Arc<TypeFile>; 2]>>,
}

#[derive(Clone)]
struct LoadedFile {
    layer: usize,
    text: LoadedText,
    /// The file as parsed, before its kits are expanded.
    written: Arc<TypeFile>,
    kit_files: KitFiles,
    /// The file with its kits' models added.
    parsed: Arc<TypeFile>,
}

impl Scenes {
    fn choose(&self, found: &mut Found) {
        match self {
            Scenes::None => found.scenes.clear(),
            Scenes::All => {}
            Scenes::Below(folder) => {
                let prefix = format!("{}/", name::normal(folder));
                found.scenes.retain(|path| name::normal(path).starts_with(&prefix));
            }
            Scenes::Only(scene) => {
                found.type_files.retain(|file| !path::is_same(file, scene));
                found.scenes = vec![scene.clone()];
            }
        }
        found.scenes.sort_unstable();
    }
}

impl Loader {
    pub fn load(
        &mut self,
        project: &Project,
        locator: &Locator<'_>,
        suspects: &DirtyFiles,
        sources: &mut Sources,
        inputs: &mut Inputs,
        progress: &dyn Progress,
    ) -> Loaded {
        let has_new_settings = self.load_settings(project, locator, suspects, sources);
        inputs.files.extend(self.settings_text.iter().map(|text| text.source.path.clone()));
        let (found, layered) = self.find_files(project, locator, sources);
        let Some(language) = self.language.as_deref() else {
            return Loaded { is_changed: has_new_settings, parsed: 0, scenes: Vec::new(), edits: None };
        };

        progress.begin(READING_TYPE_FILES, layered.len());
        let old: HashMap<FileId, &LoadedFile> =
            self.files.iter().map(|loaded| (loaded.text.source.id, loaded)).collect();
        let load = |&(layer, ref path, id): &(usize, String, FileId)| {
            let old = old.get(&id);
            let text = LoadedText::read(id, path, old.map(|old| &old.text), suspects.includes(path), locator);
            let kept = old.filter(|old| !has_new_settings && old.text.is_same_as(&text));
            let read = || match &text.failure {
                Some(failure) => TypeFile::lost((**failure).clone()),
                None => read_type_file(&text.source, text.decode_error, language),
            };
            let written = kept.map_or_else(|| Arc::new(read()), |old| old.written.clone());
            let kit_files = KitFiles::find(&written.kits, locator);
            let parsed = match kept.filter(|old| old.kit_files == kit_files) {
                Some(old) => old.parsed.clone(),
                None => kit_files.added_to(&written),
            };
            progress.advance();
            (LoadedFile { layer, text, written, kit_files, parsed }, kept.is_none())
        };
        let (files, are_parsed): (Vec<LoadedFile>, Vec<bool>) = layered.par_iter().map(load).unzip();

        let parsed = are_parsed.iter().filter(|&&is_parsed| is_parsed).count();
        let place = |file: &LoadedFile| (file.layer, file.text.source.id);
        let has_same_files = files.iter().map(place).eq(self.files.iter().map(place));
        let has_same_layout =
            !has_new_settings && has_same_files && found.diagnostics == self.folder_diagnostics;
        let edited =
            self.files.iter().zip(&files).filter(|(old, new)| !Arc::ptr_eq(&old.parsed, &new.parsed));
        let edits: Option<Vec<_>> = has_same_layout
            .then(|| edited.map(|(old, new)| [old.parsed.clone(), new.parsed.clone()]).collect());
        if !has_same_files {
            self.files.iter().for_each(|old| sources.forget(old.text.source.id));
        }
        files.iter().for_each(|file| sources.set(&file.text.source));
        inputs.files.extend(layered.into_iter().map(|(_, path, _)| path));
        self.files = files;
        self.folder_diagnostics = found.diagnostics;
        self.lost_placeholder = found.is_partial.then(|| TypeFile { is_lost: true, ..TypeFile::default() });
        Loaded {
            is_changed: edits.as_ref().is_none_or(|edits| !edits.is_empty()),
            parsed,
            scenes: found.scenes,
            edits,
        }
    }

    /// Reads `bodyc.toml`, and returns whether it has changed.
    pub fn load_settings(
        &mut self,
        project: &Project,
        locator: &Locator<'_>,
        suspects: &DirtyFiles,
        sources: &mut Sources,
    ) -> bool {
        let top = project.only.is_none().then(|| locator.search(""));
        let mut names =
            top.iter().flat_map(|top| top.entries.iter().flatten()).filter_map(|entry| entry.name.to_str());
        let text = names.rfind(|name| discover::is_settings(name)).map(|path| {
            let old = self.settings_text.as_ref().filter(|old| old.source.path == path);
            LoadedText::read(sources.id(path), path, old, suspects.includes(path), locator)
        });
        let is_same = match (&text, &self.settings_text) {
            (Some(new), Some(old)) => new.is_same_as(old),
            (new, old) => new.is_none() && old.is_none() && self.has_run,
        };
        if !is_same {
            self.settings = match &text {
                None => Settings::default(),
                Some(LoadedText { failure: Some(failure), .. }) => Settings::broken((**failure).clone()),
                Some(text) => read_settings(&text.source, text.decode_error),
            };
            if let Some(text) = &text {
                sources.set(&text.source);
            }
            self.language =
                (!self.settings.is_broken).then(|| Arc::new(Language::new(self.settings.declared.clone())));
        }
        self.settings_text = text;
        self.has_run = true;
        !is_same
    }

    /// Finds the type files to read. Returns each with its layer, sorted by layer and then by path.
    fn find_files(
        &self,
        project: &Project,
        locator: &Locator<'_>,
        sources: &mut Sources,
    ) -> (Found, Vec<(usize, String, FileId)>) {
        let mut found = match &project.only {
            _ if self.settings.is_broken => return Default::default(),
            Some(file) => {
                // Looking it up makes its folder an input, for `watch` to follow.
                locator.locate(file, FileKind::File);
                Found { type_files: vec![file.clone()], ..Found::default() }
            }
            None => discover::discover(locator, &self.settings.exclude, sources),
        };
        let Some(layers) =
            Layers::new(&self.settings.layers, project.layers.as_deref(), locator, &mut found.diagnostics)
        else {
            found.is_partial = true;
            found.scenes.clear();
            return (found, Vec::new());
        };
        // A scene need not be in a layer, but one that is in a layer is left out with that layer.
        found.scenes.retain(|path| !matches!(layers.of(path), Ok(None)));
        project.scenes.choose(&mut found);
        let mut layered = Vec::with_capacity(found.type_files.len());
        for path in std::mem::take(&mut found.type_files) {
            let id = sources.id(&path);
            match layers.of(&path) {
                Ok(layer) => layered.extend(layer.map(|layer| (layer, path, id))),
                Err(OutsideLayers) => {
                    found.diagnostics.push(OutsideLayers::error(
                        &path,
                        Span::start_of(id),
                        &self.settings.layers,
                    ));
                    found.is_partial = true;
                }
            }
        }
        layered.sort_unstable_by(|one, other| (one.0, &one.1).cmp(&(other.0, &other.1)));
        (found, layered)
    }

    /// Lets go of the parsed files, so that the next load reads them all again.
    #[cfg(feature = "cli")]
    pub fn forget_files(&mut self) {
        self.files.clear();
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn language(&self) -> Option<&Arc<Language>> {
        self.language.as_ref()
    }

    /// The loaded files, or none while the settings have errors. The files are kept meanwhile, to be reused once
    /// the settings are fixed.
    fn current(&self) -> &[LoadedFile] {
        if self.language.is_some() { &self.files } else { &[] }
    }

    pub fn type_files(&self) -> impl Iterator<Item = LayeredFile<'_>> {
        let files =
            self.current().iter().map(|loaded| LayeredFile { layer: loaded.layer, file: &loaded.parsed });
        files.chain(self.lost_placeholder.iter().map(|file| LayeredFile { layer: 0, file }))
    }

    pub fn layer_of(&self, file: FileId) -> Option<usize> {
        self.current().iter().find(|loaded| loaded.text.source.id == file).map(|loaded| loaded.layer)
    }

    /// Every path that the content names.
    pub fn paths(&self) -> impl Iterator<Item = &Reference> + Clone {
        let in_settings = self
            .settings
            .references
            .iter()
            .filter(|reference| reference.is_path() && self.language.is_some());
        self.current().iter().flat_map(|loaded| &loaded.parsed.paths).chain(in_settings)
    }

    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let in_files = self.current().iter().flat_map(|loaded| &loaded.parsed.diagnostics);
        let in_folders = self.folder_diagnostics.iter().filter(|_| self.language.is_some());
        self.settings.diagnostics.iter().chain(in_folders).chain(in_files).cloned().collect()
    }
}
