//! Reads a model's visible triangles, which are used to generate collision, to measure the model and to preview it.

use std::collections::BTreeSet;

use super::data::MeshReader;
use super::errors::{Result, damaged};
use super::file::{Document, OptionalTables};
use super::limits::{self, Budget, Limit};
use super::marker_names::base_name;
use super::math::bounds;
use super::model::Finding;
use super::node_tree::NodeTree;
use super::options::ClipTime;
use super::rig::Rig;
use super::triangle_soup::TriangleSoup;
use super::{OpenBuffer, Stream};
use crate::diagnostic::Code;
use crate::language::collision::MarkerStyle;

#[derive(Clone, Copy, Debug)]
pub enum NodeSelection<'a> {
    /// Everything that a renderer would draw: each node with a mesh, unless `_COL`, `_WALK` or one of these
    /// styles of marker hides it.
    Drawn(&'a [MarkerStyle]),
    /// Each node with a mesh, apart from these, which ascend. A level's layout is drawn so.
    Except(&'a [u32]),
    /// The nodes of this name, `.001` copies included, whether or not they make a sound collider.
    Named(&'a str),
    /// The nodes that have exactly one of these names.
    Exactly(&'a BTreeSet<String>),
}

/// A triangle mesh, in the file's world space.
#[derive(Debug, Default)]
pub struct PreviewMesh {
    /// Every coordinate is finite.
    pub points: Vec<[f32; 3]>,
    pub triangles: Vec<[u32; 3]>,
}

/// With a `pose` whose clip the model has, the meshes are as they are in that frame.
pub fn read_surface(
    file: &mut dyn Stream,
    open_buffer: &mut OpenBuffer<'_>,
    nodes: NodeSelection<'_>,
    pose: Option<&ClipTime>,
) -> Result<PreviewMesh> {
    // The limits' own messages speak of collision, which would mislead in the preview.
    surface(file, open_buffer, nodes, pose).map_err(|failure| match failure.code {
        Code::Limit => Finding { message: "it has too much in it to be drawn here".to_owned(), ..failure },
        _ => failure,
    })
}

fn surface(
    file: &mut dyn Stream,
    open_buffer: &mut OpenBuffer<'_>,
    nodes: NodeSelection<'_>,
    pose: Option<&ClipTime>,
) -> Result<PreviewMesh> {
    let document = Document::read(file, OptionalTables { materials: false, animations: pose.is_some() })?;
    let mut scene = NodeTree::read(&document)?;
    let mut meshes = MeshReader::new(&document, file, open_buffer);
    if let Some(pose) = pose
        && let Some((posed, _)) = Rig::read(&document, &scene)?.frame(pose, &document, &mut meshes)?
    {
        scene = posed;
    }
    let holders = match nodes {
        NodeSelection::Drawn(styles) => scene.drawn(&scene.hidden(&scene.markers(&document, styles))),
        NodeSelection::Except(hidden) => scene.drawn(hidden),
        NodeSelection::Named(name) => scene.holders_named(|other| base_name(other) == base_name(name)),
        NodeSelection::Exactly(names) => scene.holders_named(|name| names.contains(name)),
    };
    let whole = gather(&scene, &holders, &mut meshes, limits::TRIANGLES)?;
    let points: Vec<[f32; 3]> = whole.points.iter().map(|point| point.to_f32()).collect();
    if !points.as_flattened().iter().all(|coordinate| coordinate.is_finite()) {
        return Err(damaged("a node's position, rotation or scale is not a number"));
    }
    Ok(PreviewMesh { points, triangles: whole.triangles })
}

/// The meshes of `nodes`, in the file's world space.
pub(super) fn gather(
    scene: &NodeTree,
    nodes: &[u32],
    meshes: &mut MeshReader,
    limit: Limit,
) -> Result<TriangleSoup> {
    let mut whole = TriangleSoup::default();
    let triangles = Budget::new(limit);
    for &node in nodes {
        let used = meshes.read(scene, node)?;
        triangles.add_each(used.count(), used.soup.size().max(1))?;
        for place in used.places() {
            whole.append(&used.soup, &place?);
        }
    }
    Ok(whole)
}

/// The size of the bounding box of `nodes`. It is only used in advice, so a mesh that cannot be read gives `None`.
pub(super) fn size(scene: &NodeTree, nodes: &[u32], meshes: &mut MeshReader) -> Option<[f64; 3]> {
    let soup =
        gather(scene, nodes, meshes, limits::TRIANGLES).ok().filter(|soup| !soup.triangles.is_empty())?;
    let (min, max) = bounds(&soup.points);
    Some((max - min).0).filter(|size| size.iter().all(|length| length.is_finite()))
}
