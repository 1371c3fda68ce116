//! What a game can do between ticks. Each call checks its arguments, acts, and is then noted for a replay.

mod bodies;
mod combat;
mod things;

pub use bodies::Spawn;
