//! Compares random casts and overlaps with the reference geometry, and the closed forms with GJK and EPA.

use bodyc_runtime::Stops;
use bodyc_sim::{Convex, Filter, Piece, Placement, Pose, Rotation, Solid, Sweep, Vec3};
use fastrand::Rng;

use crate::random_games::{add_boulder, random_shape, rotation, vector, within};
use crate::reference_geometry::{Kind, Obstacle, ReferenceShape};
use crate::support::{Case, Rig, assert_near, cases, v};

const KINDS: [Kind; 3] = [Kind::Capsule, Kind::Cylinder, Kind::Box];

/// Adds the same solid to every rig. Returns it, and a point on or near its surface.
fn add_target(rigs: &mut [Rig], random: &mut Rng, origin: Vec3) -> (Obstacle, Vec3) {
    let size = [1.0, 500.0][usize::from(random.bool())];
    let choice = random.u8(..6);
    let pose = Pose::new(origin, rotation(random));
    let corners = [(); 3].map(|()| vector(random, size).to_array().map(|term| term as f32));
    let shape = match choice {
        0 => random_shape(random, Kind::Capsule, origin, 0.2, size),
        // The reference cylinder is a prism, which is close enough only when it is small.
        1 => random_shape(random, Kind::Cylinder, origin, 0.2, 1.0),
        _ => random_shape(random, Kind::Box, origin, 0.01, size),
    };
    let mut obstacle = Obstacle::of(&shape);
    for rig in rigs {
        match choice {
            4 => obstacle = add_boulder(rig, pose, size),
            5 => {
                rig.add_solid(
                    &Solid::triangles(corners.to_vec(), vec![[0, 1, 2]]).unwrap(),
                    Placement::at(origin).turned(pose.rotation),
                )
                .unwrap();
                obstacle = Obstacle::Sheet(corners.map(|corner| pose.apply(corner.map(f64::from).into())));
            }
            _ => _ = shape.add_to(rig),
        }
    }
    let face = match &obstacle {
        Obstacle::Polytope(faces) => faces[random.usize(..faces.len())],
        Obstacle::Sheet(face) => *face,
        Obstacle::Capsule(capsule) => [capsule.farthest(vector(random, 1.0).unit().unwrap()); 3],
    };
    // A corner, an edge or the face.
    let mut weights = [(); 3].map(|()| within(random, 0.01, 1.0));
    weights[..random.usize(..3)].fill(0.0);
    let total: f64 = weights.iter().sum();
    (obstacle, (0..3).fold(Vec3::ZERO, |point, corner| point + face[corner] * (weights[corner] / total)))
}

fn grown(query: &ReferenceShape, by: f64) -> ReferenceShape {
    query.shrunk(-by)
}

