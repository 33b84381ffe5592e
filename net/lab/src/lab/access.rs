//! The match's password and tickets. Its host judges them, as it would over any transport.

use tercio_core::{Occupant, SeatId};
use tercio_proto::Remote;
use tercio_proto::handshake::{Access, Secret, Ticket};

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
        let Some(seat) = seat else { return self.access().spectator_ticket(0).unwrap_or_default() };
        self.ticketed_seats.push(seat);
        ticket_for(seat)
    }

    /// What a relay asks of its clients.
    pub(super) fn access(&self) -> Access {
        let secret = |text: &str| Secret::new([1; 32], text);
        let ticket = |seat: &SeatId| (Ticket::Seat(*seat), secret(&ticket_for(*seat)));
        Access {
            name: None,
            password: self.password.as_deref().map(secret),
            tickets: self.ticketed_seats.iter().map(ticket).collect(),
            spectator_key: Some([2; 32]),
        }
    }

    /// A process as those whom it dials see it. Without tickets, it comes with the seat that keeps
    /// the players in the order in which they were added.
    pub(super) fn remote_of(&self, node: NodeId) -> Remote {
        let is_player = |index: &usize| self.nodes[*index].spec.role == Role::Player;
        let is_reserved = is_player(&node.0) && self.ticketed_seats.is_empty();
        let seats = (0..).map(SeatId).zip(self.config.header().start().seats());
        let mut open = seats.filter(|(_, seat)| is_reserved && seat.occupant() == Occupant::Player);
        let seat = open.nth((0..node.0).filter(is_player).count()).map(|(id, _)| id);
        let identity = node.identity(self.nodes[node.0].machine);
        Remote::new(identity, self.address_of(node)).with_seat(seat)
    }
}

fn ticket_for(seat: SeatId) -> String {
    format!("ticket-{seat}")
}
