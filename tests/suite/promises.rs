//! What a program may rely on. `promised.txt` has a line for each command, flag, code, key, column and route
//! that has ever been offered. `UPDATE=1` adds to it, and nothing takes a line out.

use std::collections::BTreeSet;

use serde_json::{Value as Json, json};
use tungstenite::Message;

use crate::support::help::{commands, options};
use crate::support::preview_server::{PreviewServer, response_json, socket};
use crate::support::{Folder, repository};

const TYPES: &str = r#"
# bodyc.toml
field.armor = { type = "int", default = 1 }
record.weapon.range = { type = "float" }
# types.toml
[body.soldier]
extends = "human"
renamed_from = ["grunt"]
movement.air_speed_cap = 1
part.head.stance.crouch.damage = 3
part.heart = { kind = "sphere", radius = 0.05, at = [0, 1, 0] }
[body.rat]
shape = { kind = "box", width = 0.2, height = 0.3, depth = 0.6 }
[body.doll]
mesh = "doll.glb"
shape = { kind = "capsule", height = 2, radius = 0.4 }
stance.crouch = { height = 1, pose = "Bow" }
part.head = { kind = "sphere", bone = "head" }
[model.steps]
shape = { kind = "stairs", width = 1, height = 1, depth = 2, steps = 4 }
[model.bridge]
mesh = "bridge.glb"
[model.arch]
mesh = "arch.glb"
collision = { kind = "box", tolerance = 2 }
[status.bloated]
applies_to = ["human"]
duration = 5
override.shape.radius = 0.5
modify.multiply.health = 2
[level.yard]
layout = "yard.glb"
solid.lift = { min = [-9, 0, -9], max = [-8, 1, -8], path = [[-9, 3, -9]] }
solid.arch = { model = "arch", at = [0, 0, 8], rotation = [0, 0, 5] }
solid.ball = { shape = { kind = "sphere", radius = 1 }, at = [8, 0, -8] }
body.sentry = { type = "soldier", at = "gate" }
[weapon.rifle]
range = 30
[weapon.sniper]
extends = "rifle"
"#;

const SCENE: &str = r#"
# a.scene.toml
ticks = 2
solid.floor = { min = [-5, -1, -5], max = [5, 0, 5] }
solid.far = { model = "bridge", at = [50, 0, 0] }
body.hero = { type = "soldier" }
query = [{ name = "aim", ask = "shot", from = [0, 1.65, -5], to = [0, 1.65, 5] }]
expect = [{ body = "hero", at.z = { max = 1 } }]
"#;

/// A ledge with a leak, a pit and a closed door.
const LEVEL: &str = r#"
# pit.toml
[level.pit]
solid.ledge = { min = [0, -3, 0], max = [1, 0, 1] }
solid.pit = { min = [1, -4, 0], max = [2, -3, 1] }
solid.door = { model = "door", at = [1.5, -3, 1.5] }
marker.top.at = [0.5, 0, 0.5]
marker.bottom.at = [1.5, -3, 0.5]
marker.behind.at = [1.5, -3, 1.9]
[model.door]
part.leaf = { kind = "box", width = 1, height = 9, depth = 1, at = [0, 4.5, 0] }
"#;

/// The keys of these objects are the content's own names.
const BY_NAME: [&str; 13] = [
    "levels",
    "solids",
    "volumes",
    "markers",
    "types",
    "statuses",
    "records",
    "records.*",
    "stances",
    "wears",
    "data",
    "bodies",
    "queries",
];

#[derive(Default)]
struct Offered(BTreeSet<String>);

impl Offered {
    /// A line for each path to a value, with the sort of value that it is.
    fn json(&mut self, path: &str, value: &Json) {
        let sort = match value {
            Json::Null => return,
            Json::Bool(_) => "switch",
            Json::Number(_) => "number",
            Json::String(_) => "text",
            Json::Array(items) => {
                items.iter().for_each(|item| self.json(&format!("{path}[]"), item));
                "list"
            }
            Json::Object(members) => {
                let is_by_name = BY_NAME.iter().any(|key| path.ends_with(&format!(".{key}")));
                for (key, member) in members {
                    self.json(&format!("{path}.{}", if is_by_name { "*" } else { key }), member);
                }
                return;
            }
        };
        self.0.insert(format!("{path}: {sort}"));
    }

    fn printed(&mut self, command: &str, printed: &str) {
        for value in serde_json::Deserializer::from_str(printed).into_iter::<Json>() {
            self.json(&format!("{command} "), &value.unwrap());
        }
    }

    fn command_line(&mut self) {
        for command in commands() {
            for option in options(&command) {
                let words = option.values.iter().map(|value| format!("{} {value}", option.flags.join("|")));
                self.0.extend(
                    option.flags.iter().cloned().chain(words).map(|it| format!("bodyc {command} {it}")),
                );
            }
            self.0.insert(format!("bodyc {command}"));
        }
        self.0.extend(bodyc::internal::codes().map(|(code, _)| format!("code {code}")));
    }

