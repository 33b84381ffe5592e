//! The versions of the wire protocol.
//!
//! A match has one version from its creation on, because its log passes between all its processes
//! and any player may come to host it. That is the oldest version that can express its settings, so
//! the games that have shipped can join every match that uses nothing new.

use std::ops::RangeInclusive;

/// A version that this build speaks. None is ever removed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Version {
    #[default]
    V1 = 1,
}

impl Version {
    pub const SPOKEN: RangeInclusive<u16> = 1..=1;

    /// A match's version, or why this build cannot take part.
    pub fn from_number(number: u16) -> Result<Self, String> {
        match number {
            1 => Ok(Self::V1),
            _ => Err(mismatch(number, "the host", Self::SPOKEN)),
        }
    }

    /// Whether a peer that speaks these versions can join a match of this one.
    pub fn check_among(self, offered: RangeInclusive<u16>) -> Result<(), String> {
        let number = self as u16;
        if offered.contains(&number) { Ok(()) } else { Err(mismatch(number, "this game", offered)) }
    }
}

fn mismatch(needed: u16, who: &str, spoken: RangeInclusive<u16>) -> String {
    let (oldest, newest) = spoken.into_inner();
    format!(
        "the match uses protocol {needed}, and {who} speaks {oldest} to {newest}; \
         update the older one"
    )
}
