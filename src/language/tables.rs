//! `Language`: the keys that each table of a type file may hold, given one project's custom fields.

use std::sync::LazyLock;

use arcstr::ArcStr;

use super::collision::KitFields;
use super::declarations::{Declarations, OwnTable};
use super::field::{Bounds, Field, Kind, Role, Word};
use super::from_schema::{self, BODY_ONLY};
use super::key::{self, Key};
use super::level::LevelFields;
use super::own_field::OwnField;
use super::settings::OwnTier;
use super::status::StatusTargetFields;
use super::table_fields::{BodyFields, StatusFields};
use super::types::{Collision, InheritanceFields, ModelFields, RenameFields, UnsetFields};
use crate::diagnostic::Code;

/// The things that a type file can define.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Model,
    Body,
    Status,
    Level,
    /// A record of the kind at this position in the declarations.
    Record(u16),
}

impl Class {
    pub const BUILT_IN: [Class; 4] = [Class::Model, Class::Body, Class::Status, Class::Level];

    pub fn is_record(self) -> bool {
        matches!(self, Class::Record(_))
    }

    /// Whether its definitions go by a full name, such as `weapon.rifle` or `level.keep`. Those inherit as types do, and
    /// the full name keeps them apart from the types.
    pub fn has_full_names(self) -> bool {
        matches!(self, Class::Record(_) | Class::Level)
    }

    pub fn record_kind(self) -> Option<u16> {
        if let Class::Record(kind) = self { Some(kind) } else { None }
    }

    fn position(self) -> usize {
        match self {
            Class::Model => 0,
            Class::Body => 1,
            Class::Status => 2,
            Class::Level => 3,
            Class::Record(kind) => 4 + usize::from(kind),
        }
    }

    /// For the name of a record's kind, use [`Language::noun`].
    pub fn name(self) -> &'static str {
        match self {
            Class::Model => "model",
            Class::Body => "body",
            Class::Status => "status",
            Class::Level => "level",
            Class::Record(_) => "record",
        }
    }

    pub fn doc(self) -> &'static str {
        match self {
            Class::Model => "Objects: scenery, doors, weapons, projectiles.",
            Class::Body => "Creatures. A body takes every field of a model, and may extend one.",
            Class::Status => "Curses, potions and spells: what changes a body for a while.",
            Class::Level => "Places: the solids, volumes, bodies and markers that a game loads together.",
            Class::Record(_) => "Records of a kind that `bodyc.toml` declares.",
        }
    }
}

/// The top-level key of kits, which each define many models.
pub const KIT: &str = "kit";
pub const KIT_DOC: &str =
    "Sets of model files. A kit defines a model for each file, with the kit's other keys.";

/// The top-level key of patches.
pub const PATCH: &str = "patch";

/// The keys that decide a body's solids. Those are checked and baked ahead, so a `modify` cannot change them.
pub const GEOMETRY: [Key; 10] = [
    key::SHAPE,
    key::STANCE,
    key::PART,
    key::MESH,
    key::SCALE,
    key::COLLISION,
    key::MESH_SCALE,
    key::MARKERS,
    key::MATERIALS,
    key::SKELETON,
];

/// The ways to change an inherited value, in the order in which they apply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Multiply,
    Add,
    Append,
    Remove,
}

impl Operation {
    pub const ALL: [Operation; 4] =
        [Operation::Multiply, Operation::Add, Operation::Append, Operation::Remove];

    pub fn key(self) -> Key {
        [key::MULTIPLY, key::ADD, key::APPEND, key::REMOVE][self as usize]
    }

    fn field(self, values: &[Field]) -> Field {
        let doc = match self {
            Operation::Multiply => {
                "Multiplies numbers, as in `multiply.health = 2`. A number with no value uses its default."
            }
            Operation::Add => "Amounts to add to numbers, after `multiply`.",
            Operation::Append => "Items to add to lists. A list with no value starts from its default.",
            Operation::Remove => "Items to take out of lists, after `append`.",
        };
        Field::new(self.key().name, doc, self.operand(&Kind::Table(values.to_vec())))
    }

