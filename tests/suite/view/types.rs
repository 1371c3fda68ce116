//! Tests the meshes, values and problems that the preview's server gives for types.

use std::collections::BTreeSet;
use std::f64::consts::PI;

use serde_json::{Value as Json, json};

use crate::support::assert_holds;
use crate::support::preview_server::{PreviewServer, SOLDIER};

/// Returns the mesh with this role and part name in one pose, or `null`.
fn piece<'a>(figure: &'a Json, pose: usize, role: &str, name: &str) -> &'a Json {
    let pieces = figure["poses"][pose]["pieces"].as_array().unwrap();
    let found = pieces.iter().find(|piece| piece["role"] == role && piece["name"] == name);
    found.map_or(&Json::Null, |piece| &figure["meshes"][piece["mesh"].as_u64().unwrap() as usize])
}

#[test]
fn each_shape_is_a_closed_mesh_of_its_size_and_volume() {
    let shapes = [
        ("capsule", "height = 3, radius = 0.5", [1.0, 3.0, 1.0], PI * 0.25 * 2.0 + PI / 6.0),
        ("sphere", "radius = 1", [2.0, 2.0, 2.0], 4.0 / 3.0 * PI),
        ("cylinder", "height = 3, radius = 0.5", [1.0, 3.0, 1.0], PI * 0.25 * 3.0),
        ("box", "width = 1, height = 2, depth = 3", [1.0, 2.0, 3.0], 6.0),
        ("ramp", "width = 1, height = 2, depth = 3", [1.0, 2.0, 3.0], 3.0),
        ("stairs", "width = 1, height = 2, depth = 3, steps = 4", [1.0, 2.0, 3.0], 3.0),
    ];
    let models =
        shapes.map(|(kind, sizes, ..)| format!("[model.{kind}]\nshape = {{ kind = '{kind}', {sizes} }}\n"));
    let turned = "[model.turned]\npart.it = { kind = 'ramp', width = 1, height = 2, depth = 3, at = [5, 0, 0], rotation = [0, 90, 0] }";
    let server = PreviewServer::start(&(models.concat() + turned));
    for (kind, _, [x, y, z], volume) in shapes {
        let figure = server.figure(kind, &[], "");
        let mesh = piece(&figure, 0, "solid", "");
        assert_holds(mesh, json!({ "min": [-x / 2.0, 0, -z / 2.0], "max": [x / 2.0, y, z / 2.0] }));
        assert!((0.98..1.0001).contains(&(mesh["volume"].as_f64().unwrap() / volume)), "{kind}: {mesh}");
    }
    // Four steps fill (1 + 2 + 3 + 4) / 16 of their box.
    assert_holds(
        piece(&server.figure("stairs", &[], ""), 0, "drawn", ""),
        json!({ "volume": 6.0 * 10.0 / 16.0 }),
    );
    let want = json!({ "min": [3.5, -1, -0.5], "max": [6.5, 1, 0.5], "volume": 3 });
    assert_holds(piece(&server.figure("turned", &[], ""), 0, "solid", "it"), want);
}

#[test]
fn a_node_is_drawn_where_its_pose_puts_it() {
    let server = PreviewServer::start(
        "[body.dummy]
        mesh = 'bones.glb'
        shape = { kind = 'capsule', height = 1.8, radius = 0.4 }
        stance.crouch.height = 0.9
        part.head_COL = { damage = 3, stance.crouch.at = [0, 0.7, 0.3] }",
    );
    let figure = server.figure("dummy", &[], "");
    let [standing, crouching] = [0, 1].map(|pose| piece(&figure, pose, "weak", "head_COL"));
    let half = |axis: usize| {
        (standing["max"][axis].as_f64().unwrap() - standing["min"][axis].as_f64().unwrap()) / 2.0
    };
    let corner = |sign: f64| [sign * half(0), 0.7 + sign * half(1), 0.3 + sign * half(2)];
    assert_holds(crouching, json!({ "min": corner(-1.0), "max": corner(1.0), "volume": standing["volume"] }));
}

#[test]
fn a_few_lines_cannot_ask_for_endless_geometry() {
    let part = |index| format!("part.p{index} = {{ kind = 'sphere', radius = 1 }}\n");
    let server = PreviewServer::start(&format!("[model.foam]\n{}", String::from_iter((0..12_000).map(part))));
    assert_eq!(server.figure("foam", &[], "")["refusal"], "it has too much in it to be drawn here");
    let answer = server.ask(json!({ "ask": "type_values", "name": "foam" }));
    assert!(
        answer["left_out"].as_u64().unwrap()
            >= 2 * 12_000 - answer["values"].as_array().unwrap().len() as u64
    );
}

