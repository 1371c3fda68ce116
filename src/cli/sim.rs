//! `bodyc sim`: runs one scene, and prints its final state or a trace of every tick.

use std::time::Instant;

use super::arguments::Sim;
use super::command_context::Console;
use super::failure::{CommandResult, Failure};
use super::output::Output;
use super::overwrite_guard::Inputs;
use super::packs;
use super::paths::project_relative;
use super::scene_score::SceneScore;
use crate::compiler::{Project, Scenes};
use crate::diagnostic::{plain_text, words};
use crate::scene::Run;

pub fn run(arguments: &Sim, console: &mut Console<'_>) -> CommandResult {
    let start = Instant::now();
    let path = &arguments.scene;
    let readable = console.files.stamp(path).and_then(|stamp| stamp.require_file());
    readable.and_then(|()| console.files.open(path)).map_err(|error| Failure::file("read", path, &error))?;
    let project = match &arguments.project {
        Some(project) => console.locate(Some(project))?,
        None => Project { only: None, ..console.locate(Some(path))? },
    };
    let scenes = Scenes::Only(project_relative(&project.root, path, console.files)?);
    let mut compiler = console.compile(Project { scenes, cache: arguments.caching.cache(), ..project });

    let output = console.output(&arguments.destination, Inputs::Project(&compiler))?;
    let pack = packs::bake(&mut compiler)?;
    let scene = compiler.scenes().first().and_then(|loaded| loaded.scene.clone());
    let mut score = SceneScore::default();
    let mut found = match scene
        .clone()
        .zip(pack)
        .map(|(scene, pack)| (Run::new(scene, pack.clone(), arguments.world), pack))
    {
        Some((Ok(mut run), pack)) => {
            show(&mut run, arguments.trace, &output, console)?;
            let progress = console.progress();
            progress.begin_slow("Searching", 1);
            let (total, diagnostics) = SceneScore::of(&run, &pack, &compiler, &*progress);
            score = total;
            diagnostics
        }
        Some((Err(faults), _)) => faults,
        None => Vec::new(),
    };
    compiler.apply_lints(&mut found);
    let diagnostics = compiler.with_diagnostics(found);
    console.show(&compiler, &diagnostics);
    if score.failed > 0 {
        console.print_status(format_args!("The scene failed: {score}."));
        return Err(Failure::Reported);
    }
    console.fail_on_errors(&diagnostics, false, "The scene")?;
    let ticks = words::counted(scene.map_or(0, |scene| scene.settings.ticks as usize), "tick");
    console.print_status(format_args!("Ran {ticks} in {}: {score}.", words::duration(start.elapsed())));
    Ok(())
}

fn show(run: &mut Run, has_trace: bool, output: &Output, console: &mut Console<'_>) -> CommandResult {
    console.write(output, |out| {
        if !has_trace {
            run.finish();
            return run.now.summary().try_for_each(|line| writeln!(out, "{}", plain_text(&line)));
        }
        writeln!(out, "{}", run.trace())?;
        while !run.is_over() {
            run.step();
            writeln!(out, "{}", run.trace())?;
        }
        Ok(())
    })?;
    // If the pipe closed early, the scene still runs to its end, so that the exit code is right.
    run.finish();
    Ok(())
}
