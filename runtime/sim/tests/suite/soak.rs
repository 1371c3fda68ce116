//! Random games, judged by geometry that the simulation has no part in.

use bodyc_runtime::Shape;
use bodyc_sim::{BodyView, Form, Happened, Rotation, Thing, Vec3};
use fastrand::Rng;

use crate::judge::{Blob, Kind, Obstacle};
use crate::random::{Game, HALF_WIDTH};
use crate::support::{Case, cases, v};

const BODIES: usize = 40;
const TICKS: usize = 250;
/// A body may be this far inside a solid, in metres.
const ALLOWED: f64 = 1e-3;

fn blob_of(body: &BodyView<'_>) -> Blob {
    let kind = match body.shape() {
        Shape::Box { .. } => Kind::Box,
        Shape::Cylinder { .. } => Kind::Cylinder,
        _ => Kind::Capsule,
    };
    let rotation =
        if let Form::Box { pose, .. } = body.convex().form() { pose.rotation } else { Rotation::NONE };
    let half = Vec3::from(body.shape().size().map(f64::from)) / 2.0;
    Blob { kind, centre: body.position() + rotation * v(0.0, half.y, 0.0), rotation, half }
}

#[derive(Debug, Default)]
struct Tally {
    body_ticks: usize,
    metres: f64,
    pinned: usize,
    unstuck: usize,
}

fn soak(seed: u64, is_wild: bool, tally: &mut Tally) {
    let mut random = Rng::with_seed(seed);
    let mut game = Game::new(&mut random, is_wild, BODIES);
    let boxed = Vec::from_iter(game.obstacles.iter().map(|it| (it.bounds(), it.clone())));
    for tick in 0..TICKS {
        let _case = Case(format!("seed {seed}, tick {tick}"));
        game.play(&mut random);
        let before = Vec::from_iter(game.bodies.iter().map(|&it| blob_of(&game.sim.body(it).unwrap())));
        game.sim.tick();
        let moved = |&(lift, blob, home): &(Thing, Blob, Vec3)| {
            blob.moved(game.sim.solid(lift).unwrap().pose().position - home)
        };
        let lifts = Vec::from_iter(game.lifts.iter().map(|lift| Obstacle::of(&moved(lift))));

        for (&thing, before) in game.bodies.iter().zip(before) {
            let body = game.sim.body(thing).unwrap();
            let had = |is_it: fn(Happened) -> bool| {
                game.sim.events().iter().any(|it| it.thing == thing && is_it(it.what))
            };
            let (is_unstuck, is_ported) = (
                had(|it| matches!(it, Happened::Unstuck { .. })),
                had(|it| matches!(it, Happened::Ported { .. })),
            );
            let (now, numbers) = (
                blob_of(&body),
                [body.position(), body.velocity(), v(body.health(), body.eye_height(), 0.0)],
            );
            assert!(numbers.iter().all(|it| it.length().is_finite()), "{body:?}");
            assert!(is_wild || !is_unstuck, "{body:?}");
            // Remedies and portals jump, and a new shape has a new middle.
            let has_travelled = !is_unstuck && !is_ported && before.half == now.half;

            // A middle that is free at both ends cannot have crossed anything in less than the body's width.
            let is_leap = has_travelled
                && (now.centre - before.centre).length() > now.half.x.min(now.half.y).min(now.half.z);
            let reach = now.half.length() + (now.centre - before.centre).length();
            let is_near = |[min, max]: &[[f64; 3]; 2]| {
                (0..3)
                    .all(|axis| min[axis] - reach < now.centre[axis] && now.centre[axis] < max[axis] + reach)
            };
            for (_, obstacle) in boxed.iter().filter(|it| is_near(&it.0)) {
                assert!(
                    !obstacle.meets(&now.shrunk(ALLOWED)),
                    "{thing} is inside {:?}: {body:?}",
                    obstacle.bounds()
                );
                assert!(
                    !is_leap || !obstacle.is_crossed(before.centre, now.centre),
                    "{thing} went through {:?} from {before:?}: {body:?}",
                    obstacle.bounds()
                );
            }
            assert!(
                body.is_pinned() || !lifts.iter().any(|lift| lift.meets(&now.shrunk(ALLOWED))),
                "{thing} is inside a lift: {body:?}"
            );
            let place = now.centre - game.origin;
            assert!(
                place.x.abs().max(place.z.abs()) < HALF_WIDTH && (-1.0..9.0).contains(&place.y),
                "{thing} got out: {body:?}"
            );

            tally.body_ticks += 1;
            tally.metres += if has_travelled { (now.centre - before.centre).length() } else { 0.0 };
            tally.pinned += usize::from(body.is_pinned());
            tally.unstuck += usize::from(is_unstuck);
        }
    }
}

fn soak_all(is_wild: bool) {
    let mut tally = Tally::default();
    (0..cases(4)).for_each(|seed| soak(seed, is_wild, &mut tally));
    println!("{tally:?}");
    // Bodies that stood still would pass too.
    assert!(tally.metres > 0.03 * tally.body_ticks as f64, "{tally:?}");
}

#[test]
fn walkers_are_never_inside_or_through_a_solid() {
    soak_all(false);
}

#[test]
fn nor_is_anything_with_buttons_lifts_liquids_and_statuses() {
    soak_all(true);
}

#[test]
fn the_judge_can_tell_a_millimetre() {
    let block =
        Blob { kind: Kind::Box, centre: Vec3::ZERO, rotation: Rotation::NONE, half: v(5.0, 1.0, 5.0) };
    let sheet = Obstacle::Sheet([v(-9.0, 1.0, -9.0), v(9.0, 1.0, -9.0), v(0.0, 1.0, 9.0)]);
    let ball = Blob { kind: Kind::Capsule, half: v(1.0, 1.0, 1.0), ..block };
    for obstacle in [
        Obstacle::of(&block),
        Obstacle::of(&Blob { kind: Kind::Cylinder, ..block }),
        Obstacle::of(&ball),
        sheet,
    ] {
        for kind in [Kind::Box, Kind::Capsule, Kind::Cylinder] {
            let sunk = |depth: f64| {
                Blob { kind, centre: v(0.0, 1.9 - depth, 0.0), half: v(0.4, 0.9, 0.4), ..block }
                    .shrunk(ALLOWED)
            };
            assert!(obstacle.meets(&sunk(0.0011)) && !obstacle.meets(&sunk(0.0009)), "{kind:?}");
        }
        assert!(
            obstacle.is_crossed(v(0.1, 3.0, 0.2), v(0.1, 0.5, 0.2))
                && !obstacle.is_crossed(v(0.1, 3.0, 0.2), v(0.1, 1.1, 0.2))
        );
    }
}
