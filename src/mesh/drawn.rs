//! A model's triangles as the artist made them, for the preview. Nothing here reaches a pack.

use std::collections::BTreeSet;

use super::data::{MeshReader, MeshUse};
use super::fault::{Result, damaged};
use super::file::Document;
use super::limits::{self, Meter};
use super::math::Transform;
use super::model::Finding;
use super::scene::Scene;
use super::soup::Soup;
use super::{OpenBuffer, Stream};
use crate::diagnostic::Code;

#[derive(Clone, Copy, Debug)]
pub enum Nodes<'a> {
    /// All that a renderer would draw: every node with a mesh that is not collision.
    Drawn,
    /// The nodes of this name, `.001` copies included, whether or not they make a sound collider.
    Named(&'a str),
}

/// In the file's world space.
#[derive(Debug, Default)]
pub struct Surface {
    /// Finite.
    pub points: Vec<[f32; 3]>,
    pub triangles: Vec<[u32; 3]>,
}

pub fn read_surface(
    file: &mut dyn Stream,
    open_buffer: &mut OpenBuffer<'_>,
    nodes: Nodes<'_>,
) -> Result<Surface> {
    // The limits are those of collision, and so are their words.
    gather(file, open_buffer, nodes).map_err(|fault| match fault.code {
        Code::Limit => Finding { message: "it has too much in it to be drawn here".to_owned(), ..fault },
        _ => fault,
    })
}

fn gather(file: &mut dyn Stream, open_buffer: &mut OpenBuffer<'_>, nodes: Nodes<'_>) -> Result<Surface> {
    let document = Document::read(file)?;
    let scene = Scene::read(&document)?;
    let holders: BTreeSet<u32> = match nodes {
        Nodes::Drawn => {
            let hidden: BTreeSet<u32> =
                scene.markers().into_iter().flat_map(|marker| marker.meshes).collect();
            scene.with_meshes().filter(|node| !hidden.contains(node)).collect()
        }
        Nodes::Named(name) => scene.holders_named(name).collect(),
    };
    if !holders.is_empty() {
        document.check_understood_as_a_whole()?;
    }

    let mut meshes = MeshReader::new(&document, file, open_buffer);
    let (mut whole, triangles) = (Soup::default(), Meter::new(limits::TRIANGLES));
    for node in holders {
        let MeshUse { soup, transform, instancing } = meshes.read(&scene, node)?;
        let count = instancing.as_ref().map_or(1, |instancing| instancing.count);
        triangles.add_each(count, soup.size().max(1))?;
        for instance in 0..count {
            let place = instancing.as_ref().map_or(Ok(Transform::IDENTITY), |it| it.transform(instance))?;
            whole.append(&soup, &(transform * place));
        }
    }
    let points: Vec<[f32; 3]> = whole.points.iter().map(|point| point.to_f32()).collect();
    if !points.as_flattened().iter().all(|coordinate| coordinate.is_finite()) {
        return Err(damaged("a node's position, rotation or scale is not a number"));
    }
    Ok(Surface { points, triangles: whole.triangles })
}
