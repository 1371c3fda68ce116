//! The requests that the page can send to `/ask`, and their dispatch. `page/protocol.js` has the types of the
//! responses.

use serde::Deserialize;
use serde_json::json;

use super::binary_response::BinaryResponse;
use super::project_snapshot::ProjectSnapshot;
use super::reach_cache::ReachSubject;
use super::type_preview::{self, PreviewSubject};
use super::{catalogue, problems, reach, recording, render_mesh, values};
use crate::mesh::ClipTime;

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "snake_case")]
pub enum PageRequest {
    Catalogue,
    Problems,
    /// The human figure that is drawn beside each type for scale.
    Reference,
    Figure(PreviewSubject),
    TypeValues {
        name: String,
        #[serde(default)]
        statuses: Vec<String>,
    },
    StatusValues {
        name: String,
    },
    Recording {
        scene: String,
    },
    Reach(ReachSubject),
    /// A recording of the way in one row of the answer to `Reach`.
    Witness {
        subject: ReachSubject,
        row: usize,
    },
    /// A model's drawn mesh or, with `node`, one of its nodes as the artist made it.
    Surface {
        model: String,
        node: Option<String>,
        /// The frame of a clip to draw it in.
        pose: Option<ClipTime>,
    },
}

impl PageRequest {
    pub fn answer(&self, snapshot: &ProjectSnapshot) -> Result<Vec<u8>, String> {
        let mut response = BinaryResponse::default();
        let answer = match self {
            PageRequest::Catalogue => catalogue::of(snapshot.build()?),
            PageRequest::Problems => problems::of(&snapshot.latest),
            PageRequest::Reference => json!({ "mesh": response.add(&render_mesh::person())? }),
            PageRequest::Figure(subject) => type_preview::of(subject, snapshot.build()?, &mut response)?,
            PageRequest::TypeValues { name, statuses } => values::of_type(name, statuses, snapshot.build()?)?,
            PageRequest::StatusValues { name } => values::of_status(name, snapshot.build()?)?,
            PageRequest::Recording { scene } => return recording::of(snapshot.build()?.runnable(scene)?),
            PageRequest::Reach(subject) => {
                reach::of(subject, snapshot.build()?.runnable(&subject.scene)?, &mut response)?
            }
            PageRequest::Witness { subject, row } => {
                return reach::witness(subject, *row, snapshot.build()?.runnable(&subject.scene)?);
            }
            PageRequest::Surface { model, node, pose } => {
                let compilers =
                    [&*snapshot.latest].into_iter().chain(snapshot.good.iter().map(|build| &*build.compiler));
                json!({ "mesh": response.add(&snapshot.models.read(model, node.as_deref(), pose.as_ref(), compilers)?)? })
            }
        };
        Ok(response.finish(answer))
    }
}
