//! `inspect` with no flag: a readable summary of each type, status, record and level.

use std::io::{self, Write};

use bodyc_runtime::{Body, Data, Level, Pack, Part, Record, Solid, Status, Type};

use super::flatten::{flatten, flatten_record};
use super::levels;
use super::listing::{declared_bodies, levels_by_name, records_by_name, statuses_by_name, types_by_name};
use super::values::{Points, of_data, of_modifiers};
use super::walk::material_names;
use crate::diagnostic::{plain_text, words};

pub fn write_text(pack: &Pack<'_>, out: &mut dyn Write) -> io::Result<()> {
    let (types, statuses) = (types_by_name(pack), statuses_by_name(pack));
    let records = records_by_name(pack);
    let mut counts = vec![words::counted(types.len(), "type"), words::counted(statuses.len(), "status")];
    counts.extend((!records.is_empty()).then(|| words::counted(records.len(), "record")));
    let levels = levels_by_name(pack);
    counts.extend((!levels.is_empty()).then(|| words::counted(levels.len(), "level")));
    writeln!(
        out,
        "{} in {} (format version {}, checksum {:08x})",
        words::joined(counts, "and"),
        words::bytes(pack.as_bytes().len()),
        pack.format_version(),
        pack.checksum()
    )?;
    let bodies: Vec<_> = declared_bodies(types.iter().copied()).collect();
    let statuses = statuses.iter().map(|status| of_status(status, &bodies));
    for lines in types
        .iter()
        .map(of_type)
        .chain(statuses)
        .chain(records.iter().map(of_record))
        .chain(levels.iter().map(|level| of_level(level, pack)))
    {
        writeln!(out)?;
        lines.iter().try_for_each(|line| writeln!(out, "{}", plain_text(line)))?;
    }
    Ok(())
}

fn row(key: &str, value: impl std::fmt::Display) -> String {
    format!("  {key:<12} {value}")
}

fn of_type(baked: &Type<'_>) -> Vec<String> {
    let mut lines = vec![format!(
        "{} {}  [{}]",
        if baked.is_body() { "body" } else { "model" },
        baked.name(),
        baked.id()
    )];
    if baked.ancestors().len() > 0 {
        lines.push(row("inherits", Vec::from_iter(baked.ancestors()).join(", ")));
    }
    lines.extend(baked.mesh().map(|mesh| row("mesh", mesh.path())));
    match baked.as_body() {
        Some(body) => {
            lines.extend(body.stances().map(|stance| row(stance.name(), stance.shape())));
            let (speed, step, slope) = (body.movement().speed, body.step_height(), body.max_slope());
            lines.push(row("moves", format!("{speed} m/s, steps {step} m, stands on {slope}°")));
            lines.push(row("health", body.health()));
        }
        None => lines.extend(baked.shape().map(|shape| row("shape", shape))),
    }
    lines.extend(baked.parts().map(|part| row("part", of_part(&part))));
    lines.push(row(
        "stops",
        if baked.stops().names().count() == 0 {
            "nothing".to_owned()
        } else {
            Vec::from_iter(baked.stops().names()).join(", ")
        },
    ));
    lines.extend(data(baked.data()));
    lines
}

fn of_part(part: &Part<'_>) -> String {
    let solid = match part.solid() {
        Solid::Shape(shape) => format!("{shape}, at {:?}", part.centre()),
        Solid::Hull(hull) => format!("hull of {} points, {:.3} m³", hull.points().len(), hull.volume()),
        Solid::Walk(walk) => format!(
            "walk surface of {}, {:.3} m²",
            words::counted(walk.triangles().len(), "triangle"),
            walk.area()
        ),
        // The runtime's `Solid` is non-exhaustive, so the compiler cannot check that every kind is listed.
        _ => String::new(),
    };
    let damage = if part.damage() == 1.0 { String::new() } else { format!(", damage × {}", part.damage()) };
    let materials = match material_names(part) {
        names if names.is_empty() => String::new(),
        names => format!(", of {}", words::abbreviated_list(names)),
    };
    let bone = part.bone().map_or(String::new(), |bone| format!(", on the bone {}", bone.name()));
    format!(
        "{}: {solid}{bone}{materials}{damage}{}",
        part.name(),
        if part.is_trigger() { ", a trigger" } else { "" }
    )
}

fn of_status(status: &Status<'_>, bodies: &[Body<'_>]) -> Vec<String> {
    let targets: Vec<&Body<'_>> = bodies.iter().filter(|body| status.applies_to(body)).collect();
    let applies_to = match targets.len() {
        0 => "no body".to_owned(),
        count if count == bodies.len() => "every body".to_owned(),
        _ => words::abbreviated_list(targets.iter().map(|body| body.name())),
    };
    let mut lines =
        vec![format!("status {}  [{}]", status.name(), status.id()), row("applies to", applies_to)];
    let mut worn: Vec<&str> = targets.iter().filter_map(|body| Some(status.wears(body)?.name())).collect();
    worn.sort_unstable();
    worn.dedup();
    if !worn.is_empty() {
        lines.push(row(
            "wears",
            format!("{}, at priority {}", words::abbreviated_list(worn), status.priority()),
        ));
    }
    for (key, factor) in [("scale", status.scale()), ("speed", status.speed())] {
        if factor != 1.0 {
            lines.push(row(key, format!("× {factor}")));
        }
    }
    lines.push(row(
        "lasts",
        status.duration().map_or("until removed".to_owned(), |seconds| format!("{seconds} s")),
    ));
    lines.extend(
        flatten(of_modifiers(status)).iter().map(|(path, value)| row("modify", format!("{path} = {value}"))),
    );
    lines.extend(data(status.data()));
    lines
}

fn of_record(record: &Record<'_>) -> Vec<String> {
    let mut lines = vec![format!("{} {}  [{}]", record.kind(), record.name(), record.id())];
    if record.ancestors().len() > 0 {
        lines.push(row("inherits", Vec::from_iter(record.ancestors()).join(", ")));
    }
    lines.extend(flatten_record(record).iter().map(|(path, value)| row("data", format!("{path} = {value}"))));
    lines
}

fn of_level(level: &Level<'_>, pack: &Pack<'_>) -> Vec<String> {
    let mut lines = vec![format!("level {}  [{}]", level.name(), level.id())];
    lines.extend(level.layout().map(|layout| row("layout", layout.path())));
    let described = levels::of_level(level, pack, Points::Counted);
    for (table, key) in levels::TABLES {
        for (name, thing) in described[key].as_object().into_iter().flatten() {
            let values = thing.as_object().into_iter().flatten().filter_map(|(key, value)| {
                let text = value.to_string().replace('"', "").replace(',', ", ").replace(':', " ");
                match (key.as_str(), text.as_str()) {
                    ("part", _) | ("scale", "1") | ("yaw", "0") | ("kind", "model" | "shape" | "liquid") => {
                        None
                    }
                    ("kind" | "model" | "type" | "liquid", _) => Some(text),
                    _ => Some(format!("{key} {text}")),
                }
            });
            lines.push(row(table, format!("{name}: {}", Vec::from_iter(values).join(", "))));
        }
    }
    lines
}

fn data(data: Data<'_>) -> Vec<String> {
    of_data(data)
        .as_object()
        .into_iter()
        .flatten()
        .map(|(name, value)| row("data", format!("{name} = {value}")))
        .collect()
}
