//! Writes a route as an ordinary scene, which expects what the route claims.

use std::collections::BTreeMap;

use bodyc_sim::{Mode, Steer};
use serde::Serialize;

use super::course::Course;
use super::route::{Claim, Route};
use super::traveller::{Control, Traveller};
use crate::language::scene::DEFAULT_TICK_RATE;

#[derive(Serialize)]
struct Scene<'a> {
    level: &'a str,
    ticks: u64,
    tick_rate: Option<u32>,
    body: BTreeMap<&'a str, Body<'a>>,
    expect: [Expectation<'a>; 1],
    event: Vec<Event<'a>>,
}

#[derive(Serialize)]
struct Body<'a> {
    r#type: &'a str,
    at: [f64; 3],
    yaw: f64,
    steer: &'a str,
}

#[derive(Default, Serialize)]
struct Event<'a> {
    tick: u64,
    body: &'a str,
    remove: Option<bool>,
    add_status: Option<Vec<&'a str>>,
    yaw: Option<f64>,
    r#move: Option<Vec<f64>>,
    hold: Option<Vec<&'a str>>,
}

#[derive(Default, Serialize)]
struct Expectation<'a> {
    body: &'a str,
    at: Option<Place<'a>>,
    within: Option<f64>,
    alive: Option<bool>,
    mode: Option<&'a str>,
    grounded: Option<bool>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Place<'a> {
    Marker(&'a str),
    Near([f64; 3]),
    Below { y: AtMost },
}

#[derive(Serialize)]
struct AtMost {
    max: f64,
}

/// The text of a scene in which `traveller` takes `route` through the level. `marker` is the one that it
/// gets to, if any, and `title` is the scene's opening comment.
pub fn write(
    level: &str,
    course: &Course,
    traveller: &Traveller,
    route: &Route,
    marker: Option<&str>,
    title: &str,
) -> String {
    let name = &course.unused_name("traveller");
    let body = Body {
        r#type: &traveller.body_type,
        at: traveller.at.into(),
        yaw: traveller.yaw,
        steer: if traveller.steer == Steer::Player { "player" } else { "direct" },
    };
    let expectation = match route.claim {
        Claim::Reaches(goal) => Expectation {
            body: name,
            at: Some(marker.map_or(Place::Near(goal.at.into()), Place::Marker)),
            within: marker.is_none().then_some(goal.radius),
            alive: Some(true),
            mode: Some(route.mode.name()),
            grounded: (route.mode == Mode::Foot).then_some(true),
        },
        Claim::FallsBelow(max) => {
            Expectation { body: name, at: Some(Place::Below { y: AtMost { max } }), ..Expectation::default() }
        }
    };
    let scene = Scene {
        level,
        ticks: u64::from(route.entry.wait) + route.controls.len() as u64,
        tick_rate: Some(course.settings.tick_rate).filter(|&rate| rate != DEFAULT_TICK_RATE),
        body: [(name.as_str(), body)].into(),
        expect: [expectation],
        event: events(name, course, traveller, route),
    };
    format!(
        "# {title}\n\n{}",
        toml::to_string(&scene).expect("a witness holds only tables, text and numbers")
    )
}

/// An event for each tick at which the input changes.
fn events<'a>(name: &'a str, course: &'a Course, traveller: &'a Traveller, route: &Route) -> Vec<Event<'a>> {
    let remove = |&creature| Event { body: course.name(creature), remove: Some(true), ..Event::default() };
    let mut events = Vec::from_iter(course.creatures.iter().map(remove));
    let pack = course.pack.pack();
    let idle = Control { yaw: traveller.yaw, ..Control::default() };
    let controls = std::iter::repeat_n(&idle, route.entry.wait as usize).chain(&route.controls);
    let buttons = |control: &Control| {
        let all = [(control.jump, "jump"), (control.crouch, "crouch"), (control.sprint, "sprint")];
        Vec::from_iter(all.into_iter().filter_map(|(is_held, name)| is_held.then_some(name)))
    };
    let mut last = &idle;
    for (tick, control) in (0..).zip(controls) {
        let statuses = match tick {
            0 => Vec::from_iter(traveller.statuses.iter().map(|status| status.as_str())),
            _ => route
                .entry
                .renewed_at(tick)
                .filter_map(|status| Some(pack.status(status).ok()?.name()))
                .collect(),
        };
        if control != last || !statuses.is_empty() {
            let wish = control.wish;
            events.push(Event {
                tick,
                body: name,
                remove: None,
                add_status: (!statuses.is_empty()).then_some(statuses),
                yaw: (control.yaw != last.yaw).then_some(control.yaw),
                r#move: (wish != last.wish)
                    .then(|| if wish.y == 0.0 { vec![wish.x, wish.z] } else { wish.to_array().into() }),
                hold: Some(buttons(control)).filter(|held| *held != buttons(last)),
            });
        }
        last = control;
    }
    events
}
