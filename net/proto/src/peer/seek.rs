//! Finding a host when the hosting player is gone: ask the others, follow one who has a host, or
//! stand for host when a majority has none. Players who find no majority abandon the match.
//!
//! Nothing here needs to be right for the log to be safe. A candidate that gathers no majority
//! seals nothing.

use std::collections::BTreeMap;

use tercio_core::{SeatId, decode_named};

use super::beacon::Beacon;
use super::context::{Context, Dialer};
use super::{Failure, Peer};
use crate::config::MatchId;
use crate::driver::{ConnEvent, ConnId};
use crate::handshake::{Hello, PeerStatus, Reply};
use crate::host::{Host, Takeover};
use crate::time::{MS, Micros, SECOND, Time, from_ms};

const PROBE_INTERVAL: Micros = 200 * MS;
/// An answer says something about the present for this long.
const FRESH: Micros = 1_500 * MS;
/// A probe's connection is replaced after this long without an answer.
const PROBE_TIMEOUT: Micros = 3 * SECOND;
/// Each candidate gives the one in the seat before it this long to stand.
const STAGGER: Micros = 1_500 * MS;
/// Nobody gives up or plays on alone within this time of hearing that the match goes on elsewhere.
const HEARSAY: Micros = 10 * SECOND;

pub(super) struct Election {
    id: MatchId,
    /// What its probes say of this player's [heir](super::Bookmark).
    heir: Option<SeatId>,
    /// The hosting player, if it has restarted and names this one its heir, and when it last did.
    named_by: Option<(SeatId, Time)>,
    probes: BTreeMap<SeatId, Probe>,
    /// Since when this player could have stood for host.
    could_stand: Option<Time>,
    heard_of_host: Time,
    asked: Time,
}

struct Probe {
    dialer: Dialer,
    /// The connection, and when it last showed life.
    conn: Option<(ConnId, Time)>,
    outlook: Option<(PeerStatus, Time)>,
}

impl Election {
    pub fn new(id: MatchId, heir: Option<SeatId>, seats: impl Iterator<Item = SeatId>) -> Self {
        let probe = || Probe { dialer: Dialer::new(), conn: None, outlook: None };
        Self {
            id,
            heir,
            named_by: None,
            probes: seats.map(|seat| (seat, probe())).collect(),
            could_stand: None,
            heard_of_host: Time::LONG_AGO,
            asked: Time::LONG_AGO,
        }
    }

    pub fn outlooks(&self, now: Time) -> impl Iterator<Item = (SeatId, &PeerStatus)> + Clone {
        self.probes.iter().filter_map(move |(seat, probe)| {
            let (outlook, heard) = probe.outlook.as_ref()?;
            (now - *heard < FRESH).then_some((*seat, outlook))
        })
    }

    pub fn note_named_heir(&mut self, by: SeatId, now: Time) {
        self.named_by = Some((by, now));
    }

    fn probe(&self) -> Hello {
        Hello::Probe { id: self.id, heir: self.heir }
    }

    /// Returns whether it asked the others again, and when it next will.
    pub fn ask_when_due(&mut self, context: &mut Context) -> (bool, Time) {
        let is_due = context.now - self.asked >= PROBE_INTERVAL;
        if is_due {
            self.ask(context);
        }
        (is_due, self.asked + PROBE_INTERVAL)
    }

    fn ask(&mut self, context: &mut Context) {
        let question = self.probe();
        self.asked = context.now;
        for (seat, probe) in &mut self.probes {
            if let Some((conn, _)) =
                probe.conn.take_if(|(_, heard)| context.now - *heard > PROBE_TIMEOUT)
            {
                context.out.close(conn);
            }
            probe.conn.into_iter().for_each(|(conn, _)| context.out.send_named(conn, &question));
            probe.dialer.pursue(context.target(*seat).filter(|_| probe.conn.is_none()), context);
        }
    }
}

impl Peer {
    fn is_lost(&self) -> bool {
        let timeout = self.settings().map_or(0, |settings| from_ms(settings.host_timeout_ms));
        self.could_migrate()
            && !self.uplink.is_released
            && (self.uplink.is_orphaned || self.uplink.trouble(self.context.now) > timeout)
    }

