//! Tests what each kind of `collision` generates, against the boxes that the test models are made of.

use bodyc_runtime::{Pack, Solid};
use fastrand::Rng;
use serde_json::{Value as Json, json};

use crate::support::art::{self, Point, Triangles, arch, cuboid, cuboids, glb, moved, steps};
use crate::support::{Project, assert_holds, seeds};

/// A project with one model, named `it`, which draws `triangles` and has the extra TOML lines `more`.
fn project_drawing(triangles: Triangles, more: &str) -> Project {
    let project = Project::with_human(&format!("[model.it]\nmesh = 'it.glb'\n{more}"));
    project.files.write("it.glb", glb(&[("it", triangles)]));
    project
}

fn parts(project: &Project) -> Vec<Json> {
    project.clean()["it"]["parts"].as_array().unwrap().clone()
}

fn volume(parts: &[Json]) -> f64 {
    parts.iter().map(|part| part["volume"].as_f64().unwrap()).sum()
}

/// The least distance by which the faces of some hull of `it` would have to move out to hold `point`.
fn clearance(pack: &[u8], point: Point) -> f32 {
    let beyond = |part: bodyc_runtime::Part<'_>| {
        let Solid::Hull(hull) = part.solid() else { panic!("it is no hull") };
        let height = |plane: bodyc_runtime::Plane| {
            (0..3).map(|axis| plane.normal[axis] * point[axis]).sum::<f32>() - plane.distance
        };
        hull.planes().map(height).fold(f32::MIN, f32::max)
    };
    Pack::open(pack).unwrap().get("it").unwrap().parts().map(beyond).fold(f32::MAX, f32::min)
}

/// Passes only if a human who walks toward +Z from `start` meets the `expectations`.
#[track_caller]
fn assert_walk(project: &Project, solids: &str, start: &str, ticks: u32, expectations: &str) {
    project.files.write("walker.toml", "[body.walker]\nextends = 'human'\nmovement.speed = 3");
    let scene = format!(
        "ticks = {ticks}\nbody.hero = {{ type = 'walker', at = {start} }}\n\
         event = [{{ body = 'hero', move = [0, 1] }}]\nexpect = [{expectations}]\n[solid]\n{solids}"
    );
    project.files.write("walk.scene.toml", scene);
    project.run(&["test", "--deny-warnings"]).ok();
}

const MODEL_ON_GROUND: &str = "it.model = 'it'\nground = { min = [-9, -1, -9], max = [9, 0, 9] }";

#[test]
fn each_kind_gives_the_arch_the_shape_that_it_names() {
    let whole = json!({ "kind": "hull", "aabb_min": [-2, 0, -0.5], "aabb_max": [2, 3, 0.5], "volume": 12 });
    for kind in ["box", "hull"] {
        let project = project_drawing(arch(), &format!("collision = {{ kind = '{kind}', tolerance = 1.2 }}"));
        assert_holds(&json!(parts(&project)), json!([whole]));
    }

    let hulls = parts(&project_drawing(arch(), "collision = 'hulls'"));
    assert_eq!(hulls.len(), 3);
    assert!((volume(&hulls) - (12.0 - 2.0 * 2.5)).abs() < 1e-4);

    let area_of = |[x, y, z]: [f64; 3]| 2.0 * (x * y + y * z + z * x);
    let area = 2.0 * area_of([1.0, 2.5, 1.0]) + area_of([4.0, 0.5, 1.0]);
    let triangles = parts(&project_drawing(arch(), "collision = 'triangles'"));
    assert_holds(&json!(triangles), json!([{ "kind": "walk", "triangles": 36, "area": area }]));
}

#[test]
fn a_box_holds_more_than_a_hull() {
    let wedge = moved(cuboid([0.; 3], [1.; 3]), |[x, y, z]| [x, y * z, z]);
    for (kind, want) in [("box", 1.0), ("hull", 0.5)] {
        let project =
            project_drawing(wedge.clone(), &format!("collision = {{ kind = '{kind}', tolerance = 1 }}"));
        assert!((volume(&parts(&project)) - want).abs() < 1e-5, "{kind}");
    }
}