    /// What this operation takes for a field of that kind. The result is range-checked, not the operand.
    fn operand(self, kind: &Kind) -> Kind {
        let is_numeric = matches!(self, Operation::Multiply | Operation::Add);
        let refused = |why, help| Kind::Refused { code: Code::BadArithmetic, why, help };
        let operand = match kind.long_form() {
            Kind::Refused { .. } => Some(kind.clone()),
            Kind::Number(_) => is_numeric.then_some(Kind::Number(Bounds::ANY)),
            &Kind::Vector { may_be_flat, .. } => {
                is_numeric.then_some(Kind::Vector { each: Bounds::ANY, may_be_flat, takes_marker: false })
            }
            Kind::List { item, .. } if is_numeric && matches!(**item, Kind::Table(_)) => Some(refused(
                "is a list, and arithmetic cannot reach its items",
                "write the whole list again, or declare the field with `map = true` so that each item has a name",
            )),
            Kind::Text(Role::Baked(target)) if is_numeric && target.record_kind.is_some() => Some(refused(
                "only names a record, whose values are shared by all that name it",
                "name another record, which can extend this one and do the arithmetic",
            )),
            Kind::List { .. } => (!is_numeric).then(|| kind.clone()),
            Kind::Table(fields) => {
                let field = |it: &Field| {
                    let name = it.name.clone();
                    let doc = it.doc.clone();
                    let kind = self.operand(&it.kind);
                    Field {
                        name,
                        id: it.id,
                        doc,
                        kind,
                        default: None,
                        default_size: it.default_size,
                        takes_declared_names: false,
                        only_for: Vec::new(),
                        is_required: false,
                    }
                };
                Some(Kind::Table(fields.iter().map(field).collect()))
            }
            Kind::Named { keys, item } => {
                Some(Kind::Named { keys: *keys, item: Box::new(self.operand(item)) })
            }
            _ => None,
        };
        operand.unwrap_or(if is_numeric {
            refused("is not a number", "`multiply` and `add` act on numbers; write its new value instead")
        } else {
            refused("is not a list", "`append` and `remove` act on lists; write its new value instead")
        })
    }
}

/// Keys that say how a type inherits. They are not values, and are never inherited themselves.
const DIRECTIVES: [Key; 8] = [
    key::EXTENDS,
    key::ABSTRACT,
    key::RENAMED_FROM,
    key::UNSET,
    key::MULTIPLY,
    key::ADD,
    key::APPEND,
    key::REMOVE,
];

/// What the structs define, which is the same in every project.
struct BuiltIn {
    /// For a model, then for a body.
    values: [Vec<Field>; 2],
    status: Vec<Field>,
    kit: Vec<Field>,
    level: Vec<Field>,
    inheritance: Vec<Field>,
    renaming: Vec<Field>,
    unsetting: Vec<Field>,
}

static BUILT_IN: LazyLock<BuiltIn> = LazyLock::new(|| {
    let tiers = [Class::Model.name(), Class::Body.name()];
    let [model_collision, body_collision] = from_schema::fields_by_tier::<Collision, 2>(tiers);
    let [model, body] = from_schema::fields_by_tier::<ModelFields, 2>(tiers);
    let only_bodies = from_schema::fields::<BodyFields>(Class::Body.name());
    let refused = only_bodies.iter().map(|field| Field { kind: BODY_ONLY, ..field.clone() }).collect();
    let built_in = BuiltIn {
        values: [[model_collision, model, refused].concat(), [body_collision, body, only_bodies].concat()],
        status: [from_schema::fields::<StatusTargetFields>(""), from_schema::fields::<StatusFields>("")]
            .concat(),
        level: from_schema::fields::<LevelFields>(Class::Model.name()),
        kit: from_schema::fields::<KitFields>(""),
        inheritance: from_schema::fields::<InheritanceFields>(""),
        renaming: from_schema::fields::<RenameFields>(""),
        unsetting: from_schema::fields::<UnsetFields>(""),
    };
    let BuiltIn { values: [model, body], inheritance, .. } = &built_in;
    [model, body, inheritance].into_iter().for_each(|fields| make_names_static(fields));
    built_in
});

/// Every entry holds a clone of its field's name. A static name has no reference count for threads to contend for.
fn make_names_static(fields: &[Field]) {
    for field in fields {
        ArcStr::leak(&field.name);
        make_names_static(match &field.kind {
            Kind::Named { item, .. } => item.fields(),
            kind => kind.fields(),
        });
    }
}

#[derive(Debug)]
pub struct Language {
    /// One for each of [`Language::classes`].
    definitions: Vec<Kind>,
    patches: Vec<Kind>,
    kit: Kind,
    top_level: Kind,
    pub declared: Declarations,
}

