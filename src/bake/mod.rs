//! Bakes finished types into the bytes of a pack.
//!
//! Each type is first cooked by itself into records that do not depend on their place in a pack, so that an
//! edit need not cook the others again. Assembling then numbers them and stores equal ones once.

mod assemble;
pub mod blueprints;
mod bones;
mod cook;
#[cfg(feature = "cli")]
mod flight;
mod levels;
mod materials;
mod models;
mod modifiers;
mod moved_collider;
mod own_data;
mod patch_in_place;
mod patch_own_fields;
mod pool;
mod records;
mod statuses;
mod stored;
mod writer;

pub use assemble::{Assembled, assemble};
pub use cook::{Cooked, cook};
#[cfg(feature = "cli")]
pub use flight::with_flight;
pub use levels::CookedLevel;
pub use own_data::value_kind;
pub use patch_in_place::{Edit, patch_in_place};
