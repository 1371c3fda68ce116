//! The ways in which a level can be too much for a body: each with both of its measurements, its words, and the value
//! of the body's type that decides it. Failed expectations and `bodyc reach` both use these.

use bodyc_runtime::Shape;
use bodyc_sim::{Hit, Vec3};

use super::number_format::rounded;

/// A body needs this much more room than its own size, in metres: a skin on each side.
pub const SLACK: f64 = 0.01;

/// A measurement of the level, beside the body's limit that it exceeds. Lengths are in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Misfit {
    Headroom { room: f64, height: f64 },
    Opening { width: f64, body_width: f64 },
    Step { rise: f64, step_height: f64 },
    Ledge { rise: f64, jump_height: f64 },
    Shore { rise: f64, shore_height: f64 },
    Gap { width: f64, jump_length: f64 },
    Slope { degrees: f64, max_slope: f64 },
}

impl Misfit {
    /// Gives both measurements, with lengths rounded to `places` decimal places.
    pub fn describe(self, places: i32) -> String {
        let metres = |length: f64| format!("{} m", rounded(length, places));
        match self {
            Misfit::Headroom { room, height } => {
                format!("{} of headroom, and it is {} tall", metres(room), metres(height))
            }
            Misfit::Opening { width, body_width } => {
                format!("an opening {} wide, and it is {} wide", metres(width), metres(body_width))
            }
            Misfit::Step { rise, step_height } => {
                format!("a step of {}, and its `step_height` is {}", metres(rise), metres(step_height))
            }
            Misfit::Ledge { rise, jump_height } => {
                format!("a ledge {} up, and it jumps {}", metres(rise), metres(jump_height))
            }
            Misfit::Shore { rise, shore_height } => format!(
                "a shore {} above the surface, and its `shore_height` is {}",
                metres(rise),
                metres(shore_height)
            ),
            Misfit::Gap { width, jump_length } => {
                format!("a gap of {}, and its jump carries it {}", metres(width), metres(jump_length))
            }
            Misfit::Slope { degrees, max_slope } => {
                format!(
                    "a slope of {}°, and its `max_slope` is {}°",
                    rounded(degrees, 1),
                    rounded(max_slope, 1)
                )
            }
        }
    }

    /// The path of the value to change, for a body that has `shape` in `stance`.
    pub fn path(self, stance: &str, shape: Shape) -> String {
        match (self, shape) {
            (Misfit::Headroom { .. }, _) => height_path(stance, shape),
            (Misfit::Opening { body_width, .. }, Shape::Box { width, depth, .. }) => {
                let difference = |size: f32| (f64::from(size) - body_width).abs();
                stance_path(stance, if difference(depth) < difference(width) { "depth" } else { "width" })
            }
            (Misfit::Opening { .. }, _) => stance_path(stance, "radius"),
            (Misfit::Step { .. }, _) => "step_height".to_owned(),
            (Misfit::Ledge { .. } | Misfit::Gap { .. }, _) => "movement.jump_speed".to_owned(),
            (Misfit::Shore { .. }, _) => "movement.shore_height".to_owned(),
            (Misfit::Slope { .. }, _) => "max_slope".to_owned(),
        }
    }
}

/// The path of one of a stance's keys, as a type file writes it.
pub fn stance_path(stance: &str, key: &str) -> String {
    if stance == "stand" { format!("shape.{key}") } else { format!("stance.{stance}.{key}") }
}

pub fn height_path(stance: &str, shape: Shape) -> String {
    stance_path(stance, if matches!(shape, Shape::Sphere { .. }) { "radius" } else { "height" })
}

/// The height of one jump, under a downward acceleration of `gravity`.
pub fn jump_apex(jump_speed: f64, gravity: f64) -> f64 {
    if gravity > 0.0 { jump_speed * jump_speed / (2.0 * gravity) } else { 0.0 }
}

/// Looks for a pair of facing walls, one on each side of `origin`, that a body does not fit between. Returns both walls.
///
/// `ray` takes a start and a motion. `body_width` gives the body's width along a horizontal axis, which is at most `widest`.
pub fn narrow_opening(
    origin: Vec3,
    widest: f64,
    body_width: impl Fn(Vec3) -> f64,
    ray: impl Fn(Vec3, Vec3) -> Option<Hit>,
) -> Option<([Hit; 2], Misfit)> {
    let reach = widest + SLACK;
    compass().find_map(|direction| {
        let outward = heading_of(ray(origin, direction * reach)?.normal)?;
        let (walls, width) = walls_across(origin, outward, reach, &ray)?;
        let body_width = body_width(outward);
        (walls[1].normal.dot(outward) < -0.9 && width < body_width + SLACK)
            .then_some((walls, Misfit::Opening { width, body_width }))
    })
}

/// What is on each side of `origin` along `axis`, if both are within `reach`, and the distance between them.
pub fn walls_across(
    origin: Vec3,
    axis: Vec3,
    reach: f64,
    ray: impl Fn(Vec3, Vec3) -> Option<Hit>,
) -> Option<([Hit; 2], f64)> {
    let (one, other) = (ray(origin, axis * -reach)?, ray(origin, axis * reach)?);
    Some(([one, other], one.distance + other.distance))
}

/// Eight horizontal directions, evenly spaced.
pub fn compass() -> impl Iterator<Item = Vec3> {
    (0..8).map(|turn| {
        let (x, z) = libm::sincos((45.0 * f64::from(turn)).to_radians());
        Vec3::new(x, 0.0, z)
    })
}

/// The horizontal direction of `vector`, unless it is nearly vertical.
pub fn heading_of(vector: Vec3) -> Option<Vec3> {
    let level = Vec3 { y: 0.0, ..vector };
    level.unit().filter(|_| level.length() > 0.1 * vector.length())
}
