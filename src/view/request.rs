//! The requests that the page can send to `/ask`, and their dispatch. `page/protocol.js` has the types of the
//! responses.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde_json::json;

use super::binary_response::BinaryResponse;
use super::project_snapshot::ProjectSnapshot;
use super::reach_cache::ReachSubject;
use super::type_preview::{self, PreviewSubject};
use super::{catalogue, problems, reach, recording, render_mesh, scene_result, values};
use crate::mesh::{ClipTime, NodeSelection};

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
        /// The type that it is compared with. If either has too many values to list, those that differ are kept.
        beside: Option<String>,
    },
    StatusValues {
        name: String,
    },
    Recording {
        scene: String,
    },
    /// Whether a scene passes, without its recording.
    SceneResult {
        scene: String,
    },
    Reach(ReachSubject),
    /// A recording of the way in one row of the answer to `Reach`.
    Witness {
        subject: ReachSubject,
        row: usize,
    },
    /// A model's drawn mesh or, with `node`, one of its nodes and that node's copies as the artist made them.
    Surface {
        model: String,
        node: Option<String>,
        /// In place of `node`: just the nodes with these names.
        nodes: Option<BTreeSet<String>>,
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
            PageRequest::TypeValues { name, statuses, beside } => {
                values::of_type(name, statuses, beside.as_deref(), snapshot.build()?)?
            }
            PageRequest::StatusValues { name } => values::of_status(name, snapshot.build()?)?,
            PageRequest::Recording { scene } => return recording::of(snapshot.build()?.runnable(scene)?),
            PageRequest::SceneResult { scene } => {
                json!({ "result": scene_result::of(scene, snapshot.build()?)? })
            }
            PageRequest::Reach(subject) => {
                reach::of(subject, snapshot.build()?.runnable(&subject.scene)?, &mut response)?
            }
            PageRequest::Witness { subject, row } => {
                return reach::witness(subject, *row, snapshot.build()?.runnable(&subject.scene)?);
            }
            PageRequest::Surface { model, node, nodes, pose } => {
                let nodes =
                    nodes.as_ref().map(NodeSelection::Exactly).or(node.as_deref().map(NodeSelection::Named));
                let compilers =
                    [&*snapshot.latest].into_iter().chain(snapshot.good.iter().map(|build| &*build.compiler));
                json!({ "mesh": response.add(&snapshot.models.read(model, nodes, pose.as_ref(), compilers)?)? })
            }
        };
        Ok(response.finish(answer))
    }
}
