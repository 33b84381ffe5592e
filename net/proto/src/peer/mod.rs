//! The byte-level peer: one player's or spectator's end of a match.

mod api;
mod beacon;
mod bookmark;
mod context;
mod event;
mod follower;
mod report;
mod routing;
mod seek;
mod step;
#[cfg(test)]
mod tests;
mod thin;
mod uplink;

use std::collections::{BTreeMap, BTreeSet, VecDeque};

pub use api::PeerOptions;
pub use bookmark::Bookmark;
pub use event::{Ending, Event, Failure};
pub use follower::{CommandId, Forecast, SubmitError};
pub use report::Report;
pub use step::{Answer, Step};
use tercio_core::SeatId;
pub use thin::{SUBTICKS, ThinClock, ThinFrame, ThinNews};

use self::beacon::Beacon;
use self::context::Context;
use self::follower::Follower;
use self::seek::Election;
use self::uplink::Uplink;
use crate::config::{MatchConfig, MatchId};
use crate::driver::{Action, ConnEvent, ConnId, Machine, Record, Remote};
use crate::host::{FROZEN, Host, Phase};
use crate::lobby::{Lobby, SetupCheck, Spectator};
use crate::time::{MS, Micros, SECOND, Time, from_ms};
use crate::wire::Message;

/// The longest that a peer goes without looking at its timeouts.
const CHORE_INTERVAL: Micros = 250 * MS;
/// How long a player who quits waits to see that the others know.
const QUIT_TIMEOUT: Micros = 3 * SECOND;

/// One player's or spectator's end of a match, for any game loop. It hands out sealed turns at the
/// right pace, and takes commands and hashes as bytes. [`Client`](crate::Client) runs that loop for
/// a [`Simulation`](tercio_core::Simulation).
///
/// The network side ([`Machine`]) and the game side ([`poll_step`](Self::poll_step)) run at their
/// own rates: a game that stalls keeps its connection.
///
/// ```
/// use tercio_core::{Game, Header, Start, StateHash};
/// use tercio_proto::*;
///
/// // A match for one, which needs no network: add up the bytes of all commands.
/// let header = Header::new("sum", Start::new(7, 20).with_players(1), vec![]).with_limit_seconds(2);
/// let options = PeerOptions::new(Game::new("sum", 1), PeerId([1; 32]), 1);
/// let config = MatchConfig::new(header, Settings::default());
/// let mut peer = Peer::host(Time::default(), options, config, HostOptions::new([0; 16]))?;
/// let mut sum = 0_u8;
/// for frame in 0..200 {
///     let now = Time::from_micros(frame * 16_000);
///     peer.handle_timeout(now);
///     if frame == 50 {
///         peer.submit(now, vec![42])?;
///     }
///     while let Some(step) = peer.poll_step(now) {
///         match step {
///             Step::Start(_) => peer.answer(now, Answer::Done),
///             Step::Turn { turn, .. } => turn.commands().for_each(|sent| sum += sent.bytes()[0]),
///             Step::Hash => peer.answer(now, Answer::Hash(StateHash::of_bytes(&[sum]))),
///             Step::Finish => peer.answer(now, Answer::Outcome(Default::default())),
///             Step::Tick => {}
///             _ => peer.answer(now, Answer::Failed("not supported".into())),
///         }
///     }
/// }
/// assert_eq!((sum, peer.report().turns, peer.is_finished()), (42, 20, true));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Peer {
    options: PeerOptions,
    context: Context,
    uplink: Uplink,
    admission: Option<Admission>,
    other_game: Option<String>,
    lobby: Option<Lobby>,
    /// The revision of the lobby at which it last said by itself that it is ready.
    readied_at: Option<u64>,
    setup_check: Option<SetupCheck>,
    /// What its game was last told of these.
    spectators: Vec<Spectator>,
    lagging: Vec<SeatId>,
    /// Set once the lobby has closed.
    follower: Option<Box<Follower>>,
    election: Option<Election>,
    /// Until when it looks for the match of its bookmark.
    recall_until: Time,

    host: Option<Box<Host>>,
    /// Set if that host took the match over.
    beacon: Option<Beacon>,
    /// The connections that belong to `host`.
    hosted: BTreeSet<ConnId>,
    /// Under state sync the true log is the host's, so that is what a hosting player records. These
    /// are the records that were left when it closed.
    hosted_records: Option<VecDeque<Record>>,
    /// Accepted connections that are neither the host's nor the mesh's, and when each last spoke.
    callers: BTreeMap<ConnId, (Remote, Time)>,

    quit_at: Option<Time>,
    ending: Option<Ending>,
    actions: VecDeque<Action>,
    wake: Time,
}

