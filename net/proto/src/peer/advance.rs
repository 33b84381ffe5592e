//! Moves a peer on in time: asks its parts in turn, changes its host, and ends its match.

use tercio_core::SeatId;

use super::beacon::Beacon;
use super::election::{Choice, Election, Elector, ElectorRole, FRESH};
use super::local_host::{LocalHost, as_local_event};
use super::{Ending, Event, Failure, Peer, PeerState};
use crate::driver::{Action, ConnEvent, Machine, Remote};
use crate::handshake::PeerStatus;
use crate::host::{FROZEN, Host, Phase, Takeover};
use crate::time::{MS, Micros, SECOND, Time, from_ms};
use crate::wire::{LOCAL, Message};

/// The longest that a peer goes without looking at its timeouts.
const REVIEW_INTERVAL: Micros = 250 * MS;
/// How long a player who quits waits to see that the others know.
const QUIT_TIMEOUT: Micros = 3 * SECOND;
/// A pending connection is closed after this much silence.
const PENDING_TIMEOUT: Micros = 10 * SECOND;

impl Peer {
    pub(super) fn set_time(&mut self, now: Time) {
        let gap = now - self.now;
        if gap > FROZEN {
            self.uplink.forgive(gap);
            self.stop_election();
        }
        self.now = self.now.max(now);
    }

    /// Keeps the first failure. The peer ends with it when it next advances.
    pub(super) fn note(&mut self, result: Result<(), Failure>) {
        self.failure = self.failure.take().or(result.err());
    }

    pub(super) fn tell_host(&mut self, message: &Message) {
        self.uplink.stream(&mut self.out).send(message);
    }

    /// Does what only a timeout sets off.
    pub(super) fn review(&mut self) {
        let now = self.now;
        let idle = self.pending.extract_if(.., |_, (_, heard)| now - *heard > PENDING_TIMEOUT);
        idle.for_each(|(conn, _)| self.out.close(conn));
        if let Some(LocalHost { host, beacon: Some(beacon), .. }) = self.hosting.as_deref_mut() {
            let is_here = |identity| identity == self.options.identity || host.hears(identity);
            let owners = (0..).map(SeatId).zip(host.owners());
            let players =
                owners.filter_map(|(seat, it)| Some((it?, host.expects(seat).then_some(seat))));
            beacon.advance(now, &self.addresses, players, is_here, &mut self.out);
        }
    }

    /// Does all that is due, and passes packets to and from its own host until none is left.
    pub(super) fn advance(&mut self) {
        loop {
            self.wake = self.now + REVIEW_INTERVAL;
            if self.ending().is_none() {
                let due = [self.advance_follower(), self.advance_election(), self.advance_uplink()];
                self.wake = due.into_iter().fold(self.wake, Time::min);
                self.check_for_end();
            }
            if !self.route_actions() {
                break;
            }
        }
    }

    fn advance_follower(&mut self) -> Time {
        let Some(follower) = &mut self.follower else { return Time::NEVER };
        if let PeerState::Quitting { since } = self.state {
            follower.prepare_to_quit(self.now - since);
        }
        let result = follower.review(&mut self.events);
        let uplink = (self.uplink.link_mut(), &mut self.out);
        let wake = follower.advance(self.now, uplink, &self.addresses, &mut self.stats);
        self.note(result);
        wake
    }

    fn advance_uplink(&mut self) -> Time {
        if self.uplink.is_released() {
            return Time::NEVER;
        }
        let (now, copy) = (self.now, self.follower.as_ref().map(|it| it.copy()));
        if let Some(joined) = &self.joined {
            let settings = &joined.config.settings;
            let limit = copy
                .map_or(from_ms(settings.drop_timeout_ms), |it| it.timeout(settings.give_up_ms));
            self.uplink.poll_event(now).into_iter().for_each(|event| self.events.push(event));
            if self.uplink.outage(now) > limit {
                self.note(Err(Failure::LostContact));
            }
        } else if self.uplink.is_unreachable(now) {
            self.note(Err(Failure::Unreachable));
        }
        let is_idle = self.follower.as_ref().is_none_or(|follower| !follower.is_admitted());
        self.uplink.advance(now, self.seat(), is_idle, &self.addresses, &mut self.out)
    }

    fn check_for_end(&mut self) {
        if let Some(failure) = self.failure.take() {
            if matches!(failure, Failure::Game(_) | Failure::Desynced) {
                self.tell_host(&Message::Bye);
            }
            return self.end(Ending::Failed(failure));
        }
        match &mut self.follower {
            Some(follower) if self.uplink.is_released() => {
                match follower.conclude(&mut self.events, &mut self.stats) {
                    Ok(Some(verdict)) => return self.end(Ending::Finished(verdict)),
                    result => self.note(result.map(drop)),
                }
            }
            Some(follower) if follower.needs_no_host(self.uplink.outage(self.now)) => {
                self.tell_host(&Message::Bye);
                self.hang_up();
            }
            _ => {}
        }
        if let PeerState::Quitting { since } = self.state
            && (self.follower.as_ref().is_none_or(|it| it.may_go())
                || self.now - since > QUIT_TIMEOUT)
        {
            self.tell_host(&Message::Bye);
            self.end(Ending::Quit);
        }
    }

