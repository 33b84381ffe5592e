//! What a host sends each client from its log: datagrams, earlier turns, and the verdict.

use std::ops::Range;

use tercio_core::{SeatId, encode};

use super::authority::Authority;
use super::clients::ClientConn;
use super::facts::Facts;
use super::referee::RefereeSlot;
use super::sealer::Sealer;
use super::state_sync::{has_seen_end, may_reveal};
use crate::channel::{KEEP_ALIVE, PacketBuilder, SendCursor, brisk_keep_alive};
use crate::driver::Action;
use crate::log::{Inbox, redact};
use crate::time::{Micros, Time, span};
use crate::wire::{
    ActionQueue, BatchAck, ClientHeader, Flags, HostHeader, Message, PacketHeader, Part, Turns,
};

/// The bytes of a datagram that turns may take, less the next two shares where those are sent.
const TURN_BUDGET: usize = 920;
/// In a mesh, the share of the host's entries.
const ENTRY_BUDGET: usize = 200;
/// Under rollback, the share of the other players' unsealed batches.
const PREVIEW_BUDGET: usize = 320;
/// Under state sync, the bytes for the referee's packet and the turns together.
const UPDATE_BUDGET: usize = 980;
/// A referee's packets leave in bursts of this many, which a transport's small queue can take.
const BURST: usize = 2;

/// How far one client has been sent each thing.
#[derive(Default)]
pub(super) struct Sent {
    pub turns: SendCursor,
    pub host_entries: SendCursor,
    /// The end of the earlier turns that it has been sent.
    pub backfilled: u64,
    pub has_verdict: bool,
    news: News,
}

/// Under rollback, how many ticks the other players have closed, and how many items they have given.
#[derive(Clone, Copy, Default)]
struct News {
    turns: u64,
    items: u64,
}

pub(super) struct Downlink<'a> {
    pub facts: &'a Facts,
    pub sealer: &'a Sealer,
    pub authority: &'a Authority,
    pub referee: &'a mut RefereeSlot,
    /// When the last turn was due.
    pub last_due: Time,
    /// What each datagram says of the host.
    pub flags: Flags,
    pub out: &'a mut ActionQueue,
}

