//! `bodyc reach`: prints which body types can get to which of a level's markers.

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use bodyc_runtime::{Body, Generation, Level, Marker, Pack};
use bodyc_sim::Steer;

use super::arguments::Reach;
use super::command_context::Console;
use super::failure::{CommandResult, Failure};
use super::overwrite_guard::{Inputs, start_of};
use super::packs;
use super::reach_report::{Hazard, Report, Row};
use crate::compiler::Project;
use crate::diagnostic::words;
use crate::language::scene::{SUFFIX, Scene};
use crate::reach::{
    Answer, Course, Finding, Goal, Question, Route, Scope, Survey, Traveller, survey_all, write_witness,
};
use crate::scene::{Run, WorldKind};
use crate::source::{Files, Span};

/// A witness opens with these words, and no other file is replaced by one.
const WITNESS_MARK: &str = "Written by `bodyc reach`:";

pub fn run(arguments: &Reach, console: &mut Console<'_>) -> CommandResult {
    let start = Instant::now();
    console.prefer_small_pages();
    let project = console.locate(arguments.project.as_deref())?;
    let layers = arguments.layers.only.clone();
    let mut compiler = console.compile(Project { layers, cache: arguments.caching.cache(), ..project });
    let output = console.output(&arguments.destination, Inputs::Project(&compiler))?;
    let generation = packs::bake(&mut compiler)?;
    console.show_diagnostics(&compiler);
    console.fail_on_errors(compiler.diagnostics(), false, "Reach")?;
    // The search takes over the compiler's memory.
    drop(compiler);
    let generation = generation.ok_or(Failure::Reported)?;
    let pack = generation.pack();

    let level = pack.level(arguments.level.as_str());
    let level = level.map_err(|_| {
        Failure::unknown("there is no level", &arguments.level, pack.levels().map(|level| level.name()))
    })?;
    let from = level.marker(arguments.from.as_str()).map_err(|_| {
        let subject = format!("the level `{}` has no marker", level.name());
        Failure::unknown(&subject, &arguments.from, level.markers().map(|marker| marker.name))
    })?;
    let mut markers = Vec::from_iter(level.markers().filter(|marker| marker.name != from.name));
    markers.sort_by_key(|marker| marker.name);
    let travellers = travellers(arguments, pack, &from)?;
    note_unaffected_types(&travellers, pack, console);

    let course = &load(level, &generation, arguments.tick_rate)?;
    let goals = Vec::from_iter(
        markers.iter().map(|marker| Goal { at: marker.position.into(), radius: marker.radius }),
    );
    let question = Question { course, goals: &goals, scope: Scope::Everything, budget: arguments.budget };
    let (surveys, searches) = survey_all(&question, &travellers, &*console.progress())
        .map_err(|error| Failure::Invalid(format!("the simulation cannot take a body: {error}")))?;

    let witnesses = Witnesses {
        folder: arguments.witnesses.as_deref(),
        level: level.name(),
        from: from.name,
        course,
        files: console.files,
    };
    let rows =
        travellers.iter().zip(&surveys).map(|(traveller, survey)| witnesses.row(traveller, survey, &markers));
    let report = Report {
        course,
        markers: markers.iter().map(|marker| marker.name).collect(),
        rows: rows.collect::<Result<_, _>>()?,
        searches: searches.len(),
        places: searches.iter().map(|survey| survey.places.len()).sum(),
        body_ticks: searches.iter().map(|survey| survey.body_ticks).sum(),
    };
    console
        .write(&output, |out| if arguments.json { report.write_json(out) } else { report.write_text(out) })?;
    console.print_status(format_args!(
        "Searched {} for {} from `{}` in {}.",
        words::counted(report.places, "place"),
        words::counted(travellers.len(), "type"),
        from.name,
        words::duration(start.elapsed())
    ));
    Ok(())
}

/// One traveller for each type that is asked about, in the order given or else by name.
fn travellers(arguments: &Reach, pack: Pack<'_>, from: &Marker<'_>) -> Result<Vec<Traveller>, Failure> {
    let bodies = pack.types().filter_map(|found| found.as_body()).filter(|body| body.base().is_none());
    let mut names = Vec::from_iter(bodies.map(|body| body.name()));
    names.sort_unstable();
    if let Some(wanted) = &arguments.types {
        let all = std::mem::take(&mut names);
        for name in wanted {
            let body = pack.body(name.as_str()).ok().filter(|body| body.base().is_none());
            let found = body
                .ok_or_else(|| Failure::unknown("there is no body type", name, all.iter().copied()))?
                .name();
            if !names.contains(&found) {
                names.push(found);
            }
        }
    } else {
        let is_fixture = |body: Body<'_>| body.physics().immovable && body.movement().speed == 0.0;
        names.retain(|&name| !pack.body(name).is_ok_and(is_fixture));
    }
    let status = |name: &String| Ok(packs::status(pack, name)?.name().into());
    let statuses = arguments.status.iter().map(status).collect::<Result<Vec<_>, Failure>>()?;
    let steer = if arguments.player { Steer::Player } else { Steer::Direct };
    let traveller = |name: &str| Traveller {
        body_type: name.into(),
        statuses: statuses.clone(),
        steer,
        aids: arguments.aids.clone(),
        at: from.position.into(),
        yaw: from.yaw,
    };
    Ok(names.into_iter().map(traveller).collect())
}

