//! Builds test models that have no collision nodes. They are made of boxes, so the right collision is easy to work out.

use serde_json::{Value as Json, json};

pub type Point = [f32; 3];
pub type Triangles = Vec<[Point; 3]>;

/// The twelve triangles of a box, facing outward.
pub fn cuboid(min: Point, max: Point) -> Triangles {
    let corner = |index: usize| [0, 1, 2].map(|axis| [min, max][index >> axis & 1][axis]);
    let faces = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    faces.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).map(|it| it.map(corner)).collect()
}

pub fn unit_cube() -> Triangles {
    cuboid([0.; 3], [1.; 3])
}

pub fn cuboids(boxes: &[[Point; 2]]) -> Triangles {
    boxes.iter().flat_map(|&[min, max]| cuboid(min, max)).collect()
}

/// A wall of 4 × 3 × 1 m, with an opening 2 m wide and 2.5 m tall.
pub fn arch() -> Triangles {
    cuboids(&[
        [[-2., 0., -0.5], [-1., 2.5, 0.5]],
        [[1., 0., -0.5], [2., 2.5, 0.5]],
        [[-2., 2.5, -0.5], [2., 3., 0.5]],
    ])
}

/// Steps 2 m wide that rise toward +Z from the origin, each 0.5 m tall and 0.75 m deep.
pub fn steps(count: u8) -> Triangles {
    let step = |index: f32| cuboid([-1., 0., 0.75 * index], [1., 0.5 * (index + 1.), 0.75 * (index + 1.)]);
    (0..count).map(f32::from).flat_map(step).collect()
}

pub fn moved(triangles: Triangles, place: impl Fn(Point) -> Point) -> Triangles {
    triangles.into_iter().map(|triangle| triangle.map(&place)).collect()
}

/// A `.glb` file with one node at the top of its scene for each mesh.
pub fn glb(nodes: &[(&str, Triangles)]) -> Vec<u8> {
    glb_with(nodes, |_| {})
}

/// The same, after `edit` has changed its JSON.
pub fn glb_with(nodes: &[(&str, Triangles)], edit: impl FnOnce(&mut Json)) -> Vec<u8> {
    let mut binary: Vec<u8> = Vec::new();
    let [mut named, mut meshes, mut accessors, mut views]: [Vec<Json>; 4] = Default::default();
    for (index, (name, triangles)) in nodes.iter().enumerate() {
        views.push(json!({ "buffer": 0, "byteOffset": binary.len(), "byteLength": 36 * triangles.len() }));
        binary.extend(triangles.as_flattened().as_flattened().iter().flat_map(|number| number.to_le_bytes()));
        accessors.push(json!({ "bufferView": index, "componentType": 5126, "type": "VEC3", "count": 3 * triangles.len() }));
        meshes.push(json!({ "primitives": [{ "attributes": { "POSITION": index } }] }));
        named.push(json!({ "name": name, "mesh": index }));
    }
    let mut document = json!({
        "asset": { "version": "2.0" }, "scenes": [{ "nodes": Vec::from_iter(0..nodes.len()) }], "nodes": named,
        "meshes": meshes, "accessors": accessors, "bufferViews": views, "buffers": [{ "byteLength": binary.len() }],
    });
    edit(&mut document);
    container(&document, &binary)
}

/// A `.glb` file of a document and its buffer.
pub fn container(document: &Json, binary: &[u8]) -> Vec<u8> {
    let mut text = document.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let word = |number: usize| (number as u32).to_le_bytes();
    let header = [*b"glTF", word(2), word(28 + text.len() + binary.len()), word(text.len()), *b"JSON"];
    [header.as_flattened(), &text, &word(binary.len()), b"BIN\0", binary].concat()
}

/// The same, with a material for each node that names one.
pub fn glb_with_materials(nodes: &[(&str, Option<&str>, Triangles)]) -> Vec<u8> {
    let meshes = Vec::from_iter(nodes.iter().map(|(name, _, triangles)| (*name, triangles.clone())));
    glb_with(&meshes, |document| {
        document["materials"] = nodes.iter().map(|(_, material, _)| json!({ "name": material })).collect();
        for (index, _) in nodes.iter().enumerate().filter(|(_, (_, material, _))| material.is_some()) {
            document["meshes"][index]["primitives"][0]["material"] = json!(index);
        }
    })
}

/// A cube of 2 m that stands on the origin. Its top is `Grass`, its +X side is `Brick`, and the rest is `Dirt`.
pub fn turf() -> Vec<(&'static str, Option<&'static str>, Triangles)> {
    let cube = cuboid([-1., 0., -1.], [1., 2., 1.]);
    vec![
        ("top", Some("Grass"), cube[6..8].to_vec()),
        ("side", Some("Brick"), cube[2..4].to_vec()),
        ("rest", Some("Dirt"), [&cube[..2], &cube[4..6], &cube[8..]].concat()),
    ]
}

/// A level's layout with these nodes. Those that are no node's child stand at the top of its scene. Mesh 0 is a cube
/// of 1 m around the origin, and mesh 1 is a square of 1 m that faces up.
pub fn layout(nodes: Json) -> Vec<u8> {
    let cube = cuboid([-0.5; 3], [0.5; 3]);
    let square = moved(cube[6..8].to_vec(), |[x, _, z]| [x, 0., z]);
    let all = nodes.as_array().unwrap();
    let children = Vec::from_iter(all.iter().filter_map(|node| node["children"].as_array()).flatten());
    let roots = Vec::from_iter((0..all.len()).filter(|&index| !children.contains(&&json!(index))));
    glb_with(&[("", cube), ("", square)], |document| {
        document["scenes"][0]["nodes"] = json!(roots);
        document["nodes"] = nodes.clone();
    })
}

/// The built-in models, which are added to any test project whose text names them.
pub fn named(name: &str) -> Option<Vec<u8>> {
    match name {
        "arch.glb" => Some(glb(&[("arch", arch())])),
        "turf.glb" => Some(glb_with_materials(&turf())),
        "walls.glb" => {
            Some(layout(json!([{ "name": "wall" }, { "name": "wall.001", "translation": [4, 0, 0] }])))
        }
        "stretched_walls.glb" => Some(layout(json!([{ "name": "wall.001", "scale": [2, 1, 1] }]))),
        "yard.glb" => Some(layout(json!([
            { "name": "ground_COL", "mesh": 0, "translation": [0, -0.5, 0], "scale": [20, 1, 20] },
            { "name": "gate_MARKER", "translation": [0, 0, -4] },
            { "name": "pool_WATER", "mesh": 0, "translation": [5, 1, 5], "scale": [2, 2, 2] },
        ]))),
        "steps.glb" => Some(glb(&[("steps", steps(4))])),
        "gate.glb" => Some(glb(&[("arch", arch()), ("gate_door", cuboid([-1., 0., -0.1], [1., 2.5, 0.1]))])),
        _ => None,
    }
}
