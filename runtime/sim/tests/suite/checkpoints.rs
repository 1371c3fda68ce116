//! Rolling back to checkpoints, with snapshots as the independent answer.

use bodyc_sim::{
    Boxes, Checkpoint, Error, Filter, Kind, Placement, Pose, Projectile, Replay, Rotation, Settings,
    Simulation, Solid, Spawn, Steering, Thing, Vec3, Volume,
};
use fastrand::Rng;

use crate::random_games::{Game, vector};
use crate::support::{Case, Rig, bake, bounds, cases, pack, v};

fn empty() -> Simulation {
    Simulation::new(pack(), Settings::default()).unwrap()
}

fn saved(sim: &mut Simulation) -> Checkpoint {
    let mut checkpoint = Checkpoint::new();
    sim.save_checkpoint(&mut checkpoint);
    checkpoint
}

/// Builds, moves, switches or knocks down some of the level. Now and then it does enough at once to need a new baseline.
fn edit_level(game: &mut Game, random: &mut Rng) {
    for _ in 0..if random.u8(..30) == 0 { 50 } else { random.u8(..2) } {
        let is_lift = |thing: Thing| game.lifts.iter().any(|lift| lift.0 == thing);
        let is_editable =
            |&thing: &Thing| !matches!(thing.kind(), Kind::Body | Kind::Projectile) && !is_lift(thing);
        // The first six solids are the yard's floor, walls and lid.
        let things = Vec::from_iter(game.sim.things().skip(6).filter(is_editable));
        let thing = things[random.usize(..things.len())];
        let place = game.origin + Vec3 { y: 0.0, ..vector(random, 8.0) };
        let sim = &mut game.sim;
        match random.u8(..7) {
            0 | 1 => sim.add_solid(&Solid::between([0.0; 3], [0.3; 3]), Placement::at(place)).map(drop),
            2 => sim
                .add_volume(Volume::trigger(bounds(place.into(), (place + v(1.0, 1.0, 1.0)).into())))
                .map(drop),
            3 => sim.remove(thing),
            4 => sim.set_active(thing, random.bool()),
            5 => sim.set_user_data(thing, random.u64(..)),
            _ => sim.set_pose(thing, Pose::at(place)),
        }
        .unwrap();
    }
}

/// Plays one tick. Its inputs depend only on `seed` and on the state.
fn play(game: &mut Game, seed: u64) -> u64 {
    let random = &mut Rng::with_seed(seed);
    edit_level(game, random);
    game.play(random);
    game.sim.tick();
    game.sim.hash()
}

#[test]
fn any_checkpoint_of_any_timeline_gives_the_state_hash_and_future_that_its_snapshot_does() {
    for seed in 0..cases(3) {
        let random = &mut Rng::with_seed(seed);
        let mut game = Game::new(random, true, 8);
        let mut ring = Vec::from_iter((0..12).map(|_| (saved(&mut game.sim), game.sim.snapshot())));
        for step in 0..300 {
            let _case = Case(format!("seed {seed}, step {step}"));
            play(&mut game, random.u64(..));
            let (checkpoint, snapshot) = &mut ring[random.usize(..12)];
            if random.u8(..8) > 0 {
                game.sim.save_checkpoint(checkpoint);
                *snapshot = game.sim.snapshot();
                continue;
            }
            if random.u8(..8) == 0 {
                game.sim = empty();
            }
            game.sim.restore_checkpoint(checkpoint).unwrap();
            assert!(game.sim.snapshot() == *snapshot && checkpoint.ticks() == Some(game.sim.ticks()));
            let future = |game: &mut Game| [game.sim.hash(), play(game, 1), play(game, 2), play(game, 3)];
            let found = future(&mut game);
            let rolled_back = std::mem::replace(&mut game.sim, empty());
            game.sim.restore(snapshot).unwrap();
            assert_eq!(found, future(&mut game));
            game.sim = rolled_back;
        }
    }
}

