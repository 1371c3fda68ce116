//! A pack's colliders as parry's shapes. The simulation, which has geometry of its own, is the second opinion.

use std::f32::consts::PI;
use std::sync::Arc;

use bodyc_runtime::parry::parry3d::math::Vector;
use bodyc_runtime::parry::parry3d::query::Ray;
use bodyc_runtime::parry::{Collider, Shapes};
use bodyc_runtime::{Generation, Id, Pack, Stops};
use bodyc_sim::{Filter, Settings, Simulation};
use serde_json::json;

use crate::support::Project;
use crate::support::art::layout;

const TYPES: &str = r#"
[body.guard]
shape = { kind = "capsule", height = 2, radius = 0.5 }
stance.prone = { kind = "box", width = 1, height = 0.5, depth = 2, turn = "yaw" }
part.head = { kind = "sphere", radius = 0.2, at = [0, 1.8, 0], damage = 2 }
[model.arch]
mesh = "arch.glb"
collision = "hulls"
scale = 0.5
[model.steps]
mesh = "steps.glb"
collision = "triangles"
[model.statue]
shape = { kind = "cylinder", height = 1, radius = 1 }
part.wing = { kind = "ramp", width = 1, height = 2, depth = 3, at = [1, 2, 0], rotation = [10, 20, 30] }
part.arm = { kind = "capsule", height = 2, radius = 0.3, at = [-1, 2, 0], rotation = [0, 0, 60], stops = ["shots"] }
part.aura = { kind = "sphere", radius = 3, solid = false }
[level.yard]
layout = "ground.glb"
solid.a = { model = "arch", at = [-5, 0, -5], scale = 2, rotation = [5, 40, -10] }
solid.b = { model = "arch", at = [-5, 0, 5], scale = 2 }
solid.c = { model = "statue", at = [5, 0, 5], scale = 1.5, yaw = 70 }
solid.d = { model = "steps", at = [5, 0, -5], yaw = -30, scale = 1.25 }
solid.e = { shape = { kind = "stairs", width = 2, height = 1, depth = 3, steps = 4 }, at = [0, 0, 6], yaw = 120 }
solid.f = { min = [-1, 0, -2], max = [2, 1, 1], stops = ["shots", "sight"] }
solid.g = { min = [-9, 3, -9], max = [9, 4, 9], active = false }
volume.pool = { kind = "liquid", min = [2, 0, 2], max = [4, 1, 8], yaw = 90 }
body.sentry = { type = "guard", at = [0, 0, -7], yaw = 90, stance = "prone", scale = 2 }
"#;

fn baked() -> Vec<u8> {
    let project = Project::new(TYPES);
    let ground =
        json!([{ "name": "ground_COL", "mesh": 0, "translation": [0, -0.5, 0], "scale": [20, 1, 20] }]);
    project.files.write("ground.glb", layout(ground));
    project.pack()
}

#[track_caller]
fn assert_bounds(collider: &Collider<'_>, min: [f32; 3], max: [f32; 3]) {
    let aabb = collider.shape.compute_aabb(&collider.pose);
    assert!(aabb.mins.abs_diff_eq(min.into(), 1e-4) && aabb.maxs.abs_diff_eq(max.into(), 1e-4), "{aabb:?}");
}

