//! Holds an expectation against what is so.

use std::fmt::Display;

use bodyc_sim::{BodyView, Hit, Thing, Vec3};

use super::account;
use super::moment::Moment;
use super::numbers::rounded;
use crate::diagnostic::{Code, Diagnostic, words};
use crate::language::scene::{Axes, Expectation, Stated, Wanted};
use crate::source::Span;

const AT: [&str; 3] = ["at.x", "at.y", "at.z"];
const VELOCITY: [&str; 3] = ["velocity.x", "velocity.y", "velocity.z"];
const NORMAL: [&str; 3] = ["normal.x", "normal.y", "normal.z"];

/// One way in which an expectation does not hold.
struct Miss {
    line: Span,
    /// Follows "expected".
    claim: String,
    /// Follows "but".
    fact: String,
    label: String,
}

struct Judge<'a> {
    now: &'a Moment,
    wanted: &'a Stated<Expectation>,
    subject: &'a str,
    misses: Vec<Miss>,
}

impl Moment {
    /// `None` if it holds.
    pub(super) fn judge(&self, wanted: &Stated<Expectation>) -> Option<Diagnostic> {
        let subject = wanted.subject().or(wanted.query.as_deref())?;
        let mut judge = Judge { now: self, wanted, subject, misses: Vec::new() };
        let answer = wanted.query.as_deref().and_then(|name| self.answers.get(name));
        match answer {
            Some((_, hit)) => judge.answer(hit.as_ref()),
            None => judge.thing(self.stage.thing(subject)),
        }
        let mut misses = judge.misses;
        misses.sort_by_key(|miss| miss.line.start);
        let Miss { claim, fact, .. } = misses.first()?;
        let message = match wanted.until {
            Some(last) => format!("expected {claim} until tick {last}, but at tick {} {fact}", self.tick),
            None => format!("expected {claim} at tick {}, but {fact}", self.tick),
        };
        let error = misses.chunk_by(|one, other| one.line == other.line).fold(
            Diagnostic::new(Code::FailedExpectation, message),
            |error, same| {
                let labels = same.iter().take(3).map(|miss| miss.label.clone()).collect();
                error.label(same[0].line, words::joined(labels, "and"))
            },
        );
        Some(match answer {
            Some((position, hit)) => {
                self.account_for_answer(error, &self.scene.queries[*position], hit.as_ref())
            }
            None => self.account_for_thing(error, self.stage.thing(subject), wanted),
        })
    }
}

