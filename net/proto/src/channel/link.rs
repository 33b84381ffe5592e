//! One connection's datagrams: when to send one, what was lost, and what the other end asks for.

use std::collections::VecDeque;

use super::clock::Clock;
use super::packet::PacketBuilder;
use crate::driver::{Action, ConnId, MAX_DATAGRAM};
use crate::time::{MS, Micros, SECOND, Time};
use crate::wire::{ActionQueue, Body, Datagram, Flags, Message, PacketHeader, Pong};

/// The longest that a connection goes without a datagram.
pub(crate) const KEEP_ALIVE: Micros = 250 * MS;
/// On a lossy link, a datagram with new values is followed by so many repeats, called echoes, this
/// far apart.
const ECHOES: u8 = 2;
const ECHO_GAP: Micros = 12 * MS;
/// How long after a datagram its last echo leaves.
pub(crate) const ECHO_SPAN: Micros = ECHO_GAP * ECHOES as Micros;
/// Larger datagrams are not worth echoing: they may be what fills the link.
const MAX_ECHO_BYTES: usize = 500;
/// More datagrams than this lost in a row are an outage, against which echoes do nothing.
const OUTAGE: u64 = 8;
/// So many datagrams lost in a row are a burst, and the link is taken to have more for a while.
const BURST: u64 = 3;
const BURST_MEMORY: Micros = 30 * SECOND;
/// How much is repeated in each datagram of a steady stream, without bursts and with them.
const STEADY_REPEAT_BYTES: usize = 40;
const BURSTY_REPEAT_BYTES: usize = 80;
/// Where a gap is likely and costly, one datagram in this many repeats everything.
const FULL_REPEAT_EVERY: u64 = 4;
/// A link is new for this many datagrams.
const TRIAL: u64 = 100;
const SUSPECT_JITTER: Micros = 10 * MS;
const DEAF_AFTER: Micros = 2 * SECOND;
/// Replies and new commands are gathered for this long, which bounds the rate of datagrams.
const MIN_GAP: Micros = 5 * MS;

/// Where a datagram is expected every `cadence`, how long until one goes with nothing new.
pub(crate) fn brisk_keep_alive(cadence: Micros) -> Micros {
    (cadence * 3 / 2).clamp(2 * MIN_GAP, KEEP_ALIVE)
}

pub(crate) struct Link {
    pub conn: ConnId,
    pub clock: Clock,
    pub heard: Time,
    /// Whether this end measures round trips.
    pub pings: bool,
    sent: Time,
    serial: u64,
    newest_serial: u64,
    /// The last few datagrams that are missing, and when that was noticed.
    losses: VecDeque<(u64, Time)>,
    last_burst: Time,
    pub remote: Flags,
    /// Whether the link is new, and no congestion explains its jitter.
    is_on_trial: bool,
    gap: bool,
    urgent: bool,
    echoes: u8,
    pong: Option<(u8, Time)>,
    pub(super) bulk_sent: u64,
    pub(super) bulk_acked: u64,
    bulk_seen: u64,
}

impl Link {
    pub fn new(now: Time, conn: ConnId, pings: bool) -> Self {
        Self {
            conn,
            clock: Clock::default(),
            heard: now,
            pings,
            sent: Time::LONG_AGO,
            serial: 0,
            newest_serial: 0,
            losses: VecDeque::new(),
            last_burst: Time::LONG_AGO,
            remote: Flags::default(),
            is_on_trial: true,
            gap: false,
            urgent: true,
            echoes: 0,
            pong: None,
            bulk_sent: 0,
            bulk_acked: 0,
            bulk_seen: 0,
        }
    }

    /// Takes in a datagram's header. Returns whether it is the newest so far: the parts of an
    /// older one still count, but its header is out of date.
    pub fn receive(&mut self, now: Time, datagram: &Datagram) -> bool {
        self.heard = now;
        if datagram.serial <= self.newest_serial {
            self.losses.retain(|(serial, _)| *serial != datagram.serial);
            return false;
        }
        if datagram.serial - self.newest_serial <= OUTAGE && self.newest_serial > 0 {
            self.losses.extend((self.newest_serial + 1..datagram.serial).map(|lost| (lost, now)));
            self.losses.drain(..self.losses.len().saturating_sub(OUTAGE as usize));
        }
        if datagram.serial - self.newest_serial > BURST && self.newest_serial > 0 {
            self.last_burst = now;
        }
        self.newest_serial = datagram.serial;
        self.is_on_trial &= datagram.serial < TRIAL && !datagram.flags.has(Datagram::CONGESTED);
        let bulk_acked = datagram.bulk_seen.clamp(self.bulk_acked, self.bulk_sent);
        let new_gap = datagram.flags.has(Datagram::GAP) && !self.remote.has(Datagram::GAP);
        self.urgent |= new_gap || (bulk_acked > self.bulk_acked && bulk_acked == self.bulk_sent);
        (self.remote, self.bulk_acked) = (datagram.flags, bulk_acked);
        if let Some(ping) = datagram.ping {
            self.pong = Some((ping, now));
        }
        if let Some(pong) = datagram.pong {
            self.clock.take_pong(now, pong);
        }
        true
    }

    pub fn receive_bulk(&mut self) {
        self.bulk_seen += 1;
        self.urgent = true;
    }

