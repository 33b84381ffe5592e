//! Who is there, who lags, and who is dropped. The conclusions are entries for the log.

use std::collections::BTreeSet;

use tercio_core::{Entry, LeaveReason, SeatId};

use super::authority::Standings;
use super::clients::{ClientConn, Clients};
use super::decision::Decision;
use super::facts::{Facts, State};
use super::late_join::claim_of;
use super::recovery::MESH_GRACE;
use crate::log::{Presence, Roster};
use crate::time::{Micros, SECOND, Time, from_ms};
use crate::wire::{ClientHeader, Message};

/// A player lags once it has been silent, or held up a turn, for this long.
const LAG: Micros = SECOND;
/// A host that has heard no player for this long blames itself.
const DEAF: Micros = 2 * SECOND;
/// A player also lags once it is this much real time behind.
const BEHIND: Micros = 3 * SECOND;
/// How long spectators have to find the host again, even if the match ends meanwhile.
const SPECTATORS_TIME: Micros = 10 * SECOND;
/// However busy its clients seem, a host stays no longer than this after the verdict.
const MAX_LINGER: Micros = 600 * SECOND;

pub(super) struct Attendance {
    /// By seat.
    players: Vec<Player>,
    heard_anyone: Time,
    lagging: Vec<SeatId>,
    /// The host does not close before this, even with everyone served.
    stays_until: Time,
}

/// A seat's owner, connected or not.
#[derive(Clone, Default)]
struct Player {
    heard: Time,
    /// How much of the time since then the match was paused.
    paused_for: Micros,
    /// When it last showed that it is playing or getting there.
    active: Time,
    /// Since when the next turn has lacked its batch.
    blocking_since: Option<Time>,
    lagging_since: Option<Time>,
    quit_at: Option<Time>,
    /// Whether it has said that it needs nothing more.
    is_served: bool,
    votes_against: BTreeSet<SeatId>,
    is_voted_out: bool,
    is_removed: bool,
}

impl Player {
    fn new(now: Time) -> Self {
        Self { heard: now, active: now, ..Self::default() }
    }

    fn has_quit(&self) -> bool {
        self.quit_at.is_some()
    }

    /// How long it has not been heard, apart from pauses.
    fn silence(&self, now: Time) -> Micros {
        now - self.heard - self.paused_for
    }

    fn blocked_for(&self, now: Time) -> Micros {
        self.blocking_since.map_or(0, |since| now - since)
    }
}

/// What is read to decide who is there.
pub(super) struct Evidence<'a> {
    pub facts: &'a Facts,
    pub clients: &'a Clients,
    /// The roster once all that was decided is in the log.
    pub plan: &'a Roster,
    pub standings: Standings<'a>,
    /// Whether a hosting player hears no majority.
    pub is_isolated: bool,
}

/// What it is told.
impl Attendance {
    pub fn new(now: Time, seats: usize) -> Self {
        let players = vec![Player::new(now); seats];
        Self { players, heard_anyone: now, lagging: Vec::new(), stays_until: now }
    }

    pub fn free_seat(&mut self, now: Time, seat: SeatId) {
        self.players[seat.index()] = Player::new(now);
    }

    pub fn note_connected(&mut self, facts: &Facts, seat: SeatId, is_new_process: bool) {
        self.note_heard(facts, seat);
        let player = &mut self.players[seat.index()];
        player.is_served = false;
        if is_new_process {
            (player.quit_at, player.active) = (None, facts.now);
        }
    }

    /// After a time in which nobody was heard, the others get a moment to come back too.
    pub fn note_heard(&mut self, facts: &Facts, seat: SeatId) {
        if facts.now - std::mem::replace(&mut self.heard_anyone, facts.now) > DEAF {
            let timeout = from_ms(facts.settings().drop_timeout_ms);
            let earliest = facts.now + (2 * DEAF - timeout).min(0);
            for player in &mut self.players {
                player.heard = player.heard.max(earliest);
                player.active = player.active.max(earliest);
            }
        }
        let player = &mut self.players[seat.index()];
        (player.heard, player.paused_for) = (facts.now, 0);
    }

