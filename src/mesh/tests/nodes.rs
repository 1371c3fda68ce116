//! Which nodes collide, and where they end up.

use serde_json::json;

use super::builder::{Gltf, assert_near};
use crate::diagnostic::Code;
use crate::mesh::{ColliderKind, base_name};

#[test]
fn the_name_rule() {
    let (hull, walk) = (Some(ColliderKind::Hull), Some(ColliderKind::Walk));
    for (name, kind) in [
        ("_COL", hull),
        (" a_COL\t", hull),
        ("a_COL.001.0002", hull),
        ("a_COL_WALK.123", walk),
        ("COL", None),
        ("a_COL.01", None),
        ("a_COL.", None),
        ("a_COL.٠٠١", None),
        ("a_col", None),
    ] {
        let mut file = Gltf::tetrahedron();
        file.json["nodes"][0]["name"] = json!(name);
        assert_eq!(file.read().colliders.first().map(|collider| collider.kind), kind, "{name}");
    }
    assert_eq!(["a_COL.001.002", "a.001_COL", "a_COL.01"].map(base_name), ["a_COL", "a.001_COL", "a_COL.01"]);
}

#[test]
fn colliders_sort_by_normalized_name_then_points() {
    let mut file = Gltf::tetrahedron();
    let node = |name: &str, x: i32| json!({ "name": name, "mesh": 0, "translation": [x, 0, 0] });
    file.set_roots([node("e\u{301}_COL", 2), node("\u{e9}_COL", -1), node("f_COL", 5)]);
    let model = file.read();
    let order: Vec<_> = model.colliders.iter().map(|collider| (&*collider.name, collider.min[0])).collect();
    assert_eq!(order, [("f_COL", 5.0), ("\u{e9}_COL", -1.0), ("\u{e9}_COL", 2.0)]);
}

#[test]
fn unnamed_children_join_into_one_collider_and_are_hidden() {
    let mut file = Gltf::floor();
    file.json["nodes"] = json!([
        { "name": "Floor_WALK", "children": [3, 2, 1] },
        { "mesh": 0 },
        { "name": "Rug", "mesh": 0, "translation": [0, 9, 0] },
        { "name": " ", "mesh": 0, "translation": [1, 0, 0] },
    ]);
    let floor = file.collider();
    assert_eq!((floor.max, floor.area, floor.points.len()), ([2.0, 0.0, 1.0], 2.0, 6));
    assert_eq!(file.read().hidden_nodes, [1, 3]);
}

#[test]
fn large_translations_cancel_without_loss() {
    let mut file = Gltf::tetrahedron();
    file.json["nodes"][0]["translation"] = json!([6_378_137.125, 0, 0]);
    file.json["scenes"][0]["nodes"][0] =
        json!(file.push("nodes", json!({ "children": [0], "translation": [-6_378_137, 0, 0] })));
    assert_eq!(file.collider().min, [0.125, 0.0, 0.0]);
}

#[test]
fn a_mirror_leaves_no_negative_zero() {
    let mut file = Gltf::tetrahedron();
    file.json["nodes"][0]["scale"] = json!([-1, -1, -1]);
    let hull = file.collider();
    let numbers = [hull.points.as_flattened(), hull.planes.as_flattened(), &hull.max].concat();
    assert!(numbers.iter().all(|number| number.to_bits() != (-0.0_f32).to_bits()));
    assert_near(hull.volume, 1.0 / 6.0, 1e-12);
}

#[test]
fn each_instance_is_a_collider_inside_its_nodes_transform() {
    let mut file = Gltf::floor();
    file.json["nodes"][0]["scale"] = json!([2, 2, 2]);
    let places = file.floats(&[[0., 1., 0.], [5., 0., 0.]]);
    let scales = file.floats(&[[1., 1., 1.], [-1., 1., 1.]]);
    file.instance(0, json!({ "TRANSLATION": places, "SCALE": scales }));
    let found: Vec<_> = file.read().colliders.iter().map(|c| (c.min, c.mean_normal)).collect();
    assert_eq!(found, [([0., 2., 0.], [0., 1., 0.]), ([8., 0., 0.], [0., 1., 0.])]);
}

