//! The units that people write after a number, and the fields that are measured in each.

use crate::language::name::fold_id;

#[derive(PartialEq, Eq)]
pub(super) struct Unit {
    spellings: &'static [&'static str],
    keys: &'static [&'static str],
}

impl Unit {
    pub fn is_spelt(&self, written: &str) -> bool {
        // A capital M stands for a million.
        written != "M" && self.spellings.iter().any(|spelling| spelling.eq_ignore_ascii_case(written))
    }
}

const METRES: Unit = Unit {
    spellings: &["m", "metres", "meters"],
    keys: &[
        "width",
        "height",
        "depth",
        "radius",
        "at",
        "eye_height",
        "step_height",
        "range",
        "min",
        "max",
        "from",
        "to",
        "teleport",
        "respawn",
        "distance",
    ],
};
const KILOGRAMS: Unit = Unit { spellings: &["kg"], keys: &["mass"] };
pub(super) const SECONDS: Unit =
    Unit { spellings: &["s", "sec", "secs", "seconds"], keys: &["duration", "breath"] };
const DEGREES: Unit = Unit {
    spellings: &["°", "deg", "degrees"],
    keys: &["max_slope", "field_of_view", "rotation", "yaw", "pitch"],
};
const METRES_A_SECOND: Unit = Unit {
    spellings: &["m/s"],
    keys: &[
        "speed",
        "jump_speed",
        "stop_speed",
        "swim_speed",
        "air_speed_cap",
        "velocity",
        "current",
        "ground_speed",
    ],
};
pub(super) const TICKS: Unit = Unit { spellings: &[], keys: &["tick", "ticks", "until"] };

/// The unit of a field, given the ids of its keys from the top of the file. Only that unit is safe to drop:
/// `duration = 5m` does not mean five seconds.
pub(super) fn of_field(mut keys: &[u64]) -> Option<&'static Unit> {
    let is_any = |id: &u64, names: &[&str]| names.iter().any(|name| fold_id(name) == *id);
    // A game's own fields have whatever units it likes, and a multiplier has none.
    if is_any(keys.first()?, &["field"]) || keys.iter().any(|key| is_any(key, &["data", "multiply"])) {
        return None;
    }
    // In an expectation, a range or an axis has the unit of its field, as in `velocity.y.max`.
    if is_any(keys.first()?, &["expect"]) {
        keys = &keys[..keys.len().min(2)];
    }
    let (key, tables) = keys.split_last()?;
    // The `speed` of a status, a stance or a scene's body is a multiplier.
    let is_a_real_speed = match tables {
        [table] => is_any(table, &["expect"]),
        [_, .., outer, table] => {
            is_any(table, &["movement", "rope"]) && !is_any(outer, &["stance", "status"])
        }
        _ => false,
    };
    if is_any(key, &["speed"]) && !is_a_real_speed {
        return None;
    }
    [&METRES, &KILOGRAMS, &SECONDS, &DEGREES, &METRES_A_SECOND, &TICKS]
        .into_iter()
        .find(|unit| is_any(key, unit.keys))
}

/// The factor that converts a unit which bodyc does not use to the one that it does.
pub(super) fn conversion_factor(written: &str) -> Option<f64> {
    Some(match written.to_lowercase().as_str() {
        "km" => 1000.0,
        "min" => 60.0,
        "lb" => 0.453_592_37,
        "ft" => 0.3048,
        "in" => 0.0254,
        "cm" => 0.01,
        "mm" | "g" | "ms" => 0.001,
        _ => return None,
    })
}
