//! One type, status or record as JSON. Its keys are a contract: more may be added, and none may change.

use std::collections::BTreeSet;

use bodyc_runtime::fields::{self, FieldDef, FieldGroup, FieldKind, FieldReader, FieldSpec, FieldTable};
use bodyc_runtime::{
    Body, Bone, Data, Field, Modifier, Part, Record, Shape, Solid, Stance, Status, Stops, Turn, Type, Value,
};
use serde_json::{Value as Json, json};

/// How the points of hulls and walk surfaces are given.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Points {
    Counted,
    Listed,
}

pub fn of_type(it: &Type<'_>, points: Points) -> Json {
    let mut described = json!({
        "id": it.id().to_string(),
        "tier": if it.is_body() { "body" } else { "model" },
        "ancestors": Json::from_iter(it.ancestors()),
    });
    extend(&mut described, of_fields(fields::types::TABLE.fields, it.field_reader()));
    described["stops"] = stops(it.stops());
    extend(&mut described, of_groups(fields::types::TABLE.groups, it.field_reader()));
    if let Some(mesh) = it.mesh() {
        extend(
            &mut described,
            json!({ "mesh": mesh.path(), "hidden_nodes": Json::from_iter(mesh.hidden_nodes()) }),
        );
    }
    match (it.as_body(), it.shape().zip(it.shape_centre())) {
        (Some(body), _) => extend(&mut described, of_body(&body, points)),
        (None, Some((shape, centre))) => {
            described["stances"] = json!({ "stand": of_shape(shape) });
            described["stances"]["stand"]["at"] = vector(centre);
        }
        (None, None) => {}
    }
    extend(
        &mut described,
        json!({ "parts": Json::from_iter(it.parts().map(|part| of_part(part, points))), "data": of_data(it.data()) }),
    );
    described
}

fn of_body(body: &Body<'_>, points: Points) -> Json {
    let mut described = of_table(&fields::bodies::TABLE, body.field_reader());
    described["stances"] = body.stances().map(|stance| (stance.name(), of_stance(&stance, points))).collect();
    if body.bones().len() > 0 {
        described["bones"] = body.bones().map(of_bone).collect();
    }
    if let Some(base) = body.base() {
        described["base"] = json!(base.name());
    }
    described
}

fn of_bone(bone: Bone<'_>) -> Json {
    json!({
        "name": bone.name(),
        "node": bone.node(),
        "position": vector(bone.position()),
        "quaternion": bone.rotation().map(number),
    })
}

fn of_table(table: &FieldTable, reader: FieldReader<'_>) -> Json {
    let mut described = of_fields(table.fields, reader);
    extend(&mut described, of_groups(table.groups, reader));
    described
}

fn of_groups(groups: &[FieldGroup], reader: FieldReader<'_>) -> Json {
    groups.iter().map(|group| (group.name, of_fields(group.fields, reader))).collect()
}

fn of_fields(fields: &[FieldDef], reader: FieldReader<'_>) -> Json {
    let value = |spec: &FieldSpec| match spec.kind {
        FieldKind::Number => number(reader.number(spec)),
        FieldKind::Length => number(reader.length(spec)),
        // Where a type file writes 0 for none, this does too.
        FieldKind::OptionalNumber if spec.default.is_some() => number(reader.number(spec)),
        FieldKind::OptionalNumber => json!(reader.optional_number(spec).map(number)),
        FieldKind::Count => json!(reader.count(spec)),
        FieldKind::Integer => json!(reader.integer(spec)),
        FieldKind::Flag => json!(reader.flag(spec)),
        FieldKind::Color => colour(reader.color(spec)),
        FieldKind::Liquids => reader.liquids(spec).collect(),
    };
    fields.iter().map(|field| (field.name, value(&field.spec))).collect()
}

fn of_stance(stance: &Stance<'_>, points: Points) -> Json {
    let turn = match stance.turn() {
        Turn::Yaw => "yaw",
        Turn::Slope => "slope",
        _ => "none",
    };
    let mut described = of_shape(stance.shape());
    described["turn"] = json!(turn);
    extend(&mut described, of_table(&fields::stances::TABLE, stance.field_reader()));
    if stance.is_posed() {
        described["parts"] = stance.parts().map(|part| of_part(part, points)).collect();
    }
    described
}

pub fn of_shape(shape: Shape) -> Json {
    let [width, height, depth] = shape.size().map(number);
    let kind = shape.kind();
    match shape {
        Shape::Capsule { radius, .. } | Shape::Cylinder { radius, .. } => {
            json!({ "kind": kind, "height": height, "radius": number(radius) })
        }
        Shape::Sphere { radius } => json!({ "kind": kind, "radius": number(radius) }),
        Shape::Stairs { steps, .. } => {
            json!({ "kind": kind, "width": width, "height": height, "depth": depth, "steps": steps })
        }
        _ => json!({ "kind": kind, "width": width, "height": height, "depth": depth }),
    }
}

