//! What the server knows at one moment. An answer is made from one snapshot, whatever is saved meanwhile.

use std::sync::Arc;

use bodyc_runtime::Generation;
use serde_json::{Value as Json, json};

use super::models::Models;
use crate::compiler::Compiler;
use crate::resolve::Graph;

#[derive(Clone)]
pub struct Snapshot {
    /// Counts the compiler's results, and is 0 until the first.
    pub revision: u64,
    pub latest: Arc<Compiler>,
    /// The last result that had no errors.
    pub good: Option<Build>,
    pub models: Arc<Models>,
    /// Counts the changes to models that a page has drawn.
    pub models_revision: u64,
}

#[derive(Clone)]
pub struct Build {
    pub revision: u64,
    pub compiler: Arc<Compiler>,
    pub pack: Generation,
}

impl Snapshot {
    pub fn new(compiler: &Compiler) -> Snapshot {
        let latest = Arc::new(compiler.clone());
        Snapshot { revision: 0, latest, good: None, models: Arc::default(), models_revision: 0 }
    }

    /// What a page is told unasked, from which it works out what to ask for.
    pub fn news(&self) -> Json {
        let project = self.latest.project();
        let folder = project.root.file_name().unwrap_or(project.root.as_os_str()).to_string_lossy();
        json!({
            "project": project.only.as_deref().unwrap_or(&folder),
            "revision": self.revision,
            "good": self.good.as_ref().map_or(0, |build| build.revision),
            "models": self.models_revision,
        })
    }

    pub fn build(&self) -> Result<&Build, String> {
        self.good.as_ref().ok_or_else(|| "the project has not yet compiled without errors".to_owned())
    }
}

impl Build {
    pub fn graph(&self) -> &Graph {
        &self.compiler.analysis().expect("what was baked was analysed").graph
    }
}
