//! Properties of hulls, checked by brute force and against formulas.

use std::f64::consts::{PI, TAU};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use super::builder::{Gltf, assert_near, sphere};
use crate::diagnostic::Code;
use crate::mesh::Collider;

type Point = [f64; 3];

/// The surface of a box centred on the origin, as a grid of `cuts` by `cuts` on each side.
fn subdivided_box(size: Point, cuts: u32) -> Vec<Point> {
    let grid = (0..=cuts).flat_map(|x| (0..=cuts).flat_map(move |y| (0..=cuts).map(move |z| [x, y, z])));
    grid.filter(|cell| cell.contains(&0) || cell.contains(&cuts))
        .map(|cell| [0, 1, 2].map(|axis| (f64::from(cell[axis]) / f64::from(cuts) - 0.5) * size[axis]))
        .collect()
}

fn ring(sides: u32, y: f64) -> impl Iterator<Item = Point> {
    (0..sides)
        .map(move |side| libm::sincos(TAU * f64::from(side) / f64::from(sides)))
        .map(move |(z, x)| [x, y, z])
}

/// Turned and moved, then rounded as an exporter would.
fn placed(points: &[Point], angles: Point, offset: f64) -> Vec<[f32; 3]> {
    let place = |&(mut point): &Point| {
        for (a, b) in [(0, 1), (1, 2), (2, 0)] {
            let (sin, cos) = libm::sincos(angles[a]);
            (point[a], point[b]) = (cos * point[a] - sin * point[b], sin * point[a] + cos * point[b]);
        }
        point.map(|coordinate| (coordinate + offset) as f32)
    };
    points.iter().map(place).collect()
}

fn height(plane: [f32; 4], point: [f32; 3]) -> f64 {
    (0..3).map(|axis| f64::from(plane[axis]) * f64::from(point[axis])).sum::<f64>() - f64::from(plane[3])
}

/// The hull of `points`, once it has passed what every hull must.
#[track_caller]
fn checked_hull(points: &[[f32; 3]]) -> Collider {
    let mut model = Gltf::new("Shape_COL", points, &[]).read();
    assert!(model.findings.iter().all(|finding| finding.code == Code::CostlyHull), "{:?}", model.findings);
    let hull = model.colliders.remove(0);
    let slack = 2e-6 * points.as_flattened().iter().fold(0.0, |most: f64, x| most.max(x.abs().into()));
    for &plane in &hull.planes {
        assert_near(plane[..3].iter().map(|&x| f64::from(x * x)).sum(), 1.0, 1e-6);
        let highest = points.iter().map(|&point| height(plane, point)).fold(f64::MIN, f64::max);
        assert!(highest.abs() <= slack, "{plane:?} misses the points by {highest}");
    }
    for axis in 0..3 {
        let along = || points.iter().map(|point| point[axis]);
        assert!(f64::from(hull.min[axis] - along().fold(f32::MAX, f32::min)).abs() <= slack);
        assert!(f64::from(hull.max[axis] - along().fold(f32::MIN, f32::max)).abs() <= slack);
    }
    let same = |a: &[f32; 3], b: &[f32; 3]| (0..3).all(|axis| (a[axis] - b[axis]).abs() < 1e-20);
    assert!(hull.points.iter().all(|vertex| points.iter().any(|point| same(point, vertex))));
    assert_eq!(hull.triangles.len(), 2 * hull.points.len() - 4);
    hull
}

