//! A list that equal parts and types store only once.

use std::ops::Deref;
use std::sync::Arc;

/// An immutable list whose clones share its items. An empty one has no reference count for threads to contend for.
#[derive(Clone, Debug, PartialEq)]
pub struct SharedList<T>(Option<Arc<[T]>>);

impl<T> SharedList<T> {
    /// Frees its own items and uses those of `other`, if they are equal.
    pub fn share_with(&mut self, other: &SharedList<T>)
    where
        T: PartialEq,
    {
        if self == other {
            self.0.clone_from(&other.0);
        }
    }

    /// The items, unless another list uses them too.
    pub fn unshared_mut(&mut self) -> &mut [T] {
        self.0.as_mut().and_then(Arc::get_mut).unwrap_or_default()
    }

    /// The address of the items, if another list uses them too.
    pub fn shared_address(&self) -> Option<*const T> {
        self.0.as_ref().filter(|items| Arc::strong_count(items) > 1).map(|items| items.as_ptr())
    }
}

impl<T> Default for SharedList<T> {
    fn default() -> SharedList<T> {
        SharedList(None)
    }
}

impl<T> Deref for SharedList<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        self.0.as_deref().unwrap_or_default()
    }
}

impl<T> From<Vec<T>> for SharedList<T> {
    fn from(items: Vec<T>) -> SharedList<T> {
        SharedList((!items.is_empty()).then(|| items.into()))
    }
}

/// Where the number of items is known, they are written straight into the shared list.
impl<T> FromIterator<T> for SharedList<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> SharedList<T> {
        let mut items = items.into_iter().peekable();
        SharedList(items.peek().is_some().then(|| items.collect()))
    }
}

impl<'a, T> IntoIterator for &'a SharedList<T> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}
