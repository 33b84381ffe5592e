//! Writes the protocol's records as a replay. It joins two crates that know nothing of each other.
//!
//! This crate is internal: depend on `tercio`.

use std::io;
use std::path::Path;
use std::sync::OnceLock;

use tercio_proto::{Charter, Machine, Peer, PeerId, Record};
use tercio_replay::{
    Check, Creator, Footer, Provenance, Recorder, SeatHolder, SigningKey, unix_seconds,
};

/// Writes a peer's [`Record`]s as a replay, with what the protocol does not know about the match.
pub struct Recording {
    recorder: Recorder,
    name: String,
    creator: Creator,
    accounts: Vec<Option<String>>,
    player: Option<PeerId>,
    key: Option<SigningKey>,
    started_at: OnceLock<u64>,
}

impl Recording {
    /// An unsigned recording of the match of this name, which a player made.
    pub fn new(recorder: Recorder, name: impl Into<String>) -> Self {
        Self {
            recorder,
            name: name.into(),
            creator: Creator::Player,
            accounts: Vec::new(),
            player: None,
            key: None,
            started_at: OnceLock::new(),
        }
    }

    /// Sets who brought the match about.
    #[must_use]
    pub fn with_creator(mut self, creator: Creator) -> Self {
        self.creator = creator;
        self
    }

    /// Sets the matchmaker's account for each seat.
    #[must_use]
    pub fn with_accounts(mut self, accounts: Vec<Option<String>>) -> Self {
        self.accounts = accounts;
        self
    }

    /// Sets the player who records, so that it gets its own seat when it resumes from the file.
    #[must_use]
    pub fn with_player(mut self, identity: PeerId) -> Self {
        self.player = Some(identity);
        self
    }

    /// Signs the finished file with this key.
    #[must_use]
    pub fn signed_by(mut self, key: SigningKey) -> Self {
        self.key = Some(key);
        self
    }

    /// Passes on all of a peer's records. The match is dated from its first turns, because a peer may
    /// have joined it late, or get its records only at the end.
    pub fn follow(&self, peer: &mut Peer) {
        let turns = peer.turns_received();
        if let Some(header) = peer.header().filter(|_| turns > 0 || peer.ending().is_some()) {
            self.started_at
                .get_or_init(|| unix_seconds().saturating_sub(header.game_time(turns).as_secs()));
            std::iter::from_fn(|| peer.poll_record()).for_each(|record| self.add(record));
        }
    }

    /// Passes a record on. It never waits.
    pub fn add(&self, record: Record) {
        match record {
            Record::Started(charter) => self.start(&charter),
            Record::Ended(verdict) => {
                let footer = Footer::from(&verdict).with_ended_at(unix_seconds());
                self.recorder.finish(footer, self.key.clone());
            }
            Record::Turn(turn) => self.recorder.turn(turn),
            Record::Hash { turn, short, full } => {
                self.recorder.check(turn, full.map_or(Check::short(short), Check::from));
            }
        }
    }

    /// Begins the replay, as [`Record::Started`] does.
    pub fn start(&self, charter: &Charter) {
        let holders = charter.identities().iter().enumerate().map(|(seat, identity)| {
            let account = self.accounts.get(seat).cloned().flatten();
            SeatHolder::new(identity.map(|identity| identity.to_string()), account)
        });
        let provenance = Provenance::new(self.creator)
            .with_match(format!("{:032x}", u128::from_be_bytes(charter.id())), &self.name)
            .with_started_at(*self.started_at.get_or_init(unix_seconds))
            .with_recorded_by(self.player.and_then(|player| charter.seat_of(player)))
            .with_seats(holders);
        self.recorder.start(charter.header().clone(), provenance);
    }

    /// The file that it records to, as [`Recorder::path`].
    pub fn path(&self) -> Option<&Path> {
        self.recorder.path()
    }

    /// How many turns would survive a power cut. It follows play within five seconds.
    pub fn synced_turns(&self) -> u64 {
        self.recorder.synced_turns()
    }

    /// Has the records so far written and synced at once. It never waits.
    pub fn sync_soon(&self) {
        self.recorder.sync_soon();
    }

    /// How many bytes wait in memory for the disk.
    pub fn backlog_bytes(&self) -> usize {
        self.recorder.backlog_bytes()
    }

    /// Whether the ended match is stored or given up, so that [`close`](Self::close) would not wait.
    pub fn is_done(&self) -> bool {
        self.recorder.is_done()
    }

    /// Why the replay is not being written at present, if it is not.
    pub fn trouble(&self) -> Option<String> {
        self.recorder.trouble()
    }

    /// Waits until the replay is written.
    ///
    /// # Errors
    /// When the replay lacks part of the match.
    pub fn close(self) -> io::Result<()> {
        self.recorder.close()
    }
}
