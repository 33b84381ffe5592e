//! The state of the protocol after some number of turns.

use serde::{Deserialize, Serialize};
use tercio_core::{Chain, EndReason, Entry, LeaveReason, Occupant, SeatId, Turn};

use crate::config::{MatchConfig, Settings};
use crate::identity::PeerId;
use crate::lobby::{MAX_NAME_BYTES, check_text};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Presence {
    Empty,
    Bot,
    Here,
    Away,
    Left(LeaveReason),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct SeatStatus {
    pub presence: Presence,
    pub retired: bool,
    pub pauses: u32,
    pub session: Option<u64>,
    /// In a seat that began as a bot's, who has claimed it last, and that player's name.
    pub claim: Option<(PeerId, String)>,
}

impl SeatStatus {
    pub fn claimant(&self) -> Option<PeerId> {
        self.claim.as_ref().map(|(identity, _)| *identity)
    }

    /// Whether a new player could still take the seat over.
    pub fn is_claimable(&self) -> bool {
        self.presence == Presence::Bot && !self.retired
    }

    /// Whether the seat is a person's, and not a bot's or empty.
    pub fn is_player(&self) -> bool {
        !matches!(self.presence, Presence::Empty | Presence::Bot)
    }

    /// Whether turns take this seat's commands.
    pub fn plays(&self) -> bool {
        self.presence == Presence::Here && !self.retired
    }

    /// Whether it counts towards a majority.
    pub fn votes(&self) -> bool {
        matches!(self.presence, Presence::Here | Presence::Away)
    }
}

/// What the entries other than commands have established.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Roster {
    pub statuses: Vec<SeatStatus>,
    pub host: Option<SeatId>,
    pub paused: bool,
    /// Who began the latest pause.
    pub paused_by: SeatId,
    pub speed: u32,
    pub delay: u32,
    pub end: Option<EndReason>,
}

impl Roster {
    pub fn seats(&self) -> impl Iterator<Item = (SeatId, &SeatStatus)> + Clone {
        self.statuses.iter().enumerate().map(|(index, status)| (SeatId(index as u16), status))
    }

    pub fn seat_ids(&self) -> impl Iterator<Item = SeatId> + Clone + use<> {
        (0..self.statuses.len() as u16).map(SeatId)
    }

    pub fn presence(&self, seat: SeatId) -> Presence {
        self.statuses.get(seat.index()).map_or(Presence::Empty, |status| status.presence)
    }

    pub fn plays(&self, seat: SeatId) -> bool {
        self.statuses.get(seat.index()).is_some_and(SeatStatus::plays)
    }

    pub fn session(&self, seat: SeatId) -> Option<u64> {
        self.statuses.get(seat.index())?.session
    }

    /// The player who gives the bots' commands: the first one that plays.
    pub fn bot_runner(&self) -> Option<SeatId> {
        self.seats().find(|(_, status)| status.plays()).map(|(seat, _)| seat)
    }

    /// The players who count towards a majority.
    pub fn voters(&self) -> impl Iterator<Item = SeatId> + Clone {
        self.seats().filter(|(_, status)| status.votes()).map(|(seat, _)| seat)
    }

    pub fn is_removed(&self, seat: SeatId) -> bool {
        self.presence(seat) == Presence::Left(LeaveReason::Removed)
    }

    /// Whether a player was dropped for its desyncs or by the operator, which is for good.
    pub fn is_expelled(&self, seat: SeatId) -> bool {
        matches!(self.presence(seat), Presence::Left(LeaveReason::Desynced | LeaveReason::Removed))
    }

    /// Whether the seats for which `backs` holds are a majority. Half is enough with the hosting
    /// player in it, or with the first player once that one has left; so any two majorities overlap.
    pub fn is_majority(&self, backs: impl Fn(SeatId) -> bool) -> bool {
        let (all, backers) = (self.voters().count(), self.voters().filter(|s| backs(*s)).count());
        let casting_vote = |host| self.voters().find(|seat| *seat == host).or(self.voters().next());
        all == 0
            || 2 * backers > all
            || (2 * backers == all && self.host.and_then(casting_vote).is_some_and(&backs))
    }

