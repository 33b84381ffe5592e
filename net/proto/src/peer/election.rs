//! Finding a host when the hosting player is gone: probe the others, follow one who has a host, or
//! stand for host when a majority has none. Players who find no majority abandon the match.
//!
//! The log is safe even if an election goes wrong, because a candidate whom no majority answers
//! seals nothing.

use std::collections::BTreeMap;

use tercio_core::{SeatId, decode_named};

use super::address_book::AddressBook;
use super::dialer::Dialer;
use crate::config::MatchId;
use crate::driver::{ConnEvent, ConnId};
use crate::handshake::{Hello, PeerStatus, Reply};
use crate::log::TurnLog;
use crate::time::{MS, Micros, SECOND, Time};
use crate::wire::ActionQueue;

const PROBE_INTERVAL: Micros = 200 * MS;
/// A peer's status is taken to hold for this long.
pub(super) const FRESH: Micros = 1_500 * MS;
/// A probe's connection is replaced after this long without an answer.
const PROBE_TIMEOUT: Micros = 3 * SECOND;
/// Each candidate gives the one in the seat before it this long to stand.
const STAGGER: Micros = 1_500 * MS;
/// Nobody gives up or plays on alone within this time of hearing that the match goes on elsewhere.
const GRACE: Micros = 10 * SECOND;

pub(super) struct Election {
    id: MatchId,
    /// What its probes say of this player's [heir](super::Bookmark).
    heir: Option<SeatId>,
    /// The hosting player, if it has restarted and names this one its heir, and when it last did.
    named_by: Option<(SeatId, Time)>,
    probes: BTreeMap<SeatId, Probe>,
    probed_at: Time,
    /// Since when this player could have stood for host.
    could_stand: Option<Time>,
    heard_of_play: Time,
}

#[derive(Default)]
struct Probe {
    dialer: Dialer,
    /// The connection, and when it last showed life.
    conn: Option<(ConnId, Time)>,
    status: Option<(PeerStatus, Time)>,
}

