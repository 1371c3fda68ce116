//! Chooses a sheet's rows and columns, and writes them as CSV.

use foldhash::{HashMap, HashSet};

use super::MAX_BYTES;
use super::cell::guarded;
use super::check::Check;
use super::field_path::{FieldPath, PathError, is_one_cell};
use super::final_values::{TextByPath, final_values};
use super::row::{CHECK, NAME, Row, SheetKind, class_named, sheet_classes};
use crate::compiler::Analysis;
use crate::describe::{column_rank, guarded_text, quoted_cell};
use crate::diagnostic::words;
use crate::language::{Class, Kind, name};
use crate::resolve::Graph;

/// Excel holds 32,767 characters in a cell, and the check cell takes about ten for each column.
const MAX_COLUMNS: usize = 3_000;

/// What the command line asks for.
pub struct Selection<'a> {
    pub kind: Option<&'a str>,
    pub only: &'a [String],
    pub fields: &'a [String],
    pub has_every_field: bool,
    pub has_abstract: bool,
}

pub struct Exported {
    pub bytes: Vec<u8>,
    pub rows: usize,
    pub fields: usize,
}

#[derive(Clone)]
struct Column<'a> {
    path: String,
    kind: &'a Kind,
}

/// What the rows of the whole project hold in one column.
struct ColumnSurvey<'a> {
    column: Column<'a>,
    first_text: String,
    differs: bool,
    is_default: bool,
    filled_rows: usize,
    is_in_chosen_row: bool,
}

/// The error is a message about the command line.
pub fn export(analysis: &Analysis, selection: &Selection<'_>) -> Result<Exported, String> {
    let graph = &analysis.graph;
    let classes = chosen_classes(selection, graph)?;
    let kind = SheetKind::of(classes[0]);
    let mut rows = chosen_rows(kind, &classes, selection, graph)?;
    rows.sort_by_cached_key(|row| (row.class() == Class::Model, row.name()));
    let columns = chosen_columns(&rows, &classes, selection, analysis)?;
    let too_large = |what: String| format!("the sheet would {what}; narrow it with `--only` or `--fields`");
    if columns.len() > MAX_COLUMNS {
        return Err(too_large(format!("have more than {} columns", words::grouped(MAX_COLUMNS))));
    }

    // Some spreadsheets split at every `;` and tab that is not in quotes, which could start a cell with a formula.
    let mut writer = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .quote_style(csv::QuoteStyle::Never)
        .from_writer(Vec::new());
    let headings = columns.iter().map(|column| guarded_text(&kind.heading(&column.path)));
    let header = [NAME.to_owned()].into_iter().chain(headings).chain([CHECK.to_owned()]);
    writer.write_record(header.map(quoted_cell)).map_err(|error| error.to_string())?;
    for &row in &rows {
        let values = final_values(row, &analysis.assets);
        let texts = TextByPath::new(&values);
        let cells = columns.iter().map(|column| (column.path.as_str(), texts.get(&column.path)));
        let check = Check::new(graph.language.noun(row.class()), &values, cells).text(&row.name());
        let cells = columns.iter().map(|column| guarded(texts.get(&column.path), column.kind));
        let record = [guarded_text(&row.name())].into_iter().chain(cells).chain([guarded_text(&check)]);
        writer.write_record(record.map(quoted_cell)).map_err(|error| error.to_string())?;
        if writer.get_ref().len() > MAX_BYTES / 2 {
            return Err(too_large(format!("be larger than {}", words::bytes(MAX_BYTES / 2))));
        }
    }
    let mut bytes = writer.into_inner().map_err(|error| error.to_string())?;
    // Without the byte-order mark, Excel reads names in other scripts as Latin-1. Plain text needs none.
    if !bytes.is_ascii() {
        bytes.splice(..0, "\u{feff}".bytes());
    }
    Ok(Exported { bytes, rows: rows.len(), fields: columns.len() })
}

fn chosen_classes(selection: &Selection<'_>, graph: &Graph) -> Result<Vec<Class>, String> {
    let language = &graph.language;
    let Some(noun) = selection.kind else {
        let of_first = selection.only.first().and_then(|name| SheetKind::holding(name.trim(), graph));
        return Ok(of_first.unwrap_or(SheetKind::Types).classes());
    };
    class_named(noun, language).map(|class| vec![class]).ok_or_else(|| {
        let nouns = words::listed(sheet_classes(language).take(30).map(|class| language.noun(class)), "or");
        format!("there is no kind `{}`; choose {nouns}", words::clipped(noun))
    })
}

fn chosen_rows<'a>(
    kind: SheetKind,
    classes: &[Class],
    selection: &Selection<'_>,
    graph: &'a Graph,
) -> Result<Vec<Row<'a>>, String> {
    let mut families = HashSet::default();
    let mut overridden = HashMap::default();
    for written in selection.only.iter().map(|name| name.trim()) {
        match kind.find(written, graph) {
            Some(row) if row.status.is_some() => drop(overridden.insert(row.name(), row)),
            Some(row) => drop(families.insert(row.index)),
            None => {
                let advice = match (SheetKind::holding(written, graph), kind.nearest(written, graph)) {
                    (Some(other), _) => {
                        format!("; that is a {}, and a sheet holds one kind", other.noun(graph))
                    }
                    (None, Some(near)) => format!("; did you mean `{near}`?"),
                    (None, None) => String::new(),
                };
                return Err(format!(
                    "there is no {} `{}`{advice}",
                    kind.noun(graph),
                    words::clipped(written)
                ));
            }
        }
    }
    let is_chosen = |row: &Row<'_>| {
        (selection.has_abstract || !row.node().is_abstract)
            && (selection.only.is_empty() || row.order().iter().any(|ancestor| families.contains(ancestor)))
    };
    let rows = kind.rows(graph).filter(is_chosen).chain(overridden.into_values());
    Ok(rows.filter(|row| classes.contains(&row.class())).collect())
}

