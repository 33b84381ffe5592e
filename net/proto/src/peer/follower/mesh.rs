//! The links between the players of a mesh, and sealing a turn from the batches that they carry.
//!
//! The host gets every batch too and seals the same turns. It passes them to a player who lacks a
//! link, which costs that player a second hop.

use std::collections::BTreeMap;

use tercio_core::{SeatId, decode};

use super::Follower;
use super::traffic::pack_batches;
use crate::channel::{ECHO_SPAN, KEEP_ALIVE, Link, PacketBuilder, SendCursor, brisk_keep_alive};
use crate::driver::{ConnEvent, ConnId};
use crate::handshake::Hello;
use crate::log::{assemble, missing};
use crate::peer::context::{Context, Dialer};
use crate::time::{Micros, SECOND, Time};
use crate::wire::{Datagram, Flags, Message, PacketHeader, Part};

/// After this much silence the host's turns are relied on, and a fresh connection is tried.
const SILENCE: Micros = SECOND;
const CLOSE_AFTER: Micros = 10 * SECOND;

#[derive(Default)]
pub(super) struct Mesh {
    sides: BTreeMap<SeatId, Side>,
    is_closed: bool,
}

/// The way to one other player. Of two players, the one in the higher seat dials.
struct Side {
    link: Option<Link>,
    dialer: Dialer,
    items: SendCursor,
    marks: SendCursor,
}

impl Side {
    fn new() -> Self {
        Self {
            link: None,
            dialer: Dialer::new(),
            items: SendCursor::default(),
            marks: SendCursor::default(),
        }
    }

    fn connect(&mut self, conn: Option<ConnId>, context: &mut Context) {
        self.link.take().into_iter().for_each(|old| context.out.close(old.conn));
        self.dialer.cancel(context);
        self.link = conn.map(|conn| Link::new(context.now, conn, true));
        (self.items, self.marks) = Default::default();
    }

    fn sound_link(&self, now: Time) -> Option<&Link> {
        self.link.as_ref().filter(|link| link.is_sound(now, SILENCE))
    }
}

impl Mesh {
    pub fn restart_feeds(&mut self) {
        self.sides.values_mut().for_each(|side| (side.items, side.marks) = Default::default());
    }

    pub fn hurry(&mut self) {
        self.sides.values_mut().filter_map(|side| side.link.as_mut()).for_each(Link::hurry);
    }

    pub fn force(&mut self) {
        self.sides.values_mut().filter_map(|side| side.link.as_mut()).for_each(Link::force);
    }
}

impl Follower {
    fn is_in_mesh(&self) -> bool {
        let roster = &self.log.head.roster;
        self.config().settings.is_mesh()
            && !self.mesh.is_closed
            && self.seat.is_some_and(|seat| !roster.statuses[seat.index()].retired)
    }

    /// The links to the other players whose batches a turn needs, where they work.
    fn needed_links(&self, now: Time) -> impl Iterator<Item = Option<&Link>> {
        let roster = &self.log.head.roster;
        let others =
            roster.seat_ids().filter(|seat| roster.plays(*seat) && Some(*seat) != self.seat);
        others.map(move |seat| self.mesh.sides.get(&seat)?.sound_link(now))
    }

    /// Whether it can seal each turn by itself.
    pub(super) fn is_direct(&self, now: Time) -> bool {
        self.is_in_mesh()
            && self.term.as_ref().is_some_and(|term| !term.inboxes.is_empty())
            && self.needed_links(now).all(|link| link.is_some())
    }

    pub(super) fn is_mesh_measured(&self) -> bool {
        !self.is_in_mesh()
            || self.needed_links(self.created).all(|link| link.is_some_and(|l| l.clock.is_ready()))
    }

    /// The longest that a batch takes to get here, if all come directly.
    pub(super) fn mesh_delay_needed(&self, now: Time) -> Option<Micros> {
        let one_way = |link: &Link| {
            link.clock.round_trip() / 2
                + link.clock.jitter()
                + if link.is_lossy(now) { ECHO_SPAN } else { 0 }
        };
        let mut links = self.needed_links(now);
        links.try_fold(0, |most, link| Some(most.max(one_way(link?)))).filter(|_| self.is_in_mesh())
    }

    pub fn leave_mesh(&mut self, context: &mut Context) {
        self.mesh.is_closed = true;
        std::mem::take(&mut self.mesh.sides)
            .values_mut()
            .for_each(|side| side.connect(None, context));
    }

    pub fn accept_mesh_link(&mut self, conn: ConnId, seat: Option<SeatId>, context: &mut Context) {
        match seat.filter(|seat| self.is_in_mesh() && Some(*seat) > self.seat) {
            Some(seat) => {
                self.mesh.sides.entry(seat).or_insert_with(Side::new).connect(Some(conn), context)
            }
            None => context.out.close(conn),
        }
    }

