//! The typed client: it owns a game's simulation, and does all that its peer asks.

use std::collections::VecDeque;

use tercio_core::{Runner, SeatId, SeatResult, Simulation, diff, encode};

use crate::desync::{DesyncStates, Field};
use crate::peer::{Answer, CommandId, Peer, Step, SubmitError};
use crate::time::Time;

/// Of a game's events that nobody takes, this many of the latest are kept.
const MAX_EVENTS: usize = 1 << 16;

/// Lends a [`Client`] its peer and the time, for a moment. The client never simulates during the
/// loan, so a peer behind a lock stays free for the network.
pub trait PeerAccess {
    /// Calls `action` with the peer and the present time.
    fn with<R>(&mut self, action: impl FnOnce(&mut Peer, Time) -> R) -> R;
}

impl PeerAccess for (&mut Peer, Time) {
    fn with<R>(&mut self, action: impl FnOnce(&mut Peer, Time) -> R) -> R {
        action(self.0, self.1)
    }
}

type Tampering<S> = Box<dyn FnOnce(&mut S) + Send>;

/// Runs a [`Simulation`] for a [`Peer`]: it steps, hashes, saves, loads and compares.
///
/// ```
/// # use serde::{Deserialize, Serialize};
/// # use tercio_core::*;
/// # use tercio_proto::*;
/// # #[derive(Clone, Serialize, Deserialize)]
/// # struct Tally(u64);
/// # impl Simulation for Tally {
/// #     const GAME: Game = Game::new("tally", 1);
/// #     type Setup = ();
/// #     type Command = u64;
/// #     type Input = ();
/// #     type Event = ();
/// #     fn new(_: &(), _: &Start) -> Result<Self, SetupError> { Ok(Tally(0)) }
/// #     fn step(&mut self, tick: &mut Tick<'_, Self>) {
/// #         self.0 += tick.commands().iter().map(|issued| issued.command()).sum::<u64>();
/// #     }
/// # }
/// let header = Header::of::<Tally>(&(), Start::new(7, 20).with_players(1));
/// let options = PeerOptions::new(Tally::GAME, Identity([1; 32]), 1);
/// let config = MatchConfig::new(header, Settings::default());
/// let mut peer = Peer::host(Time::default(), options, config, HostOptions::new([0; 16]))?;
/// let mut client = Client::<Tally>::new();
/// for frame in 0..100 {
///     let now = Time::from_micros(frame * 16_000);
///     peer.handle_timeout(now);
///     client.update(&mut (&mut peer, now));
///     if frame == 50 {
///         client.send(&mut (&mut peer, now), &42)?;
///     }
/// }
/// assert_eq!(client.state().unwrap().0, 42);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Client<S: Simulation> {
    runner: Option<Runner<S>>,
    seat: Option<SeatId>,
    /// Whether the turn under way has been shown before, or is from before this peer joined.
    is_past: bool,
    events: VecDeque<S::Event>,
    tamperings: Vec<(u64, Tampering<S>)>,
}

impl<S: Simulation> Default for Client<S> {
    fn default() -> Self {
        Self::new()
    }
}

impl<S: Simulation> Client<S> {
    /// A client that has no state until its peer's lobby closes.
    pub fn new() -> Self {
        Self {
            runner: None,
            seat: None,
            is_past: false,
            events: VecDeque::new(),
            tamperings: Vec::new(),
        }
    }

    /// Runs the ticks that are due, and returns how many. Call it once a frame. It does a bounded
    /// amount of work, so catching up is spread over frames.
    pub fn update(&mut self, peer: &mut impl PeerAccess) -> u32 {
        self.update_with(peer, |_| {})
    }

    /// As [`update`](Self::update), and calls `after_turn` after each turn that is not old news.
    pub fn update_with(
        &mut self,
        peer: &mut impl PeerAccess,
        mut after_turn: impl FnMut(&Self),
    ) -> u32 {
        let mut ticks = 0;
        while let Some(step) = peer.with(|peer, now| peer.poll_step(now)) {
            if matches!(step, Step::Start(_)) {
                self.seat = peer.with(|peer, _| peer.seat());
            }
            let is_load = matches!(step, Step::Load(_));
            if let Some(answer) = self.perform(step) {
                peer.with(|peer, now| peer.answer(now, answer));
                if is_load {
                    self.report_standing(peer, true);
                }
                continue;
            }
            ticks += 1;
            if self.run_tick() {
                self.report_standing(peer, false);
                if !self.is_past {
                    after_turn(self);
                }
            }
        }
        ticks
    }