impl Judge<'_> {
    fn thing(&mut self, thing: Thing) {
        let (wanted, stage) = (self.wanted, &self.now.stage);
        let Some((place, velocity)) = stage.motion(thing) else {
            return self.fail("body", "be there".to_owned(), "it has been removed".to_owned());
        };
        self.place(place);
        self.vector(VELOCITY, wanted.velocity, velocity);
        self.number("speed", wanted.speed, velocity.length());
        self.number("ground_speed", wanted.ground_speed, Vec3 { y: 0.0, ..velocity }.length());
        self.touches(thing);
        if let Ok(body) = stage.simulation.body(thing) {
            self.body(thing, &body);
        }
    }

    fn body(&mut self, thing: Thing, body: &BodyView<'_>) {
        let (wanted, stage) = (self.wanted, &self.now.stage);
        let stop = self.now.history.of(thing).and_then(|life| life.stop.as_ref());
        self.switch("grounded", wanted.grounded, body.is_grounded());
        self.switch("resizing", wanted.resizing, body.is_waiting());
        self.switch("alive", wanted.alive, body.is_alive());
        self.name("stands_on", wanted.stands_on.as_deref(), body.ground().map(|it| stage.name(it.thing)));
        self.name(
            "stopped_by",
            wanted.stopped_by.as_deref(),
            stop.map(|it| stage.name(it.blocked.surface.thing)),
        );
        self.name("mode", wanted.mode.as_deref(), Some(body.mode().name()));
        self.name("stance", wanted.stance.as_deref(), Some(stage.stance_name(body)));
        self.name("wears", wanted.wears.as_deref(), Some(body.wears().name()));
        self.name("rope", wanted.rope.as_deref(), Some(account::rope(body)));
        self.number("height", wanted.height, body.shape().height().into());
        self.number("eye_height", wanted.eye_height, body.eye_height());
        self.number("health", wanted.health, body.health());
        self.number("breath", wanted.breath, body.breath());
        self.number("stamina", wanted.stamina, body.stamina());
        if let Some(statuses) = &wanted.statuses {
            let has = stage.status_names(body);
            if statuses.iter().any(|it| !has.contains(&it.as_str()))
                || has.iter().any(|it| statuses.iter().all(|own| own != it))
            {
                self.differ("statuses", "statuses", &list(statuses), &list(&has));
            }
        }
        let sees = |other: &str| stage.simulation.sees(thing, stage.thing(other)).unwrap_or(false);
        for other in wanted.sees.iter().filter(|other| !sees(other)) {
            self.fail("sees", format!("see `{other}`"), self.now.why_unseen(thing, other));
        }
        for other in wanted.unseen.iter().filter(|other| sees(other)) {
            self.fail("unseen", format!("be unable to see `{other}`"), format!("it sees `{other}`"));
        }
    }

    fn touches(&mut self, thing: Thing) {
        let (wanted, stage) = (self.wanted, &self.now.stage);
        let Some(life) = self.now.history.of(thing) else { return };
        let touch = |name: &str| life.touches.get(&stage.thing(name));
        for other in wanted.touched.iter().flatten().filter(|other| touch(other).is_none()) {
            self.fail("touched", format!("have touched `{other}`"), format!("it never reached `{other}`"));
        }
        let touched_at = |name: &str, tick: u32| format!("it touched `{name}` at tick {tick}");
        for (other, touch) in wanted.untouched.iter().filter_map(|other| Some((other, touch(other)?))) {
            self.fail("untouched", format!("have kept off `{other}`"), touched_at(other, touch.first_tick));
        }
        if wanted.touched.as_ref().is_some_and(Vec::is_empty)
            && let Some((&other, touch)) =
                life.touches.iter().filter(|(_, it)| it.is_contact).min_by_key(|(_, it)| it.first_tick)
        {
            self.fail(
                "touched",
                "have touched nothing".to_owned(),
                touched_at(stage.name(other), touch.first_tick),
            );
        }
    }

    fn answer(&mut self, hit: Option<&Hit>) {
        let (wanted, stage) = (self.wanted, &self.now.stage);
        let Some(hit) = hit else {
            if wanted.hit != Some(false) {
                let key = if wanted.target.is_some() {
                    "target"
                } else if wanted.hit.is_some() {
                    "hit"
                } else {
                    "query"
                };
                let target = wanted.target.as_ref().map_or("something".to_owned(), |it| format!("`{it}`"));
                self.fail(key, format!("hit {target}"), "it hits nothing".to_owned());
            }
            return;
        };
        if wanted.hit == Some(false) {
            self.fail("hit", "hit nothing".to_owned(), format!("it hits `{}`", stage.name(hit.thing)));
        }
        self.name("target", wanted.target.as_deref(), Some(stage.name(hit.thing)));
        self.name("part", wanted.part.as_deref(), stage.part_name(hit.thing, hit.part));
        self.number("distance", wanted.distance, hit.distance);
        self.number("depth", wanted.depth, hit.depth);
        self.vector(NORMAL, wanted.normal, hit.normal);
        self.place(hit.point);
    }

    fn place(&mut self, place: Vec3) {
        self.vector(AT, self.wanted.at, place);
        for (axis, found) in place.to_array().into_iter().enumerate() {
            let [min, max] = [self.wanted.min, self.wanted.max].map(|corner| corner.map(|it| it[axis]));
            self.measure("min", AT[axis], Wanted::Between { min, max: None }, found);
            self.measure("max", AT[axis], Wanted::Between { min: None, max }, found);
        }
    }

    fn vector(&mut self, keys: [&str; 3], wanted: Option<Axes>, found: Vec3) {
        let each = wanted.into_iter().flat_map(Axes::each).zip(found.to_array()).zip(keys);
        for ((wanted, found), key) in each {
            self.number(key, wanted, found);
        }
    }

    fn number(&mut self, key: &str, wanted: Option<Wanted>, found: f64) {
        wanted.into_iter().for_each(|wanted| self.measure(key, key, wanted, found));
    }

    /// `key` is where it is written, and `path` is what it is about.
    fn measure(&mut self, key: &str, path: &str, wanted: Wanted, found: f64) {
        let within = self.wanted.within;
        let (min, max) = match wanted {
            Wanted::Near(value) => (Some(value - within), Some(value + within)),
            Wanted::Between { min, max } => (min, max),
        };
        // A pack holds 32-bit numbers, so a height of 1.8 is not quite 1.8.
        let slack = |bound: f64| 1e-6 + bound.abs() * f64::from(f32::EPSILON);
        let fits = |it: f64| {
            min.is_none_or(|min| it >= min - slack(min)) && max.is_none_or(|max| it <= max + slack(max))
        };
        if fits(found) {
            return;
        }
        let claim = match wanted {
            Wanted::Near(value) => format!("{value} ± {within}"),
            Wanted::Between { min: Some(min), max: Some(max) } => format!("from {min} to {max}"),
            Wanted::Between { min: Some(min), .. } => format!("at least {min}"),
            Wanted::Between { max, .. } => format!("at most {}", max.unwrap_or_default()),
        };
        // Rounding must not make it look as if it held.
        let shown = (3..9).map(|places| rounded(found, places)).find(|&it| !fits(it)).unwrap_or(found);
        self.differ(key, path, &claim, &shown);
    }

    fn switch(&mut self, key: &str, wanted: Option<bool>, found: bool) {
        if wanted == Some(!found) {
            self.differ(key, key, &!found, &found);
        }
    }

    fn name(&mut self, key: &str, wanted: Option<&str>, found: Option<&str>) {
        if let Some(wanted) = wanted.filter(|&wanted| Some(wanted) != found) {
            self.differ(
                key,
                key,
                &format!("`{wanted}`"),
                &found.map_or("nothing".to_owned(), |it| format!("`{it}`")),
            );
        }
    }

    fn differ(&mut self, key: &str, path: &str, wanted: &dyn Display, found: &dyn Display) {
        let claim = format!("`{path}` of `{}` to be {wanted}", self.subject);
        self.misses.push(Miss {
            line: self.wanted.line(key),
            claim,
            fact: format!("it is {found}"),
            label: format!("`{path}` is {found}"),
        });
    }

    fn fail(&mut self, key: &str, deed: String, fact: String) {
        self.misses.push(Miss {
            line: self.wanted.line(key),
            claim: format!("`{}` to {deed}", self.subject),
            label: fact.clone(),
            fact,
        });
    }
}

fn list(names: &[impl Display]) -> String {
    if names.is_empty() { "empty".to_owned() } else { words::a_few(names) }
}
