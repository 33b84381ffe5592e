//! A replay, played at any speed and from any place.

use std::io;
use std::time::{Duration, Instant};

use tercio::net::{Event, Request, SubmitError};
use tercio::replay::Playback;
use tercio::{Entry, Runner};

use super::{Source, Status, Update};
use crate::game::{Move, Playable};

/// The most of a frame that goes to simulating, so that the window stays alive during a long seek.
const BUDGET: Duration = Duration::from_millis(25);

pub struct Replay<G: Playable> {
    playback: Playback<G>,
    /// The turn that is being sought.
    goal: Option<u64>,
    /// The turn at which a seek has just ended.
    arrival: Option<u64>,
    /// Ticks that are due, and the share of one more.
    due: f64,
    /// The first turn after which the state was not the one that the file has a hash of.
    pub diverged_at: Option<u64>,
    pub speed: f64,
    pub is_paused: bool,
    /// Stops play too, while the timeline is dragged or a menu is open.
    pub is_held: bool,
}

impl<G: Playable> Replay<G> {
    pub fn new(playback: Playback<G>) -> Self {
        let (goal, arrival, due, diverged_at, is_paused, is_held) = Default::default();
        Self { playback, goal, arrival, due, diverged_at, speed: 1.0, is_paused, is_held }
    }

    pub fn playback(&self) -> &Playback<G> {
        &self.playback
    }

    /// The turn that is shown, or that soon will be.
    pub fn destination(&self) -> u64 {
        self.goal.unwrap_or(self.playback.position())
    }

    pub fn seek(&mut self, turn: u64) {
        let turn = turn.min(self.playback.length());
        if turn != self.destination() {
            self.goal = Some(turn);
        }
    }

    pub fn take_arrival(&mut self) -> Option<u64> {
        self.arrival.take()
    }

    pub fn is_at_end(&self) -> bool {
        self.destination() == self.playback.length()
    }

    /// Runs a tick, and passes on the chat of a turn that it ends.
    fn step(&mut self, update: &mut Update<G>) -> bool {
        let turn = self.playback.position();
        if !self.playback.step_tick() {
            return false;
        }
        update.events.extend(self.playback.drain_events());
        if self.playback.position() > turn {
            let entries = self.playback.turns()[turn as usize].turn().entries();
            let is_signed = self.playback.signed_by().is_some();
            update.news.extend(entries.iter().filter_map(|entry| news_of(entry, is_signed)));
            if self.diverged_at.is_none() && !self.playback.is_faithful() {
                self.diverged_at = Some(turn);
            }
        }
        true
    }
}

/// Anyone can change the chat of a signed replay, so each line says that it is not signed.
fn news_of(entry: &Entry, is_signed: bool) -> Option<Event> {
    match entry {
        Entry::Chat(seat, text) if is_signed => {
            Some(Event::chat(*seat, format!("[not signed] {text}")))
        }
        Entry::Chat(seat, text) => Some(Event::chat(*seat, text)),
        Entry::Leave(seat, reason) => Some(Event::Left(*seat, *reason)),
        Entry::Join(seat) => Some(Event::Returned(*seat)),
        _ => None,
    }
}

impl<G: Playable> Source<G> for Replay<G> {
    fn advance(&mut self, elapsed: Duration) -> Update<G> {
        let (events, news, shifts, latency, status): (_, _, _, _, Status) = Default::default();
        let (mut update, began) =
            (Update { events, news, shifts, latency, status }, Instant::now());
        if self.goal.is_none() && !self.is_paused && !self.is_held {
            let rate = f64::from(self.playback.header().start().tick_rate());
            self.due += elapsed.as_secs_f64() * self.speed * rate;
            while self.due >= 1.0 && began.elapsed() < BUDGET && self.step(&mut update) {
                self.due -= 1.0;
            }
            self.due = self.due.min(1.0);
        }
        while let Some(goal) = self.goal.filter(|_| began.elapsed() < BUDGET) {
            if self.playback.step_towards(goal) {
                self.arrival = self.goal.take();
            }
        }
        update.status.share = self.due as f32;
        update
    }

    fn runner(&self) -> Option<&Runner<G>> {
        Some(self.playback.runner())
    }

    fn give(&mut self, _: Move<G>) -> Result<(), SubmitError> {
        Ok(())
    }

    fn request(&mut self, _: Request) {}

    fn close(&mut self) -> io::Result<()> {
        Ok(())
    }

    fn as_replay(&mut self) -> Option<&mut Self> {
        Some(self)
    }
}

#[test]
fn chat_in_a_signed_replay_is_marked_as_not_signed() {
    let seat = tercio::SeatId(1);
    let shown = |is_signed| news_of(&Entry::Chat(seat, "I cheated".into()), is_signed);
    assert_eq!(shown(true), Some(Event::chat(seat, "[not signed] I cheated")));
    assert_eq!(shown(false), Some(Event::chat(seat, "I cheated")));
}
