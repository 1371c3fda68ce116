//! The stored state of a body: a creature, or its corpse.

mod active_shape;
mod bone_pose;
mod motor_state;
mod parts;
mod spawn;
mod steering;
mod type_state;

pub(crate) use active_shape::ActiveShape;
use bodyc_runtime::Id;
pub(crate) use bone_pose::BonePose;
use motor_state::LONGEST_WINDOW;
pub(crate) use motor_state::{Block, JumpState, MotorState, PenetrationState};
pub use motor_state::{Hook, Mode, Surface};
pub(crate) use parts::LoosePart;
use serde::{Deserialize, Serialize};
pub use spawn::Spawn;
pub(crate) use steering::Buttons;
pub use steering::{Steer, Steering, Wish};
pub(crate) use type_state::{ActiveStatus, EffectiveStats, ResolvedSwap, TypeState};
pub use type_state::{Differences, least_up};

use crate::content::{BodyArchetype, Catalogue};
use crate::error::Error;
use crate::math::{Vec3, clamp, facing, min};
use crate::serialization::optional_id;
use crate::slots::Slotted;
use crate::thing::Kind;
use crate::world::CollisionLayers;

/// Where a body looks. The vectors are stored to avoid working out sines on every tick.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ViewAngles {
    pub yaw: f64,
    pub pitch: f64,
    /// The horizontal unit vector for `yaw`.
    pub forward: Vec3,
    /// The unit vector for `yaw` and `pitch`.
    pub direction: Vec3,
}

impl ViewAngles {
    pub fn new(yaw: f64, pitch: f64) -> ViewAngles {
        let pitch = clamp(pitch, -90.0, 90.0);
        ViewAngles { yaw, pitch, forward: facing(yaw, 0.0), direction: facing(yaw, pitch) }
    }
}

/// Everything that is stored about one body. Snapshots depend on the order of the fields.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Body {
    pub position: Vec3,
    /// The position before the last tick.
    pub previous: Vec3,
    pub shape: ActiveShape,
    /// Whether the body wants a shape that there is no room for.
    pub is_waiting: bool,
    pub motor: MotorState,
    pub steer: Steer,
    pub steering: Steering,
    pub view: ViewAngles,
    #[serde(with = "optional_id")]
    pub asked_stance: Option<Id>,
    pub type_state: TypeState,
    pub health: f64,
    /// The maximum for `health`. It is stored so that the fraction of health survives a change of pack.
    pub greatest_health: f64,
    pub is_active: bool,
    pub layers: u32,
    pub mask: u32,
    pub loose_parts: Vec<LoosePart>,
    /// How often the body has been teleported. A rope that holds it lets go when this changes.
    pub teleport_count: u32,
    #[serde(default)]
    pub user_data: u64,
    /// Worked out from `type_state`, so snapshots leave it out.
    #[serde(skip)]
    pub stats: EffectiveStats,
    /// Where the game has put its bones, in order of id.
    #[serde(default)]
    pub bone_poses: Vec<BonePose>,
}

impl Slotted for Body {
    const KIND: Kind = Kind::Body;
}

impl Body {
    /// A body that has not yet been fitted to its surroundings.
    pub fn new(spawn_type: Id, spawn: &Spawn, catalogue: &mut Catalogue) -> Result<Body, Error> {
        let type_state = TypeState {
            source_pack: None,
            spawn_type,
            own_type: spawn_type,
            pending_type: None,
            statuses: Vec::new(),
            differences: spawn.differences,
        };
        let stats = type_state.stats(catalogue)?;
        let view = ViewAngles::new(spawn.yaw, spawn.pitch);
        let stance = catalogue[stats.archetype].stance(spawn.stance.unwrap_or(Id::STAND));
        let shape = ActiveShape::of(stance, stats.scale, view.forward);
        Error::unless(shape.primitive.is_valid(), "a body must be less than 10,000 km across")?;
        Ok(Body {
            position: spawn.position,
            previous: spawn.position,
            shape,
            is_waiting: false,
            motor: MotorState { momentum: spawn.velocity, velocity: spawn.velocity, ..MotorState::default() },
            steer: spawn.steer,
            steering: Steering::default(),
            view,
            asked_stance: spawn.stance,
            type_state,
            health: stats.health,
            greatest_health: stats.health,
            is_active: true,
            layers: 1,
            mask: u32::MAX,
            loose_parts: Vec::new(),
            teleport_count: 0,
            user_data: 0,
            stats,
            bone_poses: Vec::new(),
        })
    }

