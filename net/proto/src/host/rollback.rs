//! What a host does differently under rollback.
//!
//! Its schedule says when each tick is shown, and all players keep to it. It passes their batches
//! on before it seals them, and waits for a late one until the others' windows run out.

use tercio_core::SeatId;

use super::{Guest, Host, Stage};
use crate::channel::{KEEP_ALIVE, brisk_keep_alive};
use crate::ledger::Roster;
use crate::log::{Inbox, missing};
use crate::time::{MS, Micros, SECOND, Time, from_ms};
use crate::wire::{Part, Up};

/// The part of a datagram that holds other players' unsealed batches.
pub(super) const PREVIEW_BUDGET: usize = 320;
/// A player who has been silent for this long is given no more time than the schedule's.
const SILENCE: Micros = SECOND;
/// The longest that the first tick is put off, so that all players show it together.
const MAX_LEAD_IN: Micros = 500 * MS;

/// How far the news had got when a guest was last sent any.
#[derive(Clone, Copy, Default)]
pub(super) struct Told {
    turns: u64,
    items: u64,
}

impl Host {
    /// How long the slowest of the players, apart from one, takes to hear from here.
    fn slowest_link(&self, apart_from: Option<SeatId>) -> Micros {
        let roster = &self.history.head.roster;
        let others = roster.seat_ids().filter(|s| roster.plays(*s) && Some(*s) != apart_from);
        let needs = others.filter_map(|seat| self.guest_in(seat)).map(|guest| guest.up.need_ms);
        from_ms(needs.max().unwrap_or(0).into())
    }

    /// How long after the start, or a pause, the next tick is due.
    pub(super) fn lead_in(&self) -> Micros {
        if self.config.settings.rolls_back() {
            (2 * self.slowest_link(None)).min(MAX_LEAD_IN)
        } else {
            0
        }
    }

    /// The real time that the window stands for.
    pub(super) fn window(&self) -> Micros {
        self.period() * Micros::from(self.config.settings.window_ticks)
    }

    /// When a relay that merges seals the next turn without the batches that it lacks: as late as
    /// lets the turn reach the other players before they must stand still.
    pub(super) fn deadline(&self) -> Option<Time> {
        if !self.config.settings.has_deadlines() {
            return None;
        }
        let window = self.window();
        let grace = |seat: SeatId| match self.now - self.players[seat.index()].heard {
            silence if silence > SILENCE.max(2 * window) => 0,
            _ => window - self.slowest_link(Some(seat)).min(window / 2),
        };
        let late = missing(&self.history.head, self.sealer.next_notes(), &self.sealer.inboxes);
        Some(self.sealer.due + self.period() + late.map(grace).max()?)
    }

    /// Whether a guest predicts from batches that only this host can give it.
    pub(super) fn takes_previews(&self, guest: &Guest) -> bool {
        self.config.settings.predicts() && !self.config.settings.is_mesh() && guest.seat.is_some()
    }

    /// How many turns make a datagram: one, if the guest's next tick may depend on it.
    fn stride_for(&self, guest: &Guest) -> u64 {
        let is_pressed = guest.seat.is_some() && !guest.up.flags.has(Up::DIRECT);
        if is_pressed { 1 } else { self.config.settings.stride() }
    }

    /// All that there is to tell a guest.
    pub(super) fn news_for(&self, guest: &Guest) -> Told {
        let head = &self.history.head;
        let others = others(&head.roster, &self.sealer.inboxes, guest.seat);
        let others = others.filter(|_| self.takes_previews(guest)).map(|(_, inbox)| inbox);
        Told {
            turns: others.clone().map(Inbox::closed).min().unwrap_or(0).max(head.turns()),
            items: others.fold(0, |sum, inbox| sum.wrapping_add(inbox.receipt().items)),
        }
    }

    /// Whether a guest should hear at once. A player hears of each tick when all the others have
    /// closed it, and of an input when it arrives; the sealed turns ride along.
    pub(super) fn has_news_for(&self, guest: &Guest) -> bool {
        let (news, told) = (self.news_for(guest), guest.told);
        let stride = self.stride_for(guest);
        guest.is_open && (news.items != told.items || news.turns >= told.turns + stride)
    }

    /// The longest that a guest goes without a datagram.
    pub(super) fn keep_alive(&self, guest: &Guest) -> Micros {
        self.cadence(guest).map_or(KEEP_ALIVE, brisk_keep_alive)
    }

    /// How often a player is sent a datagram, while ticks run under rollback.
    pub(super) fn cadence(&self, guest: &Guest) -> Option<Micros> {
        let roster = &self.history.head.roster;
        let is_running =
            matches!(self.stage, Stage::Playing) && !roster.paused && roster.end.is_none();
        (self.config.settings.rolls_back() && is_running && guest.seat.is_some())
            .then(|| self.period() * self.stride_for(guest) as Micros)
    }
}

fn others<'a>(
    roster: &'a Roster,
    inboxes: &'a [Inbox],
    own: Option<SeatId>,
) -> impl Iterator<Item = (SeatId, &'a Inbox)> + Clone {
    let seats = roster.seat_ids().zip(inboxes);
    seats.filter(move |(seat, _)| roster.plays(*seat) && Some(*seat) != own)
}

/// Adds the other players' unsealed batches to a datagram, as far as they fit.
pub(super) fn pack_previews(
    roster: &Roster,
    inboxes: &[Inbox],
    own: Option<SeatId>,
    parts: &mut Vec<Part>,
) {
    let mut budget = PREVIEW_BUDGET;
    let previews = others(roster, inboxes, own);
    parts
        .extend(previews.filter_map(|(seat, it)| it.preview(seat, &mut budget)).map(Part::Preview));
}
