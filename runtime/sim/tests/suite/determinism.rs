//! Hashes, snapshots and replays, and that a tick allocates nothing.

use bodyc_sim::{
    Blast, Boxes, Convex, Error, Filter, REVISION, Replay, Settings, Simulation, Spawn, Stamp, Steering,
    Vec3, Volume,
};
use fastrand::Rng;

use crate::level::{self, Level};
use crate::random_games::Game;
use crate::support::{Case, Rig, bake, bounds, cases, pack};
use crate::walkers::Walkers;

fn empty() -> Simulation {
    Simulation::new(pack(), Settings::default()).unwrap()
}

/// Plays one tick. Its inputs depend only on its number, so a game can be resumed from any tick.
fn play(game: &mut Game) -> u64 {
    game.play(&mut Rng::with_seed(game.sim.ticks()));
    game.sim.tick();
    game.sim.hash()
}

fn full_game(seed: u64, bodies: usize) -> Game {
    Game::new(&mut Rng::with_seed(seed), true, bodies)
}

/// This is the one value here that comes from the code itself. It must be the same in every build, on every
/// machine. A change that moves it must raise `REVISION`.
#[test]
fn the_trajectory_hash_is_pinned() {
    let mut game = full_game(7, 24);
    game.sim.start_recording();
    let hash = (0..600).fold(0_u64, |hash, _| hash.rotate_left(1) ^ play(&mut game));
    // `.ci/run` plays these files in other builds.
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(folder.join("pinned.bodypack"), pack().pack().as_bytes()).unwrap();
    std::fs::write(folder.join("pinned.replay"), game.sim.finish_recording().unwrap()).unwrap();
    assert_eq!((REVISION, format!("{hash:016x}")), (2, "1c01a19e8b24ea6d".into()));
}

#[test]
fn a_snapshot_from_any_tick_goes_on_to_the_same_hashes() {
    for seed in 0..cases(2) {
        let mut game = full_game(seed, 16);
        let (snapshots, hashes): (Vec<_>, Vec<_>) =
            (0..150).map(|_| (game.sim.snapshot(), play(&mut game))).unzip();
        for (tick, snapshot) in snapshots.iter().enumerate() {
            let _case = Case(format!("seed {seed}, from tick {tick}"));
            // Every tenth snapshot is restored into a new simulation, whose indices have no history.
            if tick % 10 == 0 {
                game.sim = empty();
            }
            game.sim.restore(snapshot).unwrap();
            assert_eq!(&game.sim.snapshot(), snapshot);
            hashes[tick..]
                .iter()
                .take(if tick % 30 == 0 { 150 } else { 4 })
                .for_each(|&hash| assert_eq!(play(&mut game), hash));
        }
    }
}

fn recording() -> (Vec<u8>, Vec<u64>) {
    let mut game = full_game(3, 8);
    (0..10).for_each(|_| _ = play(&mut game));
    game.sim.start_recording();
    let types = include_str!("types.toml");
    let other = bake(
        &types[..types.find("[model.pine]").unwrap()].replace("step_height = 0.36", "step_height = 0.2"),
    );
    let hashes = Vec::from_iter((0..130).map(|tick| match tick {
        40 => {
            game.sim.reload(other.clone());
            play(&mut game)
        }
        60..90 => {
            game.sim.tick_filtered(|a, b| (a.to_bits() ^ b.to_bits()) >> 32 & 1 == 0);
            game.sim.hash()
        }
        _ => play(&mut game),
    }));
    (game.sim.finish_recording().unwrap(), hashes)
}

#[test]
fn a_replay_repeats_every_tick_with_its_reloads_and_vetoes() {
    let (bytes, hashes) = recording();
    let mut replay = Replay::open(&bytes).unwrap();
    let mut sim = empty();
    assert_eq!((replay.ticks(), replay.stamp().pack_hash), (130, sim.pack_hash()));
    for hash in hashes {
        assert_eq!((replay.step(&mut sim), sim.hash()), (Ok(true), hash));
    }
    assert_eq!(replay.step(&mut sim), Ok(false));

    // A call that the recording does not have makes the replay diverge.
    let mut replay = Replay::open(&bytes).unwrap();
    let mut sim = empty();
    replay.step(&mut sim).unwrap();
    let body = sim.things().find(|&thing| sim.body(thing).is_ok()).unwrap();
    sim.set_layers(body, 3).unwrap();
    assert_eq!(replay.play(&mut sim), Err(Error::Diverged(60)));
}

