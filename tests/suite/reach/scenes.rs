//! `[[reach]]` in scenes, the preview's answers, and the sample game's reach tests.

use serde_json::json;

use crate::support::markdown::code_blocks;
use crate::support::preview_server::{PreviewServer, response_json};
use crate::support::{Project, files_under, repository};

const HALL: &str = "
# bodyc.toml
# types.toml
[body.ogre]
shape = { kind = 'cylinder', radius = 0.5, height = 2.76 }
[status.shrunk]
scale = 0.5
# hall.scene.toml
solid.floor = { min = [-1, -1, -1], max = [1, 0, 5] }
solid.left = { min = [-2, 0, -1], max = [-1, 9, 5] }
solid.right = { min = [1, 0, -1], max = [2, 9, 5] }
solid.lintel = { min = [-1, 2.7, 2], max = [1, 9, 3] }
marker.gate.at = [0, 0, 0]
marker.near_vault = { at = [0, 0, 4], radius = 2.6 }
marker.vault.at = [0, 0, 4]
";

fn hall(keys: &str) -> Project {
    Project::new(&format!("{HALL}{keys}"))
}

#[test]
fn a_reach_test_passes_only_with_the_answer_that_it_expects() {
    for (keys, truth) in [
        ("to = 'vault'", false),
        ("to = 'near_vault'", true),
        ("to = [0, 0, 1]", true),
        ("to = 'vault'\nstatuses = 'shrunk'\nsteer = 'player'", true),
    ] {
        for reached in [true, false] {
            let project =
                hall(&format!("[[reach]]\ntype = 'ogre'\nfrom = 'gate'\n{keys}\nreached = {reached}"));
            for command in [&["test"][..], &["sim", "hall.scene.toml"]] {
                let run = project.run(command);
                assert_eq!(run.code, i32::from(reached != truth), "{keys}: {}", run.err);
            }
        }
    }
}

#[test]
fn a_reach_test_sees_the_scene_as_it_ends_and_fails_when_undecided() {
    let test = "[[reach]]\ntype = 'ogre'\nfrom = 'gate'\nto = 'vault'";
    hall(&format!("ticks = 2\nevent = [{{ tick = 1, solid = 'lintel', remove = true }}]\n{test}"))
        .run(&["test"])
        .ok();
    for reached in [true, false] {
        let rising = "ticks = 1\nevent = [{ solid = 'lintel', velocity = [0, 0.1, 0] }]";
        let run = hall(&format!("{rising}\n{test}\nreached = {reached}")).run(&["test"]);
        assert!(
            run.code == 1
                && run.err.contains("but that is undecided")
                && run.err.contains("timing of `lintel`"),
            "{}",
            run.err
        );
    }
}

#[test]
fn a_reach_test_that_an_aid_could_overturn_fails() {
    let test = "[[reach]]\ntype = 'ogre'\nfrom = 'gate'\nto = 'vault'\nreached = false\naids = 'rope'";
    let run = hall(test).run(&["test"]);
    assert!(run.code == 1 && run.err.contains("it may depend on the rope"), "{}", run.err);
}

#[test]
fn a_blocked_body_is_told_the_slope_limit_that_its_own_value_and_a_status_make() {
    let project = Project::new(
        "# bodyc.toml
        # types.toml
        [body.cat]
        shape = { kind = 'sphere', radius = 0.2 }
        [status.lame]
        modify.multiply.max_slope = 0.5
        # ramp.scene.toml
        ticks = 30
        solid.floor = { min = [-5, -1, -5], max = [5, 0, 5] }
        solid.ramp = { shape = { kind = 'box', width = 4, height = 0.1, depth = 8 }, at = [0, 0, 1], rotation = [-35, 0, 0] }
        body.cat = { type = 'cat', max_slope = 60 }
        event = [{ body = 'cat', add_status = ['lame'], move = [0, 1] }]
        expect = [{ body = 'cat', at.z.min = 3 }]",
    );
    let err = project.run(&["test"]).err;
    assert!(err.contains("a slope of 35°, and its `max_slope` is 30°"), "{err}");
}

#[test]
fn a_reach_table_is_checked_like_any_other() {
    for (keys, code) in [
        ("type = 'ogre'\nfrom = 'gate'", "missing-field"),
        ("type = 'orge'\nfrom = 'gate'\nto = 'vault'", "unknown-type"),
        ("type = 'ogre'\nfrom = 'gate'\nto = 'valut'", "unknown-name"),
        ("type = 'ogre'\nfrom = 'gate'\nto = 'vault'\n'#radius' = 9", "unknown-key"),
    ] {
        assert_eq!(hall(&format!("[[reach]]\n{keys}")).codes(), [code]);
    }
}

