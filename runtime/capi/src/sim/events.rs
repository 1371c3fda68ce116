//! What a tick reports.

use bodyc_sim::{self as sim, Happened};

use super::Sim;
use crate::boundary::{Code, Handle, List, Out, growing};
use crate::values::{Bool, Id, Thing, Vec3};

/// What happened, with the fields that say more. Ignore a kind that you do not know.
#[derive(Clone, Copy, Default)]
#[repr(u32)]
pub enum EventKind {
    /// Something that this version of the interface has no name for.
    #[default]
    Unknown = 0,
    /// It touched `other` at `point`, and `normal` points away from `other`. `vector` is the move that would part them.
    /// `other` gets the same event, with the opposite vectors.
    Contact = 1,
    /// It came down at a speed of `amount`, which is 0 for a fall that was exempt from damage.
    Landed = 2,
    /// It took `amount` of damage from `cause`. `other` is the attacker, and `id` the part that was hit.
    Damaged = 3,
    /// Its health ran out. It stays as a corpse until it is removed or respawned.
    Died = 4,
    /// It came back to life, and its remains are now `other`.
    LeftCorpse = 5,
    /// Its status `id` ran out.
    StatusEnded = 6,
    /// It was found inside a solid, and moved out by `vector`.
    Unstuck = 7,
    /// It is inside a solid, with no free space near.
    Stuck = 8,
    /// The moving solid `other` has trapped it.
    Pinned = 9,
    /// It went through the portal `other`.
    Ported = 10,
    /// Its rope's hook took hold of `other`.
    RopeAttached = 11,
    /// Its rope is gone, for the reason in `release`.
    RopeReleased = 12,
    /// The projectile hit `material` on the part `id` of `other` at `point`, with `normal` out of that, and is gone.
    Struck = 13,
    /// The projectile's time ran out, and it is gone.
    Expired = 14,
    /// It died of damage from `cause`. `other` is the attacker, and `id` the part that was hit. This follows every death.
    Killed = 15,
    /// It went into the trigger volume `other`, or into the trigger part `id` of `other`.
    TriggerEntered = 16,
    /// It is no longer in that trigger: it left or died, or one of the two was switched off or removed.
    TriggerExited = 17,
}

/// What did damage.
#[derive(Clone, Copy, Default)]
#[repr(u32)]
pub enum Cause {
    /// The event is not of damage, or its cause has no name in this version.
    #[default]
    None = 0,
    /// `bodyc_sim_damage` or `bodyc_sim_damage_by`.
    Game = 1,
    /// A hard landing.
    Fall = 2,
    /// A harmful liquid.
    Liquid = 3,
    /// Running out of breath.
    Drowning = 4,
    /// A projectile.
    Projectile = 5,
    /// A blast.
    Blast = 6,
}

/// Why a rope let go.
#[derive(Clone, Copy, Default)]
#[repr(u32)]
pub enum Release {
    /// The event is not of a rope, or its reason has no name in this version.
    #[default]
    None = 0,
    /// The hook timed out, or hit a body that it may not hold.
    Missed = 1,
    /// It was fired again.
    SecondShot = 2,
    /// The game dropped it.
    Dropped = 3,
    /// Its owner jumped.
    Jump = 4,
    /// One end died.
    Death = 5,
    /// One end went through a portal, or was teleported.
    Portal = 6,
    /// One end was removed or made inactive.
    Gone = 7,
}

/// Something that happened. Fields that its kind does not mention are zero.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct SimEvent {
    pub size: u64,
    pub kind: EventKind,
    /// Whether one side of a contact is a trigger, so that nothing was pushed.
    pub is_trigger: Bool,
    /// The thing that it happened to.
    pub thing: Thing,
    pub other: Thing,
    pub id: Id,
    pub amount: f64,
    pub point: Vec3,
    pub normal: Vec3,
    pub vector: Vec3,
    pub cause: Cause,
    pub release: Release,
    /// The id of the glTF material's name, or 0. `bodyc_pack_material_name` gives the name.
    pub material: Id,
    /// The user data of `thing`, even if that was a projectile which has ended. It is 0 if the game has removed the thing.
    pub user_data: u64,
}

