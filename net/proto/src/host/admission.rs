//! Who gets in, and to which seat.

use std::collections::{BTreeMap, BTreeSet};

use tercio_core::SeatId;

use super::clients::Clients;
use super::facts::{Facts, State};
use super::late_join::LateSeats;
use super::seating::{Newcomer, Seating};
use crate::driver::{ConnId, Remote};
use crate::handshake::{Access, JoinRequest, Reply, Returning, Ticket};
use crate::identity::PeerId;
use crate::lobby::{Lobby, LobbySeat, MAX_NAME_BYTES, check_text};
use crate::log::Roster;
use crate::meeting::AT_MEETING;
use crate::peer::Failure;
use crate::time::{Micros, SECOND, Time};

/// How long a connection may stay without a hello, or be silent in the lobby.
pub(super) const HELLO_TIMEOUT: Micros = 10 * SECOND;
const MAX_PENDING: usize = 256;
const MAX_KICKED: usize = 1_024;
const REMEMBERED_SESSIONS: usize = 16;

pub(super) const REPLACED: &str =
    "another process with the same identity or ticket has taken this seat";
pub(super) const REMOVED: &str = "the relay's operator removed this player";
pub(super) const KICKED: &str = "this player was removed from the match";

#[derive(Default)]
pub(super) struct Admission {
    pub access: Access,
    pub seating: Seating,
    /// The page from which browsers come in.
    pub page: Option<String>,
    /// Connections that have sent no hello yet, and since when.
    pending: BTreeMap<ConnId, (Remote, Time)>,
    kicked: BTreeSet<PeerId>,
    /// Seats whose players the operator has removed. The log says so only a little later.
    pub removed: BTreeSet<SeatId>,
    /// The processes that have had each seat, the latest last.
    sessions: BTreeMap<SeatId, Vec<u64>>,
    /// The seats that another process has taken since the lobby closed.
    restarted: BTreeSet<SeatId>,
}

/// The place that a client is given.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Place {
    Seat(SeatId),
    Spectator { delay_ms: u32 },
}

impl Admission {
    pub fn new(access: Access) -> Self {
        Self { access, ..Self::default() }
    }

    /// Returns whether there is room for the connection.
    pub fn accept(&mut self, now: Time, conn: ConnId, remote: Remote) -> bool {
        let has_room = self.pending.len() < MAX_PENDING;
        self.pending.extend(has_room.then_some((conn, (remote, now))));
        has_room
    }

    pub fn take_pending(&mut self, conn: ConnId) -> Option<Remote> {
        self.pending.remove(&conn).map(|(remote, _)| remote)
    }

    /// The connections that have been pending since before a time.
    pub fn pending_before(&self, time: Time) -> impl Iterator<Item = ConnId> {
        self.pending.iter().filter(move |(_, (_, since))| *since < time).map(|(conn, _)| *conn)
    }

    pub fn kick(&mut self, identity: PeerId) {
        if self.kicked.len() >= MAX_KICKED {
            self.kicked.pop_first();
        }
        self.kicked.insert(identity);
    }

    /// Notes which process has a seat. Returns whether it is another than before.
    pub fn note_session(&mut self, seat: SeatId, session: u64, lobby: &Lobby) -> bool {
        let sessions = self.sessions.entry(seat).or_default();
        let is_new = sessions.last() != Some(&session);
        if is_new {
            sessions.drain(..sessions.len().saturating_sub(REMEMBERED_SESSIONS));
            sessions.push(session);
            self.restarted.extend(lobby.closed.then_some(seat));
        }
        is_new
    }

    pub fn free_seat(&mut self, seat: SeatId) {
        self.sessions.remove(&seat);
        self.seating.free_seat(seat);
    }

    pub fn has_restarted(&self, seat: SeatId) -> bool {
        self.restarted.contains(&seat)
    }

    /// Judges a request to join. Every way into a match leads through here.
    pub fn judge(
        &self,
        request: &JoinRequest,
        remote: &Remote,
        (facts, plan): (&Facts, &Roster),
        lobby: &Lobby,
        clients: &Clients,
    ) -> Result<Place, Reply> {
        if let Some(returning) = request.returning {
            check_return(request, returning, facts)?;
        }
        let (identity, late_seats) = (remote.identity(), LateSeats::new(facts, clients, plan));
        let own_seat = lobby.seat_of(identity).or(late_seats.taken_by(identity));
        let ticket = self.check_credentials(request, remote, own_seat).map_err(Reply::refused)?;
        check_game(request, facts)?;
        if self.kicked.contains(&identity) {
            Err(Reply::refused(KICKED))
        } else if request.hides_address && !["", AT_MEETING].contains(&remote.address()) {
            Err(Reply::refused(
                "this host would see the player's address, and pass it on; to hide it, play at a \
                 relay, or have the host use one as the meeting place",
            ))
        } else if request.spectating {
            self.place_spectator(request, (remote, ticket), facts, clients).map_err(Reply::refused)
        } else {
            let seat = self.choose_seat(request, (remote, ticket), own_seat, facts, lobby);
            let seat = seat.map_err(Reply::refused)?;
            seat.map_or_else(|| late_seats.choose(identity, request), Ok).map(Place::Seat)
        }
    }

