//! Small matches for the tests of a peer's parts.

use std::sync::Arc;

use tercio_core::{Entry, Header, SeatId, Start, Turn};

use super::log_copy::LogCopy;
use crate::config::{Charter, MatchConfig, Settings};
use crate::driver::Remote;
use crate::identity::PeerId;
use crate::time::{MS, Time};

/// The copy of the player in seat 1, after a first turn that names its session. A turn is one tick
/// of 50 ms.
pub(in crate::peer) fn copy(players: u8, change: impl Fn(&mut Settings)) -> LogCopy {
    let mut settings = Settings::default();
    change(&mut settings);
    let start = Start::new(7, 20).with_players(players.into());
    let header = Header::new("any", start, Vec::new()).with_ticks_per_turn(1);
    let charter = Charter {
        id: [1; 16],
        config: MatchConfig::new(header, settings),
        identities: (0..players).map(|number| Some(remote(number).identity())).collect(),
        owner: None,
        spectators: Vec::new(),
    };
    let mut copy = LogCopy::new(Arc::new(charter), Some(SeatId(1)), 9);
    seal(&mut copy, vec![Entry::Session(SeatId(1), 9)]);
    copy
}

/// Adds a turn to the log, and returns it.
pub(in crate::peer) fn seal(copy: &mut LogCopy, entries: Vec<Entry>) -> Turn {
    let turn = Turn::new(copy.log.turns(), entries);
    copy.log.push(&turn);
    turn
}

pub fn remote(number: u8) -> Remote {
    Remote::new(PeerId([number; 32]), "there")
}

/// The time after so many milliseconds.
pub fn at(ms: i64) -> Time {
    Time::default() + ms * MS
}
