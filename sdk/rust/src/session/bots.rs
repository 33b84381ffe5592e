//! Computer players, for any game.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::Arc;

use crate::sync::{BotHand, Replicated, StateSync};
use crate::{Runner, SeatId, Simulation, Start};

/// Something that a player or a bot does.
pub enum Move<S: Simulation> {
    /// Gives a command.
    Command(S::Command),
    /// Changes the held input.
    Input(S::Input),
}

/// A computer player. Every bot of the RTS is one, and so is the arena's.
///
/// A bot runs in one process, and only its moves enter the log, so it need not be deterministic.
pub trait Bot<S: Simulation>: Any + Send {
    /// Looks at the game, about once a turn, and says what the seat does.
    fn act(&mut self, seat: SeatId, game: &Runner<S>) -> Vec<Move<S>>;
}

#[cfg(feature = "rts")]
impl<E: crate::rts::Extension, B: crate::rts::ExtensionBot<E> + 'static> Bot<crate::rts::Rts<E>>
    for B
{
    fn act(
        &mut self,
        seat: SeatId,
        game: &Runner<crate::rts::Rts<E>>,
    ) -> Vec<Move<crate::rts::Rts<E>>> {
        let mut commands = Vec::new();
        self.think_with(&game.state().view(seat), game.state().extension(), &mut commands);
        commands.into_iter().map(Move::Command).collect()
    }
}

#[cfg(feature = "arena")]
impl Bot<crate::arena::Arena> for crate::arena::Bot {
    fn act(
        &mut self,
        _: SeatId,
        game: &Runner<crate::arena::Arena>,
    ) -> Vec<Move<crate::arena::Arena>> {
        let (stick, command) = self.play(game.ticks(), game.state().fighters(), game.setup());
        [Move::Input(stick)].into_iter().chain(command.map(Move::Command)).collect()
    }
}

type MakeBot<S> = Arc<dyn Fn(SeatId, &Start) -> Box<dyn Bot<S>> + Send + Sync>;
type CloneBot<S> = fn(&dyn Any) -> Option<Box<dyn Bot<S>>>;

/// The bots of one process. A seat gets its bot when it is first asked to act.
///
/// A session keeps its own. Use this type for a relay's referee, or for players in the lab.
pub struct Bots<S: Simulation> {
    make: Option<MakeBot<S>>,
    clone: CloneBot<S>,
    seated: BTreeMap<SeatId, Box<dyn Bot<S>>>,
}

impl<S: Simulation> Bots<S> {
    /// Bots that `make` creates, one for each seat.
    pub fn new<B: Bot<S>>(make: impl Fn(SeatId, &Start) -> B + Send + Sync + 'static) -> Self {
        let make: MakeBot<S> = Arc::new(move |seat, start| Box::new(make(seat, start)));
        Self { make: Some(make), ..Self::none() }
    }

    /// The same, for bots that a [fork](Self::fork) can copy.
    pub(super) fn cloneable<B: Bot<S> + Clone>(
        make: impl Fn(SeatId, &Start) -> B + Send + Sync + 'static,
    ) -> Self {
        Self { clone: |bot| Some(Box::new(bot.downcast_ref::<B>()?.clone())), ..Self::new(make) }
    }

    /// No bots: their seats do nothing.
    pub(super) fn none() -> Self {
        Self { make: None, clone: |_| None, seated: BTreeMap::new() }
    }

    /// Bots of the same kind for another process.
    pub(super) fn fresh(&self) -> Self {
        Self { make: self.make.clone(), clone: self.clone, seated: BTreeMap::new() }
    }

    /// Copies of these bots. Those that cannot be copied start afresh.
    pub(super) fn fork(&self) -> Self {
        let copies =
            self.seated.iter().filter_map(|(&seat, it)| Some((seat, (self.clone)(&**it)?)));
        Self { seated: copies.collect(), ..self.fresh() }
    }

    /// What the seat's bot does now. Once the game is over, it does nothing.
    pub fn act(&mut self, seat: SeatId, game: &Runner<S>) -> Vec<Move<S>> {
        let Some(make) = self.make.as_ref().filter(|_| !game.is_over()) else { return Vec::new() };
        self.seated.entry(seat).or_insert_with(|| make(seat, game.start())).act(seat, game)
    }

    /// Has the referee of `sync` play the bots' seats with bots of this kind.
    pub fn for_referee(&self, sync: StateSync<S>) -> StateSync<S>
    where
        S: Replicated,
    {
        let Some(make) = self.make.clone() else { return sync };
        sync.with_bots(move |seat, game| {
            let mut bot = make(seat, game.start());
            move |game: &Runner<S>, hand: &mut BotHand<S>| {
                for next in bot.act(seat, game) {
                    match next {
                        Move::Command(command) => hand.command(command),
                        Move::Input(input) => hand.input(input),
                    }
                }
            }
        })
    }
}