#[test]
fn casts_and_depths_are_right_to_a_tenth_of_a_millimetre_against_a_kilometre() {
    let mut hits = 0;
    let mut overlaps = 0;
    for seed in 0..cases(1500) {
        let random = &mut Rng::with_seed(seed);
        let origin = if random.bool() { Vec3::ZERO } else { v(3000.0, 200.0, -4000.0) };
        let mut rigs = [Rig::plain(), Rig::set_up(|settings| settings.closed_forms = false)];
        let (obstacle, aim) = add_target(&mut rigs, random, origin);
        // The reference prism lies up to 0.3 mm inside its cylinder.
        let outside =
            if matches!(&obstacle, Obstacle::Polytope(faces) if faces.len() == 512) { 4e-4 } else { 1e-4 };
        for kind in KINDS {
            let start = aim + vector(random, 3.0) * within(random, 0.0, 1.0);
            let query = random_shape(random, kind, start, 0.1, 1.0);
            let direction = (aim + vector(random, 0.5) - query.centre).unit().unwrap();
            let _case = Case(format!("seed {seed}: {query:?} along {direction:?}"));
            let [fast, general] =
                [&rigs[0], &rigs[1]].map(|rig| rig.cast(&query.convex(), direction, 6.0, Filter::ALL));
            let is_clear = |distance: f64| !obstacle.meets(&query.moved(direction * distance).shrunk(1e-4));

            assert_eq!(fast.is_some(), general.is_some());
            let (Some(hit), Some(general)) = (fast, general) else {
                assert!((0..=30).all(|step| is_clear(f64::from(step) * 0.2)));
                continue;
            };
            assert_near(hit.distance, general.distance, 1e-4);
            assert_near(hit.depth, general.depth, 1e-4);
            assert_eq!(
                rigs.each_ref().map(|rig| rig.check(&query.convex(), Filter::ALL)),
                [hit.depth > 0.0; 2]
            );
            assert_near(hit.normal.length(), 1.0, 1e-9);
            // Where the query stops, or once it is pushed out, it just touches the target at the reported
            // point.
            let touching = query.moved(direction * hit.distance + hit.normal * hit.depth);
            assert!(
                !obstacle.meets(&touching.shrunk(1e-4)) && obstacle.meets(&grown(&touching, outside)),
                "{hit:?}"
            );
            assert_near(touching.distance(hit.point), 0.0, 1e-3);
            if hit.depth > 0.0 {
                overlaps += 1;
                // No other way out is shorter.
                let shorter = hit.depth - 1e-3;
                assert!(
                    shorter < 0.0
                        || (0..8).all(|_| obstacle.meets(
                            &query.moved((hit.normal + vector(random, 0.7)).unit().unwrap() * shorter)
                        )),
                    "{hit:?}"
                );
            } else {
                hits += 1;
                // GJK is slow to find the normal at a cylinder's rim, and can be a tenth of a degree out.
                assert_near(hit.normal, general.normal, 3e-3);
                assert!(
                    hit.normal.dot(direction) < 0.0
                        && (0..8).all(|step| is_clear(hit.distance * f64::from(step) / 8.0))
                );
                assert_near(touching.farthest(-hit.normal).dot(hit.normal), hit.point.dot(hit.normal), 1e-3);
            }
        }
    }
    assert!(hits > cases(1000) && overlaps > cases(1000), "{hits} hits and {overlaps} overlaps");
}

/// A mesh rules triangles out in single precision before it measures them. Separate solids of one triangle are all measured.
#[test]
fn a_mesh_gives_the_same_answers_as_its_triangles_do_one_by_one() {
    let mut hits = 0;
    for seed in 0..cases(60) {
        let random = &mut Rng::with_seed(seed);
        let offset = [Vec3::ZERO, v(900.0, 20.0, -700.0)][random.usize(..2)];
        let size = [0.3, 2.0, 200.0][random.usize(..3)];
        // Every third triangle is a sliver.
        let triangles = Vec::from_iter((0..30).map(|index| {
            let first = offset + vector(random, 2.0);
            let second = first + vector(random, size);
            let third = if index % 3 == 0 {
                (first + second) / 2.0 + vector(random, 1e-3)
            } else {
                first + vector(random, size)
            };
            [first, second, third].map(|corner| corner.to_array().map(|term| term as f32))
        }));
        let pose = Pose::new(vector(random, 50.0), rotation(random));
        let scale = [1.0, 0.5, 3.0][random.usize(..3)];
        let mut rig = Rig::plain();
        let corners = Vec::from_iter((0..30).map(|index| [0, 1, 2].map(|corner| 3 * index + corner)));
        let placement = Placement::at(pose.position).turned(pose.rotation).scale(scale);
        rig.add_solid(&Solid::triangles(triangles.concat(), corners).unwrap(), placement).unwrap();
        let place = |corner: [f32; 3]| pose.apply(Vec3::from(corner.map(f64::from)) * scale);
        let convexes = triangles.iter().filter_map(|corners| Convex::triangle(corners.map(place)));
        let pieces = Vec::from_iter(convexes.filter_map(|convex| Piece::host(0, convex, Stops::ALL, 1)));

        for kind in KINDS.into_iter().cycle().take(60) {
            let centre = pose.apply((offset + vector(random, 4.0)) * scale);
            let shape = random_shape(random, kind, centre, 0.05, 0.5).convex();
            let (direction, length) = (vector(random, 1.0), within(random, 0.01, 3.0));
            let _case = Case(format!("seed {seed}: {shape:?} along {direction:?}"));
            let sweep = Sweep::new(&shape, direction, length, Filter::ALL).unwrap();
            let mut wanted = None;
            pieces.iter().for_each(|piece| piece.sweep(&sweep, &mut wanted));
            let found = rig.cast(&shape, direction, length, Filter::ALL);
            assert_eq!(
                found.map(|hit| (hit.distance, hit.depth)),
                wanted.map(|hit| (hit.distance, hit.depth))
            );
            assert_eq!(rig.check(&shape, Filter::ALL), wanted.is_some_and(|hit| hit.depth > 0.0));
            hits += u64::from(found.is_some());
        }
    }
    assert!(hits > cases(300), "{hits} hits");
}

