//! Tests the preview's scene recordings and playtests.

use std::net::TcpStream;

use serde_json::{Map, Value as Json, json};
use tungstenite::{Message, WebSocket};

use crate::support::assert_holds;
use crate::support::preview_server::{PreviewServer, SOLDIER, decode_response, socket};

const FLOOR: &str = "[solid.floor]\nmin = [-50, -1, -50]\nmax = [50, 0, 50]\n";
/// The distance walked in one tick: the default `movement.speed`, divided by the ticks in a second.
const STRIDE: f64 = 9.0 / 60.0;

fn walk(ticks: u32, more: &str) -> String {
    format!(
        "ticks = {ticks}\n{FLOOR}[body.hero]\ntype = 'soldier'\n[[event]]\nbody = 'hero'\nmove = [0, 1]\n{more}"
    )
}

fn serve_scene(scene: &str) -> PreviewServer {
    PreviewServer::start(&format!("{SOLDIER}# it.scene.toml\n{scene}"))
}

fn recording(server: &PreviewServer) -> Json {
    server.ask(json!({ "ask": "recording", "scene": "it.scene.toml" }))
}

/// The page's copy of a scene's things, by id.
#[derive(Default)]
struct RenderObjects(Map<String, Json>);

impl RenderObjects {
    fn apply(&mut self, changes: &Json) {
        for change in changes.as_array().unwrap() {
            self.0.insert(change[0].as_str().unwrap().to_owned(), change[1].clone());
        }
    }

    fn named(&self, name: &str) -> &Json {
        self.0.values().find(|object| object["name"] == name).unwrap_or(&Json::Null)
    }
}

struct PlaytestClient {
    socket: WebSocket<TcpStream>,
    objects: RenderObjects,
}

impl PlaytestClient {
    fn start(server: &PreviewServer) -> PlaytestClient {
        let mut client =
            PlaytestClient { socket: socket(&server.host, "playtest"), objects: RenderObjects::default() };
        client.order(json!({ "order": "start", "scene": "it.scene.toml", "seat": "", "spare": "soldier" }));
        client
    }

    fn send(&mut self, frame: Json) -> Json {
        self.socket.send(Message::text(frame.to_string())).unwrap();
        let response = decode_response(&self.socket.read().unwrap().into_data());
        if response["is_fresh"] == true {
            self.objects = RenderObjects::default();
        }
        if let Some(changes) = response.get("changes") {
            self.objects.apply(changes);
        }
        response
    }

    fn order(&mut self, order: Json) -> Json {
        self.send(json!({ "orders": [order] }))
    }

    /// Holds `input` for `ticks` frames of one tick each, and returns the state of the hero's body.
    fn hold(&mut self, ticks: u32, mut input: Json) -> &Json {
        input["seconds"] = json!(1.0 / 60.0);
        for _ in 0..ticks {
            self.send(json!({ "input": input }));
        }
        &self.objects.named("hero")["body"]
    }

    fn hero_at(&self, axis: usize) -> f64 {
        self.objects.named("hero")["at"][axis].as_f64().unwrap()
    }
}

#[test]
fn recordings_and_playtests_keep_the_time_of_the_scenes_tick_rate() {
    let server = serve_scene(&format!("tick_rate = 120\n{}", walk(0, "").replace("[0, 1]", "[0, 0]")));
    assert_eq!(recording(&server)["tick_rate"], 120);
    let mut client = PlaytestClient::start(&server);
    client.hold(30, json!({}));
    client.hold(30, json!({ "jump": true }));
    // It is drawn one tick behind, on the arc of a jump that began half a second ago.
    let seconds = 0.5 - 1.0 / 120.0;
    let height = 0.005 + 7.6 * seconds - 22.6 * seconds * seconds / 2.0;
    assert!((client.hero_at(1) - height).abs() < 0.002, "{}", client.hero_at(1));
}

