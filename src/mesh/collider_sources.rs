//! Gathers the meshes and world transforms that each marked node's colliders are built from.

use std::sync::Arc;

use super::data::{MeshReader, NodeMesh};
use super::errors::Result;
use super::file::Document;
use super::limits::{self, Budget};
use super::math::Transform;
use super::model::{ColliderKind, PrimitiveShape};
use super::node_problems::{NodeProblem, NodeProblems};
use super::node_tree::{Marker, NodeTree};
use super::triangle_soup::TriangleSoup;
use crate::language::solids::ShapeKind;

/// The meshes that make one collider, each with its world transform.
type PlacedMeshes = Vec<(Arc<TriangleSoup>, Transform)>;

/// What one collider is built from. A marked node gives one of these, or one for each of its instances.
pub(super) struct ColliderSource<'a> {
    pub name: &'a str,
    pub node: u32,
    pub kind: ColliderKind,
    pub pieces: PlacedMeshes,
    pub fit: ShapeFit,
    pub is_trigger: bool,
    /// The node of the bone that it rides. This is filled in only if a skeleton is asked for.
    pub bone: Option<u32>,
}

impl ColliderSource<'_> {
    pub fn has_materials(&self) -> bool {
        self.pieces.iter().any(|(soup, _)| !soup.materials.is_empty())
    }
}

/// Whether a collider is to be baked as a primitive shape, and not as its hull.
#[derive(Clone, Copy)]
pub(super) enum ShapeFit {
    None,
    Known(PrimitiveShape),
    ToPoints(ShapeKind),
}

/// The limits on the whole model, which are all checked before any hull is built.
pub(super) struct ModelBudgets<'a> {
    pub triangles: Budget,
    pub parts: Budget,
    data_bytes: &'a Budget,
}

impl<'a> ModelBudgets<'a> {
    pub fn new(document: &'a Document) -> Self {
        ModelBudgets {
            triangles: Budget::new(limits::TRIANGLES),
            parts: Budget::new(limits::PARTS),
            data_bytes: &document.data_bytes,
        }
    }
}

pub(super) fn gather<'a>(
    scene: &NodeTree,
    markers: &[Marker<'a>],
    meshes: &mut MeshReader,
    budgets: &ModelBudgets,
    report: &mut NodeProblems,
) -> Result<Vec<ColliderSource<'a>>> {
    let mut parts = Vec::new();
    for marker in markers {
        let (name, kind) = (marker.name, marker.mark.kind);
        if marker.holders().next().is_none() {
            report.add(name, NodeProblem::NoMesh { kind, children: scene.ignored_children(marker) });
            continue;
        }
        let fit = marker.mark.shape.map_or(ShapeFit::None, ShapeFit::ToPoints);
        for holders in [&marker.meshes[..]].into_iter().chain(marker.instances.chunks(1)) {
            let instances = meshes_by_instance(scene, name, holders, meshes, budgets)
                .map_err(|error| error.in_node(name))?;
            parts.extend(instances.into_iter().map(|pieces| ColliderSource {
                name,
                node: marker.node,
                kind,
                pieces,
                fit,
                is_trigger: false,
                bone: None,
            }));
        }
    }
    Ok(parts)
}

fn meshes_by_instance(
    scene: &NodeTree,
    name: &str,
    holders: &[u32],
    meshes: &mut MeshReader,
    budgets: &ModelBudgets,
) -> Result<Vec<PlacedMeshes>> {
    let mut single = PlacedMeshes::new();
    let mut instanced: Vec<PlacedMeshes> = Vec::new();
    let mut previous_places = Vec::new();
    for &node in holders {
        let NodeMesh { soup, transform, instancing } = meshes.read(scene, node)?;
        let count = instancing.as_ref().map_or(1, |instancing| instancing.count);
        budgets.triangles.add_each(count, soup.size())?;
        budgets.data_bytes.add_each(count, 2 * size_of::<Transform>() + name.len())?;
        let Some(instancing) = instancing else {
            single.push((soup, transform));
            continue;
        };
        limits::PARTS.check(count as u64)?;
        let places = (0..count).map(|instance| Ok(transform * instancing.transform(instance)?));
        let places: Vec<Transform> = places.collect::<Result<_>>()?;
        // Children instanced to the same places are one object, split by material.
        if places != previous_places {
            budgets.parts.add(count)?;
            instanced.resize_with(instanced.len() + count, PlacedMeshes::new);
        }
        let first = instanced.len() - count;
        for (pieces, &place) in instanced[first..].iter_mut().zip(&places) {
            pieces.reserve_exact(1);
            pieces.push((Arc::clone(&soup), place));
        }
        previous_places = places;
    }
    if !single.is_empty() {
        budgets.parts.add(1)?;
        instanced.push(single);
    }
    Ok(instanced)
}
