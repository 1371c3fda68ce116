//! Reads glTF files, and turns them into colliders: convex hulls and walk surfaces.
//!
//! `file` parses the document's structure, `node_tree` finds its collision nodes, and `data` loads their
//! vertices. `collider_sources` places those meshes in the world, and `collider` makes each into a `hull` or a
//! `walk_surface`. A type may also ask for the shapes of the file's `physics_extensions`, or for
//! `generated_colliders`, which `generate` fits to the triangles that are `drawn`. It may ask for the colliders'
//! `materials` too, and a body for the `skeleton` that its parts ride, whose bones and clips the `rig` names.
//! A level reads its file as a `layout`, whose nodes also place types, markers and volumes.

mod bone_fit;
mod cache_entry;
mod collider;
mod collider_sources;
mod concavity;
mod data;
mod drawn;
mod errors;
mod file;
mod generate;
mod generated_colliders;
mod hull;
mod layout;
mod limits;
mod marker_names;
mod materials;
mod math;
mod model;
mod node_problems;
mod node_tree;
mod options;
mod physics_extensions;
mod primitive_shapes;
mod rig;
mod skeleton;
#[cfg(test)]
mod tests;
mod triangle_soup;
mod union_find;
mod walk_surface;

use std::io;

use rayon::prelude::*;

pub use cache_entry::HullCache;
use collider_sources::{ColliderSource, ModelBudgets};
use data::MeshReader;
pub use drawn::{NodeSelection, PreviewMesh, read_surface};
use errors::Result;
use file::{Document, OptionalTables};
pub use generated_colliders::GENERATED;
use limits::Budget;
pub use marker_names::{base_name, is_collider_name};
use materials::{MaterialFinder, MaterialSource};
pub use math::{Transform, Vector, area_vector};
pub use model::{
    Accuracy, Bone, Collider, ColliderKind, DeviationKind, Finding, Frame, Model, NodeRole, PlacedNode,
    PrimitiveShape, Skeleton,
};
use node_problems::{NodeProblem, NodeProblems};
use node_tree::NodeTree;
pub use options::{ClipTime, GenerationSettings, ModelOptions, SkeletonRequest, TypeName};
pub use primitive_shapes::euler_degrees;
use rig::Rig;
pub use rig::read_rig_names;
use skeleton::SkeletonReader;

use crate::language::collision::MarkerStyle;
use crate::source::Stream;

/// Opens a buffer by its decoded path, which is relative to the model's folder and uses `/`.
pub type OpenBuffer<'a> = dyn FnMut(&str) -> io::Result<Box<dyn Stream>> + 'a;

/// Reads the collision of a `.glb` or `.gltf` file, whichever the bytes turn out to be.
pub fn read(
    file: &mut dyn Stream,
    open_buffer: &mut OpenBuffer<'_>,
    options: &ModelOptions,
    cache: &dyn HullCache,
) -> Model {
    // A damaged file has one fix however many nodes it affects, so only the first such error is reported.
    try_read(file, open_buffer, options, cache)
        .unwrap_or_else(|error| Model { findings: vec![error], ..Model::default() })
}

fn try_read(
    file: &mut dyn Stream,
    open_buffer: &mut OpenBuffer<'_>,
    options: &ModelOptions,
    cache: &dyn HullCache,
) -> Result<Model> {
    let animations = options.skeleton.as_ref().is_some_and(|request| !request.poses.is_empty());
    let document = Document::read(file, OptionalTables { materials: options.reads_materials, animations })?;
    let mut scene = NodeTree::read(&document)?;
    let reads_physics = options.markers.contains(&MarkerStyle::Physics);
    let mut report = NodeProblems::default();
    report.unused_physics(document.physics_extensions(), reads_physics);
    for node in scene.markers_left_out(&options.markers) {
        report.add(node, NodeProblem::OutsideScene { has_scenes: scene.has_scenes });
    }

    let mut meshes = MeshReader::new(&document, file, open_buffer);
    let layout = match &options.layout {
        Some(types) => layout::read(&document, &mut scene, &mut meshes, types)?,
        None => layout::Layout::default(),
    };
    let markers = scene.markers(&document, &options.markers);
    for (node, miss) in scene.near_misses(&document, &markers) {
        report.add(node, NodeProblem::NearMiss(miss));
    }
    let budgets = ModelBudgets::new(&document);
    let mut parts = collider_sources::gather(&scene, &markers, &mut meshes, &budgets, &mut report)?;
    if reads_physics {
        parts.extend(physics_extensions::parts(&document, &scene, &mut meshes, &budgets)?);
    }

    let mut model =
        Model { hidden_nodes: scene.hidden(&markers), node_names: scene.some_names(), ..Model::default() };
    if options.measures_drawn {
        model.drawn_size = drawn::size(&scene, &scene.drawn(&model.hidden_nodes), &mut meshes);
    }
    let mut materials = MaterialFinder::new(&document);
    if let Some(settings) = &options.generation {
        let (colliders, generated) = generated_colliders::colliders(
            &scene,
            &scene.drawn(&model.hidden_nodes),
            &mut meshes,
            settings,
            cache,
            options.reads_materials.then_some(&mut materials),
        );
        model.colliders = colliders;
        model.generated = Some(generated);
    }
    // A collision node that has no material of its own takes those of what is drawn nearest to it.
    let drawn_materials = if options.reads_materials && !parts.iter().all(ColliderSource::has_materials) {
        let soup = drawn::gather(&scene, &scene.drawn(&model.hidden_nodes), &mut meshes, limits::TRIANGLES)?;
        materials.source(&collider::checked(soup)?)?
    } else {
        MaterialSource::Uniform(None)
    };
    if let Some(request) = &options.skeleton {
        let rig = Rig::read(&document, &scene)?;
        parts.iter_mut().for_each(|part| part.bone = rig.bone_of(part));
        let reader = SkeletonReader {
            document: &document,
            scene: &scene,
            rig,
            drawn: scene.drawn(&model.hidden_nodes),
        };
        model.skeleton =
            Some(reader.read(request, parts.iter().filter_map(|part| part.bone), &mut meshes)?);
    }
    drop(meshes);

    build_parts(&parts, &mut materials, &drawn_materials, &mut model.colliders, &mut report)?;
    model.colliders.sort_by(collider::order);
    model.hidden_nodes.extend(layout.hidden_nodes);
    model.hidden_nodes.sort_unstable();
    Ok(Model { findings: [layout.findings, report.finish()].concat(), placed: layout.placed, ..model })
}

fn build_parts(
    parts: &[ColliderSource],
    materials: &mut MaterialFinder,
    drawn_materials: &MaterialSource,
    colliders: &mut Vec<Collider>,
    report: &mut NodeProblems,
) -> Result<()> {
    let built: Vec<_> = parts.par_iter().map(collider::build).collect();
    colliders.reserve_exact(built.len());
    // A hull can have more triangles than the mesh that it wraps, so they are counted again.
    let triangles = Budget::new(limits::TRIANGLES);
    for (part, built) in parts.iter().zip(built) {
        let built = built?;
        built.problems.into_iter().for_each(|problem| report.add(part.name, problem));
        if let Some(mut collider) = built.collider {
            triangles.add(collider.triangles.len())?;
            if part.has_materials() {
                let own = materials.source(&collider::in_world_space(part)?)?;
                materials.assign(&mut collider, &own)?;
            } else {
                materials.assign(&mut collider, drawn_materials)?;
            }
            colliders.push(collider);
        }
    }
    Ok(())
}
