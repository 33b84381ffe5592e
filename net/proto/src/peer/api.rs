//! The game's side of a peer.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::Duration;

use tercio_core::{Game, Header, SeatId, Turn};

use super::bookmark::RECALL_TIME;
use super::context::Context;
use super::uplink::Uplink;
use super::{
    Answer, Bookmark, CommandId, Ending, Event, Forecast, Peer, Report, Step, SubmitError,
};
use crate::config::{ConfigError, MatchConfig, Settings};
use crate::handshake::{Access, Credentials, Description, Secret};
use crate::host::{Host, HostOptions};
use crate::identity::PeerId;
use crate::lobby::{Lobby, Request, SetupCheck, Spectator};
use crate::time::{MS, Time};
use crate::wire::{ItemKind, Message};

/// Who a peer is and how it joins.
#[derive(Clone, Debug)]
pub struct PeerOptions {
    pub(super) game: Game,
    pub(super) identity: PeerId,
    pub(super) session: u64,
    pub(super) name: Option<String>,
    pub(super) spectating: bool,
    pub(super) auto_ready: bool,
    pub(super) bookmark: Option<Bookmark>,
    pub(super) credentials: Credentials,
    pub(super) description: Option<Description>,
}

impl PeerOptions {
    /// A player who is ready as soon as it has a seat. `identity` is what the transport proves to
    /// others. `session` tells this peer from any other with that identity: draw it at random.
    pub fn new(game: Game, identity: PeerId, session: u64) -> Self {
        Self {
            game,
            identity,
            session,
            name: None,
            spectating: false,
            auto_ready: true,
            bookmark: None,
            credentials: Credentials::default(),
            description: None,
        }
    }

    /// Sets the name of the match that it joins or hosts. Letter case does not count.
    #[must_use]
    pub fn with_match_name(mut self, name: impl Into<String>) -> Self {
        self.credentials.name = name.into();
        self
    }

    /// Sets the password that it shows to a host, or asks of its guests.
    #[must_use]
    pub fn with_password(mut self, password: impl Into<String>) -> Self {
        self.credentials.password = Some(password.into());
        self
    }

    /// Sets the [ticket](HostOptions::with_ticket) that it shows to a dedicated host.
    #[must_use]
    pub fn with_ticket(mut self, ticket: impl Into<String>) -> Self {
        self.credentials.ticket = Some(ticket.into());
        self
    }

    /// Sets the name, password and ticket together.
    #[doc(hidden)]
    #[must_use]
    pub fn with_credentials(mut self, credentials: Credentials) -> Self {
        self.credentials = credentials;
        self
    }

    /// Has a relay create this match, if it has none of the name.
    #[doc(hidden)]
    #[must_use]
    pub fn with_description(mut self, description: Option<Description>) -> Self {
        self.description = description;
        self
    }

    /// What this player asks of callers while it hosts.
    pub(super) fn access(&self, has_password: bool) -> Access {
        let password = self.credentials.password.as_ref().filter(|_| has_password);
        Access {
            name: Some(self.credentials.name.clone()),
            password: password.map(|text| Secret::new(self.identity.0, text)),
            ..Access::default()
        }
    }

    /// Sets the player's name, in place of the seat's.
    #[must_use]
    pub fn with_player_name(mut self, name: impl Into<String>) -> Self {
        self.name = Some(name.into());
        self
    }

    /// Sets whether it watches instead of taking a seat.
    #[must_use]
    pub fn with_spectating(mut self, spectating: bool) -> Self {
        self.spectating = spectating;
        self
    }

    /// Sets whether it is ready without a [`Request::SetReady`], whatever changes in the lobby.
    #[must_use]
    pub fn with_auto_ready(mut self, auto_ready: bool) -> Self {
        self.auto_ready = auto_ready;
        self
    }

    /// Goes back to the match that an earlier process with this identity was in, if that still goes
    /// on, in place of the one that this peer would host or join.
    #[must_use]
    pub fn with_bookmark(mut self, bookmark: Option<Bookmark>) -> Self {
        self.bookmark = bookmark;
        self
    }
}

impl Peer {
    /// A peer that dials [`DialTarget::Origin`](crate::DialTarget::Origin) and joins the match there.
    pub fn join(now: Time, options: PeerOptions) -> Self {
        let mut peer = Self::new(now, options);
        peer.advance();
        peer
    }

