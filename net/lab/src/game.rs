//! The game's side of a process in the lab.

use std::collections::VecDeque;

use tercio_core::{Game, Replicated, Runner, SeatId, Simulation, encode_checked};
use tercio_proto::{Client, Peer, Referee, Time};
use tercio_replica::StateSync;

use crate::random::Random;

/// A game loop around a byte-level [`Peer`]. For a [`Simulation`], use [`Typed`].
pub trait GameLoop {
    /// The game that it plays.
    fn game(&self) -> Game;

    /// Runs one frame: polls the peer's steps, and gives commands. Returns how many ticks it ran.
    /// The lab takes the peer's events.
    fn frame(&mut self, peer: &mut Peer, now: Time) -> u32;

    /// When it wants a frame for a reason of its own. It gets one whenever a step is due.
    fn wake_at(&self) -> Option<Time> {
        None
    }

    /// What a relay that simulates the match runs. The lab makes one more game loop for the relay,
    /// only to ask it this.
    fn referee(&self) -> Option<RelayReferee> {
        None
    }
}

/// What a lab's relay runs in order to simulate the match.
pub struct RelayReferee(pub(crate) Box<dyn Referee>);

impl RelayReferee {
    /// A client's [referee](Client::referee), as [`GameLoop::referee`] returns it.
    pub fn of<S: Simulation>(client: &Client<S>) -> Option<Self> {
        Some(Self(client.referee()))
    }
}

/// Collects what a player does after seeing a turn.
pub struct Hand<S: Simulation> {
    seat: SeatId,
    moves: Vec<Move<S>>,
}

enum Move<S: Simulation> {
    Command(SeatId, S::Command),
    Input(SeatId, S::Input),
}

impl<S: Simulation> Hand<S> {
    /// The seat to play for: the player's own, or in turn that of each bot that it runs.
    pub fn seat(&self) -> SeatId {
        self.seat
    }

    /// Gives a command.
    ///
    /// # Panics
    /// If it would not decode, with the message of [`encode_checked`]. The lab is a test, and
    /// fails.
    pub fn command(&mut self, command: S::Command) {
        encode_checked(&command).unwrap_or_else(|error| panic!("{error}"));
        self.moves.push(Move::Command(self.seat, command));
    }

    /// Changes the seat's held input.
    ///
    /// # Panics
    /// As [`command`](Self::command) does.
    pub fn input(&mut self, input: S::Input) {
        encode_checked(&input).unwrap_or_else(|error| panic!("{error}"));
        self.moves.push(Move::Input(self.seat, input));
    }
}

type Brain<S> = Box<dyn FnMut(&Runner<S>, &mut Hand<S>)>;

/// A [`Client`] and somebody who plays it.
///
/// The player looks at the state after each turn, and acts at some moment within the next. So
/// commands fall evenly between two seals, as people's do, and latencies are not flattered.
pub struct Typed<S: Simulation> {
    client: Client<S>,
    brain: Brain<S>,
    moves: VecDeque<(Time, Move<S>)>,
    /// Where in a turn it last acted, as a fraction of 2<sup>32</sup>.
    phase: u32,
}

impl<S: Simulation> Typed<S> {
    /// A client that `brain` plays. The seed picks the moments at which it acts.
    pub fn new(seed: u64, brain: impl FnMut(&Runner<S>, &mut Hand<S>) + 'static) -> Self {
        let phase = Random::new(seed, 2).next() as u32;
        Self { client: Client::new(), brain: Box::new(brain), moves: VecDeque::new(), phase }
    }

    /// Lets it play under state sync too.
    #[must_use]
    pub fn with_state_sync(mut self, sync: StateSync<S>) -> Self
    where
        S: Replicated,
    {
        self.client.enable_state_sync(sync);
        self
    }

    /// The client.
    pub fn client(&self) -> &Client<S> {
        &self.client
    }

    /// The client, to [inject a desync](Client::inject_desync) into or take events from.
    pub fn client_mut(&mut self) -> &mut Client<S> {
        &mut self.client
    }

    fn act(&mut self, peer: &mut Peer, now: Time) {
        while let Some((_, next)) = self.moves.pop_front_if(|(due, _)| *due <= now) {
            let peer = &mut (&mut *peer, now);
            // Like a person's click, a move that is refused is gone.
            let _ = match next {
                Move::Input(seat, input) if Some(seat) == self.client.seat() => {
                    self.client.set_input(peer, &input)
                }
                Move::Input(bot, input) => self.client.set_input_for(peer, bot, &input),
                Move::Command(seat, command) if Some(seat) == self.client.seat() => {
                    self.client.send(peer, &command).map(drop)
                }
                Move::Command(bot, command) => self.client.send_for(peer, bot, &command).map(drop),
            };
        }
    }
}

impl<S: Simulation> GameLoop for Typed<S> {
    fn game(&self) -> Game {
        S::GAME
    }

    fn frame(&mut self, peer: &mut Peer, now: Time) -> u32 {
        let (bots, mut hand) = (peer.bots(), Hand { seat: SeatId(0), moves: Vec::new() });
        let ticks = self.client.update_with(&mut (&mut *peer, now), |client| {
            let Some(runner) = client.runner().filter(|runner| !runner.is_over()) else { return };
            for seat in client.seat().into_iter().chain(bots.iter().copied()) {
                hand.seat = seat;
                (self.brain)(runner, &mut hand);
            }
        });
        if let Some((header, settings)) =
            peer.header().zip(peer.settings()).filter(|_| !hand.moves.is_empty())
        {
            let turn =
                header.game_time(1).as_micros() as u64 * 1_000 / u64::from(settings.speed_permille);
            // Steps of the golden ratio spread even a few moments evenly.
            self.phase = self.phase.wrapping_add(0x9e37_79b9);
            let delay = (u128::from(turn) * u128::from(self.phase)) >> 32;
            let due = Time::from_micros(now.as_micros() + delay as u64);
            self.moves.extend(hand.moves.into_iter().map(|next| (due, next)));
        }
        self.act(peer, now);
        ticks
    }

    fn wake_at(&self) -> Option<Time> {
        self.moves.front().map(|(due, _)| *due)
    }

    fn referee(&self) -> Option<RelayReferee> {
        RelayReferee::of(&self.client)
    }
}
