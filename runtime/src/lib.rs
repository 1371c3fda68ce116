//! Opens the packs that `bodyc build` bakes, and answers what a body wears and what shape it has.
//!
//! [`Pack::open`] checks every byte once and then reads in place: it does not allocate or copy, takes
//! a slice at any alignment, and needs no `std`. Units are metres, seconds, kilograms and degrees. Y is
//! up, and a body at yaw 0 faces +Z.
//!
//! ```no_run
//! use bodyc_runtime::{Id, Pack};
//!
//! let bytes = std::fs::read("game.bodypack")?;
//! let pack = Pack::open(&bytes)?;
//! println!("{}", pack.body("captain")?.stance("crouch").shape());
//!
//! let cursed = pack.wears(Id::of("captain"), None, [Id::of("spider_curse")])?;
//! println!("{}", cursed.body().stance("crouch").shape());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The `std` feature lets the checksum use the processor's vector instructions.

#![no_std]

#[cfg(feature = "std")]
extern crate std;

mod body;
mod data;
mod directory;
mod error;
mod geometry;
mod id;
#[cfg(feature = "internal-layout")]
#[doc(hidden)]
pub mod layout;
#[cfg(not(feature = "internal-layout"))]
mod layout;
mod lookup;
mod part;
mod rungs;
mod shape;
mod status;
mod stops;
mod types;
mod validate;

pub use body::{Body, Movement, Sight, Stance, Turn};
pub use data::{Data, Field, Value};
pub use directory::Pack;
pub use error::{LookupError, LookupFault, OpenError};
pub use geometry::{Geometry, Plane};
pub use id::{Id, Key};
pub use part::{Part, Solid};
pub use rungs::Worn;
pub use shape::Shape;
pub use status::Status;
pub use stops::Stops;
pub use types::{Mesh, Physics, Type};
