//! Plays random games, and checks every tick against the independent reference geometry.

use bodyc_runtime::{Shape, Stops};
use bodyc_sim::{BodyView, Form, Happened, Rotation, Thing, Vec3};
use fastrand::Rng;

use crate::flicker::FlickerWatch;
use crate::height_watch::HeightWatch;
use crate::random_games::{Game, HALF_WIDTH};
use crate::reference_geometry::{Kind, Obstacle, ReferenceShape};
use crate::support::{Case, cases, v};

const BODIES: usize = 40;
/// How long each game runs at 60 Hz.
const TICKS: u32 = 250;
/// A body may be this far inside a solid, in metres.
const ALLOWED: f64 = 1e-3;

fn reference_shape_of(body: &BodyView<'_>) -> ReferenceShape {
    let kind = match body.shape() {
        Shape::Box { .. } => Kind::Box,
        Shape::Cylinder { .. } => Kind::Cylinder,
        _ => Kind::Capsule,
    };
    let rotation =
        if let Form::Box { pose, .. } = body.convex().form() { pose.rotation } else { Rotation::NONE };
    let half = Vec3::from(body.shape().size().map(f64::from)) / 2.0;
    ReferenceShape { kind, centre: body.position() + rotation * v(0.0, half.y, 0.0), rotation, half }
}

/// Fails if two blocking bodies overlap, unless they did in the shapes that they had `before` the tick.
fn assert_blockers_stay_apart(game: &Game, before: &[ReferenceShape]) {
    let bodies = game.bodies.iter().map(|&body| game.sim.body(body).unwrap()).zip(before);
    let blockers = Vec::from_iter(bodies.filter(|(body, _)| body.wears().stops().contains(Stops::BODIES)));
    for (index, (a, a_before)) in blockers.iter().enumerate() {
        for (b, b_before) in &blockers[..index] {
            assert!(
                !reference_shape_of(a).overlaps(&reference_shape_of(b), ALLOWED)
                    || a_before.overlaps(b_before, 0.0),
                "{a:?} walked into {b:?}"
            );
        }
    }
}

#[derive(Debug, Default)]
struct Totals {
    body_ticks: usize,
    metres: f64,
    heights_checked: usize,
    pinned: usize,
    unstuck: usize,
}

