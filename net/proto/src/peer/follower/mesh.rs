//! The links between the players of a mesh, which carry their batches.
//!
//! The host gets every batch too and seals the same turns. It passes them to a player who lacks a
//! link, which costs that player a second hop.

use std::collections::BTreeMap;

use tercio_core::{SeatId, decode};

use super::epoch::CurrentEpoch;
use super::log_copy::LogCopy;
use super::outbox::{BatchSender, Outbox};
use crate::channel::{ECHO_SPAN, KEEP_ALIVE, Link, PacketBuilder, brisk_keep_alive};
use crate::config::Settings;
use crate::driver::{ConnEvent, ConnId};
use crate::handshake::Hello;
use crate::peer::address_book::AddressBook;
use crate::peer::dialer::Dialer;
use crate::time::{Micros, SECOND, Time};
use crate::wire::{ActionQueue, Datagram, Flags, Message, PacketHeader};

/// After this much silence the host's turns are relied on, and a fresh connection is tried.
const SILENCE: Micros = SECOND;
const CLOSE_AFTER: Micros = 10 * SECOND;

#[derive(Default)]
pub(super) struct Mesh {
    neighbors: BTreeMap<SeatId, Neighbor>,
    has_left: bool,
}

/// One other player. Of two players, the one in the higher seat dials.
#[derive(Default)]
struct Neighbor {
    link: Option<Link>,
    dialer: Dialer,
    batches: BatchSender,
}

impl Mesh {
    fn is_member(&self, copy: &LogCopy) -> bool {
        copy.settings().is_mesh() && !self.has_left && copy.is_undefeated()
    }

    pub fn links_mut(&mut self) -> impl Iterator<Item = &mut Link> {
        self.neighbors.values_mut().filter_map(|neighbor| neighbor.link.as_mut())
    }

    /// For each other player whose batches a turn needs, the link to it if that works.
    fn needed_links(&self, now: Time, copy: &LogCopy) -> impl Iterator<Item = Option<&Link>> {
        copy.other_players().map(move |seat| self.neighbors.get(&seat)?.working_link(now))
    }

    /// Whether this player can seal each turn by itself.
    pub fn is_direct(&self, now: Time, copy: &LogCopy, epoch: &CurrentEpoch) -> bool {
        self.is_member(copy)
            && !epoch.inboxes().is_empty()
            && self.needed_links(now, copy).all(|link| link.is_some())
    }

    /// Whether every link that it needs has been heard since this time, and has been measured.
    pub fn is_measured(&self, since: Time, copy: &LogCopy) -> bool {
        let is_ready = |link: Option<&Link>| link.is_some_and(|link| link.clock.is_ready());
        !self.is_member(copy) || self.needed_links(since, copy).all(is_ready)
    }

    /// The longest that a batch takes to get here, if all come directly.
    pub fn delay_needed(&self, now: Time, copy: &LogCopy) -> Option<Micros> {
        let one_way = |link: &Link| {
            let echoes = if link.is_lossy(now) { ECHO_SPAN } else { 0 };
            link.clock.round_trip() / 2 + link.clock.jitter() + echoes
        };
        let mut links = self.is_member(copy).then(|| self.needed_links(now, copy))?;
        links.try_fold(0, |most, link| Some(most.max(one_way(link?))))
    }

    /// Sends the batches afresh, as a new epoch needs.
    pub fn restart_batches(&mut self) {
        self.neighbors.values_mut().for_each(|it| it.batches = BatchSender::default());
    }

    pub fn leave(&mut self, out: &mut ActionQueue) {
        self.has_left = true;
        std::mem::take(&mut self.neighbors).values_mut().for_each(|it| it.replace_link(None, out));
    }

    /// Takes a link that the player in `seat` has dialled, or closes it.
    pub fn accept(
        &mut self,
        link: Link,
        seat: Option<SeatId>,
        copy: &LogCopy,
        out: &mut ActionQueue,
    ) {
        match seat.filter(|seat| self.is_member(copy) && Some(*seat) > copy.seat) {
            Some(seat) => self.neighbors.entry(seat).or_default().replace_link(Some(link), out),
            None => out.close(link.conn),
        }
    }

    /// Dials, closes and sends as is due. Returns when to call again.
    pub fn advance(
        &mut self,
        now: Time,
        (copy, epoch, outbox): (&LogCopy, Option<&CurrentEpoch>, &Outbox),
        cadence: Option<Micros>,
        addresses: &AddressBook,
        out: &mut ActionQueue,
    ) -> Time {
        if !self.is_member(copy) {
            self.leave(out);
            return Time::NEVER;
        }
        let is_dialled = |seat| Some(seat) < copy.seat && copy.roster().plays(seat);
        for seat in copy.other_players().filter(|seat| is_dialled(*seat)) {
            self.neighbors.entry(seat).or_default();
        }
        let is_sender = copy.seat_in(&copy.log.head).is_some();
        let epoch = epoch.filter(|epoch| is_sender && !epoch.inboxes().is_empty());
        let (keep_alive, mut wake) = (cadence.map_or(KEEP_ALIVE, brisk_keep_alive), Time::NEVER);
        for (seat, neighbor) in &mut self.neighbors {
            if neighbor.link.as_ref().is_some_and(|link| now - link.heard > CLOSE_AFTER) {
                neighbor.replace_link(None, out);
            }
            let dials = is_dialled(*seat) && neighbor.working_link(now).is_none();
            let target = dials.then(|| addresses.target(*seat)).flatten();
            wake = wake.min(neighbor.dialer.advance(now, target, out));
            let Some(link) = &mut neighbor.link else { continue };
            match epoch {
                _ if link.due(keep_alive) > now => {}
                Some(epoch) => {
                    let mut packet = PacketBuilder { cadence, ..PacketBuilder::default() };
                    let batch_ends = Some(epoch.batch_ends());
                    neighbor.batches.pack(now, (link, &mut packet), outbox, batch_ends);
                    let header = PacketHeader::Mesh(epoch.inboxes()[seat.index()].ack());
                    link.send(now, epoch.number, header, packet, out);
                }
                None => link.send_empty(now, Flags::default(), out),
            }
            wake = wake.min(link.due(keep_alive));
        }
        wake
    }