#[test]
fn a_body_is_shown_in_every_stance_as_its_statuses_leave_it() {
    let server = PreviewServer::start(&format!(
        "{SOLDIER}[body.rat]\nshape = {{ kind = 'box', width = 0.2, height = 0.3, depth = 0.6 }}\n\
         [status.shrunk]\nscale = 0.5\n[status.cursed]\nwear = 'rat'\n\
         [status.bloated]\napplies_to = ['human']\noverride.shape.radius = 0.5"
    ));
    let figure = server.figure("soldier", &["bloated", "shrunk", "deleted"], "");
    let poses = json!([{ "name": "stand" }, { "name": "crouch" }, { "name": "swim" }]);
    let body =
        json!({ "wears": "soldier+bloated", "scale": 0.5, "step_height": 1.8 / 5.0 / 2.0, "idle": [] });
    assert_holds(&figure, json!({ "poses": poses, "body": body }));
    assert_holds(
        piece(&figure, 1, "stance", ""),
        json!({ "min": [-0.25, 0, -0.25], "max": [0.25, 0.55, 0.25] }),
    );
    assert_holds(&piece(&figure, 1, "weak", "head")["max"][1], json!((1.65 * 1.1 / 1.8 + 0.13) / 2.0));
    assert_holds(&piece(&figure, 0, "hit", "torso")["max"][1], json!(1.5 / 2.0));

    let figure = server.figure("soldier", &["bloated", "cursed"], "");
    assert_holds(&figure["body"], json!({ "wears": "rat", "idle": ["bloated"] }));
}

#[test]
fn walk_triangles_are_sorted_by_the_chosen_bodys_slope() {
    let body = |slope: u32| format!("[body.up{slope}]\nextends = 'human'\nmax_slope = {slope}\n");
    let server = PreviewServer::start(
        &([29, 44, 46, 56].map(body).concat() + "[model.level]\nmesh = 'level_playground.glb'"),
    );
    for max_slope in [29, 44, 46, 56] {
        let figure = server.figure("level", &[], &format!("up{max_slope}"));
        for slope in [30, 45, 55] {
            let [right, wrong] =
                if slope < max_slope { ["walkable", "steep"] } else { ["steep", "walkable"] };
            let name = format!("Slope{slope}_WALK");
            // Each is 2.5 m wide, and rises 2 m.
            assert_holds(
                piece(&figure, 0, right, &name),
                json!({ "area": 5.0 / f64::from(slope).to_radians().sin() }),
            );
            assert!(piece(&figure, 0, wrong, &name).is_null());
        }
    }
}

#[test]
fn a_broken_save_is_reported_over_the_last_good_shapes_and_lines() {
    let mut server = PreviewServer::start(SOLDIER);
    let health = |server: &PreviewServer| {
        let answer = server.ask(json!({ "ask": "type_values", "name": "soldier" }));
        answer["values"].as_array().unwrap().iter().find(|value| value["path"] == "health").unwrap().clone()
    };
    let before = "é".repeat(500);
    let after = "橋".repeat(500);
    server.folder.write(
        "types.toml",
        format!("\n\n[body.soldier]\nextends = 'human'\nswims_in = ['{before}', 7, '{after}']\n"),
    );
    server.until(|news| news["revision"] != news["good"]);
    let problems = server.ask(json!({ "ask": "problems" }));
    let found = problems["problems"]
        .as_array()
        .unwrap()
        .iter()
        .find(|problem| problem["code"] == "wrong-type")
        .unwrap();
    let excerpt = json!({ "file": "types.toml", "line": 5, "marked": "7" });
    assert_holds(found, json!({ "excerpts": [excerpt], "owner": { "kind": "type", "name": "soldier" } }));
    assert!(found["excerpts"][0].to_string().len() < 500, "a long line is cut down");
    assert_holds(&health(&server), json!({ "value": "80", "reasons": [{ "place": "types.toml:3" }] }));
    assert_eq!(server.figure("soldier", &[], "")["body"]["wears"], "soldier");

    server.folder.write("types.toml", format!("\n{SOLDIER}multiply.health = 2"));
    server.until(|news| news["revision"] == news["good"]);
    let reasons = json!([{ "place": "types.toml:4" }, { "change": "× 2", "place": "types.toml:5" }]);
    assert_holds(&health(&server), json!({ "value": "160", "reasons": reasons }));
}

