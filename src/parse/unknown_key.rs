//! Reports a key that is not a field, and suggests what it was probably meant to be.

use super::document::TomlNode;
use super::reader::{Reader, poison};
use crate::diagnostic::{Code, Diagnostic, words};
use crate::language::{Class, Entry, Field, Kind, Language, key};

/// What other engines and formats call our fields.
const SYNONYMS: [(&str, &[&str]); 19] = [
    ("extends", &["parent", "parents", "inherit", "inherits", "base", "prototype"]),
    ("mesh", &["model", "gltf", "glb", "file"]),
    ("meshes", &["models", "files", "glob"]),
    ("shape", &["collider", "collision", "hitbox"]),
    ("except", &["exclude", "ignore", "skip"]),
    ("kind", &["type", "shape"]),
    ("at", &["position", "pos", "offset", "center", "centre"]),
    ("depth", &["length"]),
    ("health", &["hp", "hitpoints", "max_health"]),
    ("mass", &["weight"]),
    ("abstract", &["template"]),
    ("body", &["bodies", "creature"]),
    ("ticks", &["duration", "frames", "time"]),
    ("tick", &["frame", "time", "when"]),
    ("expect", &["assert", "check", "expectation", "expectations"]),
    ("query", &["queries"]),
    ("hold", &["jump", "crouch", "sprint", "buttons"]),
    ("teleport", &["at", "position"]),
    ("ask", &["kind", "type"]),
];

impl<'d, 't> Reader<'d, 't> {
    /// Reports the key. Returns a poisoned entry for the field that it probably meant, so that the field is
    /// not also reported as missing.
    pub fn unknown_key(&mut self, node: &TomlNode<'t>, table: &'d Kind) -> Option<Entry> {
        let written = node.key.text.trim();
        let span = node.key.span;
        let place =
            if self.path.is_empty() { String::new() } else { format!(" in `{}`", self.dotted_path()) };
        let error =
            Diagnostic::new(Code::UnknownKey, format!("unknown key `{}`{place}", words::clipped(written)))
                .label(span, "");

        let is_a_class = Class::BUILT_IN.iter().any(|class| class.name() == written);
        let (error, meant) = if self.is_in_a_scene() && self.path.is_empty() && is_a_class {
            (error.help("a scene only uses types and statuses: define them in a type file"), None)
        } else if self.is_in_a_scene()
            && self.scope.offered().any(|field| field.name == written && !field.kind.single().is_table())
        {
            (error.help("it belongs to the whole scene: move it above the first `[…]` line"), None)
        } else if let [(field, _), ..] = tables_with_field(written, table)[..] {
            let paths: Vec<String> =
                tables_with_field(written, table).into_iter().map(|(_, path)| path).collect();
            match &paths[..] {
                [only] if !only.contains("NAME") => (error.did_you_mean(only, span, only), Some(field)),
                _ => (error.help(format!("did you mean {}?", words::listed(paths, "or"))), Some(field)),
            }
        } else if let Some(field) = table.field(key::STANCE.id).filter(|field| !field.is_refused())
            && node.is_table()
            && ["crouch", "swim"].contains(&written)
        {
            let path = format!("{}.{written}", field.name);
            (error.did_you_mean(&path, span, &path), Some(field))
        } else if let Some(field) = nearest_field(written, table) {
            (error.did_you_mean(&field.name, span, words::key(&field.name)), Some(field))
        } else if let Some(field) = written.split_once('.').and_then(|(first, _)| nearest_field(first, table))
        {
            (
                error.did_you_mean(written, span, written).note("in quotes, a dot is part of the key"),
                Some(field),
            )
        } else if let Some(kind) = self.record_kind.filter(|_| self.path.is_empty()) {
            let header = format!("[record.{}]", words::key(kind));
            let help = match written == key::DATA.name {
                true => format!("a record's fields stand directly in its table, as `{header}` declares them"),
                false => format!("declare it in bodyc.toml, under `{header}`"),
            };
            // It may be a misspelling of a field that must be written.
            self.report(error.help(help));
            return Some(Entry::doubt(span));
        } else if self.path.last() == Some(&key::DATA.name)
            && !self.is_in_a_scene()
            && self.record_kind.is_none()
        {
            (
                error.help(format!(
                    "declare it in bodyc.toml, as `[field.{}]`",
                    words::key(&words::clipped(written))
                )),
                None,
            )
        } else if !self.is_in_a_scene() && self.scope.offered().any(|field| field.name == written) {
            (
                error.help(format!(
                    "it belongs to the {} itself: move it out of `{}`",
                    if self.is_in_a_level() { "level" } else { "type" },
                    self.dotted_path()
                )),
                None,
            )
        } else {
            let keys = table
                .offered()
                .filter(|field| self.is_in_a_scene() || !Language::is_directive(field.id))
                .map(|field| &field.name);
            (error.help(format!("the keys here are {}", words::listed(keys, "and"))), None)
        };
        self.report(error);

        match meant {
            Some(field) => {
                let value = poison(Some(&field.kind), span);
                Some(Entry { id: field.id, key: field.name.clone(), key_span: span, span, value })
            }
            // An unknown scalar at the top of a type cannot be a misspelt `shape`, so it leaves no doubt.
            None => (node.is_table() || !self.path.is_empty()).then(|| Entry::doubt(span)),
        }
    }
}

/// The field that `written` most likely means: by its letters alone, as a synonym, or as a misspelling.
pub fn nearest_field<'k>(written: &str, table: &'k Kind) -> Option<&'k Field> {
    let letters = |text: &str| text.to_lowercase().replace(['_', '-', ' '], "");
    let named = |name: &str| table.offered().find(|field| field.name == name);
    let lower = written.to_lowercase();
    let squeezed = letters(written);
    table
        .offered()
        .find(|field| letters(&field.name) == squeezed)
        .or_else(|| {
            SYNONYMS
                .iter()
                .filter(|(_, others)| others.contains(&lower.as_str()))
                .find_map(|(ours, _)| named(ours))
        })
        .or_else(|| named(words::nearest(written, table.offered().map(|field| field.name.as_str()))?))
        .or_else(|| {
            // Only a long word is taken for a misspelt synonym, since a short one is near too many others.
            let is_near = |others: &[&str]| words::nearest(written, others.iter().copied()).is_some();
            SYNONYMS
                .iter()
                .filter(|(_, others)| written.len() > 5 && is_near(others))
                .find_map(|(ours, _)| named(ours))
        })
}

/// The tables inside `table` that have a field of this name, each with the path to it.
fn tables_with_field<'k>(written: &str, table: &'k Kind) -> Vec<(&'k Field, String)> {
    let has_field = |kind: &Kind| kind.offered().any(|field| field.name == written);
    // Whatever `modify` takes, `override` does too, and the first is the better advice.
    let is_taken_by_modify = table.field(key::MODIFY.id).is_some_and(|modify| has_field(&modify.kind));
    let is_redundant = |field: &Field| is_taken_by_modify && field.id == key::OVERRIDE.id;
    let candidates =
        || table.offered().filter(|field| !Language::is_directive(field.id) && !is_redundant(field));
    let direct: Vec<_> = candidates()
        .filter(|field| has_field(&field.kind))
        .map(|field| (field, format!("{}.{}", field.name, words::key(written))))
        .collect();
    if !direct.is_empty() || nearest_field(written, table).is_some() {
        return direct;
    }
    let named =
        candidates().filter(|field| matches!(&field.kind, Kind::Named { item, .. } if has_field(item)));
    named.map(|field| (field, format!("{}.NAME.{written}", field.name))).collect()
}
