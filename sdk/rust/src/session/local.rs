//! A match with no network.

use std::collections::VecDeque;
use std::io;
use std::path::Path;
use std::time::Duration;

use super::pace::Pace;
use super::source::{Events, Source};
use super::{Bots, Builder, Closed, Closing, Move, Status};
use crate::net::{Confirmation, Ending, Event, Request, SubmitError, Verdict};
use crate::replay::{Footer, Provenance, Recorder};
use crate::rollback::MarkedEvent;
use crate::{
    Entry, Header, Occupant, Offline, Runner, SeatId, SetupError, Simulation, StateHash, Turn,
};

pub(super) struct Local<S: Simulation> {
    game: Offline<S>,
    header: Header,
    /// The turns that have run.
    log: Vec<Turn>,
    /// The turn whose ticks are running.
    turn: Option<Turn>,
    pace: Pace,
    bots: Bots<S>,
    bot_seats: Vec<SeatId>,
    recorder: Option<Recorder>,
    /// What the replay opens with, until the first update or step. A session that never runs must
    /// neither leave a file nor replace one.
    opening: Option<Provenance>,
    /// The chat that the next turn will hold.
    chat: Vec<Entry>,
    net_events: VecDeque<Event>,
    status: Status,
}

impl<S: Simulation> Local<S> {
    pub fn new(builder: Builder<S>, header: &Header, turns: &[Turn]) -> Result<Self, SetupError> {
        let game = Offline::new(header)?.resuming(turns);
        let seats_of = |occupant| {
            let seats = (0..).map(SeatId).zip(header.start().seats());
            seats.filter(move |(_, seat)| seat.occupant() == occupant).map(|(id, _)| id)
        };
        let mut bot_seats: Vec<_> = seats_of(Occupant::Bot).collect();
        bot_seats.extend(seats_of(Occupant::Player).filter(|_| builder.autopilot));
        bot_seats.sort();
        let (recorder, provenance) = builder.recorder.unzip();
        let replay_path = recorder.as_ref().and_then(Recorder::path).map(Path::to_owned);
        let seat = seats_of(Occupant::Player).next();
        let mut status = Status { seat, replay_path, ..Status::default() };
        (status.report.player, status.report.turns) = (seat, game.runner().turns());
        Ok(Self {
            game,
            header: header.clone(),
            log: turns.to_vec(),
            turn: None,
            pace: Pace::new(header.start().tick_rate()),
            bots: builder.bots,
            bot_seats,
            recorder,
            opening: provenance,
            chat: Vec::new(),
            net_events: [Event::Started].into(),
            status,
        })
    }

    pub fn restored(mut self, turns: &[Turn]) -> Self {
        for turn in turns {
            self.bot_seats.iter().for_each(|&seat| drop(self.bots.act(seat, self.game.runner())));
            self.game = self.game.resuming(std::slice::from_ref(turn));
        }
        (self.log, self.status.report.turns) = (turns.to_vec(), self.game.runner().turns());
        if turns.last().is_some_and(is_last) {
            self.start_recording();
            self.finish();
        }
        self
    }

    pub fn fork(&self) -> Self {
        Self {
            game: self.game.clone(),
            header: self.header.clone(),
            log: self.log.clone(),
            turn: self.turn.clone(),
            pace: self.pace.clone(),
            bots: self.bots.fork(),
            bot_seats: self.bot_seats.clone(),
            recorder: None,
            opening: None,
            chat: self.chat.clone(),
            net_events: VecDeque::new(),
            status: Status { replay_path: None, ..self.status.clone() },
        }
    }

    pub fn wait_for_replay(&mut self) -> io::Result<()> {
        self.recorder.take_if(|_| self.status.ending.is_some()).map_or(Ok(()), Recorder::close)
    }

    fn start_recording(&mut self) {
        if let Some((recorder, provenance)) = self.recorder.as_ref().zip(self.opening.take()) {
            recorder.start(self.header.clone(), provenance);
            self.log.iter().for_each(|turn| recorder.turn(turn.clone()));
        }
    }

    /// Runs a tick of a match that goes on. Returns the turn, if the tick was its last.
    fn run_tick(&mut self, events: &mut Events<S>) -> Option<Turn> {
        if self.turn.is_none() {
            self.turn = self.seal_turn();
        }
        let tick = self.game.runner().ticks();
        self.game.run_tick();
        events.extend(self.game.drain_events().map(|event| MarkedEvent::confirmed(tick, event)));
        let turns = self.game.runner().turns();
        let turn = self.turn.take_if(|turn| turn.number() < turns)?;
        self.status.report.turns = turns;
        self.log.push(turn.clone());
        if let Some(recorder) = &self.recorder {
            recorder.turn(turn.clone());
            recorder.check(turn.number(), self.game.hash());
        }
        if is_last(&turn) {
            self.finish();
        }
        Some(turn)
    }

