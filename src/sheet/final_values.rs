//! Lists a row's final values, after inheritance, defaults and `scale`, each under the path that a type file writes it at.

use bodyc_runtime::fields;
use foldhash::HashMap;

use super::cell::text_of;
use super::field_path::{is_struct_list, is_value, item_key};
use super::row::{Row, SheetKind};
use crate::compiler::with_draft;
use crate::explain::derived::{self, Derived};
use crate::explain::{is_length, scaled};
use crate::language::solids::SIZES;
use crate::language::{Entry, Kind, OwnTable, Place, Value, find_by_id, key, name};
use crate::resolve::{Assets, Draft, FieldOwner, Finished, Graph, merge, pose_value};

pub struct FinalValue<'a> {
    pub path: String,
    /// This is never empty.
    pub text: String,
    pub kind: &'a Kind,
    /// Whether it is the fixed default of a built-in field.
    pub is_default: bool,
}

/// Looks up the text of a row's values by path, in any letter case.
pub struct TextByPath<'v>(HashMap<u64, &'v str>);

impl<'v> TextByPath<'v> {
    pub fn new(values: &'v [FinalValue<'_>]) -> TextByPath<'v> {
        TextByPath(values.iter().map(|value| (name::fold_id(&value.path), value.text.as_str())).collect())
    }

    /// The text is empty where the row has no value.
    pub fn get(&self, path: &str) -> &'v str {
        self.0.get(&name::fold_id(path)).copied().unwrap_or_default()
    }
}

pub fn final_values<'a>(row: Row<'a>, assets: &Assets) -> Vec<FinalValue<'a>> {
    let graph = row.graph;
    if !row.node().is_sound {
        return Vec::new();
    }
    let mut walk = Walk {
        graph,
        owner: FieldOwner::of(row.node()),
        scale: 1.0,
        adjusted: HashMap::default(),
        values: Vec::new(),
    };
    let root = match row.kind {
        SheetKind::Types => with_draft(row.index, row.status, graph, assets, |draft, finished| {
            walk.owner.order = graph.order(row.index);
            walk.scale = finished.scale;
            walk.adjusted = adjusted_values(draft, &finished);
            draft.root.to_value()
        }),
        _ => merge(&row.steps(), row.class(), graph, &mut Vec::new()).to_value(),
    };
    match row.kind {
        SheetKind::Records(_) => walk.own_fields("", Some(&root)),
        _ => walk.table("", graph.language.definition(row.class()), Some(&root)),
    }
    walk.values
}

/// The values that are not simply written or a default, before `scale`. `None` hides a written value that has no effect.
type Adjusted = HashMap<String, Option<Value>>;

fn adjusted_values(draft: &Draft<'_>, finished: &Finished<'_>) -> Adjusted {
    let root = draft.root;
    let mut adjusted = Adjusted::from_iter(shown("", derived::of_type(finished)));
    if root.get(key::MESH).is_none() {
        adjusted.extend(hidden("", &[key::MESH_SCALE, key::MARKERS, key::MATERIALS]));
    }
    if root.get(key::SKELETON).is_none() && finished.bones.is_empty() {
        adjusted.extend(hidden("", &[key::SKELETON]));
    }
    for (index, stance) in finished.stances.iter().enumerate() {
        let prefix = if index == 0 { "shape.".to_owned() } else { format!("stance.{}.", stance.name) };
        // These are the values that a stance takes from `shape`.
        let shape = finished.stances[0].merged.children().iter();
        for merged in shape.filter(|merged| ![key::FIT.id, key::POSE.id].contains(&merged.entry.id)) {
            let value = stance.merged.child(merged.entry.id).unwrap_or(merged).to_value();
            adjusted.insert(format!("{prefix}{}", merged.key()), Some(value));
        }
        for key in [key::CLIP, key::TIME] {
            if let Some(value) = pose_value(root, stance.merged, key) {
                adjusted.insert(format!("{prefix}pose.{}", key.name), Some(value.to_value()));
            }
        }
        adjusted.extend(hidden(&prefix, &SIZES));
        adjusted.extend(shown(&prefix, derived::of_stance(stance, draft)));
    }
    for part in finished.parts.iter().filter(|part| part.is_written()) {
        let prefix = format!("part.{}.", part.merged.key());
        adjusted.extend(hidden(&prefix, &SIZES));
        if part.node.is_some() {
            adjusted.extend(hidden(&prefix, &[key::KIND, key::AT, key::ROTATION]));
        }
        // These are the numbers that a part takes from its owner.
        for group in fields::parts::TABLE.groups {
            for field in group.fields {
                let number = Value::Number(part.values.number(&field.spec));
                adjusted.insert(format!("{prefix}{}.{}", group.name, field.name), Some(number));
            }
        }
        adjusted.extend(shown(&prefix, derived::of_part(part, draft)));
    }
    adjusted
}

fn shown(prefix: &str, derived: Vec<Derived>) -> impl Iterator<Item = (String, Option<Value>)> {
    derived.into_iter().map(move |each| (format!("{prefix}{}", each.key.name), Some(each.value)))
}

fn hidden(prefix: &str, keys: &[key::Key]) -> impl Iterator<Item = (String, Option<Value>)> {
    keys.iter().map(move |key| (format!("{prefix}{}", key.name), None))
}

