//! Moving over the ground.

use super::ground::Support;
use super::planes::{Planes, along_slope, lay};
use super::slide::{NUDGE, SWEEPS};
use super::{GRACE, Mover};
use crate::body::Surface;
use crate::math::{Vec3, greater};
use crate::world::Hit;

/// Where a slide over the ground ends, and what stopped it. It is large, so it is filled in where it lies.
#[derive(Default)]
pub(crate) struct Trek {
    pub(super) position: Vec3,
    /// Level normals.
    pub(super) walls: Planes,
    pub blocker: Option<Hit>,
    pub is_at_ledge: bool,
}

impl Trek {
    /// What is left of a velocity along the floor `from`, turned to lie along the floor `to`.
    #[inline]
    pub fn clip(&self, velocity: Vec3, from: Vec3, to: Vec3) -> Vec3 {
        let left = if self.walls.normals().is_empty() {
            velocity
        } else {
            lay(self.walls.clip(velocity.flat()), from)
        };
        along_slope(left, to)
    }
}

impl Mover<'_> {
    /// Moves a grounded body by the level `motion`, and finds what it then stands on.
    pub fn walk(&mut self, ground: &Surface, motion: Vec3, trek: &mut Trek) {
        let mut support = self.try_walk(ground, motion, trek);
        if self.look.movement.ledge_guard && self.body.is_alive() && !self.is_safe(ground, trek, &support) {
            support = self.skirt_ledge(ground, motion, trek);
            trek.is_at_ledge = true;
        }
        let position = support.as_ref().map_or(trek.position, |it| it.position);
        // The eyes follow a slope at once, and a step in their own time.
        let slope = lay(position - self.body.position, ground.normal).y;
        self.body.memory.eye_lag += position.y - self.body.position.y - slope;
        self.body.position = position;
        self.body.memory.ground = support.map(|it| it.ground);
    }

    /// The body does not move.
    #[inline]
    pub(super) fn try_walk(&mut self, ground: &Surface, motion: Vec3, trek: &mut Trek) -> Option<Support> {
        self.trek(self.body.position, ground, motion, trek);
        if trek.blocker.is_some()
            && let Ok((over, support)) = self.step(ground, motion, trek)
        {
            *trek = over;
            return Some(support);
        }
        self.follow_ground(ground, trek.position)
    }

    /// Slides in the ground's plane. Floors change how much it rises, and only walls change its heading.
    pub(super) fn trek(&mut self, from: Vec3, ground: &Surface, motion: Vec3, trek: &mut Trek) {
        trek.position = from;
        let (mut left, mut floor, mut nudge) = (1.0, ground.normal, Vec3::ZERO);
        // Meeting a steep floor must not turn a stride into a leap.
        let longest = 2.0 * lay(motion, floor).length();
        for _ in 0..SWEEPS {
            let wanted = lay(trek.walls.clip(motion * left), floor).at_most(longest);
            let wanted = wanted + nudge * wanted.abs().largest();
            let (share, hit) = self.advance(trek.position, wanted);
            trek.position += wanted * share;
            left *= 1.0 - share;
            let Some(hit) = &hit else { break };
            let is_new = if self.is_floor(hit, ground) {
                std::mem::replace(&mut floor, hit.normal).dot(hit.normal) < 1.0 - 1e-6
            } else {
                // The level direction in which a motion along the floor enters it fastest.
                let wall = (hit.normal - floor * (hit.normal.y / floor.y)).flat().unit();
                trek.blocker.get_or_insert(*hit);
                wall.is_some_and(|wall| trek.walls.add(wall))
            };
            if !is_new {
                nudge += hit.normal * NUDGE;
            }
        }
    }

    /// A wide round foot meets a tall edge at a gentle angle, which must not make a ramp of it.
    #[inline]
    fn is_floor(&self, hit: &Hit, ground: &Surface) -> bool {
        let sole = || self.body.figure.sole_height(self.body.position, hit.point).unwrap_or(ground.point.y);
        let rise = || hit.point.y - greater(greater(ground.point.y, ground.height_at(hit.point)), sole());
        self.is_walkable(hit.normal) && !(hit.is_on_edge() && rise() > self.body.outfit.step_height + GRACE)
    }
}
