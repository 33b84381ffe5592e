//! A peer's part in a match whose lobby has closed: it takes in the log, plays it at the right
//! pace, and sends its commands and checksums.
//!
//! A follower is made of parts. Each owns its data, reads the shared [`LogCopy`], and returns what
//! it decides. Only these files join them up:
//!
//! | File | Job |
//! |---|---|
//! | `receive` | Hands what the host sends to the part that it is for |
//! | `advance` | Closes batches, sends datagrams, and ends the match |
//! | `play` | Serves the game loop: steps, answers, commands and frames |

mod advance;
mod announcements;
mod epoch;
#[cfg(test)]
pub(super) mod fixture;
mod host_channel;
mod log_copy;
mod mesh;
mod outbox;
mod play;
mod receive;
mod sim;
mod view;
mod voter;

use std::sync::Arc;

pub use outbox::{CommandId, SubmitError};
use tercio_core::{Chain, SeatId};
pub use view::Forecast;

use self::announcements::Announcements;
use self::epoch::CurrentEpoch;
use self::host_channel::HostChannel;
use self::log_copy::LogCopy;
use self::mesh::Mesh;
use self::outbox::Outbox;
use self::sim::Sim;
use self::view::View;
pub(super) use self::voter::Voter;
use crate::Verdict;
use crate::config::Charter;
use crate::driver::Record;
use crate::log::RecordCursor;
use crate::time::{MS, Micros, SECOND, Time};

pub(super) struct Follower {
    copy: LogCopy,
    voter: Voter,
    epoch: Option<CurrentEpoch>,
    /// Set while the host has admitted the present connection to that epoch.
    channel: Option<HostChannel>,
    mesh: Mesh,
    outbox: Outbox,
    view: View,
    sim: Sim,
    announcements: Announcements,

    progress: Progress,
    /// The result, and the end of the log that the host reached it with.
    verdict: Option<(Verdict, Option<Chain>)>,
    records: RecordCursor,
    /// Whether the game loop has done something that the network side must act on.
    has_changed: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    /// The game has no state to play from yet, or the host has sealed no turn for it.
    Loading {
        since: Time,
    },
    Playing,
    /// The game has played up to the verdict.
    Concluded,
}

impl Follower {
    /// `heir` is what this player's [bookmark](super::Bookmark) says.
    pub fn new(
        now: Time,
        charter: Arc<Charter>,
        (seat, session): (Option<SeatId>, u64),
        voter: Voter,
        first_host: Option<SeatId>,
    ) -> Self {
        let copy = LogCopy::new(charter, seat, session);
        Self {
            voter,
            epoch: None,
            channel: None,
            mesh: Mesh::default(),
            outbox: Outbox::default(),
            view: View::new(&copy),
            sim: Sim::new(),
            announcements: Announcements::new(copy.roster().clone(), seat, first_host),
            progress: Progress::Loading { since: now },
            verdict: None,
            records: RecordCursor::default(),
            has_changed: false,
            copy,
        }
    }

    pub fn copy(&self) -> &LogCopy {
        &self.copy
    }

    pub fn voter(&self) -> &Voter {
        &self.voter
    }

    pub fn view(&self) -> &View {
        &self.view
    }

    /// How many turns have had their checksums judged.
    pub fn verified(&self) -> u64 {
        self.sim.checksums.verified()
    }

    /// Whether the host has admitted the present connection to an epoch.
    pub fn is_admitted(&self) -> bool {
        self.channel.is_some()
    }

    fn has_started(&self) -> bool {
        !matches!(self.progress, Progress::Loading { .. })
    }

    /// Whether its game is running and has played nearly all that there is.
    pub fn is_current(&self, now: Time) -> bool {
        let (copy, playhead) = (&self.copy, &self.sim.playhead);
        let slack = ((500 * MS + copy.input_delay()) / copy.turn_period()) as u64 + 2;
        // A mesh that waits for nobody's batch seals turns before they are due.
        let sealed = if copy.settings().is_mesh() { 0 } else { copy.log.turns() };
        self.sim.is_ready()
            && (now - playhead.polled < SECOND || self.next_step_at().is_none_or(|due| due >= now))
            && playhead.turn.saturating_add(slack) >= copy.host_turns.max(sealed)
    }

    /// Whether the others need nothing more from a player who quits.
    pub fn may_go(&self) -> bool {
        !self.has_started() || self.is_out()
    }

    /// Whether the settled log says that the match has ended, or that this player has left it.
    pub fn is_out(&self) -> bool {
        let settled = &self.copy.log.settled.roster;
        settled.end.is_some()
            || self.copy.seat.is_none_or(|seat| !settled.statuses[seat.index()].votes())
    }

    /// Whether it holds the verdict and all that it needs to get there. After an `outage` of ten
    /// seconds it stops waiting for the turns that a snapshot skipped.
    pub fn needs_no_host(&self, outage: Micros) -> bool {
        let log = &self.copy.log;
        self.verdict.as_ref().is_some_and(|(verdict, _)| log.turns() >= verdict.turns())
            && self.sim.is_ready()
            && (log.missing().is_none() || self.view.is_redacted() || outage > 10 * SECOND)
    }

    pub fn next_record(&mut self) -> Option<Record> {
        let (verdict, judged) = match (self.progress, &self.view) {
            (_, view) if view.is_redacted() => return None,
            (Progress::Concluded, _) => (self.verdict.as_ref().map(|(it, _)| it), u64::MAX),
            (_, View::State(_)) => return None,
            _ => (None, self.sim.checksums.verified()),
        };
        let mut record = self.records.next(&self.copy.charter, &self.copy.log, judged, verdict)?;
        if let Record::Hash { turn, full, .. } = &mut record {
            *full = self.sim.checksums.verified_hash(*turn);
        }
        Some(record)
    }

    pub fn backlog(&self) -> u64 {
        self.outbox.items().len()
            + self.sim.checksums.unverified().len()
            + self.epoch.as_ref().map_or(0, CurrentEpoch::backlog)
    }
}
