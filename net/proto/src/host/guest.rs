//! What a host keeps for each connection, and for each seat.

use std::collections::BTreeSet;

use tercio_core::{Outcome, SeatId, StateHash};

use super::donors::Need;
use super::judge::Reporter;
use super::rollback::Told;
use crate::channel::{Feed, Link, Upload};
use crate::driver::{ConnId, Remote};
use crate::identity::PeerId;
use crate::time::{MS, Micros, Time};
use crate::wire::{Position, Up};

/// A guest may make one request in this time, and save up for this many.
const REQUEST_COST: Micros = 100 * MS;
const REQUEST_BURST: Micros = 100;

/// A connected player or spectator.
pub(super) struct Guest {
    pub identity: PeerId,
    pub seat: Option<SeatId>,
    pub session: u64,
    pub is_referee: bool,
    pub link: Link,
    /// Its answer to the current epoch's gathering.
    pub position: Option<Position>,
    /// Whether it has been admitted to the current epoch.
    pub is_open: bool,
    /// Its latest word in this epoch.
    pub up: Up,
    /// When it last got or played a turn.
    pub progressed: Time,
    pub turns: Feed,
    pub notes: Feed,
    pub told: Told,
    pub reporter: Reporter,
    pub need: Option<Need>,
    pub upload: Option<Upload>,
    /// The end of the earlier turns that it has been sent.
    pub backfilled: u64,
    pub last_word: Option<(StateHash, Outcome)>,
    requests_paid_until: Time,
}

impl Guest {
    pub fn new(
        now: Time,
        conn: ConnId,
        identity: PeerId,
        seat: Option<SeatId>,
        session: u64,
    ) -> Self {
        Self {
            identity,
            seat,
            session,
            is_referee: false,
            link: Link::new(now, conn, false),
            position: None,
            is_open: false,
            up: Up::default(),
            progressed: now,
            turns: Feed::default(),
            notes: Feed::default(),
            told: Told::default(),
            reporter: Reporter::default(),
            need: None,
            upload: None,
            backfilled: 0,
            last_word: None,
            requests_paid_until: Time::LONG_AGO,
        }
    }

    /// Forgets all that belongs to an epoch.
    pub fn leave_epoch(&mut self) {
        (self.position, self.is_open, self.up) = (None, false, Up::default());
        (self.need, self.upload, self.last_word) = (None, None, None);
        self.reporter = Reporter::default();
    }

    pub fn says(&self, flag: u8) -> bool {
        self.is_open && self.up.flags.has(flag)
    }

    /// Whether it sees only settled turns, after the broadcast delay.
    pub fn is_audience(&self) -> bool {
        self.seat.is_none() && !self.is_referee
    }

    /// Charges it for a request, unless it has made too many.
    pub fn may_request(&mut self, now: Time) -> bool {
        let paid_until = self.requests_paid_until.max(now) + REQUEST_COST;
        let allowed = paid_until - now <= REQUEST_BURST * REQUEST_COST;
        if allowed {
            self.requests_paid_until = paid_until;
        }
        allowed
    }
}

/// A seat's owner, connected or not.
pub(super) struct Player {
    pub conn: Option<ConnId>,
    pub remote: Option<Remote>,
    /// Its latest session, after those that it replaced.
    pub sessions: Vec<u64>,
    pub heard: Time,
    /// Since when the next turn has lacked its batch.
    pub blocking_since: Option<Time>,
    /// When it last showed that it is playing or getting there.
    pub active: Time,
    pub has_quit: bool,
    /// Whether it has the verdict and all turns.
    pub is_served: bool,
    pub votes_against: BTreeSet<SeatId>,
    pub is_voted_out: bool,
}

impl Player {
    pub fn new(now: Time) -> Self {
        Self {
            conn: None,
            remote: None,
            sessions: Vec::new(),
            heard: now,
            blocking_since: None,
            active: now,
            has_quit: false,
            is_served: false,
            votes_against: BTreeSet::new(),
            is_voted_out: false,
        }
    }

    /// Does not count against it a time in which the host was not listening.
    pub fn forgive(&mut self, gap: Micros) {
        self.heard += gap;
        self.active += gap;
        self.blocking_since = self.blocking_since.map(|since| since + gap);
    }

    pub fn blocked_for(&self, now: Time) -> Micros {
        self.blocking_since.map_or(0, |since| now - since)
    }
}
