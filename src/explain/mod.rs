//! "Why is this 2.16?": each final value of a type, with every line that had a hand in it.

mod fields;
mod history;

use std::fmt;

use self::fields::values_of;
use self::history::Teller;
use crate::compiler::{Compiler, with_draft};
use crate::diagnostic::plain_text;
use crate::language::{Class, name};
use crate::resolve::{Carrier, Graph, Step, merge};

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
            let carrier = Carrier::status(node);
            for field in values_of(graph.language.definition(Class::Status)) {
                teller.field("", field, &carrier, graph);
            }
            teller.told
        }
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
