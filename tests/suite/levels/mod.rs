//! Levels: as they are written, laid out in glTF, loaded, reloaded, and shown by the tools.

mod language;
mod layouts;
mod limits;
mod loading;
mod paths;
mod reloading;
mod renaming;
mod tools;

use bodyc_runtime::Generation;
use bodyc_sim::{Settings, Simulation, Vec3};
use serde_json::Value as Json;

use crate::support::{Project, art};

const TYPES: &str = r#"
[body.soldier]
shape = { kind = "capsule", height = 1.8, radius = 0.4 }
stance.crouch.height = 1.1
movement.speed = 5
[model.wall]
shape = { kind = "box", width = 4, height = 3, depth = 0.5 }
[model.barrel]
shape = { kind = "cylinder", height = 1, radius = 0.4 }
physics.immovable = false
"#;

const FLOOR: &str = "solid.floor = { min = [-20, -1, -20], max = [20, 0, 20] }";

/// A project with the usual types, and `lines` in the level `keep`.
fn keep(lines: &str) -> Project {
    Project::new(&format!("{TYPES}[level.keep]\n{lines}\n"))
}

/// The same, with these nodes as its layout.
fn laid_out(nodes: Json, lines: &str) -> Project {
    let project = keep(&format!("layout = 'keep.glb'\n{lines}"));
    project.files.write("keep.glb", art::layout(nodes));
    project
}

/// The level `keep` as `inspect --json` gives it, in a project that has nothing to report.
#[track_caller]
fn clean_level(project: &Project) -> Json {
    project.clean();
    project.baked()["levels"]["keep"].take()
}

/// Requires exactly one diagnostic, with this code and with `words` somewhere in it.
#[track_caller]
fn assert_reports(project: &Project, code: &str, words: &str) {
    let found = project.diagnostics();
    let is_right = found.len() == 1 && found[0]["code"] == code && found[0].to_string().contains(words);
    assert!(is_right, "expected {code} with {words:?}: {found:#?}");
}

fn generation(project: &Project) -> Generation {
    Generation::new(project.pack()).unwrap()
}

fn loaded(project: &Project) -> Simulation {
    let mut sim = Simulation::new(generation(project), Settings::default()).unwrap();
    sim.load_level("keep").unwrap();
    sim
}

fn run(sim: &mut Simulation, ticks: u32) {
    (0..ticks).for_each(|_| sim.tick());
}

/// Where the body, or the origin of the solid, with this name in `keep` is.
fn place(sim: &Simulation, name: &str) -> Vec3 {
    let thing = sim.level_thing("keep", name).unwrap();
    sim.body(thing).map_or_else(|_| sim.solid(thing).unwrap().pose().position, |body| body.position())
}

#[track_caller]
fn assert_near(found: Vec3, expected: [f64; 3], within: f64) {
    assert!((found - Vec3::from(expected)).length() <= within, "{found:?} is not {expected:?}");
}
