//! Getting over what blocks a walk: up, across and down, in one tick.

use super::ground::{Lack, SHORT_PROBE, Support};
use super::walk::Trek;
use super::{GRACE, Mover, SKIN};
use crate::body::Surface;
use crate::math::{Vec3, greater};
use crate::world::Hit;

/// The five reasons to keep the plain slide.
pub(super) enum Refusal {
    NoSupport,
    NotWalkable,
    NoFurther,
    TooHigh,
    NotFree,
}

/// Two slides along one wall agree far more closely than this.
const FURTHER: f64 = 1e-6;

impl Mover<'_> {
    pub(super) fn step(
        &mut self,
        ground: &Surface,
        motion: Vec3,
        slid: &Trek,
    ) -> Result<(Trek, Support), Refusal> {
        let (Some(blocker), Some(heading)) = (&slid.blocker, motion.unit()) else {
            return Err(Refusal::NoFurther);
        };
        let (feet, step_height) = (self.body.position.y, self.body.outfit.step_height);
        let gain = |trek: &Trek| (trek.position - slid.position).dot(heading);

        let mut over = self.up_and_across(greater(ground.point.y - feet, 0.0) + step_height, ground, motion);
        // Rising by a whole step can bring a lintel into the way, where rising just enough would not.
        if over.blocker.as_ref().is_some_and(|other| other.place() != blocker.place())
            && let Some(tread) = self.tread(blocker, ground.point.y + step_height)
        {
            let lower = self.up_and_across(tread.point.y + SKIN - feet, ground, motion);
            if gain(&lower) > gain(&over) + FURTHER {
                over = lower;
            }
        }
        if gain(&over) <= FURTHER {
            return Err(Refusal::NoFurther);
        }

        let base = self.foot_of(blocker, ground);
        let reach = greater(over.position.y - feet, 0.0) + SHORT_PROBE;
        let support = self.support(over.position, reach, Some(base)).map_err(|lack| match lack {
            Lack::Nothing => Refusal::NoSupport,
            Lack::Steep => Refusal::NotWalkable,
        })?;
        // At the contact point, so that a round foot adds nothing to the limit.
        let sole = self.body.figure.sole_height(self.body.position, support.ground.point);
        if support.ground.point.y - greater(base, sole.unwrap_or(base)) > step_height + GRACE {
            return Err(Refusal::TooHigh);
        }
        if !self.is_free_at(support.position) {
            return Err(Refusal::NotFree);
        }
        Ok((over, support))
    }

    fn up_and_across(&mut self, rise: f64, ground: &Surface, motion: Vec3) -> Trek {
        let (from, up) = (self.body.position, Vec3::up(greater(rise, 0.0)));
        let (share, _) = self.advance(from, up);
        let mut trek = Trek::default();
        self.trek(from + up * share, ground, motion, &mut trek);
        trek
    }

    /// The height that a step is measured from. On a slope, the ground goes on rising ahead of the foot.
    pub(super) fn foot_of(&self, blocker: &Hit, ground: &Surface) -> f64 {
        let level = ground.point.y;
        let place = blocker.point + blocker.normal.flat() * (2.0 * SKIN);
        let sole = self.body.figure.sole_height(self.body.position, place);
        let expected = greater(ground.height_at(place), sole.unwrap_or(level));
        if expected <= level + GRACE {
            return level;
        }
        let found = self.around.surface_below(place.with_y(expected + 2.0 * SKIN), level);
        found.filter(|hit| self.is_walkable(hit.normal)).map_or(level, |hit| hit.point.y)
    }
}