    /// The other player, if only `seat` and one other count towards a majority.
    pub fn sole_partner_of(&self, seat: SeatId) -> Option<SeatId> {
        let is_pair = self.voters().count() == 2 && self.voters().any(|voter| voter == seat);
        self.voters().find(|voter| is_pair && *voter != seat)
    }

    pub fn apply(&mut self, entry: &Entry) {
        match *entry {
            Entry::Join(seat) | Entry::Back(seat) => self.set_presence(seat, Presence::Here),
            Entry::Leave(seat, reason) => self.set_presence(seat, Presence::Left(reason)),
            Entry::Away(seat) => self.set_presence(seat, Presence::Away),
            Entry::Retire(seat) => self.change(seat, |status| status.retired = true),
            Entry::Session(seat, session) => {
                // Only a match that goes on from a saved game gives such a seat a new player.
                if self.is_expelled(seat) {
                    self.set_presence(seat, Presence::Left(LeaveReason::Quit));
                }
                self.change(seat, |status| status.session = Some(session));
            }
            Entry::Pause(seat) => {
                (self.paused, self.paused_by) = (true, seat);
                self.change(seat, |status| status.pauses = status.pauses.saturating_add(1));
            }
            Entry::Resume(_) => self.paused = false,
            Entry::Speed(speed) if Settings::SPEEDS.contains(&speed) => self.speed = speed,
            Entry::Delay(ticks) => self.delay = ticks.min(Settings::MAX_DELAY_TICKS),
            Entry::Handover { host, .. } => self.host = host,
            Entry::End(reason) => self.end = Some(reason),
            Entry::Claim { seat, key, ref name } => {
                if let Some(status) =
                    self.statuses.get_mut(seat.index()).filter(|it| it.is_claimable())
                {
                    let is_fit = check_text("", name, MAX_NAME_BYTES).is_ok();
                    let name = if is_fit { name.clone() } else { format!("Player {seat}") };
                    (status.claim, status.session) = (Some((PeerId(key), name)), None);
                }
            }
            Entry::Command(_)
            | Entry::Input { .. }
            | Entry::Expired { .. }
            | Entry::Speed(_)
            | Entry::Chat(..) => {}
        }
    }

    fn set_presence(&mut self, seat: SeatId, presence: Presence) {
        self.change(seat, |status| status.presence = presence);
    }

    fn change(&mut self, seat: SeatId, change: impl FnOnce(&mut SeatStatus)) {
        let status = self.statuses.get_mut(seat.index());
        if let Some(status) = status.filter(|it| it.is_player() || it.claim.is_some()) {
            change(status);
        }
    }
}

/// How much of one seat's commands and inputs the log holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct ItemCount {
    pub next_sequence: u64,
    /// The sequence number of the current session's item 0.
    pub session_start: u64,
    /// The last turn that took anything, and the bytes that it took.
    pub last_load: (u64, u64),
    /// The items in that turn's span.
    pub span_items: u64,
}

impl ItemCount {
    /// A turn of one tick has a small share of a rate, so under rollback a span of this many turns
    /// has one share.
    pub const SPAN: u64 = 8;

    /// How many items the span of a turn holds so far.
    pub fn items_in_span(&self, turn: u64) -> u64 {
        if self.last_load.0 / Self::SPAN == turn / Self::SPAN { self.span_items } else { 0 }
    }

    /// The number, within the current session, of the first item that is not sealed.
    pub fn next_item(&self) -> u64 {
        self.next_sequence.saturating_sub(self.session_start)
    }

