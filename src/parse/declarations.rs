//! Reads the own fields, structs and kinds of record that `bodyc.toml` declares, each after the structs that it holds.

use bodyc_runtime::layout::MAX_NESTING;
use foldhash::HashMap;
use serde::Deserialize;

use super::document::{Document, ROOT};
use super::limits::MAX_REPEATED_DECLARATIONS;
use super::own_field;
use super::reader::Reader;
use crate::diagnostic::{Code, Diagnostic, words};
use crate::language::deserialize::Written;
use crate::language::settings::OwnType;
use crate::language::{
    Class, Declarations, Entry, KIT, Key, Language, OwnTable, PATCH, Table, Value, Word, key, name,
};
use crate::source::Span;

/// The most fields that one table may declare, and the most structs or kinds of record.
const MAX_DECLARATIONS: usize = 1024;

/// The words that a field's `type` may be, beyond the built-in ones. They are found before the file is checked, so that
/// a wrong `type` gets the error that any wrong keyword does.
pub fn type_words(document: &Document<'_>) -> Vec<Word> {
    let mut words = Vec::new();
    for table in document.children(document.node(ROOT)) {
        let kinds =
            [(key::STRUCT, "A struct of this project."), (key::RECORD, "The name of a record of this kind.")];
        if let Some((_, doc)) = kinds.iter().find(|(key, _)| name::alike(key.name, table.key.text.trim())) {
            let declared = document.children(table).take(MAX_DECLARATIONS + 1);
            words.extend(declared.map(|node| Word::new(&name::normal(node.key.text.trim()), doc)));
        }
    }
    words
}

pub fn read(settings: &Table, reader: &mut Reader<'_, '_>) -> Declarations {
    let [structs, records] =
        [(key::STRUCT, "structs"), (key::RECORD, "kinds of record")].map(|(key, noun)| {
            let mut entries = entries_within_limit(settings.get(key), "a project", noun, reader);
            entries.sort_by_key(|entry| &entry.key);
            entries
        });
    let mut state = DeclarationReader {
        reader,
        declarations: Declarations::default(),
        structs: structs.iter().map(|&entry| (entry.id, (entry, Progress::Unread))).collect(),
        record_kinds: records.iter().map(|entry| entry.id).zip(0..).collect(),
        holders: Vec::new(),
    };
    state.check_names(&structs, &records);
    for entry in &structs {
        state.structure(entry.id, entry.key_span);
    }
    for entry in &records {
        let (table, _) = state.table(entry, Some(key::RECORD));
        state.declarations.records.push(table);
    }
    if let Some(fields) = settings.get(key::FIELD) {
        state.declarations.fields = state.table(fields, None).0;
    }
    state.declarations
}

/// How large a field or a struct is, with the structs that it holds written out.
#[derive(Clone, Copy, Default)]
struct Extent {
    /// Its fields, with their words and their defaults' values.
    size: usize,
    /// How many structs and maps lie inside each other in it.
    depth: u8,
}

#[derive(Clone, Copy)]
enum Progress {
    Unread,
    Reading,
    Read(u16, Extent),
    Failed,
}

struct DeclarationReader<'r, 'd, 't, 'e> {
    reader: &'r mut Reader<'d, 't>,
    declarations: Declarations,
    /// Both of these are keyed by the id of the name.
    structs: HashMap<u64, (&'e Entry, Progress)>,
    record_kinds: HashMap<u64, u16>,
    /// The structs that are being read, each of which holds the next.
    holders: Vec<&'e Entry>,
}

impl<'e> DeclarationReader<'_, '_, '_, 'e> {
    fn check_names(&mut self, structs: &[&Entry], records: &[&Entry]) {
        let tables = Class::BUILT_IN.map(Class::name).into_iter().chain([KIT, PATCH]);
        let tables = tables.chain([key::FIELD, key::STRUCT, key::RECORD].map(|key| key.name));
        for entry in structs.iter().chain(records) {
            let folded = name::folded(&entry.key);
            let what = if built_in_type(&folded).is_some() {
                "a built-in field type"
            } else if tables.clone().any(|table| table == folded) {
                "a built-in table"
            } else {
                continue;
            };
            let error = Diagnostic::new(Code::BadName, format!("`{}` is the name of {what}", entry.key));
            self.reader.report(error.label(entry.key_span, "").help("choose another name"));
        }
        for record in records {
            if let Some((structure, _)) = self.structs.get(&record.id) {
                let message = format!("`{}` is both a struct and a kind of record", record.key);
                let error =
                    Diagnostic::new(Code::DuplicateType, message).label(record.key_span, "again here");
                self.reader.report(error.label(structure.key_span, "first here").help("rename one of them"));
            }
            let is_reserved = |field: &&Entry| Language::is_directive(field.id) || field.id == key::ALLOW.id;
            for field in record.value.entries().iter().filter(is_reserved) {
                let message = format!("`{}` cannot be the name of a record's field", field.key);
                let error = Diagnostic::new(Code::BadName, message).label(field.key_span, "");
                self.reader
                    .report(error.note("every record has a key of that name").help("choose another name"));
            }
        }
    }