/// Changes some bytes, and then corrects the FNV-1a hash at the end.
pub fn forged(bytes: &[u8], change: impl FnOnce(&mut [u8])) -> Vec<u8> {
    let mut body = bytes[..bytes.len() - 8].to_vec();
    change(&mut body);
    let hash = body.iter().fold(0xcbf2_9ce4_8422_2325_u64, |hash, &byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
    });
    [body, hash.to_le_bytes().to_vec()].concat()
}

#[test]
fn a_mismatch_opens_and_is_reported_and_changes_nothing() {
    let (replay, _) = recording();
    let snapshot = full_game(1, 2).sim.snapshot();
    let mut sim = empty();
    let before = sim.hash();
    for (offset, error) in [(12, Error::OtherRevision(REVISION + 1)), (16, Error::OtherPack)] {
        let [snapshot, replay] = [&snapshot, &replay]
            .map(|bytes| forged(bytes, |bytes| bytes[offset] = bytes[offset].wrapping_add(1)));
        assert_eq!([sim.restore(&snapshot), Replay::open(&replay).unwrap().play(&mut sim)], [Err(error); 2]);
        assert_eq!((sim.hash(), empty().adopt(&snapshot)), (before, Ok(())));
    }
    let later = forged(&snapshot, |bytes| bytes[8] = 99);
    assert_eq!(
        (sim.restore(&later), Stamp::of(&later).unwrap().format_version),
        (Err(Error::NewerFormat(99)), 99)
    );
    assert_eq!(
        (sim.restore(&replay), Replay::open(&snapshot).unwrap_err()),
        (Err(Error::Damaged), Error::Damaged)
    );

    // A world that cannot hold the snapshot keeps what it had.
    let mut rig = Rig::plain();
    rig.sim = Simulation::with_world(pack(), Settings::default(), Boxes::default()).unwrap();
    let mut rig = rig.floored();
    let before = rig.hash();
    assert!(matches!(rig.restore(&snapshot), Err(Error::Unsupported(_))));
    assert_eq!((rig.hash(), rig.ray(Vec3::Y, -Vec3::Y, Filter::ALL).unwrap().distance), (before, 1.0));
}

#[test]
fn a_replay_of_another_revision_plays_through_to_the_same_end() {
    let (bytes, hashes) = recording();
    let older = Replay::open(&forged(&bytes, |bytes| bytes[12] -= 1)).unwrap();
    let mut sim = empty();
    let playback = older.play_through(&mut sim).unwrap();
    assert_eq!((playback.diverged_at, playback.refused_calls), (None, 0));
    assert_eq!(Some(&sim.hash()), hashes.last());
}

#[test]
fn playing_through_reports_the_first_hash_that_differs_and_goes_on_past_refused_calls() {
    let with_speed = |speed: u32| {
        let shape = r#"shape = { kind = "capsule", height = 1.8, radius = 0.4 }"#;
        let types = format!("[body.moth]\n{shape}\nmovement.fly = true\nmovement.speed = {speed}\n");
        Simulation::new(bake(&types), Settings::default()).unwrap()
    };
    let run = |sim: &mut Simulation, ticks: u32| (0..ticks).for_each(|_| sim.tick());
    let mut sim = with_speed(2);
    let moth = sim.spawn("moth", Spawn::at(Vec3::ZERO)).unwrap();
    sim.start_recording();
    // The two packs agree until the moth sets off. Only the faster moth is in the blast when it comes.
    run(&mut sim, 70);
    sim.steer(moth, Steering::toward(Vec3::Z)).unwrap();
    run(&mut sim, 120);
    sim.blast(Vec3::Z * 10.0, Blast::new(2.0, 1e6, 0.0), None).unwrap();
    sim.heal(moth, 1.0).unwrap();
    sim.add_volume(Volume::trigger(bounds([50.0; 3], [51.0; 3]))).unwrap();
    run(&mut sim, 10);
    let replay = Replay::open(&sim.finish_recording().unwrap()).unwrap();

    let mut faster = with_speed(5);
    let playback = replay.play_through(&mut faster).unwrap();
    assert_eq!((playback.diverged_at, playback.refused_calls), (Some(120), 1));
    assert_eq!((faster.ticks(), faster.things().count()), (200, 2));
}

