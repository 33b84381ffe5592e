//! Passwords and tickets, which the lab judges with the function that a relay does.

use tercio_core::{Occupant, SeatId};
use tercio_proto::{Remote, Secret, Ticket};

use super::Lab;
use crate::game::GameLoop;
use crate::node::{NodeId, Role};

impl<G: GameLoop> Lab<G> {
    /// Has the match ask for a password. Call it before the lab runs.
    pub fn set_password(&mut self, password: &str) {
        self.access.password = Some(Secret::new([1; 32], password));
    }

    /// A ticket for a seat, or with `None` for a spectator. Called before the lab runs, it makes
    /// the match a matchmaker's.
    pub fn issue_ticket(&mut self, seat: Option<SeatId>) -> String {
        let access = &mut self.access;
        access.tickets.resize(self.config.header().start().seats().len(), None);
        access.spectator_key = Some([2; 32]);
        let Some(seat) = seat else { return access.spectator_ticket(0).unwrap_or_default() };
        let ticket = format!("ticket-{seat}");
        if let Some(kept) = access.tickets.get_mut(seat.index()) {
            *kept = Some(Secret::new([3; 32], &ticket));
        }
        ticket
    }

    /// Lets `caller` in at `callee`, or says why not.
    pub(super) fn admit(&self, caller: NodeId, callee: NodeId) -> Result<Remote, String> {
        let (node, host) = (&self.nodes[caller.0], &self.nodes[callee.0]);
        let identity = caller.identity(node.machine);
        let is_known = host.peer().is_some_and(|peer| peer.knows(identity));
        let ticket = match node.spec.role {
            Role::Referee => None,
            _ if is_known => None,
            _ => self.access.admit(&node.spec.credentials)?,
        };
        let ticket = ticket.or_else(|| self.seat_for(caller).map(Ticket::Seat));
        Ok(Remote::new(identity, self.address_of(caller)).with_ticket(ticket))
    }

    /// Without tickets, the seat that keeps the players in the order in which they were added.
    fn seat_for(&self, node: NodeId) -> Option<SeatId> {
        let is_player = |index: &usize| self.nodes[*index].spec.role == Role::Player;
        let is_reserved = is_player(&node.0) && self.access.tickets.is_empty();
        let seats = (0..).map(SeatId).zip(self.config.header().start().seats());
        let mut open = seats.filter(|(_, seat)| is_reserved && seat.occupant() == Occupant::Player);
        open.nth((0..node.0).filter(is_player).count()).map(|(id, _)| id)
    }
}
