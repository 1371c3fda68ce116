//! `inspect --csv`: one row for each type, status and record, and one column for each value.

use std::io::{self, Write};

use bodyc_runtime::fields::FieldKind;
use bodyc_runtime::{Pack, Record, Status, Type};
use serde_json::Value as Json;

use super::cell_guard::{is_formula_number_or_date, quoted_cell};
use super::flatten::{Nodes, Row, RowSink};
use super::leaf::Leaf;
use super::listing::{records_by_name, statuses_by_name, types_by_name};
use super::paths::{PathId, Paths, ROOT};
use super::values::of_status;
use super::walk::{self, Sink};

/// What one row is about.
enum Subject<'a> {
    Type(Type<'a>),
    Status(Status<'a>),
    Record(Record<'a>),
}

/// A column with the last value that it was given. Most cells repeat the one above, and formatting is the slow part.
struct Column<'a> {
    path: PathId,
    value: Leaf<'a>,
    text: String,
}

pub fn write_csv(pack: &Pack<'_>, out: &mut dyn Write) -> io::Result<()> {
    let mut subjects = Vec::from_iter(types_by_name(pack).into_iter().map(Subject::Type));
    subjects.extend(statuses_by_name(pack).into_iter().map(Subject::Status));
    subjects.extend(records_by_name(pack).into_iter().map(Subject::Record));

    // The rows are made twice, so that they never have to be held at once.
    let mut paths = Paths::default();
    let (mut columns, are_cells_ascii) = find_columns(&subjects, &mut paths);
    let headings = Vec::from_iter(columns.iter().map(|column| text_cell(&paths[column.path]))).join(",");
    // Without the byte-order mark, Excel reads names in other scripts as Latin-1. Plain text needs none.
    let mark = if are_cells_ascii && headings.is_ascii() { "" } else { "\u{feff}" };
    write!(out, "{mark}{headings}\r\n")?;

    let mut row = Row::default();
    let mut line = String::new();
    for subject in &subjects {
        row.fill(&mut paths, Nodes::Tuned, |sink| subject.walk(sink));
        line.clear();
        for column in &mut columns {
            if let Some(value) = row.get(column.path) {
                line.push_str(column.text_of(value));
            }
            line.push(',');
        }
        line.pop();
        line.push_str("\r\n");
        out.write_all(line.as_bytes())?;
    }
    Ok(())
}

/// Returns the columns in order, and whether every cell under them is ASCII.
fn find_columns<'a>(subjects: &[Subject<'a>], paths: &mut Paths<'a>) -> (Vec<Column<'a>>, bool) {
    let name = paths.child(ROOT, "name");
    let mut found = vec![name];
    let mut is_found = vec![true; name + 1];
    let mut are_cells_ascii = true;
    let mut row = Row::default();
    let mut has_seen_a_body = false;
    for subject in subjects {
        row.fill(paths, Nodes::Tuned, |sink| match subject {
            // One body gives the columns for every field of a type's own record, and of those only the lists hold text.
            Subject::Type(baked) if has_seen_a_body => {
                sink.value("name", Leaf::Text(baked.name()));
                walk::filtered_type(baked, |spec| spec.kind == FieldKind::Liquids, sink);
            }
            _ => subject.walk(sink),
        });
        has_seen_a_body |= matches!(subject, Subject::Type(baked) if baked.is_body());
        for (path, value) in row.values() {
            if path >= is_found.len() {
                is_found.resize(path + 1, false);
            }
            if !std::mem::replace(&mut is_found[path], true) {
                found.push(path);
            }
            are_cells_ascii &= is_ascii(value);
        }
    }
    found.sort_by_key(|&path| {
        (column_rank(&paths[path]), paths[path].rsplit_once('.').map(|(table, _)| table))
    });
    let column = |path| Column { path, value: Leaf::Null, text: String::new() };
    (found.into_iter().map(column).collect(), are_cells_ascii)
}

impl<'a> Subject<'a> {
    fn walk(&self, sink: &mut RowSink<'_, 'a>) {
        match self {
            Subject::Type(baked) => {
                sink.value("name", Leaf::Text(baked.name()));
                walk::baked_type(baked, sink);
            }
            Subject::Status(status) => {
                let mut described = of_status(status, &[]);
                if let Some(members) = described.as_object_mut() {
                    members.shift_remove("applies_to");
                }
                sink.value("name", Leaf::Text(status.name()));
                sink.members(described);
                sink.value("id", Leaf::Id(status.id()));
                sink.value("tier", Leaf::Text("status"));
            }
            Subject::Record(record) => {
                sink.value("name", Leaf::Text(record.full_name()));
                walk::record(record, sink);
                sink.value("tier", Leaf::Text("record"));
            }
        }
    }
}

impl<'a> Column<'a> {
    fn text_of(&mut self, value: &Leaf<'a>) -> &str {
        if self.value != *value {
            self.value = value.clone();
            self.text = cell(value);
        }
        &self.text
    }
}

/// The rank of a column's table. The tables that designers balance come first.
pub fn column_rank(path: &str) -> usize {
    const ORDER: [&str; 10] =
        ["", "data", "movement", "physics", "fall", "rope", "sight", "shape", "stance", "part"];
    let table = path.split_once('.').map_or("", |(table, _)| table);
    ORDER.iter().position(|known| *known == table).unwrap_or(ORDER.len())
}

fn is_ascii(value: &Leaf<'_>) -> bool {
    match value {
        Leaf::Text(text) => text.is_ascii(),
        Leaf::List(items) => items.iter().all(is_ascii),
        Leaf::Table(_) | Leaf::Json(_) => cell(value).is_ascii(),
        _ => true,
    }
}

fn cell(value: &Leaf<'_>) -> String {
    let plain = |item: &Json| item.as_str().map_or_else(|| item.to_string(), str::to_owned);
    match value.to_json() {
        Json::Null => String::new(),
        // Programs match ids, so one is marked only if it reads as a number. No date has sixteen hex digits.
        Json::String(id) if matches!(value, Leaf::Id(_)) && id.parse::<f64>().is_err() => id,
        Json::String(text) => text_cell(&text),
        Json::Array(items) => text_cell(&items.iter().map(plain).collect::<Vec<_>>().join("; ")),
        other => other.to_string(),
    }
}

fn text_cell(text: &str) -> String {
    quoted_cell(if is_formula_number_or_date(text) { format!("'{text}") } else { text.to_owned() })
}
