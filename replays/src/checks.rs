//! The `HASH` chunk: the first four bytes of each turn's state hash, and the last turn's whole
//! hash.

use std::fmt;

use tercio_core::StateHash;

use crate::chunk::{Cursor, malformed};
use crate::error::Result;

const MAX_CHECKS: usize = 1 << 16;

/// What a replay knows of the state's hash after a turn: its first four bytes, or all of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Check {
    short: u32,
    whole: Option<StateHash>,
}

impl Check {
    /// A check by [`StateHash::short`] alone.
    pub fn short(short: u32) -> Self {
        Self { short, whole: None }
    }

    /// Whether a state with this hash passes.
    pub fn passes(&self, hash: StateHash) -> bool {
        self.short == hash.short() && self.whole.is_none_or(|whole| whole == hash)
    }

    /// Whether both checks could come from the same state.
    pub(crate) fn agrees_with(&self, other: Check) -> bool {
        other.whole.map_or(self.short == other.short, |whole| self.passes(whole))
    }
}

impl From<StateHash> for Check {
    fn from(hash: StateHash) -> Self {
        Self { short: hash.short(), whole: Some(hash) }
    }
}

/// As many of the hash's hexadecimal digits as are known.
impl fmt::Display for Check {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.whole {
            Some(whole) => whole.fmt(out),
            None => write!(out, "{:08x}", self.short.swap_bytes()),
        }
    }
}

/// Checks of evenly spaced turns that are not written yet.
pub(crate) struct CheckRun {
    first: u64,
    last: u64,
    stride: u64,
    shorts: Vec<[u8; 4]>,
    last_whole: Option<StateHash>,
}

impl CheckRun {
    pub(crate) fn starting_at(turn: u64) -> Self {
        Self { first: turn, last: turn, stride: 1, shorts: Vec::new(), last_whole: None }
    }

    /// Whether `turn`, which must come after the last one pushed, keeps the run evenly spaced and
    /// within its size.
    pub(crate) fn has_room_for(&self, turn: u64) -> bool {
        self.shorts.len() < 2 || (turn - self.last == self.stride && self.shorts.len() < MAX_CHECKS)
    }

    pub(crate) fn push(&mut self, turn: u64, check: Check) {
        (self.stride, self.last, self.last_whole) = ((turn - self.last).max(1), turn, check.whole);
        self.shorts.push(check.short.to_le_bytes());
    }

    pub(crate) fn encode(&self) -> Vec<u8> {
        let mut payload = tercio_core::encode(&(self.first, self.stride, self.shorts.len() as u64));
        payload.extend_from_slice(self.shorts.as_flattened());
        if let Some(whole) = self.last_whole {
            payload.extend_from_slice(&whole.as_bytes()[4..]);
        }
        payload
    }
}

pub(crate) fn decode(payload: &[u8]) -> Result<Vec<(u64, Check)>> {
    let mut cursor = Cursor(payload);
    let (first, stride, count): (u64, u64, u64) = cursor.value()?;
    let fits = stride.checked_mul(count).and_then(|span| first.checked_add(span)).is_some();
    if !fits || stride == 0 || !(1..=MAX_CHECKS as u64).contains(&count) {
        return Err(malformed());
    }
    let shorts = cursor.bytes(4 * (count - 1))?.as_chunks().0.iter();
    let last = match <[u8; 32]>::try_from(cursor.0) {
        Ok(whole) => StateHash::from_bytes(whole).into(),
        Err(_) => Check::short(u32::from_le_bytes(cursor.0.try_into().map_err(|_| malformed())?)),
    };
    let checks = shorts.map(|short| Check::short(u32::from_le_bytes(*short))).chain([last]);
    Ok(checks.zip(0..).map(|(check, index)| (first + index * stride, check)).collect())
}
