//! The reference page of fields, from the field model.

use super::field::{Field, Kind};
use super::key::{self, Key};
use super::settings;
use super::tables::{Class, Language};

const HEADING: &str = "# Fields

Every key that a type file or `bodyc.toml` can hold. [The language](language.md) says how they combine.
This page is generated from `src/language`; `UPDATE=1 cargo test generated` rewrites it.
";

/// Tables with a section of their own, or with keys that are not the language's.
const APART: [Key; 8] =
    [key::SHAPE, key::DATA, key::OVERRIDE, key::LINTS, key::MULTIPLY, key::ADD, key::APPEND, key::REMOVE];

/// One table as each tier sees it. `None` is a tier that does not have it.
type Views<'a> = Vec<Option<&'a Kind>>;

/// `docs/fields.md`.
pub fn page() -> String {
    let language = Language::new(Vec::new());
    let [model, body, status] = Class::ALL.map(|class| Some(language.definition(class)));
    let (types, settings) = (vec![model, body], vec![Some(&*settings::KIND)]);
    let sections = [
        ("`[model.NAME]` and `[body.NAME]`", types.clone()),
        ("`shape` and `stance.NAME`", inside(&types, key::SHAPE.id)),
        ("`part.NAME`", inside(&types, key::PART.id)),
        ("`part.NAME.stance.NAME`", inside(&inside(&[body], key::PART.id), key::STANCE.id)),
        ("`[status.NAME]`", vec![status]),
        ("`bodyc.toml`", settings.clone()),
        ("`[field.NAME]` in `bodyc.toml`", inside(&settings, key::FIELD.id)),
    ];
    let section = |(title, views): (&str, Views<'_>)| {
        format!(
            "\n## {title}\n\n| Key | Holds | Default | Meaning |\n|---|---|---|---|\n{}",
            rows("", &views)
        )
    };
    HEADING.to_owned() + &sections.map(section).concat()
}

fn inside<'a>(views: &[Option<&'a Kind>], id: u64) -> Views<'a> {
    let table = |view: &Option<&'a Kind>| match (*view)?.child(id)? {
        Kind::Named { item, .. } => Some(&**item),
        other => Some(other).filter(|it| it.is_table()),
    };
    views.iter().map(table).collect()
}

fn rows(prefix: &str, views: &[Option<&Kind>]) -> String {
    let row = |id: u64| {
        let versions: Vec<Option<&Field>> =
            views.iter().map(|view| (*view)?.offered().find(|it| it.id == id)).collect();
        let field = versions.iter().flatten().next()?;
        if matches!(field.kind, Kind::Table(_)) && APART.iter().all(|key| key.id != id) {
            return Some(rows(&format!("{}.", field.name), &inside(views, id)));
        }
        let mut defaults: Vec<String> =
            versions.iter().flatten().filter_map(|it| Some(format!("`{}`", it.default.as_ref()?))).collect();
        defaults.dedup();
        let only = match versions[..] {
            [None, _] => " Bodies only.",
            [_, None] => " Models only.",
            _ => "",
        };
        let bounds = if let Kind::Number(bounds) = &field.kind { bounds.describe() } else { String::new() };
        let holds = [field.kind.describe(), bounds].join(" ");
        let (name, default) = (&field.name, defaults.join("; a body, "));
        Some(format!("| `{prefix}{name}` | {} | {default} | {}{only} |\n", holds.trim(), field.doc))
    };
    let every_field = views.iter().flatten().take(1).flat_map(|table| table.fields());
    every_field.filter_map(|field| row(field.id)).collect()
}