pub fn of_part(part: Part<'_>, points: Points) -> Json {
    let mut described = json!({ "name": part.name() });
    match part.solid() {
        Solid::Shape(shape) => {
            extend(&mut described, of_shape(shape));
            extend(
                &mut described,
                json!({ "at": vector(part.centre()), "rotation": vector(part.rotation_degrees()) }),
            );
        }
        solid @ (Solid::Hull(geometry) | Solid::Walk(geometry)) => {
            let (is_hull, (min, max)) = (matches!(solid, Solid::Hull(_)), geometry.bounds());
            let kind = if is_hull { "hull" } else { "walk" };
            extend(&mut described, json!({ "kind": kind, "aabb_min": vector(min), "aabb_max": vector(max) }));
            extend(
                &mut described,
                match is_hull {
                    true => {
                        json!({ "volume": number(geometry.volume()), "vertices": geometry.points().len(), "faces": geometry.planes().len() })
                    }
                    false => json!({
                        "triangles": geometry.triangles().len(),
                        "area": number(geometry.area()),
                        "mean_normal": vector(geometry.mean_normal()),
                    }),
                },
            );
            if points == Points::Listed {
                described["points"] = geometry.points().map(vector).collect();
            }
        }
        _ => {}
    }
    extend(&mut described, of_table(&fields::parts::TABLE, part.field_reader()));
    extend(&mut described, json!({ "stops": stops(part.stops()), "solid": !part.is_trigger() }));
    if let Some(bone) = part.bone() {
        described["bone"] = json!(bone.name());
    }
    if part.material_ranges().len() > 0 {
        described["materials"] = material_names(&part).into_iter().collect();
    }
    if part.data().fields().len() > 0 {
        described["data"] = of_data(part.data());
    }
    described
}

pub fn material_names<'a>(part: &Part<'a>) -> BTreeSet<&'a str> {
    part.material_ranges().filter_map(|(_, name)| name).collect()
}

pub fn of_status(status: &Status<'_>, bodies: &[Body<'_>]) -> Json {
    let wears =
        bodies.iter().filter_map(|body| Some((body.name().to_owned(), json!(status.wears(body)?.name()))));
    let victims = bodies.iter().filter(|body| status.applies_to(body)).map(|body| body.name());
    let mut described = json!({ "id": status.id().to_string() });
    extend(&mut described, of_table(&fields::statuses::TABLE, status.field_reader()));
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
    json!({
        "id": record.id().to_string(),
        "ancestors": Json::from_iter(record.ancestors()),
        "data": of_data(record.data()),
    })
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
                0 => of_field(modifier.field()),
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
    data.fields().map(|field| (field.name(), of_field(field))).collect()
}

fn of_field(field: Field<'_>) -> Json {
    field.value().map_or_else(|| field.values().map(of_value).collect(), of_value)
}

fn of_value(value: Value<'_>) -> Json {
    match value {
        Value::Int(value) => json!(value),
        Value::Float(value) => number(value),
        Value::Bool(value) => json!(value),
        Value::Color(value) => colour(value),
        Value::Vector(value) => vector(value),
        Value::Record(record) => json!(record.name()),
        Value::Struct(table) | Value::Map(table) => of_data(table),
        Value::String(text)
        | Value::Enum(text)
        | Value::Type(text)
        | Value::Status(text)
        | Value::Path(text) => json!(text),
        _ => Json::Null,
    }
}

pub fn exact_number(value: f64) -> Json {
    match value as f32 {
        _ if value.fract() == 0.0 && value.abs() < 1e15 => json!(value as i64),
        rounded if f64::from(rounded) == value => number(rounded),
        _ => json!(value),
    }
}

fn extend(object: &mut Json, more: Json) {
    if let (Json::Object(object), Json::Object(more)) = (object, more) {
        object.extend(more);
    }
}

/// The shortest decimal that reads back as the same 32-bit number: 2.16, not 2.1600000858.
pub fn number(value: f32) -> Json {
    if value.fract() == 0.0 && value.abs() < 1e7 {
        json!(value as i32)
    } else {
        json!(value.to_string().parse::<f64>().ok())
    }
}

fn vector(value: [f32; 3]) -> Json {
    value.into_iter().map(number).collect()
}

pub fn stops(stops: Stops) -> Json {
    stops.names().collect()
}

fn colour([red, green, blue]: [u8; 3]) -> Json {
    json!(format!("#{red:02x}{green:02x}{blue:02x}"))
}
