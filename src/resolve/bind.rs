//! Binds each written name and path to what it stands for.
//!
//! A definition with a misspelt, renamed or broken reference is replaced by a corrected copy, so that
//! later phases see only proper names and poison.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use smol_str::SmolStr;

use super::assets::{Assets, PathStatus};
use super::namespace::{NameMatch, Namespace};
use crate::diagnostic::{Code, Culprit, Diagnostic, Edit, Fix, Severity, words};
use crate::language::{Class, Declarations, Entry, Table, Target, Value, key, name};
use crate::mesh::Finding;
use crate::parse::{Definition, Reference, ReferenceKind, TypeFile, short_name};
use crate::source::{Sources, Span, path};

/// Finding the nearest name means comparing with every name, so suggestions stop after this many comparisons.
const MAX_COMPARISONS: usize = 2_000_000;

/// A type file and the position of its layer. Lists of these are sorted by layer, then by path.
#[derive(Clone, Copy)]
pub struct LayeredFile<'a> {
    pub layer: usize,
    pub file: &'a TypeFile,
}

pub struct Binder<'a> {
    assets: &'a Assets,
    sources: &'a Sources,
    declared: &'a Declarations,
    /// The case-folded ids of names that unreadable lines may define, or `None` if they may define any name.
    lost_names: Option<HashSet<u64>>,
    /// The uses of each missing name or file. Each gets one error, however many uses it has.
    missing: BTreeMap<(Missing, SmolStr), Vec<UseSite>>,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Missing {
    Type,
    Status,
    Record(u16),
    Level,
    File,
    ValidModel,
}

/// One place where a name or path is written.
#[derive(Clone, Copy)]
pub struct UseSite {
    pub span: Span,
    pub is_key: bool,
    /// The span of the name of the enclosing definition.
    pub within: Option<Span>,
}

#[derive(Clone, Copy)]
pub struct Namespaces<'a> {
    pub types: &'a Namespace,
    pub statuses: &'a Namespace,
}

/// What to put at each span: the proper text, or else poison.
type Corrections = HashMap<Span, Option<SmolStr>>;

impl UseSite {
    fn write(self, name: &str) -> String {
        if self.is_key { words::key(name) } else { words::quoted(name) }
    }
}

impl<'a> Binder<'a> {
    pub fn new(
        files: &[LayeredFile<'_>],
        declared: &'a Declarations,
        assets: &'a Assets,
        sources: &'a Sources,
    ) -> Binder<'a> {
        let names = files.iter().flat_map(|layered| &layered.file.lost_names).copied();
        let lost_names = files.iter().all(|layered| !layered.file.is_lost).then(|| names.collect());
        Binder { assets, sources, declared, lost_names, missing: BTreeMap::new(), diagnostics: Vec::new() }
    }

    pub fn lost_names(&self) -> impl Iterator<Item = u64> {
        self.lost_names.iter().flatten().copied()
    }

    pub fn may_be_lost(&self, written: &str) -> bool {
        self.lost_names.as_ref().is_none_or(|lost| lost.contains(&name::fold_id(written)))
    }

    pub fn report(&mut self, diagnostic: Diagnostic, at: UseSite) {
        self.diagnostics.push(Diagnostic { within: at.within, ..diagnostic });
    }

    /// Finds what `written` names. `class` says which kind of record that is, or whether it is a status or a type.
    pub fn find(&mut self, among: &Namespace, class: Class, written: &str, at: UseSite) -> Option<u32> {
        let (found, missing) = match class {
            Class::Record(kind) => {
                let full_name = format!("{}.{written}", self.declared.record_kind(kind).name);
                (among.find(&full_name), Missing::Record(kind))
            }
            Class::Level => (among.find(&format!("{}.{written}", class.name())), Missing::Level),
            Class::Status => (among.find(written), Missing::Status),
            Class::Model | Class::Body => {
                (among.find(written).filter(|_| !written.contains('.')), Missing::Type)
            }
        };
        let Some((index, how)) = found else {
            if !self.may_be_lost(written) {
                self.note_missing(missing, written, at);
            }
            return None;
        };
        let name = short_name(among.node(index).name());
        match how {
            NameMatch::Exact => {}
            // The name may be defined twice, and this may match the other definition exactly.
            NameMatch::LetterCase if !among.node(index).is_sound => {}
            NameMatch::LetterCase => {
                let message = format!("`{written}` is in the wrong letter case");
                self.report(Diagnostic::respelling(at.span, message, at.write(name)), at);
            }
            NameMatch::OldName(renaming) => {
                let warning =
                    Diagnostic::new(Code::OldName, format!("`{written}` has been renamed to `{name}`"))
                        .label(at.span, "")
                        .label(renaming, "renamed here")
                        .help(format!("write `{}`", at.write(name)))
                        .fix(Fix::safe(at.span, at.write(name)));
                self.report(warning, at);
            }
        }
        Some(index)
    }

