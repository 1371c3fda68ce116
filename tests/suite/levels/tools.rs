//! What the commands, the language server and the preview make of a level.

use serde_json::{Value as Json, json};
use tungstenite::Message;

use super::{TYPES, keep};
use crate::support::editor::{Editor, file_name};
use crate::support::preview_server::{PreviewServer, decode_response, socket};
use crate::support::{Folder, Project, art, assert_holds, repository};

const YARD: &str = "layout = 'yard.glb'
volume.pool.harm = 2
solid.door = { model = 'wall', at = [0, 0, 8] }
body.sentry = { type = 'soldier', at = 'gate' }
";

fn yard_files(more: &str) -> String {
    format!("{TYPES}# keep.toml\n[level.keep]\n{YARD}{more}")
}

#[test]
fn inspect_explain_and_codegen_show_a_level() {
    let project = Project::new(&yard_files(""));
    assert!(project.run(&["build", "-o", "pack"]).ok().err.contains("and 1 level"));
    let shows = |arguments: &[&str], lines: &[&str]| {
        let out = project.run(arguments).ok().out;
        assert!(lines.iter().all(|line| out.contains(line)), "{out}");
    };
    shows(
        &["inspect", "pack"],
        &["level keep", "door: wall, at [0, 0, 8]", "gate: at [0, 0, -4], radius 0.5"],
    );
    shows(
        &["explain", "keep"],
        &["volume.pool.harm = 2  # keep.toml:3", "volume.pool.min = [4, 0, 4]  # keep.toml:2 by the layout"],
    );
    shows(
        &["explain", "level.keep.body.sentry.at"],
        &["level.keep.body.sentry.at = [0, 0, -4]", "= \"gate\""],
    );
    shows(
        &["codegen", "--lang", "rust"],
        &["mod levels", "KEEP", "mod markers", "GATE", "mod placements", "SENTRY"],
    );
}

#[test]
fn diff_names_each_change_and_a_lost_level_or_marker_is_breaking() {
    let holder = Project::default();
    let old = "marker.a.at = [1, 0, 0]\nmarker.b.at = [2, 0, 0]\nsolid.gate = { model = 'wall', at = 'a' }\n[level.gone]";
    let new = "marker.a.at = [1, 0, 5]\nsolid.gate = { model = 'wall', at = 'a' }\nsolid.keg.model = 'barrel'\n[level.fresh]";
    holder.files.write("old", keep(old).pack());
    holder.files.write("new", keep(new).pack());
    let run = holder.run(&["diff", "old", "new", "--deny-breaking"]);
    let lines = [
        "level fresh: added",
        "level gone: removed",
        "level keep: solid.gate.at [1, 0, 0] → [1, 0, 5]",
        "level keep: solid.keg added",
        "level keep: marker.a.at [1, 0, 0] → [1, 0, 5]",
        "level keep: marker.b removed",
        "breaking: the level `gone` no longer resolves",
        "breaking: the marker `b` no longer resolves in `keep`",
    ];
    assert_eq!((run.code, Vec::from_iter(run.out.lines())), (1, lines.to_vec()));
    let json: Json = serde_json::from_str(&holder.run(&["diff", "old", "new", "--json"]).ok().out).unwrap();
    assert_holds(
        &json,
        json!({ "added": { "levels": ["fresh"] }, "changed": [{ "kind": "level", "name": "keep" }] }),
    );
    assert_eq!(
        json["changed"][0]["edits"][0],
        json!({ "field": "solid.gate.at", "old": [1, 0, 0], "new": [1, 0, 5] })
    );
}

#[test]
fn a_sheet_has_no_row_for_a_level() {
    let project = Project::new(&yard_files(""));
    let refusal = |flag, value| project.run(&["sheet", "export", "-o", "a.csv", flag, value]).err;
    assert!(refusal("--kind", "level").contains("there is no kind `level`"));
    assert!(refusal("--only", "keep").contains("no type `keep`"), "{}", refusal("--only", "keep"));
}

#[test]
fn a_layout_is_in_the_depfile() {
    let folder = Folder::new(&yard_files(""));
    folder.run(&["build", "-o", "pack", "--depfile", "pack.d"]).ok();
    assert!(String::from_utf8(folder.read("pack.d")).unwrap().contains("yard.glb"));
}