#[test]
fn a_recording_is_the_trace_with_each_expectation_placed_and_judged() {
    let server = serve_scene(&walk(
        20,
        "[[event]]\ntick = 15\nbody = 'hero'\nremove = true\n\
         [[query]]\nname = 'down'\ntick = 3\nask = 'line'\nfrom = [5, 2, 0]\nto = [5, -2, 0]\n\
         [[expect]]\ntick = 10\nbody = 'hero'\nmin = [-1, -1, 1]\nmax = [1, 1, 2]\n\
         [[expect]]\nuntil = 12\nbody = 'hero'\nat.z = { max = 1 }\n\
         [[expect]]\nquery = 'down'\ndistance = 2\n",
    ));
    let recording = recording(&server);
    let mut objects = RenderObjects::default();
    let trace = server.folder.run(&["sim", "it.scene.toml", "--trace"]).json_lines();
    assert_eq!(recording["frames"].as_array().unwrap().len(), 21);
    for (tick, line) in trace.iter().enumerate() {
        objects.apply(&recording["frames"][tick]);
        assert_holds(&objects.named("hero")["at"], line["bodies"]["hero"]["at"].clone());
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
    let mut server = serve_scene(&walk(5, ""));
    server.folder.write("it.scene.toml", walk(9, "hieght = 1"));
    server.until(|news| news["revision"] != 1);
    let problem = json!([{ "code": "unknown-key", "owner": { "kind": "scene", "name": "it.scene.toml" } }]);
    assert_holds(&server.ask(json!({ "ask": "problems" }))["problems"], problem);
    let stale = recording(&server);
    assert_eq!(stale["frames"].as_array().unwrap().len(), 6);
    assert!(stale["remarks"][0].as_str().unwrap().contains("last good run"));

    let lift = |index| format!("[solid.s{index}]\nmin = [0, 0, 0]\nmax = [1, 1, 1]\nvelocity = [0, 1, 0]\n");
    server
        .folder
        .write("it.scene.toml", format!("ticks = 100000\n{}", String::from_iter((0..100).map(lift))));
    server.until(|news| news["revision"] != 2);
    let long = recording(&server);
    assert!(
        long["remarks"][0].as_str().unwrap().contains("of its 100,000 ticks are shown"),
        "{}",
        long["remarks"]
    );
    assert!(long["is_passed"].is_null());
}

#[test]
fn keys_go_through_the_motor_and_the_rest_of_the_scene_plays_on() {
    let server = serve_scene(&walk(
        5,
        "[body.other]\ntype = 'soldier'\nat = [9, 0, 0]\n[[event]]\nbody = 'other'\nmove = [1, 0]\n",
    ));
    let mut client = PlaytestClient::start(&server);
    assert_holds(client.hold(10, json!({})), json!({ "velocity": [0, 0, 0], "ground": "`floor`" }));
    let other = client.objects.named("other");
    assert_holds(&other["body"]["velocity"], json!([9, 0, 0]));

    // The first tick gains `accelerate` × `speed` / 60. At yaw 90, ahead is +X and right is +Z.
    assert_holds(&client.hold(1, json!({ "forward": 1, "yaw": 90 }))["velocity"], json!([1.5, 0, 0]));
    assert_holds(&client.hold(150, json!({ "right": 1, "yaw": 90 }))["velocity"], json!([0, 0, 9]));

    // A press in a frame too short for a tick is not lost.
    client.send(json!({ "input": { "jump": true, "seconds": 0 } }));
    assert!(client.hold(1, json!({}))["velocity"][1].as_f64().unwrap() > 7.0);
    assert_eq!(client.order(json!({ "order": "restart" }))["yaw"], 0.0);
    assert_eq!(client.hero_at(2), 0.0);
}

#[test]
fn a_save_reaches_the_driver_where_it_stands() {
    let mut server = serve_scene(&walk(5, ""));
    let mut client = PlaytestClient::start(&server);
    client.hold(30, json!({ "forward": 1 }));
    assert_holds(client.hold(60, json!({ "crouch": true })), json!({ "stance": "crouch", "height": 1.1 }));
    let far = client.hero_at(2);

    server.folder.write(
        "types.toml",
        format!("{SOLDIER}scale = 2\n[body.rat]\nshape = {{ kind = 'sphere', radius = 0.1 }}"),
    );
    server.until(|news| news["good"] != 1);
    assert_holds(client.hold(2, json!({ "crouch": true })), json!({ "stance": "crouch", "height": 2.2 }));
    client.order(json!({ "order": "become", "body": "rat" }));
    assert_holds(client.hold(2, json!({})), json!({ "own": "rat", "height": 0.2 }));

    server.folder.write("it.scene.toml", walk(5, "[solid.pillar]\nmin = [5, 0, 5]\nmax = [6, 9, 6]"));
    server.until(|news| news["good"] != 2);
    assert_eq!(client.hold(2, json!({}))["own"], "rat");
    assert!(client.objects.named("pillar").is_object());
    assert!(far > 4.0 && client.hero_at(2) == far);
}

#[test]
fn a_turntable_turns_the_drivers_camera() {
    let table = "[solid.table]\nmin = [-5, -1, -5]\nmax = [5, 0, 5]\nspin = [0, 120, 0]";
    let server = serve_scene(&format!("ticks = 1\n{table}"));
    let mut client = PlaytestClient::start(&server);
    let mut turn = |seconds: f64| {
        client.send(json!({ "input": { "yaw": -1, "seconds": seconds } }))["turn"].as_f64().unwrap()
    };
    // Three ticks pass in the first frame, and none in the second.
    assert!((turn(0.051) - 6.0).abs() < 1e-9);
    assert_eq!(turn(0.001), 0.0);
}

#[test]
fn an_empty_scene_gets_a_spare_body_and_the_camera_keeps_out_of_walls() {
    let server = serve_scene(&format!("ticks = 1\n{FLOOR}[solid.wall]\nmin = [-5, 0, -3]\nmax = [5, 9, -2]"));
    let mut client = PlaytestClient::start(&server);
    assert_eq!(client.objects.named("soldier")["body"]["wears"], "soldier");
    let mut clearance =
        |yaw| client.send(json!({ "input": { "yaw": yaw }, "leash": 2 }))["clearance"].as_f64().unwrap();
    assert!((1.5..2.0).contains(&clearance(0)));
    assert!((clearance(180) - 2.0 * 1.8).abs() < 1e-5);

    assert!(client.order(json!({ "order": "become", "body": "human" }))["remark"].is_string());
    client.send(json!({ "input": { "seconds": 1e300, "forward": 1e300, "yaw": 1e300 }, "leash": 1e300 }));
    assert!(client.send(json!("nonsense"))["refusal"].is_string());
    assert!(client.order(json!({ "order": "restart" }))["is_fresh"] == true);
}

#[test]
fn only_a_scene_that_expects_something_and_gets_it_passes() {
    let expect = |health: u32| format!("[[expect]]\nbody = 'hero'\nhealth = {health}\n");
    let mut server = serve_scene(&walk(1, ""));
    for (revision, (more, result, is_passed)) in [
        (expect(80), "passes", json!(true)),
        (expect(80) + "hieght = 1", "has_errors", json!(false)),
        (expect(1), "fails", json!(false)),
        (String::new(), "expects_nothing", Json::Null),
    ]
    .into_iter()
    .enumerate()
    {
        server.folder.write("it.scene.toml", walk(1, &more));
        server.until(|news| news["good"].as_u64() > Some(revision as u64 + 1));
        assert_eq!(server.ask(json!({ "ask": "scene_result", "scene": "it.scene.toml" }))["result"], result);
        let recording = recording(&server);
        assert_eq!((&recording["result"], &recording["is_passed"]), (&json!(result), &is_passed));
    }
    assert!(server.ask(json!({ "ask": "scene_result", "scene": "no.scene.toml" }))["refusal"].is_string());
}

#[test]
fn a_saved_scene_leaves_the_driver_in_a_place_that_it_only_just_fits() {
    let vent = "[solid.vent]\nmin = [-5, 0.6, 2]\nmax = [5, 0.9, 30]\n";
    let statuses = "[status.shrunk]\nscale = 0.5\n[status.grown]\nscale = 4\n";
    let mut server = PreviewServer::start(&format!("{SOLDIER}{statuses}# it.scene.toml\n{}", walk(5, vent)));
    let mut client = PlaytestClient::start(&server);
    client.order(json!({ "order": "status", "status": "shrunk", "is_on": true }));
    client.hold(90, json!({ "forward": 1, "crouch": true }));
    // It has let go of the crouch, and waits for room to stand.
    let crouched = json!({ "stance": "crouch", "height": 0.55, "statuses": ["shrunk"], "is_waiting": true });
    assert_holds(client.hold(90, json!({})), crouched.clone());
    let place = client.objects.named("hero")["at"].clone();
    assert!(client.hero_at(2) > 3.0);

    server.folder.write("it.scene.toml", walk(6, vent));
    server.until(|news| news["good"] != 1);
    assert_holds(client.hold(5, json!({})), crouched);
    assert_holds(&client.objects.named("hero")["at"], place.clone());

    // A status that is waiting for room goes on waiting.
    client.order(json!({ "order": "status", "status": "grown", "is_on": true }));
    server.folder.write("it.scene.toml", walk(7, vent));
    server.until(|news| news["good"].as_u64() > Some(2));
    assert_holds(client.hold(5, json!({})), json!({ "statuses": ["grown", "shrunk"], "is_waiting": true }));
    assert_holds(&client.objects.named("hero")["at"], place);
}
