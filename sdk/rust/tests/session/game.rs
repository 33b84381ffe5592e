//! A game in which each seat adds to its own score, and a bot that always adds 1.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use tercio::net::{Event, MatchConfig, Settings, SyncMode};
use tercio::session::{Bot, Builder, Move};
use tercio::sync::{Replicated, Shown, Sight, StateSync, Viewer};
use tercio::{
    Game, Header, Occupant, Runner, Seat, SeatId, Session, SetupError, Simulation, Start, Tick,
};

pub const TICK: Duration = Duration::from_millis(50);
pub const MODES: [SyncMode; 3] = [SyncMode::Lockstep, SyncMode::Rollback, SyncMode::State];

#[derive(Clone, Serialize, Deserialize)]
pub struct Scores(pub Vec<u32>);

impl Simulation for Scores {
    const GAME: Game = Game::new("scores", 1);
    type Setup = ();
    type Command = u32;
    type Input = u32;
    type Event = (SeatId, u32);

    fn new(_: &(), start: &Start) -> Result<Self, SetupError> {
        Ok(Self(vec![0; start.seats().len()]))
    }

    fn step(&mut self, tick: &mut Tick<'_, Self>) {
        for issued in tick.commands() {
            self.0[issued.seat().index()] += issued.command();
            tick.emit((issued.seat(), *issued.command()));
        }
        for (seat, score) in (0..).map(SeatId).zip(&mut self.0) {
            *score += tick.input(seat);
        }
    }
}

impl Replicated for Scores {
    type Entity = Vec<u32>;
    type Notice = (SeatId, u32);

    fn show(&self, _: &(), _: Viewer, shown: &mut Vec<Shown<Vec<u32>>>) {
        shown.push(Shown::new(0, self.0.clone()));
    }

    fn puppet(setup: &(), start: &Start) -> Result<Self, SetupError> {
        Self::new(setup, start)
    }

    fn mirror(&mut self, _: &(), sight: &Sight<'_, Vec<u32>>) {
        sight.entities.iter().for_each(|drawn| self.0.clone_from(drawn.entity));
    }
}

struct AddOne;

impl Bot<Scores> for AddOne {
    fn act(&mut self, _: SeatId, _: &Runner<Scores>) -> Vec<Move<Scores>> {
        vec![Move::Command(1)]
    }
}

pub fn builder() -> Builder<Scores> {
    Session::builder().with_bots(|_, _| AddOne).with_state_sync(StateSync::new())
}

/// Two players and a bot, for 20 turns of two ticks.
pub fn header() -> Header {
    let bot = Seat::new("Bot", 2).with_occupant(Occupant::Bot);
    let start = Start::new(7, 20).with_seats([Seat::new("Ana", 0), Seat::new("Bo", 1), bot]);
    Header::of::<Scores>(&(), start).with_ticks_per_turn(2).with_limit_seconds(2)
}

pub fn config(sync: SyncMode) -> MatchConfig {
    let mut settings = Settings::default();
    settings.sync = sync;
    MatchConfig::new(header(), settings)
}

pub fn scores(session: &Session<Scores>) -> &[u32] {
    &session.state().unwrap().0
}

pub fn net_events(session: &mut Session<Scores>) -> Vec<Event> {
    std::iter::from_fn(|| session.poll_net_event()).collect()
}
