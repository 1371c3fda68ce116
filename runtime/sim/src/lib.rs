//! A deterministic character controller and collision world for the packs that `bodyc build` bakes.
//!
//! ```no_run
//! use bodyc_runtime::Generation;
//! use bodyc_sim::{Placement, Settings, Simulation, Solid, Spawn, Steering};
//!
//! let pack = Generation::new(std::fs::read("game.bodypack")?)?;
//! let mut sim = Simulation::new(pack, Settings::default())?;
//! sim.add_solid(&Solid::between([-50.0, -1.0, -50.0], [50.0, 0.0, 50.0]), Placement::default())?;
//! sim.add_model("torii", Placement::at([0.0, 0.0, 5.0]))?;
//!
//! let hero = sim.spawn("captain", Spawn::at([0.0, 0.0, 0.0]))?;
//! sim.steer(hero, Steering::toward([0.0, 0.0, 1.0]))?;
//! for _ in 0..120 {
//!     sim.tick();
//! }
//! println!("{:?}", sim.body(hero)?.position());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Units are metres, seconds, kilograms and degrees. Y is up, a body at yaw 0 faces +Z, and its position
//! is its feet. The same pack, start and inputs give the same bits on every machine.

mod body;
mod clock;
mod content;
mod error;
mod event;
mod geometry;
mod level;
mod math;
mod motor;
mod moving;
mod operations;
mod replay;
mod saving;
mod serialization;
mod settings;
mod simulation;
mod slots;
mod spatial;
mod state;
mod thing;
mod tick;
mod timestep;
mod tree;
mod validate;
mod views;
mod world;

pub use body::{Differences, Hook, Mode, Spawn, Steer, Steering, Surface, Wish, least_up};
pub use clock::Clock;
pub use error::Error;
pub use event::{Cause, Event, Happened, Overflow, Release};
pub use geometry::{Convex, Form, Mesh};
pub use level::{Blast, Placement, Projectile, Solid, TriggerOverlap, Tuning, Volume};
pub use math::{Bounds, Pose, Rotation, Vec3};
pub use moving::{Blocked, Obstacle, SKIN};
pub use replay::{Playback, Replay};
pub use saving::{BodyState, Checkpoint, LeftOut, LoadReport, Omission, Reloaded, Stamp};
pub use settings::Settings;
pub use simulation::Simulation;
pub use thing::{Kind, Thing};
pub use views::{BodyView, SolidView, VolumeKind, VolumeView};
pub use world::{Boxes, Filter, Geometry, Hit, Overlap, Piece, Ray, Solids, Sweep, World};

/// The length of a tick at the default [tick rate](Settings::tick_rate), in seconds.
pub const TICK: f64 = 1.0 / 60.0;

/// Counts the releases that changed how anything moves. Snapshots and replays store it.
pub const REVISION: u32 = 2;

/// The limit on every speed, in m/s.
const MAX_SPEED: f64 = 10_000.0;
