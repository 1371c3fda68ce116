//! Turns each marked node into parts: one, or one for each GPU instance.

use std::sync::Arc;

use super::data::{MeshReader, MeshUse};
use super::fault::Result;
use super::file::Document;
use super::limits::{self, Meter};
use super::math::Transform;
use super::model::ColliderKind;
use super::report::{Problem, Report};
use super::scene::{Marker, Scene};
use super::soup::Soup;

/// The meshes that make one collider, each with its world transform.
type Pieces = Vec<(Arc<Soup>, Transform)>;

pub(super) struct Part<'a> {
    pub name: &'a str,
    pub kind: ColliderKind,
    pub pieces: Pieces,
}

struct Totals<'a> {
    triangles: Meter,
    parts: Meter,
    data_bytes: &'a Meter,
}

/// Every limit on the whole model is checked here, before any hull is built.
pub(super) fn gather<'a>(
    document: &Document,
    scene: &Scene,
    markers: &[Marker<'a>],
    meshes: &mut MeshReader,
    report: &mut Report,
) -> Result<Vec<Part<'a>>> {
    if markers.iter().any(|marker| !marker.meshes.is_empty()) {
        document.check_understood_as_a_whole()?;
    }
    let totals = Totals {
        triangles: Meter::new(limits::TRIANGLES),
        parts: Meter::new(limits::PARTS),
        data_bytes: &document.data_bytes,
    };
    let mut parts = Vec::new();
    for marker in markers {
        if marker.meshes.is_empty() {
            report.add(
                marker.name,
                Problem::NoMesh { kind: marker.kind, children: scene.ignored_children(marker) },
            );
            continue;
        }
        let copies = copies(scene, marker, meshes, &totals).map_err(|error| error.in_node(marker.name))?;
        parts.extend(copies.into_iter().map(|pieces| Part { name: marker.name, kind: marker.kind, pieces }));
    }
    Ok(parts)
}

fn copies(scene: &Scene, marker: &Marker, meshes: &mut MeshReader, totals: &Totals) -> Result<Vec<Pieces>> {
    let mut single = Pieces::new();
    let mut instanced: Vec<Pieces> = Vec::new();
    let mut previous_places = Vec::new();
    for &node in &marker.meshes {
        let MeshUse { soup, transform, instancing } = meshes.read(scene, node)?;
        let count = instancing.as_ref().map_or(1, |instancing| instancing.count);
        totals.triangles.add_each(count, soup.size())?;
        totals.data_bytes.add_each(count, 2 * size_of::<Transform>() + marker.name.len())?;
        let Some(instancing) = instancing else {
            single.push((soup, transform));
            continue;
        };
        limits::PARTS.check(count as u64)?;
        let places = (0..count).map(|instance| Ok(transform * instancing.transform(instance)?));
        let places: Vec<Transform> = places.collect::<Result<_>>()?;
        // Children instanced to the same places are one object, split by material.
        if places != previous_places {
            totals.parts.add(count)?;
            instanced.resize_with(instanced.len() + count, Pieces::new);
        }
        let first = instanced.len() - count;
        for (pieces, &place) in instanced[first..].iter_mut().zip(&places) {
            pieces.reserve_exact(1);
            pieces.push((Arc::clone(&soup), place));
        }
        previous_places = places;
    }
    if !single.is_empty() {
        totals.parts.add(1)?;
        instanced.push(single);
    }
    Ok(instanced)
}
