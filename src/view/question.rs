//! What the page can ask. `page/protocol.js` has the types of the answers.

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::figure::{self, Sitter};
use super::parcel::Parcel;
use super::snapshot::Snapshot;
use super::{catalogue, problems, shapes, values};

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "snake_case")]
pub enum Question {
    Catalogue,
    Problems,
    /// The person who stands beside everything for scale.
    Reference,
    Figure(Sitter),
    TypeValues {
        name: String,
    },
    StatusValues {
        name: String,
    },
    /// What a model draws, or else one of its nodes as the artist made it.
    Surface {
        model: String,
        node: Option<String>,
    },
}

impl Question {
    /// A question with no answer, such as one about a type that has just been deleted, gets a `refusal`.
    pub fn answer(&self, snapshot: &Snapshot) -> Vec<u8> {
        let mut parcel = Parcel::default();
        match self.try_answer(snapshot, &mut parcel) {
            Ok(answer) => parcel.seal(answer),
            Err(why) => Parcel::default().seal(json!({ "refusal": why })),
        }
    }

    fn try_answer(&self, snapshot: &Snapshot, parcel: &mut Parcel) -> Result<Json, String> {
        match self {
            Question::Catalogue => Ok(catalogue::of(snapshot.build()?)),
            Question::Problems => Ok(problems::of(&snapshot.latest)),
            Question::Reference => Ok(json!({ "mesh": parcel.add(&shapes::person())? })),
            Question::Figure(sitter) => figure::of(sitter, &snapshot.build()?.pack.pack(), parcel),
            Question::TypeValues { name } => values::of_type(name, snapshot.build()?),
            Question::StatusValues { name } => values::of_status(name, snapshot.build()?),
            Question::Surface { model, node } => {
                let compilers =
                    [&*snapshot.latest].into_iter().chain(snapshot.good.iter().map(|it| &*it.compiler));
                Ok(json!({ "mesh": parcel.add(&snapshot.models.read(model, node.as_deref(), compilers)?)? }))
            }
        }
    }
}
