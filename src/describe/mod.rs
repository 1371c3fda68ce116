//! Describes packs as text, JSON, CSV and diffs. It reads them only through the runtime crate.

mod cell_guard;
mod csv;
mod diff;
pub mod expansion_limit;
mod flatten;
mod json;
mod leaf;
mod levels;
mod listing;
mod paths;
pub mod stacking;
mod text;
mod values;
mod walk;

pub use cell_guard::{guarded_text, needs_guard, quoted_cell};
pub use csv::{column_rank, write_csv};
pub use diff::Diff;
pub use flatten::{flatten_type, is_own_field};
pub use json::write_json;
pub use text::write_text;
pub use values::{Points, of_type};
