//! The byte-level peer.

use std::io;
use std::path::Path;
use std::time::Duration;

use tercio_core::{Header, SeatId};
use tercio_proto::{
    Answer, CommandId, Ending, Event, Forecast, Invitation, Lobby, PeerAccess, Report, Request,
    Settings, SetupCheck, Spectator, Step, SubmitError,
};

#[cfg(doc)]
use super::Options;
use super::platform::{Driver, PeerFiles};
use super::rejoin::Rejoin;
use super::{Fingerprint, Identity};

/// One process's place in a match, for an engine that keeps its own loop. Commands are bytes, and
/// the engine does what each [`Step`] asks.
///
/// Nothing waits but `wait`, [`close`](Self::close) and dropping, which closes. In a browser nothing does.
///
/// ```
#[doc = include_str!("../../examples/own_loop.rs")]
/// ```
pub struct Peer {
    pub(super) driver: Driver,
    pub(super) identity: Identity,
    pub(super) files: PeerFiles,
    pub(super) rejoin: Rejoin,
    pub(super) is_restored: bool,
}

impl Peer {
    /// The fingerprint of this peer's identity. Guests of a host pin it.
    pub fn fingerprint(&self) -> Fingerprint {
        self.identity.fingerprint()
    }

    /// That key, to [use again](Options::reusing).
    pub fn identity(&self) -> &Identity {
        &self.identity
    }

    /// The word with which others [join](Self::join_by) this match. A host has it at once, and a
    /// guest once it has joined. It holds no password or ticket.
    pub fn invitation(&self) -> Option<Invitation> {
        self.driver.invitation()
    }

    /// The same as a link that opens in a browser, if the match's relay has a page.
    pub fn link(&self) -> Option<String> {
        let invitation = self.invitation()?;
        self.driver.read(|peer| peer.page().map(|page| invitation.link(page)))
    }

    /// Whether it hosts a match that a killed process left in its [home](Options::with_home), in
    /// place of a new one. That happens when no other player could have carried the match on.
    pub fn is_restored(&self) -> bool {
        self.is_restored
    }

    /// Whether it is looking for a match that an earlier process left in its
    /// [home](Options::with_home). The next event ends that: it is [`Event::Joined`] for that match,
    /// or as a rule [`Event::MatchNotFound`]. Until then, the lobby may be one that it will leave.
    pub fn is_rejoining(&self) -> bool {
        self.rejoin.is_looking()
    }

    /// The next thing for the engine to do. Call it each frame until it gives `None`, which it does
    /// after a bounded amount of work.
    pub fn poll_step(&mut self) -> Option<Step> {
        self.driver.with(|peer, now| peer.poll_step(now))
    }

    /// Answers the last step.
    pub fn answer(&mut self, answer: Answer) {
        self.driver.with(|peer, now| peer.answer(now, answer));
    }

    /// Under rollback, fills in the turns to predict on top of those that the steps have handed
    /// out. Call it each frame, after the last step. An engine that never does shows confirmed
    /// turns, and plays along all the same.
    pub fn forecast(&mut self, forecast: &mut Forecast) {
        self.driver.with(|peer, now| peer.forecast(now, forecast));
    }

    /// Counts, for the [report](Self::report), that the engine took back this many predicted ticks.
    pub fn report_rollback(&mut self, ticks: u64) {
        self.driver.with(|peer, _| peer.report_rollback(ticks));
    }

    /// Says that the game has ended the match in the turn that just ran. A few more turns follow;
    /// run them without changing the state.
    pub fn report_over(&mut self) {
        self.driver.with(|peer, _| peer.report_over());
    }

    /// Says that this player is out of the game, so that nobody waits for it any more.
    pub fn report_defeated(&mut self) {
        self.driver.with(|peer, _| peer.report_defeated());
    }

    /// The next piece of news about the lobby, the players or the link.
    pub fn poll_event(&mut self) -> Option<Event> {
        self.driver.with(|peer, now| self.rejoin.poll_event(peer, now))
    }

    /// Gives a command, which runs exactly once.
    ///
    /// # Errors
    /// When this peer cannot give one now, or the command is too large.
    pub fn submit(&mut self, command: Vec<u8>) -> Result<CommandId, SubmitError> {
        self.driver.with(|peer, now| peer.submit(now, command))
    }

    /// Gives a command for a bot's seat that this peer runs.
    ///
    /// # Errors
    /// As [`submit`](Self::submit), or when it does not run that seat.
    pub fn submit_for(&mut self, seat: SeatId, command: Vec<u8>) -> Result<CommandId, SubmitError> {
        self.driver.with(|peer, now| peer.submit_for(now, seat, command))
    }

    /// Sets what this player holds.
    ///
    /// # Errors
    /// As [`submit`](Self::submit).
    pub fn set_input(&mut self, input: Vec<u8>) -> Result<(), SubmitError> {
        self.driver.with(|peer, now| peer.set_input(now, input))
    }

