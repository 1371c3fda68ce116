//! Tests one expectation against the state of the scene, and reports each way in which it fails.

use std::fmt::Display;

use bodyc_sim::{BodyView, Hit, Thing, Vec3};

use super::descriptions;
use super::number_format::{rounded, vector};
use super::state::SceneState;
use crate::diagnostic::{Code, Culprit, Diagnostic, TypeValue, words};
use crate::language::scene::{Expectation, ExpectedNumber, ExpectedVector, Located};
use crate::source::Span;

const AT: [&str; 3] = ["at.x", "at.y", "at.z"];
const VELOCITY: [&str; 3] = ["velocity.x", "velocity.y", "velocity.z"];
const NORMAL: [&str; 3] = ["normal.x", "normal.y", "normal.z"];

/// One way in which an expectation does not hold.
struct Mismatch {
    line: Span,
    /// What was expected, to follow the word "expected" in the message.
    claim: String,
    /// What was found, to follow the word "but" in the message.
    fact: String,
    label: String,
    /// The value of the subject's type that is to blame, if there is one.
    value: Option<TypeValue>,
}

/// Collects the mismatches of one expectation at one tick.
struct ExpectationCheck<'a> {
    now: &'a SceneState,
    expected: &'a Located<Expectation>,
    subject: &'a str,
    mismatches: Vec<Mismatch>,
}

impl SceneState {
    /// Tests an expectation now. Returns the error if it fails, and `None` if it holds.
    pub(super) fn test_expectation(&self, expected: &Located<Expectation>) -> Option<Diagnostic> {
        let subject = expected.subject().or(expected.query.as_deref())?;
        let mut check = ExpectationCheck { now: self, expected, subject, mismatches: Vec::new() };
        let answer = expected.query.as_deref().and_then(|name| self.answers.get(name));
        match answer {
            Some((_, hit)) => check.check_answer(hit.as_ref()),
            None => check.check_thing(self.instance.thing(subject)),
        }
        let mut mismatches = check.mismatches;
        mismatches.sort_by_key(|mismatch| mismatch.line.start);
        let Mismatch { claim, fact, .. } = mismatches.first()?;
        let message = match expected.until {
            Some(last) => format!("expected {claim} until tick {last}, but at tick {} {fact}", self.tick),
            None => format!("expected {claim} at tick {}, but {fact}", self.tick),
        };
        let error = mismatches.chunk_by(|one, other| one.line == other.line).fold(
            Diagnostic::new(Code::FailedExpectation, message),
            |error, same| {
                let labels = same.iter().take(3).map(|mismatch| mismatch.label.clone()).collect();
                error.label(same[0].line, words::joined(labels, "and"))
            },
        );
        let blamed = mismatches.iter().find_map(|mismatch| mismatch.value.clone());
        let error = Diagnostic { culprit: blamed.map(|value| Culprit::Value(value).into()), ..error };
        Some(match answer {
            Some((index, hit)) => self.add_query_notes(error, &self.scene.queries[*index], hit.as_ref()),
            None => self.add_thing_notes(error, self.instance.thing(subject), expected),
        })
    }
}

