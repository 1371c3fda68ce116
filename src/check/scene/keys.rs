//! Keys that are missing, that mean nothing where they stand, or that cannot both have their way.

use super::{Checker, roll};
use crate::diagnostic::{Code, Diagnostic, words};
use crate::language::scene::{self, Section};
use crate::language::{Case, Entry, Field, Key, Kind, Value, key};

/// Keys of one table that say the same thing, or undo each other.
const RIVALS: [[Key; 2]; 4] = [
    [key::YAW, key::ROTATION],
    [key::SWAP, key::SWAP_BACK],
    [key::STANCE, key::CLEAR_STANCE],
    [key::RADIUS, key::MODEL],
];

pub fn check(checker: &mut Checker<'_>) {
    let top = checker.top;
    if top.get(key::TICKS).is_none() && !top.is_doubtful() && !checker.roll.is_lost(key::TICKS.id) {
        let error = Diagnostic::new(Code::MissingField, "this scene has no `ticks`").label(top.span, "");
        checker
            .report(error.help("say how long it runs, at the top of the file: `ticks = 120` is two seconds"));
    }
    for table in [key::SOLID, key::VOLUME, key::BODY, key::QUERY] {
        for section in top.sections(table) {
            let title = match section.name {
                "" => format!("this {}", table.name),
                name => format!("the {} `{name}`", table.name),
            };
            let cases = roll::cases(table, section, checker.catalog);
            if cases == Case::SOLIDS && !section.is_doubtful() {
                let error = Diagnostic::new(Code::MissingField, format!("{title} has no shape"))
                    .label(section.span, "");
                checker.report(error.help("give it `min` and `max`, a `shape` or a `model`"));
            }
            checker.keys(section, kind_of(table), cases, &title);
        }
    }
}

/// What each table under a key at the top may hold.
pub fn kind_of(table: Key) -> &'static Kind {
    match scene::KIND.child(table.id) {
        Some(Kind::Named { item, .. } | Kind::List { item, .. }) => item,
        _ => &scene::KIND,
    }
}

impl Checker<'_> {
    /// `section` is one of `cases`, or is about one.
    pub(super) fn keys(&mut self, section: Section<'_>, kind: &Kind, cases: &[Case], title: &str) {
        let entry = |field: &Field| section.value.entries().iter().find(|it| it.id == field.id);
        let is_needed = |field: &&Field| field.is_required && cases.iter().all(|&case| field.suits(&[case]));
        let missing: Vec<&Field> =
            kind.offered().filter(is_needed).filter(|it| entry(it).is_none()).collect();
        if !missing.is_empty() && !section.is_doubtful() {
            let message =
                format!("{title} has no {}", words::listed(missing.iter().map(|it| &it.name), "or"));
            let wanted = missing.iter().map(|it| format!("`{}` ({})", it.name, it.kind.describe())).collect();
            let error = Diagnostic::new(Code::MissingField, message).label(section.span, "");
            self.report(error.help(format!("add {}", words::joined(wanted, "and"))));
        }

        let written = kind.offered().filter_map(|field| Some((field, entry(field)?)));
        let (suited, unsuited): (Vec<_>, Vec<_>) = written
            .filter(|(_, entry)| entry.value != Value::Poison)
            .partition(|(field, _)| field.suits(cases));
        for group in unsuited.chunk_by(|(one, _), (other, _)| one.only_for == other.only_for) {
            self.report(unsuitable(group, section, cases));
        }
        let is_set = |key: Key| {
            suited.iter().map(|(_, entry)| entry).find(|it| it.id == key.id && it.value != Value::Bool(false))
        };
        for [one, other] in RIVALS {
            if let (Some(one), Some(other)) = (is_set(one), is_set(other)) {
                self.report(rivals(one, other));
            }
        }
        for (field, entry) in suited.iter().filter(|(field, _)| matches!(field.kind, Kind::Table(_))) {
            self.keys(Section::of(entry), &field.kind, cases, &format!("this {}", field.name));
        }
    }
}

pub fn rivals(one: &Entry, other: &Entry) -> Diagnostic {
    let mut pair = [one, other];
    pair.sort_by_key(|entry| entry.span.start);
    Diagnostic::new(
        Code::ConflictingFields,
        format!("`{}` and `{}` do not go together", pair[0].key, pair[1].key),
    )
    .label(pair[1].whole(), "")
    .label(pair[0].whole(), "")
    .help("keep one of them")
}

/// The keys of `group` are all for the same cases.
fn unsuitable(group: &[(&Field, &Entry)], section: Section<'_>, cases: &[Case]) -> Diagnostic {
    let (names, only_for) =
        (words::listed(group.iter().map(|(it, _)| &it.name), "and"), &group[0].0.only_for);
    let verb = if group.len() == 1 { "is" } else { "are" };
    let error = Diagnostic::new(
        Code::ConflictingFields,
        format!("{names} {verb} only for {}", Case::describe(only_for)),
    );
    let error = group.iter().fold(error, |error, (_, entry)| error.label(entry.whole(), ""));
    let deciders = [key::BODY, key::SOLID, key::QUERY, key::MODEL, key::SHAPE, key::KIND, key::ASK, key::MIN];
    let decider = deciders.into_iter().find_map(|key| section.get(key)).map_or(section.span, Entry::whole);
    let error = error.label(decider, format!("this is {}", Case::describe(cases)));
    let is_defined_here = !section.name.is_empty();
    match (cases, &only_for[..]) {
        ([Case::Box], [Case::Shape, ..]) if is_defined_here => error.help(
            "`min` and `max` say where a box is: to place or turn one, give it a `shape` in their place",
        ),
        ([Case::Model], [.., Case::Prop]) => {
            error.help("a model is a prop when its type has `physics.immovable = false`")
        }
        (_, [Case::World]) => error.help("give it an `[[event]]` of its own"),
        _ => error.help(if group.len() == 1 { "remove it" } else { "remove them" }),
    }
}
