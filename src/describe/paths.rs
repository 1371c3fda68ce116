//! Numbers the dotted paths of values, so that a report on many types makes the text of each path only once.

use std::ops::Index;

use foldhash::HashMap;

pub type PathId = usize;

/// The empty path, of the table that holds all the others.
pub const ROOT: PathId = 0;

pub struct Paths<'a> {
    texts: Vec<String>,
    by_text: HashMap<String, PathId>,
    /// For each path, the one that was asked for after it the last time. Types are so alike that this saves nearly
    /// every search.
    next: Vec<Option<Child<'a>>>,
    /// The path that [`Paths::child`] last gave.
    last: PathId,
}

#[derive(Clone, Copy)]
struct Child<'a> {
    table: PathId,
    key: &'a str,
    path: PathId,
}

impl<'a> Paths<'a> {
    /// The path of `key` in `table`.
    #[inline]
    pub fn child(&mut self, table: PathId, key: &'a str) -> PathId {
        // Most keys are constants, so their addresses are enough.
        let is_right =
            |guess: &Child<'_>| guess.table == table && (std::ptr::eq(guess.key, key) || guess.key == key);
        let path = match self.next[self.last].filter(is_right) {
            Some(guess) => guess.path,
            None => {
                let path = self.find_or_add(table, key);
                self.next[self.last] = Some(Child { table, key, path });
                path
            }
        };
        self.last = path;
        path
    }

    /// A slower [`Paths::child`], for a key that does not live as long.
    pub fn find_or_add(&mut self, table: PathId, key: &str) -> PathId {
        let text = if table == ROOT { key.to_owned() } else { [&self[table], ".", key].concat() };
        *self.by_text.entry(text).or_insert_with_key(|text| {
            self.texts.push(text.clone());
            self.next.push(None);
            self.texts.len() - 1
        })
    }

    pub fn find(&self, text: &str) -> Option<PathId> {
        self.by_text.get(text).copied()
    }
}

impl Default for Paths<'_> {
    fn default() -> Self {
        Paths { texts: vec![String::new()], by_text: HashMap::default(), next: vec![None], last: ROOT }
    }
}

impl Index<PathId> for Paths<'_> {
    type Output = str;

    fn index(&self, path: PathId) -> &str {
        &self.texts[path]
    }
}
