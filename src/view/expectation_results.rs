//! Records the result of each expectation during a scene's run, and where the page should draw it.

use bodyc_sim::Vec3;
use foldhash::HashMap;
use serde_json::{Value as Json, json};

use super::binary_response::BinaryResponse;
use super::render_mesh::RenderMesh;
use super::render_state::rounded;
use crate::diagnostic::{Code, Diagnostic, plain_text, words};
use crate::language::scene::{Expectation, Located};
use crate::scene::{Run, Verdict};
use crate::source::{Sources, Span};

/// The keys that give an expectation's time and subject, which the page shows separately.
const CONTEXT_KEYS: [&str; 6] = ["tick", "until", "body", "solid", "query", "type"];
/// How far a region is drawn on a side where it has no end, in metres.
const OPEN_END: f64 = 0.75;
/// A region is drawn at least this thick, in metres, so that it can be seen.
const MIN_THICKNESS: f64 = 0.04;

pub struct ExpectationResults {
    /// One outcome for each of the scene's expectations.
    outcomes: Vec<Outcome>,
    by_last_tick: HashMap<u32, Vec<usize>>,
    by_line: HashMap<Span, usize>,
    /// How many of the run's diagnostics have been read.
    diagnostics_read: usize,
}

#[derive(Clone, Default)]
struct Outcome {
    /// The first and the last tick at which the expectation is tested.
    ticks: [u32; 2],
    /// The tick at which it failed, and the index of the diagnostic that says how.
    failure: Option<(u32, usize)>,
    /// Where its subject was when it passed or failed.
    at: Option<Vec3>,
}

impl ExpectationResults {
    pub fn new(run: &Run) -> ExpectationResults {
        let outcomes = vec![Outcome::default(); run.now.scene.expectations.len()];
        let mut verdicts = ExpectationResults {
            outcomes,
            by_last_tick: HashMap::default(),
            by_line: HashMap::default(),
            diagnostics_read: 0,
        };
        for (index, first) in run.first_ticks() {
            let expected = &run.now.scene.expectations[index];
            let last = expected.until.unwrap_or(first);
            verdicts.outcomes[index].ticks = [first, last];
            verdicts.by_last_tick.entry(last).or_default().push(index);
            verdicts.by_line.extend(
                expected.lines().map(|(_, span)| span).chain([expected.span]).map(|span| (span, index)),
            );
        }
        verdicts
    }

    /// Records the expectations that passed or failed in the current tick. Call it after every tick.
    pub fn record(&mut self, run: &Run) {
        let position_of = |index: usize| run.now.subject_position(&run.now.scene.expectations[index]);
        let new_diagnostics = run.diagnostics().iter().enumerate().skip(self.diagnostics_read);
        for (diagnostic_index, failure) in
            new_diagnostics.filter(|(_, diagnostic)| diagnostic.code == Code::FailedExpectation)
        {
            if let Some(&index) = failure.span().and_then(|span| self.by_line.get(&span)) {
                self.outcomes[index].failure = Some((run.now.tick, diagnostic_index));
                self.outcomes[index].at = position_of(index);
            }
        }
        self.diagnostics_read = run.diagnostics().len();
        for index in self.by_last_tick.remove(&run.now.tick).unwrap_or_default() {
            if self.outcomes[index].failure.is_none() {
                self.outcomes[index].at = position_of(index);
            }
        }
    }

