//! Answers the `reach` and `witness` requests: the ground that a body can get to in a scene or a level, and its way to
//! one place.

use std::sync::Arc;

use bodyc_sim::{Mode, Steer, Vec3};
use serde_json::{Value as Json, json};

use super::binary_response::BinaryResponse;
use super::project_snapshot::RunnableScene;
use super::reach_cache::{ReachSubject, Searched};
use super::recording;
use super::render_mesh::RenderMesh;
use super::render_state::rounded;
use crate::diagnostic::words;
use crate::reach::{Answer, CELL, Course, Goal, Question, Scope, Traveller};
use crate::scene::Run;

/// A page waits for its answer, so a search here has less than the command's budget.
const BUDGET: u64 = 30_000_000;

/// The most places that are painted.
const MAX_TILES: usize = 300_000;

/// A scene as its `[[reach]]` tables see it, which is at its end, or a level as it starts.
fn stage(runnable: &RunnableScene) -> Result<Run, String> {
    let mut run = runnable.start()?;
    if !runnable.is_level {
        run.finish();
    }
    Ok(run)
}

fn search(subject: &ReachSubject, runnable: &RunnableScene) -> Result<Arc<Searched>, String> {
    let cache = || runnable.reach.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
    if let Some((_, searched)) = cache().as_ref().filter(|(known, _)| known == subject) {
        return Ok(searched.clone());
    }
    let run = stage(runnable)?;
    let of_level = runnable.level().into_iter().flat_map(|level| level.markers());
    let of_level = of_level.map(|marker| (marker.name, marker.position, marker.yaw, marker.radius));
    let own = run
        .now
        .scene
        .markers
        .iter()
        .map(|marker| (marker.name.as_str(), marker.at, marker.yaw, marker.radius));
    let mut markers = Vec::from_iter(of_level.chain(own));
    markers.sort_by_key(|marker| marker.0);
    let from = markers.iter().position(|marker| marker.0 == subject.from);
    let (_, at, yaw, _) =
        markers.remove(from.ok_or_else(|| format!("it has no marker `{}`", words::clipped(&subject.from)))?);

    let steer = if subject.is_player { Steer::Player } else { Steer::Direct };
    let traveller = Traveller {
        body_type: subject.body.as_str().into(),
        statuses: subject.statuses.iter().map(Into::into).collect(),
        steer,
        aids: subject.aids.clone(),
        at: at.into(),
        yaw,
    };
    let course = Course::new(&run.now, runnable.pack.clone());
    let goals = Vec::from_iter(markers.iter().map(|&(_, at, _, radius)| Goal { at: at.into(), radius }));
    let question = Question { course: &course, goals: &goals, scope: Scope::Everything, budget: BUDGET };
    let survey = question.survey(&traveller, &()).map_err(|error| error.to_string())?;
    let markers = markers.iter().map(|marker| marker.0.to_owned()).collect();
    let searched = Arc::new(Searched { course, traveller, markers, survey });
    *cache() = Some((subject.clone(), searched.clone()));
    Ok(searched)
}

pub fn of(
    subject: &ReachSubject,
    runnable: &RunnableScene,
    response: &mut BinaryResponse,
) -> Result<Json, String> {
    let searched = search(subject, runnable)?;
    let Searched { course, markers, survey, .. } = &*searched;
    let row = |name: &str, answer: &str, text: String, at: Option<Vec3>| json!({ "name": name, "answer": answer, "text": text, "at": at.map(rounded) });
    let mut rows = Vec::from_iter(markers.iter().zip(&survey.answers).map(|(name, answer)| match answer {
        Answer::Reached(_) => row(name, answer.word(), String::new(), None),
        Answer::NoWayFound(blocker) => row(
            name,
            answer.word(),
            format!("no way was found; {}", blocker.describe(course)),
            Some(blocker.at),
        ),
        Answer::Undecided(reason) => row(name, answer.word(), reason.clone(), None),
    }));
    rows.extend(
        survey
            .leaks
            .iter()
            .map(|leak| row("", "leak", "it can fall out of the level".to_owned(), Some(leak.at))),
    );
    rows.extend(
        survey.traps.iter().map(|trap| row("", "trap", "no way was found back".to_owned(), Some(trap.at))),
    );

    // Places off the ground are small tiles, so that they do not hide each other.
    let mut ground = RenderMesh::default();
    for place in survey.places.iter().take(MAX_TILES) {
        let half = if place.mode == Mode::Foot { 0.45 * CELL } else { 0.1 * CELL };
        ground.add_tile((place.position + Vec3::Y * 0.02).into(), half);
    }
    let mut notes = survey.notes.clone();
    if survey.places.len() > MAX_TILES {
        notes.push(format!("only the nearest {} places are painted", words::grouped(MAX_TILES)));
    }
    Ok(json!({ "ground": { "mesh": response.add(&ground)? }, "rows": rows, "notes": notes }))
}

/// A recording of the route in one row of the answer to `reach`.
pub fn witness(subject: &ReachSubject, row: usize, runnable: &RunnableScene) -> Result<Vec<u8>, String> {
    let searched = search(subject, runnable)?;
    let route = searched.routes().nth(row).flatten().ok_or("there is no way to show")?;
    let mut run = stage(runnable)?;
    let entered = searched.traveller.enter(&searched.course, &mut run.now.instance.simulation);
    let entry = entered.map_err(|error| error.to_string())?;
    let mut controls = route.controls.iter();
    recording::of_steps(run, entry.abilities.max_slope as f32, |simulation| {
        let is_steered = controls
            .next()
            .is_some_and(|&control| entry.apply(control, simulation.ticks(), simulation).is_ok());
        if is_steered {
            simulation.tick();
        }
        is_steered
    })
}
