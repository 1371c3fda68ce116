//! The events that a tick reports.

use bodyc_runtime::Id;
use serde::{Deserialize, Serialize};

use crate::math::Vec3;
use crate::serialization::{id, optional_id};
use crate::thing::Thing;

/// Something that happened. [`Simulation::events`](crate::Simulation::events) lists a tick's, in order.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Event {
    /// The thing that the event happened to.
    pub thing: Thing,
    /// What happened.
    pub what: Happened,
    /// The thing's [user data](crate::Simulation::user_data), even if it was a projectile that has now ended. It is 0 if the
    /// game has removed the thing.
    #[serde(default)]
    pub user_data: u64,
}

impl Event {
    /// The user data is filled in when the tick ends.
    #[inline]
    pub(crate) fn new(thing: Thing, what: Happened) -> Event {
        Event { thing, what, user_data: 0 }
    }
}

/// The kinds of [`Event`]. In each description, "it" is the event's [`thing`](Event::thing).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[doc(alias = "EventKind")]
pub enum Happened {
    /// It touched or overlapped `other`, which gets the same event with the opposite vectors.
    #[non_exhaustive]
    Contact {
        /// The thing that it touched.
        other: Thing,
        /// Where they met.
        point: Vec3,
        /// Points out of `other`.
        normal: Vec3,
        /// The move that would have separated it from `other`, if the simulation had done nothing.
        penetration: Vec3,
        /// Whether one side is a trigger, so that nothing was pushed.
        is_trigger: bool,
    },
    /// It landed on something.
    #[non_exhaustive]
    Landed {
        /// Its impact speed in m/s, or 0 if a liquid over its head broke the fall.
        speed: f64,
    },
    /// It took damage. Corpses and props have no health, so what that does to them is up to the game.
    #[non_exhaustive]
    Damaged {
        /// The damage, after the multiplier of any part that was hit.
        amount: f64,
        /// What caused the damage.
        cause: Cause,
        /// The attacker: the owner of the projectile or blast, or whoever the game named.
        by: Option<Thing>,
        /// The part that a projectile hit, or that the game named.
        #[serde(default, with = "optional_id")]
        part: Option<Id>,
    },
    /// Its health ran out. It stays as a corpse until it is removed or respawned. [`Happened::Killed`] comes next.
    Died,
    /// The body came back to life, and its remains are now another thing.
    #[non_exhaustive]
    LeftCorpse {
        /// The new thing that is its corpse.
        corpse: Thing,
    },
    /// A status ran out.
    #[non_exhaustive]
    StatusEnded {
        /// The status that ended.
        #[serde(with = "id")]
        status: Id,
    },
    /// It was found inside a solid, and moved out.
    #[non_exhaustive]
    Unstuck {
        /// The translation that freed it.
        by: Vec3,
    },
    /// It is inside a solid, with no free space near. This is reported once, until it is free.
    Stuck,
    /// A moving solid has trapped it. It is held where it is until that solid leaves or stops.
    #[non_exhaustive]
    Pinned {
        /// The solid that trapped it.
        by: Thing,
    },
    /// It went through a portal.
    #[non_exhaustive]
    Ported {
        /// The portal's volume.
        portal: Thing,
    },
    /// Its rope's hook attached to something.
    #[non_exhaustive]
    RopeAttached {
        /// The thing that the hook is attached to.
        to: Thing,
    },
    /// Its rope was released.
    #[non_exhaustive]
    RopeReleased {
        /// The reason for the release.
        why: Release,
    },
    /// The projectile hit something, and is gone.
    #[non_exhaustive]
    Struck {
        /// What it hit.
        target: Thing,
        /// The part of the target that it hit, if any.
        #[serde(with = "optional_id")]
        part: Option<Id>,
        /// The point of impact, on the target.
        point: Vec3,
        /// Points out of the target.
        normal: Vec3,
        /// The id of the name of the glTF material that it hit, if the type has `materials = true`.
        #[serde(default, with = "optional_id")]
        material: Option<Id>,
    },
    /// The projectile's time ran out, and it is gone.
    Expired,
    /// It died of this damage. This follows every [`Happened::Died`].
    #[non_exhaustive]
    Killed {
        /// What caused the damage.
        cause: Cause,
        /// The attacker, as in [`Happened::Damaged`].
        by: Option<Thing>,
        /// The part that was hit, as in [`Happened::Damaged`].
        #[serde(with = "optional_id")]
        part: Option<Id>,
    },
    /// The living body or prop is in a trigger that it was not in a tick ago, or has crossed it.
    #[non_exhaustive]
    TriggerEntered {
        /// A trigger volume, or a thing that has a part with `solid = false`.
        trigger: Thing,
        /// That part, or `None` for a volume.
        #[serde(with = "optional_id")]
        part: Option<Id>,
    },
    /// It is no longer in a trigger. One of these follows each [`Happened::TriggerEntered`], even when that is because it
    /// died, or either side was switched off or removed.
    #[non_exhaustive]
    TriggerExited {
        /// The trigger, as it was entered.
        trigger: Thing,
        /// The trigger's part, as it was entered.
        #[serde(with = "optional_id")]
        part: Option<Id>,
    },
}

impl Happened {
    /// The handle that the event holds besides its own thing's, if it has one.
    pub(crate) fn other_mut(&mut self) -> Option<&mut Thing> {
        match self {
            Happened::Contact { other, .. }
            | Happened::LeftCorpse { corpse: other }
            | Happened::Pinned { by: other }
            | Happened::Ported { portal: other }
            | Happened::RopeAttached { to: other }
            | Happened::Struck { target: other, .. }
            | Happened::TriggerEntered { trigger: other, .. }
            | Happened::TriggerExited { trigger: other, .. } => Some(other),
            Happened::Damaged { by, .. } | Happened::Killed { by, .. } => by.as_mut(),
            Happened::Landed { .. }
            | Happened::Died
            | Happened::StatusEnded { .. }
            | Happened::Unstuck { .. }
            | Happened::Stuck
            | Happened::RopeReleased { .. }
            | Happened::Expired => None,
        }
    }
}

/// What caused damage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Cause {
    /// [`Simulation::damage`](crate::Simulation::damage) or [`Simulation::damage_by`](crate::Simulation::damage_by).
    Game,
    /// A hard landing.
    Fall,
    /// A harmful liquid.
    Liquid,
    /// Running out of breath.
    Drowning,
    /// A projectile.
    Projectile,
    /// A blast.
    Blast,
}

/// Why a rope was released.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Release {
    /// The hook timed out, or hit a body that it may not hold.
    Missed,
    /// The rope was fired again.
    SecondShot,
    /// The game dropped the rope, as for a change of weapon.
    Dropped,
    /// The rope's owner jumped.
    Jump,
    /// One end died.
    Death,
    /// One end went through a portal, or was teleported.
    Portal,
    /// One end was removed or made inactive.
    Gone,
}

/// Which caps the last tick ran into.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Overflow {
    /// There were more than `max_pairs` pairs. The bodies and props with the highest handles were left
    /// unresolved.
    pub pairs: bool,
    /// There were more than `max_contacts` contacts. The rest took effect, and were not reported.
    pub contacts: bool,
}
