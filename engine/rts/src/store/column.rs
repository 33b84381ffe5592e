//! A vector that is hashed in blocks.

use std::ops::Deref;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use tercio_core::StateHash;
use tercio_nav::BLOCK;

use super::digest_of;
use super::record::Record;

/// A vector that remembers the hash of each [`BLOCK`] until something in it is edited.
#[derive(Debug, Default)]
pub(crate) struct Column<T> {
    items: Vec<T>,
    digests: Vec<Option<StateHash>>,
}

/// One block of a column, for one thread to edit.
pub(crate) struct BlockMut<'a, T> {
    items: &'a mut [T],
    digest: &'a mut Option<StateHash>,
}

/// A block whose hash must be computed again.
pub(crate) struct Stale<'a> {
    column: &'a dyn Encode,
    block: usize,
    digest: &'a mut Option<StateHash>,
}

trait Encode: Sync {
    fn encode<'a>(&self, block: usize, buffer: &'a mut Vec<u8>) -> &'a [u8];
}

impl<T: Record> Encode for Vec<T> {
    fn encode<'a>(&self, block: usize, buffer: &'a mut Vec<u8>) -> &'a [u8] {
        let items = &self[block * BLOCK..self.len().min((block + 1) * BLOCK)];
        let length = items.len() * T::BYTES;
        buffer.resize(buffer.len().max(length), 0);
        items.iter().zip(buffer.chunks_exact_mut(T::BYTES)).for_each(|(item, out)| item.write(out));
        &buffer[..length]
    }
}

impl Stale<'_> {
    pub fn refresh(self, buffer: &mut Vec<u8>) {
        *self.digest = Some(digest_of(self.column.encode(self.block, buffer)));
    }
}

impl<T: Record> Column<T> {
    pub fn push(&mut self, item: T) {
        self.digests.truncate(self.items.len() / BLOCK);
        self.digests.push(None);
        self.items.push(item);
    }

    /// Overwrites an item, or adds the next one.
    pub fn put(&mut self, index: usize, item: T) {
        if index == self.items.len() { self.push(item) } else { *self.edit(index) = item }
    }

    #[inline]
    pub fn edit(&mut self, index: usize) -> &mut T {
        self.digests[index / BLOCK] = None;
        &mut self.items[index]
    }

    pub fn blocks_mut(
        &mut self,
    ) -> impl ExactSizeIterator<Item = BlockMut<'_, T>> + DoubleEndedIterator + Send {
        self.items
            .chunks_mut(BLOCK)
            .zip(&mut self.digests)
            .map(|(items, digest)| BlockMut { items, digest })
    }

    /// All items, for a caller that then names the blocks it changed with [`mark`](Self::mark).
    pub fn unmarked_mut(&mut self) -> &mut [T] {
        &mut self.items
    }

    pub fn mark(&mut self, changed: &[bool]) {
        self.digests
            .iter_mut()
            .zip(changed)
            .filter(|(_, changed)| **changed)
            .for_each(|(digest, _)| *digest = None);
    }

    pub fn retain(&mut self, keep: impl FnMut(&T) -> bool) {
        let before = self.items.len();
        self.items.retain(keep);
        if self.items.len() != before {
            self.digests.clear();
            self.digests.resize(self.items.len().div_ceil(BLOCK), None);
        }
    }

    pub fn stale(&mut self) -> impl DoubleEndedIterator<Item = Stale<'_>> + Send {
        let column: &dyn Encode = &self.items;
        let blocks = self.digests.iter_mut().enumerate().filter(|(_, digest)| digest.is_none());
        blocks.map(move |(block, digest)| Stale { column, block, digest })
    }

    /// Appends the hash of each block. Every [`stale`](Self::stale) one must have been refreshed.
    pub fn write_digests(&self, out: &mut Vec<u8>) {
        for digest in &self.digests {
            out.extend_from_slice(
                digest.as_ref().expect("stale blocks are refreshed first").as_bytes(),
            );
        }
    }
}

impl<T> BlockMut<'_, T> {
    #[inline]
    pub fn edit(&mut self) -> &mut [T] {
        // Other threads' digests share this cache line, so it is written only once.
        if self.digest.is_some() {
            *self.digest = None;
        }
        self.items
    }
}

impl<T> Deref for BlockMut<'_, T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        self.items
    }
}

impl<T> Deref for Column<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T> From<Vec<T>> for Column<T> {
    fn from(items: Vec<T>) -> Self {
        Self { digests: vec![None; items.len().div_ceil(BLOCK)], items }
    }
}

impl<T: Clone> Clone for Column<T> {
    fn clone(&self) -> Self {
        Self { items: self.items.clone(), digests: self.digests.clone() }
    }

    fn clone_from(&mut self, source: &Self) {
        self.items.clone_from(&source.items);
        self.digests.clone_from(&source.digests);
    }
}

impl<T: Serialize> Serialize for Column<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.items.serialize(serializer)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Column<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::deserialize(deserializer).map(Self::from)
    }
}
