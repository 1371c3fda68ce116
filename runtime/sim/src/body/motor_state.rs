//! What the motor remembers about a body from one tick to the next: its velocity, mode, contacts and timers.

use bodyc_runtime::Id;
use serde::{Deserialize, Serialize};

use super::steering::Buttons;
use crate::content::Traction;
use crate::math::{Vec3, max};
use crate::serialization::optional_id;
use crate::thing::Thing;
use crate::world::Hit;

/// A body's mode of movement.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Mode {
    /// Walking, jumping or falling.
    #[default]
    Foot,
    /// In a liquid that it can swim in.
    Swim,
    /// On a ladder.
    Climb,
    /// Clinging to a wall or a ceiling.
    Wall,
    /// Flying.
    Fly,
}

impl Mode {
    /// The mode's name, as traces and scene files spell it.
    pub fn name(self) -> &'static str {
        ["foot", "swim", "climb", "wall", "fly"][self as usize]
    }
}

/// Where a body touches a solid: its ground, the wall that it grips, or what stopped it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Surface {
    /// The solid or prop.
    pub thing: Thing,
    /// The part that is touched, or `None` for the thing's main shape.
    #[serde(with = "optional_id")]
    pub part: Option<Id>,
    /// The point of contact, on the solid.
    pub point: Vec3,
    /// Points out of the solid. For ground at an edge, this is the normal of the tread behind the edge.
    pub normal: Vec3,
    /// The velocity of the solid's surface there.
    pub velocity: Vec3,
    /// The id of the glTF material's name, if the type has `materials = true`. `Pack::material_name` gives the name.
    #[serde(default, with = "optional_id")]
    pub material: Option<Id>,
    #[serde(default)]
    pub(crate) part_index: Option<u32>,
    #[serde(default)]
    pub(crate) triangle: u32,
}

impl Surface {
    #[inline]
    pub(crate) fn of(hit: &Hit) -> Surface {
        Surface {
            thing: hit.thing,
            part: hit.part,
            point: hit.point,
            normal: hit.normal,
            velocity: hit.velocity,
            material: hit.material,
            part_index: hit.part_index,
            triangle: hit.triangle,
        }
    }

    /// The height of the surface's plane at `place`. The plane must not be vertical.
    #[inline]
    pub(crate) fn height_at(&self, place: Vec3) -> f64 {
        self.point.y - (place - self.point).horizontal().dot(self.normal) / self.normal.y
    }

    /// The part of the surface's velocity that a body keeps when it leaves the surface.
    pub(crate) fn inherited_velocity(&self) -> Vec3 {
        self.velocity.with_y(max(self.velocity.y, 0.0))
    }
}

/// What stopped a body in the last tick.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Block {
    pub surface: Surface,
    /// Whether the ledge guard stopped the body. `surface` is then the ground.
    pub is_ledge: bool,
    /// The body's velocity before it was stopped.
    pub velocity: Vec3,
}

/// A grapple rope's hook.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Hook {
    /// The hook's position.
    pub position: Vec3,
    /// The thing that the hook is attached to, or `None` while it flies.
    pub anchor: Option<Thing>,
    /// While the hook flies, its direction. Afterwards, its position in its anchor's space, or its velocity
    /// if the anchor is a host's solid.
    pub(crate) aim: Vec3,
    pub(crate) ticks_flown: u32,
    /// How often the anchor had been teleported when the hook attached.
    pub(crate) trips: u32,
}

/// The longest `fall.window`, in standard ticks.
pub(crate) const LONGEST_WINDOW: usize = 12;

