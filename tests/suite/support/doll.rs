//! Builds a skinned, animated model out of boxes, so that where each limb goes has a closed form.

use serde_json::{Value as Json, json};

use super::art::{Triangles, container, cuboid};

pub const HIPS: usize = 0;
pub const HEAD: usize = 1;
pub const ARM: usize = 2;

/// | Bone | Is at | Moves most |
/// |---|---|---|
/// | `hips` | (0, 1, 0) | A box of 0.4 × 1.5 × 0.2 m that stands on the origin |
/// | `head` | (0, 1.5, 0) | A box of 0.2 × 0.4 × 0.4 m around (0, 1.8, 0) |
/// | `arm` | (0.2, 1.4, 0), with its Y along +X | A box of 0.6 × 0.06 × 0.08 m around (0.5, 1.4, 0) |
///
/// The clip `Bow` turns the hips forward by a quarter turn in one second.
pub struct Doll {
    pub document: Json,
    binary: Vec<u8>,
}

/// The quaternion for a turn about X.
pub fn about_x(degrees: f32) -> [f32; 4] {
    let (sin, cos) = (degrees.to_radians() / 2.0).sin_cos();
    [sin, 0.0, 0.0, cos]
}

impl Doll {
    pub fn new() -> Doll {
        let half = std::f64::consts::FRAC_1_SQRT_2;
        let document = json!({
            "asset": { "version": "2.0" },
            "scenes": [{ "nodes": [0, 3] }],
            "nodes": [
                { "name": "hips", "translation": [0, 1, 0], "children": [1, 2] },
                { "name": "head", "translation": [0, 0.5, 0], "children": [] },
                { "name": "arm", "translation": [0.2, 0.4, 0], "rotation": [0, 0, -half, half], "children": [] },
                { "name": "skin", "mesh": 0, "skin": 0 },
            ],
            "meshes": [], "accessors": [], "bufferViews": [], "animations": [],
        });
        let mut doll = Doll { document, binary: Vec::new() };
        let limbs = [
            cuboid([-0.2, 0.0, -0.1], [0.2, 1.5, 0.1]),
            cuboid([-0.1, 1.6, -0.2], [0.1, 2.0, 0.2]),
            cuboid([0.2, 1.37, -0.04], [0.8, 1.43, 0.04]),
        ];
        let mesh = doll.mesh(&limbs.concat());
        // Each vertex lists the hips first, with the lesser weight.
        let joints = Vec::from_iter((0..3).flat_map(|limb| [[0, limb, 0, 0]; 36]).flatten());
        let joints = doll.accessor(&joints, 5121, "VEC4", 108);
        let weights = doll.accessor([[55, 200, 0, 0]; 108].as_flattened(), 5121, "VEC4", 108);
        doll.document["accessors"][weights]["normalized"] = json!(true);
        let attributes = &mut doll.document["meshes"][mesh]["primitives"][0]["attributes"];
        attributes["JOINTS_0"] = json!(joints);
        attributes["WEIGHTS_0"] = json!(weights);
        let binds = doll.floats(&[
            [1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1., 0., 0., -1., 0., 1.],
            [1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1., 0., 0., -1.5, 0., 1.],
            [0., 1., 0., 0., -1., 0., 0., 0., 0., 0., 1., 0., 1.4, -0.2, 0., 1.],
        ]);
        doll.document["skins"] = json!([{ "joints": [0, 1, 2], "inverseBindMatrices": binds }]);
        let turns = doll.floats(&[about_x(0.0), about_x(90.0)]);
        doll.clip("Bow", (HIPS, "rotation"), "LINEAR", &[0.0, 1.0], turns);
        doll
    }

    /// Adds an item to one of the document's lists, and returns its index.
    fn push(&mut self, list: &str, item: Json) -> usize {
        let items = self.document[list].as_array_mut().unwrap();
        items.push(item);
        items.len() - 1
    }

    pub fn accessor(&mut self, bytes: &[u8], component: u32, kind: &str, count: usize) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len() });
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        let view = self.push("bufferViews", view);
        self.push(
            "accessors",
            json!({ "bufferView": view, "componentType": component, "type": kind, "count": count }),
        )
    }

    pub fn floats<const N: usize>(&mut self, elements: &[[f32; N]]) -> usize {
        let bytes = Vec::from_iter(elements.as_flattened().iter().flat_map(|number| number.to_le_bytes()));
        let kind = match N {
            1 => "SCALAR",
            3 => "VEC3",
            4 => "VEC4",
            _ => "MAT4",
        };
        self.accessor(&bytes, 5126, kind, elements.len())
    }

    fn mesh(&mut self, triangles: &Triangles) -> usize {
        let positions = self.floats(triangles.as_flattened());
        self.push("meshes", json!({ "primitives": [{ "attributes": { "POSITION": positions } }] }))
    }

    /// Hangs a mesh that is not skinned from a node.
    pub fn attach(&mut self, name: &str, parent: usize, triangles: &Triangles) -> usize {
        let mesh = self.mesh(triangles);
        let node = self.push("nodes", json!({ "name": name, "mesh": mesh, "children": [] }));
        self.document["nodes"][parent]["children"].as_array_mut().unwrap().push(json!(node));
        node
    }

    /// Adds a clip with one channel, whose values are in the accessor `output`.
    pub fn clip(
        &mut self,
        name: &str,
        (node, path): (usize, &str),
        interpolation: &str,
        times: &[f32],
        output: usize,
    ) {
        let input = self.floats(times.as_chunks::<1>().0);
        let sampler = json!({ "input": input, "output": output, "interpolation": interpolation });
        let channel = json!({ "sampler": 0, "target": { "node": node, "path": path } });
        self.push("animations", json!({ "name": name, "samplers": [sampler], "channels": [channel] }));
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut document = self.document.clone();
        document["buffers"] = json!([{ "byteLength": self.binary.len() }]);
        container(&document, &self.binary)
    }
}
