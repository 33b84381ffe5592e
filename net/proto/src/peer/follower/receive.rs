//! Hands what arrives for a follower to the part that it is for.

use std::sync::Arc;

use tercio_core::{SeatId, Turn};

use super::Follower;
use super::epoch::CurrentEpoch;
use super::host_channel::HostChannel;
use super::view::View;
use crate::channel::Link;
use crate::config::Charter;
use crate::desync::{DesyncReport, bounded};
use crate::driver::{ConnEvent, ConnId};
use crate::log::{LogState, TurnLog, decode_turns};
use crate::peer::Failure;
use crate::peer::event::EventQueue;
use crate::peer::report::Stats;
use crate::peer::uplink::ToHost;
use crate::time::Time;
use crate::wire::{ActionQueue, Body, EpochStarted, Message, PacketHeader, Part, Turns};

/// No match has this many turns, so sums of turn numbers below it cannot overflow.
const MAX_TURNS: u64 = 1 << 40;

/// Messages.
impl Follower {
    pub fn take_message(
        &mut self,
        now: Time,
        message: Message,
        (link, out): (&mut Link, &mut ActionQueue),
        events: &mut EventQueue,
        stats: &mut Stats,
    ) -> Result<(), Failure> {
        let host = &mut ToHost { conn: Some(link.conn), out };
        let Self { copy, sim, .. } = self;
        match message {
            Message::StartEpoch(number) => {
                let status = self.voter.promise(number, &copy.log, sim.is_awaiting_start());
                host.send(&Message::LogStatus(status));
                self.epoch.take_if(|epoch| epoch.number != number);
                self.disconnect();
            }
            Message::FetchTurns(from) => {
                host.send(&Message::Turns(copy.log.run(copy.log.batch(from..u64::MAX))));
            }
            Message::EpochStarted(started) => {
                self.align_log(now, &started, events, stats)?;
                self.enter_epoch(&started, host, events);
                link.hurry();
            }
            Message::Bulk(epoch, part) => {
                link.receive_bulk();
                if self.is_admitted_to(epoch) {
                    self.take_part(now, part, stats);
                }
            }
            Message::Backfilled(turns, checksums) => {
                let before = copy.log.missing();
                if !copy.log.backfill(&turns, &checksums) {
                    return Err(Failure::protocol("its earlier turns do not lead to its snapshot"));
                } else if copy.log.missing() != before {
                    self.ask_for_backfill(host);
                }
            }
            Message::SnapshotRequest(None) => sim.transfer.offer(sim.checkpoints.share(), host),
            Message::SnapshotRequest(Some(turns)) => sim.transfer.want_after(turns),
            Message::ChunkAck(bytes) => sim.transfer.continue_upload(bytes, host),
            Message::Snapshot { state, checksum, size } => {
                sim.transfer.begin_download(&state, (checksum, size), copy.config())?;
                if sim.is_awaiting_start() && state.turns() > copy.log.turns() {
                    copy.log = TurnLog::new(*state);
                    self.note_new_head();
                }
                self.take_chunk(&[], host);
            }
            Message::Chunk(chunk) => self.take_chunk(&chunk, host),
            Message::NoSnapshot => sim.do_without_snapshot(),
            Message::WrongChecksum { round, turn, is_proven } => {
                sim.await_repair(round, turn, is_proven);
            }
            Message::Rerun(round) => sim.rerun(round),
            Message::Desync { turn, seat, decided, fields } => {
                let (player, fields) = (Some(seat), bounded(&fields));
                let report = DesyncReport { turn, player, decided, fields, states: None };
                sim.desyncs.announce(report, events, stats);
            }
            // On a new connection, the host sends no earlier turns until it has revealed them again.
            Message::Reveal { .. } if !self.view.is_redacted() => self.ask_for_backfill(host),
            Message::Reveal { seed, state } => {
                self.jump_to(now, *state, events, stats)?;
                let config = self.copy.config().clone().with_seed(seed);
                self.copy.charter = Arc::new(Charter { config, ..(*self.copy.charter).clone() });
                self.view.state_mut().into_iter().for_each(|view| view.reveal());
                self.ask_for_backfill(host);
            }
            Message::Verdict(chain, verdict) => self.verdict = Some((verdict, chain)),
            _ => return Err(Failure::protocol("a peer takes no such message")),
        }
        Ok(())
    }

    /// Forgets what belongs to the connection. The host asks again for whatever it still needs.
    pub fn disconnect(&mut self) {
        self.channel = None;
        self.sim.forget_host();
    }

    fn is_admitted_to(&self, number: u64) -> bool {
        self.is_admitted() && self.epoch.as_ref().is_some_and(|epoch| epoch.number == number)
    }