    /// Returns what the client's ticket is for.
    fn check_credentials(
        &self,
        request: &JoinRequest,
        remote: &Remote,
        own_seat: Option<SeatId>,
    ) -> Result<Option<Ticket>, String> {
        // The transport has proved the identity, so a player who has a seat needs no password.
        let is_known = own_seat.is_some()
            && request.credentials.ticket.is_none()
            && !self.access.reserves_seats();
        let ticket = match is_known {
            true => self.access.check_name(&request.credentials).map(|()| None)?,
            false => self.access.admit(&request.credentials)?,
        };
        Ok(ticket.or(remote.seat().map(Ticket::Seat)))
    }

    fn place_spectator(
        &self,
        request: &JoinRequest,
        (remote, ticket): (&Remote, Option<Ticket>),
        facts: &Facts,
        clients: &Clients,
    ) -> Result<Place, String> {
        let limit = facts.limits.spectators as usize;
        let others = clients.spectators().filter(|it| !it.is_process(remote, request.session));
        if matches!(ticket, Some(Ticket::Seat(_))) && self.access.reserves_seats() {
            return Err("that ticket is for a seat; a spectator needs one of its own".into());
        } else if others.count() >= limit {
            return Err(format!("the match has its limit of {limit} spectators"));
        }
        // The players saw who was in the lobby, and a matchmaker vouches for its tickets. Anybody
        // else might be a player who wants to see through the fog.
        let is_late = ticket != Some(Ticket::Spectator)
            && facts.charter.as_ref().is_some_and(|it| !it.spectators.contains(&remote.identity()));
        Ok(Place::Spectator { delay_ms: facts.settings().spectator_delay_ms(is_late) })
    }

    /// Returns `None` for a new player who comes after the lobby has closed.
    fn choose_seat(
        &self,
        request: &JoinRequest,
        (remote, ticket): (&Remote, Option<Ticket>),
        own_seat: Option<SeatId>,
        facts: &Facts,
        lobby: &Lobby,
    ) -> Result<Option<SeatId>, String> {
        let reserved = match ticket {
            Some(Ticket::Seat(seat)) => Some(seat),
            _ if self.access.reserves_seats() => {
                return Err("a seat in this match needs its ticket".into());
            }
            Some(Ticket::Spectator) => return Err("that ticket is for a spectator".into()),
            None => None,
        };
        // The seat that it goes back to: its identity's, or else the one that it takes over from
        // an earlier holder of its ticket. In a matchmaker's match, only the ticket counts.
        let place = |seat: &SeatId| lobby.seats.get(seat.index());
        let by_identity = own_seat.filter(|_| !self.access.reserves_seats());
        let by_ticket = reserved.filter(|seat| place(seat).is_some_and(|it| it.identity.is_some()));
        match (by_identity.or(by_ticket), reserved) {
            (Some(seat), _) if self.is_replaced(seat, request.session) => Err(REPLACED.into()),
            (Some(seat), _)
                if self.removed.contains(&seat)
                    || facts.log.settled.roster.is_removed(seat) && lobby.closed =>
            {
                Err(REMOVED.into())
            }
            (Some(seat), _) if lobby.closed && facts.log.settled.roster.is_expelled(seat) => {
                Err(Failure::Desynced.to_string())
            }
            (Some(seat), _) => Ok(Some(seat)),
            _ if lobby.closed => Ok(None),
            (_, Some(seat)) if place(&seat).is_some_and(LobbySeat::is_open) => Ok(Some(seat)),
            (_, Some(seat)) => Err(format!("seat {seat} is not open")),
            (_, None) => {
                let who = Newcomer { identity: remote.identity(), request };
                self.seating.choose(who, facts, lobby).map(Some)
            }
        }
    }

    fn is_replaced(&self, seat: SeatId, session: u64) -> bool {
        let earlier = self.sessions.get(&seat).and_then(|sessions| sessions.split_last());
        earlier.is_some_and(|(_, earlier)| earlier.contains(&session))
    }
}