impl Downlink<'_> {
    /// Sends a client its datagram, if one is due. Returns when the next is.
    pub fn flush(&mut self, client: &mut ClientConn) -> Time {
        let keep_alive = self.cadence(client).map_or(KEEP_ALIVE, brisk_keep_alive);
        if self.has_news_for(client) {
            client.link.hurry();
        }
        if client.link.due(keep_alive) <= self.facts.now {
            match client.is_admitted() {
                true => self.send_datagram(client),
                false => client.link.send_empty(self.facts.now, self.flags, self.out),
            }
        }
        client.link.due(keep_alive)
    }

    /// Sends the first of the packets that the referee has just prepared.
    pub fn send_update(&mut self, client: &mut ClientConn) {
        for _ in 0..BURST {
            if self.referee.replication().is_some_and(|it| it.has_packet(client.conn())) {
                client.link.force();
                self.flush(client);
            }
        }
    }

    /// Sends the verdict, if there is one and the client is ready for it.
    pub fn send_verdict(&mut self, client: &mut ClientConn) {
        let (facts, is_secret) = (self.facts, self.authority.vote().is_none());
        let Some(verdict) = &facts.verdict else { return };
        if !client.is_admitted()
            || client.sent.has_verdict
            || (is_secret && !has_seen_end(client, facts, self.referee))
        {
            return;
        }
        // The client hears first how its last checksums were decided.
        client.link.force();
        self.flush(client);
        let head = Some(&facts.log.head).filter(|_| !is_secret || may_reveal(facts));
        if let Some(head) = head.filter(|_| is_secret) {
            let (seed, state) = (facts.config.header.start().seed(), Box::new(head.clone()));
            self.out.send(client.conn(), &Message::Reveal { seed, state });
        }
        self.out.send(client.conn(), &Message::Verdict(head.map(|it| it.chain), verdict.clone()));
        client.sent.has_verdict = true;
    }

    /// Sends some of the turns that a snapshot, or state sync, has kept from a client.
    pub fn send_backfill(&mut self, client: &mut ClientConn, wanted: Range<u64>) {
        let (facts, log) = (self.facts, &self.facts.log);
        let is_secret =
            self.authority.vote().is_none() && !(client.sent.has_verdict && may_reveal(facts));
        if is_secret || wanted.start < client.sent.backfilled {
            return;
        }
        let end = wanted.end.min(facts.released_to(client)).min(log.settled.turns());
        let (batch, trusted) = (log.batch(wanted.start..end), self.authority.trusted(facts));
        let checksums = batch.clone().map(|turn| log.checksum(turn).filter(|_| turn < trusted));
        client.sent.backfilled = batch.end;
        self.out.send(client.conn(), &Message::Backfilled(log.run(batch), checksums.collect()));
    }

    fn send_datagram(&mut self, client: &mut ClientConn) {
        let (facts, conn, first_action) = (self.facts, client.conn(), self.out.actions.len());
        let (released, cadence) = (facts.released_to(client), self.cadence(client));
        let inbox = client.seat.map(|seat| &self.sealer.inboxes[seat.index()]);
        let inbox = inbox.filter(|inbox| inbox.session() == Some(client.session));
        let mut header = HostHeader {
            turns: released,
            unsettled: released.saturating_sub(facts.log.settled.turns()),
            due: (self.last_due + span(facts.log.turns(), released, facts.period())).as_micros(),
            ack: inbox.map_or(BatchAck::default(), Inbox::ack),
            ..HostHeader::default()
        };
        let mut packet = PacketBuilder { flags: self.flags, cadence, ..PacketBuilder::default() };
        let mut update_bytes = 0;
        match self.authority {
            Authority::StateSync(_) => update_bytes = self.pack_update(client, &mut packet),
            Authority::Vote(vote) => {
                if let Some(reporter) = vote.detector.reporter(conn) {
                    let verified = reporter.checksums.base();
                    (header.round, header.verified) = (reporter.round.unwrap_or(0), verified);
                    header.unchecked = reporter.checksums.len();
                    let is_trusted = verified <= vote.detector.trusted(facts);
                    let turns = if is_trusted { reporter.unconfirmed } else { verified };
                    let is_news = turns > client.header.unverified;
                    packet.parts.extend(is_news.then_some(Part::Unconfirmed(turns)));
                }
                let needs_turns =
                    !client.says(ClientHeader::DIRECT) && !vote.snapshots.is_joining(conn);
                self.pack_log(client, needs_turns.then_some(released), &mut packet);
            }
        }
        let header = PacketHeader::Host(header);
        client.link.send(facts.now, facts.epoch.number, header, packet, self.out);
        if let (None, Some(referee)) = (self.authority.vote(), self.referee.replication()) {
            let sizes = self.out.actions.range(first_action..).map(|action| match action {
                Action::Datagram(_, bytes) | Action::Message(_, bytes) => bytes.len(),
                _ => 0,
            });
            referee.charge(conn, sizes.sum::<usize>().saturating_sub(update_bytes));
            if referee.has_packet(conn) {
                client.link.hurry();
            }
        }
    }

    /// Packs what a simulating peer needs: previews, the host's entries, and the first `turns`.
    fn pack_log(&self, client: &mut ClientConn, turns: Option<u64>, packet: &mut PacketBuilder) {
        let (now, log, mut budget) = (self.facts.now, &self.facts.log, TURN_BUDGET);
        client.sent.news = self.news_for(client);
        if self.takes_previews(client) {
            let mut room = PREVIEW_BUDGET;
            let previews = self.others(client).filter_map(|(seat, it)| it.preview(seat, &mut room));
            packet.parts.extend(previews.map(Part::Preview));
            budget -= PREVIEW_BUDGET;
        }
        if self.facts.settings().is_mesh() && client.seat.is_some() {
            let size =
                |entries: &Vec<_>| if entries.is_empty() { 1 } else { encode(entries).len() };
            let (cursor, into) = (&mut client.sent.host_entries, (&mut client.link, &mut *packet));
            cursor.pack_window(
                now,
                into,
                &self.sealer.issued,
                ENTRY_BUDGET,
                size,
                Part::HostEntries,
            );
            budget -= ENTRY_BUDGET;
        }
        if let Some(turns) = turns {
            let run = |range: Range<u64>| {
                let mac = self.sealer.mac(range.end).filter(|_| !range.is_empty());
                Part::Turns(Turns { mac, ..log.run(range) })
            };
            let into = (&mut client.link, packet);
            client.sent.turns.pack(now, into, 0..turns, budget, |turn| log.turn_size(turn), run);
        }
    }

    /// Packs a thin client's next update, and the turns as it may know them. Returns the update's
    /// size.
    fn pack_update(&mut self, client: &mut ClientConn, packet: &mut PacketBuilder) -> usize {
        let (log, seat) = (&self.facts.log, client.seat);
        let update = self.referee.replication().and_then(|it| it.poll_packet(client.conn()));
        let size = update.as_ref().map_or(0, Vec::len);
        let redacted = |range: Range<u64>| {
            let mut bytes = Vec::new();
            let turns = range.filter_map(|number| log.turn(number));
            turns.for_each(|turn| redact(&turn, seat).encode_into(&mut bytes));
            bytes
        };
        // The parts are taken last to first, and an update follows the turns that it reflects.
        packet.parts.extend(update.map(Part::State));
        packet.is_unhurried = true;
        client.sent.turns.pack(
            self.facts.now,
            (&mut client.link, packet),
            0..log.turns(),
            UPDATE_BUDGET.saturating_sub(size),
            |turn| redacted(turn..turn + 1).len(),
            |range| Part::Turns(Turns { first: range.start, bytes: redacted(range), mac: None }),
        );
        size
    }
}

