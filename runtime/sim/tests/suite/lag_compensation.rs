//! Queries against bodies as a checkpoint has them.

use bodyc_runtime::Id;
use bodyc_sim::{Checkpoint, Convex, Error, Filter, Kind, Settings, Simulation, Thing, Vec3};
use fastrand::Rng;

use crate::random_games::{Game, vector};
use crate::support::{Case, Rig, assert_near, bake, cases, pack, v};

/// A human who runs along X at 6 m/s, with a checkpoint from when he was at x = 3. He is now at x = 4.2.
fn runner() -> (Rig, Thing, Checkpoint) {
    let mut rig = Rig::plain().floored();
    let body = rig.spawn("human", [0.0; 3]);
    rig.go(body, [6.0, 0.0, 0.0]);
    rig.run(30);
    let mut past = Checkpoint::new();
    rig.save_checkpoint(&mut past);
    rig.run(12);
    (rig, body, past)
}

fn head_shot(rig: &Rig, past: &Checkpoint, fraction: f64, x: f64) -> Option<bodyc_sim::Hit> {
    rig.ray_at(past, fraction, [x, 1.655, -5.0], [x, 1.655, 5.0], Filter::SHOT).unwrap()
}

#[test]
fn a_shot_hits_a_body_where_it_was_drawn_and_changes_nothing() {
    let (rig, body, past) = runner();
    let hash = rig.hash();
    // A tick's stride is 0.1 m, and the head's radius is 0.13 m.
    for (fraction, x) in [(1.0, 3.0), (0.25, 2.925), (0.0, 2.9)] {
        let hit = head_shot(&rig, &past, fraction, x).unwrap();
        assert_eq!((hit.thing, hit.part, hit.multiplier), (body, Some(Id::of("head")), 2.0));
        assert_near(hit.point, v(x, 1.655, -0.13), 1e-6);
    }
    assert!(head_shot(&rig, &past, 1.0, 4.2).is_none());
    assert!(rig.ray([3.0, 1.655, -5.0], [3.0, 1.655, 5.0], Filter::SHOT).is_none());
    assert_eq!(allocation_counter::measure(|| _ = head_shot(&rig, &past, 0.5, 3.0)).count_total, 0);
    assert_eq!(rig.hash(), hash);
}

#[test]
fn the_level_is_as_it_is_now_and_a_reload_does_not_spoil_the_past() {
    let (mut rig, body, past) = runner();
    rig.reload(bake("[body.human]\nshape = { kind = 'sphere', radius = 0.1 }"));
    assert_eq!(head_shot(&rig, &past, 1.0, 3.0).unwrap().thing, body);
    let door = rig.block([2.0, 0.0, -2.0], [4.0, 3.0, -1.9]);
    assert_eq!(head_shot(&rig, &past, 1.0, 3.0).unwrap().thing, door);
}

#[test]
fn a_body_that_has_gone_and_a_corpse_that_has_respawned_are_not_hit() {
    let (mut rig, body, mut past) = runner();
    rig.damage(body, 1000.0).unwrap();
    assert_eq!(head_shot(&rig, &past, 1.0, 3.0).unwrap().thing, body);

    let mut dead = Checkpoint::new();
    rig.save_checkpoint(&mut dead);
    assert_eq!(head_shot(&rig, &dead, 1.0, 4.2).unwrap().thing, body);
    rig.respawn(body, [20.0, 0.0, 0.0]).unwrap();
    assert!(head_shot(&rig, &dead, 1.0, 4.2).is_none());

    rig.save_checkpoint(&mut past);
    rig.remove(body).unwrap();
    assert!(head_shot(&rig, &past, 1.0, 20.0).is_none());
}

#[test]
fn an_empty_checkpoint_and_a_bad_fraction_are_refused() {
    let (rig, _, past) = runner();
    for (checkpoint, fraction) in [(&Checkpoint::new(), 1.0), (&past, -0.1), (&past, 1.1), (&past, f64::NAN)]
    {
        let shot = rig.ray_at(checkpoint, fraction, Vec3::ZERO, Vec3::X, Filter::SHOT);
        assert!(matches!(shot, Err(Error::BadValue(_))));
    }
}

#[test]
fn every_query_of_the_past_answers_as_a_simulation_that_stopped_there_does() {
    for seed in 0..cases(2) {
        let _case = Case(format!("seed {seed}"));
        let random = &mut Rng::with_seed(seed);
        let mut game = Game::new(random, false, 30);
        let mut run = |game: &mut Game| {
            for _ in 0..30 {
                game.play(random);
                game.sim.tick();
            }
        };
        run(&mut game);
        let mut past = Checkpoint::new();
        game.sim.save_checkpoint(&mut past);
        let mut stopped = Simulation::new(pack(), Settings::default()).unwrap();
        stopped.restore(&game.sim.snapshot()).unwrap();
        run(&mut game);

        let mut body_hits = 0;
        let [mut found, mut wanted] = [Vec::new(), Vec::new()];
        for &body in game.bodies.iter().cycle().take(300) {
            let to = stopped.body(body).unwrap().position() + Vec3::Y * 0.6 + vector(random, 0.4);
            let from = to + vector(random, 3.0);
            let ignored = [game.bodies[random.usize(..30)]];
            let filter = Filter::SHOT.ignoring(&ignored);
            let ray = stopped.ray(from, to, filter);
            body_hits += usize::from(ray.is_some_and(|hit| hit.thing.kind() == Kind::Body));
            assert_eq!(game.sim.ray_at(&past, 1.0, from, to, filter), Ok(ray));
            let ball = Convex::sphere(from, 0.2);
            let cast = stopped.cast(&ball, to - from, 4.0, filter);
            assert_eq!(game.sim.cast_at(&past, 1.0, &ball, to - from, 4.0, filter), Ok(cast));
            stopped.overlap(&Convex::sphere(to, 1.0), filter, &mut wanted);
            game.sim.overlap_at(&past, 1.0, &Convex::sphere(to, 1.0), filter, &mut found).unwrap();
            assert_eq!(found, wanted);
        }
        assert!(body_hits > 50, "{body_hits}");
    }
}
