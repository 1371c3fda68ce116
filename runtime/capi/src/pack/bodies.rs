//! Body types and their stances.

use bodyc_runtime::{self as runtime, Body, Stance};

use super::Pack;
use crate::boundary::{Code, Handle, List, Out, growing};
use crate::shape::Shape;
use crate::values::{Bool, Id, Text};

/// What only a body type has. The fields of its `movement` have no prefix.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct BodyInfo {
    pub size: u64,
    /// The type that a status's `override` made this one from, if any.
    pub base_type: Id,
    // Generated: the first fields of `BodyInfo`.
    /// The tallest step that it walks up, in metres. By default, a fifth of its standing height.
    pub step_height: f32,
    /// The steepest ground that it stands on, in degrees.
    pub max_slope: f32,
    /// The body's full health. When a swap or a status changes this value, a living body keeps the same share of
    /// its health.
    pub health: f32,
    /// The colour of its blood. It is sRGB, as 0xRRGGBB.
    pub blood: u32,
    /// How long the body can hold its breath, in seconds.
    pub breath: f32,
    /// The damage that it takes each second once its breath has run out.
    pub drown_damage: f32,
    /// How far it sees, in metres.
    pub sight_range: f32,
    /// The width of the body's view from one edge to the other, in degrees.
    pub field_of_view: f32,
    /// Its top speed on the ground, in m/s, before the multipliers of its stance and statuses.
    pub speed: f32,
    /// Its upward speed at the start of a jump, in m/s.
    pub jump_speed: f32,
    /// How quickly a player speeds up on the ground. Each second, the body gains this many times the speed that
    /// it is trying to reach.
    pub accelerate: f32,
    /// How quickly a player speeds up in the air. Each second, the body gains this many times the speed that it
    /// is trying to reach.
    pub air_accelerate: f32,
    /// How quickly the body slows down on the ground. Speed is lost at a rate of this many times the current
    /// speed each second.
    pub friction: f32,
    /// A speed in m/s. Friction brakes a slower body as hard as if the body were moving at this speed, so a
    /// higher value gives a sharper stop.
    pub stop_speed: f32,
    /// Steering in the air adds no speed once the body moves this fast in the steered direction, in m/s. 0 means
    /// no cap.
    pub air_speed_cap: crate::values::Maybe,
    /// Its top speed in a liquid, in m/s.
    pub swim_speed: f32,
    /// The multiplier for its speed while it sprints.
    pub sprint_speed: f32,
    /// The seconds that it can sprint for. 0 means for ever.
    pub stamina: f32,
    /// The seconds of stamina that the body regains for each second without sprinting.
    pub stamina_recovery: f32,
    /// Its top speed on a ladder, in m/s.
    pub climb_speed: f32,
    /// How quickly the body slows down in a liquid. Speed is lost at a rate of this many times the current speed
    /// each second.
    pub swim_friction: f32,
    /// The speed at which the body sinks in a liquid that is not in `swims_in`, in m/s.
    pub sink_speed: f32,
    /// The highest ledge that it climbs out onto, in metres above the liquid's surface.
    pub shore_height: f32,
    /// How quickly the eyes catch up after a step or a change of stance. They move at this many times the
    /// remaining distance each second. 0 means at once.
    pub eye_catch_up: f32,
    /// How many extra jumps the body can make in the air. 1 gives a double jump.
    pub air_jumps: u32,
    /// Whether it flies instead of walking.
    pub fly: Bool,
    /// Whether it can sprint.
    pub sprint: Bool,
    /// Whether it jumps again on landing while jump stays held.
    pub auto_hop: Bool,
    /// Whether it can walk on walls.
    pub wall_walk: Bool,
    /// Whether the body climbs instead of swimming where a ladder stands in a liquid.
    pub prefer_ladders: Bool,
    /// Whether the body refuses to walk off a drop that is deeper than its `step_height`.
    pub ledge_guard: Bool,
    /// The speed of the hook, in m/s.
    pub rope_speed: f32,
    /// How long the hook flies before the shot counts as a miss, in seconds.
    pub rope_timeout: f32,
    /// The acceleration toward an attached hook, in metres per second squared.
    pub rope_pull: f32,
    /// Within this many metres of the hook, the rope does not pull.
    pub rope_slack: f32,
    /// Whether the hook holds on to other bodies.
    pub rope_grabs_bodies: Bool,
    // End of generated.
    /// How many stances it has.
    pub stance_count: u32,
    // Generated: the later fields of `BodyInfo`.
    /// How long the body can still jump after walking off a ledge, in seconds.
    pub coyote_time: f32,
    /// A press of jump up to this many seconds before landing makes the body jump on landing, even if the button
    /// has been released.
    pub jump_buffer: f32,
    /// The share of a jump's upward speed that is lost when the button is released, so that a tap makes a low
    /// jump.
    pub jump_cut: f32,
    /// A multiplier for the gravity that acts on the body.
    pub gravity_scale: f32,
    /// Whether crouching in the air pulls its feet up, so that it can reach a higher ledge.
    pub crouch_jump: Bool,
    pub reserved20: u32,
    // End of generated.
}

