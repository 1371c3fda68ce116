//! Sections in the making, in which equal things are stored once.

use std::collections::hash_map::Entry;
use std::hash::BuildHasher;

use bodyc_runtime::Id;
use bodyc_runtime::layout::{NameRecord, Record, Run, U32};
use foldhash::{HashMap, HashMapExt};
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

/// Lists of records.
pub struct Pool<R> {
    pub records: Vec<R>,
    /// Where the list being built starts.
    start: usize,
    by_hash: HashMap<u32, Run>,
}

impl<R: Record> Pool<R> {
    pub fn new(lists: usize, records: usize) -> Pool<R> {
        Pool { records: Vec::with_capacity(records), start: 0, by_hash: HashMap::with_capacity(lists) }
    }

    pub fn push(&mut self, record: R) {
        self.records.push(record);
    }

    /// Ends the list of what has been pushed. If an equal one is stored, that serves instead.
    pub fn close(&mut self) -> Run {
        let list = &self.records[self.start..];
        if list.is_empty() {
            return run(0, 0);
        }
        let fresh = run(self.start, list.len());
        let mut hash = self.by_hash.hasher().hash_one(list.as_bytes()) as u32;
        // The hash is seeded at random, so a clash must not change the outcome.
        loop {
            match self.by_hash.entry(hash) {
                Entry::Vacant(vacant) => {
                    vacant.insert(fresh);
                    self.start = self.records.len();
                    return fresh;
                }
                Entry::Occupied(stored)
                    if self.records[stored.get().range()].as_bytes() == list.as_bytes() =>
                {
                    self.records.truncate(self.start);
                    return *stored.get();
                }
                Entry::Occupied(_) => hash = hash.wrapping_add(1),
            }
        }
    }
}

/// Every name, path and piece of text.
pub struct Names {
    pub records: Vec<NameRecord>,
    pub text: Vec<u8>,
    by_id: HashMap<Id, U32>,
}

impl Names {
    pub fn new(count: usize) -> Names {
        Names {
            records: Vec::with_capacity(count),
            text: Vec::with_capacity(count * 12),
            by_id: HashMap::new(),
        }
    }

    /// For a name that its owner will remember the index of.
    pub fn add(&mut self, id: Id, text: &str) -> U32 {
        self.records.push(NameRecord { id: id.to_bits().into(), text: run(self.text.len(), text.len()) });
        self.text.extend_from_slice(text.as_bytes());
        (self.records.len() as u32 - 1).into()
    }

    pub fn share(&mut self, id: Id, text: &str) -> U32 {
        match self.by_id.get(&id) {
            Some(&index)
                if self.text[self.records[index.get() as usize].text.range()] == *text.as_bytes() =>
            {
                index
            }
            _ => {
                let index = self.add(id, text);
                self.by_id.insert(id, index);
                index
            }
        }
    }

    pub fn share_text(&mut self, text: &str) -> U32 {
        self.share(Id::of(text), text)
    }
}
