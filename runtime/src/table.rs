//! One section's records, read in place.

use core::marker::PhantomData;
use core::ops::Range;

use zerocopy::FromBytes;

use crate::layout::{Extended, Record, Run, U32};

/// A section's records. They are found by the section's stride, since their size depends on the pack's version.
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

    /// The same for a `usize`. It falls back on a record of zeros, which keeps panic code out of a game's binary.
    #[inline]
    pub fn checked(self, index: usize) -> &'a R {
        self.get(index).unwrap_or_else(|| &zeros::<R>().first)
    }

    /// The record at an index that opening has checked, with the fields that later versions added.
    #[inline]
    pub fn extended(self, index: usize) -> &'a Extended<R> {
        let start = index.saturating_mul(self.stride);
        let record = self.bytes.get(start..).and_then(|rest| rest.get(..self.stride));
        record.and_then(|bytes| Extended::ref_from_bytes(bytes).ok()).unwrap_or_else(zeros)
    }

    #[inline]
    pub fn iter(self) -> Records<'a, R> {
        Records(self)
    }

    /// The records of `run`, or none if it passes the end.
    #[inline]
    pub fn run(self, run: Run) -> Records<'a, R> {
        Records(Table { bytes: self.run_bytes(run), ..self })
    }

    #[inline]
    pub fn run_bytes(self, run: Run) -> &'a [u8] {
        let [start, end] =
            [run.range().start, run.range().end].map(|index| index.saturating_mul(self.stride));
        self.bytes.get(start..end).unwrap_or_default()
    }

    /// The index of the record in `range` whose key is `wanted`, where keys ascend.
    pub fn search<K: Ord>(self, range: Range<usize>, wanted: K, key: impl Fn(&R) -> K) -> Option<usize> {
        let index = self.partition_point(range.clone(), |record| key(record) < wanted);
        (range.contains(&index) && key(self.get(index)?) == wanted).then_some(index)
    }

    /// The index of the first record in `range` that is not before a place, where all those that are come first.
    pub fn partition_point(self, range: Range<usize>, is_before: impl Fn(&R) -> bool) -> usize {
        let Range { start: mut low, end: mut high } = range;
        while low < high {
            let middle = low + (high - low) / 2;
            if is_before(self.checked(middle)) { low = middle + 1 } else { high = middle }
        }
        low
    }
}

fn zeros<'a, R: Record>() -> &'a Extended<R> {
    static ZEROS: [u8; 256] = [0; 256];
    const { assert!(size_of::<R>() <= 256) };
    match Extended::ref_from_bytes(&ZEROS[..size_of::<R>()]) {
        Ok(zeros) => zeros,
        Err(_) => unreachable!("a record can be read at any alignment"),
    }
}

/// An iterator over records.
#[derive(Clone)]
pub(crate) struct Records<'a, R>(Table<'a, R>);

impl<'a, R: Record> Records<'a, R> {
    /// The same records, each with the fields that later versions added.
    #[inline]
    pub fn extended(self) -> impl ExactSizeIterator<Item = &'a Extended<R>> + Clone + use<'a, R> {
        let records = self.0.bytes.chunks_exact(self.0.stride.max(1));
        records.map(|bytes| Extended::ref_from_bytes(bytes).unwrap_or_else(|_| zeros()))
    }
}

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
