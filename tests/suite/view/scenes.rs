//! Recordings and playtests.

use std::net::TcpStream;

use serde_json::{Map, Value as Json, json};
use tungstenite::{Message, WebSocket};

use crate::support::assert_holds;
use crate::support::viewing::{SOLDIER, Viewing, socket, unwrap};

const FLOOR: &str = "[solid.floor]\nmin = [-50, -1, -50]\nmax = [50, 0, 50]\n";
/// The default `movement.speed`, over the ticks in a second.
const STRIDE: f64 = 9.0 / 60.0;

fn walk(ticks: u32, more: &str) -> String {
    format!(
        "ticks = {ticks}\n{FLOOR}[body.hero]\ntype = 'soldier'\n[[event]]\nbody = 'hero'\nmove = [0, 1]\n{more}"
    )
}

fn viewing(scene: &str) -> Viewing {
    Viewing::start(&format!("{SOLDIER}# it.scene.toml\n{scene}"))
}

fn recording(it: &Viewing) -> Json {
    it.ask(json!({ "ask": "recording", "scene": "it.scene.toml" }))
}

/// The page's copy of a scene's things, by id.
#[derive(Default)]
struct Actors(Map<String, Json>);

impl Actors {
    fn apply(&mut self, changes: &Json) {
        for change in changes.as_array().unwrap() {
            self.0.insert(change[0].as_str().unwrap().to_owned(), change[1].clone());
        }
    }

    fn named(&self, name: &str) -> &Json {
        self.0.values().find(|it| it["name"] == name).unwrap_or(&Json::Null)
    }
}

struct Driving {
    socket: WebSocket<TcpStream>,
    actors: Actors,
}

impl Driving {
    fn start(it: &Viewing) -> Driving {
        let mut driving = Driving { socket: socket(&it.host, "playtest"), actors: Actors::default() };
        driving.order(json!({ "order": "start", "scene": "it.scene.toml", "seat": "", "spare": "soldier" }));
        driving
    }

    fn send(&mut self, frame: Json) -> Json {
        self.socket.send(Message::text(frame.to_string())).unwrap();
        let take = unwrap(&self.socket.read().unwrap().into_data());
        if take["is_fresh"] == true {
            self.actors = Actors::default();
        }
        take.get("changes").into_iter().for_each(|changes| self.actors.apply(changes));
        take
    }

    fn order(&mut self, order: Json) -> Json {
        self.send(json!({ "orders": [order] }))
    }

    /// A tick a frame.
    fn hold(&mut self, ticks: u32, mut input: Json) -> &Json {
        input["seconds"] = json!(1.0 / 60.0);
        (0..ticks).for_each(|_| drop(self.send(json!({ "input": input }))));
        &self.actors.named("hero")["body"]
    }

    fn hero_at(&self, axis: usize) -> f64 {
        self.actors.named("hero")["at"][axis].as_f64().unwrap()
    }
}

#[test]
fn a_recording_is_the_trace_with_each_expectation_placed_and_judged() {
    let it = viewing(&walk(
        20,
        "[[event]]\ntick = 15\nbody = 'hero'\nremove = true\n\
         [[query]]\nname = 'down'\ntick = 3\nask = 'line'\nfrom = [5, 2, 0]\nto = [5, -2, 0]\n\
         [[expect]]\ntick = 10\nbody = 'hero'\nmin = [-1, -1, 1]\nmax = [1, 1, 2]\n\
         [[expect]]\nuntil = 12\nbody = 'hero'\nat.z = { max = 1 }\n\
         [[expect]]\nquery = 'down'\ndistance = 2\n",
    ));
    let (recording, mut actors) = (recording(&it), Actors::default());
    let trace = it.folder.run(&["sim", "it.scene.toml", "--trace"]).json_lines();
    assert_eq!(recording["frames"].as_array().unwrap().len(), 21);
    for (tick, line) in trace.iter().enumerate() {
        actors.apply(&recording["frames"][tick]);
        assert_holds(&actors.named("hero")["at"], line["bodies"]["hero"]["at"].clone());
        assert!(
            tick == 0 || !recording["frames"][tick].to_string().contains("\"floor\""),
            "it never changes"
        );
    }

    // Seven strides are the first to pass 1 m.
    let verdicts = json!([
        { "tick": 10, "until": 10, "faults": [], "lines": ["min = [-1, -1, 1]", "max = [1, 1, 2]"] },
        { "tick": 0, "until": 12, "shown_at": 7, "lines": ["at.z = { max = 1 }"] },
        { "tick": 3, "subject": "down", "faults": [], "at": [5, 0, 0], "region": null },
    ]);
    let queries = json!([{ "name": "down", "tick": 3, "end": [5, 0, 0], "answer": "hits floor after 2 m" }]);
    assert_holds(&recording, json!({ "is_passed": false, "verdicts": verdicts, "queries": queries }));
    let [met, unmet] = [0, 1].map(|at| &recording["verdicts"][at]);
    let region = |verdict: &Json| &recording["meshes"][verdict["region"]["mesh"].as_u64().unwrap() as usize];
    assert_holds(region(met), json!({ "min": [-1, -1, 1], "max": [1, 1, 2] }));
    assert_holds(&json!([region(unmet)["max"][2], unmet["at"][2]]), json!([1, 7.0 * STRIDE]));
    assert!(unmet["faults"][0].as_str().unwrap().contains("at tick 7"), "{unmet}");
}

