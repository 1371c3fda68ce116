//! Tracks which type a body uses now: a status's, a swapped one, or the one that it spawned with.

use bodyc_runtime::Id;
use serde::{Deserialize, Serialize};

use crate::content::{ArchetypeIndex, Catalogue, SourcePack};
use crate::error::Error;
use crate::math::{is_amount, max, sin_cos};
use crate::serialization::{id, optional_id};
use crate::validate;

/// The overrides by which one body differs from its type. They last through every change of type, and a status's
/// `modify` acts on them as it would on the type's values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[doc(alias = "Overrides")]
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
        self.scale.map_or(Ok(()), validate::scale)?;
        Error::unless(self.speed.is_none_or(is_amount), "a speed must not be negative")?;
        Error::unless(self.step_height.is_none_or(is_amount), "a step height must not be negative")?;
        Error::unless(
            self.max_slope.is_none_or(|degrees| (0.0..=90.0).contains(&degrees)),
            "a slope must be from 0 to 90 degrees",
        )?;
        Error::unless(
            self.health.is_none_or(|health| is_amount(health) && health > 0.0),
            "a greatest health must be above zero",
        )
    }
}

/// A status that a body has. `ticks_left` is `None` if it lasts until it is removed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ActiveStatus {
    #[serde(with = "id")]
    pub status: Id,
    pub ticks_left: Option<u64>,
}

/// Everything that decides a body's [`EffectiveStats`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct TypeState {
    pub source_pack: SourcePack,
    #[serde(with = "id")]
    pub spawn_type: Id,
    /// The type that the body was swapped to, or else `spawn_type`.
    #[serde(with = "id")]
    pub own_type: Id,
    /// What `own_type` will be once there is room.
    #[serde(with = "optional_id")]
    pub pending_type: Option<Id>,
    /// Sorted by id.
    pub statuses: Vec<ActiveStatus>,
    pub differences: Differences,
}

/// A body's final size, speed and limits, after statuses and per-body overrides.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct EffectiveStats {
    pub archetype: ArchetypeIndex,
    pub scale: f64,
    pub speed: f64,
    pub step_height: f64,
    pub standing_height: f64,
    pub max_slope: f64,
    /// The least Y of the normal of ground that the body can stand on.
    pub least_up: f64,
    /// The gradient of the steepest such ground: its rise over its run.
    pub steepest: f64,
    pub health: f64,
}

/// Everything that a swap will change, worked out before the new shape is known to fit.
pub(crate) struct ResolvedSwap {
    pub own_type: Id,
    pub source_pack: SourcePack,
    pub stats: EffectiveStats,
}

/// Lets a body stand on a ramp built at exactly `max_slope`, however the ramp's corners were rounded.
const SLOPE_SLACK: f64 = 1e-5;
/// The lower limit for `least_up`, so that nothing stands on a wall whatever its `max_slope`.
const SHEER: f64 = 0.02;

/// The least Y of the normal of ground that a body with this `max_slope` can stand on.
///
/// This is for bodyc's preview, which colours ground by it. It is no part of the stable interface.
#[doc(hidden)]
pub fn least_up(max_slope: f64) -> f64 {
    max(sin_cos(max_slope).1 - SLOPE_SLACK, SHEER)
}

impl TypeState {
    pub fn stats(&self, catalogue: &mut Catalogue) -> Result<EffectiveStats, Error> {
        self.stats_as(self.own_type, self.source_pack, catalogue)
    }

    /// Whether [`TypeState::stats`] gives the same for both.
    pub fn has_stats_of(&self, other: &TypeState) -> bool {
        let id = |active: &ActiveStatus| active.status;
        self.own_type == other.own_type
            && self.source_pack == other.source_pack
            && self.differences == other.differences
            && self.statuses.iter().map(id).eq(other.statuses.iter().map(id))
    }

    /// Works out a swap to `own_type`, which is taken from the latest pack if that has it.
    pub fn resolve_swap(&self, own_type: Id, catalogue: &mut Catalogue) -> Result<ResolvedSwap, Error> {
        let source_pack =
            if catalogue.current.pack().body(own_type).is_ok() { None } else { self.source_pack };
        Ok(ResolvedSwap { own_type, source_pack, stats: self.stats_as(own_type, source_pack, catalogue)? })
    }

    /// Works out the swap that is waiting for room, if there is one.
    #[inline]
    pub fn resolve_pending_swap(&self, catalogue: &mut Catalogue) -> Option<ResolvedSwap> {
        self.resolve_swap(self.pending_type?, catalogue).ok()
    }

    /// The stats if the body's own type were `own_type` from `source_pack`. A status that the pack lacks does
    /// nothing.
    fn stats_as(
        &self,
        own_type: Id,
        source_pack: SourcePack,
        catalogue: &mut Catalogue,
    ) -> Result<EffectiveStats, Error> {
        let generation = catalogue.generation(source_pack)?.clone();
        let pack = generation.pack();
        let statuses =
            self.statuses.iter().map(|active| active.status).filter(|&status| pack.status(status).is_ok());
        let worn = pack.wears(own_type, None, statuses)?;
        let differences = &self.differences;
        let scale = f64::from(worn.scale()) * differences.scale.unwrap_or(1.0);
        let speed = f64::from(worn.speed()) * differences.speed.unwrap_or(1.0);
        let index = catalogue.archetype(source_pack, worn.body().id(), worn.modifying())?;
        let archetype = &catalogue[index];
        let modified = |field, own: Option<f64>, least: f64, greatest: f64| {
            own.map(|own| worn.modified().modify(Id::of(field), own).clamp(least.min(own), greatest.max(own)))
        };
        let max_slope =
            modified("max_slope", differences.max_slope, 0.0, 90.0).unwrap_or(archetype.max_slope);
        let step_height = modified("step_height", differences.step_height, 0.0, f32::MAX.into());
        let health = modified("health", differences.health, f32::MIN_POSITIVE.into(), f32::MAX.into());
        let least_up = least_up(max_slope);
        Ok(EffectiveStats {
            archetype: index,
            scale,
            speed,
            step_height: step_height.unwrap_or(archetype.step_height) * scale,
            standing_height: archetype.stances[0].primitive.size.y * scale,
            max_slope,
            least_up,
            steepest: (1.0 - least_up * least_up).sqrt() / least_up,
            health: health.unwrap_or(archetype.health),
        })
    }
}
