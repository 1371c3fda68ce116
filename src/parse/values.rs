//! Checks each value of a document against its field: numbers, keywords, text, colours, paths and lists.

use smol_str::SmolStr;

use super::definition::{Reference, ReferenceKind};
use super::document::{Origin, TomlNode, TomlValue};
use super::limits::MAX_DEPTH;
use super::reader::Reader;
use crate::diagnostic::{Code, Diagnostic, words};
use crate::language::{Bounds, Entry, Item, Kind, Language, Role, Table, Value, Word, key, name};
use crate::source::{Span, path};

impl<'d, 't> Reader<'d, 't> {
    pub fn value(&mut self, node: &'d TomlNode<'t>, kind: &'d Kind) -> Value {
        match (kind, &node.value) {
            (Kind::Table(_) | Kind::Named { .. }, _) => Value::Table(self.table(node, kind)),
            (Kind::Number(bounds), TomlValue::Number(_) | TomlValue::Text(_)) => {
                self.numeric(node, bounds, kind)
            }
            (Kind::Bool, &TomlValue::Bool(value)) => Value::Bool(value),
            (Kind::Bool, TomlValue::Text(text)) => match text.trim().to_lowercase().parse::<bool>() {
                Ok(value) => {
                    self.warn_quoted(node.span, "switch", &value.to_string());
                    Value::Bool(value)
                }
                Err(_) => self.wrong_type(node, kind),
            },
            (Kind::Keyword(all), TomlValue::Text(text)) => self.keyword(text, node.span, all, kind),
            (Kind::Text(Role::Path), TomlValue::Text(_) | TomlValue::BadEscape) => self.path(node),
            (Kind::Text(role), TomlValue::Text(text)) => self.text(text, node.span, *role),
            (_, TomlValue::Text(text)) if kind.takes_marker() && is_marker_name(text) => {
                self.text(text, node.span, Role::Marker)
            }
            (Kind::Vector { each, may_be_flat, .. }, TomlValue::List(items, Origin::Inline))
                if items.count == 3 || (items.count == 2 && *may_be_flat) =>
            {
                self.list(node, |reader, child| reader.numeric(child, each, &Kind::Number(*each)))
            }
            (Kind::Either { table, .. }, TomlValue::Table(..)) => self.value(node, table),
            (Kind::Either { plain, .. }, TomlValue::Text(_)) if kind.is_table() => {
                let value = self.value(node, plain);
                let key = key::short_form_of(&node.key.text);
                let entry = Entry {
                    id: key.id,
                    key: key.name.into(),
                    key_span: node.key.span,
                    span: node.span,
                    value,
                };
                Value::Table(Table(Box::new([entry])))
            }
            (Kind::Either { .. }, _) if kind.is_table() => Value::Table(self.table(node, kind)),
            (Kind::Either { plain, .. }, raw) => match (&**plain, raw) {
                (Kind::Number(bounds), _) => self.numeric(node, bounds, kind),
                (_, TomlValue::List(..)) => self.value(node, plain),
                _ => self.wrong_type(node, kind),
            },
            // One point, where a list of them belongs, is one mistake and not three.
            (Kind::List { item, .. }, TomlValue::List(items, Origin::Inline))
                if item.takes_marker()
                    && items.count == 3
                    && self
                        .document
                        .children(node)
                        .all(|child| matches!(child.value, TomlValue::Number(_))) =>
            {
                self.wrong_type(node, kind)
            }
            (Kind::List { item, .. }, TomlValue::List(_, origin))
                if *origin == Origin::Inline || item.is_table() =>
            {
                self.list(node, |reader, child| reader.value(child, item))
            }
            (Kind::List { item, may_be_bare: true, .. }, TomlValue::Text(_) | TomlValue::BadEscape) => {
                self.value(node, item)
            }
            (Kind::Deferred, _) => {
                self.deferred.insert(node.span, node);
                Value::Bool(true)
            }
            (_, TomlValue::BadEscape) => {
                let error = Diagnostic::new(Code::Syntax, "this text has a `\\` that starts no escape");
                self.report(error.label(node.span, "").help("write `\\\\`, or put the text in single quotes"))
            }
            _ => self.wrong_type(node, kind),
        }
    }

    fn list(&mut self, node: &'d TomlNode<'t>, read: impl Fn(&mut Self, &'d TomlNode<'t>) -> Value) -> Value {
        let mut items = Vec::with_capacity(node.child_count());
        for child in self.document.children(node) {
            if self.has_hit_limit {
                return Value::Poison;
            }
            items.push(Item { span: child.span, value: read(self, child) });
        }
        Value::List(items.into())
    }

