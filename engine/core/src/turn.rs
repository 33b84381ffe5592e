//! Sealed turns, and the digest that chains them into a log.

use serde::{Deserialize, Serialize};

use crate::codec::{self, DecodeError};
use crate::outcome::EndReason;
use crate::start::SeatId;

/// A whole number of ticks and everything that happens just before them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Turn {
    number: u64,
    epoch: u64,
    entries: Vec<Entry>,
}

impl Turn {
    /// A turn of epoch 0, as a match without a network has.
    pub fn new(number: u64, entries: Vec<Entry>) -> Self {
        Self { number, epoch: 0, entries }
    }

    /// Sets the epoch of whoever sealed the turn.
    #[must_use]
    pub fn with_epoch(mut self, epoch: u64) -> Self {
        self.epoch = epoch;
        self
    }

    /// How many turns precede this one.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// The epoch of whoever sealed it. It rises with each [`Entry::Handover`].
    pub fn epoch(&self) -> u64 {
        self.epoch
    }

    /// What happens, in order.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The turn's commands, in order.
    pub fn commands(&self) -> impl Iterator<Item = &Envelope> {
        self.entries.iter().filter_map(|entry| match entry {
            Entry::Command(envelope) => Some(envelope),
            _ => None,
        })
    }

    /// Removes the chat entries. The log's digest stays the same.
    pub fn remove_chat(&mut self) {
        self.entries.retain(|entry| !entry.is_chat());
    }

    /// Appends the turn's encoding, which leaves its number implied. An idle turn takes two bytes.
    pub fn encode_into(&self, bytes: &mut Vec<u8>) {
        codec::encode_into(&(self.epoch, &self.entries), bytes);
    }

    /// Decodes one turn from the front of `bytes`, and returns it with the bytes that follow.
    ///
    /// # Errors
    /// When the bytes do not start with a turn that this build knows.
    pub fn decode_from(number: u64, bytes: &[u8]) -> Result<(Self, &[u8]), DecodeError> {
        let ((epoch, entries), rest) = postcard::take_from_bytes(bytes)
            .map_err(|error| DecodeError::new(format!("turn {number} does not decode: {error}")))?;
        Ok((Self { number, epoch, entries }, rest))
    }
}

/// One thing that happens in a turn.
// Entries are stored by position: add variants at the end, and never change one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Entry {
    /// A command runs in the turn's first tick.
    Command(Envelope),
    /// A held input changes.
    Input {
        /// The tick at which it changes, counted from the turn's first.
        tick: u16,
        /// Whose input it is, and its new value.
        envelope: Envelope,
    },
    /// A command was dropped instead of run: it was too old, or not its sender's to give.
    Expired {
        /// Who sent it.
        sender: SeatId,
        /// The sequence number that it used up.
        sequence: u64,
    },
    /// A player who had left takes the seat again, or one who has [claimed](Self::Claim) a bot's
    /// seat takes it over.
    Join(SeatId),
    /// A player is gone. The game is told.
    Leave(SeatId, LeaveReason),
    /// A player is out of reach, and nobody waits for the seat. The game is not told.
    Away(SeatId),
    /// A player who was away is back.
    Back(SeatId),
    /// A defeated player only watches from now on.
    Retire(SeatId),
    /// The seat's later commands come from the process with this session number.
    Session(SeatId, u64),
    /// Play stands still after this turn.
    Pause(SeatId),
    /// Play resumes, because a player asked or because the pause ran out.
    Resume(Option<SeatId>),
    /// The speed changes, in thousandths of a game second per real second.
    Speed(u32),
    /// The agreed input delay changes, in ticks.
    Delay(u32),
    /// A player says something to all. It is outside the digest.
    Chat(SeatId, String),
    /// A new epoch starts with this turn.
    Handover {
        /// The player who hosts it, or `None` for a dedicated relay.
        host: Option<SeatId>,
        /// Whether a majority backs it. If not, the result can never be confirmed.
        majority: bool,
    },
    /// This is the last turn. The reason holds unless the game has given its own.
    End(EndReason),
    /// A new player asks for a bot's seat. The bot plays on until that player joins.
    Claim {
        /// The seat.
        seat: SeatId,
        /// The fingerprint of the player's key.
        key: [u8; 32],
        /// The player's name.
        name: String,
    },
}

impl Entry {
    /// Whether it can change a game's state. Any other entry concerns only the protocol.
    pub fn reaches_game(&self) -> bool {
        match self {
            Self::Command(_) | Self::Input { .. } | Self::Join(_) | Self::Leave(..) => true,
            Self::Expired { .. }
            | Self::Away(_)
            | Self::Back(_)
            | Self::Retire(_)
            | Self::Session(..)
            | Self::Pause(_)
            | Self::Resume(_)
            | Self::Speed(_)
            | Self::Delay(_)
            | Self::Chat(..)
            | Self::Handover { .. }
            | Self::End(_)
            | Self::Claim { .. } => false,
        }
    }