impl Language {
    pub fn new(declared: Declarations) -> Language {
        let own_fields = &declared.fields.fields;
        let inheritance = [&BUILT_IN.inheritance[..], &BUILT_IN.renaming].concat();
        let model = with_directives(type_values(Class::Model, own_fields));
        let body_values = type_values(Class::Body, own_fields);
        let modify = modify(&body_values);
        let body = with_directives(body_values);

        let mut status = BUILT_IN.status.clone();
        status.extend([data(OwnTier::Status, own_fields), allow()]);
        let doc = "Changes a body's fields as a child type would. A status with a `wear` cannot have this.";
        let mut status_patch = status.clone();
        status_patch.extend(Operation::ALL.map(|operation| operation.field(&status)));
        status_patch.extend_from_slice(&BUILT_IN.unsetting);
        for fields in [&mut status, &mut status_patch] {
            fields.insert(2, Field::new(key::OVERRIDE.name, doc, Kind::Table(body.clone())));
            fields.insert(3, modify.clone());
            fields.extend_from_slice(&BUILT_IN.renaming);
        }

        let [model, body] = [model, body].map(|fields| [inheritance.clone(), fields].concat());
        let kit = kit(&model);
        let mut patches =
            vec![with_added_parents(model.clone()), with_added_parents(body.clone()), status_patch];
        let mut definitions = vec![model, body, status];
        let level = level();
        patches.push(level.clone());
        definitions.push(level);
        for fields in declared.records.iter().map(record) {
            patches.push(with_added_parents(fields.clone()));
            definitions.push(fields);
        }
        let kinds = declared.records.iter().map(|kind| kind.name.as_str());
        let nouns = Class::BUILT_IN.map(Class::name).into_iter().chain(kinds).chain([KIT, PATCH]);
        Language {
            kit,
            definitions: definitions.into_iter().map(Kind::Table).collect(),
            patches: patches.into_iter().map(Kind::Table).collect(),
            top_level: Kind::Table(nouns.map(|noun| Field::new(noun, "", Kind::Deferred)).collect()),
            declared,
        }
    }

    /// Models, bodies, statuses, levels, and then each kind of record.
    pub fn classes(&self) -> impl Iterator<Item = Class> + Clone + use<> {
        Class::BUILT_IN.into_iter().chain((0..self.declared.records.len() as u16).map(Class::Record))
    }

    /// The top-level key under which the class is written, such as `body` or `weapon`.
    pub fn noun(&self, class: Class) -> &str {
        &self.top_level.fields()[class.position()].name
    }

    /// The keys that the top of a type file may hold.
    pub fn top_level(&self) -> &Kind {
        &self.top_level
    }

    /// What `[class.NAME]` may hold.
    pub fn definition(&self, class: Class) -> &Kind {
        &self.definitions[class.position()]
    }

    /// What `[patch.class.NAME]` may hold.
    pub fn patch(&self, class: Class) -> &Kind {
        &self.patches[class.position()]
    }

    /// What `[kit.NAME]` may hold.
    pub fn kit(&self) -> &Kind {
        &self.kit
    }

    pub fn is_directive(id: u64) -> bool {
        DIRECTIVES.iter().any(|key| key.id == id)
    }
}

fn type_values(class: Class, own_fields: &[OwnField]) -> Vec<Field> {
    let mut fields = BUILT_IN.values[class.position()].clone();
    fields.extend([
        data(if class == Class::Body { OwnTier::Body } else { OwnTier::Model }, own_fields),
        allow(),
    ]);
    for field in &mut fields {
        if let (true, Kind::Named { item, .. }) = (field.id == key::PART.id, &mut field.kind)
            && let Kind::Table(part) = &mut **item
        {
            part.push(data(OwnTier::Part, own_fields));
        }
    }
    fields
}

/// A record's fields stand directly in its table, beside the keys that every type has for inheriting.
fn record(kind: &OwnTable) -> Vec<Field> {
    let mut values = kind.members();
    values.push(allow());
    [BUILT_IN.inheritance.clone(), BUILT_IN.renaming.clone(), with_directives(values)].concat()
}

/// A level inherits as a type does, but has no arithmetic.
fn level() -> Vec<Field> {
    let reworded = |field: &Field| {
        let doc = match field.id {
            id if id == key::EXTENDS.id => {
                "The levels that this level adds to. Where they disagree, a later level wins."
            }
            id if id == key::ABSTRACT.id => "`true` makes a template for other levels, which is not baked.",
            _ => "Inherited values to remove before this level's values apply, such as `\"solid.gate\"`.",
        };
        Field { doc: doc.into(), ..field.clone() }
    };
    let directives = BUILT_IN.inheritance.iter().chain(&BUILT_IN.unsetting).map(reworded);
    BUILT_IN.level.iter().chain(&BUILT_IN.renaming).cloned().chain(directives).chain([allow()]).collect()
}

