//! Whether a hosting player has a majority: to open an epoch, to play on, and to settle a turn.
//!
//! A process that has restarted may have promised another host to take nothing more from this one,
//! and forgotten it. So it counts only once the others have settled the turn that names it, or when
//! every player is here, and so no other host can be.

use tercio_core::SeatId;

use super::{Guest, Host, Stage};
use crate::ledger::Roster;
use crate::time::{MS, Micros, SECOND, span};

/// A host that has heard no majority for this long says so, and its players look for another.
const ISOLATION: Micros = 1_500 * MS;
/// The host's casting vote settles only turns this old, so that in a match of two the other player
/// holds every settled turn unless its link is down.
const TIE_DELAY: Micros = 2 * SECOND;

impl Host {
    fn remembers(&self, guest: &Guest) -> bool {
        let is_named = |seat| self.history.settled.roster.session(seat) == Some(guest.session);
        guest.position.is_some_and(|position| position.votes) || guest.seat.is_some_and(is_named)
    }

    /// Whether the players for whom `backs` holds are a majority that can be relied on.
    fn is_backed(&self, roster: &Roster, backs: impl Fn(&Guest) -> bool) -> bool {
        let backer = |seat| self.guest_in(seat).filter(|guest| backs(guest));
        roster.is_majority(|seat| backer(seat).is_some_and(|guest| self.remembers(guest)))
            || roster.voters().all(|seat| backer(seat).is_some())
    }

    pub(super) fn lacks_majority(&self) -> bool {
        let is_heard = |guest: &Guest| self.now - guest.link.heard < ISOLATION;
        self.may_migrate()
            && match &self.stage {
                Stage::Gathering(_) => true,
                // Once the roster has shrunk, turns settle only if those who left still answer.
                Stage::Playing => [&self.history.settled, &self.history.head]
                    .into_iter()
                    .any(|ledger| !self.is_backed(&ledger.roster, is_heard)),
                _ => false,
            }
    }

    /// Whether those who have answered the gathering hold every settled turn between them.
    pub(super) fn has_gathered_majority(&self) -> bool {
        let Some(own) = self.seat else { return true };
        let votes = |seat| self.position_of(seat).is_some_and(|position| position.votes);
        let names_this_heir = |seat| self.position_of(seat).is_some_and(|it| it.heir == self.seat);
        self.history.holds_throughout(|roster| {
            roster.is_majority(votes)
                || (votes(own) && roster.sole_partner_of(own).is_some_and(names_this_heir))
        })
    }

    /// A dedicated relay's turn is final once sealed, and a hosting player's once a majority holds
    /// it. Turns of earlier epochs count as held only with this epoch's first turn.
    pub(super) fn settle(&mut self) {
        let head = self.history.turns();
        let Some(own) = self.seat.filter(|_| !self.is_thin()) else {
            return self.history.settle(head);
        };
        while self.history.settled.turns() < head {
            let (roster, next) = (&self.history.settled.roster, self.history.settled.turns() + 1);
            let needed = next.max(self.opening + 1).min(head);
            let holds = |guest: &Guest| guest.is_open && guest.up.turns >= needed;
            let is_holder = |seat: &SeatId| self.guest_in(*seat).is_some_and(holds);
            let is_tie = 2 * roster.voters().filter(is_holder).count() == roster.voters().count();
            let age = self.now - self.sealer.due + span(next, head, self.period());
            if !self.is_backed(roster, holds) || (is_tie && age < TIE_DELAY) {
                break;
            }
            self.heir = roster.sole_partner_of(own).filter(is_holder);
            self.history.settle(next);
        }
    }
}
