//! `bodyc test`: runs a project's scenes in parallel, and checks their expectations.

use std::time::Instant;

use bodyc_runtime::Generation;
use rayon::prelude::*;

use super::arguments::Test;
use super::command_context::Console;
use super::failure::{CommandResult, Failure};
use super::overwrite_guard::Inputs;
use super::packs;
use super::paths::project_relative;
use super::scene_score::SceneScore;
use crate::compiler::{
    Compiler, LoadedScene, Progress, Project, Scenes, holds_types, is_scene_file, settings_above,
};
use crate::diagnostic::{Code, Diagnostic, Format, plain_text, words};
use crate::scene::{Run, WorldKind};

struct SceneResult {
    /// `None` if the scene could not be run.
    score: Option<SceneScore>,
    diagnostics: Vec<Diagnostic>,
}

pub fn run(arguments: &Test, console: &mut Console<'_>) -> CommandResult {
    let start = Instant::now();
    let reporting = &arguments.reporting;
    let mut compiler = console.compile(project(arguments, console)?);
    let path = arguments.destination.output.as_deref();
    let output = console.report_output(path, reporting.format, Inputs::Project(&compiler))?;
    let pack = packs::bake(&mut compiler)?;
    let results: Vec<SceneResult> = pack.map_or_else(Vec::new, |pack| {
        let progress = console.progress();
        progress.begin_slow("Running scenes", compiler.scenes().len());
        compiler
            .scenes()
            .par_iter()
            .map(|scene| run_scene(scene, &pack, arguments.world, &compiler, &*progress))
            .collect()
    });
    let scores = || results.iter().filter_map(|result| result.score);
    let total = SceneScore {
        held: scores().map(|score| score.held).sum(),
        failed: scores().map(|score| score.failed).sum(),
    };
    let mut found: Vec<Diagnostic> = results.iter().flat_map(|result| result.diagnostics.clone()).collect();
    if !compiler.has_errors() && scores().count() == results.len() && total.held + total.failed == 0 {
        found.push(nothing_to_test(results.len()));
    }

    let diagnostics = compiler.with_diagnostics(found);
    let mut lines = String::new();
    if reporting.format == Format::Human {
        let line = |(scene, result): (&LoadedScene, &SceneResult)| {
            let path = plain_text(&scene.file().path);
            match result.score {
                Some(score) if !result.has_errors() => format!("ok      {path}: {score}\n"),
                Some(score) => format!("FAILED  {path}: {score}\n"),
                None => format!("FAILED  {path}: it cannot be run\n"),
            }
        };
        lines.extend(compiler.scenes().iter().zip(&results).map(line));
    }
    match &output {
        Some(output) => console.write_report(output, &lines, &compiler, &diagnostics, reporting.format)?,
        None => {
            console.print(|out| out.write_all(lines.as_bytes()))?;
            console.show(&compiler, &diagnostics);
        }
    }
    let scenes = words::counted(results.len(), "scene");
    let time = words::duration(start.elapsed());
    let failed = results.iter().filter(|result| result.score.is_none() || result.has_errors()).count();
    if failed > 0 {
        console.print_status(format_args!("Test failed in {} of {scenes}.", words::grouped(failed)));
        return Err(Failure::Reported);
    }
    console.fail_on_errors(&diagnostics, reporting.deny_warnings, "Test")?;
    console.print_status(format_args!("Ran {scenes} in {time}: {total}."));
    Ok(())
}

impl SceneResult {
    fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }
}

/// Finds the project and the scenes to test. A path to one scene, or to a folder inside a project that holds only
/// scenes, selects just those.
fn project(Test { content, .. }: &Test, console: &Console<'_>) -> Result<Project, Failure> {
    let project = console.project(content)?;
    let files = console.files;
    let Some(path) = &content.path else { return Ok(project.with_scenes()) };
    if *path != project.root && is_scene_file(&path.to_string_lossy()) {
        return Ok(Project {
            scenes: Scenes::Only(project_relative(&project.root, path, files)?),
            ..project
        });
    }
    match settings_above(&project.root, files)
        .filter(|root| *root != project.root && !holds_types(path, files))
    {
        Some(root) => {
            Ok(Project { scenes: Scenes::Below(project_relative(&root, path, files)?), root, ..project })
        }
        None => Ok(project.with_scenes()),
    }
}

fn run_scene(
    loaded: &LoadedScene,
    pack: &Generation,
    world: WorldKind,
    compiler: &Compiler,
    progress: &dyn Progress,
) -> SceneResult {
    let (score, mut diagnostics) =
        match loaded.scene.clone().map(|scene| Run::new(scene, pack.clone(), world)) {
            Some(Ok(mut run)) => {
                run.finish();
                let (score, diagnostics) = SceneScore::of(&run, pack, compiler, progress);
                (Some(score), diagnostics)
            }
            Some(Err(faults)) => (None, faults),
            None => (None, Vec::new()),
        };
    progress.advance();
    compiler.apply_lints(&mut diagnostics);
    SceneResult { score, diagnostics }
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
