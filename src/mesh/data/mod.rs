//! Loads vertex data, from a buffer's bytes up to a posed mesh. Every offset and count is checked.

mod accessors;
mod animation;
mod array;
mod buffers;
mod data_uri;
mod draco;
mod instances;
mod meshes;
mod meshopt;
mod primitive;
mod skin;

pub(super) use meshes::{MeshReader, NodeMesh};

/// The `gltf` crate holds an index as a u32, and hands it out widened.
fn index<T>(index: gltf::json::Index<T>) -> u32 {
    index.value() as u32
}