    fn is_chat(&self) -> bool {
        matches!(self, Self::Chat(..))
    }
}

/// Why a player left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum LeaveReason {
    /// The player chose to leave.
    Quit,
    /// The player was out of reach for too long.
    TimedOut,
    /// The others voted to drop a player who lagged.
    VotedOut,
    /// The player had not loaded the match by the deadline.
    NeverLoaded,
    /// The player's state was wrong more often than the match allows. It cannot come back.
    Desynced,
    /// The relay's operator removed the player, who cannot come back.
    Removed,
}

/// An encoded command or input, with who gave it and when.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Envelope {
    seat: SeatId,
    sender: SeatId,
    sequence: u64,
    age: u32,
    bytes: Vec<u8>,
}

impl Envelope {
    /// The parts into which [`age`](Self::age) divides a tick.
    pub const AGE_PER_TICK: u32 = 16;

    /// What `seat` itself sent as its item number `sequence`, with an age of 0.
    pub fn new(seat: SeatId, sequence: u64, bytes: Vec<u8>) -> Self {
        Self { seat, sender: seat, sequence, age: 0, bytes }
    }

    /// Sets the player who sent it on behalf of a bot's seat.
    #[must_use]
    pub fn with_sender(mut self, sender: SeatId) -> Self {
        self.sender = sender;
        self
    }

    /// Sets the [`age`](Self::age).
    #[must_use]
    pub fn with_age(mut self, age: u32) -> Self {
        self.age = age;
        self
    }

    /// The seat that acts.
    pub fn seat(&self) -> SeatId {
        self.seat
    }

    /// The player who sent it: the seat itself, unless that is a bot's.
    pub fn sender(&self) -> SeatId {
        self.sender
    }

    /// Its place among all of its sender's commands and inputs.
    pub fn sequence(&self) -> u64 {
        self.sequence
    }

    /// The time from the moment that the sender was looking at to the turn's first tick, in
    /// sixteenths of a tick.
    pub fn age(&self) -> u32 {
        self.age
    }

    /// The command or input, as its game encoded it.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }
}

/// The length and digest of a log. Logs with equal chains hold the same turns, apart from chat.
///
/// ```
/// use tercio_core::{Chain, Entry, SeatId, Turn};
///
/// let (mut quiet, mut chatty) = (Chain::default(), Chain::default());
/// quiet.extend(&Turn::new(0, vec![]));
/// chatty.extend(&Turn::new(0, vec![Entry::Chat(SeatId(1), "gl hf".into())]));
/// assert_eq!(quiet, chatty);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Chain {
    turns: u64,
    digest: [u8; 32],
}

impl Chain {
    /// Continues a log that has `turns` turns and this digest.
    pub const fn resume(turns: u64, digest: [u8; 32]) -> Self {
        Self { turns, digest }
    }

    /// Adds the next turn: the digest becomes the BLAKE3 hash of the last digest, then the turn's
    /// number, its epoch and each entry but chat, as postcard encodes them.
    pub fn extend(&mut self, turn: &Turn) {
        let mut bytes = Vec::with_capacity(128);
        bytes.extend_from_slice(&self.digest);
        codec::encode_into(&(turn.number, turn.epoch), &mut bytes);
        for entry in turn.entries.iter().filter(|entry| !entry.is_chat()) {
            codec::encode_into(entry, &mut bytes);
        }
        self.digest = *blake3::hash(&bytes).as_bytes();
        self.turns = self.turns.saturating_add(1);
    }

    /// How many turns the log has.
    pub const fn turns(&self) -> u64 {
        self.turns
    }

    /// The digest of all of them; zeros for an empty log.
    pub const fn digest(&self) -> &[u8; 32] {
        &self.digest
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chain(turns: &[Turn]) -> Chain {
        let mut chain = Chain::default();
        turns.iter().for_each(|turn| chain.extend(turn));
        chain
    }

    #[test]
    fn the_encoding_is_pinned() {
        let command = Entry::Command(Envelope::new(SeatId(1), 300, vec![9]).with_age(40));
        let turn = Turn::new(5, vec![command, Entry::End(EndReason::TimeLimit)]).with_epoch(3);
        let mut bytes = Vec::new();
        turn.encode_into(&mut bytes);
        assert_eq!(bytes, [3, 2, 0, 1, 1, 172, 2, 40, 1, 9, 15, 2]);
        assert_eq!(Turn::decode_from(5, &bytes), Ok((turn, &[][..])));
        assert!(Turn::decode_from(5, &bytes[..11]).is_err());
    }

    #[test]
    fn the_digest_covers_earlier_turns_and_epochs() {
        let last = Turn::new(1, vec![]);
        let plain = chain(&[Turn::new(0, vec![]), last.clone()]);
        assert_ne!(chain(&[Turn::new(0, vec![Entry::Speed(2000)]), last.clone()]), plain);
        assert_ne!(chain(&[Turn::new(0, vec![]).with_epoch(1), last]), plain);
    }
}
