//! Statuses, what a body wears, and its final values.

use bodyc_runtime::{self as runtime, Status};

use super::Pack;
use super::bodies::BodyInfo;
use super::types::{NameList, TypeInfo, list_names};
use crate::boundary::{Choice, Code, Handle, Items, List, Out, Result, growing};
use crate::values::{Bool, Id, Text};

/// A curse, a potion, a spell.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct StatusInfo {
    pub size: u64,
    /// Its present id, even if it was found by an old one.
    pub id: Id,
    pub name: Text,
    // Generated: the first fields of `StatusInfo`.
    /// How long the status lasts, in seconds. By default, the status lasts until the game removes it.
    pub duration: crate::values::Maybe,
    /// Decides which status's `wear` counts, and which status's `override`, when a body has several. The highest
    /// priority wins, and a tie goes to the name that sorts first.
    pub priority: i64,
    /// A multiplier for the body's size. If the body has several statuses, their multipliers all apply.
    pub scale: f32,
    /// A multiplier for the body's speed. If the body has several statuses, their multipliers all apply.
    pub speed: f32,
    // End of generated.
    /// Whether it has a `wear` or a `wear_for`.
    pub has_wear: Bool,
    /// Whether it has an `override`.
    pub has_override: Bool,
    /// Whether it has a `modify`.
    pub has_modify: Bool,
    pub reserved: u32,
    // Generated: the later fields of `StatusInfo`.
    // End of generated.
}

/// What a body wears.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Worn {
    pub size: u64,
    /// The type being worn, before any `modify`. Multiply its lengths by `scale`.
    pub wears: Id,
    /// Its swap, or else the type that it was born with.
    pub own_type: Id,
    /// The product of `scale` over the statuses that apply.
    pub scale: f32,
    /// The product of `speed` over them.
    pub speed: f32,
}

growing!(StatusInfo.has_override, Worn.speed);

impl From<Status<'_>> for StatusInfo {
    fn from(status: Status<'_>) -> StatusInfo {
        StatusInfo {
            size: 0,
            id: status.id().into(),
            name: status.name().into(),
            // Generated: the values of `StatusInfo`.
            duration: status.duration().into(),
            priority: status.priority().into(),
            scale: status.scale(),
            speed: status.speed(),
            // End of generated.
            has_wear: status.has_wear().into(),
            has_override: status.has_override().into(),
            has_modify: status.has_modify().into(),
            reserved: 0,
        }
    }
}

/// The id of every status, in order.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_pack_statuses(
    pack: Handle<Pack>,
    statuses: List<Id>,
    capacity: usize,
    count: Out<usize>,
) -> Code {
    pack.read_pack(|pack| statuses.fill(capacity, count, pack.statuses().map(|it| it.id().into())))
}

/// A status.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_pack_status(pack: Handle<Pack>, status: Id, info: Out<StatusInfo>) -> Code {
    pack.read_pack(|pack| info.put(pack.status(status.get())?))
}

/// Whether a status does anything to a body of this type.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_pack_applies(pack: Handle<Pack>, status: Id, victim: Id, applies: Out<Bool>) -> Code {
    pack.read_pack(|pack| applies.put(pack.status(status.get())?.applies_to(&pack.body(victim.get())?)))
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
    pack.read_pack(|pack| {
        let it =
            pack.wears(born.get(), swap.optional(), statuses.get(status_count)?.iter().map(|id| id.get()))?;
        let (wears, own_type) = (it.body().id().into(), it.own().id().into());
        worn.put(Worn { size: 0, wears, own_type, scale: it.scale(), speed: it.speed() })
    })
}

pub(super) fn worn_by<'a>(
    pack: runtime::Pack<'a>,
    own_type: Id,
    statuses: &[Id],
) -> Result<runtime::Worn<'a>> {
    Ok(pack.wears(own_type.get(), None, statuses.iter().map(|id| id.get()))?)
}

/// `bodyc_pack_type` for a body with these statuses, after every `wear`, `override` and `modify`. Lengths include their `scale`.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_pack_modified_type(
    pack: Handle<Pack>,
    own_type: Id,
    statuses: Items<Id>,
    status_count: usize,
    info: Out<TypeInfo>,
) -> Code {
    pack.read_pack(|pack| info.put(*worn_by(pack, own_type, statuses.get(status_count)?)?.modified()))
}

/// `bodyc_pack_body` for a body with these statuses. Lengths include their `scale`.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_pack_modified_body(
    pack: Handle<Pack>,
    own_type: Id,
    statuses: Items<Id>,
    status_count: usize,
    info: Out<BodyInfo>,
) -> Code {
    pack.read_pack(|pack| info.put(worn_by(pack, own_type, statuses.get(status_count)?)?.modified()))
}

/// `bodyc_pack_names` for a body with these statuses.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_pack_modified_names(
    pack: Handle<Pack>,
    own_type: Id,
    statuses: Items<Id>,
    status_count: usize,
    which: Choice<NameList>,
    names: List<Text>,
    capacity: usize,
    count: Out<usize>,
) -> Code {
    pack.read_pack(|pack| {
        let worn = worn_by(pack, own_type, statuses.get(status_count)?)?;
        list_names(worn.modified(), which.get()?, names, capacity, count)
    })
}