    /// Closes the uplink, the probes and the mesh.
    fn hang_up(&mut self) {
        self.uplink.release(&mut self.out);
        self.stop_election();
        self.follower.iter_mut().for_each(|follower| follower.leave_mesh(&mut self.out));
    }

    fn end(&mut self, ending: Ending) {
        if let Some(hosting) = self.hosting.as_mut().filter(|it| !it.host.is_settled()) {
            hosting.host.resign(self.now);
        }
        self.hang_up();
        std::mem::take(&mut self.pending).into_keys().for_each(|conn| self.out.close(conn));
        self.events.push(Event::Ended(ending.clone()));
        self.state = PeerState::Ended(ending);
    }
}

/// Finding another host.
impl Peer {
    /// Whether play has begun under a hosting player whom another could replace.
    pub(super) fn may_migrate(&self) -> bool {
        self.follower.is_some() && self.joined.as_ref().is_some_and(|joined| joined.may_migrate)
    }

    /// Whether it needs another host.
    fn is_lost(&self) -> bool {
        let timeout = self.settings().map_or(0, |settings| from_ms(settings.host_timeout_ms));
        self.may_migrate()
            && !self.uplink.is_released()
            && (self.uplink.has_host_left || self.uplink.outage(self.now) > timeout)
    }

    fn role(&self) -> ElectorRole {
        match self.own_host().map(Host::phase) {
            None => ElectorRole::Guest,
            Some(Phase::Recovering) => ElectorRole::Candidate,
            Some(_) => ElectorRole::Host,
        }
    }

    /// What this player tells a peer that probes it.
    pub(super) fn status(&self) -> Option<PeerStatus> {
        let (follower, uplink) = (self.follower.as_ref()?, &self.uplink);
        let (log, voter) = (&follower.copy().log, follower.voter());
        let is_in_touch = uplink.outage(self.now) < FRESH && !uplink.has_host_left;
        let (host, fork, host_address) = match self.own_host() {
            Some(host) => (self.seat().map(|seat| (seat, host.epoch())), host.fork(), None),
            None => {
                let seat = uplink.seat.filter(|_| is_in_touch && !uplink.is_released());
                let address = seat.and_then(|seat| self.addresses.player(seat).cloned());
                (seat.map(|seat| (seat, voter.promised)), log.head.fork, address)
            }
        };
        let (is_playing, lost) = (is_in_touch && host.is_some(), self.is_lost() && voter.votes);
        let eligible = lost && self.seat().is_some() && log.missing().is_none();
        let promised = voter.promised;
        Some(PeerStatus { promised, fork, host, host_address, is_playing, lost, eligible })
    }

    /// Returns when to call again.
    fn advance_election(&mut self) -> Time {
        let Some(follower) = &self.follower else { return self.find_bookmarked_match() };
        let Some(status) = self.is_lost().then(|| self.status()).flatten() else {
            self.stop_election();
            return Time::NEVER;
        };
        let (now, copy, role) = (self.now, follower.copy(), self.role());
        let election = self.election.get_or_insert_with(|| {
            let seats = (0..).map(SeatId).zip(copy.owners());
            let others = seats.filter(|(seat, owner)| owner.is_some() && Some(*seat) != copy.seat);
            Election::new(copy.charter.id, follower.voter().heir, others.map(|(seat, _)| seat))
        });
        let (outage, may_go_alone) = (self.uplink.outage(now), copy.may_go_alone());
        let is_overdue = outage > copy.timeout(copy.settings().alone_timeout_ms);
        let is_alone = |election: &Election| is_overdue && !election.has_heard_of_play(now);
        let own = Elector {
            seat: copy.seat,
            status,
            role,
            log: &copy.log,
            follows_minority: copy.follows_minority(outage),
            goes_alone: may_go_alone && is_alone(election),
        };
        let has_probed = election.probe(now, &self.addresses, &mut self.out);
        let choice = has_probed.then(|| election.choose(now, &own)).flatten();
        let (gives_up, wake) = (!may_go_alone && is_alone(election), election.next_probe());
        match choice {
            Some(Choice::Follow(seat)) if self.uplink.seat != Some(seat) => {
                self.stop_hosting();
                self.uplink.turn_to(Some(seat), &mut self.out);
                self.follower.iter_mut().for_each(|follower| follower.disconnect());
            }
            Some(Choice::Stand { seat, promised }) => {
                let takeover = Takeover {
                    charter: copy.charter.clone(),
                    log: copy.log.clone(),
                    verified: follower.verified(),
                    seat,
                    directory: self.addresses.players().to_vec(),
                    promised,
                    may_go_alone: own.goes_alone,
                    access: self.access(),
                    has_spectators: self.addresses.spectators().len() > 0,
                };
                let beacon = Beacon::new(now, copy.charter.clone());
                self.start_hosting(Host::take_over(now, takeover), Some(beacon));
            }
            _ => {}
        }
        if gives_up && self.role() != ElectorRole::Candidate {
            self.note(Err(Failure::NoMajority));
        }
        wake
    }

