//! The version, the last error, and helpers that need no handle.

use std::ffi::c_char;

use bodyc_sim::Rotation;

use crate::boundary::{Items, last_message, remember_name};
use crate::values::{Id, Kind, Quat, Thing, Vec3};

/// Rises whenever the interface gains something. Nothing is ever taken away or moved.
pub const VERSION: u32 = 2;
/// The length of a tick at the default `tick_rate`, in seconds.
pub const TICK: f64 = 1.0 / 60.0;
/// How far a resting body stays from what it touches, in metres.
pub const SKIN: f64 = 0.005;

const _: () = assert!(TICK == bodyc_sim::TICK && SKIN == bodyc_sim::SKIN);

/// The `BODYC_VERSION` that the library was built with. It has all that a header of that version declares.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_version() -> u32 {
    VERSION
}

/// Counts the changes that move anything differently. Peers in lockstep must agree on it.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_revision() -> u32 {
    bodyc_sim::REVISION
}

/// Why this thread's latest failed call failed, until its next failure. It is never null.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_last_error() -> *const c_char {
    last_message()
}

/// The id of a name. It is 0 for null, and for text that is not UTF-8.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_id(name: Items<c_char>) -> Id {
    name.text().ok().inspect(|name| remember_name(name)).map(bodyc_runtime::Id::of).into()
}

/// What a thing is, or was.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_thing_kind(thing: Thing) -> Kind {
    let Some(thing) = thing.optional() else { return Kind::None };
    match thing.kind() {
        bodyc_sim::Kind::Host => Kind::Host,
        bodyc_sim::Kind::Solid => Kind::Solid,
        bodyc_sim::Kind::Prop => Kind::Prop,
        bodyc_sim::Kind::Body => Kind::Body,
        bodyc_sim::Kind::Volume => Kind::Volume,
        bodyc_sim::Kind::Projectile => Kind::Projectile,
        _ => Kind::None,
    }
}

/// The thing that stands for a host's solid.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_host_thing(solid: u32) -> Thing {
    bodyc_sim::Thing::host(solid).into()
}

/// The host's number for a thing, or -1 if it is not one of the host's solids.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_host_solid(thing: Thing) -> i64 {
    thing.optional().and_then(bodyc_sim::Thing::host_number).map_or(-1, i64::from)
}

/// The turn by these degrees about the fixed X, Y and Z axes, applied Z, X, Y, as type files write it.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_quat_from_degrees(degrees: Vec3) -> Quat {
    Rotation::from_degrees([degrees.x, degrees.y, degrees.z]).into()
}