    /// Sets what a bot that this peer runs holds.
    ///
    /// # Errors
    /// As [`submit_for`](Self::submit_for).
    pub fn set_input_for(&mut self, seat: SeatId, input: Vec<u8>) -> Result<(), SubmitError> {
        self.driver.with(|peer, now| peer.set_input_for(now, seat, input))
    }

    /// Asks something of the host. A refusal comes as [`Event::Denied`].
    pub fn request(&mut self, request: Request) {
        self.driver.with(|peer, now| peer.request(now, request));
    }

    /// Has the game vet each change to the lobby that this player asks for, or that is asked of it
    /// as the host. A change after which the match could not start is [denied](Event::Denied).
    /// A [`Client`](super::Client) sets this by itself.
    pub fn set_setup_check(&mut self, check: SetupCheck) {
        self.driver.with(|peer, _| peer.set_setup_check(check));
    }

    /// Gives up the seat and leaves.
    pub fn quit(&mut self) {
        self.driver.with(|peer, now| peer.quit(now));
    }

    /// This player's seat. A spectator has none, nor has a peer that has not joined yet.
    pub fn seat(&self) -> Option<SeatId> {
        self.driver.read(|peer| peer.seat())
    }

    /// The seats and who has taken them.
    pub fn lobby(&self) -> Option<Lobby> {
        self.driver.read(|peer| peer.lobby().cloned())
    }

    /// Who watches, as far as this peer has been told. Only players are.
    pub fn spectators(&self) -> Vec<Spectator> {
        self.driver.read(|peer| peer.spectators().to_vec())
    }

    /// Whether the [header](Self::header) has the true seed. Under state sync it has 0 until the end.
    pub fn knows_seed(&self) -> bool {
        self.driver.read(|peer| peer.knows_seed())
    }

    /// The match's game, if this peer was refused for playing another.
    pub fn other_game(&self) -> Option<String> {
        self.driver.read(|peer| peer.other_game().map(str::to_owned))
    }

    /// The match's settings, once they are known.
    pub fn settings(&self) -> Option<Settings> {
        self.driver.read(|peer| peer.settings().cloned())
    }

    /// The bots' seats for which this peer is to give commands. They pass on when a player leaves.
    pub fn bots(&self) -> Vec<SeatId> {
        self.driver.read(|peer| peer.bots())
    }

    /// The hosting player, or `None` under a dedicated relay.
    pub fn hosting_player(&self) -> Option<SeatId> {
        self.driver.read(|peer| peer.hosting_player())
    }

    /// Whether the match is paused.
    pub fn is_paused(&self) -> bool {
        self.driver.read(|peer| peer.is_paused())
    }

    /// Where the present lies between the last tick and the next, from 0 to 1, for smooth drawing.
    pub fn tick_progress(&self) -> f32 {
        let now = self.driver.now();
        self.driver.read(|peer| peer.tick_progress_permille(now)) as f32 / 1000.0
    }

    /// The match's game, setup and seats, once they are known.
    pub fn header(&self) -> Option<Header> {
        self.driver.read(|peer| peer.header().cloned())
    }

    /// Whether this peer is connected, and has no backlog of turns to run.
    pub fn is_current(&self) -> bool {
        self.driver.read(|peer| peer.is_current())
    }

    /// How the match ended for this peer, if it has.
    pub fn ending(&self) -> Option<Ending> {
        self.driver.read(|peer| peer.ending().cloned())
    }

    /// Turns, latency, stalls and traffic so far.
    pub fn report(&self) -> Report {
        self.driver.report()
    }

    /// How long the latest command or change of input took to show, if one has since the last call.
    pub fn take_latency(&mut self) -> Option<Duration> {
        self.driver.with(|peer, _| peer.take_latency())
    }

    /// The input delay at present, in ticks.
    pub fn delay_ticks(&self) -> u32 {
        self.driver.read(|peer| peer.delay_ticks())
    }

    /// The file that this peer records to. Ask again after [`close`](Self::close): a match that
    /// never started leaves no file, and a restarted player's replay takes the place of its cut one.
    pub fn replay_path(&self) -> Option<&Path> {
        self.files.replay.as_deref()
    }

    /// Why the [home](Options::with_home) cannot be used, if it cannot. Play goes on without what
    /// would be kept there.
    pub fn home_trouble(&self) -> Option<&str> {
        self.files.home_trouble.as_deref()
    }

    /// Why the replay is not being written at present, if it is not. Play goes on regardless.
    pub fn recording_trouble(&self) -> Option<String> {
        self.driver.recording_trouble()
    }

    /// Leaves the match if it goes on, and waits until the others have heard and the replay is
    /// written. The report can still be read afterwards.
    ///
    /// # Errors
    /// When the replay lacks part of the match.
    pub fn close(&mut self) -> io::Result<()> {
        let closed = self.driver.close();
        self.files.close(self.ending().as_ref(), self.lobby().is_some());
        closed
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        let _ = self.close();
    }
}
