//! `inspect --json`: every final value of a pack, as JSON.

use std::collections::BTreeMap;
use std::io::{self, Write};

use bodyc_runtime::{Id, Pack};
use serde_json::{Value as Json, json};

use super::levels::of_level;
use super::listing::{declared_bodies, levels_by_name, records_by_name, statuses_by_name, types_by_name};
use super::values::{Points, of_record, of_status, of_type};
use crate::parse::short_name;

/// Writes one type, status, record or level to a line, so that a large pack needs little memory and the output can be searched.
pub fn write_json(pack: &Pack<'_>, points: Points, out: &mut dyn Write) -> io::Result<()> {
    let types = types_by_name(pack);
    let bodies: Vec<_> = declared_bodies(types.iter().copied()).collect();
    let old_types = old_names(pack.renamed_types().map(|(old, baked)| (old, baked.id())));
    let old_statuses = old_names(pack.renamed_statuses().map(|(old, status)| (old, status.id())));
    let renamed = |mut described: Json, old: Option<&Vec<&str>>| {
        if let Some(old) = old {
            described["renamed_from"] = json!(old);
        }
        described
    };
    write!(
        out,
        "{{\"format_version\": {}, \"checksum\": \"{:08x}\",",
        pack.format_version(),
        pack.checksum()
    )?;
    write_object(
        out,
        "types",
        types.iter().map(|baked| (baked.name(), renamed(of_type(baked, points), old_types.get(&baked.id())))),
    )?;
    write!(out, ",")?;
    let statuses = statuses_by_name(pack);
    let statuses = statuses
        .iter()
        .map(|status| (status.name(), renamed(of_status(status, &bodies), old_statuses.get(&status.id()))));
    write_object(out, "statuses", statuses)?;
    let old_records = old_names(pack.renamed_records().map(|(old, record)| (short_name(old), record.id())));
    write!(out, ",\n \"records\": {{")?;
    for (index, of_kind) in records_by_name(pack).chunk_by(|one, next| one.kind() == next.kind()).enumerate()
    {
        write!(out, "{}", if index == 0 { "" } else { "," })?;
        let records = of_kind
            .iter()
            .map(|record| (record.name(), renamed(of_record(record), old_records.get(&record.id()))));
        write_object(out, of_kind[0].kind(), records)?;
    }
    write!(out, "}},")?;
    let old_levels = old_names(pack.renamed_levels().map(|(old, level)| (old, level.id())));
    write_object(
        out,
        "levels",
        levels_by_name(pack)
            .iter()
            .map(|level| (level.name(), renamed(of_level(level, pack, points), old_levels.get(&level.id())))),
    )?;
    writeln!(out, "}}")
}

fn write_object<'a>(
    out: &mut dyn Write,
    key: &str,
    members: impl Iterator<Item = (&'a str, Json)>,
) -> io::Result<()> {
    write!(out, "\n {}: {{", json!(key))?;
    for (index, (name, member)) in members.enumerate() {
        write!(out, "{}\n  {}: {member}", if index == 0 { "" } else { "," }, json!(name))?;
    }
    write!(out, "}}")
}

fn old_names<'a>(renamed: impl Iterator<Item = (&'a str, Id)>) -> BTreeMap<Id, Vec<&'a str>> {
    let mut by_id: BTreeMap<Id, Vec<&str>> = BTreeMap::new();
    renamed.for_each(|(old, id)| by_id.entry(id).or_default().push(old));
    by_id.values_mut().for_each(|names| names.sort_unstable());
    by_id
}
