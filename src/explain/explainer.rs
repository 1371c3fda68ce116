//! Explains one value, by finding each line that wrote, changed or unset it.

use super::derived::Derived;
use super::explanation::{Explanation, Origin, Reason};
use crate::compiler::Compiler;
use crate::describe::is_own_field;
use crate::diagnostic::words;
use crate::language::{Class, Entry, Item, Key, Operation, Value, key};
use crate::resolve::{MergedEntry, Step, path_ids};
use crate::source::Span;

/// Collects the explanations for one type, status or record.
pub struct Explainer<'a> {
    pub compiler: &'a Compiler,
    pub steps: &'a [Step<'a>],
    pub root: &'a MergedEntry<'a>,
    pub scale: f64,
    pub explanations: Vec<Explanation>,
}

/// The value that applies when nothing wrote one, and a description of where it comes from.
pub struct Fallback {
    pub value: Value,
    pub origin: Origin,
    pub why: String,
    /// The line that it is worked out from, if there is one.
    pub source: Option<Span>,
}

impl Fallback {
    pub fn fixed_default(value: Option<&Value>) -> Option<Fallback> {
        Some(Fallback::new(value?.clone(), Origin::FixedDefault, "the default"))
    }

    pub fn new(value: Value, origin: Origin, why: impl Into<String>) -> Fallback {
        Fallback { value, origin, why: why.into(), source: None }
    }
}

/// How a change is shown. With no operation, it sets the value.
pub fn sign(operation: Option<Operation>) -> &'static str {
    operation.map_or("=", |operation| ["×", "+", "append", "remove"][operation as usize])
}

pub fn list(values: impl IntoIterator<Item = Value>) -> Value {
    Value::List(values.into_iter().map(|value| Item { span: Span::default(), value }).collect())
}

