//! Finds every path that the content names, and reads each model that has changed, once.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::sync::Arc;

use foldhash::HashMap;
use rayon::prelude::*;
use smol_str::SmolStr;

use super::inputs::{Inputs, Suspects};
use super::locate::Locator;
use super::progress::Progress;
use crate::diagnostic::{Code, words};
use crate::mesh::{self, Finding, Model};
use crate::parse::{Need, Reference};
use crate::resolve::{Assets, Place};
use crate::source::{FileKind, Stamp, Stream, path};

/// This many missing files get a suggestion.
const MAX_GUESSES: usize = 100;

#[derive(Clone, Default)]
pub struct ModelCache(HashMap<SmolStr, Arc<LoadedModel>>);

struct LoadedModel {
    model: Arc<Model>,
    /// The model's own file and each buffer that it asked for, by the path asked for.
    files: BTreeMap<String, Seen>,
    /// A failure to read can pass with no change to the file.
    is_settled: bool,
}

/// What was at a path when it was read.
#[derive(PartialEq)]
struct Seen {
    place: Place,
    stamp: Option<Stamp>,
}

impl Seen {
    fn now(path: &str, locator: &Locator<'_>) -> Seen {
        let place = locator.locate(path, FileKind::File);
        let stamp = place.found().and_then(|found| locator.files.stamp(&locator.on_disk(found)).ok());
        Seen { place, stamp }
    }
}

impl ModelCache {
    /// Also says how many models it read. With `keep_unused` it forgets none, so that a save which
    /// breaks a `mesh` line for a moment does not cost that model's hulls.
    pub fn load<'r>(
        &mut self,
        references: impl Iterator<Item = &'r Reference>,
        keep_unused: bool,
        locator: &Locator<'_>,
        suspects: &Suspects,
        inputs: &mut Inputs,
        progress: &dyn Progress,
    ) -> (Assets, usize) {
        let (mut assets, mut wanted) = (Assets::default(), BTreeSet::new());
        let mut guesses = 0..MAX_GUESSES;
        for Reference { need, text, .. } in references {
            let place = assets.places.entry(text.clone()).or_insert_with(|| {
                match locator.locate(text, FileKind::File) {
                    Place::Missing { .. } if guesses.next().is_some() => {
                        locator.locate_or_guess(text, FileKind::File)
                    }
                    place => place,
                }
            });
            wanted.extend(place.found().filter(|_| *need == Need::Model).cloned());
        }

        progress.begin("reading models", wanted.len());
        let load = |path: SmolStr| {
            let old = self.0.get(&path);
            let kept = old.filter(|old| old.is_current(locator, suspects)).cloned();
            let is_read = kept.is_none();
            let loaded = kept
                .unwrap_or_else(|| Arc::new(LoadedModel::read(&path, old.map(|old| &old.model), locator)));
            progress.advance();
            ((path, loaded), is_read)
        };
        let (loaded, are_read): (Vec<_>, Vec<bool>) =
            Vec::from_iter(wanted).into_par_iter().map(load).unzip();
        if !keep_unused {
            self.0.clear();
        }
        for (path, loaded) in loaded {
            inputs
                .files
                .extend(loaded.files.values().filter_map(|seen| Some(seen.place.found()?.to_string())));
            assets.models.insert(path.clone(), loaded.model.clone());
            self.0.insert(path, loaded);
        }
        (assets, are_read.into_iter().filter(|&is_read| is_read).count())
    }
}

impl LoadedModel {
    fn is_current(&self, locator: &Locator<'_>, suspects: &Suspects) -> bool {
        let is_suspect =
            |seen: &Seen| seen.place.found().is_some_and(|found| suspects.paths.contains(found.as_str()));
        self.is_settled
            && self.files.iter().all(|(path, seen)| !is_suspect(seen) && Seen::now(path, locator) == *seen)
    }

    /// Keeps `old` if the collision is the same, so that a new texture resolves no type again.
    fn read(model_path: &str, old: Option<&Arc<Model>>, locator: &Locator<'_>) -> LoadedModel {
        let (mut files, mut is_settled) = (BTreeMap::new(), true);
        let mut open = |path: String| -> io::Result<Box<dyn Stream>> {
            match &files.entry(path).or_insert_with_key(|path| Seen::now(path, locator)).place {
                Place::Found(found) => {
                    locator.files.open(&locator.on_disk(found)).inspect_err(|_| is_settled = false)
                }
                Place::Missing { .. } => Err(io::ErrorKind::NotFound.into()),
                Place::Unusable(why) => Err(io::Error::other(why.clone())),
            }
        };
        let mut model = match open(model_path.to_owned()) {
            Ok(mut file) => {
                mesh::read(&mut file, &mut |buffer| open(path::join(path::folder(model_path), buffer)))
            }
            Err(error) => {
                let message = format!("it cannot be read: {}", words::reason(&error));
                let help = "check that it is readable, and that no other program has it locked".to_owned();
                Model {
                    findings: vec![Finding { code: Code::UnreadableFile, node: None, message, help }],
                    ..Model::default()
                }
            }
        };
        for (asked, found) in files
            .iter()
            .filter_map(|(asked, seen)| Some((asked, seen.place.found().filter(|it| *it != asked)?)))
        {
            let message = format!("its buffer `{asked}` is spelt `{found}` on disk");
            let help =
                "export it again, or rename the buffer: an engine on Linux will not find it".to_owned();
            model.findings.push(Finding { code: Code::Spelling, node: None, message, help });
        }
        let model = old.filter(|old| ***old == model).cloned().unwrap_or_else(|| Arc::new(model));
        LoadedModel { model, files, is_settled }
    }
}
