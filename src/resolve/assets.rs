//! What was found at each path that the content names.

use std::sync::Arc;

use foldhash::HashMap;
use smol_str::SmolStr;

use crate::mesh::Model;

#[derive(Clone, Debug, Default)]
pub struct Assets {
    /// By the path as written, made relative to the project.
    pub places: HashMap<SmolStr, Place>,
    /// By the path as it is on disk.
    pub models: HashMap<SmolStr, Arc<Model>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Place {
    /// The path as it is on disk, which may differ in letter case.
    Found(SmolStr),
    Missing {
        nearest: Option<String>,
    },
    /// Something is there, but it cannot be used, for this reason.
    Unusable(String),
}

impl Assets {
    pub fn is_same(&self, other: &Assets) -> bool {
        let has = |(path, model)| other.models.get(path).is_some_and(|theirs| Arc::ptr_eq(model, theirs));
        self.places == other.places && self.models.len() == other.models.len() && self.models.iter().all(has)
    }
}

impl Place {
    pub fn found(&self) -> Option<&SmolStr> {
        if let Place::Found(path) = self { Some(path) } else { None }
    }
}
