//! What the tests share. Nothing here imports from a test.

mod files;
mod folder;
mod json;
mod process;
mod project;

pub mod art;
pub mod bad_packs;
pub mod base_scene;
pub mod doll;
pub mod editor;
pub mod help;
pub mod markdown;
pub mod naive;
pub mod pack_bytes;
pub mod preview_server;
pub mod project_model;
pub mod random;

pub use self::files::*;
pub use self::folder::*;
pub use self::json::*;
pub use self::process::*;
pub use self::project::*;
pub use self::random::seeds;
