//! The triangles that the preview draws.

use std::io::{self, Cursor};

use serde_json::json;

use super::builder::{FLOOR, Gltf};
use crate::mesh::{Finding, NodeSelection, PreviewMesh, read_surface};

fn surface(file: &Gltf, nodes: NodeSelection<'_>) -> Result<PreviewMesh, Finding> {
    read_surface(&mut Cursor::new(file.glb()), &mut |_| Err(io::ErrorKind::NotFound.into()), nodes, None)
}

fn heights(file: &Gltf, nodes: NodeSelection<'_>) -> Vec<f32> {
    let surface = surface(file, nodes).unwrap();
    assert_eq!(surface.triangles.len(), surface.points.len() / 2, "a square has 4 corners and 2 triangles");
    surface.points.chunks(FLOOR.len()).map(|square| square[0][1]).collect()
}

#[test]
fn collision_is_not_drawn_but_can_be_asked_for_by_name_even_when_it_is_flat() {
    let mut file = Gltf::floor();
    let at = |name: &str, y: f32| json!({ "name": name, "mesh": 0, "translation": [0, y, 0] });
    file.set_roots([at("Rug", 1.0), at("Slab_COL", 2.0), at("Slab_COL.001", 3.0), at("Slab_col", 4.0)]);
    assert_eq!(heights(&file, NodeSelection::Drawn(&[])), [1.0, 4.0]);
    assert_eq!(heights(&file, NodeSelection::Named("Slab_COL")), [2.0, 3.0]);
    assert_eq!(heights(&file, NodeSelection::Named("Slab_col")), [4.0]);
    assert_eq!(heights(&file, NodeSelection::Named("Nothing")), [0.0; 0]);
}

#[test]
fn each_instance_is_placed_within_its_node() {
    let mut file = Gltf::floor();
    file.set_roots([json!({ "name": "Rug", "mesh": 0, "scale": [1, 2, 1], "translation": [0, 10, 0] })]);
    let offsets = file.floats(&[[0.0, 1.0, 0.0], [0.0, 3.0, 0.0]]);
    file.instance(0, json!({ "TRANSLATION": offsets }));
    assert_eq!(heights(&file, NodeSelection::Drawn(&[])), [10.0 + 2.0 * 1.0, 10.0 + 2.0 * 3.0]);
}

#[test]
fn what_cannot_be_drawn_is_refused_in_words() {
    let mut file = Gltf::floor();
    file.set_roots([json!({ "name": "Rug", "mesh": 0, "translation": [1e300, 0, 0] })]);
    assert!(surface(&file, NodeSelection::Drawn(&[])).unwrap_err().message.contains("not a number"));

    file.set_roots([json!({ "name": "Rug", "mesh": 0 })]);
    let zeros = file.push("accessors", json!({ "componentType": 5126, "type": "VEC3", "count": 3_000_000 }));
    file.instance(0, json!({ "TRANSLATION": zeros }));
    assert_eq!(
        surface(&file, NodeSelection::Drawn(&[])).unwrap_err().message,
        "it has too much in it to be drawn here"
    );
}
