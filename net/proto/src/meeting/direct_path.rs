//! Finding a direct path to one other player, and noticing when it fails.

use std::collections::VecDeque;
use std::net::SocketAddr;

use super::Introduction;
use super::packet::{self, Probe, ProbeKind, key_id};
use crate::time::{MS, Micros, SECOND, Time};

/// How often a path that works is pinged: while it carries packets, and while it is only kept open.
const BUSY_INTERVAL: Micros = 500 * MS;
const IDLE_INTERVAL: Micros = 3 * SECOND;
/// How soon an unanswered ping is repeated at first. While no path works, the wait grows up to the
/// second value, which is well within the 30 s for which routers keep a mapping.
const RETRY_INTERVAL: Micros = 100 * MS;
const LONGEST_RETRY_INTERVAL: Micros = 10 * SECOND;
/// A path has failed when no ping is answered for this long beyond two round trips.
const PING_TIMEOUT: Micros = 500 * MS;
/// Once a path works, all addresses are pinged this many times more, in case a better one was lost.
const FURTHER_ROUNDS: u8 = 3;
const MAX_LEARNED_ADDRESSES: usize = 2;
const MAX_PINGS: usize = 128;

pub(super) struct DirectPath {
    introduction: Introduction,
    /// The [`key_id`] in the other player's packets.
    pub sender: u32,
    /// Where its latest pings came from, if the relay did not name those addresses. A symmetric
    /// router uses another port for each destination.
    learned: VecDeque<SocketAddr>,
    state: PathState,
    /// The serial, the address and the time of the latest pings.
    pings: VecDeque<(u64, SocketAddr, Time)>,
    serial: u64,
    newest_serial: u64,
    pinged_at: Time,
    used_at: Time,
}

enum PathState {
    Searching {
        since: Time,
        /// The address that worked last, if any did.
        former: Option<SocketAddr>,
    },
    Working {
        address: SocketAddr,
        round_trip: Micros,
        /// When the oldest ping left that is still unanswered.
        awaited_since: Option<Time>,
        further_rounds: u8,
    },
}

impl DirectPath {
    /// `serial` is above that of any ping which this process has sent.
    pub fn new(now: Time, introduction: Introduction, serial: u64) -> Self {
        Self {
            sender: key_id(&introduction.receive_key),
            introduction,
            learned: VecDeque::new(),
            state: PathState::Searching { since: now, former: None },
            pings: VecDeque::new(),
            serial,
            newest_serial: 0,
            pinged_at: Time::LONG_AGO,
            used_at: Time::LONG_AGO,
        }
    }

    /// Takes a later introduction. Returns it if it is to another process, which needs a new path.
    pub fn update(&mut self, now: Time, introduction: Introduction) -> Option<Introduction> {
        if introduction.send_key != self.introduction.send_key {
            return Some(introduction);
        } else if introduction != self.introduction {
            (self.introduction, self.pinged_at) = (introduction, Time::LONG_AGO);
            match &mut self.state {
                PathState::Searching { since, .. } => *since = now,
                PathState::Working { further_rounds, .. } => *further_rounds = FURTHER_ROUNDS,
            }
        }
        None
    }

    pub fn works(&self) -> bool {
        matches!(self.state, PathState::Working { .. })
    }

    /// A payload as a packet for the address that works, or that last did.
    pub fn wrap(&mut self, now: Time, payload: &[u8]) -> Option<(SocketAddr, Vec<u8>)> {
        self.used_at = now;
        let address = match self.state {
            PathState::Searching { former, .. } => former?,
            PathState::Working { address, .. } => address,
        };
        Some((address, packet::direct(&self.introduction.send_key, payload)))
    }