#[test]
fn the_hash_notices_a_change_to_any_part_of_a_large_level() {
    let mut rig = Rig::plain().floored();
    let walls =
        Vec::from_iter((0..100).map(|x| rig.block([x.into(), 0.0, 0.0], [f64::from(x) + 0.5, 1.0, 1.0])));
    let ladders =
        Vec::from_iter((0..40).map(|_| rig.add_volume(Volume::ladder(bounds([0.0; 3], [1.0; 3]))).unwrap()));
    let mut seen = std::collections::BTreeSet::from([rig.hash()]);
    for thing in walls.into_iter().chain(ladders) {
        let before = rig.hash();
        rig.set_active(thing, false).unwrap();
        assert!(seen.insert(rig.hash()));
        rig.set_active(thing, true).unwrap();
        assert_eq!(rig.hash(), before);
        rig.remove(thing).unwrap();
        assert!(seen.insert(rig.hash()));
    }
}

#[test]
fn a_checkpoint_outlives_the_renumbering_of_archetypes() {
    let statuses =
        String::from_iter((0..11).map(|bit| format!("[status.s{bit}]\nmodify.add.health = {}\n", 1 << bit)));
    let types = format!("[body.ant]\nshape = {{ kind = 'sphere', radius = 1 }}\nhealth = 1\n{statuses}");
    let mut sim = Simulation::new(bake(&types), Settings::default()).unwrap();
    let ant = sim.spawn("ant", Spawn::default()).unwrap();
    sim.add_status(ant, "s3").and_then(|()| sim.add_status(ant, "s5")).unwrap();
    let checkpoint = saved(&mut sim);
    // Counting in a Gray code meets every combination of statuses.
    for count in 1..2048_u32 {
        let bit = count.trailing_zeros();
        let status = format!("s{bit}");
        let is_on = (count ^ count >> 1) >> bit & 1 == 1;
        if is_on { sim.add_status(ant, &*status) } else { sim.remove_status(ant, &*status) }.unwrap();
    }
    sim.restore_checkpoint(&checkpoint).unwrap();
    sim.tick();
    assert_eq!(sim.body(ant).unwrap().greatest_health(), 1.0 + 8.0 + 32.0);
    assert_eq!(sim.body(ant).unwrap().wears().health(), 1.0 + 8.0 + 32.0);
}

#[test]
fn a_checkpoint_that_cannot_be_restored_changes_nothing() {
    let mut rig = Rig::plain().floored();
    rig.block([0.0, 0.0, 0.0], [1.0, 5.0, 1.0]);
    rig.ramp(30.0, 5.0, 2.0, true);
    let with_ramp = saved(&mut rig.sim);

    rig.sim = Simulation::with_world(pack(), Settings::default(), Boxes::default()).unwrap();
    rig.block([-9.0, 0.0, -9.0], [9.0, 1.0, 9.0]);
    let before = rig.snapshot();
    assert!(matches!(rig.restore_checkpoint(&with_ramp), Err(Error::Unsupported(_))));
    assert!(matches!(rig.restore_checkpoint(&Checkpoint::new()), Err(Error::BadValue(_))));
    let mut stranger =
        Simulation::new(bake("[body.ant]\nshape = { kind = 'sphere', radius = 1 }"), Settings::default())
            .unwrap();
    assert_eq!(rig.restore_checkpoint(&saved(&mut stranger)), Err(Error::OtherPack));
    let mut slower = Rig::set_up(|settings| settings.tick_rate = 30);
    assert_eq!(rig.restore_checkpoint(&saved(&mut slower.sim)), Err(Error::OtherTickRate(30)));
    assert_eq!(rig.snapshot(), before);
    assert_eq!(rig.ray([0.5, 9.0, 0.5], [0.5, -9.0, 0.5], Filter::ALL).unwrap().point.y, 1.0);
}

/// A level of `walls` solids, with a lift, a door that the game turns, a prop, a trigger and four players.
struct Shooter {
    rig: Rig,
    door: Thing,
    players: [Thing; 4],
    ring: [Checkpoint; 8],
}

impl Shooter {
    fn new(walls: u32) -> Shooter {
        let mut rig = Rig::plain().floored();
        for index in 0..walls {
            rig.block([index.into(), 0.0, 30.0], [f64::from(index) + 0.5, 2.0, 31.0]);
        }
        rig.lift([-9.0, 0.0, -9.0], [-8.0, 1.0, -8.0], [0.0, 0.1, 0.0]);
        let door = rig.block([0.0, 0.0, 20.0], [1.0, 2.0, 20.1]);
        rig.model("crate", [0.0, 0.0, 1.0]);
        rig.add_volume(Volume::trigger(bounds([-9.0, 0.0, 0.5], [9.0, 2.0, 1.0]))).unwrap();
        let players = [0.0, 2.0, 4.0, 6.0].map(|x| rig.spawn("bouncer", [x, 0.0, 0.0]));
        rig.add_status(players[1], "slowed").unwrap();
        let mut shooter = Shooter { rig, door, players, ring: Default::default() };
        (0..8).for_each(|_| shooter.step());
        shooter
    }