    /// A player who hosts a new match.
    ///
    /// # Errors
    /// When [`MatchConfig::validate`] refuses the match, or the options are a spectator's or have
    /// tickets.
    pub fn host(
        now: Time,
        options: PeerOptions,
        config: MatchConfig,
        host: HostOptions,
    ) -> Result<Self, ConfigError> {
        Self::resume(now, options, config, [], host)
    }

    /// A player who hosts a match that goes on after the first turns of an earlier one.
    ///
    /// # Errors
    /// As [`Peer::host`] and [`Host::resume`].
    pub fn resume(
        now: Time,
        options: PeerOptions,
        config: MatchConfig,
        turns: impl IntoIterator<Item = Turn>,
        host: HostOptions,
    ) -> Result<Self, ConfigError> {
        if options.spectating {
            return Err(ConfigError(
                "only a player can host; run a relay to host without one".into(),
            ));
        }
        if host.access.is_locked() {
            return Err(ConfigError(
                "a hosting player's password goes in its peer's options, and only a dedicated \
                 host takes tickets"
                    .into(),
            ));
        }
        let host = host.with_access(options.access(true));
        let host = Host::resume(now, config, turns, host)?.within_a_player();
        let mut peer = Self::new(now, options);
        peer.start_hosting(host);
        peer.advance();
        Ok(peer)
    }

    fn new(now: Time, options: PeerOptions) -> Self {
        let mut context = Context::default();
        context.now = now;
        context.directory.extend(options.bookmark.iter().flat_map(|it| it.contacts.clone()));
        Self {
            options,
            context,
            uplink: Uplink::new(now),
            admission: None,
            other_game: None,
            lobby: None,
            readied_at: None,
            setup_check: None,
            spectators: Vec::new(),
            lagging: Vec::new(),
            follower: None,
            election: None,
            recall_until: now + RECALL_TIME,
            host: None,
            beacon: None,
            hosted: BTreeSet::new(),
            hosted_records: None,
            callers: BTreeMap::new(),
            quit_at: None,
            ending: None,
            actions: VecDeque::new(),
            wake: now,
        }
    }

    /// The next step that is due. Call it until it gives `None`, once a frame. While it catches up,
    /// it gives `None` after 32 ticks, or 0.4 s worth of them, so that the frame can end.
    pub fn poll_step(&mut self, now: Time) -> Option<Step> {
        self.set_time(now);
        let follower = self.follower.as_mut().filter(|_| self.ending.is_none())?;
        let step = follower.next_step(&mut self.context);
        if step.is_none() && follower.take_change() {
            self.advance();
        }
        step
    }

    /// Replies to the last step.
    pub fn answer(&mut self, now: Time, answer: Answer) {
        self.set_time(now);
        if let Some(follower) = self.follower.as_mut().filter(|_| self.ending.is_none()) {
            follower.take_answer(answer, &mut self.context);
        }
    }

    /// When a step is next due, unless something must first arrive from the network.
    pub fn next_step_at(&self, now: Time) -> Option<Time> {
        let due = self.follower.as_ref().filter(|_| self.ending.is_none())?.next_step_at()?;
        Some(due.max(now))
    }

    /// Under rollback, fills in the turns to predict on top of those that the steps have handed
    /// out. Call it each frame, after the last step. A game loop that never does shows confirmed
    /// turns, and plays along all the same.
    pub fn forecast(&mut self, now: Time, forecast: &mut Forecast) {
        self.set_time(now);
        self.follower.iter_mut().for_each(|it| it.forecast(forecast, &mut self.context));
    }

    /// Counts, for the [`Report`], that the game took back this many predicted ticks.
    pub fn report_rollback(&mut self, ticks: u64) {
        let report = &mut self.context.report;
        report.rollbacks += 1;
        report.rollback_ticks = report.rollback_ticks.saturating_add(ticks);
    }

    /// Says that the game has ended the match in the turn that just ran. The host seals the last
    /// turn once most players have said so; run the turns until then without changing the state.
    pub fn report_over(&mut self) {
        self.follower.iter_mut().for_each(|follower| follower.report_over());
    }

    /// Says that this player is out of the game as of the turn that just ran. Nobody waits for it
    /// from then on, and it can neither command nor pause.
    pub fn report_defeated(&mut self) {
        self.follower.iter_mut().for_each(|follower| follower.report_defeated());
    }

    /// Gives a command. It runs exactly once, after this player's earlier ones, unless the match
    /// ends first or it [expires](Event::Expired).
    ///
    /// # Errors
    /// When the command is not accepted. The connection is unharmed.
    pub fn submit(&mut self, now: Time, command: Vec<u8>) -> Result<CommandId, SubmitError> {
        self.give(now, ItemKind::Command, command)
    }

