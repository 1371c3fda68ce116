//! Builds the pack. If the edits since the last one changed only numbers, it patches that pack instead.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::resolve_types::{Analysis, Resolved};
use crate::bake::{self, Assembled, Edit};
use crate::diagnostic::Diagnostic;

#[derive(Clone, Default)]
pub struct PackBuilder {
    /// Whether to keep a copy of each pack. A one-off build does not pay for one.
    pub expects_edits: bool,
    /// Whether the last pack was made by patching the one before it.
    pub was_patched: bool,
    /// The last pack, kept until the type graph is rebuilt.
    last: Option<Assembled>,
    /// The old results of the types that have been resolved again since that pack, by position.
    replaced: BTreeMap<usize, Arc<Resolved>>,
}

impl PackBuilder {
    pub fn note_replaced(&mut self, position: usize, old: Arc<Resolved>) {
        if self.last.is_some() {
            self.replaced.entry(position).or_insert(old);
        }
    }

    pub fn forget(&mut self) {
        self.last = None;
        self.replaced.clear();
    }

    /// It fails if the pack would pass a limit.
    pub fn bake(&mut self, analysis: &Analysis) -> Result<Arc<Vec<u8>>, Box<Diagnostic>> {
        let patched = self.patch_last_pack(analysis);
        self.was_patched = patched.is_some();
        let pack = patched.map_or_else(|| assemble(analysis), Ok);
        self.forget();
        if std::mem::replace(&mut self.expects_edits, true) {
            self.last = pack.as_ref().ok().cloned();
        }
        Ok(pack?.bytes)
    }

    fn patch_last_pack(&mut self, analysis: &Analysis) -> Option<Assembled> {
        let last = self.last.take()?;
        let edits = self.replaced.iter().map(|(&position, old)| {
            let new = &analysis.types[position];
            let [old_mesh, new_mesh] =
                [old, new].map(|resolved| resolved.mesh.as_ref().map(|mesh| Arc::as_ptr(&mesh.model)));
            (old_mesh == new_mesh).then_some(Edit { position, old: &old.cooked, new: &new.cooked })
        });
        let types = analysis.types.iter().map(|resolved| &resolved.cooked);
        bake::patch_in_place(last, &edits.collect::<Option<Vec<_>>>()?, &analysis.graph, types)
    }
}

fn assemble(Analysis { graph, types, levels, .. }: &Analysis) -> Result<Assembled, Box<Diagnostic>> {
    let cooked_types = types.iter().map(|resolved| {
        (&resolved.cooked, resolved.mesh.as_ref().map(|mesh| (mesh.request.path.as_str(), &*mesh.model)))
    });
    let cooked_levels = Vec::from_iter(levels.all.iter().filter_map(|level| level.cooked.as_ref()));
    bake::assemble(graph, &Vec::from_iter(cooked_types), &cooked_levels, &levels.layers)
}
