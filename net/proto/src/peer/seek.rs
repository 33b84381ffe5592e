//! Finding a host when the hosting player is gone: ask the others, follow one who has a host, or
//! stand for host when a majority has none.
//!
//! Nothing here needs to be right for the log to be safe. A candidate that gathers no majority
//! seals nothing.

use std::collections::BTreeMap;

use tercio_core::SeatId;

use super::Peer;
use super::context::{Context, Dialer};
use crate::config::MatchId;
use crate::driver::{ConnEvent, ConnId};
use crate::host::{Host, Takeover};
use crate::time::{MS, Micros, SECOND, Time, from_ms};
use crate::wire::{Message, Outlook};

const PROBE_INTERVAL: Micros = 200 * MS;
/// An answer says something about the present for this long.
const FRESH: Micros = 1_500 * MS;
/// A probe's connection is replaced after this long without an answer.
const PROBE_TIMEOUT: Micros = 3 * SECOND;
/// Each candidate gives the one in the seat before it this long to stand.
const STAGGER: Micros = 1_500 * MS;
/// Nobody plays on alone within this time of hearing that the match goes on elsewhere.
const HEARSAY: Micros = 10 * SECOND;

pub(super) struct Seeker {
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
    outlook: Option<(Outlook, Time)>,
}

impl Seeker {
    fn outlooks(&self, now: Time) -> impl Iterator<Item = (SeatId, Outlook)> + Clone {
        self.probes.iter().filter_map(move |(seat, probe)| {
            probe
                .outlook
                .filter(|(_, heard)| now - *heard < FRESH)
                .map(|(outlook, _)| (*seat, outlook))
        })
    }

