//! Solids, props, volumes and projectiles: how a game describes them, and how they are stored.

mod fixture;
mod loaded;
mod motion;
mod path;
mod projectile;
mod prop;
mod trigger_overlap;
mod volume;

pub(crate) use fixture::{Fixture, Source};
pub use fixture::{Placement, Solid, Tuning};
pub(crate) use loaded::{LevelThing, LoadedLevel, LoadedLevels, fingerprint};
pub(crate) use path::Path;
pub use projectile::{Blast, Projectile};
pub(crate) use prop::{Frame, Prop};
pub use trigger_overlap::TriggerOverlap;
pub use volume::Volume;
pub(crate) use volume::Zone;
