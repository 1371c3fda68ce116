//! "Why is this 2.16?": each final value of a type, with every line that had a hand in it.

use std::fmt;

use crate::compiler::{Compiler, with_draft};
use crate::diagnostic::{plain_text, words};
use crate::language::solids::{DEFAULT_EYE_SHARE, SIZES};
use crate::language::{Class, Entry, Field, Item, Key, Kind, Language, Operation, Value, key, name};
use crate::resolve::{
    Carrier, Draft, Finished, Form, Graph, Part, Slot, Solid, Stance, Step, merge, path_ids,
};
use crate::source::Span;

/// One final value.
#[derive(Debug)]
pub struct Explanation {
    /// As a type file would write it: `shape.height`.
    pub path: String,
    pub value: String,
    /// In the order in which they apply.
    pub reasons: Vec<Reason>,
}

impl Explanation {
    /// Whether it is the value at `path`, or one in the table there. Everything is under the empty path.
    pub fn is_at_or_under(&self, path: &str) -> bool {
        let (own, path) = (name::folded(&self.path), name::folded(path));
        path.is_empty()
            || own.strip_prefix(&path).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    }
}

#[derive(Debug)]
pub struct Reason {
    /// "= 1.8", "× 1.2".
    pub change: String,
    /// "types/humans.toml:3", or nothing for a default.
    pub place: String,
    pub why: String,
}

#[derive(Clone, Copy, Debug)]
pub enum Subject {
    /// A node, and the status whose `override` is on it.
    Type(u32, Option<u32>),
    Status(u32),
}

impl Subject {
    /// `captain`, `captain+bloated` or `bloated`. A type wins over a status of the same name.
    pub fn named(name: &str, graph: &Graph) -> Option<Subject> {
        let name = name::normal(name);
        let Some((base, status)) = name.split_once('+') else {
            let status = || graph.status_names.index_of(&name).map(Subject::Status);
            return graph.types.index_of(&name).map(|node| Subject::Type(node, None)).or_else(status);
        };
        let (node, status) = (graph.types.index_of(base)?, graph.status_names.index_of(status)?);
        let is_baked =
            graph.roster.position(bodyc_runtime::Id::of(&graph.name(node, Some(status)))).is_some();
        is_baked.then_some(Subject::Type(node, Some(status)))
    }
}

/// Every value of `subject`, or nothing if its ancestry is broken.
pub fn explain(subject: Subject, compiler: &Compiler) -> Vec<Explanation> {
    let Some(analysis) = compiler.analysis() else { return Vec::new() };
    let graph = &analysis.graph;
    match subject {
        Subject::Type(node, _) if !graph.types.node(node).is_sound => Vec::new(),
        Subject::Type(node, status) => {
            with_draft(node, status, graph, &analysis.assets, |draft, finished| {
                let mut teller = Teller {
                    compiler,
                    steps: draft.steps,
                    root: draft.root,
                    scale: finished.scale,
                    told: Vec::new(),
                };
                teller.of_type(draft, &finished);
                teller.told
            })
        }
        Subject::Status(node) => {
            let node = graph.status_names.node(node);
            let steps: Vec<Step<'_>> = node.writings().map(|writing| Step::of(writing, None)).collect();
            let root = merge(&steps, Class::Status, graph, &mut Vec::new());
            let mut teller = Teller { compiler, steps: &steps, root: &root, scale: 1.0, told: Vec::new() };
            let carrier = Carrier {
                class: Class::Status,
                name: node.name(),
                span: node.definition.span,
                part: None,
                order: &[],
            };
            for field in values_of(graph.language.definition(Class::Status)) {
                teller.field("", field, &carrier, graph);
            }
            teller.told
        }
    }
}

fn values_of(table: &Kind) -> impl Iterator<Item = &Field> {
    table.offered().filter(|field| !Language::is_directive(field.id))
}

struct Teller<'a> {
    compiler: &'a Compiler,
    steps: &'a [Step<'a>],
    root: &'a Slot<'a>,
    scale: f64,
    told: Vec<Explanation>,
}

/// What a value is when nothing wrote it, and why.
type Fallback = Option<(Value, String)>;

fn default(value: Option<&Value>) -> Fallback {
    Some((value?.clone(), "the default".to_owned()))
}

