//! Finds the values that differ in one type, status or record, and leaves out those that only follow from other changes.

use std::collections::BTreeSet;
use std::fmt;

use bodyc_runtime::fields::{self, FieldDef, FieldKind, VERSION, record_size};
use bodyc_runtime::layout::Section;
use bodyc_runtime::{Body, Pack, Record, Status, Type};
use serde_json::{Value as Json, json};

use super::rows::{NEW, OLD, Rows};
use crate::describe::flatten::is_own_field;
use crate::describe::listing::declared_bodies;
use crate::describe::values::of_status as describe_status;
use crate::describe::walk;
use crate::diagnostic::words;
use crate::language::field_values::SCALE;
use crate::language::types::STEPS_IN_A_HEIGHT;

const TYPE_RECORD_SIZE: usize = record_size(Section::Types, VERSION);

/// One changed value. Null stands for a value, stance or part that is absent on that side.
#[derive(Clone, Debug, PartialEq)]
pub struct ValueChange {
    pub path: String,
    pub old: Json,
    pub new: Json,
}

impl ValueChange {
    /// The change in words, for a record, none of whose paths has a built-in meaning.
    pub fn to_plain_string(&self) -> String {
        let [old, new] = [&self.old, &self.new].map(shown);
        match self.old.as_array().zip(self.new.as_array()).filter(|_| old == new) {
            // Long lists are clipped, and may then look alike.
            Some((old, new)) if old.len() != new.len() => {
                format!("{} has {} items, not {}", self.path, new.len(), old.len())
            }
            _ => format!("{} {old} → {new}", self.path),
        }
    }

    /// Whether one edit to a shared ancestor could explain both: by the same result, factor or amount.
    pub fn could_share_cause(&self, other: &ValueChange) -> bool {
        let numbers = |edit: &ValueChange| edit.old.as_f64().zip(edit.new.as_f64());
        let items = |list: &Json| -> Option<BTreeSet<String>> {
            Some(list.as_array()?.iter().map(Json::to_string).collect())
        };
        let difference = |edit: &ValueChange| {
            Some(&items(&edit.old)? ^ &items(&edit.new)?).filter(|names| !names.is_empty())
        };
        match (numbers(self), numbers(other)) {
            _ if self.path != other.path => false,
            _ if self.new == other.new => true,
            (Some((a, b)), Some((c, d))) => {
                (a != 0.0 && c != 0.0 && is_close(b / a, d / c)) || is_close(b + c, d + a)
            }
            _ if self.old.is_array() && self.old[0].is_number() => {
                are_proportional([&self.old, &self.new], [&other.old, &other.new])
            }
            _ => difference(self).is_some_and(|ours| Some(ours) == difference(other)),
        }
    }
}

fn is_close(one: f64, other: f64) -> bool {
    (one - other).abs() <= 1e-6 * one.abs().max(other.abs())
}

fn numbers(value: &Json) -> Vec<f64> {
    value.as_array().map_or_else(
        || value.as_f64().into_iter().collect(),
        |items| items.iter().filter_map(Json::as_f64).collect(),
    )
}

fn are_proportional(ours: [&Json; 2], theirs: [&Json; 2]) -> bool {
    let [ours, theirs] = [ours, theirs].map(|pair| pair.map(numbers).concat());
    let factor =
        ours.iter().zip(&theirs).find(|(ours, _)| **ours != 0.0).map_or(1.0, |(ours, theirs)| theirs / ours);
    ours.len() == theirs.len()
        && ours.iter().zip(&theirs).all(|(ours, theirs)| is_close(ours * factor, *theirs))
}

pub fn of_type<'a>(pair: &[Type<'a>; 2], rows: &mut Rows<'a>) -> Vec<ValueChange> {
    let needed = needed_fields(pair);
    rows.fill(pair, |baked, sink| walk::filtered_type(baked, |spec| needed[spec.offset], sink));
    let is_bookkeeping = |path: &str| ["id", "ancestors", "base", "hidden_nodes"].contains(&path);
    let mut edits: Vec<ValueChange> = differences(rows).filter(|edit| !is_bookkeeping(&edit.path)).collect();
    if edits.is_empty() && pair[0].id() == pair[1].id() {
        // The type changed but none of its values did, so the points of a collider must have moved.
        return vec![ValueChange { path: "collision".to_owned(), old: json!("old"), new: json!("new") }];
    }
    // Bones come, go and move with their parts, so they are listed only if nothing else has changed.
    if !edits.iter().all(|edit| edit.path.starts_with("bones")) {
        edits.retain(|edit| !edit.path.starts_with("bones"));
    }
    edits.retain(|edit| !is_consequence(edit, rows));

    // A stance or part that came or went is one edit, and not one for each of its values.
    let tables: Vec<ValueChange> = edits
        .iter()
        .filter(|edit| edit.old.is_null() || edit.new.is_null())
        .filter_map(|edit| {
            Some(ValueChange {
                path: edit.path.strip_suffix(".kind").filter(|_| !is_own_field(&edit.path))?.to_owned(),
                ..edit.clone()
            })
        })
        .collect();
    if tables.is_empty() {
        // These are kept for every changed type, and most of what was here has been left out.
        edits.shrink_to_fit();
        return edits;
    }
    let whole: BTreeSet<&str> = tables.iter().map(|table| table.path.as_str()).collect();
    let is_inside = |path: &str| path.match_indices('.').any(|(dot, _)| whole.contains(&path[..dot]));
    edits.retain(|edit| !is_inside(&edit.path));
    edits.extend(tables.iter().filter(|table| !is_inside(&table.path)).cloned());
    edits
}