/// How a body's shape follows the way that it faces.
#[derive(Clone, Copy)]
#[repr(u32)]
pub enum Turn {
    /// It stays axis-aligned.
    None = 0,
    /// It turns about Y.
    Yaw = 1,
    /// It turns about Y, and pitches to the ground under it.
    Slope = 2,
}

/// A body's shape while it stands, crouches, swims or does whatever else the game names.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct StanceInfo {
    pub size: u64,
    pub id: Id,
    pub name: Text,
    /// What the body moves as. It stands on the body's origin.
    pub shape: Shape,
    pub turn: Turn,
    // Generated: the first fields of `StanceInfo`.
    /// The height of the eyes, in metres. In `shape`, the default is 0.9 of the height. In another stance, the
    /// default is the same share of the height as when standing.
    pub eye_height: f32,
    /// A multiplier for the body's speed in this stance.
    pub speed: f32,
    // End of generated.
    /// Whether some part says how it lies in this stance. If none does, they all follow its height.
    pub is_posed: Bool,
    // Generated: the later fields of `StanceInfo`.
    // End of generated.
}

growing!(BodyInfo.stance_count, StanceInfo.is_posed);

pub(super) fn rgb([red, green, blue]: [u8; 3]) -> u32 {
    u32::from_be_bytes([0, red, green, blue])
}

impl From<Body<'_>> for BodyInfo {
    fn from(body: Body<'_>) -> BodyInfo {
        BodyInfo {
            size: 0,
            base_type: body.base().map(|base| base.id()).into(),
            // Generated: the values of `BodyInfo`.
            step_height: body.step_height(),
            max_slope: body.max_slope(),
            health: body.health(),
            blood: super::bodies::rgb(body.blood()),
            breath: body.breath(),
            drown_damage: body.drown_damage(),
            sight_range: body.sight().range,
            field_of_view: body.sight().field_of_view,
            speed: body.movement().speed,
            jump_speed: body.movement().jump_speed,
            accelerate: body.movement().accelerate,
            air_accelerate: body.movement().air_accelerate,
            friction: body.movement().friction,
            stop_speed: body.movement().stop_speed,
            air_speed_cap: body.movement().air_speed_cap.into(),
            swim_speed: body.movement().swim_speed,
            sprint_speed: body.movement().sprint_speed,
            stamina: body.movement().stamina,
            stamina_recovery: body.movement().stamina_recovery,
            climb_speed: body.movement().climb_speed,
            swim_friction: body.movement().swim_friction,
            sink_speed: body.movement().sink_speed,
            shore_height: body.movement().shore_height,
            eye_catch_up: body.movement().eye_catch_up,
            air_jumps: body.movement().air_jumps,
            fly: body.movement().fly.into(),
            sprint: body.movement().sprint.into(),
            auto_hop: body.movement().auto_hop.into(),
            wall_walk: body.movement().wall_walk.into(),
            prefer_ladders: body.movement().prefer_ladders.into(),
            ledge_guard: body.movement().ledge_guard.into(),
            rope_speed: body.rope().speed,
            rope_timeout: body.rope().timeout,
            rope_pull: body.rope().pull,
            rope_slack: body.rope().slack,
            rope_grabs_bodies: body.rope().grabs_bodies.into(),
            coyote_time: body.movement().coyote_time,
            jump_buffer: body.movement().jump_buffer,
            jump_cut: body.movement().jump_cut,
            gravity_scale: body.movement().gravity_scale,
            crouch_jump: body.movement().crouch_jump.into(),
            reserved20: 0,
            // End of generated.
            stance_count: body.stances().len() as u32,
        }
    }
}

impl From<Stance<'_>> for StanceInfo {
    fn from(stance: Stance<'_>) -> StanceInfo {
        StanceInfo {
            size: 0,
            id: stance.id().into(),
            name: stance.name().into(),
            shape: stance.shape().into(),
            turn: match stance.turn() {
                runtime::Turn::None => Turn::None,
                runtime::Turn::Yaw => Turn::Yaw,
                runtime::Turn::Slope => Turn::Slope,
                _ => Turn::None,
            },
            // Generated: the values of `StanceInfo`.
            eye_height: stance.eye_height(),
            speed: stance.speed(),
            // End of generated.
            is_posed: stance.is_posed().into(),
        }
    }
}

/// What a body type has beyond `bodyc_pack_type`.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_pack_body(pack: Handle<Pack>, type_id: Id, info: Out<BodyInfo>) -> Code {
    pack.read_pack(|pack| info.put(pack.body(type_id.get())?))
}

/// One of a body type's stances, or `stand` if it lacks that one.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_pack_stance(
    pack: Handle<Pack>,
    type_id: Id,
    stance: Id,
    info: Out<StanceInfo>,
) -> Code {
    pack.read_pack(|pack| info.put(pack.body(type_id.get())?.stance(stance.get())))
}

/// Every stance of a body type: `stand` first, then the rest by name.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_pack_stances(
    pack: Handle<Pack>,
    type_id: Id,
    stances: List<StanceInfo>,
    capacity: usize,
    count: Out<usize>,
) -> Code {
    pack.read_pack(|pack| {
        stances.fill(capacity, count, pack.body(type_id.get())?.stances().map(StanceInfo::from))
    })
}
