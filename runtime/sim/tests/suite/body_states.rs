//! Saving, restoring and stepping one body alone.

use bodyc_sim::{BodyState, Error, Happened, Replay, Settings, Simulation, Spawn, Steering, Thing, Volume};
use fastrand::Rng;

use crate::determinism::forged;
use crate::random_games::{vector, within};
use crate::support::{Case, Rig, SHAPES, STEERS, bake, bounds, cases, pack};

/// A yard with steps, walls, a pool, a ladder and a portal, in which nothing moves.
fn yard(random: &mut Rng) -> Rig {
    let mut rig = Rig::plain().floored();
    for _ in 0..30 {
        let [x, _, z] = vector(random, 6.0).to_array();
        rig.block([x, 0.0, z], [x + 1.0, within(random, 0.1, 1.5), z + 1.0]);
    }
    rig.add_volume(Volume::liquid("water", bounds([2.0, 0.0, -9.0], [9.0, 2.5, 0.0])).harm(1.0)).unwrap();
    rig.add_volume(Volume::ladder(bounds([-4.0, 0.0, -4.0], [-1.0, 4.0, -1.0]))).unwrap();
    rig.add_volume(Volume::portal(bounds([-9.0, 0.0, 4.0], [9.0, 3.0, 5.0]), [0.0, 2.0, 0.0])).unwrap();
    rig
}

fn steering_at(tick: u64) -> Steering {
    let random = &mut Rng::with_seed(tick / 20);
    Steering::toward(vector(random, 1.0)).jump(random.bool()).crouch(random.u8(..4) == 0)
}

fn bytes_of(sim: &Simulation, body: Thing) -> Vec<u8> {
    sim.body_state(body).unwrap().to_bytes()
}

fn copy_of(sim: &Simulation) -> Simulation {
    let mut copy = Simulation::new(pack(), Settings::default()).unwrap();
    copy.restore(&sim.snapshot()).unwrap();
    copy
}

#[test]
fn a_corrected_body_that_steps_alone_gets_the_bits_and_events_of_whole_ticks() {
    for seed in 0..cases(8) {
        let _case = Case(format!("seed {seed}"));
        let mut server = yard(&mut Rng::with_seed(seed));
        let spawn = Spawn::at([0.0, 2.0, 0.0]).steer(STEERS[seed as usize / 4 % 2]);
        let body = server.sim.spawn(SHAPES[seed as usize % 4], spawn).unwrap();
        let mut client = copy_of(&server.sim);
        server.add_status(body, "shrunk").unwrap();
        for tick in 0..600 {
            if tick % 97 == 0 {
                // The client has guessed wrong, and takes the server's word.
                client.push(body, [3.0, 5.0, 0.0]).and_then(|()| client.step_body(body, 3)).unwrap();
                client
                    .set_body_state(body, &BodyState::from_bytes(&bytes_of(&server.sim, body)).unwrap())
                    .unwrap();
            }
            server.sim.steer(body, steering_at(tick)).unwrap();
            server.sim.tick();
            client.steer(body, steering_at(tick)).and_then(|()| client.step_body(body, tick)).unwrap();
            assert_eq!(bytes_of(&client, body), bytes_of(&server.sim, body), "at tick {tick}");
            assert_eq!(client.events(), server.sim.events());
        }
    }
}

