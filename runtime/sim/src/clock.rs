//! A fixed-timestep accumulator, which turns frames into ticks.
//!
//! The method is that of Glenn Fiedler, "Fix Your Timestep!", 2004.

use crate::settings::Settings;
use crate::timestep::{MAX_RATE, MIN_RATE, Timestep};

/// Turns a game's frames into ticks. The default clock is for the default tick rate.
///
/// ```
/// let mut clock = bodyc_sim::Clock::default();
/// assert_eq!(clock.advance(0.025), 1);
/// assert!((clock.fraction() - 0.5).abs() < 1e-9);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Clock {
    /// The time that is left over, as a fraction of a tick.
    fraction: f64,
    timestep: Timestep,
}

impl Default for Clock {
    fn default() -> Clock {
        Clock::new(&Settings::default())
    }
}

impl Clock {
    /// A clock for a simulation with these settings.
    pub fn new(settings: &Settings) -> Clock {
        Clock { fraction: 0.0, timestep: Timestep::new(settings.tick_rate.clamp(MIN_RATE, MAX_RATE)) }
    }

    /// How many ticks to run for a frame of this many seconds: at most four, or above 60 Hz those of a fifteenth of a
    /// second. An invalid number counts as zero.
    pub fn advance(&mut self, seconds: f64) -> u32 {
        let due = self.fraction
            + if seconds > 0.0 && seconds < 1e9 { seconds / self.timestep.seconds } else { 0.0 };
        // Frames of exactly one tick must not alternate between none and two.
        let ticks = (due + 1e-9) as u64;
        self.fraction = crate::math::max(due - ticks as f64, 0.0);
        ticks.min(self.timestep.max_ticks_per_frame().into()) as u32
    }

    /// How far the game is into the next tick, from 0 to 1, for drawing things between two positions.
    pub fn fraction(&self) -> f64 {
        self.fraction
    }
}