/// An answer would mislead if it were taken to be under a status that does nothing to that type.
fn note_unaffected_types(travellers: &[Traveller], pack: Pack<'_>, console: &mut Console<'_>) {
    let names = travellers.first().into_iter().flat_map(|traveller| &traveller.statuses);
    for status in names.filter_map(|name| pack.status(name.as_str()).ok()) {
        let bodies = travellers.iter().filter_map(|traveller| pack.body(traveller.body_type.as_str()).ok());
        let spared = Vec::from_iter(bodies.filter(|body| !status.applies_to(body)).map(|body| body.name()));
        if !spared.is_empty() {
            let (status, spared) = (status.name(), words::abbreviated_list(spared));
            console.print_status(format_args!("note: the status `{status}` does not apply to {spared}"));
        }
    }
}

fn load(level: Level<'_>, pack: &Generation, tick_rate: u32) -> Result<Course, Failure> {
    let scene = Scene::of_level(level.name(), Span::default(), 0, tick_rate).ok_or(Failure::Reported)?;
    let run = Run::new(Arc::new(scene), pack.clone(), WorldKind::Solids).map_err(|faults| {
        Failure::Invalid(faults.into_iter().map(|fault| fault.message).next().unwrap_or_default())
    })?;
    Ok(Course::new(&run.now, pack.clone()))
}

/// Writes the witnesses, if a folder was named for them.
struct Witnesses<'a> {
    folder: Option<&'a Path>,
    level: &'a str,
    from: &'a str,
    course: &'a Course,
    files: &'a dyn Files,
}

impl Witnesses<'_> {
    fn row<'s>(
        &self,
        traveller: &'s Traveller,
        survey: &'s Survey,
        markers: &[Marker<'_>],
    ) -> Result<Row<'s>, Failure> {
        let answer = |(answer, marker): (&'s Answer, &Marker<'_>)| match answer {
            Answer::Reached(route) => {
                let deed = format!("gets to `{}`", marker.name);
                Ok((answer, self.write(traveller, route, marker.name, Some(marker.name), &deed)?))
            }
            Answer::NoWayFound(_) | Answer::Undecided(_) => Ok((answer, None)),
        };
        let hazards = |findings: &[Finding], noun: &str, deed: &str| -> Result<Vec<Hazard>, Failure> {
            let hazard = |(number, finding): (u32, &Finding)| {
                let witness =
                    self.write(traveller, &finding.route, &format!("{noun}-{number}"), None, deed)?;
                Ok(Hazard { at: finding.at, witness })
            };
            (1..).zip(findings).map(hazard).collect()
        };
        Ok(Row {
            body_type: &traveller.body_type,
            answers: survey.answers.iter().zip(markers).map(answer).collect::<Result<_, Failure>>()?,
            leaks: hazards(&survey.leaks, "leak", "falls out of the level")?,
            traps: hazards(&survey.traps, "trap", "gets to a place with no way found back")?,
            notes: &survey.notes,
        })
    }

    /// Returns the path of the file that it wrote.
    fn write(
        &self,
        traveller: &Traveller,
        route: &Route,
        suffix: &str,
        marker: Option<&str>,
        deed: &str,
    ) -> Result<Option<String>, Failure> {
        let Some(folder) = self.folder else { return Ok(None) };
        let path = folder.join(format!("{}-{suffix}{SUFFIX}", traveller.body_type));
        let files = self.files;
        if files.stamp(&path).is_ok()
            && !start_of(&path, files).starts_with(format!("# {WITNESS_MARK}").as_bytes())
        {
            return Err(Failure::Usage(format!(
                "cannot write `{}`: it exists, and is not a witness",
                path.display()
            )));
        }
        let title = format!("{WITNESS_MARK} from `{}`, `{}` {deed}.", self.from, traveller.body_type);
        let text = write_witness(self.level, self.course, traveller, route, marker, &title);
        let written = files.replace_quickly(&path, text.as_bytes());
        written.map_err(|error| Failure::file("write", &path, &error))?;
        Ok(Some(path.display().to_string()))
    }
}