    /// Describes each expectation, and then each `[[reach]]`. `diagnostics` are the run's, in their order, followed by
    /// those of the `[[reach]]` tables.
    pub fn describe(
        &self,
        run: &Run,
        diagnostics: &[Diagnostic],
        sources: &Sources,
        response: &mut BinaryResponse,
    ) -> Result<Vec<Json>, String> {
        let describe = |((outcome, expected), verdict): ((&Outcome, &Located<Expectation>), &Verdict)| {
            let failure = outcome.failure.map(|(_, index)| &diagnostics[index]);
            let region = outcome.at.and_then(|at| region(expected, at)).map(|mesh| response.add(&mesh));
            let mut described = describe_table(expected, outcome, failure, sources);
            described["is_reached"] = json!(*verdict != Verdict::Pending);
            described["subject"] = json!(expected.subject().or(expected.query.as_deref()));
            described["region"] = json!(region.transpose()?.map(|mesh| json!({ "mesh": mesh })));
            Ok(described)
        };
        let scene = &run.now.scene;
        let unreached: HashMap<Span, &Diagnostic> = diagnostics[run.diagnostics().len()..]
            .iter()
            .filter_map(|failure| Some((failure.span()?, failure)))
            .collect();
        let reaches = scene.reaches.iter().map(|test| {
            let failure = [test.line("to"), test.span].iter().find_map(|span| unreached.get(span).copied());
            let at = Some(test.to.into());
            let outcome = Outcome { ticks: [scene.settings.ticks; 2], failure: None, at };
            let mut described = describe_table(test, &outcome, failure, sources);
            described["is_reached"] = json!(run.is_over());
            described["subject"] = json!(test.r#type);
            described["region"] = Json::Null;
            Ok(described)
        });
        self.outcomes
            .iter()
            .zip(&scene.expectations)
            .zip(run.verdicts())
            .map(describe)
            .chain(reaches)
            .collect()
    }
}

/// Describes what an `[[expect]]` and a `[[reach]]` have in common.
fn describe_table<T>(
    table: &Located<T>,
    outcome: &Outcome,
    failure: Option<&Diagnostic>,
    sources: &Sources,
) -> Json {
    let span = failure.and_then(Diagnostic::span).unwrap_or(table.span);
    let faults = failure.iter().flat_map(|error| [&error.message].into_iter().chain(&error.notes));
    json!({
        "tick": outcome.ticks[0],
        "until": outcome.ticks[1],
        "shown_at": outcome.failure.map_or(outcome.ticks[1], |(tick, _)| tick),
        "place": plain_text(&sources.place(span)),
        "lines": conditions(table, sources),
        "faults": Json::from_iter(faults.map(|fault| plain_text(fault))),
        "help": failure.filter(|error| error.culprit.is_some()).and_then(|error| error.help.as_deref()).map(plain_text),
        "at": outcome.at.map(rounded),
    })
}

/// Returns an expectation's conditions, as they were written.
fn conditions<T>(expected: &Located<T>, sources: &Sources) -> Vec<String> {
    let mut lines = Vec::from_iter(expected.lines().filter(|(key, _)| !CONTEXT_KEYS.contains(key)));
    lines.sort_by_key(|(_, span)| span.start);
    let condition = |(key, span): (&str, Span)| {
        let (_, value) = sources[span.file].slice(span).split_once('=')?;
        Some(plain_text(&format!("{key} = {}", words::clipped(value.trim()))))
    };
    lines.into_iter().filter_map(condition).collect()
}

/// Returns the box that the subject had to be in, if there is one. A side with no limit is drawn a little
/// beyond `actual`.
fn region(expected: &Expectation, actual: Vec3) -> Option<RenderMesh> {
    let ends = |axis: usize| expected.position_range(axis, expected.within);
    let sides = [0, 1, 2].map(|axis| {
        let actual = actual.to_array()[axis];
        let (low, high) = ends(axis);
        let low = low.unwrap_or(high.map_or(actual, |high| high.min(actual)) - OPEN_END);
        let high = high.unwrap_or(low.max(actual) + OPEN_END);
        let padding = (MIN_THICKNESS - (high - low)).max(0.0) / 2.0;
        [low - padding, high + padding]
    });
    (0..3)
        .any(|axis| ends(axis) != (None, None))
        .then(|| RenderMesh::between(sides.map(|side| side[0]), sides.map(|side| side[1])))
}
