//! One section's records, read in place.

use core::marker::PhantomData;
use core::ops::Range;

use crate::layout::{Record, Run, U32};

/// A section's records. They go by stride, since a later version may have made them longer.
#[derive(Clone, Copy)]
pub(crate) struct Table<'a, R> {
    pub bytes: &'a [u8],
    stride: usize,
    record: PhantomData<R>,
}

impl<'a, R: Record> Table<'a, R> {
    /// The `count` records at the start of `bytes`.
    #[inline]
    pub fn new(bytes: &'a [u8], stride: usize, count: usize) -> Self {
        // Opening has checked the stride. Saying so lets the compiler drop a bounds check from each step.
        let stride = stride.max(size_of::<R>());
        Table {
            bytes: bytes.get(..count.saturating_mul(stride)).unwrap_or_default(),
            stride,
            record: PhantomData,
        }
    }

    #[inline]
    pub fn get(self, index: usize) -> Option<&'a R> {
        let from = self.bytes.get(index.checked_mul(self.stride)?..)?;
        R::ref_from_prefix(from).ok().map(|(record, _)| record)
    }

    /// The record at an index that opening has checked.
    #[inline]
    pub fn at(self, index: U32) -> &'a R {
        self.checked(index.get() as usize)
    }

    /// Falls back on a record of zeros, which keeps the panic machinery out of a game's binary.
    #[inline]
    pub fn checked(self, index: usize) -> &'a R {
        static ZEROS: [u8; 256] = [0; 256];
        const { assert!(size_of::<R>() <= 256) };
        self.get(index).unwrap_or_else(|| match R::ref_from_prefix(&ZEROS) {
            Ok((zeros, _)) => zeros,
            Err(_) => unreachable!("every record fits in ZEROS, at any alignment"),
        })
    }

    #[inline]
    pub fn iter(self) -> Records<'a, R> {
        Records(self)
    }

    /// The records of `run`, or none if it passes the end.
    #[inline]
    pub fn run(self, run: Run) -> Records<'a, R> {
        let [start, end] =
            [run.range().start, run.range().end].map(|index| index.saturating_mul(self.stride));
        Records(Table { bytes: self.bytes.get(start..end).unwrap_or_default(), ..self })
    }

    /// The index of the record in `range` whose key is `wanted`, where keys ascend.
    pub fn search<K: Ord>(self, range: Range<usize>, wanted: K, key: impl Fn(&R) -> K) -> Option<usize> {
        let Range { start: mut low, end: mut high } = range;
        while low < high {
            let middle = low + (high - low) / 2;
            match key(self.get(middle)?).cmp(&wanted) {
                core::cmp::Ordering::Less => low = middle + 1,
                core::cmp::Ordering::Equal => return Some(middle),
                core::cmp::Ordering::Greater => high = middle,
            }
        }
        None
    }
}

/// What is left of a table.
#[derive(Clone)]
pub(crate) struct Records<'a, R>(Table<'a, R>);

impl<'a, R: Record> Iterator for Records<'a, R> {
    type Item = &'a R;

    #[inline]
    fn next(&mut self) -> Option<&'a R> {
        let (first, rest) = self.0.bytes.split_at_checked(self.0.stride)?;
        self.0.bytes = rest;
        R::ref_from_prefix(first).ok().map(|(record, _)| record)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let count = self.0.bytes.len().checked_div(self.0.stride).unwrap_or_default();
        (count, Some(count))
    }
}

impl<R: Record> ExactSizeIterator for Records<'_, R> {}