fn angles() -> impl Strategy<Value = Point> {
    prop::array::uniform3(prop_oneof![4 => 0.0..TAU, 1 => Just(0.0), 1 => Just(PI / 2.0)])
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn a_subdivided_box_has_eight_corners_and_six_planes(
        size in prop::array::uniform3(0.1..10.0), cuts in 1..6_u32, angles in angles(), offset in 0.0..50.0,
    ) {
        let hull = checked_hull(&placed(&subdivided_box(size, cuts), angles, offset));
        prop_assert_eq!((hull.points.len(), hull.planes.len()), (8, 6));
        assert_near(hull.volume, size.iter().product(), 1e-3);
    }

    #[test]
    fn a_thin_slab_keeps_its_volume(cuts in 1..5_u32, angles in angles()) {
        let hull = checked_hull(&placed(&subdivided_box([100.0, 0.01, 100.0], cuts), angles, 0.0));
        prop_assert_eq!((hull.points.len(), hull.planes.len()), (8, 6));
        assert_near(hull.volume, 100.0, 2e-3);
    }

    #[test]
    fn a_prism_has_a_plane_for_each_side_and_end(sides in 3..24_u32, angles in angles()) {
        let points: Vec<_> = [0.0, 0.5, 1.0, 2.0].into_iter().flat_map(|y| ring(sides, y)).collect();
        let hull = checked_hull(&placed(&points, angles, 0.0));
        prop_assert_eq!((hull.points.len(), hull.planes.len()), (2 * sides as usize, sides as usize + 2));
        assert_near(hull.volume, f64::from(sides) * libm::sin(TAU / f64::from(sides)), 1e-5);
    }

    #[test]
    fn a_box_far_from_the_origin_is_as_right_as_f32_allows(angles in angles(), offset in 1e3..2e4) {
        let hull = checked_hull(&placed(&subdivided_box([2.0, 3.0, 4.0], 3), angles, offset));
        assert_near(hull.volume, 24.0, 5e-3);
    }

    /// Small whole numbers give repeated, collinear and coplanar points in plenty.
    #[test]
    fn the_order_of_the_points_changes_nothing(
        (points, shuffled) in prop::collection::vec(prop::array::uniform3((-3..=3_i8).prop_map(f32::from)), 12..60)
            .prop_flat_map(|points| (Just(points.clone()), Just(points).prop_shuffle())),
    ) {
        prop_assert_eq!(checked_hull(&points), checked_hull(&shuffled));
    }

    #[test]
    fn a_cloud_lies_inside_its_hull(
        points in prop::collection::vec(prop::array::uniform3(-1.0..1.0), 8..80),
        squash in 1e-3..1.0, angles in angles(),
    ) {
        let points: Vec<Point> = points.iter().map(|&[x, y, z]| [x, y * squash, z]).collect();
        prop_assert!(checked_hull(&placed(&points, angles, 0.0)).volume <= 8.0 * squash);
    }

    #[test]
    fn a_plane_is_flat_however_it_is_turned(angles in angles(), offset in 0.0..1e3) {
        let points = placed(&subdivided_box([4.0, 0.0, 3.0], 3), angles, offset);
        Gltf::new("Floor_COL", &points, &[]).finding(Code::FlatCollider, "is flat");
    }
}

#[test]
fn a_tip_just_off_both_faces_of_a_knife_edge_is_kept() {
    let blade =
        [[0., 0., 0.], [0., 0., 1.], [100., 0.005, 0.], [100., -0.005, 0.], [100., 0., 1.], [-0.01, 0., 0.5]];
    assert_eq!(checked_hull(&blade).min[0], -0.01);
}

#[test]
fn a_dense_sphere_is_within_the_step_limit_and_called_costly() {
    let model = Gltf::new("Ball_COL", &sphere(3000), &[]).read();
    assert_near(model.colliders[0].volume, 4.0 / 3.0 * PI, 5e-3);
    assert!(model.findings[0].message.contains("3000 vertices"));
    assert_eq!(Gltf::new("Ball_COL", &sphere(256), &[]).collider().points.len(), 256);
}

#[test]
fn a_solid_that_rounding_would_flatten_says_so() {
    let mut file = Gltf::tetrahedron();
    file.json["nodes"][0]["translation"] = json!([0, 1e8, 0]);
    file.finding(Code::FlatCollider, "far from the origin");
}

#[test]
fn a_needle_of_a_face_still_has_a_true_plane() {
    let points = [
        [-131_074.98, 0.0, 2.331_468_6e-17],
        [-131_072.94, -131_073.03, -131_073.03],
        [0.0, -131_074.98, 0.0],
        [0.0, -131_074.98, 2.331_469_1e-17],
        [0.0, -131_072.98, -131_073.03],
        [0.0, 0.0, -131_074.98],
        [1.0, 0.0, 0.0],
    ];
    assert_eq!(checked_hull(&points).max[0], 1.0);
}