/// A barrel with an even ring of `sides` corners at each end, and a point above and below them. It has `4 × sides` triangles.
fn barrel(sides: u32) -> Convex {
    let ring = |y: f64| {
        (0..sides).map(move |side| {
            let (sin, cos) = (std::f64::consts::TAU * f64::from(side) / f64::from(sides)).sin_cos();
            v(sin, y, cos)
        })
    };
    let points = Vec::from_iter(ring(-1.0).chain(ring(1.0)).chain([v(0.0, -1.2, 0.0), v(0.0, 1.2, 0.0)]));
    let triangles = (0..sides).flat_map(|low| {
        let next = (low + 1) % sides;
        let (high, next_high) = (low + sides, next + sides);
        [
            [low, next, next_high],
            [low, next_high, high],
            [2 * sides, next, low],
            [2 * sides + 1, high, next_high],
        ]
    });
    Convex::polyhedron(points, triangles.collect()).unwrap()
}

/// A search starts from one of a hull's first 256 triangles, and must also find the contacts that are on the others.
#[test]
fn an_upright_shape_meets_a_hull_of_any_size_where_gjk_says() {
    let barrels = [3, 12, 64, 200].map(barrel);
    let mut hits = 0;
    for seed in 0..cases(600) {
        let random = &mut Rng::with_seed(seed);
        let pose = Pose::new(vector(random, 100.0), rotation(random));
        let hull = barrels[random.usize(..barrels.len())].posed(&pose);
        let piece = Piece::host(0, hull, Stops::ALL, 1).unwrap();
        let centre = pose.position + vector(random, 1.0).unit().unwrap() * 3.0;
        let direction = pose.position + vector(random, 1.5) - centre;
        let (half, radius) = (within(random, 0.1, 0.6), within(random, 0.1, 0.6));
        let is_capsule = random.bool();
        // Only an upright shape has a search of its own, so one that leans by a hair goes through GJK.
        let [upright, leaning] = [0.0, 1e-7].map(|degrees| {
            let shape = if is_capsule {
                Convex::capsule(v(0.0, -half, 0.0), v(0.0, half, 0.0), radius)
            } else {
                Convex::cylinder(Vec3::ZERO, 2.0 * half, radius, Rotation::NONE)
            };
            let shape = shape.posed(&Pose::new(centre, Rotation::from_degrees([degrees, 0.0, 0.0])));
            let mut nearest = None;
            piece.sweep(&Sweep::new(&shape, direction, 5.0, Filter::ALL).unwrap(), &mut nearest);
            nearest
        });
        let _case = Case(format!("seed {seed}: {upright:?} and {leaning:?}"));
        assert_eq!(upright.is_some(), leaning.is_some());
        if let Some((upright, leaning)) = upright.zip(leaning) {
            assert_near(upright.distance, leaning.distance, 1e-5);
            assert_near(upright.normal, leaning.normal, 1e-3);
            hits += 1;
        }
    }
    assert!(hits > cases(300), "{hits} hits");
}