#[test]
fn the_node_or_part_at_fault_is_named_and_can_be_drawn_with_no_good_build() {
    let server = PreviewServer::start(&format!(
        "[model.rug]\nmesh = 'flat_plane.glb'\n{SOLDIER}part.heart = {{ kind = 'sphere', radius = 0.05, at = [0, 1, 0] }}"
    ));
    let problems = json!([
        { "code": "flat-collider", "node": { "model": "flat_plane.glb", "name": "Floor_COL" } },
        { "code": "flat-collider", "node": { "name": "Tilted_COL" } },
        { "code": "buried-part", "owner": { "name": "soldier" }, "part": { "name": "heart" } },
    ]);
    assert_holds(
        &server.ask(json!({ "ask": "problems" })),
        json!({ "errors": 2, "warnings": 1, "problems": problems }),
    );
    let surface = server.ask(json!({ "ask": "surface", "model": "flat_plane.glb", "node": "Floor_COL" }));
    assert_holds(&surface["meshes"], json!([{ "min": [-2, 0, -4], "max": [2, 0, 0], "area": 16 }]));
    assert!(server.ask(json!({ "ask": "catalogue" }))["refusal"].is_string());
}

#[test]
fn an_export_that_changes_only_what_is_drawn_is_news() {
    let mut server = PreviewServer::start("[model.tent]\nmesh = 'ok_plain.gltf'");
    let mut file: Json = serde_json::from_slice(&server.folder.read("ok_plain.gltf")).unwrap();
    let drawn = |server: &PreviewServer| {
        server.ask(json!({ "ask": "surface", "model": "ok_plain.gltf" }))["meshes"][0].take()
    };
    assert_holds(&drawn(&server), json!({ "area": 0 }));

    file["nodes"].as_array_mut().unwrap().push(json!({ "name": "Canvas", "mesh": 0, "scale": [1, 2, 3] }));
    file["scenes"][0]["nodes"] = json!([0, 1]);
    server.folder.write("ok_plain.gltf", file.to_string());
    server.until(|news| news["models"] != 0);
    assert_holds(&drawn(&server), json!({ "max": [1, 2, 3], "volume": 1.0 * 2.0 * 3.0 / 6.0 }));
}

#[test]
fn records_are_listed_and_a_bodys_values_follow_its_statuses() {
    let server = PreviewServer::start(
        "[body.guard]\nshape = { kind = 'sphere', radius = 1 }\nhealth = 80\n\
         [status.tough]\nmodify.multiply.health = 2\n[status.nimble]\nmodify = { add.health = -10, step_height = 0.75 }\n\
         [weapon.rifle]\nrange = 30\n[weapon.sniper]\nextends = 'rifle'\nmultiply.range = 2\n\
         # bodyc.toml\nrecord.weapon.range = { type = 'float' }",
    );
    let value = |name: &str, statuses: &[&str], path: &str| {
        let answer = server.ask(json!({ "ask": "type_values", "name": name, "statuses": statuses }));
        answer["values"].as_array().unwrap().iter().find(|value| value["path"] == path).unwrap()["value"]
            .clone()
    };
    assert_eq!(value("guard", &["nimble", "tough"], "health"), "150");
    assert_eq!(value("weapon.sniper", &["tough"], "range"), "60");
    assert_eq!(server.figure("guard", &["nimble"], "")["body"]["step_height"], 0.75);
    let catalogue = server.ask(json!({ "ask": "catalogue" }));
    assert_eq!(
        catalogue["records"],
        json!([["weapon.rifle", "record", false, []], ["weapon.sniper", "record", false, [0]]])
    );
    assert!(!catalogue["types"].to_string().contains("rifle"));
}

#[test]
fn a_value_that_is_worked_out_is_not_called_a_default() {
    let server = PreviewServer::start(
        "[body.dummy]\nmesh = 'crate.glb'\nshape.kind = 'box'\nshape.fit = 'Crate_COL'\n\
         shape.eye_height = 0.5\nstance.crouch.height = 0.3",
    );
    let answer = server.ask(json!({ "ask": "type_values", "name": "dummy" }));
    for (path, is_derived, place) in [
        ("shape.height", true, "types.toml:4"),
        ("shape.eye_height", false, "types.toml:5"),
        ("stance.crouch.eye_height", true, "types.toml:5"),
        ("step_height", true, ""),
        ("health", false, ""),
    ] {
        let value = answer["values"].as_array().unwrap().iter().find(|value| value["path"] == path).unwrap();
        assert_holds(value, json!({ "is_derived": is_derived, "reasons": [{ "place": place }] }));
    }
}

