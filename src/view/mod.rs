//! The preview: a web page, and the local server that answers its requests.
//!
//! The command passes each result of the compiler to a [`Preview`], which notifies every open page. A page
//! then requests only what it shows, and each answer is a `BinaryResponse` of JSON and meshes. All geometry
//! is made here; the JavaScript in `page/` only places and draws it.

mod assets;
mod binary_response;
mod catalogue;
mod collision_meshes;
mod expectation_results;
mod model_surfaces;
mod playtest;
mod problem_owner;
mod problems;
mod project_snapshot;
mod reach;
mod reach_cache;
mod recording;
mod render_mesh;
mod render_state;
mod request;
mod scene_result;
mod security;
mod server;
mod type_preview;
mod values;

use std::io;
use std::net::TcpListener;
use std::sync::Arc;

use bodyc_runtime::Generation;
use tokio::sync::watch;

use self::project_snapshot::{GoodBuild, ProjectSnapshot};
use crate::compiler::{Compiler, GenerationProgress};

pub struct Preview(watch::Sender<ProjectSnapshot>);

impl Preview {
    /// Serves the page from its own thread until the process ends.
    pub fn start(listener: TcpListener, compiler: &Compiler) -> io::Result<Preview> {
        let (sender, receiver) = watch::channel(ProjectSnapshot::new(compiler));
        server::start(listener, receiver)?;
        Ok(Preview(sender))
    }

    /// Shows a new result of the compiler. If there is no `pack`, the result's problems are shown over the
    /// last good build.
    pub fn show(&self, compiler: &Compiler, pack: Option<Generation>) {
        let latest = Arc::new(compiler.clone());
        self.0.send_modify(|snapshot| {
            snapshot.revision += 1;
            if let Some(pack) = pack {
                snapshot.good =
                    Some(GoodBuild::new(snapshot.revision, latest.clone(), pack, snapshot.good.as_ref()));
            }
            snapshot.generating = latest.generating();
            snapshot.latest = latest;
        });
    }

    pub fn show_progress(&self, progress: GenerationProgress) {
        self.0.send_if_modified(|snapshot| snapshot.generating.replace(progress) != Some(progress));
    }

    /// Notifies pages if a model's drawn mesh has changed. The compiler ignores such changes, so they are
    /// detected here.
    pub fn check_models(&self) {
        let ProjectSnapshot { models, latest, .. } = self.0.borrow().clone();
        if models.have_changed(&latest) {
            self.0.send_modify(|snapshot| snapshot.models_revision += 1);
        }
    }
}