    fn machine_formats(&mut self, folder: &Folder) {
        folder.run(&["build", "-o", "old"]).ok();
        self.printed("inspect --json", &folder.run(&["inspect", "old", "--json"]).ok().out);
        self.printed("inspect --json", &folder.run(&["inspect", "old", "--json", "--points"]).ok().out);
        self.printed("sim --trace", &folder.run(&["sim", "a.scene.toml", "--trace"]).ok().out);
        let table = folder.run(&["inspect", "old", "--csv"]).ok().out;
        self.0.extend(table.lines().next().unwrap().split(',').map(|it| format!("inspect --csv {it}")));

        let sheet = folder.run(&["sheet", "export", "-o", "-", "--all-fields"]).ok().out;
        self.0.extend(sheet.lines().next().unwrap().split(',').map(|it| format!("sheet export {it}")));

        // One of each change: renamed, redirected, removed, added, a value, and a stance that is gone.
        let later = "[body.trooper]\nextends = 'human'\nrenamed_from = ['soldier']\nunset = ['stance.swim']\n\
                     [body.rat]\nrenamed_from = ['grunt']\nhealth = 5\n\
                     shape = { kind = 'box', width = 0.2, height = 0.3, depth = 0.6 }\n\
                     [model.ball]\nshape = { kind = 'sphere', radius = 1 }\n[status.new]";
        folder.write("types.toml", later);
        folder.run(&["build", "-o", "new"]).ok();
        self.printed("diff --json", &folder.run(&["diff", "old", "new", "--json"]).ok().out);

        folder.write("types.toml", format!("{later}\nscael = 2\n[body.ghost]"));
        self.printed("--format json", &folder.run(&["check", "--format", "json"]).out);
    }

    fn reach(&mut self) {
        let server = PreviewServer::start(&format!("{TYPES}{LEVEL}"));
        let command = ["reach", "pit", "--from", "top", "--types", "rat", "--json", "--witnesses", "out"];
        let subject = json!({ "ask": "reach", "scene": "level.pit", "body": "rat", "from": "top" });
        self.json("POST /ask reach ", &response_json(&server.parcel(&subject)));
        let witness = json!({ "ask": "witness", "subject": subject, "row": 1 });
        self.json("POST /ask witness ", &response_json(&server.parcel(&witness)));
        for flags in [&[][..], &["--budget", "1"]] {
            self.printed("reach --json", &server.folder.run(&[&command, flags].concat()).ok().out);
        }
    }

    fn routes(&mut self, it: &PreviewServer) {
        self.printed("GET /news", socket(&it.host, "news").read().unwrap().to_text().unwrap());
        for question in [
            json!({ "ask": "catalogue" }),
            json!({ "ask": "problems" }),
            json!({ "ask": "reference" }),
            json!({ "ask": "figure", "name": "soldier", "statuses": ["bloated"] }),
            json!({ "ask": "figure", "name": "bridge", "walker": "soldier" }),
            json!({ "ask": "figure", "name": "arch" }),
            json!({ "ask": "figure", "name": "no such type" }),
            json!({ "ask": "type_values", "name": "soldier" }),
            json!({ "ask": "status_values", "name": "bloated" }),
            json!({ "ask": "recording", "scene": "a.scene.toml" }),
            json!({ "ask": "recording", "scene": "level.yard" }),
            json!({ "ask": "scene_result", "scene": "a.scene.toml" }),
            json!({ "ask": "surface", "model": "bridge.glb" }),
        ] {
            let route = format!("POST /ask {} ", question["ask"].as_str().unwrap());
            self.json(&route, &response_json(&it.parcel(&question)));
        }
        let start = json!({ "order": "start", "scene": "a.scene.toml", "seat": "hero", "spare": "rat" });
        let mut playtest = socket(&it.host, "playtest");
        playtest.send(Message::text(json!({ "orders": [start] }).to_string())).unwrap();
        self.json("GET /playtest ", &response_json(&playtest.read().unwrap().into_data()));
    }
}

#[test]
fn all_that_was_promised_is_offered_and_the_list_is_current() {
    let (mut offered, server) = (Offered::default(), PreviewServer::start(&format!("{TYPES}{SCENE}")));
    offered.command_line();
    offered.routes(&server);
    offered.reach();
    offered.machine_formats(&server.folder);

    let path = repository().join("tests/suite/promised.txt");
    let promised = BTreeSet::from_iter(std::fs::read_to_string(&path).unwrap().lines().map(str::to_owned));
    let broken = Vec::from_iter(promised.difference(&offered.0));
    assert!(broken.is_empty(), "programs rely on these: {broken:#?}");
    if std::env::var_os("UPDATE").is_some() {
        return std::fs::write(path, String::from_iter(offered.0.into_iter().map(|it| it + "\n"))).unwrap();
    }
    let new = Vec::from_iter(offered.0.difference(&promised));
    assert!(new.is_empty(), "to promise these for good, run `UPDATE=1 cargo test promised`: {new:#?}");
}

#[test]
fn a_build_and_its_result_can_cross_threads() {
    let build = std::sync::Arc::new(bodyc::Build::new(repository().join("content")));
    let result = std::thread::spawn(move || std::sync::Arc::new(build.run())).join().unwrap();
    assert!(result.as_ref().as_ref().is_ok_and(|baked| baked.pack().starts_with(b"BODYPACK")));
}
