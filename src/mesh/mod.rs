//! glTF files to hulls and walk triangles.
//!
//! `file` finds the document's structure, `scene` its collision nodes and `data` their vertices.
//! `parts` places those in the world, and `collider` makes each part a `hull` or a `walk` surface.

mod collider;
mod concavity;
mod data;
mod drawn;
mod fault;
mod file;
mod hull;
mod limits;
mod math;
mod model;
mod names;
mod parts;
mod report;
mod scene;
mod soup;
#[cfg(test)]
mod tests;
mod walk;

use std::io;

use rayon::prelude::*;

use data::MeshReader;
pub use drawn::{Nodes, Surface, read_surface};
use fault::Result;
use file::Document;
use limits::Meter;
pub use math::{Transform, Vector, area_vector};
pub use model::{Collider, ColliderKind, Finding, Model};
pub use names::base_name;
use report::Report;
use scene::Scene;

use crate::source::Stream;

/// Opens a buffer by its decoded path, which is relative to the model's folder and uses `/`.
pub type OpenBuffer<'a> = dyn FnMut(&str) -> io::Result<Box<dyn Stream>> + 'a;

/// Reads the collision nodes of a `.glb` or `.gltf` file, whichever the bytes turn out to be.
pub fn read(file: &mut dyn Stream, open_buffer: &mut OpenBuffer<'_>) -> Model {
    // A damaged file has one cure however many nodes suffer, so the first such error stands alone.
    try_read(file, open_buffer).unwrap_or_else(|error| Model { findings: vec![error], ..Model::default() })
}

fn try_read(file: &mut dyn Stream, open_buffer: &mut OpenBuffer<'_>) -> Result<Model> {
    let document = Document::read(file)?;
    let scene = Scene::read(&document)?;
    let markers = scene.markers();

    let mut report = Report::default();
    report.unused_physics(document.physics_extensions());
    for (node, miss) in scene.near_misses(&document, &markers) {
        report.add(node, report::Problem::NearMiss(miss));
    }

    let mut meshes = MeshReader::new(&document, file, open_buffer);
    let parts = parts::gather(&document, &scene, &markers, &mut meshes, &mut report)?;
    drop(meshes);

    let built: Vec<_> = parts.par_iter().map(collider::build).collect();
    let mut colliders = Vec::with_capacity(built.len());
    // A hull can have more triangles than the mesh that it wraps, so they are counted again.
    let triangles = Meter::new(limits::TRIANGLES);
    for (part, built) in parts.iter().zip(built) {
        let built = built?;
        built.problems.into_iter().for_each(|problem| report.add(part.name, problem));
        if let Some(collider) = built.collider {
            triangles.add(collider.triangles.len())?;
            colliders.push(collider);
        }
    }
    colliders.sort_by(collider::order);

    let mut hidden_nodes: Vec<u32> = markers.iter().flat_map(|marker| marker.meshes.clone()).collect();
    hidden_nodes.sort_unstable();
    Ok(Model { colliders, hidden_nodes, findings: report.finish() })
}
