//! Gives each value of a type, part or record to a [`Sink`], in the order of `inspect --json`. The keys are a contract:
//! more may be added, and none may change.

use std::collections::BTreeSet;

use bodyc_runtime::fields::{self, FieldDef, FieldGroup, FieldKind, FieldReader, FieldSpec, FieldTable};
use bodyc_runtime::{
    Body, Bone, Data, Field, Geometry, Part, Record, Shape, Solid, Stance, Turn, Type, Value,
};

use super::leaf::Leaf;

/// Takes the values of a walk, and arranges them as JSON or as a flat row.
pub trait Sink<'a>: Sized {
    fn value(&mut self, key: &'a str, value: Leaf<'a>);

    /// `fill` gives the values inside the table.
    fn table(&mut self, key: &'a str, fill: impl FnOnce(&mut Self));

    fn stance(&mut self, name: &'a str, fill: impl FnOnce(&mut Self));

    /// The parts of a type, or those of a stance if `are_posed`. They come in order of name.
    fn parts(&mut self, parts: impl Iterator<Item = Part<'a>> + Clone, are_posed: bool);

    /// The `data` table of a type, part or record.
    fn own_fields(&mut self, table: Data<'a>) {
        self.table("data", |sink| data(table, sink));
    }

    /// A list of a model's nodes, which can be long, and which a sink may not want.
    fn nodes(&mut self, key: &'a str, list: impl FnOnce() -> Leaf<'a>) {
        self.value(key, list());
    }

    /// The points of a hull or a walk surface, which most sinks do not want.
    fn points(&mut self, _geometry: &Geometry<'a>) {}
}

pub fn baked_type<'a>(baked: &Type<'a>, sink: &mut impl Sink<'a>) {
    filtered_type(baked, |_| true, sink);
}

/// Like [`baked_type`], but gives only the wanted fields of the type's own record. They are over half of a body's values.
pub fn filtered_type<'a>(
    baked: &Type<'a>,
    is_wanted: impl Fn(&FieldSpec) -> bool + Copy,
    sink: &mut impl Sink<'a>,
) {
    sink.value("id", Leaf::Id(baked.id()));
    sink.value("tier", Leaf::Text(if baked.is_body() { "body" } else { "model" }));
    sink.value("ancestors", Leaf::names(baked.ancestors()));
    plain_fields(fields::types::TABLE.fields, &baked.field_reader(), is_wanted, sink);
    sink.value("stops", Leaf::Stops(baked.stops()));
    groups(fields::types::TABLE.groups, &baked.field_reader(), is_wanted, sink);
    if let Some(mesh) = baked.mesh() {
        sink.value("mesh", Leaf::Text(mesh.path()));
        sink.nodes("hidden_nodes", || {
            Leaf::List(mesh.hidden_nodes().map(|node| Leaf::Int(node.into())).collect())
        });
    }
    if let Some(as_body) = baked.as_body() {
        body(&as_body, is_wanted, sink);
    } else if let Some((standing, centre)) = baked.shape().zip(baked.shape_centre()) {
        sink.stance("stand", |sink| {
            shape(standing, sink);
            sink.value("at", Leaf::Vector(centre));
        });
    }
    sink.parts(baked.parts(), false);
    sink.own_fields(baked.data());
}

fn body<'a>(body: &Body<'a>, is_wanted: impl Fn(&FieldSpec) -> bool + Copy, sink: &mut impl Sink<'a>) {
    plain_fields(fields::bodies::TABLE.fields, &body.field_reader(), is_wanted, sink);
    groups(fields::bodies::TABLE.groups, &body.field_reader(), is_wanted, sink);
    for each in body.stances() {
        sink.stance(each.name(), |sink| stance(&each, sink));
    }
    if body.bones().len() > 0 {
        sink.nodes("bones", || Leaf::List(body.bones().map(bone).collect()));
    }
    if let Some(base) = body.base() {
        sink.value("base", Leaf::Text(base.name()));
    }
}

fn bone(bone: Bone<'_>) -> Leaf<'_> {
    Leaf::Table(vec![
        ("name", Leaf::Text(bone.name())),
        ("node", Leaf::Int(bone.node().into())),
        ("position", Leaf::Vector(bone.position())),
        ("quaternion", Leaf::List(bone.rotation().map(Leaf::Float).into())),
    ])
}

pub fn field_table<'a>(table: &FieldTable, reader: &FieldReader<'a>, sink: &mut impl Sink<'a>) {
    plain_fields(table.fields, reader, |_| true, sink);
    groups(table.groups, reader, |_| true, sink);
}

fn groups<'a>(
    groups: &[FieldGroup],
    reader: &FieldReader<'a>,
    is_wanted: impl Fn(&FieldSpec) -> bool + Copy,
    sink: &mut impl Sink<'a>,
) {
    for group in groups.iter().filter(|group| group.fields.iter().any(|field| is_wanted(&field.spec))) {
        sink.table(group.name, |sink| plain_fields(group.fields, reader, is_wanted, sink));
    }
}

