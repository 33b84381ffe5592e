//! The byte-level peer.

use std::io;
use std::net::SocketAddr;
use std::path::Path;
use std::time::Duration;

use tercio_core::{Game, Header, SeatId};
use tercio_proto::meeting::MeetingId;
use tercio_proto::{
    Answer, CommandId, Ending, Event, Forecast, HostOptions, Invitation, Lobby, MatchConfig,
    PeerAccess, Report, Request, Settings, SetupCheck, Spectator, Step, SubmitError, Venue,
};
use tercio_quic::{
    Clock, Destination, Error, ErrorKind, Fingerprint, Identity, Origin, PeerThread, Reach,
    Storage, Trust, listen_address, random_bytes,
};

use super::Options;
use super::files::PeerFiles;
use super::rejoin::Rejoin;

/// One process's place in a match, for an engine that keeps its own loop. Commands are bytes, and
/// the engine does what each [`Step`] asks.
///
/// Nothing waits but [`wait`](Self::wait), [`close`](Self::close) and dropping, which closes.
///
/// ```
#[doc = include_str!("../../examples/own_loop.rs")]
/// ```
pub struct Peer {
    pub(super) thread: PeerThread,
    identity: Identity,
    files: PeerFiles,
    rejoin: Rejoin,
    is_restored: bool,
}

impl Peer {
    /// Hosts a match on `listen`, such as `"0.0.0.0:7450"`, and enters it. Port 0 picks a free one.
    ///
    /// With a [meeting place](Options::via), listen on `"[::]:0"`. The call then waits up to twenty
    /// seconds for that relay.
    ///
    /// # Errors
    /// When the address, the meeting place, the match or the replay file cannot be used.
    pub fn host(
        game: Game,
        listen: &str,
        config: MatchConfig,
        mut options: Options,
    ) -> Result<Self, Error> {
        let address = listen_address(listen)?;
        let relay = options
            .via
            .clone()
            .map(|(relay, trust)| Destination::resolve(&relay, trust))
            .transpose()?;
        if options.hides_address && relay.is_none() {
            return Err(exposed_without_relay());
        }
        let (files, clock) = (PeerFiles::open(&mut options, "host", listen), Clock::default());
        let origin = match relay {
            Some(relay) => {
                let host = options.identity.fingerprint().into();
                let listen = Some(address).filter(|it| !it.ip().is_unspecified() || it.port() != 0);
                Origin::Via {
                    relay,
                    meeting: MeetingId::of_host(host, &options.credentials.name),
                    host,
                    listen,
                }
            }
            None => Origin::Here {
                listen: files.listen_address(address),
                public: options.public_address.clone(),
            },
        };
        let player = options.peer_options(game)?.with_bookmark(files.bookmark());
        let interrupted = files.interrupted_turns(&config);
        let is_restored = interrupted.is_some();
        let peer = match interrupted {
            Some(turns) => tercio_proto::Peer::restore(clock.now(), player, turns),
            None => {
                let (turns, hosting) =
                    (options.earlier_turns.clone(), HostOptions::new(random_bytes()));
                let config = config.with_former_players(options.former_players.clone());
                tercio_proto::Peer::resume(clock.now(), player, config, turns, hosting)
            }
        };
        let peer = peer.map_err(|error| Error::new(ErrorKind::Input, error))?;
        let mut host = Self::start((peer, clock), options.reach(game, origin), options, files)?;
        host.is_restored = is_restored;
        host.files.note_port(host.address().port());
        Ok(host)
    }

    /// Sets out to join a match at a relay or host, given as `HOST:PORT`. It waits only for a name
    /// to be looked up, and for its files. A refusal, or ten seconds without an answer, comes as [`Event::Ended`].
    ///
    /// # Errors
    /// When the address or the replay file cannot be used.
    pub fn join(
        game: Game,
        address: &str,
        trust: impl Into<Trust>,
        options: Options,
    ) -> Result<Self, Error> {
        Self::join_at(
            game,
            Origin::At(Destination::resolve(address, trust.into())?),
            address,
            options,
        )
    }