    /// Makes the log one that the host's continues: a fork is discarded, and a thin client goes on
    /// from where it is told to.
    fn align_log(
        &mut self,
        now: Time,
        started: &EpochStarted,
        events: &mut EventQueue,
        stats: &mut Stats,
    ) -> Result<(), Failure> {
        if started.opening.max(started.turns) >= MAX_TURNS {
            return Err(Failure::protocol("it named an impossible turn"));
        }
        if let Some(state) = started.redacted.as_deref().filter(|_| self.view.is_redacted()) {
            self.jump_to(now, state.clone(), events, stats)?;
        }
        if let View::State(view) = &mut self.view {
            view.open_stream();
            return Ok(());
        }
        let common = self.copy.log.common_turns(&started.epochs).ok_or(Failure::Forked)?;
        if common < self.copy.log.turns() {
            self.copy.log.truncate(common);
            self.voter.note_truncated();
            self.epoch = None;
            stats.counts.rollbacks += u64::from(self.sim.discard_from(common, &self.copy));
        }
        Ok(())
    }

    /// Replaces a thin client's log with one that goes on from `state`.
    fn jump_to(
        &mut self,
        now: Time,
        state: LogState,
        events: &mut EventQueue,
        stats: &mut Stats,
    ) -> Result<(), Failure> {
        if !state.fits(self.copy.config()) {
            return Err(Failure::protocol("its log does not fit the match"));
        }
        self.play_redacted(now, u64::MAX, events, stats);
        (self.sim.playhead.turn, stats.counts.turns) = (state.turns(), state.turns());
        self.copy.log = TurnLog::new(state);
        self.view.state_mut().into_iter().for_each(|view| view.forget_log());
        if self.copy.seat.is_some() {
            self.outbox.resume_at(self.copy.sealed_items(), stats);
        }
        Ok(())
    }

    fn enter_epoch(
        &mut self,
        started: &EpochStarted,
        host: &mut ToHost<'_>,
        events: &mut EventQueue,
    ) {
        self.voter.enter_epoch(started);
        self.announcements.set_delay(started.delay_ms, events);
        let is_new = self.epoch.as_ref().is_none_or(|epoch| epoch.number != started.epoch);
        if is_new {
            let turns = self.copy.log.turns();
            self.epoch = Some(CurrentEpoch::new(started.epoch, started.opening, turns));
            self.mesh.restart_batches();
        }
        match &mut self.view {
            View::Lockstep(pacer) => pacer.forget_lateness(),
            View::Rollback(clock) if is_new => {
                let has_gone_back = clock.restart(started.opening, &self.copy);
                if has_gone_back {
                    self.outbox.bring_forward(started.opening);
                }
            }
            View::Rollback(_) | View::State(_) => {}
        }
        self.channel = Some(HostChannel::new(started.checked));
        self.copy.host_turns = started.turns;
        self.sim.join(started.turns * self.copy.ticks_per_turn(), started.snapshot_follows);
        self.note_new_head();
        self.ask_for_backfill(host);
        self.sim.send_final_report(host);
    }

    fn take_chunk(&mut self, chunk: &[u8], host: &mut ToHost<'_>) {
        let Some(snapshot) = self.sim.transfer.take_chunk(chunk, host) else { return };
        let is_joining = self.sim.is_awaiting_start();
        self.sim.take_snapshot(snapshot);
        if is_joining {
            self.ask_for_backfill(host);
        }
    }

    /// Asks for the turns that a snapshot skipped, once the snapshot itself has arrived.
    fn ask_for_backfill(&self, host: &mut ToHost<'_>) {
        let may_ask = !self.sim.transfer.is_downloading() && !self.view.is_redacted();
        if let Some(missing) = self.copy.log.missing().filter(|_| may_ask) {
            host.send(&Message::Backfill(missing.start, missing.end));
        }
    }
}

/// Datagrams, and the turns that they bring.
impl Follower {
    pub fn take_datagram(
        &mut self,
        now: Time,
        body: Body,
        is_newest: bool,
        link: &mut Link,
        stats: &mut Stats,
    ) {
        let PacketHeader::Host(header) = body.header else { return };
        if !self.is_admitted_to(body.epoch) || header.turns >= MAX_TURNS {
            return;
        }
        if link.clock.take_step() {
            self.view.note_clock_step();
        }
        if let Some(channel) = self.channel.as_mut().filter(|_| is_newest) {
            channel.take_schedule(&header);
            if let View::State(view) = &mut self.view {
                view.follow_schedule(now, &header, &self.copy, link);
            }
        }
        // The turns come last and are taken first, because the host's entries follow on from them.
        let (mut has_gap, mut previews, mut unconfirmed) = (false, Vec::new(), 0);
        for part in body.parts.into_iter().rev() {
            match part {
                Part::Preview(preview) => previews.push(preview),
                Part::Unconfirmed(turns) => unconfirmed = turns,
                part => has_gap |= self.take_part(now, part, stats),
            }
        }
        if let Some(channel) = self.channel.as_mut().filter(|_| is_newest) {
            let is_this_round = header.round == self.sim.checksums.round();
            link.set_gap(has_gap);
            channel.batches.ack(header.ack);
            if is_this_round {
                channel.ack_checksums(&header);
            }
            self.copy.host_turns = header.turns;
            self.settle(header.turns.saturating_sub(header.unsettled));
            if is_this_round {
                self.sim.take_verified(header.verified, unconfirmed, &mut self.copy.log);
            }
        }
        if let (View::Rollback(clock), Some(epoch)) = (&mut self.view, &mut self.epoch) {
            let head = &self.copy.log.head;
            for preview in previews.into_iter().filter(|_| head.turns() == header.turns) {
                epoch.take_preview(head, preview, is_newest);
            }
            if is_newest && header.turns > epoch.opening {
                let frontier = self.sim.playhead.frontier;
                stats.stall += clock.follow_schedule(now, &header, frontier, &self.copy, link);
            }
        }
    }

