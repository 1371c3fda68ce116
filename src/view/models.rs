//! Reads what models draw, when a page asks, and notices when one of them has changed.

use std::io;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use foldhash::HashMap;

use super::shapes::Mesh;
use crate::compiler::Compiler;
use crate::diagnostic::words;
use crate::mesh::{Nodes, Surface, read_surface};
use crate::source::{Disk, Files, Stamp, Stream, path};

/// Degrees. A gentler bend in an artist's mesh is meant to look smooth.
const SHARP: f64 = 30.0;

/// The files behind what pages have been given, as they were then. Pages keep the meshes, so this does not.
#[derive(Default)]
pub struct Models(Mutex<HashMap<PathBuf, Option<Stamp>>>);

impl Models {
    /// `model` is only ever a key: it has to be one that one of the `compilers` has read.
    pub fn read<'a>(
        &self,
        model: &str,
        node: Option<&str>,
        mut compilers: impl Iterator<Item = &'a Compiler>,
    ) -> Result<Mesh, String> {
        let has_read = |it: &&Compiler| it.analysis().is_some_and(|it| it.assets.models.contains_key(model));
        let root = &compilers.find(has_read).ok_or("no type has that model")?.project().root;
        let mut file = self.open(root.join(model)).map_err(|error| words::reason(&error))?;
        let mut open_buffer = |buffer: &str| self.open(root.join(path::join(path::folder(model), buffer)));
        let Surface { points, triangles } =
            read_surface(&mut file, &mut open_buffer, node.map_or(Nodes::Drawn, Nodes::Named))
                .map_err(|fault| fault.message)?;
        Ok(Mesh::creased(points, triangles, SHARP))
    }

    /// If so, pages will ask for their meshes again, so it forgets them all.
    pub fn have_changed(&self) -> bool {
        let mut seen = self.seen();
        let is_changed = seen.iter().any(|(path, stamp)| Disk.stamp(path).ok() != *stamp);
        if is_changed {
            seen.clear();
        }
        is_changed
    }

    fn open(&self, path: PathBuf) -> io::Result<Box<dyn Stream>> {
        let stamp = Disk.stamp(&path);
        // The oldest stamp stays, since some page may still be showing what the file held then.
        self.seen().entry(path.clone()).or_insert(stamp.as_ref().ok().copied());
        stamp?.require_file()?;
        Disk.open(&path)
    }

    fn seen(&self) -> MutexGuard<'_, HashMap<PathBuf, Option<Stamp>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