    pub fn note_header(&mut self, now: Time, client: &ClientConn, has_played: bool) {
        let Some(player) = client.seat.map(|seat| &mut self.players[seat.index()]) else { return };
        player.quit_at = player.quit_at.or(client.says(ClientHeader::QUIT).then_some(now));
        if has_played || client.says(ClientHeader::CURRENT) || !client.says(ClientHeader::LOADED) {
            player.active = now;
        }
    }

    pub fn expect_spectators(&mut self, now: Time) {
        self.stays_until = now + SPECTATORS_TIME;
    }

    pub fn note_removal(&mut self, seat: SeatId) {
        self.note_bye(seat);
        self.players[seat.index()].is_removed = true;
    }

    pub fn note_bye(&mut self, seat: SeatId) {
        let player = &mut self.players[seat.index()];
        (player.is_served, player.quit_at) = (true, player.quit_at.or(Some(player.heard)));
    }

    /// Notes which players, in the order of their seats, hold up the next turn.
    pub fn note_blocking(&mut self, now: Time, late: impl Iterator<Item = SeatId>) {
        let mut late = late.peekable();
        for (seat, player) in (0..).map(SeatId).zip(&mut self.players) {
            let since = player.blocking_since.unwrap_or(now);
            player.blocking_since = late.next_if_eq(&seat).map(|_| since);
        }
    }

    /// Does not count against anyone a time in which the host was not listening.
    pub fn forgive(&mut self, gap: Micros) {
        for player in &mut self.players {
            player.heard += gap;
            player.active += gap;
            player.quit_at = player.quit_at.map(|at| at + gap);
            player.blocking_since = player.blocking_since.map(|since| since + gap);
        }
    }

    /// A pause is often called for a player who has crashed, so it does not count against anyone.
    pub fn note_paused_for(&mut self, now: Time, time: Micros) {
        for player in &mut self.players {
            player.paused_for = (player.paused_for + time).min(now - player.heard);
            player.active = (player.active + time).min(now);
        }
    }

    /// Counts a vote to drop a player. One opponent's vote alone must not turn a hiccup into a
    /// victory, so it counts only against a player who has lagged for the away timeout.
    pub fn vote(
        &mut self,
        (by, against): (SeatId, SeatId),
        facts: &Facts,
        plan: &Roster,
    ) -> Result<(), String> {
        let player = self.players.get_mut(against.index()).filter(|_| by != against);
        let Some((since, player)) = player.and_then(|it| Some((it.lagging_since?, it))) else {
            return Err(format!("player {against} is not another player who lags"));
        };
        let voters = plan.seat_ids().filter(|seat| *seat != against && plan.plays(*seat));
        let timeout = facts.settings().away_timeout_ms;
        if voters.clone().count() == 1 && facts.now - since < from_ms(timeout) {
            let seconds = timeout.div_ceil(1_000);
            return Err(format!("one vote drops a player only after {seconds} s of lag"));
        }
        player.votes_against.insert(by);
        let votes = voters.clone().filter(|seat| player.votes_against.contains(seat)).count();
        player.is_voted_out |= 2 * votes > voters.count();
        Ok(())
    }
}

/// What it is asked.
impl Attendance {
    pub fn lagging(&self) -> &[SeatId] {
        &self.lagging
    }

    pub fn has_quit(&self, seat: SeatId) -> bool {
        self.players[seat.index()].has_quit()
    }

    pub fn blocked_for(&self, now: Time, seat: SeatId) -> Micros {
        self.players[seat.index()].blocked_for(now)
    }

    /// Whether a player may still be looking for this host.
    pub fn expects(&self, facts: &Facts, seat: SeatId) -> bool {
        let player = &self.players[seat.index()];
        !player.has_quit() && player.silence(facts.now) < from_ms(facts.settings().give_up_ms)
    }

    /// The players for whom the start waits.
    pub fn still_loading(&self, facts: &Facts, clients: &Clients) -> impl Iterator<Item = SeatId> {
        let owners = facts.charter.iter().flat_map(|charter| &charter.identities);
        let players = (0..).map(SeatId).zip(owners).filter_map(|(seat, it)| it.and(Some(seat)));
        players.filter(|seat| !has_loaded(facts, clients, *seat) && !self.has_quit(*seat))
    }