    /// Becomes a copy of `other`, in the memory that the body's lists already have.
    pub fn copy_from(&mut self, other: &Body) {
        let mut statuses = std::mem::take(&mut self.type_state.statuses);
        let mut loose_parts = std::mem::take(&mut self.loose_parts);
        let mut bone_poses = std::mem::take(&mut self.bone_poses);
        statuses.clone_from(&other.type_state.statuses);
        loose_parts.clone_from(&other.loose_parts);
        bone_poses.clone_from(&other.bone_poses);
        let type_state = TypeState { statuses, ..other.type_state };
        *self = Body { motor: other.motor.clone(), type_state, loose_parts, bone_poses, ..*other };
    }

    /// Replaces the body's stats. A living body keeps its fraction of its greatest health.
    pub fn set_stats(&mut self, stats: EffectiveStats) {
        if stats.health != self.greatest_health && self.is_alive() {
            self.health = min(self.health / self.greatest_health, 1.0) * stats.health;
        }
        self.greatest_health = stats.health;
        self.stats = stats;
    }

    /// Replaces the steering, and latches each button that went down so that the next tick sees it.
    pub fn set_steering(&mut self, steering: Steering) {
        let old = std::mem::replace(&mut self.steering, steering);
        let motor = &mut self.motor;
        if steering.jump && !old.jump {
            motor.presses.jump = true;
            motor.was_jump_held = false;
            motor.is_jump_spent = false;
        }
        if steering.sprint && !old.sprint {
            motor.presses.sprint = true;
            motor.is_exhausted = false;
        }
        motor.presses.crouch |= steering.crouch && !old.crouch;
    }

    /// Forgets the presses and displacements that no tick has acted on yet.
    pub fn clear_pending_input(&mut self) {
        self.motor.presses = Buttons::default();
        self.motor.jump.buffer_ticks = 0;
        self.motor.displacement = Vec3::ZERO;
    }

    /// The buttons that count as held in this tick: those that are down, and those pressed since the last one.
    #[inline]
    pub fn buttons(&self) -> Buttons {
        let presses = self.motor.presses;
        Buttons {
            jump: self.steering.jump || presses.jump,
            crouch: self.steering.crouch || presses.crouch,
            sprint: self.steering.sprint || presses.sprint,
        }
    }

    pub fn collision_layers(&self) -> CollisionLayers {
        CollisionLayers { layers: self.layers, mask: self.mask }
    }

    #[inline]
    pub fn is_alive(&self) -> bool {
        self.health > 0.0
    }

    /// Whether the body moves under its own power and can be run into.
    #[inline]
    pub fn is_active_and_alive(&self) -> bool {
        self.is_active && self.is_alive()
    }

    #[inline]
    pub fn centre(&self) -> Vec3 {
        self.position + self.shape.centre()
    }

    /// The height that decides whether the body is in a liquid. Its stance does not change this.
    #[inline]
    pub fn waist(&self) -> f64 {
        self.position.y + self.stats.standing_height / 2.0
    }

    pub fn eye(&self) -> Vec3 {
        self.position + Vec3::up(self.shape.eye_height)
    }

    /// Has the body tested for overlap at its next chance.
    #[inline]
    pub fn request_overlap_check(&mut self) {
        if self.motor.penetration == PenetrationState::None {
            self.motor.penetration = PenetrationState::Suspected;
        }
    }

    /// Forgets the fall so far, so that it will do no damage.
    pub fn clear_fall_speeds(&mut self) {
        self.motor.fall_speeds = [0.0; LONGEST_WINDOW];
        self.motor.fall_ticks_left = 0;
    }

    /// The body's top speed on the ground. Nothing else computes this limit.
    #[inline]
    pub fn speed_limit(&self, archetype: &BodyArchetype) -> f64 {
        let sprint = if self.motor.is_sprinting { archetype.movement.sprint_speed } else { 1.0 };
        let surface = if self.motor.ground.is_some() { self.motor.traction.speed } else { 1.0 };
        self.modified_speed(f64::from(archetype.movement.speed) * f64::from(sprint) * surface)
    }

    /// Whether its stance, statuses or overrides multiply its speed by 0, which also stops jumps and air steering.
    #[inline]
    pub fn is_rooted(&self) -> bool {
        self.modified_speed(1.0) == 0.0
    }

    /// `speed` times the factors of the body's stance and statuses.
    #[inline]
    pub fn modified_speed(&self, speed: f64) -> f64 {
        min(speed * self.shape.speed * self.stats.speed, crate::MAX_SPEED)
    }
}
