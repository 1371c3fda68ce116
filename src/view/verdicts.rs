//! How each expectation of a scene came out, and where to draw it.

use bodyc_sim::Vec3;
use foldhash::HashMap;
use serde_json::{Value as Json, json};

use super::parcel::Parcel;
use super::shapes::Mesh;
use super::troupe::rounded;
use crate::diagnostic::{Code, plain_text, words};
use crate::language::scene::{Expectation, Stated, Wanted};
use crate::scene::{Run, Verdict};
use crate::source::{Sources, Span};

/// The keys that say when and of whom, which the page shows in its own way.
const HEADINGS: [&str; 5] = ["tick", "until", "body", "solid", "query"];
/// How far a region is drawn on a side where it has no end, in metres.
const OPEN_END: f64 = 0.75;
/// A thinner region could not be seen.
const LEAST_WIDTH: f64 = 0.04;

pub struct Verdicts {
    /// One for each of the scene's expectations.
    all: Vec<Outcome>,
    by_last_tick: HashMap<u32, Vec<usize>>,
    by_line: HashMap<Span, usize>,
    /// How many of the run's diagnostics have been read.
    read: usize,
}

#[derive(Clone, Default)]
struct Outcome {
    /// The first and the last.
    ticks: [u32; 2],
    /// When it failed, and the position of the diagnostic that says how.
    failure: Option<(u32, usize)>,
    /// Where its subject was when it was settled.
    at: Option<Vec3>,
}

impl Verdicts {
    pub fn new(run: &Run) -> Verdicts {
        let all = vec![Outcome::default(); run.now.scene.expectations.len()];
        let mut verdicts =
            Verdicts { all, by_last_tick: HashMap::default(), by_line: HashMap::default(), read: 0 };
        for (position, first) in run.first_ticks() {
            let wanted = &run.now.scene.expectations[position];
            let last = wanted.until.unwrap_or(first);
            verdicts.all[position].ticks = [first, last];
            verdicts.by_last_tick.entry(last).or_default().push(position);
            verdicts
                .by_line
                .extend(wanted.lines().map(|(_, span)| span).chain([wanted.span]).map(|it| (it, position)));
        }
        verdicts
    }

    /// To be called at every tick.
    pub fn note(&mut self, run: &Run) {
        let place = |position: usize| run.now.place_of(&run.now.scene.expectations[position]);
        let fresh = run.diagnostics().iter().enumerate().skip(self.read);
        for (index, failure) in fresh.filter(|(_, it)| it.code == Code::FailedExpectation) {
            if let Some(&position) = failure.span().and_then(|span| self.by_line.get(&span)) {
                (self.all[position].failure, self.all[position].at) =
                    (Some((run.now.tick, index)), place(position));
            }
        }
        self.read = run.diagnostics().len();
        for position in self.by_last_tick.remove(&run.now.tick).unwrap_or_default() {
            if self.all[position].failure.is_none() {
                self.all[position].at = place(position);
            }
        }
    }

    pub fn describe(&self, run: &Run, sources: &Sources, parcel: &mut Parcel) -> Result<Vec<Json>, String> {
        let describe = |((outcome, wanted), verdict): ((&Outcome, &Stated<Expectation>), &Verdict)| {
            let failure = outcome.failure.map(|(_, index)| &run.diagnostics()[index]);
            let faults = failure.iter().flat_map(|it| [&it.message].into_iter().chain(&it.notes));
            let region = outcome.at.and_then(|at| region(wanted, at)).map(|mesh| parcel.add(&mesh));
            Ok(json!({
                "tick": outcome.ticks[0],
                "until": outcome.ticks[1],
                "shown_at": outcome.failure.map_or(outcome.ticks[1], |(tick, _)| tick),
                "is_reached": *verdict != Verdict::Pending,
                "subject": wanted.subject().or(wanted.query.as_deref()),
                "place": plain_text(&sources.place(failure.and_then(|it| it.span()).unwrap_or(wanted.span))),
                "lines": claims(wanted, sources),
                "faults": Json::from_iter(faults.map(|fault| plain_text(fault))),
                "at": outcome.at.map(rounded),
                "region": region.transpose()?.map(|mesh| json!({ "mesh": mesh })),
            }))
        };
        self.all.iter().zip(&run.now.scene.expectations).zip(run.verdicts()).map(describe).collect()
    }
}

/// What it expects, as that was written.
fn claims(wanted: &Stated<Expectation>, sources: &Sources) -> Vec<String> {
    let mut lines = Vec::from_iter(wanted.lines().filter(|(key, _)| !HEADINGS.contains(key)));
    lines.sort_by_key(|(_, span)| span.start);
    let claim = |(key, span): (&str, Span)| {
        let (_, value) = sources[span.file].slice(span).split_once('=')?;
        Some(plain_text(&format!("{key} = {}", words::clipped(value.trim()))))
    };
    lines.into_iter().filter_map(claim).collect()
}

/// The box that the subject had to be in, if there is one. Where it has no end, it is drawn to beyond `actual`.
fn region(wanted: &Expectation, actual: Vec3) -> Option<Mesh> {
    let ends = |axis: usize| {
        let (low, high) = match wanted.at.and_then(|at| at.each()[axis]) {
            Some(Wanted::Near(value)) => (Some(value - wanted.within), Some(value + wanted.within)),
            Some(Wanted::Between { min, max }) => (min, max),
            None => (None, None),
        };
        let low = low.into_iter().chain(wanted.min.map(|min| min[axis])).reduce(f64::max);
        (low, high.into_iter().chain(wanted.max.map(|max| max[axis])).reduce(f64::min))
    };
    let sides = [0, 1, 2].map(|axis| {
        let (actual, (low, high)) = (actual.to_array()[axis], ends(axis));
        let low = low.unwrap_or(high.map_or(actual, |high| high.min(actual)) - OPEN_END);
        let high = high.unwrap_or(low.max(actual) + OPEN_END);
        let padding = (LEAST_WIDTH - (high - low)).max(0.0) / 2.0;
        [low - padding, high + padding]
    });
    (0..3)
        .any(|axis| ends(axis) != (None, None))
        .then(|| Mesh::between(sides.map(|it| it[0]), sides.map(|it| it[1])))
}
