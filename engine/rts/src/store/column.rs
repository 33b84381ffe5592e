//! A vector that is hashed in blocks.

use std::ops::Deref;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use tercio_core::StateHash;
use tercio_nav::BLOCK;

use super::record::Record;
use super::{Hashed, Revision, digest_of};

/// A vector that remembers the hash of each [`BLOCK`] until something in it is edited.
#[derive(Debug, Default)]
pub(crate) struct Column<T> {
    items: Vec<T>,
    digests: Vec<Option<StateHash>>,
    revision: Revision,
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
    /// Changes whenever an item may have changed.
    pub fn revision(&self) -> Revision {
        self.revision
    }

    pub fn push(&mut self, item: T) {
        self.revision.bump();
        self.digests.truncate(self.items.len() / BLOCK);
        self.digests.push(None);
        self.items.push(item);
    }

    /// Overwrites an item, or adds the next one. A block keeps its hash if the item is the same.
    pub fn put(&mut self, index: usize, item: T) {
        match self.items.get(index) {
            None => self.push(item),
            Some(old) if *old == item => self.revision.bump(),
            Some(_) => *self.edit(index) = item,
        }
    }

    #[inline]
    pub fn edit(&mut self, index: usize) -> &mut T {
        self.revision.bump();
        self.digests[index / BLOCK] = None;
        &mut self.items[index]
    }

    pub fn blocks_mut(
        &mut self,
    ) -> impl ExactSizeIterator<Item = BlockMut<'_, T>> + DoubleEndedIterator + Send {
        self.revision.bump();
        self.items
            .chunks_mut(BLOCK)
            .zip(&mut self.digests)
            .map(|(items, digest)| BlockMut { items, digest })
    }

    /// Lets `edit` change any items of this column and another of the same length. It returns, for
    /// each block, whether it changed something there.
    pub fn edit_with<'a, U: Record>(
        &mut self,
        other: &mut Column<U>,
        edit: impl FnOnce(&mut [T], &mut [U]) -> &'a [bool],
    ) {
        let changed = edit(&mut self.items, &mut other.items);
        for block in (0..changed.len()).filter(|&block| changed[block]) {
            self.edit(block * BLOCK);
            other.edit(block * BLOCK);
        }
    }

    pub fn retain(&mut self, keep: impl FnMut(&T) -> bool) {
        let before = self.items.len();
        self.items.retain(keep);
        if self.items.len() != before {
            self.revision.bump();
            self.digests.clear();
            self.digests.resize(self.items.len().div_ceil(BLOCK), None);
        }
    }

    /// The blocks whose hashes are out of date, so that threads can share the hashing.
    pub fn stale(&mut self) -> impl DoubleEndedIterator<Item = Stale<'_>> + Send {
        let column: &dyn Encode = &self.items;
        let blocks = self.digests.iter_mut().enumerate().filter(|(_, digest)| digest.is_none());
        blocks.map(move |(block, digest)| Stale { column, block, digest })
    }
}

impl<T: Record> Hashed for Column<T> {
    fn write_digests(&mut self, out: &mut Vec<u8>) {
        let mut buffer = Vec::new();
        for (block, digest) in self.digests.iter_mut().enumerate() {
            let digest =
                digest.get_or_insert_with(|| digest_of(self.items.encode(block, &mut buffer)));
            out.extend_from_slice(digest.as_bytes());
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

    /// Overwrites an item. The block keeps its hash if the item is the same.
    #[inline]
    pub fn put(&mut self, index: usize, item: T)
    where
        T: PartialEq,
    {
        if self.items[index] != item {
            self.edit()[index] = item;
        }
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
        let digests = vec![None; items.len().div_ceil(BLOCK)];
        Self { items, digests, revision: Revision::default() }
    }
}

impl<T: Clone> Clone for Column<T> {
    fn clone(&self) -> Self {
        Self { items: self.items.clone(), digests: self.digests.clone(), revision: self.revision }
    }

    fn clone_from(&mut self, source: &Self) {
        self.items.clone_from(&source.items);
        self.digests.clone_from(&source.digests);
        self.revision = source.revision;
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

#[cfg(test)]
mod tests {
    use super::*;

    fn digests(column: &mut Column<u32>) -> Vec<u8> {
        let mut out = Vec::new();
        column.write_digests(&mut out);
        out
    }

    #[test]
    fn an_edit_makes_only_its_own_block_stale() {
        let mut column = Column::from(vec![1_u32; 2 * BLOCK]);
        let before = digests(&mut column);
        *column.edit(BLOCK) = 2;
        assert_eq!(column.stale().map(|stale| stale.block).collect::<Vec<_>>(), [1]);
        assert_ne!(digests(&mut column), before);
        assert_eq!(digests(&mut column), digests(&mut column.to_vec().into()));
    }

    #[test]
    fn a_joint_edit_that_changes_nothing_keeps_the_revision() {
        let [mut a, mut b] = [0; 2].map(|_| Column::from(vec![1_u32]));
        let before = a.revision();
        a.edit_with(&mut b, |_, _| &[false]);
        assert_eq!([a.revision(), b.revision()], [before; 2]);
        a.edit_with(&mut b, |_, _| &[true]);
        assert!(a.revision() != before && b.revision() != before);
    }
}
