//! Finished types to pack bytes.
//!
//! Each type is first cooked by itself into records that owe nothing to their place in a pack, so that an
//! edit need not cook the others again. Assembling then numbers them and shares what is equal.

mod assemble;
mod cook;
mod models;
mod pool;
mod retouch;
mod statuses;
mod writer;

pub use assemble::assemble;
pub use cook::{Cooked, cook, value_kind};
pub use retouch::{Edit, retouch};