fn plain_fields<'a>(
    fields: &[FieldDef],
    reader: &FieldReader<'a>,
    is_wanted: impl Fn(&FieldSpec) -> bool + Copy,
    sink: &mut impl Sink<'a>,
) {
    for FieldDef { name, spec, .. } in fields.iter().filter(|field| is_wanted(&field.spec)) {
        match spec.kind {
            FieldKind::Number => sink.value(name, Leaf::Float(reader.number(spec))),
            FieldKind::Length => sink.value(name, Leaf::Float(reader.length(spec))),
            // Where a type file writes 0 for none, this does too.
            FieldKind::OptionalNumber if spec.default.is_some() => {
                sink.value(name, Leaf::Float(reader.number(spec)))
            }
            FieldKind::OptionalNumber => {
                sink.value(name, reader.optional_number(spec).map_or(Leaf::Null, Leaf::Float))
            }
            FieldKind::Count => sink.value(name, Leaf::Int(reader.count(spec).into())),
            FieldKind::Integer => sink.value(name, Leaf::Int(reader.integer(spec).into())),
            FieldKind::Flag => sink.value(name, Leaf::Bool(reader.flag(spec))),
            FieldKind::Color => sink.value(name, Leaf::Colour(reader.color(spec))),
            FieldKind::Liquids => sink.value(name, Leaf::names(reader.liquids(spec))),
        }
    }
}

fn stance<'a>(stance: &Stance<'a>, sink: &mut impl Sink<'a>) {
    let turn = match stance.turn() {
        Turn::Yaw => "yaw",
        Turn::Slope => "slope",
        _ => "none",
    };
    shape(stance.shape(), sink);
    sink.value("turn", Leaf::Text(turn));
    field_table(&fields::stances::TABLE, &stance.field_reader(), sink);
    if stance.is_posed() {
        sink.parts(stance.parts(), true);
    }
}

pub fn shape<'a>(shape: Shape, sink: &mut impl Sink<'a>) {
    let [width, height, depth] = shape.size().map(Leaf::Float);
    sink.value("kind", Leaf::Text(shape.kind()));
    match shape {
        Shape::Capsule { radius, .. } | Shape::Cylinder { radius, .. } => {
            sink.value("height", height);
            sink.value("radius", Leaf::Float(radius));
        }
        Shape::Sphere { radius } => sink.value("radius", Leaf::Float(radius)),
        _ => {
            sink.value("width", width);
            sink.value("height", height);
            sink.value("depth", depth);
        }
    }
    if let Shape::Stairs { steps, .. } = shape {
        sink.value("steps", Leaf::Int(steps.into()));
    }
}

/// Everything but its name.
pub fn part<'a>(part: &Part<'a>, sink: &mut impl Sink<'a>) {
    match part.solid() {
        Solid::Shape(solid) => {
            shape(solid, sink);
            sink.value("at", Leaf::Vector(part.centre()));
            sink.value("rotation", Leaf::Vector(part.rotation_degrees()));
        }
        solid @ (Solid::Hull(geometry) | Solid::Walk(geometry)) => {
            let is_hull = matches!(solid, Solid::Hull(_));
            let (min, max) = geometry.bounds();
            sink.value("kind", Leaf::Text(if is_hull { "hull" } else { "walk" }));
            sink.value("aabb_min", Leaf::Vector(min));
            sink.value("aabb_max", Leaf::Vector(max));
            if is_hull {
                sink.value("volume", Leaf::Float(geometry.volume()));
                sink.value("vertices", Leaf::count(geometry.points().len()));
                sink.value("faces", Leaf::count(geometry.planes().len()));
            } else {
                sink.value("triangles", Leaf::count(geometry.triangles().len()));
                sink.value("area", Leaf::Float(geometry.area()));
                sink.value("mean_normal", Leaf::Vector(geometry.mean_normal()));
            }
            sink.points(&geometry);
        }
        _ => {}
    }
    field_table(&fields::parts::TABLE, &part.field_reader(), sink);
    sink.value("stops", Leaf::Stops(part.stops()));
    sink.value("solid", Leaf::Bool(!part.is_trigger()));
    if let Some(bone) = part.bone() {
        sink.value("bone", Leaf::Text(bone.name()));
    }
    if part.material_ranges().len() > 0 {
        sink.value("materials", Leaf::names(material_names(part)));
    }
    if !part.data().place().is_empty() {
        sink.own_fields(part.data());
    }
}

pub fn material_names<'a>(part: &Part<'a>) -> BTreeSet<&'a str> {
    part.material_ranges().filter_map(|(_, name)| name).collect()
}

pub fn record<'a>(record: &Record<'a>, sink: &mut impl Sink<'a>) {
    sink.value("id", Leaf::Id(record.id()));
    sink.value("ancestors", Leaf::names(record.ancestors()));
    sink.own_fields(record.data());
}

pub fn data<'a>(table: Data<'a>, sink: &mut impl Sink<'a>) {
    for field in table.fields() {
        match field.value() {
            Some(Value::Struct(inner) | Value::Map(inner)) => {
                sink.table(field.name(), |sink| data(inner, sink))
            }
            Some(value) => sink.value(field.name(), own_value(value)),
            None => sink.value(field.name(), own_field(field)),
        }
    }
}

pub fn own_field(field: Field<'_>) -> Leaf<'_> {
    field.value().map_or_else(|| Leaf::List(field.values().map(own_value).collect()), own_value)
}

fn own_value(value: Value<'_>) -> Leaf<'_> {
    match value {
        Value::Int(value) => Leaf::Int(value),
        Value::Float(value) => Leaf::Float(value),
        Value::Bool(value) => Leaf::Bool(value),
        Value::Color(value) => Leaf::Colour(value),
        Value::Vector(value) => Leaf::Vector(value),
        Value::Record(record) => Leaf::Text(record.name()),
        Value::Struct(table) | Value::Map(table) => {
            Leaf::Table(table.fields().map(|field| (field.name(), own_field(field))).collect())
        }
        Value::String(text)
        | Value::Enum(text)
        | Value::Type(text)
        | Value::Status(text)
        | Value::Path(text) => Leaf::Text(text),
        _ => Leaf::Null,
    }
}
