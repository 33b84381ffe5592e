//! A player who has come to host dials those who have not found it: spectators, who are never told
//! where the players are, and players who know only an address that it has left.

use std::collections::BTreeMap;
use std::sync::Arc;

use tercio_core::SeatId;

use super::address_book::AddressBook;
use super::dialer::Dialer;
use crate::config::Charter;
use crate::driver::{ConnEvent, ConnId, DialTarget};
use crate::handshake::Hello;
use crate::identity::PeerId;
use crate::time::{Micros, SECOND, Time, from_ms};
use crate::wire::ActionQueue;

/// Whoever has been reached is left this long to come.
const INTERVAL: Micros = 2 * SECOND;

pub(super) struct Beacon {
    charter: Arc<Charter>,
    since: Time,
    /// For each identity, its dial and when it may next be dialled.
    dials: BTreeMap<PeerId, (Dialer, Time)>,
}

impl Beacon {
    pub fn new(now: Time, charter: Arc<Charter>) -> Self {
        Self { charter, since: now, dials: BTreeMap::new() }
    }

    /// Dials the spectators and the players, unless they are here already. A player comes with its
    /// seat if the host expects it.
    pub fn advance(
        &mut self,
        now: Time,
        addresses: &AddressBook,
        players: impl Iterator<Item = (PeerId, Option<SeatId>)>,
        is_here: impl Fn(PeerId) -> bool,
        out: &mut ActionQueue,
    ) {
        let players =
            players.map(|(identity, seat)| (identity, seat.and_then(|it| addresses.target(it))));
        let is_early = now - self.since < from_ms(self.charter.settings().give_up_ms);
        let spectators = addresses
            .spectators()
            .map(|remote| (remote.identity(), is_early.then(|| DialTarget::Peer(remote.clone()))));
        for (identity, target) in spectators.chain(players).collect::<BTreeMap<_, _>>() {
            let (dialer, due) = self.dials.entry(identity).or_insert((Dialer::default(), now));
            dialer.advance(now, target.filter(|_| *due <= now && !is_here(identity)), out);
        }
    }

    /// Returns whether the connection was the beacon's.
    pub fn handle(
        &mut self,
        now: Time,
        conn: ConnId,
        event: &ConnEvent<'_>,
        out: &mut ActionQueue,
    ) -> bool {
        let mut dials = self.dials.values_mut();
        let Some(due) = dials.find_map(|(dialer, due)| dialer.take(conn).then_some(due)) else {
            return false;
        };
        if *event == ConnEvent::Connected {
            out.send_named(conn, &Hello::Beacon { id: self.charter.id });
            out.close(conn);
        }
        *due = now + INTERVAL;
        true
    }

    pub fn stop(self, out: &mut ActionQueue) {
        self.dials.into_values().for_each(|(mut dialer, _)| dialer.cancel(out));
    }
}

#[cfg(test)]
mod tests {
    use super::super::follower::fixture::{at, copy, remote};
    use super::*;
    use crate::driver::Action;

    #[test]
    fn only_a_missing_player_is_dialled_and_it_is_then_left_time_to_come() {
        let mut beacon = Beacon::new(at(0), copy(3, |_| {}).charter);
        let addresses = AddressBook::new((0..3).map(|seat| Some(remote(seat))).collect());
        let dials = |beacon: &mut Beacon, ms| {
            let (mut out, here) = (ActionQueue::default(), remote(1).identity());
            let players =
                (0..3).map(|it| (remote(it).identity(), (it > 0).then_some(SeatId(it.into()))));
            beacon.advance(at(ms), &addresses, players, |it| it == here, &mut out);
            Vec::from(out.actions)
        };
        let [Action::Dial(conn, target)] = &dials(&mut beacon, 0)[..] else {
            panic!("not one dial")
        };
        assert_eq!(*target, DialTarget::Peer(remote(2)));
        assert!(beacon.handle(at(0), *conn, &ConnEvent::Connected, &mut ActionQueue::default()));
        assert_eq!((dials(&mut beacon, 1_999).len(), dials(&mut beacon, 2_000).len()), (0, 1));
    }
}
