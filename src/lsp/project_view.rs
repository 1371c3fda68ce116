//! A read-only view of one project, which converts its spans to the editor's locations.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

use gen_lsp_types as lsp;

use super::input_paths::InputPaths;
use super::overlay::Overlay;
use super::protocol;
use super::scanner::TomlWord;
use crate::compiler::{Compiler, spelt_on_disk};
use crate::resolve::Graph;
use crate::source::{FileId, FileKind, SourceFile, Span, path};

/// A project's compiler, with the open buffers that give its files their URIs.
#[derive(Clone, Copy)]
pub struct ProjectView<'a> {
    pub compiler: &'a Compiler,
    pub paths: &'a InputPaths,
    pub files: &'a Overlay<'a>,
}

/// The word that a request is about.
pub struct Cursor<'a> {
    pub view: ProjectView<'a>,
    pub file: &'a SourceFile,
    pub word: TomlWord,
}

impl<'a> ProjectView<'a> {
    pub fn graph(self) -> Option<&'a Graph> {
        self.compiler.analysis().map(|analysis| &analysis.graph)
    }

    pub fn file(self, id: FileId) -> &'a SourceFile {
        &self.compiler.sources()[id]
    }

    /// The files that the project reads, in order of path.
    pub fn inputs(self) -> impl Iterator<Item = &'a SourceFile> {
        let sources = self.compiler.sources();
        let mut ids =
            Vec::from_iter(self.compiler.inputs().files.iter().filter_map(|path| sources.find(path)));
        ids.sort_by_key(|&id| &sources[id].path);
        ids.dedup();
        ids.into_iter().map(move |id| &sources[id])
    }

    /// Turns a path that is relative to the project into a full one.
    pub fn on_disk(self, path: &str) -> PathBuf {
        let mut joined = self.compiler.project().root.clone();
        for step in Path::new(path).components() {
            if step == Component::ParentDir {
                joined.pop();
            } else {
                joined.push(step);
            }
        }
        joined
    }

    /// Resolves a path that `file` writes. The result is relative to the project, and spelt as it is on disk.
    pub fn written_path(self, file: &SourceFile, written: &str, kind: FileKind) -> String {
        let joined = path::join(path::folder(&file.path), written);
        spelt_on_disk(&self.compiler.project().root, &joined, kind, self.files)
    }

    /// The project's source file at `path`, whether the project reads it by that name or through a link.
    pub fn file_at(self, path: &Path) -> Option<&'a SourceFile> {
        let (read, sources) = (&self.compiler.inputs().files, self.compiler.sources());
        let below = path.strip_prefix(&self.compiler.project().root).ok().and_then(Path::to_str);
        let named =
            below.map(|path| path.replace(std::path::MAIN_SEPARATOR, "/")).filter(|path| read.contains(path));
        let linked = || self.paths.input_at(&self.files.resolved(path));
        sources.find(named.as_deref().or_else(linked)?).map(|id| &sources[id])
    }

    pub fn uri(self, path: &str) -> lsp::Uri {
        let on_disk = self.on_disk(path);
        self.files.buffer(&on_disk).map_or_else(|| protocol::uri_of(&on_disk), |buffer| buffer.uri.clone())
    }

    pub fn range(self, span: Span) -> lsp::Range {
        protocol::range(self.file(span.file), span.range())
    }

    pub fn location(self, span: Span) -> lsp::Location {
        lsp::Location { uri: self.uri(&self.file(span.file).path), range: self.range(span) }
    }

    /// An edit that replaces each span with its text.
    pub fn edit(self, edits: impl IntoIterator<Item = (Span, String)>) -> lsp::WorkspaceEdit {
        let mut changes: HashMap<lsp::Uri, Vec<lsp::TextEdit>> = HashMap::new();
        for (span, new_text) in edits {
            let lsp::Location { uri, range } = self.location(span);
            changes.entry(uri).or_default().push(lsp::TextEdit { range, new_text });
        }
        lsp::WorkspaceEdit { changes: Some(changes), ..Default::default() }
    }
}
