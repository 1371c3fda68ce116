//! Classifies glTF extensions: those that are read, those that cannot affect collision, and unknown ones.

use crate::mesh::Finding;
use crate::mesh::errors::{bad_model, quoted};

pub(in crate::mesh) const ANIMATION_POINTER: &str = "KHR_animation_pointer";
pub(in crate::mesh) const DRACO: &str = "KHR_draco_mesh_compression";
pub(in crate::mesh) const INSTANCING: &str = "EXT_mesh_gpu_instancing";
pub(in crate::mesh) const MESHOPT: [&str; 2] = ["KHR_meshopt_compression", "EXT_meshopt_compression"];
/// The extensions that `markers = ["physics"]` reads.
pub(in crate::mesh) const PHYSICS: [&str; 4] =
    [IMPLICIT_SHAPES, "KHR_physics_rigid_bodies", OMI_SHAPES, "OMI_physics_body"];
pub(super) const IMPLICIT_SHAPES: &str = "KHR_implicit_shapes";
pub(super) const OMI_SHAPES: &str = "OMI_physics_shape";
const QUANTIZATION: &str = "KHR_mesh_quantization";

const PHYSICS_WORDS: [&str; 6] = ["physics", "collider", "colliders", "collision", "rigid", "implicit"];

/// An extension whose name has one of these words cannot move a vertex. Matching by word also covers future ones.
#[rustfmt::skip]
const HARMLESS_WORDS: [&str; 25] = [
    "material", "materials", "texture", "textures", "image", "images", "technique", "techniques",
    "animation", "animations", "light", "lights", "lightmap", "camera", "audio", "video", "xmp",
    "metadata", "features", "interactivity", "visibility", "selectability", "hoverability", "vrm", "outline",
];

pub(super) fn is_read(name: &str) -> bool {
    [ANIMATION_POINTER, DRACO, INSTANCING, QUANTIZATION].contains(&name)
        || MESHOPT.contains(&name)
        || PHYSICS.contains(&name)
}

pub(super) fn is_physics(name: &str) -> bool {
    mentions(name, &PHYSICS_WORDS)
}

/// Whether the extension is unknown, and so might move vertices.
pub(super) fn is_unfamiliar(name: &str) -> bool {
    !is_read(name) && !is_physics(name) && !mentions(name, &HARMLESS_WORDS)
}

pub(super) fn unsupported(name: &str) -> Finding {
    bad_model(
        format!("the file requires the unknown extension {}, which could change its shape", quoted(name)),
        "export the model without that extension",
    )
}

fn mentions(name: &str, words: &[&str]) -> bool {
    name.split('_').skip(1).any(|part| words.iter().any(|word| word.eq_ignore_ascii_case(part)))
}
