//! Parts that ride bones: fitting them, and posing them from a clip.

use bodyc::internal::Format;
use bodyc_runtime::{Changes, Generation, Id, OpenError, Pack, Solid};
use bodyc_sim::{Filter, Pose, Rotation, Settings, Simulation, Spawn};
use serde_json::{Value as Json, json};

use crate::support::art::cuboid;
use crate::support::doll::{ARM, Doll, HEAD, HIPS, about_x};
use crate::support::pack_bytes::{pack_of, sections};
use crate::support::preview_server::PreviewServer;
use crate::support::{Project, assert_holds};

const BODY: &str = "[body.doll]\nmesh = 'doll.glb'\nshape = { kind = 'capsule', height = 2, radius = 0.4 }\n";
const SKULL: &str = "part.head = { kind = 'sphere', bone = 'head' }\n";
const PRONE: &str =
    "stance.prone = { kind = 'box', width = 1, height = 1, depth = 2, pose = { clip = 'Bow', time = 1 } }\n";

fn project(doll: &Doll, lines: &str) -> Project {
    let project = Project::new(&format!("{BODY}{lines}"));
    project.files.write("doll.glb", doll.glb());
    project
}

/// The same, with a `pose` on its shape.
fn posed(doll: &Doll, pose: &str, lines: &str) -> Project {
    let project = project(doll, "");
    project.files.write("types.toml", BODY.replace(" }", &format!(", pose = {pose} }}")) + lines);
    project
}

/// A doll with a collider of 0.2 × 0.1 × 0.3 m around (0.9, 1.4, 0), under its arm.
fn with_hand() -> Doll {
    let mut doll = Doll::new();
    doll.attach("hand_COL", ARM, &cuboid([-0.05, 0.6, -0.15], [0.05, 0.8, 0.15]));
    doll
}

#[track_caller]
fn assert_near(got: &Json, want: [f64; 3]) {
    let is_near = (0..3).all(|axis| (got[axis].as_f64().unwrap() - want[axis]).abs() < 2e-4);
    assert!(is_near, "{got} is not {want:?}");
}

#[track_caller]
fn first_part(project: &Project) -> Json {
    project.clean()["doll"]["parts"][0].take()
}

#[track_caller]
fn head_at(doll: &Doll, clip: &str, time: f64) -> Json {
    posed(doll, &format!("{{ clip = '{clip}', time = {time} }}"), SKULL).baked()["types"]["doll"]["parts"][0]
        ["at"]
        .take()
}

/// Where the head is when the hips have turned forward by this much.
fn bowed(degrees: f64) -> [f64; 3] {
    let (sin, cos) = degrees.to_radians().sin_cos();
    [0.0, 1.0 + 0.8 * cos, 0.8 * sin]
}

#[test]
fn what_is_not_written_is_fitted_to_the_vertices_that_the_bone_moves_most() {
    let upright = json!([0, 0, 0]);
    for (written, want) in [
        ("kind = 'sphere', bone = 'head'", json!({ "radius": 0.3, "at": [0, 1.8, 0], "bone": "head" })),
        (
            "kind = 'box', bone = 'hips'",
            json!({ "width": 0.4, "height": 1.5, "depth": 0.2, "at": [0, 0.75, 0] }),
        ),
        (
            "kind = 'box', bone = 'arm'",
            json!({ "width": 0.6, "height": 0.06, "depth": 0.08, "rotation": upright }),
        ),
        (
            "kind = 'cylinder', bone = 'arm'",
            json!({ "radius": 0.05, "height": 0.6, "rotation": [0, 0, -90] }),
        ),
        ("kind = 'capsule', bone = 'arm'", json!({ "radius": 0.05, "height": 0.7, "at": [0.5, 1.4, 0] })),
        ("kind = 'capsule', bone = 'arm', radius = 0.4", json!({ "radius": 0.4, "height": 0.8 })),
        ("kind = 'capsule', bone = 'arm', height = 0.08", json!({ "radius": 0.04, "height": 0.08 })),
        ("kind = 'sphere', bone = 'head', radius = 0.1", json!({ "radius": 0.1, "at": [0, 1.8, 0] })),
        ("kind = 'sphere', bone = 'head', at = [0, 1, 1]", json!({ "radius": 0.3, "at": [0, 1, 1] })),
        (
            "kind = 'box', bone = 'arm', rotation = [0, 90, 0]",
            json!({ "width": 0.08, "depth": 0.6, "at": [0.5, 1.4, 0] }),
        ),
    ] {
        assert_holds(&first_part(&project(&Doll::new(), &format!("part.it = {{ {written} }}"))), want);
    }
}