    /// Binds the references of `definition`, and returns a corrected copy if any of them needs correcting.
    pub fn definition(&mut self, definition: &Definition, names: Namespaces<'_>) -> Option<Arc<Definition>> {
        let corrections = self.corrections(&definition.references, Some(definition.span), names);
        (!corrections.is_empty()).then(|| {
            let mut corrected = definition.clone();
            correct_table(&mut corrected.table, &corrections);
            let families =
                corrected.table.get(key::WEAR_FOR).map_or(&[][..], |wear_for| wear_for.value.entries());
            for pair in
                families.windows(2).filter(|pair| pair[0].id == pair[1].id && pair[0].id != key::DOUBT.id)
            {
                let message = format!("`wear_for` names `{}` twice", pair[0].key);
                let error =
                    Diagnostic::new(Code::ConflictingFields, message).label(pair[1].key_span, "again here");
                self.diagnostics.push(error.label(pair[0].key_span, "first here").help("keep one of them"));
            }
            Arc::new(corrected)
        })
    }

    /// Returns the declarations with the names and paths in them bound. `references` are those names and paths.
    pub fn declarations(&mut self, references: &[Reference], names: Namespaces<'_>) -> Declarations {
        let corrections = self.corrections(references, None, names);
        let mut declared = self.declared.clone();
        for (family, _) in &mut declared.families {
            correct(&mut family.value, family.span, &corrections);
        }
        for own in declared.all_fields_mut() {
            if let Some(default) = &mut own.field.default {
                correct(default, own.default_span, &corrections);
            }
            if let Some(entry) = &mut own.applies_to {
                correct(&mut entry.value, entry.span, &corrections);
            }
        }
        declared
    }

    fn corrections(
        &mut self,
        references: &[Reference],
        within: Option<Span>,
        names: Namespaces<'_>,
    ) -> Corrections {
        let bound = references.iter().map(|reference| {
            let at = UseSite { span: reference.span, is_key: reference.is_key, within };
            (reference, self.bind(reference, at, names))
        });
        bound
            .filter(|(reference, proper)| proper.as_ref() != Some(&reference.text))
            .map(|(reference, proper)| (reference.span, proper))
            .collect()
    }

    /// Returns the proper name or path, or `None` if the reference is wrong.
    pub fn bind(&mut self, reference: &Reference, at: UseSite, names: Namespaces<'_>) -> Option<SmolStr> {
        let Reference { need, text, .. } = reference;
        let (among, class) = match need {
            ReferenceKind::Model | ReferenceKind::Layout | ReferenceKind::File | ReferenceKind::Folder => {
                return self.path(text, *need, at);
            }
            ReferenceKind::Level => (names.types, Class::Level),
            ReferenceKind::Status => (names.statuses, Class::Status),
            &(ReferenceKind::RecordFamily(kind)
            | ReferenceKind::Baked(Target { record_kind: Some(kind), .. })) => {
                (names.types, Class::Record(kind))
            }
            _ => (names.types, Class::Body),
        };
        let node = among.node(self.find(among, class, text, at)?);
        let name = node.name();
        let defined = node.definition.span;
        let error = if *need == ReferenceKind::Wearable && node.definition.class == Class::Model {
            Diagnostic::new(Code::WrongTier, format!("`{name}` is a model, and only a body can be worn"))
                .help(format!("wear a `[body.*]` that has `extends = {}`", words::quoted(name)))
        } else if *need == ReferenceKind::Spawned && node.definition.class == Class::Model {
            Diagnostic::new(Code::WrongTier, format!("`{name}` is a model, and this needs a body type"))
                .help(format!("a model is placed as a `[solid.NAME]` with `model = {}`", words::quoted(name)))
        } else if *need == ReferenceKind::Placed && node.definition.class == Class::Body {
            Diagnostic::new(Code::WrongTier, format!("`{name}` is a body type, and this needs a model"))
                .help(format!("a body is placed as a `[body.NAME]` with `type = {}`", words::quoted(name)))
        } else if !matches!(
            need,
            ReferenceKind::Family | ReferenceKind::RecordFamily(_) | ReferenceKind::Status
        ) && node.is_abstract
        {
            let why = if *need == ReferenceKind::Wearable { "cannot be worn" } else { "is not in the pack" };
            let noun = if class.has_full_names() { class.name() } else { "type" };
            Diagnostic::new(Code::AbstractType, format!("`{name}` is abstract, so it {why}"))
                .help(format!("name a {noun} that extends it, or remove its `abstract = true`"))
        } else {
            return Some(if class.has_full_names() { short_name(name).into() } else { name.clone() });
        };
        self.report(error.label(at.span, "").label(defined, "defined here"), at);
        None
    }