    /// How long it goes on looking for a majority.
    fn alone_timeout(&self) -> Micros {
        self.settings().map_or(0, |settings| self.patience(settings.alone_timeout_ms))
    }

    /// Whether it would go on without a majority. Once the last turn is settled, that risks nothing.
    fn may_go_alone(&self) -> bool {
        self.follower.as_ref().is_some_and(|follower| {
            follower.charter.settings().play_on_alone || follower.log.settled.roster.end.is_some()
        })
    }

    /// Whether it has been lost for so long that it would follow a minority.
    pub(super) fn is_desperate(&self) -> bool {
        self.may_go_alone() && self.uplink.trouble(self.context.now) > self.alone_timeout() / 2
    }

    fn is_alone(&self) -> bool {
        let now = self.context.now;
        self.uplink.trouble(now) > self.alone_timeout()
            && self.election.as_ref().is_some_and(|election| now - election.heard_of_host > HEARSAY)
    }

    /// What this player tells a peer that probes it.
    pub(super) fn outlook(&self, id: MatchId) -> Option<PeerStatus> {
        let follower = self.follower.as_ref().filter(|follower| follower.charter.id == id)?;
        let is_in_touch = self.uplink.trouble(self.context.now) < FRESH && !self.uplink.is_orphaned;
        let (host, fork) = match &self.host {
            Some(host) => (self.seat().map(|seat| (seat, host.epoch())), host.fork()),
            None => {
                let host = self.uplink.seat.filter(|_| is_in_touch && !self.uplink.is_released);
                (host.map(|seat| (seat, follower.promised)), follower.log.head.fork)
            }
        };
        let lost = self.is_lost() && follower.votes;
        let eligible = lost && self.seat().is_some() && follower.log.missing().is_none();
        let listed = host.and_then(|(seat, _)| self.context.directory.get(seat.index())?.clone());
        Some(PeerStatus {
            promised: follower.promised,
            fork,
            host,
            host_address: listed.filter(|_| self.host.is_none()),
            is_playing: is_in_touch && host.is_some(),
            lost,
            eligible,
        })
    }

    /// Returns when to call again.
    pub(super) fn tend_seeker(&mut self) -> Time {
        let Some(follower) = &self.follower else { return self.recall() };
        if !self.is_lost() {
            self.stop_seeking();
            return Time::NEVER;
        }
        let (id, own_seat) = (follower.charter.id, self.seat());
        let election = self.election.get_or_insert_with(|| {
            let seats = (0..).map(SeatId).zip(&follower.charter.identities);
            let others = seats.filter(|(seat, owner)| owner.is_some() && Some(*seat) != own_seat);
            Election::new(id, follower.heir, others.map(|(seat, _)| seat))
        });
        let (has_asked, next) = election.ask_when_due(&mut self.context);
        if has_asked && !self.follow_the_others(id) {
            self.stand_if_due(id);
        }
        if self.is_alone() && !self.may_go_alone() && !self.is_gathering() {
            self.context.fail(Failure::NoMajority);
        }
        next
    }

    pub(super) fn stop_seeking(&mut self) {
        for mut probe in
            self.election.take().into_iter().flat_map(|election| election.probes.into_values())
        {
            probe.dialer.cancel(&mut self.context);
            probe.conn.into_iter().for_each(|(conn, _)| self.context.out.close(conn));
        }
    }

    /// Turns to the newest host that another player names. Returns whether there is one.
    fn follow_the_others(&mut self, id: MatchId) -> bool {
        let (now, own_seat, is_desperate) = (self.context.now, self.seat(), self.is_desperate());
        let (Some(own), Some(election)) = (self.outlook(id), &mut self.election) else {
            return false;
        };
        let is_kin =
            |other: &PeerStatus| other.fork == own.fork || (is_desperate && other.fork > own.fork);
        let hosts =
            election.outlooks(now).filter_map(|(_, other)| other.host.filter(|_| is_kin(other)));
        let own_epoch = own.host.filter(|_| self.host.is_some()).map(|(_, epoch)| epoch);
        let better =
            hosts.filter(|(seat, epoch)| Some(*seat) != own_seat && Some(*epoch) > own_epoch);
        let Some((seat, _)) = better.max_by_key(|(_, epoch)| *epoch) else { return false };
        if election.outlooks(now).any(|(_, other)| other.is_playing && is_kin(other)) {
            election.heard_of_host = now;
        }
        election.could_stand = None;
        if self.uplink.seat != Some(seat) {
            self.stop_hosting();
            self.uplink.turn_to(Some(seat), &mut self.context);
            self.follower.iter_mut().for_each(|follower| follower.detach());
        }
        true
    }

