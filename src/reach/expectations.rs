//! Tests the `[[reach]]` tables of a scene.

use bodyc_runtime::{Generation, Id};
use bodyc_sim::Steer;

use super::course::{Course, Goal};
use super::survey::{Answer, DEFAULT_BUDGET, Question, Scope};
use super::traveller::Traveller;
use crate::compiler::Progress;
use crate::diagnostic::{Code, Culprit, Diagnostic, TypeValue};
use crate::language::scene::{Located, SceneReach, SteerMode};
use crate::scene::{SceneState, rounded, simulation_error, vector};

/// Tests each `[[reach]]` against the scene as it is now. Returns an error for each that fails.
pub fn test_scene(scene: &SceneState, pack: &Generation, progress: &dyn Progress) -> Vec<Diagnostic> {
    let mut untested = Vec::from_iter(&scene.scene.reaches);
    if untested.is_empty() {
        return Vec::new();
    }
    let course = &Course::new(scene, pack.clone());
    let mut failures = Vec::new();
    while let Some(first) = untested.first() {
        // One search answers all the tables that ask about one body from one place.
        let traveller = traveller_of(first);
        let tests = Vec::from_iter(untested.extract_if(.., |test| traveller_of(test) == traveller));
        let goals = Vec::from_iter(tests.iter().map(|test| Goal { at: test.to.into(), radius: test.radius }));
        let question = Question { course, goals: &goals, scope: Scope::Goals, budget: DEFAULT_BUDGET };
        match question.survey(&traveller, progress) {
            Ok(survey) => failures.extend(
                tests
                    .iter()
                    .zip(&survey.answers)
                    .filter_map(|(test, answer)| judge(test, answer, course, scene)),
            ),
            Err(error) => {
                failures.extend(tests.iter().map(|test| simulation_error(error, "this `reach`", test.span)))
            }
        }
    }
    failures.sort_by_key(|failure| failure.span().map(|span| span.start));
    failures
}

fn traveller_of(test: &SceneReach) -> Traveller {
    Traveller {
        body_type: test.r#type.as_str().into(),
        statuses: test.statuses.iter().map(|status| status.as_str().into()).collect(),
        steer: if test.steer == SteerMode::Player { Steer::Player } else { Steer::Direct },
        aids: test.aids.clone(),
        at: test.from.into(),
        yaw: test.yaw,
    }
}

fn judge(
    test: &Located<SceneReach>,
    answer: &Answer,
    course: &Course,
    scene: &SceneState,
) -> Option<Diagnostic> {
    let place = |name: &Option<String>, at: [f64; 3]| {
        name.as_ref().map_or(vector(at.into()), |name| format!("`{name}`"))
    };
    let (from, to) = (place(&test.from_marker, test.from), place(&test.to_marker, test.to));
    let verb = if test.reached { "to reach" } else { "not to reach" };
    let failure = |fact: &str, label: &str| {
        let message = format!("expected `{}` {verb} {to} from {from}, but {fact}", test.r#type);
        Diagnostic::new(Code::FailedExpectation, message).label(test.line("to"), label)
    };
    match answer {
        Answer::Reached(_) if test.reached => None,
        Answer::NoWayFound(_) if !test.reached => None,
        Answer::Reached(route) => {
            let seconds = rounded(route.controls.len() as f64 * course.settings.tick_length(), 1);
            let error =
                failure("it does", "it gets here").note(format!("the way that was found takes {seconds} s"));
            Some(error.help("to watch it, open the scene in `bodyc view`, and choose this body under Reach"))
        }
        Answer::NoWayFound(blocker) => {
            let error = failure("no way was found", "it does not get here").note(blocker.describe(course));
            let value = blocker.path.clone().map(|path| TypeValue {
                body: String::new(),
                own_type: Id::of(&test.r#type),
                statuses: test.statuses.iter().map(|status| Id::of(status)).collect(),
                path,
            });
            let error = Diagnostic { culprit: value.map(|value| Culprit::Value(value).into()), ..error };
            let object = blocker.thing.and_then(|thing| scene.instance.object(thing));
            let is_own = |span| span != scene.scene.settings.line("level");
            Some(match object.filter(|object| is_own(object.span)) {
                Some(object) => error.label(object.span, "this is in its way"),
                None => error,
            })
        }
        Answer::Undecided(reason) => Some(failure("that is undecided", "").note(reason.clone())),
    }
}