#[test]
fn a_loose_fit_is_measured_and_max_hulls_is_a_true_cap() {
    // The middle of the opening is 1 m from each side.
    let project = project_drawing(arch(), "collision = 'hull'");
    let output = project.diagnostics()[0]["message"].as_str().unwrap().to_owned();
    let distance: f64 = output.split(' ').nth(2).unwrap().parse().unwrap();
    assert!((0.97..=1.0).contains(&distance), "{output}");

    for most in [1, 2] {
        let project =
            project_drawing(arch(), &format!("collision = {{ kind = 'hulls', max_hulls = {most} }}"));
        assert_eq!(project.codes(), ["loose-collision"]);
        assert_eq!(project.baked()["types"]["it"]["parts"].as_array().unwrap().len(), most);
    }
}

#[test]
fn detail_within_the_tolerance_costs_no_hull() {
    let ribbed = cuboids(&[[[0., 0., 0.], [3., 2., 1.]], [[1., 0., 1.], [2., 2., 1.06]]]);
    assert_eq!(parts(&project_drawing(ribbed.clone(), "collision = 'hulls'")).len(), 1);
    assert_eq!(parts(&project_drawing(ribbed, "collision = { kind = 'hulls', tolerance = 0.02 }")).len(), 2);
}

#[test]
fn a_room_stays_hollow_if_the_ball_can_get_in() {
    // A box of 3 m with walls of 0.2 m, and a slot of this width in its roof.
    let room = |slot: f32| {
        let walls = (0..3).flat_map(|axis| [(axis, 0.0), (axis, 2.8)]).filter(|&it| it != (1, 2.8));
        let mut boxes = Vec::from_iter(walls.map(|(axis, from)| {
            let [mut min, mut max] = [[0.0; 3], [3.0; 3]];
            min[axis] = from;
            max[axis] = from + 0.2;
            [min, max]
        }));
        boxes.extend([[[0., 2.8, 0.], [1., 3., 3.]], [[1. + slot, 2.8, 0.], [3., 3., 3.]]]);
        project_drawing(cuboids(&boxes), "collision = 'hulls'")
    };
    assert!(clearance(&room(0.4).pack(), [1.5; 3]) > 0.5);
    assert_eq!(parts(&room(0.1)).len(), 1);
}

/// Boxes that touch, cross and float, on a grid of 0.1 m.
fn random_boxes(rng: &mut Rng) -> Vec<[Point; 2]> {
    let count = rng.usize(2..6);
    let mut random_box = || {
        let min = [(); 3].map(|()| f32::from(rng.u8(..12)) / 10.0);
        [min, min.map(|it| it + f32::from(rng.u8(1..10)) / 10.0)]
    };
    (0..count).map(|_| random_box()).collect()
}

#[test]
fn hulls_cover_random_boxes_and_leave_the_space_around_them_open() {
    let mut open_places = 0;
    for seed in seeds(12) {
        let rng = &mut Rng::with_seed(seed);
        let boxes = random_boxes(rng);
        let (sin, cos) = (rng.f32() * 6.0 * (seed % 2) as f32).sin_cos();
        let turned = |[x, y, z]: Point| [x * cos + z * sin, y, z * cos - x * sin];
        let project = project_drawing(moved(cuboids(&boxes), turned), "collision = 'hulls'");
        assert_eq!(project.codes(), [""; 0], "seed {seed}");
        let pack = project.pack();
        let lowest = boxes.iter().map(|[min, _]| min[1]).fold(f32::MAX, f32::min);

        for _ in 0..300 {
            let [a, b, c] = cuboids(&boxes)[rng.usize(..12 * boxes.len())];
            let (u, v) = (rng.f32(), rng.f32());
            let drawn = [0, 1, 2].map(|axis| a[axis] + u * (b[axis] - a[axis] + v * (c[axis] - b[axis])));
            assert!(clearance(&pack, turned(drawn)) <= 0.103, "seed {seed}: {drawn:?} is not covered");

            // The ball can come straight down to here, and so covers all within 0.15 m of it.
            let centre = [(); 3].map(|()| rng.f32() * 2.0);
            let is_clear = |[min, max]: &[Point; 2]| {
                let gap = |axis: usize| {
                    let below = if axis == 1 { 0.0 } else { min[axis] - centre[axis] };
                    below.max(centre[axis] - max[axis]).max(0.0)
                };
                gap(0).hypot(gap(1)).hypot(gap(2)) > 0.155
            };
            if centre[1] > lowest + 0.155 && boxes.iter().all(is_clear) {
                open_places += 1;
                assert!(clearance(&pack, turned(centre)) > 0.0, "seed {seed}: {centre:?} is blocked");
            }
        }
    }
    assert!(open_places > 1000);
}