#[test]
fn damaged_bytes_are_refused_and_forged_ones_cannot_panic() {
    let mut rig = Rig::plain().floored();
    let things = [
        rig.spawn("athlete", [0.0; 3]),
        rig.spawn("spider", [0.5, 0.0, 0.0]),
        rig.model("crate", [0.0, 0.0, 1.0]),
    ];
    rig.add_volume(Volume::liquid("water", bounds([-1.0; 3], [1.0; 3]))).unwrap();
    rig.add_status(things[0], "shrunk")
        .and_then(|()| rig.sever(things[0], 0))
        .and_then(|()| rig.fire_rope(things[0]))
        .unwrap();
    rig.go(things[0], [0.0, 0.0, 3.0]);
    rig.run(9);
    let snapshot = rig.snapshot();
    let mut sim = empty();
    let mut opened = 0;
    for offset in 0..snapshot.len() - 8 {
        let mut flipped = snapshot.clone();
        flipped[offset] ^= 1;
        assert_eq!([sim.restore(&flipped), sim.restore(&snapshot[..offset])], [Err(Error::Damaged); 2]);
        // These make counts, handles, and doubles that are huge, tiny or not numbers.
        for pair in [
            [0x00, 0x00],
            [0x7f, 0xf8],
            [0x7f, 0xe0],
            [0xff, 0xf0],
            [0x01, snapshot[offset + 1]],
            [0xdd, 0xff],
        ] {
            let _case = Case(format!("{pair:?} at {offset}"));
            let forgery = forged(&snapshot, |bytes| {
                bytes.iter_mut().skip(offset).zip(pair).for_each(|(byte, new)| *byte = new)
            });
            if sim.restore(&forgery).is_ok() {
                opened += 1;
                (0..3).for_each(|_| sim.tick());
                sim.things()
                    .filter_map(|thing| sim.body(thing).ok())
                    .for_each(|body| _ = (body.blocked(), body.wears()));
                sim.reload(pack());
            }
        }
    }
    assert!(opened > snapshot.len());
}

#[test]
fn once_warm_ticks_and_queries_allocate_nothing() {
    let mut game = Game::new(&mut Rng::with_seed(5), false, 40);
    let mut hits = Vec::with_capacity(999);
    let ball = Convex::sphere(game.origin, 3.0);
    (0..60).for_each(|_| _ = play(&mut game));
    let counted = allocation_counter::measure(|| {
        for _ in 0..200 {
            play(&mut game);
            let sim = &game.sim;
            let above = game.origin + Vec3::Y * 5.0;
            sim.overlap(&ball, Filter::ALL, &mut hits);
            assert!(sim.check(&ball, Filter::ALL) && sim.cast(&ball, Vec3::X, 9.0, Filter::ALL).is_some());
            assert!(sim.ray(above, game.origin - Vec3::Y, Filter::SHOT).is_some());
        }
    });
    assert_eq!(counted.count_total, 0);
}

#[test]
fn the_benchmark_allocates_nothing() {
    let mut walkers = Walkers::new(bake(level::TYPES), &Level::new(), true);
    let counted = allocation_counter::measure(|| (0..150).for_each(|_| walkers.tick()));
    assert_eq!(counted.count_total, 0);
    let speeds = walkers.bodies.iter().map(|&body| walkers.sim.body(body).unwrap().velocity().length());
    assert!(speeds.sum::<f64>() > 4.0 * level::BODIES as f64);
}