fn chosen_columns<'a>(
    rows: &[Row<'a>],
    classes: &[Class],
    selection: &Selection<'_>,
    analysis: &'a Analysis,
) -> Result<Vec<Column<'a>>, String> {
    let (graph, kind) = (&analysis.graph, SheetKind::of(classes[0]));
    let asked = selection.fields.iter().map(|field| asked_path(field.trim(), classes, graph));
    let asked: Vec<FieldPath<'a>> = asked.collect::<Result<_, _>>()?;

    // A field varies if it does so anywhere in the project, so that a sheet of one type has the usual columns.
    let chosen: HashSet<_> = rows.iter().map(|row| (row.index, row.status)).collect();
    let is_compared = |row: &Row<'_>| {
        !chosen.contains(&(row.index, None)) && !row.node().is_abstract && classes.contains(&row.class())
    };
    let others = Vec::from_iter(kind.rows(graph).filter(|row| asked.is_empty() && is_compared(row)));
    let mut surveys = survey(rows, &others, analysis);
    surveys.retain(|survey| survey.is_in_chosen_row);
    sort_columns(&mut surveys, kind);

    if asked.is_empty() {
        let count = |class: Class| rows.iter().chain(&others).filter(|row| row.class() == class).count();
        let counts = Vec::from_iter(classes.iter().map(|&class| (class, count(class))));
        let varies = |survey: &ColumnSurvey<'_>| {
            let holders =
                counts.iter().filter(|(class, _)| FieldPath::new(&survey.column.path, *class, graph).is_ok());
            match holders.map(|(_, count)| count).sum::<usize>() {
                1 => !survey.is_default,
                holders => survey.differs || survey.filled_rows < holders,
            }
        };
        // A list of structs is kept or left out whole, since half of an item means little.
        let group = |survey: &ColumnSurvey<'_>| {
            let path = FieldPath::in_any(&survey.column.path, classes, graph).ok();
            path.and_then(|path| path.enclosing_list())
                .map_or(survey.column.path.clone(), |list| list.dotted())
        };
        let varying: HashSet<String> = surveys.iter().filter(|survey| varies(survey)).map(group).collect();
        surveys.retain(|survey| selection.has_every_field || varying.contains(&group(survey)));
        return Ok(surveys.into_iter().map(|survey| survey.column).collect());
    }
    let mut columns = Vec::new();
    for path in asked {
        let table = name::folded(&path.dotted()) + ".";
        let inside = surveys.iter().filter(|survey| name::folded(&survey.column.path).starts_with(&table));
        columns.extend(inside.map(|survey| survey.column.clone()));
        columns.extend(is_one_cell(path.kind()).then(|| Column { path: path.dotted(), kind: path.kind() }));
    }
    let mut seen = HashSet::default();
    columns.retain(|column| seen.insert(name::fold_id(&column.path)));
    Ok(columns)
}

fn asked_path<'a>(heading: &str, classes: &[Class], graph: &'a Graph) -> Result<FieldPath<'a>, String> {
    let kind = SheetKind::of(classes[0]);
    let (path, shown) = (kind.path(heading), words::clipped(heading));
    FieldPath::in_any(&path, classes, graph).map_err(|error| match error {
        PathError::Refused(why) => format!("`{shown}` {why}"),
        PathError::Unknown(near) => {
            let own = FieldPath::in_any(&format!("data.{path}"), classes, graph).ok().map(|own| own.dotted());
            let advice = own.or(near).map(|near| format!("; did you mean `{}`?", kind.heading(&near)));
            format!("there is no field `{shown}`{}", advice.unwrap_or_default())
        }
    })
}

/// Returns the columns in the order in which they are first seen. No row's values are kept, since a large project has
/// millions.
fn survey<'a>(chosen: &[Row<'a>], others: &[Row<'a>], analysis: &Analysis) -> Vec<ColumnSurvey<'a>> {
    let mut surveys: Vec<ColumnSurvey<'a>> = Vec::new();
    let mut positions = HashMap::default();
    for (index, &row) in chosen.iter().chain(others).enumerate() {
        for value in final_values(row, &analysis.assets) {
            let position = *positions.entry(name::fold_id(&value.path)).or_insert(surveys.len());
            match surveys.get_mut(position) {
                Some(survey) => {
                    survey.differs |= survey.first_text != value.text;
                    survey.filled_rows += 1;
                }
                None => surveys.push(ColumnSurvey {
                    column: Column { path: value.path, kind: value.kind },
                    first_text: value.text,
                    differs: false,
                    is_default: value.is_default,
                    filled_rows: 1,
                    is_in_chosen_row: index < chosen.len(),
                }),
            }
        }
    }
    surveys
}

/// Keeps the columns of each table together, and puts the tables that designers balance first.
fn sort_columns(surveys: &mut [ColumnSurvey<'_>], kind: SheetKind) {
    let mut first_seen: HashMap<String, usize> = HashMap::default();
    let mut order = HashMap::default();
    for path in surveys.iter().map(|survey| &survey.column.path) {
        let ends = path.match_indices('.').map(|(dot, _)| dot).chain([path.len()]);
        let tables = ends.map(|end| {
            let next = first_seen.len();
            *first_seen.entry(path[..end].to_owned()).or_insert(next)
        });
        let rank = if matches!(kind, SheetKind::Records(_)) { 0 } else { column_rank(path) };
        order.insert(path.clone(), (rank, Vec::from_iter(tables)));
    }
    surveys.sort_by_key(|survey| &order[&survey.column.path]);
}
