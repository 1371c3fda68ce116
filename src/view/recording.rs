//! A scene run from end to end, so that the page can scrub it without asking again.

use std::time::{Duration, Instant};

use bodyc_sim::Vec3;
use serde::Serialize;
use serde_json::{Value as Json, json};

use super::parcel::Parcel;
use super::shapes::Mesh;
use super::snapshot::Staged;
use super::troupe::{Change, Troupe, rounded};
use super::verdicts::Verdicts;
use crate::diagnostic::{Code, Diagnostic, plain_text, words};
use crate::language::scene::{Query, Stated};
use crate::scene::{self, Run};

/// A scene may be far longer than a page can hold, or than anyone would wait for. A tick counts as a change.
const MOST_CHANGES: usize = 150_000;
const LONGEST_RUN: Duration = Duration::from_secs(10);
const MOST_QUERIES: usize = 1_000;
const MOST_REMARKS: usize = 3;

#[derive(Serialize)]
struct Recording<'a> {
    looks: Vec<Json>,
    /// One for each tick, from 0.
    frames: Vec<Vec<Change>>,
    verdicts: Vec<Json>,
    queries: Vec<Json>,
    seats: Vec<&'a str>,
    remarks: Vec<String>,
    /// As `bodyc test` would have it, unless it was cut short with nothing wrong so far.
    is_passed: Option<bool>,
}

pub fn of(staged: &Staged) -> Result<Vec<u8>, String> {
    let (start, mut run, seats) = (Instant::now(), staged.start()?, staged.seats());
    let walker = seats.first().and_then(|seat| run.now.stage.simulation.body(run.now.stage.thing(seat)).ok());
    let mut troupe = Troupe::new(super::figure::max_slope(walker));
    let mut verdicts = Verdicts::new(&run);
    let (mut frames, mut answers, mut changes) = (Vec::new(), Vec::new(), 0);
    loop {
        let frame = troupe.changes(&run, 1.0)?;
        changes += 1 + frame.len();
        frames.push(frame);
        verdicts.note(&run);
        answers.extend(
            run.answered()
                .map(|(position, hit)| (position, run.now.tick, hit.copied(), run.now.outcome(hit))),
        );
        if run.is_over() || changes > MOST_CHANGES || start.elapsed() > LONGEST_RUN {
            break;
        }
        run.step();
    }

    let (looks, mut parcel) = troupe.take_looks();
    let mut diagnostics = run.diagnostics().to_vec();
    staged.compiler.apply_lints(&mut diagnostics);
    let shown = answers.iter().take(MOST_QUERIES).map(|(position, tick, hit, outcome)| {
        query(&run.now.scene.queries[*position], *tick, hit.map(|it| it.distance), outcome, &mut parcel)
    });
    let recording = Recording {
        looks,
        frames,
        queries: shown.collect::<Result<_, _>>()?,
        verdicts: verdicts.describe(&run, staged.compiler.sources(), &mut parcel)?,
        seats,
        remarks: remarks(&run, staged, &diagnostics, answers.len()),
        is_passed: if diagnostics.iter().any(Diagnostic::is_error) {
            Some(false)
        } else {
            run.is_over().then_some(true)
        },
    };
    Ok(parcel.seal(recording))
}

/// `distance` is how far it went before it hit, if it did.
fn query(
    query: &Stated<Query>,
    tick: u32,
    distance: Option<f64>,
    outcome: &str,
    parcel: &mut Parcel,
) -> Result<Json, String> {
    let [from, to] = [query.from, query.to].map(Vec3::from);
    let end = distance.map_or(to, |distance| from + (to - from).unit().unwrap_or_default() * distance);
    let rotation = scene::rotation(query.yaw, query.rotation).to_quaternion().map(|it| it as f32);
    let shape = query
        .shape
        .as_ref()
        .map(|sizes| parcel.add(&Mesh::of(scene::shape(sizes)).placed([0.0; 3], rotation)));
    Ok(json!({
        "name": query.name.as_str(),
        "tick": tick,
        "from": query.from,
        "end": rounded(end),
        "answer": outcome.split(", at [").next().map(|words| words.replace('`', "")),
        "shape": shape.transpose()?.map(|mesh| json!({ "mesh": mesh })),
    }))
}

fn remarks(run: &Run, staged: &Staged, diagnostics: &[Diagnostic], answers: usize) -> Vec<String> {
    let mut remarks = Vec::new();
    if staged.is_stale {
        remarks.push("This scene has errors, so this is its last good run.".to_owned());
    }
    if !run.is_over() {
        let [shown, all] =
            [run.now.tick, run.now.scene.setting.ticks].map(|ticks| words::grouped(ticks as usize));
        remarks.push(format!("Only {shown} of its {all} ticks are shown. `bodyc test` runs them all."));
    }
    if answers > MOST_QUERIES {
        remarks.push(format!("Only its first {} queries are drawn.", words::grouped(MOST_QUERIES)));
    }
    let others = diagnostics.iter().filter(|it| it.code != Code::FailedExpectation);
    remarks.extend(others.take(MOST_REMARKS).map(|it| plain_text(&it.message)));
    remarks
}
