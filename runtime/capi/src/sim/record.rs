//! Hashes, snapshots and replays. They know nothing of a host's own solids.

use bodyc_sim as sim;

use super::Sim;
use crate::boundary::{Code, Fault, Handle, HandleTarget, Items, List, Out, Table, call, growing};
use crate::values::{Bool, Thing};

/// A snapshot, and every call and tick that followed it.
pub struct Replay(sim::Replay);

/// What a snapshot or replay says of how it was made.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Stamp {
    pub size: u64,
    /// Of the pack that it starts with.
    pub pack_hash: u64,
    pub format_version: u32,
    /// What `bodyc_revision` was.
    pub revision: u32,
}

growing!(Stamp.revision);

/// How a run of `bodyc_replay_play_through` compared with its recording.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Playback {
    pub size: u64,
    /// The first tick whose hash differed. A replay holds a hash for every 60th tick, and for its end.
    pub diverged_at: u64,
    /// How many of the recorded calls were refused.
    pub refused_calls: u32,
    /// Whether any hash differed from the recorded one.
    pub has_diverged: Bool,
}

growing!(Playback.has_diverged);

impl HandleTarget for Replay {
    fn table() -> &'static Table<Replay> {
        static TABLE: Table<Replay> = Table::new();
        &TABLE
    }
}

/// A hash of the whole state. Two runs that agree on it agree on everything but their packs and hosts.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_hash(sim: Handle<Sim>, hash: Out<u64>) -> Code {
    sim.read(|sim| hash.put(sim.hash()))
}

/// The whole state as bytes, level included. It needs only the pack to be restored.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_snapshot(
    sim: Handle<Sim>,
    bytes: List<u8>,
    capacity: usize,
    count: Out<usize>,
) -> Code {
    sim.read(|sim| bytes.fill(capacity, count, sim.snapshot()))
}

/// Replaces everything with a snapshot of the same pack and revision. Going on gives the same bits as before.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_restore(sim: Handle<Sim>, bytes: Items<u8>, byte_count: usize) -> Code {
    sim.change(|sim| Ok(sim.restore(bytes.get(byte_count)?)?))
}

/// Restores a snapshot of any pack or revision, with the solids and volumes that it had. For a player's saved game, use
/// `bodyc_sim_load_save`.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_adopt(sim: Handle<Sim>, bytes: Items<u8>, byte_count: usize) -> Code {
    sim.change(|sim| Ok(sim.adopt(bytes.get(byte_count)?)?))
}

/// One body's whole state as bytes: its motion, contacts, timers, steering, type, statuses and health.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_save_body(
    sim: Handle<Sim>,
    body: Thing,
    bytes: List<u8>,
    capacity: usize,
    count: Out<usize>,
) -> Code {
    sim.read(|sim| bytes.fill(capacity, count, sim.body_state(body.get())?.to_bytes()))
}

/// Replaces one body's whole state with bytes of the same pack and revision. Bad bytes change nothing.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_restore_body(
    sim: Handle<Sim>,
    body: Thing,
    bytes: Items<u8>,
    byte_count: usize,
) -> Code {
    sim.change(
        |sim| Ok(sim.set_body_state(body.get(), &sim::BodyState::from_bytes(bytes.get(byte_count)?)?)?),
    )
}

/// Runs one tick for one body, and changes nothing else. `tick` is the count of ticks before the one that this stands for.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_step_body(sim: Handle<Sim>, body: Thing, tick: u64) -> Code {
    sim.change(|sim| Ok(sim.step_body(body.get(), tick)?))
}

/// Starts recording from the present state. Any earlier recording is dropped.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_start_recording(sim: Handle<Sim>) -> Code {
    sim.change(|sim| {
        sim.start_recording();
        sim.recording = None;
        Ok(())
    })
}

/// Ends the recording, and gives the bytes of its replay. It gives them again until another is started.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_finish_recording(
    sim: Handle<Sim>,
    bytes: List<u8>,
    capacity: usize,
    count: Out<usize>,
) -> Code {
    sim.change(|sim| {
        // Bad arguments must not end the recording.
        bytes.fill(capacity, count, [])?;
        sim.recording = sim.finish_recording().or(sim.recording.take());
        let recording =
            sim.recording.as_ref().ok_or_else(|| Fault::new(Code::BadValue, "no recording was started"))?;
        bytes.fill(capacity, count, recording.iter().copied())
    })
}

/// Reads the stamp of a snapshot or replay of any version.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_stamp_of(bytes: Items<u8>, byte_count: usize, stamp: Out<Stamp>) -> Code {
    call(|| {
        let sim::Stamp { format_version, revision, pack_hash, .. } = sim::Stamp::of(bytes.get(byte_count)?)?;
        stamp.put(Stamp { size: 0, pack_hash, format_version, revision })
    })
}

/// Opens a replay that was made with any pack, and by this or any earlier version.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_replay_open(
    bytes: Items<u8>,
    byte_count: usize,
    replay: Out<Handle<Replay>>,
) -> Code {
    call(|| replay.make(|| Ok(Some(Replay(sim::Replay::open(bytes.get(byte_count)?)?)))))
}

/// Frees a replay.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_replay_free(replay: Handle<Replay>) -> Code {
    replay.free()
}

/// How many ticks it holds.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_replay_ticks(replay: Handle<Replay>, ticks: Out<u64>) -> Code {
    replay.read(|replay| ticks.put(replay.0.ticks() as u64))
}

/// The `tick_rate` that a simulation needs in order to play it.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_replay_tick_rate(replay: Handle<Replay>, tick_rate: Out<u32>) -> Code {
    replay.read(|replay| tick_rate.put(replay.0.tick_rate()?))
}

/// The snapshot that it starts from.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_replay_start(
    replay: Handle<Replay>,
    bytes: List<u8>,
    capacity: usize,
    count: Out<usize>,
) -> Code {
    replay.read(|replay| bytes.fill(capacity, count, replay.0.start().iter().copied()))
}

/// Plays up to the end of the next tick, and says whether there was one. The first step restores the start.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_replay_step(replay: Handle<Replay>, sim: Handle<Sim>, has_ticked: Out<Bool>) -> Code {
    replay.change(|replay| {
        has_ticked.put(false)?;
        sim.with_mut(|sim| has_ticked.put(replay.0.step(sim)?))
    })
}

/// Plays all that is left.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_replay_play(replay: Handle<Replay>, sim: Handle<Sim>) -> Code {
    replay.change(|replay| sim.with_mut(|sim| Ok(replay.0.play(sim)?)))
}

/// Plays a replay of any pack or revision from its start to its end, and reports where it first differed.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_replay_play_through(
    replay: Handle<Replay>,
    sim: Handle<Sim>,
    playback: Out<Playback>,
) -> Code {
    let report = |played: sim::Playback| {
        playback.put(Playback {
            size: 0,
            has_diverged: played.diverged_at.is_some().into(),
            diverged_at: played.diverged_at.unwrap_or(0),
            refused_calls: played.refused_calls.try_into().unwrap_or(u32::MAX),
        })
    };
    replay.read(|replay| {
        // A bad argument must not change the simulation.
        report(sim::Playback::default())?;
        sim.with_mut(|sim| report(replay.0.play_through(sim)?))
    })
}
