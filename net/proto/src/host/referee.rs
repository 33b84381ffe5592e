//! The host's referee: calling for it, running it over the log, and letting it go.

use std::panic::{AssertUnwindSafe, catch_unwind};

use tercio_core::{Cancellation, Outcome, StateHash};

use super::decision::Decision;
use super::facts::Facts;
use crate::referee::{Referee, Replication};
use crate::time::{Micros, SECOND, Time};
use crate::wire::checksum_of;

/// A referee that is behind runs this many turns before the network is looked after again: few
/// while players wait for the next turn, and more otherwise.
const TURNS_BETWEEN_SEALS: u64 = 8;
const TURNS_AT_ONCE: u64 = 64;
/// How long a referee on call has to arrive. It may be at work on other matches.
const ARRIVAL_TIME: Micros = 300 * SECOND;
/// How long it then has to catch up. Any other referee has as long once the match has ended.
const CATCH_UP_TIME: Micros = 600 * SECOND;
/// How long it stays after it was last needed.
const STAY: Micros = 30 * SECOND;

const CANCELLED: &str = "the referee was stopped before it had simulated the match";

#[derive(Default)]
pub(super) struct RefereeSlot {
    /// Whether the host gets a referee only when it asks for one.
    is_on_call: bool,
    state: SlotState,
    last_needed: Time,
    /// Once this is set, the match does without a referee.
    pub cancellation: Cancellation,
    /// The last hash and the outcome, once a referee has run the last turn.
    pub final_report: Option<(StateHash, Outcome)>,
}

#[derive(Default)]
enum SlotState {
    #[default]
    Empty,
    Summoned(Time),
    /// It waits for the lobby to close.
    Ready(Box<dyn Referee>),
    Running(Run),
    /// A referee on call has given its final report, and gone.
    Done,
    /// There will be none, for this reason.
    Failed(String),
}

/// A referee that has built its state.
pub(super) struct Run {
    pub referee: Box<dyn Referee>,
    /// The turns that it has run.
    pub turns: u64,
    /// Whether its last slice of work left turns undone.
    is_behind: bool,
    /// Whether its game has ended the match.
    pub is_over: bool,
    /// From when its time to catch up counts.
    started: Time,
}

impl RefereeSlot {
    pub fn new(is_on_call: bool) -> Self {
        Self { is_on_call, ..Self::default() }
    }

    /// Takes a referee, unless it has one or has given up on having one.
    pub fn fill(&mut self, referee: Box<dyn Referee>) {
        if let SlotState::Empty | SlotState::Summoned(_) = self.state {
            self.state = SlotState::Ready(referee);
        }
    }

    pub fn summon(&mut self, now: Time) {
        self.last_needed = now;
        if self.is_on_call && matches!(self.state, SlotState::Empty) {
            self.state = SlotState::Summoned(now);
        }
    }

    pub fn is_summoned(&self) -> bool {
        matches!(self.state, SlotState::Summoned(_))
    }

    pub fn is_filled(&self) -> bool {
        matches!(self.state, SlotState::Ready(_) | SlotState::Running(_))
    }

    /// Whether a referee is here, or would come if it were summoned.
    pub fn is_available(&self) -> bool {
        let may_come = matches!(self.state, SlotState::Empty | SlotState::Summoned(_));
        self.is_filled() || (self.is_on_call && may_come)
    }

    pub fn failure(&self) -> Option<&str> {
        if let SlotState::Failed(why) = &self.state { Some(why) } else { None }
    }

    pub fn running(&self) -> Option<&Run> {
        if let SlotState::Running(run) = &self.state { Some(run) } else { None }
    }

    pub fn running_mut(&mut self) -> Option<&mut Run> {
        if let SlotState::Running(run) = &mut self.state { Some(run) } else { None }
    }

    pub fn replication(&mut self) -> Option<&mut dyn Replication> {
        self.running_mut()?.referee.replication()
    }

    pub fn is_behind(&self) -> bool {
        self.running().is_some_and(|run| run.is_behind)
    }

    /// Runs a slice of the sealed turns, and decides the checksums of those that have none.
    pub fn run(&mut self, facts: &Facts) -> Vec<Decision> {
        let decisions = self.guard(|slot| {
            slot.start(facts);
            let cancellation = slot.cancellation.clone();
            let (decisions, final_report) = slot.running_mut()?.advance(facts, &cancellation);
            slot.final_report = slot.final_report.take().or(final_report);
            Some(decisions)
        });
        let has_work = self.is_summoned() || self.is_filled() && self.final_report.is_none();
        if has_work && self.cancellation.is_cancelled() {
            self.state = SlotState::Failed(CANCELLED.into());
        }
        decisions.unwrap_or_default()
    }

    /// Its encoded state and that state's hash, if it has run just so many turns.
    pub fn snapshot(&mut self, turns: u64) -> Option<(Vec<u8>, StateHash)> {
        self.guard(|slot| {
            let run = slot.running_mut().filter(|run| run.turns == turns)?;
            Some((run.referee.snapshot()?, run.referee.hash()))
        })
    }

    /// A game that panics costs the match its referee, and nothing more.
    fn guard<T>(&mut self, call: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        catch_unwind(AssertUnwindSafe(|| call(self))).unwrap_or_else(|_| {
            self.state = SlotState::Failed("the referee's game panicked".into());
            None
        })
    }

