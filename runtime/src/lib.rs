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
//! println!("{}", cursed.modified().stance("crouch").shape());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | Feature | Adds |
//! |---|---|
//! | `alloc` | `Generation`, a pack that owns its bytes; `Handle`; and `Changes` between two packs |
//! | `std` | The above, and a checksum that uses the processor's vector instructions |
//! | `reload` | The above, and `Reloader`, which follows a pack file while the game runs |
//! | `parry` | `std`, and the `parry` module, which gives colliders as parry's shapes |

#![no_std]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

#[doc(hidden)]
pub mod blueprint;
mod body;
mod bone;
#[cfg(feature = "alloc")]
mod changes;
mod data;
mod directory;
mod error;
#[cfg(feature = "alloc")]
mod extract;
#[cfg(feature = "internal-layout")]
#[doc(hidden)]
pub mod fields;
#[cfg(not(feature = "internal-layout"))]
mod fields;
#[cfg(feature = "alloc")]
mod generation;
mod geometry;
mod id;
mod iterators;
#[cfg(feature = "internal-layout")]
#[doc(hidden)]
pub mod layout;
#[cfg(not(feature = "internal-layout"))]
mod layout;
mod level;
mod lookup;
mod materials;
mod modifier_list;
mod modify;
#[cfg(feature = "parry")]
pub mod parry;
mod part;
mod placed;
mod precedence;
mod record;
#[cfg(feature = "reload")]
mod reload;
mod shape;
mod status;
mod stops;
mod table;
mod types;
mod validate;

pub use body::{Body, Stance, Turn};
pub use bone::Bone;
#[cfg(feature = "alloc")]
pub use changes::{Changes, Delta};
pub use data::{Data, Field, Value};
pub use directory::Pack;
pub use error::{LookupError, LookupFault, OpenError};
pub use fields::{Fall, Movement, PartSurface, Physics, Rope, Sight, TypeSurface};
#[cfg(feature = "alloc")]
pub use generation::{Generation, Handle};
pub use geometry::{Geometry, Plane};
pub use id::{Id, Key};
pub use level::{Level, Marker};
#[cfg(feature = "internal-layout")]
#[doc(hidden)]
pub use modifier_list::Modifier;
pub use part::{Part, Solid};
pub use placed::{Placed, PlacedKind};
pub use precedence::Worn;
pub use record::Record;
#[cfg(feature = "reload")]
pub use reload::{ReloadError, Reloader};
pub use shape::Shape;
pub use status::Status;
pub use stops::Stops;
pub use types::{Mesh, Type};
