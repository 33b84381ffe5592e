//! The `TURN` chunk: a run of turns, split into columns of similar values so that it deflates well.

use std::collections::BTreeMap;

use tercio_core::{Entry, Envelope, SeatId, Turn, encode_into};

use crate::chunk::{Cursor, Effort, MAX_BYTES, malformed, put_blob_from};
use crate::error::Result;

/// Each turn and entry takes at least a byte of the first column, so this bounds their number.
const MAX_KINDS_BYTES: usize = 1 << 20;
const MAX_NUMBERS_BYTES: usize = 8 << 20;

const END_OF_TURN: u32 = 0;
/// The entry is written out in the data column.
const VERBATIM: u32 = 1;
/// This plus twice the seat is a command; one more is an input.
const FIRST_SHORT: u32 = 2;

/// The sender and sequence number that a seat's next envelope will most likely have.
#[derive(Default)]
struct SequencePredictor {
    senders: BTreeMap<SeatId, SeatId>,
    sequences: BTreeMap<SeatId, u64>,
}

impl SequencePredictor {
    fn of(&self, seat: SeatId) -> Option<(SeatId, u64)> {
        let sender = *self.senders.get(&seat)?;
        Some((sender, *self.sequences.get(&sender)?))
    }

    fn learn(&mut self, entry: &Entry) {
        if let Some((envelope, _)) = envelope_of(entry) {
            self.senders.insert(envelope.seat(), envelope.sender());
            self.sequences.insert(envelope.sender(), envelope.sequence().wrapping_add(1));
        }
    }
}

/// The envelope of a command, or of an input with its tick.
fn envelope_of(entry: &Entry) -> Option<(&Envelope, Option<u16>)> {
    match entry {
        Entry::Command(envelope) => Some((envelope, None)),
        Entry::Input { tick, envelope } => Some((envelope, Some(*tick))),
        _ => None,
    }
}

/// Turns of one epoch that are not written yet.
pub(crate) struct TurnRun {
    first: u64,
    epoch: u64,
    count: u64,
    kinds: Vec<u8>,
    timings: Vec<u8>,
    lengths: Vec<u8>,
    data: Vec<u8>,
    expected: SequencePredictor,
}

impl TurnRun {
    pub(crate) fn starting_at(turn: &Turn) -> Self {
        let (kinds, timings, lengths, data, expected) = Default::default();
        Self {
            first: turn.number(),
            epoch: turn.epoch(),
            count: 0,
            kinds,
            timings,
            lengths,
            data,
            expected,
        }
    }

    /// Longer runs deflate better, but a file that is cut loses its last run. So runs start short
    /// and double, up to 600 turns.
    pub(crate) fn has_room_for(&self, turn: &Turn) -> bool {
        turn.epoch() == self.epoch
            && self.count < self.first.clamp(25, 600)
            && self.kinds.len() + self.data.len() < 256 << 10
    }

    pub(crate) fn push(&mut self, turn: &Turn) {
        for entry in turn.entries() {
            let short = envelope_of(entry).filter(|(envelope, _)| {
                self.expected.of(envelope.seat()) == Some((envelope.sender(), envelope.sequence()))
            });
            match short {
                Some((envelope, tick)) => self.push_short(envelope, tick),
                None => {
                    encode_into(&VERBATIM, &mut self.kinds);
                    encode_into(entry, &mut self.data);
                }
            }
            self.expected.learn(entry);
        }
        encode_into(&END_OF_TURN, &mut self.kinds);
        self.count += 1;
    }

    fn push_short(&mut self, envelope: &Envelope, tick: Option<u16>) {
        let kind = FIRST_SHORT + 2 * u32::from(envelope.seat().0) + u32::from(tick.is_some());
        encode_into(&kind, &mut self.kinds);
        encode_into(&envelope.age(), &mut self.timings);
        if let Some(tick) = tick {
            encode_into(&tick, &mut self.timings);
        }
        encode_into(&(envelope.bytes().len() as u64), &mut self.lengths);
        self.data.extend_from_slice(envelope.bytes());
    }

    /// The chunk's payload, or `None` if a reader would refuse it as too large.
    pub(crate) fn encode(&self, effort: Effort) -> Option<Vec<u8>> {
        let mut payload = tercio_core::encode(&(self.first, self.epoch));
        let columns = [&self.kinds, &self.timings, &self.lengths, &self.data];
        for (column, limit) in columns.into_iter().zip(COLUMN_LIMITS) {
            put_blob_from(&mut payload, (column.len() <= limit).then_some(column)?, effort);
        }
        Some(payload)
    }
}

const COLUMN_LIMITS: [usize; 4] =
    [MAX_KINDS_BYTES, MAX_NUMBERS_BYTES, MAX_NUMBERS_BYTES, MAX_BYTES];

pub(crate) fn decode(payload: &[u8]) -> Result<Vec<Turn>> {
    let mut cursor = Cursor(payload);
    let (mut number, epoch): (u64, u64) = cursor.value()?;
    let blobs =
        COLUMN_LIMITS.iter().map(|&limit| cursor.blob(limit)).collect::<Result<Vec<_>>>()?;
    let [mut kinds, mut timings, mut lengths, mut data] =
        [0, 1, 2, 3].map(|index| Cursor(&blobs[index]));

    let (mut turns, mut entries, mut expected) =
        (Vec::new(), Vec::new(), SequencePredictor::default());
    while !kinds.0.is_empty() {
        let entry = match kinds.value()? {
            END_OF_TURN => {
                turns.push(Turn::new(number, std::mem::take(&mut entries)).with_epoch(epoch));
                number = number.checked_add(1).ok_or_else(malformed)?;
                continue;
            }
            VERBATIM => data.value()?,
            kind => {
                let seat =
                    SeatId(u16::try_from((kind - FIRST_SHORT) / 2).map_err(|_| malformed())?);
                let (sender, sequence) = expected.of(seat).ok_or_else(malformed)?;
                let envelope =
                    Envelope::new(seat, sequence, data.bytes(lengths.value()?)?.to_vec());
                let envelope = envelope.with_sender(sender).with_age(timings.value()?);
                match (kind - FIRST_SHORT) % 2 {
                    0 => Entry::Command(envelope),
                    _ => Entry::Input { tick: timings.value()?, envelope },
                }
            }
        };
        expected.learn(&entry);
        entries.push(entry);
    }
    [cursor, timings, lengths, data].iter().try_for_each(Cursor::expect_end)?;
    if entries.is_empty() { Ok(turns) } else { Err(malformed()) }
}

/// About how many bytes of memory a turn takes.
pub(crate) fn memory_bytes(turn: &Turn) -> usize {
    let heap = |entry: &Entry| match entry {
        Entry::Chat(_, text) | Entry::Claim { name: text, .. } => text.len(),
        _ => envelope_of(entry).map_or(0, |(envelope, _)| envelope.bytes().len()),
    };
    size_of::<Turn>()
        + turn.entries().iter().map(|entry| size_of::<Entry>() + heap(entry)).sum::<usize>()
}
