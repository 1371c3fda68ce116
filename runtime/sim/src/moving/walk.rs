//! Moves a body over the ground.

use super::clip_planes::{Planes, along_slope, project_onto_floor};
use super::ground::Support;
use super::slide::{MAX_SWEEPS, NUDGE};
use super::{HEIGHT_TOLERANCE, Mover, SKIN};
use crate::body::Surface;
use crate::math::{Vec3, max};
use crate::world::Hit;

/// Where a slide over the ground ends, and what stopped it. It is large, so functions fill it in by
/// reference.
#[derive(Default)]
pub(crate) struct GroundMove {
    pub(super) position: Vec3,
    /// The horizontal normals of the walls that were hit.
    pub(super) walls: Planes,
    /// A velocity that keeps pace with those of the walls that are drawing away.
    pub(super) frame: Vec3,
    pub blocker: Option<Hit>,
    /// Whether any wall was touched low enough to be the riser of a step.
    pub(super) may_be_at_step: bool,
    pub is_at_ledge: bool,
}

impl GroundMove {
    /// What is left of a velocity along the floor `from`, turned to lie along the floor `to`.
    #[inline]
    pub fn clip(&self, velocity: Vec3, from: Vec3, to: Vec3) -> Vec3 {
        let left = if self.walls.normals().is_empty() {
            velocity
        } else {
            project_onto_floor(self.walls.clip(velocity.horizontal() - self.frame) + self.frame, from)
        };
        along_slope(left, to)
    }
}

impl Mover<'_> {
    /// Moves a grounded body by the horizontal `motion`, and finds what it then stands on.
    pub fn walk(&mut self, ground: &Surface, motion: Vec3, ground_move: &mut GroundMove) {
        let motion = self.without_carried(motion).horizontal();
        let mut support = self.try_walk(ground, motion, ground_move);
        if self.archetype.movement.ledge_guard
            && self.body.is_alive()
            && !self.avoids_ledge(ground, ground_move, &support)
        {
            support = self.slide_along_ledge(ground, motion, ground_move);
            ground_move.is_at_ledge = true;
        }
        let position = support.as_ref().map_or(ground_move.position, |support| support.position);
        // The eyes follow a slope at once, and catch up with a step over time.
        let slope = project_onto_floor(position - self.body.position, ground.normal).y;
        self.body.motor.eye_lag += position.y - self.body.position.y - slope;
        self.body.position = position;
        self.body.motor.ground = support.map(|support| support.ground);
    }

    /// Works out a walk, with a step up if one is needed, without moving the body.
    #[inline]
    pub(super) fn try_walk(
        &mut self,
        ground: &Surface,
        motion: Vec3,
        ground_move: &mut GroundMove,
    ) -> Option<Support> {
        self.slide_on_ground(self.body.position, ground, motion, ground_move);
        if ground_move.may_be_at_step
            && let Ok((over, support)) = self.step_up(ground, motion, ground_move)
        {
            *ground_move = over;
            return Some(support);
        }
        self.follow_ground(ground, ground_move.position)
    }

    /// Slides in the ground's plane. Floors change how much the body rises, and only walls change its
    /// heading.
    pub(super) fn slide_on_ground(
        &mut self,
        from: Vec3,
        ground: &Surface,
        motion: Vec3,
        ground_move: &mut GroundMove,
    ) {
        ground_move.position = from;
        let mut left = 1.0;
        let mut floor = ground.normal;
        let mut nudge = Vec3::ZERO;
        // Meeting a steep floor must not turn a stride into a leap.
        let longest = 2.0 * project_onto_floor(motion, floor).length();
        for _ in 0..MAX_SWEEPS {
            let wanted =
                project_onto_floor(ground_move.walls.clip(motion * left), floor).clamp_length(longest);
            let wanted = wanted + nudge * wanted.abs().max_element();
            let (fraction, hit) = self.advance(ground_move.position, wanted);
            ground_move.position += wanted * fraction;
            left *= 1.0 - fraction;
            let Some(hit) = &hit else { break };
            let is_new = if self.is_floor(hit, ground) {
                std::mem::replace(&mut floor, hit.normal).dot(hit.normal) < 1.0 - 1e-6
            } else {
                // The wall's normal is opposite to the horizontal direction in which a motion along the floor
                // enters it fastest.
                let wall = (hit.normal - floor * (hit.normal.y / floor.y)).horizontal().unit();
                ground_move.blocker.get_or_insert(*hit);
                // A step may be measured from ground that is a little higher than its plane would suggest.
                ground_move.may_be_at_step |=
                    self.height_above_ground(hit, ground) <= self.body.stats.step_height + 3.0 * SKIN;
                wall.is_some_and(|wall| {
                    ground_move.frame =
                        ground_move.frame.reject_from(wall) + self.receding_velocity(hit, wall);
                    ground_move.walls.add(wall)
                })
            };
            if !is_new {
                nudge += hit.normal * NUDGE;
            }
        }
    }

    /// Whether a hit is floor to walk onto. A wide round foot meets a tall edge at a gentle angle, but the
    /// edge must not act as a ramp.
    #[inline]
    fn is_floor(&self, hit: &Hit, ground: &Surface) -> bool {
        let is_too_high =
            || self.height_above_ground(hit, ground) > self.body.stats.step_height + HEIGHT_TOLERANCE;
        self.is_walkable(hit.normal) && !(hit.is_on_edge() && is_too_high())
    }

    #[inline]
    fn height_above_ground(&self, hit: &Hit, ground: &Surface) -> f64 {
        let sole = self.body.shape.sole_height(self.body.position, hit.point).unwrap_or(ground.point.y);
        hit.point.y - max(max(ground.point.y, ground.height_at(hit.point)), sole)
    }
}
