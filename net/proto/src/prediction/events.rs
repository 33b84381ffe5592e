//! A game's events on their way to its sounds and pictures, each reported as new once.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

/// Of a game's events that nobody takes, this many of the latest are kept.
const MAX_EVENTS: usize = 1 << 16;
/// When a tick runs again, an event is first sought among this many of the next earlier ones.
const NEARBY: usize = 8;

/// How certain an event is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mark {
    /// It happened in a tick that ran on a guess. It will be confirmed or cancelled.
    Predicted,
    /// It happened in a sealed turn.
    Confirmed,
    /// It was predicted, and did not happen after all.
    Cancelled,
}

/// One of a game's events, with its tick and how certain it is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MarkedEvent<E> {
    tick: u64,
    mark: Mark,
    is_new: bool,
    event: E,
}

impl<E> MarkedEvent<E> {
    /// An event of a sealed turn, which nobody had predicted.
    pub fn confirmed(tick: u64, event: E) -> Self {
        Self { tick, mark: Mark::Confirmed, is_new: true, event }
    }

    /// The number of the tick in which it happened.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// How certain it is.
    pub fn mark(&self) -> Mark {
        self.mark
    }

    /// Whether this is the first report of it, and so the time to play its sound: it is predicted,
    /// or confirmed without having been predicted.
    pub fn is_new(&self) -> bool {
        self.is_new
    }

    /// The game's event.
    pub fn event(&self) -> &E {
        &self.event
    }

    /// The game's event, by value.
    pub fn into_event(self) -> E {
        self.event
    }
}

pub(crate) struct GameEvents<E> {
    queue: VecDeque<MarkedEvent<E>>,
    /// How many were discarded, because nobody took them.
    pub missed: u64,
    /// By tick, what is predicted and neither confirmed nor cancelled yet.
    open: BTreeMap<u64, Vec<E>>,
}

impl<E: Clone + PartialEq> GameEvents<E> {
    pub fn new() -> Self {
        Self { queue: VecDeque::new(), missed: 0, open: BTreeMap::new() }
    }

    pub fn drain(&mut self) -> impl Iterator<Item = MarkedEvent<E>> {
        self.queue.drain(..)
    }

    fn report(&mut self, tick: u64, mark: Mark, is_new: bool, event: E) {
        if self.queue.len() == MAX_EVENTS {
            self.queue.pop_front();
            self.missed += 1;
        }
        self.queue.push_back(MarkedEvent { tick, mark, is_new, event });
    }

    /// A tick has run on a guess, perhaps not for the first time.
    pub fn predict(&mut self, tick: u64, events: impl Iterator<Item = E>) {
        let events: Vec<_> = events.collect();
        for index in self.cancel_all_but(tick, &events) {
            self.report(tick, Mark::Predicted, true, events[index].clone());
        }
        if !events.is_empty() {
            self.open.insert(tick, events);
        }
    }

    /// A tick is confirmed as it was last predicted.
    pub fn confirm_as_predicted(&mut self, tick: u64) {
        for event in self.open.remove(&tick).unwrap_or_default() {
            self.report(tick, Mark::Confirmed, false, event);
        }
    }

    /// A sealed turn's tick has run. Of a past one, only what was predicted is reported.
    pub fn confirm(&mut self, tick: u64, events: impl Iterator<Item = E>, is_past: bool) {
        if !self.open.contains_key(&tick) {
            let events = events.filter(|_| !is_past);
            return events.for_each(|event| self.report(tick, Mark::Confirmed, true, event));
        }
        let events: Vec<_> = events.collect();
        let mut new = self.cancel_all_but(tick, &events).into_iter().peekable();
        for (index, event) in events.into_iter().enumerate() {
            self.report(tick, Mark::Confirmed, new.next_if_eq(&index).is_some(), event);
        }
    }

    /// Cancels what was predicted for ticks that will not be confirmed: a snapshot skipped them, or
    /// the match does not reach them.
    pub fn cancel_outside(&mut self, ticks: Range<u64>) {
        let outside: Vec<_> = self.open.keys().copied().filter(|it| !ticks.contains(it)).collect();
        for tick in outside {
            self.cancel_all_but(tick, &[]);
        }
    }

    /// Closes a tick's predictions, and cancels those that are not among `events`. Returns the
    /// indices of the events that had not been predicted.
    fn cancel_all_but(&mut self, tick: u64, events: &[E]) -> Vec<usize> {
        let mut earlier = VecDeque::from(self.open.remove(&tick).unwrap_or_default());
        let (mut passed, mut new) = (Vec::new(), Vec::new());
        // Most events keep their order, so a battle's thousands are not each compared with all.
        for (index, event) in events.iter().enumerate() {
            match earlier.iter().take(NEARBY).position(|it| it == event) {
                Some(skipped) => passed.extend(earlier.drain(..skipped)),
                None => {
                    new.push(index);
                    passed.extend(earlier.front().cloned());
                }
            }
            earlier.pop_front();
        }
        passed.extend(earlier);
        new.retain(|index| {
            let place = passed.iter().position(|it| *it == events[*index]);
            place.map(|place| passed.remove(place)).is_none()
        });
        passed.into_iter().for_each(|event| self.report(tick, Mark::Cancelled, false, event));
        new
    }
}

#[cfg(test)]
mod tests {
    use super::Mark::{Cancelled, Confirmed, Predicted};
    use super::*;

    fn take(events: &mut GameEvents<char>) -> Vec<(char, Mark, bool)> {
        events.drain().map(|it| (it.event, it.mark, it.is_new)).collect()
    }

    #[test]
    fn a_tick_that_runs_again_reports_only_what_changed() {
        let mut events = GameEvents::new();
        events.predict(5, "aab".chars());
        assert_eq!(take(&mut events).len(), 3);
        events.predict(5, "cba".chars());
        assert_eq!(take(&mut events), [('a', Cancelled, false), ('c', Predicted, true)]);
        events.confirm(5, "ad".chars(), false);
        let settled = take(&mut events);
        assert_eq!(settled[2..], [('a', Confirmed, false), ('d', Confirmed, true)]);
        assert!(settled[..2].iter().all(|(event, mark, _)| *event != 'a' && *mark == Cancelled));
    }

    #[test]
    fn the_same_events_in_any_order_are_not_reported_again() {
        let mut events = GameEvents::new();
        events.predict(0, 'a'..='z');
        events.predict(1, "x".chars());
        take(&mut events);
        events.predict(0, ('a'..='z').rev());
        events.cancel_outside(0..1);
        assert_eq!(take(&mut events), [('x', Cancelled, false)]);
    }
}