    /// As [`join`](Self::join), for the match of an invitation, whose name and ticket replace those
    /// in the options. That match is never created. With a relay's own invitation, which names no
    /// match, the options apply as they are.
    ///
    /// # Errors
    /// Also when the invitation is for another game.
    pub fn join_by(
        game: Game,
        invitation: &Invitation,
        mut options: Options,
    ) -> Result<Self, Error> {
        if let Some(other) = invitation.game().filter(|it| *it != game.name()) {
            let why =
                format_args!("the invitation is for the game {other:?}, not {:?}", game.name());
            return Err(Error::new(ErrorKind::Input, why));
        } else if options.hides_address && invitation.venue() == Venue::Player {
            return Err(exposed_without_relay());
        }
        options.accept(invitation);
        let address = invitation.address();
        let relay = Destination::resolve(&address, invitation.into())?;
        match invitation.meeting() {
            Some((meeting, host)) => {
                let origin = Origin::Via { relay, meeting, host, listen: None };
                Self::join_at(game, origin, &format!("{address} {meeting:?}"), options)
            }
            None => Self::join_at(game, Origin::At(relay), &address, options),
        }
    }

    /// `place` tells the match from others of its name.
    fn join_at(
        game: Game,
        origin: Origin,
        place: &str,
        mut options: Options,
    ) -> Result<Self, Error> {
        let (files, clock) = (PeerFiles::open(&mut options, "join", place), Clock::default());
        let joining = options.peer_options(game)?.with_bookmark(files.bookmark());
        let joining = joining.with_description(options.take_description());
        let peer = tercio_proto::Peer::join(clock.now(), joining);
        Self::start((peer, clock), options.reach(game, origin), options, files)
    }

    fn start(
        peer: (tercio_proto::Peer, Clock),
        reach: Reach,
        options: Options,
        mut files: PeerFiles,
    ) -> Result<Self, Error> {
        let recording = files.recorder(&options)?.map(|recorder| options.recording(recorder));
        let identity = options.identity.clone();
        let rejoin = Rejoin::new(files.interrupted(), !options.earlier_turns.is_empty());
        let storage = Storage { recording, keep_bookmark: files.bookmark_keeper() };
        let thread = PeerThread::start(peer, reach, options.identity, storage)?;
        Ok(Self { thread, identity, files, rejoin, is_restored: false })
    }