    fn seal_turn(&mut self) -> Option<Turn> {
        for &seat in &self.bot_seats {
            for next in self.bots.act(seat, self.game.runner()) {
                // A bot whose move is turned down acts again in the next turn.
                let _ = give(&mut self.game, seat, &next);
            }
        }
        let report = &mut self.status.report;
        report.commands_executed += std::mem::take(&mut report.commands_pending);
        let turn = self.game.begin_turn()?;
        if self.chat.is_empty() {
            return Some(turn);
        }
        // Chat changes no state, so it can be added after the game has taken the turn in.
        let entries = self.chat.drain(..).chain(turn.entries().iter().cloned());
        Some(Turn::new(turn.number(), entries.collect()))
    }

    fn finish(&mut self) {
        let (hash, runner) = (self.game.hash(), self.game.runner());
        let outcome = runner.outcome();
        if let Some(recorder) = &self.recorder {
            recorder
                .finish(Footer::new().with_final_hash(hash).with_outcome(outcome.clone()), None);
        }
        let verdict = Verdict::new(Confirmation::Unconfirmed, runner.turns(), outcome, Some(hash));
        self.net_events.push_back(Event::Ended(Ending::Finished(verdict.clone())));
        self.status.ending = Some(Ending::Finished(verdict));
        self.status.report.final_hash = Some(hash);
    }

    /// Carries out a request. Returns the event that tells of it, or that denies it.
    fn obey(&mut self, request: Request) -> Result<Option<Event>, Event> {
        request.check().map_err(Event::Denied)?;
        Ok(match (request, self.status.seat) {
            (Request::Chat(text), Some(seat)) => {
                self.chat.push(Entry::Chat(seat, text.clone()));
                Some(Event::chat(seat, text))
            }
            (Request::TeamChat(text), Some(seat)) => {
                let mut event = Event::chat(seat, text);
                if let Event::Chat { team_only, .. } = &mut event {
                    *team_only = true;
                }
                Some(event)
            }
            (request, seat) => {
                self.pace.obey(&request)?;
                match request {
                    Request::SetSpeed(permille) => Some(Event::Speed(permille)),
                    Request::Pause => seat.map(Event::Paused),
                    _ => Some(Event::Resumed(seat)),
                }
            }
        })
    }
}

fn is_last(turn: &Turn) -> bool {
    matches!(turn.entries().last(), Some(Entry::End(_)))
}

fn give<S: Simulation>(
    game: &mut Offline<S>,
    seat: SeatId,
    next: &Move<S>,
) -> Result<(), SubmitError> {
    match next {
        Move::Command(command) => game.try_command(seat, command),
        Move::Input(input) => game.try_set_input(seat, input),
    }
    .map_err(|error| SubmitError::Undecodable(error.to_string()))
}

impl<S: Simulation> Source<S> for Local<S> {
    fn update(&mut self, elapsed: Duration, events: &mut Events<S>) -> u32 {
        self.start_recording();
        let (due, mut ticks) = (self.pace.advance(elapsed), 0);
        while ticks < due && !self.is_over() {
            ticks += 1;
            self.run_tick(events);
        }
        ticks
    }

    fn step(&mut self, events: &mut Events<S>) -> Option<Turn> {
        self.start_recording();
        while !self.is_over() {
            if let Some(turn) = self.run_tick(events) {
                return Some(turn);
            }
        }
        None
    }

    fn runner(&self) -> Option<&Runner<S>> {
        Some(self.game.runner())
    }

    fn tick_progress(&self) -> f32 {
        self.pace.tick_progress()
    }

    fn poll_net_event(&mut self) -> Option<Event> {
        self.net_events.pop_front()
    }

    fn submit(&mut self, seat: Option<SeatId>, next: &Move<S>) -> Result<(), SubmitError> {
        let seat = seat.or(self.status.seat).filter(|_| !self.is_over());
        let seat = seat.ok_or(SubmitError::NotPlaying)?;
        if seat.index() >= self.header.start().seats().len() {
            return Err(SubmitError::NotOwnBot);
        }
        give(&mut self.game, seat, next)?;
        let commands = u64::from(matches!(next, Move::Command(_)));
        self.status.report.commands_sent += commands;
        self.status.report.commands_pending += commands;
        Ok(())
    }

    fn request(&mut self, request: Request) {
        if !self.is_over() {
            let event = self.obey(request).unwrap_or_else(Some);
            self.net_events.extend(event);
        }
    }

    fn seat(&self) -> Option<SeatId> {
        self.status.seat
    }

    fn header(&self) -> Option<Header> {
        Some(self.header.clone())
    }

    fn turn(&self, number: u64) -> Option<Turn> {
        self.log.get(usize::try_from(number).ok()?).cloned()
    }

    fn status(&self) -> Status {
        let recording_trouble = self.recorder.as_ref().and_then(Recorder::trouble);
        Status { is_paused: self.pace.is_paused, recording_trouble, ..self.status.clone() }
    }

    fn is_over(&self) -> bool {
        self.status.ending.is_some()
    }

    fn hash(&mut self) -> Option<StateHash> {
        Some(self.game.hash())
    }

    fn close(self: Box<Self>) -> Closing {
        let mut status = self.status();
        status.ending.get_or_insert(Ending::Quit);
        match self.recorder {
            Some(recorder) => Closing::spawn(|| Closed { status, recording: recorder.close() }),
            None => Closing::done(status),
        }
    }
}