fn list(values: impl IntoIterator<Item = Value>) -> Value {
    Value::List(values.into_iter().map(|value| Item { span: Span::default(), value }).collect())
}

fn stops(stops: bodyc_runtime::Stops) -> Value {
    list(stops.names().map(|name| Value::Text(name.into())))
}

impl Teller<'_> {
    fn of_type(&mut self, draft: &Draft<'_>, finished: &Finished<'_>) {
        let (graph, carrier) = (draft.graph, draft.carrier());
        for field in values_of(graph.language.definition(draft.class)) {
            match field.name.as_str() {
                // A template may be too incomplete to finish, and then shows what it has.
                "shape" | "stance" if finished.stances.is_empty() => self.written(&field.name),
                "shape" => self.stance("shape", &finished.stances[0], &field.kind),
                "stance" => {
                    let kind = field.kind.child(0).unwrap_or(&field.kind);
                    finished.stances[1..]
                        .iter()
                        .for_each(|it| self.stance(&format!("stance.{}", it.name), it, kind));
                }
                "part" => {
                    let kind = field.kind.child(0).unwrap_or(&field.kind);
                    finished
                        .parts
                        .chunk_by(|one, next| one.name == next.name)
                        .for_each(|same| self.part(&same[0], kind, draft));
                    let is_left_out =
                        |part: &&Slot<'_>| finished.parts.iter().all(|it| it.name != part.key());
                    self.root
                        .named(key::PART)
                        .filter(is_left_out)
                        .for_each(|part| self.written(&format!("part.{}", part.key())));
                }
                "stops" => self.tell(
                    "stops",
                    &[],
                    Some((
                        stops(finished.stops),
                        "the default for its tier and `physics.immovable`".to_owned(),
                    )),
                ),
                "step_height" => {
                    let fifth = (
                        Value::Number(finished.step_height),
                        "the default: a fifth of the standing height".to_owned(),
                    );
                    self.tell("step_height", &[], Some(fifth).filter(|_| !finished.stances.is_empty()));
                }
                _ => self.field("", field, &carrier, graph),
            }
        }
    }

    fn field(&mut self, prefix: &str, field: &Field, carrier: &Carrier<'_>, graph: &Graph) {
        let path = format!("{prefix}{}", field.name);
        match &field.kind {
            _ if field.id == key::DATA.id => {
                for own in graph.own_fields.iter().filter(|own| carrier.carries(own, graph)) {
                    let why =
                        format!("the default, from {}", self.compiler.sources().place(own.default_span));
                    self.tell(
                        &format!("{path}.{}", own.field.name),
                        &[],
                        own.field.default.clone().map(|value| (value, why)),
                    );
                }
            }
            Kind::Named { .. } => self.written(&path),
            Kind::Table(_) if field.id == key::OVERRIDE.id => self.written(&path),
            Kind::Table(_) => {
                field.kind.offered().for_each(|inner| self.field(&format!("{path}."), inner, carrier, graph))
            }
            _ if field.id == key::ALLOW.id => self.written(&path),
            _ => self.tell(&path, &[], default(field.default.as_ref())),
        }
    }

    /// Whatever is written at or under `path`, and no default.
    fn written(&mut self, path: &str) {
        match self.root.at(&path_ids(path)) {
            Some(slot) if slot.is_table() => {
                let mut keys: Vec<&str> = slot.children().iter().map(Slot::key).collect();
                keys.sort_unstable();
                keys.into_iter().for_each(|key| self.written(&format!("{path}.{key}")));
            }
            _ => self.tell(path, &[], None),
        }
    }

    fn stance(&mut self, table: &str, stance: &Stance<'_>, kind: &Kind) {
        self.solid(table, &["shape"], &stance.solid);
        for field in kind.offered().filter(|it| !is_solid_key(it)) {
            let path = format!("{table}.{}", field.name);
            if field.id == key::EYE_HEIGHT.id {
                let why = match self.root.at(&[key::SHAPE.id, field.id]) {
                    Some(_) => {
                        "the same share of its height as `shape.eye_height` is when standing".to_owned()
                    }
                    None => format!("the default: {DEFAULT_EYE_SHARE} of its height"),
                };
                self.tell(&path, &[], Some((Value::Number(stance.eye_height), why)));
            } else if field.id == key::AT.id {
                self.tell(
                    &path,
                    &[],
                    Some((
                        list(stance.centre.map(Value::Number)),
                        "the default: it stands on the origin".to_owned(),
                    )),
                );
            } else {
                self.tell(&path, &[&format!("shape.{}", field.name)], default(field.default.as_ref()));
            }
        }
    }

    fn part(&mut self, part: &Part<'_>, kind: &Kind, draft: &Draft<'_>) {
        let table = format!("part.{}", part.name);
        match part.form {
            Form::Solid(solid) => self.solid(&table, &[], &solid),
            Form::Node(_, node) => {
                let why = "a collision node of `mesh`".to_owned();
                self.tell(&format!("{table}.node"), &[], Some((Value::Text(node.name.as_str().into()), why)));
            }
        }
        let carrier = Carrier { part: Some(part.name), ..draft.carrier() };
        for field in kind.offered().filter(|it| !is_solid_key(it)) {
            match (field.name.as_str(), part.form) {
                ("node", _) | ("at" | "rotation", Form::Node(..)) => {}
                ("stops", _) => {
                    let why = if part.is_solid {
                        "the default: what its owner stops"
                    } else {
                        "a trigger stops nothing"
                    };
                    self.tell(&format!("{table}.stops"), &[], Some((stops(part.stops), why.to_owned())));
                }
                _ => self.field(&format!("{table}."), field, &carrier, draft.graph),
            }
        }
    }

    /// `beneath` is the table that this one is laid over, if there is one.
    fn solid(&mut self, table: &str, beneath: &[&str], solid: &Solid<'_>) {
        for size in [key::KIND].iter().chain(solid.kind.sizes()) {
            let (path, others) =
                (format!("{table}.{}", size.name), beneath.iter().map(|it| format!("{it}.{}", size.name)));
            let axis = [key::HEIGHT, key::DEPTH].iter().position(|it| it == size).map_or(0, |at| at + 1);
            let source = solid.sources[axis];
            if source.entry.id == key::FIT.id && ![key::KIND, key::STEPS].contains(size) {
                let extent = if *size == key::RADIUS { solid.radius() } else { solid.size[axis] };
                let why = format!(
                    "from the bounds of {}, by `fit` at {}",
                    source.value(),
                    self.compiler.sources().place(source.entry.span)
                );
                self.tell(&path, &[], Some((Value::Number(extent), why)));
            } else {
                self.tell(
                    &path,
                    &others.collect::<Vec<_>>().iter().map(String::as_str).collect::<Vec<_>>(),
                    None,
                );
            }
        }
    }

    /// Explains `path` by what was written there, or else at one of `others`, or else by `fallback`.
    fn tell(&mut self, path: &str, others: &[&str], fallback: Fallback) {
        let source = [path].iter().chain(others).find_map(|&it| Some((it, self.root.at(&path_ids(it))?)));
        let mut reasons = self.history(source.map_or(path, |(it, _)| it), path, fallback.as_ref());
        let mut value = match (source, fallback) {
            (Some((_, slot)), _) => slot.value().clone(),
            (None, Some((value, why))) => {
                reasons.push(Reason { change: format!("= {value}"), place: String::new(), why });
                value
            }
            (None, None) if reasons.is_empty() => return,
            (None, None) => {
                return self.told.push(Explanation {
                    path: path.to_owned(),
                    value: "nothing".to_owned(),
                    reasons,
                });
            }
        };
        if is_length(path) && self.scale != 1.0 {
            value = scaled(&value, self.scale);
            let (place, why) = self.root.get(key::SCALE).map_or_else(Default::default, |scale| {
                (
                    self.compiler.sources().place(scale.entry.span),
                    format!("`scale`, by {}", self.writer(&self.steps[scale.step as usize], scale.entry)),
                )
            });
            reasons.push(Reason { change: format!("× {}", words::number(self.scale)), place, why });
        }
        let is_set = !path.contains("data.")
            && matches!(value.items().first(), Some(Item { value: Value::Text(_), .. }));
        if is_set && !path.ends_with("unset") {
            let mut texts: Vec<&str> = value.items().iter().filter_map(|item| item.value.text()).collect();
            texts.sort_unstable();
            texts.dedup();
            value = list(texts.into_iter().map(|text| Value::Text(text.into())));
        }
        self.told.push(Explanation { path: path.to_owned(), value: value.to_string(), reasons });
    }

    /// Every line that wrote, changed or unset `path`, which is being shown as `shown`.
    fn history(&self, path: &str, shown: &str, fallback: Option<&(Value, String)>) -> Vec<Reason> {
        let ids = path_ids(path);
        let (mut reasons, mut standing): (Vec<Reason>, usize) = (Vec::new(), 0);
        let through = if path == shown { String::new() } else { format!(", as `{path}`") };
        for step in self.steps {
            let reason = |change: String, entry: &Entry| Reason {
                change,
                place: self.compiler.sources().place(entry.span),
                why: format!("by {}{through}", self.writer(step, entry)),
            };
            let unset = step
                .table
                .get(key::UNSET)
                .filter(|it| it.texts().any(|(unset, _)| ids.starts_with(&path_ids(unset))));
            let unset = unset
                .filter(|_| standing < reasons.len())
                .map(|entry| (reason("unset".to_owned(), entry), false));
            let write = step.table.at(&ids).map(|entry| (reason(format!("= {}", entry.value), entry), true));
            for (reason, stands) in unset.into_iter().chain(write) {
                reasons[standing..].iter_mut().for_each(|earlier| earlier.why += " (overridden)");
                standing = reasons.len() + usize::from(!stands);
                reasons.push(reason);
            }
            for operation in Operation::ALL {
                let Some(entry) = step.table.at(&[&[operation.key().id], &ids[..]].concat()) else {
                    continue;
                };
                if let Some((value, why)) = fallback.filter(|_| standing == reasons.len()) {
                    // What `stops` defaults to is not kept once arithmetic has changed it.
                    let change = if path == "stops" { String::new() } else { format!("= {value}") };
                    reasons.push(Reason { change, place: String::new(), why: why.clone() });
                }
                let sign = ["×", "+", "append", "remove"][operation as usize];
                reasons.push(reason(format!("{sign} {}", entry.value), entry));
            }
        }
        reasons
    }

    fn writer(&self, step: &Step<'_>, entry: &Entry) -> String {
        let definition = step.definition;
        let who = match () {
            () if definition.is_patch => format!("a patch to `{}`", definition.name),
            () if definition.class == Class::Status && self.steps[0].node.is_some() => {
                format!("the `override` of `{}`", definition.name)
            }
            () => format!("`{}`", definition.name),
        };
        self.compiler
            .layer_of(entry.span.file)
            .map_or(who.clone(), |layer| format!("{who} in the layer `{layer}`"))
    }
}