    /// After the verdict, whether anyone may still need the host. A player whose link is down is
    /// waited for as long as its seat would have been kept.
    pub fn is_anyone_unserved(&self, facts: &Facts, clients: &Clients) -> bool {
        let timeout = from_ms(facts.settings().drop_timeout_ms);
        let may_return = |seat: SeatId| {
            let player = &self.players[seat.index()];
            !player.is_served
                && clients.in_seat(seat).is_none()
                && facts.now - player.heard < timeout
        };
        let is_fetching = |it: &ClientConn| facts.now - it.progressed.max(facts.since) < timeout;
        facts.waited() <= MAX_LINGER
            && (facts.now < self.stays_until
                || facts.roster().voters().any(may_return)
                || clients.iter().any(is_fetching))
    }
}

/// What it decides.
impl Attendance {
    /// Says, for the first turn after loading, who has come and who has not.
    pub fn at_start(&mut self, evidence: &Evidence<'_>) -> Vec<Decision> {
        let (Evidence { facts, clients, plan, .. }, mut entries) = (evidence, Vec::new());
        for (seat, status) in plan.seats().filter(|(_, status)| status.is_player()) {
            entries.extend(clients.in_seat(seat).map(|it| Entry::Session(seat, it.session)));
            let player = &mut self.players[seat.index()];
            (player.heard, player.active) = (facts.now, facts.now);
            if status.votes() && player.is_removed {
                entries.push(Entry::Leave(seat, LeaveReason::Removed));
            } else if status.votes() && player.has_quit() {
                entries.push(Entry::Leave(seat, LeaveReason::Quit));
            } else if status.votes() && !has_loaded(facts, clients, seat) {
                entries.push(Entry::Leave(seat, LeaveReason::NeverLoaded));
            }
        }
        entries.extend(plan.paused.then_some(Entry::Resume(None)));
        entries.into_iter().map(Decision::Log).collect()
    }

    /// Says the same for the first turn after a recovery. Without a majority, nobody else will
    /// come.
    pub fn after_recovery(&mut self, evidence: &Evidence<'_>, is_alone: bool) -> Vec<Decision> {
        let (Evidence { facts, clients, plan, .. }, mut entries) = (evidence, Vec::new());
        for (seat, status) in plan.seats() {
            let client = clients.in_seat(seat);
            entries.extend(client.and_then(|it| claim_of(it, plan)));
            let session = client.map(|it| it.session).filter(|it| Some(*it) != status.session);
            entries.extend(session.map(|session| Entry::Session(seat, session)));
            let is_absent = client.and_then(ClientConn::log_status).is_none();
            let must_catch_up = session.is_some() && facts.epoch.opening > 0;
            let given_up = (is_absent && is_alone).then_some(LeaveReason::TimedOut);
            let reason = self.reason_to_leave(seat, evidence).or(given_up);
            entries.extend(match (status.presence, reason) {
                (Presence::Empty | Presence::Bot | Presence::Left(_), _) => None,
                (_, Some(reason)) => Some(Entry::Leave(seat, reason)),
                (Presence::Here, _) if is_absent || must_catch_up => Some(Entry::Away(seat)),
                (Presence::Here, _) => self.is_overdue(facts, seat).then_some(Entry::Away(seat)),
                _ => None,
            });
            self.players[seat.index()].blocking_since = None;
        }
        entries.into_iter().map(Decision::Log).collect()
    }

    /// Says who has gone away, left, come back or been defeated since the last review.
    pub fn review(&mut self, evidence: &Evidence<'_>) -> Vec<Decision> {
        let Evidence { facts, clients, plan, .. } = evidence;
        if plan.seat_ids().any(|seat| self.has_vanished_from_mesh(facts, clients, seat)) {
            return vec![Decision::StartEpoch { after: facts.epoch.number, grace: MESH_GRACE }];
        }
        let changes = plan.seat_ids().filter_map(|seat| self.change_for(seat, evidence));
        let changes: Vec<_> = changes.collect();
        for change in &changes {
            if let Entry::Join(seat) | Entry::Back(seat) = change {
                self.players[seat.index()].is_voted_out = false;
            }
        }
        changes.into_iter().map(Decision::Log).collect()
    }

