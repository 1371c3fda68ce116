//! Times casts, overlaps and checks against parry's.

use std::f32::consts::TAU;
use std::hint::black_box;

use bodyc_sim::{Convex, Filter, Simulation, Vec3};
use rapier3d::prelude::{Pose, SharedShape, Vector};

use crate::clock::Laps;
use crate::level::{HALF_WIDTH, HEIGHT, RADIUS, ground, noise};
use crate::parry::Parry;
use crate::target::Target;
use crate::walkers::to_vec3;

const QUERIES: usize = 20_000;
const LAP: usize = 2_000;
const ROUNDS: usize = 7;

/// One query, prepared for each engine before the timing starts.
struct Query {
    ours: Convex,
    theirs: (SharedShape, Pose),
    direction: Vector,
    length: f32,
}

/// Makes a query among the blocks, whose lowest point is between `least` and `most` above the ground.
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
    let [a, b] = [-half, half].map(|end| to_vec3(centre.into()) + to_vec3(end.into()));
    Query {
        ours: Convex::capsule(a, b, RADIUS.into()),
        theirs: (shape, Pose::from_translation(centre)),
        direction: pointing(5, -0.7, 0.1),
        length: between(7, 0.1, 5.0),
    }
}

pub fn compare(sim: &Simulation, parry: &Parry) {
    let mut times = Vec::new();
    for (name, is_capsule) in [("sphere", false), ("capsule", true)] {
        let make = |clearance| Vec::from_iter((0..QUERIES).map(|index| query(index, is_capsule, clearance)));
        let (moving, still) = (make([0.05, 1.0]), make([-0.3, 0.5]));
        let direction = |it: &Query| -> Vec3 { to_vec3(it.direction.into()) };
        times.push(row(
            &format!("{name} cast"),
            &moving,
            |it| sim.cast(&it.ours, direction(it), it.length.into(), Filter::ALL).map(|hit| hit.distance),
            |it| parry.cast(&*it.theirs.0.0, &it.theirs.1, it.direction, it.length).map(f64::from),
        ));
        let (mut hits, mut contacts) = (Vec::new(), Vec::new());
        times.push(row(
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
        ));
        times.push(row(
            &format!("{name} check"),
            &still,
            |it| sim.check(&it.ours, Filter::ALL).then_some(0.0),
            |it| parry.check(&*it.theirs.0.0, &it.theirs.1).then_some(0.0),
        ));
        println!("    parry's index alone, with no shape tested: {:.0} ns", index_alone(parry, &still));
    }
    let [ours, theirs] = [0, 1].map(|side| times.iter().map(|it| it[side]).sum::<f64>());
    println!("  one of each: {ours:.0} ns; parry {theirs:.0} ns; {:.1} times as fast", theirs / ours);
    Target { must: 5.0, aim: 15.0 }.print_verdict(theirs / ours);
}

/// What an overlap over parry's hierarchies would cost if testing a pair of shapes were free.
fn index_alone(parry: &Parry, queries: &[Query]) -> f64 {
    let mut laps = Laps::default();
    for (lap, queries) in (0..ROUNDS).flat_map(|_| queries.chunks(LAP).enumerate()) {
        laps.time(lap, || {
            for Query { theirs: (shape, pose), .. } in queries {
                parry.any_near(&*shape.0, pose, |_, target| {
                    black_box(target);
                    false
                });
            }
        });
    }
    laps.nanoseconds_each(QUERIES)
}

/// Each side answers with a distance or a depth, if it hit. Returns each side's time.
fn row(
    name: &str,
    queries: &[Query],
    mut ours: impl FnMut(&Query) -> Option<f64>,
    mut theirs: impl FnMut(&Query) -> Option<f64>,
) -> [f64; 2] {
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
    Target { must: 3.0, aim: 5.0 }.print_verdict(their_time / our_time);
    [our_time, their_time]
}