fn soak(seed: u64, has_all_features: bool, tick_rate: u32, totals: &mut Totals) {
    let mut random = Rng::with_seed(seed);
    let mut game = Game::at_rate(&mut random, has_all_features, BODIES, tick_rate);
    let boxed = Vec::from_iter(game.obstacles.iter().map(|obstacle| (obstacle.bounds(), obstacle.clone())));
    let mut watches = vec![FlickerWatch::default(); BODIES];
    let mut heights = [None; BODIES];
    for tick in 0..TICKS * tick_rate / 60 {
        let _case = Case(format!("seed {seed} at {tick_rate} Hz, tick {tick}"));
        game.play(&mut random);
        let before =
            Vec::from_iter(game.bodies.iter().map(|&body| reference_shape_of(&game.sim.body(body).unwrap())));
        for (&body, height) in game.bodies.iter().zip(&mut heights) {
            *height = HeightWatch::new(&game.sim, body, *height);
        }
        game.sim.tick();
        // Lifts, portals and changes of shape can put one body in another, but walking cannot.
        if !has_all_features {
            assert_blockers_stay_apart(&game, &before);
        }
        for (&thing, watch) in game.bodies.iter().zip(&mut watches) {
            let body = game.sim.body(thing).unwrap();
            assert!(!watch.is_flickering(&body, tick_rate), "{thing} flickers: {body:?}");
        }
        let moved = |&(lift, shape, _): &(Thing, ReferenceShape, Vec3)| {
            let pose = game.sim.solid(lift).unwrap().pose();
            ReferenceShape { centre: pose.apply(Vec3::Y * shape.half.y), rotation: pose.rotation, ..shape }
        };
        let lifts = Vec::from_iter(game.lifts.iter().map(|lift| Obstacle::of(&moved(lift))));

        for ((&thing, before), height) in game.bodies.iter().zip(before).zip(heights) {
            let body = game.sim.body(thing).unwrap();
            let had = |is_it: fn(Happened) -> bool| {
                game.sim.events().iter().any(|event| event.thing == thing && is_it(event.what))
            };
            let is_unstuck = had(|what| matches!(what, Happened::Unstuck { .. }));
            let is_ported = had(|what| matches!(what, Happened::Ported { .. }));
            let now = reference_shape_of(&body);
            let numbers = [body.position(), body.velocity(), v(body.health(), body.eye_height(), 0.0)];
            assert!(numbers.iter().all(|vector| vector.length().is_finite()), "{body:?}");
            assert!(has_all_features || !is_unstuck, "{body:?}");
            // Depenetration and portals move a body in one jump, and a new shape has a new centre.
            let has_travelled = !is_unstuck && !is_ported && before.half == now.half;

            // A middle that is free at both ends cannot have crossed anything in less than the body's width.
            let is_leap = has_travelled
                && (now.centre - before.centre).length() > now.half.x.min(now.half.y).min(now.half.z);
            let reach = now.half.length() + (now.centre - before.centre).length();
            let is_near = |[min, max]: &[[f64; 3]; 2]| {
                (0..3)
                    .all(|axis| min[axis] - reach < now.centre[axis] && now.centre[axis] < max[axis] + reach)
            };
            for (_, obstacle) in boxed.iter().filter(|(bounds, _)| is_near(bounds)) {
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

            let height = height.filter(|_| !is_unstuck && !is_ported);
            totals.heights_checked += usize::from(height.is_some_and(|height| height.check(&game)));
            totals.body_ticks += 1;
            totals.metres += if has_travelled { (now.centre - before.centre).length() } else { 0.0 };
            totals.pinned += usize::from(body.is_pinned());
            totals.unstuck += usize::from(is_unstuck);
        }
    }
}

fn soak_all(has_all_features: bool, tick_rate: u32, games: u64) {
    let mut totals = Totals::default();
    (0..cases(games)).for_each(|seed| soak(seed, has_all_features, tick_rate, &mut totals));
    println!("{totals:?}");
    // Bodies that stood still would pass every check above, so the test also requires that they moved.
    assert!(totals.metres > 1.8 * totals.body_ticks as f64 / f64::from(tick_rate), "{totals:?}");
    assert!(totals.heights_checked > totals.body_ticks / 20, "{totals:?}");
}

#[test]
fn walkers_are_never_inside_or_through_a_solid() {
    soak_all(false, 60, 4);
}

#[test]
fn bodies_stay_out_of_solids_with_buttons_lifts_liquids_and_statuses() {
    soak_all(true, 60, 4);
}

#[test]
fn bodies_stay_out_of_solids_at_the_lowest_and_the_highest_tick_rate() {
    soak_all(false, 20, 2);
    soak_all(true, 20, 2);
    soak_all(true, 240, 1);
}

/// In these games, spacing pushes a jumping body against a steep face and against a step.
#[test]
fn being_eased_over_an_edge_adds_nothing_to_a_jump() {
    for seed in [74, 95] {
        soak(seed, true, 60, &mut Totals::default());
    }
}

/// In this game, a box runs under a falling prop and meets it with its top edge.
#[test]
fn running_into_a_prop_overhead_does_not_launch_a_body() {
    soak(38, true, 20, &mut Totals::default());
}

#[test]
fn the_reference_geometry_can_tell_a_millimetre() {
    let block = ReferenceShape {
        kind: Kind::Box,
        centre: Vec3::ZERO,
        rotation: Rotation::NONE,
        half: v(5.0, 1.0, 5.0),
    };
    let sheet = Obstacle::Sheet([v(-9.0, 1.0, -9.0), v(9.0, 1.0, -9.0), v(0.0, 1.0, 9.0)]);
    let ball = ReferenceShape { kind: Kind::Capsule, half: v(1.0, 1.0, 1.0), ..block };
    for obstacle in [
        Obstacle::of(&block),
        Obstacle::of(&ReferenceShape { kind: Kind::Cylinder, ..block }),
        Obstacle::of(&ball),
        sheet,
    ] {
        for kind in [Kind::Box, Kind::Capsule, Kind::Cylinder] {
            let sunk = |depth: f64| {
                ReferenceShape { kind, centre: v(0.0, 1.9 - depth, 0.0), half: v(0.4, 0.9, 0.4), ..block }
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
