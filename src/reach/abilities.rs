//! What the search knows about a body's size and powers. It uses these to choose moves, and never to judge them.

use bodyc_runtime::fields::bodies;
use bodyc_runtime::{Fall, Id, Movement, Rope, Shape, Turn};
use bodyc_sim::{BodyView, Bounds, Convex, Mode, Rotation, Steer, Vec3, least_up};

use super::vectors::{facing, up, yaw_of};
use crate::language::FieldValues;
use crate::scene::jump_apex;

pub const CROUCH: Id = Id::of("crouch");
pub const SWIM: Id = Id::of("swim");

/// The most air jumps that are used between two landings.
const MAX_AIR_JUMPS: u32 = 64;

/// A stance's shape, after every scale.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outline {
    pub shape: Shape,
    /// The shape's width, height and depth.
    pub size: Vec3,
    /// Whether the space that it fills depends on the way that the body faces.
    pub turns: bool,
    /// The stance's multiplier for speed.
    pub speed: f64,
}

impl Outline {
    pub fn of(body: &BodyView<'_>, stance: Id) -> Outline {
        let stance = body.wears().stance(stance);
        let scaled = |length: f32| (f64::from(length) * body.scale()) as f32;
        let shape = match stance.shape() {
            Shape::Capsule { height, radius } => {
                Shape::Capsule { height: scaled(height), radius: scaled(radius) }
            }
            Shape::Cylinder { height, radius } => {
                Shape::Cylinder { height: scaled(height), radius: scaled(radius) }
            }
            Shape::Sphere { radius } => Shape::Sphere { radius: scaled(radius) },
            Shape::Box { width, height, depth } => {
                Shape::Box { width: scaled(width), height: scaled(height), depth: scaled(depth) }
            }
            other => other,
        };
        let bounds = Convex::shape(shape, Vec3::ZERO, Rotation::NONE).bounds();
        let turns = matches!(shape, Shape::Box { .. }) && stance.turn() != Turn::None;
        Outline { shape, size: bounds.max - bounds.min, turns, speed: stance.speed().into() }
    }

    /// The farthest that it reaches sideways from its feet.
    pub fn radius(&self) -> f64 {
        match self.shape {
            Shape::Box { .. } => libm::hypot(self.size.x, self.size.z) / 2.0,
            _ => self.size.x / 2.0,
        }
    }

    /// The yaw at which it is narrowest for travel along `heading`.
    pub fn yaw_for(&self, heading: Vec3) -> f64 {
        yaw_of(if self.turns && self.size.x > self.size.z { heading.cross(Vec3::Y) } else { heading })
    }

    /// How far it reaches from its middle along a horizontal or vertical `axis`.
    pub fn half_extent(&self, axis: Vec3, yaw: f64) -> f64 {
        if axis.y != 0.0 {
            return self.size.y / 2.0;
        }
        let Shape::Box { .. } = self.shape else { return self.size.x / 2.0 };
        let ahead = if self.turns { facing(yaw) } else { Vec3::Z };
        (ahead.cross(Vec3::Y).dot(axis).abs() * self.size.x + ahead.dot(axis).abs() * self.size.z) / 2.0
    }

    pub fn at(&self, feet: Vec3, yaw: f64) -> Convex {
        let rotation = if self.turns { Rotation::from_yaw(yaw) } else { Rotation::NONE };
        Convex::shape(self.shape, feet + up(self.size.y / 2.0), rotation)
    }

    /// Bounds around it at any yaw.
    pub fn bounds(&self, feet: Vec3) -> Bounds {
        let half = Vec3::new(self.radius(), 0.0, self.radius());
        Bounds::new(feet - half, feet + half + up(self.size.y))
    }
}

fn is_default(rope: &Rope) -> bool {
    let numbers =
        [("speed", rope.speed), ("timeout", rope.timeout), ("pull", rope.pull), ("slack", rope.slack)];
    let default = |name| FieldValues::default().number(bodies::TABLE.spec("rope", name)) as f32;
    !rope.grabs_bodies && numbers.iter().all(|&(name, value)| value == default(name))
}

#[derive(Clone, Debug)]
pub struct Abilities {
    pub is_player: bool,
    pub stand: Outline,
    /// `None` unless crouching makes the body smaller.
    pub crouch: Option<Outline>,
    pub swim: Outline,
    pub movement: Movement,
    pub fall: Fall,
    pub rope: Rope,
    /// Whether its type changes a `rope` field, which shows that the game gives it one.
    pub has_own_rope: bool,
    pub is_immovable: bool,
    /// The multiplier for speed that its statuses and overrides give.
    pub speed_factor: f64,
    /// The downward acceleration, in m/s².
    pub gravity: f64,
    pub step_height: f64,
    pub max_slope: f64,
    /// The least Y of the normal of ground that it can stand on.
    pub least_up: f64,
    pub health: f64,
    pub breath: f64,
}

