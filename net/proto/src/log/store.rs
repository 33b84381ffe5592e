//! Consecutive turns, kept as they travel.

use std::ops::Range;

use tercio_core::Turn;

use crate::wire::{Checksum, Turns};

#[derive(Clone, Default)]
pub(super) struct Store {
    first: u64,
    bytes: Vec<u8>,
    /// Where each turn ends in `bytes`.
    ends: Vec<u32>,
    /// The agreed checksum after each turn.
    checksums: Vec<Option<Checksum>>,
    /// The first turn and the number of each epoch.
    pub epochs: Vec<(u64, u64)>,
}

impl Store {
    pub fn starting_at(first: u64) -> Self {
        Self { first, ..Self::default() }
    }

    pub fn range(&self) -> Range<u64> {
        self.first..self.first + self.ends.len() as u64
    }

    pub fn size(&self) -> usize {
        self.bytes.len() + self.ends.len() * (size_of::<u32>() + size_of::<Option<Checksum>>())
    }

    pub fn push(&mut self, turn: &Turn) {
        if self.epochs.last().is_none_or(|(_, epoch)| *epoch != turn.epoch()) {
            self.epochs.push((turn.number(), turn.epoch()));
        }
        turn.encode_into(&mut self.bytes);
        self.ends.push(self.bytes.len() as u32);
        self.checksums.push(None);
    }

    pub fn truncate(&mut self, end: u64) {
        let count = self.index(end);
        self.bytes.truncate(self.offset(count));
        self.ends.truncate(count);
        self.checksums.truncate(count);
        self.epochs.retain(|(first, _)| *first < end);
    }

    /// Appends the store that starts where this one ends.
    pub fn append(&mut self, later: &Self) {
        let shift = self.bytes.len() as u32;
        self.bytes.extend(&later.bytes);
        self.ends.extend(later.ends.iter().map(|end| end + shift));
        self.checksums.extend(&later.checksums);
        self.epochs.extend(&later.epochs);
    }

    /// The encoding of those turns of `range` that are here.
    pub fn bytes(&self, range: Range<u64>) -> &[u8] {
        let (start, end) = (self.index(range.start), self.index(range.end));
        &self.bytes[self.offset(start)..self.offset(end.max(start))]
    }

    pub fn turn(&self, number: u64) -> Option<Turn> {
        let bytes = self.bytes(number..number.saturating_add(1));
        Turn::decode_from(number, bytes).ok().map(|(turn, _)| turn)
    }

    pub fn checksum(&self, number: u64) -> Option<Checksum> {
        self.range().contains(&number).then(|| self.checksums[self.index(number)])?
    }

    pub fn set_checksum(&mut self, number: u64, checksum: Option<Checksum>) {
        if self.range().contains(&number) {
            let index = self.index(number);
            self.checksums[index] = checksum;
        }
    }

    fn index(&self, number: u64) -> usize {
        number.saturating_sub(self.first).min(self.ends.len() as u64) as usize
    }

    fn offset(&self, index: usize) -> usize {
        index.checked_sub(1).map_or(0, |before| self.ends[before] as usize)
    }
}

/// The turns of a run, up to the first that does not decode.
pub(crate) fn decode_turns(turns: &Turns) -> impl Iterator<Item = Turn> {
    let (mut number, mut rest) = (turns.first, &turns.bytes[..]);
    std::iter::from_fn(move || {
        if rest.is_empty() {
            return None;
        }
        let turn;
        (turn, rest) = Turn::decode_from(number, rest).ok()?;
        number = number.checked_add(1)?;
        Some(turn)
    })
}

/// The epoch of a turn, from a list of where epochs start.
pub(super) fn epoch_at(epochs: &[(u64, u64)], turn: u64) -> Option<u64> {
    epochs.iter().rev().find(|(first, _)| *first <= turn).map(|(_, epoch)| *epoch)
}
