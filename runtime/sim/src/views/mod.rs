//! The read-only views through which a game inspects a body, solid, prop or volume.

mod body;
mod solid;
mod volume;

pub use body::BodyView;
pub use solid::SolidView;
pub use volume::{VolumeKind, VolumeView};
