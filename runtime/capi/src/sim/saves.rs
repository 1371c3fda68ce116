//! Loading a saved game onto the present level.

use bodyc_sim::{self as sim, Reloaded};

use super::Sim;
use crate::boundary::{Code, Handle, Items, List, Out, growing};
use crate::values::{Id, Text, Thing, Vec3};

/// Why something in a save was left out.
#[derive(Clone, Copy)]
#[repr(u32)]
pub enum Omission {
    /// A reason that this version of the interface has no name for.
    Unknown = 0,
    /// The pack no longer has the thing's type.
    DeletedType = 1,
    /// The pack no longer has the status. The body was loaded without it.
    DeletedStatus = 2,
    /// The present level has no such solid, prop or volume.
    NotInLevel = 3,
}

/// A thing or a status that a save had, and the simulation does not.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct LeftOut {
    pub size: u64,
    /// Its handle in the save. For a status, it is the body that had the status.
    pub thing: Thing,
    /// The id of the status, or else of the thing's type if it has one.
    pub id: Id,
    /// The name that goes with `id`, if the save holds it. It lasts until the simulation loads another save, or is freed.
    pub name: Text,
    /// Where the thing was.
    pub position: Vec3,
    pub user_data: u64,
    pub reason: Omission,
    pub reserved: u32,
}

/// A solid or volume whose handle is not the one that it had in the save.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct NewHandle {
    pub size: u64,
    pub saved: Thing,
    pub now: Thing,
}

growing!(LeftOut.reserved, NewHandle.now);

fn describe(left_out: &sim::LeftOut) -> LeftOut {
    LeftOut {
        size: 0,
        thing: left_out.thing.into(),
        id: left_out.id.into(),
        name: left_out.name.as_deref().unwrap_or_default().into(),
        position: left_out.position.into(),
        user_data: left_out.user_data,
        reason: match left_out.reason {
            sim::Omission::DeletedType => Omission::DeletedType,
            sim::Omission::DeletedStatus => Omission::DeletedStatus,
            sim::Omission::NotInLevel => Omission::NotInLevel,
            _ => Omission::Unknown,
        },
        reserved: 0,
    }
}

/// Loads a snapshot of any pack or revision onto the level that the simulation has now. The save gives the bodies, props and
/// projectiles. The solids and volumes stay, and each one that the save also has takes its saved state.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_load_save(sim: Handle<Sim>, bytes: Items<u8>, byte_count: usize) -> Code {
    sim.change(|sim| {
        sim.load_report = sim.load_save(bytes.get(byte_count)?)?;
        sim.reloaded = Reloaded::default();
        sim.reloaded.refused_placements = sim.load_report.refused_placements.clone();
        Ok(())
    })
}

/// What the latest `bodyc_sim_load_save` left out.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_left_out(
    sim: Handle<Sim>,
    left_out: List<LeftOut>,
    capacity: usize,
    count: Out<usize>,
) -> Code {
    sim.read(|sim| left_out.fill(capacity, count, sim.load_report.left_out.iter().map(describe)))
}

/// The solids and volumes whose handles the latest `bodyc_sim_load_save` changed.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_new_handles(
    sim: Handle<Sim>,
    handles: List<NewHandle>,
    capacity: usize,
    count: Out<usize>,
) -> Code {
    let describe = |&(saved, now): &(sim::Thing, sim::Thing)| NewHandle {
        size: 0,
        saved: saved.into(),
        now: now.into(),
    };
    sim.read(|sim| handles.fill(capacity, count, sim.load_report.new_handles.iter().map(describe)))
}