/// What a host's welcome said.
struct Admission {
    id: MatchId,
    config: MatchConfig,
    seat: Option<SeatId>,
    /// Whether a player hosts, so that another can take over.
    may_migrate: bool,
    has_password: bool,
}

impl Peer {
    fn set_time(&mut self, now: Time) {
        let gap = now - self.context.now;
        if gap > FROZEN {
            self.uplink.forgive(gap);
            self.stop_seeking();
        }
        self.context.now = self.context.now.max(now);
    }

    /// A timeout, stretched by as long as a pause may last if the match is paused.
    fn patience(&self, timeout_ms: u32) -> Micros {
        let pause = self.settings().filter(|_| self.is_paused()).map_or(0, |it| it.max_pause_ms);
        from_ms(timeout_ms) + from_ms(pause)
    }

    /// Does all that is due, and passes packets to and from the host within until none is left.
    fn advance(&mut self) {
        loop {
            self.wake = self.context.now + CHORE_INTERVAL;
            if self.ending.is_none() {
                let due = [self.tend_follower(), self.tend_seeker(), self.tend_uplink()];
                self.wake = due.into_iter().fold(self.wake, Time::min);
                self.check_for_end();
            }
            if !self.route_actions() {
                break;
            }
        }
    }

    fn tend_follower(&mut self) -> Time {
        let Some(follower) = &mut self.follower else { return Time::NEVER };
        if let Some(since) = self.quit_at {
            follower.prepare_to_quit(self.context.now - since);
        }
        follower.advance(self.uplink.link.as_mut(), &mut self.context)
    }

    fn check_for_end(&mut self) {
        if let Some(failure) = self.context.failure.take() {
            if matches!(failure, Failure::Game(_) | Failure::Desynced) {
                self.context.tell(&Message::Bye);
            }
            return self.end(Ending::Failed(failure));
        }
        if let Some(follower) = &mut self.follower {
            if follower.needs_no_host(self.uplink.trouble(self.context.now))
                && !self.uplink.is_released
            {
                self.context.tell(&Message::Bye);
                self.hang_up();
            } else if self.uplink.is_released
                && let Some(verdict) = follower.conclude(&mut self.context)
            {
                return self.end(Ending::Finished(verdict));
            }
        }
        let has_left = self.follower.as_ref().is_none_or(|follower| follower.may_go());
        if self.quit_at.is_some_and(|since| has_left || self.context.now - since > QUIT_TIMEOUT) {
            self.context.tell(&Message::Bye);
            self.end(Ending::Quit);
        }
    }

    /// Closes every connection but those of the host within.
    fn hang_up(&mut self) {
        self.uplink.release(&mut self.context);
        self.stop_seeking();
        if let Some(follower) = &mut self.follower {
            follower.leave_mesh(&mut self.context);
        }
    }

    fn end(&mut self, ending: Ending) {
        if let Some(host) = self.host.as_mut().filter(|host| !host.is_settled()) {
            host.resign(self.context.now);
        }
        self.hang_up();
        std::mem::take(&mut self.callers).into_keys().for_each(|conn| self.context.out.close(conn));
        self.context.emit(Event::Ended(ending.clone()));
        self.ending = Some(ending);
    }

    /// Whether the host within is collecting the players' turns.
    fn is_gathering(&self) -> bool {
        self.host.as_ref().is_some_and(|host| host.phase() == Phase::Recovering)
    }
}

impl Machine for Peer {
    fn handle(&mut self, now: Time, conn: ConnId, event: ConnEvent<'_>) {
        self.set_time(now);
        if let ConnEvent::Datagram(bytes) | ConnEvent::Message(bytes) = event {
            self.context.report.bytes_down += bytes.len() as u64;
        }
        self.route_event(conn, event);
        self.advance();
    }

    fn handle_timeout(&mut self, now: Time) {
        self.set_time(now);
        if let Some(host) = &mut self.host
            && host.poll_timeout().is_some_and(|due| due <= now)
        {
            host.handle_timeout(now);
        }
        self.drop_idle_callers();
        self.tend_beacon();
        self.advance();
    }

    fn poll_timeout(&self) -> Option<Time> {
        let host = self.host.as_ref().and_then(|host| host.poll_timeout());
        (!self.is_finished()).then(|| host.map_or(self.wake, |due| due.min(self.wake)))
    }

    fn poll_action(&mut self) -> Option<Action> {
        self.actions.pop_front()
    }

    fn poll_record(&mut self) -> Option<Record> {
        match &mut self.hosted_records {
            Some(left) => left.pop_front().or_else(|| self.host.as_mut()?.poll_record()),
            None => self.follower.as_mut()?.next_record(),
        }
    }

    /// A hosting player's peer may outlast its [`Ending`] by up to the drop timeout, to serve those
    /// whose links are down.
    fn is_finished(&self) -> bool {
        self.ending.is_some() && self.host.is_none()
    }
}
