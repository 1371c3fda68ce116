//! Statuses, and what a body wears.

use super::Pack;
use crate::boundary::{Code, Handle, Items, List, Out, growing};
use crate::values::{Bool, Id, Maybe, Text};

/// A curse, a potion, a spell.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct StatusInfo {
    pub size: u64,
    /// Its present id, even if it was found by an old one.
    pub id: Id,
    pub name: Text,
    /// In seconds. With none, it lasts until it is removed.
    pub duration: Maybe,
    /// Among statuses that change what is worn, the highest wins, then the first by name.
    pub priority: i64,
    /// The multiplier for a body's size.
    pub scale: f32,
    /// The multiplier for a body's speed.
    pub speed: f32,
    /// Whether it has a `wear` or a `wear_for`.
    pub has_wear: Bool,
    /// Whether it has an `override`.
    pub has_override: Bool,
}

/// What a body wears.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Worn {
    pub size: u64,
    /// The type being worn. Multiply its lengths by `scale`.
    pub wears: Id,
    /// Its swap, or else the type that it was born with.
    pub own_type: Id,
    /// The product of `scale` over the statuses that apply.
    pub scale: f32,
    /// The product of `speed` over them.
    pub speed: f32,
}

growing!(StatusInfo.has_override, Worn.speed);

/// The id of every status, in order.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_pack_statuses(
    pack: Handle<Pack>,
    statuses: List<Id>,
    capacity: usize,
    count: Out<usize>,
) -> Code {
    pack.look(|pack| statuses.fill(capacity, count, pack.statuses().map(|it| it.id().into())))
}

/// A status.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_pack_status(pack: Handle<Pack>, status: Id, info: Out<StatusInfo>) -> Code {
    pack.look(|pack| {
        let it = pack.status(status.get())?;
        info.put(StatusInfo {
            size: 0,
            id: it.id().into(),
            name: it.name().into(),
            duration: it.duration().into(),
            priority: it.priority().into(),
            scale: it.scale(),
            speed: it.speed(),
            has_wear: it.has_wear().into(),
            has_override: it.has_override().into(),
        })
    })
}

/// Whether a status does anything to a body of this type.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_pack_applies(pack: Handle<Pack>, status: Id, victim: Id, applies: Out<Bool>) -> Code {
    pack.look(|pack| applies.put(pack.status(status.get())?.applies_to(&pack.body(victim.get())?)))
}

/// What a body wears: a status beats a swap, if it has one, which beats the type that it was born with.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_pack_wears(
    pack: Handle<Pack>,
    born: Id,
    swap: Id,
    statuses: Items<Id>,
    status_count: usize,
    worn: Out<Worn>,
) -> Code {
    pack.look(|pack| {
        let it =
            pack.wears(born.get(), swap.optional(), statuses.get(status_count)?.iter().map(|id| id.get()))?;
        let (wears, own_type) = (it.body().id().into(), it.own().id().into());
        worn.put(Worn { size: 0, wears, own_type, scale: it.scale(), speed: it.speed() })
    })
}
