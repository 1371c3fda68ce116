//! "Why is this 2.16?": each final value of a type, with every line that had a hand in it.

mod explanation;
mod fields;
mod history;

pub use self::explanation::{Explanation, Reason};
use self::fields::values_of;
use self::history::Teller;
use crate::compiler::{Compiler, with_draft};
use crate::language::{Class, name};
use crate::resolve::{Carrier, Graph, Step, merge};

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
