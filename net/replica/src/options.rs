//! A client's options under state sync.

use std::sync::Arc;

use tercio_core::{Fx, Replicated, Runner, SeatId};

use crate::rates::RequestedRates;

/// How a thin client draws what moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Technique {
    /// All that has moved is sent in every update, and drawn between two updates. The picture is
    /// this many update intervals behind, up to 4. With 2, one lost update does no harm.
    Interpolation(Fx),
    /// Dead reckoning from a position and a velocity. A new course is sent only when the last one
    /// is off by this many cells.
    FirstOrder(Fx),
    /// The same, with an acceleration too.
    SecondOrder(Fx),
}

/// How an entity gets from where it was drawn to a course that has just arrived.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Convergence {
    /// It takes the new course at once, and the gap closes at a steady rate.
    #[default]
    Blend,
    /// It keeps its velocity at first, and curves to meet the new course.
    Steer,
}

/// Collects what a referee's bot does in one turn.
pub struct BotHand<S: Replicated> {
    pub(crate) commands: Vec<S::Command>,
    pub(crate) input: Option<S::Input>,
}

impl<S: Replicated> BotHand<S> {
    /// Gives a command.
    pub fn command(&mut self, command: S::Command) {
        self.commands.push(command);
    }

    /// Sets the held input.
    pub fn input(&mut self, input: S::Input) {
        self.input = Some(input);
    }
}

pub(crate) type Bot<S> = Box<dyn FnMut(&Runner<S>, &mut BotHand<S>) + Send>;
pub(crate) type MakeBot<S> = Arc<dyn Fn(SeatId, &Runner<S>) -> Bot<S> + Send + Sync>;

/// How a client plays matches under state sync. Rates count per game second, and the match's
/// settings bound them.
///
/// By default it asks for 20 updates and 64,000 bytes a second, sends inputs 60 times a second,
/// interpolates two updates behind, predicts the player's own entity, and smooths over 100 ms.
pub struct StateSync<S: Replicated> {
    pub(crate) options: SyncOptions,
    pub(crate) make_bot: Option<MakeBot<S>>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct SyncOptions {
    pub requested: RequestedRates,
    pub convergence: Convergence,
    pub convergence_ms: u32,
    pub compensation: Fx,
    pub predicts: bool,
    pub smoothing_ms: u32,
}

/// The longest that a correction or a convergence may take.
const MAX_SMOOTHING_MS: u32 = 10_000;

impl<S: Replicated> StateSync<S> {
    /// The default options.
    pub fn new() -> Self {
        let requested = RequestedRates {
            update_rate: 20,
            send_rate: 60,
            byte_rate: 64_000,
            order: 0,
            threshold: Fx::ZERO,
            ratio: Fx::from_int(2),
        };
        let options = SyncOptions {
            requested,
            convergence: Convergence::Blend,
            convergence_ms: 100,
            compensation: Fx::ZERO,
            predicts: true,
            smoothing_ms: 100,
        };
        Self { options, make_bot: None }
    }

    /// Asks for this many updates a second.
    #[must_use]
    pub fn with_update_rate(mut self, per_second: u32) -> Self {
        self.options.requested.update_rate = per_second;
        self
    }

    /// Sends inputs, commands and acknowledgements this many times a second, and at most once a
    /// turn.
    #[must_use]
    pub fn with_send_rate(mut self, per_second: u32) -> Self {
        self.options.requested.send_rate = per_second;
        self
    }

    /// Asks for no more than this many bytes a second, not counting the transport's headers.
    #[must_use]
    pub fn with_byte_rate(mut self, per_second: u32) -> Self {
        self.options.requested.byte_rate = per_second;
        self
    }

    /// Sets how moving entities are sent and drawn.
    #[must_use]
    pub fn with_technique(mut self, technique: Technique) -> Self {
        let requested = &mut self.options.requested;
        (requested.order, requested.threshold, requested.ratio) = match technique {
            Technique::Interpolation(ratio) => (0, Fx::ZERO, ratio),
            Technique::FirstOrder(threshold) => (1, threshold, Fx::ZERO),
            Technique::SecondOrder(threshold) => (2, threshold, Fx::ZERO),
        };
        self
    }

    /// Sets how an entity joins a new course, and in how long, up to 10 s. With 0 it jumps.
    #[must_use]
    pub fn with_convergence(mut self, convergence: Convergence, ms: u32) -> Self {
        self.options.convergence = convergence;
        self.options.convergence_ms = ms.min(MAX_SMOOTHING_MS);
        self
    }

    /// Advances updates by this share of their age on the shared clock, from 0 to 1.
    #[must_use]
    pub fn with_time_compensation(mut self, factor: Fx) -> Self {
        self.options.compensation = factor.clamp(Fx::ZERO, Fx::ONE);
        self
    }

    /// Sets whether the player's own entity is predicted.
    #[must_use]
    pub fn with_prediction(mut self, predicts: bool) -> Self {
        self.options.predicts = predicts;
        self
    }

    /// Spreads a correction of the player's own entity over this long, up to 10 s.
    #[must_use]
    pub fn with_smoothing_ms(mut self, ms: u32) -> Self {
        self.options.smoothing_ms = ms.min(MAX_SMOOTHING_MS);
        self
    }

    /// Gives the referee a player for bots' seats, in case this process hosts. `make` is called
    /// once for each such seat, and what it returns before each turn. No thin client runs a bot,
    /// because it would have to be shown what the bot sees.
    #[must_use]
    pub fn with_bots<B>(
        mut self,
        make: impl Fn(SeatId, &Runner<S>) -> B + Send + Sync + 'static,
    ) -> Self
    where
        B: FnMut(&Runner<S>, &mut BotHand<S>) + Send + 'static,
    {
        self.make_bot = Some(Arc::new(move |seat, runner| Box::new(make(seat, runner))));
        self
    }
}

impl<S: Replicated> Default for StateSync<S> {
    fn default() -> Self {
        Self::new()
    }
}

impl<S: Replicated> Clone for StateSync<S> {
    fn clone(&self) -> Self {
        Self { options: self.options, make_bot: self.make_bot.clone() }
    }
}
