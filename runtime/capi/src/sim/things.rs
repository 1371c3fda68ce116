//! Calls that suit several kinds of thing, and those for props.

use bodyc_sim as sim;

use super::Sim;
use crate::boundary::{Code, Handle, In, List, Out, growing, plain};
use crate::values::{Bool, Maybe, Place, Thing, Vec3};

/// How one solid's or prop's `physics` and `surface` differ from its type's.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Tuning {
    pub size: u64,
    /// In kilograms. One that is not above zero, or not finite, becomes 1.
    pub mass: Maybe,
    /// It is clamped to between 0 and 1.
    pub friction: Maybe,
    /// It is clamped to between 0 and 1.
    pub restitution: Maybe,
    /// Whether it falls: 0 or 1.
    pub gravity: Maybe,
    /// The `surface.grip` of all its parts. It is clamped to between 0 and 100.
    pub surface_grip: Maybe,
    /// The `surface.speed` of all its parts. It is clamped to between 0 and 100.
    pub surface_speed: Maybe,
}

growing!(Tuning.gravity);
plain!(Tuning { size, mass, friction, restitution, gravity, surface_grip, surface_speed });

/// Every thing, in order: solids, props, bodies, volumes, projectiles.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_things(
    sim: Handle<Sim>,
    things: List<Thing>,
    capacity: usize,
    count: Out<usize>,
) -> Code {
    sim.read(|sim| things.fill(capacity, count, sim.things().map(Thing::from)))
}

/// Removes anything.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_remove(sim: Handle<Sim>, thing: Thing) -> Code {
    sim.change(|sim| Ok(sim.remove(thing.get())?))
}

/// Switches a body, solid, prop or volume on or off. While it is off it neither moves nor collides.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_set_active(sim: Handle<Sim>, thing: Thing, is_active: Bool) -> Code {
    sim.change(|sim| Ok(sim.set_active(thing.get(), is_active != 0)?))
}

/// Puts a body, solid or prop at `position` at once. It keeps its velocity, and carries nothing along.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_teleport(sim: Handle<Sim>, thing: Thing, position: Vec3) -> Code {
    sim.change(|sim| Ok(sim.teleport(thing.get(), position)?))
}

/// Moves and turns a solid, prop or volume at once. A volume's origin is its middle.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_set_place(sim: Handle<Sim>, thing: Thing, place: Place) -> Code {
    sim.change(|sim| Ok(sim.set_pose(thing.get(), place.pose()?)?))
}

/// Sets the velocity of a body, solid or prop. A solid that has one is a lift.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_set_velocity(sim: Handle<Sim>, thing: Thing, velocity: Vec3) -> Code {
    sim.change(|sim| Ok(sim.set_velocity(thing.get(), velocity)?))
}

/// Adds to the velocity of a body or prop, unless it is immovable or held.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_push(sim: Handle<Sim>, thing: Thing, change: Vec3) -> Code {
    sim.change(|sim| Ok(sim.push(thing.get(), change)?))
}

/// Sets the spin of a solid about its pivot, or of a prop about its centre: an axis times degrees a second.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_set_spin(sim: Handle<Sim>, prop: Thing, spin: Vec3) -> Code {
    sim.change(|sim| Ok(sim.set_spin(prop.get(), spin)?))
}

/// Sets the velocity at which a solid's surface runs, on the solid's own axes. The solid itself stays put.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_set_conveyor(sim: Handle<Sim>, solid: Thing, velocity: Vec3) -> Code {
    sim.change(|sim| Ok(sim.set_conveyor(solid.get(), velocity)?))
}

/// Holds a prop or lets it go. While it is held it does not fall, and nothing pushes it.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_hold(sim: Handle<Sim>, prop: Thing, is_held: Bool) -> Code {
    sim.change(|sim| Ok(sim.hold(prop.get(), is_held != 0)?))
}

/// Sets how a solid's or prop's `physics` and `surface` differ from its type's.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_tune(sim: Handle<Sim>, thing: Thing, tuning: In<Tuning>) -> Code {
    sim.change(|sim| {
        let from_c = tuning.get()?;
        let mut in_rust = sim::Tuning::default();
        in_rust.mass = from_c.mass.get()?;
        in_rust.friction = from_c.friction.get()?;
        in_rust.restitution = from_c.restitution.get()?;
        in_rust.gravity = from_c.gravity.get()?.map(|number| number != 0.0);
        in_rust.surface_grip = from_c.surface_grip.get()?;
        in_rust.surface_speed = from_c.surface_speed.get()?;
        Ok(sim.tune(thing.get(), in_rust)?)
    })
}

/// Sets the layers that a body, solid or prop is in, as bits. Everything starts with just the lowest.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_set_layers(sim: Handle<Sim>, thing: Thing, layers: u32) -> Code {
    sim.change(|sim| Ok(sim.set_layers(thing.get(), layers)?))
}

/// Sets the layers that a body, prop or projectile collides with: all of them, at first.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_set_mask(sim: Handle<Sim>, thing: Thing, mask: u32) -> Code {
    sim.change(|sim| Ok(sim.set_mask(thing.get(), mask)?))
}

/// Gives any thing a number of the game's own. It is in hashes, snapshots, checkpoints and a body's state.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_set_user_data(sim: Handle<Sim>, thing: Thing, user_data: u64) -> Code {
    sim.change(|sim| Ok(sim.set_user_data(thing.get(), user_data)?))
}

/// The number that `bodyc_sim_set_user_data` gave a thing, or 0.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_user_data(sim: Handle<Sim>, thing: Thing, user_data: Out<u64>) -> Code {
    sim.read(|sim| user_data.put(sim.user_data(thing.get())?))
}
