//! `bodyc sim`.

use std::path::{Component, Path};
use std::time::Instant;

use super::arguments::Sim;
use super::console::{Console, Failure, Outcome};
use super::test::{Score, generation};
use crate::compiler::{Compiler, Project, Scenes, Suspects};
use crate::diagnostic::{Format, plain_text, words};
use crate::scene::Run;
use crate::source::Files;

pub fn run(arguments: &Sim, console: &mut Console<'_>) -> Outcome {
    let (start, path) = (Instant::now(), &arguments.scene);
    let readable = console.files.stamp(path).and_then(|stamp| stamp.require_file());
    readable.and_then(|()| console.files.open(path)).map_err(|error| Failure::file("read", path, &error))?;
    let project = match &arguments.project {
        Some(project) => console.project(Some(project), None)?,
        None => Project { only: None, ..console.project(Some(path), None)? },
    };
    let scenes = Scenes::Only(as_seen_from(&project.root, path, console.files)?);
    let mut compiler = Compiler::new(Project { scenes, ..project });
    console.update(&mut compiler, &Suspects::default());

    let pack = generation(&mut compiler)?;
    let scene = compiler.scenes().first().and_then(|it| it.scene.clone());
    let mut score = Score::default();
    let mut found = match scene.clone().zip(pack).map(|(scene, pack)| Run::new(scene, pack, arguments.world))
    {
        Some(Ok(mut run)) => {
            show(&mut run, arguments.trace, console)?;
            score = Score::of(&run);
            run.diagnostics().to_vec()
        }
        Some(Err(faults)) => faults,
        None => Vec::new(),
    };
    compiler.apply_lints(&mut found);
    let diagnostics = compiler.with_diagnostics(found);
    console.show(&compiler, &diagnostics, Format::Human)?;
    if score.failed > 0 {
        console.say(format_args!("The scene failed: {score}."));
        return Err(Failure::Refused);
    }
    console.verdict(&diagnostics, false, "The scene")?;
    let ticks = words::counted(scene.map_or(0, |it| it.setting.ticks as usize), "tick");
    console.say(format_args!("Ran {ticks} in {}: {score}.", words::duration(start.elapsed())));
    Ok(())
}

fn show(run: &mut Run, has_trace: bool, console: &mut Console<'_>) -> Outcome {
    console.print(|out| {
        if !has_trace {
            run.finish();
            return run.summary().try_for_each(|line| writeln!(out, "{}", plain_text(&line)));
        }
        writeln!(out, "{}", run.trace())?;
        while !run.is_over() {
            run.step();
            writeln!(out, "{}", run.trace())?;
        }
        Ok(())
    })?;
    // A reader that has had enough does not change the verdict.
    run.finish();
    Ok(())
}

/// How a file at the top of the project at `root` would write `path`.
pub fn as_seen_from(root: &Path, path: &Path, files: &dyn Files) -> Result<String, Failure> {
    let real = |path: &Path| {
        let path = if path.as_os_str().is_empty() { Path::new(".") } else { path };
        files.real_path(path).map_err(|error| Failure::file("read", path, &error))
    };
    // A scene that is a link goes by its own name.
    let target = match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) => real(folder)?.join(name),
        _ => real(path)?,
    };
    let root = real(root)?;
    let shared =
        root.components().zip(target.components()).take_while(|(ours, theirs)| ours == theirs).count();
    let up = root.components().skip(shared).map(|_| Component::ParentDir);
    let steps: Option<Vec<&str>> = match (shared, root.has_root()) {
        (0, true) => target.to_str().map(|other_drive| vec![other_drive]),
        _ => up.chain(target.components().skip(shared)).map(|step| step.as_os_str().to_str()).collect(),
    };
    steps
        .map(|steps| steps.join("/"))
        .ok_or_else(|| Failure::Usage(format!("`{}` is not UTF-8", path.display())))
}