    fn start(&mut self, facts: &Facts) {
        self.state = match (std::mem::take(&mut self.state), &facts.charter) {
            (SlotState::Ready(mut referee), Some(charter)) => {
                let mut config = charter.config.clone();
                config.header = config.header.with_cancellation(self.cancellation.clone());
                match referee.start(&config) {
                    Ok(()) => SlotState::Running(Run {
                        referee,
                        turns: 0,
                        is_behind: true,
                        is_over: false,
                        started: facts.now,
                    }),
                    Err(why) => {
                        SlotState::Failed(format!("the referee cannot play this match: {why}"))
                    }
                }
            }
            (state, _) => state,
        };
    }

    /// Frees a referee on call for other matches, or gives up on it. `is_needed` says that
    /// something is being judged.
    pub fn review(&mut self, facts: &Facts, is_needed: bool) {
        let is_idle = !is_needed && facts.now - self.last_needed > STAY && !facts.log.has_ended();
        let has_no_time_limit = !self.is_on_call && !facts.log.has_ended();
        if let Some(run) = self.running_mut().filter(|_| has_no_time_limit) {
            run.started = facts.now;
        }
        self.state = match &self.state {
            SlotState::Running(run) if run.is_behind && facts.now - run.started > CATCH_UP_TIME => {
                SlotState::Failed("the match takes too long to simulate".into())
            }
            _ if !self.is_on_call => return,
            SlotState::Failed(_) => return,
            _ if self.final_report.is_some() || facts.verdict.is_some() => SlotState::Done,
            SlotState::Summoned(since) if facts.now - *since > ARRIVAL_TIME => {
                SlotState::Failed("no referee was free in time".into())
            }
            SlotState::Running(run) if !run.is_behind && is_idle => SlotState::Empty,
            _ => return,
        };
    }
}

impl Run {
    /// Also returns the final report, if the last turn was among those that it ran.
    fn advance(
        &mut self,
        facts: &Facts,
        cancellation: &Cancellation,
    ) -> (Vec<Decision>, Option<(StateHash, Outcome)>) {
        let is_sealing = facts.is_playing() && !facts.settings().is_thin();
        let slice = if is_sealing { TURNS_BETWEEN_SEALS } else { TURNS_AT_ONCE };
        let (mut decisions, mut final_hash) = (Vec::new(), None);
        for turn in (self.turns..self.turns + slice).map_while(|number| facts.log.turn(number)) {
            self.referee.run(&turn);
            if cancellation.is_cancelled() {
                return (decisions, None);
            }
            self.turns += 1;
            let number = turn.number();
            let is_unchecked = number >= facts.checked;
            let hash = ((is_unchecked && facts.is_hashed(number)) || facts.is_last(number))
                .then(|| self.referee.hash());
            final_hash = hash.filter(|_| facts.is_last(number));
            decisions.extend(is_unchecked.then_some(Decision::Agree(hash.map(checksum_of))));
        }
        (self.is_behind, self.is_over) = (self.turns < facts.log.turns(), self.referee.is_over());
        (decisions, final_hash.map(|hash| (hash, self.referee.outcome())))
    }
}

#[cfg(test)]
mod tests {
    use tercio_core::{EndReason, Entry, Turn};

    use super::super::fixture::{facts, referee, seal};
    use super::*;

    #[test]
    fn a_referee_on_call_catches_up_in_slices_and_leaves_when_it_is_not_needed() {
        let (mut facts, mut slot) = (facts(2, |_| {}), RefereeSlot::new(true));
        slot.summon(facts.now);
        assert!(slot.is_summoned());
        slot.fill(referee::<100>());
        seal(&mut facts, 12);
        facts.checked = 10;
        assert!(slot.run(&facts).is_empty() && slot.is_behind());
        assert_eq!((slot.run(&facts).len(), slot.is_behind()), (2, false));
        facts.now += STAY + 1;
        slot.review(&facts, true);
        assert!(slot.is_filled());
        slot.review(&facts, false);
        assert!(!slot.is_filled() && slot.is_available());
    }

    #[test]
    fn a_cancelled_referee_decides_nothing_more_and_none_is_called_after_it() {
        let (mut facts, mut slot) = (facts(2, |_| {}), RefereeSlot::new(true));
        slot.fill(referee::<100>());
        seal(&mut facts, 12);
        assert_eq!(slot.run(&facts).len(), 8);
        slot.cancellation.cancel();
        assert!(slot.run(&facts).is_empty());
        slot.summon(facts.now);
        assert_eq!((slot.failure(), slot.is_available()), (Some(CANCELLED), false));
    }

    #[test]
    fn a_standing_referee_may_lag_for_any_time_during_the_match_but_not_after_it() {
        let (mut facts, mut slot) = (facts(2, |_| {}), RefereeSlot::default());
        slot.fill(referee::<1000>());
        seal(&mut facts, 500);
        slot.run(&facts);
        facts.now += CATCH_UP_TIME + 1;
        slot.review(&facts, false);
        facts.log.push(&Turn::new(500, vec![Entry::End(EndReason::Abandoned)]));
        slot.review(&facts, false);
        assert!(slot.is_behind());
        facts.now += CATCH_UP_TIME + 1;
        slot.review(&facts, false);
        assert_eq!(slot.failure(), Some("the match takes too long to simulate"));
    }

    #[test]
    fn a_game_that_panics_only_loses_its_referee() {
        let (mut facts, mut slot) = (facts(2, |_| {}), RefereeSlot::default());
        slot.fill(referee::<3>());
        seal(&mut facts, 5);
        assert!(slot.run(&facts).is_empty() && !slot.is_available());
        assert_eq!(slot.failure(), Some("the referee's game panicked"));
    }
}