    /// Returns whether the part left a gap.
    fn take_part(&mut self, now: Time, part: Part, stats: &mut Stats) -> bool {
        match (part, &mut self.view, &mut self.epoch) {
            (Part::Turns(turns), ..) if turns.first > self.copy.log.turns() => return true,
            (Part::Turns(turns), ..) => self.take_turns(now, turns, stats),
            (Part::HostEntries(run), _, Some(epoch)) => return epoch.take_host_entries(run),
            (Part::State(packet), View::State(view), _) => {
                view.take_packet(now, packet, &self.copy)
            }
            _ => {}
        }
        false
    }

    fn take_turns(&mut self, now: Time, mut turns: Turns, stats: &mut Stats) {
        let (before, was_paused) = (self.copy.log.turns(), self.copy.roster().paused);
        let is_first = matches!(&self.view, View::Lockstep(pacer) if pacer.due().is_none());
        self.copy.log.skip_known(&mut turns);
        let mut end = turns.first;
        for turn in decode_turns(&turns) {
            end += 1;
            if turn.number() == self.copy.log.turns() && !self.copy.log.has_ended() {
                self.append(now, &turn, stats);
            }
        }
        let copy = &self.copy;
        if let Some(mac) = turns.mac.filter(|_| end == copy.log.turns()) {
            self.voter.note_mac(end, mac);
        }
        if let View::Lockstep(pacer) = &mut self.view
            && copy.log.turns() > before
        {
            if is_first && copy.is_awaited() {
                pacer.put_off(copy.input_delay());
            }
            // Under rollback, the turn that opens an epoch is sealed well ahead of the schedule.
            let is_early = copy.settings().rolls_back()
                && self.epoch.as_ref().is_none_or(|epoch| before <= epoch.opening);
            let sealed = self.channel.as_ref().and_then(|it| it.sealing_time(before, copy));
            if let Some(sealed) = sealed.filter(|_| !was_paused && !is_early) {
                pacer.add_lateness(now - sealed, copy);
            }
        }
    }

    /// Adds the next turn to the log.
    pub(super) fn append(&mut self, now: Time, turn: &Turn, stats: &mut Stats) {
        if let View::Lockstep(pacer) = &mut self.view {
            stats.stall += pacer.note_arrival(now, self.sim.playhead.frontier, &self.copy);
        }
        self.copy.log.push(turn);
        if let View::Rollback(clock) = &mut self.view {
            clock.note_sealed(now, &self.copy);
        }
        self.note_new_head();
    }

    fn note_new_head(&mut self) {
        let Some(epoch) = &mut self.epoch else { return };
        if self.copy.log.has_ended() {
            self.voter.note_ended_in(epoch.number);
        }
        epoch.catch_up(&self.copy);
    }

    /// Makes this many turns final, and forgets the items that need never be sent again.
    pub fn settle(&mut self, turns: u64) {
        self.copy.log.settle(turns);
        self.voter.note_settled(&self.copy);
        let (copy, settled) = (&self.copy, &self.copy.log.settled);
        if let Some(seat) = copy.seat_in(settled) {
            let items = settled.items_of(seat, Some(copy.session));
            let safe = self.view.state_mut().map_or(items, |view| view.journalled(items, copy));
            self.outbox.forget_before(safe);
        }
    }
}

/// The connections of a mesh.
impl Follower {
    pub fn accept_neighbor(&mut self, link: Link, seat: Option<SeatId>, out: &mut ActionQueue) {
        self.mesh.accept(link, seat, &self.copy, out);
    }

    pub fn take_mesh_event(
        &mut self,
        now: Time,
        conn: ConnId,
        event: &ConnEvent<'_>,
        out: &mut ActionQueue,
    ) {
        self.mesh.handle(now, (conn, event), &self.copy, self.epoch.as_mut(), out);
    }

    pub fn leave_mesh(&mut self, out: &mut ActionQueue) {
        self.mesh.leave(out);
    }
}