    /// Reads the struct with this id, unless that has been done. `used_at` is where it is named.
    fn structure(&mut self, id: u64, used_at: Span) -> Option<(u16, Extent)> {
        let (entry, progress) = *self.structs.get(&id)?;
        let error = match progress {
            Progress::Read(position, extent) => return Some((position, extent)),
            Progress::Failed => return None,
            Progress::Reading => self.circle(entry, used_at),
            Progress::Unread if self.holders.len() > MAX_NESTING.into() => too_deep(used_at),
            Progress::Unread if entry.value.entries().is_empty() => {
                Diagnostic::new(Code::MissingField, format!("the struct `{}` has no fields", entry.key))
                    .label(entry.key_span, "")
                    .help("add a line such as `damage = { type = \"int\" }`")
            }
            Progress::Unread => {
                self.structs.insert(id, (entry, Progress::Reading));
                self.holders.push(entry);
                let (table, extent) = self.table(entry, Some(key::STRUCT));
                self.holders.pop();
                let is_whole = table.fields.len() == entry.value.entries().len();
                let position = self.declarations.structs.len() as u16;
                self.declarations.structs.push(table);
                let progress = if is_whole { Progress::Read(position, extent) } else { Progress::Failed };
                self.structs.insert(id, (entry, progress));
                return is_whole.then_some((position, extent));
            }
        };
        self.structs.insert(id, (entry, Progress::Failed));
        self.reader.report(error);
        None
    }

    fn circle(&self, first: &Entry, used_at: Span) -> Diagnostic {
        let others = Vec::from_iter(self.holders.iter().skip_while(|holder| holder.id != first.id).skip(1));
        let mut message = format!("the struct `{}` holds itself", first.key);
        if !others.is_empty() {
            message +=
                &format!(", through {}", words::abbreviated_list(others.iter().map(|other| &other.key)));
        }
        Diagnostic::new(Code::InheritanceCycle, message)
            .label(used_at, "this closes the circle")
            .label(first.key_span, "")
            .help("make it a `[record.KIND]`: a record's field only names another record, so those may form a circle")
    }

    /// Reads the fields of a struct or of a kind of record, which stands `under` that key, or else those of `field`.
    fn table(&mut self, table: &'e Entry, under: Option<Key>) -> (OwnTable, Extent) {
        let path = Vec::from_iter(under.map(|key| key.name).into_iter().chain([table.key.as_str()]));
        let owner = under.map_or("a project".to_owned(), |key| format!("a {}", key.name));
        let mut fields = Vec::new();
        let mut total = Extent::default();
        for entry in entries_within_limit(Some(table), &owner, "fields", self.reader) {
            let Some((of, extent)) = self.field_type(entry) else { continue };
            fields.extend(own_field::read(entry, of, &path, &mut self.declarations, self.reader));
            self.check_repeats(0, entry.key_span);
            total = Extent { size: total.size + extent.size, depth: total.depth.max(extent.depth) };
        }
        let name = if under.is_some() { table.key.as_str().into() } else { key::DATA.name.into() };
        (OwnTable::new(name, table.key_span, fields), total)
    }

    /// What the field's `type` names, if it has one. Returns `None` after an error.
    fn field_type(&mut self, field: &Entry) -> Option<(Option<OwnType>, Extent)> {
        if field.value.is_poisoned() || self.reader.implied_values > MAX_REPEATED_DECLARATIONS {
            return None;
        }
        let Some((word, span)) = field.get(key::TYPE).and_then(|word| word.texts().next()) else {
            return Some((None, Extent::default()));
        };
        let id = name::fold_id(word);
        let record = || self.record_kinds.get(&id).map(|&kind| OwnType::Record(kind));
        let (of, held) = match built_in_type(word).or_else(record) {
            Some(of) => (of, Extent::default()),
            None => {
                let (position, extent) = self.structure(id, span)?;
                (OwnType::Struct(position), Extent { depth: extent.depth + 1, ..extent })
            }
        };
        let count = |key: Key| field.get(key).map_or(0, |list| list.value.items().len());
        let default = field.get(key::DEFAULT).and_then(|default| self.reader.deferred.get(&default.span));
        let copies = count(key::KEYS).max(1);
        let is_map = field.get(key::MAP).is_some_and(|map| map.value == Value::Bool(true));
        let extent = Extent {
            size: copies * (1 + count(key::VALUES) + held.size)
                + default.map_or(0, |node| self.reader.document.size(node)),
            depth: held.depth + u8::from(is_map),
        };
        if extent.depth > MAX_NESTING {
            self.reader.report(too_deep(span));
            return None;
        }
        self.check_repeats(copies * held.size + (copies - 1) * count(key::VALUES), span)
            .then_some((Some(of), extent))
    }

    /// Counts what a field repeats from a struct, and says whether the declarations are still within their limit.
    fn check_repeats(&mut self, more: usize, span: Span) -> bool {
        self.reader.implied_values += more;
        let is_within = self.reader.implied_values <= MAX_REPEATED_DECLARATIONS;
        if !is_within {
            let message = format!(
                "written out at each use, the structs come to more than {} fields and values",
                words::grouped(MAX_REPEATED_DECLARATIONS)
            );
            let error = Diagnostic::new(Code::Limit, message).label(span, "passed here");
            self.reader.report(
                error.help("make the largest struct a `[record.KIND]`, which is named and not repeated"),
            );
        }
        is_within
    }
}

fn built_in_type(word: &str) -> Option<OwnType> {
    OwnType::deserialize(Written(&Value::Text(word.into()))).ok()
}

fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::new(Code::Limit, format!("structs and maps may lie {MAX_NESTING} deep"))
        .label(span, "passed here")
}

fn entries_within_limit<'e>(
    table: Option<&'e Entry>,
    owner: &str,
    noun: &str,
    reader: &mut Reader<'_, '_>,
) -> Vec<&'e Entry> {
    let entries = table.map_or(&[][..], |table| table.value.entries());
    if let Some(extra) = entries.get(MAX_DECLARATIONS) {
        let message = format!("{owner} may declare {} {noun}", words::grouped(MAX_DECLARATIONS));
        reader.report(Diagnostic::new(Code::Limit, message).label(extra.key_span, "this is one too many"));
    }
    entries.iter().filter(|entry| entry.id != key::DOUBT.id).take(MAX_DECLARATIONS).collect()
}