#[test]
fn a_human_passes_the_opening_and_is_stopped_beside_it() {
    let project = project_drawing(arch(), "collision = 'hulls'");
    assert_walk(&project, MODEL_ON_GROUND, "[0, 0, -2]", 90, "{ body = 'hero', at.z = { min = 2 } }");
    assert_walk(
        &project,
        MODEL_ON_GROUND,
        "[1.5, 0, -2]",
        90,
        "{ body = 'hero', stopped_by = 'it', at.z = -0.9 }",
    );
}

#[test]
fn stairs_are_climbed_whichever_way_they_face_and_their_banisters_collide() {
    let landing = cuboid([-1., 0., 3.], [1., 2., 9.]);
    let banister = cuboid([1., 0., 0.], [1.2, 3., 3.]);
    let flight = [steps(4), landing, banister].concat();
    for degrees in [0.0_f32, 90.0, 200.0] {
        let (sin, cos) = degrees.to_radians().sin_cos();
        let turned = moved(flight.clone(), |[x, y, z]| [x * cos + z * sin, y, z * cos - x * sin]);
        let level = format!("{MODEL_ON_GROUND}\nit.yaw = {}", -degrees);
        let project = project_drawing(turned.clone(), "collision = 'stairs'");
        assert_walk(&project, &level, "[0, 0, -2]", 180, "{ body = 'hero', stands_on = 'it', at.y = 2 }");
        assert_walk(&project, &level, "[1.1, 0, -2]", 180, "{ body = 'hero', at.z = { max = 0 } }");
        if degrees == 0.0 {
            assert_walk(
                &project_drawing(turned, "collision = 'hulls'"),
                &level,
                "[0, 0, -2]",
                180,
                "{ body = 'hero', at.y = 0 }",
            );
        }
    }
}

#[test]
fn floor_tiles_are_level_and_meet_with_no_seam() {
    // Two slabs with a groove between them, a pebble, and a weed that leans over the edge.
    let tile = cuboids(&[
        [[-1., -0.3, -1.], [1., -0.1, 1.]],
        [[-1., -0.1, -0.95], [1., 0., -0.1]],
        [[-1., -0.1, 0.1], [1., 0., 0.95]],
        [[-0.2, 0., 0.3], [0.2, 0.15, 0.6]],
        [[0.9, 0.05, 0.], [1.3, 0.6, 0.05]],
    ]);
    let project = project_drawing(tile, "collision = 'floor'");
    assert_holds(&json!(parts(&project)), json!([{ "aabb_min": [-1, -0.3, -1], "aabb_max": [1, 0, 1] }]));
    let tiles = String::from_iter(
        (0..4).map(|index| format!("t{index} = {{ model = 'it', at = [0, 0, {}] }}\n", 2 * index)),
    );
    // The motor keeps a body 5 mm above the ground.
    let level = "{ tick = 1, until = 120, body = 'hero', grounded = true, at.y = 0.005, within = 0.001 }";
    assert_walk(
        &project,
        &tiles,
        "[0, 0, 0]",
        120,
        &format!("{level}, {{ body = 'hero', at.z = {{ min = 5.5 }} }}"),
    );
}

#[test]
fn a_floor_covers_narrow_gaps_and_leaves_a_pit_open() {
    let bar = |from: f32, to: f32| [[0., -0.1, from], [2., 0., to]];
    let pack = project_drawing(
        cuboids(&[bar(0., 1.), bar(1.4, 1.5), bar(1.9, 2.), bar(3., 4.)]),
        "collision = 'floor'",
    )
    .pack();
    for z in [1.1, 1.2, 1.3, 1.7] {
        assert!(clearance(&pack, [1., -0.001, z]) <= 0.0 && clearance(&pack, [1., 0.001, z]) > 0.0, "{z}");
    }
    assert!(clearance(&pack, [1., -0.01, 2.5]) > 0.0);
}

