//! A player who has come to host calls those who have not found it: spectators, who are never told
//! where the players are, and players who know only an address that it has left.

use std::collections::BTreeMap;

use tercio_core::SeatId;

use super::Peer;
use super::context::{Context, Dialer};
use crate::driver::{ConnEvent, ConnId, DialTarget};
use crate::handshake::Hello;
use crate::identity::PeerId;
use crate::time::{Micros, SECOND, Time, from_ms};

/// Whoever has been reached is left this long to come.
const INTERVAL: Micros = 2 * SECOND;

pub(super) struct Beacon {
    since: Time,
    /// For each identity, its dial and when it may next be called.
    calls: BTreeMap<PeerId, (Dialer, Time)>,
}

impl Beacon {
    pub fn new(now: Time) -> Self {
        Self { since: now, calls: BTreeMap::new() }
    }

    pub fn stop(self, context: &mut Context) {
        self.calls.into_values().for_each(|(mut dialer, _)| dialer.cancel(context));
    }
}

impl Peer {
    pub(super) fn tend_beacon(&mut self) {
        let (Some(beacon), Some(host), Some(follower)) =
            (&mut self.beacon, &self.host, &self.follower)
        else {
            return;
        };
        let (context, charter) = (&mut self.context, &follower.charter);
        let owners = (0..).map(SeatId).zip(&charter.identities);
        let players = owners.filter_map(|(seat, owner)| {
            Some(((*owner)?, context.target(seat).filter(|_| host.expects(seat))))
        });
        let is_early = context.now - beacon.since < from_ms(charter.settings().give_up_ms);
        let spectators = context.audience.iter().map(|(identity, remote)| {
            (*identity, is_early.then(|| DialTarget::Peer(remote.clone())))
        });
        for (identity, target) in spectators.chain(players).collect::<BTreeMap<_, _>>() {
            let (dialer, due) =
                beacon.calls.entry(identity).or_insert((Dialer::new(), context.now));
            let is_due = *due <= context.now && identity != self.options.identity;
            dialer.pursue(target.filter(|_| is_due && !host.hears(identity)), context);
        }
    }

    /// Returns whether the connection was the beacon's.
    pub(super) fn offer_to_beacon(&mut self, conn: ConnId, event: &ConnEvent<'_>) -> bool {
        let (Some(beacon), Some(follower)) = (&mut self.beacon, &self.follower) else {
            return false;
        };
        let mut calls = beacon.calls.values_mut();
        let Some(due) = calls.find_map(|(dialer, due)| dialer.take(conn).then_some(due)) else {
            return false;
        };
        if *event == ConnEvent::Connected {
            self.context.out.send_named(conn, &Hello::Beacon { id: follower.charter.id });
            self.context.out.close(conn);
        }
        *due = self.context.now + INTERVAL;
        true
    }
}