#[test]
fn a_limb_that_slants_is_fitted_along_its_bone() {
    let mut doll = Doll::new();
    doll.document["nodes"][HIPS]["rotation"] = json!(about_x(30.0));
    let part =
        first_part(&project(&doll, "allow = ['mesh-height']\npart.it = { kind = 'box', bone = 'head' }"));
    assert_holds(&part, json!({ "width": 0.2, "height": 0.4, "depth": 0.4, "rotation": [30, 0, 0] }));
    assert_near(&part["at"], bowed(30.0));
}

#[test]
fn a_bone_with_no_skin_is_fitted_to_the_mesh_that_hangs_from_it() {
    let mut doll = Doll::new();
    doll.attach("hat", HEAD, &cuboid([-0.3, 0.5, -0.3], [0.3, 0.6, 0.3]));
    let parts = "part.a = { kind = 'box', bone = 'hat' }\npart.b = { kind = 'box', bone = 'head' }";
    let want = json!([{ "width": 0.6, "at": [0, 2.05, 0] }, { "width": 0.2, "at": [0, 1.8, 0] }]);
    assert_holds(&project(&doll, parts).clean()["doll"]["parts"], want);
}

#[test]
fn a_pose_moves_the_parts_on_bones_and_the_scales_apply() {
    let lines = format!(
        "{SKULL}part.still = {{ kind = 'sphere', radius = 0.1, at = [0, 1, 0] }}\nscale = 3\nmesh_scale = 0.9"
    );
    let doll = posed(&Doll::new(), "{ clip = 'Bow', time = 1 }", &lines).clean()["doll"].take();
    assert_holds(&doll["parts"], json!([{ "radius": 0.81, "rotation": [90, 0, 0] }, { "at": [0, 3, 0] }]));
    assert_near(&doll["parts"][0]["at"], [0.0, 2.7, 2.16]);
    assert_holds(&doll["stances"]["stand"], json!({ "height": 6, "radius": 1.2 }));
    assert_holds(&doll["bones"], json!([{ "name": "head", "node": HEAD }]));
    assert_near(&doll["bones"][0]["position"], [0.0, 1.0, 0.5]);
}

#[test]
fn a_stance_has_its_own_pose_or_else_squashes_the_standing_one() {
    let lines = format!(
        "{PRONE}stance.crouch.height = 1\nstance.lean.pose.time = 0.25\nstance.up.pose = {{ time = 0 }}\n\
         part.a = {{ kind = 'box', bone = 'head', stance.lean.at = [0, 1, 0], stance.up.damage = 2 }}\n\
         part.b = {{ kind = 'box', width = 0.1, height = 0.2, depth = 0.1, at = [0, 0.5, 0] }}"
    );
    let project = posed(&Doll::new(), "{ clip = 'Bow', time = 0.5 }", &lines);
    let stances = project.clean()["doll"]["stances"].take();
    assert_holds(
        &stances["prone"]["parts"],
        json!([{ "height": 0.4 }, { "height": 0.1, "at": [0, 0.25, 0] }]),
    );
    assert_near(&stances["prone"]["parts"][0]["at"], bowed(90.0));
    assert_holds(&stances["lean"]["parts"][0], json!({ "at": [0, 1, 0], "rotation": [22.5, 0, 0] }));
    assert_holds(
        &stances["up"]["parts"][0],
        json!({ "at": [0, 1.8, 0], "rotation": [0, 0, 0], "damage": 2 }),
    );
    let pack = project.pack();
    let crouched = Pack::open(&pack).unwrap().body("doll").unwrap().stance("crouch").parts().next().unwrap();
    let [x, y, z] = bowed(45.0);
    assert_near(&json!(crouched.centre()), [x, y / 2.0, z]);
}

