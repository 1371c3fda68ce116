//! `inspect`, for people.

use std::io::{self, Write};

use bodyc_runtime::{Body, Data, Pack, Part, Solid, Status, Type};

use super::listing::{statuses_by_name, types_by_name, written_bodies};
use super::values::of_data;
use crate::diagnostic::{plain_text, words};

pub fn write_text(pack: &Pack<'_>, out: &mut dyn Write) -> io::Result<()> {
    let (types, statuses) = (types_by_name(pack), statuses_by_name(pack));
    writeln!(
        out,
        "{} and {} in {} (format version {}, checksum {:08x})",
        words::counted(types.len(), "type"),
        words::counted(statuses.len(), "status"),
        words::bytes(pack.as_bytes().len()),
        pack.format_version(),
        pack.checksum()
    )?;
    let bodies: Vec<_> = written_bodies(types.iter().copied()).collect();
    for lines in types.iter().map(of_type).chain(statuses.iter().map(|status| of_status(status, &bodies))) {
        writeln!(out)?;
        lines.iter().try_for_each(|line| writeln!(out, "{}", plain_text(line)))?;
    }
    Ok(())
}

fn row(key: &str, value: impl std::fmt::Display) -> String {
    format!("  {key:<12} {value}")
}

fn of_type(it: &Type<'_>) -> Vec<String> {
    let mut lines =
        vec![format!("{} {}  [{}]", if it.is_body() { "body" } else { "model" }, it.name(), it.id())];
    lines.extend(
        (it.ancestors().len() > 0).then(|| row("inherits", Vec::from_iter(it.ancestors()).join(", "))),
    );
    lines.extend(it.mesh().map(|mesh| row("mesh", mesh.path())));
    match it.as_body() {
        Some(body) => {
            lines.extend(body.stances().map(|stance| row(stance.name(), stance.shape())));
            let (speed, step, slope) = (body.movement().speed, body.step_height(), body.max_slope());
            lines.push(row("moves", format!("{speed} m/s, steps {step} m, stands on {slope}°")));
            lines.push(row("health", body.health()));
        }
        None => lines.extend(it.shape().map(|shape| row("shape", shape))),
    }
    lines.extend(it.parts().map(|part| row("part", of_part(&part))));
    lines.push(row(
        "stops",
        if it.stops().names().count() == 0 {
            "nothing".to_owned()
        } else {
            Vec::from_iter(it.stops().names()).join(", ")
        },
    ));
    lines.extend(data(it.data()));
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
        _ => String::new(),
    };
    let damage = if part.damage() == 1.0 { String::new() } else { format!(", damage × {}", part.damage()) };
    format!("{}: {solid}{damage}{}", part.name(), if part.is_trigger() { ", a trigger" } else { "" })
}

fn of_status(status: &Status<'_>, bodies: &[Body<'_>]) -> Vec<String> {
    let victims: Vec<&Body<'_>> = bodies.iter().filter(|body| status.applies_to(body)).collect();
    let reach = match victims.len() {
        0 => "no body".to_owned(),
        count if count == bodies.len() => "every body".to_owned(),
        _ => words::a_few(victims.iter().map(|body| body.name())),
    };
    let mut lines = vec![format!("status {}  [{}]", status.name(), status.id()), row("applies to", reach)];
    let mut worn: Vec<&str> = victims.iter().filter_map(|body| Some(status.wears(body)?.name())).collect();
    worn.sort_unstable();
    worn.dedup();
    lines.extend(
        (!worn.is_empty())
            .then(|| row("wears", format!("{}, at priority {}", words::a_few(worn), status.priority()))),
    );
    for (key, factor) in [("scale", status.scale()), ("speed", status.speed())] {
        lines.extend((factor != 1.0).then(|| row(key, format!("× {factor}"))));
    }
    lines.push(row(
        "lasts",
        status.duration().map_or("until removed".to_owned(), |seconds| format!("{seconds} s")),
    ));
    lines.extend(data(status.data()));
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
