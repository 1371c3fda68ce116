//! The length of a simulation's ticks, and the conversions that make its rules the same at every tick rate.
//!
//! The rules are defined at 60 Hz, in *standard ticks*. Every other rate follows the curves that those give.

use crate::TICK;
use crate::math::max;

/// The default number of ticks in a second.
pub(crate) const STANDARD_RATE: u32 = 60;
pub(crate) const MIN_RATE: u32 = 20;
pub(crate) const MAX_RATE: u32 = 240;

/// A tick rate, with the length of its tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Timestep {
    pub rate: u32,
    pub seconds: f64,
}

impl Timestep {
    #[inline]
    pub fn new(rate: u32) -> Timestep {
        Timestep { rate, seconds: 1.0 / f64::from(rate) }
    }

    #[inline]
    pub fn is_standard(self) -> bool {
        self.rate == STANDARD_RATE
    }

    /// The length of a tick, in standard ticks.
    #[inline]
    pub fn relative_length(self) -> f64 {
        f64::from(STANDARD_RATE) / f64::from(self.rate)
    }

    /// The fewest equal parts of a tick that are each no longer than a standard tick.
    #[inline]
    pub fn substeps(self) -> u32 {
        STANDARD_RATE.div_ceil(self.rate)
    }

    /// The nearest whole number of ticks to `seconds`.
    #[inline]
    pub fn ticks_in(self, seconds: f64) -> u64 {
        (seconds / self.seconds + 0.5) as u64
    }

    /// The nearest whole number of ticks to this many standard ones.
    #[inline]
    pub fn ticks_for(self, standard_ticks: u32) -> u32 {
        (standard_ticks * self.rate + STANDARD_RATE / 2) / STANDARD_RATE
    }

    /// The most ticks that one frame runs. After a longer frame the game slows down, since catching up would make
    /// the next frame longer still.
    pub fn max_ticks_per_frame(self) -> u32 {
        self.ticks_for(4).max(4)
    }

    /// The fraction of something that is left after a tick, if each standard tick takes `rate / 60` of it.
    #[inline]
    pub fn decay(self, rate: f64) -> f64 {
        let kept = max(1.0 - rate * TICK, 0.0);
        if self.is_standard() { kept } else { libm::pow(kept, self.relative_length()) }
    }

    /// A standard tick changes a velocity first, and then moves at the new one. To cover the same ground under a
    /// steady force, another tick moves at the new velocity plus this many times the change.
    #[inline]
    pub fn lead_factor(self) -> f64 {
        (f64::from(self.rate) / f64::from(STANDARD_RATE) - 1.0) / 2.0
    }
}