#[test]
fn each_interpolation_follows_its_formula() {
    let mut doll = Doll::new();
    let turns = doll.floats(&[about_x(0.0), about_x(40.0), about_x(120.0).map(|term| -term)]);
    doll.clip("linear", (HIPS, "rotation"), "LINEAR", &[0.5, 0.7, 1.7], turns);
    doll.clip("step", (HIPS, "rotation"), "STEP", &[0.0, 0.3, 2.0], turns);
    // The last key is negated, and is still reached the short way round, at an even rate.
    for (time, degrees) in [(0.0, 0.0), (0.55, 10.0), (0.7, 40.0), (0.95, 60.0), (1.7, 120.0), (9.0, 120.0)] {
        assert_near(&head_at(&doll, "linear", time), bowed(degrees));
    }
    // As a 32-bit number, 0.3 is a little more than 0.3.
    for (time, degrees) in [(0.29, 0.0), (0.3, 40.0), (1.99, 40.0), (2.0, 120.0)] {
        assert_near(&head_at(&doll, "step", time), bowed(degrees));
    }
    // A cubic spline is exact for z = t³ + t, whose slopes at 0 and 2 are 1 and 13. The outer tangents are not used.
    let at = |z| [0.0, 1.0, z];
    let slope = |z| [0.0, 0.0, z];
    let path = doll.floats(&[slope(99.0), at(0.0), slope(1.0), slope(13.0), at(10.0), slope(99.0)]);
    doll.clip("cubic", (HIPS, "translation"), "CUBICSPLINE", &[0.0, 2.0], path);
    for time in [0.0, 0.5, 1.25, 2.0] {
        assert_near(&head_at(&doll, "cubic", time), [0.0, 1.8, time * time * time + time]);
    }
    let eased = doll.floats(&[[0.0; 4], about_x(0.0), [0.0; 4], [0.0; 4], about_x(160.0), [0.0; 4]]);
    doll.clip("eased", (HIPS, "rotation"), "CUBICSPLINE", &[0.0, 1.0], eased);
    assert_near(&head_at(&doll, "eased", 0.5), bowed(80.0));
}

#[test]
fn rotations_may_be_integers_and_channels_may_be_pointers() {
    let mut doll = Doll::new();
    let shorts =
        Vec::from_iter([0_i16, 0, 0, 32767, -23170, 0, 0, 23170].into_iter().flat_map(i16::to_le_bytes));
    for (name, bytes, component, degrees) in
        [("i16", &shorts[..], 5122, -45.0), ("u8", &[0, 0, 0, 255, 180, 0, 0, 180], 5121, 45.0)]
    {
        let turns = doll.accessor(bytes, component, "VEC4", 2);
        doll.document["accessors"][turns]["normalized"] = json!(true);
        doll.clip(name, (HIPS, "rotation"), "LINEAR", &[0.0, 1.0], turns);
        assert_near(&head_at(&doll, name, 0.5), bowed(degrees));
    }
    let pointer = json!({ "KHR_animation_pointer": { "pointer": "/nodes/0/rotation" } });
    doll.document["animations"][0]["channels"][0]["target"] =
        json!({ "path": "pointer", "extensions": pointer });
    assert_near(&head_at(&doll, "Bow", 0.5), bowed(45.0));
}

#[test]
fn scaling_a_bone_moves_its_children_and_resizes_no_part() {
    let mut doll = Doll::new();
    let scales = doll.floats(&[[2.0; 3], [0.0; 3]]);
    doll.clip("scale", (HIPS, "scale"), "LINEAR", &[0.0, 1.0], scales);
    assert_holds(&first_part(&posed(&doll, "'scale'", SKULL)), json!({ "radius": 0.3, "at": [0, 2.3, 0] }));
    assert_near(&head_at(&doll, "scale", 1.0), [0.0, 1.3, 0.0]);
}

