//! Answers the `recording` request: a scene run from start to end, so that the page can scrub through it
//! without more requests.

use std::time::Instant;

use bodyc_sim::{Simulation, Vec3};
use serde::Serialize;
use serde_json::{Value as Json, json};

use super::binary_response::BinaryResponse;
use super::expectation_results::ExpectationResults;
use super::project_snapshot::{RunnableScene, SceneResult};
use super::render_mesh::RenderMesh;
use super::render_state::{Change, SceneRenderState, rounded};
use super::scene_result::{self, MAX_RUN_TIME};
use crate::diagnostic::{Code, Diagnostic, plain_text, words};
use crate::language::scene::{Located, SceneQuery};
use crate::scene::{self, Run};

/// A scene may be longer than a page can hold or than anyone would wait for, so a recording has limits. Each
/// tick counts as one change, and so does each thing that changed in it.
const MAX_CHANGES: usize = 150_000;
const MAX_QUERIES: usize = 1_000;
const MAX_REMARKS: usize = 3;

#[derive(Default, Serialize)]
struct Recording<'a> {
    #[serde(rename = "looks")]
    mesh_groups: Vec<Json>,
    /// The changes in each tick, starting at tick 0.
    frames: Vec<Vec<Change>>,
    tick_rate: u32,
    verdicts: Vec<Json>,
    queries: Vec<Json>,
    #[serde(rename = "seats")]
    drivable_bodies: Vec<&'a str>,
    remarks: Vec<String>,
    /// `None` unless `result` is that it passes, fails or has errors.
    is_passed: Option<bool>,
    /// `None` for a level or a witness.
    result: Option<SceneResult>,
}

pub fn of(runnable: &RunnableScene) -> Result<Vec<u8>, String> {
    let start = Instant::now();
    let mut run = runnable.start()?;
    let drivable_bodies = runnable.drivable_bodies();
    let walker = drivable_bodies
        .first()
        .and_then(|name| run.now.instance.simulation.body(run.now.instance.thing(name)).ok());
    let mut render_state = SceneRenderState::new(super::type_preview::max_slope(walker));
    let mut verdicts = ExpectationResults::new(&run);
    let mut frames = Vec::new();
    let mut answers = Vec::new();
    let mut changes = 0;
    loop {
        let frame = render_state.changes(&run, 1.0, Some(&scene_result::adviser(&run, runnable)))?;
        changes += 1 + frame.len();
        frames.push(frame);
        verdicts.record(&run);
        answers.extend(
            run.answered().map(|(index, hit)| (index, run.now.tick, hit.copied(), run.now.describe_hit(hit))),
        );
        if run.is_over() || changes > MAX_CHANGES || start.elapsed() > MAX_RUN_TIME {
            break;
        }
        run.step();
    }

    let (mesh_groups, mut response) = render_state.take_new_mesh_groups();
    let mut found = [run.diagnostics(), &scene_result::unreached(&run, runnable)].concat();
    scene_result::adviser(&run, runnable).add_help(&mut found);
    let mut diagnostics = found.clone();
    runnable.compiler.apply_lints(&mut diagnostics);
    let result = scene_result::judge(&run, runnable, &diagnostics);
    let remarks = remarks(&run, runnable, &diagnostics, answers.len());
    let shown = answers.iter().take(MAX_QUERIES).map(|(index, tick, hit, outcome)| {
        query(&run.now.scene.queries[*index], *tick, hit.map(|hit| hit.distance), outcome, &mut response)
    });
    let recording = Recording {
        mesh_groups,
        frames,
        tick_rate: run.now.scene.settings.tick_rate,
        queries: shown.collect::<Result<_, _>>()?,
        verdicts: verdicts.describe(&run, &found, runnable.compiler.sources(), &mut response)?,
        drivable_bodies,
        remarks,
        is_passed: match result {
            Some(SceneResult::Passes) => Some(true),
            Some(SceneResult::Fails | SceneResult::HasErrors) => Some(false),
            Some(SceneResult::ExpectsNothing | SceneResult::CutShort) | None => None,
        },
        result,
    };
    Ok(response.finish(recording))
}

/// Records what `step` does to a scene that has ended, until `step` returns false.
pub fn of_steps(
    mut run: Run,
    max_slope: f32,
    mut step: impl FnMut(&mut Simulation) -> bool,
) -> Result<Vec<u8>, String> {
    let mut render_state = SceneRenderState::new(max_slope);
    let mut recording = Recording { tick_rate: run.now.scene.settings.tick_rate, ..Recording::default() };
    let mut changes = 0;
    loop {
        let frame = render_state.changes(&run, 1.0, None)?;
        changes += 1 + frame.len();
        recording.frames.push(frame);
        if changes > MAX_CHANGES {
            recording.remarks.push("Only the start of this way is shown.".to_owned());
            break;
        }
        if !step(&mut run.now.instance.simulation) {
            break;
        }
    }
    let (mesh_groups, response) = render_state.take_new_mesh_groups();
    Ok(response.finish(Recording { mesh_groups, ..recording }))
}

/// Describes one answered query. `distance` is how far it went before it hit something, if it did.
fn query(
    query: &Located<SceneQuery>,
    tick: u32,
    distance: Option<f64>,
    outcome: &str,
    response: &mut BinaryResponse,
) -> Result<Json, String> {
    let [from, to] = [query.from, query.to].map(Vec3::from);
    let end = distance.map_or(to, |distance| from + (to - from).unit().unwrap_or_default() * distance);
    let rotation =
        scene::rotation(query.yaw, query.rotation).to_quaternion().map(|component| component as f32);
    let shape = query
        .shape
        .as_ref()
        .map(|sizes| response.add(&RenderMesh::of(scene::shape(sizes)).placed([0.0; 3], rotation)));
    Ok(json!({
        "name": query.name.as_str(),
        "tick": tick,
        "from": query.from,
        "end": rounded(end),
        "answer": outcome.split(", at [").next().map(|words| words.replace('`', "")),
        "shape": shape.transpose()?.map(|mesh| json!({ "mesh": mesh })),
    }))
}

fn remarks(run: &Run, runnable: &RunnableScene, diagnostics: &[Diagnostic], answers: usize) -> Vec<String> {
    let mut remarks = Vec::new();
    if runnable.is_stale {
        remarks.push("This scene has errors, so this is its last good run.".to_owned());
    }
    if !run.is_over() {
        let [shown, all] =
            [run.now.tick, run.now.scene.settings.ticks].map(|ticks| words::grouped(ticks as usize));
        remarks.push(format!("Only {shown} of its {all} ticks are shown. `bodyc test` runs them all."));
    }
    if answers > MAX_QUERIES {
        remarks.push(format!("Only its first {} queries are drawn.", words::grouped(MAX_QUERIES)));
    }
    let others = diagnostics.iter().filter(|diagnostic| diagnostic.code != Code::FailedExpectation);
    remarks.extend(others.take(MAX_REMARKS).map(|diagnostic| plain_text(&diagnostic.message)));
    remarks
}
