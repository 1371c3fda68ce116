//! What is remembered of a body from tick to tick.

mod figure;
mod parts;
mod steering;
mod wardrobe;

use bodyc_runtime::Id;
pub(crate) use figure::Figure;
pub(crate) use parts::Loose;
use serde::{Deserialize, Serialize};
pub use steering::{Steer, Steering, Wish};
pub use wardrobe::{Differences, least_up};
pub(crate) use wardrobe::{Outfit, Timed, Wardrobe};

use crate::content::Look;
use crate::math::{Vec3, between, facing, greater, lesser};
use crate::slots::Slotted;
use crate::stored::optional_id;
use crate::thing::{Kind, Thing};
use crate::world::Hit;

/// How a body is getting about.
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
    /// As traces and scene files spell it.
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
    /// Which of its parts, unless it is its shape.
    #[serde(with = "optional_id")]
    pub part: Option<Id>,
    /// On the solid.
    pub point: Vec3,
    /// Out of the solid. For ground at an edge, it is the tread's.
    pub normal: Vec3,
    /// The solid's velocity.
    pub velocity: Vec3,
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
        }
    }

    /// The height of its plane under `place`. It must not be vertical.
    #[inline]
    pub(crate) fn height_at(&self, place: Vec3) -> f64 {
        self.point.y - (place - self.point).flat().dot(self.normal) / self.normal.y
    }

    /// The part of its velocity that a body takes along when it leaves.
    pub(crate) fn throw(&self) -> Vec3 {
        self.velocity.with_y(greater(self.velocity.y, 0.0))
    }
}

/// What stopped a body in the last tick.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Block {
    pub surface: Surface,
    /// Whether it was the ledge guard. The surface is then the ground.
    pub is_ledge: bool,
    /// The body's velocity before it was stopped.
    pub velocity: Vec3,
}

/// A grapple rope's hook.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Hook {
    /// Where it is.
    pub position: Vec3,
    /// What it holds, or `None` while it flies.
    pub anchor: Option<Thing>,
    /// While it flies, its direction. Afterwards, its place in its anchor's space.
    pub(crate) aim: Vec3,
    pub(crate) ticks_flown: u32,
    /// How many trips its anchor had made when it took hold.
    pub(crate) trips: u32,
}

/// Where a body looks. The vectors save working out sines on every tick.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Gaze {
    pub yaw: f64,
    pub pitch: f64,
    pub ahead: Vec3,
    pub view: Vec3,
}

impl Gaze {
    pub fn new(yaw: f64, pitch: f64) -> Gaze {
        let pitch = between(pitch, -90.0, 90.0);
        Gaze { yaw, pitch, ahead: facing(yaw, 0.0), view: facing(yaw, pitch) }
    }
}

/// The longest `fall.window`, in ticks.
pub(crate) const LONGEST_WINDOW: usize = 12;

/// What the motor remembers. Respawning forgets all of it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Memory {
    /// The velocity that lasts, from its ground's point of view. A direct body's wish is added to it afresh each tick.
    pub momentum: Vec3,
    /// With that wish, after whatever stopped it.
    pub velocity: Vec3,
    pub mode: Mode,
    pub ground: Option<Surface>,
    pub grip: Option<Surface>,
    pub block: Option<Block>,
    /// The horizontal velocity that it keeps up while it leaps from a liquid onto a ledge.
    pub vault: Option<Vec3>,
    pub hook: Option<Hook>,
    /// Its downward speeds in the latest ticks, newest first.
    pub falls: [f32; LONGEST_WINDOW],
    /// How far its eyes are below where they will settle.
    pub eye_lag: f64,
    pub breath_spent: f64,
    pub stamina_spent: f64,
    pub air_jumps_used: u32,
    pub was_jump_held: bool,
    /// It has jumped since the button went down.
    pub is_jump_spent: bool,
    /// It has run out of stamina since the button went down.
    pub is_winded: bool,
    pub is_sprinting: bool,
    /// It jumped off a ladder that it has not yet left.
    pub shuns_ladders: bool,
    /// It came out in a portal, which must not take it until it has left.
    pub shuns_portals: bool,
    pub trouble: Trouble,
}

/// How far a body is from being known to be in free space.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Trouble {
    #[default]
    None,
    /// It is to be tested at the next chance.
    Suspected,
    /// A shallow overlap has been seen once.
    Shallow,
    Stuck,
    Pinned,
    /// Stuck where it was pinned. It belongs on this side of everything around it.
    Wedged,
}

impl Trouble {
    pub fn is_pinned(self) -> bool {
        matches!(self, Trouble::Pinned | Trouble::Wedged)
    }

    pub fn is_stuck(self) -> bool {
        matches!(self, Trouble::Stuck | Trouble::Wedged)
    }

    /// Whether it is held still.
    #[inline]
    pub fn holds(self) -> bool {
        self.is_stuck() || self == Trouble::Pinned
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Body {
    pub position: Vec3,
    /// Before the last tick.
    pub previous: Vec3,
    pub figure: Figure,
    /// It wants a shape that there is no room for.
    pub is_waiting: bool,
    pub memory: Memory,
    pub steer: Steer,
    pub steering: Steering,
    pub gaze: Gaze,
    #[serde(with = "optional_id")]
    pub asked_stance: Option<Id>,
    pub wardrobe: Wardrobe,
    pub health: f64,
    /// What `health` is a share of. It is stored, so that the share outlives a change of pack.
    pub greatest_health: f64,
    pub is_active: bool,
    pub layers: u32,
    pub mask: u32,
    pub loose: Vec<Loose>,
    /// How often it has been teleported. A rope that holds it lets go when this changes.
    pub trips: u32,
    /// It follows from the wardrobe.
    #[serde(skip)]
    pub outfit: Outfit,
}

impl Slotted for Body {
    const KIND: Kind = Kind::Body;
}

impl Body {
    #[inline]
    pub fn is_alive(&self) -> bool {
        self.health > 0.0
    }

    /// Whether it is among the things that move and can be run into.
    #[inline]
    pub fn is_about(&self) -> bool {
        self.is_active && self.is_alive()
    }

    #[inline]
    pub fn centre(&self) -> Vec3 {
        self.position + self.figure.centre()
    }

    /// The height that decides whether it is in a liquid. Its stance does not change it.
    #[inline]
    pub fn waist(&self) -> f64 {
        self.position.y + self.outfit.standing_height / 2.0
    }

    pub fn eye(&self) -> Vec3 {
        self.position + Vec3::up(self.figure.eye_height)
    }

    #[inline]
    pub fn suspect(&mut self) {
        if self.memory.trouble == Trouble::None {
            self.memory.trouble = Trouble::Suspected;
        }
    }

    pub fn forgive_fall(&mut self) {
        self.memory.falls = [0.0; LONGEST_WINDOW];
    }

    /// The one ground speed limit.
    #[inline]
    pub fn speed_limit(&self, look: &Look) -> f64 {
        let sprint = if self.memory.is_sprinting { look.movement.sprint_speed } else { 1.0 };
        self.hindered(f64::from(look.movement.speed) * f64::from(sprint))
    }

    /// `speed` times the factors of its stance and statuses.
    #[inline]
    pub fn hindered(&self, speed: f64) -> f64 {
        lesser(speed * self.figure.speed * self.outfit.speed, crate::TOP_SPEED)
    }
}
