//! Finds the collision nodes of a type's model that a `fit` or a `node` names.

use super::draft::Draft;
use super::merged_tree::MergedEntry;
use crate::diagnostic::{Code, Diagnostic, words};
use crate::language::{key, name};
use crate::mesh::{self, Collider};

impl Draft<'_> {
    /// Fills in `fits` from the shape, the stances, the parts and their poses.
    pub(super) fn find_fits(&mut self) {
        let parts = self.root.named(key::PART);
        let poses = parts.clone().flat_map(|part| part.named(key::STANCE));
        let tables = self
            .root
            .get(key::SHAPE)
            .into_iter()
            .chain(self.root.named(key::STANCE))
            .chain(parts)
            .chain(poses);
        for fit in tables.filter_map(|table| table.get(key::FIT)) {
            let nodes = self.nodes_named(fit, false);
            if let Some(nodes) = nodes {
                self.fits.push((fit, nodes));
            }
        }
    }

    /// The size of the bounding box of the colliders that `fit` names.
    pub(super) fn fitted_extents(&self, fit: &MergedEntry<'_>) -> Option<[f64; 3]> {
        Some(self.fitted_bounds(fit)?.map(|(least, greatest)| (greatest - least) * self.mesh_scale))
    }

    /// That box's least and greatest coordinate along each axis, in the model's units.
    pub fn fitted_bounds(&self, fit: &MergedEntry<'_>) -> Option<[(f64, f64); 3]> {
        let (_, nodes) = self.fits.iter().find(|(merged, _)| std::ptr::eq(merged.entry, fit.entry))?;
        let colliders = || nodes.iter().map(|&index| &self.colliders()[index]);
        let range = |axis: usize| {
            let least = colliders().map(|collider| collider.min[axis]).reduce(f32::min)?;
            let greatest = colliders().map(|collider| collider.max[axis]).reduce(f32::max)?;
            Some((f64::from(least), f64::from(greatest)))
        };
        Some([range(0)?, range(1)?, range(2)?])
    }

    /// The colliders that a `fit` or `node` names. With `copies`, `.001` and the like count too.
    pub(super) fn nodes_named(&mut self, merged: &MergedEntry<'_>, copies: bool) -> Option<Vec<usize>> {
        let written = merged.value().text()?;
        let span = merged.entry.span;
        let mesh = self.mesh_for(merged, "node")?;
        let colliders = &self.model?.colliders;
        let path = mesh.value().text()?;
        let matching = |name: &str| colliders_named(colliders, name, copies);
        let found = matching(written);
        if !found.is_empty() {
            return Some(found);
        }
        if written == mesh::GENERATED && self.root.get(key::COLLISION).is_some() {
            // Generating the collision failed, and that has its own error.
            return None;
        }
        let names = || {
            colliders
                .iter()
                .take(10_000)
                .flat_map(|collider| [collider.name.as_str(), mesh::base_name(&collider.name)])
        };
        if let Some(proper) = names().find(|name| name::alike(name, written) && !matching(name).is_empty()) {
            let message = format!("`{written}` is in the wrong letter case");
            self.diagnostics.push(Diagnostic::respelling(span, message, words::quoted(proper)));
            return Some(matching(proper));
        }
        let message = format!("`{path}` has no collision node `{}`", words::clipped(written));
        let error = Diagnostic::new(Code::UnknownNode, message)
            .label(span, "")
            .label(mesh.entry.span, "in this model");
        let marked = format!("{written}_COL");
        let near = names().find(|name| *name == marked).or_else(|| words::nearest(written, names()));
        self.refuse(match near.filter(|near| !matching(near).is_empty()) {
            Some(near) => error.did_you_mean(near, span, words::quoted(near)),
            None if colliders.is_empty() => {
                error.help("it has none at all: end a node's name in `_COL` or `_WALK`")
            }
            None => error.help(format!(
                "it has {}",
                words::abbreviated_list(colliders.iter().map(|collider| &collider.name))
            )),
        })
    }
}

/// The positions of the colliders with this name. With `copies`, `.001` and the like count too.
pub(super) fn colliders_named(colliders: &[Collider], name: &str, copies: bool) -> Vec<usize> {
    // Colliders are sorted by name, so a name and its copies stand together.
    let first = colliders.partition_point(|collider| collider.name.as_str() < name);
    let is_match =
        |collider: &Collider| collider.name == name || (copies && mesh::base_name(&collider.name) == name);
    (first..colliders.len())
        .take_while(|&index| colliders[index].name.starts_with(name))
        .filter(|&index| is_match(&colliders[index]))
        .collect()
}