    /// Notes that a turn holds the item with this sequence number and length.
    pub fn add(&mut self, turn: u64, sequence: u64, bytes: u64) {
        self.next_sequence = sequence.saturating_add(1);
        self.span_items = self.items_in_span(turn).saturating_add(1);
        let (last_turn, earlier) = self.last_load;
        let earlier = if last_turn == turn { earlier } else { 0 };
        self.last_load = (turn, earlier.saturating_add(bytes));
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct LogState {
    pub chain: Chain,
    /// The epoch of the last turn.
    pub epoch: u64,
    /// The epoch in which a minority last took the log over.
    pub fork: Option<u64>,
    /// How many turns there were after the last one in which a player left.
    pub last_leave: u64,
    pub roster: Roster,
    pub item_counts: Vec<ItemCount>,
}

impl LogState {
    pub fn new(config: &MatchConfig) -> Self {
        let seats = config.header.start().seats();
        let statuses = seats.iter().map(|seat| SeatStatus {
            presence: match seat.occupant() {
                Occupant::Player => Presence::Here,
                Occupant::Bot => Presence::Bot,
                _ => Presence::Empty,
            },
            retired: false,
            pauses: 0,
            session: None,
            claim: None,
        });
        let roster = Roster {
            statuses: statuses.collect(),
            host: None,
            paused: false,
            paused_by: SeatId(0),
            speed: config.settings.speed_permille,
            delay: config.settings.fixed_delay().unwrap_or(0),
            end: None,
        };
        let item_counts = vec![ItemCount::default(); seats.len()];
        Self { chain: Chain::default(), epoch: 0, fork: None, last_leave: 0, roster, item_counts }
    }

    /// Whether a state from another process could be this match's.
    pub fn fits(&self, config: &MatchConfig) -> bool {
        let seats = config.header.start().seats().len();
        self.roster.statuses.len() == seats
            && self.item_counts.len() == seats
            && self.turns() < 1 << 40
            && Settings::SPEEDS.contains(&self.roster.speed)
            && self.roster.delay <= Settings::MAX_DELAY_TICKS
    }

    pub fn turns(&self) -> u64 {
        self.chain.turns()
    }

    /// How many of a session's items are sealed.
    pub fn items_of(&self, seat: SeatId, session: Option<u64>) -> u64 {
        let count =
            self.item_counts.get(seat.index()).filter(|_| self.roster.session(seat) == session);
        count.map_or(0, ItemCount::next_item)
    }

    pub fn apply(&mut self, turn: &Turn) {
        self.chain.extend(turn);
        self.apply_entries(turn);
    }

    /// As [`apply`](Self::apply), for a turn whose chain is known already.
    pub fn apply_chained(&mut self, turn: &Turn, chain: Chain) {
        self.chain = chain;
        self.apply_entries(turn);
    }

    fn apply_entries(&mut self, turn: &Turn) {
        self.epoch = turn.epoch();
        for entry in turn.entries() {
            self.roster.apply(entry);
            match entry {
                Entry::Command(envelope) | Entry::Input { envelope, .. } => {
                    let bytes = envelope.bytes().len() as u64;
                    self.count(turn, envelope.sender(), envelope.sequence(), bytes);
                }
                Entry::Expired { sender, sequence } => self.count(turn, *sender, *sequence, 0),
                Entry::Session(seat, _) => {
                    if let Some(count) = self.item_counts.get_mut(seat.index()) {
                        count.session_start = count.next_sequence;
                    }
                }
                Entry::Leave(..) => self.last_leave = self.turns(),
                Entry::Handover { majority: false, .. } => self.fork = Some(turn.epoch()),
                _ => {}
            }
        }
    }

    fn count(&mut self, turn: &Turn, sender: SeatId, sequence: u64, bytes: u64) {
        if let Some(count) = self.item_counts.get_mut(sender.index()) {
            count.add(turn.number(), sequence, bytes);
        }
    }
}

#[cfg(test)]
mod tests {
    use tercio_core::{Header, Start};

    use super::*;

    #[test]
    fn any_two_majorities_overlap_and_the_host_breaks_a_tie() {
        let header = Header::new("any", Start::new(0, 20).with_players(5), Vec::new());
        let mut roster = LogState::new(&MatchConfig::new(header, Settings::default())).roster;
        roster.apply(&Entry::Handover { host: Some(SeatId(2)), majority: true });
        for leaver in [4, 2, 0, 3] {
            roster.apply(&Entry::Leave(SeatId(leaver), LeaveReason::Quit));
            let is_majority = |set: u32| roster.is_majority(|seat| set >> seat.0 & 1 == 1);
            assert!((0..32).all(|set| is_majority(set) != is_majority(!set)));
            assert_eq!(is_majority(0b01100), leaver == 4);
        }
    }
}
