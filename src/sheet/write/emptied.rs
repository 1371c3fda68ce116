//! Decides what an emptied cell asks for.

use crate::explain::list;
use crate::language::{Kind, Role, Value, key, name};
use crate::sheet::field_path::{FieldPath, is_struct_list};
use crate::sheet::final_values::FinalValue;

pub enum Emptied<'a> {
    /// The row should have nothing at this path, which may be that of a whole stance, part, struct or item of a list.
    Absent(FieldPath<'a>),
    /// The field must have a value, and this is its empty one.
    Becomes(Value),
    Impossible,
}

/// `is_emptied` says whether the row's cell at a dotted path was emptied.
pub fn meaning<'a>(
    path: &FieldPath<'a>,
    values: &[FinalValue<'_>],
    is_emptied: impl Fn(&str) -> bool,
) -> Emptied<'a> {
    let is_all_emptied = |table: &FieldPath<'_>| {
        let prefix = name::folded(&table.dotted()) + ".";
        values
            .iter()
            .filter(|value| name::folded(&value.path).starts_with(&prefix))
            .all(|value| is_emptied(&value.path))
    };
    let mut tables = (1..path.keys.len()).map(|length| path.prefix(length));
    if let Some(table) =
        tables.find(|table| table.kind().is_table() && may_be_absent(table) && is_all_emptied(table))
    {
        return Emptied::Absent(table);
    }
    match path.kind() {
        _ if may_be_absent(path) => Emptied::Absent(path.clone()),
        Kind::List { .. } => Emptied::Becomes(list([])),
        Kind::Text(Role::Free) => Emptied::Becomes(Value::Text("".into())),
        _ => Emptied::Impossible,
    }
}

pub fn may_be_absent(path: &FieldPath<'_>) -> bool {
    let last = path.keys.len() - 1;
    match (path.own_place(), path.holder(last)) {
        (Some(place), _) => place.may_be_absent(),
        (None, holder) if is_struct_list(holder) || matches!(holder, Kind::Named { .. }) => true,
        _ if path.is_in_status_change() => true,
        _ if path.kind().is_table() => {
            [key::SHAPE, key::COLLISION, key::POSE].into_iter().any(|key| path.has_key(last, key))
        }
        _ => path.default().is_none() && !path.has_key(last, key::STOPS),
    }
}
