//! Works out why a body was stopped. This runs only when a game asks, so ticks do not pay for it.

use super::{HEIGHT_TOLERANCE, SKIN, Surroundings};
use crate::body::{Block, Body, Surface};
use crate::math::{Vec3, clamp};
use crate::thing::Kind;

/// What stopped a body in the last tick, or turned it aside.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Blocked {
    /// Where the body met the obstacle. At a ledge, this is the ground.
    pub surface: Surface,
    /// Why the body could not get past.
    pub obstacle: Obstacle,
}

/// Why a body could not get past something.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Obstacle {
    /// A wall.
    Wall,
    /// Ground of this many degrees, which is over the body's `max_slope`.
    Slope(f64),
    /// A step of this many metres, which is over the body's `step_height`.
    Step(f64),
    /// A ceiling this many metres above the ground, which is too low for the body.
    Headroom(f64),
    /// The body has `ledge_guard`, and the drop is deeper than its `step_height`.
    Ledge,
    /// Another body, whose type's `stops` has `bodies`.
    Body,
}

/// A ledge or an overhang that sticks out of a wall by less than this, in metres, is part of the wall.
const MAX_TRIM_DEPTH: f64 = 0.15;

pub(crate) fn block_reason(body: &Body, block: &Block, surroundings: &Surroundings<'_>) -> Blocked {
    let obstacle =
        if block.is_ledge { Obstacle::Ledge } else { obstacle(body, &block.surface, surroundings) };
    Blocked { surface: block.surface, obstacle }
}

fn obstacle(body: &Body, surface: &Surface, surroundings: &Surroundings<'_>) -> Obstacle {
    if surface.thing.kind() == Kind::Body {
        return Obstacle::Body;
    }
    let base = body.motor.ground.map_or(body.position.y, |ground| ground.point.y);
    let height = body.shape.height();
    let stats = &body.stats;
    let inward = -surface.normal.horizontal().unit().unwrap_or_default();
    let behind = surface.point + inward * SKIN;
    let is_wall_at = |height: f64| {
        let found =
            surroundings.ray((surface.point - inward * SKIN).with_y(height), inward, MAX_TRIM_DEPTH + SKIN);
        inward != Vec3::ZERO && found.is_some_and(|hit| hit.distance > 0.0 && hit.normal.y.abs() < 0.1)
    };
    // A ray from inside a mesh finds its far side, so only a face that can be seen from the body counts.
    let headroom_over = |floor: f64| {
        let low = behind.with_y(floor + SKIN);
        let is_open =
            (low - body.position.with_y(low.y)).direction_and_length().is_none_or(|(direction, length)| {
                surroundings.ray(body.position.with_y(low.y), direction, length).is_none()
            });
        let ceiling =
            surroundings.ray(low, Vec3::Y, height + SKIN).filter(|hit| is_open && hit.distance > 0.0);
        let ceiling = ceiling.filter(|hit| !is_wall_at((floor + hit.point.y) / 2.0));
        ceiling.map(|hit| Obstacle::Headroom(hit.point.y - floor))
    };
    if let Some(headroom) = headroom_over(base) {
        return headroom;
    }
    let step_top = behind.with_y(base + stats.step_height + SKIN);
    let top = surroundings
        .surface_below(step_top, base + HEIGHT_TOLERANCE)
        .or_else(|| surroundings.surface_below(behind.with_y(base + height), base + HEIGHT_TOLERANCE));
    match top {
        Some(top) if top.point.y - base > stats.step_height && is_wall_at(top.point.y + MAX_TRIM_DEPTH) => {
            Obstacle::Wall
        }
        Some(top) if top.normal.y < stats.least_up => {
            Obstacle::Slope(libm::acos(clamp(top.normal.y, 0.0, 1.0)).to_degrees())
        }
        Some(top) if top.point.y - base > stats.step_height + HEIGHT_TOLERANCE => {
            Obstacle::Step(top.point.y - base)
        }
        Some(top) => {
            let ceiling =
                surroundings.ray(body.centre(), Vec3::Y, top.point.y + height + 2.0 * SKIN - body.centre().y);
            let overhead = ceiling.map(|hit| Obstacle::Headroom(hit.point.y - top.point.y));
            headroom_over(top.point.y).or(overhead).unwrap_or(Obstacle::Wall)
        }
        None => Obstacle::Wall,
    }
}
