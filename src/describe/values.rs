//! One type, status or record as JSON. Its keys are a contract: more may be added, and none may change.

use bodyc_runtime::{Body, Data, Geometry, Modifier, Part, Record, Shape, Status, Type, fields};
use serde_json::{Map, Value as Json, json};

use super::leaf::{Leaf, exact_number};
use super::walk::{self, Sink};

/// How the points of hulls and walk surfaces are given.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Points {
    Counted,
    Listed,
}

/// Gathers the values of a walk into a JSON object.
struct JsonSink {
    members: Map<String, Json>,
    points: Points,
}

fn object(points: Points, fill: impl FnOnce(&mut JsonSink)) -> Json {
    let mut sink = JsonSink { members: Map::new(), points };
    fill(&mut sink);
    sink.members.into()
}

impl<'a> Sink<'a> for JsonSink {
    fn value(&mut self, key: &'a str, value: Leaf<'a>) {
        self.members.insert(key.to_owned(), value.to_json());
    }

    fn table(&mut self, key: &'a str, fill: impl FnOnce(&mut Self)) {
        self.members.insert(key.to_owned(), object(self.points, fill));
    }

    fn stance(&mut self, name: &'a str, fill: impl FnOnce(&mut Self)) {
        self.members.entry("stances").or_insert(Json::Null)[name] = object(self.points, fill);
    }

    fn parts(&mut self, parts: impl Iterator<Item = Part<'a>> + Clone, _: bool) {
        self.members.insert("parts".to_owned(), parts.map(|part| of_part(part, self.points)).collect());
    }

    fn points(&mut self, geometry: &Geometry<'a>) {
        if self.points == Points::Listed {
            self.value("points", Leaf::List(geometry.points().map(Leaf::Vector).collect()));
        }
    }
}

pub fn of_type(baked: &Type<'_>, points: Points) -> Json {
    object(points, |sink| walk::baked_type(baked, sink))
}

pub fn of_shape(shape: Shape) -> Json {
    object(Points::Counted, |sink| walk::shape(shape, sink))
}

pub fn of_part(part: Part<'_>, points: Points) -> Json {
    object(points, |sink| {
        sink.value("name", Leaf::Text(part.name()));
        walk::part(&part, sink);
    })
}

pub fn of_status(status: &Status<'_>, bodies: &[Body<'_>]) -> Json {
    let wears =
        bodies.iter().filter_map(|body| Some((body.name().to_owned(), json!(status.wears(body)?.name()))));
    let victims = bodies.iter().filter(|body| status.applies_to(body)).map(|body| body.name());
    let mut described = object(Points::Counted, |sink| {
        sink.value("id", Leaf::Id(status.id()));
        walk::field_table(&fields::statuses::TABLE, &status.field_reader(), sink);
    });
    described["applies_to"] = victims.collect();
    described["wears"] = wears.collect();
    if status.has_modify() {
        described["modify"] = of_modifiers(status);
        for modifier in status.modifiers().filter(|modifier| modifier.operands().next().is_some()) {
            // A field with no `min` or `max` has the limits of its number type.
            for (bound, limit) in
                ["min", "max"].into_iter().zip(modifier.limits()).filter(|(_, limit)| limit.abs() < 9e15)
            {
                described["modify_limits"][format!("{}.{}", modifier.table(), modifier.field().name())]
                    [bound] = exact_number(limit);
            }
        }
    }
    described["data"] = of_data(status.data());
    described
}

pub fn of_record(record: &Record<'_>) -> Json {
    object(Points::Counted, |sink| walk::record(record, sink))
}

/// A status's `modify`, nested as a type file writes it.
pub fn of_modifiers(status: &Status<'_>) -> Json {
    // A table that is written with nothing in it has no other entry to show it.
    let is_empty = |fallback: &Modifier<'_>| {
        let path = format!("{}.{}", fallback.table(), fallback.field().name());
        status.modifiers().all(|other| other.table() != path)
    };
    let mut entries = Vec::from_iter(
        status.modifiers().filter(|modifier| !modifier.is_fallback() || is_empty(modifier)).map(|modifier| {
            let keys = [modifier.operation()]
                .into_iter()
                .chain(modifier.table().split('.'))
                .chain([modifier.field().name()]);
            let mut operands = Vec::from_iter(modifier.operands().map(exact_number));
            let value = match operands.len() {
                0 => walk::own_field(modifier.field()).to_json(),
                1 => operands.remove(0),
                _ => operands.into(),
            };
            (Vec::from_iter(keys.filter(|key| !key.is_empty())), value)
        }),
    );
    entries.sort_by(|one, other| one.0.cmp(&other.0));
    let mut described = Json::Null;
    for (keys, value) in entries {
        let slot = keys.into_iter().fold(&mut described, |table, key| {
            // Only a damaged pack has both a value and a table at one path.
            if !table.is_object() {
                *table = json!({});
            }
            &mut table[key]
        });
        *slot = value;
    }
    described
}

pub fn of_data(data: Data<'_>) -> Json {
    object(Points::Counted, |sink| walk::data(data, sink))
}
