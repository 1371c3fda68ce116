//! `bodyc test`.

use std::time::Instant;

use bodyc_runtime::Generation;
use rayon::prelude::*;

use super::arguments::Test;
use super::console::Console;
use super::failure::{Failure, Outcome};
use super::packs;
use super::paths::as_seen_from;
use super::score::Score;
use crate::compiler::{Compiler, LoadedScene, Project, Scenes, holds_types, is_scene_file, settings_above};
use crate::diagnostic::{Code, Diagnostic, Format, plain_text, words};
use crate::scene::{Run, World};

struct Report {
    /// `None` if it could not be run.
    score: Option<Score>,
    diagnostics: Vec<Diagnostic>,
}

pub fn run(arguments: &Test, console: &mut Console<'_>) -> Outcome {
    let (start, reporting) = (Instant::now(), &arguments.reporting);
    let mut compiler = console.compile(project(arguments, console)?);
    let pack = packs::bake(&mut compiler)?;
    let reports: Vec<Report> = pack.map_or_else(Vec::new, |pack| {
        compiler.scenes().par_iter().map(|scene| report(scene, &pack, arguments.world, &compiler)).collect()
    });
    let scores = || reports.iter().filter_map(|report| report.score);
    let total = Score { held: scores().map(|it| it.held).sum(), failed: scores().map(|it| it.failed).sum() };
    let mut found: Vec<Diagnostic> = reports.iter().flat_map(|report| report.diagnostics.clone()).collect();
    if !compiler.has_errors() && scores().count() == reports.len() && total.held + total.failed == 0 {
        found.push(nothing_to_test(reports.len()));
    }

    let diagnostics = compiler.with_diagnostics(found);
    if reporting.format == Format::Human {
        let line = |(scene, report): (&LoadedScene, &Report)| {
            let path = plain_text(&scene.file().path);
            match report.score {
                Some(score) if !report.has_errors() => format!("ok      {path}: {score}\n"),
                Some(score) => format!("FAILED  {path}: {score}\n"),
                None => format!("FAILED  {path}: it cannot be run\n"),
            }
        };
        let lines: String = compiler.scenes().iter().zip(&reports).map(line).collect();
        console.print(|out| out.write_all(lines.as_bytes()))?;
    }
    console.show(&compiler, &diagnostics, reporting.format)?;
    let (scenes, time) = (words::counted(reports.len(), "scene"), words::duration(start.elapsed()));
    let failed = reports.iter().filter(|report| report.score.is_none() || report.has_errors()).count();
    if failed > 0 {
        console.say(format_args!("Test failed in {} of {scenes}.", words::grouped(failed)));
        return Err(Failure::Refused);
    }
    console.verdict(&diagnostics, reporting.deny_warnings, "Test")?;
    console.say(format_args!("Ran {scenes} in {time}: {total}."));
    Ok(())
}

impl Report {
    fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }
}

/// A scene, or a folder of nothing but scenes inside a project, means just those.
fn project(Test { content, .. }: &Test, console: &Console<'_>) -> Result<Project, Failure> {
    let (project, files) = (console.project(content)?, console.files);
    let Some(path) = &content.path else { return Ok(project.with_scenes()) };
    if *path != project.root && is_scene_file(&path.to_string_lossy()) {
        return Ok(Project { scenes: Scenes::Only(as_seen_from(&project.root, path, files)?), ..project });
    }
    match settings_above(&project.root, files)
        .filter(|root| *root != project.root && !holds_types(path, files))
    {
        Some(root) => {
            Ok(Project { scenes: Scenes::Below(as_seen_from(&root, path, files)?), root, ..project })
        }
        None => Ok(project.with_scenes()),
    }
}

fn report(loaded: &LoadedScene, pack: &Generation, world: World, compiler: &Compiler) -> Report {
    let (score, mut diagnostics) =
        match loaded.scene.clone().map(|scene| Run::new(scene, pack.clone(), world)) {
            Some(Ok(mut run)) => {
                run.finish();
                (Some(Score::of(&run)), run.diagnostics().to_vec())
            }
            Some(Err(faults)) => (None, faults),
            None => (None, Vec::new()),
        };
    compiler.apply_lints(&mut diagnostics);
    Report { score, diagnostics }
}

fn nothing_to_test(scenes: usize) -> Diagnostic {
    let (message, help) = match scenes {
        0 => ("there are no scenes here", "write one in a file whose name ends in `.scene.toml`"),
        _ => {
            ("no scene here expects anything", "add an `[[expect]]`, or just watch a scene with `bodyc sim`")
        }
    };
    Diagnostic::new(Code::NoScenes, message).note("a test of nothing would always pass").help(help)
}