#[test]
fn children_instanced_to_the_same_places_are_one_object() {
    let mut file = Gltf::floor();
    file.json["nodes"] = json!([{ "name": "Floor_WALK", "children": [1, 2] }, { "mesh": 0 }, { "mesh": 0 }]);
    let places = file.floats(&[[0., 0., 0.], [5., 0., 0.], [9., 0., 0.]]);
    file.instance(1, json!({ "TRANSLATION": places }));
    file.instance(2, json!({ "TRANSLATION": places }));
    assert_eq!(file.read().colliders.iter().map(|collider| collider.area).collect::<Vec<_>>(), [2.0; 3]);
}

#[test]
fn a_nodes_morph_weights_beat_its_meshs() {
    let mut file = Gltf::tetrahedron();
    let offsets = file.floats(&[[0., 0., 0.], [4., 0., 0.], [0., 0., 0.], [0., 0., 0.]]);
    file.primitive()["targets"] = json!([{ "POSITION": offsets }]);
    file.json["meshes"][0]["weights"] = json!([0.25]);
    file.set_roots([
        json!({ "name": "a_COL", "mesh": 0 }),
        json!({ "name": "b_COL", "mesh": 0, "weights": [1] }),
    ]);
    assert_eq!(file.read().colliders.iter().map(|collider| collider.max[0]).collect::<Vec<_>>(), [2.0, 5.0]);
}

#[test]
fn a_skin_blends_its_joints_and_ignores_the_nodes_transform() {
    let mut file = Gltf::floor();
    file.json["nodes"][0] = json!({ "name": "Floor_WALK", "mesh": 0, "skin": 0, "translation": [99, 0, 0] });
    // The joints are outside the scene, as some exporters leave them, and both are mirrored.
    file.push("nodes", json!({ "translation": [0, 2, 0], "scale": [-1, 1, 1], "children": [2] }));
    file.push("nodes", json!({ "translation": [0, 4, 0] }));
    let lowered = [1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1., 0., 0., -1., 0., 1.];
    file.json["skins"] = json!([{ "joints": [1, 2], "inverseBindMatrices": file.floats(&[lowered; 2]) }]);
    file.primitive()["attributes"]["JOINTS_0"] =
        json!(file.accessor(&[0, 1, 9, 9].repeat(4), 5121, "VEC4", 4));
    file.primitive()["attributes"]["WEIGHTS_0"] = json!(file.floats(&[[0.75, 0.25, 0., 0.]; 4]));
    let floor = file.collider();
    let height = 0.75 * (2.0 - 1.0) + 0.25 * (6.0 - 1.0);
    assert_eq!((floor.min, floor.mean_normal), ([-1.0, height, 0.0], [0.0, 1.0, 0.0]));

    file.json["skins"][0]["joints"] = json!([1]);
    file.finding(Code::BadModel, "a bone that its skin lacks");
}

#[test]
fn faults_that_no_collider_depends_on_are_harmless() {
    let mut file = Gltf::tetrahedron();
    let collider = json!({ "name": "Tet_COL", "mesh": 0, "extras": "text", "camera": -1 });
    file.set_roots([collider, json!({ "name": "Drawn", "mesh": 1, "rotation": [0, 0, 0, 0] })]);
    file.push("meshes", json!({ "primitives": 7 }));
    file.push("accessors", json!({ "count": -1 }));
    file.push("buffers", json!({ "uri": "missing-animations.bin", "byteLength": 8 }));
    file.primitive()["material"] = json!(-1);
    file.json["materials"] = json!("none");
    assert_eq!(file.collider(), Gltf::tetrahedron().collider());
}
