//! Writes the manual's reference pages, `fields.md` and `scene-keys.md`, from the field model.

use super::field::{Field, Kind};
use super::key::{self, Key};
use super::tables::{Class, Language};
use super::{Case, scene, settings};

const HEADING: &str = "# Fields

Every key that a type file or `bodyc.toml` can hold. [The language](language.md) says how they combine,
[the motor](motor.md) explains the movement fields, and you can [declare fields of your own](data.md).
This page is generated from the code; `cargo xtask generate` rewrites it.
";

const SCENE_HEADING: &str = "# Scene keys

Every key that a scene file can hold. [Scenes](scenes.md) says how they are used.
This page is generated from the code; `cargo xtask generate` rewrites it.
";

/// Tables with a section of their own, or with keys that are not the language's.
const APART: [Key; 9] = [
    key::SHAPE,
    key::DATA,
    key::OVERRIDE,
    key::MODIFY,
    key::LINTS,
    key::MULTIPLY,
    key::ADD,
    key::APPEND,
    key::REMOVE,
];

/// A table's fields in each tier, such as model and body. `None` is a tier that does not have it.
type Views<'a> = Vec<Option<&'a Kind>>;

/// `docs/fields.md`.
pub fn page() -> String {
    let language = Language::new(Default::default());
    let [model, body, status, level] = Class::BUILT_IN.map(|class| Some(language.definition(class)));
    let types = vec![model, body];
    let settings = vec![Some(&*settings::KIND)];
    let is_new = |field: &&Field| language.definition(Class::Model).field(field.id).is_none();
    let kit = Kind::Table(language.kit().fields().iter().filter(is_new).cloned().collect());
    let sections = [
        ("`[model.NAME]` and `[body.NAME]`", types.clone()),
        ("`shape` and `stance.NAME`", inside(&types, key::SHAPE.id)),
        ("`pose`", inside(&inside(&[body], key::SHAPE.id), key::POSE.id)),
        ("`part.NAME`", inside(&types, key::PART.id)),
        ("`part.NAME.stance.NAME`", inside(&inside(&[body], key::PART.id), key::STANCE.id)),
        ("`collision`", inside(&types, key::COLLISION.id)),
        ("`[kit.NAME]`, which also takes keys of a model", vec![Some(&kit)]),
        ("`[status.NAME]`", vec![status]),
        ("`[level.NAME]`, whose tables take [a scene's keys](scene-keys.md)", vec![level]),
        ("`bodyc.toml`", settings.clone()),
        (
            "`[field.NAME]` in `bodyc.toml`, or a field of a struct or record (with no `tier` or `applies_to`)",
            inside(&settings, key::FIELD.id),
        ),
    ];
    HEADING.to_owned() + &sections.map(|(title, views)| section(title, &views, false)).concat()
}

/// `docs/scene-keys.md`.
pub fn scene_page() -> String {
    let top = vec![Some(&*scene::KIND)];
    let sections = [
        ("The top of the file", top.clone()),
        ("`[solid.NAME]`", inside(&top, key::SOLID.id)),
        ("`[volume.NAME]`", inside(&top, key::VOLUME.id)),
        ("`[body.NAME]`", inside(&top, key::BODY.id)),
        ("`[marker.NAME]`", inside(&top, key::MARKER.id)),
        ("`[[event]]`", inside(&top, key::EVENT.id)),
        ("`[[query]]`", inside(&top, key::QUERY.id)),
        ("`[[expect]]`", inside(&top, key::EXPECT.id)),
        ("`[[reach]]`", inside(&top, key::REACH.id)),
        ("The `shape` of a solid or a cast", inside(&inside(&top, key::SOLID.id), key::SHAPE.id)),
    ];
    SCENE_HEADING.to_owned() + &sections.map(|(title, views)| section(title, &views, true)).concat()
}

fn section(title: &str, views: &[Option<&Kind>], is_scene: bool) -> String {
    format!(
        "\n## {title}\n\n| Key | Holds | Default | Meaning |\n|---|---|---|---|\n{}",
        rows("", views, is_scene)
    )
}

fn inside<'a>(views: &[Option<&'a Kind>], id: u64) -> Views<'a> {
    let table = |view: &Option<&'a Kind>| match (*view)?.child(id)? {
        Kind::Named { item, .. } | Kind::List { item, .. } => Some(&**item),
        other => Some(other).filter(|it| it.is_table()),
    };
    views.iter().map(table).collect()
}

fn rows(prefix: &str, views: &[Option<&Kind>], is_scene: bool) -> String {
    let row = |id: u64| {
        let versions: Vec<Option<&Field>> =
            views.iter().map(|view| (*view)?.offered().find(|it| it.id == id)).collect();
        let field = versions.iter().flatten().next()?;
        if matches!(field.kind, Kind::Table(_)) && APART.iter().all(|key| key.id != id) {
            return Some(rows(&format!("{prefix}{}.", field.name), &inside(views, id), is_scene));
        }
        let mut defaults: Vec<String> =
            versions.iter().flatten().filter_map(|it| Some(format!("`{}`", it.default.as_ref()?))).collect();
        defaults.dedup();
        defaults.extend((is_scene && field.is_required).then(|| "required".to_owned()));
        let only = match versions[..] {
            [None, _] => " Bodies only.".to_owned(),
            [_, None] => " Models only.".to_owned(),
            _ if field.only_for.is_empty() => String::new(),
            _ => format!(" For {}.", Case::describe(&field.only_for)),
        };
        let bounds = if let Kind::Number(bounds) = &field.kind { bounds.describe() } else { String::new() };
        let holds = [field.kind.describe(), bounds].join(" ");
        let name = &field.name;
        let default = defaults.join("; a body, ");
        Some(format!("| `{prefix}{name}` | {} | {default} | {}{only} |\n", holds.trim(), field.doc))
    };
    let every_field = views.iter().flatten().take(1).flat_map(|table| table.fields());
    every_field.filter_map(|field| row(field.id)).collect()
}
