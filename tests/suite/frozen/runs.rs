//! The frozen snapshots and replays.

use bodyc_runtime::Generation;
use bodyc_sim::{Error, REVISION, Replay, Settings, Simulation, Stamp};

use super::{first_run, path, read, second_run};

const TICKS: usize = 120;

/// Two seconds of a game, which were frozen in one format version.
struct Run {
    version: u32,
    pack: &'static str,
    /// Starts the recording, makes the calls, and runs the first tick.
    make_calls: fn(&mut Simulation) -> Result<(), Error>,
    assert_ends_right: fn(&Simulation),
}

const RUNS: [Run; 2] = [
    Run {
        version: 1,
        pack: "pack-1.bodypack",
        make_calls: first_run::make_calls,
        assert_ends_right: first_run::assert_ends_right,
    },
    Run {
        version: 2,
        pack: "pack-2.bodypack",
        make_calls: second_run::make_calls,
        assert_ends_right: second_run::assert_ends_right,
    },
];

impl Run {
    fn empty(&self) -> Simulation {
        Simulation::new(Generation::new(read(self.pack)).unwrap(), Settings::default()).unwrap()
    }

    /// The names of the replay, and of the snapshot of its end.
    fn names(&self) -> [String; 2] {
        ["replay", "snapshot"].map(|ending| format!("run-{}.{ending}", self.version))
    }

    /// Makes those two files with the present code.
    fn record(&self) -> [Vec<u8>; 2] {
        let mut sim = self.empty();
        (self.make_calls)(&mut sim).unwrap();
        (1..TICKS).for_each(|_| sim.tick());
        [sim.finish_recording().unwrap(), sim.snapshot()]
    }

    /// Returns the simulation that has played the replay.
    fn assert_opens(&self, [replay, snapshot]: &[Vec<u8>; 2]) -> Simulation {
        let mut saved = self.empty();
        saved.adopt(snapshot).unwrap();
        (self.assert_ends_right)(&saved);

        let (mut replay, mut played) = (Replay::open(replay).unwrap(), self.empty());
        assert_eq!((replay.ticks(), saved.ticks()), (TICKS, TICKS as u64));
        let playback = replay.play_through(&mut played).unwrap();
        assert_eq!(playback.refused_calls, 0);
        (self.assert_ends_right)(&played);
        if replay.stamp().revision == REVISION {
            assert_eq!(playback.diverged_at, None);
            replay.play(&mut played).unwrap();
            assert_eq!(played.hash(), saved.hash());
            saved.restore(snapshot).unwrap();
        } else {
            // The replay holds hashes for ticks 60 and 120. Another revision need not meet either.
            assert!(matches!(playback.diverged_at, None | Some(60 | 120)), "{playback:?}");
            assert_eq!(saved.restore(snapshot), Err(Error::OtherRevision(replay.stamp().revision)));
            assert_eq!(replay.play(&mut played), Err(Error::OtherRevision(replay.stamp().revision)));
        }
        played
    }
}

#[test]
fn a_snapshot_and_a_replay_of_every_format_version_open_whole_and_end_as_their_calls_do_afresh() {
    for run in RUNS {
        let fresh = run.record();
        assert_eq!(
            Stamp::of(&fresh[0]).unwrap().format_version as usize,
            RUNS.len(),
            "each format needs a run"
        );
        run.assert_opens(&fresh);
        for (name, bytes) in run.names().iter().zip(&fresh) {
            if std::env::var_os("UPDATE").is_some() && !path(name).exists() {
                std::fs::write(path(name), bytes).unwrap();
            }
        }

        let frozen = run.names().map(|name| read(&name));
        assert_eq!(Stamp::of(&frozen[1]).unwrap().format_version, run.version);
        assert!(run.assert_opens(&frozen).snapshot() == fresh[1], "run {}", run.version);
    }
}
