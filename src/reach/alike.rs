//! Surveys many types, with one search for all those that move alike.

use std::sync::Arc;

use bodyc_runtime::Id;
use bodyc_sim::{BodyView, Error, Settings, Simulation};
use foldhash::HashMap;

use super::abilities::Outline;
use super::survey::{Question, Survey};
use super::traveller::Traveller;
use super::untried;
use crate::compiler::Progress;

/// The values of a body that a search depends on, as text that is the same only if they are.
struct Signature {
    movement: String,
    /// What matters only if the body is hurt or holds its breath.
    endurance: String,
}

impl Signature {
    fn of(body: &BodyView<'_>, speed: f64, aids: Option<String>) -> Signature {
        let worn = body.wears();
        let stances = worn.stances().filter(|stance| stance.id() != Id::of("corpse"));
        let stances = stances.map(|stance| {
            (stance.id(), stance.shape(), stance.turn(), stance.eye_height(), Outline::of(body, stance.id()))
        });
        let liquids = [Vec::from_iter(worn.swims_in()), Vec::from_iter(worn.breathes_in())];
        let limits =
            (body.scale(), body.step_height(), body.max_slope(), worn.physics().gravity, worn.fall());
        Signature {
            movement: format!(
                "{:?}",
                (Vec::from_iter(stances), worn.movement(), speed, limits, liquids, aids)
            ),
            endurance: format!("{:?}", (body.greatest_health(), worn.breath(), worn.drown_damage())),
        }
    }
}

type Surveys = Vec<Arc<Survey>>;

/// A survey for each of `travellers`, which must differ only in their types. Also returns each distinct survey once.
pub fn survey_all(
    question: &Question<'_>,
    travellers: &[Traveller],
    progress: &dyn Progress,
) -> Result<(Surveys, Surveys), Error> {
    let pack = &question.course.pack;
    let mut empty = Simulation::new(pack.clone(), Settings::default())?;
    let mut known: HashMap<String, Vec<(String, Arc<Survey>)>> = HashMap::default();
    let mut surveys = Vec::new();
    progress.begin_slow("Searching", travellers.len());
    for traveller in travellers {
        let body = traveller.spawn(&mut empty)?;
        traveller.add_statuses(body, &mut empty)?;
        let abilities = traveller.abilities(body, &empty, pack.pack())?;
        let aids = untried::aids(traveller, &abilities);
        let Signature { movement, endurance } =
            Signature::of(&empty.body(body)?, abilities.speed_factor, aids);
        empty.remove(body)?;
        let alike = known.entry(movement).or_default();
        match alike.iter().find(|(other, survey)| !survey.was_harmed || *other == endurance) {
            Some((_, survey)) => surveys.push(Arc::clone(survey)),
            None => {
                let survey = Arc::new(question.survey(traveller, progress)?);
                alike.push((endurance, Arc::clone(&survey)));
                surveys.push(survey);
            }
        }
        progress.advance();
    }
    Ok((surveys, known.into_values().flatten().map(|(_, survey)| survey).collect()))
}