    /// Tells everyone who lags, if that has changed.
    pub fn announce(
        &mut self,
        facts: &Facts,
        clients: &Clients,
        plan: &Roster,
    ) -> Option<Decision> {
        let lags = |seat: &SeatId| {
            let player = &self.players[seat.index()];
            let blocked_for = player.blocked_for(facts.now) - facts.period();
            match plan.presence(*seat) {
                Presence::Here if (facts.now - player.heard).max(blocked_for) > LAG => true,
                Presence::Here => clients.in_seat(*seat).is_some_and(|it| is_behind(facts, it)),
                presence => presence == Presence::Away,
            }
        };
        let lagging: Vec<_> = match facts.state {
            State::Loading if facts.waited() > LAG => self.still_loading(facts, clients).collect(),
            _ if facts.is_playing() => plan.seat_ids().filter(lags).collect(),
            _ => Vec::new(),
        };
        if lagging == self.lagging {
            return None;
        }
        for (seat, player) in (0..).map(SeatId).zip(&mut self.players) {
            if lagging.contains(&seat) {
                player.lagging_since.get_or_insert(facts.now);
            } else {
                (player.lagging_since, player.votes_against) = Default::default();
            }
        }
        self.lagging.clone_from(&lagging);
        Some(clients.broadcast(Message::Lagging(lagging), |_| true))
    }

    /// Some peers of a mesh may hold batches of a vanished player that others lack. So an entry
    /// cannot stop the wait for it; a new epoch must.
    fn has_vanished_from_mesh(&self, facts: &Facts, clients: &Clients, seat: SeatId) -> bool {
        let player = &self.players[seat.index()];
        let is_gone = || clients.in_seat(seat).is_none() || player.blocked_for(facts.now) > LAG;
        facts.settings().is_mesh()
            && player.blocking_since.is_some()
            && (self.is_overdue(facts, seat)
                || player.is_voted_out
                || (player.has_quit() && is_gone()))
    }

    fn is_overdue(&self, facts: &Facts, seat: SeatId) -> bool {
        let player = &self.players[seat.index()];
        player.silence(facts.now).max(player.blocked_for(facts.now))
            > from_ms(facts.settings().away_timeout_ms)
    }

    fn reason_to_leave(&self, seat: SeatId, evidence: &Evidence<'_>) -> Option<LeaveReason> {
        let (player, now) = (&self.players[seat.index()], evidence.facts.now);
        if player.is_removed {
            Some(LeaveReason::Removed)
        } else if evidence.standings.is_struck_out(seat) {
            Some(LeaveReason::Desynced)
        } else if player.has_quit() {
            (!self.has_outlasted_all(seat, evidence.facts)).then_some(LeaveReason::Quit)
        } else if player.is_voted_out {
            Some(LeaveReason::VotedOut)
        } else if evidence.is_isolated {
            // It may be the host that is cut off, and its game must not be told of a victory.
            None
        } else {
            let settings = evidence.facts.settings();
            let is_away = evidence.plan.presence(seat) == Presence::Away;
            let silence = player.silence(now).max(if is_away { now - player.active } else { 0 });
            // A relay that hears nobody may be the one who is cut off, and waits as its players do.
            let is_deaf = now - self.heard_anyone > DEAF
                && !evidence.plan.voters().any(|it| self.has_outlasted_all(it, evidence.facts));
            (silence > from_ms(settings.drop_timeout_ms)
                && (silence > from_ms(settings.give_up_ms) || !is_deaf))
                .then_some(LeaveReason::TimedOut)
        }
    }

    /// Whether a player has quit a relay's match after all the others had fallen silent. A game may
    /// give the win to whoever leaves last, so the log waits until they have come back or are dropped.
    fn has_outlasted_all(&self, seat: SeatId, facts: &Facts) -> bool {
        let player = &self.players[seat.index()];
        let rivals =
            facts.roster().voters().filter(|it| !facts.roster().statuses[it.index()].retired);
        let others = rivals.map(|it| &self.players[it.index()]).filter(|it| !it.has_quit());
        let last_heard = others.map(|it| it.heard).max();
        facts.own_seat().is_none()
            && player.quit_at.zip(last_heard).is_some_and(|(quit, heard)| quit - heard > LAG)
    }

