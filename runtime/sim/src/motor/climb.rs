//! Climbing ladders.

use super::Ladder;
use crate::math::{Vec3, clamp, max, min};
use crate::moving::{Mover, SKIN};

/// How far a climber leans out to pass a lip. It clears 0.1 m even when it leans 22.5° off the best way.
pub(super) const LIP_CLEARANCE: f64 = 0.125;
/// A wall within this distance along a climber's wish is the wall that it pushes against.
const WALL_REACH: f64 = 0.25;

impl Mover<'_> {
    /// `blocker` is the normal of what the body ran into in the last tick.
    pub(super) fn climb(&mut self, ladder: &Ladder, blocker: Option<Vec3>) -> Option<f64> {
        let limit = self.body.modified_speed(self.archetype.movement.climb_speed.into());
        self.body.clear_fall_speeds();
        self.body.motor.air_jumps_used = 0;
        let wall = self.wall_ahead(limit);
        if self.is_jump_fresh() {
            self.body.motor.ignores_ladders = true;
            let away = wall.or(blocker).unwrap_or(-self.body.view.forward).horizontal() * limit;
            return self.leap(away + Vec3::up(self.archetype.movement.jump_speed.into()));
        }
        let wish = self.ladder_wish(limit);
        let rise = self.ladder_rise(wish, wall, limit);
        // A descending body moves only vertically, so that walking off the top does not carry it past the
        // ladder.
        let is_descending = rise < -0.3 && self.body.motor.ground.is_none();
        let velocity = if is_descending {
            Vec3::up(-min(if self.is_looking_down() { -rise } else { wish.length() }, 1.0))
        } else {
            wish.with_y(rise)
        } * limit;
        let outward = wall.and_then(|wall| wall.horizontal().unit());
        let velocity = self.stop_at_top(velocity, ladder.top, outward);

        if let Some(leaned) = self.pass_lip(velocity.y * self.timestep.seconds, outward) {
            let direct_velocity = self.set_velocity(velocity.horizontal().reject_from(leaned));
            self.move_without_gravity(direct_velocity);
            self.body.motor.velocity.y = velocity.y;
        } else {
            let direct_velocity = self.set_velocity(velocity);
            self.move_without_gravity(direct_velocity);
        }
        // A body that has reached the ground walks off, and is not thrown by what is left of its climb.
        if self.body.motor.ground.is_some() {
            self.body.motor.momentum.y = 0.0;
        }
        self.body.clear_fall_speeds();
        None
    }

    /// The wish on a ladder. A player who looks down descends whichever way it steers, so that it can back
    /// onto the ladder.
    pub(super) fn ladder_wish(&self, top_speed: f64) -> Vec3 {
        let level = self.horizontal_wish(top_speed);
        if self.is_looking_down() && level != Vec3::ZERO {
            level.with_y(-level.length())
        } else {
            self.free_wish(top_speed)
        }
    }

    /// The upward speed that `wish` and a push against `wall` ask for, as a fraction of `top_speed`.
    pub(super) fn ladder_rise(&self, wish: Vec3, wall: Option<Vec3>, top_speed: f64) -> f64 {
        clamp(wish.y + wall.map_or(0.0, |wall| self.wall_climb_input(wall, top_speed)), -1.0, 1.0)
    }

    /// The normal of the wall that a climber's wish pushes against.
    pub(super) fn wall_ahead(&mut self, top_speed: f64) -> Option<Vec3> {
        self.wall_along(self.body.position, self.horizontal_wish(top_speed).unit()? * WALL_REACH)
    }

    fn wall_along(&mut self, from: Vec3, motion: Vec3) -> Option<Vec3> {
        let mut hit = self.advance(from, motion).1?;
        if self.is_walkable(hit.normal) && hit.is_on_edge() {
            // A round foot meets the top of a lip before the wall above it.
            hit = self.advance(from.with_y(hit.point.y + SKIN), motion).1?;
        }
        Some(hit.normal).filter(|&normal| !self.is_walkable(normal))
    }

    /// Keeps a climber from rising off the ladder's top, unless it needs that hop to get onto a ledge. With
    /// nothing to land on, it would only fall back and climb off again.
    fn stop_at_top(&mut self, velocity: Vec3, top: f64, outward: Option<Vec3>) -> Vec3 {
        let room = max(top + SKIN - self.body.position.y, 0.0) / self.timestep.seconds;
        if velocity.y <= room {
            return velocity;
        }
        let stopped = velocity.with_y(room);
        let Some(outward) = outward else { return stopped };
        // The last fifth of a hop is needed to get over the edge.
        let hop = 0.8 * velocity.y * velocity.y / (2.0 * max(-self.gravity_acceleration().y, 1.0));
        let inward = outward * -self.body.shape.radius();
        let feet = self.body.position;
        if self.wall_along(feet.with_y(top + SKIN), inward).is_none() {
            stopped
        } else if self.wall_along(feet.with_y(top + SKIN + hop), inward).is_none() {
            velocity
        } else {
            stopped.reject_from(outward)
        }
    }

    /// If a lip is in the way of moving up by `rise`, or down, takes the body out, along and back in. Returns
    /// the direction in which it leaned.
    fn pass_lip(&mut self, rise: f64, outward: Option<Vec3>) -> Option<Vec3> {
        let feet = self.body.position;
        self.advance(feet, Vec3::up(rise)).1?;
        // A round end meets a lip early, and must be able to pass all of it.
        let passage = Vec3::up(rise + self.convex.rounding().copysign(rise));
        // A body that pushes at no wall does not know which way is out, so it tries eight.
        let ahead = outward.unwrap_or(-self.body.view.forward);
        let side = ahead.cross(Vec3::Y);
        let ways = [ahead, -ahead, side, -side, ahead + side, ahead - side, side - ahead, -side - ahead];
        let ways = ways.into_iter().take(if outward.is_some() { 1 } else { 8 }).filter_map(Vec3::unit);
        let detours = ways.filter_map(|way| {
            let lean = way * LIP_CLEARANCE;
            let lean = lean * self.advance(feet, lean).0;
            if self.advance(feet + lean, passage).1.is_some() {
                return None;
            }
            let beyond = feet + lean + Vec3::up(rise);
            Some((way, beyond - lean * self.advance(beyond, -lean).0))
        });
        let distance = |(_, position): &(Vec3, Vec3)| (*position - feet).length_squared();
        let (way, position) = detours.min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        self.body.position = position;
        Some(way)
    }

    /// Jumps off a ladder or a wall.
    pub(super) fn leap(&mut self, velocity: Vec3) -> Option<f64> {
        self.body.motor.momentum = velocity;
        self.body.motor.is_jump_spent = true;
        // A jump lets go on purpose, so the next hold need not wait.
        self.body.motor.held_ticks = 0;
        self.fall(Vec3::ZERO, Vec3::ZERO)
    }
}