/// What the motor remembers between ticks. Respawning resets all of it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct MotorState {
    /// The velocity that carries over between ticks, relative to the ground. A directly steered body's wish
    /// is not part of it, and is added afresh in each tick.
    pub momentum: Vec3,
    /// The velocity of the last tick: `momentum` and any direct wish, after collisions.
    pub velocity: Vec3,
    pub mode: Mode,
    pub ground: Option<Surface>,
    pub grip: Option<Surface>,
    pub block: Option<Block>,
    /// The horizontal velocity that the body keeps up while it leaps from a liquid onto a ledge.
    pub vault: Option<Vec3>,
    pub hook: Option<Hook>,
    /// The downward speeds in the latest ticks, newest first. Above 60 Hz, each is the greatest of a few ticks.
    pub fall_speeds: [f32; LONGEST_WINDOW],
    /// How far the eyes are below where they will settle.
    pub eye_lag: f64,
    pub breath_spent: f64,
    pub stamina_spent: f64,
    pub air_jumps_used: u32,
    pub was_jump_held: bool,
    /// Whether the body has jumped since the jump button went down.
    pub is_jump_spent: bool,
    /// Whether the body has run out of stamina since the sprint button went down.
    pub is_exhausted: bool,
    pub is_sprinting: bool,
    /// Whether the body jumped off a ladder that it has not yet left.
    pub ignores_ladders: bool,
    /// Whether the body came out inside a portal, which must not take it again until it has left.
    pub ignores_portals: bool,
    pub penetration: PenetrationState,
    /// The buttons that have gone down since the last tick, whether or not they are still down.
    #[serde(default)]
    pub presses: Buttons,
    /// How far beyond its shape a climber keeps hold of a ladder, in metres. It is 0 in other modes.
    #[serde(default)]
    pub ladder_reach: f64,
    /// Whether the body has risen beside the ladder that it touches, without taking hold of it.
    #[serde(default)]
    pub is_jumping_past_ladder: bool,
    #[serde(default)]
    pub jump: JumpState,
    /// The sum of the calls of `move_by` since the last tick.
    #[serde(default)]
    pub displacement: Vec3,
    /// The traction of the ground that the body started this tick on.
    #[serde(default)]
    pub traction: Traction,
    /// The part of `momentum` that came from the moving ground which the body last left. Steering in the air is
    /// relative to it.
    #[serde(default)]
    pub air_frame: Vec3,
    /// For how many ticks the body has held its wall or ladder, up to 255.
    #[serde(default)]
    pub held_ticks: u8,
    /// For how many more ticks the body waits before it takes hold of a wall or a ladder.
    #[serde(default)]
    pub hold_delay: u8,
    /// How many more ticks share the newest of `fall_speeds`. It is always 0 at 60 Hz.
    #[serde(default)]
    pub fall_ticks_left: u8,
}

/// The state of coyote time, the jump buffer, variable jump height and crouch-jumping.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct JumpState {
    /// For how many more ticks in the air the body can jump as if it were on the ground.
    pub coyote_ticks: u32,
    /// For how many more ticks the last press of jump waits for a landing.
    pub buffer_ticks: u32,
    /// The part of the body's upward speed that is left from its jump, which releasing the button would cut.
    pub rising_speed: f64,
    /// How far crouching has pulled the feet up. It is `None` unless the body is in the air and can crouch-jump.
    pub tuck: Option<f64>,
}

/// What is known about whether a body is inside a solid. Snapshots store the variants by name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum PenetrationState {
    #[default]
    None,
    /// The body is to be tested at the next chance.
    Suspected,
    /// A shallow overlap has been seen once.
    Shallow,
    /// The body is inside a solid, with no free space near.
    Stuck,
    /// A moving solid has trapped the body.
    Pinned,
    /// The body is stuck where it was pinned, and must not be freed through anything around it.
    Wedged,
}

impl PenetrationState {
    pub fn is_pinned(self) -> bool {
        matches!(self, PenetrationState::Pinned | PenetrationState::Wedged)
    }

    pub fn is_stuck(self) -> bool {
        matches!(self, PenetrationState::Stuck | PenetrationState::Wedged)
    }

    /// Whether the body is held still.
    #[inline]
    pub fn is_immobilised(self) -> bool {
        self.is_stuck() || self == PenetrationState::Pinned
    }
}