    /// A restarted process does as its user asked: it dials the first host, or opens a lobby.
    /// Beside that it probes the players whom its bookmark names, and goes back to their match if
    /// one of them still has it. Returns when to call again.
    fn find_bookmarked_match(&mut self) -> Time {
        let now = self.now;
        self.options.bookmark.take_if(|_| now > self.bookmark_expiry);
        let Some(bookmark) = &self.options.bookmark else {
            self.stop_election();
            return Time::NEVER;
        };
        let own = self.addresses.seat_of(self.options.identity);
        let election = self.election.get_or_insert_with(|| bookmark.election(own));
        let has_probed = election.probe(now, &self.addresses, &mut self.out);
        let wake = election.next_probe();
        if !has_probed || !election.has_answers(now) {
            return wake;
        }
        let hosts = election.statuses(now).filter_map(|(_, status)| status.host);
        let host = hosts.max_by_key(|(_, epoch)| *epoch).map(|(seat, _)| seat);
        if self.joined.as_ref().is_some_and(|joined| joined.id != bookmark.id) {
            self.uplink.first_target.take_if(|_| self.hosting.is_some());
            self.stop_hosting();
            self.uplink.turn_to(None, &mut self.out);
            (self.joined, self.hosted_records, self.addresses.origin) = (None, None, None);
        }
        if self.joined.is_none() {
            // The match goes on, so a host will let this player in sooner or later.
            self.uplink.forgive(self.uplink.outage(now));
            let is_reachable = host.is_some_and(|seat| self.addresses.target(seat).is_some());
            if is_reachable && host != own && host != self.uplink.seat {
                self.uplink.first_target = None;
                self.uplink.turn_to(host, &mut self.out);
            }
        }
        wake
    }

    pub(super) fn stop_election(&mut self) {
        self.election.take().into_iter().for_each(|election| election.stop(&mut self.out));
    }
}

/// Its own host.
impl Peer {
    pub(super) fn start_hosting(&mut self, mut host: Host, beacon: Option<Beacon>) {
        self.stop_hosting();
        self.uplink.turn_to(self.seat(), &mut self.out);
        self.route_actions();
        host.handle(self.now, LOCAL, ConnEvent::Accepted(Remote::new(self.options.identity, "")));
        self.hosted_records = host.config().settings().is_thin().then(Default::default);
        self.hosting = Some(Box::new(LocalHost::new(host, beacon)));
        self.send_hello(LOCAL);
    }

    fn stop_hosting(&mut self) {
        let host = self.hosting.take().map(|hosting| hosting.stop(&mut self.out));
        if let Some((mut host, left)) = host.zip(self.hosted_records.as_mut()) {
            left.extend(std::iter::from_fn(|| host.poll_record()));
        }
        self.offer_to_uplink(LOCAL, &ConnEvent::Closed);
    }

    /// Delivers what this peer and its own host send each other, and queues the rest for the
    /// driver. Returns whether this peer was sent anything.
    fn route_actions(&mut self) -> bool {
        while let Some(action) = self.out.actions.pop_front() {
            match (as_local_event(&action), &mut self.hosting) {
                (Some(event), Some(hosting)) => hosting.host.handle(self.now, LOCAL, event),
                (Some(_), None) => {}
                (None, _) => self.hand_to_driver(action),
            }
        }
        let mut was_sent = false;
        while let Some(action) = self.hosting.as_mut().and_then(|it| it.host.poll_action()) {
            match as_local_event(&action) {
                Some(event) => was_sent |= self.offer_to_uplink(LOCAL, &event),
                None => self.hand_to_driver(action),
            }
        }
        if self.own_host().is_some_and(Host::is_finished) {
            self.stop_hosting();
            return true;
        }
        was_sent
    }

    fn hand_to_driver(&mut self, action: Action) {
        match &action {
            Action::Datagram(_, bytes) | Action::Message(_, bytes) => {
                self.stats.counts.bytes_up += bytes.len() as u64;
            }
            Action::Close(conn) => self.hosting.iter_mut().for_each(|it| it.forget(*conn)),
            Action::Dial(..) => {}
        }
        self.actions.push_back(action);
    }
}