    pub fn path(&mut self, written: &str, need: ReferenceKind, at: UseSite) -> Option<SmolStr> {
        let Some(PathStatus::Found(found)) = self.assets.places.get(written) else {
            self.note_missing(Missing::File, written, at);
            return None;
        };
        if !path::is_same(found, written) {
            let message = format!("`{written}` is spelt `{found}` on disk");
            let warning = Diagnostic::respelling(at.span, message, self.write_path(found, at));
            self.report(warning, at);
        }
        let model = self.assets.models.get(found).filter(|_| need == ReferenceKind::Model);
        if model.is_some_and(|model| {
            model.findings.iter().any(|finding| finding.code.severity() == Severity::Error)
        }) {
            self.note_missing(Missing::ValidModel, found, at);
            return None;
        }
        Some(found.clone())
    }

    fn write_path(&self, path: &str, at: UseSite) -> String {
        words::quoted(&path::relative_to(path::folder(&self.sources[at.span.file].path), path))
    }

    fn note_missing(&mut self, what: Missing, name: &str, at: UseSite) {
        self.missing.entry((what, name.into())).or_default().push(at);
    }

    /// Reports each missing name and file, and returns all the diagnostics.
    pub fn finish(mut self, names: Namespaces<'_>) -> Vec<Diagnostic> {
        let mut comparisons = 0;
        for ((what, name), mut uses) in std::mem::take(&mut self.missing) {
            uses.sort_by_key(|at| (&self.sources[at.span.file].path, at.span.start));
            // All the models of a kit have the same span.
            uses.dedup_by_key(|at| at.span);
            let errors = match what {
                Missing::Type | Missing::Status | Missing::Record(_) | Missing::Level => {
                    comparisons += names.types.nodes.len() + names.statuses.nodes.len();
                    vec![self.unknown_name(&name, what, &uses, names, comparisons <= MAX_COMPARISONS)]
                }
                Missing::File => vec![self.missing_file(&name, &uses)],
                Missing::ValidModel => self.assets.models[&name]
                    .findings
                    .iter()
                    .map(|finding| model_diagnostic(finding, &name, uses[0].span))
                    .collect(),
            };
            for error in errors {
                let others = uses.iter().skip(1).take(2);
                let error = others.fold(error, |error, other| error.label(other.span, "and here"));
                let count = format!("it is named in {}", words::counted(uses.len(), "place"));
                self.report(if uses.len() > 3 { error.note(count) } else { error }, uses[0]);
            }
        }
        self.diagnostics
    }

