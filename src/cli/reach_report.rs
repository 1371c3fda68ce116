//! Prints the answers of `bodyc reach`, as a table or as JSON.

use std::io::{self, Write};

use bodyc_sim::Vec3;
use serde_json::{Value as Json, json};

use crate::diagnostic::plain_text;
use crate::reach::{Answer, Course};
use crate::scene::{rounded, vector};

pub struct Report<'a> {
    pub course: &'a Course,
    pub markers: Vec<&'a str>,
    pub rows: Vec<Row<'a>>,
    pub searches: usize,
    pub places: usize,
    pub body_ticks: u64,
}

pub struct Row<'a> {
    pub body_type: &'a str,
    /// The answer for each marker, with the path of its witness.
    pub answers: Vec<(&'a Answer, Option<String>)>,
    pub leaks: Vec<Hazard>,
    pub traps: Vec<Hazard>,
    pub notes: &'a [String],
}

pub struct Hazard {
    pub at: Vec3,
    pub witness: Option<String>,
}

fn point(at: Vec3) -> [f64; 3] {
    at.to_array().map(|term| rounded(term, 3))
}

impl Report<'_> {
    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let (mut results, mut leaks, mut traps, mut notes) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for row in &self.rows {
            let answers = row.answers.iter().zip(&self.markers);
            results.extend(
                answers
                    .map(|((answer, witness), marker)| self.result(row.body_type, marker, answer, witness)),
            );
            let hazard = |hazard: &Hazard| json!({ "type": row.body_type, "at": point(hazard.at), "witness": hazard.witness });
            leaks.extend(row.leaks.iter().map(hazard));
            traps.extend(row.traps.iter().map(hazard));
            notes.extend(row.notes.iter().map(|note| json!({ "type": row.body_type, "text": note })));
        }
        let work = json!({ "searches": self.searches, "places": self.places, "body_ticks": self.body_ticks });
        let all = json!({ "results": results, "leaks": leaks, "traps": traps, "notes": notes, "work": work });
        writeln!(out, "{all:#}")
    }

    fn result(&self, body_type: &str, marker: &str, answer: &Answer, witness: &Option<String>) -> Json {
        let (reached, blocker, undecided) = match answer {
            Answer::Reached(_) => (Some(true), None, None),
            Answer::NoWayFound(blocker) => (Some(false), Some(blocker), None),
            Answer::Undecided(reason) => (None, None, Some(reason)),
        };
        let blocker = blocker.map(|blocker| {
            json!({
                "solid": blocker.thing.map(|thing| self.course.name(thing)),
                "part": blocker.part.and_then(|part| self.course.part_name(part)),
                "reason": blocker.reason,
                "at": point(blocker.at),
            })
        });
        json!({ "type": body_type, "to": marker, "reached": reached, "witness": witness, "blocker": blocker, "undecided": undecided })
    }

    pub fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let heading = Vec::from_iter([""].into_iter().chain(self.markers.iter().copied()));
        let cells = self.rows.iter().map(|row| {
            Vec::from_iter(
                [row.body_type].into_iter().chain(row.answers.iter().map(|(answer, _)| answer.word())),
            )
        });
        let table = Vec::from_iter([heading].into_iter().chain(cells));
        let width = |column: usize| table.iter().map(|line| line[column].chars().count()).max().unwrap_or(0);
        let widths = Vec::from_iter((0..=self.markers.len()).map(width));
        // A level whose only marker is the start has no table, but may have leaks and traps.
        let has_table = !self.markers.is_empty();
        for line in table.iter().filter(|_| has_table) {
            let text: String =
                line.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}  ")).collect();
            writeln!(out, "{}", plain_text(text.trim_end()))?;
        }
        let details = Vec::from_iter(self.rows.iter().flat_map(|row| self.details(row)));
        if has_table && !details.is_empty() {
            writeln!(out)?;
        }
        details.iter().try_for_each(|line| writeln!(out, "{}", plain_text(line)))
    }

    /// A line for each answer that is not a yes, and for each leak, trap and note.
    fn details(&self, row: &Row<'_>) -> Vec<String> {
        let name = row.body_type;
        let mut lines = Vec::new();
        for ((answer, _), marker) in row.answers.iter().zip(&self.markers) {
            lines.extend(match answer {
                Answer::Reached(_) => None,
                Answer::NoWayFound(blocker) => Some(format!(
                    "`{name}` to `{marker}`: no way was found; {}",
                    blocker.describe(self.course)
                )),
                Answer::Undecided(reason) => Some(format!("`{name}` to `{marker}`: undecided; {reason}")),
            });
        }
        let place = |hazard: &Hazard| {
            vector(hazard.at) + &hazard.witness.as_ref().map_or(String::new(), |path| format!(" ({path})"))
        };
        lines.extend(
            row.leaks
                .iter()
                .map(|leak| format!("`{name}`: a leak; it can fall out of the level from {}", place(leak))),
        );
        lines.extend(
            row.traps
                .iter()
                .map(|trap| format!("`{name}`: a trap; no way was found back from {}", place(trap))),
        );
        lines.extend(row.notes.iter().map(|note| format!("`{name}`: {note}")));
        lines
    }
}