#[test]
fn a_broken_scene_keeps_its_last_good_run_and_a_huge_one_is_cut_short() {
    let mut it = viewing(&walk(5, ""));
    it.folder.write("it.scene.toml", walk(9, "hieght = 1"));
    it.until(|news| news["revision"] != 1);
    let problem = json!([{ "code": "unknown-key", "owner": { "kind": "scene", "name": "it.scene.toml" } }]);
    assert_holds(&it.ask(json!({ "ask": "problems" }))["problems"], problem);
    let stale = recording(&it);
    assert_eq!(stale["frames"].as_array().unwrap().len(), 6);
    assert!(stale["remarks"][0].as_str().unwrap().contains("last good run"));

    let lift = |index| format!("[solid.s{index}]\nmin = [0, 0, 0]\nmax = [1, 1, 1]\nvelocity = [0, 1, 0]\n");
    it.folder.write("it.scene.toml", format!("ticks = 100000\n{}", String::from_iter((0..100).map(lift))));
    it.until(|news| news["revision"] != 2);
    let long = recording(&it);
    assert!(
        long["remarks"][0].as_str().unwrap().contains("of its 100,000 ticks are shown"),
        "{}",
        long["remarks"]
    );
    assert!(long["is_passed"].is_null());
}

#[test]
fn keys_go_through_the_motor_and_the_rest_of_the_scene_plays_on() {
    let it = viewing(&walk(
        5,
        "[body.other]\ntype = 'soldier'\nat = [9, 0, 0]\n[[event]]\nbody = 'other'\nmove = [1, 0]\n",
    ));
    let mut driving = Driving::start(&it);
    assert_holds(driving.hold(10, json!({})), json!({ "velocity": [0, 0, 0], "ground": "`floor`" }));
    let other = driving.actors.named("other");
    assert_holds(&other["body"]["velocity"], json!([9, 0, 0]));

    // The first tick gains `accelerate` × `speed` / 60. At yaw 90, ahead is +X and right is +Z.
    assert_holds(&driving.hold(1, json!({ "forward": 1, "yaw": 90 }))["velocity"], json!([1.5, 0, 0]));
    assert_holds(&driving.hold(150, json!({ "right": 1, "yaw": 90 }))["velocity"], json!([0, 0, 9]));

    // A press in a frame too short for a tick is not lost.
    driving.send(json!({ "input": { "jump": true, "seconds": 0 } }));
    assert!(driving.hold(1, json!({}))["velocity"][1].as_f64().unwrap() > 7.0);
    assert_eq!(driving.order(json!({ "order": "restart" }))["yaw"], 0.0);
    assert_eq!(driving.hero_at(2), 0.0);
}

#[test]
fn a_save_reaches_the_driver_where_it_stands() {
    let mut it = viewing(&walk(5, ""));
    let mut driving = Driving::start(&it);
    driving.hold(30, json!({ "forward": 1 }));
    assert_holds(driving.hold(60, json!({ "crouch": true })), json!({ "stance": "crouch", "height": 1.1 }));
    let far = driving.hero_at(2);

    it.folder.write(
        "types.toml",
        format!("{SOLDIER}scale = 2\n[body.rat]\nshape = {{ kind = 'sphere', radius = 0.1 }}"),
    );
    it.until(|news| news["good"] != 1);
    assert_holds(driving.hold(2, json!({ "crouch": true })), json!({ "stance": "crouch", "height": 2.2 }));
    driving.order(json!({ "order": "become", "body": "rat" }));
    assert_holds(driving.hold(2, json!({})), json!({ "own": "rat", "height": 0.2 }));

    it.folder.write("it.scene.toml", walk(5, "[solid.pillar]\nmin = [5, 0, 5]\nmax = [6, 9, 6]"));
    it.until(|news| news["good"] != 2);
    assert_eq!(driving.hold(2, json!({}))["own"], "rat");
    assert!(driving.actors.named("pillar").is_object());
    assert!(far > 4.0 && driving.hero_at(2) == far);
}

#[test]
fn an_empty_scene_gets_a_spare_body_and_the_camera_keeps_out_of_walls() {
    let it = viewing(&format!("ticks = 1\n{FLOOR}[solid.wall]\nmin = [-5, 0, -3]\nmax = [5, 9, -2]"));
    let mut driving = Driving::start(&it);
    assert_eq!(driving.actors.named("soldier")["body"]["wears"], "soldier");
    let mut clearance =
        |yaw| driving.send(json!({ "input": { "yaw": yaw }, "leash": 2 }))["clearance"].as_f64().unwrap();
    assert!((1.5..2.0).contains(&clearance(0)));
    assert!((clearance(180) - 2.0 * 1.8).abs() < 1e-5);

    assert!(driving.order(json!({ "order": "become", "body": "human" }))["remark"].is_string());
    driving.send(json!({ "input": { "seconds": 1e300, "forward": 1e300, "yaw": 1e300 }, "leash": 1e300 }));
    assert!(driving.send(json!("nonsense"))["refusal"].is_string());
    assert!(driving.order(json!({ "order": "restart" }))["is_fresh"] == true);
}