fn check_return(request: &JoinRequest, returning: Returning, facts: &Facts) -> Result<(), Reply> {
    let Returning { promised, fork, follows_minority } = returning;
    // A peer that has not seen a resumed match's turns yet knows nothing of its forks.
    let is_new = fork.is_none() && facts.state == State::Loading;
    let is_on_this_side =
        fork == facts.epoch.fork || (follows_minority && fork < facts.epoch.fork) || is_new;
    if request.match_id != Some(facts.id) || facts.charter.is_none() {
        // Where a player hosted, the match may live on with another.
        let reply = if facts.own_seat().is_some() { Reply::busy } else { Reply::refused };
        Err(reply("the host no longer has this match"))
    } else if promised >= 1 << 62 {
        Err(Reply::refused("an impossible epoch"))
    } else if !is_on_this_side {
        Err(Reply::busy("the host plays on with other players"))
    } else {
        Ok(())
    }
}

fn check_game(request: &JoinRequest, facts: &Facts) -> Result<(), Reply> {
    let (game, revision) = (facts.config.header.game(), facts.config.header.start().revision());
    if let Some(name) = &request.player_name {
        check_text("the name", name, MAX_NAME_BYTES).map_err(Reply::refused)?;
    }
    if request.game != game {
        Err(Reply::OtherGame { game: game.into() })
    } else if !(request.oldest_revision..=request.revision).contains(&revision) {
        Err(Reply::refused(format!(
            "the match needs revision {revision} of {game:?}; this build plays {} to {}",
            request.oldest_revision, request.revision
        )))
    } else {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::super::fixture::{client, facts, remote};
    use super::*;
    use crate::handshake::Secret;

    struct Case(Admission, Facts, Lobby, Clients);

    impl Case {
        fn new() -> Self {
            let facts = Facts { charter: None, ..facts(2, |_| {}) };
            let lobby = Lobby::new(facts.config.header.start().seats());
            Self(Admission::default(), facts, lobby, Clients::default())
        }

        fn ask(&self, who: u8, change: impl Fn(&mut JoinRequest)) -> Result<Place, String> {
            let (game, revision) = ("any".into(), self.1.config.header.start().revision());
            let mut request = JoinRequest { game, revision, ..JoinRequest::default() };
            change(&mut request);
            let place =
                self.0.judge(&request, &remote(who), (&self.1, self.1.roster()), &self.2, &self.3);
            place.map_err(|reply| format!("{reply:?}"))
        }
    }

    #[test]
    fn a_seated_player_needs_no_password_and_a_newcomer_does() {
        let mut case = Case::new();
        case.0.access.password = Some(Secret::new([1; 32], "sesame"));
        case.2.seats[0].identity = Some(remote(7).identity());
        assert_eq!(case.ask(7, |_| {}), Ok(Place::Seat(SeatId(0))));
        assert!(case.ask(8, |_| {}).unwrap_err().contains("needs a password"));
        let knows = |it: &mut JoinRequest| it.credentials.password = Some("sesame".into());
        assert_eq!(case.ask(8, knows), Ok(Place::Seat(SeatId(1))));
    }

    #[test]
    fn a_player_who_hides_its_address_is_refused_by_a_host_that_sees_it() {
        let refusal = Case::new().ask(7, |it| it.hides_address = true).unwrap_err();
        assert!(refusal.contains("would see the player's address"), "{refusal}");
    }

    #[test]
    fn a_spectator_s_ticket_takes_no_seat() {
        let mut case = Case::new();
        case.0.access.tickets.push((Ticket::Spectator, Secret::new([1; 32], "caster")));
        let refusal = case.ask(7, |it| it.credentials.ticket = Some("caster".into()));
        assert!(refusal.unwrap_err().contains("is for a spectator"));
    }

    #[test]
    fn a_process_that_was_replaced_does_not_get_its_seat_back() {
        let mut case = Case::new();
        case.2.seats[0].identity = Some(remote(7).identity());
        [1, 2].into_iter().for_each(|it| assert!(case.0.note_session(SeatId(0), it, &case.2)));
        assert!(case.ask(7, |it| it.session = 1).unwrap_err().contains("has taken this seat"));
        assert_eq!(case.ask(7, |it| it.session = 2), Ok(Place::Seat(SeatId(0))));
    }

    #[test]
    fn one_identity_cannot_watch_beyond_the_limit() {
        let mut case = Case::new();
        case.1.limits.spectators = 1;
        case.3.insert(client(7, None));
        let watch = |session| case.ask(7, |it| (it.spectating, it.session) = (true, session));
        assert_eq!(watch(7), Ok(Place::Spectator { delay_ms: 0 }));
        assert!(watch(8).unwrap_err().contains("limit of 1 spectators"));
    }
}
