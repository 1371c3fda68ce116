//! Renaming a level, with `renamed_from`, and renaming its things, with the language server.

use bodyc_runtime::Id;
use bodyc_sim::{Filter, Settings, Simulation};
use serde_json::{Value as Json, json};

use super::{TYPES, assert_near, generation, loaded, place};
use crate::support::Project;
use crate::support::editor::Editor;

fn level(heading: &str, z: u32) -> Project {
    let door = format!("solid.door = {{ model = 'wall', at = [0, 0, {z}] }}");
    Project::new(&format!("{TYPES}{heading}\nlayout = 'yard.glb'\n{door}\n"))
}

const RENAMED: &str = "[level.fort]\nrenamed_from = ['keep']";

#[test]
fn a_loaded_level_follows_its_new_name_through_a_reload_and_a_saved_game() {
    let mut reloaded = loaded(&level("[level.keep]", 8));
    let door = reloaded.level_thing("keep", "door").unwrap();
    let new = generation(&level(RENAMED, 9));
    let mut adopted = Simulation::new(new.clone(), Settings::default()).unwrap();
    adopted.adopt(&reloaded.snapshot()).unwrap();
    assert_eq!(reloaded.reload(new), Default::default());

    for mut sim in [reloaded, adopted] {
        assert_eq!(Vec::from_iter(sim.loaded_levels()), [Id::of("fort")]);
        assert_eq!(sim.level_thing("fort", "door"), Ok(door));
        assert_near(place(&sim, "door"), [0.0, 0.0, 9.0], 1e-9);
        assert!(sim.ray([0.0, 1.0, 0.0], [0.0, -1.0, 0.0], Filter::MOVE).is_some());
        assert!(sim.load_level("fort").is_err() && sim.load_level("keep").is_err());
        sim.unload_level("fort").unwrap();
        assert_eq!(sim.things().count(), 0);
    }
}

#[test]
fn diff_and_inspect_show_a_levels_old_name_and_losing_it_is_breaking() {
    let holder = Project::default();
    for (name, heading) in [
        ("old", "[level.keep]"),
        ("renamed", RENAMED),
        ("forgotten", "[level.fort]"),
        ("reused", "[level.hut]\nrenamed_from = ['keep']\n[level.fort]"),
    ] {
        holder.files.write(name, level(heading, 8).pack());
    }
    for (packs, code, out) in [
        (["old", "renamed"], 0, "level fort: renamed from keep\n"),
        (["renamed", "forgotten"], 1, "breaking: the level `keep` no longer resolves\n"),
        (["renamed", "reused"], 0, "level hut: added\nlevel keep: meant fort, and now means hut\n"),
    ] {
        let run = holder.run(&["diff", packs[0], packs[1], "--deny-breaking"]);
        assert_eq!((run.code, run.out.as_str()), (code, out));
    }
    let json: Json =
        serde_json::from_str(&holder.run(&["diff", "old", "renamed", "--json"]).ok().out).unwrap();
    assert_eq!(json["renamed"], json!([{ "kind": "level", "old": "keep", "new": "fort" }]));
    assert_eq!(level(RENAMED, 8).baked()["levels"]["fort"]["renamed_from"], json!(["keep"]));
}

#[test]
fn a_levels_old_name_stays_taken_and_a_scene_that_uses_it_is_warned() {
    assert_eq!(level(&format!("[level.keep]\n{RENAMED}"), 8).codes(), ["duplicate-type"]);
    assert_eq!(level(&format!("[level.annex]\nextends = 'keep'\n{RENAMED}"), 8).codes(), ["old-name"]);
    let project = level(RENAMED, 8);
    project.files.write("a.scene.toml", "level = 'keep'\nticks = 1\nexpect = [{ solid = 'door', at.z = 8 }]");
    assert_eq!(project.codes(), ["old-name"]);
    project.run(&["test"]).ok();
}

/// `DOOR` and `POST` stand wherever the keep's solid and marker are meant. Every other `door` is something else.
const FILES: [(&str, &str); 4] = [
    (
        "levels.toml",
        "[level.walls]
abstract = true
solid.DOOR = { model = 'wall', at = 'POST' }
[level.keep]
extends = 'walls'
layout = 'yard.glb'
marker.POST.at = [0, 0, 8]
marker.door.at = [0, 0, 1]
volume.pool.harm = 2
[level.ruin]
extends = 'keep'
unset = ['solid.DOOR', 'marker.door']
[level.tower]
extends = 'walls'
marker.POST.at = [0, 0, 2]
solid.DOOR.yaw = 90
solid.beam.model = 'wall'
[level.hut]
solid.door.model = 'wall'
",
    ),
    (
        "a.scene.toml",
        "level = 'keep'\nticks = 1\nexpect = [{ solid = 'DOOR', at = 'POST' }]\nbody.hero = { type = 'soldier', at = 'gate' }\n",
    ),
    ("b.scene.toml", "level = 'hut'\nticks = 1\nexpect = [{ solid = 'door', at.z = 0 }]\n"),
    (
        "c.scene.toml",
        "level = 'ruin'\nticks = 1\nsolid.door.model = 'wall'\nexpect = [{ solid = 'door', at.z = 0 }]\n",
    ),
];

fn editor() -> Editor {
    let files = FILES
        .map(|(name, text)| format!("# {name}\n{}", text.replace("DOOR", "door").replace("POST", "post")));
    Editor::start(&format!("{TYPES}{}", files.concat()))
}

fn rename(editor: &mut Editor, file: &str, word: &str, new: &str) -> Result<Json, String> {
    let mut at = editor.open_at(file, word);
    at["newName"] = json!(new);
    editor.request("textDocument/rename", at)
}

#[test]
fn a_levels_thing_is_renamed_in_the_levels_and_scenes_that_share_it_and_nowhere_else() {
    for file in ["levels.toml", "a.scene.toml"] {
        for (word, [door, post]) in [("door", ["new", "post"]), ("post", ["door", "new"])] {
            let mut editor = editor();
            let edit = rename(&mut editor, file, word, "new").unwrap();
            editor.apply(&edit);
            for (name, text) in FILES {
                let found = String::from_utf8(editor.folder.read(name)).unwrap();
                assert_eq!(
                    found.trim(),
                    text.replace("DOOR", door).replace("POST", post).trim(),
                    "{word} from {file}"
                );
            }
        }
    }
}

#[test]
fn a_rename_is_refused_if_the_layout_gives_the_name_or_the_new_one_is_taken() {
    let mut editor = editor();
    for (file, word, new, refusal) in [
        ("a.scene.toml", "gate", "new", "the layout `yard.glb` gives this its name"),
        ("levels.toml", "pool", "new", "the layout `yard.glb` gives this its name"),
        ("a.scene.toml", "door", "beam", "`beam` is taken, at levels.toml:17"),
        ("levels.toml", "door", "hero", "`hero` is taken, at a.scene.toml:4"),
        ("a.scene.toml", "hero", "pool", "`pool` is taken, at levels.toml:9"),
    ] {
        let message = rename(&mut editor, file, word, new).unwrap_err();
        assert!(message.contains(refusal), "{message}");
    }
}