#[test]
fn a_step_alone_changes_nothing_else_and_a_replay_holds_it() {
    let mut rig = Rig::plain().floored();
    let body = rig.spawn("athlete", [0.0; 3]);
    let prop = rig.model("crate", [0.0, 0.0, 1.5]);
    let other = rig.spawn("athlete", [0.2, 0.0, 0.5]);
    rig.lift([5.0, 0.0, 0.0], [6.0, 1.0, 1.0], [1.0, 0.0, 0.0]);
    rig.run(5);
    rig.damage(other, 1.0).unwrap();
    let sim = &mut rig.sim;
    let (before, hash) = (sim.body_state(body).unwrap(), sim.hash());
    sim.start_recording();
    sim.steer(body, Steering::toward([0.0, 0.0, 1.0])).unwrap();
    (0..30).for_each(|tick| sim.step_body(body, tick).unwrap());
    assert!(
        sim.events()
            .iter()
            .any(|event| matches!(event.what, Happened::Contact { other, .. } if other == prop))
    );
    let after = sim.body_state(body).unwrap();
    sim.set_body_state(body, &before).unwrap();
    assert_eq!(sim.hash(), hash);

    sim.set_body_state(body, &after).and_then(|()| sim.step_body(body, 30)).unwrap();
    sim.tick();
    let mut replayed = Simulation::new(pack(), Settings::default()).unwrap();
    let mut replay = Replay::open(&sim.finish_recording().unwrap()).unwrap();
    replay.play(&mut replayed).unwrap();
    assert_eq!(replayed.hash(), sim.hash());

    // After a patch, the replay's corrections still apply.
    let (without_meshes, _) = include_str!("types.toml").split_once("[model.pine]").unwrap();
    let patched = bake(without_meshes);
    let mut replayed = Simulation::new(patched, Settings::default()).unwrap();
    assert_eq!(replay.play_through(&mut replayed).unwrap().refused_calls, 0);
    assert_eq!(replayed.body(body).unwrap().position(), sim.body(body).unwrap().position());
}

#[test]
fn bad_states_are_refused_and_change_nothing_and_forged_ones_cannot_panic() {
    let mut rig = Rig::plain().floored();
    let body = rig.spawn("athlete", [0.0; 3]);
    rig.add_status(body, "shrunk")
        .and_then(|()| rig.sever(body, 0))
        .and_then(|()| rig.fire_rope(body))
        .unwrap();
    rig.run(3);
    let sim = &mut rig.sim;
    let (bytes, hash) = (bytes_of(sim, body), sim.hash());
    let set = |sim: &mut Simulation, bytes: &[u8]| sim.set_body_state(body, &BodyState::from_bytes(bytes)?);

    let mut other =
        Simulation::new(bake("[body.ant]\nshape = { kind = 'sphere', radius = 1 }"), Settings::default())
            .unwrap();
    let ant = other.spawn("ant", Spawn::default()).unwrap();
    assert_eq!(set(sim, &bytes_of(&other, ant)), Err(Error::OtherPack));
    assert_eq!(set(sim, &forged(&bytes, |bytes| bytes[12] = 1)), Err(Error::OtherRevision(1)));
    assert_eq!(set(sim, &other.snapshot()), Err(Error::Damaged));

    let mut opened = 0;
    for offset in 0..bytes.len() - 8 {
        let mut flipped = bytes.clone();
        flipped[offset] ^= 1;
        assert_eq!([set(sim, &flipped), set(sim, &bytes[..offset])], [Err(Error::Damaged); 2]);
        for pair in [[0x00, 0x00], [0x7f, 0xf8], [0x7f, 0xe0], [0xff, 0xf0], [0xdd, 0xff]] {
            let _case = Case(format!("{pair:?} at {offset}"));
            let forgery = forged(&bytes, |bytes| {
                bytes.iter_mut().skip(offset).zip(pair).for_each(|(byte, new)| *byte = new)
            });
            if set(sim, &forgery).is_ok() {
                opened += 1;
                (0..3).for_each(|tick| sim.step_body(body, tick).unwrap());
                set(sim, &bytes).unwrap();
            }
            assert_eq!(sim.hash(), hash);
        }
    }
    assert!(opened > bytes.len());
}

#[test]
fn once_warm_copying_setting_and_stepping_allocate_nothing() {
    let mut rig = yard(&mut Rng::with_seed(1));
    let body = rig.spawn("athlete", [0.0, 2.0, 0.0]);
    rig.add_status(body, "shrunk").unwrap();
    let sim = &mut rig.sim;
    let mut state = sim.body_state(body).unwrap();
    let mut roll_back = || {
        sim.copy_body_state(body, &mut state).unwrap();
        for tick in 0..100 {
            sim.steer(body, steering_at(tick)).and_then(|()| sim.step_body(body, tick)).unwrap();
        }
        sim.set_body_state(body, &state).unwrap();
    };
    roll_back();
    assert_eq!(allocation_counter::measure(roll_back).count_total, 0);
}
