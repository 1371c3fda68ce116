//! The report of what could not be carried over when a save was loaded onto the present level.

use std::fmt;

use bodyc_runtime::Id;

use crate::math::Vec3;
use crate::thing::Thing;

/// What [`Simulation::load_save`](crate::Simulation::load_save) changed or left out.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct LoadReport {
    /// The save's things and statuses that are not in the simulation, in order of handle.
    pub left_out: Vec<LeftOut>,
    /// Each solid or volume whose handle has changed: first its handle in the save, and then its handle now.
    pub new_handles: Vec<(Thing, Thing)>,
    /// As in [`Reloaded`](crate::Reloaded::refused_placements).
    pub refused_placements: Vec<(Id, Id)>,
}

/// A thing or a status that a save had, and the simulation does not. It prints as a sentence.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LeftOut {
    /// The thing's handle in the save. For a status, it is the body that had the status.
    pub thing: Thing,
    /// Why it was left out.
    pub reason: Omission,
    /// The id of the status, or else of the thing's type if it has one.
    pub id: Option<Id>,
    /// The name that goes with `id`. A save from revision 1 holds no names.
    pub name: Option<String>,
    /// Where the thing was.
    pub position: Vec3,
    /// The thing's [user data](crate::Simulation::user_data).
    pub user_data: u64,
}

/// Why something in a save was left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Omission {
    /// The pack no longer has the thing's type, or the type has changed between a model and a body.
    DeletedType,
    /// The pack no longer has the status. The body was loaded without it.
    DeletedStatus,
    /// The present level has no such solid, prop or volume.
    NotInLevel,
}

impl fmt::Display for LeftOut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let LeftOut { thing, position: Vec3 { x, y, z }, .. } = self;
        let name = match (&self.name, self.id) {
            (Some(name), _) => format!(" `{}`", name.escape_debug()),
            (None, Some(id)) => format!(" with id {id}"),
            (None, None) => String::new(),
        };
        write!(f, "{thing} at [{x:.2}, {y:.2}, {z:.2}] ")?;
        match self.reason {
            Omission::DeletedType => write!(f, "was left out: the pack has no type{name}"),
            Omission::DeletedStatus => write!(f, "lost a status: the pack has no status{name}"),
            Omission::NotInLevel => write!(f, "was left out: the level has no {}{name} there", thing.kind()),
        }
    }
}