#[test]
fn a_collision_node_rides_the_bone_above_it_once_the_body_asks_for_a_skeleton() {
    let doll = with_hand();
    let plain = project(&doll, "allow = ['part-outside-shape']").pack();
    assert_eq!(Pack::open(&plain).unwrap().format_version(), 1);
    assert_holds(&first_part(&project(&doll, "skeleton = true")), json!({ "bone": "arm" }));
    assert_holds(&first_part(&project(&doll, "part.hand_COL.bone = 'head'")), json!({ "bone": "head" }));

    // The stance is half as tall, and the hull keeps its size.
    let lying = |lines: &str| {
        project(&doll, &format!("{PRONE}{lines}")).clean()["doll"]["stances"]["prone"]["parts"][0].take()
    };
    let hand = lying("");
    assert_near(&hand["aabb_min"], [0.8, 0.85, 0.35]);
    assert_near(&hand["aabb_max"], [1.0, 1.15, 0.45]);
    let turned = lying("part.hand_COL.stance.prone.rotation = [0, 90, 0]");
    assert_near(&turned["aabb_min"], [0.85, 0.85, 0.3]);
    assert_near(&turned["aabb_max"], [0.95, 1.15, 0.5]);
}

#[test]
fn with_no_skin_a_collision_node_rides_its_named_parent_and_a_skinned_one_its_heaviest_bone() {
    let mut doll = with_hand();
    doll.document["skins"] = json!([]);
    doll.document["nodes"][3].as_object_mut().unwrap().remove("skin");
    assert_holds(&first_part(&project(&doll, "skeleton = true")), json!({ "bone": "arm" }));

    let mut doll = Doll::new();
    let joints = doll.accessor([[0, 1, 0, 0]; 108].as_flattened(), 5121, "VEC4", 108);
    doll.document["meshes"][0]["primitives"][0]["attributes"]["JOINTS_0"] = json!(joints);
    doll.document["nodes"][3]["name"] = json!("skin_COL");
    let lines = "skeleton = true\nallow = ['concave-collider']";
    assert_holds(&project(&doll, lines).baked()["types"]["doll"]["parts"][0], json!({ "bone": "head" }));
}

#[test]
fn bones_and_clips_with_no_name_of_their_own_get_their_index() {
    let mut doll = with_hand();
    doll.document["nodes"][ARM]["name"] = json!("head");
    doll.document["animations"][0]["name"] = Json::Null;
    let parts = posed(&doll, "{ clip = '#0', time = 1 }", SKULL).clean()["doll"]["parts"].take();
    assert_holds(&parts, json!([{ "bone": "head#2" }, { "bone": "head" }]));
    assert_near(&parts[1]["at"], bowed(90.0));
}

#[test]
fn posing_a_body_as_a_stances_clip_does_leaves_its_parts_where_the_stance_has_them() {
    let lines = format!("{SKULL}{PRONE}stance.crouch.height = 1\nscale = 2");
    let generation = Generation::new(project(&with_hand(), &lines).pack()).unwrap();
    let doll = generation.pack().body("doll").unwrap();
    let lying = Vec::from_iter(doll.stance("prone").parts().map(|part| part.bone().unwrap()));
    let poses =
        doll.bones().map(|bone| lying.iter().find(|other| other.id() == bone.id()).unwrap()).map(|bone| {
            Pose::new(
                bone.position().map(f64::from),
                Rotation::from_quaternion(bone.rotation().map(f64::from)),
            )
        });
    assert!(matches!(doll.parts().next().unwrap().solid(), Solid::Hull(_)));
    for stance in ["stand", "crouch", "prone"] {
        let mut sim = Simulation::new(generation.clone(), Settings::default()).unwrap();
        let mut spawn = Spawn::at([0.0; 3]);
        spawn.stance = Some(Id::of(stance));
        let body = sim.spawn("doll", spawn).unwrap();
        sim.pose_bones(body, poses.clone()).unwrap();
        for [x, y, z] in [[1.8, 2.3, 0.8], [0.0, 2.6, 1.6]] {
            let hit = sim.ray([x, 9.0, z], [x, 0.0, z], Filter::SHOT).expect(stance);
            assert_near(&json!(hit.point.to_array()), [x, y, z]);
        }
    }
}

