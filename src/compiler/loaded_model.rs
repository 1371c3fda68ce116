//! Reads one model, and remembers its files so that a later run can tell whether they have changed.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

use super::inputs::DirtyFiles;
use super::path_lookup::Locator;
use crate::diagnostic::{Code, words};
use crate::mesh::{self, Finding, HullCache, Model};
use crate::resolve::{ModelRequest, PathStatus};
use crate::source::{FileKind, Stamp, Stream, path};

#[derive(Clone)]
pub struct LoadedModel {
    pub model: Arc<Model>,
    /// The model's own file and each buffer that it asked for, by the path asked for.
    files: BTreeMap<String, FileState>,
    /// False if a file could not be opened. Such a failure can end with no change to the file, so it is retried.
    was_readable: bool,
}

/// What was at a path when it was read.
#[derive(Clone, PartialEq)]
struct FileState {
    place: PathStatus,
    stamp: Option<Stamp>,
}

impl FileState {
    fn now(path: &str, locator: &Locator<'_>) -> FileState {
        let place = locator.locate(path, FileKind::File);
        let stamp = place.found().and_then(|found| locator.files.stamp(&locator.on_disk(found)).ok());
        FileState { place, stamp }
    }
}

impl LoadedModel {
    pub fn is_current(&self, locator: &Locator<'_>, suspects: &DirtyFiles) -> bool {
        let is_suspect = |state: &FileState| state.place.found().is_some_and(|found| suspects.names(found));
        self.was_readable && self.is_unchanged(locator) && !self.files.values().any(is_suspect)
    }

    /// Whether its files still look as they did when it was read.
    pub fn is_unchanged(&self, locator: &Locator<'_>) -> bool {
        self.files.iter().all(|(path, state)| FileState::now(path, locator) == *state)
    }

    /// The paths of the files that it was read from.
    pub fn inputs(&self) -> impl Iterator<Item = String> {
        self.files.values().filter_map(|state| Some(state.place.found()?.to_string()))
    }

    /// Reuses `old`'s `Arc` if the collision is equal, so that a change to a texture resolves no type again.
    pub fn sharing_model_with(self, old: Option<&LoadedModel>) -> LoadedModel {
        match old.filter(|old| old.model == self.model) {
            Some(old) => LoadedModel { model: old.model.clone(), ..self },
            None => self,
        }
    }

    pub fn read(request: &ModelRequest, locator: &Locator<'_>, cache: &dyn HullCache) -> LoadedModel {
        let mut files = BTreeMap::new();
        let mut was_readable = true;
        let mut open = |path: String| -> io::Result<Box<dyn Stream>> {
            match &files.entry(path).or_insert_with_key(|path| FileState::now(path, locator)).place {
                PathStatus::Found(found) => {
                    locator.files.open(&locator.on_disk(found)).inspect_err(|_| was_readable = false)
                }
                PathStatus::Missing { .. } => Err(io::ErrorKind::NotFound.into()),
                PathStatus::Unusable(why) => Err(io::Error::other(why.clone())),
            }
        };
        let mut model = match open(request.path.to_string()) {
            Ok(mut file) => {
                let mut open_buffer = |buffer: &str| open(path::join(path::folder(&request.path), buffer));
                mesh::read(&mut file, &mut open_buffer, &request.options, cache)
            }
            Err(error) => {
                let message = format!("it cannot be read: {}", words::reason(&error));
                let help = "check that it is readable, and that no other program has it locked".to_owned();
                Model {
                    findings: vec![Finding {
                        code: Code::UnreadableFile,
                        node: None,
                        copies: Vec::new(),
                        message,
                        help,
                        read_by: None,
                    }],
                    ..Model::default()
                }
            }
        };
        for (asked, found) in files.iter().filter_map(|(asked, state)| {
            Some((asked, state.place.found().filter(|found| !path::is_same(found, asked))?))
        }) {
            let message = format!("its buffer `{asked}` is spelt `{found}` on disk");
            let help =
                "export it again, or rename the buffer: an engine on Linux will not find it".to_owned();
            model.findings.push(Finding {
                code: Code::Spelling,
                node: None,
                copies: Vec::new(),
                message,
                help,
                read_by: None,
            });
        }
        LoadedModel { model: Arc::new(model), files, was_readable }
    }
}
