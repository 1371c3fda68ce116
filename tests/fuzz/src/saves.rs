//! The readers of snapshots, replays and body states, with the hash made to match so that changes reach their contents.

#![no_main]

use std::sync::LazyLock;

use bodyc_runtime::Generation;
use bodyc_sim::{BodyState, Replay, Settings, Simulation, Spawn};

static PACK: LazyLock<Generation> =
    LazyLock::new(|| Generation::new(&include_bytes!("../../frozen/pack-2.bodypack")[..]).unwrap());

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((contents, _)) = data.split_last_chunk::<8>() else { return };
    let fnv = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    let bytes = [contents, &contents.iter().fold(0xcbf2_9ce4_8422_2325, fnv).to_le_bytes()].concat();

    let mut sim = Simulation::new(PACK.clone(), Settings::default()).unwrap();
    let body = sim.spawn("soldier", Spawn::default()).unwrap();
    let has_loaded = if let Ok(replay) = Replay::open(&bytes) {
        replay.play_through(&mut sim).is_ok()
    } else if let Ok(state) = BodyState::from_bytes(&bytes) {
        sim.set_body_state(body, &state).is_ok()
    } else if data.len().is_multiple_of(2) {
        sim.adopt(&bytes).is_ok()
    } else {
        sim.load_save(&bytes).is_ok()
    };
    if has_loaded {
        (0..2).for_each(|_| sim.tick());
        std::hint::black_box(sim.snapshot());
    }
});