#[test]
fn the_language_server_completes_finds_and_renames_in_levels() {
    let mut editor = Editor::start(&yard_files(
        "# a.scene.toml\nlevel = 'keep'\nticks = 1\nbody.hero = { type = 'soldier', at = 'gate' }\nexpect = [{ body = 'sentry', alive = true }]\n",
    ));
    let at = editor.open_at("a.scene.toml", "sentry");
    let found = editor.request("textDocument/definition", at).unwrap();
    assert_eq!(
        (file_name(&found["uri"]), &found["range"]["start"]["line"]),
        ("keep.toml".to_owned(), &json!(4))
    );
    let at = editor.open_at("a.scene.toml", "gate");
    assert!(editor.request("textDocument/hover", at).unwrap().to_string().contains("at = [0, 0, -4]"));

    let mut at = editor.open_at("a.scene.toml", "keep");
    at["newName"] = json!("fort");
    let edit = editor.request("textDocument/rename", at).unwrap();
    let mut files =
        Vec::from_iter(edit["changes"].as_object().unwrap().keys().map(|uri| file_name(&json!(uri))));
    files.sort();
    assert_eq!(files, ["a.scene.toml", "keep.toml"]);

    for (file, text, offered, absent) in [
        ("a.scene.toml", "level = '|'", "keep", "soldier"),
        ("a.scene.toml", "level = 'keep'\nmarker.own.at = [0, 0, 0]\nbody.b.at = '|'", "gate", "door"),
        ("a.scene.toml", "marker.own.at = [0, 0, 0]\n[[expect]]\nat = '|'", "own", "gate"),
        ("a.scene.toml", "level = 'keep'\n[[expect]]\nstands_on = '|'", "ground_COL", "gate"),
        ("new.toml", "[|", "level", "layout"),
        ("new.toml", "[level.x]\n|", "layout", "mesh"),
        ("new.toml", "[level.x]\nextends = '|'", "keep", "soldier"),
        ("new.toml", "[model.x]\nextends = '|'", "wall", "keep"),
        ("new.toml", "[level.x]\nbody.b.type = '|'", "soldier", "wall"),
        ("new.toml", "[level.x]\nextends = 'keep'\nsolid.door.path = ['|']", "gate", "door"),
        ("new.toml", "[patch.level.keep]\nvolume.|", "pool", "door"),
    ] {
        let at = editor.open_with(file, text);
        let list = editor.request("textDocument/completion", at).unwrap();
        let labels = Vec::from_iter(
            list["items"].as_array().unwrap().iter().map(|item| item["label"].as_str().unwrap()),
        );
        assert!(labels.contains(&offered) && !labels.contains(&absent), "{text}: {labels:?}");
    }
}

#[test]
fn the_preview_shows_a_level_and_a_playtest_follows_its_layout() {
    let mut server = PreviewServer::start(&yard_files(""));
    let catalogue = server.ask(json!({ "ask": "catalogue" }));
    assert_eq!(catalogue["levels"], json!(["level.keep"]));
    assert!(!catalogue["types"].to_string().contains("keep"));
    let places = |changes: &Json| -> Json {
        changes
            .as_array()
            .unwrap()
            .iter()
            .map(|change| (change[1]["name"].as_str().unwrap(), change[1]["at"].clone()))
            .collect()
    };
    let shown = places(&server.ask(json!({ "ask": "recording", "scene": "level.keep" }))["frames"][0]);
    assert_holds(
        &shown,
        json!({ "gate": [0, 0, -4], "door": [0, 0, 8], "ground_COL": [0, 0, 0], "pool": [0, 0, 0] }),
    );

    let mut playtest = socket(&server.host, "playtest");
    let mut send = |frame: Json| {
        playtest.send(Message::text(frame.to_string())).unwrap();
        decode_response(&playtest.read().unwrap().into_data())
    };
    let started = send(
        json!({ "orders": [{ "order": "start", "scene": "level.keep", "seat": "", "spare": "soldier" }] }),
    );
    assert_holds(&places(&started["changes"]), json!({ "soldier": [0, 0.005, -4] }));

    let nodes = json!([
        { "name": "ground_COL", "mesh": 0, "translation": [0, -0.5, 0], "scale": [20, 1, 20] },
        { "name": "gate_MARKER" }, { "name": "pool_WATER", "mesh": 0 }, { "name": "wall.001", "translation": [7, 0, 0] },
    ]);
    server.folder.write("yard.glb", art::layout(nodes));
    server.until(|news| news["good"].as_u64() > Some(1));
    let reloaded = places(&send(json!({}))["changes"]);
    assert_holds(&reloaded, json!({ "wall.001": [7, 0, 0], "gate": [0, 0, 0], "sentry": [0, 0.005, -4] }));
}

/// The captain is 0.96 m wide, and 1.32 m tall when he crouches. Grown by 15%, that is 1.104 m and 1.518 m.
#[test]
fn the_sample_games_captain_just_fits_into_the_vault_and_the_ossuary() {
    let folder = Folder::new("");
    let content = repository().join("content");
    for (scale, vault, ossuary) in
        [(1.0, "at = 'vault'", "at = 'ossuary'"), (1.15, "stopped_by = 'lintel_COL'", "at.x.min = -1.75")]
    {
        let scene = format!(
            "level = 'crypt'
            ticks = 84
            body.a = {{ type = 'captain', scale = {scale}, at = [0.5, 0, 4], stance = 'crouch' }}
            body.b = {{ type = 'captain', scale = {scale}, at = [-0.7, 0, 3.82], stance = 'crouch' }}
            event = [{{ body = 'a', move = [1, 0] }}, {{ body = 'b', move = [-1, 0] }}]
            expect = [{{ body = 'a', {vault} }}, {{ body = 'b', {ossuary} }}]"
        );
        folder.write("fit.scene.toml", scene);
        folder.run(&["sim", "fit.scene.toml", "--project", content.to_str().unwrap()]).ok();
    }
}