    fn stand_if_due(&mut self, id: MatchId) {
        let (now, is_gathering) = (self.context.now, self.is_gathering());
        let (is_alone, access) = (self.is_alone() && self.may_go_alone(), self.access());
        let (Some(own), Some(seat)) = (self.outlook(id), self.seat()) else { return };
        let (Some(follower), Some(election)) = (&self.follower, &mut self.election) else { return };
        let kin: Vec<_> =
            election.outlooks(now).filter(|(_, other)| other.fork == own.fork).collect();
        let is_lost =
            |voter| voter == seat || kin.iter().any(|(other, it)| *other == voter && it.lost);
        // A host's players come back to it by themselves when they can.
        let named_by = election.named_by.filter(|(_, at)| now - *at < FRESH).map(|(by, _)| by);
        let has_majority = self.host.is_none()
            && follower.log.holds_throughout(|roster| {
                roster.is_majority(is_lost)
                    || (named_by.is_some() && roster.sole_partner_of(seat) == named_by)
            });
        if !own.eligible || is_gathering || !(has_majority || is_alone) {
            election.could_stand = None;
            return;
        }
        let promised = kin.iter().map(|(_, other)| other.promised).fold(own.promised, u64::max);
        let ahead = kin.iter().filter(|(other, it)| *other < seat && it.eligible).count();
        let rank = if self.host.is_some() { 0 } else { ahead as Micros };
        // One round of probes tells a candidate who else is there.
        if now - *election.could_stand.get_or_insert(now) < rank * STAGGER + PROBE_INTERVAL {
            return;
        }
        election.could_stand = None;
        let takeover = Takeover {
            charter: follower.charter.clone(),
            log: follower.log.clone(),
            verified: follower.verified(),
            seat,
            directory: self.context.directory.clone(),
            promised,
            may_go_alone: is_alone,
            access,
            has_spectators: !self.context.audience.is_empty(),
        };
        self.start_hosting(Host::take_over(now, takeover));
        self.beacon = Some(Beacon::new(now));
    }

    /// Returns whether the connection was a probe's.
    pub(super) fn offer_to_seeker(&mut self, conn: ConnId, event: &ConnEvent<'_>) -> bool {
        let Some(election) = &mut self.election else { return false };
        let (context, question) = (&mut self.context, election.probe());
        let mut told = None;
        for probe in election.probes.values_mut() {
            let is_open = probe.conn.is_some_and(|(open, _)| open == conn);
            match event {
                ConnEvent::Connected if probe.dialer.take(conn) => {
                    probe.dialer.cancel(context);
                    probe.conn = Some((conn, context.now));
                    context.out.send_named(conn, &question);
                }
                ConnEvent::Closed | ConnEvent::Refused(_) if probe.dialer.take(conn) => {}
                ConnEvent::Closed if is_open => probe.conn = None,
                ConnEvent::Message(bytes) if is_open => {
                    if let Ok(Reply::Status(outlook)) = decode_named(bytes) {
                        probe.conn = Some((conn, context.now));
                        told = outlook.host.zip(outlook.host_address.clone());
                        probe.outlook = Some((outlook, context.now));
                    }
                }
                _ => continue,
            }
            // The other player is in touch with the host, so its address for it is the better one.
            if let Some(((seat, _), remote)) = told
                && seat.index() < context.directory.len()
                && context.origin != Some(seat)
            {
                context.locate(seat, remote);
            }
            return true;
        }
        false
    }
}