/// A status's `modify` takes what its `override` does, apart from geometry and `unset`.
fn modify(body_values: &[Field]) -> Field {
    let refused = |field: &Field, why, help| {
        Field::new(&field.name, &field.doc, Kind::Refused { code: Code::WrongTier, why, help })
    };
    let to_override = "write it under `override`, which bakes and checks a new type for each body";
    let field = |field: &Field| match field.id {
        id if id == key::SCALE.id => refused(
            field,
            "changes geometry, which `modify` cannot do",
            "write it under `override`, or give the status itself a `scale`, which stacks",
        ),
        id if GEOMETRY.iter().any(|key| key.id == id) => {
            refused(field, "changes geometry, which `modify` cannot do", to_override)
        }
        id if id == key::ALLOW.id => {
            refused(field, "is not a value that `modify` can change", "write it on the status itself")
        }
        _ => field.clone(),
    };
    let mut fields = with_directives(body_values.iter().map(field).collect());
    for field in fields.iter_mut().filter(|field| field.id == key::UNSET.id) {
        *field = refused(field, "removes values, which `modify` cannot do", to_override);
    }
    let doc = "Changes a body's fields while the status lasts, as in `modify.multiply.health = 2`. Every \
               status's `modify` counts at once. A `modify` cannot change the body's geometry.";
    Field::new(key::MODIFY.name, doc, Kind::Table(fields))
}

/// A kit takes a model's keys, apart from those that no two models could share.
fn kit(model: &[Field]) -> Kind {
    let shared = |field: &Field| {
        let help = match field.id {
            id if id == key::MESH.id => "write `meshes`, as in `meshes = \"kit/*.glb\"`",
            id if id == key::RENAMED_FROM.id => "write it for that model, in `[patch.model.NAME]`",
            _ => return field.clone(),
        };
        let why = "is for one model, and a kit defines many";
        Field { kind: Kind::Refused { code: Code::WrongTier, why, help }, ..field.clone() }
    };
    Kind::Table(BUILT_IN.kit.iter().cloned().chain(model.iter().map(shared)).collect())
}

fn with_directives(values: Vec<Field>) -> Vec<Field> {
    let operations = Operation::ALL.map(|operation| operation.field(&values));
    values.into_iter().chain(BUILT_IN.unsetting.iter().cloned()).chain(operations).collect()
}

/// A patch may also write `append.extends` and `remove.extends`.
fn with_added_parents(mut fields: Vec<Field>) -> Vec<Field> {
    let extends: Vec<Field> = fields.iter().filter(|field| field.id == key::EXTENDS.id).cloned().collect();
    for field in fields.iter_mut().filter(|field| [key::APPEND.id, key::REMOVE.id].contains(&field.id)) {
        if let Kind::Table(lists) = &mut field.kind {
            lists.extend(extends.clone());
        }
    }
    fields
}

fn data(carrier: OwnTier, own_fields: &[OwnField]) -> Field {
    let field = |own: &OwnField| {
        let why = match own.tier {
            tier if tier == carrier || (tier, carrier) == (OwnTier::Model, OwnTier::Body) => {
                return own.field.clone();
            }
            OwnTier::Model => "is declared for models and bodies",
            OwnTier::Body => "is declared for bodies",
            OwnTier::Status => "is declared for statuses",
            OwnTier::Part => "is declared for parts",
        };
        let help = "remove it, or change its `tier` in bodyc.toml";
        Field::new(&own.field.name, &own.field.doc, Kind::Refused { code: Code::WrongTier, why, help })
    };
    let doc = "The game's own fields, as `bodyc.toml` declares them.";
    Field::new(key::DATA.name, doc, Kind::Table(own_fields.iter().map(field).collect()))
}

pub(super) fn allow() -> Field {
    let codes = Kind::Keyword(Code::warnings().map(|code| Word::new(code.name(), &code.summary())).collect());
    let kind = Kind::List { item: Box::new(codes), is_set: true, may_be_bare: false };
    let default = Some(super::Value::List(Box::default()));
    Field { default, ..Field::new(key::ALLOW.name, "The codes of the warnings to silence here.", kind) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::{scene, settings};

    fn holds(kind: &Kind, key: Key) -> bool {
        match kind {
            Kind::Named { item, .. } | Kind::List { item, .. } => holds(item, key),
            _ => kind.offered().any(|field| field.name == key.name || holds(&field.kind, key)),
        }
    }

    #[test]
    fn every_key_that_the_compiler_asks_for_is_a_field() {
        let language = Language::new(Declarations::default());
        let tables = || language.definitions.iter().chain([&language.kit, &*settings::KIND, &*scene::KIND]);
        for &key in key::ALL {
            assert!(tables().any(|table| holds(table, key)), "{}", key.name);
        }
    }
}