impl ExpectationCheck<'_> {
    fn check_thing(&mut self, thing: Thing) {
        let expected = self.expected;
        let instance = &self.now.instance;
        let Some((position, velocity)) = instance.motion(thing) else {
            return self.report("body", "be there".to_owned(), "it has been removed".to_owned());
        };
        self.check_position(position);
        self.check_vector(VELOCITY, expected.velocity, velocity);
        self.check_number("speed", expected.speed, velocity.length());
        self.check_number("ground_speed", expected.ground_speed, Vec3 { y: 0.0, ..velocity }.length());
        self.check_yaw(thing);
        self.check_touches(thing);
        if let Ok(solid) = instance.simulation.solid(thing) {
            self.check_flag("asleep", expected.asleep, solid.is_asleep());
        }
        if let Ok(body) = instance.simulation.body(thing) {
            self.check_body(thing, &body);
        }
    }

    fn check_yaw(&mut self, thing: Thing) {
        let Some((expected, yaw)) = self.expected.yaw.zip(self.now.instance.yaw(thing)) else { return };
        let middle = match expected {
            ExpectedNumber::Near(value) => value,
            ExpectedNumber::Between { min: Some(min), max: Some(max) } => min.midpoint(max),
            ExpectedNumber::Between { min, max } => min.or(max).unwrap_or(0.0),
        };
        self.check_number("yaw", Some(expected), yaw - 360.0 * ((yaw - middle) / 360.0).round());
    }

    fn check_body(&mut self, thing: Thing, body: &BodyView<'_>) {
        let expected = self.expected;
        let instance = &self.now.instance;
        let blockage = self.now.history.of(thing).and_then(|thing_history| thing_history.blockage.as_ref());
        self.check_flag("grounded", expected.grounded, body.is_grounded());
        self.check_flag("resizing", expected.resizing, body.is_waiting());
        self.check_flag("alive", expected.alive, body.is_alive());
        self.check_name(
            "stands_on",
            expected.stands_on.as_deref(),
            body.ground().map(|ground| instance.name(ground.thing)),
        );
        self.check_name(
            "stopped_by",
            expected.stopped_by.as_deref(),
            blockage.map(|blockage| instance.name(blockage.blocked.surface.thing)),
        );
        let ground = body.ground();
        let part = ground.and_then(|ground| instance.part_name(ground.thing, ground.part));
        self.check_name("part", expected.part.as_deref(), part);
        let material = instance.material_name(ground.and_then(|ground| ground.material));
        self.check_name("material", expected.material.as_deref(), material);
        self.check_name("mode", expected.mode.as_deref(), Some(body.mode().name()));
        self.check_name("stance", expected.stance.as_deref(), Some(instance.stance_name(body)));
        self.check_name("wears", expected.wears.as_deref(), Some(body.wears().name()));
        self.check_name("rope", expected.rope.as_deref(), Some(descriptions::rope(body)));
        self.check_number("height", expected.height, body.shape().height().into());
        self.check_number("eye_height", expected.eye_height, body.eye_height());
        self.check_number("health", expected.health, body.health());
        self.check_number("breath", expected.breath, body.breath());
        self.check_number("stamina", expected.stamina, body.stamina());
        if let Some(statuses) = &expected.statuses {
            let actual = instance.status_names(body);
            let lacks_one = statuses.iter().any(|status| !actual.contains(&status.as_str()));
            let has_another = actual.iter().any(|status| statuses.iter().all(|listed| listed != status));
            if lacks_one || has_another {
                self.report_value("statuses", "statuses", &list(statuses), &list(&actual));
            }
        }
        let sees = |other: &str| instance.simulation.sees(thing, instance.thing(other)).unwrap_or(false);
        for other in expected.sees.iter().filter(|other| !sees(other)) {
            let (why, path) = self.now.why_unseen(thing, other);
            self.report("sees", format!("see `{other}`"), why);
            if let Some(mismatch) = self.mismatches.last_mut() {
                mismatch.value = path.and_then(|path| instance.type_value(thing, path.to_owned()));
            }
        }
        for other in expected.unseen.iter().filter(|other| sees(other)) {
            self.report("unseen", format!("be unable to see `{other}`"), format!("it sees `{other}`"));
        }
    }

    fn check_touches(&mut self, thing: Thing) {
        let expected = self.expected;
        let instance = &self.now.instance;
        let Some(thing_history) = self.now.history.of(thing) else { return };
        let touch = |name: &str| thing_history.touches.get(&instance.thing(name));
        for other in expected.touched.iter().flatten().filter(|other| touch(other).is_none()) {
            self.report("touched", format!("have touched `{other}`"), format!("it never reached `{other}`"));
        }
        let touched_at = |name: &str, tick: u32| format!("it touched `{name}` at tick {tick}");
        for (other, touch) in expected.untouched.iter().filter_map(|other| Some((other, touch(other)?))) {
            self.report("untouched", format!("have kept off `{other}`"), touched_at(other, touch.first_tick));
        }
        if expected.touched.as_ref().is_some_and(Vec::is_empty)
            && let Some((&other, touch)) = thing_history
                .touches
                .iter()
                .filter(|(_, touch)| touch.is_contact)
                .min_by_key(|(_, touch)| touch.first_tick)
        {
            self.report(
                "touched",
                "have touched nothing".to_owned(),
                touched_at(instance.name(other), touch.first_tick),
            );
        }
    }

    fn check_answer(&mut self, hit: Option<&Hit>) {
        let expected = self.expected;
        let instance = &self.now.instance;
        let Some(hit) = hit else {
            if expected.hit != Some(false) {
                let key = if expected.target.is_some() {
                    "target"
                } else if expected.hit.is_some() {
                    "hit"
                } else {
                    "query"
                };
                let target =
                    expected.target.as_ref().map_or("something".to_owned(), |name| format!("`{name}`"));
                self.report(key, format!("hit {target}"), "it hits nothing".to_owned());
            }
            return;
        };
        if expected.hit == Some(false) {
            self.report("hit", "hit nothing".to_owned(), format!("it hits `{}`", instance.name(hit.thing)));
        }
        self.check_name("target", expected.target.as_deref(), Some(instance.name(hit.thing)));
        self.check_name("part", expected.part.as_deref(), instance.part_name(hit.thing, hit.part));
        self.check_name("material", expected.material.as_deref(), instance.material_name(hit.material));
        self.check_number("distance", expected.distance, hit.distance);
        self.check_number("depth", expected.depth, hit.depth);
        self.check_vector(NORMAL, expected.normal, hit.normal);
        self.check_position(hit.point);
    }

    fn check_position(&mut self, position: Vec3) {
        match (self.expected.at, self.expected.marker.as_ref().zip(self.expected.radius)) {
            (Some(ExpectedVector::All(at)), Some((marker, radius))) => {
                let distance = (position - Vec3::from(at)).length();
                if distance > radius {
                    let fact = format!("it is {} m from it, at {}", rounded(distance, 3), vector(position));
                    self.report("at", format!("be within {radius} m of `{marker}`"), fact);
                }
            }
            (at, _) => self.check_vector(AT, at, position),
        }
        for (axis, found) in position.to_array().into_iter().enumerate() {
            let [min, max] =
                [self.expected.min, self.expected.max].map(|corner| corner.map(|point| point[axis]));
            self.check_range("min", AT[axis], ExpectedNumber::Between { min, max: None }, found);
            self.check_range("max", AT[axis], ExpectedNumber::Between { min: None, max }, found);
        }
    }

    fn check_vector(&mut self, keys: [&str; 3], expected: Option<ExpectedVector>, found: Vec3) {
        let each = expected.into_iter().flat_map(ExpectedVector::each).zip(found.to_array()).zip(keys);
        for ((expected, found), key) in each {
            self.check_number(key, expected, found);
        }
    }

    fn check_number(&mut self, key: &str, expected: Option<ExpectedNumber>, found: f64) {
        if let Some(expected) = expected {
            self.check_range(key, key, expected, found);
        }
    }

    /// Tests one number. `key` is the key to point at in the file, and `path` is the value's name in the
    /// message.
    fn check_range(&mut self, key: &str, path: &str, expected: ExpectedNumber, found: f64) {
        let within = self.expected.within;
        let (min, max) = expected.range(within);
        // A pack holds 32-bit numbers, so a height of 1.8 is not quite 1.8.
        let slack = |bound: f64| 1e-6 + bound.abs() * f64::from(f32::EPSILON);
        let fits = |value: f64| {
            min.is_none_or(|min| value >= min - slack(min)) && max.is_none_or(|max| value <= max + slack(max))
        };
        if fits(found) {
            return;
        }
        let claim = match expected {
            ExpectedNumber::Near(value) => format!("{value} ± {within}"),
            ExpectedNumber::Between { min: Some(min), max: Some(max) } => format!("from {min} to {max}"),
            ExpectedNumber::Between { min: Some(min), .. } => format!("at least {min}"),
            ExpectedNumber::Between { max, .. } => format!("at most {}", max.unwrap_or_default()),
        };
        // Show enough decimal places that the rounded value also fails the expectation.
        let shown = (3..9).map(|places| rounded(found, places)).find(|&value| !fits(value)).unwrap_or(found);
        self.report_value(key, path, &claim, &shown);
    }

    fn check_flag(&mut self, key: &str, expected: Option<bool>, found: bool) {
        if expected == Some(!found) {
            self.report_value(key, key, &!found, &found);
        }
    }

    fn check_name(&mut self, key: &str, expected: Option<&str>, found: Option<&str>) {
        if let Some(expected) = expected.filter(|&expected| Some(expected) != found) {
            self.report_value(
                key,
                key,
                &format!("`{expected}`"),
                &found.map_or("nothing".to_owned(), |name| format!("`{name}`")),
            );
        }
    }

    /// Records that the value at `path` is not the expected one.
    fn report_value(&mut self, key: &str, path: &str, expected: &dyn Display, found: &dyn Display) {
        let claim = format!("`{path}` of `{}` to be {expected}", self.subject);
        self.mismatches.push(Mismatch {
            line: self.expected.line(key),
            claim,
            fact: format!("it is {found}"),
            label: format!("`{path}` is {found}"),
            value: self.value_to_blame(key),
        });
    }

    /// Records a mismatch that is not about one value. `action` follows "expected `subject` to".
    fn report(&mut self, key: &str, action: String, fact: String) {
        self.mismatches.push(Mismatch {
            line: self.expected.line(key),
            claim: format!("`{}` to {action}", self.subject),
            label: fact.clone(),
            fact,
            value: self.value_to_blame(key),
        });
    }

    fn value_to_blame(&self, key: &str) -> Option<TypeValue> {
        self.now.value_to_blame(self.now.instance.thing(self.expected.subject()?), self.expected, key)
    }
}

fn list(names: &[impl Display]) -> String {
    if names.is_empty() { "empty".to_owned() } else { words::abbreviated_list(names) }
}