#[test]
fn two_large_types_list_the_same_paths_with_their_differences_among_them() {
    let part = |index| format!("part.p{index} = {{ kind = 'sphere', radius = 1 }}\n");
    let server = PreviewServer::start(&format!(
        "[model.foam]\n{}[model.froth]\nextends = 'foam'\npart.p399.radius = 2\npart.a = {{ kind = 'sphere', radius = 1 }}",
        String::from_iter((0..400).map(part))
    ));
    let [foam, froth] = [["foam", "froth"], ["froth", "foam"]].map(|[name, beside]| {
        let answer = server.ask(json!({ "ask": "type_values", "name": name, "beside": beside }));
        assert!(answer["left_out"].as_u64() > Some(0) && answer["differences_left_out"] == 0);
        let values = answer["values"].as_array().unwrap().iter();
        BTreeSet::from_iter(
            values.map(|value| format!("{} {}", value["path"], value["value"]).replace('"', "")),
        )
    });
    let differences = foam.symmetric_difference(&froth).filter(|value| !value.starts_with("part.a."));
    assert_eq!(Vec::from_iter(differences), ["part.p399.radius 1", "part.p399.radius 2"]);
}

#[test]
fn a_broken_header_belongs_to_the_type_that_it_was_meant_for() {
    let rat = "shape = { kind = 'sphere', radius = 1 }";
    let mut server = PreviewServer::start(&format!("{SOLDIER}[body.rat]\n{rat}"));
    for (count, (header, owner)) in [
        ("[body.rat", json!({ "kind": "type", "name": "rat" })),
        ("body.rat]", json!({ "kind": "type", "name": "rat" })),
        ("[bdoy.rat]", json!({ "kind": "type", "name": "rat" })),
        ("[status.wet", json!({ "kind": "status", "name": "wet" })),
        ("[body", Json::Null),
        ("swims_in = [\n['a'],\n[7]\n]", json!({ "kind": "type", "name": "soldier" })),
    ]
    .into_iter()
    .enumerate()
    {
        // Each save has its fault on a new line, which tells its problems from those of the save before.
        let padding = "\n".repeat(10 * count);
        server.folder.write("types.toml", format!("{padding}{SOLDIER}{header}\n{rat}"));
        let first = loop {
            server.until(|_| true);
            let first = server.ask(json!({ "ask": "problems" }))["problems"][0].take();
            if first["excerpts"][0]["line"].as_u64() > Some(10 * count as u64) {
                break first;
            }
        };
        assert_eq!(first["owner"], owner, "{header}: {first}");
    }
}

#[test]
fn only_the_copies_at_fault_are_named_and_drawn() {
    let mut server = PreviewServer::start("[model.tent]\nmesh = 'ok_plain.gltf'");
    let mut file: Json = serde_json::from_slice(&server.folder.read("ok_plain.gltf")).unwrap();
    let copy = |name: &str, x: u32, height: u32| json!({ "name": name, "mesh": 0, "translation": [x, 0, 0], "scale": [1, height, 1] });
    file["nodes"] = json!([
        copy("Wall_COL", 0, 1),
        copy("Wall_COL.001", 10, 0),
        copy("Wall_COL.002", 20, 0),
        copy("Wall_COL.003", 30, 1)
    ]);
    file["scenes"][0]["nodes"] = json!([0, 1, 2, 3]);
    server.folder.write("ok_plain.gltf", file.to_string());
    server.until(|news| news["revision"] != news["good"]);
    let node = json!({ "name": "Wall_COL.001", "copies": ["Wall_COL.002"] });
    assert_holds(&server.ask(json!({ "ask": "problems" }))["problems"], json!([{ "node": node }]));
    let faulty =
        json!({ "ask": "surface", "model": "ok_plain.gltf", "nodes": ["Wall_COL.001", "Wall_COL.002"] });
    assert_holds(&server.ask(faulty)["meshes"], json!([{ "min": [10, 0, 0], "max": [21, 0, 1] }]));
}
