//! The three rungs, and a body's own differences.

use bodyc_runtime::Id;
use serde::{Deserialize, Serialize};

use crate::check;
use crate::content::{Catalogue, Edition, LookIndex};
use crate::error::Error;
use crate::math::{greater, is_amount, sin_cos};
use crate::stored::{id, optional_id};

/// How one body differs from its type. They last through every change of what it wears.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Differences {
    /// Multiplies its size, as a status's `scale` does.
    pub scale: Option<f64>,
    /// Multiplies its speed, as a status's `speed` does.
    pub speed: Option<f64>,
    /// Replaces its `step_height`, before any scale.
    pub step_height: Option<f64>,
    /// Replaces its `max_slope`.
    pub max_slope: Option<f64>,
    /// Replaces its greatest health.
    pub health: Option<f64>,
}

impl Differences {
    pub(crate) fn check(&self) -> Result<(), Error> {
        self.scale.map_or(Ok(()), check::scale)?;
        Error::unless(self.speed.is_none_or(is_amount), "a speed must not be negative")?;
        Error::unless(self.step_height.is_none_or(is_amount), "a step height must not be negative")?;
        Error::unless(
            self.max_slope.is_none_or(|it| (0.0..=90.0).contains(&it)),
            "a slope must be from 0 to 90 degrees",
        )?;
        Error::unless(
            self.health.is_none_or(|it| is_amount(it) && it > 0.0),
            "a greatest health must be above zero",
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Timed {
    #[serde(with = "id")]
    pub status: Id,
    pub ticks_left: Option<u64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Wardrobe {
    pub edition: Edition,
    #[serde(with = "id")]
    pub born: Id,
    /// Its swap, or else `born`.
    #[serde(with = "id")]
    pub own: Id,
    /// What `own` will be once there is room.
    #[serde(with = "optional_id")]
    pub pending: Option<Id>,
    /// In order of id.
    pub statuses: Vec<Timed>,
    pub differences: Differences,
}

/// What a wardrobe comes to.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Outfit {
    pub look: LookIndex,
    pub scale: f64,
    pub speed: f64,
    pub step_height: f64,
    pub standing_height: f64,
    /// The least Y of the normal of ground that it can stand on.
    pub least_up: f64,
    /// The rise of that ground over its run.
    pub steepest: f64,
    pub health: f64,
}

/// A ramp built at exactly `max_slope` must not turn on how its corners were rounded.
const SLOPE_SLACK: f64 = 1e-5;
/// Nothing stands on a wall, whatever its `max_slope`.
const SHEER: f64 = 0.02;

/// The least Y of the normal of ground that a body with this `max_slope` can stand on.
///
/// For bodyc's preview, which colours ground by it. It is no part of the stable interface.
#[doc(hidden)]
pub fn least_up(max_slope: f64) -> f64 {
    greater(sin_cos(max_slope).1 - SLOPE_SLACK, SHEER)
}

impl Wardrobe {
    pub fn outfit(&self, catalogue: &mut Catalogue) -> Result<Outfit, Error> {
        self.outfit_as(self.own, self.edition, catalogue)
    }

    /// If its own type were `own`, of that edition. A status that the edition lacks does nothing.
    pub fn outfit_as(&self, own: Id, edition: Edition, catalogue: &mut Catalogue) -> Result<Outfit, Error> {
        let pack = catalogue.pack(edition)?;
        let statuses = self.statuses.iter().map(|it| it.status).filter(|&status| pack.status(status).is_ok());
        let worn = pack.wears(own, None, statuses)?;
        let own = &self.differences;
        let scale = f64::from(worn.scale()) * own.scale.unwrap_or(1.0);
        let speed = f64::from(worn.speed()) * own.speed.unwrap_or(1.0);
        let index = catalogue.look(edition, worn.body().id())?;
        let look = &catalogue[index];
        let least_up = least_up(own.max_slope.unwrap_or(look.max_slope));
        Ok(Outfit {
            look: index,
            scale,
            speed,
            step_height: own.step_height.unwrap_or(look.step_height) * scale,
            standing_height: look.stances[0].primitive.size.y * scale,
            least_up,
            steepest: (1.0 - least_up * least_up).sqrt() / least_up,
            health: own.health.unwrap_or(look.health),
        })
    }
}
