//! A vector that knows which of its pages have changed.

use std::ops::{Deref, Range};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use tercio_nav::BLOCK;

use super::record::{self, Record};
use super::{Digest, Hashed, LeafHash, Revision};

/// Items in a page: the unit in which changes are tracked and hashed. Every hash rests on it.
pub(crate) const PAGE: usize = 256;
const PAGES: usize = BLOCK / PAGE;

/// A vector that remembers when each [`PAGE`] was last edited, and the hash that it had.
#[derive(Debug, Default)]
pub(crate) struct Column<T> {
    items: Vec<T>,
    blocks: Vec<Block>,
    /// That of its last edit.
    stamp: Stamp,
}

/// Names one edit of one column. Pages with equal stamps hold equal items, even in two columns, so
/// a column that is overwritten with a near copy of itself copies only the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Stamp {
    column: usize,
    revision: Revision,
}

impl Default for Stamp {
    /// The first of a new column.
    fn default() -> Self {
        static COLUMNS: AtomicUsize = AtomicUsize::new(0);
        Self { column: COLUMNS.fetch_add(1, Relaxed), revision: Revision::FIRST }
    }
}

/// What a column knows of one [`BLOCK`] of its items. Its digest is the hash of its pages' hashes.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Block {
    /// The last edit of each page.
    edited: [Stamp; PAGES],
    /// The column's revision when the block was last hashed.
    hashed: Revision,
    is_stale: bool,
    pages: [[u8; 16]; PAGES],
    digest: Digest,
}

impl Block {
    fn edited_at(stamp: Stamp) -> Self {
        let (hashed, pages, digest) = Default::default();
        Self { edited: [stamp; PAGES], hashed, is_stale: true, pages, digest }
    }

    #[inline]
    fn note_edit(&mut self, index: usize, stamp: Stamp) {
        (self.edited[index / PAGE % PAGES], self.is_stale) = (stamp, true);
    }
}

/// One block of a column, for one thread to edit.
pub(crate) struct BlockMut<'a, T> {
    items: &'a mut [T],
    block: &'a mut Block,
    stamp: Stamp,
}

/// A block whose hash must be computed again.
pub(crate) struct Stale<'a> {
    column: &'a dyn Encode,
    items: Range<usize>,
    block: &'a mut Block,
    revision: Revision,
}

trait Encode: Sync {
    fn encode<'a>(&'a self, items: Range<usize>, buffer: &'a mut Vec<u8>) -> &'a [u8];
}

impl<T: Record> Encode for Vec<T> {
    fn encode<'a>(&'a self, items: Range<usize>, buffer: &'a mut Vec<u8>) -> &'a [u8] {
        record::encode(&self[items], buffer)
    }
}

impl Stale<'_> {
    pub fn refresh(self, leaves: LeafHash, buffer: &mut Vec<u8>) {
        let Self { column, items, block, revision } = self;
        block.digest = if leaves == LeafHash::Blake3 {
            leaves.of(column.encode(items, buffer))
        } else {
            for (page, start) in items.clone().step_by(PAGE).enumerate() {
                if block.edited[page].revision > block.hashed {
                    let digest =
                        leaves.of(column.encode(start..items.end.min(start + PAGE), buffer));
                    block.pages[page].copy_from_slice(&digest[..16]);
                }
            }
            leaves.of(block.pages[..items.len().div_ceil(PAGE)].as_flattened())
        };
        (block.hashed, block.is_stale) = (revision, false);
    }
}

impl<T: Record> Column<T> {
    /// Changes whenever an item may have changed.
    pub fn revision(&self) -> Revision {
        self.stamp.revision
    }

    pub fn capacity(&self) -> usize {
        self.items.capacity()
    }

    /// The indexes in each page that has been edited since the column had this revision.
    pub fn edited_since(&self, revision: Revision) -> impl Iterator<Item = Range<usize>> {
        let pages = self.blocks.iter().flat_map(|block| &block.edited);
        let starts = (0..self.items.len()).step_by(PAGE).zip(pages);
        let edited = starts.filter(move |&(_, edited)| edited.revision > revision);
        edited.map(|(start, _)| start..self.items.len().min(start + PAGE))
    }

