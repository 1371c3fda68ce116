//! The list of the types, statuses, records and levels that a pack will hold, and the old names that will still find them.

use bodyc_runtime::Id;
use smol_str::SmolStr;

use crate::source::Span;

#[derive(Clone, Debug, Default)]
pub struct BakeList {
    /// The types, sorted by id.
    pub types: Vec<BakedType>,
    /// The statuses' nodes, sorted by id.
    pub statuses: Vec<u32>,
    /// The records' nodes, sorted by id.
    pub records: Vec<u32>,
    /// The levels' nodes, sorted by the ids of their short names.
    pub levels: Vec<u32>,
    pub type_aliases: Vec<Alias>,
    pub status_aliases: Vec<Alias>,
    pub record_aliases: Vec<Alias>,
    pub level_aliases: Vec<Alias>,
}

/// One type that the pack will hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BakedType {
    pub id: Id,
    pub node: u32,
    /// For a derived type such as `soldier+bloated`, the status whose `override` makes it.
    pub status: Option<u32>,
}

/// An old name that still finds a type, status, record or level in the pack.
#[derive(Clone, Debug)]
pub struct Alias {
    pub id: Id,
    pub name: SmolStr,
    /// A position in [`BakeList::types`], [`BakeList::statuses`], [`BakeList::records`] or [`BakeList::levels`].
    pub target: u32,
    pub(super) span: Span,
}

impl BakeList {
    pub fn position(&self, id: Id) -> Option<usize> {
        self.types.binary_search_by_key(&id, |baked| baked.id).ok()
    }
}