    /// Gives a command for one of the [bots that this peer runs](Self::bots).
    ///
    /// # Errors
    /// As [`submit`](Self::submit).
    pub fn submit_for(
        &mut self,
        now: Time,
        bot: SeatId,
        command: Vec<u8>,
    ) -> Result<CommandId, SubmitError> {
        self.give(now, ItemKind::BotCommand(bot), command)
    }

    /// Changes this player's held input. Setting it to what it is costs nothing.
    ///
    /// # Errors
    /// As [`submit`](Self::submit).
    pub fn set_input(&mut self, now: Time, input: Vec<u8>) -> Result<(), SubmitError> {
        self.hold(now, ItemKind::Input, input)
    }

    /// Changes the held input of one of the [bots that this peer runs](Self::bots).
    ///
    /// # Errors
    /// As [`submit`](Self::submit).
    pub fn set_input_for(
        &mut self,
        now: Time,
        bot: SeatId,
        input: Vec<u8>,
    ) -> Result<(), SubmitError> {
        self.hold(now, ItemKind::BotInput(bot), input)
    }

    fn hold(&mut self, now: Time, kind: ItemKind, input: Vec<u8>) -> Result<(), SubmitError> {
        if self.follower.as_ref().is_some_and(|follower| follower.holds_input(kind, &input)) {
            return Ok(());
        }
        self.give(now, kind, input).map(drop)
    }

    fn give(
        &mut self,
        now: Time,
        kind: ItemKind,
        bytes: Vec<u8>,
    ) -> Result<CommandId, SubmitError> {
        self.set_time(now);
        let is_leaving = self.ending.is_some() || self.quit_at.is_some();
        let follower =
            self.follower.as_mut().filter(|_| !is_leaving).ok_or(SubmitError::NotPlaying)?;
        let id = follower.give(kind, bytes, self.uplink.link.as_mut(), &mut self.context)?;
        // Under rollback an item leaves with the next tick.
        if !follower.has_present() {
            self.advance();
        }
        Ok(id)
    }

    /// Asks the host for something. Unlike a command, a request is lost with its connection.
    pub fn request(&mut self, now: Time, request: Request) {
        self.set_time(now);
        self.options.auto_ready &= request != Request::SetReady(false);
        match request.check().and_then(|()| self.check_with_game(&request)) {
            _ if self.ending.is_some() => {}
            Err(reason) => self.context.emit(Event::Denied(reason)),
            Ok(()) if self.context.host.is_none() => {
                self.context
                    .emit(Event::Denied("there is no connection to the host just now".into()));
            }
            Ok(()) => {
                let seen = self.lobby.as_ref().map_or(0, |lobby| lobby.revision);
                self.context.tell(&Message::Request(request, seen));
            }
        }
        self.advance();
    }

    /// Has the game vet each change to the lobby that this player asks for, or that is asked of it
    /// as the host. A change after which the match could not start is [denied](Event::Denied).
    /// A [`Client`](crate::Client) sets this by itself.
    pub fn set_setup_check(&mut self, check: SetupCheck) {
        self.setup_check = Some(check);
        self.host.iter_mut().for_each(|host| host.set_setup_check(check));
    }

    fn check_with_game(&self, request: &Request) -> Result<(), String> {
        match self.setup_check.zip(self.header()).filter(|_| self.follower.is_none()) {
            Some((check, header)) => request.check_with(check, header, self.lobby.as_ref()),
            None => Ok(()),
        }
    }

    /// Leaves the match. The peer ends within three seconds, once the others know.
    pub fn quit(&mut self, now: Time) {
        self.set_time(now);
        self.quit_at.get_or_insert(now);
        self.advance();
    }

    /// The next piece of news.
    pub fn poll_event(&mut self) -> Option<Event> {
        match std::mem::take(&mut self.context.missed) {
            0 => self.context.events.pop_front(),
            missed => Some(Event::Missed(missed)),
        }
    }

    /// Whether [`poll_action`](crate::Machine::poll_action) has something.
    #[doc(hidden)]
    pub fn has_actions(&self) -> bool {
        !self.actions.is_empty()
    }

    /// Its seat, once it has one.
    pub fn seat(&self) -> Option<SeatId> {
        self.admission.as_ref()?.seat
    }