    pub fn next_ping(&self) -> Time {
        let wait = match self.state {
            PathState::Searching { since, .. } => ((self.pinged_at.max(since) - since) / 4)
                .clamp(RETRY_INTERVAL, LONGEST_RETRY_INTERVAL),
            PathState::Working { further_rounds: 1.., .. } => RETRY_INTERVAL,
            PathState::Working { awaited_since: Some(since), round_trip, .. } => {
                RETRY_INTERVAL + if since == self.pinged_at { round_trip } else { 0 }
            }
            _ if self.pinged_at - self.used_at < BUSY_INTERVAL => BUSY_INTERVAL,
            _ => IDLE_INTERVAL,
        };
        self.pinged_at + wait
    }

    /// The pings that are due.
    pub fn ping(&mut self, now: Time) -> Vec<(SocketAddr, Vec<u8>)> {
        if now < self.next_ping() {
            return Vec::new();
        }
        if let PathState::Working { address, round_trip, awaited_since: Some(since), .. } =
            self.state
            && now - since > 2 * round_trip + PING_TIMEOUT
        {
            self.state = PathState::Searching { since: now, former: Some(address) };
        }
        let mut addresses: Vec<_> =
            self.introduction.addresses.iter().chain(&self.learned).copied().collect();
        if let PathState::Working { address, awaited_since, further_rounds, .. } = &mut self.state {
            addresses.retain(|other| *further_rounds > 0 && other != address);
            addresses.push(*address);
            awaited_since.get_or_insert(now);
            *further_rounds = further_rounds.saturating_sub(1);
        }
        self.pinged_at = now;
        self.pings.drain(..self.pings.len().saturating_sub(MAX_PINGS));
        let ping = |address| {
            self.serial += 1;
            self.pings.push_back((self.serial, address, now));
            (address, self.probe(ProbeKind::Ping, self.serial))
        };
        addresses.into_iter().map(ping).collect()
    }

    /// Takes in the other player's probe. Returns the answer to a ping.
    pub fn receive(
        &mut self,
        now: Time,
        source: SocketAddr,
        (probe, bytes): (Probe, &[u8]),
    ) -> Option<Vec<u8>> {
        match probe.kind {
            _ if !probe.is_authentic(bytes, &self.introduction.receive_key) => None,
            ProbeKind::Ping => {
                // One that is not the newest may be a copy, sent from a forged address.
                if probe.serial > self.newest_serial {
                    self.newest_serial = probe.serial;
                    self.learn(source);
                }
                self.knows(source).then(|| self.probe(ProbeKind::Pong, probe.serial))
            }
            _ => {
                let place = self.pings.iter().position(|(serial, ..)| *serial == probe.serial)?;
                let (_, address, sent) = self.pings.remove(place)?;
                self.note_answer(address, now - sent);
                None
            }
        }
    }

    fn probe(&self, kind: ProbeKind, serial: u64) -> Vec<u8> {
        let key = &self.introduction.send_key;
        Probe { kind, sender: key_id(key), serial, cookie: 0 }.encode(key)
    }

    fn knows(&self, address: SocketAddr) -> bool {
        self.introduction.addresses.contains(&address) || self.learned.contains(&address)
    }

    /// A ping that gets in has opened its sender's router, so one back is worth sending at once.
    fn learn(&mut self, source: SocketAddr) {
        if !self.knows(source) {
            self.learned.truncate(MAX_LEARNED_ADDRESSES - 1);
            self.learned.push_front(source);
        }
        if !self.works() {
            self.pinged_at = Time::LONG_AGO;
        }
    }

    fn note_answer(&mut self, answered: SocketAddr, took: Micros) {
        let further_rounds = match self.state {
            PathState::Searching { .. } => FURTHER_ROUNDS,
            PathState::Working { address, round_trip, further_rounds, .. } => {
                if answered != address && took >= round_trip * 3 / 4 {
                    return;
                }
                further_rounds
            }
        };
        let (address, round_trip) = (answered, took);
        self.state =
            PathState::Working { address, round_trip, awaited_since: None, further_rounds };
    }
}
