//! What a scene can know of the project's types.

use std::cell::RefCell;

use bodyc_runtime::Id;
use bodyc_runtime::layout::flag;
use foldhash::HashMap;

use crate::bake::Cooked;
use crate::language::Case;
use crate::resolve::{Graph, Names};

pub trait Results {
    /// The type at a position in the roster, unless it has errors.
    fn cooked(&self, position: usize) -> Option<&Cooked>;
}

pub struct Catalog<'a> {
    pub graph: &'a Graph,
    results: &'a dyn Results,
    /// By position. A scene names few types, but may name each of them thousands of times.
    are_whole: RefCell<HashMap<usize, bool>>,
}

impl<'a> Catalog<'a> {
    pub fn new(graph: &'a Graph, results: &'a dyn Results) -> Catalog<'a> {
        Catalog { graph, results, are_whole: RefCell::default() }
    }

    pub fn names(&self) -> Names<'a> {
        Names { types: &self.graph.types, statuses: &self.graph.status_names }
    }

    /// `name` is in its proper spelling. `None` too if a fault may have cost the type something.
    pub fn get(&self, name: &str) -> Option<&'a Cooked> {
        let position = self.graph.roster.position(Id::of(name))?;
        let is_whole = *self.are_whole.borrow_mut().entry(position).or_insert_with(|| {
            let baked = self.graph.roster.types[position];
            let steps = self.graph.steps(baked.node, baked.status);
            steps.iter().flat_map(|step| &step.table.0).all(|entry| !entry.value.is_poisoned())
        });
        self.results.cooked(position).filter(|_| is_whole)
    }

    /// What a solid with this `model` is, or may be.
    pub fn placed(&self, model: Option<&str>) -> &'static [Case] {
        match model.and_then(|model| self.get(model)) {
            Some(cooked) if cooked.record.flags.get() & flag::IMMOVABLE != 0 => &[Case::Model],
            Some(_) => &[Case::Prop],
            None => &[Case::Model, Case::Prop],
        }
    }
}
