//! The disk, with the editor's buffers laid over it.

use std::collections::BTreeMap;
use std::io::{self, Cursor};
use std::path::{Path, PathBuf};

use serde_json::Value as Json;

use super::protocol;
use crate::source::{Encoding, FileId, FileKind, Files, Listed, SourceFile, Stamp, Stream};

pub struct Overlay<'a> {
    disk: &'a dyn Files,
    pub buffers: BTreeMap<PathBuf, Buffer>,
    edits: u64,
}

pub struct Buffer {
    /// As the editor spelt it.
    pub uri: String,
    pub version: Json,
    pub text: String,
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
            Buffer { uri, version: document["version"].clone(), text: String::new(), edit: 0 },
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
        let buffer = self.buffers.get_mut(path)?;
        buffer.edit = self.edits;
        Some(std::mem::replace(&mut buffer.text, text))
    }

    fn unsaved_in<'s>(&'s self, folder: &'s Path) -> impl Iterator<Item = Listed> + 's {
        self.buffers.keys().filter_map(move |path| {
            let mut below = path.strip_prefix(folder).ok()?.iter();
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
        self.buffers.get(path).map_or_else(|| self.disk.stamp(path), |buffer| Ok(stamp(buffer)))
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        self.disk
            .real_path(path)
            .or_else(|error| self.unsaved_in(path).next().map(|_| path.to_owned()).ok_or(error))
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Stream>> {
        match self.buffers.get(path) {
            Some(buffer) => Ok(Box::new(Cursor::new(buffer.text.clone().into_bytes()))),
            None => self.disk.open(path),
        }
    }

    fn replace(&self, _: &Path, _: &[u8]) -> io::Result<()> {
        Err(io::Error::other("the language server changes files only through the editor"))
    }
}