    /// Reads a number, even one in quotes. If the value is not a number, the error says that it must be a
    /// `kind`.
    fn numeric(&mut self, node: &TomlNode<'t>, bounds: &Bounds, kind: &Kind) -> Value {
        let number = match &node.value {
            TomlValue::Number(number) => Some(*number),
            TomlValue::Text(text) => text.trim().parse::<f64>().ok(),
            _ => None,
        };
        let Some(number) = number else { return self.wrong_type(node, kind) };
        if matches!(node.value, TomlValue::Text(_)) && bounds.fault(number).is_none() {
            self.warn_quoted(node.span, "number", &number.to_string());
        }
        self.number(number, node.span, bounds)
    }

    fn number(&mut self, number: f64, span: Span, bounds: &Bounds) -> Value {
        if let Some(fault) = bounds.fault(number) {
            let error = Diagnostic::new(Code::OutOfRange, format!("`{}` {fault}", self.dotted_path()));
            self.report(error.label(span, format!("this is {}", words::number(number).to_lowercase())))
        } else if bounds.is_whole && number.fract() != 0.0 {
            let error =
                Diagnostic::new(Code::WrongType, format!("`{}` must be a whole number", self.dotted_path()));
            let rounded = words::number(number.round());
            self.report(error.label(span, "this has a fraction").did_you_mean(&rounded, span, &rounded))
        } else {
            // Adding zero turns -0 into 0.
            Value::Number(number + 0.0)
        }
    }

    fn warn_quoted(&mut self, span: Span, what: &str, correct: &str) {
        self.report(Diagnostic::respelling(
            span,
            format!("`{}` is a {what}, so it takes no quotes", self.dotted_path()),
            correct,
        ));
    }

    fn keyword(&mut self, written: &str, span: Span, all: &[Word], kind: &Kind) -> Value {
        let exact = all.iter().find(|word| word.text == written);
        let Some(word) = exact.or_else(|| all.iter().find(|word| name::alike(&word.text, written.trim())))
        else {
            let message = format!("`{}` cannot be `{}`", self.dotted_path(), words::clipped(written));
            let error = Diagnostic::new(Code::WrongType, message)
                .label(span, format!("expected {}", kind.describe()));
            let offered = || all.iter().filter(|word| !word.is_refused).map(|word| word.text.as_str());
            return self.report(match words::nearest(written, offered()) {
                Some(near) => error.did_you_mean(near, span, words::quoted(near)),
                None => error.help(format!("choose {}", words::listed(offered().take(30), "or"))),
            });
        };
        if word.is_refused {
            let error = Diagnostic::new(Code::WrongTier, format!("`{}` is only for models", word.text));
            return self.report(
                error.label(span, "this is a body").help(format!("a body takes {}", kind.describe())),
            );
        }
        self.respell(written, span, &word.text, words::quoted);
        Value::Text(word.text.clone())
    }

    fn text(&mut self, written: &str, span: Span, role: Role) -> Value {
        let text = match role {
            Role::Free | Role::Path => return Value::Text(written.into()),
            Role::Color => return self.colour(written, span),
            Role::Field => self.field_path(written, span),
            Role::Name | Role::Stance | Role::Liquid | Role::Layer => {
                self.name(written, span, role, words::quoted)
            }
            _ => Some(name::normal(written.trim())),
        };
        let Some(text) = text else { return Value::Poison };
        self.respell(written, span, &text, words::quoted);
        let is_parent = matches!(self.path[..], ["extends"] | ["append" | "remove", "extends"]);
        // A scene's names are bound later, with the rest of its checks.
        let is_in_level = matches!(role, Role::Spawned | Role::Placed) && self.is_in_a_level();
        if is_in_level || (matches!(role, Role::Type | Role::Status | Role::Baked(_)) && !is_parent) {
            self.add_reference(role, &text, span, false);
        }
        // A type's `remove` of a misspelt liquid gets `idle-remove`. That of a `modify` is not applied until the game runs.
        if role == Role::Liquid && (!self.path.contains(&"remove") || self.path.first() == Some(&"modify")) {
            self.liquids.push((text.clone(), span));
        }
        Value::Text(text)
    }