#[test]
fn a_floor_that_is_one_sheet_keeps_its_height() {
    let sheet = vec![[[0., 1., 0.], [0., 1., 2.], [2., 1., 0.]], [[2., 1., 0.], [0., 1., 2.], [2., 1., 2.]]];
    let tile = parts(&project_drawing(sheet, "collision = 'floor'"));
    assert_holds(&json!(tile), json!([{ "aabb_min": [0, 0.995, 0], "aabb_max": [2, 1, 2] }]));
}

#[test]
fn odd_meshes_give_a_result_or_a_clear_error() {
    let inside_out = Vec::from_iter(arch().into_iter().map(|[a, b, c]| [a, c, b]));
    let two_sided = [arch(), inside_out.clone()].concat();
    let with_a_fin = [arch(), vec![[[-2., 0., 0.5], [-2., 2.5, 0.5], [-2., 1., 2.]]]].concat();
    let doubled = [arch(), arch()].concat();
    let open_backed = Vec::from_iter(arch().into_iter().filter(|face| face.iter().any(|it| it[2] > 0.0)));
    for (index, triangles) in
        [inside_out, two_sided, with_a_fin, doubled, open_backed].into_iter().enumerate()
    {
        let project = project_drawing(triangles, "collision = 'hulls'");
        assert_eq!(project.codes(), [""; 0], "{index}");
        let pack = project.pack();
        assert!(clearance(&pack, [0., 1., 0.]) > 0.0 && clearance(&pack, [1.5, 1., 0.5]) <= 0.1, "{index}");
    }

    let banner = vec![[[0., 0., 0.], [2., 0., 0.], [0., 3., 0.]]];
    for kind in ["hull", "hulls"] {
        let sheet = parts(&project_drawing(banner.clone(), &format!("collision = '{kind}'")));
        assert!(sheet.len() == 1 && (volume(&sheet) - 3.0 * 0.005).abs() < 1e-4, "{kind}: {sheet:?}");
    }
    assert_eq!(project_drawing(banner, "collision = 'floor'").codes(), ["flat-collider"]);

    let (line, point) = ([[0., 0., 0.], [1., 1., 1.], [2., 2., 2.]], [[1.; 3]; 3]);
    for kind in ["box", "hull", "hulls", "floor", "stairs", "triangles"] {
        let project = project_drawing(vec![line, point], &format!("collision = '{kind}'"));
        assert_eq!(project.codes(), ["flat-collider"], "{kind}");
        project
            .files
            .write("it.glb", art::glb_with(&[("it", arch())], |file| file["scenes"][0]["nodes"] = json!([])));
        assert_eq!(project.codes(), ["flat-collider"], "{kind}");
    }
    let vast = moved(arch(), |point| point.map(|it| it * 1e4));
    assert_eq!(project_drawing(vast, "collision = 'hulls'").codes(), ["limit"]);
}

#[test]
fn nodes_and_except_choose_nodes_with_their_children() {
    let volume_with = |keys: &str| {
        let project = project_drawing(arch(), &format!("collision = {{ kind = 'hulls', {keys} }}"));
        let unit = |x: f32, height: f32| cuboid([x, 0., 0.], [x + 1., height, 1.]);
        let nodes = [("Frame", unit(0., 1.)), ("Big_Door.001", unit(2., 2.)), ("Handle", unit(4., 4.))];
        let nest = |file: &mut Json| {
            file["scenes"][0]["nodes"] = json!([0, 1]);
            file["nodes"][1]["children"] = json!([2]);
        };
        project.files.write("it.glb", art::glb_with(&nodes, nest));
        match project.codes().pop() {
            Some(code) => Err(code),
            None => Ok(volume(&parts(&project)).round()),
        }
    };
    assert_eq!(volume_with("tolerance = 0.1"), Ok(7.0));
    assert_eq!(volume_with("except = ['*_Door']"), Ok(1.0));
    assert_eq!(volume_with("nodes = ['Big*']"), Ok(6.0));
    assert_eq!(volume_with("nodes = ['Big*'], except = ['Handle']"), Ok(2.0));
    assert_eq!(volume_with("except = ['Window']"), Err("unknown-node".to_owned()));
    assert_eq!(volume_with("except = ['*']"), Err("flat-collider".to_owned()));
}

