//! Convex solids, triangle meshes, and how far apart two of them are.
//!
//! Everything rests on [`separation()`]: the signed gap between two convex solids, with its normal. Common
//! pairs have a closed form, and upright round solids have a search of their own in `cylinder`. The rest go through GJK, and EPA
//! when they overlap. A cast is Newton's method on
//! that gap.
//!
//! A solid's core is the solid without its rounding. A capsule's core is a segment; any other solid is its
//! own core.

mod cast;
mod closest_points;
mod convex;
mod cylinder;
mod epa;
mod face_normal;
mod gjk;
mod hull;
mod hull_faces;
mod mesh;
mod plane_filter;
mod primitive;
mod prism;
mod ray;
mod separation;

pub(crate) use cast::{CastHit, CastParams, cast};
pub(crate) use convex::{Capsule, Triangle};
pub use convex::{Convex, Form};
pub use mesh::Mesh;
pub(crate) use mesh::{MeshTriangle, Triangles};
pub(crate) use primitive::Primitive;
pub(crate) use ray::ray;
pub(crate) use separation::{PairMethod, is_within, separation, within};
