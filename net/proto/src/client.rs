//! The typed client: it owns a game's simulation, and does all that its peer asks.

use serde::Serialize;
use serde::de::DeserializeOwned;
use tercio_core::{
    Entry, Header, Runner, SeatId, SeatResult, SetupError, Simulation, Turn, diff, encode_checked,
};

use crate::desync::DesyncStates;
use crate::peer::{Answer, CommandId, Peer, Step, SubmitError};
use crate::prediction::{Correction, GameEvents, MarkedEvent, Predictor};
use crate::referee::{Referee, Simulator};
use crate::replica::ReplicaClient;
use crate::time::Time;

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

type Injection<S> = Box<dyn FnOnce(&mut S) + Send>;

/// Runs a [`Simulation`] for a [`Peer`]: it steps, hashes, saves, loads and compares, and under
/// rollback predicts and corrects.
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
/// let options = PeerOptions::new(Tally::GAME, PeerId([1; 32]), 1);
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
    /// The state after the turns that the peer has handed out.
    runner: Option<Runner<S>>,
    predictor: Option<Box<Predictor<S>>>,
    seat: Option<SeatId>,
    /// Whether the turn under way has been shown before, or is from before this peer joined.
    is_past: bool,
    /// Whether a player leaves in it, which the game may count as a defeat.
    has_leaver: bool,
    events: GameEvents<S::Event>,
    injections: Vec<(u64, Injection<S>)>,
    replica: Option<Box<dyn ReplicaClient<S>>>,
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
            predictor: None,
            seat: None,
            is_past: false,
            has_leaver: false,
            events: GameEvents::new(),
            injections: Vec::new(),
            replica: None,
        }
    }

    /// Lets it play matches under state sync too. Pass a `StateSync`, before the first
    /// [`update`](Self::update).
    pub fn enable_state_sync(&mut self, sync: impl Into<Box<dyn ReplicaClient<S>>>) {
        self.replica = Some(sync.into());
    }

    /// Whether the game can start the match that a header describes.
    pub fn check_setup(header: &Header) -> Result<(), SetupError> {
        Runner::<S>::new(header).map(drop)
    }

    /// A referee for its game, to [give to a host](crate::Host::set_referee). It serves state sync
    /// too if this client has [enabled that](Self::enable_state_sync).
    pub fn referee(&self) -> Box<dyn Referee> {
        match &self.replica {
            Some(replica) => replica.referee(),
            None => Box::new(Simulator::<S>(None)),
        }
    }

    /// Under state sync, brings the replica up to date and returns how many ticks have passed.
    fn follow_referee(&mut self, peer: &mut impl PeerAccess) -> Option<u32> {
        let replica = self.replica.as_mut()?;
        self.seat = peer.with(|peer, now| {
            peer.settings().filter(|settings| settings.is_thin())?;
            replica.exchange(peer, now);
            Some(peer.seat())
        })?;
        let mut events = Vec::new();
        let ticks = replica.draw(&mut self.runner, &mut events);
        peer.with(|peer, now| replica.end_frame(peer, now));
        self.events.confirm(
            self.runner.as_ref().map_or(0, Runner::ticks),
            events.into_iter(),
            false,
        );
        Some(ticks)
    }

    /// Runs the ticks that are due, and returns how many. Call it once a frame. It does a bounded
    /// amount of work, so catching up is spread over frames.
    pub fn update(&mut self, peer: &mut impl PeerAccess) -> u32 {
        self.update_with(peer, |_| {})
    }

    /// As [`update`](Self::update), and calls `after_turn` after each turn that is new to the
    /// player. Under rollback that is when the turn is first shown, and not when it runs again.
    pub fn update_with(
        &mut self,
        peer: &mut impl PeerAccess,
        mut after_turn: impl FnMut(&Self),
    ) -> u32 {
        if self.runner.is_none() {
            peer.with(|peer, _| peer.set_setup_check(Self::check_setup));
        }
        let turns = self.runner.as_ref().map(Runner::turns);
        if let Some(ticks) = self.follow_referee(peer) {
            if self.runner.as_ref().map(Runner::turns) > turns {
                after_turn(self);
            }
            return ticks;
        }
        let mut ticks = 0;
        self.predictor.iter_mut().for_each(|predictor| predictor.begin_update());
        while let Some(step) = peer.with(|peer, now| peer.poll_step(now)) {
            let turn = match step {
                Step::Turn { turn, is_past } if self.runner.is_some() => {
                    self.is_past = is_past;
                    self.has_leaver =
                        turn.entries().iter().any(|it| matches!(it, Entry::Leave(..)));
                    Some(turn)
                }
                Step::Tick if self.runner.is_some() => None,
                request => {
                    self.answer_request(request, peer);
                    continue;
                }
            };
            let has_ended_turn = self.run_tick(turn.as_ref());
            let turns = self.runner.as_ref().map_or(0, Runner::turns);
            let is_new = self.predictor.as_mut().is_none_or(|predictor| predictor.show(turns));
            ticks += u32::from(is_new || self.is_past);
            if has_ended_turn {
                self.report_result(peer, self.has_leaver);
                if is_new && !self.is_past {
                    after_turn(self);
                }
            }
        }
        ticks + self.predict(peer, after_turn)
    }

    /// Corrects the prediction, and carries it up to the present. Returns how many ticks are new.
    fn predict(&mut self, peer: &mut impl PeerAccess, mut after_turn: impl FnMut(&Self)) -> u32 {
        let (Some(predictor), Some(confirmed)) = (&mut self.predictor, &self.runner) else {
            return 0;
        };
        peer.with(|peer, now| peer.forecast(now, &mut predictor.forecast));
        predictor.review(confirmed, &mut self.events);
        if let Some(ticks) = predictor.undone_ticks() {
            peer.with(|peer, _| peer.report_rollback(ticks));
        }
        let mut ticks = 0;
        while let (Some(predictor), Some(confirmed)) = (&mut self.predictor, &self.runner)
            && let Some(is_new) = predictor.predict(confirmed, &mut self.events)
        {
            if is_new {
                ticks += 1;
                after_turn(self);
            }
        }
        ticks
    }

    fn answer_request(&mut self, step: Step, peer: &mut impl PeerAccess) {
        let (is_start, is_load) = (matches!(step, Step::Start(_)), matches!(step, Step::Load(_)));
        let answer = self.perform(step);
        let (seat, predicts) = peer.with(|peer, now| {
            peer.answer(now, answer);
            (peer.seat(), is_start && peer.settings().is_some_and(|it| it.predicts()))
        });
        self.seat = seat;
        if let Some(runner) = self.runner.as_ref().filter(|_| predicts && seat.is_some()) {
            self.predictor.get_or_insert_with(|| Box::new(Predictor::new(runner)));
        }
        if is_start || is_load {
            self.predictor.iter_mut().for_each(|predictor| predictor.forget());
        }
        if is_load {
            self.report_result(peer, true);
        }
    }

    /// Does a step other than a tick.
    fn perform(&mut self, step: Step) -> Answer {
        let failed = |error: SetupError| Answer::Failed(error.to_string());
        match (step, &mut self.runner) {
            (Step::Start(charter), _) => {
                Runner::new(charter.header()).map_or_else(failed, |runner| {
                    self.runner = Some(runner);
                    Answer::Done
                })
            }
            (_, None) | (Step::Turn { .. } | Step::Tick, _) => {
                Answer::Failed("the client was not there at the start".into())
            }
            (Step::Hash, Some(runner)) => Answer::Hash(runner.hash()),
            (Step::Save, Some(runner)) => Answer::Snapshot(runner.snapshot()),
            (Step::Load(snapshot), Some(runner)) => {
                runner.restore(&snapshot).map_or_else(failed, |()| Answer::Done)
            }
            (Step::Compare(states), _) => match self.decode_states(&states) {
                Some((actual, expected)) => {
                    Answer::Differences(diff(&actual, &expected).differences().to_vec())
                }
                None => Answer::Failed("a snapshot does not decode".into()),
            },
            (Step::Finish, Some(runner)) => Answer::Outcome(runner.outcome()),
        }
    }

    /// Runs a sealed tick, the first of `begun` if that is given. Returns whether it ended a turn.
    fn run_tick(&mut self, begun: Option<&Turn>) -> bool {
        let Some(runner) = &mut self.runner else { return false };
        let (turn, tick) = (runner.turns(), runner.ticks());
        if let (Some(predictor), Some(begun)) = (&mut self.predictor, begun) {
            predictor.confirm(runner, (begun, self.is_past), &mut self.events);
        } else {
            begun.into_iter().for_each(|begun| runner.begin_turn(begun));
            runner.run_tick();
            self.events.confirm(tick, runner.drain_events(), self.is_past);
        }
        let has_ended = runner.turns() > turn;
        for (_, change) in self.injections.extract_if(.., |(at, _)| has_ended && *at == turn) {
            change(runner.state_mut());
            self.predictor.iter_mut().for_each(|predictor| predictor.forget());
        }
        has_ended
    }

    /// Tells the peer if the game is over, and once a second whether this player is out of it.
    fn report_result(&self, peer: &mut impl PeerAccess, is_forced: bool) {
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

    /// The state to draw, once the lobby has closed. Under rollback it is predicted.
    pub fn state(&self) -> Option<&S> {
        self.runner().map(Runner::state)
    }

    /// That state with its setup, seats and place in the log.
    pub fn runner(&self) -> Option<&Runner<S>> {
        self.predictor.as_ref().and_then(|predictor| predictor.runner()).or(self.runner.as_ref())
    }

    /// The state after the last sealed turn that has run. No guess has a part in it.
    pub fn confirmed(&self) -> Option<&Runner<S>> {
        self.runner.as_ref()
    }

    /// What the last [`update`](Self::update) corrected, if it rolled back.
    pub fn correction(&self) -> Option<Correction<'_, S>> {
        self.predictor.as_ref()?.correction(self.runner.as_ref()?)
    }

    /// This player's seat, once the lobby has closed.
    pub fn seat(&self) -> Option<SeatId> {
        self.seat
    }

    /// Takes the game's events, each once, when it is first predicted or confirmed. Turns that run
    /// only to catch up or to repair give none.
    pub fn drain_events(&mut self) -> impl Iterator<Item = S::Event> {
        self.events.drain().filter(MarkedEvent::is_new).map(MarkedEvent::into_event)
    }

    /// In place of [`drain_events`](Self::drain_events): also tells of each predicted event when
    /// it is confirmed or cancelled.
    pub fn drain_marked_events(&mut self) -> impl Iterator<Item = MarkedEvent<S::Event>> {
        self.events.drain()
    }

    /// How many of the game's events were discarded, because nobody took them and 65,536 more
    /// followed.
    pub fn missed_events(&self) -> u64 {
        self.events.missed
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
        let bytes = sendable(command)?;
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
        let bytes = sendable(command)?;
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
        let bytes = sendable(input)?;
        peer.with(|peer, now| peer.set_input(now, bytes))
    }

    /// Changes a bot's held input.
    ///
    /// # Errors
    /// As [`Peer::set_input_for`].
    pub fn set_input_for(
        &self,
        peer: &mut impl PeerAccess,
        bot: SeatId,
        input: &S::Input,
    ) -> Result<(), SubmitError> {
        let bytes = sendable(input)?;
        peer.with(|peer, now| peer.set_input_for(now, bot, bytes))
    }

    /// Changes the confirmed state once, at the end of this turn, to try out what a desync does.
    pub fn inject_desync(&mut self, turn: u64, change: impl FnOnce(&mut S) + Send + 'static) {
        self.injections.push((turn, Box::new(change)));
    }
}

fn sendable<T: Serialize + DeserializeOwned>(value: &T) -> Result<Vec<u8>, SubmitError> {
    encode_checked(value).map_err(|error| SubmitError::Undecodable(error.to_string()))
}
