//! Moves a follower on in time: starts play, closes batches, sends what is due, and concludes.

use super::host_channel::{Outgoing, SLOT_MARGIN};
use super::view::{Pacer, View};
use super::{Follower, Progress};
use crate::Verdict;
use crate::channel::{ECHO_SPAN, Link};
use crate::log::Roster;
use crate::peer::address_book::AddressBook;
use crate::peer::event::EventQueue;
use crate::peer::report::Stats;
use crate::peer::{Event, Failure};
use crate::time::{MS, Micros, SECOND, Time};
use crate::wire::{ActionQueue, ClientHeader, Flags};

/// The input delay allows this much for timers and processing.
const DELAY_MARGIN: Micros = 10 * MS;
/// A player says that it has loaded once its links are measured, or after this long.
const MEASURING_TIME: Micros = 2 * SECOND;

impl Follower {
    /// Tells the game when play begins, and what it missed once it has caught up.
    ///
    /// # Errors
    /// When the log says that this peer cannot go on.
    pub fn review(&mut self, events: &mut EventQueue) -> Result<(), Failure> {
        self.settle_host_s_leave();
        let (copy, sim) = (&self.copy, &self.sim);
        let is_under_way = self.epoch.as_ref().is_some_and(|it| copy.log.turns() > it.opening);
        if !self.has_started() && sim.is_ready() && (is_under_way || copy.log.has_ended()) {
            self.progress = Progress::Playing;
            events.push(Event::Started);
        }
        if self.has_started() && sim.is_ready() && !sim.playhead.is_past(copy) {
            let next_turn = sim.playhead.turn + sim.playhead.tick.min(1);
            self.announcements.catch_up(next_turn, &copy.log, events);
        }
        let settled = &copy.log.settled;
        if copy.seat_in(settled).is_some_and(|seat| {
            settled.roster.is_expelled(seat) && !settled.roster.is_removed(seat)
        }) {
            Err(Failure::Desynced)
        } else if copy.log.is_full() {
            Err(Failure::protocol("its log is over 1 GiB"))
        } else {
            Ok(())
        }
    }

    /// A host that leaves says last of all which turns are settled, and that may be lost. Its only
    /// guest could then never take over, though what both of them hold is final.
    fn settle_host_s_leave(&mut self) {
        let (copy, log) = (&self.copy, &self.copy.log);
        let Some((own, host)) = copy.seat.zip(copy.roster().host) else { return };
        let shared = copy.host_turns.min(log.turns());
        let is_pair = |roster: &Roster| roster.voters().all(|it| it == own || it == host);
        if own != host
            && !copy.roster().statuses[host.index()].votes()
            && self.voter.votes
            && self.epoch.as_ref().is_some_and(|it| shared > it.opening.max(log.settled.turns()))
            && log.holds_throughout(is_pair)
        {
            self.settle(shared);
        }
    }

    /// Closes batches, seals a mesh's turns and sends what is due. Returns when to call again.
    pub fn advance(
        &mut self,
        now: Time,
        (uplink, out): (Option<&mut Link>, &mut ActionQueue),
        addresses: &AddressBook,
        stats: &mut Stats,
    ) -> Time {
        let mut uplink = uplink.filter(|_| self.is_admitted());
        let mut next_batch = self.close_batches(now, uplink.as_deref_mut());
        while self.assemble_turns(now, stats) {
            next_batch = self.close_batches(now, uplink.as_deref_mut());
        }
        let next_datagram = uplink.map_or(Time::NEVER, |link| self.flush(now, link, out));
        let batches = (&self.copy, self.epoch.as_ref(), &self.outbox);
        let next_mesh =
            self.mesh.advance(now, batches, self.view.cadence(&self.copy), addresses, out);
        next_batch.min(next_datagram).min(next_mesh)
    }

    /// In a match that waits, closes the batches that are due. Returns when the next one is.
    fn close_batches(&mut self, now: Time, uplink: Option<&mut Link>) -> Time {
        let Self { copy, outbox, mesh, .. } = self;
        let takes_part = copy.settings().waits() && copy.is_player() && !copy.log.has_ended();
        let epoch = self.epoch.as_mut().filter(|it| takes_part && it.number == copy.log.head.epoch);
        let Some(epoch) = epoch else { return Time::NEVER };
        epoch.skip_sealed_batches(copy.log.turns());
        let ready =
            outbox.ready_items(self.channel.as_ref().map_or(0, |it| it.batches.acked_items()));
        let first = epoch.batch_ends().end();
        match &self.view {
            View::Lockstep(pacer) => {
                let frontier = self.sim.playhead.frontier;
                let due = |turn| pacer.batch_due(turn, frontier, copy);
                while due(epoch.batch_ends().end()) <= now {
                    epoch.close_batch(ready);
                }
                if epoch.batch_ends().end() > first {
                    mesh.links_mut().chain(uplink).for_each(Link::force);
                }
                return due(epoch.batch_ends().end());
            }
            View::Rollback(clock) => {
                let open = clock.open_batch(copy);
                (first..open).for_each(|it| epoch.close_batch(outbox.batch_end_of(it).min(ready)));
                if outbox.release_before(open) || first < open {
                    // The host of a mesh holds up nobody who hears all the others.
                    let stride = copy.settings().stride();
                    let is_due =
                        first / stride != open / stride || !mesh.is_direct(now, copy, epoch);
                    mesh.links_mut().chain(uplink.filter(|_| is_due)).for_each(Link::hurry);
                }
            }
            View::State(_) => {}
        }
        Time::NEVER
    }

