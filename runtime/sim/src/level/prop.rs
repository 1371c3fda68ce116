//! Props: placed models that fall and can be pushed.

use serde::{Deserialize, Serialize};

use super::fixture::Fixture;
use crate::math::Vec3;
use crate::slots::Slotted;
use crate::thing::{Kind, Thing};
use crate::timestep::Timestep;
use crate::world::CollisionLayers;

/// A prop falls asleep once it has been at rest for this many standard ticks.
const TICKS_TO_SLEEP: u32 = 30;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Prop {
    /// The velocity in here is in world space, and includes `base_velocity`.
    pub fixture: Fixture,
    /// An axis times degrees a second.
    pub spin: Vec3,
    pub is_held: bool,
    pub mask: u32,
    /// The solid that the prop rests on, perhaps through other props.
    pub base: Option<Thing>,
    /// The velocity of `base`, or else of `frame`.
    pub base_velocity: Vec3,
    /// How far the prop moved in the last tick, apart from being carried.
    pub own_motion: Vec3,
    /// Whether the prop may overlap something, or something near it has changed. This also wakes it.
    pub needs_overlap_check: bool,
    /// Whether the prop came out inside a portal, which must not take it again until it has left.
    pub ignores_portals: bool,
    pub teleport_count: u32,
    /// For how many ticks in a row the prop has been unable to finish its move.
    #[serde(default)]
    pub jammed_ticks: u8,
    /// For how many ticks the prop and those that it touches have been at rest. It stays 0 unless props sleep.
    #[serde(default)]
    pub rest_ticks: u8,
    /// The lift that the prop has lately touched, perhaps through other props. With no base, the prop still
    /// moves relative to this, so that a pile in a moving bin behaves as one in a still bin.
    #[serde(default)]
    pub frame: Option<Frame>,
    /// The part of its base's motion in this tick that the prop has not made. It is zero between ticks.
    #[serde(skip)]
    pub carry_left: Vec3,
    /// Whether the prop has yet to be carried in this tick.
    #[serde(skip)]
    pub awaits_carry: bool,
    /// Whether a body has set the speed at which the prop is to move in this tick.
    #[serde(skip)]
    pub is_pushed: bool,
}

/// A lift whose velocity a prop's move is measured against. It does not change the prop's velocity.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Frame {
    pub lift: Thing,
    pub ticks_left: u32,
}

impl Frame {
    /// A frame that outlasts most bounces.
    pub fn new(lift: Thing, timestep: Timestep) -> Frame {
        Frame { lift, ticks_left: timestep.ticks_for(90) }
    }
}

impl Slotted for Prop {
    const KIND: Kind = Kind::Prop;
}

impl Prop {
    pub fn new(fixture: Fixture) -> Prop {
        Prop {
            fixture,
            spin: Vec3::ZERO,
            is_held: false,
            mask: u32::MAX,
            base: None,
            base_velocity: Vec3::ZERO,
            own_motion: Vec3::ZERO,
            needs_overlap_check: true,
            ignores_portals: false,
            teleport_count: 0,
            jammed_ticks: 0,
            rest_ticks: 0,
            frame: None,
            carry_left: Vec3::ZERO,
            awaits_carry: false,
            is_pushed: false,
        }
    }

    /// Whether the prop has been at rest for long enough to sleep.
    #[inline]
    pub fn has_rested(&self, timestep: Timestep) -> bool {
        u32::from(self.rest_ticks) >= timestep.ticks_for(TICKS_TO_SLEEP)
    }

    /// Whether the prop has fallen asleep, and nothing has disturbed it since.
    #[inline]
    pub fn is_asleep(&self, timestep: Timestep) -> bool {
        self.has_rested(timestep)
            && !self.needs_overlap_check
            && self.fixture.placement.velocity == Vec3::ZERO
            && self.spin == Vec3::ZERO
    }

    /// The velocity at which the prop carries what stands on it.
    pub fn carrying_velocity(&self, tick_length: f64) -> Vec3 {
        self.own_motion / tick_length + self.base_velocity
    }

    pub fn collision_layers(&self) -> CollisionLayers {
        CollisionLayers { layers: self.fixture.layers, mask: self.mask }
    }

    pub fn is_under_gravity(&self) -> bool {
        self.fixture.material().has_gravity && !self.is_held
    }

    pub fn inverse_mass(&self) -> f64 {
        if self.is_held { 0.0 } else { 1.0 / self.fixture.material().mass }
    }
}
