//! Turns a status's `modify` table into a flat list, with one modifier for each field that it changes.

use bodyc_runtime::fields::{self, FieldKind, FieldSpec};
use smol_str::SmolStr;

use crate::diagnostic::{Code, Diagnostic, words};
use crate::language::settings::OwnType;
use crate::language::{Declarations, Entry, Language, Operation, OwnField, Place, Table, Value, key, name};
use crate::source::Span;

/// The runtime compares each item of a list with each item that a status removes, on every read.
const MAX_ITEMS: usize = 1024;

#[derive(Clone, Debug)]
pub struct Modifier {
    /// With none, it sets the field.
    pub operation: Option<Operation>,
    /// Whether it is a whole struct or map for a body that has none. The entries inside have modifiers of their own.
    pub is_fallback: bool,
    /// The keys that lead to the field, such as `data`, `resist` and `fire`.
    pub path: Vec<SmolStr>,
    pub value: Value,
    /// The last key and the value.
    pub span: Span,
}

/// What a modifier changes.
#[derive(Clone, Copy, Debug)]
pub enum ModifiedField<'a> {
    BuiltIn(&'static FieldSpec),
    Stops,
    /// An own field, a member of a struct, or an entry of this map.
    Own(&'a OwnField),
}

impl ModifiedField<'_> {
    pub fn is_whole(self) -> bool {
        match self {
            ModifiedField::BuiltIn(spec) => matches!(spec.kind, FieldKind::Count | FieldKind::Integer),
            ModifiedField::Stops => false,
            ModifiedField::Own(own) => own.of == OwnType::Int,
        }
    }
}

impl Modifier {
    pub fn dotted_path(&self) -> String {
        self.path.join(".")
    }

    /// The ids of its keys below `data`. A built-in field has none.
    pub fn own_path(&self) -> Vec<u64> {
        let below = if self.path[0] == key::DATA.name { &self.path[1..] } else { &[] };
        below.iter().map(|key| name::fold_id(key)).collect()
    }

    /// Returns `None` only for a key that has been reported as unknown.
    pub fn field<'a>(&self, declared: &'a Declarations) -> Option<ModifiedField<'a>> {
        let (group, name) = match &self.path[..] {
            [first, ..] if first == key::DATA.name => {
                return Some(ModifiedField::Own(declared.place(&declared.fields, &self.own_path())?.own));
            }
            [only] if only == key::STOPS.name => return Some(ModifiedField::Stops),
            [name] => (None, name),
            [group, name] => (Some(group.as_str()), name),
            _ => return None,
        };
        let mut all = fields::types::TABLE.all_fields().chain(fields::bodies::TABLE.all_fields());
        let (_, field) =
            all.find(|(holder, field)| holder.map(|holder| holder.name) == group && field.name == name)?;
        Some(ModifiedField::BuiltIn(&field.spec))
    }
}

pub fn flatten(modify: &Table, declared: &Declarations, diagnostics: &mut Vec<Diagnostic>) -> Vec<Modifier> {
    let mut modifiers = Vec::new();
    for entry in modify.0.iter().filter(|entry| !Language::is_directive(entry.id)) {
        add_leaves(None, entry, &mut Vec::new(), &mut modifiers);
    }
    for operation in Operation::ALL {
        for entry in modify.get(operation.key()).into_iter().flat_map(|operands| operands.value.entries()) {
            add_leaves(Some(operation), entry, &mut Vec::new(), &mut modifiers);
        }
    }
    modifiers.retain(|modifier| !modifier.value.is_poisoned());
    for modifier in &mut modifiers {
        if modifier.value.items().len() > MAX_ITEMS {
            let message = format!("a list in `modify` may have {} items", words::grouped(MAX_ITEMS));
            diagnostics.push(Diagnostic::new(Code::Limit, message).label(modifier.span, ""));
        } else if let Some(ModifiedField::Own(own)) = modifier.field(declared)
            && let Some(structure) = declared.struct_of(own)
        {
            declared.complete_structs(structure, &mut modifier.value, modifier.span, diagnostics);
        }
    }
    for entry in modify.get(key::DATA).into_iter().flat_map(|data| data.value.entries()) {
        let Some(own) = declared.fields.field(entry.id) else { continue };
        add_fallbacks(entry, Place::of(own), &mut vec![key::DATA.name.into()], declared, &mut modifiers);
    }
    modifiers
}

/// Adds a fallback for each table at or inside `entry` that a body may lack, and that is written with all that it needs.
fn add_fallbacks(
    entry: &Entry,
    place: Place<'_>,
    path: &mut Vec<SmolStr>,
    declared: &Declarations,
    modifiers: &mut Vec<Modifier>,
) {
    if !matches!(entry.value, Value::Table(_)) || entry.value.is_poisoned() {
        return;
    }
    path.push(entry.key.as_str().into());
    if place.may_be_absent() {
        let (mut value, mut missing) = (entry.value.clone(), Vec::new());
        match declared.struct_of(place.own).filter(|_| place.is_map_entry) {
            Some(structure) => declared.complete_structs(structure, &mut value, entry.span, &mut missing),
            None => declared.complete(place.own, &mut value, entry.span, &mut missing),
        }
        let fallback =
            Modifier { operation: None, is_fallback: true, path: path.clone(), value, span: entry.whole() };
        modifiers.extend(missing.is_empty().then_some(fallback));
    }
    for inner in entry.value.entries() {
        if let Some(inside) = declared.inside(place, inner.id) {
            add_fallbacks(inner, inside, path, declared, modifiers);
        }
    }
    path.pop();
}

fn add_leaves(
    operation: Option<Operation>,
    entry: &Entry,
    path: &mut Vec<SmolStr>,
    modifiers: &mut Vec<Modifier>,
) {
    path.push(entry.key.as_str().into());
    match &entry.value {
        Value::Table(table) => {
            for inner in &table.0 {
                add_leaves(operation, inner, path, modifiers);
            }
        }
        value => modifiers.push(Modifier {
            operation,
            is_fallback: false,
            path: path.clone(),
            value: value.clone(),
            span: entry.whole(),
        }),
    }
    path.pop();
}
