//! Checks a document's tables against the field model.

use bodyc_runtime::Id;
use foldhash::HashMap;
use smol_str::SmolStr;

use super::definition::Reference;
use super::document::{Document, TomlKey, TomlNode};
use super::limits::MAX_DIAGNOSTICS;
use super::syntax_errors;
use crate::diagnostic::{Code, Diagnostic, Fix, words};
use crate::language::{Entry, Field, Kind, Role, Table, Value, key, name};
use crate::source::{SourceFile, Span};

/// Walks a document and turns it into checked [`Value`]s. More of its methods are in `values.rs`,
/// `unknown_key.rs` and `wrong_type.rs`.
pub struct Reader<'d, 't> {
    pub file: &'t SourceFile,
    pub document: &'d Document<'t>,
    pub diagnostics: Vec<Diagnostic>,
    /// The names and paths read so far. The caller takes these after each definition.
    pub references: Vec<Reference>,
    /// The liquids read so far, apart from those that a type removes. The caller takes these after each definition.
    pub liquids: Vec<(SmolStr, Span)>,
    /// Values that cannot be checked until their kind is known, such as an own field's `default`, by span.
    pub deferred: HashMap<Span, &'d TomlNode<'t>>,
    /// How many values the tables read so far take from their defaults. The caller takes this after each definition.
    pub implied_values: usize,
    /// The kind of the record that is being read. Its keys are the game's, so none of them has a built-in meaning.
    pub record_kind: Option<&'d str>,
    /// The keys that lead to the value being read.
    pub path: Vec<&'d str>,
    /// The kind of the type, or of the `override`, that is being read.
    pub scope: &'d Kind,
    /// Whether reading stopped because the file has too many diagnostics.
    pub has_hit_limit: bool,
}

impl<'d, 't> Reader<'d, 't> {
    pub fn new(file: &'t SourceFile, document: &'d Document<'t>, diagnostics: Vec<Diagnostic>) -> Self {
        Reader {
            file,
            document,
            diagnostics,
            references: Vec::new(),
            liquids: Vec::new(),
            deferred: HashMap::default(),
            implied_values: 0,
            record_kind: None,
            path: Vec::new(),
            scope: &Kind::Deferred,
            has_hit_limit: false,
        }
    }

    /// Reports `diagnostic`, and returns the poison that replaces the bad value.
    pub fn report(&mut self, diagnostic: Diagnostic) -> Value {
        if self.diagnostics.len() < MAX_DIAGNOSTICS {
            self.diagnostics.push(diagnostic);
        } else if diagnostic.is_error() && !std::mem::replace(&mut self.has_hit_limit, true) {
            self.diagnostics.push(syntax_errors::too_many(diagnostic.span().unwrap_or_default()));
        }
        Value::Poison
    }

    pub fn is_in_a_scene(&self) -> bool {
        self.record_kind.is_none() && self.scope.field(key::TICKS.id).is_some()
    }

    pub fn is_in_a_level(&self) -> bool {
        self.record_kind.is_none() && self.scope.field(key::LAYOUT.id).is_some()
    }

    /// The path of the value being read, such as `shape.height`.
    pub fn dotted_path(&self) -> String {
        words::clipped(&self.path.join("."))
    }

    pub fn table(&mut self, node: &'d TomlNode<'t>, kind: &'d Kind) -> Table {
        if !node.is_table() {
            self.wrong_type(node, kind);
            return doubtful_table(node.span);
        }
        let outer_scope = self.scope;
        if self.path.is_empty() || (self.path == [key::OVERRIDE.name] && self.record_kind.is_none()) {
            self.scope = kind;
        }
        let mut entries = Vec::with_capacity(node.child_count());
        for child in self.document.children(node) {
            if self.has_hit_limit {
                break;
            }
            match kind {
                Kind::Named { keys, item } => entries.push(self.named_entry(child, *keys, item)),
                _ => self.add_field(child, kind, &mut entries),
            }
        }
        if node.is_broken && matches!(kind, Kind::Table(_)) {
            entries.push(Entry::doubt(node.span));
        }
        self.scope = outer_scope;
        self.sort_and_combine(entries, kind)
    }

    fn add_field(&mut self, node: &'d TomlNode<'t>, table: &'d Kind, entries: &mut Vec<Entry>) {
        let Some(field) = self.field(&node.key, table) else {
            return entries.extend(self.unknown_key(node, table));
        };
        if let Kind::Refused { code, why, help } = field.kind {
            let refusal = Diagnostic::new(code, format!("`{}` {why}", field.name));
            self.report(refusal.label(node.key.span, "").help(help));
            return;
        }
        self.implied_values += field.default_size;
        self.path.push(&field.name);
        let value = self.value(node, &field.kind);
        self.path.pop();
        entries.push(Entry {
            id: field.id,
            key: field.name.clone(),
            key_span: node.key.span,
            span: node.span,
            value,
        });
    }