growing!(SimEvent.release);

fn cause_of(cause: sim::Cause) -> Cause {
    match cause {
        sim::Cause::Game => Cause::Game,
        sim::Cause::Fall => Cause::Fall,
        sim::Cause::Liquid => Cause::Liquid,
        sim::Cause::Drowning => Cause::Drowning,
        sim::Cause::Projectile => Cause::Projectile,
        sim::Cause::Blast => Cause::Blast,
        _ => Cause::None,
    }
}

fn release_of(release: sim::Release) -> Release {
    match release {
        sim::Release::Missed => Release::Missed,
        sim::Release::SecondShot => Release::SecondShot,
        sim::Release::Dropped => Release::Dropped,
        sim::Release::Jump => Release::Jump,
        sim::Release::Death => Release::Death,
        sim::Release::Portal => Release::Portal,
        sim::Release::Gone => Release::Gone,
        _ => Release::None,
    }
}

fn describe(event: &sim::Event) -> SimEvent {
    let bare = |kind| SimEvent {
        kind,
        thing: event.thing.into(),
        user_data: event.user_data,
        ..SimEvent::default()
    };
    let with = |kind, other: sim::Thing| SimEvent { other: other.into(), ..bare(kind) };
    match event.what {
        Happened::Contact { other, point, normal, penetration, is_trigger, .. } => SimEvent {
            point: point.into(),
            normal: normal.into(),
            vector: penetration.into(),
            is_trigger: is_trigger.into(),
            ..with(EventKind::Contact, other)
        },
        Happened::Landed { speed, .. } => SimEvent { amount: speed, ..bare(EventKind::Landed) },
        Happened::Damaged { amount, cause, by, part, .. } => SimEvent {
            amount,
            cause: cause_of(cause),
            other: by.into(),
            id: part.into(),
            ..bare(EventKind::Damaged)
        },
        Happened::Died => bare(EventKind::Died),
        Happened::LeftCorpse { corpse, .. } => with(EventKind::LeftCorpse, corpse),
        Happened::StatusEnded { status, .. } => {
            SimEvent { id: status.into(), ..bare(EventKind::StatusEnded) }
        }
        Happened::Unstuck { by, .. } => SimEvent { vector: by.into(), ..bare(EventKind::Unstuck) },
        Happened::Stuck => bare(EventKind::Stuck),
        Happened::Pinned { by, .. } => with(EventKind::Pinned, by),
        Happened::Ported { portal, .. } => with(EventKind::Ported, portal),
        Happened::RopeAttached { to, .. } => with(EventKind::RopeAttached, to),
        Happened::RopeReleased { why, .. } => {
            SimEvent { release: release_of(why), ..bare(EventKind::RopeReleased) }
        }
        Happened::Struck { target, part, point, normal, material, .. } => SimEvent {
            material: material.into(),
            id: part.into(),
            point: point.into(),
            normal: normal.into(),
            ..with(EventKind::Struck, target)
        },
        Happened::Expired => bare(EventKind::Expired),
        Happened::Killed { cause, by, part, .. } => {
            SimEvent { cause: cause_of(cause), other: by.into(), id: part.into(), ..bare(EventKind::Killed) }
        }
        Happened::TriggerEntered { trigger, part, .. } => {
            SimEvent { id: part.into(), ..with(EventKind::TriggerEntered, trigger) }
        }
        Happened::TriggerExited { trigger, part, .. } => {
            SimEvent { id: part.into(), ..with(EventKind::TriggerExited, trigger) }
        }
        _ => bare(EventKind::Unknown),
    }
}

/// What happened in the last tick, after what the calls before it caused.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_events(
    sim: Handle<Sim>,
    events: List<SimEvent>,
    capacity: usize,
    count: Out<usize>,
) -> Code {
    sim.read(|sim| events.fill(capacity, count, sim.events().iter().map(describe)))
}
