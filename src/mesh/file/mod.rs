//! Parses a model file's structure, which is everything but the vertex data.

mod container;
mod document;
mod extensions;
mod json_index;
mod json_scanner;

pub(super) use container::{LFS_POINTER, lfs_pointer};
pub(super) use document::Document;
pub(super) use extensions::{ANIMATION_POINTER, DRACO, INSTANCING, MESHOPT, PHYSICS};
pub(super) use json_index::{OptionalTables, Table};
pub(super) use json_scanner::StringSpan;
