//! Lists the values that the compiler works out for a type, for `explain` and for spreadsheets. Lengths are those before
//! `scale`.

use bodyc_runtime::Stops;

use super::explainer::list;
use super::explanation::Origin;
use crate::language::solids::DEFAULT_EYE_SHARE;
use crate::language::{Key, Value, key};
use crate::resolve::{Draft, Finished, Part, PartGeometry, SizedSolid, Stance};
use crate::source::Span;

/// The final value of one key of a type, a stance or a part.
pub struct Derived {
    pub key: Key,
    pub value: Value,
    /// Where it comes from when its key is not written. With none, it is a plain default or is written elsewhere.
    pub why: Option<(Origin, String)>,
    /// The line that it is worked out from, if there is one.
    pub source: Option<Span>,
}

impl Derived {
    fn new(key: Key, value: Value, why: Option<(Origin, &str)>) -> Derived {
        Derived { key, value, why: why.map(|(origin, why)| (origin, why.to_owned())), source: None }
    }
}

pub fn of_type(finished: &Finished<'_>) -> Vec<Derived> {
    let why = (Origin::Default, "the default for its tier and `physics.immovable`");
    let mut derived = vec![Derived::new(key::STOPS, stops(finished.stops), Some(why))];
    if !finished.stances.is_empty() {
        let why = (Origin::Derived, "the default: a fifth of the standing height");
        derived.push(Derived::new(key::STEP_HEIGHT, Value::Number(finished.step_height), Some(why)));
    }
    derived
}

pub fn of_stance(stance: &Stance<'_>, draft: &Draft<'_>) -> Vec<Derived> {
    let mut derived = sizes(&stance.solid);
    let why = (Origin::Default, "the default: it stands on the origin");
    derived.push(Derived::new(key::AT, vector(stance.centre), Some(why)));
    let source = draft.root.at(&[key::SHAPE.id, key::EYE_HEIGHT.id]).map(|standing| standing.entry.span);
    let why = match source {
        Some(_) => "the same share of its height as `shape.eye_height` is when standing".to_owned(),
        None => format!("the default: {DEFAULT_EYE_SHARE} of its height"),
    };
    derived.push(Derived {
        key: key::EYE_HEIGHT,
        value: Value::Number(stance.eye_height),
        why: Some((Origin::Derived, why)),
        source,
    });
    derived
}

pub fn of_part(part: &Part<'_>, draft: &Draft<'_>) -> Vec<Derived> {
    let mut derived = match (&part.form, part.node) {
        (PartGeometry::Solid(solid), None) => sizes(solid),
        _ => Vec::new(),
    };
    if let Some(bone) = part.bone.as_ref().filter(|_| part.node.is_none()) {
        let is_fitted = part.merged.get(key::AT).is_none();
        let why = is_fitted.then_some((Origin::Derived, "fitted to its `bone`, before any `pose`"));
        derived.push(Derived::new(key::AT, vector(bone.rest_at), why));
        derived.push(Derived::new(key::ROTATION, vector(bone.rest_rotation), why));
    }
    let why = if part.is_solid {
        (Origin::Default, "the default: what its owner stops")
    } else {
        (Origin::Derived, "a trigger stops nothing")
    };
    derived.push(Derived::new(key::STOPS, stops(part.stops), Some(why)));
    let is_trigger_node = part.node.is_some_and(|node| draft.colliders()[node].is_trigger);
    let why = is_trigger_node.then_some((Origin::Derived, "`mesh` says that it is a trigger"));
    derived.push(Derived::new(key::SOLID, Value::Bool(part.is_solid), why));
    derived
}

/// The sizes that a solid of its kind has.
fn sizes(solid: &SizedSolid<'_>) -> Vec<Derived> {
    let size = |&size: &Key| {
        let (number, axis) = match size {
            key::WIDTH => (solid.size[0], Some(0)),
            key::HEIGHT => (solid.size[1], Some(1)),
            key::DEPTH => (solid.size[2], Some(2)),
            key::RADIUS => (solid.radius(), Some(0)),
            _ => (f64::from(solid.steps), None),
        };
        let source = axis.map(|axis| solid.sources[axis]);
        let fit = source.filter(|source| [key::FIT.id, key::BONE.id].contains(&source.entry.id));
        let why = fit.map(|fit| {
            let measured = if fit.entry.id == key::FIT.id { "bounds" } else { "vertices" };
            (Origin::Derived, format!("from the {measured} of {}, by `{}`", fit.value(), fit.key()))
        });
        Derived { key: size, value: Value::Number(number), why, source: fit.map(|fit| fit.entry.span) }
    };
    solid.kind.sizes().iter().map(size).collect()
}

fn stops(stops: Stops) -> Value {
    list(stops.names().map(|name| Value::Text(name.into())))
}

fn vector(numbers: [f64; 3]) -> Value {
    list(numbers.map(Value::Number))
}
