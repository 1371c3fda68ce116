//! The fields of `bodyc.toml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use schemars::JsonSchema;
use serde::Deserialize;

use super::derive;
use super::field::{Field, Kind};
use crate::diagnostic::{Code, Severity};

pub const FILE_NAME: &str = "bodyc.toml";

/// What `bodyc.toml` may hold.
pub static KIND: LazyLock<Kind> = LazyLock::new(|| {
    let level = derive::fields::<Lint>("").remove(0).kind;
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
    let mut fields = derive::fields::<SettingsFields>("");
    let lints = Kind::Table(Code::ALL.iter().map(lint).collect());
    fields.push(Field::new("lints", "The level of each warning, for the whole project.", lints));
    Kind::Table(fields)
});

#[derive(JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
struct SettingsFields {
    /// Globs for files and folders that are not type files, such as `"tools/**"` or `"Cargo.toml"`.
    #[schemars(extend("x-list" = "ordered"))]
    exclude: Vec<String>,
    /// Folders, in order. A later layer can patch the types of an earlier one.
    #[schemars(extend("x-role" = "path", "x-list" = "ordered"))]
    layers: Vec<String>,
    /// The game's own fields. Types write them as `data.NAME`.
    field: BTreeMap<String, FieldDeclaration<'static>>,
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

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct FieldDeclaration<'a> {
    /// What the field holds.
    pub r#type: Option<OwnType>,
    /// Whether it holds a list of those, in order.
    pub list: bool,
    /// Its value where none is written. With no default, it must be written unless it is `optional`.
    #[schemars(with = "Option<serde_json::Value>")]
    default: Option<serde::de::IgnoredAny>,
    /// Whether it may be left with no value.
    pub optional: bool,
    /// The least that an `int` or `float` may be.
    pub min: Option<f64>,
    /// The most that an `int` or `float` may be.
    pub max: Option<f64>,
    /// The words that an `enum` may be.
    #[schemars(extend("x-role" = "name", "x-list" = "ordered"))]
    pub values: Option<Vec<&'a str>>,
    /// What carries it.
    pub tier: OwnTier,
    /// The types that carry it, or whose parts do, with their descendants. By default, all of its tier.
    #[schemars(extend("x-role" = "type"))]
    pub applies_to: Option<Vec<&'a str>>,
    /// What it means, for the editor's hover text and for generated code.
    pub doc: Option<&'a str>,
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
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, serde::Serialize, JsonSchema)]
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