#[test]
fn a_wrong_name_gets_one_error_that_suggests_the_nearest() {
    let mut doll = Doll::new();
    doll.document["nodes"][ARM]["name"] = json!("mixamorig:LeftArm");
    doll.attach("socket", HEAD, &cuboid([0.0; 3], [1.0, 0.0, 1.0]));
    for (pose, lines, code, words) in [
        ("'Bow'", "part.p = { kind = 'sphere', bone = 'haed' }", "unknown-bone", "did you mean `head`"),
        (
            "'Bow'",
            "part.p = { kind = 'sphere', bone = 'leftarm' }",
            "unknown-bone",
            "did you mean `mixamorig:LeftArm`",
        ),
        ("'Bow'", "part.p = { kind = 'sphere', bone = 'tail' }", "unknown-bone", "it has `hips`, `head`"),
        ("'bow'", &format!("{SKULL}stance.a.pose.time = 1"), "unknown-clip", "did you mean `Bow`"),
        ("{ time = 1 }", SKULL, "missing-field", "has no `clip`"),
        ("{ clip = 'Bow', time = -1 }", SKULL, "out-of-range", "time"),
        ("3", SKULL, "wrong-type", "a clip's name"),
        ("'Bow'", "part.p = { kind = 'sphere', bone = 3 }", "wrong-type", "a bone's name"),
        (
            "'Bow'",
            "part.p = { kind = 'box', bone = 'socket' }",
            "bad-shape",
            "is flat, so it gives no `height`",
        ),
    ] {
        let project = posed(&doll, pose, lines);
        let text = project.session().diagnostics(Format::Human);
        assert!(project.codes() == [code] && text.contains(words), "{text}");
    }
    let meshless = BODY.replace("mesh = 'doll.glb'\n", "") + SKULL;
    assert_eq!(Project::new(&meshless).codes(), ["missing-field"]);
    let model =
        BODY.replace("body.", "model.") + "part.head = { kind = 'sphere', radius = 1, bone = 'head' }";
    assert_eq!(Project::new(&model).codes(), ["wrong-tier"]);
}

#[test]
fn a_damaged_clip_is_an_error_only_for_a_type_that_uses_it() {
    let mut sound = Doll::new();
    let spare = [
        sound.floats(&[[1.0], [0.0]]),
        sound.floats(&[[0.0], [f32::NAN]]),
        sound.floats(&[[0.0; 4]; 2]),
        sound.floats(&[about_x(0.0)]),
        sound.floats(&[[f32::NAN; 4]; 2]),
    ];
    let times = sound.document["animations"][0]["samplers"][0]["input"].clone();
    let original = sound.document.clone();
    for (pointer, value, words) in [
        ("/animations/0/samplers/0/input", json!(spare[0]), "ascending"),
        ("/animations/0/samplers/0/input", json!(spare[1]), "ascending"),
        ("/animations/0/samplers/0/input", json!(999), "does not exist"),
        ("/animations/0/samplers/0/output", json!(spare[2]), "unit quaternion"),
        ("/animations/0/samplers/0/output", json!(spare[3]), "2 key times but 1 key values"),
        ("/animations/0/samplers/0/output", json!(spare[4]), "unit quaternion"),
        ("/animations/0/samplers/0/interpolation", json!("CUBICSPLINE"), "2 key times but 2 key values"),
        ("/animations/0/samplers/0/interpolation", json!("BEZIER"), "malformed"),
        ("/animations/0/channels/0/sampler", json!(1), "sampler that does not exist"),
        ("/animations/0/channels/0/target/node", json!(99), "node 99"),
        ("/animations/0/channels/0/target/path", json!("scale"), "4 numbers each"),
        ("/animations/0/channels", json!(7), "malformed"),
        (&format!("/accessors/{times}/count"), json!(1_u64 << 40), "do not fit"),
        (
            &format!("/accessors/{times}"),
            json!({ "componentType": 5126, "type": "SCALAR", "count": 1_u64 << 40 }),
            "limit",
        ),
    ] {
        sound.document = original.clone();
        *sound.document.pointer_mut(pointer).unwrap() = value;
        assert_eq!(project(&sound, SKULL).codes(), [""; 0], "{pointer}");
        let project = posed(&sound, "'Bow'", SKULL);
        let text = project.session().diagnostics(Format::Json);
        assert!(
            project.codes().len() == 1 && text.contains("the clip `Bow`") && text.contains(words),
            "{text}"
        );
    }
}

