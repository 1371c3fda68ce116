//! Builds a baked level in the simulation, and reports what that refuses, and each body that starts inside a solid
//! or over nothing.

use bodyc_runtime::{Level, Placed, PlacedKind};
use bodyc_sim::{
    BodyView, Bounds, Convex, Error, Filter, Form, Hit, Kind, Mode, Rotation, Simulation, Thing, Vec3,
};
use foldhash::HashMap;

use crate::diagnostic::{Code, Diagnostic, words};
use crate::source::Span;

/// How deep a body may start in a solid, in metres. Generated collision can stand this far off what is drawn.
const TOLERANCE: f64 = 0.05;
/// How far down to look for ground, in metres.
const LONGEST_FALL: f64 = 10_000.0;
const MAX_DIAGNOSTICS: usize = 100;

/// `simulation` must be empty, and is left so. `span_of` says where a placement was written.
pub fn check(
    level: Level<'_>,
    simulation: &mut Simulation,
    span_of: impl Fn(&Placed<'_>) -> Span,
) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    let mut names = HashMap::default();
    let (bodies, others): (Vec<_>, Vec<_>) =
        level.placements().partition(|placed| placed.kind() == PlacedKind::Body);
    let refusal = |placed: &Placed<'_>, error: Error| {
        let code = if error == Error::Full { Code::Limit } else { Code::OutOfRange };
        Diagnostic::new(code, format!("the simulation cannot take `{}`: {error}", placed.name()))
    };
    for placed in &others {
        match simulation.add_blueprint(&placed.blueprint()) {
            Ok(thing) => _ = names.insert(thing, placed.name()),
            Err(error) => diagnostics.push(refusal(placed, error).label(span_of(placed), "")),
        }
    }

    // A body that falls into one of these is caught or sent elsewhere.
    let catchers =
        others.iter().filter(|placed| matches!(placed.kind(), PlacedKind::Liquid | PlacedKind::Portal));
    let catchers = Vec::from_iter(catchers.filter_map(turned_box));
    for placed in &bodies {
        if diagnostics.len() >= MAX_DIAGNOSTICS {
            break;
        }
        let found = match simulation.add_blueprint(&placed.blueprint()) {
            Ok(thing) => {
                let start = Start { placed, thing, simulation, names: &names };
                let body = simulation.body(thing).ok().filter(BodyView::is_active);
                let found =
                    body.and_then(|body| start.buried(&body).or_else(|| start.unsupported(&body, &catchers)));
                _ = simulation.remove(thing);
                found
            }
            Err(error) => Some(refusal(placed, error)),
        };
        diagnostics.extend(found.map(|diagnostic| diagnostic.label(span_of(placed), "")));
    }
    for thing in Vec::from_iter(simulation.things()) {
        _ = simulation.remove(thing);
    }
    diagnostics.truncate(MAX_DIAGNOSTICS);
    diagnostics
}

/// The bounds of a volume after it is turned.
fn turned_box(volume: &Placed<'_>) -> Option<Bounds> {
    let (min, max) = volume.bounds().map(|(min, max)| (Vec3::from(min), Vec3::from(max)))?;
    Some(
        Convex::cuboid((min + max) / 2.0, max - min, Rotation::from_degrees(volume.rotation_degrees()))
            .bounds(),
    )
}

struct Start<'a> {
    placed: &'a Placed<'a>,
    thing: Thing,
    simulation: &'a Simulation,
    names: &'a HashMap<Thing, &'a str>,
}

impl Start<'_> {
    fn place(&self) -> String {
        format!("[{}]", self.placed.position().map(words::metres).join(", "))
    }

    /// The simulation has already pushed the body out, so its shape is tested where the level put it.
    fn buried(&self, body: &BodyView<'_>) -> Option<Diagnostic> {
        let shape = body.shape();
        let [width, height, depth] = shape.size().map(f64::from);
        let centre = Vec3::from(self.placed.position()) + Vec3::Y * (height / 2.0);
        let turn =
            if let Form::Box { pose, .. } = body.convex().form() { pose.rotation } else { Rotation::NONE };
        let mut hits = Vec::new();
        self.simulation.overlap(
            &Convex::shape(shape, centre, turn),
            Filter::MOVE.in_layers(body.mask()),
            &mut hits,
        );

        // With its feet on a slope, the uphill side of a body is in the ground.
        let reach = (width * width + depth * depth).sqrt() / 2.0;
        let is_deep = |hit: &&Hit| {
            let tilt =
                if hit.normal.y > 0.5 { (1.0 - hit.normal.y * hit.normal.y).max(0.0).sqrt() } else { 0.0 };
            hit.thing.kind() != Kind::Body && hit.depth > TOLERANCE + reach * tilt
        };
        let named =
            hits.iter().filter(is_deep).filter_map(|hit| Some((hit.depth, *self.names.get(&hit.thing)?)));
        let (depth, solid) = named.max_by(|one, other| one.0.total_cmp(&other.0).then(other.1.cmp(one.1)))?;
        let message = format!("the body `{}` starts inside `{solid}`", self.placed.name());
        let warning = Diagnostic::new(Code::BuriedBody, message).note(format!(
            "its feet are at {}, where it is {} m deep",
            self.place(),
            words::metres(depth)
        ));
        Some(warning.help("move it clear: its position is where its feet go"))
    }

    fn unsupported(&self, body: &BodyView<'_>, catchers: &[Bounds]) -> Option<Diagnostic> {
        let falls = body.mode() == Mode::Foot && !body.is_grounded() && body.wears().physics().gravity;
        let feet = body.position();
        let is_below = |bounds: &Bounds| {
            (bounds.min.x..=bounds.max.x).contains(&feet.x)
                && (bounds.min.z..=bounds.max.z).contains(&feet.z)
                && bounds.min.y <= feet.y
        };
        let filter = Filter::MOVE.in_layers(body.mask());
        // A body that blocks others would find itself.
        let itself = [self.thing];
        if !falls
            || catchers.iter().any(is_below)
            || self
                .simulation
                .cast(&body.convex(), -Vec3::Y, LONGEST_FALL, filter.ignoring(&itself))
                .is_some()
        {
            return None;
        }
        let message =
            format!("the body `{}` starts over nothing, so it will fall for ever", self.placed.name());
        let warning =
            Diagnostic::new(Code::NoGround, message).note(format!("its feet are at {}", self.place()));
        Some(warning.help("move it, or put collision under it: what a layout only draws does not collide"))
    }
}