    fn change_for(&self, seat: SeatId, evidence: &Evidence<'_>) -> Option<Entry> {
        let Evidence { facts, clients, plan, .. } = evidence;
        let is_awaited_by_mesh = facts.settings().is_mesh() && plan.plays(seat);
        match (plan.presence(seat), self.reason_to_leave(seat, evidence)) {
            (Presence::Empty, _) => None,
            _ if plan.is_expelled(seat) => None,
            (Presence::Bot | Presence::Left(_), Some(LeaveReason::Quit)) => None,
            (Presence::Bot, Some(LeaveReason::Desynced | LeaveReason::Removed)) => None,
            (Presence::Left(_), Some(why @ (LeaveReason::Desynced | LeaveReason::Removed))) => {
                Some(Entry::Leave(seat, why))
            }
            (Presence::Bot | Presence::Left(_), _) => self.change_for_leaver(seat, evidence),
            // One who quits or is expelled closes its batches until the log says so.
            (_, Some(why @ (LeaveReason::Quit | LeaveReason::Desynced))) => {
                Some(Entry::Leave(seat, why))
            }
            (_, Some(why)) if !is_awaited_by_mesh => Some(Entry::Leave(seat, why)),
            (Presence::Away, _) => self.is_back(facts, clients, seat).then_some(Entry::Back(seat)),
            _ if self.is_overdue(facts, seat) && !is_awaited_by_mesh => Some(Entry::Away(seat)),
            _ => (plan.plays(seat) && clients.seat_says(seat, ClientHeader::DEFEATED))
                .then_some(Entry::Retire(seat)),
        }
    }

    /// A game may count leaving as a defeat. So a player who returns first runs the turn in which it
    /// left, and then either plays again or only watches. So does one who has claimed a bot's seat.
    fn change_for_leaver(&self, seat: SeatId, evidence: &Evidence<'_>) -> Option<Entry> {
        let Evidence { facts, clients, plan, standings, .. } = evidence;
        let client = clients.in_seat(seat)?;
        let knows_its_fate = !facts.roster().statuses[seat.index()].votes()
            && standings.turns_run_by(client) >= facts.log.head.last_leave;
        let is_retired = plan.statuses[seat.index()].retired;
        if !knows_its_fate || is_retired || !self.is_back(facts, clients, seat) {
            None
        } else if standings.is_defeated(seat, client) {
            Some(Entry::Retire(seat))
        } else {
            (!client.says(ClientHeader::SEEMS_DEFEATED)).then_some(Entry::Join(seat))
        }
    }

    /// Whether a player who was away or had left can take part again without holding anyone up.
    fn is_back(&self, facts: &Facts, clients: &Clients, seat: SeatId) -> bool {
        let needs_pace = facts.settings().waits()
            || self.players[seat.index()].is_voted_out
            || facts.roster().presence(seat) == Presence::Bot;
        clients.in_seat(seat).is_some_and(|client| {
            client.says(if needs_pace { ClientHeader::CURRENT } else { ClientHeader::LOADED })
                && client.link.is_sound(facts.now, LAG / 2)
                && !(needs_pace && is_behind(facts, client))
                && facts.roster().session(seat) == Some(client.session)
        })
    }
}

/// Whether a seat's player has its state ready for the first turn to be sealed.
fn has_loaded(facts: &Facts, clients: &Clients, seat: SeatId) -> bool {
    clients.in_seat(seat).is_some_and(|client| {
        client.says(ClientHeader::LOADED) && client.header.played() >= facts.epoch.opening
    })
}

fn is_behind(facts: &Facts, client: &ClientConn) -> bool {
    let unplayed = facts.log.turns().saturating_sub(client.header.played());
    client.header.turns > 0 && unplayed > (BEHIND / facts.period()) as u64 + 2
}

#[cfg(test)]
mod tests;