#[test]
fn the_preview_paints_the_ground_before_the_blocker_and_plays_a_witness() {
    let server =
        PreviewServer::start(&format!("{HALL}[[reach]]\ntype = 'ogre'\nfrom = 'gate'\nto = 'vault'"));
    let ask = |question| response_json(&server.parcel(&question));
    assert_eq!(ask(json!({ "ask": "recording", "scene": "hall.scene.toml" }))["is_passed"], false);

    let answer = ask(json!({ "ask": "reach", "scene": "hall.scene.toml", "body": "ogre", "from": "gate" }));
    let rows = answer["rows"].as_array().unwrap();
    assert_eq!(Vec::from_iter(rows.iter().map(|row| &row["answer"])), ["yes", "no", "leak"]);
    assert_eq!(rows[1]["at"][1], 2.7);
    // The ogre's middle stops half a metre before the lintel, and a tile is less than that wide.
    let farthest = answer["meshes"][0]["max"][2].as_f64().unwrap();
    assert!((1.5..1.75).contains(&farthest), "{farthest}");

    let question = json!({ "ask": "reach", "scene": "hall.scene.toml", "body": "ogre", "from": "gate", "statuses": ["shrunk"] });
    assert_eq!(ask(question)["rows"][1]["answer"], "yes");

    let subject = json!({ "scene": "hall.scene.toml", "body": "ogre", "from": "gate" });
    let witness = ask(json!({ "ask": "witness", "subject": subject, "row": 0 }));
    let changes = witness["frames"].as_array().unwrap().iter().flat_map(|frame| frame.as_array().unwrap());
    let last = changes.map(|change| &change[1]).rfind(|object| object["body"].is_object()).unwrap();
    assert!(4.0 - last["at"][2].as_f64().unwrap() <= 2.6);
    assert!(ask(json!({ "ask": "witness", "subject": subject, "row": 1 }))["refusal"].is_string());
}

/// The sample game, with the captain's `scale` replaced.
fn sample_with_captain(scale: f64) -> Project {
    let project = Project::default();
    for (path, bytes) in files_under(&repository().join("content")) {
        project.files.write(&path, bytes);
    }
    let humans = String::from_utf8(project.files.bytes("base/humans.toml").unwrap()).unwrap();
    assert_eq!(humans.matches("scale = 1.2\n").count(), 1);
    project.files.write("base/humans.toml", humans.replace("scale = 1.2\n", &format!("scale = {scale}\n")));
    project
}

#[test]
fn the_samples_reach_tests_name_the_places_that_a_larger_captain_does_not_fit() {
    let run = sample_with_captain(1.2 * 1.15).run(&["test", "scenes/reach.scene.toml", "--format", "json"]);
    let failures = Vec::from_iter(run.json_lines().iter().map(|failure| failure.to_string()));
    // He is then 1.1 × 1.38 m tall as he crouches, and 0.8 × 1.38 m wide.
    let expected =
        [["`vault`", "`lintel_COL`", "it is 1.52 m tall"], ["`ossuary`", "`jamb_COL`", "it is 1.1 m wide"]];
    assert_eq!(failures.len(), expected.len(), "{failures:?}");
    for (failure, words) in failures.iter().zip(expected) {
        assert!(words.iter().all(|word| failure.contains(word)), "{failure}");
    }
}

#[test]
fn the_samples_best_jumper_and_climber_find_no_leak_or_trap() {
    let command = ["reach", "crypt", "--from", "entrance", "--types", "acrobat,spider", "--json"];
    let answer: serde_json::Value =
        serde_json::from_str(&sample_with_captain(1.2).run(&command).ok().out).unwrap();
    assert_eq!([&answer["leaks"], &answer["traps"]], [&json!([]); 2]);
    assert!(answer["results"].as_array().unwrap().iter().all(|result| result["reached"] == true), "{answer}");
}

#[test]
fn the_readme_and_the_manual_show_what_the_sample_really_prints() {
    let command = "reach crypt --from entrance --types captain,soldier,dog";
    let out = sample_with_captain(1.38).run(&Vec::from_iter(command.split(' '))).ok().out;
    for page in ["README.md", "docs/reach.md"] {
        let text = std::fs::read_to_string(repository().join(page)).unwrap();
        let shown = format!("$ bodyc {command}\n{out}");
        assert!(code_blocks(&text, "text").any(|block| block == shown), "{page}:\n{out}");
    }
}
