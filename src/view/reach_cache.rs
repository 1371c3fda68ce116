//! A page's question about who can get where, and the search that answered it.

use std::sync::{Arc, Mutex};

use serde::Deserialize;

use crate::language::scene::Aid;
use crate::reach::{Answer, Course, Route, Survey, Traveller};

#[derive(Clone, Deserialize, PartialEq)]
pub struct ReachSubject {
    pub scene: String,
    pub body: String,
    /// The marker that the body starts at.
    pub from: String,
    #[serde(default)]
    pub is_player: bool,
    #[serde(default)]
    pub statuses: Vec<String>,
    #[serde(default)]
    pub aids: Vec<Aid>,
}

/// The latest search in one scene, which the request for a witness uses again.
pub type ReachCache = Mutex<Option<(ReachSubject, Arc<Searched>)>>;

pub struct Searched {
    pub course: Course,
    pub traveller: Traveller,
    /// The name of each of the survey's goals.
    pub markers: Vec<String>,
    pub survey: Survey,
}

impl Searched {
    /// The route of each row of the page's list, if it has one: the markers, the leaks and the traps.
    pub fn routes(&self) -> impl Iterator<Item = Option<&Route>> {
        let Survey { answers, leaks, traps, .. } = &self.survey;
        let to_markers =
            answers.iter().map(|answer| if let Answer::Reached(route) = answer { Some(route) } else { None });
        to_markers.chain(leaks.iter().chain(traps).map(|finding| Some(&finding.route)))
    }
}
