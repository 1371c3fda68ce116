//! The fields of `bodyc.toml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use schemars::JsonSchema;
use serde::Deserialize;

use super::field::{Field, Kind, Word};
use super::from_schema;
use crate::diagnostic::{Code, Severity};

pub const FILE_NAME: &str = "bodyc.toml";

/// What `bodyc.toml` may hold.
pub static KIND: LazyLock<Kind> = LazyLock::new(|| {
    let level = from_schema::fields::<Lint>("").remove(0).kind;
    let lint = |&code: &Code| {
        let kind = match code.severity() {
            Severity::Warning => level.clone(),
            Severity::Error => Kind::Refused {
                code: Code::UnknownKey,
                why: "is an error, so its level cannot be changed",
                help: "remove it: only warnings have levels",
            },
        };
        Field::new(code.name(), &code.summary(), kind)
    };
    let mut fields = from_schema::fields::<SettingsFields>("");
    let lints = Kind::Table(Code::ALL.iter().map(lint).collect());
    fields.push(Field::new("lints", "The level of each warning, for the whole project.", lints));
    Kind::Table(fields)
});

/// [`KIND`] for a project whose structs and kinds of record have these names.
pub fn kind_with(declared: &[Word]) -> Kind {
    fn extend(kind: &mut Kind, declared: &[Word]) {
        match kind {
            Kind::Named { item, .. } => extend(item, declared),
            Kind::Table(fields) => {
                for field in fields {
                    match &mut field.kind {
                        Kind::Keyword(words) if field.takes_declared_names => {
                            words.extend_from_slice(declared)
                        }
                        inner => extend(inner, declared),
                    }
                }
            }
            _ => {}
        }
    }
    let mut kind = KIND.clone();
    extend(&mut kind, declared);
    kind
}

#[derive(JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
struct SettingsFields {
    /// Globs for files and folders that are not type files, such as `"tools/**"` or `"Cargo.toml"`.
    #[schemars(extend("x-list" = "ordered"))]
    exclude: Vec<String>,
    /// The folders of content, such as the base game and its add-ons, in order. A later layer can patch the
    /// types of an earlier layer.
    #[schemars(extend("x-role" = "path", "x-list" = "ordered"))]
    layers: Vec<String>,
    /// The game's own fields. Types write them as `data.NAME`.
    field: BTreeMap<String, FieldDeclaration>,
    /// Named groups of fields. To use a struct, give its name as a field's `type`.
    r#struct: BTreeMap<String, BTreeMap<String, ValueDeclaration<'static>>>,
    /// Kinds of record, such as `weapon`, each with its fields. A type file defines a record as
    /// `[weapon.NAME]`. A field with `type = "weapon"` holds the name of such a record.
    record: BTreeMap<String, BTreeMap<String, ValueDeclaration<'static>>>,
}

#[derive(JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
struct FieldDeclaration {
    #[serde(flatten)]
    value: ValueDeclaration<'static>,
    #[serde(flatten)]
    owner: OwnerDeclaration,
}

#[derive(JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
struct Lint {
    level: Level,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// It is not reported.
    Allow,
    /// It is reported, and the build goes on.
    Warn,
    /// It is reported, and the build fails.
    Error,
}

/// What a field, or a member of a struct or record, holds.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ValueDeclaration<'a> {
    /// What the field holds: `int`, `float`, `vector`, `bool`, `string`, `color`, `enum`, `type`, `status`,
    /// `path`, or the name of a struct or of a kind of record.
    #[schemars(with = "Option<OwnType>", extend("x-declared" = true))]
    pub r#type: Option<&'a str>,
    /// Whether the field holds a list of values, which keep their order.
    pub list: bool,
    /// Whether the field holds a table from names to values, such as `{ fire = 2 }`. Inherited tables merge
    /// key by key. With `list`, each name has a list.
    pub map: bool,
    /// The only names that a map may have.
    #[schemars(extend("x-role" = "name", "x-list" = "ordered"))]
    pub keys: Option<Vec<&'a str>>,
    /// The value to use where none is written. A field with no default must be given a value, unless the
    /// field is `optional`.
    #[schemars(with = "Option<serde_json::Value>")]
    default: Option<serde::de::IgnoredAny>,
    /// Whether the field may be left with no value.
    pub optional: bool,
    /// The lowest value allowed for an `int`, a `float` or each number of a `vector`.
    pub min: Option<f64>,
    /// The highest value allowed for an `int`, a `float` or each number of a `vector`.
    pub max: Option<f64>,
    /// The words that an `enum` may be.
    #[schemars(extend("x-role" = "name", "x-list" = "ordered"))]
    pub values: Option<Vec<&'a str>>,
    /// For a field that names a type or a record: allows only this type or record, and its descendants.
    #[schemars(extend("x-role" = "name"))]
    pub of: Option<&'a str>,
    /// A description of the field, for the editor's hover text and for generated code.
    pub doc: Option<&'a str>,
}

/// What carries a `[field.NAME]`.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct OwnerDeclaration {
    /// What has the field: models and bodies (`"model"`), only bodies, statuses or parts.
    pub tier: OwnTier,
    /// Gives the field only to these types and their descendants, or for a part's field, to their parts. By
    /// default, everything in the `tier` has the field.
    #[schemars(with = "Option<Vec<String>>", extend("x-role" = "type"))]
    applies_to: Option<serde::de::IgnoredAny>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum OwnType {
    /// A whole number.
    Int,
    /// Any number.
    Float,
    /// `true` or `false`.
    Bool,
    /// Any text.
    String,
    /// A colour such as `"#8a0303"`.
    Color,
    /// One of the words in `values`.
    Enum,
    /// The name of a model or body type that is baked.
    Type,
    /// The name of a status.
    Status,
    /// A file that exists, relative to the file that writes it.
    Path,
    /// Three numbers, `[x, y, z]`.
    Vector,
    /// The struct at this position in the declarations.
    #[serde(skip)]
    Struct(u16),
    /// The name of a record of the kind at this position in the declarations.
    #[serde(skip)]
    Record(u16),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize, serde::Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum OwnTier {
    /// Models and bodies.
    #[default]
    Model,
    /// Bodies.
    Body,
    /// Statuses.
    Status,
    /// The parts of models and bodies.
    Part,
}
