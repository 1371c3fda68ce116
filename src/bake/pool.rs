//! Builds sections in which equal lists of records, and equal names, are stored once.

use std::hash::BuildHasher;

use bodyc_runtime::Id;
use bodyc_runtime::layout::{NameRecord, Record, Run, U32};
use foldhash::fast::RandomState;
use foldhash::{HashMap, HashMapExt};
use hashbrown::hash_table::{Entry, HashTable};
use zerocopy::IntoBytes;

/// A pack whose counts pass 32 bits is refused by its size before any of them is used.
pub fn run(first: usize, count: usize) -> Run {
    Run { first: (first as u32).into(), count: (count as u32).into() }
}

pub fn append<R>(records: &mut Vec<R>, more: impl IntoIterator<Item = R>) -> Run {
    let first = records.len();
    records.extend(more);
    run(first, records.len() - first)
}

/// Lists of records, one after another, with no two equal.
pub struct Pool<R> {
    pub records: Vec<R>,
    /// Where the list being built starts.
    start: usize,
    lists: HashTable<Run>,
    hasher: RandomState,
}

impl<R: Record> Pool<R> {
    pub fn new(lists: usize, records: usize) -> Pool<R> {
        Pool {
            records: Vec::with_capacity(records),
            start: 0,
            lists: HashTable::with_capacity(lists),
            hasher: RandomState::default(),
        }
    }

    pub fn push(&mut self, record: R) {
        self.records.push(record);
    }

    /// Stores a whole list, unless an equal one is stored already.
    pub fn add(&mut self, list: &[R]) -> Run {
        self.records.extend_from_slice(list);
        self.close()
    }

    /// Ends the list of what has been pushed. If an equal list is already stored, it returns that one.
    pub fn close(&mut self) -> Run {
        let list = &self.records[self.start..];
        if list.is_empty() {
            return run(0, 0);
        }
        let bytes = |stored: &Run| self.records[stored.range()].as_bytes();
        let is_equal = |stored: &Run| bytes(stored) == list.as_bytes();
        let rehash = |stored: &Run| self.hasher.hash_one(bytes(stored));
        match self.lists.entry(self.hasher.hash_one(list.as_bytes()), is_equal, rehash) {
            Entry::Vacant(vacant) => {
                let fresh = run(self.start, list.len());
                vacant.insert(fresh);
                self.start = self.records.len();
                fresh
            }
            Entry::Occupied(stored) => {
                self.records.truncate(self.start);
                *stored.get()
            }
        }
    }
}

/// Every name, path and piece of text.
#[derive(Clone)]
pub struct Names {
    pub records: Vec<NameRecord>,
    pub text: Vec<u8>,
    by_id: HashMap<Id, U32>,
    /// Whether two shared names have had the same id. If so, sharing one again may not give the index that it first got.
    pub has_id_collision: bool,
}

impl Names {
    pub fn new(count: usize) -> Names {
        Names {
            records: Vec::with_capacity(count),
            text: Vec::with_capacity(count * 12),
            by_id: HashMap::new(),
            has_id_collision: false,
        }
    }

    /// Stores a name without looking for an equal one. The caller keeps the index if it needs the name again.
    pub fn add(&mut self, id: Id, text: &str) -> U32 {
        self.records.push(NameRecord { id: id.to_bits().into(), text: run(self.text.len(), text.len()) });
        self.text.extend_from_slice(text.as_bytes());
        (self.records.len() as u32 - 1).into()
    }

    /// Stores a name, unless an earlier call of this stored the same one.
    pub fn share(&mut self, id: Id, text: &str) -> U32 {
        match self.by_id.get(&id) {
            Some(&index)
                if self.text[self.records[index.get() as usize].text.range()] == *text.as_bytes() =>
            {
                index
            }
            _ => {
                let index = self.add(id, text);
                self.has_id_collision |= self.by_id.insert(id, index).is_some();
                index
            }
        }
    }

    pub fn share_text(&mut self, text: &str) -> U32 {
        self.share(Id::of(text), text)
    }
}