    /// Notes whether the newest datagram began beyond what has arrived.
    pub fn set_gap(&mut self, gap: bool) {
        self.urgent |= gap && !self.gap;
        self.gap = gap;
    }

    /// Asks for a datagram as soon as the rate allows.
    pub fn hurry(&mut self) {
        self.urgent = true;
    }

    /// Asks for a datagram now.
    pub fn force(&mut self) {
        (self.urgent, self.sent) = (true, Time::LONG_AGO);
    }

    pub fn owes_pong(&self) -> bool {
        self.pong.is_some()
    }

    /// One loss may be chance, and counts briefly. Two make a lossy link. Until it has had the time
    /// to show any, a link that jitters is taken for one.
    fn misses_datagrams(&self, now: Time) -> bool {
        let within = |time| self.losses.iter().filter(|(_, at)| now - *at < time).count();
        let is_suspect = self.is_on_trial && self.clock.jitter() > SUSPECT_JITTER;
        is_suspect || within(5 * SECOND) >= 1 || within(30 * SECOND) >= 2
    }

    /// Whether extra datagrams would only queue.
    pub fn is_congested(&self) -> bool {
        self.clock.is_congested() || self.remote.has(Datagram::CONGESTED)
    }

    /// Whether either direction has lately lost datagrams.
    pub fn is_lossy(&self, now: Time) -> bool {
        self.remote.has(Datagram::LOSSY) || self.misses_datagrams(now)
    }

    /// For a link that has a datagram every `cadence`, and so many unacknowledged `values` of a
    /// sequence: the next datagram repeats them all if they take no more bytes than this.
    pub(super) fn repeat_budget(&self, now: Time, cadence: Micros, values: u64) -> usize {
        let is_out = now - self.heard > cadence * BURST as Micros;
        let is_bursty = self.remote.has(Datagram::BURSTY) || now - self.last_burst < BURST_MEMORY;
        // With a long round trip, a gap would be reported too late.
        let is_at_risk = || is_bursty || (values > 2 * FULL_REPEAT_EVERY && self.is_lossy(now));
        if is_out || (self.serial.is_multiple_of(FULL_REPEAT_EVERY) && is_at_risk()) {
            usize::MAX
        } else if is_bursty {
            BURSTY_REPEAT_BYTES
        } else {
            STEADY_REPEAT_BYTES
        }
    }

    /// Whether datagrams get through in both directions.
    pub fn is_sound(&self, now: Time, silence: Micros) -> bool {
        now - self.heard < silence && !self.remote.has(Datagram::DEAF)
    }

    /// When the next datagram is due, even with nothing new to send.
    pub fn due(&self, keep_alive: Micros) -> Time {
        self.sent
            + if self.urgent {
                MIN_GAP
            } else if self.echoes > 0 {
                ECHO_GAP
            } else if self.pings && self.clock.is_warming_up() {
                40 * MS
            } else {
                keep_alive
            }
    }

    /// Sends a datagram with a body, and before it whatever did not fit.
    pub fn send(
        &mut self,
        now: Time,
        epoch: u64,
        header: PacketHeader,
        packet: PacketBuilder,
        out: &mut ActionQueue,
    ) {
        for part in packet.bulk {
            out.send(self.conn, &Message::Bulk(epoch, part));
        }
        let echoed = packet.has_news
            && packet.cadence.is_none()
            && self.is_lossy(now)
            && !self.is_congested()
            && !packet.flags.has(Datagram::CONGESTED);
        let body = Body { epoch, header, parts: packet.parts };
        let size = self.transmit(now, packet.flags, Some(body), out);
        if echoed && size <= MAX_ECHO_BYTES {
            self.echoes = ECHOES;
        }
    }

    /// Sends a datagram that only keeps the link alive and measured.
    pub fn send_empty(&mut self, now: Time, flags: Flags, out: &mut ActionQueue) {
        self.transmit(now, flags, None, out);
    }

    fn transmit(
        &mut self,
        now: Time,
        flags: Flags,
        body: Option<Body>,
        out: &mut ActionQueue,
    ) -> usize {
        self.serial += 1;
        let datagram = Datagram {
            serial: self.serial,
            flags: flags
                .with(Datagram::LOSSY, self.misses_datagrams(now))
                .with(Datagram::BURSTY, now - self.last_burst < BURST_MEMORY)
                .with(Datagram::GAP, self.gap)
                .with(Datagram::CONGESTED, self.clock.is_congested())
                .with(Datagram::DEAF, now - self.heard > DEAF_AFTER),
            bulk_seen: self.bulk_seen,
            ping: if self.pings { self.clock.ping(now) } else { None },
            pong: self.pong.take().map(|(ping, arrived)| Pong {
                ping,
                held: u32::try_from(now - arrived).unwrap_or(u32::MAX),
                clock: now.as_micros(),
            }),
            body,
        };
        let bytes = datagram.encode();
        let size = bytes.len();
        debug_assert!(size <= MAX_DATAGRAM, "the parts' budgets leave room for the headers");
        out.actions.push_back(Action::Datagram(self.conn, bytes));
        (self.sent, self.urgent, self.echoes) = (now, false, self.echoes.saturating_sub(1));
        size
    }
}