/// Under rollback, a player hears of each tick when all the others have closed it, and of an input
/// when it arrives. The sealed turns ride along.
impl Downlink<'_> {
    /// Whether a client predicts from batches that only this host can give it.
    fn takes_previews(&self, client: &ClientConn) -> bool {
        let settings = self.facts.settings();
        settings.predicts() && !settings.is_mesh() && client.seat.is_some()
    }

    fn others(&self, client: &ClientConn) -> impl Iterator<Item = (SeatId, &Inbox)> + Clone {
        let (roster, own) = (self.facts.roster(), client.seat);
        let seats = roster.seat_ids().zip(&self.sealer.inboxes);
        seats.filter(move |(seat, _)| roster.plays(*seat) && Some(*seat) != own)
    }

    fn news_for(&self, client: &ClientConn) -> News {
        let others = self.others(client).filter(|_| self.takes_previews(client));
        let closed = others.clone().map(|(_, inbox)| inbox.closed()).min().unwrap_or(0);
        let items = others.fold(0_u64, |sum, (_, inbox)| sum.wrapping_add(inbox.ack().items));
        News { turns: closed.max(self.facts.log.turns()), items }
    }

    fn has_news_for(&self, client: &ClientConn) -> bool {
        let is_new = |news: News, sent: News| {
            news.items != sent.items || news.turns >= sent.turns + self.stride_for(client)
        };
        self.facts.settings().rolls_back()
            && client.is_admitted()
            && is_new(self.news_for(client), client.sent.news)
    }

    /// How many turns make a datagram: one, if the client's next tick may depend on it.
    fn stride_for(&self, client: &ClientConn) -> u64 {
        let is_pressed = client.seat.is_some() && !client.says(ClientHeader::DIRECT);
        if is_pressed { 1 } else { self.facts.settings().stride() }
    }

    /// How often a player is sent a datagram, while ticks run.
    fn cadence(&self, client: &ClientConn) -> Option<Micros> {
        let facts = self.facts;
        let is_running = facts.is_playing() && !facts.roster().paused;
        (facts.settings().rolls_back() && is_running && client.seat.is_some())
            .then(|| facts.period() * self.stride_for(client) as Micros)
    }
}