    #[inline]
    pub fn push(&mut self, item: T) {
        let index = self.items.len();
        if index == self.items.capacity() {
            // Doubling would leave a large army's columns up to half empty.
            self.items.reserve_exact(index / 16 + 16);
        }
        if index.is_multiple_of(BLOCK) {
            self.blocks.push(Block::edited_at(self.stamp));
        }
        self.items.push(item);
        self.edit(index);
    }

    /// Overwrites an item, or adds the next one. It is no edit if the item is the same.
    pub fn put(&mut self, index: usize, item: T) {
        match self.items.get(index) {
            None => self.push(item),
            Some(old) if *old == item => {}
            Some(_) => *self.edit(index) = item,
        }
    }

    #[inline]
    pub fn edit(&mut self, index: usize) -> &mut T {
        self.stamp.revision.bump();
        self.blocks[index / BLOCK].note_edit(index, self.stamp);
        &mut self.items[index]
    }

    /// Edits the page that starts at this index.
    pub fn edit_page(&mut self, start: usize) -> &mut [T] {
        self.edit(start);
        let end = self.items.len().min(start + PAGE);
        &mut self.items[start..end]
    }

    pub fn blocks_mut(
        &mut self,
    ) -> impl ExactSizeIterator<Item = BlockMut<'_, T>> + DoubleEndedIterator + Send {
        self.stamp.revision.bump();
        let (blocks, stamp) = (self.items.chunks_mut(BLOCK).zip(&mut self.blocks), self.stamp);
        blocks.map(move |(items, block)| BlockMut { items, block, stamp })
    }

    /// Lets `edit` change any items of this column and another of the same length. It returns runs
    /// of indexes that hold all that it changed.
    pub fn edit_with<U: Record, I: Iterator<Item = Range<usize>>>(
        &mut self,
        other: &mut Column<U>,
        edit: impl FnOnce(&mut [T], &mut [U]) -> I,
    ) {
        for run in edit(&mut self.items, &mut other.items) {
            for page in run.start / PAGE..run.end.div_ceil(PAGE) {
                self.edit(page * PAGE);
                other.edit(page * PAGE);
            }
        }
    }

    pub fn retain(&mut self, keep: impl FnMut(&T) -> bool) {
        let before = self.items.len();
        self.items.retain(keep);
        if self.items.len() != before {
            self.stamp.revision.bump();
            self.blocks.clear();
            self.blocks.resize(self.items.len().div_ceil(BLOCK), Block::edited_at(self.stamp));
        }
    }

    /// The blocks whose hashes are out of date, so that threads can share the hashing.
    pub fn stale(&mut self) -> impl DoubleEndedIterator<Item = Stale<'_>> + Send {
        let (column, length, revision) = (&self.items, self.items.len(), self.stamp.revision);
        let blocks = self.blocks.iter_mut().enumerate().filter(|(_, block)| block.is_stale);
        blocks.map(move |(number, block)| Stale {
            column,
            items: number * BLOCK..length.min((number + 1) * BLOCK),
            block,
            revision,
        })
    }
}

impl<T: Record> Hashed for Column<T> {
    fn write_digests(&mut self, leaves: LeafHash, out: &mut Vec<u8>) {
        self.stale().for_each(|block| block.refresh(leaves, &mut Vec::new()));
        self.blocks.iter().for_each(|block| leaves.append(&block.digest, out));
    }
}

impl<T> BlockMut<'_, T> {
    #[inline]
    pub fn edit(&mut self, index: usize) -> &mut T {
        self.block.note_edit(index, self.stamp);
        &mut self.items[index]
    }

    /// Overwrites an item. It is no edit if the item is the same.
    #[inline]
    pub fn put(&mut self, index: usize, item: T)
    where
        T: PartialEq,
    {
        if self.items[index] != item {
            *self.edit(index) = item;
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
        let stamp = Stamp::default();
        Self { blocks: vec![Block::edited_at(stamp); items.len().div_ceil(BLOCK)], items, stamp }
    }
}

impl<T: Copy> Clone for Column<T> {
    fn clone(&self) -> Self {
        let stamp = Stamp { revision: self.stamp.revision, ..Stamp::default() };
        Self { items: self.items.clone(), blocks: self.blocks.clone(), stamp }
    }