#[test]
fn collision_is_merged_like_a_table_and_joins_the_other_parts() {
    let project = Project::new(
        "[model.base]\nabstract = true\ncollision = { kind = 'hull', tolerance = 2, except = ['*_door'] }\n\
         [model.it]\nextends = 'base'\nmesh = 'gate.glb'\ncollision = 'box'\n\
         part.bell = { kind = 'sphere', radius = 1, at = [0, 5, 0] }\n\
         [model.plain]\nextends = 'it'\nunset = ['collision']\n\
         [model.tuned]\nextends = 'it'\npart.frame = { node = 'collision', stops = ['shots'] }",
    );
    let post = ("Post_COL", cuboid([5., 0., 0.], [6., 1., 1.]));
    let door = ("gate_door", cuboid([-1., 0., 0.], [1., 2.5, 3.]));
    project.files.write("gate.glb", glb(&[("arch", arch()), door, post]));
    let types = project.clean();
    let (post, bell) = (json!({ "name": "Post_COL", "volume": 1 }), json!({ "name": "bell" }));
    let it = json!({ "hidden_nodes": [2], "parts": [post, bell, { "name": "collision", "volume": 12 }] });
    assert_holds(&types["it"], it);
    assert_holds(&types["plain"]["parts"], json!([post, bell]));
    assert_holds(&types["tuned"]["parts"], json!([post, bell, { "name": "frame", "stops": ["shots"] }]));
}

#[test]
fn mesh_scale_resizes_the_mesh_alone_and_the_tolerance_is_in_metres() {
    let in_centimetres = moved(arch(), |point| point.map(|it| it * 100.0));
    let lines =
        "mesh_scale = 0.01\nscale = 2\ncollision = 'hulls'\nshape = { kind = 'sphere', radius = 0.25 }";
    let project = project_drawing(in_centimetres, lines);
    assert_holds(&project.clean()["it"], json!({ "scale": 0.02, "stances": { "stand": { "radius": 0.5 } } }));
    assert!((volume(&parts(&project)) - 7.0 * 8.0).abs() < 1e-3);

    project.run(&["build", "-o", "pack"]).ok();
    let listed: Json =
        serde_json::from_str(&project.run(&["inspect", "pack", "--json", "--points"]).ok().out).unwrap();
    let hulls = listed["types"]["it"]["parts"].as_array().unwrap();
    let points = Vec::from_iter(hulls.iter().flat_map(|hull| hull["points"].as_array().unwrap()));
    assert_eq!(points.len(), 3 * 8);
    assert!(points.iter().any(|point| crate::support::holds(point, &json!([4, 6, 1]))));
    assert!(parts(&project)[0]["points"].is_null());
}

#[test]
fn explain_and_diff_treat_the_hulls_as_one_part() {
    let project = project_drawing(arch(), "collision = 'hulls'");
    assert!(project.run(&["explain", "it"]).ok().out.contains("3 hulls generated by `collision`"));
    project.run(&["build", "-o", "old"]).ok();
    project.files.write("it.glb", glb(&[("it", cuboid([0.; 3], [2.; 3]))]));
    project.run(&["build", "-o", "new"]).ok();
    let output = project.run(&["diff", "old", "new", "--deny-breaking"]).ok().out;
    assert_eq!(output, "it: part.collision.hulls 3 → 1, part.collision.volume 7 → 8\n");
}

#[test]
fn an_unmatched_pattern_is_offered_the_node_that_has_it_as_a_word_or_its_own_word_respelt() {
    for (pattern, meant) in [("door", "wall_doorway_door"), ("*_dor", "*_door")] {
        let project =
            project_drawing(arch(), &format!("collision = {{ kind = 'hulls', except = ['{pattern}'] }}"));
        let door = cuboid([-1., 0., -0.1], [1., 2.5, 0.1]);
        project.files.write("it.glb", glb(&[("wall_doorway", arch()), ("wall_doorway_door", door)]));
        assert_eq!(project.diagnostics()[0]["help"], format!("did you mean `{meant}`?"));
    }
}