impl Explainer<'_> {
    /// Explains `path` by what was written there, or else at one of `others`, or else by `fallback`.
    pub fn explain_value(&mut self, path: &str, others: &[&str], fallback: Option<Fallback>) {
        let source =
            [path].iter().chain(others).find_map(|&path| Some((path, self.root.at(&path_ids(path))?)));
        let written = source.map_or(path, |(written, _)| written);
        let mut reasons = self.history(&path_ids(written), written, path, fallback.as_ref());
        let mut value = match (source, fallback) {
            (Some((_, merged)), _) => merged.value().clone(),
            (None, Some(fallback)) => {
                reasons.push(self.fallback_reason(format!("= {}", fallback.value), &fallback));
                fallback.value
            }
            (None, None) if reasons.is_empty() => return,
            (None, None) => {
                let value = "nothing".to_owned();
                self.explanations.push(Explanation { path: path.to_owned(), value, reasons });
                return;
            }
        };
        let is_own = is_own_field(path) || self.steps[0].definition.class.is_record();
        if is_length(path) && self.scale != 1.0 {
            value = scaled(&value, self.scale);
            let (place, why) = self.root.get(key::SCALE).map_or_else(Default::default, |scale| {
                (
                    self.compiler.sources().place(scale.entry.span),
                    format!(
                        "`scale`, by {}",
                        self.describe_writer(&self.steps[scale.step as usize], scale.entry)
                    ),
                )
            });
            reasons.push(Reason::new(Origin::Scale, format!("× {}", words::number(self.scale)), place, why));
        }
        let is_set = !is_own && matches!(value.items().first(), Some(Item { value: Value::Text(_), .. }));
        if is_set && !path.ends_with("unset") {
            let mut texts: Vec<&str> = value.items().iter().filter_map(|item| item.value.text()).collect();
            texts.sort_unstable();
            texts.dedup();
            value = list(texts.into_iter().map(|text| Value::Text(text.into())));
        }
        self.explanations.push(Explanation { path: path.to_owned(), value: value.to_string(), reasons });
    }

    /// If `derived` says how the key with this id is worked out, explains `path` by what was written there or else by
    /// that, and returns true.
    pub fn explain_if_derived(&mut self, path: &str, id: u64, derived: &[Derived]) -> bool {
        let Some(Derived { value, why: Some((origin, why)), source, .. }) =
            derived.iter().find(|each| each.key.id == id)
        else {
            return false;
        };
        self.explain_value(
            path,
            &[],
            Some(Fallback { source: *source, ..Fallback::new(value.clone(), *origin, why) }),
        );
        true
    }

    /// Lists every line that wrote, changed or unset `path`, whose keys have these `ids`. `shown` is the path being explained, which may
    /// take its value from `path`.
    pub fn history(&self, ids: &[u64], path: &str, shown: &str, fallback: Option<&Fallback>) -> Vec<Reason> {
        let mut reasons: Vec<Reason> = Vec::new();
        // The reasons before this position have been overridden or unset.
        let mut first_in_effect = 0;
        let (origin, through) = if path == shown {
            (Origin::Written, String::new())
        } else {
            (Origin::OtherKey, format!(", as `{path}`"))
        };
        for step in self.steps {
            let reason = |change: String, entry: &Entry| {
                let why = format!("by {}{through}", self.describe_writer(step, entry));
                Reason::new(origin, change, self.compiler.sources().place(entry.span), why)
            };
            let unset = step
                .table
                .get(key::UNSET)
                .filter(|entry| entry.texts().any(|(unset, _)| ids.starts_with(&path_ids(unset))));
            let unset = unset
                .filter(|_| first_in_effect < reasons.len())
                .map(|entry| reason("unset".to_owned(), entry).without_effect());
            let write = step.table.at(ids).map(|entry| reason(format!("= {}", entry.value), entry));
            for reason in unset.into_iter().chain(write) {
                reasons[first_in_effect..].iter_mut().for_each(Reason::mark_overridden);
                first_in_effect = reasons.len() + usize::from(!reason.is_in_effect);
                reasons.push(reason);
            }
            for operation in Operation::ALL {
                let Some(entry) = step.table.at(&[&[operation.key().id], ids].concat()) else {
                    continue;
                };
                if let Some(fallback) = fallback.filter(|_| first_in_effect == reasons.len()) {
                    // The fallback for `stops` is its final value, not its default, so it is not shown here.
                    let change = if path == "stops" && !self.steps[0].definition.class.is_record() {
                        String::new()
                    } else {
                        format!("= {}", fallback.value)
                    };
                    reasons.push(self.fallback_reason(change, fallback));
                }
                reasons.push(reason(format!("{} {}", sign(Some(operation)), entry.value), entry));
            }
        }
        reasons
    }

    fn fallback_reason(&self, change: String, fallback: &Fallback) -> Reason {
        let place = fallback.source.map(|source| self.compiler.sources().place(source));
        Reason::new(fallback.origin, change, place.unwrap_or_default(), fallback.why.clone())
    }

    fn describe_writer(&self, step: &Step<'_>, entry: &Entry) -> String {
        let definition = step.definition;
        let who = match () {
            () if definition.is_patch => format!("a patch to `{}`", definition.name),
            () if definition.class == Class::Status && self.steps[0].node.is_some() => {
                format!("the `override` of `{}`", definition.name)
            }
            () if let Some(kit) = &definition.kit => format!("the kit `{kit}`"),
            () => format!("`{}`", definition.name),
        };
        self.compiler
            .layer_of(entry.span.file)
            .map_or(who.clone(), |layer| format!("{who} in the layer `{layer}`"))
    }
}

pub fn is_length(path: &str) -> bool {
    const LENGTHS: [Key; 7] =
        [key::WIDTH, key::HEIGHT, key::DEPTH, key::RADIUS, key::AT, key::EYE_HEIGHT, key::STEP_HEIGHT];
    let mut steps = path.rsplit('.');
    steps.next().is_some_and(|last| LENGTHS.iter().any(|key| key.name == last)) && !is_own_field(path)
}

pub fn scaled(value: &Value, scale: f64) -> Value {
    match value {
        Value::Number(length) => Value::Number(length * scale),
        Value::List(items) => list(items.iter().map(|item| scaled(&item.value, scale))),
        other => other.clone(),
    }
}
