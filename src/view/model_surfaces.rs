//! Reads a model's drawn mesh when a page asks for it, and detects when a file that was read has changed.

use std::collections::BTreeSet;
use std::io;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use foldhash::HashMap;

use super::render_mesh::RenderMesh;
use crate::compiler::{Compiler, spelt_on_disk};
use crate::diagnostic::words;
use crate::language::collision::MarkerStyle;
use crate::mesh::{ClipTime, Model, NodeSelection, PreviewMesh, read_surface};
use crate::source::{Disk, FileKind, Files, Stamp, Stream, path};

/// An edge is outlined if its faces meet at more than this many degrees. A gentler bend is meant to look
/// smooth.
const CREASE_ANGLE: f64 = 30.0;

/// Remembers which files the pages' meshes were read from, and their stamps at that time. It keeps no meshes,
/// because the pages cache them.
#[derive(Default)]
pub struct ModelSurfaces(Mutex<FilesRead>);

#[derive(Default)]
struct FilesRead {
    stamps: HashMap<PathBuf, Option<Stamp>>,
    /// For each model, the markers that decided which of its nodes are drawn.
    markers: HashMap<String, Vec<MarkerStyle>>,
}

/// Returns the marker styles that any type reads from `model`.
fn markers_of(model: &str, compiler: &Compiler) -> Vec<MarkerStyle> {
    let requests =
        compiler.analysis().into_iter().flat_map(|analysis| analysis.assets.models_with_options.keys());
    let styles = requests
        .filter(|request| request.path == model)
        .flat_map(|request| request.options.markers.iter().copied());
    Vec::from_iter(BTreeSet::from_iter(styles))
}

/// The file at `path` as a level reads it, unless it is also some type's mesh.
fn as_layout<'a>(path: &str, compiler: &'a Compiler) -> Option<&'a Model> {
    let assets = Some(&compiler.analysis()?.assets).filter(|assets| !assets.models.contains_key(path))?;
    assets.models_with_options.iter().find(|(request, _)| request.path == path).map(|(_, model)| &**model)
}

impl ModelSurfaces {
    /// Reads what `model` draws, or one `node` of it. `model` must be a path that one of the `compilers` has
    /// read, so a request cannot name any other file.
    pub fn read<'a>(
        &self,
        model: &str,
        nodes: Option<NodeSelection<'_>>,
        pose: Option<&ClipTime>,
        mut compilers: impl Iterator<Item = &'a Compiler>,
    ) -> Result<RenderMesh, String> {
        let has_read = |compiler: &&Compiler| {
            compiler.analysis().is_some_and(|analysis| analysis.assets.models.contains_key(model))
                || as_layout(model, compiler).is_some()
        };
        let compiler = compilers.find(has_read).ok_or("no type has that model")?;
        let root = &compiler.project().root;
        let markers = markers_of(model, compiler);
        self.files_read().markers.entry(model.to_owned()).or_insert(markers.clone());
        let open = |path: &str| self.open(root.join(spelt_on_disk(root, path, FileKind::File, &Disk)));
        let mut file = open(model).map_err(|error| words::reason(&error))?;
        let mut open_buffer = |buffer: &str| open(&path::join(path::folder(model), buffer));
        let drawn = as_layout(model, compiler)
            .map_or(NodeSelection::Drawn(&markers), |layout| NodeSelection::Except(&layout.hidden_nodes));
        let PreviewMesh { points, triangles } =
            read_surface(&mut file, &mut open_buffer, nodes.unwrap_or(drawn), pose)
                .map_err(|fault| fault.message)?;
        Ok(RenderMesh::creased(points, triangles, CREASE_ANGLE))
    }

    /// Whether any file that was read has changed. If one has, pages will request all their meshes again, so
    /// every stamp is forgotten.
    pub fn have_changed(&self, latest: &Compiler) -> bool {
        let mut files_read = self.files_read();
        let is_changed = files_read.stamps.iter().any(|(path, stamp)| Disk.stamp(path).ok() != *stamp)
            || (!latest.has_errors()
                && files_read.markers.iter().any(|(model, styles)| markers_of(model, latest) != *styles));
        if is_changed {
            *files_read = FilesRead::default();
        }
        is_changed
    }

    fn open(&self, path: PathBuf) -> io::Result<Box<dyn Stream>> {
        let stamp = Disk.stamp(&path);
        // Keep the oldest stamp, since some page may still be showing what the file held then.
        self.files_read().stamps.entry(path.clone()).or_insert(stamp.as_ref().ok().copied());
        stamp?.require_file()?;
        Disk.open(&path)
    }

    fn files_read(&self) -> MutexGuard<'_, FilesRead> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
