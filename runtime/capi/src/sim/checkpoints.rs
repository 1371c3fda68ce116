//! Rollback and lag compensation.

use bodyc_sim as sim;

use super::Sim;
use super::queries::{Filter, Hit, check_cast};
use crate::boundary::{Code, Handle, HandleTarget, In, List, Out, Table, call};
use crate::convex::Convex;
use crate::values::{Maybe, Vec3};

/// The state of a simulation at one moment, kept in memory. It shares the still parts of the level with other checkpoints.
pub struct Checkpoint(sim::Checkpoint);

impl HandleTarget for Checkpoint {
    fn table() -> &'static Table<Checkpoint> {
        static TABLE: Table<Checkpoint> = Table::new();
        &TABLE
    }
}

/// Makes an empty checkpoint. Keep one for each tick that the game may go back to, and save into the oldest.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_checkpoint_new(checkpoint: Out<Handle<Checkpoint>>) -> Code {
    call(|| checkpoint.make(|| Ok(Some(Checkpoint(sim::Checkpoint::new())))))
}

/// Frees a checkpoint.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_checkpoint_free(checkpoint: Handle<Checkpoint>) -> Code {
    checkpoint.free()
}

/// How many ticks had run when it was saved, or none if it is empty.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_checkpoint_ticks(checkpoint: Handle<Checkpoint>, ticks: Out<Maybe>) -> Code {
    checkpoint.read(|checkpoint| ticks.put(checkpoint.0.ticks().map(|ticks| ticks as f64)))
}

/// Replaces a checkpoint's contents with the present state. The cost does not depend on the size of the level.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_save_checkpoint(sim: Handle<Sim>, checkpoint: Handle<Checkpoint>) -> Code {
    sim.change(|sim| {
        checkpoint.with_mut(|checkpoint| {
            sim.save_checkpoint(&mut checkpoint.0);
            Ok(())
        })
    })
}

/// Goes back to a checkpoint of the same pack. Going on gives the same bits as before. A recording goes back too.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_restore_checkpoint(sim: Handle<Sim>, checkpoint: Handle<Checkpoint>) -> Code {
    sim.change(|sim| checkpoint.with(|checkpoint| Ok(sim.restore_checkpoint(&checkpoint.0)?)))
}

/// As `bodyc_sim_ray`, against bodies as a checkpoint has them, and solids and props as they are now. Each body is `fraction`
/// of the way through the tick before the checkpoint, so 1 is the checkpoint itself.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_ray_at(
    sim: Handle<Sim>,
    checkpoint: Handle<Checkpoint>,
    fraction: f64,
    from: Vec3,
    to: Vec3,
    filter: In<Filter>,
    hit: Out<Hit>,
) -> Code {
    sim.read(|sim| {
        checkpoint.with(|past| {
            filter.with_filter(|filter| {
                hit.put(sim.ray_at(&past.0, fraction, from.position()?, to.position()?, filter)?)
            })
        })
    })
}

/// As `bodyc_sim_cast`, against the bodies that `bodyc_sim_ray_at` sees.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_cast_at(
    sim: Handle<Sim>,
    checkpoint: Handle<Checkpoint>,
    fraction: f64,
    shape: In<Convex>,
    direction: Vec3,
    distance: f64,
    filter: In<Filter>,
    hit: Out<Hit>,
) -> Code {
    sim.read(|sim| {
        check_cast(direction, distance)?;
        let shape = shape.get()?.get()?;
        checkpoint.with(|past| {
            filter.with_filter(|filter| {
                hit.put(sim.cast_at(&past.0, fraction, &shape, direction, distance, filter)?)
            })
        })
    })
}

/// As `bodyc_sim_overlap`, against the bodies that `bodyc_sim_ray_at` sees.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_overlap_at(
    sim: Handle<Sim>,
    checkpoint: Handle<Checkpoint>,
    fraction: f64,
    shape: In<Convex>,
    filter: In<Filter>,
    hits: List<Hit>,
    capacity: usize,
    count: Out<usize>,
) -> Code {
    sim.read(|sim| {
        let shape = shape.get()?.get()?;
        sim.list_hits(hits, capacity, count, |found| {
            checkpoint.with(|past| {
                filter.with_filter(|filter| Ok(sim.overlap_at(&past.0, fraction, &shape, filter, found)?))
            })
        })
    })
}