    /// The game, setup and seats, once the host has sent them. The seats are final when the lobby
    /// has closed.
    pub fn header(&self) -> Option<&Header> {
        self.config().map(MatchConfig::header)
    }

    /// Whether the [header](Self::header) has the true seed. Under state sync it has 0 until the end.
    pub fn knows_seed(&self) -> bool {
        match &self.follower {
            Some(follower) => !follower.is_in_the_dark(),
            None => self.settings().is_some_and(|settings| !settings.is_thin()),
        }
    }

    /// The match's game, if this peer was refused for playing another.
    pub fn other_game(&self) -> Option<&str> {
        self.other_game.as_deref()
    }

    /// The match's settings, once the host has sent them.
    pub fn settings(&self) -> Option<&Settings> {
        self.config().map(MatchConfig::settings)
    }

    fn config(&self) -> Option<&MatchConfig> {
        let closed = self.follower.as_ref().map(|follower| &follower.charter.config);
        closed.or(self.admission.as_ref().map(|admission| &admission.config))
    }

    /// The seats and who has them.
    pub fn lobby(&self) -> Option<&Lobby> {
        self.lobby.as_ref()
    }

    /// Who watches, as far as this peer has been told. Only players are.
    pub fn spectators(&self) -> &[Spectator] {
        &self.spectators
    }

    /// The bots' seats, if this peer is the one to give their commands: that is the first player
    /// who is still playing.
    pub fn bots(&self) -> Vec<SeatId> {
        self.follower.as_ref().map_or_else(Vec::new, |follower| follower.bots())
    }

    /// The hosting player, or `None` under a dedicated relay.
    pub fn hosting_player(&self) -> Option<SeatId> {
        self.uplink.seat
    }

    /// Whether other peers may have a reason to dial this one.
    #[doc(hidden)]
    pub fn accepts_peers(&self) -> bool {
        self.host.is_some()
            || self.admission.as_ref().is_none_or(|admission| {
                admission.may_migrate
                    || (admission.seat.is_some() && admission.config.settings.is_mesh())
            })
    }

    /// Whether it hears its host and has played nearly all that the host has sealed.
    pub fn is_current(&self) -> bool {
        self.uplink.trouble(self.context.now) < 500 * MS
            && self.follower.as_ref().is_some_and(|follower| follower.is_current(self.context.now))
    }

    /// How many sealed turns have arrived, whether or not they have run.
    #[doc(hidden)]
    pub fn turns_received(&self) -> u64 {
        self.follower.as_ref().map_or(0, |follower| follower.log.turns())
    }

    /// Whether the latest turn that it holds leaves the match paused.
    pub fn is_paused(&self) -> bool {
        self.follower.as_ref().is_some_and(|follower| follower.log.head.roster.paused)
    }

    /// The agreed input delay in ticks, in a match that has one.
    pub fn delay_ticks(&self) -> u32 {
        self.follower.as_ref().map_or(0, |follower| follower.log.head.roster.delay)
    }

    /// How far the present moment lies between the last tick and the next, in thousandths, for
    /// drawing between ticks.
    pub fn tick_progress_permille(&self, now: Time) -> u32 {
        self.follower.as_ref().map_or(0, |follower| follower.tick_progress(now))
    }

    /// How many values wait in its queues, apart from the log. It stays bounded whatever the game
    /// and the other peers do.
    #[doc(hidden)]
    pub fn backlog(&self) -> u64 {
        (self.context.events.len() + self.callers.len()) as u64
            + self.follower.as_ref().map_or(0, |follower| follower.backlog())
            + self.host.as_ref().map_or(0, |host| host.backlog())
    }

    /// How the match ended for this peer, once it has.
    pub fn ending(&self) -> Option<&Ending> {
        self.ending.as_ref()
    }

    /// The longest latency of the commands and inputs that have shown since the last call.
    pub fn take_latency(&mut self) -> Option<Duration> {
        self.context.last_latency.take().map(|micros| Duration::from_micros(micros.unsigned_abs()))
    }

    /// Its figures so far.
    pub fn report(&self) -> Report {
        let (context, counts) = (&self.context, &self.context.report);
        Report {
            player: self.seat(),
            commands_pending: counts.commands_sent
                - counts.commands_executed
                - counts.commands_expired,
            latency_p50_ms: context.latencies.percentile(50),
            latency_p99_ms: context.latencies.percentile(99),
            stall_ms: (context.stall / MS) as u64,
            ..counts.clone()
        }
    }
}
