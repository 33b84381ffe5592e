//! What a match keeps for its script. Without a script it is all empty.

use std::collections::{BTreeMap, VecDeque};

use serde::{Deserialize, Serialize};
use tercio_core::Pos;
use tercio_script::{Fault, Value, Variables};

use crate::ids::UnitId;
use crate::store::Tracked;

/// The most timers that wait.
const MAX_TIMERS: usize = 4096;
/// With so many waiting that its commands started, a seat can press no button and pass on no chat.
const MAX_TIMERS_OF_SEAT: usize = 64;
/// The greatest size of the value that a timer passes on.
const MAX_TIMER_VALUE: u32 = 64;
/// The most statistics of one player, and the most bytes in a name of one.
const MAX_STATISTICS: usize = 16;
const MAX_STATISTIC_NAME: usize = 32;
/// The lines of the log that are kept, and the most bytes in one.
const MAX_LOG_LINES: usize = 256;
const MAX_LINE_BYTES: usize = 400;

#[derive(Clone, Default)]
pub(crate) struct ScriptState {
    /// What the script knows as `state`.
    pub variables: Tracked<Variables>,
    pub timers: Tracked<Timers>,
    /// Who stood in each region at the last look, in rising order, by the region's object.
    pub occupants: Tracked<BTreeMap<u32, Vec<UnitId>>>,
    pub progress: Tracked<Progress>,
    pub statistics: Tracked<Statistics>,
    pub log: Tracked<Log>,
}

impl ScriptState {
    pub(super) fn is_valid(&self) -> bool {
        self.variables.is_within_limits()
            && self.timers.waiting.len() <= MAX_TIMERS
            && self.timers.waiting.iter().all(|it| it.value.size() <= MAX_TIMER_VALUE)
            && self.statistics.0.values().all(|it| it.len() <= MAX_STATISTICS)
            && self.log.lines.len() <= MAX_LOG_LINES
    }
}

/// What the engine notes as it runs the script.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Progress {
    pub has_started: bool,
    /// The work that the script has lately done. An allowance is taken off it in each tick.
    pub work: u32,
    /// Whether it was night when the script was last told.
    pub is_night: bool,
    /// For each of the script's options, the index of the chosen value.
    pub choices: Vec<u8>,
    /// Each seat's start, as far as the map has them.
    pub starts: Vec<Pos>,
    /// The tick from which the script may play for a seat again.
    pub next_thoughts: BTreeMap<u8, u32>,
    pub fault: Option<Fault>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Timer {
    pub number: i64,
    pub due: u32,
    /// The ticks until it is due again, if it repeats.
    pub period: Option<u32>,
    /// The index of one of the script's functions.
    pub function: u16,
    pub value: Value,
    /// The seat whose command started it.
    pub caller: Option<u8>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Timers {
    /// In the order in which they are due.
    waiting: VecDeque<Timer>,
    started: i64,
}

impl Timers {
    /// A number that no timer has had.
    pub fn new_number(&mut self) -> i64 {
        self.started = self.started.wrapping_add(1);
        self.started
    }

    pub fn len(&self) -> usize {
        self.waiting.len()
    }

    /// Whether a seat's commands have started all the timers that they may.
    pub fn are_used_up_by(&self, seat: u8) -> bool {
        self.waiting
            .iter()
            .filter(|it| it.caller == Some(seat))
            .nth(MAX_TIMERS_OF_SEAT - 1)
            .is_some()
    }

    pub fn add(&mut self, timer: Timer) -> Result<(), String> {
        if self.waiting.len() >= MAX_TIMERS {
            return Err(format!("more than {MAX_TIMERS} timers wait"));
        } else if timer.value.size() > MAX_TIMER_VALUE {
            return Err(format!("a timer passes on at most {MAX_TIMER_VALUE} values"));
        }
        self.waiting.insert(self.waiting.partition_point(|it| it.due <= timer.due), timer);
        Ok(())
    }

    pub fn cancel(&mut self, number: i64) {
        self.waiting.retain(|it| it.number != number);
    }

    pub fn has_due(&self, tick: u32) -> bool {
        self.waiting.front().is_some_and(|it| it.due <= tick)
    }

    /// Takes the first timer. One that repeats also waits again.
    pub fn take_first(&mut self, tick: u32) -> Option<Timer> {
        let timer = self.waiting.pop_front()?;
        if let Some(period) = timer.period {
            self.add(Timer { due: tick.saturating_add(period.max(1)), ..timer.clone() }).ok()?;
        }
        Some(timer)
    }
}

/// The script's own figures for each seat.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Statistics(BTreeMap<u8, BTreeMap<String, i64>>);

impl Statistics {
    pub fn set(&mut self, seat: u8, name: &str, value: i64) -> Result<(), String> {
        let figures = self.0.entry(seat).or_default();
        if name.len() > MAX_STATISTIC_NAME {
            return Err(format!("a statistic's name has at most {MAX_STATISTIC_NAME} bytes"));
        } else if figures.len() >= MAX_STATISTICS && !figures.contains_key(name) {
            return Err(format!("a player has at most {MAX_STATISTICS} statistics"));
        }
        figures.insert(name.to_owned(), value);
        Ok(())
    }

    pub fn of(&self, seat: u8) -> impl Iterator<Item = (String, i64)> {
        self.0.get(&seat).into_iter().flatten().map(|(name, &value)| (name.clone(), value))
    }
}

/// The last lines that the script has printed, each with its tick.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Log {
    lines: VecDeque<(u32, String)>,
    dropped: u64,
}

impl Log {
    pub fn add(&mut self, tick: u32, mut text: String) {
        if self.lines.len() >= MAX_LOG_LINES {
            self.lines.pop_front();
            self.dropped = self.dropped.saturating_add(1);
        }
        text.truncate(text.floor_char_boundary(MAX_LINE_BYTES));
        self.lines.push_back((tick, text));
    }

    /// Each line that is kept: its number, its tick and its text.
    pub fn lines(&self) -> impl Iterator<Item = (u64, u32, &str)> {
        let number = |place: u64| self.dropped.saturating_add(place);
        (0..).zip(&self.lines).map(move |(place, (tick, text))| (number(place), *tick, &text[..]))
    }
}
