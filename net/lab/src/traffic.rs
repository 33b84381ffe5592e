//! A recorded stream of commands in place of a game.

use std::collections::{BTreeSet, VecDeque};
use std::time::Duration;

use tercio_core::{
    EndReason, Entry, Game, Header, Outcome, SeatId, SeatOutcome, SeatResult, Start, StateHash,
    encode,
};
use tercio_proto::{Answer, Peer, Step, SubmitError, Time};

use crate::game::GameLoop;
use crate::link::MAX_TIME_MS;
use crate::table::{self, ParseError};

const MAX_COMMAND_BYTES: f64 = 262_144.0;

/// When the players of a recorded match gave commands, and how long those were.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CommandTrace {
    /// By player, in the order of time.
    players: Vec<Vec<(Duration, usize)>>,
}

impl CommandTrace {
    /// Reads CSV with the columns `time_ms`, `player` and `bytes`. The players get seats in the
    /// order of their numbers.
    ///
    /// # Errors
    /// Names the first line that is wrong.
    pub fn parse(text: &str) -> Result<Self, ParseError> {
        let (mut rows, mut numbers) = (Vec::new(), BTreeSet::new());
        for row in table::read(text, ["time_ms", "player", "bytes"])? {
            let time = Duration::from_secs_f64(row.number(0, MAX_TIME_MS)? / 1e3);
            let player = row.number(1, u32::MAX.into())? as u32;
            rows.push((player, time, row.number(2, MAX_COMMAND_BYTES)? as usize));
            numbers.insert(player);
            if numbers.len() > 64 {
                return Err(row.error("it names a 65th player"));
            }
        }
        rows.sort_by_key(|(player, time, _)| (*player, *time));
        let players = rows.chunk_by(|one, next| one.0 == next.0);
        Ok(Self {
            players: players.map(|rows| rows.iter().map(|row| (row.1, row.2)).collect()).collect(),
        })
    }

    /// How many players it has.
    pub fn players(&self) -> u16 {
        self.players.len() as u16
    }

    /// The time of its last command.
    pub fn duration(&self) -> Duration {
        self.players.iter().flatten().map(|(time, _)| *time).max().unwrap_or_default()
    }

    /// The time and length of each of a seat's commands. Seats beyond its players start over.
    pub fn commands(&self, seat: SeatId) -> &[(Duration, usize)] {
        &self.players[seat.index() % self.players.len()]
    }
}

/// A game loop on the byte-level peer that gives a recording's commands at their times. Its state
/// is a digest of all commands that have run.
pub struct Traffic {
    trace: CommandTrace,
    /// When the match started, and the commands that are still to be given.
    plan: Option<(Time, VecDeque<(Duration, usize)>)>,
    retry_at: Time,
    corrupt_at: Option<u64>,
    digest: StateHash,
    end: Option<EndReason>,
}

impl Traffic {
    /// The name and revision under which it plays.
    pub const GAME: Game = Game::new("traffic", 1);

    /// A loop that plays its seat's part of `trace`.
    pub fn new(trace: CommandTrace) -> Self {
        Self {
            trace,
            plan: None,
            retry_at: Time::default(),
            corrupt_at: None,
            digest: StateHash::default(),
            end: None,
        }
    }

    /// The header of a match of this game.
    pub fn header(start: Start) -> Header {
        Header::new(Self::GAME.name(), start.with_revision(Self::GAME.revision()), Vec::new())
    }

    fn perform(&mut self, step: Step, peer: &Peer) -> Option<Answer> {
        Some(match step {
            Step::Start(_) => {
                (self.digest, self.end) = Default::default();
                Answer::Done
            }
            Step::Turn { turn, .. } => {
                if self.corrupt_at.take_if(|at| *at == turn.number()).is_some() {
                    self.digest = StateHash::of_value(&self.digest);
                }
                for entry in turn.entries() {
                    match entry {
                        Entry::Command(command) => {
                            self.digest = StateHash::of_value(&(self.digest, command))
                        }
                        Entry::End(reason) => self.end = Some(*reason),
                        _ => {}
                    }
                }
                return None;
            }
            Step::Tick => return None,
            Step::Hash => Answer::Hash(self.digest),
            Step::Save => Answer::Snapshot(encode(&(self.digest, self.end))),
            Step::Load(snapshot) => match tercio_core::decode(&snapshot) {
                Ok(state) => {
                    (self.digest, self.end) = state;
                    Answer::Done
                }
                Err(error) => Answer::Failed(error.to_string()),
            },
            Step::Finish => {
                let seats = peer.header()?.start().seats().iter();
                let outcome = Outcome::new(
                    seats.map(|seat| SeatOutcome::new(seat.team(), SeatResult::Undecided)),
                );
                Answer::Outcome(outcome.ended(self.end.unwrap_or(EndReason::Abandoned)))
            }
            _ => Answer::Failed("a digest has no fields".into()),
        })
    }

    /// Changes the state once, in this turn, to try out what a desync does.
    #[doc(hidden)]
    pub fn corrupt_at(&mut self, turn: u64) {
        self.corrupt_at = Some(turn);
    }
}

impl GameLoop for Traffic {
    fn game(&self) -> Game {
        Self::GAME
    }

    fn frame(&mut self, peer: &mut Peer, now: Time) -> u32 {
        let mut ticks = 0;
        while let Some(step) = peer.poll_step(now) {
            match self.perform(step, peer) {
                Some(answer) => peer.answer(now, answer),
                None => ticks += 1,
            }
        }
        if let Some(seat) = peer.seat().filter(|_| ticks > 0 && self.plan.is_none()) {
            self.plan = Some((now, self.trace.commands(seat).iter().copied().collect()));
        }
        while self.wake_at().is_some_and(|due| due <= now)
            && let Some((_, commands)) = &mut self.plan
        {
            match peer.submit(now, vec![commands.len() as u8; commands[0].1]) {
                Err(SubmitError::Busy) => {
                    self.retry_at = Time::from_micros(now.as_micros() + 100_000)
                }
                _ => drop(commands.pop_front()),
            }
        }
        ticks
    }

    fn wake_at(&self) -> Option<Time> {
        let (start, commands) = self.plan.as_ref()?;
        Some(Time::from(Duration::from(*start) + commands.front()?.0).max(self.retry_at))
    }
}
