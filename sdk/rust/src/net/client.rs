//! The typed client.

use tercio_core::{Replicated, Runner, SeatId, Simulation};
use tercio_proto::{
    CommandId, Correction, DesyncStates, Invitation, MarkedEvent, MatchConfig, PeerAccess,
    SubmitError,
};
use tercio_replica::StateSync;

use super::{Error, Options, Peer, Trust};

/// A game in a match. It owns the simulation, and steps, hashes, saves and repairs it by itself.
///
/// Call [`update`](Self::update) each frame and draw [`state`](Self::state). The lobby, chat and
/// events are on its [`peer`](Self::peer_mut). The [module](super) has an example. A
/// [`Session`](crate::Session) adds bots, and gives local matches and replays the same interface.
pub struct Client<S: Simulation> {
    peer: Peer,
    game: tercio_proto::Client<S>,
}

impl<S: Simulation> Client<S> {
    /// Hosts a match and enters it, as [`Peer::host`] does.
    ///
    /// # Errors
    /// When the address, the match or the replay file cannot be used.
    pub fn host(listen: &str, config: MatchConfig, options: Options) -> Result<Self, Error> {
        Peer::host(S::GAME, listen, config, options).map(Self::on)
    }

    /// Sets out to join a match, as [`Peer::join`] does.
    ///
    /// # Errors
    /// When the address or the replay file cannot be used.
    pub fn join(address: &str, trust: impl Into<Trust>, options: Options) -> Result<Self, Error> {
        Peer::join(S::GAME, address, trust, options).map(Self::on)
    }

    /// Sets out to join the match of an invitation, as [`Peer::join_by`] does.
    ///
    /// # Errors
    /// When the invitation is for another game, or its address or the replay file cannot be used.
    pub fn join_by(invitation: &Invitation, options: Options) -> Result<Self, Error> {
        Peer::join_by(S::GAME, invitation, options).map(Self::on)
    }

    fn on(mut peer: Peer) -> Self {
        peer.set_setup_check(tercio_proto::Client::<S>::check_setup);
        Self { peer, game: tercio_proto::Client::new() }
    }

    /// Lets it play under state sync too, and referee such a match if it hosts. Call it before the
    /// first [`update`](Self::update). In such a match, [`state`](Self::state) holds only
    /// what this player sees, as it should be drawn now.
    pub fn enable_state_sync(&mut self, sync: StateSync<S>)
    where
        S: Replicated,
    {
        self.game.enable_state_sync(sync);
    }

    /// Runs the ticks that are due, up to a bound, and returns how many. It never waits.
    pub fn update(&mut self) -> u32 {
        self.game.update(&mut self.peer.driver)
    }

    /// As [`update`](Self::update), and shows each fresh turn's state to `observe`, as a bot needs.
    pub fn update_with(&mut self, mut observe: impl FnMut(&Runner<S>)) -> u32 {
        self.game.update_with(&mut self.peer.driver, |game| {
            game.runner().into_iter().for_each(&mut observe)
        })
    }

    /// The state to draw, once the match has loaded. Under rollback it is predicted.
    pub fn state(&self) -> Option<&S> {
        self.game.state()
    }

    /// The state with its setup, seats and place in the log.
    pub fn runner(&self) -> Option<&Runner<S>> {
        self.game.runner()
    }

    /// The state after the last sealed turn that has run. No guess has a part in it.
    pub fn confirmed(&self) -> Option<&Runner<S>> {
        self.game.confirmed()
    }

    /// What the last [`update`](Self::update) corrected, if it rolled back.
    pub fn correction(&self) -> Option<Correction<'_, S>> {
        self.game.correction()
    }

    /// Takes the game's events, for sound and pictures. Each comes once, even if its tick runs again.
    pub fn drain_events(&mut self) -> impl Iterator<Item = S::Event> {
        self.game.drain_events()
    }

    /// In place of [`drain_events`](Self::drain_events): also tells of each predicted event when
    /// it is confirmed or cancelled.
    pub fn drain_marked_events(&mut self) -> impl Iterator<Item = MarkedEvent<S::Event>> {
        self.game.drain_marked_events()
    }

    /// How many of the game's events were discarded, because nobody took them and 65,536 more
    /// followed.
    pub fn missed_events(&self) -> u64 {
        self.game.missed_events()
    }

    /// Gives a command, which runs exactly once.
    ///
    /// # Errors
    /// When this peer cannot give one now, the command is too large, or it would not decode.
    pub fn send(&mut self, command: &S::Command) -> Result<CommandId, SubmitError> {
        self.game.send(&mut self.peer.driver, command)
    }

    /// Gives a command for a bot's seat that this peer runs.
    ///
    /// # Errors
    /// As [`send`](Self::send), or when it does not run that seat.
    pub fn send_for(
        &mut self,
        seat: SeatId,
        command: &S::Command,
    ) -> Result<CommandId, SubmitError> {
        self.game.send_for(&mut self.peer.driver, seat, command)
    }

    /// Sets what this player holds.
    ///
    /// # Errors
    /// As [`send`](Self::send).
    pub fn set_input(&mut self, input: &S::Input) -> Result<(), SubmitError> {
        self.game.set_input(&mut self.peer.driver, input)
    }

    /// Sets what a bot that this peer runs holds.
    ///
    /// # Errors
    /// As [`send_for`](Self::send_for).
    pub fn set_input_for(&mut self, seat: SeatId, input: &S::Input) -> Result<(), SubmitError> {
        self.game.set_input_for(&mut self.peer.driver, seat, input)
    }

    /// Changes the state on this peer alone in the given turn, to try out desync reports and repair.
    pub fn inject_desync(&mut self, turn: u64, change: impl FnOnce(&mut S) + Send + 'static) {
        self.game.inject_desync(turn, change);
    }

    /// The wrong state and the right one of a desync, if both decode.
    pub fn decode_states(&self, states: &DesyncStates) -> Option<(S, S)> {
        self.game.decode_states(states)
    }

    /// The state machines inside, for a session to drive.
    pub(crate) fn parts(&mut self) -> (&mut tercio_proto::Client<S>, &mut impl PeerAccess) {
        (&mut self.game, &mut self.peer.driver)
    }

    pub(crate) fn read_peer<R>(&self, read: impl FnOnce(&tercio_proto::Peer) -> R) -> R {
        self.peer.driver.read(read)
    }

    /// The seat, lobby, report and ending.
    pub fn peer(&self) -> &Peer {
        &self.peer
    }

    /// Requests, events and closing. Leave its steps to [`update`](Self::update).
    pub fn peer_mut(&mut self) -> &mut Peer {
        &mut self.peer
    }
}
