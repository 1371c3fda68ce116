//! Chooses the value of a body's type that is to blame for a failed expectation.

use bodyc_sim::{Cause, Mode, Thing, Vec3};

use super::blockage::BlockCause;
use super::misfit::{height_path, stance_path};
use super::state::SceneState;
use crate::diagnostic::TypeValue;
use crate::language::scene::Expectation;

/// An obstacle that has stopped blocking a body is still to blame while the body is within this many metres of where it was
/// stopped, measured along the ground.
const NEAR: f64 = 1.0;

impl SceneState {
    /// `key` is the expectation's key that does not hold, such as `at.z`.
    pub(super) fn value_to_blame(
        &self,
        thing: Thing,
        expected: &Expectation,
        key: &str,
    ) -> Option<TypeValue> {
        let body = self.simulation().body(thing).ok()?;
        let thing_history = self.history.of(thing)?;
        let stance = self.instance.stance_name(&body);
        let key = key.split('.').next()?;
        let is_speed = ["speed", "ground_speed", "velocity"].contains(&key);
        let is_place = ["at", "min", "max", "stands_on", "touched", "part", "material", "mode", "grounded"]
            .contains(&key);
        let blockage = thing_history.blockage.as_ref().filter(|blockage| {
            let moved = Vec3 { y: 0.0, ..body.position() - blockage.feet };
            let is_climb = matches!(blockage.cause, BlockCause::Climbing(_));
            (is_place || is_speed) && !is_climb && (blockage.ticks[1] == self.tick || moved.length() < NEAR)
        });
        if let Some(blockage) = blockage {
            return blockage.value.clone();
        }
        let cause = thing_history.damage.as_ref().map(|damage| damage.cause);
        let is_moving = body.velocity() != Vec3::ZERO;
        let is_too_slow = is_place && self.remaining_distance(thing, expected).is_some();
        let path = match (key, cause, body.mode()) {
            ("health" | "alive", Some(Cause::Fall), _) => "fall.safe_speed".to_owned(),
            ("health" | "alive", Some(Cause::Drowning), _) | ("breath", ..) => "breath".to_owned(),
            ("stamina", ..) => "movement.stamina".to_owned(),
            ("height", ..) if !body.is_waiting() => height_path(stance, body.shape()),
            ("eye_height", ..) => stance_path(stance, "eye_height"),
            (.., Mode::Climb) if is_moving && (is_speed || is_place) => "movement.climb_speed".to_owned(),
            (.., Mode::Swim) if is_too_slow || (is_moving && is_speed) => "movement.swim_speed".to_owned(),
            (.., Mode::Foot) if is_too_slow || (is_moving && is_speed && body.is_grounded()) => {
                "movement.speed".to_owned()
            }
            _ => return None,
        };
        self.instance.type_value(thing, path)
    }
}
