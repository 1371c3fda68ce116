//! Answers the `scene_result` request: what `bodyc test` would say of one scene, in a word or two.

use std::time::{Duration, Instant};

use super::project_snapshot::{GoodBuild, RunnableScene, SceneResult};
use crate::diagnostic::Diagnostic;
use crate::reach;
use crate::scene::{Adviser, Run};

/// A scene may be longer than anyone would wait for.
pub const MAX_RUN_TIME: Duration = Duration::from_secs(10);

/// A level has no result.
pub fn of(path: &str, build: &GoodBuild) -> Result<Option<SceneResult>, String> {
    let runnable = match build.runnable(path) {
        Ok(runnable) if runnable.is_level => return Ok(None),
        Ok(runnable) if !runnable.is_stale => runnable,
        Err(refusal) if !build.has_scene_file(path) => return Err(refusal),
        _ => return Ok(Some(SceneResult::HasErrors)),
    };
    let start = Instant::now();
    Ok(*runnable.result.get_or_init(|| {
        let Ok(mut run) = runnable.start() else { return Some(SceneResult::HasErrors) };
        while !run.is_over() && start.elapsed() < MAX_RUN_TIME {
            run.step();
        }
        let mut diagnostics = [run.diagnostics(), &unreached(&run, runnable)].concat();
        runnable.compiler.apply_lints(&mut diagnostics);
        judge(&run, runnable, &diagnostics)
    }))
}

/// The failures of a scene's `[[reach]]` tables, which are tested only once it has ended.
pub fn unreached(run: &Run, runnable: &RunnableScene) -> Vec<Diagnostic> {
    if run.is_over() { reach::test_scene(&run.now, &runnable.pack, &()) } else { Vec::new() }
}

pub fn adviser<'a>(run: &'a Run, runnable: &'a RunnableScene) -> Adviser<'a> {
    let compiler = &*runnable.compiler;
    Adviser { scene: &run.now.scene, scene_sources: compiler.sources(), compiler, pack: runnable.pack.pack() }
}

/// `diagnostics` are all that the run gave, at the levels that the project sets.
pub fn judge(run: &Run, runnable: &RunnableScene, diagnostics: &[Diagnostic]) -> Option<SceneResult> {
    let scene = &run.now.scene;
    Some(match () {
        () if runnable.is_level => return None,
        () if runnable.is_stale => SceneResult::HasErrors,
        () if diagnostics.iter().any(Diagnostic::is_error) => SceneResult::Fails,
        () if !run.is_over() => SceneResult::CutShort,
        () if scene.expectations.is_empty() && scene.reaches.is_empty() => SceneResult::ExpectsNothing,
        () => SceneResult::Passes,
    })
}