#[test]
fn a_pack_with_bad_bones_is_refused() {
    let pack = project(&with_hand(), SKULL).pack();
    let opened = |tag: &[u8; 4], change: &dyn Fn(&mut Vec<Vec<u8>>)| {
        let mut all = sections(&pack);
        change(&mut all.iter_mut().find(|(other, _)| other == tag).unwrap().1);
        Pack::open(&pack_of(&all, 2, 2)).map(drop)
    };
    assert_eq!(opened(b"BONE", &|_| {}), Ok(()));
    for (tag, offset, word) in
        [(b"BONE", 0, 99), (b"BONE", 8, u32::MAX), (b"BONE", 32, 0), (b"TBON", 4, 99), (b"PBON", 0, 99)]
    {
        let result =
            opened(tag, &|records| records[0][offset..offset + 4].copy_from_slice(&word.to_le_bytes()));
        assert!(
            matches!(result, Err(OpenError::Malformed { section, .. }) if section == *tag),
            "{offset}: {result:?}"
        );
    }
    assert!(opened(b"PBON", &|records| _ = records.pop()).is_err());
    assert!(opened(b"BONE", &|records| records.swap(2, 3)).is_err());
}

#[test]
fn an_edit_to_a_clip_or_a_bone_is_rebuilt_and_reported() {
    let written = "part.head = { kind = 'sphere', radius = 0.1, at = [0, 1.8, 0], bone = 'head' }";
    let mut doll = Doll::new();
    let project = posed(&doll, "{ clip = 'Bow', time = 1 }", written);
    let mut session = project.session();
    let mut old = session.pack().unwrap();
    let mut rebuilt = |words: &str| {
        session.update(&project.files);
        let new = session.pack().unwrap();
        assert_eq!(new, project.pack());
        let changes = Changes::between(&Pack::open(&old).unwrap(), &Pack::open(&new).unwrap());
        assert_eq!(changes.types.changed, [Id::of("doll")]);
        let holder = Project::default();
        holder.files.write("old", std::mem::replace(&mut old, new.clone()));
        holder.files.write("new", new);
        let text = holder.run(&["diff", "old", "new"]).out;
        assert!(text.contains(words), "{text}");
    };
    let turns = doll.floats(&[about_x(0.0); 2]);
    doll.document["animations"][0]["samplers"][0]["output"] = json!(turns);
    project.files.write("doll.glb", doll.glb());
    rebuilt("part.head.at");
    doll.document["nodes"][HEAD]["translation"] = json!([0, 0.25, 0]);
    project.files.write("doll.glb", doll.glb());
    rebuilt("bones[0].position");
    project.files.write("types.toml", format!("{BODY}{}", written.replace("'head'", "'hips'")));
    rebuilt("part.head.bone");
}

#[test]
fn explain_and_inspect_say_where_a_part_comes_from() {
    let project = project(&with_hand(), &format!("{SKULL}{PRONE}"));
    let text = project.run(&["explain", "doll"]).ok().out;
    for words in [
        "from the vertices of \"head\", by `bone`",
        "fitted to its `bone`",
        "under that bone",
        "stance.prone.pose.time",
    ] {
        assert!(text.contains(words), "{words}: {text}");
    }
    project.files.write("pack", project.pack());
    assert!(project.run(&["inspect", "pack"]).ok().out.contains("on the bone arm"));
}

#[test]
fn the_preview_draws_the_mesh_in_each_stances_pose() {
    let server = PreviewServer::start(&format!("{BODY}{SKULL}{PRONE}"));
    let frame = server.figure("doll", &[], "")["poses"][1]["frame"].take();
    assert_holds(&frame, json!({ "clip": "Bow", "time": 1 }));
    let surface = server.ask(json!({ "ask": "surface", "model": "doll.glb", "pose": frame }));
    assert_holds(&surface["meshes"][0], json!({ "min": [-0.2, 0.8, -1], "max": [0.8, 1.2, 1] }));
}