    /// Dials, closes and sends as is due. Returns when to call again.
    pub(super) fn tend_mesh(&mut self, context: &mut Context) -> Time {
        if !self.is_in_mesh() {
            self.leave_mesh(context);
            return Time::NEVER;
        }
        let (now, mut wake) = (context.now, Time::NEVER);
        let roster = &self.log.head.roster;
        for seat in roster.seat_ids().filter(|seat| Some(*seat) < self.seat && roster.plays(*seat))
        {
            self.mesh.sides.entry(seat).or_insert_with(Side::new);
        }
        let is_sender = self.own_seat_in(&self.log.head).is_some();
        let term = self.term.as_ref().filter(|term| is_sender && !term.inboxes.is_empty());
        let cadence = self.cadence();
        let keep_alive = cadence.map_or(KEEP_ALIVE, brisk_keep_alive);
        for (seat, side) in &mut self.mesh.sides {
            if side.link.as_ref().is_some_and(|link| now - link.heard > CLOSE_AFTER) {
                side.connect(None, context);
            }
            let dials =
                Some(*seat) < self.seat && roster.plays(*seat) && side.sound_link(now).is_none();
            wake = wake
                .min(side.dialer.pursue(dials.then(|| context.target(*seat)).flatten(), context));
            let Some(link) = &mut side.link else { continue };
            match term {
                _ if link.due(keep_alive) > now => {}
                Some(term) => {
                    let (mut packet, feeds) = (
                        PacketBuilder { cadence, ..PacketBuilder::default() },
                        (&mut side.items, &mut side.marks),
                    );
                    pack_batches(now, (link, &mut packet), feeds, &self.outbox, Some(&term.marks));
                    let stand = PacketHeader::Mesh(term.inboxes[seat.index()].ack());
                    link.send(now, term.epoch, stand, packet, &mut context.out);
                }
                None => link.send_empty(now, Flags::default(), &mut context.out),
            }
            wake = wake.min(link.due(keep_alive));
        }
        wake
    }

    pub fn take_mesh_event(&mut self, conn: ConnId, event: &ConnEvent<'_>, context: &mut Context) {
        for (seat, side) in &mut self.mesh.sides {
            let is_open = side.link.as_ref().is_some_and(|link| link.conn == conn);
            match *event {
                ConnEvent::Connected if side.dialer.take(conn) => {
                    side.connect(Some(conn), context);
                    context.out.send_named(conn, &Hello::Mesh { id: self.charter.id });
                }
                ConnEvent::Closed | ConnEvent::Refused(_) if side.dialer.take(conn) => {}
                ConnEvent::Closed if is_open => side.link = None,
                ConnEvent::Datagram(_) | ConnEvent::Message(_) if is_open => {
                    let seat = *seat;
                    self.hear_side(seat, event, context);
                }
                _ => continue,
            }
            return;
        }
    }

    fn hear_side(&mut self, seat: SeatId, event: &ConnEvent<'_>, context: &Context) -> Option<()> {
        let now = context.now;
        let side = self.mesh.sides.get_mut(&seat)?;
        let link = side.link.as_mut()?;
        let settings = self.charter.settings();
        let term = self.term.as_mut();
        let inbox_for =
            |epoch| term.filter(|term| term.epoch == epoch)?.inboxes.get_mut(seat.index());
        match *event {
            ConnEvent::Message(bytes) => {
                let Message::Bulk(epoch, part) = decode(bytes).ok()? else {
                    return None;
                };
                link.receive_bulk();
                inbox_for(epoch)?.accept(part, settings);
            }
            ConnEvent::Datagram(bytes) => {
                let datagram = decode::<Datagram>(bytes).ok()?;
                let is_newest = link.receive(now, &datagram);
                let body = datagram.body?;
                let (PacketHeader::Mesh(ack), inbox) = (body.header, inbox_for(body.epoch)?) else {
                    return None;
                };
                side.items.ack(ack.items);
                side.marks.ack(ack.batch_ends);
                let gaps = body.parts.into_iter().map(|part| inbox.accept(part, settings));
                let has_gap = gaps.filter(|gap| *gap).count() > 0;
                if is_newest {
                    link.set_gap(has_gap);
                }
            }
            _ => {}
        }
        Some(())
    }

    /// Seals each turn whose batches are all here. Returns whether there was one.
    pub(super) fn assemble_turns(&mut self, context: &mut Context) -> bool {
        self.post_own_batches();
        let before = self.log.turns();
        while let (Some(term), head) = (&self.term, &self.log.head)
            && let Some(notes) = term.notes.get(head.turns())
            && !term.inboxes.is_empty()
            && head.roster.end.is_none()
            && missing(head, notes, &term.inboxes).next().is_none()
        {
            let turn = assemble(self.config(), head, term.epoch, notes.clone(), &term.inboxes);
            self.append(&turn, context);
        }
        self.log.turns() > before
    }

    fn post_own_batches(&mut self) {
        let (Some(seat), Some(term)) = (self.own_seat_in(&self.log.head), &mut self.term) else {
            return;
        };
        let Some(inbox) = term.inboxes.get_mut(seat.index()) else { return };
        let (have, items, settings) = (inbox.ack(), &self.outbox.items, self.charter.settings());
        if have.items < self.outbox.released {
            let new = have.items.max(items.base())..self.outbox.released;
            inbox.accept(Part::Items(items.run(new, Clone::clone)), settings);
        }
        if have.batch_ends < term.marks.end() {
            let new = have.batch_ends.max(term.marks.base())..term.marks.end();
            inbox.accept(Part::BatchEnds(term.marks.run(new, Clone::clone)), settings);
        }
    }
}