/// Marks the offsets of the fields that differ in the two types' own records, and that of `scale`, which explains other
/// changes.
fn needed_fields([old, new]: &[Type<'_>; 2]) -> [bool; TYPE_RECORD_SIZE] {
    let mut needed = [old.is_body() != new.is_body(); TYPE_RECORD_SIZE];
    needed[SCALE.offset] = true;
    let [was, now] = [old.field_reader(), new.field_reader()];
    let mut compare = |fields: &[FieldDef]| {
        for FieldDef { spec, .. } in fields {
            needed[spec.offset] |= match spec.kind {
                FieldKind::Liquids => was.liquids(spec).ne(now.liquids(spec)),
                _ => was.count(spec) != now.count(spec),
            };
        }
    };
    let of_bodies = (old.is_body() && new.is_body()).then_some(&fields::bodies::TABLE);
    for table in [&fields::types::TABLE].into_iter().chain(of_bodies) {
        compare(table.fields);
        table.groups.iter().for_each(|group| compare(group.fields));
    }
    needed
}

fn differences(rows: &Rows<'_>) -> impl Iterator<Item = ValueChange> {
    rows.differences()
        .flat_map(|(path, [old, new])| within_structs(ValueChange { path: path.to_owned(), old, new }))
}

/// Splits a change to a list of structs that has kept its length into the changes to their members, such as
/// `warheads[0].damage`.
pub fn within_structs(change: ValueChange) -> Vec<ValueChange> {
    let inner = |path: String, old: &Json, new: &Json| match old == new {
        true => Vec::new(),
        false => within_structs(ValueChange { path, old: old.clone(), new: new.clone() }),
    };
    let path = &change.path;
    match (&change.old, &change.new) {
        (Json::Array(old), Json::Array(new)) if old.len() == new.len() && old.iter().all(Json::is_object) => {
            let items = old.iter().zip(new).enumerate();
            items.flat_map(|(index, (old, new))| inner(format!("{path}[{index}]"), old, new)).collect()
        }
        (Json::Object(old), Json::Object(new)) => {
            let keys = old.keys().chain(new.keys().filter(|key| !old.contains_key(*key)));
            keys.flat_map(|key| inner(format!("{path}.{key}"), &change.old[key], &change.new[key])).collect()
        }
        _ => vec![change],
    }
}

pub fn to_json(edits: &[ValueChange]) -> Json {
    edits.iter().map(|edit| json!({ "field": edit.path, "old": edit.old, "new": edit.new })).collect()
}

pub fn of_record(pair: &[Record<'_>; 2]) -> Vec<ValueChange> {
    let mut rows = Rows::default();
    rows.fill(pair, |record, sink| walk::data(record.data(), sink));
    differences(&rows).collect()
}

/// Whether `edit` is only a consequence of another change to the same type, as a new width is of a new `scale`.
fn is_consequence(edit: &ValueChange, rows: &Rows<'_>) -> bool {
    let sides = [OLD, NEW];
    let (table, key) = edit.path.rsplit_once('.').unwrap_or(("", &edit.path));
    let number = |side: usize, path: &str| rows.get(side, path)?.to_json().as_f64();
    let height = |side: usize, table: &str| {
        number(side, &[table, ".height"].concat())
            .or_else(|| Some(2.0 * number(side, &[table, ".radius"].concat())?))
    };
    let mirrors = |path: &str| sides.iter().all(|&side| rows.get(side, path) == rows.get(side, &edit.path));
    let scaled_by = |power: i32| {
        let factor =
            number(NEW, "scale").zip(number(OLD, "scale")).map_or(1.0, |(new, old)| (new / old).powi(power));
        let (old, new) = (numbers(&edit.old), numbers(&edit.new));
        old.len() == new.len()
            && !old.is_empty()
            && old.iter().zip(new).all(|(old, new)| is_close(old * factor, new))
    };
    let share = |side: usize, of: &str| Some([&edit.old, &edit.new][side].as_f64()? / height(side, of)?);
    let is_stance = table.starts_with("stance.") && !table.contains(".part.");
    match key {
        _ if is_own_field(&edit.path) => false,
        _ if is_stance && key != "kind" && mirrors(&["shape.", key].concat()) => true,
        "kind" => is_stance && mirrors("shape.kind") && !edit.old.is_null() && !edit.new.is_null(),
        "stops" => !table.is_empty() && mirrors("stops"),
        "step_height"
            if sides.iter().all(|&side| {
                share(side, "shape").is_some_and(|ratio| is_close(ratio * STEPS_IN_A_HEIGHT, 1.0))
            }) =>
        {
            true
        }
        "eye_height" => share(OLD, table).zip(share(NEW, table)).is_some_and(|(old, new)| is_close(old, new)),
        "at" if table == "shape"
            && sides.iter().all(|&side| {
                rows.get(side, "shape.at").map(|at| numbers(&at.to_json()))
                    == height(side, table).map(|height| vec![0.0, height / 2.0, 0.0])
            }) =>
        {
            true
        }
        "width" | "height" | "depth" | "radius" | "at" | "step_height" | "aabb_min" | "aabb_max" => {
            scaled_by(1)
        }
        "area" => scaled_by(2),
        "volume" => scaled_by(3),
        _ => false,
    }
}

pub fn of_status(pair: [&Status<'_>; 2], packs: [&Pack<'_>; 2]) -> Vec<ValueChange> {
    let mut rows = Rows::default();
    rows.fill(&pair, |status, sink| sink.members(describe_status(status, &[])));
    let mut edits: Vec<ValueChange> = differences(&rows).filter(|edit| edit.path != "id").collect();

    // The bodies that only the old status applies to, and those that only the new one does.
    let mut targets: [Vec<&str>; 2] = Default::default();
    let mut worn_types: BTreeSet<[Option<&str>; 2]> = BTreeSet::new();
    for sides in
        declared_bodies(packs[0].types()).filter_map(|body| Some([body, packs[1].body(body.id()).ok()?]))
    {
        let name = |worn: Option<Body<'_>>| {
            worn.and_then(|body| packs[1].get(body.id()).ok().filter(|_| body.base().is_none()))
                .map(|body| body.name())
        };
        match [0, 1].map(|side| pair[side].applies_to(&sides[side])) {
            [true, false] => targets[0].push(sides[1].name()),
            [false, true] => targets[1].push(sides[1].name()),
            _ => {
                let was = pair[0].wears(&sides[0]).filter(|body| body.base().is_none());
                worn_types
                    .insert([name(was).or(was.map(|body| body.name())), name(pair[1].wears(&sides[1]))]);
            }
        }
    }
    targets.iter_mut().for_each(|names| names.sort_unstable());
    if targets.iter().any(|names| !names.is_empty()) {
        edits.push(ValueChange {
            path: "applies_to".to_owned(),
            old: json!(targets[0]),
            new: json!(targets[1]),
        });
    }
    let changed = worn_types.into_iter().filter(|[old, new]| old != new);
    edits.extend(changed.map(|[old, new]| ValueChange {
        path: "wear".to_owned(),
        old: json!(old),
        new: json!(new),
    }));
    edits
}

fn shown(value: &Json) -> String {
    match value {
        Json::Null => "none".to_owned(),
        Json::String(text) => words::clipped(text),
        Json::Array(items) => {
            words::clipped(&format!("[{}]", Vec::from_iter(items.iter().map(shown)).join(", ")))
        }
        Json::Object(members) => {
            let members = members.iter().map(|(key, value)| format!("{key} = {}", shown(value)));
            format!("{{ {} }}", Vec::from_iter(members).join(", "))
        }
        other => other.to_string(),
    }
}

impl fmt::Display for ValueChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = self.path.strip_prefix("shape.").filter(|key| *key != "speed").unwrap_or(&self.path);
        let is_table = matches!(path.split('.').collect::<Vec<_>>()[..], ["shape"] | ["stance" | "part", _]);
        let names = |list: &Json| {
            words::abbreviated_list(list.as_array().into_iter().flatten().filter_map(Json::as_str))
        };
        match (path, &self.old, &self.new) {
            ("collision", ..) => f.write_str("its model's collision changed"),
            ("applies_to", old, new) => {
                let parts = [("now applies to", names(new)), ("no longer applies to", names(old))];
                let phrases = parts
                    .iter()
                    .filter(|(_, names)| !names.is_empty())
                    .map(|(verb, names)| format!("{verb} {names}"));
                f.write_str(&phrases.collect::<Vec<_>>().join(", "))
            }
            (_, Json::Null, _) if is_table => write!(f, "{path} added"),
            (_, _, Json::Null) if is_table => write!(f, "{path} removed"),
            _ => f.write_str(&ValueChange { path: path.to_owned(), ..self.clone() }.to_plain_string()),
        }
    }
}
