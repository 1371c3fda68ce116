//! The path of a solid that goes along it and back, and how far the solid has got.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::math::{Vec3, is_amount, min};
use crate::{MAX_SPEED, validate};

/// The solid's place on its path is worked out afresh from a count of ticks, so it cannot drift.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Path {
    /// Each point after the start, as an offset from the start.
    points: Arc<[Vec3]>,
    speed: f64,
    wait: f64,
    /// How many ticks the solid has followed it for.
    ticks: u64,
}

impl Path {
    const MAX_POINTS: usize = 256;

    pub fn new(start: Vec3, points: &[Vec3], speed: f64, wait: f64) -> Path {
        Path { points: points.iter().map(|&point| point - start).collect(), speed, wait, ticks: 0 }
    }

    pub fn check(&self) -> Result<(), Error> {
        Error::unless(self.points.len() <= Path::MAX_POINTS, "a path may have 256 points")?;
        self.points.iter().try_for_each(|&point| validate::position(point))?;
        Error::unless(
            (1e-6..=MAX_SPEED).contains(&self.speed),
            "a path's speed must be above zero, and at most 10,000 m/s",
        )?;
        Error::unless(is_amount(self.wait), "a path's wait must be finite, and not negative")
    }

    /// Whether the paths differ only in how far the solid has got.
    pub fn has_route_of(&self, other: &Path) -> bool {
        (&self.points, self.speed, self.wait) == (&other.points, other.speed, other.wait)
    }

    /// Moves on by a tick, and returns the velocity that covers it.
    pub fn advance(&mut self, tick_length: f64) -> Vec3 {
        let before = self.offset(tick_length);
        self.ticks = self.ticks.wrapping_add(1);
        (self.offset(tick_length) - before) / tick_length
    }

    /// Counts the time so far in ticks of another rate. Returns how far the solid must move to be where the
    /// rounded count says, or its whole path would shift.
    pub fn retime(&mut self, old_rate: u32, new_rate: u32) -> Vec3 {
        let before = self.offset(1.0 / f64::from(old_rate));
        self.ticks = (self.ticks as f64 * f64::from(new_rate) / f64::from(old_rate) + 0.5) as u64;
        self.offset(1.0 / f64::from(new_rate)) - before
    }

    /// Each straight stretch, from one point to the next.
    fn legs(&self) -> impl Iterator<Item = (Vec3, Vec3)> {
        let points = self.points.iter().copied();
        [Vec3::ZERO].into_iter().chain(points.clone()).zip(points)
    }

    /// Where the solid is now, from its start. It leaves at once, and waits after each trip.
    fn offset(&self, tick_length: f64) -> Vec3 {
        let length: f64 = self.legs().map(|(from, to)| (to - from).length()).sum();
        if length == 0.0 {
            return Vec3::ZERO;
        }
        let one_way = length / self.speed + self.wait;
        let time = (self.ticks as f64 * tick_length) % (2.0 * one_way);
        let mut distance = if time < one_way {
            min(time * self.speed, length)
        } else {
            length - min((time - one_way) * self.speed, length)
        };
        for (from, to) in self.legs() {
            let leg = (to - from).length();
            if distance < leg {
                return from + (to - from) * (distance / leg);
            }
            distance -= leg;
        }
        self.points.last().copied().unwrap_or_default()
    }
}
