//! What a host keeps for each connection, and for each seat.

use std::collections::BTreeSet;

use tercio_core::{Outcome, SeatId, StateHash};

use super::donors::Need;
use super::rollback::Told;
use super::vote::Reporter;
use crate::channel::{Feed, Link, Upload};
use crate::driver::{ConnId, Remote};
use crate::identity::PeerId;
use crate::time::{MS, Micros, Time};
use crate::wire::{Hello, Position, Up};

/// A guest may make one request in this time, and save up for this many.
const REQUEST_COST: Micros = 100 * MS;
const REQUEST_BURST: Micros = 100;

/// A connected player or spectator.
pub(super) struct Guest {
    pub identity: PeerId,
    pub seat: Option<SeatId>,
    pub session: u64,
    pub name: Option<String>,
    /// Where it can be dialled.
    pub remote: Option<Remote>,
    pub is_referee: bool,
    /// How much game time it is kept behind.
    pub delay_ms: u32,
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
    /// Its final hash and outcome, and the round that they are of.
    pub last_word: Option<(u32, (StateHash, Outcome))>,
    /// Whether it has been sent the verdict in this epoch.
    pub has_verdict: bool,
    requests_paid_until: Time,
}

impl Guest {
    pub fn new(
        now: Time,
        conn: ConnId,
        identity: PeerId,
        seat: Option<SeatId>,
        hello: &Hello,
    ) -> Self {
        Self {
            identity,
            seat,
            session: hello.session,
            name: hello.name.clone(),
            remote: None,
            is_referee: false,
            delay_ms: 0,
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
            has_verdict: false,
            requests_paid_until: Time::LONG_AGO,
        }
    }

    /// Forgets all that belongs to an epoch.
    pub fn leave_epoch(&mut self) {
        (self.position, self.is_open, self.up) = (None, false, Up::default());
        (self.need, self.upload, self.last_word) = (None, None, None);
        (self.reporter, self.has_verdict) = (Reporter::default(), false);
    }

    pub fn says(&self, flag: u8) -> bool {
        self.is_open && self.up.flags.has(flag)
    }

    /// Whether it sees only settled turns, after its delay.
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
    /// Whether another process has taken its seat since the lobby closed.
    pub has_restarted: bool,
    /// In the lobby, the revision in which another player last changed something.
    pub must_have_seen: u64,
    pub heard: Time,
    /// How much of the time since then the match was paused.
    pub paused_for: Micros,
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
            has_restarted: false,
            must_have_seen: 0,
            heard: now,
            paused_for: 0,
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

    /// Does not count against it a time in which the match was paused.
    pub fn hold(&mut self, now: Time, time: Micros) {
        self.paused_for = (self.paused_for + time).min(now - self.heard);
        self.active = (self.active + time).min(now);
    }

    /// How long it has not been heard, apart from pauses.
    pub fn silence(&self, now: Time) -> Micros {
        now - self.heard - self.paused_for
    }

    pub fn blocked_for(&self, now: Time) -> Micros {
        self.blocking_since.map_or(0, |since| now - since)
    }
}
