//! How `stops` appears among Rapier's collision groups.

use bodyc_runtime::Stops;
use rapier3d::geometry::{Group, InteractionGroups};

/// The groups below this one are the game's.
const FIRST: u32 = 27;

/// The collision groups that stand for these `stops`: `GROUP_28` to `GROUP_32`.
///
/// Each of the simulation's colliders is in those of them that it stops, and in all the groups below. So one of
/// Rapier's own queries whose filter is `group(Stops::SHOTS)` sees only those that stop shots.
pub const fn group(stops: Stops) -> Group {
    Group::from_bits_retain((stops.to_bits() as u32) << FIRST)
}

pub(crate) fn of_collider(stops: Stops) -> InteractionGroups {
    InteractionGroups::all().with_memberships(group(Stops::ALL).complement() | group(stops))
}