#[test]
fn a_level_stops_each_ray_where_the_simulation_does() {
    let generation = Generation::new(baked()).unwrap();
    let mut sim = Simulation::new(generation.clone(), Settings::default()).unwrap();
    sim.load_level("yard").unwrap();
    let sentry = sim.things().find(|&thing| sim.body(thing).is_ok()).unwrap();
    sim.remove(sentry).unwrap();
    let colliders = Shapes::new().level(generation.pack().level("yard").unwrap());

    let mut random = fastrand::Rng::with_seed(1);
    let mut struck = std::collections::BTreeSet::new();
    for (filter, stops) in [(Filter::SHOT, Stops::SHOTS), (Filter::MOVE, Stops::BODIES)] {
        for _ in 0..1000 {
            let [from, to] =
                [9.0, -0.5].map(|y| Vector::new(random.f32() * 18.0 - 9.0, y, random.f32() * 18.0 - 9.0));
            let ray = Ray::new(from, to - from);
            let cast = |collider: &Collider<'_>| collider.shape.cast_ray(&collider.pose, &ray, 1.0, true);
            let hits =
                colliders.iter().filter(|it| it.stops.contains(stops)).filter_map(|it| Some((cast(it)?, it)));
            let (share, collider) = hits.min_by(|one, other| one.0.total_cmp(&other.0)).unwrap();
            let [from, to] = [from, to].map(|point| point.to_array().map(f64::from));
            let hit = sim.ray(from, to, filter).unwrap();
            let point = Vector::from(hit.point.to_array().map(|length| length as f32));
            assert!(ray.point_at(share).distance(point) < 0.01, "{collider:?} at {share}, not {hit:?}");
            assert_eq!(collider.part.map(|part| part.id()), hit.part);
            struck.insert(collider.placed.unwrap().name());
        }
    }
    assert_eq!(struck.len(), 7, "{struck:?}");
}

#[test]
fn a_model_is_its_shape_and_its_parts_at_any_scale() {
    let bytes = baked();
    let statue = Pack::open(&bytes).unwrap().get("statue").unwrap();
    let colliders = Shapes::new().model(&statue, 2.0);
    let names = Vec::from_iter(colliders.iter().map(|it| (it.part.map(|part| part.name()), it.is_trigger)));
    assert_eq!(names, [(None, false), (Some("arm"), false), (Some("aura"), true), (Some("wing"), false)]);
    let volumes = [PI, PI * 0.09 * (1.4 + 0.4), 36.0 * PI, 3.0];
    for (collider, volume) in colliders.iter().zip(volumes) {
        assert!(
            (collider.shape.mass_properties(1.0).mass() / (8.0 * volume) - 1.0).abs() < 1e-4,
            "{collider:?}"
        );
    }
    assert_bounds(&colliders[0], [-2.0, 0.0, -2.0], [2.0, 2.0, 2.0]);

    for name in ["statue", "arch", "steps"] {
        let model = Pack::open(&bytes).unwrap().get(name).unwrap();
        for scale in [0.0, -1.0, f32::NAN, f32::INFINITY, 1e30] {
            assert!(Shapes::new().model(&model, scale).is_empty(), "{name} at {scale}");
        }
        assert!(!Shapes::new().model(&model, 1e-30).is_empty());
    }
}

#[test]
fn bodies_and_volumes_have_their_shapes_too() {
    let bytes = baked();
    let pack = Pack::open(&bytes).unwrap();
    let mut shapes = Shapes::new();
    let guard = pack.body("guard").unwrap();
    assert_bounds(&shapes.stance(&guard.stance("stand"), 1.0).unwrap(), [-0.5, 0.0, -0.5], [0.5, 2.0, 0.5]);
    let head = &shapes.parts(guard.stance("prone").parts(), 2.0)[0];
    assert_bounds(head, [-0.4, 0.5, -0.4], [0.4, 1.3, 0.4]);
    assert_eq!((head.part.unwrap().id(), head.stops), (Id::of("head"), Stops::SHOTS));

    let mut placed = |name: &str| shapes.placed(pack.level("yard").unwrap().placement(name).unwrap());
    assert_bounds(&placed("sentry")[0], [-2.0, 0.0, -8.0], [2.0, 1.0, -6.0]);
    let pool = &placed("pool")[0];
    assert_bounds(pool, [0.0, 0.0, 4.0], [6.0, 1.0, 6.0]);
    assert!(pool.is_trigger && pool.stops == Stops::NONE);
    assert!(Arc::ptr_eq(&placed("a")[0].shape.0, &placed("b")[0].shape.0));
}
