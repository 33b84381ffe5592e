//! How a match went, for its graphs and the marks on its timeline. It comes from running the match's
//! log again, a little in each frame, so it is whole even for a player who has rejoined.

use std::collections::BTreeMap;

use macroquad::miniquad::date;
use tercio::{Runner, SeatId, Session};

use crate::game::Playable;

pub const SAMPLE_SECONDS: u64 = 5;
/// Like events that follow each other within this time make one mark.
const MERGING_SECONDS: u64 = 10;
const MAX_MARKS: usize = 1_000;

/// Something that a watcher might want to see.
#[derive(Clone, Debug, PartialEq)]
pub struct Highlight {
    /// Whose it is. A fight is nobody's.
    pub seat: Option<SeatId>,
    pub label: String,
}

pub struct Mark {
    pub what: Highlight,
    pub turn: u64,
    last_turn: u64,
    /// How many events it stands for.
    pub count: u32,
}

/// By seat, each figure by its name.
pub type Sample = Vec<BTreeMap<String, i64>>;

pub struct MatchHistory<G: Playable> {
    runner: Option<Runner<G>>,
    /// One for every [`SAMPLE_SECONDS`] of game time.
    pub samples: Vec<Sample>,
    pub marks: Vec<Mark>,
}

impl<G: Playable> MatchHistory<G> {
    pub fn new() -> Self {
        Self { runner: None, samples: Vec::new(), marks: Vec::new() }
    }

    /// Runs more of the session's turns, for a part of a frame.
    pub fn study(&mut self, session: &Session<G>, seconds: f64) {
        if self.runner.is_none() && session.turn(0).is_some() {
            self.runner = session.header().and_then(|header| Runner::new(&header).ok());
        }
        let (Some(runner), began) = (&mut self.runner, date::now()) else { return };
        let tick_rate = u64::from(runner.start().tick_rate());
        while let Some(turn) =
            session.turn(runner.turns()).filter(|_| date::now() < began + seconds)
        {
            if runner.ticks() >= self.samples.len() as u64 * SAMPLE_SECONDS * tick_rate {
                self.samples.push(G::measures(runner));
            }
            runner.run_turn(&turn);
            let (turn, near) = (
                turn.number(),
                MERGING_SECONDS * tick_rate * runner.turns() / runner.ticks().max(1),
            );
            let events: Vec<_> = runner.drain_events().collect();
            for what in events.iter().filter_map(|event| G::highlight(event, runner)) {
                let has_room = self.marks.len() < MAX_MARKS;
                match self
                    .marks
                    .iter_mut()
                    .rev()
                    .take(32)
                    .find(|it| it.what == what && turn <= it.last_turn + near)
                {
                    Some(mark) => (mark.last_turn, mark.count) = (turn, mark.count + 1),
                    None if has_room => {
                        self.marks.push(Mark { what, turn, last_turn: turn, count: 1 })
                    }
                    None => {}
                }
            }
        }
    }
}
