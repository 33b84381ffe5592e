//! When turns are due on the host's clock.
//!
//! Under rollback the schedule also says when each tick is shown, and all players keep to it. The
//! host then waits for a late batch until the other players' windows run out.

use tercio_core::SeatId;

use super::clients::Clients;
use super::facts::Facts;
use crate::config::SealingRule;
use crate::time::{MS, Micros, SECOND, Time, from_ms};

/// A host that has fallen further behind its clock than this does not hurry to make it up.
const MAX_ARREARS: Micros = 500 * MS;
/// How far players whose batches come early may get ahead of the match's speed.
const HEAD_START: Micros = 2 * SECOND;
/// A player who has been silent for this long is given no more time than the schedule's.
const SILENCE: Micros = SECOND;
/// The longest that the first tick is put off, so that all players show it together.
const MAX_LEAD_IN: Micros = 500 * MS;

pub(super) struct Schedule {
    /// When the last turn was due. Under rollback that is when the players show it.
    pub last_due: Time,
    /// Where turns wait for batches, the earliest that the next may be sealed.
    earliest: Time,
}

impl Schedule {
    pub fn new(now: Time) -> Self {
        Self { last_due: now, earliest: now + -HEAD_START }
    }

    /// When the clock next allows a turn.
    pub fn next_turn(&self, facts: &Facts) -> Time {
        let has_players = facts.roster().bot_runner().is_some();
        match facts.settings().sealing_rule() {
            SealingRule::OnTime => self.last_due + facts.period(),
            _ if has_players => self.earliest,
            _ => self.last_due + facts.period(),
        }
    }

    /// Whether the next turn is due, and would wait for a late player however long that takes.
    pub fn waits_without_deadline(&self, facts: &Facts) -> bool {
        matches!(facts.settings().sealing_rule(), SealingRule::AllBatches | SealingRule::Mesh)
            && self.next_turn(facts) <= facts.now
    }

    /// When the next turn is sealed without the batches of the `late` players, if it ever is: as
    /// late as lets it reach the others before they must stand still.
    pub fn deadline(
        &self,
        facts: &Facts,
        clients: &Clients,
        late: impl Iterator<Item = SeatId>,
    ) -> Option<Time> {
        let window = window(facts);
        let grace = |seat| match clients.in_seat(seat).map(|it| facts.now - it.link.heard) {
            Some(silence) if silence <= SILENCE.max(2 * window) => {
                window - slowest_link(facts, clients, Some(seat)).min(window / 2)
            }
            _ => 0,
        };
        match facts.settings().sealing_rule() {
            SealingRule::OnTime => Some(Time::LONG_AGO),
            rule => match late.map(grace).max() {
                None => Some(Time::LONG_AGO),
                Some(grace) => {
                    (rule == SealingRule::Deadline).then(|| self.last_due + facts.period() + grace)
                }
            },
        }
    }

    /// Moves on to the turn that is about to join the log.
    pub fn advance(&mut self, facts: &Facts, clients: &Clients) {
        let (now, settings, roster) = (facts.now, facts.settings(), facts.roster());
        let on_time = self.last_due + facts.period();
        self.last_due = if roster.paused {
            now + lead_in(facts, clients)
        } else if !settings.rolls_back() {
            if (now - on_time).abs() > MAX_ARREARS { now } else { on_time }
        } else if now - on_time <= window(facts) + MAX_ARREARS {
            on_time
        } else if settings.sealing_rule() == SealingRule::Deadline {
            now
        } else {
            // The players who waited stand at the far end of their windows.
            now + -window(facts)
        };
        let delay = facts.config.tick_period(roster.speed) * Micros::from(roster.delay);
        self.earliest = (self.earliest + facts.period() * 3 / 4).max(now + -(HEAD_START + delay));
    }

    /// Starts the clock, once an epoch's first turn has joined the log.
    pub fn start(&mut self, facts: &Facts, clients: &Clients) {
        self.last_due = facts.now + lead_in(facts, clients);
    }
}

/// The real time that the rollback window stands for.
fn window(facts: &Facts) -> Micros {
    facts.period() * Micros::from(facts.settings().window_ticks)
}

/// How long after the start, or a pause, the next tick is due.
fn lead_in(facts: &Facts, clients: &Clients) -> Micros {
    match facts.settings().rolls_back() {
        true => (2 * slowest_link(facts, clients, None)).min(MAX_LEAD_IN),
        false => 0,
    }
}

/// How long the slowest of the players, apart from one, takes to hear from here.
fn slowest_link(facts: &Facts, clients: &Clients, apart_from: Option<SeatId>) -> Micros {
    let counts = |seat| facts.roster().plays(seat) && Some(seat) != apart_from;
    let others = clients.iter().filter(|client| client.seat.is_some_and(counts));
    from_ms(others.map(|client| client.header.need_ms).max().unwrap_or(0).into())
}

#[cfg(test)]
mod tests {
    use super::super::fixture::{clients, facts};
    use super::*;
    use crate::config::{Late, Settings, SyncMode};

    #[test]
    fn a_late_player_is_waited_for_as_the_sealing_rule_says() {
        let deadline = |change: fn(&mut Settings)| {
            let facts = facts(2, change);
            Schedule::new(facts.now).deadline(&facts, &clients(2), [SeatId(1)].into_iter())
        };
        assert_eq!(deadline(|_| {}), Some(Time::LONG_AGO));
        assert_eq!(deadline(|it| it.late = Late::Wait), None);
        // The turn's own 50 ms, and a window of twelve more.
        assert_eq!(deadline(|it| it.sync = SyncMode::Rollback), Some(Time::from_micros(650_000)));
    }
}