    fn clone_from(&mut self, source: &Self) {
        self.items.truncate(source.items.len());
        // Neighbouring pages that differ are copied together.
        let (length, mut start) = (self.items.len(), 0);
        for page in 0..=length.div_ceil(PAGE) {
            let stamp = |blocks: &[Block]| blocks[page / PAGES].edited[page % PAGES];
            if page * PAGE >= length || stamp(&self.blocks) == stamp(&source.blocks) {
                let differing = start.min(length)..length.min(page * PAGE);
                self.items[differing.clone()].copy_from_slice(&source.items[differing]);
                start = (page + 1) * PAGE;
            }
        }
        self.items.extend_from_slice(&source.items[self.items.len()..]);
        self.blocks.clone_from(&source.blocks);
        // It never goes back, or one stamp could name two edits.
        self.stamp.revision = self.stamp.revision.max(source.stamp.revision);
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

    fn digests(column: &mut Column<u32>, leaves: LeafHash) -> Vec<u8> {
        let mut out = Vec::new();
        column.write_digests(leaves, &mut out);
        out
    }

    #[test]
    fn after_any_edit_the_hash_is_new_and_is_that_of_a_fresh_column() {
        let edits: [fn(&mut Column<u32>); 6] = [
            |it| *it.edit(BLOCK + PAGE) = 2,
            |it| *it.blocks_mut().next().unwrap().edit(BLOCK - 1) = 3,
            |it| it.push(4),
            |it| it.edit_page(PAGE)[PAGE - 1] = 5,
            |it| it.put(0, 6),
            |it| it.retain(|&item| item != 1),
        ];
        for leaves in [LeafHash::Blake3, LeafHash::Xxh3] {
            let mut column = Column::from(vec![1_u32; 2 * BLOCK]);
            for edit in edits {
                let before = digests(&mut column, leaves);
                edit(&mut column);
                assert_ne!(digests(&mut column, leaves), before);
                assert_eq!(
                    digests(&mut column, leaves),
                    digests(&mut column.to_vec().into(), leaves)
                );
            }
        }
    }

    #[test]
    fn an_edit_touches_only_its_own_page_and_block() {
        let mut column = Column::from(vec![1_u32; 2 * BLOCK]);
        digests(&mut column, LeafHash::Xxh3);
        let before = column.revision();
        column.put(0, 1);
        column.put(BLOCK + 1, 2);
        assert!(column.edited_since(before).eq(std::iter::once(BLOCK..BLOCK + PAGE)));
        assert_eq!(column.stale().map(|stale| stale.items.start).collect::<Vec<_>>(), [BLOCK]);
    }

    #[test]
    fn a_column_that_is_overwritten_equals_its_source_however_the_two_have_parted() {
        let (mut dice, mut columns) =
            (tercio_core::Dice::new(1, 0), [0; 3].map(|_| Column::from(vec![0_u32; 700])));
        for _ in 0..3000 {
            let first = dice.below(3) as usize;
            let [column, other] = columns
                .get_disjoint_mut([first, (first + 1 + dice.below(2) as usize) % 3])
                .unwrap();
            match dice.below(12) {
                0 => column.retain(|item| item % 5 != 1),
                1 => *column = other.clone(),
                2..5 => {
                    column.clone_from(other);
                    assert_eq!(column[..], other[..]);
                    assert_eq!(
                        digests(column, LeafHash::Xxh3),
                        digests(&mut other.to_vec().into(), LeafHash::Xxh3)
                    );
                }
                _ => column.put(dice.below(column.len() as u32 + 1) as usize, dice.next_u32()),
            }
        }
    }

    #[test]
    fn a_joint_edit_that_changes_nothing_keeps_the_revision() {
        let [mut a, mut b] = [0; 2].map(|_| Column::from(vec![1_u32]));
        let before = a.revision();
        a.edit_with(&mut b, |_, _| std::iter::empty());
        assert_eq!([a.revision(), b.revision()], [before; 2]);
        a.edit_with(&mut b, |_, _| std::iter::once(0..1));
        assert!(a.revision() != before && b.revision() != before);
    }
}
