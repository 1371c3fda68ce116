//! Counts how many of a scene's expectations held, for `sim` and `test`.

use std::fmt;

use bodyc_runtime::Generation;

use crate::compiler::{Compiler, Progress};
use crate::diagnostic::{Diagnostic, words};
use crate::reach;
use crate::scene::{Adviser, Run, Verdict};

/// How many expectations held, and how many did not.
#[derive(Clone, Copy, Default)]
pub struct SceneScore {
    pub held: usize,
    pub failed: usize,
}

impl SceneScore {
    /// Tests the `[[reach]]` tables of a scene that has ended. Returns its whole score, and all its diagnostics.
    pub fn of(
        run: &Run,
        pack: &Generation,
        compiler: &Compiler,
        progress: &dyn Progress,
    ) -> (SceneScore, Vec<Diagnostic>) {
        let unreached = reach::test_scene(&run.now, pack, progress);
        let failed =
            run.verdicts().iter().filter(|&&verdict| verdict != Verdict::Held).count() + unreached.len();
        let held = run.verdicts().len() + run.now.scene.reaches.len() - failed;
        let mut diagnostics = [run.diagnostics(), &unreached].concat();
        let scene = &run.now.scene;
        Adviser { scene, scene_sources: compiler.sources(), compiler, pack: pack.pack() }
            .add_help(&mut diagnostics);
        (SceneScore { held, failed }, diagnostics)
    }
}

impl fmt::Display for SceneScore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let all = words::counted(self.held + self.failed, "expectation");
        match (self.held, self.failed) {
            (0, 0) => f.write_str("it expects nothing"),
            (_, 0) => write!(f, "{all} held"),
            (_, failed) => write!(f, "{} of {all} did not hold", words::grouped(failed)),
        }
    }
}
