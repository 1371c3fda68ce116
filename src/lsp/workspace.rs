//! The projects that the editor has open, each with its own compiler.

use std::path::{Component, Path, PathBuf};

use serde_json::{Value as Json, json};

use super::overlay::Overlay;
use super::protocol::{self, Answer, Refusal};
use super::scene;
use super::words::{self, Word};
use crate::compiler::{Compiler, Project, Suspects, holds_only_types, is_scene_file, is_type_file};
use crate::language::{Class, settings};
use crate::resolve::Graph;
use crate::source::{FileId, Files, SourceFile, Span};

pub struct Workspace<'a> {
    pub files: Overlay<'a>,
    folders: Vec<PathBuf>,
    compilers: Vec<Compiler>,
    has_news: bool,
}

/// One project, with what it takes to name its files to the editor.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub compiler: &'a Compiler,
    pub files: &'a Overlay<'a>,
}

/// The word that a request is about.
pub struct Cursor<'a> {
    pub view: View<'a>,
    pub file: &'a SourceFile,
    pub word: Word,
}

impl<'a> Workspace<'a> {
    pub fn new(disk: &'a dyn Files, initialization: &Json) -> Workspace<'a> {
        let listed =
            initialization["workspaceFolders"].as_array().into_iter().flatten().map(|folder| &folder["uri"]);
        let folders = listed.chain([&initialization["rootUri"]]).filter_map(protocol::path_of).collect();
        Workspace { files: Overlay::new(disk), folders, compilers: Vec::new(), has_news: true }
    }

    pub fn hear(&mut self, method: &str, parameters: &Json) {
        let document = &parameters["textDocument"];
        let Some(path) = protocol::path_of(&document["uri"]) else { return };
        match method {
            "textDocument/didOpen" => self.files.add(path, document),
            "textDocument/didChange" => self.files.change(&path, parameters),
            "textDocument/didClose" => drop(self.files.buffers.remove(&path)),
            _ => {}
        }
    }

    /// Brings every project up to date, and says whether any diagnostic may have changed.
    pub fn update(&mut self) -> bool {
        let wanted = self.projects();
        let before = self.compilers.len();
        self.compilers.retain(|compiler| wanted.contains(compiler.project()));
        let mut has_news = std::mem::take(&mut self.has_news) || self.compilers.len() < before;
        for project in wanted {
            if self.compilers.iter().all(|compiler| *compiler.project() != project) {
                self.compilers.push(Compiler::new(project));
            }
        }
        for compiler in &mut self.compilers {
            has_news |= compiler.update(&self.files, &Suspects::default(), &()).is_changed;
        }
        has_news
    }

    /// For a caller that updates, and leaves the news for the next one to tell.
    pub fn update_quietly(&mut self) {
        self.has_news = self.update();
    }

    /// A file belongs to the nearest `bodyc.toml` above it. Without one, a file that defines types makes a
    /// project of the editor's folder or its own, if that holds no other kind of project, or else stands alone.
    fn projects(&self) -> Vec<Project> {
        let has_settings = |folder: &&Path| self.files.stamp(&folder.join(settings::FILE_NAME)).is_ok();
        let mut wanted: Vec<Project> =
            self.folders.iter().map(PathBuf::as_path).filter(has_settings).map(Project::folder).collect();
        for (path, buffer) in &self.files.buffers {
            let (Some(folder), Some(name)) = (path.parent(), path.file_name().and_then(|name| name.to_str()))
            else {
                continue;
            };
            let is_ours = |line: &str| {
                Class::ALL.iter().any(|class| {
                    line.trim_start_matches([' ', '\t', '[']).starts_with(&format!("{}.", class.name()))
                })
            };
            let loose = || {
                let around = self.folders.iter().map(PathBuf::as_path).filter(|it| folder.starts_with(it));
                let root = around.chain([folder]).find(|root| holds_only_types(root, &self.files));
                let project =
                    root.map_or_else(|| Project::of_loose_file(folder, name), Project::folder).with_scenes();
                let is_loaded = self.compilers.iter().any(|compiler| *compiler.project() == project);
                (is_loaded || is_scene_file(name) || buffer.text.lines().any(is_ours)).then_some(project)
            };
            match folder.ancestors().find(has_settings) {
                Some(root) => wanted.push(Project::folder(root)),
                None => wanted.extend((is_type_file(name) || is_scene_file(name)).then(loose).flatten()),
            }
        }
        wanted.into_iter().map(Project::with_scenes).collect()
    }

    pub fn views(&self) -> impl Iterator<Item = View<'_>> {
        self.compilers.iter().map(|compiler| View { compiler, files: &self.files })
    }

    /// The file that a request names, in the innermost project that reads it.
    pub fn document(&self, parameters: &Json) -> Result<Option<(View<'_>, &SourceFile)>, Refusal> {
        let uri = &parameters["textDocument"]["uri"];
        let Some(path) = protocol::path_of(uri) else {
            return if uri.is_string() { Ok(None) } else { Err(Refusal::lacking("textDocument")) };
        };
        let holders = self.views().filter_map(|view| {
            let relative = path
                .strip_prefix(&view.compiler.project().root)
                .ok()?
                .to_str()?
                .replace(std::path::MAIN_SEPARATOR, "/");
            let (sources, is_read) =
                (view.compiler.sources(), view.compiler.inputs().files.contains(&relative));
            Some((view, &sources[sources.find(&relative).filter(|_| is_read)?]))
        });
        Ok(holders.min_by_key(|(_, file)| file.path.len()))
    }

    pub fn at_cursor(&self, parameters: &Json, answer: impl FnOnce(&Cursor<'_>) -> Answer) -> Answer {
        let Some((view, file)) = self.document(parameters)? else { return Ok(Json::Null) };
        let offset =
            protocol::offset(file, &parameters["position"]).ok_or_else(|| Refusal::lacking("position"))?;
        let halves = words::at(&file.text, offset).map_or_else(Vec::new, |word| scene::halves(file, word));
        let word =
            halves.into_iter().reduce(|first, second| if offset < first.range.end { first } else { second });
        word.map_or(Ok(Json::Null), |word| answer(&Cursor { view, file, word }))
    }
}

impl<'a> View<'a> {
    pub fn graph(self) -> Option<&'a Graph> {
        self.compiler.analysis().map(|analysis| &analysis.graph)
    }

    pub fn file(self, id: FileId) -> &'a SourceFile {
        &self.compiler.sources()[id]
    }

    /// `path` is relative to the project.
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

    pub fn uri(self, path: &str) -> String {
        let on_disk = self.on_disk(path);
        self.files
            .buffers
            .get(&on_disk)
            .map_or_else(|| protocol::uri_of(&on_disk), |buffer| buffer.uri.clone())
    }

    pub fn range(self, span: Span) -> Json {
        protocol::range(self.file(span.file), span.range())
    }

    pub fn location(self, span: Span) -> Json {
        json!({ "uri": self.uri(&self.file(span.file).path), "range": self.range(span) })
    }

    /// A `WorkspaceEdit`.
    pub fn edit(self, edits: impl IntoIterator<Item = (Span, String)>) -> Json {
        let mut changes = serde_json::Map::new();
        for (span, text) in edits {
            let in_file = changes.entry(self.uri(&self.file(span.file).path)).or_insert(json!([]));
            in_file
                .as_array_mut()
                .into_iter()
                .for_each(|it| it.push(json!({ "range": self.range(span), "newText": text })));
        }
        json!({ "changes": changes })
    }
}