impl Abilities {
    pub fn of(body: &BodyView<'_>, status_speed: f64, gravity: Vec3) -> Abilities {
        let worn = body.wears();
        let movement = worn.movement();
        let stand = Outline::of(body, Id::STAND);
        let is_smaller = |other: &Outline| other.size.y < stand.size.y || other.radius() < stand.radius();
        let max_slope = body.max_slope();
        Abilities {
            is_player: body.steer() == Steer::Player,
            stand,
            crouch: Some(Outline::of(body, CROUCH)).filter(is_smaller),
            swim: Outline::of(body, SWIM),
            movement,
            fall: worn.fall(),
            rope: worn.rope(),
            has_own_rope: !is_default(&worn.rope()),
            is_immovable: worn.physics().immovable,
            speed_factor: status_speed * body.differences().speed.unwrap_or(1.0),
            gravity: if worn.physics().gravity {
                -gravity.y * f64::from(movement.gravity_scale)
            } else {
                0.0
            },
            step_height: body.step_height(),
            max_slope,
            least_up: least_up(max_slope),
            health: body.greatest_health(),
            breath: worn.breath().into(),
        }
    }

    pub fn outline(&self, mode: Mode, crouch: bool) -> &Outline {
        match &self.crouch {
            _ if mode == Mode::Swim => &self.swim,
            Some(outline) if crouch => outline,
            _ => &self.stand,
        }
    }

    /// The speed that a wish of length 1 asks for, before the stance's multiplier.
    pub fn top_speed(&self, mode: Mode, sprint: bool) -> f64 {
        let movement = &self.movement;
        let speed = match mode {
            Mode::Swim => movement.swim_speed,
            Mode::Climb => movement.climb_speed,
            _ if sprint && movement.sprint => movement.speed * movement.sprint_speed,
            _ => movement.speed,
        };
        f64::from(speed) * self.speed_factor
    }

    /// The most jumps that it makes between two landings.
    pub fn max_jumps(&self) -> u32 {
        1 + self.movement.air_jumps.min(MAX_AIR_JUMPS)
    }

    /// The height of one jump.
    pub fn apex(&self) -> f64 {
        if self.speed_factor > 0.0 { jump_apex(self.movement.jump_speed.into(), self.gravity) } else { 0.0 }
    }

    /// How far crouching in the air pulls its feet up.
    pub fn tuck(&self) -> f64 {
        let crouch = self.crouch.filter(|_| self.movement.crouch_jump);
        crouch.map_or(0.0, |crouch| (self.stand.size.y - crouch.size.y).max(0.0))
    }

    /// The highest that its feet get above the ground, with every jump that it has.
    pub fn jump_height(&self) -> f64 {
        self.apex() * f64::from(self.max_jumps()) + self.tuck()
    }

    /// The seconds until it comes down to `rise` above its take-off. Each of the jumps gains an equal share of
    /// the height, which keeps it longest in the air.
    pub fn flight_time(&self, rise: f64, jumps: u32) -> f64 {
        let (speed, jumps) = (f64::from(self.movement.jump_speed), f64::from(jumps));
        let landing_speed = (speed * speed - 2.0 * self.gravity * rise / jumps).max(0.0).sqrt();
        jumps * (speed + landing_speed) / self.gravity
    }

    /// The highest that its feet can be above its take-off, once it has gone `distance` through the air.
    pub fn highest_after(&self, distance: f64) -> f64 {
        let jumps = f64::from(self.max_jumps());
        let speed = f64::from(self.movement.jump_speed);
        let time = distance / self.top_speed(Mode::Foot, true) - f64::from(self.movement.coyote_time);
        let time = (time / jumps).max(speed / self.gravity);
        jumps * (speed - self.gravity * time / 2.0) * time + self.tuck()
    }

    /// The most speed that a player gains by ideal strafe-jumping, on open ground that is `breadth` metres across.
    pub fn strafing_speed(&self, breadth: f64) -> f64 {
        let Movement { speed, air_accelerate, air_speed_cap, .. } = self.movement;
        let acceleration = f64::from(air_accelerate * speed);
        let wish = f64::from(air_speed_cap.map_or(speed, |cap| cap.min(speed)));
        let run_speed = self.top_speed(Mode::Foot, true);
        let length = breadth + run_speed * self.flight_time(0.0, self.max_jumps());
        // The square of the speed grows by at most 2 × wish × acceleration each second.
        let in_a_line = libm::cbrt(run_speed * run_speed * run_speed + 3.0 * wish * acceleration * length);
        // A body that hops in a circle gains speed until it cannot turn tightly enough.
        in_a_line.max((acceleration * breadth / 2.0).sqrt())
    }

    /// The health that a fall of this many metres takes.
    pub fn fall_damage(&self, drop: f64) -> f64 {
        let speed = (2.0 * self.gravity * drop).max(0.0).sqrt();
        (speed - f64::from(self.fall.safe_speed)).max(0.0) * f64::from(self.fall.damage)
    }
}