    /// In a mesh, seals each turn whose batches are all here. Returns whether there was one.
    fn assemble_turns(&mut self, now: Time, stats: &mut Stats) -> bool {
        self.epoch.iter_mut().for_each(|epoch| epoch.post_own_batches(&self.copy, &self.outbox));
        let before = self.copy.log.turns();
        while let Some(turn) = self.epoch.as_ref().and_then(|epoch| epoch.assemble(&self.copy)) {
            self.append(now, &turn, stats);
        }
        self.copy.log.turns() > before
    }

    /// Sends the host a datagram if one is due. Returns when the next is.
    fn flush(&mut self, now: Time, link: &mut Link, out: &mut ActionQueue) -> Time {
        let (Some(epoch), copy) = (&self.epoch, &self.copy) else { return Time::NEVER };
        let is_direct = self.mesh.is_direct(now, copy, epoch);
        let stride = if is_direct { copy.settings().stride() as Micros } else { 1 };
        let (send_interval, feedback) = match &self.view {
            View::State(view) => (view.send_interval(), view.feedback()),
            _ => Default::default(),
        };
        let outgoing = Outgoing {
            copy,
            epoch,
            outbox: &self.outbox,
            sim: &self.sim,
            flags: self.flags(now, link, is_direct),
            delay_needed: self.delay_needed(now, link),
            cadence: self.view.cadence(copy).map(|tick| tick * stride),
            send_interval,
            feedback,
        };
        self.channel.as_mut().map_or(Time::NEVER, |it| it.flush(now, &outgoing, link, out))
    }

    fn flags(&self, now: Time, link: &Link, is_direct: bool) -> Flags {
        // The host chooses the first input delay from the links, so they are measured first.
        let is_measured = match self.progress {
            Progress::Loading { since } if now - since <= MEASURING_TIME => {
                link.clock.is_ready() && self.mesh.is_measured(since, &self.copy)
            }
            _ => true,
        };
        self.sim
            .game_flags()
            .with(ClientHeader::LOADED, self.sim.is_ready() && is_measured)
            .with(ClientHeader::CURRENT, self.is_current(now))
            .with(ClientHeader::QUIT, self.outbox.is_closed)
            .with(ClientHeader::DIRECT, is_direct && self.copy.log.turns() >= self.copy.host_turns)
    }

    /// The input delay that this player's links need.
    fn delay_needed(&self, now: Time, link: &Link) -> Micros {
        let (round_trip, jitter) = (link.clock.round_trip(), link.clock.jitter());
        match &self.view {
            View::Lockstep(pacer) if self.copy.settings().levels() => {
                self.least_latency(now, pacer, link).unwrap_or(round_trip + jitter)
            }
            _ if !self.copy.settings().waits() => 0,
            View::Rollback(clock) => {
                round_trip / 2 + jitter + clock.earliness(&self.copy) + SLOT_MARGIN
            }
            _ => {
                let echoes = if link.is_lossy(now) { 2 * ECHO_SPAN } else { 0 };
                let direct = self.mesh.delay_needed(now, &self.copy);
                direct.unwrap_or(round_trip + jitter + echoes) + DELAY_MARGIN
            }
        }
    }

    /// Where late commands merge, the time from a turn's send slot until that turn is shown.
    fn least_latency(&self, now: Time, pacer: &Pacer, link: &Link) -> Option<Micros> {
        let channel = self.channel.as_ref()?;
        let (turn, slot) = channel.slot_after(now, &self.copy, link)?;
        Some((pacer.shown_at(channel.sealing_time(turn, &self.copy)?)? - slot).max(0))
    }

    /// Lets the last commands go before the host is told, unless they take over a second.
    pub fn prepare_to_quit(&mut self, waited: Micros) {
        let Self { copy, outbox, .. } = self;
        if let (View::Rollback(clock), false) = (&mut self.view, outbox.is_closed) {
            clock.close_parting_batches(outbox.last_turn(), copy);
        }
        outbox.is_closed |= copy.sealed_items() >= outbox.items().end() || waited > SECOND;
    }

    /// The verdict, once the game has played up to it.
    ///
    /// # Errors
    /// When the verdict is of another log, or needs turns that never arrived.
    pub fn conclude(
        &mut self,
        events: &mut EventQueue,
        stats: &mut Stats,
    ) -> Result<Option<Verdict>, Failure> {
        let Self { copy, sim, .. } = self;
        let Some((verdict, chain)) = &self.verdict else { return Ok(None) };
        if chain.is_some_and(|chain| chain != copy.log.head.chain) {
            return Err(Failure::Forked);
        }
        copy.log.settle(verdict.turns());
        match (&self.view, sim.final_hash()) {
            (View::State(view), _) if view.has_frame_left() => return Ok(None),
            (View::State(_), _) => stats.counts.final_hash = verdict.final_hash(),
            _ if sim.playhead.turn < verdict.turns() && !copy.log.has_turn(sim.playhead.turn) => {
                return Err(Failure::LostContact);
            }
            (_, None) => return Ok(None),
            (_, own) => match verdict.final_hash() {
                agreed if agreed.is_none() || !verdict.confirmation().is_confirmed() => {}
                agreed if agreed == own => sim.take_verified(verdict.turns(), 0, &mut copy.log),
                _ => sim.desyncs.announce(sim.unrepaired(copy), events, stats),
            },
        }
        self.progress = Progress::Concluded;
        Ok(Some(verdict.clone()))
    }
}
