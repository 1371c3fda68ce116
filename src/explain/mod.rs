//! Answers "why is this 2.16?": lists each final value of a type, with every line that contributed to it.

pub mod derived;
mod explainer;
mod explanation;
mod fields;
mod levels;
mod own_fields;
mod statuses;

use self::explainer::Explainer;
pub use self::explainer::{is_length, list, scaled};
pub use self::explanation::{Explanation, Origin, Reason};
use self::fields::value_fields;
pub use self::statuses::{UnderStatuses, explain_under_statuses};
use crate::compiler::{Compiler, with_draft};
use crate::language::{Class, name};
use crate::parse::short_name;
use crate::resolve::{FieldOwner, Graph, Step, merge};

/// The type, status, record or level to explain.
#[derive(Clone, Copy, Debug)]
pub enum Subject {
    /// A type's node, and the status whose `override` applies to it, if any.
    Type(u32, Option<u32>),
    Status(u32),
    Record(u32),
    Level(u32),
}

impl Subject {
    /// The type, record or level at a node of the graph.
    pub fn of_node(node: u32, graph: &Graph) -> Subject {
        match graph.types.node(node).definition.class {
            Class::Record(_) => Subject::Record(node),
            Class::Level => Subject::Level(node),
            _ => Subject::Type(node, None),
        }
    }

    /// Looks up a name such as `captain`, `captain+bloated`, `bloated` or `weapon.rifle`. A type wins over a status of
    /// the same name. A record's kind may be left out if nothing else has its name.
    pub fn named(name: &str, graph: &Graph) -> Option<Subject> {
        let name = name::normal(name);
        let Some((base, status)) = name.split_once('+') else {
            let of_node = |node| Subject::of_node(node, graph);
            let status = || graph.status_names.index_of(&name).map(Subject::Status);
            let only_record = || {
                let mut alike =
                    graph.types.indices().filter(|&node| short_name(graph.types.node(node).name()) == name);
                alike.next().filter(|_| alike.next().is_none()).map(of_node)
            };
            return graph.types.index_of(&name).map(of_node).or_else(status).or_else(only_record);
        };
        let node = graph.types.index_of(base)?;
        let status = graph.status_names.index_of(status)?;
        let is_baked =
            graph.bake_list.position(bodyc_runtime::Id::of(&graph.name(node, Some(status)))).is_some();
        is_baked.then_some(Subject::Type(node, Some(status)))
    }

    /// Splits `captain.shape.height` or `weapon.rifle.range` into the subject's name and the field's path.
    pub fn split<'t>(asked: &'t str, graph: &Graph) -> (&'t str, &'t str) {
        let mut ends = asked.match_indices('.').map(|(dot, _)| dot).chain([asked.len()]);
        let first = ends.next().unwrap_or_default();
        let mut kinds = graph.language.classes().filter(|class| class.has_full_names());
        let is_kind = kinds.any(|class| name::alike(graph.language.noun(class), &asked[..first]));
        let is_record = |&end: &usize| graph.types.index_of(&name::normal(&asked[..end])).is_some();
        let names_nothing_else = Subject::named(&asked[..first], graph).is_none();
        let end =
            ends.next().filter(|end| is_kind && (is_record(end) || names_nothing_else)).unwrap_or(first);
        (&asked[..end], asked.get(end + 1..).unwrap_or_default())
    }
}

/// Explains every value of `subject`. The list is empty if the type or an ancestor could not be read or
/// linked.
pub fn explain(subject: Subject, compiler: &Compiler) -> Vec<Explanation> {
    let Some(analysis) = compiler.analysis() else { return Vec::new() };
    let graph = &analysis.graph;
    match subject {
        Subject::Type(node, _) | Subject::Record(node) | Subject::Level(node)
            if !graph.types.node(node).is_sound =>
        {
            Vec::new()
        }
        Subject::Type(node, status) => {
            with_draft(node, status, graph, &analysis.assets, |draft, finished| {
                let mut explainer = Explainer {
                    compiler,
                    steps: draft.steps,
                    root: draft.root,
                    scale: finished.scale,
                    explanations: Vec::new(),
                };
                explainer.explain_type(draft, &finished);
                explainer.explanations
            })
        }
        Subject::Record(node) => {
            let steps = graph.steps(node, None);
            let node = graph.types.node(node);
            let root = merge(&steps, node.definition.class, graph, &mut Vec::new());
            let mut explainer =
                Explainer { compiler, steps: &steps, root: &root, scale: 1.0, explanations: Vec::new() };
            explainer.own_fields("", &FieldOwner::of(node), graph);
            explainer.explanations
        }
        Subject::Level(node) => {
            let steps = graph.steps(node, None);
            let root = merge(&steps, Class::Level, graph, &mut Vec::new());
            let mut explainer =
                Explainer { compiler, steps: &steps, root: &root, scale: 1.0, explanations: Vec::new() };
            match analysis.level(node) {
                Some((top, _)) => explainer.explain_level(top),
                // An abstract level's layout is not read.
                None => explainer.explain_level(&root.to_value()),
            }
            explainer.explanations
        }
        Subject::Status(node) => {
            let node = graph.status_names.node(node);
            let steps: Vec<Step<'_>> =
                node.definitions().map(|definition| Step::of(definition, None)).collect();
            let root = merge(&steps, Class::Status, graph, &mut Vec::new());
            let mut explainer =
                Explainer { compiler, steps: &steps, root: &root, scale: 1.0, explanations: Vec::new() };
            let owner = FieldOwner::of(node);
            for field in value_fields(graph.language.definition(Class::Status)) {
                explainer.field("", field, &owner, graph);
            }
            explainer.explanations
        }
    }
}
