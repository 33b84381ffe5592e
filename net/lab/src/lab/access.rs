//! The match's password and tickets. Its host judges them, as it would over any transport.

use tercio_core::{Occupant, SeatId};
use tercio_proto::Remote;
use tercio_proto::handshake::Ticket;

use super::Lab;
use crate::game::GameLoop;
use crate::node::{NodeId, Role};

impl<G: GameLoop> Lab<G> {
    /// Has the match ask for a password. Call it before the lab runs.
    pub fn set_password(&mut self, password: &str) {
        self.password = Some(password.into());
    }

    /// A ticket for a seat, or with `None` for a spectator. Called before the lab runs, it makes a
    /// relay's match a matchmaker's.
    pub fn issue_ticket(&mut self, seat: Option<SeatId>) -> String {
        let text = format!("ticket-{}", self.tickets.len());
        self.tickets.push((seat.map_or(Ticket::Spectator, Ticket::Seat), text.clone()));
        text
    }

    /// A process as those whom it dials see it. Without tickets, it comes with the seat that keeps
    /// the players in the order in which they were added.
    pub(super) fn remote_of(&self, node: NodeId) -> Remote {
        let is_player = |index: &usize| self.nodes[*index].spec.role == Role::Player;
        let is_reserved = is_player(&node.0) && self.tickets.is_empty();
        let seats = (0..).map(SeatId).zip(self.config.header().start().seats());
        let mut open = seats.filter(|(_, seat)| is_reserved && seat.occupant() == Occupant::Player);
        let seat = open.nth((0..node.0).filter(is_player).count()).map(|(id, _)| id);
        let identity = node.identity(self.nodes[node.0].machine);
        Remote::new(identity, self.address_of(node)).with_seat(seat)
    }
}