/// What an election must know of the peer that holds it.
pub(super) struct Elector<'a> {
    pub seat: Option<SeatId>,
    pub status: PeerStatus,
    pub role: ElectorRole,
    pub log: &'a TurnLog,
    /// Whether it would follow a host that has no majority, and whether it would be one.
    pub follows_minority: bool,
    pub goes_alone: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ElectorRole {
    Guest,
    /// It has stood for host, and its host is collecting the players' turns.
    Candidate,
    Host,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Choice {
    /// Join the player in this seat, who hosts.
    Follow(SeatId),
    /// Take the match over from this seat, with an epoch above the one that was `promised`.
    Stand { seat: SeatId, promised: u64 },
}

impl Election {
    pub fn new(id: MatchId, heir: Option<SeatId>, others: impl Iterator<Item = SeatId>) -> Self {
        Self {
            id,
            heir,
            named_by: None,
            probes: others.map(|seat| (seat, Probe::default())).collect(),
            probed_at: Time::LONG_AGO,
            could_stand: None,
            heard_of_play: Time::LONG_AGO,
        }
    }

    /// What the other players have lately said of themselves.
    pub fn statuses(&self, now: Time) -> impl Iterator<Item = (SeatId, &PeerStatus)> + Clone {
        self.probes.iter().filter_map(move |(seat, probe)| {
            let (status, heard) = probe.status.as_ref()?;
            (now - *heard < FRESH).then_some((*seat, status))
        })
    }

    pub fn has_answers(&self, now: Time) -> bool {
        self.statuses(now).next().is_some()
    }

    /// Whether another player has lately said that the match goes on.
    pub fn has_heard_of_play(&self, now: Time) -> bool {
        now - self.heard_of_play <= GRACE
    }

    pub fn note_named_heir(&mut self, now: Time, by: SeatId) {
        self.named_by = Some((by, now));
    }

    pub fn next_probe(&self) -> Time {
        self.probed_at + PROBE_INTERVAL
    }

    /// Probes the others again if that is due. Returns whether it was.
    pub fn probe(&mut self, now: Time, addresses: &AddressBook, out: &mut ActionQueue) -> bool {
        if now < self.next_probe() {
            return false;
        }
        self.probed_at = now;
        for (seat, probe) in &mut self.probes {
            let silent = probe.conn.take_if(|(_, heard)| now - *heard > PROBE_TIMEOUT);
            silent.into_iter().for_each(|(conn, _)| out.close(conn));
            if let Some((conn, _)) = probe.conn {
                out.send_named(conn, &Hello::Probe { id: self.id, heir: self.heir });
            }
            probe.dialer.advance(
                now,
                addresses.target(*seat).filter(|_| probe.conn.is_none()),
                out,
            );
        }
        true
    }

    /// Returns whether the connection was a probe's.
    pub fn handle(
        &mut self,
        now: Time,
        (conn, event): (ConnId, &ConnEvent<'_>),
        addresses: &mut AddressBook,
        out: &mut ActionQueue,
    ) -> bool {
        for probe in self.probes.values_mut() {
            let is_open = probe.conn.is_some_and(|(open, _)| open == conn);
            match event {
                ConnEvent::Connected if probe.dialer.take(conn) => {
                    probe.conn = Some((conn, now));
                    out.send_named(conn, &Hello::Probe { id: self.id, heir: self.heir });
                }
                ConnEvent::Closed | ConnEvent::Refused(_) if probe.dialer.take(conn) => {}
                ConnEvent::Closed if is_open => probe.conn = None,
                ConnEvent::Message(bytes) if is_open => {
                    let status = match decode_named(bytes) {
                        Ok(Reply::Status(status)) => status,
                        Ok(Reply::Probers(players)) => {
                            players.into_iter().for_each(|it| addresses.note_reported_player(it));
                            return true;
                        }
                        _ => return true,
                    };
                    if let Some(((seat, _), remote)) = status.host.zip(status.host_address.clone())
                    {
                        addresses.note_reported(seat, remote);
                    }
                    (probe.conn, probe.status) = (Some((conn, now)), Some((status, now)));
                }
                _ => continue,
            }
            return true;
        }
        false
    }

    pub fn stop(self, out: &mut ActionQueue) {
        for mut probe in self.probes.into_values() {
            probe.dialer.cancel(out);
            probe.conn.into_iter().for_each(|(conn, _)| out.close(conn));
        }
    }

    /// What to do after a round of probes, if anything.
    pub fn choose(&mut self, now: Time, own: &Elector<'_>) -> Option<Choice> {
        let since = self.could_stand.take();
        if let Some(seat) = self.find_host(now, own) {
            return Some(Choice::Follow(seat));
        }
        let seat =
            own.seat.filter(|_| own.status.eligible && own.role != ElectorRole::Candidate)?;
        let same_fork = self.statuses(now).filter(|(_, other)| other.fork == own.status.fork);
        let is_lost =
            |voter| voter == seat || same_fork.clone().any(|(other, it)| other == voter && it.lost);
        let named_by = self.named_by.filter(|(_, at)| now - *at < FRESH).map(|(by, _)| by);
        // A host need not stand again, because its players come back by themselves when they can.
        let has_majority = own.role == ElectorRole::Guest
            && own.log.holds_throughout(|roster| {
                roster.is_majority(is_lost)
                    || (named_by.is_some() && roster.sole_partner_of(seat) == named_by)
            });
        if !has_majority && !own.goes_alone {
            return None;
        }
        let ahead = same_fork.clone().filter(|(other, it)| *other < seat && it.eligible).count();
        let rank = if own.role == ElectorRole::Guest { ahead as Micros } else { 0 };
        let promised = same_fork.map(|(_, it)| it.promised).fold(own.status.promised, u64::max);
        let since = since.unwrap_or(now);
        // One round of probes tells a candidate who else is there.
        if now - since < rank * STAGGER + PROBE_INTERVAL {
            self.could_stand = Some(since);
            return None;
        }
        Some(Choice::Stand { seat, promised })
    }

    /// The newest host that another player names, if this one can follow it.
    fn find_host(&mut self, now: Time, own: &Elector<'_>) -> Option<SeatId> {
        let fork = own.status.fork;
        let may_join =
            |it: &&PeerStatus| it.fork == fork || (own.follows_minority && it.fork > fork);
        let others: Vec<_> = self.statuses(now).map(|(_, other)| other).filter(may_join).collect();
        let own_host = own.status.host.filter(|_| own.role != ElectorRole::Guest);
        let own_epoch = own_host.map(|(_, epoch)| epoch);
        let hosts = others.iter().filter_map(|other| other.host);
        let newer =
            hosts.filter(|(seat, epoch)| Some(*seat) != own.seat && Some(*epoch) > own_epoch);
        let (seat, _) = newer.max_by_key(|(_, epoch)| *epoch)?;
        if others.iter().any(|other| other.is_playing) {
            self.heard_of_play = now;
        }
        Some(seat)
    }
}

#[cfg(test)]
mod tests {
    use super::super::follower::fixture::{at, copy};
    use super::*;

    fn lost() -> PeerStatus {
        PeerStatus {
            promised: 3,
            fork: None,
            host: None,
            host_address: None,
            is_playing: false,
            lost: true,
            eligible: true,
        }
    }

    /// The first choice of the lost player in seat 1 of three, and its time in ms, while the others
    /// keep giving these answers.
    fn first_choice(answers: &[(u16, PeerStatus)]) -> Option<(i64, Choice)> {
        let (log, seat, role) = (&copy(3, |_| {}).log, Some(SeatId(1)), ElectorRole::Guest);
        let own =
            Elector { seat, status: lost(), role, log, follows_minority: false, goes_alone: false };
        let mut election = Election::new([1; 16], None, [SeatId(0), SeatId(2)].into_iter());
        (0..5_000).step_by(100).find_map(|ms| {
            for (seat, status) in answers {
                election.probes.get_mut(&SeatId(*seat))?.status = Some((status.clone(), at(ms)));
            }
            Some((ms, election.choose(at(ms), &own)?))
        })
    }

    #[test]
    fn a_player_stands_only_with_a_majority_and_lets_lower_seats_go_first() {
        let stand = |promised| Choice::Stand { seat: SeatId(1), promised };
        assert_eq!(first_choice(&[]), None);
        assert_eq!(
            first_choice(&[(2, PeerStatus { promised: 8, ..lost() })]),
            Some((200, stand(8)))
        );
        assert_eq!(first_choice(&[(0, lost())]), Some((1_700, stand(3))));
    }

    #[test]
    fn a_player_follows_the_newest_host_of_its_own_fork() {
        let with =
            |seat, epoch, fork| PeerStatus { host: Some((SeatId(seat), epoch)), fork, ..lost() };
        let follow = |seat| Some((0, Choice::Follow(SeatId(seat))));
        assert_eq!(first_choice(&[(0, with(0, 3, None)), (2, with(2, 5, None))]), follow(2));
        assert_eq!(first_choice(&[(0, with(0, 3, None)), (2, with(2, 5, Some(5)))]), follow(0));
    }
}
