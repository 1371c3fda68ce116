//! An answer on the wire: JSON, and then meshes in the form that WebGL takes.
//!
//! It starts with the JSON's length in four bytes. The JSON's `meshes` gives each mesh's bounds, and the
//! lengths of its four arrays, which follow in that order. The page is on this machine, so numbers are in
//! its byte order.

use serde_json::{Value as Json, json};
use zerocopy::IntoBytes;

use super::shapes::Mesh;

#[derive(Default)]
pub struct Parcel {
    meshes: Vec<Json>,
    arrays: Vec<u8>,
}

impl Parcel {
    /// Returns the number by which the JSON can refer to it.
    pub fn add(&mut self, mesh: &Mesh) -> usize {
        let Mesh { points, normals, triangles, lines } = mesh;
        let arrays = [points.as_bytes(), normals.as_bytes(), triangles.as_bytes(), lines.as_bytes()];
        let (min, max) = mesh.bounds();
        self.meshes.push(json!({ "lengths": arrays.map(|bytes| bytes.len() / 4), "min": min, "max": max }));
        arrays.iter().for_each(|bytes| self.arrays.extend_from_slice(bytes));
        self.meshes.len() - 1
    }

    /// `answer` is an object.
    pub fn seal(self, mut answer: Json) -> Vec<u8> {
        answer["meshes"] = self.meshes.into();
        let mut text = answer.to_string().into_bytes();
        // A typed array has to start at a multiple of four.
        text.resize(text.len().next_multiple_of(4), b' ');
        [(text.len() as u32).as_bytes(), &text, &self.arrays].concat()
    }
}
