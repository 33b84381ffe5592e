//! Runs a game ahead of its confirmed turns, and corrects it when they differ from the guess.
//!
//! Each predicted tick keeps a copy of its state. When its turn is confirmed as guessed, that copy
//! becomes the confirmed state, so a tick that was guessed right runs once.

mod events;
mod smoothing;

use std::collections::VecDeque;

pub(crate) use events::GameEvents;
pub use events::{Mark, MarkedEvent};
pub use smoothing::{Correction, Smoother};
use tercio_core::{Entry, Runner, SeatId, Simulation, Turn, decode};

use crate::peer::Forecast;

/// What a tick was given when it ran on a guess, and the state after it.
struct PredictedTick<S: Simulation> {
    /// Its entries that act on the game, apart from inputs.
    actions: Vec<Entry>,
    after: Box<Runner<S>>,
}

pub(crate) struct Predictor<S: Simulation> {
    /// Every tick but a past one runs in this one state, which keeps the game's working memory
    /// warm.
    live: Runner<S>,
    /// Whether `live` is the state after the last predicted tick, or else the confirmed one.
    is_live_current: bool,
    predicted: VecDeque<PredictedTick<S>>,
    spares: Vec<PredictedTick<S>>,
    pub forecast: Forecast,
    /// How many ticks have been shown.
    shown: u64,
    /// In an update that rolled back: what was shown before it, and how many ticks it took back.
    undone: Option<(PredictedTick<S>, u64)>,
    /// The corrected state at that same tick, if the confirmed turns have passed it since.
    redone: Option<PredictedTick<S>>,
}

impl<S: Simulation> Predictor<S> {
    pub fn new(confirmed: &Runner<S>) -> Self {
        Self {
            live: confirmed.clone(),
            is_live_current: true,
            predicted: VecDeque::new(),
            spares: Vec::new(),
            forecast: Forecast::default(),
            shown: 0,
            undone: None,
            redone: None,
        }
    }

    /// The predicted state, if any tick is predicted.
    pub fn runner(&self) -> Option<&Runner<S>> {
        let last = self.predicted.back()?;
        Some(if self.is_live_current { &self.live } else { &last.after })
    }

    /// Forgets the last update's correction.
    pub fn begin_update(&mut self) {
        self.spares.extend(self.undone.take().map(|(tick, _)| tick));
        self.spares.extend(self.redone.take());
    }

    /// The confirmed state has changed by other means than a turn.
    pub fn forget(&mut self) {
        self.truncate(0);
    }

    fn truncate(&mut self, kept: usize) {
        self.spares.extend(self.predicted.drain(kept..));
        self.is_live_current = false;
    }

    /// Takes back all but so many predicted ticks, because their guess was wrong.
    fn roll_back(&mut self, kept: usize) {
        let ticks = (self.predicted.len() - kept) as u64;
        self.undone = self.predicted.pop_back().map(|shown| (shown, ticks));
        self.truncate(kept);
    }

    /// How many ticks this update took back, if any.
    pub fn undone_ticks(&self) -> Option<u64> {
        self.undone.as_ref().map(|(_, ticks)| *ticks)
    }

    /// Notes that a state with this many ticks is shown. Returns whether it is the first such.
    pub fn show(&mut self, ticks: u64) -> bool {
        let is_new = ticks > self.shown;
        self.shown = self.shown.max(ticks);
        is_new
    }

    /// Brings the confirmed state past its next turn, without running it if it has run already.
    pub fn confirm(
        &mut self,
        confirmed: &mut Runner<S>,
        (turn, is_past): (&Turn, bool),
        events: &mut GameEvents<S::Event>,
    ) {
        let is_right =
            self.predicted.front().is_some_and(|tick| tick.fits(confirmed, turn, |_| true));
        // Nobody guesses the last turn, and that alone changes nothing that was shown.
        let is_last = turn.entries().iter().any(|entry| matches!(entry, Entry::End(_)));
        if let Some(mut tick) = self.predicted.pop_front_if(|_| is_right && !is_last) {
            std::mem::swap(confirmed, &mut tick.after);
            self.spares.push(tick);
            return events.confirm_as_predicted(turn.number());
        }
        match self.predicted.len() {
            0 => {}
            _ if is_right => self.forget(),
            _ => self.roll_back(0),
        }
        if self.undone.as_ref().is_some_and(|(shown, _)| shown.after.turns() == confirmed.turns()) {
            self.redone = Some(PredictedTick::of(confirmed, &mut self.spares));
        }
        if is_past {
            self.forget();
            confirmed.run_turn(turn);
            return events.confirm(turn.number(), confirmed.drain_events(), true);
        }
        if !std::mem::replace(&mut self.is_live_current, true) {
            self.live.clone_from(confirmed);
        }
        self.live.run_turn(turn);
        events.confirm(turn.number(), self.live.drain_events(), false);
        confirmed.clone_from(&self.live);
    }