    /// The address of this peer's socket. Guests of a host join it.
    pub fn address(&self) -> SocketAddr {
        self.thread.address()
    }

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
        self.thread.invitation()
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
        self.thread.with(|peer, now| peer.poll_step(now))
    }

    /// Answers the last step.
    pub fn answer(&mut self, answer: Answer) {
        self.thread.with(|peer, now| peer.answer(now, answer));
    }

    /// Under rollback, fills in the turns to predict on top of those that the steps have handed
    /// out. Call it each frame, after the last step. An engine that never does shows confirmed
    /// turns, and plays along all the same.
    pub fn forecast(&mut self, forecast: &mut Forecast) {
        self.thread.with(|peer, now| peer.forecast(now, forecast));
    }

    /// Counts, for the [report](Self::report), that the engine took back this many predicted ticks.
    pub fn report_rollback(&mut self, ticks: u64) {
        self.thread.with(|peer, _| peer.report_rollback(ticks));
    }

    /// Says that the game has ended the match in the turn that just ran. A few more turns follow;
    /// run them without changing the state.
    pub fn report_over(&mut self) {
        self.thread.with(|peer, _| peer.report_over());
    }

    /// Says that this player is out of the game, so that nobody waits for it any more.
    pub fn report_defeated(&mut self) {
        self.thread.with(|peer, _| peer.report_defeated());
    }

    /// The next piece of news about the lobby, the players or the link.
    pub fn poll_event(&mut self) -> Option<Event> {
        self.thread.with(|peer, now| self.rejoin.poll_event(peer, now))
    }

    /// Gives a command, which runs exactly once.
    ///
    /// # Errors
    /// When this peer cannot give one now, or the command is too large.
    pub fn submit(&mut self, command: Vec<u8>) -> Result<CommandId, SubmitError> {
        self.thread.with(|peer, now| peer.submit(now, command))
    }

    /// Gives a command for a bot's seat that this peer runs.
    ///
    /// # Errors
    /// As [`submit`](Self::submit), or when it does not run that seat.
    pub fn submit_for(&mut self, seat: SeatId, command: Vec<u8>) -> Result<CommandId, SubmitError> {
        self.thread.with(|peer, now| peer.submit_for(now, seat, command))
    }

    /// Sets what this player holds.
    ///
    /// # Errors
    /// As [`submit`](Self::submit).
    pub fn set_input(&mut self, input: Vec<u8>) -> Result<(), SubmitError> {
        self.thread.with(|peer, now| peer.set_input(now, input))
    }

    /// Sets what a bot that this peer runs holds.
    ///
    /// # Errors
    /// As [`submit_for`](Self::submit_for).
    pub fn set_input_for(&mut self, seat: SeatId, input: Vec<u8>) -> Result<(), SubmitError> {
        self.thread.with(|peer, now| peer.set_input_for(now, seat, input))
    }

    /// Asks something of the host. A refusal comes as [`Event::Denied`].
    pub fn request(&mut self, request: Request) {
        self.thread.with(|peer, now| peer.request(now, request));
    }

    /// Has the game vet each change to the lobby that this player asks for, or that is asked of it
    /// as the host. A change after which the match could not start is [denied](Event::Denied).
    /// A [`Client`](super::Client) sets this by itself.
    pub fn set_setup_check(&mut self, check: SetupCheck) {
        self.thread.with(|peer, _| peer.set_setup_check(check));
    }

    /// Gives up the seat and leaves.
    pub fn quit(&mut self) {
        self.thread.with(|peer, now| peer.quit(now));
    }

    /// This player's seat. A spectator has none, nor has a peer that has not joined yet.
    pub fn seat(&self) -> Option<SeatId> {
        self.thread.read(|peer| peer.seat())
    }

    /// The seats and who has taken them.
    pub fn lobby(&self) -> Option<Lobby> {
        self.thread.read(|peer| peer.lobby().cloned())
    }

    /// Who watches, as far as this peer has been told. Only players are.
    pub fn spectators(&self) -> Vec<Spectator> {
        self.thread.read(|peer| peer.spectators().to_vec())
    }

    /// Whether the [header](Self::header) has the true seed. Under state sync it has 0 until the end.
    pub fn knows_seed(&self) -> bool {
        self.thread.read(|peer| peer.knows_seed())
    }

    /// The match's game, if this peer was refused for playing another.
    pub fn other_game(&self) -> Option<String> {
        self.thread.read(|peer| peer.other_game().map(str::to_owned))
    }

    /// The match's settings, once they are known.
    pub fn settings(&self) -> Option<Settings> {
        self.thread.read(|peer| peer.settings().cloned())
    }

    /// The bots' seats for which this peer is to give commands. They pass on when a player leaves.
    pub fn bots(&self) -> Vec<SeatId> {
        self.thread.read(|peer| peer.bots())
    }

    /// The hosting player, or `None` under a dedicated relay.
    pub fn hosting_player(&self) -> Option<SeatId> {
        self.thread.read(|peer| peer.hosting_player())
    }

    /// Whether the match is paused.
    pub fn is_paused(&self) -> bool {
        self.thread.read(|peer| peer.is_paused())
    }

    /// Where the present lies between the last tick and the next, from 0 to 1, for smooth drawing.
    pub fn tick_progress(&self) -> f32 {
        self.thread.read(|peer| peer.tick_progress_permille(self.thread.now())) as f32 / 1000.0
    }

    /// The match's game, setup and seats, once they are known.
    pub fn header(&self) -> Option<Header> {
        self.thread.read(|peer| peer.header().cloned())
    }

    /// Whether this peer is connected, and has no backlog of turns to run.
    pub fn is_current(&self) -> bool {
        self.thread.read(|peer| peer.is_current())
    }

    /// How the match ended for this peer, if it has.
    pub fn ending(&self) -> Option<Ending> {
        self.thread.read(|peer| peer.ending().cloned())
    }

    /// Turns, latency, stalls and traffic so far.
    pub fn report(&self) -> Report {
        self.thread.report()
    }

    /// How long the latest command or change of input took to show, if one has since the last call.
    pub fn take_latency(&mut self) -> Option<Duration> {
        self.thread.with(|peer, _| peer.take_latency())
    }

    /// The input delay at present, in ticks.
    pub fn delay_ticks(&self) -> u32 {
        self.thread.read(|peer| peer.delay_ticks())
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
        self.thread.recording_trouble()
    }

    /// Sleeps until there may be something to do, or for `limit` at most. A loop without a display
    /// calls it between polls.
    pub fn wait(&self, limit: Duration) {
        self.thread.wait(limit);
    }

    /// Leaves the match if it goes on, and waits until the others have heard and the replay is
    /// written. The report can still be read afterwards.
    ///
    /// # Errors
    /// When the replay lacks part of the match.
    pub fn close(&mut self) -> io::Result<()> {
        let closed = self.thread.close();
        self.files.close(self.ending().as_ref(), self.lobby().is_some());
        closed
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        let _ = self.close();
    }
}

fn exposed_without_relay() -> Error {
    let why = "a player's address can be hidden only in a match that has a relay as its host or meeting place";
    Error::new(ErrorKind::Input, why)
}
