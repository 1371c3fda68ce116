//! The disk, with the editor's buffers laid over it.

use std::collections::BTreeMap;
use std::io::{self, Cursor};
use std::path::{Path, PathBuf};

use serde_json::Value as Json;

use super::protocol;
use crate::source::{Encoding, FileId, FileKind, Files, Listed, SourceFile, Stamp, Stream};

pub struct Overlay<'a> {
    disk: &'a dyn Files,
    /// By the path that the editor gave.
    pub buffers: BTreeMap<PathBuf, Buffer>,
    edits: u64,
}

pub struct Buffer {
    /// As the editor spelt it.
    pub uri: String,
    pub version: Json,
    pub text: String,
    /// Its path with every link followed, since a project may reach it by another.
    real: PathBuf,
    edit: u64,
}

impl<'a> Overlay<'a> {
    pub fn new(disk: &'a dyn Files) -> Overlay<'a> {
        Overlay { disk, buffers: BTreeMap::new(), edits: 0 }
    }

    pub fn add(&mut self, path: PathBuf, document: &Json) {
        let [uri, text] = ["uri", "text"].map(|key| document[key].as_str().unwrap_or_default().to_owned());
        self.buffers.insert(
            path.clone(),
            Buffer {
                uri,
                version: document["version"].clone(),
                text: String::new(),
                real: self.resolved(&path),
                edit: 0,
            },
        );
        self.set_text(&path, text);
    }

    pub fn change(&mut self, path: &Path, parameters: &Json) {
        let Some(buffer) = self.buffers.get_mut(path) else { return };
        buffer.version = parameters["textDocument"]["version"].clone();
        let mut text = std::mem::take(&mut buffer.text);
        for change in parameters["contentChanges"].as_array().into_iter().flatten() {
            let file = SourceFile::new(FileId::default(), "", text, Encoding::Utf8);
            let [start, end] = ["start", "end"].map(|end| protocol::offset(&file, &change["range"][end]));
            text = file.text;
            let replaced = start.zip(end).map_or(0..text.len(), |(start, end)| start..end.max(start));
            text.replace_range(replaced, change["text"].as_str().unwrap_or_default());
        }
        self.set_text(path, text);
    }

    /// Returns the text that it had.
    pub fn set_text(&mut self, path: &Path, mut text: String) -> Option<String> {
        // Decoding would drop a byte-order mark, which the editor counts as a column.
        if text.starts_with('\u{feff}') {
            text.replace_range(..3, " ");
        }
        self.edits += 1;
        let opened_as = self.find(path)?.0.clone();
        let buffer = self.buffers.get_mut(&opened_as)?;
        buffer.edit = self.edits;
        Some(std::mem::replace(&mut buffer.text, text))
    }

    /// The buffer of the file at `path`, whichever links the editor took to it.
    pub fn buffer(&self, path: &Path) -> Option<&Buffer> {
        self.find(path).map(|(_, buffer)| buffer)
    }

    fn find(&self, path: &Path) -> Option<(&PathBuf, &Buffer)> {
        self.buffers.get_key_value(path).or_else(|| {
            let real = self.resolved(path);
            self.buffers.iter().find(|(_, buffer)| buffer.real == real)
        })
    }

    /// `path` with every link followed, as far as it exists.
    pub fn resolved(&self, path: &Path) -> PathBuf {
        let through = |above: &Path| {
            let mut real = self.disk.real_path(above).ok()?;
            real.extend(path.strip_prefix(above).ok()?);
            Some(real)
        };
        path.ancestors().find_map(through).unwrap_or_else(|| path.to_owned())
    }

    fn unsaved_in(&self, folder: &Path) -> impl Iterator<Item = Listed> {
        let folder = self.resolved(folder);
        self.buffers.values().filter_map(move |buffer| {
            let mut below = buffer.real.strip_prefix(&folder).ok()?.iter();
            let name = below.next()?.to_owned();
            Some(Listed {
                name,
                kind: if below.next().is_none() { FileKind::File } else { FileKind::Folder },
            })
        })
    }
}

impl Files for Overlay<'_> {
    fn list(&self, folder: &Path) -> io::Result<Vec<Listed>> {
        let mut listed = self
            .disk
            .list(folder)
            .or_else(|error| self.unsaved_in(folder).next().map(|_| Vec::new()).ok_or(error))?;
        for unsaved in self.unsaved_in(folder) {
            if listed.iter().all(|entry| entry.name != unsaved.name) {
                listed.push(unsaved);
            }
        }
        Ok(listed)
    }

    fn stamp(&self, path: &Path) -> io::Result<Stamp> {
        let stamp = |buffer: &Buffer| Stamp {
            kind: FileKind::File,
            length: buffer.text.len() as u64,
            modified: None,
            changed: None,
            inode: buffer.edit,
        };
        self.buffer(path).map_or_else(|| self.disk.stamp(path), |buffer| Ok(stamp(buffer)))
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        self.disk
            .real_path(path)
            .or_else(|error| self.unsaved_in(path).next().map(|_| self.resolved(path)).ok_or(error))
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Stream>> {
        match self.buffer(path) {
            Some(buffer) => Ok(Box::new(Cursor::new(buffer.text.clone().into_bytes()))),
            None => self.disk.open(path),
        }
    }

    fn replace(&self, _: &Path, _: &[u8]) -> io::Result<()> {
        Err(io::Error::other("the language server changes files only through the editor"))
    }
}