fn child(table: Option<&Value>, id: u64) -> Option<&Value> {
    find_by_id(table?.entries(), id, |entry| entry.id).map(|entry| &entry.value)
}

fn by_name(table: Option<&Value>) -> Vec<&Entry> {
    let mut entries = Vec::from_iter(table.into_iter().flat_map(Value::entries));
    entries.sort_by_key(|entry| &entry.key);
    entries
}

struct Walk<'a> {
    graph: &'a Graph,
    owner: FieldOwner<'a>,
    scale: f64,
    adjusted: Adjusted,
    values: Vec<FinalValue<'a>>,
}

impl<'a> Walk<'a> {
    /// Walks a table of built-in fields. `prefix` is its path with a dot at the end, or nothing for the definition itself.
    fn table(&mut self, prefix: &str, kind: &'a Kind, table: Option<&Value>) {
        for field in kind.offered().filter(|field| is_value(field)) {
            let (path, written) = (format!("{prefix}{}", field.name), child(table, field.id));
            let is_any_of = |keys: &[key::Key]| keys.iter().any(|key| key.id == field.id);
            match field.kind.long_form() {
                _ if field.id == key::DATA.id => {
                    self.owner.part = (!prefix.is_empty()).then_some("");
                    self.own_fields(&format!("{path}."), written);
                }
                _ if is_any_of(&[key::OVERRIDE, key::MODIFY]) => self.written(path, &field.kind, written),
                _ if is_any_of(&[key::SHAPE, key::COLLISION, key::POSE]) && written.is_none() => {}
                Kind::Named { item, .. } if item.is_table() => {
                    for entry in by_name(written) {
                        self.table(&format!("{path}.{}.", entry.key), item, Some(&entry.value));
                    }
                }
                Kind::Named { .. } => self.written(path, &field.kind, written),
                Kind::Table(_) => self.table(&format!("{path}."), &field.kind, written),
                _ => {
                    let value =
                        self.adjusted.remove(&path).unwrap_or(written.or(field.default.as_ref()).cloned());
                    let Some(value) = value else { continue };
                    let is_default = field.default.as_ref() == Some(&value);
                    let value = if is_length(&path) { scaled(&value, self.scale) } else { value };
                    self.push(path, &field.kind, &value, is_default);
                }
            }
        }
    }

    /// Lists only what is written at or under `path`.
    fn written(&mut self, path: String, kind: &'a Kind, value: Option<&Value>) {
        match value {
            Some(Value::Table(_)) => {
                for entry in by_name(value) {
                    if let Some(inner) = kind.child(entry.id) {
                        self.written(format!("{path}.{}", entry.key), inner, Some(&entry.value));
                    }
                }
            }
            Some(Value::List(items)) if is_struct_list(kind) => {
                for (key, item) in (0..).map(item_key).zip(items) {
                    self.written(format!("{path}.{key}"), kind.single(), Some(&item.value));
                }
            }
            Some(value) => self.push(path, kind, value, false),
            None => {}
        }
    }

    fn own_fields(&mut self, prefix: &str, table: Option<&Value>) {
        for place in in_declared_order(self.graph.own_fields(self.owner.class)) {
            let field = &place.own.field;
            if self.owner.carries(place.own, &self.graph.types) {
                self.own_value(format!("{prefix}{}", field.name), place, &field.kind, child(table, field.id));
            }
        }
    }

    fn own_value(&mut self, path: String, place: Place<'a>, kind: &'a Kind, written: Option<&Value>) {
        let declared = &self.graph.declared;
        let default = place.default.map(|(value, _)| value);
        let Some(value) = written.or(default) else { return };
        let structure = declared.struct_of(place.own);
        let mut keys: Vec<&str> = match structure {
            _ if place.is_map() => match kind {
                Kind::Table(keys) => keys.iter().map(|key| key.name.as_str()).collect(),
                _ => {
                    let entries = by_name(written).into_iter().chain(by_name(default));
                    let mut keys = Vec::from_iter(entries.map(|entry| entry.key.as_str()));
                    keys.sort_by_cached_key(|key| name::folded(key));
                    keys
                }
            },
            Some(structure) if place.own.is_list => {
                for (key, item) in (0..).map(item_key).zip(value.items()) {
                    for member in in_declared_order(structure) {
                        let field = &member.own.field;
                        let written = child(Some(&item.value), field.id);
                        self.own_value(format!("{path}.{key}.{}", field.name), member, &field.kind, written);
                    }
                }
                return;
            }
            Some(structure) => {
                in_declared_order(structure).iter().map(|member| member.own.field.name.as_str()).collect()
            }
            None => return self.push(path, kind, value, false),
        };
        keys.dedup_by(|one, other| name::alike(one, other));
        for key in keys {
            let id = name::fold_id(key);
            if let Some((inner, kind)) = declared.inside(place, id).zip(kind.child(id)) {
                self.own_value(format!("{path}.{key}"), inner, kind, child(written, id));
            }
        }
    }

    fn push(&mut self, path: String, kind: &'a Kind, value: &Value, is_default: bool) {
        let text = text_of(value, kind);
        if !text.is_empty() {
            self.values.push(FinalValue { path, text, kind, is_default });
        }
    }
}

fn in_declared_order(table: &OwnTable) -> Vec<Place<'_>> {
    let mut places = Vec::from_iter(table.fields.iter().map(Place::of));
    places.sort_by_key(|place| place.own.span.start);
    places
}
