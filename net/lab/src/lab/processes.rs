//! Starting processes, for the first time or after a crash.

use std::time::Duration;

use tercio_core::Entry;
use tercio_proto::{ConfigError, Host, HostOptions, Peer, PeerOptions, Record, SyncMode, Time};

use super::{Hosting, Lab, Planned, turns_in};
use crate::game::{GameLoop, RelayReferee};
use crate::node::{NodeId, Process, Role};

const RELAY: NodeId = NodeId(0);
/// How long a hosting player who has restarted sits in its new lobby.
const LOBBY_TIMEOUT: Duration = Duration::from_secs(75);

/// How far the relay's journal is with the match's last turn.
pub(super) struct Journal {
    sync_time: Duration,
    is_syncing: bool,
    pub is_synced: bool,
}

impl Default for Journal {
    fn default() -> Self {
        let sync_time = Duration::from_millis(500);
        Self { sync_time, is_syncing: false, is_synced: false }
    }
}

impl<G: GameLoop> Lab<G> {
    /// Sets how long the relay's journal takes to make the last turn safe from a crash. By default
    /// that is half a second.
    pub fn set_journal_sync_time(&mut self, time: Duration) {
        self.journal.sync_time = time;
    }

    /// The process that a user would name: the relay, or the first player.
    pub(super) fn origin_for(&self, dialler: NodeId) -> NodeId {
        let mut players = self.peers().filter(|node| self.nodes[node.0].spec.role == Role::Player);
        self.relay().or(self.nodes[dialler.0].origin).or(players.next()).unwrap_or(dialler)
    }

    pub(super) fn host_options(&self, earlier_processes: usize) -> HostOptions {
        let options = HostOptions::new((7 + earlier_processes as u128).to_le_bytes());
        let relay = options.clone().with_access(self.access()).with_mac_key([9; 32]);
        match self.hosting {
            Hosting::Player => options,
            Hosting::Relay | Hosting::RefereedRelay => relay,
            Hosting::RelayWithRefereeOnCall => relay.with_referee_on_call(),
        }
    }

    pub(super) fn start(&mut self, id: NodeId) {
        let now = self.nodes[id.0].spec.clock(self.network.now);
        let process = match self.nodes[id.0].spec.role {
            Role::Relay => self.start_relay(now).map(|host| Process::Relay(Box::new(host))),
            _ => self.start_peer(id, now),
        };
        let node = &mut self.nodes[id.0];
        node.process = Some(process.expect("the lab checked the match when it was made"));
        (node.is_running, node.is_expected, node.busy_until) = (true, false, 0);
        node.run_frame(self.network.now, false);
        self.network.ports[id.0].is_up = true;
        let is_refereed = self.hosting == Hosting::RefereedRelay
            || self.config.settings().sync == SyncMode::State;
        if is_refereed && self.relay() == Some(id) {
            self.give_referee();
        }
        self.drain(id);
    }

    fn give_referee(&mut self) {
        let (referee, node) = ((self.make_game)(RELAY).referee(), &mut self.nodes[RELAY.0]);
        if let (Some(RelayReferee(referee)), Some(Process::Relay(host))) =
            (referee, &mut node.process)
        {
            host.set_referee(referee);
            node.timeout_at = self.network.now;
        }
    }

    fn start_relay(&mut self, now: Time) -> Result<Host, ConfigError> {
        self.journal.is_syncing = false;
        self.planned.retain(|_, planned| !matches!(planned, Planned::Sync));
        let (options, records) = (self.host_options(0), &mut self.nodes[RELAY.0].records);
        if let Some(journal @ [Record::Started(charter), ..]) = records.last().map(Vec::as_slice) {
            let turns = turns_in(journal).cloned();
            let mut host = Host::restore(now, (**charter).clone(), turns, options)?;
            if let Some(Record::Ended(verdict)) = journal.last() {
                host.set_verdict(verdict.clone());
            }
            return Ok(host);
        }
        records.push(Vec::new());
        Host::resume(now, self.config.clone(), self.earlier_turns.clone(), options)
    }

