//! An answer on the wire: JSON, and then meshes in the form that WebGL takes.
//!
//! It starts with the JSON's length in four bytes. The JSON's `meshes` gives each mesh's bounds, and the
//! lengths of its four arrays, which follow in that order. The page is on this machine, so numbers are in
//! its byte order.

use serde::Serialize;
use serde_json::{Value as Json, json};
use zerocopy::IntoBytes;

use super::shapes::Mesh;

/// A few lines of a type file can ask for any amount of geometry: stances times parts times steps.
const MOST_BYTES: usize = 256 << 20;

/// Refuses so many bytes of meshes if they are too many for one answer.
pub fn allow(bytes: usize) -> Result<(), String> {
    if bytes <= MOST_BYTES { Ok(()) } else { Err("it has too much in it to be drawn here".to_owned()) }
}

/// The answer to what has none, such as a question about a type that has just been deleted.
pub fn refusal(why: String) -> Vec<u8> {
    Parcel::default().seal(json!({ "refusal": why }))
}

#[derive(Default)]
pub struct Parcel {
    meshes: Vec<Json>,
    arrays: Vec<u8>,
}

impl Parcel {
    /// Returns the number by which the JSON can refer to it.
    pub fn add(&mut self, mesh: &Mesh) -> Result<usize, String> {
        allow(self.arrays.len() + mesh.bytes())?;
        let (arrays, (min, max)) = (mesh.arrays(), mesh.bounds());
        self.meshes.push(json!({ "lengths": arrays.map(|bytes| bytes.len() / 4), "min": min, "max": max }));
        arrays.iter().for_each(|bytes| self.arrays.extend_from_slice(bytes));
        Ok(self.meshes.len() - 1)
    }

    /// `answer` is an object.
    pub fn seal(self, answer: impl Serialize) -> Vec<u8> {
        #[derive(Serialize)]
        struct Sealed<T> {
            #[serde(flatten)]
            answer: T,
            meshes: Vec<Json>,
        }
        let mut text =
            serde_json::to_vec(&Sealed { answer, meshes: self.meshes }).expect("an answer is an object");
        // A typed array has to start at a multiple of four.
        text.resize(text.len().next_multiple_of(4), b' ');
        [(text.len() as u32).as_bytes(), &text, &self.arrays].concat()
    }
}