    /// Does a step, apart from running its tick. Returns its answer, if it has one.
    fn perform(&mut self, step: Step) -> Option<Answer> {
        let failed = |error: tercio_core::SetupError| Answer::Failed(error.to_string());
        Some(match (step, &mut self.runner) {
            (Step::Start(charter), _) => {
                Runner::new(charter.header()).map_or_else(failed, |runner| {
                    self.runner = Some(runner);
                    Answer::Done
                })
            }
            (_, None) => Answer::Failed("the client was not there at the start".into()),
            (Step::Turn { turn, is_past }, Some(runner)) => {
                runner.begin_turn(&turn);
                self.is_past = is_past;
                return None;
            }
            (Step::Tick, _) => return None,
            (Step::Hash, Some(runner)) => Answer::Hash(runner.hash()),
            (Step::Save, Some(runner)) => Answer::Snapshot(runner.snapshot()),
            (Step::Load(snapshot), Some(runner)) => {
                runner.restore(&snapshot).map_or_else(failed, |()| Answer::Done)
            }
            (Step::Compare(states), _) => match self.decode_states(&states) {
                Some((actual, expected)) => {
                    Answer::Differences(Field::list(&diff(&actual, &expected)))
                }
                None => Answer::Failed("a snapshot does not decode".into()),
            },
            (Step::Finish, Some(runner)) => Answer::Outcome(runner.outcome()),
        })
    }

    /// Returns whether the tick ended a turn.
    fn run_tick(&mut self) -> bool {
        let Some(runner) = &mut self.runner else { return false };
        let turn = runner.turns();
        runner.run_tick();
        if !self.is_past {
            self.events.extend(runner.drain_events());
            self.events.drain(..self.events.len().saturating_sub(MAX_EVENTS));
        }
        let has_ended = runner.turns() > turn;
        let due = self.tamperings.extract_if(.., |(at, _)| has_ended && *at == turn);
        due.for_each(|(_, tamper)| tamper(runner.state_mut()));
        has_ended
    }

    /// Tells the peer if the game is over, and once a second whether this player is out of it.
    fn report_standing(&self, peer: &mut impl PeerAccess, is_forced: bool) {
        let Some(runner) = &self.runner else { return };
        let ticks_per_turn = runner.ticks() / runner.turns().max(1);
        if runner.is_over() {
            peer.with(|peer, _| peer.report_over());
        } else if is_forced
            || runner.ticks() % u64::from(runner.start().tick_rate()) < ticks_per_turn
        {
            let outcome = self.seat.map(|seat| (seat, runner.state().outcome()));
            let result = outcome
                .and_then(|(seat, outcome)| Some(outcome.seats().get(seat.index())?.result()));
            if result == Some(SeatResult::Lost) {
                peer.with(|peer, _| peer.report_defeated());
            }
        }
    }

    /// The game's state, once the lobby has closed.
    pub fn state(&self) -> Option<&S> {
        self.runner.as_ref().map(Runner::state)
    }

    /// The state with its setup, seats and place in the log.
    pub fn runner(&self) -> Option<&Runner<S>> {
        self.runner.as_ref()
    }

    /// This player's seat, once the lobby has closed.
    pub fn seat(&self) -> Option<SeatId> {
        self.seat
    }

    /// Takes the game's events. Turns that run only to catch up or to repair give none.
    pub fn drain_events(&mut self) -> impl Iterator<Item = S::Event> {
        self.events.drain(..)
    }

    /// The wrong state and the right one of a desync, if both decode.
    pub fn decode_states(&self, states: &DesyncStates) -> Option<(S, S)> {
        let runner = self.runner.as_ref()?;
        runner.state_in(states.actual()).ok().zip(runner.state_in(states.expected()).ok())
    }

    /// Gives a command.
    ///
    /// # Errors
    /// As [`Peer::submit`].
    pub fn send(
        &self,
        peer: &mut impl PeerAccess,
        command: &S::Command,
    ) -> Result<CommandId, SubmitError> {
        let bytes = encode(command);
        peer.with(|peer, now| peer.submit(now, bytes))
    }

    /// Gives a command for a bot.
    ///
    /// # Errors
    /// As [`Peer::submit_for`].
    pub fn send_for(
        &self,
        peer: &mut impl PeerAccess,
        bot: SeatId,
        command: &S::Command,
    ) -> Result<CommandId, SubmitError> {
        let bytes = encode(command);
        peer.with(|peer, now| peer.submit_for(now, bot, bytes))
    }

    /// Changes this player's held input.
    ///
    /// # Errors
    /// As [`Peer::set_input`].
    pub fn set_input(
        &self,
        peer: &mut impl PeerAccess,
        input: &S::Input,
    ) -> Result<(), SubmitError> {
        let bytes = encode(input);
        peer.with(|peer, now| peer.set_input(now, bytes))
    }

    /// Changes the state once, at the end of this turn, to try out what a desync does.
    pub fn tamper(&mut self, turn: u64, change: impl FnOnce(&mut S) + Send + 'static) {
        self.tamperings.push((turn, Box::new(change)));
    }
}