    /// Records a name or path that must exist. What it must be depends on where it is written.
    pub fn add_reference(&mut self, role: Role, text: &str, span: Span, is_key: bool) {
        let need = match (role, self.path.as_slice()) {
            (Role::Status, _) => ReferenceKind::Status,
            (Role::Spawned, _) => ReferenceKind::Spawned,
            (Role::Placed, _) => ReferenceKind::Placed,
            (Role::Baked(target), _) => ReferenceKind::Baked(target),
            (Role::Path, _) if self.record_kind.is_some() => ReferenceKind::File,
            // A kit's files are found by the compiler.
            (Role::Path, ["meshes"]) => return,
            (Role::Path, ["layout"]) => ReferenceKind::Layout,
            (Role::Path, ["layers"]) => ReferenceKind::Folder,
            (Role::Path, ["mesh"] | ["override", "mesh"]) => ReferenceKind::Model,
            (Role::Path, _) => ReferenceKind::File,
            (_, ["wear"] | ["wear_for", _]) => ReferenceKind::Wearable,
            _ => ReferenceKind::Family,
        };
        self.references.push(Reference { need, text: text.into(), span, is_key });
    }

    fn colour(&mut self, written: &str, span: Span) -> Value {
        let digits = written.trim().trim_start_matches('#');
        let is_hex = matches!(digits.len(), 3 | 6) && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
        if is_hex && written.trim().len() == digits.len() + 1 {
            self.respell(written, span, written.trim(), words::quoted);
            let mut colour = *b"#000000";
            for (place, digit) in colour[1..].chunks_mut(6 / digits.len()).zip(digits.bytes()) {
                place.fill(digit.to_ascii_lowercase());
            }
            return Value::Text(String::from_utf8_lossy(&colour).into());
        }
        let error = Diagnostic::new(Code::WrongType, format!("`{}` must be a colour", self.dotted_path()))
            .label(span, "expected `#` and six hex digits, such as \"#8a0303\"");
        let correct = format!("#{digits}");
        self.report(if is_hex { error.did_you_mean(&correct, span, words::quoted(&correct)) } else { error })
    }

    /// Reads a file path, and makes it relative to the project. TOML reads a tab in `"models\torii.glb"`, but
    /// no path holds a control character, so such text is taken exactly as it was typed.
    fn path(&mut self, node: &TomlNode<'t>) -> Value {
        let written = match &node.value {
            TomlValue::Text(text) if !text.contains(char::is_control) => text,
            _ => self.file.slice(node.span).trim_matches(['"', '\'']),
        };
        let relative = written.trim();
        if relative.is_empty() || path::is_absolute(relative) || relative.contains(char::is_control) {
            let message = format!("`{}` must be a path relative to this file", self.dotted_path());
            let help = "a path that starts at a root or a drive would work on only one machine";
            let error = Diagnostic::new(Code::MissingFile, message).label(node.span, "");
            return self.report(if path::is_absolute(relative) { error.help(help) } else { error });
        }
        self.respell(written, node.span, relative, words::quoted);
        let joined = path::join(path::folder(&self.file.path), relative);
        self.add_reference(Role::Path, &joined, node.span, false);
        Value::Text(joined.into())
    }

    /// Reads a dotted path in `unset`, and returns it with each field in its proper spelling.
    fn field_path(&mut self, written: &str, span: Span) -> Option<SmolStr> {
        let mut steps: Vec<SmolStr> = written
            .split('.')
            .take(MAX_DEPTH as usize)
            .map(|step| name::normal(step.trim().trim_matches('"')))
            .collect();
        let mut kind = self.scope;
        for index in 0..steps.len() {
            let id = name::fold_id(&steps[index]);
            kind = match (kind, kind.field(id)) {
                (Kind::Named { item, .. }, _) => item,
                (_, Some(field)) if !(index == 0 && Language::is_directive(id)) => {
                    steps[index] = field.name.as_str().into();
                    &field.kind
                }
                _ => {
                    let message = format!("`{}` is not a field that can be unset", words::clipped(written));
                    let error = Diagnostic::new(Code::BadUnset, message).label(span, "");
                    let offered = kind.offered().filter(|field| !Language::is_directive(field.id));
                    let near = words::nearest(&steps[index], offered.map(|field| field.name.as_str()));
                    self.report(match near {
                        Some(near) => {
                            steps[index] = near.into();
                            error.did_you_mean(&steps.join("."), span, words::quoted(&steps.join(".")))
                        }
                        None => error,
                    });
                    return None;
                }
            };
        }
        Some(steps.join(".").into())
    }
}

/// Other text, such as `"0, 1, 2"`, is more likely a point that was written wrongly.
fn is_marker_name(text: &str) -> bool {
    name::is_legal_in_level(&name::normal(text.trim()))
}
