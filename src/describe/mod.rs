//! Packs in words and numbers, read through the runtime crate alone.

mod csv;
mod diff;
mod flat;
mod json;
mod text;

pub use csv::write_csv;
pub use diff::Diff;
pub use json::write_json;
pub use text::write_text;

use bodyc_runtime::{Pack, Status, Type};

fn types_by_name<'a>(pack: &Pack<'a>) -> Vec<Type<'a>> {
    let mut types: Vec<Type<'a>> = pack.types().collect();
    types.sort_by_cached_key(Type::name);
    types
}

fn statuses_by_name<'a>(pack: &Pack<'a>) -> Vec<Status<'a>> {
    let mut statuses: Vec<Status<'a>> = pack.statuses().collect();
    statuses.sort_by_key(Status::name);
    statuses
}
