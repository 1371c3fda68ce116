//! Body types and their stances.

use bodyc_runtime::{self as runtime, Body, Stance};

use super::Pack;
use crate::boundary::{Code, Handle, List, Out, growing};
use crate::shape::Shape;
use crate::values::{Bool, Id, Maybe, Text};

/// What only a body type has. The fields from `speed` to `ledge_guard` are its `movement`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct BodyInfo {
    pub size: u64,
    /// The type that a status's `override` made this one from, if any.
    pub base_type: Id,
    /// The tallest step that it walks up, in metres.
    pub step_height: f32,
    /// The steepest ground that it stands on, in degrees.
    pub max_slope: f32,
    /// Its greatest health.
    pub health: f32,
    /// The colour of its blood, as sRGB 0xRRGGBB.
    pub blood: u32,
    /// The seconds that it lasts where it cannot breathe.
    pub breath: f32,
    /// The damage that it takes each second after that.
    pub drown_damage: f32,
    /// In metres.
    pub sight_range: f32,
    /// The full angle, in degrees.
    pub field_of_view: f32,
    /// On the ground in m/s, before the multipliers of stance and statuses.
    pub speed: f32,
    /// Upward, at the start of a jump, in m/s.
    pub jump_speed: f32,
    /// Speed gained each second on the ground, as a multiple of the wanted speed.
    pub accelerate: f32,
    /// The same in the air.
    pub air_accelerate: f32,
    /// Speed lost each second on the ground, as a multiple of the present speed.
    pub friction: f32,
    /// Below this speed in m/s, friction acts as it does at this speed.
    pub stop_speed: f32,
    /// The most speed that can be wished for in the air, in m/s.
    pub air_speed_cap: Maybe,
    /// In a liquid, in m/s.
    pub swim_speed: f32,
    /// The multiplier for its speed while it sprints.
    pub sprint_speed: f32,
    /// The seconds that it can sprint for. 0 means for ever.
    pub stamina: f32,
    /// The seconds of stamina that it regains each second.
    pub stamina_recovery: f32,
    /// On a ladder, in m/s.
    pub climb_speed: f32,
    /// Speed lost each second in a liquid, as a multiple of the present speed.
    pub swim_friction: f32,
    /// In a liquid that it cannot swim in, in m/s.
    pub sink_speed: f32,
    /// The highest ledge that it climbs out onto, in metres above the surface.
    pub shore_height: f32,
    /// The share of their lag that its eyes lose each second. 0 means at once.
    pub eye_catch_up: f32,
    /// Extra jumps allowed before landing.
    pub air_jumps: u32,
    /// Whether it flies instead of walking.
    pub fly: Bool,
    /// Whether it can sprint.
    pub sprint: Bool,
    /// Whether it jumps again on landing while jump stays held.
    pub auto_hop: Bool,
    /// Whether it can walk on walls.
    pub wall_walk: Bool,
    /// Whether it climbs, and does not swim, where a ladder stands in a liquid.
    pub prefer_ladders: Bool,
    /// Whether it refuses drops deeper than its step height.
    pub ledge_guard: Bool,
    /// Of the hook, in m/s.
    pub rope_speed: f32,
    /// The seconds that the hook flies before it has missed.
    pub rope_timeout: f32,
    /// The acceleration toward an attached hook, in metres a second squared.
    pub rope_pull: f32,
    /// Within this many metres of the hook, the rope does not pull.
    pub rope_slack: f32,
    /// Whether the hook holds on to other bodies.
    pub rope_grabs_bodies: Bool,
    /// How many stances it has.
    pub stance_count: u32,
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
    /// Above the feet, in metres.
    pub eye_height: f32,
    /// The multiplier for the body's speed.
    pub speed: f32,
    /// Whether some part says how it lies in this stance. If none does, they all follow its height.
    pub is_posed: Bool,
}

growing!(BodyInfo.stance_count, StanceInfo.is_posed);

pub(super) fn rgb([red, green, blue]: [u8; 3]) -> u32 {
    u32::from_be_bytes([0, red, green, blue])
}

impl From<Body<'_>> for BodyInfo {
    fn from(body: Body<'_>) -> BodyInfo {
        let (movement, rope, sight) = (body.movement(), body.rope(), body.sight());
        BodyInfo {
            size: 0,
            base_type: body.base().map(|base| base.id()).into(),
            step_height: body.step_height(),
            max_slope: body.max_slope(),
            health: body.health(),
            blood: rgb(body.blood()),
            breath: body.breath(),
            drown_damage: body.drown_damage(),
            sight_range: sight.range,
            field_of_view: sight.field_of_view,
            speed: movement.speed,
            jump_speed: movement.jump_speed,
            accelerate: movement.accelerate,
            air_accelerate: movement.air_accelerate,
            friction: movement.friction,
            stop_speed: movement.stop_speed,
            air_speed_cap: movement.air_speed_cap.into(),
            swim_speed: movement.swim_speed,
            sprint_speed: movement.sprint_speed,
            stamina: movement.stamina,
            stamina_recovery: movement.stamina_recovery,
            climb_speed: movement.climb_speed,
            swim_friction: movement.swim_friction,
            sink_speed: movement.sink_speed,
            shore_height: movement.shore_height,
            eye_catch_up: movement.eye_catch_up,
            air_jumps: movement.air_jumps,
            fly: movement.fly.into(),
            sprint: movement.sprint.into(),
            auto_hop: movement.auto_hop.into(),
            wall_walk: movement.wall_walk.into(),
            prefer_ladders: movement.prefer_ladders.into(),
            ledge_guard: movement.ledge_guard.into(),
            rope_speed: rope.speed,
            rope_timeout: rope.timeout,
            rope_pull: rope.pull,
            rope_slack: rope.slack,
            rope_grabs_bodies: rope.grabs_bodies.into(),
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
                runtime::Turn::Yaw => Turn::Yaw,
                runtime::Turn::Slope => Turn::Slope,
                _ => Turn::None,
            },
            eye_height: stance.eye_height(),
            speed: stance.speed(),
            is_posed: stance.is_posed().into(),
        }
    }
}

/// What a body type has beyond `bodyc_pack_type`.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_pack_body(pack: Handle<Pack>, type_id: Id, info: Out<BodyInfo>) -> Code {
    pack.look(|pack| info.put(pack.body(type_id.get())?))
}

/// One of a body type's stances, or `stand` if it lacks that one.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_pack_stance(
    pack: Handle<Pack>,
    type_id: Id,
    stance: Id,
    info: Out<StanceInfo>,
) -> Code {
    pack.look(|pack| info.put(pack.body(type_id.get())?.stance(stance.get())))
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
    pack.look(|pack| stances.fill(capacity, count, pack.body(type_id.get())?.stances().map(StanceInfo::from)))
}
