//! The fields that tune how things move and fall.

use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Movement {
    /// Its top speed on the ground, in m/s.
    #[schemars(range(min = 0))]
    pub speed: f64,
    /// Its upward speed at the start of a jump, in m/s.
    #[schemars(range(min = 0))]
    pub jump_speed: f64,
    /// The speed that it gains each second on the ground, as a multiple of the speed that it wants.
    #[schemars(range(min = 0))]
    pub accelerate: f64,
    /// The speed that it gains each second in the air, as a multiple of the speed that it wants.
    #[schemars(range(min = 0))]
    pub air_accelerate: f64,
    /// The speed that it loses each second on the ground, as a multiple of the speed that it has.
    #[schemars(range(min = 0))]
    pub friction: f64,
    /// Below this speed, in m/s, friction acts as it does at this speed, so that the body comes to rest.
    #[schemars(range(min = 0))]
    pub stop_speed: f64,
    /// Its top speed in a liquid, in m/s.
    #[schemars(range(min = 0))]
    pub swim_speed: f64,
    /// The most speed that it can want in the air, in m/s. 0 means no cap.
    #[schemars(range(min = 0))]
    pub air_speed_cap: f64,
    /// The multiplier for its speed while it sprints.
    #[schemars(range(min = 0))]
    pub sprint_speed: f64,
    /// The seconds that it can sprint for. 0 means for ever.
    #[schemars(range(min = 0))]
    pub stamina: f64,
    /// The seconds of stamina that it regains each second while it does not sprint.
    #[schemars(range(min = 0))]
    pub stamina_recovery: f64,
    /// Its top speed on a ladder, in m/s.
    #[schemars(range(min = 0))]
    pub climb_speed: f64,
    /// The speed that it loses each second in a liquid, as a multiple of the speed that it has.
    #[schemars(range(min = 0))]
    pub swim_friction: f64,
    /// How fast it sinks in a liquid that it cannot swim in, in m/s.
    #[schemars(range(min = 0))]
    pub sink_speed: f64,
    /// The highest ledge that it climbs out onto, in metres above the liquid's surface.
    #[schemars(range(min = 0))]
    pub shore_height: f64,
    /// How fast its eyes follow a step or a new stance: the share of their lag lost each second. 0 means at once.
    #[schemars(range(min = 0))]
    pub eye_catch_up: f64,
    /// How many more times it can jump before it lands.
    #[schemars(range(min = 0, max = 1000))]
    pub air_jumps: u32,
    /// Whether it flies instead of walking.
    pub fly: bool,
    /// Whether it can sprint.
    pub sprint: bool,
    /// Whether it jumps again on landing while jump stays held.
    pub auto_hop: bool,
    /// Whether it can walk on walls.
    pub wall_walk: bool,
    /// Whether it climbs, and does not swim, where a ladder stands in a liquid.
    pub prefer_ladders: bool,
    /// Whether it refuses drops deeper than its `step_height`.
    pub ledge_guard: bool,
}

impl Default for Movement {
    fn default() -> Movement {
        Movement {
            speed: 9.0,
            jump_speed: 7.6,
            accelerate: 10.0,
            air_accelerate: 1.0,
            friction: 6.0,
            stop_speed: 2.8,
            swim_speed: 4.5,
            air_speed_cap: 0.0,
            sprint_speed: 1.5,
            stamina: 6.0,
            stamina_recovery: 1.0,
            climb_speed: 3.0,
            swim_friction: 4.0,
            sink_speed: 3.0,
            shore_height: 1.2,
            eye_catch_up: 12.0,
            air_jumps: 0,
            fly: false,
            sprint: false,
            auto_hop: false,
            wall_walk: false,
            prefer_ladders: false,
            ledge_guard: false,
        }
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Rope {
    /// The speed of the hook, in m/s.
    #[schemars(range(min = 0))]
    pub speed: f64,
    /// The seconds that the hook flies before it has missed.
    #[schemars(range(min = 0))]
    pub timeout: f64,
    /// The acceleration toward an attached hook, in m/s².
    #[schemars(range(min = 0))]
    pub pull: f64,
    /// Within this many metres of the hook, the rope does not pull.
    #[schemars(range(min = 0))]
    pub slack: f64,
    /// Whether the hook holds on to other bodies.
    pub grabs_bodies: bool,
}

impl Default for Rope {
    fn default() -> Rope {
        Rope { speed: 60.0, timeout: 1.0, pull: 45.0, slack: 1.5, grabs_bodies: false }
    }
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Fall {
    /// The fastest landing that does no harm, in m/s. Under the usual gravity, 14 is a fall of 4.3 m.
    #[schemars(range(min = 0))]
    pub safe_speed: f64,
    /// The damage for each m/s above `safe_speed`.
    #[schemars(range(min = 0))]
    pub damage: f64,
    /// A landing counts as the fastest that it fell in this many seconds before.
    #[schemars(range(min = 0, max = 0.2))]
    pub window: f64,
}

impl Default for Fall {
    fn default() -> Fall {
        Fall { safe_speed: 14.0, damage: 5.0, window: 0.1 }
    }
}