    /// The field that `key` names, even in the wrong letter case or with spaces around it.
    pub fn field(&mut self, key: &TomlKey<'t>, table: &'d Kind) -> Option<&'d Field> {
        if let Some(exact) = table.field(Id::of(&key.text).to_bits()).filter(|field| field.name == *key.text)
        {
            return Some(exact);
        }
        let written = key.text.trim();
        let field = table.field(name::fold_id(written)).filter(|field| name::alike(&field.name, written))?;
        if !field.is_refused() {
            self.respell_key(key, &field.name);
        }
        Some(field)
    }

    fn named_entry(&mut self, node: &'d TomlNode<'t>, role: Role, item: &'d Kind) -> Entry {
        let Some(name) = self.key_name(&node.key, role) else {
            return Entry::doubt(node.key.span);
        };
        match (role, self.path.as_slice()) {
            (Role::Stance, _) if name == "stand" => {
                let owner = if self.path.contains(&key::PART.name) { "the part itself" } else { "`shape`" };
                let error =
                    Diagnostic::new(Code::BadShape, format!("the stance `stand` is written as {owner}"));
                self.report(error.label(node.key.span, "").help(format!("move these values to {owner}")));
                return Entry::doubt(node.key.span);
            }
            (Role::Type, _) => self.add_reference(Role::Type, &name, node.key.span, true),
            _ => {}
        }
        self.path.push(&node.key.text);
        let value = self.value(node, item);
        self.path.pop();
        Entry {
            id: name::fold_id(&name),
            key: name.as_str().into(),
            key_span: node.key.span,
            span: node.span,
            value,
        }
    }

    /// The name that `key` stands for, or `None` if it is not a legal one.
    pub fn key_name(&mut self, key: &TomlKey<'t>, role: Role) -> Option<SmolStr> {
        let name = self.name(&key.text, key.span, role, words::key)?;
        self.respell_key(key, &name);
        Some(name)
    }

    /// Normalises a name, or reports that it is illegal. `write` spells a suggestion as a key or as a string.
    pub fn name(
        &mut self,
        written: &str,
        span: Span,
        role: Role,
        write: fn(&str) -> String,
    ) -> Option<SmolStr> {
        let name = name::normal(written.trim());
        if name::is_legal(&name) || (role == Role::Placement && name::is_legal_in_level(&name)) {
            // Liquids and layers have no definition to take a spelling from. They are put in lower case, so
            // that `Lava` and `lava` are the same.
            let name = if matches!(role, Role::Liquid | Role::Layer) {
                name::normal(&name.to_lowercase())
            } else {
                name
            };
            let known = role.known_words().iter().find(|word| word.eq_ignore_ascii_case(&name));
            return Some(known.map_or(name, SmolStr::new));
        }
        let error = Diagnostic::new(Code::BadName, format!("`{}` cannot be a name", words::clipped(&name)));
        self.report(match name.chars().find(|&character| !name::is_legal_character(character)) {
            Some(character) if name.len() <= name::MAX_BYTES => {
                let legal = name.replace(|character| !name::is_legal_character(character), "_");
                error
                    .label(span, format!("it holds {character:?}"))
                    .help(format!("a name holds letters, digits, `_` and `-`: try `{legal}`"))
                    .fix(Fix::guess(span, write(&legal)))
            }
            _ => error.label(span, "").help(format!("a name is from 1 to {} bytes long", name::MAX_BYTES)),
        });
        None
    }

    pub fn respell_key(&mut self, key: &TomlKey<'t>, correct: &str) {
        self.respell(&key.text, key.span, correct, words::key);
    }

    /// Warns when `written` was understood as `correct`, unless only their Unicode normal form differs.
    pub fn respell(&mut self, written: &str, span: Span, correct: &str, write: fn(&str) -> String) {
        if written != correct && name::normal(written) != correct {
            let fault = if written.trim() == written {
                "is in the wrong letter case"
            } else {
                "has spaces around it"
            };
            let message = format!("`{}` {fault}", words::clipped(written));
            self.report(Diagnostic::respelling(span, message, write(correct)));
        }
    }

    /// Sorts the entries by id. Keys that differ only in letter case or spacing have the same id, and are
    /// combined here.
    fn sort_and_combine(&mut self, mut entries: Vec<Entry>, kind: &Kind) -> Table {
        entries.sort_by_key(|entry| entry.id);
        entries.dedup_by(|again, first| {
            let is_same = again.id == first.id;
            if is_same {
                self.combine(first, std::mem::replace(again, Entry::doubt(Span::default())), kind);
            }
            is_same
        });
        Table(entries.into())
    }

    /// Merges two entries that have the same id if they are tables with the same key, and otherwise reports
    /// the duplicate.
    fn combine(&mut self, first: &mut Entry, again: Entry, table: &Kind) {
        let inner = table.child(first.id).filter(|inner| inner.is_table() && first.key == again.key);
        if let Some(inner) = inner {
            first.value = Value::Table(
                self.sort_and_combine([first.value.entries(), again.value.entries()].concat(), inner),
            );
        } else if first.value == Value::Poison {
            *first = again;
        } else if again.value != Value::Poison {
            let one = &first.key;
            let other = &again.key;
            let (code, message) = match () {
                () if one == other => (Code::Syntax, format!("`{one}` is written twice")),
                () if name::alike(one, other) => {
                    (Code::DuplicateType, format!("`{one}` and `{other}` differ only in letter case"))
                }
                () => (Code::IdCollision, format!("`{one}` and `{other}` have the same id")),
            };
            let error = Diagnostic::new(code, message).label(again.key_span, "again here");
            self.report(error.label(first.key_span, "first here").help("keep one of them, or rename one"));
            first.value = poison(table.child(first.id), first.span);
        }
    }
}

/// A table that holds only a doubt entry. Unlike poison, that entry survives when other tables are merged
/// over it.
fn doubtful_table(span: Span) -> Table {
    Table(Box::new([Entry::doubt(span)]))
}

/// The replacement for a bad value of this kind.
pub fn poison(kind: Option<&Kind>, span: Span) -> Value {
    if kind.is_some_and(Kind::is_table) { Value::Table(doubtful_table(span)) } else { Value::Poison }
}