    fn unknown_name(
        &self,
        name: &str,
        what: Missing,
        uses: &[UseSite],
        names: Namespaces<'_>,
        may_compare: bool,
    ) -> Diagnostic {
        fn noun_of(definition: &Definition) -> &str {
            if matches!(definition.class, Class::Model | Class::Body) { "type" } else { definition.noun() }
        }
        let noun = match what {
            Missing::Status => "status",
            Missing::Level => "level",
            Missing::Record(kind) => &self.declared.record_kind(kind).name,
            _ => "type",
        };
        let message = format!("there is no {noun} `{}`", words::clipped(name));
        let error = Diagnostic::new(Code::UnknownType, message);
        let all = || names.types.nodes.iter().chain(&names.statuses.nodes).map(|node| &*node.definition);
        let all = || all().take_while(|_| may_compare);
        let candidates = all().filter(|other| noun_of(other) == noun && Some(other.span) != uses[0].within);
        let other = [names.types, names.statuses]
            .into_iter()
            .find_map(|among| Some(&*among.node(among.index_of(name)?).definition))
            .or_else(|| all().find(|other| short_name(&other.name) == name));
        if let Some(other) = other.filter(|other| noun_of(other) != noun) {
            let other_noun = noun_of(other);
            return error
                .label(uses[0].span, format!("this must name a {noun}"))
                .label(other.span, format!("this is a {other_noun}"));
        }
        let error = error.label(uses[0].span, "not defined in any file");
        if let Some(near) = words::nearest(short_name(name), candidates.map(|other| short_name(&other.name)))
        {
            suggest(error, near, uses, |at| at.write(near))
        } else if name.contains(',') {
            error.help("several names go in a list: `[\"one\", \"other\"]`")
        } else {
            error.help(format!("define it, or name another {noun}"))
        }
    }

    fn missing_file(&self, path: &str, uses: &[UseSite]) -> Diagnostic {
        let shown = words::clipped(path);
        let span = uses[0].span;
        let missing =
            || Diagnostic::new(Code::MissingFile, format!("there is no `{shown}`")).label(span, "not found");
        match self.assets.places.get(path) {
            Some(PathStatus::Unusable(why)) => {
                Diagnostic::new(Code::UnreadableFile, format!("`{shown}` cannot be read: {why}"))
                    .label(span, "")
            }
            _ if path.contains('*') => missing().help(
                "a path names one file; for a model from each of many, write a `[kit.NAME]` with `meshes`",
            ),
            Some(PathStatus::Missing { nearest: Some(near) }) => {
                suggest(missing(), &self.write_path(near, uses[0]), uses, |at| self.write_path(near, at))
            }
            _ => missing().help("a path is relative to the file that writes it"),
        }
    }
}

/// Turns a finding in a model file into a diagnostic at the `mesh` that names the file.
pub fn model_diagnostic(finding: &Finding, path: &str, mesh: Span) -> Diagnostic {
    Diagnostic::new(finding.code, format!("{}: {}", path::file_name(path), finding.message))
        .label(mesh, "in this model")
        .help(finding.help.clone())
        .culprit(finding.node.clone().map(|node| Culprit::Node {
            model: path.to_owned(),
            node,
            copies: finding.copies.clone(),
        }))
}

/// Adds "did you mean" to `error`, with a fix that changes every use.
pub fn suggest(
    error: Diagnostic,
    near: &str,
    uses: &[UseSite],
    write: impl Fn(UseSite) -> String,
) -> Diagnostic {
    let edits = uses.iter().map(|&at| Edit { span: at.span, text: write(at) }).collect();
    error.help(format!("did you mean `{near}`?")).fix(Fix {
        message: format!("change to `{near}`"),
        safe: false,
        edits,
    })
}

fn correct(value: &mut Value, span: Span, corrections: &Corrections) {
    match (value, corrections.get(&span)) {
        (value @ Value::Text(_), Some(proper)) => *value = proper.clone().map_or(Value::Poison, Value::Text),
        (Value::List(items), _) => {
            for item in items {
                correct(&mut item.value, item.span, corrections);
            }
        }
        (Value::Table(table), _) => correct_table(table, corrections),
        _ => {}
    }
}

fn correct_table(table: &mut Table, corrections: &Corrections) {
    for entry in &mut table.0 {
        correct(&mut entry.value, entry.span, corrections);
        match corrections.get(&entry.key_span) {
            Some(Some(proper)) => {
                entry.id = name::fold_id(proper);
                entry.key = proper.as_str().into();
            }
            Some(None) => *entry = Entry::doubt(entry.key_span),
            None => {}
        }
    }
    table.0.sort_by_key(|entry| (entry.id, entry.key_span.start));
}
