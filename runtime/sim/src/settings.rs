//! The settings of a simulation.

use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::geometry::PairMethod;
use crate::math::Vec3;
use crate::thing::Thing;
use crate::timestep::{MAX_RATE, MIN_RATE, STANDARD_RATE, Timestep};

/// The settings that are fixed when a simulation is made.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Settings {
    /// In m/s². The default, 22.6 downward, is 2.3 g. A body's up is +Y whatever this is.
    pub gravity: Vec3,
    /// The most bodies, corpses and props at once, and separately the most projectiles. 16,384 by default.
    pub max_bodies: usize,
    /// The most pairs of bodies and props that one tick looks at. 65,536 by default.
    pub max_pairs: usize,
    /// The most contacts that one tick reports, each to both sides. 16,384 by default.
    pub max_contacts: usize,
    /// Whether bodies that overlap are eased apart. They are by default.
    pub spacing: bool,
    /// Whether common pairs of shapes use closed-form tests instead of GJK. Turn it off only to test those.
    pub closed_forms: bool,
    /// Whether a prop that has rested for half a second sleeps until something disturbs it. A sleeping prop
    /// costs almost nothing, and reports no contacts with what it rests on. It is off by default.
    #[serde(default)]
    pub sleep: bool,
    /// How many ticks make a second, from 20 to 240. It is 60 by default. Speeds, heights and durations are the same
    /// at every rate, though only runs at one rate give the same bits.
    #[serde(default = "standard_rate")]
    #[doc(alias("hz", "timestep", "frequency"))]
    pub tick_rate: u32,
}

fn standard_rate() -> u32 {
    STANDARD_RATE
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            gravity: Vec3::up(-22.6),
            max_bodies: 16_384,
            max_pairs: 65_536,
            max_contacts: 16_384,
            spacing: true,
            closed_forms: true,
            sleep: false,
            tick_rate: STANDARD_RATE,
        }
    }
}

impl Settings {
    /// The length of a tick, in seconds.
    #[inline]
    #[doc(alias("dt", "delta_time"))]
    pub fn tick_length(&self) -> f64 {
        self.timestep().seconds
    }

    #[inline]
    pub(crate) fn timestep(&self) -> Timestep {
        Timestep::new(self.tick_rate)
    }

    /// Fails unless something that was made at `tick_rate` can be run here.
    pub(crate) fn check_same_rate(&self, tick_rate: u32) -> Result<(), Error> {
        if tick_rate == self.tick_rate { Ok(()) } else { Err(Error::OtherTickRate(tick_rate)) }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        Error::unless((MIN_RATE..=MAX_RATE).contains(&self.tick_rate), "`tick_rate` must be from 20 to 240")?;
        Error::unless(self.gravity.is_valid(), "gravity must be finite")?;
        Error::unless(self.max_pairs > 0 && self.max_contacts > 0, "a cap must be above zero")?;
        Error::unless(
            (1..=Thing::MAX_PER_KIND).contains(&self.max_bodies),
            "`max_bodies` must be from 1 to 16,777,216",
        )
    }

    #[inline]
    pub(crate) fn method(&self) -> PairMethod {
        if self.closed_forms { PairMethod::Fastest } else { PairMethod::General }
    }
}