fn is_solid_key(field: &Field) -> bool {
    [key::KIND, key::FIT].iter().chain(&SIZES).any(|key| key.id == field.id)
}

fn is_length(path: &str) -> bool {
    const LENGTHS: [Key; 7] =
        [key::WIDTH, key::HEIGHT, key::DEPTH, key::RADIUS, key::AT, key::EYE_HEIGHT, key::STEP_HEIGHT];
    let mut steps = path.rsplit('.');
    steps.next().is_some_and(|last| LENGTHS.iter().any(|key| key.name == last))
        && !matches!(path.split('.').collect::<Vec<_>>()[..], ["data", _] | ["part", _, "data", _])
}

fn scaled(value: &Value, scale: f64) -> Value {
    match value {
        Value::Number(length) => Value::Number(length * scale),
        Value::List(items) => list(items.iter().map(|item| scaled(&item.value, scale))),
        other => other.clone(),
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let head = plain_text(&format!("{} = {}", self.path, self.value));
        if let [Reason { place, why, .. }] = &self.reasons[..] {
            return writeln!(f, "{head}  # {}", plain_text(&[place.as_str(), why].join(" ")).trim());
        }
        writeln!(f, "{head}")?;
        let width = |column: fn(&Reason) -> &String| {
            self.reasons.iter().map(|it| column(it).chars().count()).max().unwrap_or(0).min(60)
        };
        let (changes, places) = (width(|it| &it.change), width(|it| &it.place));
        for Reason { change, place, why } in &self.reasons {
            writeln!(f, "{}", plain_text(&format!("    {change:changes$}  {place:places$}  {why}")))?;
        }
        Ok(())
    }
}