    /// Saves a checkpoint and runs a tick.
    fn step(&mut self) {
        let sim = &mut self.rig.sim;
        let tick = sim.ticks();
        sim.save_checkpoint(&mut self.ring[tick as usize % 8]);
        let heading = if tick % 40 < 20 { Vec3::Z } else { -Vec3::Z };
        for player in self.players {
            sim.steer(player, Steering::toward(heading)).unwrap();
        }
        sim.set_pose(self.door, Pose::new(Vec3::ZERO, Rotation::from_yaw((tick % 10) as f64))).unwrap();
        if tick.is_multiple_of(10) {
            sim.launch(Projectile::new([9.0, 1.0, 9.0], [0.0, -20.0, 0.0])).unwrap();
        }
        sim.tick();
    }

    /// Goes back seven ticks, and on by eight.
    fn frame(&mut self) -> u64 {
        let oldest = (self.rig.ticks() - 7) as usize % 8;
        self.rig.sim.restore_checkpoint(&self.ring[oldest]).unwrap();
        (0..8).for_each(|_| self.step());
        self.rig.hash()
    }
}

#[test]
fn once_warm_a_frame_of_rollback_allocates_nothing() {
    let mut shooter = Shooter::new(100);
    (0..80).for_each(|_| _ = shooter.frame());
    let counted = allocation_counter::measure(|| (0..120).for_each(|_| _ = shooter.frame()));
    assert_eq!(counted.count_total, 0);
}

#[test]
fn a_checkpoint_is_no_larger_for_a_larger_level() {
    let [small, large] = [100, 3000].map(|walls| {
        let mut shooter = Shooter::new(walls);
        allocation_counter::measure(|| _ = saved(&mut shooter.rig.sim)).bytes_total
    });
    assert_eq!(small, large);
}

#[test]
fn the_replay_of_a_game_with_rollback_is_that_of_the_game_without() {
    let [plain, rolled_back] = [false, true].map(|rolls_back| {
        let mut shooter = Shooter::new(100);
        shooter.rig.start_recording();
        (0..8).for_each(|_| shooter.step());
        (0..100).for_each(|_| if rolls_back { _ = shooter.frame() } else { shooter.step() });
        // Looking back and then returning loses nothing.
        let now = saved(&mut shooter.rig.sim);
        shooter.rig.sim.restore_checkpoint(&shooter.ring[0]).unwrap();
        shooter.rig.sim.restore_checkpoint(&now).unwrap();
        (shooter.rig.finish_recording().unwrap(), shooter.rig.hash())
    });
    assert!(plain == rolled_back);
    let mut replay = Replay::open(&rolled_back.0).unwrap();
    let mut sim = empty();
    replay.play(&mut sim).unwrap();
    assert_eq!((replay.ticks(), sim.hash()), (108, plain.1));
}

#[test]
fn a_recording_starts_again_from_a_checkpoint_that_is_older_than_it() {
    let mut shooter = Shooter::new(0);
    shooter.rig.start_recording();
    (0..30).for_each(|_| shooter.step());
    shooter.rig.start_recording();
    (0..20).for_each(|_| _ = shooter.frame());
    let mut replay = Replay::open(&shooter.rig.finish_recording().unwrap()).unwrap();
    let mut sim = empty();
    replay.play(&mut sim).unwrap();
    // The first frame goes back seven ticks, to a checkpoint from the first recording.
    assert_eq!((sim.hash(), replay.ticks()), (shooter.rig.hash(), 7 + 20));
}

#[test]
fn a_long_recording_with_a_checkpoint_in_each_tick_can_be_dropped() {
    let mut sim = empty();
    let mut checkpoint = Checkpoint::new();
    sim.start_recording();
    for _ in 0..100_000 {
        sim.tick();
        sim.save_checkpoint(&mut checkpoint);
    }
    drop(checkpoint);
    assert_eq!(Replay::open(&sim.finish_recording().unwrap()).unwrap().ticks(), 100_000);
}
