//! Tests `bodyc lsp` over its real protocol.

use serde_json::{Value as Json, json};

use crate::support::editor::{Editor, file_name};
use crate::support::{Folder, HUMAN, assert_holds};

const GAME: &str = "\
# bodyc.toml
field.ally = { type = 'type', default = 'soldier', doc = 'Who comes when it calls.' }
# soldier.toml
[body.soldier]
extends = 'human'
mesh = 'bones.glb'
unset = ['part']
[body.soldier.physics]
mass = 90
# more.toml
[body.captain]
extends = ['soldier'] # not this soldier
scale = 1.2
[status.soldier]
wear_for = { soldier = 'captain' }
applies_to = [\"soldier\"]
";

fn range(line: u32, start: u32, end: u32) -> Json {
    json!({ "start": { "line": line, "character": start }, "end": { "line": line, "character": end } })
}

#[test]
fn diagnostics_follow_unsaved_buffers_across_files_and_the_disk() {
    let mut editor = Editor::start(GAME);
    assert_eq!(editor.codes(), json!({}));
    editor.open_with("human.toml", &HUMAN.replace("shape =", "# shape ="));
    assert_eq!(editor.codes(), json!({ "soldier.toml": ["shapeless-type"] }));
    assert!(editor.diagnostics["soldier.toml"][0]["relatedInformation"].to_string().contains("human.toml"));
    editor.notify("textDocument/didClose", json!({ "textDocument": { "uri": editor.uri("human.toml") } }));
    assert_eq!(editor.codes(), json!({}));

    editor.open_with("never saved/new.toml", "[body.soldier]");
    assert_eq!(editor.codes(), json!({ "soldier.toml": ["duplicate-type"] }));
    editor.open_with("never saved/new.toml", "");
    std::fs::remove_file(editor.folder.path("bones.glb")).unwrap();
    while !editor.diagnostics["soldier.toml"].to_string().contains("missing-file") {
        editor.receive();
    }
}

#[test]
fn opening_a_file_publishes_its_diagnostics_even_if_nothing_has_changed() {
    let mut editor = Editor::start(&format!("{GAME}# wrong.toml\n[body.wrong]\n# .other.toml\n[other]"));
    editor.codes();
    for (name, count) in [("more.toml", 0), ("wrong.toml", 1), ("wrong.toml", 1), (".other.toml", 0)] {
        editor.diagnostics.clear();
        editor.open_at(name, "]");
        editor.codes();
        assert_eq!(
            editor.diagnostics.get(name).and_then(Json::as_array).map(Vec::len),
            Some(count),
            "{name}"
        );
        editor.notify("textDocument/didClose", json!({ "textDocument": { "uri": editor.uri(name) } }));
    }
}

#[test]
fn a_change_that_sends_no_event_is_seen() {
    for arguments in [&["lsp"][..], &["lsp", "--poll"]] {
        let mut editor = Editor::start_with(arguments, GAME);
        let elsewhere = Folder::new("");
        std::fs::hard_link(editor.folder.path("more.toml"), elsewhere.path("link")).unwrap();
        assert_eq!(editor.codes(), json!({}));
        elsewhere.write("link", "[body.shapeless]");
        while !editor
            .diagnostics
            .get("more.toml")
            .is_some_and(|list| list.to_string().contains("shapeless-type"))
        {
            editor.receive();
        }
    }
}

#[test]
fn no_symbol_has_a_blank_name() {
    let mut editor = Editor::start(GAME);
    let names =
        |symbols: Json| Json::from_iter(symbols.as_array().unwrap().iter().map(|it| it["name"].clone()));
    for (file, text) in [
        ("a.toml", "[body.'']\n[status.' ']\n[patch.body.'']\n[status.named]"),
        ("a.scene.toml", "[body.'']\n[solid.' ']\n[[query]]\nname = ''\n[body.named]"),
    ] {
        let at = editor.open_with(file, text);
        assert_eq!(names(editor.request("textDocument/documentSymbol", at).unwrap()), json!(["named"]));
    }
    assert_eq!(
        names(editor.request("workspace/symbol", json!({ "query": "" })).unwrap()),
        json!(["human", "named", "captain", "soldier", "soldier"])
    );
}

#[test]
fn positions_are_in_utf_16_both_ways() {
    let mut editor = Editor::start(GAME);
    // 𠮷 is two units and four bytes, and é is one unit and two bytes.
    editor.open_with("a.toml", "# 🙂\r\nbody.'𠮷é' = { extends = 'human', helth = 1 }\r\n");
    editor.codes();
    assert_holds(
        &editor.diagnostics["a.toml"],
        json!([{ "range": range(1, 34, 39), "severity": 1, "source": "bodyc" }]),
    );
    let change = json!({ "range": range(1, 36, 36), "text": "a" });
    editor.notify(
        "textDocument/didChange",
        json!({ "textDocument": { "uri": editor.uri("a.toml"), "version": 2 }, "contentChanges": [change] }),
    );
    assert_eq!(editor.codes(), json!({}));
}

#[test]
fn completion_knows_bones_and_clips() {
    let mut editor = Editor::start("# doll.toml\n[body.doll]\nextends = 'human'\nmesh = 'doll.glb'");
    for (line, offered) in [
        ("part.head.bone = '|", json!(["arm", "head", "hips", "skin"])),
        ("shape.pose = '|", json!(["Bow"])),
        ("stance.crouch.pose = { clip = '|' }", json!(["Bow"])),
        ("shape.pose = { |", json!(["clip", "time"])),
    ] {
        let at = editor.open_with("new.toml", &format!("[body.x]\nextends = 'doll'\n{line}"));
        let list = editor.request("textDocument/completion", at).unwrap();
        let labels = list["items"].as_array().unwrap().iter().map(|item| item["label"].clone());
        assert_eq!(Json::from_iter(labels), offered, "{line}");
    }
}

#[test]
fn completion_knows_keys_keywords_types_stances_and_nodes() {
    let mut editor = Editor::start(GAME);
    for (text, offered, absent) in [
        ("[|", "body", "health"),
        ("[patch.body.|", "soldier", "body"),
        ("[body.x]\nhe|", "health", "height"),
        ("[model.x]\n|", "mesh", "health"),
        ("[body.x]\nshape = { kind = 'box', |", "width", "health"),
        ("[body.x.movement]\nju|\nfly = true", "jump_speed", "health"),
        ("[body.x]\nmultiply.|", "health", "blood"),
        ("[body.x]\ndata.|", "ally", "health"),
        ("[body.x]\nshape.kind = \"|", "capsule", "ramp"),
        ("[body.x]\nphysics.gravity = |", "false", "capsule"),
        ("[body.x]\nextends = ['human', \"so|\"]", "soldier", "x"),
        ("[status.x]\nwear = '|'", "captain", "human"),
        ("[body.x]\nextends = 'soldier'\npart.|", "head_COL", "arm.L_COL"),
        ("[body.x]\nstance.|", "crouch", "height"),
        ("[body.x]\nunset = [\"|\nextends = 'human'", "stance.swim", "health"),
        ("[body.x]\npart.p.node = \"|\nextends = 'soldier'", "arm.L_COL", "soldier"),
        ("[kit.x]\n|", "meshes", "health"),
        ("[model.x]\ncollision = '|'", "hulls", "capsule"),
        ("[model.x]\ncollision = { |", "tolerance", "health"),
        ("[model.x]\nmarkers = ['|']", "godot", "hulls"),
        ("[body.x]\nmesh = '|'", "bones.glb", "human.toml"),
    ] {
        let at = editor.open_with("new.toml", text);
        let list = editor.request("textDocument/completion", at).unwrap();
        let labels: Vec<&str> =
            list["items"].as_array().unwrap().iter().map(|item| item["label"].as_str().unwrap()).collect();
        assert!(labels.contains(&offered) && !labels.contains(&absent), "{text}: {labels:?}");
    }
    for (text, edit) in
        [("\"sph|", (14, 17, "sphere\"")), ("\"s|ph\"", (14, 17, "sphere")), ("sph|", (13, 16, "\"sphere\""))]
    {
        let at = editor.open_with("new.toml", &format!("[body.x]\nshape.kind = {text}"));
        let list = editor.request("textDocument/completion", at).unwrap();
        assert_holds(
            &list["items"][3]["textEdit"],
            json!({ "range": range(1, edit.0, edit.1), "newText": edit.2 }),
        );
    }
    assert_eq!(editor.codes(), json!({ "new.toml": ["syntax"] }));
}

#[test]
fn hover_gives_the_doc_the_final_value_and_its_origin() {
    let mut editor = Editor::start(GAME);
    let mut hover = |text: &str| {
        let at = editor.open_with("new.toml", text);
        editor.request("textDocument/hover", at).unwrap()["contents"]["value"]
            .as_str()
            .unwrap_or_default()
            .to_owned()
    };
    let radius = hover("[body.x]\nextends = 'captain'\nmultiply.shape.rad|ius = 1.25");
    for words in ["The radius of a capsule", "shape.radius = 0.6", "human.toml:3", "× 1.25", "more.toml:3"] {
        assert!(radius.contains(words), "{radius}");
    }
    assert!(hover("[body.x]\nextends = 'cap|tain'").contains("shape.height = 2.16"));
    assert!(hover("[body.x]\nextends = 'human'\ndata.al|ly = 'x'").contains("Who comes when it calls."));
    assert_eq!(hover("[body.x] # hea|lth"), "");
}

#[test]
fn definitions_references_and_symbols_cross_files() {
    let mut editor = Editor::start(GAME);
    let mut at = editor.open_at("more.toml", "soldier");
    assert_eq!(
        editor.request("textDocument/definition", at.clone()).unwrap(),
        json!({ "uri": editor.uri("soldier.toml"), "range": range(0, 6, 13) })
    );
    at["context"] = json!({ "includeDeclaration": false });
    let found = editor.request("textDocument/references", at).unwrap();
    let places: Vec<String> = found
        .as_array()
        .unwrap()
        .iter()
        .map(|location| format!("{}:{}", file_name(&location["uri"]), location["range"]["start"]["line"]))
        .collect();
    assert_eq!(places, ["bodyc.toml:0", "more.toml:1", "more.toml:4", "more.toml:5"]);

    let at = editor.open_with("new.toml", "[body.x]\nextends = 'captain'\nshape.hei|ght = 2");
    assert_eq!(
        editor.request("textDocument/definition", at).unwrap(),
        json!({ "uri": editor.uri("human.toml"), "range": range(2, 28, 34) })
    );
    assert_holds(
        &editor.request("workspace/symbol", json!({ "query": "Cpt" })).unwrap(),
        json!([{ "name": "captain" }]),
    );
}

#[test]
fn rename_changes_every_mention_and_nothing_else() {
    let mut editor = Editor::start(GAME);
    let mut at = editor.open_at("soldier.toml", "soldier");
    for (name, why) in [("Captain", "is taken"), ("a b", "cannot be a name")] {
        at["newName"] = json!(name);
        assert!(editor.request("textDocument/rename", at.clone()).unwrap_err().contains(why));
    }
    at["newName"] = json!("trooper");
    let edit = editor.request("textDocument/rename", at).unwrap();
    editor.apply(&edit);
    let now: String = ["bodyc.toml", "soldier.toml", "more.toml"]
        .map(|name| format!("# {name}\n{}", String::from_utf8_lossy(&editor.folder.read(name))))
        .concat();
    let kept = [
        ("# trooper.toml", "# soldier.toml"),
        ("this trooper", "this soldier"),
        ("status.trooper", "status.soldier"),
    ];
    assert_eq!(
        now,
        kept.iter().fold(GAME.replace("soldier", "trooper"), |text, (new, old)| text.replace(new, old))
    );
}

const SCENE: &str = "\
# duel.scene.toml
ticks = 9
[solid.floor]
min = [0, 0, 0]
max = [1, 1, 1]
[body.soldier]
type = 'soldier'
[body.boss]
type = 'captain'
[[event]]
body = 'soldier'
add_status = 'fat'
[[query]]
name = 'soldier'
ask = 'shot'
from = [0, 0, 0]
to = [0, 0, 1]
ignore = 'soldier'
[[expect]]
body = 'soldier'
wears = 'soldier+fat'
# fat.toml
[status.fat]
override.health = 1
";

#[test]
fn a_scene_has_diagnostics_that_follow_the_types() {
    let mut editor = Editor::start(&format!("{GAME}{SCENE}"));
    assert_eq!(editor.codes(), json!({}));
    editor.open_with("fat.toml", "[status.thin]");
    assert_eq!(editor.codes(), json!({ "duel.scene.toml": ["unknown-type", "unknown-type"] }));
    editor.open_with("duel.scene.toml", "tiks = 1");
    assert_eq!(editor.codes(), json!({ "duel.scene.toml": ["unknown-key"] }));
}

#[test]
fn completion_in_a_scene_knows_its_own_names_and_the_projects() {
    let mut editor = Editor::start(&format!("{GAME}{SCENE}"));
    let scene = String::from_utf8(editor.folder.read("duel.scene.toml")).unwrap();
    for (text, offered, absent) in [
        ("[[|", "expect", "model"),
        ("[[event]]\nte|", "teleport", "ticks"),
        ("[[event]]\nblast = { |", "radius", "tick"),
        ("[[event]]\nbody = '|", "boss", "captain"),
        ("[[event]]\nhold = ['|']", "crouch", "boss"),
        ("[[event]]\nstance = '|'", "swim", "head"),
        ("[[event]]\nadd_status = '|'", "fat", "captain"),
        ("[[expect]]\nstands_on = '|'", "floor", "spider"),
        ("[[expect]]\nwears = '|'", "captain+fat", "human"),
        ("[[expect]]\npart = '|'", "head_COL", "swim"),
        ("[[expect]]\nat.z = { |", "min", "x"),
        ("[body.x]\ntype = '|'", "captain", "captain+fat"),
    ] {
        let at = editor.open_with("duel.scene.toml", &format!("{scene}{text}"));
        let answer = editor.request("textDocument/completion", at).unwrap();
        let has = |label: &str| answer["items"].as_array().unwrap().iter().any(|item| item["label"] == label);
        assert!(has(offered) && !has(absent), "{text}\n{answer}");
    }
}

#[test]
fn names_in_a_scene_lead_to_their_definitions() {
    let mut editor = Editor::start(&format!("{GAME}{SCENE}"));
    for (word, file, line, hover) in [
        ("captain", "more.toml", 0, "Inherits"),
        ("fat'\n[[query", "fat.toml", 0, "status"),
        ("+fat", "fat.toml", 0, "status"),
        ("soldier+", "soldier.toml", 0, "Inherits"),
        ("soldier'\nadd", "duel.scene.toml", 4, "type = 'soldier'"),
    ] {
        let at = editor.open_at("duel.scene.toml", word);
        let found = editor.request("textDocument/definition", at.clone()).unwrap();
        assert_eq!(
            (file_name(&found["uri"]).as_str(), &found["range"]["start"]["line"]),
            (file, &json!(line))
        );
        assert!(editor.request("textDocument/hover", at).unwrap().to_string().contains(hover), "{word}");
    }
    let at = editor.open_at("duel.scene.toml", "add_status");
    assert!(editor.request("textDocument/hover", at).unwrap().to_string().contains("starts again"));
}

#[test]
fn rename_tells_a_type_from_a_scenes_body_and_query_of_the_same_name() {
    for (file, word, changed) in [
        ("soldier.toml", "soldier]", &["type = 'new'", "wears = 'new+fat'"][..]),
        ("fat.toml", "fat]", &["add_status = 'new'", "wears = 'soldier+new'"]),
        ("duel.scene.toml", "soldier]", &["[body.new]", "body = 'new'", "ignore = 'new'", "body = 'new'"]),
        ("duel.scene.toml", "soldier'\nask", &["name = 'new'"]),
    ] {
        let mut editor = Editor::start(&format!("{GAME}{SCENE}"));
        let mut at = editor.open_at(file, word);
        at["newName"] = json!("new");
        let edit = editor.request("textDocument/rename", at).unwrap();
        editor.apply(&edit);
        let scene = String::from_utf8(editor.folder.read("duel.scene.toml")).unwrap();
        assert_eq!(scene.lines().filter(|line| line.contains("new")).collect::<Vec<_>>(), changed);
        editor.folder.run(&["check", "--deny-warnings"]).ok();
    }
    let mut editor = Editor::start(&format!("{GAME}{SCENE}"));
    let mut at = editor.open_at("duel.scene.toml", "boss");
    at["newName"] = json!("Floor");
    assert_eq!(
        editor.request("textDocument/rename", at),
        Err("`Floor` is taken, at duel.scene.toml:2".to_owned())
    );
}

#[test]
fn quick_fixes_repair_the_project() {
    let mut editor =
        Editor::start("# a.toml\n[body.a]\nextends = 'humn'\n# b.toml\n[body.b] # later\nhealth = 1\n");
    for (name, word) in [("a.toml", "humn"), ("b.toml", "body")] {
        let mut at = editor.open_at(name, word);
        at["range"] = json!({ "start": at["position"], "end": at["position"] });
        let actions = editor.request("textDocument/codeAction", at).unwrap();
        editor.apply(&actions[0]["edit"]);
    }
    editor.folder.run(&["check", "--deny-warnings"]).ok();
}

#[test]
fn any_request_at_any_place_gets_an_answer_and_shutdown_is_clean() {
    let mut editor = Editor::start(GAME);
    let types = "[body.'𠮷']\nextends = [\"\nshape = { ] , = .\npart.p = {{ node = '\n[[patch.\n\"";
    let methods = ["completion", "hover", "definition", "references", "prepareRename", "documentSymbol"];
    let scene = "[body.é]\n[[expect]]\nwears = '+'\nwears = \"é+\nbody = 'é'\n[[query]]\nname = '";
    let files = [("new.toml", types), ("new.scene.toml", scene)];
    for (name, text, at) in
        files.iter().flat_map(|(name, text)| text.char_indices().map(move |(at, _)| (name, text, at)))
    {
        let parameters = editor.open_with(name, &format!("{}|{}", &text[..at], &text[at..]));
        for method in methods {
            let answer = editor.request(&format!("textDocument/{method}"), parameters.clone());
            assert!(answer.is_ok() || method == "prepareRename", "{method} at {at}: {answer:?}");
        }
    }
    let beyond = json!({ "textDocument": { "uri": editor.uri("new.toml") }, "position": { "line": 999, "character": u64::MAX } });
    assert!(editor.request("textDocument/hover", beyond).is_ok());
    assert!(
        editor.request("textDocument/hover", json!(3)).is_err()
            && editor.request("no/such", json!({})).is_err()
    );
    editor.request("shutdown", Json::Null).unwrap();
    editor.notify("exit", Json::Null);
    assert!(editor.server.0.wait().unwrap().success());
}

#[test]
fn malformed_messages_are_refused_and_the_server_carries_on() {
    let mut editor = Editor::start(GAME);
    let valid = editor.open_at("more.toml", "soldier");
    let document = &valid["textDocument"];
    let malformed = [
        Json::Null,
        json!([1]),
        json!({}),
        json!({ "textDocument": { "uri": 3 }, "query": 3 }),
        json!({ "textDocument": document, "position": { "line": -1, "character": 0.5 }, "range": [], "contentChanges": 3 }),
    ];
    let requests =
        ["completion", "hover", "definition", "references", "prepareRename", "rename", "codeAction"];
    for parameters in &malformed {
        for request in requests {
            let answer = editor.request(&format!("textDocument/{request}"), parameters.clone());
            assert!(answer.unwrap_err().contains("parameters"), "{request}: {parameters}");
        }
        assert!(editor.request("workspace/symbol", parameters.clone()).is_err());
        for notification in ["didOpen", "didChange"] {
            editor.notify(&format!("textDocument/{notification}"), parameters.clone());
        }
    }
    assert_eq!(editor.codes(), json!({}));
    assert!(editor.request("textDocument/hover", valid).unwrap().is_object());
}

#[test]
fn a_loose_file_does_not_swallow_the_project_beside_it() {
    let mut editor = Editor::start(
        "# game/bodyc.toml\nfield.armor.type = 'int'\n# game/a.toml\n[model.a]\nmesh = '../crate.glb'\ndata.armor = 1",
    );
    editor.open_at("game/a.toml", "model");
    editor.open_with("scratch.toml", "[body.b]");
    assert_eq!(editor.codes(), json!({ "scratch.toml": ["shapeless-type"] }));
}

#[test]
#[cfg(unix)]
fn a_buffer_is_used_whichever_links_lead_to_its_file() {
    let mut editor = Editor::start(
        "# game/bodyc.toml\n\n# game/pup.toml\n[body.pup]\nextends = 'dog'\n\
         # common/dog.toml\n[body.dog]\nextends = 'beast'\n# lone.toml\n[body.beast]\nshape = { kind = 'sphere', radius = 1 }",
    );
    for (target, link) in
        [("../common", "game/linked"), ("../lone.toml", "game/beast.toml"), ("game", "alias")]
    {
        std::os::unix::fs::symlink(target, editor.folder.path(link)).unwrap();
    }
    editor.open_at("game/pup.toml", "dog");
    editor.open_at("common/dog.toml", "beast");
    assert_eq!(editor.codes(), json!({}));

    // A linked folder's file, a linked file, and one that has never been saved.
    editor.open_with("common/dog.toml", "[body.hound]\nextends = 'brute'");
    let in_lone = editor.open_with("lone.toml", "[body.br|ute]\nshape = { kind = 'sphere', radius = 1 }");
    assert_eq!(editor.codes(), json!({ "pup.toml": ["unknown-type"] }));
    let renamed =
        json!({ "textDocument": in_lone["textDocument"], "position": in_lone["position"], "newName": "x" });
    let edit = editor.request("textDocument/rename", renamed).unwrap();
    let edited = Vec::from_iter(edit["changes"].as_object().unwrap().keys().cloned());
    assert_eq!(edited, [editor.uri("common/dog.toml"), editor.uri("lone.toml")]);
    editor.open_with("common/new.toml", "[body.dog]\nextends = 'hound'");
    assert_eq!(editor.codes(), json!({}));

    // The same project by another name is still one project.
    editor.open_with("alias/cat.toml", "[body.cat]");
    assert_eq!(editor.codes(), json!({ "cat.toml": ["shapeless-type"] }));
    assert_eq!(
        editor.request("workspace/symbol", json!({ "query": "cat" })).unwrap().as_array().unwrap().len(),
        1
    );
}

#[test]
fn a_warning_about_generated_collision_arrives_with_no_request() {
    let mut editor = Editor::start("# a.toml\n[kit.all]\nmeshes = 'arch.glb'\ncollision = 'hulls'");
    editor.open_with("a.toml", "[kit.all]\nmeshes = 'arch.glb'\ncollision = 'hull'");
    while !editor.diagnostics.get("a.toml").is_some_and(|list| list.to_string().contains("loose-collision")) {
        editor.receive();
    }
}

const ARSENAL: &str = "\
# bodyc.toml
struct.warhead.damage = { type = 'int', doc = 'How much it hurts.' }
struct.warhead.versus = { type = 'float', map = true, keys = ['light', 'heavy'], default = {} }
record.weapon.range = { type = 'float', default = 1 }
record.weapon.warheads = { type = 'warhead', list = true, default = [] }
field.gun = { type = 'weapon', of = 'rifle', default = 'rifle' }
field.resist = { type = 'float', map = true, default = {} }
# arms.toml
[weapon.rifle]
range = 30
warheads = [{ damage = 15 }]
[weapon.sniper]
extends = 'rifle'
multiply.range = 2
[weapon.club]
[body.rifle] # a body
extends = 'human'
data = { gun = 'rifle', resist.fire = 1 }
";

#[test]
fn completion_knows_records_structs_and_maps() {
    let mut editor = Editor::start(ARSENAL);
    for (text, offered, absent) in [
        ("[|", "weapon", "warhead"),
        ("[patch.weapon.|", "sniper", "human"),
        ("[weapon.x]\n|", "range", "health"),
        ("[weapon.x]\nextends = '|'", "club", "human"),
        ("[weapon.x]\nwarheads = [{ |", "damage", "range"),
        ("[weapon.x]\nwarheads = [{ versus.|", "heavy", "damage"),
        ("[body.x]\nextends = '|'", "human", "club"),
        ("[body.x]\ndata.gun = '|'", "sniper", "club"),
        ("[body.x]\ndata.resist.|", "fire", "heavy"),
        ("[status.x]\nmodify.|", "health", "shape"),
    ] {
        let at = editor.open_with("new.toml", text);
        let list = editor.request("textDocument/completion", at).unwrap();
        let has = |label: &str| list["items"].as_array().unwrap().iter().any(|item| item["label"] == label);
        assert!(has(offered) && !has(absent), "{text}\n{list}");
    }
    for (word, offered) in [("weapon', of", "warhead"), ("rifle', default", "club")] {
        let at = editor.open_at("bodyc.toml", word);
        let list = editor.request("textDocument/completion", at).unwrap();
        assert!(list["items"].as_array().unwrap().iter().any(|item| item["label"] == offered), "{list}");
    }
}

#[test]
fn a_record_is_explained_found_and_renamed_apart_from_a_type_of_its_name() {
    let mut editor = Editor::start(ARSENAL);
    for (word, shown) in [("sniper", "range = 60"), ("damage", "How much it hurts")] {
        let at = editor.open_at("arms.toml", word);
        let hover = editor.request("textDocument/hover", at).unwrap().to_string();
        assert!(hover.contains(shown), "{hover}");
    }
    for (file, word, line) in
        [("arms.toml", "damage", 0), ("arms.toml", "weapon", 2), ("bodyc.toml", "warhead', list", 0)]
    {
        let at = editor.open_at(file, word);
        let found = editor.request("textDocument/definition", at).unwrap();
        assert_eq!(
            (file_name(&found["uri"]).as_str(), &found["range"]["start"]["line"]),
            ("bodyc.toml", &json!(line))
        );
    }
    let mut at = editor.open_at("arms.toml", "rifle");
    at["newName"] = json!("club");
    assert!(editor.request("textDocument/rename", at.clone()).unwrap_err().contains("is taken"));
    at["newName"] = json!("human");
    let edit = editor.request("textDocument/rename", at).unwrap();
    editor.apply(&edit);
    let now = ["bodyc.toml", "arms.toml"]
        .map(|name| format!("# {name}\n{}", String::from_utf8_lossy(&editor.folder.read(name))));
    assert_eq!(now.concat(), ARSENAL.replace("rifle", "human").replace("body.human", "body.rifle"));
}
