//! The tick rate as a setting: its range, its clock, and what is saved at one rate and loaded at another.

use bodyc_sim::{BodyState, Clock, Error, Replay, SKIN, Settings, Simulation};
use fastrand::Rng;

use crate::random_games::Game;
use crate::support::{Rig, assert_near, pack, v};

fn settings_at(tick_rate: u32) -> Settings {
    let mut settings = Settings::default();
    settings.tick_rate = tick_rate;
    settings
}

#[test]
fn the_rate_is_from_20_to_240() {
    for (rate, is_valid) in
        [(0, false), (19, false), (20, true), (240, true), (241, false), (u32::MAX, false)]
    {
        let error = Simulation::new(pack(), settings_at(rate)).err();
        assert_eq!(error, (!is_valid).then_some(Error::BadValue("`tick_rate` must be from 20 to 240")));
        assert!(Clock::new(&settings_at(rate)).advance(1.0) <= 16);
    }
}

#[test]
fn a_clock_gives_the_ticks_of_its_rate_and_keeps_up_with_15_frames_a_second() {
    for (rate, most) in [(20, 4), (60, 4), (64, 4), (100, 7), (128, 9), (240, 16)] {
        let mut clock = Clock::new(&settings_at(rate));
        assert_eq!((0..144).map(|_| clock.advance(1.0 / 144.0)).sum::<u32>(), rate);
        assert_eq!((0..16).map(|_| clock.advance(1.0 / 16.0)).sum::<u32>(), rate);
        assert_eq!(clock.advance(1.0), most);
    }
}

#[test]
fn snapshots_replays_and_body_states_are_exact_at_their_own_rate_and_refused_at_another() {
    for (rate, other_rate) in [(20, 60), (60, 128), (240, 60)] {
        let random = &mut Rng::with_seed(rate.into());
        let mut game = Game::at_rate(random, true, 10, rate);
        let mut play = |game: &mut Game| {
            for _ in 0..41 {
                game.play(random);
                game.sim.tick();
            }
        };
        play(&mut game);
        game.sim.start_recording();
        play(&mut game);
        let mut replay = Replay::open(&game.sim.finish_recording().unwrap()).unwrap();
        assert_eq!(replay.tick_rate(), Ok(rate));
        let body = game.bodies[0];
        let state = BodyState::from_bytes(&game.sim.body_state(body).unwrap().to_bytes()).unwrap();

        let mut other = Simulation::new(pack(), settings_at(other_rate)).unwrap();
        other.adopt(&game.sim.snapshot()).unwrap();
        let hash = other.hash();
        let refusal = Err(Error::OtherTickRate(rate));
        assert_eq!(other.restore(&game.sim.snapshot()), refusal);
        assert_eq!(other.set_body_state(body, &state), refusal);
        assert_eq!(replay.play(&mut other), refusal);
        assert_eq!(replay.play_through(&mut other).map(drop), refusal);
        assert_eq!(other.hash(), hash);

        let mut same = Simulation::new(pack(), settings_at(rate)).unwrap();
        replay.play(&mut same).unwrap();
        same.set_body_state(body, &state).unwrap();
        assert_eq!(same.hash(), game.sim.hash());
    }
}

#[test]
fn a_game_that_is_adopted_at_another_rate_goes_on_in_the_same_seconds() {
    for (old_rate, new_rate) in [(60, 20), (60, 144), (240, 60), (50, 64)] {
        let mut old = Rig::at_rate(old_rate);
        let lift = old.block([-2.0, -1.0, -2.0], [2.0, 0.0, 2.0]);
        old.set_path(lift, &[v(0.0, 4.0, 0.0)], 2.0, 1.0).unwrap();
        let body = old.spawn("human", [0.0; 3]);
        old.add_status(body, "shrunk").unwrap();
        old.run(7);
        let elapsed = 7.0 / f64::from(old_rate);

        let mut new = Rig::at_rate(new_rate);
        new.adopt(&old.snapshot()).unwrap();
        assert_eq!(new.settings().tick_rate, new_rate);
        let half_tick = 0.5 / f64::from(new_rate) + 1e-9;
        assert_near(new.of(body).statuses().next().unwrap().1.unwrap(), 1.0 - elapsed, half_tick);
        new.wait(1.0);
        assert_near(new.at(lift).y, 2.0 * (1.0 + elapsed), 2.0 * half_tick);
        new.wait(1.5);
        assert_near(new.at(lift).y, 4.0, 1e-9);
        assert_near(new.at(body).y, 4.0 + SKIN, 1e-6);
    }
}