    /// Takes in what happened to a connection, if it is the mesh's. Batches go to the epoch.
    pub fn handle(
        &mut self,
        now: Time,
        (conn, event): (ConnId, &ConnEvent<'_>),
        copy: &LogCopy,
        epoch: Option<&mut CurrentEpoch>,
        out: &mut ActionQueue,
    ) {
        for (seat, neighbor) in &mut self.neighbors {
            let is_open = neighbor.link.as_ref().is_some_and(|link| link.conn == conn);
            match event {
                ConnEvent::Connected if neighbor.dialer.take(conn) => {
                    neighbor.replace_link(Some(Link::new(now, conn, true)), out);
                    out.send_named(conn, &Hello::Mesh { id: copy.charter.id });
                }
                ConnEvent::Closed | ConnEvent::Refused(_) if neighbor.dialer.take(conn) => {}
                ConnEvent::Closed if is_open => neighbor.link = None,
                _ if is_open => drop(neighbor.receive(now, event, *seat, epoch, copy.settings())),
                _ => continue,
            }
            return;
        }
    }
}

impl Neighbor {
    fn replace_link(&mut self, link: Option<Link>, out: &mut ActionQueue) {
        std::mem::replace(&mut self.link, link).into_iter().for_each(|old| out.close(old.conn));
        self.dialer.cancel(out);
        self.batches = BatchSender::default();
    }

    fn working_link(&self, now: Time) -> Option<&Link> {
        self.link.as_ref().filter(|link| link.is_sound(now, SILENCE))
    }

    /// Returns `None` for a packet that is malformed, or of another epoch.
    fn receive(
        &mut self,
        now: Time,
        event: &ConnEvent<'_>,
        seat: SeatId,
        epoch: Option<&mut CurrentEpoch>,
        settings: &Settings,
    ) -> Option<()> {
        let link = self.link.as_mut()?;
        let inbox_for = |number| epoch.filter(|epoch| epoch.number == number)?.inbox_mut(seat);
        match *event {
            ConnEvent::Message(bytes) => {
                let Message::Bulk(number, part) = decode(bytes).ok()? else { return None };
                link.receive_bulk();
                inbox_for(number)?.accept(part, settings);
            }
            ConnEvent::Datagram(bytes) => {
                let datagram = decode::<Datagram>(bytes).ok()?;
                let is_newest = link.receive(now, &datagram);
                let body = datagram.body?;
                let (PacketHeader::Mesh(ack), inbox) = (body.header, inbox_for(body.epoch)?) else {
                    return None;
                };
                self.batches.ack(ack);
                let mut has_gap = false;
                body.parts.into_iter().for_each(|part| has_gap |= inbox.accept(part, settings));
                if is_newest {
                    link.set_gap(has_gap);
                }
            }
            _ => {}
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::super::fixture::{at, copy, remote};
    use super::*;
    use crate::config::Topology;
    use crate::driver::{Action, DialTarget};

    #[test]
    fn a_player_dials_lower_seats_accepts_higher_ones_and_is_direct_while_it_hears_all() {
        let copy = copy(3, |it| it.topology = Topology::Mesh);
        let (mut mesh, mut out) = (Mesh::default(), ActionQueue::default());
        let addresses = AddressBook::new((0..3).map(|seat| Some(remote(seat))).collect());
        let mut epoch = CurrentEpoch::new(0, 0, 1);
        epoch.catch_up(&copy);
        mesh.advance(at(0), (&copy, None, &Outbox::default()), None, &addresses, &mut out);
        let Some(Action::Dial(conn, target)) = out.actions.pop_front() else { panic!("no dial") };
        assert_eq!((target, out.actions.len()), (DialTarget::Peer(remote(0)), 0));

        mesh.accept(Link::new(at(0), ConnId(7), true), Some(SeatId(0)), &copy, &mut out);
        assert_eq!(out.actions.pop_front(), Some(Action::Close(ConnId(7))));
        mesh.accept(Link::new(at(0), ConnId(8), true), Some(SeatId(2)), &copy, &mut out);
        assert!(!mesh.is_direct(at(0), &copy, &epoch));
        mesh.handle(at(0), (conn, &ConnEvent::Connected), &copy, None, &mut out);
        assert!(mesh.is_direct(at(0), &copy, &epoch) && !mesh.is_direct(at(1_000), &copy, &epoch));
    }
}
