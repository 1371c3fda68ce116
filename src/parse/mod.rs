//! TOML text to checked definitions, with a span on every value.
//!
//! `toml_parser` gives events, [`statements`] builds a [`document`] from them, and [`reader`] checks that
//! against the field model. Building straight from events costs a third of `toml`'s own tree, and lets a
//! syntax error cost only its own table.

mod definition;
mod document;
mod reader;
mod scalars;
mod scene_file;
mod settings;
mod slips;
mod statements;
mod syntax;
mod type_file;
mod unknown_key;
mod wrong_type;

pub use definition::{Definition, Need, Reference};
pub use scene_file::{SceneFile, read_scene_file};
pub use settings::{Settings, read_settings};
pub use statements::{is_header, is_toml};
pub use type_file::{TypeFile, read_type_file};

#[cfg(test)]
mod tests;
