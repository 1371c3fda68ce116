//! Reading volumes, and what is in triggers.

use bodyc_sim as sim;

use super::Sim;
use crate::boundary::{Code, Handle, List, Out, growing};
use crate::convex::Convex;
use crate::values::{Aabb, Bool, Id, Place, Thing, Vec3};

/// What a volume is.
#[derive(Clone, Copy)]
#[repr(u32)]
pub enum VolumeKind {
    /// A kind that this version of the interface has no name for.
    Unknown = 0,
    Liquid = 1,
    Ladder = 2,
    Portal = 3,
    Trigger = 4,
}

/// A liquid, ladder, portal or trigger, as it is now.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VolumeState {
    pub size: u64,
    /// Its middle, and its rotation.
    pub place: Place,
    /// Its box, placed in the world.
    pub convex: Convex,
    /// Unless it is turned, this is its own box.
    pub bounds: Aabb,
    /// The id of a liquid's name, in lower case.
    pub liquid: Id,
    /// The damage that a liquid does each second.
    pub harm: f64,
    /// The velocity at which a liquid carries bodies along.
    pub current: Vec3,
    /// Where a portal leads.
    pub to: Vec3,
    pub kind: VolumeKind,
    /// Whether it acts on what is in it.
    pub is_active: Bool,
}

/// A body or prop that was in a trigger when the last tick ended.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct TriggerOverlap {
    pub size: u64,
    /// The body or prop.
    pub visitor: Thing,
    /// A trigger volume, or a thing that has a part with `solid = false`.
    pub trigger: Thing,
    /// That part, or 0 for a volume.
    pub part: Id,
}

growing!(VolumeState.is_active, TriggerOverlap.part);

/// A liquid, ladder, portal or trigger volume.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_volume(sim: Handle<Sim>, volume: Thing, state: Out<VolumeState>) -> Code {
    sim.read(|sim| {
        let volume = sim.volume(volume.get())?;
        let (kind, liquid, to) = match volume.kind() {
            sim::VolumeKind::Liquid(liquid) => (VolumeKind::Liquid, Some(liquid), Vec3::default()),
            sim::VolumeKind::Ladder => (VolumeKind::Ladder, None, Vec3::default()),
            sim::VolumeKind::Portal(to) => (VolumeKind::Portal, None, to.into()),
            sim::VolumeKind::Trigger => (VolumeKind::Trigger, None, Vec3::default()),
            _ => (VolumeKind::Unknown, None, Vec3::default()),
        };
        state.put(VolumeState {
            size: 0,
            place: volume.pose().into(),
            convex: (&volume.convex()).into(),
            bounds: volume.bounds().into(),
            liquid: liquid.into(),
            harm: volume.harm(),
            current: volume.current().into(),
            to,
            kind,
            is_active: volume.is_active().into(),
        })
    })
}

/// Every body and prop that has entered a trigger and not yet exited, in order of visitor, trigger and part.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_trigger_overlaps(
    sim: Handle<Sim>,
    overlaps: List<TriggerOverlap>,
    capacity: usize,
    count: Out<usize>,
) -> Code {
    let describe = |overlap: &sim::TriggerOverlap| TriggerOverlap {
        size: 0,
        visitor: overlap.visitor.into(),
        trigger: overlap.trigger.into(),
        part: overlap.part.into(),
    };
    sim.read(|sim| overlaps.fill(capacity, count, sim.trigger_overlaps().iter().map(describe)))
}