    /// Compares the predicted ticks with a fresh forecast, and takes back those that it has
    /// overtaken.
    pub fn review(&mut self, confirmed: &Runner<S>, events: &mut GameEvents<S::Event>) {
        let (turns, present) = (self.forecast.turns().len(), self.forecast.present());
        if turns < self.predicted.len() {
            self.truncate(turns);
        }
        self.shown = self.shown.min(present);
        events.cancel_outside(confirmed.turns()..present);
        let befores = std::iter::once(confirmed).chain(self.predicted.iter().map(|it| &*it.after));
        let mut guesses = self.predicted.iter().zip(befores).zip(self.forecast.turns());
        let wrong = guesses.position(|((tick, before), turn)| {
            !tick.fits(before, turn, |seat| self.forecast.is_known(seat, turn.number()))
        });
        wrong.into_iter().for_each(|kept| self.roll_back(kept));
    }

    /// Runs the next tick of the forecast, if there is one. Returns whether it is new to the game.
    pub fn predict(
        &mut self,
        confirmed: &Runner<S>,
        events: &mut GameEvents<S::Event>,
    ) -> Option<bool> {
        let turn = self.forecast.turns().get(self.predicted.len())?;
        if !std::mem::replace(&mut self.is_live_current, true) {
            self.live.clone_from(self.predicted.back().map_or(confirmed, |last| &last.after));
        }
        self.live.guess_inputs(|seat| !self.forecast.is_known(seat, turn.number()));
        self.live.run_turn(turn);
        events.predict(turn.number(), self.live.drain_events());
        let mut tick = PredictedTick::of(&self.live, &mut self.spares);
        tick.actions.extend(actions(turn).cloned());
        self.predicted.push_back(tick);
        Some(self.show(self.live.turns()))
    }

    pub fn correction<'a>(&'a self, confirmed: &'a Runner<S>) -> Option<Correction<'a, S>> {
        let (shown, ticks) = self.undone.as_ref()?;
        let kept = self.redone.iter().chain(&self.predicted).map(|tick| &*tick.after);
        let after = kept.chain([confirmed]).find(|it| it.turns() == shown.after.turns())?;
        Some(Correction { before: shown.after.state(), after: after.state(), ticks: *ticks })
    }
}

impl<S: Simulation> PredictedTick<S> {
    /// A copy of a state, in the memory of a spare tick if there is one.
    fn of(runner: &Runner<S>, spares: &mut Vec<Self>) -> Self {
        let Some(mut tick) = spares.pop() else {
            return Self { actions: Vec::new(), after: Box::new(runner.clone()) };
        };
        tick.actions.clear();
        Runner::clone_from(&mut tick.after, runner);
        tick
    }

    /// Whether running `turn` on `before` would give this tick, as far as the turn is known.
    /// Inputs count by their values, so one that was guessed is as good as one that was told.
    fn fits(&self, before: &Runner<S>, turn: &Turn, is_known: impl Fn(SeatId) -> bool) -> bool {
        let mut inputs = (0..).map(SeatId).zip(before.inputs().iter().zip(self.after.inputs()));
        before.is_over()
            || actions(turn).eq(&self.actions)
                && inputs.all(|(seat, (held, used))| {
                    !is_known(seat)
                        || changed_input::<S>(turn, seat).as_ref().unwrap_or(held) == used
                })
    }
}

/// What a turn does to the game, apart from changing inputs.
fn actions(turn: &Turn) -> impl Iterator<Item = &Entry> {
    let entries = turn.entries().iter();
    entries.filter(|entry| entry.reaches_game() && !matches!(entry, Entry::Input { .. }))
}

/// The input to which a turn changes a seat's, if it does.
fn changed_input<S: Simulation>(turn: &Turn, seat: SeatId) -> Option<S::Input> {
    turn.entries().iter().rev().find_map(|entry| match entry {
        Entry::Input { envelope, .. } if envelope.seat() == seat => decode(envelope.bytes()).ok(),
        Entry::Leave(leaver, _) if *leaver == seat => Some(S::Input::default()),
        _ => None,
    })
}