    fn ask(&mut self, id: MatchId, context: &mut Context) {
        self.asked = context.now;
        for (seat, probe) in &mut self.probes {
            if let Some((conn, _)) =
                probe.conn.take_if(|(_, heard)| context.now - *heard > PROBE_TIMEOUT)
            {
                context.out.close(conn);
            }
            probe
                .conn
                .into_iter()
                .for_each(|(conn, _)| context.out.send(conn, &Message::Probe(id)));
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

    /// Whether it has been lost for so long that it would follow a minority.
    pub(super) fn is_desperate(&self) -> bool {
        let timeout = self.settings().map_or(0, |settings| from_ms(settings.alone_timeout_ms));
        self.uplink.trouble(self.context.now) > timeout / 2
    }

    /// What this player tells a peer that probes it.
    pub(super) fn outlook(&self, id: MatchId) -> Option<Outlook> {
        let follower = self.follower.as_ref().filter(|follower| follower.charter.id == id)?;
        let is_in_touch = self.uplink.trouble(self.context.now) < FRESH && !self.uplink.is_orphaned;
        let (host, fork) = match &self.host {
            Some(host) => (self.seat().map(|seat| (seat, host.epoch())), host.fork()),
            None => {
                let host = self.uplink.seat.filter(|_| is_in_touch && !self.uplink.is_released);
                (host.map(|seat| (seat, follower.promised)), follower.history.head.fork)
            }
        };
        let lost = self.is_lost() && follower.votes;
        let eligible = lost && self.seat().is_some() && follower.history.missing().is_none();
        Some(Outlook {
            promised: follower.promised,
            fork,
            host,
            is_playing: is_in_touch && host.is_some(),
            lost,
            eligible,
        })
    }

    /// Returns when to call again.
    pub(super) fn tend_seeker(&mut self) -> Time {
        let Some(follower) = self.follower.as_ref().filter(|_| self.is_lost()) else {
            self.stop_seeking();
            return Time::NEVER;
        };
        let (id, own_seat) = (follower.charter.id, self.seat());
        let seeker = self.seeker.get_or_insert_with(|| {
            let seats = (0..).map(SeatId).zip(&follower.charter.identities);
            let others = seats.filter(|(seat, owner)| owner.is_some() && Some(*seat) != own_seat);
            let probe = || Probe { dialer: Dialer::new(), conn: None, outlook: None };
            let probes = others.map(|(seat, _)| (seat, probe())).collect();
            Seeker {
                probes,
                could_stand: None,
                heard_of_host: Time::LONG_AGO,
                asked: Time::LONG_AGO,
            }
        });
        if self.context.now - seeker.asked >= PROBE_INTERVAL {
            seeker.ask(id, &mut self.context);
            if !self.follow_the_others(id) {
                self.stand_if_due(id);
            }
        }
        self.seeker.as_ref().map_or(Time::NEVER, |seeker| seeker.asked + PROBE_INTERVAL)
    }

    pub(super) fn stop_seeking(&mut self) {
        for mut probe in
            self.seeker.take().into_iter().flat_map(|seeker| seeker.probes.into_values())
        {
            probe.dialer.cancel(&mut self.context);
            probe.conn.into_iter().for_each(|(conn, _)| self.context.out.close(conn));
        }
    }

    /// Turns to the newest host that another player names. Returns whether there is one.
    fn follow_the_others(&mut self, id: MatchId) -> bool {
        let (now, own_seat, is_desperate) = (self.context.now, self.seat(), self.is_desperate());
        let (Some(own), Some(seeker)) = (self.outlook(id), &mut self.seeker) else { return false };
        let is_kin =
            |other: &Outlook| other.fork == own.fork || (is_desperate && other.fork > own.fork);
        let hosts =
            seeker.outlooks(now).filter_map(|(_, other)| other.host.filter(|_| is_kin(&other)));
        let own_epoch = own.host.filter(|_| self.host.is_some()).map(|(_, epoch)| epoch);
        let better =
            hosts.filter(|(seat, epoch)| Some(*seat) != own_seat && Some(*epoch) > own_epoch);
        let Some((seat, _)) = better.max_by_key(|(_, epoch)| *epoch) else { return false };
        if seeker.outlooks(now).any(|(_, other)| other.is_playing && is_kin(&other)) {
            seeker.heard_of_host = now;
        }
        seeker.could_stand = None;
        if self.uplink.seat != Some(seat) {
            self.stop_hosting();
            self.uplink.turn_to(Some(seat), &mut self.context);
            self.follower.iter_mut().for_each(|follower| follower.detach());
        }
        true
    }

    fn stand_if_due(&mut self, id: MatchId) {
        let (now, is_gathering) = (self.context.now, self.is_gathering());
        let (Some(own), Some(seat)) = (self.outlook(id), self.seat()) else { return };
        let (Some(follower), Some(seeker)) = (&self.follower, &mut self.seeker) else { return };
        let kin: Vec<_> =
            seeker.outlooks(now).filter(|(_, other)| other.fork == own.fork).collect();
        let is_lost =
            |voter| voter == seat || kin.iter().any(|(other, it)| *other == voter && it.lost);
        // A host's players come back to it by themselves when they can.
        let has_majority = self.host.is_none() && follower.history.is_majority(is_lost);
        let alone_timeout = from_ms(follower.charter.settings().alone_timeout_ms);
        let is_alone =
            self.uplink.trouble(now) > alone_timeout && now - seeker.heard_of_host > HEARSAY;
        if !own.eligible || is_gathering || !(has_majority || is_alone) {
            seeker.could_stand = None;
            return;
        }
        let ahead = kin.iter().filter(|(other, it)| *other < seat && it.eligible).count();
        let rank = if self.host.is_some() { 0 } else { ahead as Micros };
        // One round of probes tells a candidate who else is there.
        if now - *seeker.could_stand.get_or_insert(now) < rank * STAGGER + PROBE_INTERVAL {
            return;
        }
        seeker.could_stand = None;
        let takeover = Takeover {
            charter: follower.charter.clone(),
            history: follower.history.clone(),
            verified: follower.verified(),
            seat,
            directory: self.context.directory.clone(),
            promised: kin.iter().map(|(_, other)| other.promised).fold(own.promised, u64::max),
            minority: is_alone,
        };
        self.start_hosting(Host::take_over(now, takeover));
    }

    /// Returns whether the connection was a probe's.
    pub(super) fn offer_to_seeker(&mut self, conn: ConnId, event: &ConnEvent<'_>) -> bool {
        let (Some(seeker), Some(follower)) = (&mut self.seeker, &self.follower) else {
            return false;
        };
        let context = &mut self.context;
        for probe in seeker.probes.values_mut() {
            let is_open = probe.conn.is_some_and(|(open, _)| open == conn);
            match event {
                ConnEvent::Connected if probe.dialer.take(conn) => {
                    probe.dialer.cancel(context);
                    probe.conn = Some((conn, context.now));
                    context.out.send(conn, &Message::Probe(follower.charter.id));
                }
                ConnEvent::Closed | ConnEvent::Refused(_) if probe.dialer.take(conn) => {}
                ConnEvent::Closed if is_open => probe.conn = None,
                ConnEvent::Message(bytes) if is_open => {
                    if let Ok(Message::Probed(outlook)) = context.out.version.decode_message(bytes)
                    {
                        probe.conn = Some((conn, context.now));
                        probe.outlook = Some((outlook, context.now));
                    }
                }
                _ => continue,
            }
            return true;
        }
        false
    }
}
