//! A replay, played at any speed.

use std::collections::VecDeque;
use std::time::Duration;

use super::pace::Pace;
use super::source::{Events, Source};
use super::{Closing, Move, Status};
use crate::net::{Event, Request, SubmitError};
use crate::replay::Playback;
use crate::rollback::MarkedEvent;
use crate::{Entry, Header, Occupant, Runner, Seat, SeatId, Simulation, StateHash, Turn};

pub(super) struct Replay<S: Simulation> {
    playback: Playback<S>,
    pace: Pace,
    net_events: VecDeque<Event>,
    diverged_at: Option<u64>,
}

impl<S: Simulation> Replay<S> {
    pub fn new(playback: Playback<S>) -> Self {
        let pace = Pace::new(playback.header().start().tick_rate());
        Self { playback, pace, net_events: [Event::Started].into(), diverged_at: None }
    }

    pub fn playback(&self) -> &Playback<S> {
        &self.playback
    }

    /// The caller is about to seek, which makes the unread events stale.
    pub fn playback_mut(&mut self) -> &mut Playback<S> {
        self.net_events.retain(|event| *event == Event::Started);
        &mut self.playback
    }

    /// Runs a tick, unless the replay is at its end. Returns the turn, if the tick was its last.
    fn run_tick(&mut self, events: &mut Events<S>) -> Option<&Turn> {
        let (turn, tick) = (self.playback.position(), self.playback.runner().ticks());
        // A seek leaves the events of the turn before its goal behind.
        self.playback.drain_events().for_each(drop);
        self.playback.step_tick();
        events.extend(self.playback.drain_events().map(|it| MarkedEvent::confirmed(tick, it)));
        let ended =
            self.playback.turns()[..self.playback.position() as usize].get(turn as usize)?;
        let seats = self.playback.header().start().seats();
        let is_signed = self.playback.signed_by().is_some();
        let entries = ended.turn().entries().iter();
        self.net_events.extend(entries.filter_map(|entry| net_event(entry, seats, is_signed)));
        Some(ended.turn())
    }
}

/// Anyone can change the chat of a signed replay, so each line says that it is not signed.
fn net_event(entry: &Entry, seats: &[Seat], is_signed: bool) -> Option<Event> {
    let (seat, event) = match *entry {
        Entry::Chat(seat, ref text) if is_signed => {
            (seat, Event::chat(seat, format!("[not signed] {text}")))
        }
        Entry::Chat(seat, ref text) => (seat, Event::chat(seat, text)),
        Entry::Leave(seat, reason) => (seat, Event::Left(seat, reason)),
        Entry::Join(seat) if seats.get(seat.index())?.occupant() != Occupant::Bot => {
            (seat, Event::Returned(seat))
        }
        Entry::Claim { seat, key, ref name } => (seat, Event::took_seat(seat, name, key)),
        _ => return None,
    };
    (seat.index() < seats.len()).then_some(event)
}

impl<S: Simulation> Source<S> for Replay<S> {
    fn update(&mut self, elapsed: Duration, events: &mut Events<S>) -> u32 {
        let (due, mut ticks) = (self.pace.advance(elapsed), 0);
        while ticks < due && !self.is_over() {
            ticks += 1;
            let ended = self.run_tick(events).map(Turn::number);
            if self.diverged_at.is_none() {
                self.diverged_at = ended.filter(|_| !self.playback.is_faithful());
            }
        }
        ticks
    }

    fn step(&mut self, events: &mut Events<S>) -> Option<Turn> {
        while !self.is_over() {
            if let Some(turn) = self.run_tick(events) {
                return Some(turn.clone());
            }
        }
        None
    }

    fn runner(&self) -> Option<&Runner<S>> {
        Some(self.playback.runner())
    }

    fn tick_progress(&self) -> f32 {
        self.pace.tick_progress()
    }

    fn poll_net_event(&mut self) -> Option<Event> {
        self.net_events.pop_front()
    }

    fn submit(&mut self, _: Option<SeatId>, _: &Move<S>) -> Result<(), SubmitError> {
        Err(SubmitError::NotPlaying)
    }

    fn request(&mut self, request: Request) {
        self.net_events.extend(self.pace.obey(&request).err());
    }

    fn seat(&self) -> Option<SeatId> {
        None
    }

    fn header(&self) -> Option<Header> {
        Some(self.playback.header().clone())
    }

    fn turn(&self, number: u64) -> Option<Turn> {
        Some(self.playback.turns().get(usize::try_from(number).ok()?)?.turn().clone())
    }

    fn status(&self) -> Status {
        let (is_paused, diverged_at) = (self.pace.is_paused, self.diverged_at);
        let mut status = Status { is_paused, diverged_at, ..Status::default() };
        status.report.turns = self.playback.position();
        status
    }

    fn is_over(&self) -> bool {
        self.playback.position() == self.playback.length()
    }

    fn hash(&mut self) -> Option<StateHash> {
        Some(self.playback.hash())
    }

    fn close(self: Box<Self>) -> Closing {
        Closing::done(self.status())
    }
}

#[test]
fn chat_is_marked_in_a_signed_replay_and_dropped_if_its_seat_does_not_exist() {
    let (seat, entry) = (SeatId(1), Entry::Chat(SeatId(1), "I cheated".into()));
    let seats = [Seat::new("Ana", 0), Seat::new("Bo", 1)];
    assert_eq!(net_event(&entry, &seats, true), Some(Event::chat(seat, "[not signed] I cheated")));
    assert_eq!(net_event(&entry, &seats, false), Some(Event::chat(seat, "I cheated")));
    assert_eq!(net_event(&entry, &seats[..1], false), None);
}
