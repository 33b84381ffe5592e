//! The game's side of a peer.

use std::time::Duration;

use tercio_core::{Header, SeatId, Turn};

use super::{
    Answer, Bookmark, CommandId, Ending, Event, Forecast, Peer, PeerOptions, PeerState, Report,
    Step, SubmitError,
};
use crate::config::{ConfigError, MatchConfig, Settings};
use crate::host::{Host, HostOptions};
use crate::lobby::{Lobby, Request, SetupCheck, Spectator};
use crate::time::{MS, Time};
use crate::wire::{ItemKind, Message};

impl Peer {
    /// A peer that dials [`DialTarget::Origin`](crate::DialTarget::Origin) and joins the match
    /// there.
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
        let host = host.with_access(options.own_access());
        let request = options.join_request(None, None, true);
        let host = Host::resume(now, config, turns, host)?;
        let host = host.within_a_player(options.identity, &request)?;
        let mut peer = Self::new(now, options);
        peer.start_hosting(host, None);
        peer.advance();
        Ok(peer)
    }

    /// A player who hosts its bookmark's [own match](Bookmark::own_match) again, after the turns
    /// that its earlier process recorded. Its guests come back as they would to a relay.
    ///
    /// # Errors
    /// When the options have no such bookmark, or the turns do not count from 0.
    pub fn restore(
        now: Time,
        options: PeerOptions,
        turns: impl IntoIterator<Item = Turn>,
    ) -> Result<Self, ConfigError> {
        let charter = options.bookmark.as_ref().and_then(|bookmark| bookmark.own_match.clone());
        let seat = charter.as_ref().and_then(|charter| charter.seat_of(options.identity));
        let own = charter.zip(seat).ok_or(ConfigError("it has no match to restore".into()))?;
        let access = options.own_access();
        let host = Host::restore_within_a_player(now, own, turns, access)?;
        let mut peer = Self::new(now, options);
        peer.start_hosting(host, None);
        peer.advance();
        Ok(peer)
    }

    /// The next step that is due. Call it until it gives `None`, once a frame. While it catches up,
    /// it gives `None` after 32 ticks, or 0.4 s worth of them, so that the frame can end.
    pub fn poll_step(&mut self, now: Time) -> Option<Step> {
        self.set_time(now);
        let Self { follower, state, uplink, out, events, stats, .. } = self;
        let follower = follower.as_mut().filter(|_| !matches!(state, PeerState::Ended(_)))?;
        let result = follower.next_step(self.now, &mut uplink.stream(out), events, stats);
        if let Ok(step @ Some(_)) = result {
            return step;
        }
        if follower.take_change() {
            self.note(result.map(drop));
            self.advance();
        }
        None
    }

    /// Replies to the last step.
    pub fn answer(&mut self, now: Time, answer: Answer) {
        self.set_time(now);
        let Self { follower, state, uplink, out, events, stats, .. } = self;
        if let Some(follower) = follower.as_mut().filter(|_| !matches!(state, PeerState::Ended(_)))
        {
            let result = follower.take_answer(answer, &mut uplink.stream(out), events, stats);
            self.note(result);
        }
    }

    /// When a step is next due, unless something must first arrive from the network.
    pub fn next_step_at(&self, now: Time) -> Option<Time> {
        let due = self.follower.as_ref().filter(|_| self.ending().is_none())?.next_step_at()?;
        Some(due.max(now))
    }

    /// Under rollback, fills in the turns to predict on top of those that the steps have handed
    /// out. Call it each frame, after the last step. A game loop that never does shows confirmed
    /// turns, and plays along all the same.
    pub fn forecast(&mut self, now: Time, forecast: &mut Forecast) {
        self.set_time(now);
        self.follower.iter_mut().for_each(|it| it.forecast(self.now, forecast, &mut self.stats));
    }

    /// Counts, for the [`Report`], that the game took back this many predicted ticks.
    pub fn report_rollback(&mut self, ticks: u64) {
        let report = &mut self.stats.counts;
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
        let follower = self.follower.as_mut().filter(|_| matches!(self.state, PeerState::Active));
        let follower = follower.ok_or(SubmitError::NotPlaying)?;
        let id = follower.submit(self.now, kind, bytes, self.uplink.link_mut())?;
        self.stats.counts.commands_sent += u64::from(!kind.is_input());
        if !follower.view().sends_with_ticks() {
            self.advance();
        }
        Ok(id)
    }

    /// Asks the host for something. Unlike a command, a request is lost with its connection.
    pub fn request(&mut self, now: Time, request: Request) {
        self.set_time(now);
        self.options.auto_ready &= request != Request::SetReady(false);
        match request.check().and_then(|()| self.check_with_game(&request)) {
            _ if self.ending().is_some() => {}
            Err(reason) => self.events.push(Event::Denied(reason)),
            Ok(()) if !self.uplink.is_connected() => {
                self.events
                    .push(Event::Denied("there is no connection to the host just now".into()));
            }
            Ok(()) => {
                let seen = self.lobby().map_or(0, |lobby| lobby.revision);
                self.tell_host(&Message::Request(request, seen));
            }
        }
        self.advance();
    }

    /// Has the game vet each change to the lobby that this player asks for, or that is asked of it
    /// as the host. A change after which the match could not start is [denied](Event::Denied).
    /// A [`Client`](crate::Client) sets this by itself.
    pub fn set_setup_check(&mut self, check: SetupCheck) {
        self.setup_check = Some(check);
        self.hosting.iter_mut().for_each(|hosting| hosting.host.set_setup_check(check));
    }

    fn check_with_game(&self, request: &Request) -> Result<(), String> {
        match self.setup_check.zip(self.header()).filter(|_| self.follower.is_none()) {
            Some((check, header)) => request.check_with(check, header, self.lobby()),
            None => Ok(()),
        }
    }

    /// Leaves the match. The peer ends within three seconds, once the others know.
    pub fn quit(&mut self, now: Time) {
        self.set_time(now);
        if let PeerState::Active = self.state {
            self.state = PeerState::Quitting { since: now };
        }
        self.advance();
    }

    /// The next event.
    pub fn poll_event(&mut self) -> Option<Event> {
        let event = self.events.pop()?;
        if let (Event::TookSeat { seat, name, identity }, Some(joined)) = (&event, &mut self.joined)
        {
            joined.note_takeover(*seat, name, *identity);
        }
        Some(event)
    }

    /// Whether [`poll_action`](crate::Machine::poll_action) has something.
    pub fn has_actions(&self) -> bool {
        !self.actions.is_empty()
    }

    /// The id of the match that it has been let into.
    pub fn match_id(&self) -> Option<[u8; 16]> {
        self.joined.as_ref().map(|joined| joined.id)
    }

    /// Its seat, once it has one.
    pub fn seat(&self) -> Option<SeatId> {
        self.joined.as_ref()?.seat
    }

    /// The game, setup and seats, once the host has sent them. The seats are final when the lobby
    /// has closed.
    pub fn header(&self) -> Option<&Header> {
        self.config().map(MatchConfig::header)
    }

    /// Whether the [header](Self::header) has the true seed. Under state sync it has 0 until the
    /// end.
    pub fn knows_seed(&self) -> bool {
        match &self.follower {
            Some(follower) => !follower.view().is_redacted(),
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
        let closed = self.follower.as_ref().map(|follower| follower.copy().config());
        closed.or(self.joined.as_ref().map(|joined| &joined.config))
    }

    /// The seats and who has them.
    pub fn lobby(&self) -> Option<&Lobby> {
        self.joined.as_ref()?.lobby.as_ref()
    }

    /// The address of the page from which a browser joins this match, if its relay has one.
    pub fn page(&self) -> Option<&str> {
        self.joined.as_ref()?.page.as_deref()
    }

    /// By seat, each player's round trip to the host in milliseconds. It is measured once a second
    /// while the lobby is open.
    pub fn round_trips(&self) -> &[Option<u16>] {
        self.joined.as_ref().map_or(&[], |joined| &joined.round_trips)
    }

    /// A turn of the log, if this peer holds it. A thin client and a player of a matchmaker's match
    /// give none until the match has ended for them.
    pub fn turn(&self, number: u64) -> Option<tercio_core::Turn> {
        self.follower
            .as_ref()
            .filter(|_| self.knows_seed() && !self.withholds_log())?
            .copy()
            .log
            .turn(number)
    }

    /// The log shows what fog hides, so a player of a matchmaker's match records it only once the log
    /// says that it is out. A process that merely fails may have handed its seat to another. The
    /// relay has a journal, so nothing is lost.
    pub(super) fn withholds_log(&self) -> bool {
        let is_out =
            self.ending().is_some() && self.follower.as_ref().is_some_and(|it| it.is_out());
        self.seat().is_some()
            && self.lobby().is_some_and(Lobby::is_matchmade)
            && self.hosting_player().is_none()
            && !is_out
    }

    /// Who watches, as far as this peer has been told. Only players are.
    pub fn spectators(&self) -> &[Spectator] {
        self.events.spectators()
    }

    /// The bots' seats, if this peer is the one to give their commands: that is the first player
    /// who is still playing.
    pub fn bots(&self) -> Vec<SeatId> {
        let Some(copy) = self.follower.as_ref().map(|it| it.copy()) else { return Vec::new() };
        copy.roster().seat_ids().filter(|seat| copy.runs_bot(*seat)).collect()
    }

    /// The hosting player, or `None` under a dedicated relay.
    pub fn hosting_player(&self) -> Option<SeatId> {
        self.uplink.seat
    }

    /// Whether other peers may have a reason to dial this one.
    pub fn accepts_peers(&self) -> bool {
        self.hosting.is_some()
            || self.joined.as_ref().is_none_or(|joined| {
                joined.may_migrate || (joined.seat.is_some() && joined.config.settings.is_mesh())
            })
    }

    /// Whether it hears its host and has played nearly all that the host has sealed.
    pub fn is_current(&self) -> bool {
        self.uplink.outage(self.now) < 500 * MS
            && self.follower.as_ref().is_some_and(|follower| follower.is_current(self.now))
    }

    /// How many sealed turns have arrived, whether or not they have run.
    pub fn turns_received(&self) -> u64 {
        self.follower.as_ref().map_or(0, |follower| follower.copy().log.turns())
    }

    /// Whether the latest turn that it holds leaves the match paused.
    pub fn is_paused(&self) -> bool {
        self.follower.as_ref().is_some_and(|follower| follower.copy().roster().paused)
    }

    /// The agreed input delay in ticks, in a match that has one.
    pub fn delay_ticks(&self) -> u32 {
        self.follower.as_ref().map_or(0, |follower| follower.copy().roster().delay)
    }

    /// How far the present moment lies between the last tick and the next, in thousandths, for
    /// drawing between ticks.
    pub fn tick_progress_permille(&self, now: Time) -> u32 {
        self.follower.as_ref().map_or(0, |it| it.view().tick_progress(now, it.copy()))
    }

    /// How many values wait in its queues, apart from the log. It stays bounded whatever the game
    /// and the other peers do.
    #[doc(hidden)]
    pub fn backlog(&self) -> u64 {
        (self.events.len() + self.pending.len()) as u64
            + self.follower.as_ref().map_or(0, |follower| follower.backlog())
            + self.own_host().map_or(0, Host::backlog)
    }

    /// How the match ended for this peer, once it has.
    pub fn ending(&self) -> Option<&Ending> {
        if let PeerState::Ended(ending) = &self.state { Some(ending) } else { None }
    }

    /// The way back into this match, if a player hosts it and it goes on. It seldom changes.
    pub fn bookmark(&self) -> Option<Bookmark> {
        if matches!(self.state, PeerState::Ended(Ending::Finished(_) | Ending::Quit)) {
            return None;
        }
        let Some(follower) = &self.follower else { return self.options.bookmark.clone() };
        let heir = self.own_host().map_or(follower.voter().heir, Host::heir);
        let (id, contacts) = (follower.copy().charter.id, self.addresses.players());
        let host = self.own_host().filter(|_| self.ending().is_none());
        let own_match = host.and_then(Host::irreplaceable_charter).cloned();
        (self.may_migrate() || own_match.is_some()).then(|| Bookmark {
            id,
            contacts: contacts.to_vec(),
            identities: follower.copy().owners().collect(),
            heir,
            own_match,
        })
    }

    /// The longest latency of the commands and inputs that have shown since the last call.
    pub fn take_latency(&mut self) -> Option<Duration> {
        self.stats.last_latency.take().map(|micros| Duration::from_micros(micros.unsigned_abs()))
    }

    /// Its figures so far.
    pub fn report(&self) -> Report {
        self.stats.report(self.seat())
    }
}
