//! Guards the reports against a damaged pack, in which structs that hold each other would unfold almost without end.

use bodyc_runtime::{Data, Field, Pack, Stance, Value};
use foldhash::HashSet;

/// The compiler's own limits keep every type, part, status and record far below this.
pub const MAX_VALUES_IN_STRUCTS: usize = 2_000_000;

/// Whether each type, part, status and record has at most [`MAX_VALUES_IN_STRUCTS`] values inside its structs and maps.
pub fn is_listable(pack: &Pack<'_>) -> bool {
    if pack.format_version() < 2 || !pack.has_structs_or_maps() {
        return true;
    }
    let stances = pack.types().filter_map(|baked| baked.as_body()).flat_map(|body| body.stances());
    // The other stances have their body's parts.
    let stances = stances.filter(Stance::is_posed);
    let parts = pack.types().flat_map(|baked| baked.parts()).chain(stances.flat_map(|stance| stance.parts()));
    let tables = (pack.types().map(|baked| baked.data()))
        .chain(parts.map(|part| part.data()))
        .chain(pack.statuses().map(|status| status.data()))
        .chain(pack.records().map(|record| record.data()));
    // Many owners share one table.
    let mut places = HashSet::default();
    tables.filter(|data| places.insert(data.place())).all(|data| fits(data.fields()))
        && fits(pack.modifiers().map(|modifier| modifier.field()))
}

fn fits<'a>(mut fields: impl Iterator<Item = Field<'a>>) -> bool {
    fields.try_fold(MAX_VALUES_IN_STRUCTS, left_after_tables_in).is_some()
}

/// What is left of `budget` after the values in the structs or maps that the field holds.
fn left_after_tables_in(budget: usize, field: Field<'_>) -> Option<usize> {
    field.values().try_fold(budget, |budget, value| match value {
        Value::Struct(table) | Value::Map(table) => left_after(budget, table),
        _ => Some(budget),
    })
}

fn left_after(budget: usize, table: Data<'_>) -> Option<usize> {
    table.fields().try_fold(budget, |budget, field| {
        left_after_tables_in(budget.checked_sub(field.values().len().max(1))?, field)
    })
}
