//! `bodyc init`: writes a starter project, its schemas, and the settings for TOML editors.

use std::io;
use std::path::Path;

use super::arguments::Init;
use super::command_context::Console;
use super::failure::{CommandResult, Failure};
use crate::compiler::{Project, settings_above};
use crate::language::{schema, settings};
use crate::source::system_path;

const SETTINGS: &str = include_str!("starter/bodyc.toml");
const CONTENT: [(&str, &str); 3] = [
    ("types/humans.toml", include_str!("starter/humans.toml")),
    ("types/props.toml", include_str!("starter/props.toml")),
    ("scenes/beam.scene.toml", include_str!("starter/beam.scene.toml")),
];
const EDITORS: [(&str, &str); 2] = [
    (".taplo.toml", include_str!("starter/taplo.toml")),
    (".tombi.toml", include_str!("starter/tombi.toml")),
];

pub fn run(Init { folder }: &Init, console: &mut Console<'_>) -> CommandResult {
    let existing = folder
        .ancestors()
        .map(|ancestor| if ancestor.as_os_str().is_empty() { Path::new(".") } else { ancestor })
        .find(|ancestor| console.files.stamp(ancestor).is_ok());
    let outer = existing.and_then(|existing| settings_above(existing, console.files));
    if let Some(outer) = outer.filter(|_| console.files.stamp(&folder.join(settings::FILE_NAME)).is_err()) {
        console.print_status(format_args!(
            "warning: this is inside the project at {}; name the new folder in its `exclude`",
            outer.display()
        ));
    }
    let is_new = create(console, folder, settings::FILE_NAME, SETTINGS)?;
    let root = console.files.final_path(folder).map_err(|error| Failure::file("read", folder, &error))?;
    let compiler = console.compile(Project { shown_as: Some(folder.clone()), ..Project::folder(root) });
    // The starter types are added only to an empty project, since their names could clash with existing ones.
    if is_new && compiler.definition_count() == 0 {
        CONTENT.iter().try_for_each(|(name, text)| create(console, folder, name, text).map(drop))?;
    }
    let Some(language) = compiler.language() else {
        console.show_diagnostics(&compiler);
        return Err(Failure::Reported);
    };
    create(console, folder, "schema/types.schema.json", &schema::for_types(language))?;
    create(console, folder, "schema/settings.schema.json", &schema::for_settings())?;
    create(console, folder, "schema/scene.schema.json", &schema::for_scenes())?;
    EDITORS.iter().try_for_each(|(name, text)| create(console, folder, name, text).map(drop))?;
    console.print_status(format_args!("Now try `bodyc check` and `bodyc test` in {}.", folder.display()));
    Ok(())
}

/// Writes a file unless it exists already, and returns whether it was written.
fn create(console: &mut Console<'_>, folder: &Path, name: &str, text: &str) -> Result<bool, Failure> {
    let path = folder.join(name);
    // The path is followed first, because `missing/..` cannot be listed and yet leads to a folder that exists.
    let real_folder = console.files.final_path(path.parent().unwrap_or(folder));
    let real_folder = real_folder.map_err(|error| Failure::file("write", &path, &error))?;
    let file_name = path.file_name().unwrap_or_default();
    // The folder is listed because that also finds a dangling symbolic link, which must not be overwritten.
    let listed = console.files.list(&real_folder);
    let is_new = match listed {
        Ok(entries) => entries.iter().all(|entry| !entry.name.eq_ignore_ascii_case(file_name)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => true,
        Err(error) => return Err(Failure::file("write", &path, &error)),
    };
    if is_new {
        console
            .files
            .replace(&real_folder.join(file_name), text.as_bytes())
            .map_err(|error| Failure::file("write", &path, &error))?;
    }
    console.print_status(format_args!(
        "{} {}",
        if is_new { "Created" } else { "Kept   " },
        system_path::of(&path)
    ));
    Ok(is_new)
}
