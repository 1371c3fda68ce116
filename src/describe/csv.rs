//! `inspect --csv`: one row for each type, status and record, and one column for each value.

use std::io::{self, Write};

use bodyc_runtime::Pack;
use foldhash::HashMap;
use serde_json::{Value as Json, json};

use super::flatten::{FlatValues, flatten};
use super::listing::{records_by_name, statuses_by_name, types_by_name};
use super::values::{Points, of_record, of_status, of_type};

pub fn write_csv(pack: &Pack<'_>, out: &mut dyn Write) -> io::Result<()> {
    let (types, statuses) = (types_by_name(pack), statuses_by_name(pack));
    let records = records_by_name(pack);
    // The rows are made twice, so that they never have to be held at once.
    let rows = || {
        let types = types.iter().map(|baked| (baked.name(), without_nodes(of_type(baked, Points::Counted))));
        let statuses = statuses.iter().map(|status| {
            let mut described = of_status(status, &[]);
            described["tier"] = json!("status");
            remove_key(&mut described, "applies_to");
            (status.name(), described)
        });
        let records = records.iter().map(|record| {
            let mut described = of_record(record);
            described["tier"] = json!("record");
            (record.full_name(), described)
        });
        types.chain(statuses).chain(records).map(|(name, described)| -> FlatValues {
            [("name".to_owned(), json!(name))].into_iter().chain(flatten(described)).collect()
        })
    };

    let mut first_seen: HashMap<String, usize> = HashMap::default();
    for (path, _) in rows().flatten() {
        let next = first_seen.len();
        first_seen.entry(path).or_insert(next);
    }
    let mut columns: Vec<&str> = first_seen.keys().map(String::as_str).collect();
    columns.sort_by_key(|&path| {
        (column_rank(path), path.rsplit_once('.').map(|(table, _)| table), first_seen[path])
    });
    if columns.is_empty() {
        columns.push("name");
    }

    // Without the byte-order mark, Excel reads names in other scripts as Latin-1. Plain text needs none.
    let is_ascii = || {
        columns.iter().all(|column| column.is_ascii())
            && rows().flatten().all(|(_, value)| cell(&value).is_ascii())
    };
    write!(out, "{}", if is_ascii() { "" } else { "\u{feff}" })?;
    write_row(out, columns.iter().map(|path| text_cell(path)))?;
    for row in rows() {
        let values: HashMap<String, Json> = row.into_iter().collect();
        write_row(out, columns.iter().map(|&path| values.get(path).map_or_else(String::new, cell)))?;
    }
    Ok(())
}

/// Removes the parts that come from a model's nodes, unless their damage is tuned. Designers do not balance them,
/// and a level has thousands.
fn without_nodes(mut described: Json) -> Json {
    let is_tuned = |part: &Json| part.get("aabb_min").is_none() || part["damage"] != 1;
    if let Some(parts) = described["parts"].as_array_mut() {
        parts.retain(is_tuned);
    }
    if let Some(stances) = described.get_mut("stances").and_then(Json::as_object_mut) {
        stances.values_mut().for_each(|stance| remove_key(stance, "parts"));
    }
    remove_key(&mut described, "hidden_nodes");
    remove_key(&mut described, "bones");
    described
}

fn remove_key(value: &mut Json, key: &str) {
    if let Some(object) = value.as_object_mut() {
        object.shift_remove(key);
    }
}

/// The rank of a column's table. The tables that designers balance come first.
pub fn column_rank(path: &str) -> usize {
    const ORDER: [&str; 10] =
        ["", "data", "movement", "physics", "fall", "rope", "sight", "shape", "stance", "part"];
    let table = path.split_once('.').map_or("", |(table, _)| table);
    ORDER.iter().position(|known| *known == table).unwrap_or(ORDER.len())
}

fn write_row(out: &mut dyn Write, cells: impl Iterator<Item = String>) -> io::Result<()> {
    write!(out, "{}\r\n", Vec::from_iter(cells).join(","))
}

fn cell(value: &Json) -> String {
    let plain = |item: &Json| item.as_str().map_or_else(|| item.to_string(), str::to_owned);
    match value {
        Json::Null => String::new(),
        Json::String(text) => text_cell(text),
        Json::Array(items) => text_cell(&items.iter().map(plain).collect::<Vec<_>>().join("; ")),
        other => other.to_string(),
    }
}

/// A leading apostrophe keeps a spreadsheet from running text as a formula, or reading it as a number or a date.
fn text_cell(text: &str) -> String {
    let is_formula = text.starts_with(['\t', '\r', '\n'])
        || text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    let is_number = text.starts_with(|first: char| first.is_ascii_digit())
        && (text.parse::<f64>().is_ok() || text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-'));
    quoted_cell(if is_formula || is_number { format!("'{text}") } else { text.to_owned() })
}

/// Quotes a cell that holds anything which some spreadsheet takes for a delimiter.
pub fn quoted_cell(text: String) -> String {
    if text.contains([',', ';', '"', '\t', '\r', '\n']) {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        text
    }
}
