//! Casts, overlaps and checks, beside parry's.

use std::f32::consts::TAU;

use bodyc_sim::{Convex, Filter, Simulation, Vec3};
use rapier3d::prelude::{Pose, SharedShape, Vector};

use crate::clock::Laps;
use crate::level::{HALF_WIDTH, HEIGHT, RADIUS, ground, noise};
use crate::parry::Parry;
use crate::walkers::widen;

const QUERIES: usize = 20_000;
const LAP: usize = 2_000;
const ROUNDS: usize = 7;

/// One question, made ready for each side beforehand.
struct Query {
    ours: Convex,
    theirs: (SharedShape, Pose),
    direction: Vector,
    length: f32,
}

/// Somewhere among the blocks, with its lowest point within `clearance` of the ground.
fn query(index: usize, is_capsule: bool, [least, most]: [f32; 2]) -> Query {
    let between = |stream: u64, low: f32, high: f32| low + (high - low) * noise(index, 1000 + stream);
    let pointing = |stream: u64, low: f32, high: f32| {
        let (yaw, rise) = (between(stream, 0.0, TAU), between(stream + 1, low, high));
        (Vector::new(yaw.sin(), 0.0, yaw.cos()) * (1.0 - rise * rise).sqrt()).with_y(rise)
    };
    let axis = if index.is_multiple_of(2) { Vector::Y } else { pointing(0, 0.0, 1.0) };
    let half = if is_capsule { axis * (HEIGHT / 2.0 - RADIUS) } else { Vector::ZERO };
    let [x, z] = [2, 3].map(|stream| between(stream, 16.0 - HALF_WIDTH, HALF_WIDTH - 16.0));
    let centre = Vector::new(x, ground(x, z) + between(4, least, most) + RADIUS + half.y, z);

    let shape =
        if is_capsule { SharedShape::capsule(-half, half, RADIUS) } else { SharedShape::ball(RADIUS) };
    let [a, b] = [-half, half].map(|end| widen(centre.into()) + widen(end.into()));
    Query {
        ours: Convex::capsule(a, b, RADIUS.into()),
        theirs: (shape, Pose::from_translation(centre)),
        direction: pointing(5, -0.7, 0.1),
        length: between(7, 0.1, 5.0),
    }
}

pub fn race(sim: &Simulation, parry: &Parry) {
    for (name, is_capsule) in [("sphere", false), ("capsule", true)] {
        let make = |clearance| Vec::from_iter((0..QUERIES).map(|index| query(index, is_capsule, clearance)));
        let (moving, still) = (make([0.05, 1.0]), make([-0.3, 0.5]));
        let direction = |it: &Query| -> Vec3 { widen(it.direction.into()) };
        row(
            &format!("{name} cast"),
            &moving,
            |it| sim.cast(&it.ours, direction(it), it.length.into(), Filter::ALL).map(|hit| hit.distance),
            |it| parry.cast(&*it.theirs.0.0, &it.theirs.1, it.direction, it.length).map(f64::from),
        );
        let (mut hits, mut contacts) = (Vec::new(), Vec::new());
        row(
            &format!("{name} overlap"),
            &still,
            |it| {
                sim.overlap(&it.ours, Filter::ALL, &mut hits);
                hits.iter().map(|hit| hit.depth).reduce(f64::max)
            },
            |it| {
                parry.overlap(&*it.theirs.0.0, &it.theirs.1, &mut contacts);
                contacts.iter().map(|contact| f64::from(-contact.dist)).reduce(f64::max)
            },
        );
        row(
            &format!("{name} check"),
            &still,
            |it| sim.check(&it.ours, Filter::ALL).then_some(0.0),
            |it| parry.check(&*it.theirs.0.0, &it.theirs.1).then_some(0.0),
        );
    }
}

/// Each side answers with a distance or a depth, if it hit.
fn row(
    name: &str,
    queries: &[Query],
    mut ours: impl FnMut(&Query) -> Option<f64>,
    mut theirs: impl FnMut(&Query) -> Option<f64>,
) {
    let mut laps = [Laps::default(), Laps::default()];
    let mut answers = [Vec::with_capacity(QUERIES), Vec::with_capacity(QUERIES)];
    for _ in 0..ROUNDS {
        answers.iter_mut().for_each(Vec::clear);
        for (lap, queries) in queries.chunks(LAP).enumerate() {
            laps[0].time(lap, || answers[0].extend(queries.iter().map(&mut ours)));
            laps[1].time(lap, || answers[1].extend(queries.iter().map(&mut theirs)));
        }
    }
    let differ =
        |(a, b): &(&Option<f64>, &Option<f64>)| a.zip(**b).map_or(a != b, |(a, b)| (a - b).abs() > 1e-3);
    let [our_time, their_time] = laps.map(|it| it.nanoseconds_each(QUERIES));
    println!(
        "  {name}: {our_time:.0} ns; parry {their_time:.0} ns; {:.1} times as fast; {:.0}% hit, {} answers differ by over 1 mm",
        their_time / our_time,
        100.0 * answers[0].iter().flatten().count() as f64 / QUERIES as f64,
        answers[0].iter().zip(&answers[1]).filter(differ).count(),
    );
}