    /// Does for the relay's host what the rest of a relay would.
    pub(super) fn serve_relay(&mut self) {
        if self.relay_host().is_some_and(Host::wants_referee) {
            self.give_referee();
        }
        let last = turns_in(self.records(RELAY)).next_back();
        let has_end =
            last.is_some_and(|it| it.entries().iter().any(|it| matches!(it, Entry::End(_))));
        if has_end && !std::mem::replace(&mut self.journal.is_syncing, true) {
            self.put_off(self.now() + self.journal.sync_time, Planned::Sync);
        }
    }

    pub(super) fn remove_player(&mut self, seat: tercio_core::SeatId) {
        let (now, node) = (self.now(), &mut self.nodes[RELAY.0]);
        if let (Some(Process::Relay(host)), true) = (&mut node.process, node.is_running)
            && let Some(&(_, Some(identity))) = host.holders().get(seat.index())
        {
            host.remove(node.spec.clock(now.as_micros() as u64), identity);
            self.reschedule(RELAY);
        }
    }

    pub(super) fn sync_journal(&mut self) {
        let node = &mut self.nodes[RELAY.0];
        if let (Some(Process::Relay(host)), true) = (&mut node.process, node.is_running) {
            host.set_journalled(host.turns());
            self.journal.is_synced = true;
        }
    }

    /// A process that starts again is given the same command, and its bookmark.
    fn start_peer(&mut self, id: NodeId, now: Time) -> Result<Process<G>, ConfigError> {
        let earlier = self.nodes[id.0].records.len();
        if earlier == 0 && self.network.now > 0 {
            // A latecomer is given the address of somebody who is there.
            let is_there = |other: &NodeId| {
                self.nodes[other.0].is_running && self.peer(*other).and_then(Peer::seat).is_some()
            };
            self.nodes[id.0].origin = self.peers().find(is_there);
        }
        let bookmark = self.peer(id).and_then(Peer::bookmark);
        let replays = self.nodes[id.0].records.iter().map(|records| turns_in(records).cloned());
        let own_turns = replays.map(Vec::from_iter).max_by_key(Vec::len);
        let own_turns =
            own_turns.filter(|_| bookmark.as_ref().is_some_and(|it| it.own_match().is_some()));
        let is_host = self.origin_for(id) == id;
        // The lab plays one match, so a lobby that opens after that has begun must stay one.
        let is_spare = is_host
            && own_turns.is_none()
            && self.nodes.iter().flat_map(|it| &it.records).any(|it| !it.is_empty());
        if is_spare {
            self.put_off(self.now() + LOBBY_TIMEOUT, Planned::GiveUp(id));
        }
        let (game, host_options) = ((self.make_game)(id), self.host_options(earlier));
        let node = &mut self.nodes[id.0];
        node.records.push(Vec::new());
        node.machine = if node.spec.changes_machine { earlier } else { 0 };
        let mut credentials = node.spec.credentials.clone();
        if is_host {
            credentials.password.clone_from(&self.password);
        }
        let options = PeerOptions::new(game.game(), id.identity(node.machine), self.random.next())
            .with_credentials(credentials)
            .with_spectating(node.spec.role != Role::Player)
            .with_auto_ready(node.spec.auto_ready && !is_spare)
            .with_hidden_address(node.spec.hides_address)
            .with_bookmark(bookmark);
        let peer = if let Some(turns) = own_turns {
            Peer::restore(now, options, turns)?
        } else if is_host {
            Peer::resume(
                now,
                options,
                self.config.clone(),
                self.earlier_turns.clone(),
                host_options,
            )?
        } else {
            Peer::join(now, options)
        };
        Ok(Process::Peer(Box::new(peer), game))
    }

    pub(super) fn give_up_lobby(&mut self, id: NodeId) {
        self.act(id, |peer, _, now| {
            if peer.lobby().is_some_and(|lobby| !lobby.is_closed()) {
                peer.quit(now);
            }
        });
    }
}
