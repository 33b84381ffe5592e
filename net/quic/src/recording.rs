//! Turning the protocol's records into a replay.

use std::time::SystemTime;

use tercio_proto::{Charter, Record};
use tercio_replay::{Check, Creator, Ending, Provenance, Recorder, SeatHolder, SigningKey};

/// A recorder, and what it must know about a match that the protocol does not.
pub struct Recording {
    /// Where the records go.
    pub recorder: Recorder,
    /// The match's name.
    pub name: String,
    /// Who brought the match about.
    pub creator: Creator,
    /// The matchmaker's account for each seat.
    pub accounts: Vec<Option<String>>,
    /// Signs the finished file.
    pub key: Option<SigningKey>,
}

impl Recording {
    /// An unsigned recording of a match that a player made.
    pub fn new(recorder: Recorder, name: impl Into<String>) -> Self {
        Self {
            recorder,
            name: name.into(),
            creator: Creator::Player,
            accounts: Vec::new(),
            key: None,
        }
    }

    /// Passes a record on. It never waits.
    pub fn add(&self, record: Record) {
        match record {
            Record::Started(charter) => self.start(&charter),
            Record::Turn(turn) => self.recorder.turn(turn),
            Record::Hash { turn, short, full } => {
                self.recorder.check(turn, full.map_or(Check::short(short), Check::from));
            }
            Record::Ended(verdict) => {
                let ending = Ending::new()
                    .with_final_hash(verdict.final_hash())
                    .with_outcome(verdict.outcome().clone())
                    .with_confirmation(verdict.label())
                    .with_ended_at(unix_seconds());
                self.recorder.finish(ending, self.key.clone());
            }
            _ => {}
        }
    }

    /// Begins the replay.
    pub fn start(&self, charter: &Charter) {
        let holders = charter.identities().iter().enumerate().map(|(seat, identity)| {
            let account = self.accounts.get(seat).cloned().flatten();
            SeatHolder::new(identity.map(|identity| identity.to_string()), account)
        });
        let provenance = Provenance::new(self.creator)
            .with_match(hex(&charter.id()), &self.name)
            .with_started_at(unix_seconds())
            .with_seats(holders);
        self.recorder.start(charter.header().clone(), provenance);
    }
}

/// Bytes as hexadecimal digits.
pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Seconds since 1970 UTC.
pub fn unix_seconds() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |elapsed| elapsed.as_secs())
}
